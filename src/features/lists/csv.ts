import Papa from 'papaparse';
import { shortest } from '../../codec/print';
import {
  cellText,
  type DecodedColumn,
  type DecodedTable,
  fieldOf,
  type NumberColumn,
  wideCodes,
} from './decoded';

/** Quotes as needed, and keeps a spreadsheet from running text that starts like a formula. */
function textRow(cells: readonly string[]): string {
  return Papa.unparse([[...cells]], { escapeFormulae: /^\s*[=+\-@\t\r]/ });
}

const MAX_REMEMBERED_BITS = 16;
const ROWS_PER_PIECE = 1024;

/** Finding a shortest decimal is slow and narrow fields repeat their values, so each is printed once. */
function numberPrinter(column: NumberColumn): (value: number) => string {
  const { double } = column;
  if (double || (fieldOf(column)?.width ?? 0) > MAX_REMEMBERED_BITS)
    return (value) => shortest(value, double);
  const printed = new Map<number, string>();
  return (value) => {
    // A map takes 0 and -0 for the same key.
    let text = value === 0 ? undefined : printed.get(value);
    if (text) return text;
    text = shortest(value, value === 0);
    if (printed.size < 2 ** MAX_REMEMBERED_BITS) printed.set(value, text);
    return text;
  };
}

/** Adds the column's cell to each of some rows, the first of which has the index `first`. */
function appenderOf(column: DecodedColumn): (rows: string[], first: number) => void {
  if ('text' in column || wideCodes(column)) {
    return (rows, first) => {
      for (let at = 0; at < rows.length; at++) {
        const text = cellText(column, first + at);
        rows[at] += `,${/^(?:\w*|-\d+)$/.test(text) ? text : textRow([text])}`;
      }
    };
  }
  const print = numberPrinter(column);
  return (rows, first) => {
    const values = column.read(first, rows.length);
    for (let at = 0; at < rows.length; at++) rows[at] += `,${print(values[at])}`;
  };
}

/** The decoded table. A bad cell keeps its row, with its text and what is wrong with it. */
export function toCsv({ count, bad, columns }: DecodedTable): string {
  const names = columns.map(({ name }) => name);
  const appenders = columns.map(appenderOf);

  function withProblem(row: string, index: number): string {
    const cell = bad.get(index);
    if (!cell) return `${row},`;
    return textRow([
      String(index),
      ...names.map((_, at) => (at ? '' : cell.text)),
      `row ${cell.row} ${cell.problem}`,
    ]);
  }

  const pieces = [textRow(['index', ...names, ...(bad.size > 0 ? ['problem'] : [])])];
  // Joined a piece at a time, so that the garbage collector never has a million rows to keep alive.
  for (let first = 0; first < count; first += ROWS_PER_PIECE) {
    const rows = Array.from({ length: Math.min(ROWS_PER_PIECE, count - first) }, (_, at) =>
      String(first + at),
    );
    for (const append of appenders) append(rows, first);
    pieces.push((bad.size > 0 ? rows.map((row, at) => withProblem(row, first + at)) : rows).join('\r\n'));
  }
  return `${pieces.join('\r\n')}\r\n`;
}
