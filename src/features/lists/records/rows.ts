import { printCount } from '../../../codec/print';
import type { ArrayShape, RecordShape } from '../../../codec/record';
import {
  arraysOf,
  elementOf,
  extentOf,
  type Part,
  runTimeArrayOf,
  wholeOf,
} from '../../../codec/recordParts';
import { Unreadable } from '../../paste/reading';
import type { Choices, Notation } from '../choices';
import { MAX_WORDS } from '../limits';
import { type BadCell, counted, type Memory } from '../list';
import { badRows, checkPlacing } from '../memory';

/** What the rows of a list are: the record itself, or the elements of an array in it. */
export interface RowKind {
  readonly label: string;
  readonly shape: RecordShape;
  readonly array?: Part<ArrayShape>;
}

/** Records in memory. The bytes are the file's own, and are never copied. */
export interface RecordRows {
  readonly kind: RowKind;
  readonly bytes: Uint8Array;
  /** Of the first row. */
  readonly start: number;
  readonly stride: number;
  readonly count: number;
  readonly bad: ReadonlyMap<number, BadCell>;
  /** Of the text that the bytes were read from. */
  readonly notation?: Notation;
  readonly notes: readonly string[];
  /** Notes on what usually means that the record is the wrong one. */
  readonly warnings: readonly string[];
  /** From the start of the record that the array is in. */
  readonly header?: Uint8Array;
  /** For rows made from a table: the paths of the scalars and fields that it had. */
  readonly known?: ReadonlySet<string>;
}

/** The likeliest first. A block with a run-time array is never repeated, and nor as a rule is a lone array. */
export function rowKindsOf(record: RecordShape): RowKind[] {
  const arrays = arraysOf(wholeOf(record))
    .filter(({ shape }) => shape.count !== 0)
    .map((array) => ({ label: `${array.path}[]`, shape: elementOf(array), array }));
  if (runTimeArrayOf(record))
    return arrays.toSorted(
      (a, b) => Number(a.array.shape.count !== undefined) - Number(b.array.shape.count !== undefined),
    );
  const itself = { label: record.name, shape: record };
  return record.members.length === 1 && arrays.length === 1 ? [...arrays, itself] : [itself, ...arrays];
}

export function chosenRowKind(record: RecordShape, { rows }: Choices): RowKind {
  const kinds = rowKindsOf(record);
  return kinds.find(({ label }) => label === rows) ?? kinds[0];
}

/** How the data's length disagrees with the rows that were found in it. */
function lengthWarning(
  { array, label }: RowKind,
  available: number,
  stride: number,
  count: number,
): string | undefined {
  const declared = array?.shape.count;
  if (declared !== undefined) {
    return count < declared
      ? `The data is short: it holds ${printCount(count)} of the ${counted(declared, 'element')} of ${label}.`
      : undefined;
  }
  const spare = available - count * stride;
  if (spare === 0) return undefined;
  const ending = spare > 0 ? `${counted(spare, 'byte')} left over` : 'the last record short of its padding';
  return `${counted(available, 'byte')} is no multiple of the stride, ${stride}, with ${ending}. The record, its rule or the offset may be wrong.`;
}

/** Cuts memory into records. A record is bad when any of its bytes is. */
export function rowsIn(memory: Memory, record: RecordShape, choices: Choices): RecordRows {
  const kind = chosenRowKind(record, choices);
  const { shape, array } = kind;
  const size = extentOf(shape);
  const { offset = 0, stride = Math.max(shape.stride, size) } = choices;
  checkPlacing(offset, stride, size, 'record');
  const { bytes } = memory;
  const start = offset + (array?.offset ?? 0);
  const available = bytes.length - start;
  const hasHeader = array !== undefined && record.members.length + array.trail.length > 2;
  if (available < (hasHeader && start > offset ? 0 : size)) {
    const [what, needed] =
      start > offset ? [`the header of ${record.name}`, start - offset] : [`one ${shape.name}`, size];
    throw new Unreadable(
      `The data is too short: ${what} takes ${counted(needed, 'byte')}, and there are ${printCount(Math.max(bytes.length - offset, 0))}${offset ? ` after offset ${offset}` : ''}.`,
    );
  }
  const count = Math.min(Math.floor((available - size) / stride) + 1, array?.shape.count ?? Infinity);
  if (count > MAX_WORDS)
    throw new Unreadable(`A list is limited to ${printCount(MAX_WORDS)} records. Open a part of it.`);
  const [badHeader] =
    start > offset ? badRows(memory, offset, start - offset, start - offset, 1).values() : [];
  if (badHeader)
    throw new Unreadable(`The header cannot be read: a cell in row ${badHeader.row} ${badHeader.problem}.`);
  const beyond =
    array?.shape.count !== undefined && !runTimeArrayOf(record)
      ? bytes.length - offset - Math.max(record.size, record.stride)
      : 0;
  const warnings = [
    lengthWarning(kind, available, stride, count),
    beyond > 0 && `The data goes on for ${counted(beyond, 'byte')} after the end of ${record.name}.`,
  ];
  return {
    kind,
    bytes,
    start,
    stride,
    count,
    bad: badRows(memory, start, size, stride, count),
    notation: memory.notation,
    notes: memory.notes ?? [],
    warnings: warnings.filter((warning) => typeof warning === 'string'),
    header: hasHeader ? bytes.subarray(offset) : undefined,
  };
}

/** A copy, so that it can outlive the file. */
export function bytesOfRow({ kind, bytes, start, stride }: RecordRows, row: number): Uint8Array {
  const from = start + row * stride;
  return new Uint8Array(
    bytes.subarray(from, from + Math.min(stride, Math.max(kind.shape.size, extentOf(kind.shape)))),
  );
}
