import type { BitRange } from './layout';

const LOW_BITS = Array.from({ length: 65 }, (_, count) => (1n << BigInt(count)) - 1n);

export function lowBits(count: number): bigint {
  return LOW_BITS[count] ?? (1n << BigInt(Math.max(count, 0))) - 1n;
}

export function rangeBits({ offset, width }: BitRange): bigint {
  return lowBits(width) << BigInt(offset);
}

/** The bit above a range. */
export function endOf({ offset, width }: BitRange): number {
  return offset + width;
}

export function overlaps(a: BitRange, b: BitRange): boolean {
  return a.offset < endOf(b) && b.offset < endOf(a);
}

/** How many bits a value that is not negative needs. */
export function bitLength(value: bigint): number {
  return value > 0xffffffffn ? 32 + bitLength(value >> 32n) : 32 - Math.clz32(Number(value));
}

/** The runs of set bits in a value that is not negative, the lowest first. */
export function stretchesOf(bits: bigint): BitRange[] {
  const stretches: BitRange[] = [];
  while (bits > 0n) {
    const lowest = bits & -bits;
    const stretch = bits & ~(bits + lowest);
    const offset = bitLength(lowest) - 1;
    stretches.push({ offset, width: bitLength(stretch) - offset });
    bits ^= stretch;
  }
  return stretches;
}

/** k if `value` is 2ᵏ, or else undefined. */
export function exponentOf(value: number): number | undefined {
  const exponent = Math.round(Math.log2(value));
  return 2 ** exponent === value && Number.isFinite(exponent) ? exponent : undefined;
}

/** k if `value` is 2ᵏ − 1 to within the error of an f32, or else 0. */
export function fullScaleWidth(value: number): number {
  const width = Math.round(Math.log2(value + 1));
  return width > 0 && Math.abs(value - (2 ** width - 1)) <= value * 2e-7 ? width : 0;
}
