import { takeUniqueName } from '../../codec/layoutText';
import { Unreadable } from '../paste/reading';
import { cellColumn, elementColumn, SAMPLE_CELLS } from './cells';
import type { Structure } from './choices';
import { eachDataRow, rowProblem, rowText } from './dataRows';
import { findShape, type TableShape } from './header';
import { PROMISE, promiseOf } from './likeliest';
import { MAX_COLUMNS, TOO_MANY_COLUMNS } from './limits';
import type { AddCell, Cells, Column, List } from './list';
import { bareCell } from './notation';
import { eachRow, filledLength, headOf, type Row, sampleRows } from './rows';
import { guessSeparator } from './separator';

/** `data.x` and `data[0]` are lanes of `data`. */
const LANE = /^(.+)(?:\.[xyzwrgba]|\[\d+\])$/;

/** The promise of a list that was wrapped into rows, which outranks any one column of it. */
const WRAPPED = Infinity;

interface Table {
  readonly text: string;
  readonly shape: TableShape;
  /** The first rows of data. */
  readonly sample: readonly Row[];
}

interface Offer {
  readonly column: Column;
  readonly promise: number;
}

/** A column as the table has it. */
interface Source extends Offer {
  readonly index: number;
}

/** `take` picks the cells of one row. */
function cellsOf({ text, shape, sample }: Table, take: (row: Row, add: AddCell) => void): Cells {
  const first: string[] = [];
  const wanted = Math.min(SAMPLE_CELLS, Math.max((SAMPLE_CELLS * 4) / shape.length, 20));
  for (const row of sample) {
    if (first.length < wanted) take(row, (cell, _, problem) => problem ?? first.push(cell));
  }
  return {
    sample: first.slice(0, SAMPLE_CELLS),
    each: (add) =>
      eachDataRow(
        (visit) => eachRow(text, shape.separator, visit),
        shape,
        (row) => take(row, add),
      ),
  };
}

/** The cells of some columns, row by row. */
function cellsAt(table: Table, indices: readonly number[]): Cells {
  return cellsOf(table, (row, add) => {
    const problem = rowProblem(row, table.shape);
    for (const index of indices)
      add(problem ? rowText(row, table.shape) : (row.cells[index] ?? ''), row.number, problem);
  });
}

function sourcesOf(table: Table): Source[] {
  const { header, length } = table.shape;
  const taken = new Set<string>();
  // A row longer than the limit, with no header, is a list on one line.
  const offered = length <= MAX_COLUMNS ? length : header ? MAX_COLUMNS : 0;
  return Array.from({ length: offered }, (_, index) => index).flatMap((index) => {
    const name = bareCell(header?.cells[index] ?? '');
    const cells = cellsAt(table, [index]);
    if (!name && !cells.sample.some((cell) => cell.trim())) return [];
    const column = cellColumn(takeUniqueName(name || `Column ${index + 1}`, taken), cells);
    return { index, column, promise: promiseOf(name, cells.sample, taken.size === 1) };
  });
}

function together(table: Table, name: string, sources: readonly Source[]): Column {
  return cellColumn(
    name,
    cellsAt(
      table,
      sources.map(({ index }) => index),
    ),
  );
}

/** Capture tools show a buffer of unknown layout as vectors of words, which are one list. */
function vectorOffers(table: Table, sources: readonly Source[]): Offer[] {
  const stemOf = ({ column }: Source): string | undefined => LANE.exec(column.name)?.[1];
  return [...new Set(sources.map(stemOf))].flatMap((stem) => {
    const lanes = sources.filter((source) => stem && stemOf(source) === stem);
    if (lanes.length < 2) return [];
    const best = Math.max(...lanes.map(({ promise }) => promise));
    const column = together(table, `${stem}, all ${lanes.length} in turn`, lanes);
    return { column, promise: best >= PROMISE.wideIntegers ? best + 0.5 : PROMISE.text };
  });
}

function areAlike(sources: readonly Source[]): boolean {
  return (
    sources.every(({ promise }) => promise >= PROMISE.integers) ||
    sources.every(({ promise }) => promise === PROMISE.fractions)
  );
}

/** Rows of like values may be one list that was wrapped, and with no header they likely are. */
function wrappedOffers(table: Table, sources: readonly Source[]): Offer[] {
  const { header, length } = table.shape;
  const promises = sources.map(({ promise }) => promise);
  const isRagged = table.sample.some(({ cells }) => cells[0] && filledLength(cells) > length);
  if (sources.length === 1 && (header || !isRagged)) return [];
  const values = sources.filter(({ promise }) => promise > PROMISE.damaged);
  const offers: Offer[] = [];
  if (values.length > 1 && areAlike(values) && (header || values.length < sources.length))
    offers.push({
      column: together(table, 'All value columns in turn', values),
      promise:
        header || promises[0] > PROMISE.counter || values.length < sources.length - 1
          ? PROMISE.text
          : WRAPPED,
    });
  if (header) return offers;

  const cells = cellsOf(table, (row, add) => {
    for (let index = 0, end = filledLength(row.cells); index < end; index++)
      add(row.cells[index], row.number);
  });
  const column = cellColumn('All values', cells);
  const areBytes = column.width === 8 && promises.every(Boolean);
  const promise =
    areAlike(sources) || areBytes || (isRagged && promises.every(Boolean)) ? WRAPPED : PROMISE.text;
  if (areBytes) offers.push({ column: elementColumn('All bytes', cells, 'int8', column.notation), promise });
  return [...offers, { column, promise }];
}

/** Rows of cells with any usual separator, with or without titles and a header. */
export function readTable(text: string, structure: Structure): List {
  const head = headOf(text);
  const { separator, doubt } = structure.separator
    ? { separator: structure.separator, doubt: undefined }
    : guessSeparator(head);
  const rows = sampleRows(head, separator);
  const shape = findShape(rows, separator, structure.headerRow);
  const sample: Row[] = [];
  eachDataRow(
    (visit) => rows.forEach(visit),
    shape,
    (row) => sample.push(row),
  );
  const table = { text, shape, sample };
  const sources = sourcesOf(table);
  const offers = [...sources, ...vectorOffers(table, sources), ...wrappedOffers(table, sources)];
  if (offers.length === 0) throw new Unreadable('No column has a name or a value.');
  const promises = offers.map(({ promise }) => promise);
  return {
    form: 'table',
    separator,
    headerRow: shape.header?.number ?? 0,
    columns: offers.map(({ column }) => column),
    likeliest: promises.indexOf(Math.max(...promises)),
    together(columns): Cells | undefined {
      const indices = columns.flatMap(
        (column) => sources.find((source) => source.column === column)?.index ?? [],
      );
      return indices.length === columns.length ? cellsAt(table, indices) : undefined;
    },
    notes: [doubt ?? [], shape.header && shape.length > MAX_COLUMNS ? TOO_MANY_COLUMNS : []].flat(),
  };
}
