import type { Guard, Origin, Term } from './terms';
import type { Cell, Value } from './values';

/** A stretch of a run in which no unknown code has run. It remembers what each outer cell was found to hold. */
export interface Epoch {
  /** What began it. The first has no cause. */
  readonly cause?: Origin;
  readonly found: Map<Cell, Value>;
}

/** What the cells hold on one path through the code. */
export interface State {
  readonly cells: Map<Cell, Value>;
  epoch: Epoch;
  guard: Guard | undefined;
  /** The path has jumped away or halted, so what follows does not run. */
  ended: boolean;
}

export function freshState(): State {
  return { cells: new Map(), epoch: { found: new Map() }, guard: undefined, ended: false };
}

export function guarded(outer: Guard | undefined, test: Term, holds: boolean): Guard {
  const unreachable =
    outer?.unreachable === true || (test.value !== undefined && Boolean(test.value) !== holds);
  return { test, holds, outer, depth: (outer?.depth ?? 0) + 1, unreachable };
}

export function forked(state: State, guard: Guard | undefined): State {
  return { cells: new Map(state.cells), epoch: state.epoch, guard, ended: state.ended };
}

/** The tests that two paths share. */
export function commonGuard(a: Guard | undefined, b: Guard | undefined): Guard | undefined {
  while (a && b && a !== b) {
    if (a.depth >= b.depth) a = a.outer;
    else b = b.outer;
  }
  return a && b;
}
