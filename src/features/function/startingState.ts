import { rootVariable, walk } from '../../program/effects';
import type { Routine, Variable } from '../../program/operations';
import type { Program } from '../../program/program';
import { partsIn, type Cell, type Value } from '../../run/values';

/** A statement outside any function, such as a loop that fills a table, uses the variable. */
function isSetUpIn(routine: Routine, variable: Variable): boolean {
  let isUsed = false;
  const statements = routine.kind === 'topLevel' ? routine.body().statements : [];
  walk(
    statements.filter(({ op }) => op !== 'declare'),
    (node) => (isUsed ||= 'place' in node && rootVariable(node.place) === variable),
  );
  return isUsed;
}

function cellsUnder(start: Value): Set<Cell> {
  const cells = new Set<Cell>();
  const values = new Set([start]);
  for (const value of values) {
    const own = value.kind === 'pointer' ? [value.cell] : value.kind === 'handle' ? (value.cells ?? []) : [];
    for (const cell of own) if (cell.initial) values.add((cells.add(cell), cell.initial));
    if (value.kind !== 'bytes') for (const part of partsIn(value)) if (part.kind !== 'term') values.add(part);
  }
  return cells;
}

const found = new WeakMap<Cell, readonly Cell[]>();

/**
 * The objects of a script's global that a run may take to be as its declaration leaves them, though some function
 * changes them. Scratch arrays are the usual case.
 */
export function objectsAtStart(program: Program, variable: Variable, cell: Cell): readonly Cell[] {
  if (!found.has(cell)) {
    const changing = cell.initial
      ? [...cellsUnder(cell.initial)].filter(({ lifetime }) => lifetime === 'outer')
      : [];
    const isSetUp =
      changing.length > 0 &&
      [...program.routinesUsing(variable)].some((routine) => isSetUpIn(routine, variable));
    found.set(cell, isSetUp ? [] : changing);
  }
  return found.get(cell)!;
}
