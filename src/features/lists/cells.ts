import { attempt, Unreadable } from '../paste/reading';
import { Collector, integerValue } from './collector';
import { type Column, orFailure, type ReadOptions, type WordList } from './list';
import { bareCell, guessStyle } from './notation';

/** Calls `add` for each cell in order. A cell comes with a problem when its row is at fault. */
export type CellSource = (add: (cell: string, row: number, problem?: string) => void) => void;

const RECHECKED_CELLS = 400;

function collect(source: CellSource, collector: Collector): WordList {
  const { width, style, bad } = collector;
  const isFloat = style.notation === 'float';
  if (isFloat && ![16, 32, 64].includes(width)) {
    throw new Unreadable('Fractions are stored as floats. Choose a format of 16, 32 or 64 bits.');
  }
  source((cell, row, problem) => collector.add(cell, row, problem));
  const notes = [style.doubt ?? '', isFloat ? `The numbers were stored as float${width}.` : ''].filter(
    Boolean,
  );
  return { count: collector.count, width, words: collector.finish(), bad, notation: style.notation, notes };
}

/** `sample` holds the first cells. In code, `010` is octal and a cell may be a constant expression. */
export function readCells(
  source: CellSource,
  sample: readonly string[],
  { width, notation }: ReadOptions,
  isCode: boolean = false,
): WordList {
  const style = guessStyle(sample);
  if (notation) {
    const dotsGroup = style.dotsGroup || (style.notation === 'float' && style.doubt !== undefined);
    return collect(source, new Collector(width, { notation, dotsGroup }, isCode));
  }
  const guessed = new Collector(width, style, isCode);
  const list = attempt(() => collect(source, guessed));
  // A buffer that starts with zeros shows its notation only later.
  const refused = [...guessed.bad.values()].slice(0, RECHECKED_CELLS).map(({ text }) => text);
  const revised = guessStyle([...sample, ...refused]);
  if (revised.notation !== style.notation || revised.dotsGroup !== style.dotsGroup) {
    const second = attempt(() => collect(source, new Collector(width, revised, isCode)));
    if (!(second instanceof Unreadable) && second.bad.size < guessed.bad.size) return second;
  }
  if (list instanceof Unreadable) throw list;
  return list;
}

/** The word size that cells suggest. Small decimals suggest nothing, so they count as 32 bits. */
function suggestedWidth(sample: readonly string[]): number {
  const style = guessStyle(sample);
  if (style.notation === 'float') return 32;
  const texts = sample.map(bareCell);
  const digits = texts.map(
    (text) => (style.notation === 'hex' ? /^(?:0x)?([\da-f]+)/i : /^0x([\da-f]+)/i).exec(text)?.[1].length,
  );
  for (const size of [2, 4, 16]) if (digits.every((length) => length === size)) return size * 4;
  const values = texts
    .map((text) => integerValue(text, style, false))
    .filter((value) => typeof value === 'bigint');
  const wide = values.filter((value) => value >= 2n ** 32n || value < -(2n ** 31n));
  return wide.length * 2 > values.filter(Boolean).length ? 64 : 32;
}

export function cellColumn(
  name: string,
  source: CellSource,
  sample: readonly string[],
  isCode?: boolean,
): Column {
  return {
    name,
    width: suggestedWidth(sample),
    notation: guessStyle(sample).notation,
    memory: false,
    read: (options) => orFailure(() => readCells(source, sample, options, isCode)),
  };
}
