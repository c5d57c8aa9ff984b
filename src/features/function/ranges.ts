import type { Scalar } from '../../program/operations';
import { asType } from '../../run/compute';
import type { ScalarType } from '../../syntax/scalarType';

/** How the values of one input are drawn. `unit` takes a vector of four for a rotation. */
export type Spread = 'linear' | 'log' | 'unit' | 'fixed';

/** `from` and `to` have a value for each lane. */
export interface Range {
  readonly spread: Spread;
  readonly from: readonly number[];
  readonly to: readonly number[];
}

/** An input of a sweep. */
export interface Swept {
  readonly id: string;
  readonly name: string;
  readonly type: ScalarType;
  /** One for each lane. */
  readonly labels: readonly string[];
  /** Its present value, which a fixed input keeps. */
  readonly lanes: readonly Scalar[];
  /** It takes only whole numbers, whatever its type. */
  readonly whole: boolean;
}

export function spreadsFor({ whole, lanes }: Swept): Spread[] {
  if (whole) return ['linear', 'fixed'];
  return lanes.length >= 2 && lanes.length <= 4
    ? ['linear', 'log', 'unit', 'fixed']
    : ['linear', 'log', 'fixed'];
}

export function rangeOver({ lanes }: Swept, spread: Spread, from: number, to: number): Range {
  return { spread, from: lanes.map(() => from), to: lanes.map(() => to) };
}

/** What is wrong with a range, if anything. */
export function faultIn({ spread, from, to }: Range): string | undefined {
  if (spread === 'unit' || spread === 'fixed') return undefined;
  if (![...from, ...to].every(Number.isFinite)) return 'Both ends must be finite.';
  if (from.some((low, lane) => low > to[lane])) return 'The range ends below its start.';
  return spread === 'log' && from.some((low) => low <= 0)
    ? 'A logarithmic range must start above 0.'
    : undefined;
}

const primes = [2];

/** Multiples of the square roots of primes fill a box evenly, in any number of dimensions. */
function share(sample: number, dimension: number): number {
  for (let next = primes.at(-1)! + 1; primes.length <= dimension; next++)
    if (primes.every((prime) => next % prime)) primes.push(next);
  return (sample * Math.sqrt(primes[dimension])) % 1;
}

/** Uniform on the circle, the sphere or the rotations. The first few lie along the axes. */
function unitVector(sample: number, dimension: number, count: number): number[] {
  if (sample < 2 * count)
    return Array.from({ length: count }, (_, lane) => (lane === sample >> 1 ? 1 - 2 * (sample & 1) : 0));
  const around = (radius: number, offset: number): number[] => {
    const angle = 2 * Math.PI * share(sample, dimension + offset);
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  };
  if (count === 2) return around(1, 0);
  const height = share(sample, dimension + 1);
  if (count === 4) return [...around(Math.sqrt(1 - height), 0), ...around(Math.sqrt(height), 2)];
  const z = 2 * height - 1;
  return [...around(Math.sqrt(1 - z * z), 0), z];
}

function valueAt({ whole }: Swept, { spread, from, to }: Range, lane: number, at: number): number {
  const [low, high] = [from[lane], to[lane]];
  if (at === 0 || at === 1) return at ? high : low;
  if (whole) return low + Math.floor(at * (high - low + 1));
  return spread === 'log' ? low * (high / low) ** at : low * (1 - at) + high * at;
}

/** Where a value lies in its range, from 0 to 1. */
export function placeIn({ spread, from, to }: Range, lane: number, value: number): number {
  if (spread === 'unit') return (value + 1) / 2;
  const [low, high] = [from[lane], to[lane]];
  return (
    (spread === 'log' ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low)) || 0
  );
}

/** The lanes of all inputs in a row, for one sample. It depends on nothing else, and the first two are the ends. */
export function drawSample(inputs: readonly Swept[], ranges: readonly Range[], sample: number): Scalar[] {
  const drawn: Scalar[] = [];
  for (const [index, input] of inputs.entries()) {
    const range = ranges[index];
    const { lanes, type } = input;
    const unit = range.spread === 'unit' ? unitVector(sample, drawn.length, lanes.length) : undefined;
    for (let lane = 0; lane < lanes.length; lane++) {
      const at = sample < 2 ? sample : share(sample, drawn.length);
      const value =
        range.spread === 'fixed' ? lanes[lane] : (unit?.[lane] ?? valueAt(input, range, lane, at));
      drawn.push(asType(value, type)!);
    }
  }
  return drawn;
}
