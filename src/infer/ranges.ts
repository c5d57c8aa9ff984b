import type { Primitive } from '../program/operations';
import { roundFloat } from '../run/primitives';
import { BIGINT, type ScalarType } from '../syntax/scalarType';

/** Every value but NaN lies from `min` to `max`. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

const EVERYTHING: Range = { min: -Infinity, max: Infinity };
/** Beyond this a double does not tell neighbouring integers apart. */
const EXACT = 2 ** 53;

export function rangeOfType(type: ScalarType): Range {
  if (type.kind === 'float' || type === BIGINT) return EVERYTHING;
  if (type.kind === 'bool') return { min: 0, max: 1 };
  const count = 2 ** (type.width - Number(type.signed));
  return { min: type.signed ? -count : 0, max: count - 1 };
}

export function intersection(a: Range, b: Range): Range {
  return { min: Math.max(a.min, b.min), max: Math.min(a.max, b.max) };
}

function spanning(...values: number[]): Range {
  return values.some(Number.isNaN) ? EVERYTHING : { min: Math.min(...values), max: Math.max(...values) };
}

function corners(a: Range, b: Range, combine: (x: number, y: number) => number): Range {
  return spanning(combine(a.min, b.min), combine(a.min, b.max), combine(a.max, b.min), combine(a.max, b.max));
}

function mapped({ min, max }: Range, rising: (value: number) => number): Range {
  return spanning(rising(min), rising(max));
}

function magnitude({ min, max }: Range): Range {
  return { min: Math.max(min, -max, 0), max: Math.max(-min, max) };
}

function unwrapped(name: Primitive, [a, b, c]: readonly Range[], type: ScalarType): Range {
  const whole = type.kind !== 'float';
  const counts = b && b.min >= 0 && b.max < type.width;
  switch (name) {
    case 'add':
      return spanning(a.min + b.min, a.max + b.max);
    case 'subtract':
      return spanning(a.min - b.max, a.max - b.min);
    case 'multiply':
      return corners(a, b, (x, y) => x * y);
    case 'divide':
      return b.min > 0 || b.max < 0
        ? corners(a, b, (x, y) => (whole ? Math.trunc(x / y) : x / y))
        : EVERYTHING;
    case 'remainder': {
      const reach = Math.max(magnitude(b).max - Number(whole), 0);
      return { min: Math.max(Math.min(a.min, 0), -reach), max: Math.min(Math.max(a.max, 0), reach) };
    }
    case 'negate':
      return spanning(-a.min, -a.max);
    case 'abs':
      return magnitude(a);
    case 'min':
      return corners(a, b, Math.min);
    case 'max':
      return corners(a, b, Math.max);
    case 'select':
      return spanning(b.min, b.max, c.min, c.max);
    case 'shiftLeft':
      return counts ? corners(a, b, (x, y) => x * 2 ** y) : EVERYTHING;
    case 'shiftRight':
      return counts ? corners(a, b, (x, y) => Math.floor(x / 2 ** y)) : EVERYTHING;
    case 'convert':
      return type.kind === 'bool' ? EVERYTHING : whole ? mapped(a, Math.trunc) : a;
    case 'floor':
      return mapped(a, Math.floor);
    case 'ceil':
      return mapped(a, Math.ceil);
    case 'truncate':
      return mapped(a, Math.trunc);
    case 'roundEven':
    case 'roundAway':
    case 'roundUp':
      return spanning(Math.ceil(a.min - 0.5), Math.floor(a.max + 0.5));
    case 'sqrt':
      return mapped({ min: Math.max(a.min, 0), max: Math.max(a.max, 0) }, Math.sqrt);
    case 'sign':
    case 'sin':
    case 'cos':
    case 'tanh':
      return { min: -1, max: 1 };
    default:
      return EVERYTHING;
  }
}

/** The range of a primitive's result. An integer that may wrap can be anything of its type. */
export function rangeOf(name: Primitive, operands: readonly Range[], type: ScalarType): Range {
  const range = unwrapped(name, operands, type);
  if (type.kind === 'float') return mapped(range, (value) => roundFloat(value, type));
  const all = rangeOfType(type);
  const exact = operands.every(
    ({ min, max }) => name === 'min' || name === 'remainder' || (min > -EXACT && max < EXACT),
  );
  return exact && range.min >= Math.max(all.min, -EXACT) && range.max <= Math.min(all.max, EXACT)
    ? range
    : all;
}
