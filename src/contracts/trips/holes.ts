import type { Gate } from './circuit';
import type { Course, Trip } from './course';
import { valuesOf } from './groups';
import { rounds } from './gates';
import { errorsOf, largest } from './nearness';
import type { GroupTrial } from './trial';

// A slip in a carry or a branch spoils only a sliver of inputs, beside the point where the writer decides otherwise.

const MOST_DECISIONS = 8;
const LINES_PER_DECISION = 2;
const HALVINGS = 26;
/** How far along the line, each way, values must come back for the sliver to lie inside the writer's range. */
const MARGINS = [2 ** -10, 2 ** -7, 2 ** -4];
/** A sliver counts only if it is wrong by this share of the value. */
const GROSS = 0.05;

/** The tests and roundings that have few answers, as an exponent has and a mantissa has not. */
function decisionsIn({ group, passed }: GroupTrial): Gate[] {
  const feedsFloat = new Set<Gate>();
  for (const gate of group.gates.toReversed())
    if (
      gate.op === 'select' ||
      feedsFloat.has(gate) ||
      (gate.type.kind === 'float' && gate.op !== 'convert' && !rounds(gate))
    )
      for (const arg of gate.args) feedsFloat.add(arg);
  const isDecision = (gate: Gate): boolean => {
    const answers = new Set(passed.map(({ written }) => written[gate.index])).size;
    return (gate.type.kind === 'bool' || rounds(gate)) && answers > 1 && answers < passed.length * 0.6;
  };
  return group.gates.filter((gate) => feedsFloat.has(gate) && isDecision(gate)).slice(0, MOST_DECISIONS);
}

function holeBetween(
  course: Course,
  trial: GroupTrial,
  { index }: Gate,
  from: Trip,
  to: Trip,
): Trip | undefined {
  const { group } = trial;
  const sampleAt = (share: number): number[] =>
    from.sent.map((value, at) => value + (to.sent[at] - value) * share);
  const tripAt = (share: number): Trip => trial.send(valuesOf(group, sampleAt(share)));
  let [before, after] = [0, 1];
  for (let left = HALVINGS; left > 0; left--) {
    const middle = (before + after) / 2;
    if (course.write(sampleAt(middle))[index] === from.written[index]) before = middle;
    else after = middle;
  }
  const isGross = (trip: Trip): boolean =>
    trial.fails(trip) && largest(errorsOf(group, trip)) > GROSS * largest(valuesOf(group, trip.sent));
  const hole = [before, after].map(tripAt).find(isGross);
  const isInside = (margin: number): boolean =>
    [before - margin, after + margin].every(
      (share) => share >= 0 && share <= 1 && trial.passes(tripAt(share)),
    );
  return hole && MARGINS.some(isInside) ? trial.tidied(hole, isGross) : undefined;
}

/** An input that does not come back, although those on both sides of it do. */
export function findHole(course: Course, trial: GroupTrial): Trip | undefined {
  const { group, passed } = trial;
  for (const gate of group.lanes.some(({ whole }) => whole) ? [] : decisionsIn(trial)) {
    const crossings = passed
      .slice(1)
      .flatMap((to, before) =>
        to.written[gate.index] === passed[before].written[gate.index] ? [] : [[passed[before], to]],
      );
    for (const [from, to] of crossings.slice(0, LINES_PER_DECISION)) {
      const hole = holeBetween(course, trial, gate, from, to);
      if (hole) return hole;
    }
  }
  return undefined;
}
