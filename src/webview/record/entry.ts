import type { RecordShape } from '../../codec/record';
import { extentOf, runTimeArrayOf } from '../../codec/recordParts';
import { readRecordText } from '../../features/lists/records/pasted';
import { isRecordShape, recordProblem } from '../../protocol/recordChecks';
import { looksLikeRecord, readRecords } from '../../records/pasted';
import { layoutReader, openedReader, type Reader } from '../value/entry';
import type { Value } from '../value/value';
import { lengthOf, MAX_EDITED_BYTES, reopened, shownOf } from './openRecord';

/** A hex dump takes under five characters a byte, and a list of members' values somewhat more. */
const MAX_RECORD_TEXT = MAX_EDITED_BYTES * 8;
const MAX_OFFERED_RECORDS = 12;

/** The shape must be a sound one. Any of the others that is not is dropped. */
export function withRecord(value: Value, shape: RecordShape, others: unknown = []): Value {
  const record = reopened(value.record, shape, Array.isArray(others) ? others.filter(isRecordShape) : []);
  return record === value.record ? value : { layout: value.layout, word: value.word, record };
}

/** Offers each struct of the text, the outermost first. */
const sourceReader: Reader = (text, base, layouts) => {
  const read = readRecords(text, { layouts });
  if ('error' in read) return { choices: [], error: read.error };
  const error = recordProblem(read.records[0].record);
  if (error) return { choices: [], error };
  return {
    choices: read.records
      .slice(0, MAX_OFFERED_RECORDS)
      .filter(({ record }) => isRecordShape(record))
      .map(({ record, alternatives }) => ({
        label: record.name,
        value: withRecord(base, record, alternatives),
      })),
  };
};

export const layoutOrSourceReader: Reader = (text, base, named) =>
  (looksLikeRecord(text) ? sourceReader : layoutReader)(text, base, named);

/** Reads all the bytes of the open record. */
export const bytesReader: Reader = (text, base, named) => {
  const record = base.record!;
  const filled = (bytes?: Uint8Array): Value => ({
    ...base,
    vector: undefined,
    record: { ...record, bytes },
  });
  if (text.trim() === '') return { choices: [{ label: 'empty', value: filled() }] };
  if (looksLikeRecord(text)) return sourceReader(text, base, named);
  const tooLong = { choices: [], error: 'That is too much for one record. Paste it into the list.' };
  if (text.length > MAX_RECORD_TEXT) return tooLong;
  const { readings, error } = readRecordText(text, shownOf(record).shape);
  const fitting = readings.filter(({ bytes }) => bytes.length <= MAX_EDITED_BYTES);
  if (!error && fitting.length === 0) return tooLong;
  return { choices: fitting.map(({ label, bytes }) => ({ label, value: filled(bytes) })), error };
};

/** How many of the open record the text holds: under one, one, or several. Undefined if it holds no bytes. */
export function recordsIn({ record }: Value, text: string): 'part' | 'one' | 'many' | undefined {
  if (!record || looksLikeRecord(text)) return undefined;
  if (text.length > MAX_RECORD_TEXT) return 'many';
  const { shape } = shownOf(record);
  const length = readRecordText(text, shape).readings.at(0)?.bytes.length;
  if (length === undefined) return undefined;
  if (length < extentOf(shape)) return 'part';
  const stride = runTimeArrayOf(shape)?.shape.stride ?? shape.stride;
  return length >= extentOf(shape) + stride || lengthOf(shape) > MAX_EDITED_BYTES ? 'many' : 'one';
}

/** Whether text that might be a list is a struct's source, or no more than one of the open record. */
export function isForRecord(value: Value, text: string): boolean {
  return isSource(text) || recordsIn(value, text) === 'one';
}

/** An array of structs with its values is a list, though it names a struct. */
export function isSource(text: string): boolean {
  return looksLikeRecord(text) && !/\]\s*=\s*\{/.test(text);
}

/** For text from the clipboard or a selection, which may be one word though a record is open. */
export const openedTextReader: Reader = (text, base, named) => {
  if (isSource(text)) return sourceReader(text, base, named);
  return (recordsIn(base, text) === 'one' ? bytesReader : openedReader)(text, base, named);
};
