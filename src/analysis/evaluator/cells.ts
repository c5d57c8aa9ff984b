import type { Reading } from '../values/origin';
import type { Scalar, Value } from '../values/value';
import type { Evaluation } from './evaluation';
import { markRead } from './roles';

/** A global or a buffer's element, as one place that functions write and read in any order. */
export interface Cell {
  readonly stores: Scalar[];
  readonly reads: Reading[];
}

/** Past this many writes or reads, a cell is plainly a general-purpose one. */
const MOST_ACCESSES = 64;

function cellAt(run: Evaluation, key: string): Cell {
  let cell = run.home.cells.get(key);
  if (!cell) run.home.cells.set(key, (cell = { stores: [], reads: [] }));
  return cell;
}

export function noteCellStore(run: Evaluation, key: string | undefined, value: Value): void {
  if (!key || value.kind !== 'scalar' || value.type.kind === 'float') return;
  const cell = cellAt(run, key);
  // A cell that stands for a name or a type is good for comparing formats, but proves nothing of a literal.
  if (key.includes(' ')) value = Object.assign(value.copy(), { origin: undefined });
  if (cell.stores.length < MOST_ACCESSES) cell.stores.push(value);
  for (const read of cell.reads) markRead(run, value, read, false);
  run.home.noteExport(key.split('.')[0], value);
}

export function noteCellRead(run: Evaluation, word: Scalar, reading: Reading): void {
  const key = word.traits.cell;
  if (!key) return;
  const cell = cellAt(run, key);
  if (cell.reads.length < MOST_ACCESSES) cell.reads.push(reading);
  for (const store of cell.stores) markRead(run, store, reading, false);
}

/** `packNormal` and `unpackNormal` are taken to meet, as if through a cell of their own. */
export function pairOf(functionName: string): { cell: string; unpacks: boolean } | undefined {
  const [, verb, subject] = /^(pack|encode|unpack|decode)_?(\w{2,})$/i.exec(functionName) ?? [];
  return subject ? { cell: `pair ${subject.toLowerCase()}`, unpacks: /^(?:un|de)/i.test(verb) } : undefined;
}
