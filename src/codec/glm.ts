import { fieldBits, fieldCode, withFieldBits } from './decode';
import { encode } from './encode';
import { decodeFloat, encodeFloat, F32 } from './floats';
import { codeRange } from './integers';
import type { Field, IntegerField, Layout } from './layout';

// Where GLM's packing functions give other values than the formats that they are named for.

export interface Arithmetic {
  readonly encode?: (values: readonly number[]) => bigint;
  readonly decode?: (word: bigint) => number[];
}

const EXPONENT_BITS = 5;
const SINGLE_FRACTION_BITS = 23;
/** An f32's exponent bias less that of the small floats, in the place of an f32's exponent. */
const REBIAS = 112n << 23n;
const LARGEST_SHARED = 32768;

function droppedBits({ width }: Field): bigint {
  return BigInt(SINGLE_FRACTION_BITS - (width - EXPONENT_BITS));
}

function infinityBits({ width }: Field): bigint {
  return 31n << BigInt(width - EXPONENT_BITS);
}

/** The sign is dropped, the fraction is cut short, and an exponent out of range wraps round. */
function toSmallFloat(field: Field, value: number): bigint {
  if (value === 0) return 0n;
  if (Number.isNaN(value)) return -1n;
  if (!Number.isFinite(value)) return infinityBits(field);
  return (encodeFloat(value, F32) - REBIAS) >> droppedBits(field);
}

/** Zero, ∞ and NaN are noticed only when the fields above are 0, and the last two give −1. */
function fromSmallFloat(field: Field, word: bigint): number {
  const rest = word >> BigInt(field.offset);
  if (rest === 0n) return 0;
  if (rest === infinityBits(field) || rest === BigInt.asUintN(field.width, -1n)) return -1;
  return decodeFloat((fieldBits(field, word) << droppedBits(field)) + REBIAS, F32);
}

function timesReciprocal(field: IntegerField, word: bigint): number {
  const reciprocal = Math.fround(1 / Number(codeRange(field).max));
  return Math.max(-1, Math.fround(Number(fieldCode(field, word)) * reciprocal));
}

function isNorm(field: Field): field is IntegerField {
  return field.kind === 'unorm' || field.kind === 'snorm';
}

/** What stands in for the codec in GLM's functions of this layout. */
export function glmArithmetic(layout: Layout): Arithmetic {
  const { fields } = layout;
  if (layout.id === 'rg11b10ufloat') {
    return {
      encode: (values) =>
        fields.reduce((word, field, at) => withFieldBits(field, word, toSmallFloat(field, values[at])), 0n),
      decode: (word) => fields.map((field) => fromSmallFloat(field, word)),
    };
  }
  if (layout.step === 'sharedExponent') {
    const limited = (value: number): number => Math.min(value, LARGEST_SHARED);
    return { encode: (values) => encode(layout, values.map(limited)) };
  }
  return fields.every(isNorm)
    ? { decode: (word) => fields.map((field) => timesReciprocal(field, word)) }
    : {};
}
