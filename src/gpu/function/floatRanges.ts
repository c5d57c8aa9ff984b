// The results that WGSL allows for one float operation, from the table under "Floating Point Accuracy".
import { exponentOf } from '../../codec/bits';
import type { Primitive } from '../../program/operations';
import { EPSILON, nextSingle, singleNeighbours, SMALLEST_NORMAL, ulpOf } from '../accuracy';

export interface FloatRange {
  readonly low: number;
  readonly high: number;
  /**
   * A GPU may regroup sums and products. Multiplied out, the value is a sum of terms whose magnitudes add up to
   * `size`, and each of which is a multiple of `grain`. A plain value is its own one term.
   */
  readonly terms?: { readonly size: number; readonly grain: number };
}

const SIGNIFICAND = 2 ** 24;

export function exactly(value: number): FloatRange {
  return { low: value, high: value };
}

export function hull(values: readonly number[]): FloatRange {
  return { low: Math.min(...values), high: Math.max(...values) };
}

export function holds({ low, high }: FloatRange, value: number): boolean {
  return low <= value && value <= high;
}

function largest({ low, high }: FloatRange): number {
  return Math.max(-low, high);
}

function smallest(range: FloatRange): number {
  return holds(range, 0) ? 0 : Math.min(Math.abs(range.low), Math.abs(range.high));
}

/** Any operand or result that is subnormal may become zero. */
export function flushed(range: FloatRange, smallestNormal: number = SMALLEST_NORMAL): FloatRange {
  return smallest(range) < smallestNormal ? { ...range, ...hull([range.low, range.high, 0]) } : range;
}

/** The greatest power of two that divides every value in a range, or 0 if it is not one f32. */
function grainOf({ low, high }: FloatRange): number {
  if (low !== high) return 0;
  if (low === 0) return Infinity;
  if (Math.fround(low) !== low || !Number.isFinite(low)) return 0;
  const gap = ulpOf(low);
  const steps = Math.abs(low) / gap;
  return (steps & -steps) * gap;
}

function termsOf(range: FloatRange): NonNullable<FloatRange['terms']> {
  return range.terms ?? { size: largest(range), grain: grainOf(range) };
}

function atCorners(operate: (a: number, b: number) => number, a: FloatRange, b: FloatRange): FloatRange {
  return hull([a.low, a.high].flatMap((x) => [operate(x, b.low), operate(x, b.high)]));
}

function mapped(operate: (x: number) => number, { low, high }: FloatRange): FloatRange {
  return hull([operate(low), operate(high)]);
}

export function negated(range: FloatRange): FloatRange {
  return { ...range, low: -range.high, high: -range.low };
}

/** Float operations whose every error is nudged as far as it may go, both down and up. */
export class Nudger {
  /** An operand lay where WGSL puts no bound on the error, as that of `sin` does beyond π. */
  unbounded = false;

  /** `margin` multiplies each bound. */
  constructor(readonly margin: number) {}

  /** Outward to the next f32, which is what WGSL calls correctly rounded, and then by an error. */
  widened({ low, high }: FloatRange, ulps: number, absolute: number = 0): FloatRange {
    const [below, above] = [singleNeighbours(low)[0], singleNeighbours(high)[1]];
    const error = (end: number): number => this.margin * Math.max(end && ulps * ulpOf(end), absolute);
    return flushed({
      low: singleNeighbours(below - error(below))[0],
      high: singleNeighbours(above + error(above))[1],
    });
  }

  /** A sum or a product. It is exact only if it would be so in any order. */
  private regrouped(exact: FloatRange, size: number, grain: number, isPlain: boolean): FloatRange {
    const terms = { size, grain };
    if (size <= grain * SIGNIFICAND) return { ...flushed(exact), terms };
    const gap = nextSingle(Math.fround(size), 1) - Math.fround(size);
    return { ...this.widened(exact, 0, isPlain ? 0 : gap), terms };
  }

  add(a: FloatRange, b: FloatRange): FloatRange {
    const [first, second] = [a, b].map(termsOf);
    // A double loses an addend that is small enough, which a GPU that rounds outward does not.
    const sum = (x: number, y: number, outward: number): number =>
      x + y + (x + y - x !== y || x + y - y !== x ? outward * Math.abs(x + y) * 2 ** -50 : 0);
    const exact = { low: sum(a.low, b.low, -1), high: sum(a.high, b.high, 1) };
    return this.regrouped(
      exact,
      first.size + second.size,
      Math.min(first.grain, second.grain),
      !a.terms && !b.terms,
    );
  }

  subtract(a: FloatRange, b: FloatRange): FloatRange {
    return this.add(a, negated(b));
  }

  multiply(a: FloatRange, b: FloatRange): FloatRange {
    const [first, second] = [a, b].map(termsOf);
    const exact = atCorners((x, y) => x * y, a, b);
    const size = first.size * second.size;
    const onlyScales = [a, b].some(
      ({ low, high, terms }) => !terms && low === high && exponentOf(Math.abs(low)) !== undefined,
    );
    const grain = size ? first.grain * second.grain : Infinity;
    if (onlyScales) return { ...flushed(exact), terms: { size, grain } };
    return this.regrouped(exact, size, grain, !a.terms && !b.terms);
  }

  divide(a: FloatRange, b: FloatRange): FloatRange {
    if (holds(b, 0)) return { low: -Infinity, high: Infinity };
    this.unbounded ||= largest(b) > 1 / SMALLEST_NORMAL;
    const size = termsOf(a).size / smallest(b);
    const quotient = this.widened(
      atCorners((x, y) => x / y, a, b),
      2.5,
    );
    return this.regrouped(quotient, size, size ? 0 : Infinity, !a.terms);
  }

  /** The part of a range where a function has a bounded error. Outside it there is no telling what a GPU gives. */
  private within(range: FloatRange, low: number, high: number): FloatRange {
    this.unbounded ||= range.low < low || range.high > high;
    return mapped((end) => Math.min(Math.max(end, low), high), range);
  }

  private inverseSqrt(a: FloatRange): FloatRange {
    return this.widened(
      mapped((x) => 1 / Math.sqrt(x), this.within(a, SMALLEST_NORMAL, Infinity)),
      2,
    );
  }

  private sqrt(a: FloatRange): FloatRange {
    const { low, high } = this.divide(exactly(1), this.inverseSqrt(a));
    return { low: a.low < SMALLEST_NORMAL ? 0 : low, high: a.high > 0 ? high : 0 };
  }

  private logarithm(log: (x: number) => number, a: FloatRange): FloatRange {
    const nearOne = a.high >= 0.5 && a.low <= 2;
    return this.widened(mapped(log, this.within(a, SMALLEST_NORMAL, Infinity)), 3, nearOne ? 2 ** -21 : 0);
  }

  private exponential(exp: (x: number) => number, a: FloatRange): FloatRange {
    return this.widened(mapped(exp, a), 3 + 2 * largest(a));
  }

  /** As `exp2`, for the power in `ldexp`, which may be one that no f32 holds. */
  powerOfTwo(a: FloatRange): FloatRange {
    const error = this.margin * (3 + 2 * largest(a)) * EPSILON;
    return { low: 2 ** a.low * (1 - error), high: 2 ** a.high * (1 + error) };
  }

  /** As the shader's `signedPow`, which for a base above 0 is WGSL's `pow`. */
  private pow(base: FloatRange, exponent: FloatRange): FloatRange {
    const magnitude = { low: smallest(base), high: largest(base) };
    const power = this.exponential(
      (x) => 2 ** x,
      this.multiply(exponent, this.logarithm(Math.log2, magnitude)),
    );
    const ends = [magnitude.low ? power.low : 0, magnitude.high ? power.high : 0];
    if (base.low >= 0) return hull(ends);
    this.unbounded ||= exponent.low !== exponent.high;
    return hull([...(base.high > 0 ? ends : []), ...ends.map((end) => (exponent.low % 2 ? -end : end))]);
  }

  /** Neither a sine nor a cosine changes faster than its angle. */
  private wave(wave: (x: number) => number, a: FloatRange): FloatRange {
    this.within(a, -Math.PI, Math.PI);
    const [middle, reach] = [wave((a.low + a.high) / 2), (a.high - a.low) / 2];
    return this.widened(
      { low: Math.max(middle - reach, -1), high: Math.min(middle + reach, 1) },
      0,
      2 ** -11,
    );
  }

  private atan2(y: FloatRange, x: FloatRange): FloatRange {
    this.unbounded ||= smallest(x) < SMALLEST_NORMAL || smallest(y) < SMALLEST_NORMAL;
    return this.widened(atCorners(Math.atan2, y, x), 4096);
  }

  /** `asin` or `acos`, which may be worked out from the other side of their triangle. */
  private arc(name: 'asin' | 'acos', given: FloatRange): FloatRange {
    const a = this.within(given, -1, 1);
    const side = this.sqrt(this.subtract(exactly(1), this.multiply(a, a)));
    const inherited = name === 'asin' ? this.atan2(a, side) : this.atan2(side, a);
    const direct = this.widened(mapped(Math[name], a), 0, 6.81e-5);
    return hull([inherited.low, inherited.high, direct.low, direct.high]);
  }

  private hyperbolic(name: 'sinh' | 'cosh', a: FloatRange): FloatRange {
    const [up, down] = [a, negated(a)].map((each) => this.exponential(Math.exp, each));
    return this.multiply(this.add(up, name === 'cosh' ? down : negated(down)), exactly(0.5));
  }

  result(name: Primitive, [a, b, c]: readonly FloatRange[]): FloatRange {
    const one = exactly(1);
    switch (name) {
      case 'add':
      case 'subtract':
      case 'multiply':
      case 'divide':
      case 'pow':
      case 'atan2':
        return this[name](a, b);
      case 'sqrt':
      case 'inverseSqrt':
        return this[name](a);
      case 'remainder':
        return this.subtract(a, this.multiply(b, mapped(Math.trunc, this.divide(a, b))));
      case 'fma':
        return this.add(this.multiply(a, b), c);
      case 'negate':
        return negated(a);
      case 'abs':
        return { low: smallest(a), high: largest(a) };
      case 'min':
      case 'max':
        return atCorners(Math[name], a, b);
      case 'copySign':
        return hull(
          [...(b.low <= 0 ? [-1] : []), ...(b.high >= 0 ? [1] : [])].flatMap((sign) => [
            sign * smallest(a),
            sign * largest(a),
          ]),
        );
      case 'cbrt':
        return this.result('copySign', [
          this.pow(this.result('abs', [a]), this.widened(exactly(1 / 3), 0)),
          a,
        ]);
      case 'exp':
        return this.exponential(Math.exp, a);
      case 'exp2':
        return this.exponential((x) => 2 ** x, a);
      case 'log':
      case 'log2':
        return this.logarithm(Math[name], a);
      case 'log10':
        return this.multiply(this.logarithm(Math.log2, a), this.widened(exactly(Math.log10(2)), 0));
      case 'sin':
      case 'cos':
        return this.wave(Math[name], a);
      case 'tan':
        return this.divide(this.wave(Math.sin, a), this.wave(Math.cos, a));
      case 'asin':
      case 'acos':
        return this.arc(name, a);
      case 'atan':
        return this.widened(mapped(Math.atan, a), 4096);
      case 'sinh':
      case 'cosh':
        return this.hyperbolic(name, a);
      case 'tanh':
        return this.widened(this.divide(this.hyperbolic('sinh', a), this.hyperbolic('cosh', a)), 0, 1e-5);
      case 'asinh':
      case 'acosh': {
        const square = this.add(this.multiply(a, a), name === 'asinh' ? one : negated(one));
        return this.logarithm(Math.log, this.add(a, this.sqrt(square)));
      }
      case 'atanh':
        return this.multiply(
          this.logarithm(Math.log, this.divide(this.add(one, a), this.subtract(one, a))),
          exactly(0.5),
        );
      default:
        return { low: -Infinity, high: Infinity };
    }
  }
}
