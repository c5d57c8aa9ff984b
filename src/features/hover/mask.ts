import type { MaskFinding } from '../../analysis/findings';
import { rangeBits, stretchesOf } from '../../codec/bits';
import type { Field, Layout } from '../../codec/layout';
import { describeKind, hex } from '../../codec/print';
import { type NamedRange, partsOfField, printBits } from './bitRanges';
import { type HoverContext, copyLink } from './context';
import { printValueRange } from './fieldTable';
import { code, dotted, listed, paragraphs, plain } from './markdown';
import { maskDiagram } from './pictures';

const ACTIONS = { select: '', clear: 'cleared', set: 'set', flip: 'flipped', test: 'tested' };
const MAX_NAMED_PARTS = 4;

/** What the bits are in the subject's layout: `the sign`, `part of the fraction`, `g and b`. */
function nameBits(bits: bigint, { fields }: Layout): string {
  const describe = (part: NamedRange, name: string): string[] => {
    const covered = bits & rangeBits(part);
    return covered ? [covered === rangeBits(part) ? name : `part of ${name}`] : [];
  };
  const names = fields.flatMap((field) => {
    const whole = (bits & rangeBits(field)) === rangeBits(field);
    if (field.kind !== 'float' || (whole && fields.length > 1)) return describe(field, field.name);
    const owner = fields.length > 1 ? `${field.name}'s` : 'the';
    return partsOfField(field).flatMap((part) => describe(part, `${owner} ${part.name}`));
  });
  return names.length > MAX_NAMED_PARTS ? '' : listed(names);
}

/** `bits 10–19 of p`, `bit 31 of x: the sign`. Text from the source goes through `quote`. */
export function maskSummary(
  { bits, lanes = [bits], subject, subjectLayout }: MaskFinding,
  quote: (text: string) => string,
): string {
  const named = subjectLayout && nameBits(bits, subjectLayout);
  return printBits(...lanes) + (subject ? ` of ${quote(subject)}` : '') + (named ? `: ${quote(named)}` : '');
}

function describeMeaning(field: Field): string {
  const range = printValueRange(field);
  return `read as **${plain(describeKind(field))}**${range && `, ${range}`}`;
}

export function maskHover(finding: MaskFinding, context: HoverContext): string {
  const { bits, lanes = [bits] } = finding;
  const runs = stretchesOf(lanes[0]);
  const count = runs.reduce((sum, run) => sum + run.width, 0);
  const values = finding.values?.map(([min, max]) => (min === max ? `${min}` : `${min} to ${max}`));
  const extent = values
    ? `with copies of the sign bit, so ${listed(values)}`
    : runs.length === 1 && count > 1
      ? `${count} bits wide, ${printValueRange({ ...runs[0], name: '', kind: 'uint' })}`
      : `${count} of ${finding.subjectWidth} bits`;
  const inPlace = hex(finding.bits, finding.subjectWidth);
  const meaning = values ? undefined : finding.meaning?.fields[0];
  return paragraphs(
    dotted(`**${maskSummary(finding, plain)}**`, ACTIONS[finding.action]),
    dotted((lanes.length > 1 ? 'each lane: ' : '') + extent, meaning && describeMeaning(meaning)),
    maskDiagram(
      finding.subjectWidth,
      lanes.flatMap((lane) => stretchesOf(lane)),
      finding.subjectLayout,
    ),
    dotted(
      `${code(hex(finding.word, finding.width))} = ${finding.word}`,
      finding.bits !== finding.word && `these bits are ${code(inPlace)}`,
      context.inspectLink,
      copyLink('Copy', inPlace),
    ),
  );
}
