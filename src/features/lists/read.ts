import { readArray } from './array';
import { readDump } from './dump';
import { MAX_LIST_BYTES, TOO_LARGE } from './limits';
import { type Failure, type List, orFailure } from './list';
import { memoryColumn } from './memory';
import { readTable } from './table';

// oxlint-disable-next-line no-control-regex
const TERMINAL_COLOUR = /\u001B\[[\d;]*m/g;

/** Recognises a table, an array or a hex dump. The words are read later, from the column that is chosen. */
export function readList(source: string): List | Failure {
  if (source.length > MAX_LIST_BYTES) return { error: TOO_LARGE };
  const text = source
    .replace(/^\uFEFF/, '')
    .replace(TERMINAL_COLOUR, '')
    .replaceAll('\r\n', '\n')
    .replaceAll('\r', '\n');
  return orFailure(() => readDump(text) ?? readArray(text) ?? readTable(text));
}

export function readBinary(bytes: Uint8Array): List | Failure {
  if (bytes.length > MAX_LIST_BYTES) return { error: TOO_LARGE };
  const column = memoryColumn('Bytes', 32, () => ({ bytes, elementBytes: 1, bad: new Map() }));
  return { form: 'binary file', columns: [column], likeliest: 0, notes: [] };
}

/** A file is text if its extension says so, and binary otherwise. */
export function readFile(name: string, bytes: Uint8Array): List | Failure {
  const isText = /\.(?:[ct]sv|txt|log|json|h|hpp|inc)$/i.test(name) && bytes.length <= MAX_LIST_BYTES;
  return isText ? readList(new TextDecoder().decode(bytes)) : readBinary(bytes);
}
