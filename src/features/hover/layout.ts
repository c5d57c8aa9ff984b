import type { BuiltinFinding, LayoutFinding } from '../../analysis/findings';
import type { Layout } from '../../codec/layout';
import { layoutLabel, printBitRanges, printLayout } from '../../codec/layoutText';
import { describeKind } from '../../codec/print';
import { type HoverContext, copyLink } from './context';
import { type Row, fieldTable, printValueRange } from './fieldTable';
import { dotted, lines, paragraphs, plain } from './markdown';
import { describeLabels } from './names';
import { describeNotes, unresolvedNote } from './notes';
import { layoutDiagram } from './pictures';

const STEPS = {
  sharedExponent: 'Each channel is its field × 2^(exponent − 24).',
  octahedral: 'The two fields unfold to a unit vector.',
};

export function layoutTitle(layout: Layout): string {
  return `**${plain(layoutLabel(layout), 100)}**`;
}

export function describeLayout(
  { layout, notes, unresolved }: Pick<LayoutFinding, 'layout' | 'notes' | 'unresolved'>,
  about: string,
  context: HoverContext,
): string {
  const rows: Row[] = [['kind', (field, { divisor }) => plain(describeKind(field, divisor))]];
  if (layout.fields.some((field) => field.kind !== 'float')) rows.push(['range', printValueRange]);
  return paragraphs(
    lines(
      dotted(layoutTitle(layout), unresolvedNote(unresolved, plain)),
      about,
      layout.step && STEPS[layout.step],
      describeNotes(layout, notes),
    ),
    layoutDiagram(layout),
    fieldTable(layout, rows, notes),
    describeLabels(layout),
    // Layout text would pass the bits of an unresolved field off as padding.
    dotted(
      context.inspectLink,
      context.runLink,
      !unresolved?.length && copyLink('Copy layout', printLayout(layout)),
    ),
  );
}

export function builtinHover(finding: BuiltinFinding, context: HoverContext): string {
  const { name, direction, layout } = finding;
  const verb = direction === 'encode' ? 'writes' : 'reads';
  return describeLayout(finding, `${plain(name)} ${verb} ${layout.width} bits in this layout.`, context);
}

/** What the places of bit-fields rest on. Text that is not ours goes through `quote`. */
export function bitFieldCaveat({ abis }: LayoutFinding, quote: (text: string) => string): string {
  return `${abis ? `as in ${quote(abis.shown)}, ` : ''}assuming lowest bit first`;
}

function otherAbi({ other, layouts }: NonNullable<LayoutFinding['abis']>): string {
  const words = layouts.map(printBitRanges).join('; then ');
  return `In ${plain(other)}${layouts.length > 1 ? `, ${layouts.length} words` : ''}: ${plain(words, 160)}`;
}

export function layoutHover(finding: LayoutFinding, context: HoverContext): string {
  const { layout, origin, subject, rounds, unresolved, abis } = finding;
  const word = subject ? plain(subject) : `${layout.width} bits`;
  const what = {
    pack: `Packed by hand into ${word}.`,
    unpack: `Unpacked by hand from ${word}.`,
    bitFields: `Bit-fields, ${bitFieldCaveat(finding, plain)}.`,
    comment: `Set by a ${plain('@bits')} comment.`,
    constants: `Named by the constants that are used on ${word}.`,
  }[origin];
  const about = [
    what,
    finding.inFloat && "The word is a float's value, as a whole number, and not its bits.",
    rounds && `Rounding differs from the format's: this code ${plain(rounds)}.`,
    unresolved?.length && 'A shift is not known here, so the gaps may be in use.',
  ];
  return describeLayout(finding, lines(about.filter(Boolean).join(' '), abis && otherAbi(abis)), context);
}
