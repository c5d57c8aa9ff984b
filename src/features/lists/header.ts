import { Unreadable } from '../paste/reading';
import type { Separator } from './choices';
import { WORDS_NAME } from './likeliest';
import { bareCell, guessStyle, isNumber } from './notation';
import { filledLength, fillerKind, type Row } from './rows';

/** How the rows of a table divide up. */
export interface TableShape {
  readonly separator: Separator;
  readonly header?: Row;
  /** Rows above this one, but for the header, are titles. */
  readonly firstRow: number;
  /** Cells in a row. */
  readonly length: number;
  /** The columns that hold a number in most rows. */
  readonly numeric: readonly number[];
}

const NEARBY_ROWS = 20;

type Body = Pick<TableShape, 'length' | 'numeric'>;

/** What the rows that hold numbers have in common. */
function bodyOf(rows: readonly Row[]): Body {
  const valued = rows.filter(({ cells }) => !fillerKind(cells) && cells.some(isNumber));
  if (valued.length === 0)
    throw new Unreadable('There are no numbers in this text. A list is a table, an array or a hex dump.');
  const counts = new Map<number, number>();
  for (const { cells } of valued) counts.set(filledLength(cells), (counts.get(filledLength(cells)) ?? 0) + 1);
  const [[length]] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  const numeric = Array.from({ length }, (_, column) => column).filter(
    (column) => valued.filter(({ cells }) => isNumber(cells[column] ?? '')).length * 2 >= valued.length,
  );
  return { length, numeric };
}

/** `0xZZ` and `N/A` are bad values, not names. `ffff` and `c0` are values only above hex that they could be part of. */
function isValue(rows: readonly Row[], at: number, column: number): boolean {
  const text = bareCell(rows[at].cells[column] ?? '');
  if (/^(?:0x\w*|n\/a|null|none|#.+[!?a]|\?+)$/i.test(text)) return true;
  if (!/^[a-f][\da-f]{0,4}$/i.test(text)) return isNumber(text);
  const below = rows
    .slice(at + 1, at + 1 + NEARBY_ROWS)
    .map(({ cells }) => bareCell(cells[column] ?? ''))
    .filter(Boolean);
  const isPadded = below.length > 1 && below.every(({ length }) => length === below[0].length);
  if (isPadded && below[0].length > 1) return text.length === below[0].length && isNumber(below[0]);
  return /^ff+$/i.test(text) || (text.length > 1 && guessStyle(below).notation === 'hex');
}

/** A data frame numbers its columns when they have no names. */
function isNumberedHeader({ cells }: Row): boolean {
  return cells.length > 1 && cells.every((cell, column) => cell === (column ? String(column - 1) : ''));
}

/** NumPy writes its header as a comment. pandas and R print no name over their row numbers. */
function asHeader(row: Row, below: Row | undefined, separator: Separator, length: number): Row {
  const [first, ...rest] = row.cells;
  const isSpaced = separator === 'space';
  if (isSpaced && first === '#' && filledLength(rest) === length) return { ...row, cells: rest };
  const hasRowNumbers =
    isSpaced && filledLength(row.cells) === length - 1 && /^[01]$/.test(below?.cells[0] ?? '');
  return { ...row, cells: hasRowNumbers ? ['', ...row.cells] : [first.replace(/^# +/, ''), ...rest] };
}

/** Of several rows of text, a header is the one that reads least like a title and touches the rows below. */
function headerScore({ cells, number }: Row, below: Row): number {
  const name = filledLength(cells) === 1 ? bareCell(cells[0]) : '';
  const signs = [
    below.number === number + 1,
    // A row that names groups of columns repeats itself or has gaps.
    new Set(cells.slice(1)).size === cells.length - 1 &&
      cells.slice(1).every(Boolean) &&
      cells[0] !== cells[1],
    !cells.some((cell) => /(?:^|\s)\d/.test(cell)),
    /^\S+$/.test(name),
    /^\S+$/.test(name) && WORDS_NAME.test(name),
  ];
  return signs.filter(Boolean).length;
}

/** The header is above the first row of numbers. Where the two are apart, rows are kept in doubt. */
function guessTop(
  sample: readonly Row[],
  separator: Separator,
  body: Body,
): Pick<TableShape, 'header' | 'firstRow'> {
  const { length, numeric } = body;
  const rows = sample.filter(({ cells }) => !fillerKind(cells));
  const values = (at: number): number => numeric.filter((column) => isValue(rows, at, column)).length;
  const headerAt = (at: number): Row => asHeader(rows[at], rows[at + 1], separator, length);
  const couldBeHeader = (at: number): boolean => {
    if (at >= rows.length - 1) return false;
    const named = filledLength(headerAt(at).cells);
    const fits = separator === 'space' ? named === length : named * 2 > length;
    return isNumberedHeader(rows[at]) || (fits && values(at) === 0);
  };
  const firstFull = rows.findIndex(
    (row, at) =>
      !isNumberedHeader(row) && filledLength(row.cells) <= length && values(at) * 2 > numeric.length,
  );
  let candidates = rows.slice(0, Math.max(firstFull, 0)).flatMap((_, at) => (couldBeHeader(at) ? at : []));
  // `Frame,12` is a title if it is set apart from a header, or is above one that says what it is.
  if (candidates.length === 0 && firstFull >= 0 && !isValue(rows, firstFull, 0)) {
    const isPlain = (at: number): boolean =>
      rows[at].number > rows[at - 1].number + 1 || rows[at].cells.some((cell) => WORDS_NAME.test(cell));
    candidates = [1, 2, 3].map((step) => firstFull + step).filter((at) => couldBeHeader(at) && isPlain(at));
  }
  const score = (at: number): number => headerScore(rows[at], rows[at + 1]);
  const [best] = candidates.sort((a, b) => score(b) - score(a));
  if (best !== undefined) {
    // Where several columns hold numbers, a row with none in any of them gives units or more names.
    const first = numeric.length > 1 ? rows.findIndex((_, at) => at > best && values(at) > 0) : -1;
    return { header: headerAt(best), firstRow: rows[Math.max(first, best + 1)].number };
  }

  const first = rows.find((_, at) => values(at) > 0) ?? rows[0];
  const above = sample[first.number - 2];
  const comment = above?.cells[0].startsWith('# ') ? asHeader(above, first, separator, length) : undefined;
  const isHeader = comment && length > 1 && filledLength(comment.cells) === length;
  return { header: isHeader ? comment : undefined, firstRow: first.number };
}

/** `headerRow` overrides the guess. */
export function findShape(sample: readonly Row[], separator: Separator, headerRow?: number): TableShape {
  if (headerRow !== undefined && headerRow >= sample.length)
    throw new Unreadable(`The header must be above row ${sample.length}.`);
  const whole = bodyOf(sample.slice(headerRow));
  const chosen = headerRow
    ? asHeader(sample[headerRow - 1], sample[headerRow], separator, whole.length)
    : undefined;
  const { header, firstRow } =
    headerRow === undefined
      ? guessTop(sample, separator, whole)
      : { header: chosen, firstRow: headerRow + 1 };
  const { length, numeric } = bodyOf(sample.slice(firstRow - 1));
  const named = header && Math.max(filledLength(header.cells), Math.min(header.cells.length, length));
  return { separator, header, firstRow, length: named ?? length, numeric };
}
