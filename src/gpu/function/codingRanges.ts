// What a GPU may make of one field when it packs or unpacks a word.
import { lowBits } from '../../codec/bits';
import { decodeField, fieldBits } from '../../codec/decode';
import { encodeField } from '../../codec/encode';
import { decodeFloat, encodeFloat, largestValue } from '../../codec/floats';
import { codeRange, isSigned } from '../../codec/integers';
import type { Field, FloatField, IntegerField, Rounding } from '../../codec/layout';
import { intType, U64 } from '../../syntax/scalarType';
import { DECODING_ULPS, EPSILON, SRGB_ERROR } from '../accuracy';
import { positionAmongCodes } from '../codeScale';
import { flushed, holds, hull, type FloatRange, type Nudger } from './floatRanges';
import { spanning, withOpenBits, type IntegerRange } from './integerRanges';

function smallestNormalOf({ float }: FloatField): number {
  return 2 ** (1 - float.bias);
}

/** The codes of a unorm, an snorm or an sRGB channel. A tie may go either way. */
export function normalisedCodes(nudger: Nudger, field: IntegerField, value: FloatRange): IntegerRange {
  const position = positionAmongCodes(field);
  const error = field.kind === 'srgb' ? SRGB_ERROR * EPSILON * position(1) : 0;
  const product = nudger.widened(hull([position(value.low), position(value.high)]), 0, error);
  const { min, max } = codeRange(field);
  // WGSL's own formula adds a half to the product, and may round that sum too.
  const ends = [Math.ceil(product.low - 0.5), Math.floor(nudger.widened(hull([product.high + 0.5]), 0).high)];
  const codes = ends.map((end) => BigInt(Math.min(Math.max(end, Number(min)), Number(max))));
  return spanning(codes, intType(32, isSigned(field)));
}

/**
 * The bits of a float, or undefined if it may overflow where that leaves them unspecified. With no `rounding` the
 * GPU chooses, and may also flush a subnormal.
 */
export function floatCodes(
  field: FloatField,
  given: FloatRange,
  rounding: Rounding | undefined,
): IntegerRange | undefined {
  const { float, width } = field;
  const value = flushed(given, rounding ? undefined : smallestNormalOf(field));
  const magnitudes = [
    holds(value, 0) ? 0 : Math.min(Math.abs(value.low), Math.abs(value.high)),
    Math.max(-value.low, value.high),
  ];
  if (!rounding && magnitudes[1] > largestValue(float)) return undefined;
  const ends = magnitudes.map((magnitude, isUpper) => {
    if (rounding) return encodeField(field, Math.abs(magnitude), rounding);
    const inner = encodeFloat(Math.abs(magnitude), float, 'towardZero');
    return isUpper && decodeFloat(inner, float) < magnitude ? inner + 1n : inner;
  });
  const sign = float.signed ? 1n << BigInt(width - 1) : 0n;
  // A zero may have either sign.
  if (holds(value, 0) || ends[0] === 0n)
    return withOpenBits(0n, spanning([0n, ends[1]], U64).open | sign, U64);
  return spanning(
    ends.map((end) => (value.high < 0 ? end | sign : end)),
    U64,
  );
}

/** The least and greatest values of a field, in a word whose bits are not all certain. */
export function fieldValues(field: Field, word: IntegerRange): FloatRange {
  const [open, ones] = [word.open, word.ones].map((bits) => fieldBits(field, bits));
  const sign = 1n << BigInt(field.width - 1);
  const isWhole = !field.offset && word.low >= 0n && word.high <= lowBits(field.width) && !(open & sign);
  const codes = isWhole
    ? [word.low, word.high]
    : [ones, ones | open, ones | (open & sign), ones | (open & ~sign)];
  return hull(codes.map((code) => decodeField(field, code << BigInt(field.offset))));
}

/** Adds the error of unpacking to a field's values. */
export function unpacked(nudger: Nudger, field: Field, values: FloatRange, byBuiltin: boolean): FloatRange {
  if (field.kind === 'float') return flushed(values, byBuiltin ? smallestNormalOf(field) : undefined);
  return nudger.widened(values, field.kind === 'srgb' ? 2 * SRGB_ERROR : DECODING_ULPS);
}
