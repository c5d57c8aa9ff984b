import type { MemberPlace, RecordFinding, RecordMember } from '../../analysis/recordFinding';
import { layoutLabel } from '../../codec/layoutText';
import { openArrayOf, wastedBytes, type RecordShape, type Shape } from '../../codec/record';
import type { HoverContext } from './context';
import { describeLayout } from './layout';
import { commandLink, dotted, lines, paragraphs, plain } from './markdown';
import { OPEN_SETTINGS_COMMAND } from './obstacle';
import { recordPicture } from './recordPicture';

const MOST_OTHERS = 3;

export function bytes(count: number): string {
  return `${count} ${count === 1 ? 'byte' : 'bytes'}`;
}

function printPlace({ offset, size }: MemberPlace, shape?: Shape): string {
  const isOpen = shape?.kind === 'array' && shape.count === undefined;
  return offset === undefined
    ? 'offset unknown'
    : `offset ${offset} · size ${isOpen ? `${shape.stride} × n` : (size ?? 'unknown')}`;
}

function whyIncomplete({ record: { incomplete }, configurable }: RecordFinding): string | undefined {
  const settings =
    configurable &&
    ` ${commandLink('Settings', OPEN_SETTINGS_COMMAND, 'shaderBits')} can supply defines and include paths.`;
  return incomplete && `Not known in full: ${plain(incomplete, 160)}.${settings || ''}`;
}

function caveatLines({ caveats = [] }: RecordFinding): string[] {
  return caveats.map((caveat) => plain(caveat, 240));
}

function strideOf(shape: Shape | undefined): string | undefined {
  if (shape?.kind === 'array') return `stride ${shape.stride}`;
  return shape?.kind === 'matrix' ? `${shape.rowMajor ? 'row' : 'column'} stride ${shape.stride}` : undefined;
}

/** The lines that a member's hover begins with. */
export function memberLines(finding: RecordFinding, member: RecordMember): string {
  const { shape, padding, rule, size, others = [], conditions = [] } = member;
  const tests = conditions.map(({ key, holds }) => (holds ? key : `!(${key})`));
  return lines(
    dotted(
      printPlace(member, shape),
      strideOf(shape),
      padding !== undefined && `${bytes(padding)} of padding after it`,
      rule,
    ),
    tests.length > 0 && `If ${plain(tests.join(' && '))}.`,
    size === undefined && whyIncomplete(finding),
    ...others
      .slice(0, MOST_OTHERS)
      .map((other) => `In ${other.rule}: ${printPlace(other, shape).replace(' ·', ',')}.`),
    ...(size === undefined ? [] : caveatLines(finding)),
  );
}

function memberHover(finding: RecordFinding, member: RecordMember, context: HoverContext): string {
  let word = member.shape;
  while (word?.kind === 'array') word = word.element;
  const head = memberLines(finding, member);
  if (word?.kind === 'scalar' && word.layout)
    return paragraphs(head, describeLayout({ layout: word.layout }, '', context));
  const lanes = word?.kind === 'vector' ? word.lanes : [];
  const packed = lanes.map(
    ({ layout }, lane) => layout && `${'xyzw'[lane] ?? lane}: ${plain(layoutLabel(layout), 100)}`,
  );
  return paragraphs(head, lines(...packed), !finding.record.incomplete && context.inspectLink);
}

/** `32 bytes`, or `16 + 32 × n bytes` for a block that ends in a run-time array. */
export function printSize(record: RecordShape): string {
  const open = openArrayOf(record);
  if (!open) return bytes(record.size);
  return `${open.offset ? `${open.offset} + ` : ''}${open.stride} × n bytes`;
}

function printAlternative(record: RecordShape, other: RecordShape): string {
  const moved = other.members.find(({ offset }, index) => offset !== record.members.at(index)?.offset);
  const where = moved ? `, with ${plain(moved.name, 32)} at ${moved.offset}` : '';
  const stride = other.stride !== other.size && !openArrayOf(other) ? `, stride ${other.stride}` : '';
  return `In ${other.rule}: ${other.incomplete ? 'size unknown' : printSize(other) + stride}${where}.`;
}

export function recordHover(finding: RecordFinding, context: HoverContext): string {
  const { record, member, alternatives = [], origin } = finding;
  if (member) return memberHover(finding, member, context);
  const wasted = wastedBytes(record);
  const figures = record.incomplete
    ? ['size unknown']
    : [
        `size ${printSize(record).replace(/ bytes?$/, '')}`,
        origin !== 'vertex' && `alignment ${record.alignment}`,
        !openArrayOf(record) && `stride ${record.stride}`,
        wasted ? `${bytes(wasted)} wasted` : 'no bytes wasted',
      ];
  return paragraphs(
    lines(
      dotted(`**${plain(record.name)}**`, ...figures, record.rule),
      whyIncomplete(finding),
      ...alternatives.slice(0, MOST_OTHERS).map((other) => printAlternative(record, other)),
      ...caveatLines(finding),
    ),
    record.members.length > 0 && recordPicture(record),
    !record.incomplete && context.inspectLink,
  );
}

export function recordTitle({ record }: RecordFinding): string {
  if (record.incomplete) return dotted(record.rule, 'size unknown');
  const wasted = wastedBytes(record);

  return dotted(
    printSize(record),
    record.stride !== record.size && !openArrayOf(record) && `stride ${record.stride}`,
    record.rule,
    wasted > 0 && `${wasted} wasted`,
  );
}
