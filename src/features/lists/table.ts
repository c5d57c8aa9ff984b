import { quote } from '../../codec/fieldText';
import { Unreadable } from '../paste/reading';
import { cellColumn, type CellSource, readCells } from './cells';
import { findShape, type TableShape, WORDS_NAME } from './header';
import { type Column, counted, type List } from './list';
import { type Memory, memoryColumn } from './memory';
import { bareCell, guessStyle, isNumber } from './notation';
import { filledLength, readRows, type Rows, type RowVisitor } from './rows';

const MAX_COLUMNS = 256;
const SAMPLE_CELLS = 400;
const SUMMARY_ROW = /^(?:(?:grand )?totals?|sum|average|mean):?$/i;

/** How likely a column is to hold the packed words. Better signs than `integers` add to it. */
const PROMISE = { text: 0, counter: 1, fractions: 2, integers: 3 };

/** Row numbers or byte offsets. */
function isCounter(cells: readonly string[]): boolean {
  const numbers = cells.map((cell) => Number(bareCell(cell).replace(/[[\]:]/g, '')));
  const step = numbers[1] - numbers[0];
  const isUsual =
    step === 1 ? numbers[0] < 2 ** 24 : numbers[0] === 0 && step > 0 && step <= 256 && step % 2 === 0;
  return isUsual && numbers.every((value, at) => value === numbers[0] + at * step);
}

function promiseOf(name: string, cells: readonly string[]): number {
  const numbers = cells.filter(isNumber).map(bareCell);
  if (numbers.length * 3 <= cells.filter((cell) => cell.trim()).length) return PROMISE.text;
  if (
    (isCounter(cells) && !WORDS_NAME.test(name)) ||
    /^(?:#|i|idx|index|id|vtx|row|element|offset|addr\w*|time\w*|[xy])$/i.test(name)
  ) {
    return PROMISE.counter;
  }
  const { notation } = guessStyle(cells);
  if (notation === 'float') return PROMISE.fractions;
  const isWide = notation === 'hex' || numbers.some((text) => /x|\d{5}|\d\D\d{3}/i.test(text));
  return PROMISE.integers + Number(isWide) * 2 + Number(WORDS_NAME.test(name));
}

function eachDataRow(rows: Rows, { data }: TableShape, visit: RowVisitor): void {
  const first = data[0].number;
  rows.each((cells, number) => {
    if (number >= first) visit(cells, number);
  });
}

/** A row with too many cells has had its values pushed along, so none of them can be trusted. */
function cellsOfColumn(rows: Rows, shape: TableShape, index: number): CellSource {
  const { length } = shape;
  return (add) =>
    eachDataRow(rows, shape, (cells, number) => {
      if (cells[0].charCodeAt(0) > 64 && SUMMARY_ROW.test(cells[0]))
        add(cells[index] ?? '', number, 'is in a summary row');
      else if (cells.length <= length || filledLength(cells) <= length) add(cells[index] ?? '', number);
      else add(cells.join(rows.delimiter), number, `has ${filledLength(cells)} cells, not ${length}`);
    });
}

/** Every cell, row by row. Pairs of hex digits are bytes in memory. */
function flatColumn(rows: Rows, shape: TableShape): Column {
  const source: CellSource = (add) =>
    eachDataRow(rows, shape, (cells, number) => {
      for (let index = 0, end = filledLength(cells); index < end; index++) add(cells[index], number);
    });
  const sample = shape.data
    .flatMap(({ cells }) => cells.slice(0, filledLength(cells)))
    .slice(0, SAMPLE_CELLS);
  const column = cellColumn('All values', source, sample);
  if (column.width > 8) return column;
  return memoryColumn('All bytes', 32, (): Memory => {
    const { words, bad } = readCells(source, sample, { width: 8, notation: 'hex' });
    return { bytes: new Uint8Array(words), elementBytes: 1, bad };
  });
}

function titleNotes({ titles }: TableShape): string[] {
  const text = titles.map(({ cells }) => cells.filter(Boolean).join(' ')).join(' / ');
  return text ? [`Skipped ${counted(titles.length, 'row')} above the data: ${quote(text)}.`] : [];
}

/** Rows of cells with any usual separator, with or without titles and a header. */
export function readTable(text: string): List {
  const rows = readRows(text);
  const shape = findShape(rows);
  if (!shape)
    throw new Unreadable(
      'There are no numbers in this text. A list is a table, an array or a hex dump, and a text file must be UTF-8.',
    );
  const { header, data, length } = shape;
  const notes = titleNotes(shape);
  if (length > MAX_COLUMNS && header) notes.push(`Only the first ${MAX_COLUMNS} columns are offered.`);

  const columns: Column[] = [];
  const promises: number[] = [];
  const offered = length <= MAX_COLUMNS ? length : header ? MAX_COLUMNS : 0;
  for (let index = 0; index < offered; index++) {
    const name = (header?.[index] ?? '').trim().replace(/^"(.*)"$|^# +(.*)/, '$1$2');
    const cells = data
      .slice(0, Math.max((SAMPLE_CELLS * 4) / length, 20))
      .map((row) => row.cells[index] ?? '');
    if (!name && !cells.some((cell) => cell.trim())) continue;
    columns.push(cellColumn(name || `Column ${index + 1}`, cellsOfColumn(rows, shape, index), cells));
    promises.push(promiseOf(name, cells));
  }
  let likeliest = promises.indexOf(Math.max(...promises));
  const areAlike =
    promises.every((promise) => promise >= PROMISE.integers) ||
    promises.every((promise) => promise === PROMISE.fractions);
  const hasSeveral =
    columns.length !== 1 || (!header && data.some(({ cells }) => filledLength(cells) > 1 && cells[0]));
  if (hasSeveral && (!header || areAlike || !columns[0])) {
    // Without a header, rows of like values are one list that was wrapped.
    const isRagged = promises.every(Boolean) && data.some(({ cells }) => filledLength(cells) > length);
    if (!columns[0] || (!header && (areAlike || isRagged))) likeliest = columns.length;
    columns.push(flatColumn(rows, shape));
  }
  return { form: 'table', columns, likeliest, notes };
}
