import { lowBits } from '../../codec/bits';
import type { Scalar } from '../../program/operations';
import { rounded } from '../../rules/text';
import type { Course } from './course';
import { valuesOf, type Group } from './groups';
import type { Lane } from './lanes';
import { isWhole } from './gates';
import type { Range } from './ranges';

// The inputs that a pair is tried on. They are seeded, so a verdict never changes by itself.

/** Several sets of values for a group's lanes, all of one kind. */
export type Family = readonly (readonly number[])[];

const PER_FAMILY = { lone: 12, coupled: 20 };
/** A message reads best with one of these, so they come first. */
const ROUND = { fractions: [1, 0.5, 0.25, 0.75], wholes: [1, 2, 3, 17] };

export class Draws {
  private state = 0x2545f491;

  /** From 0 to 1. */
  next(): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return ((this.state ^ (this.state >>> 15)) >>> 0) / 2 ** 32;
  }

  among<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.next() * items.length)];
  }

  private between(min: number, max: number): number {
    return min + (max - min) * this.next();
  }

  private family({ lanes }: Group, draw: (lane: Lane) => number): number[][] {
    const length = lanes.length > 1 ? PER_FAMILY.coupled : PER_FAMILY.lone;
    return Array.from({ length }, () => lanes.map((lane) => (lane.whole ? draw(lane) : rounded(draw(lane)))));
  }

  private word(course: Course, index: number): Scalar {
    const [{ gates, cuts }] = course.wiring.words[index];
    if (course.wiring.divisor > 1) return BigInt(Math.round(this.next() * course.wiring.divisor));
    if (!isWhole(gates[0]) && !cuts.length) return this.next();
    const [high, low] = [this.next(), this.next()].map((share) => BigInt(share * 2 ** 32));
    const { kind, width } = gates[0].type;
    return ((high << 32n) | low) & lowBits(kind === 'int' ? width : width === 64 ? 32 : 24);
  }

  words(course: Course): Scalar[] {
    return course.wiring.words.map((_, index) => this.word(course, index));
  }

  /** What the reader makes of random words. */
  decoded(course: Course, group: Group): Family {
    const length = 2 * PER_FAMILY.coupled;
    const all = Array.from({ length }, () => valuesOf(group, course.read(this.words(course))));
    return all
      .filter((values) => values.every(Number.isFinite))
      .slice(0, group.lanes.length > 1 ? length : PER_FAMILY.lone);
  }

  /** Each vector among the lanes has length 1. */
  directions(group: Group): Family {
    // A vector may be taken or given as separate scalars.
    const vectorOf = ({ input, output }: Lane): string =>
      (input.lane === undefined && output.lane !== undefined ? output : input).vector;
    const draw = (): number[][] =>
      this.family(group, ({ whole }) => (whole ? Math.round(this.next()) : this.between(-1, 1)));
    return [...draw(), ...draw()].map((values) =>
      group.lanes.map((lane, index) => {
        const own = values.filter((_, other) => vectorOf(group.lanes[other]) === vectorOf(lane));
        return lane.whole || own.length < 2 ? values[index] : values[index] / Math.hypot(...own);
      }),
    );
  }

  /** Values of the sizes that graphics code usually packs. Any of them may be outside the writer's range. */
  usual(group: Group): Family[] {
    const { lanes } = group;
    const sized = (fraction: () => number, bits: number, signed: boolean): number[][] =>
      this.family(group, ({ whole }) =>
        whole ? Math.floor(this.between(signed ? -(2 ** bits) : 0, 2 ** bits)) : fraction(),
      );
    const round =
      lanes.length > 1 ? [] : ROUND[lanes[0].whole ? 'wholes' : 'fractions'].map((value) => [value]);
    const families = [
      [...round, ...sized(() => this.next(), 2, false)],
      sized(() => this.between(0, 200), 8, false),
      sized(() => 2 ** this.between(-6, 6), 16, false),
    ];
    const isSigned = lanes.some(({ input }) => input.type.signed || input.type.abstract);
    return isSigned
      ? families.toSpliced(
          1,
          0,
          sized(() => this.between(-1, 1), 3, true),
        )
      : families;
  }

  /** Values all over a lone lane's range, with each of an integer's bits by itself. */
  inside(group: Group, { min, max, unused = 0n }: Range): Family {
    const [{ whole }] = group.lanes;
    const powers = Array.from({ length: 53 }, (_, bit) => 2 ** bit);
    const round = whole ? [...ROUND.wholes, ...powers, -1, max] : [0.5, 0.25, 0.75, -0.5];
    const even = [0, 1].flatMap(() => this.family(group, () => this.between(min, max)).flat());
    const small = this.family(group, () => this.between(min, max) * 2 ** this.between(-8, 0)).flat();
    const values = [...round, ...even, ...small].map((value) =>
      whole ? Number(BigInt(Math.round(value)) & ~unused) : value,
    );
    return [...new Set(values)].filter((value) => value >= min && value <= max).map((value) => [value]);
  }
}
