import { attempt, Unreadable } from '../paste/reading';
import type { ElementType, Notation } from './choices';
import { Collector } from './collector';
import { elementWidth } from './elementType';
import { integerValue } from './integerValue';
import { type Cells, type Column, type Memory, orFailure, type ReadOptions, type WordList } from './list';
import { memoryColumn } from './memory';
import { bareCell, guessStyle } from './notation';

export const SAMPLE_CELLS = 400;

function collect(cells: Cells, collector: Collector): WordList {
  const { width, style, bad } = collector;
  const isFloat = style.notation === 'float';
  if (isFloat && ![16, 32, 64].includes(width)) {
    throw new Unreadable('Fractions are stored as floats. Choose a format of 16, 32 or 64 bits.');
  }
  const notes = [...cells.each((cell, row, problem) => collector.add(cell, row, problem))];
  if (style.doubt) notes.push(style.doubt);
  if (isFloat) notes.push(`The numbers were stored as float${width}.`);
  return { count: collector.count, width, words: collector.finish(), bad, notation: style.notation, notes };
}

function readCells(cells: Cells, { width, notation }: ReadOptions): WordList {
  const { sample, isCode = false } = cells;
  const style = guessStyle(sample);
  if (notation) {
    const dotsGroup = style.dotsGroup || style.dotsMayGroup === true;
    return collect(cells, new Collector(width, { notation, dotsGroup }, isCode));
  }
  const guessed = new Collector(width, style, isCode);
  const list = attempt(() => collect(cells, guessed));
  // A buffer that starts with zeros shows its notation only later.
  const refused = [...guessed.bad.values()].slice(0, SAMPLE_CELLS).map(({ text }) => text);
  const revised = guessStyle([...sample, ...refused]);
  if (revised.notation !== style.notation || revised.dotsGroup !== style.dotsGroup) {
    const second = attempt(() => collect(cells, new Collector(width, revised, isCode)));
    if (!(second instanceof Unreadable) && second.bad.size < guessed.bad.size) return second;
  }
  if (list instanceof Unreadable) throw list;
  return list;
}

/** The word size that cells suggest. Small decimals suggest nothing, so they count as 32 bits. */
function suggestedWidth(sample: readonly string[]): number {
  const style = guessStyle(sample);
  if (style.notation === 'float' || sample.length === 0) return 32;
  const texts = sample.map(bareCell);
  const spelledBits = texts.map((text) => {
    if (style.notation === 'binary') return text.length;
    const hex = style.notation === 'hex' ? /^(?:0x)?([\da-f]+)/i : /^0x([\da-f]+)/i;
    return (hex.exec(text)?.[1].length ?? 0) * 4;
  });
  for (const width of [8, 16, 64]) if (spelledBits.every((bits) => bits === width)) return width;
  const values = texts
    .map((text) => integerValue(text, style, false))
    .filter((value) => typeof value === 'bigint');
  const wide = values.filter((value) => value >= 2n ** 32n || value < -(2n ** 31n));
  return wide.length * 2 > values.filter(Boolean).length ? 64 : 32;
}

/** Each cell is one word. */
export function cellColumn(name: string, cells: Cells): Column {
  const { notation } = guessStyle(cells.sample);
  const width = suggestedWidth(cells.sample);
  return {
    name,
    width,
    notation,
    floats: notation === 'float',
    memory: false,
    read: (options) => orFailure(() => readCells(cells, options)),
    load: (chosen) => memoryOf(cells, width, chosen),
    cells,
  };
}

function packedBytes({ words, width }: WordList): Uint8Array {
  const elements = width === 8 ? new Uint8Array(words) : width === 16 ? new Uint16Array(words) : words;
  return new Uint8Array(elements.buffer);
}

function memoryOf(cells: Cells, width: number, notation?: Notation): Memory {
  const list = readCells(cells, { width, notation });
  const { bad, notes } = list;
  return {
    bytes: packedBytes(list),
    elementBytes: width / 8,
    isTyped: true,
    bad,
    notes,
    notation: list.notation,
  };
}

/** The cells are values of one type that lie side by side in memory. `integers` is their likely notation. */
export function elementColumn(
  name: string,
  cells: Cells,
  type: ElementType,
  integers: Notation = 'decimal',
): Column {
  if (type === 'word') return cellColumn(name, cells);
  const width = elementWidth(type);
  const floats = type.startsWith('float');
  // Halves are often declared as such but listed as bits.
  const usual = floats && !/^0x/i.test(cells.sample[0]) ? 'float' : integers;
  const column = memoryColumn(name, width === 8 ? 32 : width, (notation = usual) =>
    memoryOf(cells, width, notation),
  );
  return { ...column, notation: usual, floats };
}
