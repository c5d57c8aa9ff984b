import type { BitRange } from '../../codec/layout';
import type { Expression } from '../../syntax/tree';
import type { Run, Scalar } from './value';

const LOW_BITS: bigint[] = [];

export function lowBits(count: number): bigint {
  return (LOW_BITS[count] ??= (1n << BigInt(count)) - 1n);
}

export function rangeBits({ offset, width }: BitRange): bigint {
  return lowBits(width) << BigInt(offset);
}

export function endOf({ offset, width }: BitRange): number {
  return offset + width;
}

export function bitLength(magnitude: number): number {
  return magnitude < 2 ** 32 ? 32 - Math.clz32(magnitude) : 32 + bitLength(Math.floor(magnitude / 2 ** 32));
}

/** n if `value` is 2ⁿ for a positive n, or else 0. */
export function exponentOf(value: number): number {
  const exponent = Math.round(Math.log2(value));
  return exponent > 0 && 2 ** exponent === value ? exponent : 0;
}

/** The stretches of set bits in an unsigned word, lowest first. */
export function stretchesOf(bits: bigint): BitRange[] {
  const digits = bits.toString(2);
  const stretches: BitRange[] = [];
  for (let last = digits.lastIndexOf('1'); last >= 0;) {
    const zero = digits.lastIndexOf('0', last);
    stretches.push({ offset: digits.length - 1 - last, width: last - zero });
    last = zero < 0 ? -1 : digits.lastIndexOf('1', zero);
  }
  return stretches;
}

export function runOf(source: Scalar, width: number, open: boolean, node: Expression): Run {
  return { offset: 0, width, source, from: 0, sign: false, open, node };
}

export function reshape(run: Run, offset: number, width: number, from: number, open: boolean): Run {
  return { offset, width, source: run.source, from, sign: run.sign, open, node: run.node };
}

/** Adds copies of bit `top − 1` from `top` up to `width`, if that bit comes from a run. */
export function extendSign(runs: readonly Run[], top: number, width: number): readonly Run[] {
  const last = runs.at(-1);
  if (!last || endOf(last) !== top || top >= width) return runs;
  if (last.sign)
    return [...runs.slice(0, -1), reshape(last, last.offset, width - last.offset, last.from, false)];
  const from = last.from + last.width - 1;
  return [
    ...runs,
    { offset: top, width: width - top, source: last.source, from, sign: true, open: false, node: last.node },
  ];
}

/** Where a value's unknown bits come from. With nothing more known, its range bounds them. */
export function runsOf(value: Scalar): readonly Run[] {
  if (value.runs) return value.runs;
  if (value.known !== undefined) return [];
  const { min, max, node } = value;
  const width = value.type.width;
  const needed = Number.isFinite(max - min)
    ? bitLength(Math.max(max, -min - 1, 0)) + (min < 0 ? 1 : 0)
    : width;
  if (needed >= width) return [runOf(value, width, true, node)];
  const runs = needed ? [runOf(value, needed, false, node)] : [];
  return min < 0 ? extendSign(runs, needed, width) : runs;
}

export function onesOf(value: Scalar): bigint {
  return typeof value.known === 'bigint' ? BigInt.asUintN(value.type.width, value.known) : value.ones;
}

export function dataRuns(runs: readonly Run[]): Run[] {
  return runs.filter((run) => !run.sign);
}

/** The bits that may be 1. */
export function possibleBits(value: Scalar): bigint {
  return runsOf(value).reduce((bits, run) => bits | rangeBits(run), onesOf(value));
}

function clip(run: Run, low: number, high: number, open: boolean): Run | undefined {
  const offset = Math.max(run.offset, low);
  const end = Math.min(endOf(run), high);
  if (end <= offset) return undefined;
  return reshape(run, offset, end - offset, run.sign ? run.from : run.from + offset - run.offset, open);
}

export function maskRuns(runs: readonly Run[], stretches: readonly BitRange[], width: number): Run[] {
  const kept: Run[] = [];
  for (const run of runs) {
    for (const stretch of stretches) {
      // A mask that reaches the top of the word says nothing of how wide the field is.
      const piece = clip(run, stretch.offset, endOf(stretch), run.open && endOf(stretch) >= width);
      if (piece) kept.push(piece);
    }
  }
  return kept;
}

/** Moves runs up by `count`, or down if it is negative, within `width` bits. */
export function shiftRuns(runs: readonly Run[], count: number, width: number): Run[] {
  const moved: Run[] = [];
  for (const run of runs) {
    // Once its top has been shifted out, a run that comes back down has a proven width.
    const open = run.open && (count >= 0 || run.from + run.width >= Math.min(32, run.source.type.width));
    const piece = clip(reshape(run, run.offset + count, run.width, run.from, open), 0, width, open);
    if (piece) moved.push(piece);
  }
  return moved;
}

/** Gives a new value its bits, and the range or the constant that follows from them. */
export function setBits(value: Scalar, runs: readonly Run[], ones: bigint): Scalar {
  const { width, signed } = value.type;
  if (!runs.length) {
    if (value.traits.assumed) return value;
    value.known = signed ? BigInt.asIntN(width, ones) : ones;
    value.min = value.max = Number(value.known);
    return value;
  }
  value.runs = runs;
  value.ones = ones;
  const last = runs[runs.length - 1];
  const negative = signed && (endOf(last) === width || ones >> BigInt(width - 1) > 0n);
  const bounded = !runs.some((run) => run.open) && !value.traits.assumed;
  if (!negative) {
    value.min = Number(ones);
    value.max = bounded && !last.sign ? Number(possibleBits(value)) : Infinity;
  } else if (bounded && last.sign) {
    value.min = -(2 ** (last.offset - 1));
    value.max = -value.min - 1;
  }
  return value;
}
