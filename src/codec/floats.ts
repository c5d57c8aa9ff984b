import type { FloatFormat, Rounding } from './layout';

function ieee(signed: boolean, exponentBits: number, fractionBits: number): FloatFormat {
  return { signed, exponentBits, fractionBits, bias: 2 ** (exponentBits - 1) - 1, specials: 'ieee' };
}

export const F16 = ieee(true, 5, 10);
export const F32 = ieee(true, 8, 23);
export const F64 = ieee(true, 11, 52);
export const UF11 = ieee(false, 5, 6);
export const UF10 = ieee(false, 5, 5);
export const BF16 = ieee(true, 8, 7);
export const E5M2 = ieee(true, 5, 2);
export const E4M3: FloatFormat = { ...ieee(true, 4, 3), specials: 'nanOnly' };

export type FloatClass = 'zero' | 'subnormal' | 'normal' | 'infinity' | 'nan';

/** The raw bits of each part: `exponent` is still biased. */
export interface FloatParts {
  readonly sign: 0 | 1;
  readonly exponent: number;
  readonly fraction: number;
  readonly class: FloatClass;
}

export function floatWidth(format: FloatFormat): number {
  return Number(format.signed) + format.exponentBits + format.fractionBits;
}

/** The format that `float16` or `ufloat11` means. A width alone does not settle an 8-bit float. */
export function floatFormatOf(width: number, signed: boolean): FloatFormat | undefined {
  return (signed ? [F16, F32, F64] : [UF10, UF11]).find((format) => floatWidth(format) === width);
}

function classify(exponent: number, fraction: number, format: FloatFormat): FloatClass {
  if (exponent === 0) return fraction === 0 ? 'zero' : 'subnormal';
  if (exponent < 2 ** format.exponentBits - 1) return 'normal';
  if (format.specials === 'ieee') return fraction === 0 ? 'infinity' : 'nan';
  return fraction === 2 ** format.fractionBits - 1 ? 'nan' : 'normal';
}

export function floatParts(bits: bigint, format: FloatFormat): FloatParts {
  const fraction = Number(BigInt.asUintN(format.fractionBits, bits));
  const top = Number(BigInt.asUintN(format.exponentBits + 1, bits >> BigInt(format.fractionBits)));
  const exponent = top & ((1 << format.exponentBits) - 1);
  const sign = format.signed && top !== exponent ? 1 : 0;
  return { sign, exponent, fraction, class: classify(exponent, fraction, format) };
}

/** A finite float's magnitude is the integer `significand` times 2 to the `power`. */
export function floatMagnitude(
  parts: FloatParts,
  format: FloatFormat,
): { significand: number; power: number } {
  return {
    significand: parts.fraction + (parts.exponent === 0 ? 0 : 2 ** format.fractionBits),
    power: Math.max(parts.exponent, 1) - format.bias - format.fractionBits,
  };
}

export function decodeFloat(bits: bigint, format: FloatFormat): number {
  const parts = floatParts(bits, format);
  if (parts.class === 'nan') return NaN;
  const { significand, power } = floatMagnitude(parts, format);
  const magnitude = parts.class === 'infinity' ? Infinity : significand * 2 ** power;
  return parts.sign ? -magnitude : magnitude;
}

/** The bits of the largest finite value. The next code up is ∞, or NaN where there is no ∞. */
export function largestFiniteBits({ exponentBits, fractionBits, specials }: FloatFormat): bigint {
  const allOnes = (1n << BigInt(exponentBits + fractionBits)) - 1n;
  return allOnes - (specials === 'ieee' ? 1n << BigInt(fractionBits) : 1n);
}

export function largestValue(format: FloatFormat): number {
  return decodeFloat(largestFiniteBits(format), format);
}

export function nanBits(format: FloatFormat): bigint {
  const quiet = format.specials === 'ieee' ? 1n << BigInt(format.fractionBits - 1) : 0n;
  return largestFiniteBits(format) + 1n + quiet;
}

/** Exact, where `Math.log2` rounds up just below a power of two. */
export function floorLog2(magnitude: number): number {
  const estimate = Math.round(Math.log2(magnitude));
  return 2 ** estimate > magnitude ? estimate - 1 : estimate;
}

export function roundToInteger(value: number, mode: Rounding['ties' | 'floats']): number {
  if (mode === 'towardZero') return Math.trunc(value);
  const up = Math.round(value);
  const tie = value - Math.floor(value) === 0.5;
  return tie && (mode === 'even' ? up % 2 !== 0 : mode === 'away' && value < 0) ? up - 1 : up;
}

function encodeMagnitude(magnitude: number, format: FloatFormat, mode: Rounding['floats']): bigint {
  const largest = largestFiniteBits(format);
  if (magnitude === Infinity) return largest + 1n;
  const exponent = Math.max(floorLog2(magnitude), 1 - format.bias);
  const significand = roundToInteger(magnitude / 2 ** (exponent - format.fractionBits), mode);
  // The leading one of the significand, and any carry out of it, add to the exponent.
  const bits = (BigInt(exponent + format.bias - 1) << BigInt(format.fractionBits)) + BigInt(significand);
  if (bits <= largest) return bits;
  return mode === 'towardZero' || !format.signed ? largest : largest + 1n;
}

/** Rounds once. Unsigned formats turn negatives into 0 and saturate on overflow, as GL and D3D do. */
export function encodeFloat(value: number, format: FloatFormat, mode: Rounding['floats'] = 'even'): bigint {
  if (Number.isNaN(value)) return nanBits(format);
  if (value > 0 || Object.is(value, 0)) return encodeMagnitude(value, format, mode);
  if (!format.signed) return 0n;
  return (1n << BigInt(floatWidth(format) - 1)) | encodeMagnitude(-value, format, mode);
}
