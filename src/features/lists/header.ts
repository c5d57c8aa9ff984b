import { bareCell, isNumber } from './notation';
import { filledLength, type Row, type Rows } from './rows';

/** What a column of packed words tends to be called. */
export const WORDS_NAME = /pack|word|bits|hex|raw|colou?r|data|value/i;

/** How the first rows of a table divide up. */
export interface TableShape {
  readonly titles: readonly Row[];
  readonly header?: readonly string[];
  /** Never empty. */
  readonly data: readonly Row[];
  /** Cells in a row. */
  readonly length: number;
}

function commonestLength(rows: readonly Row[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows.filter((row) => row.cells.some(isNumber))) {
    counts.set(filledLength(cells), (counts.get(filledLength(cells)) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

/** `0xZZ` and `N/A` are bad values, not names. */
function isValue(cell: string, below: string = ''): boolean {
  const text = bareCell(cell);
  if (/^(?:0x\w*|n\/a|null|none|#.+[!?a]|\?+)$/i.test(text)) return true;
  // `b`, `c0` and `face` are names unless they line up with the hex below.
  if (!/^[a-f][\da-f]{0,4}$/i.test(text)) return isNumber(text);
  return text.length > 1 && below.length === text.length && /^[\da-f]+$/i.test(below);
}

/** A data frame numbers its columns when they have no names. */
function isNumberedHeader(cells: readonly string[]): boolean {
  return cells.length > 1 && cells.every((cell, column) => cell === (column ? String(column - 1) : ''));
}

function firstDataRow(rows: readonly Row[]): number {
  const length = commonestLength(rows.slice(rows.length >> 1)) || commonestLength(rows);
  const holdsValues = (at: number): boolean =>
    rows[at].cells.some((cell, column) => isValue(cell, rows[at + 1]?.cells[column]?.trim()));
  const isHeader = (at: number): boolean =>
    at < rows.length - 1 && filledLength(rows[at].cells) >= Math.max(length, 2) && !holdsValues(at);
  return rows.findIndex(({ cells }, at) => {
    if (!holdsValues(at) || (at === 0 && isNumberedHeader(cells))) return false;
    if (isValue(cells[0], cells[0]) && filledLength(cells) >= length) return true;
    // `Frame,12` and a lone date above a header are titles.
    if ([1, 2, 3, 4, 5].some((below) => isHeader(at + below))) return false;
    return isNumber(cells[0]) || filledLength(cells) === length;
  });
}

/** In a table of one column, two rows of text are a title and a header, or a header and a bad cell. */
function startsWithBadCell(rows: readonly Row[], first: number): boolean {
  if (first < 2 || rows[first].number - rows[first - 2].number > 2) return false;
  const [upper, lower] = [rows[first - 2], rows[first - 1]].map(({ cells }) => {
    const text = bareCell(cells.join(' '));
    return Number(/^[a-z_][\w.]*$/i.test(text)) + Number(WORDS_NAME.test(text) && !/\s/.test(text));
  });
  return filledLength(rows[first].cells) === 1 && upper > lower && !WORDS_NAME.test(rows[first - 1].cells[0]);
}

/** Gives nothing when no row holds a number. */
export function findShape({ sample, delimiter }: Rows): TableShape | undefined {
  let first = firstDataRow(sample);
  if (first < 0) return undefined;
  if (startsWithBadCell(sample, first)) first--;
  const data = sample.slice(first);
  const length = commonestLength(data);
  const above = first > 0 ? sample[first - 1].cells : [];
  const named = filledLength(above);
  // pandas and R print no name over their row numbers.
  const hasRowNumbers =
    named > 0 && named === length - 1 && /^[01]$/.test(data[0].cells[0]) && delimiter === ' ';
  const isHeader = hasRowNumbers || (delimiter === ' ' ? named === length : named * 2 > length);
  if (!isHeader || first === 0) return { titles: sample.slice(0, first), data, length };
  const header = hasRowNumbers ? ['', ...above] : above;
  return { titles: sample.slice(0, first - 1), header, data, length: Math.max(length, named) };
}
