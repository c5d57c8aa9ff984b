import type { RecordShape } from '../../codec/record';
import { fromHexBytes, toHexBytes } from '../../codec/recordBytes';
import { arraysOf, elementOf, extentOf, runTimeArrayOf, wholeOf } from '../../codec/recordParts';
import type { SavedRecord } from '../../protocol/savedState';

/** Each undo step holds a copy of the bytes. This much is also the most that a constant buffer may have. */
export const MAX_EDITED_BYTES = 2 ** 16;

/** A record that the inspector has open. It then stands in for the layout, in the value and in the list. */
export interface OpenRecord {
  readonly shape: RecordShape;
  /** The same record under the other rules that may apply. */
  readonly alternatives?: readonly RecordShape[];
  /** Of what is shown. Absent while the record is empty, and short if too few were pasted. */
  readonly bytes?: Uint8Array;
  /** The row of the list that was opened. */
  readonly row?: {
    readonly index: number;
    /** The path of the array that it is an element of. Only that element is shown. */
    readonly array?: string;
    /** The path of the scalar to show the bits of. */
    readonly member?: string;
    /** It comes from the columns of a table. */
    readonly isMatched?: boolean;
  };
  /** The path of the scalar that the value's `vector` was typed for. */
  readonly typedIn?: string;
}

/** The record that the value view shows, and the trail from the whole record to its members. */
export function shownOf({ shape, row }: OpenRecord): { shape: RecordShape; trail: readonly number[] } {
  const array = arraysOf(wholeOf(shape)).find(({ path }) => path === row?.array);
  if (!array) return { shape, trail: [] };
  // An element that is no record is shown as the one member of a record, which stands where its index would.
  return {
    shape: elementOf(array),
    trail: array.shape.element.kind === 'record' ? [...array.trail, 0] : array.trail,
  };
}

/** With one element in a run-time array. */
export function lengthOf(shape: RecordShape): number {
  const tail = runTimeArrayOf(shape);
  return Math.max(shape.size, extentOf(shape), tail ? tail.offset + tail.shape.element.size : 0);
}

/** The bytes stay for another version of the same struct, or for one of the same length. */
export function reopened(
  old: OpenRecord | undefined,
  shape: RecordShape,
  alternatives?: readonly RecordShape[],
): OpenRecord {
  if (!old) return { shape, alternatives };
  if (JSON.stringify(old.shape) === JSON.stringify(shape)) return old;
  const shown = shownOf(old).shape;
  const fits = shown.name === shape.name || lengthOf(shown) === lengthOf(shape);
  return { shape, alternatives, bytes: fits ? old.bytes : undefined };
}

export function toSavedRecord({ shape, alternatives, bytes, row }: OpenRecord): SavedRecord {
  return { shape, alternatives, bytes: bytes && toHexBytes(bytes), array: row?.array, index: row?.index };
}

export function fromSavedRecord({ shape, alternatives, bytes, array, index }: SavedRecord): OpenRecord {
  return {
    shape,
    alternatives,
    bytes: bytes === undefined ? undefined : fromHexBytes(bytes),
    row: index === undefined ? undefined : { index, array },
  };
}
