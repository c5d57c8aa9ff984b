import { roundFloat } from '../run/primitives';
import type { Term } from '../run/terms';
import { FLOAT, HALF } from '../syntax/scalarType';
import { carriersOf, isQuantity } from './carriers';
import { remembered, type Facts } from './facts';
import { ancestorsOf, type Graph } from './graph';
import { halfLanesOf } from './halves';
import { hasNarrowValues, runAt, type Arithmetic, type Run } from './precision';
import { EXACT_IN_F32, inputsOf, trialsOf, type Setting, type Trial } from './trials';
import { completed, isAvoided, type Inputs } from './witness';

/** A run on which packing code gives another integer than it would with exact arithmetic. */
export interface Loss {
  readonly trial: Trial;
  readonly sample: readonly Setting[];
  readonly inputs: Inputs;
  /** The trial's term, or the first copy or conversion of it that is wrong. */
  readonly observed: Term;
  /** A declared precision, or else the type that is too small. */
  readonly cause: 'precision' | 'half' | 'f32';
  readonly run: Run;
  /** In the trial's units. `given` is NaN where the language gives no result. */
  readonly given: number;
  readonly meant: number;
}

/** Two words that are added as floats are meant as a magnitude. */
const LARGEST_WORD = 2 ** 32;
const MOST_TRIALS = 400;
const NARROW: readonly Arithmetic[] = ['least', 'stored'];

function isWrong(facts: Facts, trial: Trial, observed: Term, given: number, meant: number): boolean {
  const error = Math.abs(given - meant);
  if (!Number.isFinite(given)) return true;
  if (trial.kind === 'fraction') return error > 1 && error < trial.largest - 1;
  if (trial.kind === 'quantised') return error > 1 || (given > trial.largest && meant === trial.largest);
  return error > 0.5 && (observed === trial.term || !isQuantity(facts, observed));
}

/** An f32 is held only to whole numbers that fit a word and are then needed exactly. */
function concernsF32(
  facts: Facts,
  { kind, term, unit, largest }: Trial,
  observed: Term,
  given: number,
): boolean {
  if (largest <= EXACT_IN_F32 || unit !== 1) return false;
  if (kind === 'quantised') return Number.isNaN(given);
  return (
    largest <= LARGEST_WORD + 1 && ((kind === 'digit' && observed === term) || !isQuantity(facts, observed))
  );
}

function isPackedAsHalf(graph: Graph, term: Term): boolean {
  return graph
    .usersOf(term)
    .some((user) => user.op === 'encode' && halfLanesOf(user).some((lane) => user.args[lane] === term));
}

function usesType({ terms }: Run, type: Term['type']): boolean {
  return [...terms.keys()].some((term) => term.type === type);
}

function lossOn(
  facts: Facts,
  trial: Trial,
  sample: readonly Setting[],
  carriers: readonly Term[],
): Loss | undefined {
  const set = inputsOf(sample);
  const inputs = completed(trial.term, set);
  const [exact, typed] = [runAt(facts, 'exact', inputs), runAt(facts, 'typed', inputs)];
  const narrow = hasNarrowValues(facts) ? NARROW.map((arithmetic) => runAt(facts, arithmetic, inputs)) : [];
  for (const observed of carriers) {
    const codeIn = (run: Run): number => Number(run.valueOf(observed) ?? NaN) / trial.unit;
    const meant = codeIn(exact);
    if (!Number.isFinite(meant) || isAvoided(observed, set)) continue;
    const found = (cause: Loss['cause'], run: Run, given: number = codeIn(run)): Loss | undefined =>
      trial.masked && run.valueOf(trial.masked) !== exact.valueOf(trial.masked)
        ? undefined
        : { trial, sample, inputs, observed, cause, run, given, meant };
    const asTyped = codeIn(typed);
    if (isWrong(facts, trial, observed, asTyped, meant)) {
      if (usesType(typed, HALF)) return found('half', typed);
      if (usesType(typed, FLOAT) && concernsF32(facts, trial, observed, asTyped)) return found('f32', typed);
      if (!Number.isFinite(asTyped)) return undefined;
    }
    const lossy = narrow.find((run) =>
      [meant, asTyped].every((right) => isWrong(facts, trial, observed, codeIn(run), right)),
    );
    if (lossy) return found('precision', lossy);
    const asHalf =
      trial.unit === 1 && isPackedAsHalf(facts.graph, observed) ? roundFloat(meant, HALF) : meant;
    if (asHalf !== meant && trial.kind !== 'quantised') return found('half', typed, asHalf);
  }
  return undefined;
}

function lossIn(facts: Facts, trial: Trial): Loss | undefined {
  const all =
    trial.kind === 'fraction' || trial.kind === 'word' ? [trial.term] : carriersOf(facts.graph, trial.term);
  const carriers = all.filter(({ guard }) => !guard?.unreachable);
  const mayLose =
    hasNarrowValues(facts) ||
    carriers.some(
      (term) => term.type === FLOAT && (trial.largest > EXACT_IN_F32 || isPackedAsHalf(facts.graph, term)),
    ) ||
    (trial.largest > EXACT_IN_F32 && ancestorsOf(trial.term).some(({ type }) => type === FLOAT));
  for (const sample of mayLose ? trial.samples : []) {
    const loss = lossOn(facts, trial, sample, carriers);
    if (loss) return loss;
  }
  return undefined;
}

/** One for each cause: what is made from a wrong value, or from a word that is lost, is not listed again. */
export const lossesOf = remembered((facts): readonly Loss[] => {
  const losses: Loss[] = [];
  const spoilt = new Set<Term>();
  for (const trial of trialsOf(facts).slice(0, MOST_TRIALS)) {
    const repeats = spoilt.size > 0 && ancestorsOf(trial.term).some((term) => spoilt.has(term));
    const loss = repeats ? undefined : lossIn(facts, trial);
    if (!loss) continue;
    losses.push(loss);
    spoilt.add(trial.term);
    if (['digit', 'fraction', 'word'].includes(trial.kind)) spoilt.add(loss.sample[0].term.plain);
  }
  return losses;
});
