import type { Field } from '../../codec/layout';
import type { Slice } from '../values/events';
import { LANE_LETTERS } from '../values/parts';
import { assemble, channelOrder, fullScaleWidth, isScaled, scaledField, type Recovered } from './fields';

/** What the slice's code is turned into: its value is the code × `scale` + `bias`. */
export function meaningOf({ settled, latest, offset }: Slice): { scale: number; bias: number } {
  const { linear, type } = settled ?? latest;
  // Multiplying an integer by a constant is arithmetic on it, such as a stride, and no part of its encoding.
  const encodes =
    linear &&
    (type.kind === 'float' || (linear.scale === 1 && linear.bias < -1) || !Number.isInteger(linear.scale));
  return encodes && (linear.scale !== 1 || linear.bias)
    ? { scale: linear.scale * 2 ** offset, bias: linear.bias }
    : { scale: 1, bias: 0 };
}

/** k if the first thing done to the slice is to divide it by 2ᵏ − 1, or else 0. */
export function divisorWidth({ firstScale, offset }: Slice): number {
  return firstScale ? fullScaleWidth(1 / (firstScale.scale * 2 ** offset)) : 0;
}

export function sliceField(slice: Slice, name: string): Field {
  if (slice.field) return { ...slice.field, name, offset: slice.from };
  const { scale, bias } = meaningOf(slice);
  // `rgb >> 16` over 255 is a byte, since the word holds no more.
  const narrowed =
    slice.open && divisorWidth(slice) > 1 && divisorWidth(slice) < slice.width - 1 ? divisorWidth(slice) : 0;
  return scaledField(
    name,
    { offset: slice.from, width: narrowed || slice.width },
    slice.signed && !narrowed,
    scale,
    bias,
  );
}

export function slicesOverlap(a: Slice, b: Slice): boolean {
  return a.from < b.from + b.width && b.from < a.from + a.width;
}

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

function informative(slice: Slice): number {
  return (slice.field || slice.firstScale ? 4 : 0) + (slice.siblings ? 2 : 0) + (slice.name ? 1 : 0);
}

/** One slice for each bit range, if no two ranges overlap. */
function sideBySide(slices: readonly Slice[]): Slice[] | undefined {
  const distinct = groupBy(slices, ({ from, width }) => from * 100 + width).map((same) =>
    same.reduce((a, b) => (informative(b) > informative(a) ? b : a)),
  );
  return distinct.some((a) => distinct.some((b) => a !== b && slicesOverlap(a, b))) ? undefined : distinct;
}

/** Splits the slices of one word into sets that are each one way of reading it. */
export function readingsOfWord(
  slices: readonly Slice[],
  splits: readonly ((slice: Slice) => unknown)[] = [({ path }) => path, ({ siblings }) => siblings],
): Slice[][] {
  if (slices.length < 2 || slices.length > 200) return [];
  const together = sideBySide(slices);
  if (together) return together.length > 1 ? [together] : [];
  if (splits.length)
    return groupBy(slices, splits[0]).flatMap((part) => readingsOfWord(part, splits.slice(1)));
  return [];
}

function siblingOrder(slices: readonly Slice[]): number[] | undefined {
  const order = slices.map(({ lane }) => lane ?? -1);
  const together = slices.every(({ siblings }) => siblings === slices[0].siblings);
  return together && !order.includes(-1) && new Set(order).size === order.length ? order : undefined;
}

/** The layout that these slices of one word read. */
export function recoverUnpacked(slices: readonly Slice[]): Recovered | undefined {
  const names = slices.map(({ name: outer, innerName, maskName, lane, from }) => {
    const name = outer ?? (slices.every(({ site }) => site === slices[0].site) ? innerName : undefined);
    const fromMask = maskName?.replace(/_?(?:mask|bits?)$|^k(?=[A-Z])/i, '');
    return (
      name ??
      (lane === undefined ? undefined : LANE_LETTERS[lane]) ??
      (fromMask || `field${slices.filter((other) => other.from < from).length}`)
    );
  });
  const fields = slices.map((slice, index) => sliceField(slice, names[index]));
  // Testing a few flags is not unpacking.
  if (
    !slices.some(
      (slice, index) =>
        !slice.builtin &&
        (isScaled(fields[index]) ||
          (!slice.arithmetic && (slice.shifted || (slice.name && slice.width > 1)))),
    )
  )
    return undefined;
  if (slices.every(({ arithmetic }) => arithmetic) && !fields.every(({ kind }) => kind.endsWith('norm')))
    return undefined;
  const { type } = slices[0].of;
  const width = slices.some(({ from, width: bits }) => from + bits > 32)
    ? 64
    : type.abstract
      ? 32
      : type.width;
  const asWritten =
    fields.every(isScaled) && slices.every(({ name }) => !name) ? slices.map((_, index) => index) : undefined;
  const meaningful = slices.every(({ name }) => name && name.length > 1) && !fields.some(isScaled);
  return assemble(
    fields,
    meaningful ? channelOrder(names) : (siblingOrder(slices) ?? channelOrder(names) ?? asWritten),
    width,
  );
}
