// WGSL's vocabulary for accuracy, and what a rule says about one result.
import { F16 } from '../codec/floats';
import type { Field, FloatFormat } from '../codec/layout';
import type { RouteKind, Verdict } from './results';

export interface Judgement {
  readonly verdict: Verdict;
  readonly ulp?: number;
  /** For a texture load or a vertex fetch: the distance in codes of the format that was read. */
  readonly codes?: number;
}

export const EXACT: Judgement = { verdict: 'exact', ulp: 0 };
export const UNSPECIFIED: Judgement = { verdict: 'unspecified' };
/** A subnormal that became zero. Its distance would be millions of ULP, and say nothing. */
export const FLUSHED: Judgement = { verdict: 'within tolerance' };

/** The most that one ULP of an f32 can be, relative to its value. */
export const EPSILON = 2 ** -23;
export const SMALLEST_NORMAL = 2 ** -126;

/** WGSL's bound for the normalised unpackers. */
export const DECODING_ULPS = 3;

/**
 * What generated code can lose, in `EPSILON`s of its largest term. A scaled field takes one division (2.5)
 * and up to seven other roundings, its constants among them. sRGB adds `pow`, which WGSL bounds as exp2(log2).
 */
export const ARITHMETIC_ERROR = 10;
export const SRGB_ERROR = 80;

/** Texture and vertex hardware, as opposed to a shader's arithmetic. */
export function isFixedFunction(kind: RouteKind): boolean {
  return kind !== 'built-in' && kind !== 'generated WGSL' && kind !== 'emulated';
}

/** The one float that shaders, generated ones too, convert with a built-in. */
export function isHalf(field: Field): boolean {
  return field.kind === 'float' && field.float.fractionBits === F16.fractionBits;
}

export function judgement(allowed: boolean, ulp: number): Judgement {
  const verdict = allowed ? 'within tolerance' : 'mismatch';
  return Number.isFinite(ulp) ? { verdict, ulp: Math.ceil(ulp) } : { verdict };
}

export function isSubnormal(value: number, format: FloatFormat): boolean {
  return value !== 0 && Math.abs(value) < 2 ** (1 - format.bias);
}

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

/** The next f32 above an f32 (`direction` 1) or below it (-1). */
export function nextSingle(value: number, direction: number): number {
  if (value === 0) return direction * 2 ** -149;
  single[0] = value;
  singleBits[0] += value > 0 ? direction : -direction;
  return single[0];
}

/** The f32 at or below `value`, and the one at or above it: what WGSL calls correctly rounded. */
export function singleNeighbours(value: number): [below: number, above: number] {
  const nearest = Math.fround(value);
  return [
    nearest > value ? nextSingle(nearest, -1) : nearest,
    nearest < value ? nextSingle(nearest, 1) : nearest,
  ];
}

/** The smaller of the gaps on either side of an f32, so that the ULP of 1 is 2^-24. */
export function ulpOf(value: number): number {
  const magnitude = Math.abs(value);
  return magnitude - nextSingle(magnitude, -1);
}

/** Whether `result` is no more than `ulps` outside the two f32 neighbours of `exact`. */
export function withinUlps(exact: number, result: number, ulps: number): boolean {
  const [below, above] = singleNeighbours(exact);
  return result >= below - ulps * ulpOf(below) && result <= above + ulps * ulpOf(above);
}
