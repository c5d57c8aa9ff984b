import type { RecordShape } from '../codec/record';
import { hasShape, isBoolean, isHexWord, isText, listOf, optional, whole } from './checks';
import { isSavedFunction, type SavedFunction } from './functionCode';
import type { InspectedNote } from './inspectRequest';
import { isNotes, isTexts } from './layoutChecks';
import { isRecordShape } from './recordChecks';

/** The literal that the inspector was opened on, as it now stands in its document. */
export interface SavedSource {
  readonly uri: string;
  readonly start: number;
  readonly text: string;
  /** The whole value, of which the literal may be only one half. */
  readonly word: string;
  readonly half?: 'low' | 'high';
  /** Of the document's text. It shows whether `start` still holds after a time in which edits weren't seen. */
  readonly checksum: number;
}

/** A record that is open in place of the layout. */
export interface SavedRecord {
  readonly shape: RecordShape;
  /** The same record under the other rules that may apply. */
  readonly alternatives?: readonly RecordShape[];
  /** Two hex digits a byte. */
  readonly bytes?: string;
  /** The bytes are this row of a list. With `array`, they are one element of the array at that path. */
  readonly index?: number;
  readonly array?: string;
}

/**
 * What the editor keeps over a reload, and what an exported page starts from. Version 1 must open in every
 * later release, so the layout is kept as text, whose grammar is stable, and unknown keys are ignored.
 */
export interface SavedState {
  readonly version: 1;
  readonly layout: string;
  readonly layoutName?: string;
  readonly word?: string;
  readonly vector?: readonly string[];
  readonly record?: SavedRecord;
  /** For a layout that was recovered from code. */
  readonly notes?: readonly InspectedNote[];
  readonly unresolved?: readonly string[];
  readonly source?: SavedSource;
  readonly follow?: boolean;
  readonly function?: SavedFunction;
}

export function isSavedSource(data: unknown): boolean {
  return hasShape<SavedSource>(data, {
    uri: isText,
    start: (start) => Number.isInteger(start) && Number(start) >= 0,
    text: isText,
    word: isHexWord,
    half: optional((half) => half === 'low' || half === 'high'),
    checksum: Number.isInteger,
  });
}

function isSavedRecord(data: unknown): boolean {
  return hasShape<SavedRecord>(data, {
    shape: isRecordShape,
    alternatives: optional(listOf(isRecordShape)),
    bytes: optional(
      (bytes) => typeof bytes === 'string' && bytes.length % 2 === 0 && !/[^\da-f]/i.test(bytes),
    ),
    index: optional(whole(0)),
    array: optional(isText),
  });
}

export function readSavedState(data: unknown): SavedState | undefined {
  const valid = hasShape<SavedState>(data, {
    version: (version) => version === 1,
    layout: isText,
    layoutName: optional(isText),
    word: optional(isHexWord),
    record: optional(isSavedRecord),
    vector: optional(isTexts),
    notes: optional(isNotes),
    unresolved: optional(isTexts),
    source: optional(isSavedSource),
    follow: optional(isBoolean),
    function: optional(isSavedFunction),
  });
  return valid ? data : undefined;
}
