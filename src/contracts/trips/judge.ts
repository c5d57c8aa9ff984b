import type { Sample } from './rig';
import { Course, type Trip } from './course';
import { valuesOf, withLanes, type Group } from './groups';
import type { Lane } from './lanes';
import { Draws } from './draws';
import { findHole } from './holes';
import { errorsOf, isDefined, isNear, largest } from './nearness';
import { GroupTrial } from './trial';
import { findCutBits } from './widths';
import type { Wiring } from './wiring';

/** An input that was run, and that did not come back. */
export interface Witness extends Pick<Trip, 'sent' | 'words' | 'back'> {
  /** The lanes that went wrong, and all those that a message should show. */
  readonly wrong: readonly Lane[];
  readonly shown: readonly Lane[];
}

export interface Judgement {
  /** How many different inputs came back. With none and no witness, the pair could not be run. */
  readonly agreed: number;
  readonly witness?: Witness;
  /** Every input of the writer could be tried. */
  readonly complete?: boolean;
}

const MIXED_SAMPLES = 48;
const LARGEST_IN_FLOAT = 4;

/** Values for the lanes that are not being tried. They must be in range, or they could spoil their neighbours. */
function restOf(course: Course, draws: Draws): Sample {
  const { groups, wiring } = course;
  const zeros = wiring.data.map(() => 0);
  const filled = (value: (lane: Lane, group: Group) => number): Sample =>
    groups.reduce<Sample>(
      (sample, group) =>
        withLanes(
          sample,
          group.lanes,
          group.lanes.map((lane) => value(lane, group)),
        ),
      zeros,
    );
  const decoded = [wiring.words.map(() => 0n), draws.words(course), draws.words(course)].map((words) =>
    course.read(words),
  );
  const candidates = [
    zeros,
    filled(({ whole }, { lanes }) => (whole ? 0 : lanes.length > 1 ? lanes.length ** -0.5 : 0.5)),
    ...decoded.map((values) => filled(({ at }) => values[at] || 0)),
    filled(() => 1),
  ];
  const trips = candidates.map((sample) => course.send(sample));
  const best =
    trips.find((trip) => groups.every((group) => isNear(course, group, trip))) ??
    trips.find((trip) => groups.every((group) => isDefined(group, trip))) ??
    trips.find(({ words }) => !words.includes(undefined));
  return best?.sent ?? zeros;
}

function witnessOf(
  { groups }: Course,
  { sent, words, back }: Trip,
  wrong: readonly Lane[],
  rest: Sample,
): Witness {
  const isShown = ({ at, input }: Lane): boolean =>
    sent[at] !== rest[at] || wrong.some((lane) => lane.input.vector === input.vector);
  const shown = groups.flatMap(({ lanes }) => lanes).filter(isShown);
  return { sent, words, back, wrong, shown: shown.sort((a, b) => a.at - b.at) };
}

function travelsAsFloat({ wiring }: Course): boolean {
  return wiring.words.flat().some(({ type }) => type.kind === 'float' && type.width < 64);
}

/** Values that came back one at a time must also do so together, and beside the fields that the reader ignores. */
function* mixedTrips(
  course: Course,
  trials: readonly GroupTrial[],
  rest: Sample,
  draws: Draws,
): Generator<Trip> {
  const sound = trials.filter(({ passed }) => passed.length);
  const judged = new Set(course.groups.flatMap(({ lanes }) => lanes.map(({ at }) => at)));
  const isIgnored = (at: number): boolean => !judged.has(at) && course.wiring.data[at].type.kind !== 'float';
  if (sound.length < 2 && !rest.some((_, at) => isIgnored(at))) return;
  // A word that is a float has too few digits for large values in every lane at once.
  const isFloat = travelsAsFloat(course);
  const pools = sound.map(({ group, passed, range }) => {
    // A negative value that nothing provides for may come back by itself, and still borrow from its neighbour.
    const isMeant = (each: readonly number[]): boolean =>
      range !== undefined || each.length > 1 || each[0] >= 0;
    const values = passed
      .map(({ sent }) => valuesOf(group, sent))
      .filter((each) => isMeant(each) && (!isFloat || largest(each) <= LARGEST_IN_FLOAT));
    return values.length ? values.sort((a, b) => largest(a) - largest(b)) : [valuesOf(group, passed[0].sent)];
  });
  for (let round = 1; round <= MIXED_SAMPLES; round++) {
    const base = rest.map((value, at) => (isIgnored(at) ? Math.round(draws.next()) : value));
    // Small values come first, as they make the clearer example.
    const pick = (pool: readonly number[][]): number[] =>
      draws.among(pool.slice(0, Math.ceil((pool.length * round) / MIXED_SAMPLES)));
    yield course.send(
      sound.reduce<Sample>(
        (sample, { group }, index) => withLanes(sample, group.lanes, pick(pools[index])),
        base,
      ),
    );
  }
}

/** The group's values have come back just as they did with the other lanes at rest. */
function isAsAlone({ lanes }: Group, passed: readonly Trip[], { sent, back }: Trip): boolean {
  return passed.some((alone) =>
    lanes.every(({ at }) => alone.sent[at] === sent[at] && alone.back[at] === back[at]),
  );
}

/** Sets as many other lanes to rest as can be without the fault going away. */
function simplified(course: Course, group: Group, trip: Trip, rest: Sample): Trip {
  return course.groups.reduce((simplest, other) => {
    const next = course.send(withLanes(simplest.sent, other.lanes, valuesOf(other, rest)));
    return isDefined(group, next) && !isNear(course, group, next) ? next : simplest;
  }, trip);
}

/** Runs a writer and its reader on many inputs. */
export function judge(wiring: Wiring): Judgement {
  const course = new Course(wiring);
  const draws = new Draws();
  const rest = restOf(course, draws);
  const trials = course.groups.map((group) => new GroupTrial(course, group, rest, draws));
  const failed = (trip: Trip, { lanes }: Group): Judgement => ({
    agreed: 0,
    witness: witnessOf(course, trip, lanes, rest),
  });
  const searches = [
    (trial: GroupTrial) => trial.findFault(),
    (trial: GroupTrial) => findCutBits(course, trial),
    (trial: GroupTrial) => findHole(course, trial),
  ];
  for (const search of searches) {
    for (const trial of trials) {
      const trip = search(trial);
      if (trip) return failed(trip, trial.group);
    }
  }
  const agreed = new Set(trials.flatMap(({ passed }) => passed.map(({ sent }) => sent.join())));
  for (const trip of mixedTrips(course, trials, rest, draws)) {
    const lastDigit = travelsAsFloat(course) ? largest(trip.words.map(Number)) * 2 ** -22 : 0;
    const spoilt = trials.find(
      ({ group, passed }) =>
        passed.length &&
        largest(errorsOf(group, trip)) > lastDigit &&
        !isAsAlone(group, passed, trip) &&
        isDefined(group, trip) &&
        !isNear(course, group, trip),
    );
    if (spoilt) return failed(simplified(course, spoilt.group, trip, rest), spoilt.group);
    if (course.groups.every((group) => isDefined(group, trip))) agreed.add(trip.sent.join());
  }
  return {
    agreed: agreed.size,
    complete: agreed.size > 0 && course.groups.flatMap(({ lanes }) => lanes).length === wiring.data.length,
  };
}
