// What an integer may be when it is made from a float that is not certain, as the bits of a quotient are.
import { bitLength, lowBits } from '../../codec/bits';
import type { Primitive } from '../../program/operations';
import { primitiveResult } from '../../run/primitives';
import { BIGINT, fits, wrap, type ScalarType } from '../../syntax/scalarType';

export interface IntegerRange {
  readonly low: bigint;
  readonly high: bigint;
  /** The bits that may be either, and those of the rest that are set. */
  readonly open: bigint;
  readonly ones: bigint;
}

function least(values: readonly bigint[]): bigint {
  return values.reduce((a, b) => (a < b ? a : b));
}

function greatest(values: readonly bigint[]): bigint {
  return values.reduce((a, b) => (a > b ? a : b));
}

function widthOf(type: ScalarType): number {
  return type.kind === 'bool' ? 1 : type.width;
}

/** From the least of some values to the greatest. */
export function spanning(values: readonly bigint[], type: ScalarType): IntegerRange {
  const [low, high] = [least(values), greatest(values)];
  const open = lowBits(bitLength(BigInt.asUintN(widthOf(type), low ^ high)));
  return { low, high, open, ones: BigInt.asUintN(widthOf(type), low) & ~open };
}

export function withOpenBits(value: bigint, bits: bigint, type: ScalarType): IntegerRange {
  const open = BigInt.asUintN(widthOf(type), bits);
  const ones = BigInt.asUintN(widthOf(type), value) & ~open;
  const sign = type.signed ? open & (1n << BigInt(type.width - 1)) : 0n;
  return { low: wrap(ones | sign, type), high: wrap((ones | open) & ~sign, type), open, ones };
}

export function anyInteger(type: ScalarType): IntegerRange {
  return withOpenBits(0n, -1n, type);
}

export function includes({ low, high, open, ones }: IntegerRange, value: bigint, type: ScalarType): boolean {
  return low <= value && value <= high && (BigInt.asUintN(widthOf(type), value) & ~open) === ones;
}

/** Every value of a range that has at most `most`. */
export function valuesIn(range: IntegerRange, type: ScalarType, most: number): bigint[] | undefined {
  const { low, high, open, ones } = range;
  let values: bigint[];
  if (high - low < most) values = Array.from({ length: Number(high - low) + 1 }, (_, at) => low + BigInt(at));
  else {
    values = [ones];
    for (let rest = open; rest; rest &= rest - 1n) {
      values = values.flatMap((value) => [value, value | (rest & -rest)]);
      if (values.length > most) return undefined;
    }
  }
  return values.map((value) => wrap(value, type)).filter((value) => includes(range, value, type));
}

export function corners<Value>(ends: readonly (readonly Value[])[]): Value[][] {
  return ends.reduce(
    (all: Value[][], own) => all.flatMap((start) => [...new Set(own)].map((end) => [...start, end])),
    [[]],
  );
}

/** Each bit of the result is made from one bit of each of this many operands. The others are positions. */
const BITWISE: Partial<Record<Primitive, number>> = {
  and: 2,
  or: 2,
  xor: 2,
  insert: 2,
  not: 1,
  shiftLeft: 1,
  shiftRight: 1,
  extract: 1,
  reverseBits: 1,
  convert: 1,
};

/** The result is greatest and least where the operands are. */
const MONOTONIC = /^(?:add|subtract|multiply|fma|negate|min|max|sign|shiftLeft|shiftRight|convert|divide)$/;

function byBits(
  name: Primitive,
  operands: readonly IntegerRange[],
  types: readonly ScalarType[],
  type: ScalarType,
): IntegerRange {
  const count = BITWISE[name];
  if (!count || operands.slice(count).some(({ open }) => open)) return anyInteger(type);
  const ends = operands.map(({ ones, open }, at) => [ones, ones | open].map((bits) => wrap(bits, types[at])));
  const results = corners(ends).map(
    (args) => primitiveResult(name, args, types[0], type, 'clamp') as bigint | undefined,
  );
  if (!results.every((result) => result !== undefined)) return anyInteger(type);
  return withOpenBits(
    results[0],
    results.reduce((open, result) => open | (result ^ results[0]), 0n),
    type,
  );
}

function byEnds(name: Primitive, operands: readonly IntegerRange[], type: ScalarType): IntegerRange {
  const [, second] = operands;
  const jumps =
    name === 'divide'
      ? second.low <= 0n && second.high >= 0n
      : name.startsWith('shift') && (second.low < 0n || second.high >= type.width);
  if (!MONOTONIC.test(name) || jumps) return anyInteger(type);
  const ends = operands.map(({ low, high }) => [low, high]);
  const results = corners(ends).map((args) => primitiveResult(name, args, BIGINT, BIGINT, 'wrap') as bigint);
  return results.every((result) => fits(result, type)) ? spanning(results, type) : anyInteger(type);
}

/** For an operation from integers to an integer. */
export function integerResult(
  name: Primitive,
  operands: readonly IntegerRange[],
  types: readonly ScalarType[],
  type: ScalarType,
): IntegerRange {
  const [a, b] = [byBits(name, operands, types, type), byEnds(name, operands, type)];
  return {
    low: greatest([a.low, b.low]),
    high: least([a.high, b.high]),
    open: a.open & b.open,
    ones: a.ones | b.ones,
  };
}
