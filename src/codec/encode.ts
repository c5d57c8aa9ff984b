import { componentNames, withFieldBits } from './decode';
import {
  decodeFloat,
  encodeFloat,
  F64,
  floatMagnitude,
  floatParts,
  largestValue,
  roundToInteger,
} from './floats';
import { clamp, codeRange, codingOf, isNormalised, isPlainInteger, linearToSrgb } from './integers';
import type { Field, FloatField, IntegerField, Layout, Rounding } from './layout';
import { toOctahedral, toSharedExponent } from './steps';

/** A `bigint` carries an integer too large for a `number`. */
export type Component = number | bigint;

/** What most GPUs do. */
export const DEFAULT_ROUNDING: Rounding = { product: 'f32', ties: 'even', floats: 'even' };
/** WGSL's formula, floor(0.5 + product). */
export const WGSL_ROUNDING: Rounding = { product: 'exact', ties: 'up', floats: 'even' };
const D3D_ROUNDING: Rounding = { product: 'f32', ties: 'away', floats: 'even' };

/** The tie rules found in practice, commonest first. */
const TIE_RULES = [DEFAULT_ROUNDING, WGSL_ROUNDING, D3D_ROUNDING];

/** Decimal text as a component. A `number` cannot hold every 64-bit integer. */
export function parseComponent(text: string): Component {
  return /^-?\d{16,20}$/.test(text) ? BigInt(text) : Number(text);
}

/** round(unit × max) for |unit| ≤ 1, where the product may have more bits than a double. */
function roundExactProduct(unit: number, max: bigint, ties: Rounding['ties']): bigint {
  const { significand, power } = floatMagnitude(floatParts(encodeFloat(unit, F64), F64), F64);
  const product = BigInt(Math.sign(unit) * significand) * max;
  const half = 1n << BigInt(-power - 1);
  const up = (product + half) >> BigInt(-power);
  const tie = BigInt.asUintN(-power, product) === half;
  return tie && (ties === 'even' ? up % 2n !== 0n : ties === 'away' && unit < 0) ? up - 1n : up;
}

function nearestCode(field: IntegerField, value: number, { product, ties }: Rounding): Component {
  const { single, signed, srgb, divisor, scale, bias } = codingOf(field);
  const unscaled = ((single ? Math.fround(value) : value) - bias) / scale;
  if (!isNormalised(field)) {
    const code = clamp(unscaled, -(2 ** 64), 2 ** 64);
    return roundToInteger(single && product === 'f32' ? Math.fround(code) : code, ties);
  }
  const unit = clamp(unscaled, signed ? -1 : 0, 1);
  if (single && !srgb && product === 'f32') return roundToInteger(Math.fround(unit * divisor), ties);
  // A double holds the product of two numbers of 24 bits.
  if (single && !srgb && Math.fround(unit) === unit) return roundToInteger(unit * divisor, ties);
  const { max } = codeRange(field);
  if (srgb) return unit === 1 ? max : roundExactProduct(linearToSrgb(unit), max, 'up');
  return roundExactProduct(unit, max, ties);
}

function bitsOfField(field: Field, value: Component, rounding: Rounding = DEFAULT_ROUNDING): Component {
  if (field.kind === 'float') {
    return encodeFloat(Number(value), field.float, field.width < 32 ? rounding.floats : 'even');
  }
  const exact = typeof value === 'bigint' && isPlainInteger(field);
  const code = exact ? value : nearestCode(field, Number(value), rounding);
  const isInRange = typeof code === 'number' && isNormalised(field) && field.width > 1;
  if (isInRange) return code & ((1 << field.width) - 1);
  const { min, max } = codeRange(field);
  return BigInt.asUintN(field.width, code < min ? min : code > max ? max : BigInt(code));
}

/** The field's own bits, not yet shifted. Integers clamp to the field's range, and NaN gives them 0. */
export function encodeField(field: Field, value: Component, rounding?: Rounding): bigint {
  return BigInt(bitsOfField(field, value, rounding));
}

function assemble(
  layout: Layout,
  values: readonly Component[],
  bitsOf: (field: Field, value: Component) => Component,
): bigint {
  let inputs = values;
  if (layout.step) {
    const singles = componentNames(layout).map((_, index) => Math.fround(Number(values[index] ?? 0)));
    inputs = layout.step === 'octahedral' ? toOctahedral(singles) : toSharedExponent(singles);
  }
  const { fields, width } = layout;
  if (width > 32)
    return fields.reduce(
      (word, field, at) => withFieldBits(field, word, BigInt(bitsOf(field, inputs[at] ?? 0))),
      0n,
    );
  // Each step on a bigint allocates, and a sweep encodes millions of words.
  let word = 0;
  for (let at = 0; at < fields.length; at++)
    word |= Number(bitsOf(fields[at], inputs[at] ?? 0)) << fields[at].offset;
  return BigInt(word >>> 0);
}

/** A missing component counts as 0, and gaps are left 0. */
export function encode(layout: Layout, values: readonly Component[], rounding?: Rounding): bigint {
  return assemble(layout, values, (field, value) => bitsOfField(field, value, rounding));
}

function isSmallFloat(field: Field): field is FloatField {
  return field.kind === 'float' && field.width < 32;
}

function overflows({ float }: FloatField, value: number): boolean {
  const magnitude = float.signed ? Math.abs(value) : value;
  return Number.isFinite(value) && magnitude > largestValue(float);
}

/** For a value beyond the range or midway between two floats, the neighbour that `bits` is not. */
function otherFloatBits(field: FloatField, value: number, bits: bigint): bigint {
  const inner = encodeFloat(value, field.float, 'towardZero');
  const middle = (decodeFloat(inner, field.float) + decodeFloat(inner + 1n, field.float)) / 2;
  if (value !== middle && !overflows(field, value)) return bits;
  return bits === inner ? inner + 1n : inner;
}

/** The other word that GPUs give for a tie or an overflow. There is none when all their rules agree. */
export function otherEncoding(
  layout: Layout,
  values: readonly Component[],
  rounding: Rounding = DEFAULT_ROUNDING,
): { word: bigint; cause: 'tie' | 'overflow' } | undefined {
  const own = encode(layout, values, rounding);
  const overflow = layout.fields.some(
    (field, at) => isSmallFloat(field) && overflows(field, Number(values[at])),
  );
  for (const rule of TIE_RULES) {
    const word = assemble(layout, values, (field, value) => {
      const bits = encodeField(field, value, isNormalised(field) ? rule : rounding);
      return isSmallFloat(field) ? otherFloatBits(field, Number(value), bits) : bits;
    });
    if (word !== own) return { word, cause: overflow ? 'overflow' : 'tie' };
  }
  return undefined;
}
