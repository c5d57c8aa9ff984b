import type { BuiltinFinding, LayoutFinding } from '../../analysis/findings';
import type { Layout } from '../../codec/layout';
import { layoutLabel, printLayout } from '../../codec/layoutText';
import { printKind } from '../../codec/print';
import { type HoverContext, copyLink } from './context';
import { type Row, fieldTable, printValueRange } from './fieldTable';
import { dotted, lines, paragraphs, plain } from './markdown';
import { layoutDiagram } from './pictures';

export const BIT_FIELD_CAVEAT = 'assuming lowest bit first';

const STEPS = {
  sharedExponent: 'Each channel is its field × 2^(exponent − 24).',
  octahedral: 'The two fields unfold to a unit vector.',
};

export function layoutTitle(layout: Layout): string {
  return `**${plain(layoutLabel(layout), 100)}**`;
}

function describeLayout(layout: Layout, about: string, context: HoverContext): string {
  const rows: Row[] = [['kind', (field) => plain(printKind(field))]];
  if (layout.fields.some((field) => field.kind !== 'float')) rows.push(['range', printValueRange]);
  return paragraphs(
    lines(layoutTitle(layout), about, layout.step && STEPS[layout.step]),
    layoutDiagram(layout),
    fieldTable(layout, rows),
    dotted(context.inspectLink, copyLink('Copy layout', printLayout(layout))),
  );
}

export function builtinHover({ name, direction, layout }: BuiltinFinding, context: HoverContext): string {
  const verb = direction === 'encode' ? 'writes' : 'reads';
  return describeLayout(layout, `${plain(name)} ${verb} ${layout.width} bits in this layout.`, context);
}

export function layoutHover(
  { layout, origin, subject, rounds }: LayoutFinding,
  context: HoverContext,
): string {
  const word = subject ? plain(subject) : `${layout.width} bits`;
  const about = {
    pack: `Packed by hand into ${word}.`,
    unpack: `Unpacked by hand from ${word}.`,
    bitFields: `Bit-fields, ${BIT_FIELD_CAVEAT}.`,
    comment: `Set by a ${plain('@bits')} comment.`,
  }[origin];
  return describeLayout(
    layout,
    rounds ? `${about} Rounding differs from the format's: this code ${plain(rounds)}.` : about,
    context,
  );
}
