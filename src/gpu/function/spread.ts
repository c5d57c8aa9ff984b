import type { Run } from '../../features/function/run';
import { callWith } from '../../features/function/run';
import { Choices } from './choices';
import { Nudger } from './floatRanges';
import { NudgedMachine, type Range } from './nudgedMachine';
import { inputsOf, resultsOf, type Result, type Supplied } from './scalars';

/** How far each error is nudged, in WGSL's bounds, and the steps after which no further run begins. */
export interface Reach {
  readonly margin: number;
  readonly steps: number;
}

/** What is shown as allowed. It is worked out for each input that is typed, so it must be quick. */
export const NEAR: Reach = { margin: 1, steps: 15_000 };
/** The spread is an estimate, so a result is a mismatch only beyond this. */
export const FAR: Reach = { margin: 4, steps: 100_000 };

/** The most values that a rounding is tried with one by one. The second search keeps every rounding as a range. */
const WIDEST_CHOICES = [4, 1];

/** What one result may be when the roundings and tests of a run go one way. */
export interface Possibility {
  readonly range: Range;
  readonly byTies: boolean;
}

export interface Expected extends Result {
  readonly possibilities: Possibility[];
  /** A float operation feeds it, or decides which code does. */
  isFed: boolean;
}

/** All that a legal GPU may give for one call. */
export interface Spread {
  /** Those that any of the runs has read. */
  readonly inputs: readonly Supplied[];
  /** Those that have a value on the CPU. */
  readonly results: readonly Expected[];
  /** Why a result that a float feeds may also lie outside its possibilities. Completes "…, as". */
  readonly gap?: string;
}

const UNBOUNDED =
  'WGSL puts no bound on the error of an operation here, such as a sine beyond π or a root of 0';
const TOO_MANY = 'too many roundings and tests could go either way to try them all';
const NOT_FINITE = 'a test or an index depends on a NaN, an infinity or an overflow';
const NO_RESULT = 'a rounding or a test that goes the other way leaves the code with no result';

function search(
  { fn, givenOf }: Run,
  { margin, steps: mostSteps }: Reach,
  widest: number,
): Spread & { readonly runs: number } {
  const nudger = new Nudger(margin);
  const choices = new Choices(widest);
  const inputs = new Map<string, Supplied>();
  let results: Expected[] | undefined;
  let gap: string | undefined;
  let runs = 1;
  for (let steps = 0; ; runs++) {
    const machine = new NudgedMachine(fn, givenOf, nudger, choices);
    const { args, stop } = callWith(machine);
    machine.exactSince = undefined;
    const found = stop ? [] : resultsOf(machine);
    results ??= found
      .filter(({ term, unchanged }) => !unchanged && term.value !== undefined)
      .map((result) => ({ ...result, possibilities: [], isFed: false }));
    const terms = new Map(found.map(({ id, term }) => [id, term]));
    for (const result of results) {
      const term = terms.get(result.id);
      result.isFed ||= !term || machine.steered || machine.isFed(term);
      if (term) result.possibilities.push({ range: machine.rangeOf(term), byTies: choices.differsByTies });
      else gap ??= NO_RESULT;
    }
    for (const input of inputsOf(machine, args)) inputs.set(input.id, input);
    if (machine.untried) gap ??= machine.untried === 'anything' ? NOT_FINITE : TOO_MANY;
    if (!choices.advance()) break;
    if ((steps += machine.steps) < mostSteps) continue;
    gap = TOO_MANY;
    break;
  }
  return {
    inputs: [...inputs.values()],
    results,
    runs,
    gap: gap ?? (nudger.unbounded ? UNBOUNDED : undefined),
  };
}

/** Reruns a call with its inexact operations nudged. */
export function spreadOf(run: Run, reach: Reach): Spread {
  const [fine, coarse] = WIDEST_CHOICES;
  const spread = search(run, reach, fine);
  return spread.gap === TOO_MANY && spread.runs > 1 ? search(run, reach, coarse) : spread;
}
