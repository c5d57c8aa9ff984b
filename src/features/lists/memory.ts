import { Unreadable } from '../paste/reading';
import type { Notation } from './choices';
import { MAX_WORDS, TOO_MANY_WORDS } from './limits';
import { type BadCell, type Column, counted, orFailure, type ReadOptions, type WordList } from './list';

export interface Memory {
  readonly bytes: Uint8Array;
  /** The size of the values that the source listed. A plain file lists bytes. */
  readonly elementBytes: number;
  /** The elements are values of a declared type, not just groups of bytes. */
  readonly isTyped?: boolean;
  /** Of the text that the elements were read from. */
  readonly notation?: Notation;
  readonly notes?: readonly string[];
  /** By element index, in order. */
  readonly bad: ReadonlyMap<number, BadCell>;
}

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

/** Cuts memory into words. A word is bad when any of its bytes is. */
function readMemory(memory: Memory, options: ReadOptions): WordList {
  const { bytes, elementBytes, isTyped, bad } = memory;
  const { width, offset = 0, bigEndian } = options;
  const size = Math.ceil(width / 8);
  // A 24-bit colour in a list of 32-bit values has a spare byte.
  const stride = options.stride ?? (size === 3 && elementBytes >= 4 ? 4 : size);
  if (!Number.isInteger(offset) || offset < 0)
    throw new Unreadable('The offset is a whole number of bytes, from 0.');
  if (!Number.isInteger(stride) || stride < size) {
    throw new Unreadable(`The stride is a whole number of bytes, and at least the word's ${size}.`);
  }
  if (offset + size > bytes.length) {
    throw new Unreadable(
      `No ${width}-bit word fits at offset ${offset}: the data has ${counted(bytes.length, 'byte')}.`,
    );
  }
  const count = Math.floor((bytes.length - offset - size) / stride) + 1;
  if (count > MAX_WORDS) throw new Unreadable(`${TOO_MANY_WORDS} A larger offset or stride gives fewer.`);
  const words = copyWords(bytes, count, size, offset, stride, bigEndian);

  const badWords = new Map<number, BadCell>();
  const parts = width > 32 ? 2 : 1;
  for (const [element, cell] of bad) {
    const start = element * elementBytes - offset;
    const first = Math.max(Math.floor((start - size) / stride) + 1, 0);
    for (let index = first; index < count && index * stride < start + elementBytes; index++) {
      if (!badWords.has(index)) badWords.set(index, cell);
      words.fill(0, index * parts, (index + 1) * parts);
    }
  }
  const notes = [...(memory.notes ?? [])];
  const spare = bytes.length - offset - count * stride;
  if (spare > 0) notes.push(`${counted(spare, 'byte')} at the end did not fill a word.`);
  if (isTyped && elementBytes > 1 && size !== 3 && size !== elementBytes && stride === size) {
    notes.push(
      `The ${elementBytes * 8}-bit values were ${size > elementBytes ? 'joined' : 'split'} into ${width}-bit words, as they lie in memory.`,
    );
  }
  return { count, width, words, bad: badWords, notation: memory.notation, notes };
}

/** `load` runs when the column is first read, and again only for another notation. */
export function memoryColumn(name: string, width: number, load: (notation?: Notation) => Memory): Column {
  let loaded: { memory: Memory; notation?: Notation } | undefined;
  function read(options: ReadOptions): WordList {
    const { notation } = options;
    if (!loaded || loaded.notation !== notation) loaded = { memory: load(notation), notation };
    return readMemory(loaded.memory, options);
  }
  return { name, width, memory: true, read: (options) => orFailure(() => read(options)) };
}
