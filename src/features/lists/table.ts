import Papa from 'papaparse';
import { quote } from '../../codec/fieldText';
import { THOUSANDS } from '../paste/numbers';
import { Unreadable } from '../paste/reading';
import { type CellSource, readCells, suggestedWidth } from './cells';
import { type Column, counted, type List, orFailure } from './list';
import { type Memory, memoryColumn } from './memory';
import { bareCell, guessStyle, isNumber } from './notation';

const SAMPLE_CHARACTERS = 32_768;
const SAMPLE_ROWS = 200;
const MAX_COLUMNS = 256;
/** Never in the text, for a table of one column. */
const NO_DELIMITER = '\0';

interface Row {
  /** From 1. */
  readonly number: number;
  readonly cells: readonly string[];
}

/** Blank rows, comments and the rules of printed tables hold no data. */
function isFiller(cells: readonly string[]): boolean {
  const code = cells[0].charCodeAt(0);
  if (code >= 48 && code <= 57) return false;
  return (
    (/^\s*(?:\/\/|#(?![\da-f]+\s*$|[A-Z/0]+[!?]?\s*$|\s*$))/i.test(cells[0]) &&
      !cells.slice(1).some(isNumber)) ||
    /^(?:\s*|[\s:+|]*[-=]{3}[-=\s:+|]*)$/.test(cells.join(''))
  );
}

/** The number of cells, not counting empty ones at the end. */
function filledLength(cells: readonly string[]): number {
  let length = cells.length;
  while (length > 0 && !cells[length - 1].trim()) length--;
  return length;
}

/** Visits the rows in pieces, so that a large table is never held as strings all at once. */
function eachRow(text: string, delimiter: string, visit: (cells: string[], number: number) => void): void {
  let number = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    chunkSize: Math.max(2 ** 16, text.length >> 9),
    chunk: ({ data }: Papa.ParseResult<string[]>) => {
      for (const cells of data) if ((number++, !isFiller(cells))) visit(cells, number);
    },
    complete: () => undefined,
  });
}

function sampleRows(head: string, delimiter: string): Row[] {
  const rows: Row[] = [];
  eachRow(head, delimiter, (cells, number) => rows.push({ number, cells }));
  return rows;
}

function commonestLength(rows: readonly Row[]): number {
  const counts = new Map<number, number>();
  const numeric = rows.filter(({ cells }) => cells.some(isNumber));
  for (const { cells } of numeric)
    counts.set(filledLength(cells), (counts.get(filledLength(cells)) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** Columns aligned with spaces become columns parted by one. */
function withSingleSpaces(text: string): string {
  return /^ | {2}/m.test(text) ? text.replace(/^ +| +(?= )/gm, '') : text;
}

/** Whether lines such as `4,286,578,943` are single numbers. Three-digit columns look the same. */
function hasGroupedNumbers(head: string): boolean {
  const lines = head.split('\n').map(bareCell).filter(Boolean);
  const numbers = lines.filter((line) => /^[-+]?\d/.test(line));
  const grouped = numbers.filter((line) => THOUSANDS.test(line));
  if (
    !grouped[0] ||
    grouped.length + numbers.filter((line) => /^-?\d{1,3}$/.test(line)).length < numbers.length * 0.7
  )
    return false;
  const header = lines[lines.indexOf(numbers[0]) - 1];
  if (header) return !header.includes(/\d(\D)/.exec(grouped[0])![1].replace(' ', ','));
  const lengths = new Set(numbers.map((line) => line.split(/\D/).length));
  return lengths.size > 1 || grouped.some((line) => /\D0\d|^\d(?:\D\d{3}){3}$/.test(line));
}

function findDelimiter(head: string): string {
  const partsCells = (delimiter: string): boolean => {
    const rows = sampleRows(delimiter === ' ' ? withSingleSpaces(head) : head, delimiter);
    const numeric = rows.filter(({ cells }) => cells.some(isNumber));
    const parted = numeric.filter(({ cells }) => cells.length > 1);
    return parted.length * 2 >= numeric.length && parted.length * 3 >= rows.length && parted.length > 0;
  };
  const candidates = ['\t', ';', '|', ...(hasGroupedNumbers(head) ? [] : [',', ' '])];
  return candidates.find(partsCells) ?? NO_DELIMITER;
}

/** `0xZZ` and `N/A` are bad values, not names. */
function isValue(cell: string, below: string = ''): boolean {
  const text = bareCell(cell);
  if (/^(?:0x\w*|n\/a|null|none|#.+[!?a]|\?+)$/i.test(text)) return true;
  // `b`, `c0` and `face` are names unless they line up with the hex below.
  if (/^[a-f][\da-f]{0,4}$/i.test(text))
    return text.length > 1 && /^[\da-f]+$/i.test(below) && below.length === text.length;
  return isNumber(text);
}

/** The index of the first row of data. The row before it, if any, is the header. */
function findData(rows: readonly Row[], length: number): number {
  const holdsValues = (at: number): boolean =>
    rows[at].cells.some((cell, column) => isValue(cell, rows[at + 1]?.cells[column]?.trim()));
  return rows.findIndex(({ cells }, at) => {
    // A data frame numbers its columns when they have no names.
    if (at === 0 && length > 1 && cells.every((cell, column) => cell === (column ? String(column - 1) : '')))
      return false;
    if (!holdsValues(at)) return false;
    if (length === 1 ? filledLength(cells) === 1 : isNumber(cells[0]) && filledLength(cells) > 1) return true;
    if (filledLength(cells) !== length && !isNumber(cells[0])) return false;
    // `Frame,12` above a header is a title.
    return !rows
      .slice(at + 1, at + 6)
      .some((row, after) => filledLength(row.cells) >= length && !holdsValues(at + 1 + after));
  });
}

function isIndex(cells: readonly string[]): boolean {
  const numbers = cells.map((cell) => Number(bareCell(cell).replace(/[[\]:]/g, '')));
  const step = numbers[1] - numbers[0];
  return step > 0 && numbers[0] <= step && numbers.every((value, at) => value === numbers[0] + at * step);
}

/** Packed words are large integers, often in hex. Counters, addresses and fractions are something else. */
function promise(name: string, cells: readonly string[]): number {
  const numbers = cells.filter(isNumber).map(bareCell);
  if (numbers.length * 2 <= cells.filter((cell) => cell.trim()).length) return 0;
  if (isIndex(cells) || /^(?:|#|i|idx|index|id|vtx|row|element|offset|addr\w*|[xy])$/i.test(name)) return 1;
  const { notation } = guessStyle(cells);
  if (notation === 'float') return 2;
  const isWide = notation === 'hex' || numbers.some((text) => /x|\d{5}|\d\D\d{3}/i.test(text));
  return 3 + Number(isWide) * 2 + Number(/pack|word|bits|hex|raw|colou?r|data|value/i.test(name));
}

function cellColumn(name: string, source: CellSource, sample: readonly string[]): Column {
  return {
    name,
    width: suggestedWidth(sample),
    notation: guessStyle(sample).notation,
    memory: false,
    read: (options) => orFailure(() => readCells(source, sample, options)),
  };
}

/** Every cell, row by row. Pairs of hex digits are bytes in memory. */
function flatColumn(source: CellSource, sample: readonly string[]): Column {
  const isHex = guessStyle(sample).notation === 'hex' || /^\s*0x/i.test(sample[0]);
  if (!isHex || suggestedWidth(sample) > 8) return cellColumn('All values', source, sample);
  return memoryColumn('All bytes', 32, (): Memory => {
    const { words, bad } = readCells(source, sample, { width: 8, notation: 'hex' });
    return { bytes: new Uint8Array(words), elementBytes: 1, bad };
  });
}

/** Rows of cells with any usual separator, with or without titles and a header. */
export function readTable(source: string): List {
  const headOf = (text: string): string => {
    const head = text.slice(0, SAMPLE_CHARACTERS);
    const whole = text.length > head.length ? head.replace(/[\s,;][^\s,;]*$/, '') : head;
    const lines = whole.split('\n');
    const end = lines.findIndex((line) => /\d/.test(line)) + SAMPLE_ROWS;
    return lines
      .slice(0, text.length > head.length && lines.length > 2 ? Math.min(end, lines.length - 1) : end)
      .join('\n');
  };
  const delimiter = findDelimiter(headOf(source));
  const text = delimiter === ' ' ? withSingleSpaces(source) : source;
  const sample = sampleRows(headOf(text), delimiter);
  const first = findData(sample, commonestLength(sample));
  if (first < 0)
    throw new Unreadable('There are no numbers in this text. Paste a table, an array or a hex dump.');
  const data = sample.slice(first);
  const dataLength = commonestLength(data);
  const above = sample[first - 1];
  const isHeader =
    above &&
    (delimiter === ' '
      ? filledLength(above.cells) === dataLength
      : filledLength(above.cells) * 2 > dataLength);
  const header = isHeader ? above.cells : undefined;
  const length = Math.max(dataLength, header ? filledLength(header) : 0);
  const titles = sample.slice(0, header ? first - 1 : first);
  const notes = titles[0]
    ? [
        `Skipped ${counted(titles.length, 'row')} above the data, from ${quote(titles[0].cells.filter(Boolean).join(' '))}.`,
      ]
    : [];

  const rows = (visit: (cells: string[], number: number) => void): void =>
    eachRow(text, delimiter, (cells, number) => number >= data[0].number && visit(cells, number));
  const columns: Column[] = [];
  const promises: number[] = [];
  for (
    let index = 0;
    index < (length > MAX_COLUMNS && !header ? 0 : Math.min(length, MAX_COLUMNS));
    index++
  ) {
    const title = header?.[index]?.trim().replace(/^"(.*)"$/, '$1');
    const cells = data.map((row) => row.cells[index] ?? '');
    if (!title && !cells.some((cell) => cell.trim())) continue;
    const columnCells: CellSource = (add) =>
      rows((row, number) => {
        const extra = row.length > length && filledLength(row) > length;
        if (extra)
          add(row.join(delimiter), number, `has ${filledLength(row)} cells, where the table has ${length}`);
        else add(row[index] ?? '', number);
      });
    columns.push(cellColumn(title || `Column ${index + 1}`, columnCells, cells));
    promises.push(promise(title ?? 'untitled', cells));
  }
  let likeliest = promises.indexOf(Math.max(...promises));
  if (
    data.some(({ cells }) => filledLength(cells) > 1) &&
    (!header || promises.every((score) => score > 2))
  ) {
    const allCells: CellSource = (add) =>
      rows((row, number) => {
        for (let index = 0, end = filledLength(row); index < end; index++) add(row[index], number);
      });
    const all = data.flatMap(({ cells }) => cells.slice(0, filledLength(cells))).slice(0, 1000);
    // Without a header, rows of like values are one list that was wrapped.
    const isWrapped =
      data.length < 3 ||
      length === 1 ||
      promises.every((score) => score > 1 && score > 2 === promises[0] > 2);
    if (!header && isWrapped) likeliest = columns.length;
    columns.push(flatColumn(allCells, all));
  }
  return { form: 'table', columns, likeliest, notes };
}
