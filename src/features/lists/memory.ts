import { Unreadable } from '../paste/reading';
import type { Notation } from './choices';
import { MAX_WORDS, TOO_MANY_WORDS } from './limits';
import {
  type BadCell,
  type Column,
  counted,
  type Memory,
  orFailure,
  type ReadOptions,
  type WordList,
} from './list';

function copyWords(
  bytes: Uint8Array,
  count: number,
  size: number,
  offset: number,
  stride: number,
  bigEndian?: boolean,
): Uint32Array {
  const wordBytes = size > 4 ? 8 : 4;
  const target = new Uint8Array(count * wordBytes);
  if (size === wordBytes && stride === size && !bigEndian) {
    target.set(bytes.subarray(offset, offset + target.length));
  } else {
    for (let byte = 0; byte < size; byte++) {
      let from = offset + (bigEndian ? size - 1 - byte : byte);
      for (let to = byte; to < target.length; to += wordBytes, from += stride) target[to] = bytes[from];
    }
  }
  return new Uint32Array(target.buffer);
}

export function checkPlacing(offset: number, stride: number, size: number, noun: string): void {
  if (!Number.isInteger(offset) || offset < 0)
    throw new Unreadable('The offset is a whole number of bytes, from 0.');
  if (!Number.isInteger(stride) || stride < size) {
    throw new Unreadable(`The stride is a whole number of bytes, and at least the ${noun}'s ${size}.`);
  }
}

/** Of `count` rows of `size` bytes, those that have a byte of a bad element. */
export function badRows(
  { bad, elementBytes }: Memory,
  offset: number,
  size: number,
  stride: number,
  count: number,
): Map<number, BadCell> {
  const rows = new Map<number, BadCell>();
  for (const [element, cell] of bad) {
    const start = element * elementBytes - offset;
    const first = Math.max(Math.floor((start - size) / stride) + 1, 0);
    for (let index = first; index < count && index * stride < start + elementBytes; index++) {
      if (!rows.has(index)) rows.set(index, cell);
    }
  }
  return rows;
}

/** Cuts memory into words. A word is bad when any of its bytes is. */
function readMemory(memory: Memory, options: ReadOptions): WordList {
  const { bytes, elementBytes, isTyped } = memory;
  const { width, offset = 0, bigEndian } = options;
  const size = Math.ceil(width / 8);
  // A 24-bit colour in a list of 32-bit values has a spare byte.
  const stride = options.stride ?? (size === 3 && elementBytes >= 4 ? 4 : size);
  checkPlacing(offset, stride, size, 'word');
  if (offset + size > bytes.length) {
    throw new Unreadable(
      `No ${width}-bit word fits at offset ${offset}: the data has ${counted(bytes.length, 'byte')}.`,
    );
  }
  const count = Math.floor((bytes.length - offset - size) / stride) + 1;
  if (count > MAX_WORDS) throw new Unreadable(`${TOO_MANY_WORDS} A larger offset or stride gives fewer.`);
  const words = copyWords(bytes, count, size, offset, stride, bigEndian);

  const bad = badRows(memory, offset, size, stride, count);
  const parts = width > 32 ? 2 : 1;
  for (const index of bad.keys()) words.fill(0, index * parts, (index + 1) * parts);
  const notes = [...(memory.notes ?? [])];
  const spare = bytes.length - offset - count * stride;
  if (spare > 0) notes.push(`${counted(spare, 'byte')} at the end did not fill a word.`);
  if (isTyped && elementBytes > 1 && size !== 3 && size !== elementBytes && stride === size) {
    notes.push(
      `The ${elementBytes * 8}-bit values were ${size > elementBytes ? 'joined' : 'split'} into ${width}-bit words, as they lie in memory.`,
    );
  }
  return { count, width, words, bad, notation: memory.notation, notes };
}

/** `load` runs when the column is first read, and again only for another notation. */
export function memoryColumn(name: string, width: number, load: (notation?: Notation) => Memory): Column {
  let loaded: { memory: Memory; notation?: Notation } | undefined;
  function loadOnce(notation?: Notation): Memory {
    if (!loaded || loaded.notation !== notation) loaded = { memory: load(notation), notation };
    return loaded.memory;
  }
  const read: Column['read'] = (options) => orFailure(() => readMemory(loadOnce(options.notation), options));
  return { name, width, memory: true, read, load: loadOnce };
}
