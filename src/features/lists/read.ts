import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import { Unreadable } from '../paste/reading';
import { readArray } from './array';
import type { Structure } from './choices';
import { readDump } from './dump';
import { readJson } from './json';
import { MAX_LIST_BYTES, TOO_LARGE } from './limits';
import { type Failure, type List, orFailure } from './list';
import { memoryColumn } from './memory';
import { readTable } from './table';

// oxlint-disable-next-line no-control-regex
const TERMINAL_COLOUR = /\u001B\[[\d;]*m/g;
// oxlint-disable-next-line no-control-regex
const CONTROL_CHARACTER = /[\0-\x08\x0E-\x19\x1C-\x1F]/;
const ESCAPED_BYTES = /^[^"'\n[{,;]*["'].{0,200}?\\(?:[0-3][0-7]{2}|x[\da-f]{2})/im;
const PROBE_BYTES = 4096;

function recognise(text: string, structure: Structure): List {
  const { form, element } = structure;
  if (form === 'table') return readTable(text, structure);
  const list =
    (form === 'array' ? undefined : readDump(text, element)) ??
    (form === 'hex dump' ? undefined : (readJson(text, element) ?? readArray(text, element)));
  if (list) return list;
  if (form) throw new Unreadable(`No ${form} was found in this text.`);
  if (ESCAPED_BYTES.test(text.trimStart().slice(0, PROBE_BYTES).split('\n', 1)[0])) {
    throw new Unreadable(
      'This is a string of escaped bytes, which a debugger may print without its last zero. Print numbers, as with p/x in gdb or list() in Python.',
    );
  }
  return readTable(text, structure);
}

/** Recognises a table, an array or a hex dump. The words are read later, from the column that is chosen. */
export function readList(source: string, structure: Structure = {}): List | Failure {
  if (source.length > MAX_LIST_BYTES) return { error: TOO_LARGE };
  if (/\0.\0.\0|\0\0/s.test(source.slice(0, PROBE_BYTES)))
    return {
      error:
        'This is not text in UTF-8, or in UTF-16 with a byte-order mark. Save it as one of those, or read it as a binary file.',
    };
  const text = source
    .replace(/^\uFEFF/, '')
    .replace(TERMINAL_COLOUR, '')
    .replace(/\r\n?/g, '\n');
  return orFailure(() => recognise(text, structure));
}

export function readBinary(bytes: Uint8Array): List | Failure {
  if (bytes.length > MAX_LIST_BYTES) return { error: TOO_LARGE };
  const column = memoryColumn('Bytes', 32, () => ({ bytes, elementBytes: 1, bad: new Map() }));
  return { form: 'binary file', columns: [column], likeliest: 0, notes: [] };
}

/** By the extension where that settles it, and otherwise by whether the file starts with plain text. */
function isText(name: string, bytes: Uint8Array): boolean {
  if (/\.(?:[ct]sv|txt|log|json|h|hpp|inc)$/i.test(name)) return true;
  if (/\.(?:bin|raw)$/i.test(name)) return false;
  const start = legacyHookDecode(bytes.subarray(0, PROBE_BYTES));
  return (
    !CONTROL_CHARACTER.test(start) &&
    /\d/.test(start) &&
    start.replace(/[\s!-~]/g, '').length * 4 < start.length
  );
}

export function readFile(name: string, bytes: Uint8Array, structure: Structure = {}): List | Failure {
  if (bytes.length > MAX_LIST_BYTES) return { error: TOO_LARGE };
  if (bytes.length === 0) return { error: 'The file is empty.' };
  const asText = structure.form ? structure.form !== 'binary file' : isText(name, bytes);
  return asText ? readList(legacyHookDecode(bytes), structure) : readBinary(bytes);
}
