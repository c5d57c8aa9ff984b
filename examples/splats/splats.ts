// Writes the words that splats.wgsl reads. The lens above each function says on how many inputs the two agreed.
// Change a shift, a mask or a scale in either file to see a warning in both.

const saturate = (value: number): number => Math.min(Math.max(value, 0), 1);

export function packTint(r: number, g: number, b: number, a: number): number {
  const byte = (value: number): number => Math.round(saturate(value) * 255);
  return (byte(r) | (byte(g) << 8) | (byte(b) << 16) | (byte(a) << 24)) >>> 0;
}

/** Sizes from 2^-12 to 2^4, in 1,024 steps of equal ratio. */
export function encodeSize(size: number): number {
  return Math.round(saturate((Math.log2(size) + 12) / 16) * 1023);
}

export function packSplat(cluster: number, size: number, selected: boolean): number {
  return ((cluster & 0xfffff) | (encodeSize(size) << 20) | (selected ? 1 << 30 : 0)) >>> 0;
}
