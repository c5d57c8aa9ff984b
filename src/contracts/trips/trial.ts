import { fullScaleWidth } from '../../codec/bits';
import type { Sample } from './rig';
import type { Course, Trip } from './course';
import { valuesOf, withLanes, type Group } from './groups';
import type { Draws, Family } from './draws';
import { isClamping, isWhole } from './gates';
import { codeOf, errorsOf, isDefined, isNear, largest, slackOf } from './nearness';
import { rangeOf, type Range } from './ranges';

/** A fault in the arithmetic spoils many inputs. A few that fail are those at the edge of the writer's range. */
const FAILING_SHARE = 0.12;
const LEAST_FAILURES = 2;
/** A pair that gives back no more than this share of any kind of input does so by chance. */
const CHANCE = 0.25;
/** Outside these sizes, a decoded value may be one that the writer cannot take. */
const TAME = { least: 2 ** -12, most: 2 ** 16 };
/** How far a writer that truncates may miss a decoded value's own code by the rounding of floats, in steps. */
const NUDGE = 0.02;
/** An error of this share of the value is more than a loose constant would give. */
const GLARING = 0.05;

function isCommon(failures: readonly unknown[], all: readonly unknown[]): boolean {
  return failures.length >= Math.max(LEAST_FAILURES, all.length * FAILING_SHARE);
}

/** The search for a fault in one group of lanes, while the others are at rest. */
export class GroupTrial {
  /** The inputs that have come back, and those that have not, which may be outside the writer's range. */
  readonly passed: Trip[] = [];
  readonly failed: Trip[] = [];
  /** Those that failed among the inputs which any such writer is likely to take: fractions, or unit vectors. */
  readonly failedLikely: Trip[] = [];
  /** For a lone lane that the writer masks or clamps. */
  range: Range | undefined;
  private readonly known = new Map<string, { readonly trip: Trip; readonly near: boolean }>();

  constructor(
    private readonly course: Course,
    readonly group: Group,
    readonly rest: Sample,
    private readonly draws: Draws,
  ) {}

  send(values: readonly number[]): Trip {
    const key = values.join();
    if (!this.known.has(key)) {
      const trip = this.course.send(withLanes(this.rest, this.group.lanes, values));
      const near = isNear(this.course, this.group, trip);
      this.known.set(key, { trip, near }).set(valuesOf(this.group, trip.sent).join(), { trip, near });
    }
    return this.known.get(key)!.trip;
  }

  passes({ sent }: Trip): boolean {
    const values = valuesOf(this.group, sent);
    const key = values.join();
    if (!this.known.has(key)) this.send(values);
    return this.known.get(key)!.near;
  }

  fails(trip: Trip): boolean {
    return isDefined(this.group, trip) && !this.passes(trip);
  }

  isClamped({ written }: Trip): boolean {
    return this.group.gates.some((gate) => isClamping(gate, written));
  }

  /** The same fault, with numbers of as few digits as still show it. */
  tidied(trip: Trip, shows: (other: Trip) => boolean = (other) => this.fails(other)): Trip {
    if (this.group.lanes.every(({ whole }) => whole)) return trip;
    for (let digits = this.group.lanes.length > 1 ? 3 : 2; digits < 8; digits++) {
      const values = this.group.lanes.map(({ at, whole }) =>
        whole ? trip.sent[at] : Number(trip.sent[at].toPrecision(digits)),
      );
      if (shows(this.send(values))) return this.send(values);
    }
    return trip;
  }

  /** The trips that are defined, and whose input is not the resting one. */
  private sendAll(family: Family): Trip[] {
    const resting = valuesOf(this.group, this.rest).join();
    const trips = [...new Set(family.map((values) => this.send(values)))].filter(
      (trip) => isDefined(this.group, trip) && valuesOf(this.group, trip.sent).join() !== resting,
    );
    for (const trip of trips) {
      // A clamp gives every larger value one code, which does not show that they come back.
      if (!this.passes(trip)) this.failed.push(trip);
      else if (
        !this.isClamped(trip) ||
        this.group.lanes.length > 1 ||
        largest(errorsOf(this.group, trip)) < 0.01
      )
        this.passed.push(trip);
    }
    return trips;
  }

  /** Every value inside the writer's masks and clamps must come back. */
  private inRange(range: Range): Trip | undefined {
    const [{ at, whole }] = this.group.lanes;
    const trips = this.sendAll(this.draws.inside(this.group, range));
    // A mask does not say whether its top bit is a sign, or whether the values are biased.
    const wrong = trips.filter(
      (trip) => this.fails(trip) && Math.abs(trip.sent[at] - trip.back[at]) !== range.period,
    );
    if (isCommon(wrong, trips) || (whole && range.max < 4)) return wrong.at(0);
    // A scale that is too large by one spoils only the very top of a clamp to 1.
    const top = !whole && !this.group.curved && Math.abs(range.max - 1) < 0.01 ? this.send([1]) : undefined;
    return top && this.fails(top) && top.back[at] <= 0 ? top : undefined;
  }

  /** If the reader gives only unit vectors, the writer takes any that lies on a side which the reader can reach. */
  private inDirections(decoded: Family): Trip | undefined {
    const { group } = this;
    const isUnit = (values: readonly number[]): boolean => Math.abs(Math.hypot(...values) - 1) < 0.01;
    if (group.lanes.length < 3 || decoded.length < 8 || decoded.filter(isUnit).length < decoded.length * 0.9)
      return undefined;
    const isReached = (value: number, lane: number): boolean =>
      decoded.some((values) => values[lane] * value > 0);
    const all = this.sendAll(this.draws.directions(group).filter(isUnit)).filter(
      (trip) => !this.isClamped(trip),
    );
    this.failedLikely.push(...all.filter((trip) => this.fails(trip)));
    const trips = all.filter(({ sent }) => valuesOf(group, sent).every(isReached));
    const wrong = trips.filter((trip) => this.fails(trip));
    return isCommon(wrong, trips) ? wrong[0] : undefined;
  }

  private isTame({ sent }: Trip): boolean {
    const size = largest(valuesOf(this.group, sent));
    return this.group.lanes.every(({ whole }) => whole) || (size >= TAME.least && size <= TAME.most);
  }

  private isGlaring(trip: Trip): boolean {
    return largest(errorsOf(this.group, trip)) > GLARING * largest(valuesOf(this.group, trip.sent));
  }

  private likeliest(trips: readonly Trip[]): Trip | undefined {
    const free = trips.filter((trip) => !this.isClamped(trip));
    return free.find((trip) => this.isGlaring(trip)) ?? free.at(0) ?? trips.at(0);
  }

  /** Whatever went in, what came out is a value that the word can hold, and so it must come back. */
  private inSecondTrips(trips: readonly Trip[], mustGlare: boolean): Trip | undefined {
    // An unsigned input cannot be given what a reader makes of its top bit by taking that for a sign.
    const turnsNegative = ({ sent, back }: Trip): boolean =>
      this.group.lanes.some(
        ({ at, input: { type } }) =>
          !type.signed &&
          !type.abstract &&
          back[at] < 0 &&
          sent[at] >= -back[at] &&
          Number.isInteger(Math.log2(sent[at] - back[at])),
      );
    const firsts = trips.filter((trip) => this.fails(trip));
    const seconds = firsts.map((trip) =>
      turnsNegative(trip) ? trip : this.send(valuesOf(this.group, trip.back)),
    );
    const wrong = seconds.filter(
      (trip) => this.isTame(trip) && this.fails(trip) && (!mustGlare || this.isGlaring(trip)),
    );
    return isCommon(wrong, trips) ? this.likeliest(wrong) : undefined;
  }

  /** Linear scales must agree exactly, so a decoded value must get its own code again. */
  private drifts({ sent, back }: Trip): boolean {
    const [{ at }] = this.group.lanes;
    const again = this.send([back[at]]);
    const slack = this.group.roundoff * Math.max(1, Math.abs(back[at]));
    const drift = Math.abs(again.back[at] - back[at]);
    const nudge = Math.max(slack, drift * NUDGE);
    const own = codeOf(this.course, sent);
    return (
      drift > 2 * slack &&
      [nudge, -nudge].every((by) => codeOf(this.course, sent.with(at, back[at] + by)) !== own)
    );
  }

  private inScale(): Trip | undefined {
    const { group, range } = this;
    const hasCodes =
      this.course.wiring.words.length === 1 ||
      this.course.wiring.words.some(([{ gates }]) => isWhole(gates[0]));
    if (group.lanes.length > 1 || group.curved || group.lanes[0].whole || !hasCodes) return undefined;
    // If nothing bounds the value, a scale of 255.999 would drift at sizes that it was never meant for.
    const isBounded =
      range !== undefined ||
      this.course.wiring.words.some(([, { cuts }]) => cuts.some(({ top }) => top === 'mask'));
    const meant = this.passed.filter(({ sent }) => isBounded || Math.abs(sent[group.lanes[0].at]) <= 1);
    const drifting = meant.filter((trip) => this.drifts(trip));
    const error = (trip: Trip): number => errorsOf(group, trip)[0];
    const worst = isCommon(drifting, meant)
      ? drifting.reduce((a, b) => (error(b) > error(a) ? b : a))
      : undefined;
    return (
      worst &&
      this.tidied(
        worst,
        (other) => this.drifts(other) && error(other) > error(worst) * 0.8 && this.passes(other),
      )
    );
  }

  private isEverSound(families: readonly (readonly Trip[])[]): boolean {
    const isInteger = this.group.lanes.length === 1 && this.group.lanes[0].whole;
    // A value within the slack of 0 comes back even from a reader that gives only 0.
    const isTelling = ({ sent }: Trip): boolean =>
      largest(valuesOf(this.group, sent)) >= 4 * slackOf(this.group, 0);
    const sound = (trips: readonly Trip[]): number =>
      trips.filter((trip) => this.passed.includes(trip) && isTelling(trip)).length;
    return families.some((trips) => sound(trips) > (isInteger ? 0 : Math.max(1, trips.length * CHANCE)));
  }

  /** Every fraction is in the range of a writer that scales by a largest code, such as 255. */
  private inFractions(fractions: readonly Trip[]): Trip | undefined {
    const { lanes, gates, curved } = this.group;
    if (lanes.length > 1 || lanes[0].whole || curved) return undefined;
    this.failedLikely.push(...fractions.filter((trip) => this.fails(trip) && trip.sent[lanes[0].at] < 1));
    const isNormalised = gates.some(
      ({ op, args }) => op === 'multiply' && args.some(({ value }) => fullScaleWidth(Number(value)) > 2),
    );
    return !this.range && isNormalised && isCommon(this.failedLikely, fractions)
      ? this.failedLikely[0]
      : undefined;
  }

  /** The first of `families` are the smallest values. */
  private inFamilies(families: readonly (readonly Trip[])[]): Trip | undefined {
    const { group, range } = this;
    const [{ at, whole }, ...others] = group.lanes;
    // What is right from 0 to 1 need not be accurate beyond, as a scale of 255.999 is not.
    const suitsFractions =
      !group.lanes.some((lane) => lane.whole) && families[0].every((trip) => this.passes(trip));
    // An integer that is scaled down is meant to be small, and nothing says how small.
    const isScaledDown =
      whole && !others.length && !range && this.passed.some((trip) => errorsOf(group, trip)[0] > 0);
    for (const trips of families) {
      const meant = isScaledDown ? trips.filter(({ sent }) => Math.abs(sent[at]) < 256) : trips;
      const second = this.inSecondTrips(meant, suitsFractions);
      if (second) return second;
    }
    return undefined;
  }

  findFault(): Trip | undefined {
    const { course, group, draws } = this;
    const decoded = draws.decoded(course, group);
    const isLone = group.lanes.length === 1;
    this.range = isLone ? rangeOf(course, group, this.rest, decoded.flat()) : undefined;
    const inside = this.range ? this.inRange(this.range) : this.inDirections(decoded);
    if (inside) return this.tidied(inside);
    const sure = [...this.passed, ...this.failed];
    const drawn = [...draws.usual(group), ...(isLone ? [] : [draws.directions(group)]), decoded];
    const families = drawn.map((family) => this.sendAll(family));
    const never = this.isEverSound([sure, ...families])
      ? []
      : [...this.failed, ...families[0].filter((trip) => this.isGlaring(trip))].filter((trip) =>
          this.isTame(trip),
        );
    const fault = this.inFamilies(families) ?? this.inFractions(families[0]) ?? this.likeliest(never);
    return fault ? this.tidied(fault) : this.inScale();
  }
}
