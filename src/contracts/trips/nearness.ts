import { rangeBits } from '../../codec/bits';
import type { Scalar } from '../../program/operations';
import { varying, type Gate, type Run } from './circuit';
import type { Sample } from './rig';
import type { Course, Trip } from './course';
import { valuesOf, type Group } from './groups';
import type { Lane } from './lanes';
import { rounds } from './gates';

// Whether a value has come back as near as its encoding allows.

/** Fast forms of a curve, and matrices of a few digits, are inverses only to about this share of the value. */
const APPROXIMATION = { curve: 5e-3, mixture: 1e-3 };
/** A step of this share of the whole value is that of a sign or an exponent, and not one of rounding. */
const COARSE = 0.45;
/** Values this far apart, for their size, are searched more closely for codes between them. */
const FAR = 0.25;
const HALVINGS = 12;
const BETWEEN = [0, 0.29, 0.53, 0.78, 1];

export function largest(values: readonly number[]): number {
  return Math.max(...values.map(Math.abs));
}

function codeIn({ wiring }: Course, written: Run): string {
  return wiring.writer.outputs.map(({ gates }) => written[gates[0].index]).join();
}

export function codeOf(course: Course, sample: Sample): string {
  return codeIn(course, course.write(sample));
}

/** The error that is no fault, however fine the steps are. */
export function slackOf({ lanes, curved, noise }: Group, size: number): number {
  if (lanes.every(({ whole }) => whole) && !curved) return 0;
  const share = curved ? APPROXIMATION.curve : lanes.length > 1 ? APPROXIMATION.mixture : 0;
  return Math.max(noise * Math.max(size, 1), share * Math.max(size, 0.5));
}

/** What looks like one boundary may be a whole range, between two values that are clamped to its ends. */
function hasCodeBetween(
  codeAt: (value: number) => string,
  from: number,
  to: number,
  whole: boolean,
): boolean {
  const at = (value: number): string => codeAt(whole ? Math.round(value) : value);
  const [first, last] = [at(from), at(to)];
  for (let left = HALVINGS; left > 0; left--) {
    const middle = (from + to) / 2;
    const code = at(middle);
    if (code === first) from = middle;
    else if (code === last) to = middle;
    else return true;
  }
  return false;
}

/** A lone lane is near if the writer has at most one boundary between the two values. */
function isWithinStep(course: Course, { at, whole }: Lane, { sent, written, back }: Trip): boolean {
  const [from, to] = [sent[at], back[at]];
  const codeAt = (value: number): string =>
    value === from ? codeIn(course, written) : codeOf(course, sent.with(at, value));
  const points = BETWEEN.map((share) => from + (to - from) * share);
  const codes = points.map((point) => codeAt(whole ? Math.round(point) : point));
  const changes = codes.filter((code, index) => index > 0 && code !== codes[index - 1]).length;
  const isFar = Math.abs(to - from) > FAR * largest([from, to]);
  const after = codes.findIndex((code) => code !== codes[0]);
  if (
    changes > 1 ||
    (changes > 0 && isFar && hasCodeBetween(codeAt, points[after - 1], points[after], whole))
  )
    return false;
  if (!whole) return true;
  // An integer must be off by less than a step, so one that has a code to itself must come back exactly.
  const startsStep = (value: number): boolean => codeAt(value - 1) !== codeAt(value);
  return changes ? !startsStep(from) || !startsStep(to) : !startsStep(from) || !startsStep(from + 1);
}

/** A writer that spreads a value over a texel may leave it to the texture to drop each channel's remainder. */
function isNearAsBytes(course: Course, group: Group, { sent, words }: Trip): boolean {
  const [{ at }] = group.lanes;
  if (
    words.length < 2 ||
    !words.every((word) => typeof word === 'number' && word >= 0 && word < 1) ||
    !group.gates.some(rounds)
  )
    return false;
  return [255, 256].some((radix) => {
    const back = course.read(words.map((word) => Math.floor(Number(word) * radix) / radix));
    return Math.abs(back[at] - sent[at]) <= group.noise;
  });
}

/** What a gate's value changes by when it rounds the other way: once for each field that it makes. */
function unitsOf(gate: Gate): Scalar[] {
  if (gate.op === 'encode')
    return gate.coding!.layout.fields.map(({ offset }) => rangeBits({ offset, width: 1 }));
  if (!rounds(gate)) return [];
  if (gate.op !== 'and') return [gate.type.kind === 'float' ? 1 : 1n];
  const mask =
    varying(gate).length === 1 ? (gate.args.find(({ value }) => value !== undefined)!.value as bigint) : 0n;
  return mask & 1n ? [] : [mask & -mask];
}

/** For each rounding in the writer, how far each lane would move had it gone one step further. */
function stepsOf(course: Course, group: Group, { sent, written, back }: Trip): number[][] {
  return group.gates.flatMap((gate) => {
    const value = written[gate.index];
    return (value === undefined ? [] : unitsOf(gate)).map((unit) => {
      const moves = [1, -1].map((sign) => {
        const forced =
          typeof value === 'bigint' ? value + BigInt(sign) * BigInt(unit) : value! + sign * Number(unit);
        return course.send(sent, [gate, forced]).back;
      });
      return group.lanes.map(({ at }) => {
        const sizes = moves
          .map((moved) => Math.abs(moved[at] - back[at]))
          .filter((size) => size > 0 && size < Infinity);
        // One way may wrap round to the other end of the field.
        return sizes.length ? Math.min(Math.max(...sizes), 4 * Math.min(...sizes)) : 0;
      });
    });
  });
}

function isWithinSteps(
  course: Course,
  group: Group,
  trip: Trip,
  errors: readonly number[],
  size: number,
): boolean {
  const steps = stepsOf(course, group, trip).filter((step) => largest(step) > 0);
  const finest = Math.min(...steps.map(largest));
  const fine = steps.filter((step) => largest(step) < COARSE * size || largest(step) <= 4 * finest);
  const totals = errors.map((_, lane) => fine.reduce((sum, step) => sum + step[lane], 0));
  return errors.every((error, lane) => error <= totals[lane] + largest(totals) / 4 + slackOf(group, size));
}

export function errorsOf(group: Group, { sent, back }: Pick<Trip, 'sent' | 'back'>): number[] {
  const errorsWith = (sign: number): number[] =>
    group.lanes.map(({ at, input, output }) => {
      const [x, y] = [sent[at], sign * back[at]];
      if (input.type.kind === 'bool' || output.type.kind === 'bool') return Number(!x !== !y);
      // The same 32 bits may be signed on one side and unsigned on the other.
      return input.type.kind === 'int' && input.type.width === 32 && x >= 2 ** 31 && y === x - 2 ** 32
        ? 0
        : Math.abs(x - y);
    });
  const isUnit = Math.abs(Math.hypot(...valuesOf(group, back)) - 1) < 0.05;
  // A quaternion and its negative are the same rotation.
  const isNegated = group.lanes.length === 4 && isUnit && largest(errorsWith(-1)) < largest(errorsWith(1));
  return errorsWith(isNegated ? -1 : 1);
}

export function isDefined(group: Group, { sent, back }: Trip): boolean {
  return group.lanes.every(({ at }) => Number.isFinite(sent[at]) && Number.isFinite(back[at]));
}

export function isNear(course: Course, group: Group, trip: Trip): boolean {
  if (!isDefined(group, trip)) return false;
  const errors = errorsOf(group, trip);
  const size = largest(valuesOf(group, trip.sent));
  if (largest(errors) <= slackOf(group, size)) return true;
  if (group.lanes.length > 1) return isWithinSteps(course, group, trip, errors, size);
  const [lane] = group.lanes;
  if (isNearAsBytes(course, group, trip)) return true;
  return (
    lane.input.gates.length > 0 &&
    lane.input.type.kind !== 'bool' &&
    lane.output.type.kind !== 'bool' &&
    isWithinStep(course, lane, trip)
  );
}
