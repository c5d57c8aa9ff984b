import { floorLog2 } from './floats';
import { clamp } from './integers';

export const SHARED_EXPONENT_BIAS = 24;
export const SHARED_EXPONENT_MAX = 65408;

/** What one unit of an rgb9e5 mantissa is worth. */
export function sharedExponentUnit(exponent: number): number {
  return ((1 << exponent) >>> 0) / (1 << SHARED_EXPONENT_BIAS);
}

/** Three mantissas and their exponent, as EXT_texture_shared_exponent defines them. */
export function toSharedExponent(colour: readonly number[]): number[] {
  const channels = colour.map((channel) => clamp(channel, 0, SHARED_EXPONENT_MAX));
  const largest = Math.max(...channels);
  let exponent = Math.max(-16, floorLog2(largest)) + 16;
  if (Math.round(largest / sharedExponentUnit(exponent)) === 512) exponent++;
  return [...channels.map((channel) => Math.round(channel / sharedExponentUnit(exponent))), exponent];
}

/** One coordinate of the lower half of an octahedron, reflected over the edge of the upper half. */
function fold(own: number, other: number, radius: number): number {
  return own >= 0 ? radius - Math.abs(other) : Math.abs(other) - radius;
}

export function toOctahedral([x, y, z]: readonly number[]): number[] {
  const sum = Math.abs(x) + Math.abs(y) + Math.abs(z);
  const [u, v] = [x / sum, y / sum];
  return z <= 0 ? [fold(u, v, 1), fold(v, u, 1)] : [u, v];
}

/**
 * Turns the two snorm codes at `values[at]` into a unit vector of three, in place.
 * Working on codes keeps z exactly 0 on the equator.
 */
export function expandOctahedral(values: Record<number, number>, at: number, maxCode: number): void {
  const u = Math.max(values[at], -maxCode);
  const v = Math.max(values[at + 1], -maxCode);
  const z = maxCode - Math.abs(u) - Math.abs(v);
  const x = z < 0 ? fold(u, v, maxCode) : u;
  const y = z < 0 ? fold(v, u, maxCode) : v;
  const length = Math.sqrt(x * x + y * y + z * z);
  values[at] = Math.fround(x / length);
  values[at + 1] = Math.fround(y / length);
  values[at + 2] = Math.fround(z / length);
}
