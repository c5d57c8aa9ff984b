import { stretchesOf } from '../../codec/bits';
import { isOneBit, labelMask } from '../../codec/labels';
import type { BitRange, Field, IntegerField, Label, Layout } from '../../codec/layout';
import { sharedPrefix } from '../../contracts/constants/names';
import { partsOfField } from '../../features/hover/bitRanges';
import { groupBy } from '../../infer/graph';

/** A run of bits that the grid colours and labels as one: a field, a part of a float, or a gap. */
export interface Segment extends BitRange {
  readonly label: string;
  /** For a screen reader. */
  readonly name: string;
  readonly className: string;
}

const HUES = 8;

export function hueClass(index: number): string {
  return `hue${index % HUES}`;
}

/** The class that colours a field wherever it is named. Fields called r, g, b and a look like it. */
export function fieldHue(layout: Layout, index: number): string {
  const channels = layout.fields.map(({ name }) => ['r', 'g', 'b', 'a'].indexOf(name));
  return hueClass(channels.includes(-1) ? index : channels[index]);
}

/** Each flag has its own bit, and the values that share a mask have its bits. The first name of a bit is shown. */
function flagSegments({ labels, offset }: IntegerField, hue: string): Segment[] {
  const names = labels?.kind === 'flags' ? labels.names : [];
  const flags = names.filter((label) => label.mask === undefined && isOneBit(labelMask(label)));
  const choices = groupBy(
    names.filter(({ mask }) => mask !== undefined),
    ({ mask }) => mask,
  );
  const prefix = names.length ? sharedPrefix(names.map(({ name }) => name)) : '';
  const segments = (label: Label, name: string): Segment[] =>
    stretchesOf(labelMask(label) << BigInt(offset)).map((range) => ({
      ...range,
      name,
      label: name.slice(prefix.length).replace(/^_/, '') || name,
      className: `${hue} flag`,
    }));
  return [
    ...flags.toReversed().flatMap((label) => segments(label, label.name)),
    ...choices.flatMap((own) => segments(own[0], sharedPrefix(own.map(({ name }) => name)) || own[0].name)),
  ];
}

function fieldSegments(layout: Layout, field: Field, index: number): Segment[] {
  const hue = fieldHue(layout, index);
  if (field.kind !== 'float')
    return [
      {
        ...field,
        label: field.labels?.kind === 'flags' && field.width > 1 ? '' : field.name,
        className: hue,
      },
      ...flagSegments(field, hue),
    ];
  const alone = layout.fields.length === 1;
  return partsOfField(field).map(({ name: part, offset, width }) => {
    const name = alone ? part : `${field.name} ${part}`;
    const label = part === 'sign' ? '±' : width < 7 ? name.replace(/(exp|frac)\w+$/, '$1') : name;
    const className = alone ? hueClass(['sign', 'exponent', 'fraction'].indexOf(part)) : `${hue} ${part}`;
    return { offset, width, name, label, className };
  });
}

/** The segment of each bit, from bit 0 up. */
export function segmentsByBit(layout: Layout): Segment[] {
  const gap = { offset: 0, width: layout.width, label: '', name: 'unused', className: 'gap' };
  const bits = Array.from({ length: layout.width }, (): Segment => gap);
  for (const segment of layout.fields.flatMap((field, index) => fieldSegments(layout, field, index))) {
    bits.fill(segment, segment.offset, segment.offset + segment.width);
  }
  return bits;
}
