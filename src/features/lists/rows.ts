import Papa from 'papaparse';
import { THOUSANDS } from '../paste/numbers';
import { Unreadable } from '../paste/reading';
import { MAX_WORDS, TOO_MANY_WORDS } from './limits';
import { bareCell, isNumber } from './notation';

const SAMPLE_CHARACTERS = 32_768;
const SAMPLE_ROWS = 200;
/** Never in the text, for a table of one column. */
const NO_DELIMITER = '\uFFFF';
/** Markdown's code fences count too. `#ff0080`, `#N/A` and `#` alone are cells. */
const COMMENT = /^\s*(?:\/\/|#+\s+\S|```)/;
const BLANK_OR_RULE = /^(?:[\s:+|]*[-=]{4}[-=\s:+|]*|\s*)$/;

export interface Row {
  /** From 1, as a spreadsheet counts. */
  readonly number: number;
  readonly cells: readonly string[];
}

export type RowVisitor = (cells: readonly string[], number: number) => void;

/** Text cut into rows and cells. Blank rows, comments and the rules of printed tables are passed over. */
export interface Rows {
  readonly delimiter: string;
  /** The first rows. */
  readonly sample: readonly Row[];
  readonly each: (visit: RowVisitor) => void;
}

/** The number of cells, not counting empty ones at the end. */
export function filledLength(cells: readonly string[]): number {
  let length = cells.length;
  while (length > 0 && !cells[length - 1].trim()) length--;
  return length;
}

function isFiller(cells: readonly string[]): boolean {
  const code = cells[0].charCodeAt(0);
  if (code >= 48 && code <= 57) return false;
  return COMMENT.test(cells[0]) || (!/\w/.test(cells[0]) && BLANK_OR_RULE.test(cells.join('')));
}

function badQuote(row: number): Unreadable {
  return new Unreadable(
    `Row ${row} has a quote that is not closed, so the rows below it cannot be told apart.`,
  );
}

/** Works in pieces, so that a large table is never held as strings all at once. */
function eachQuotedRow(text: string, delimiter: string, visit: RowVisitor): void {
  let number = 0;
  let stalls = 0;
  const hasLongLines = !text.slice(-SAMPLE_CHARACTERS, -2).includes('\n');
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    chunkSize: hasLongLines ? text.length + 1 : Math.max(2 ** 16, text.length >> 11),
    chunk: ({ data, errors }: Papa.ParseResult<string[]>) => {
      // A row that ends in a later piece is read again, so an error in it counts only then.
      const error = errors.find(({ row = 0 }) => row < data.length);
      stalls = data.length > 0 ? 0 : stalls + 1;
      if (error || stalls > 16) throw badQuote(number + (error?.row ?? 0) + 1);
      for (const cells of data) visit(cells, ++number);
    },
    complete: () => undefined,
  });
}

/** Whether a quoted cell holds a delimiter, a line break or a quote, or is not closed. */
function needsParser(text: string, delimiter: string): boolean {
  const edge = `${delimiter}\\n`;
  return text.includes('"') && new RegExp(`(?<![^${edge}])"(?![^"${edge}]*"(?![^${edge}]))`).test(text);
}

function unquoted(text: string, start: number, end: number): string {
  return text.charCodeAt(start) === 34 ? text.slice(start + 1, end - 1) : text.slice(start, end);
}

/** Where cells end at every delimiter, this is several times as fast as Papa Parse. It reuses one array. */
function eachPlainRow(text: string, delimiter: string, visit: RowVisitor): void {
  const cells: string[] = [];
  let next = text.indexOf(delimiter);
  for (let start = 0, number = 1; start < text.length; number++) {
    const newline = text.indexOf('\n', start);
    const end = newline < 0 ? text.length : newline;
    let count = 0;
    for (; next >= 0 && next < end; next = text.indexOf(delimiter, start)) {
      if (count > MAX_WORDS) throw new Unreadable(TOO_MANY_WORDS);
      cells[count++] = unquoted(text, start, next);
      start = next + 1;
    }
    cells[count++] = unquoted(text, start, end);
    if (cells.length > count) cells.length = count;
    start = end + 1;
    visit(cells, number);
  }
}

/** The first lines, with none cut short unless it is the only one. */
function headOf(text: string): string {
  const lines = text.slice(0, SAMPLE_CHARACTERS).split('\n');
  if (text.length > SAMPLE_CHARACTERS) {
    const cut = lines.pop()!;
    if (lines.length < 3)
      lines.push(cut.slice(0, Math.max(...[' ', '\t', ',', ';'].map((mark) => cut.lastIndexOf(mark)))));
  }
  return lines.slice(0, lines.findIndex((line) => /\d/.test(line)) + SAMPLE_ROWS).join('\n');
}

function sampleRows(head: string, delimiter: string): Row[] {
  const { data } = Papa.parse<string[]>(head, { delimiter, newline: '\n' });
  // NumPy writes its header as a comment.
  const isHeader = (cells: string[], at: number): boolean =>
    cells.length > 1 &&
    delimiter !== ' ' &&
    COMMENT.test(cells[0]) &&
    cells.length === data[at + 1]?.length &&
    at === 0;
  return data.flatMap((cells, at) =>
    isFiller(cells) && !isHeader(cells, at) ? [] : { number: at + 1, cells },
  );
}

/** Columns aligned with spaces become columns parted by one. */
function withSingleSpaces(text: string): string {
  return /^ | {2}/m.test(text) ? text.replace(/^ +| +(?= )/gm, '') : text;
}

/** Whether lines such as `4,286,578,943` are single numbers. Columns of three digits look the same. */
function hasGroupedNumbers(head: string): boolean {
  const lines = head.split('\n').map(bareCell).filter(Boolean);
  const numbers = lines.filter((line) => /^[-+]?\d/.test(line));
  const grouped = numbers.filter((line) => THOUSANDS.test(line));
  const small = numbers.filter((line) => /^-?\d{1,3}$/.test(line));
  if (!grouped[0] || grouped.length + small.length < numbers.length * 0.7) return false;
  const header = lines[lines.indexOf(numbers[0]) - 1];
  const lengths = new Set(numbers.map((line) => line.split(/\D/).length));
  if (header && lengths.size === 1 && lengths.has(header.split(THOUSANDS.exec(grouped[0])![1]).length))
    return false;
  return Boolean(header) || lengths.size > 1 || grouped.some((line) => /\D0\d|^\d(?:\D\d{3}){3}$/.test(line));
}

/** Under a header of one cell, `0,5` is a number. */
function hasDecimalCommas(head: string): boolean {
  const [header, ...lines] = head.split('\n').filter((line) => line.trim());
  const isFraction = (line: string): boolean => /^\s*-?\d+,\d+(?:E[-+]\d+)?\s*$/.test(line);
  return (
    /^[^\d,][^,]*$/.test(header) &&
    lines.some(isFraction) &&
    lines.every((line) => isFraction(line) || !line.includes(','))
  );
}

function findDelimiter(head: string): string {
  const partsCells = (delimiter: string): boolean => {
    const rows = sampleRows(delimiter === ' ' ? withSingleSpaces(head) : head, delimiter);
    const numeric = rows.filter(({ cells }) => cells.some(isNumber));
    const parted = numeric.filter(({ cells }) => cells.length > 1).length;
    return (
      parted > 0 &&
      parted * 2 >= numeric.length &&
      parted * 3 >= Math.min(rows.length - 3, head.split(/^\W?\d/m).length)
    );
  };
  const weak = hasGroupedNumbers(head) || hasDecimalCommas(head) ? [] : [',', ' '];
  return ['\t', ';', '|', ...weak].find(partsCells) ?? NO_DELIMITER;
}

export function readRows(source: string): Rows {
  const delimiter = findDelimiter(headOf(source));
  const text = delimiter === ' ' ? withSingleSpaces(source) : source;
  return {
    delimiter,
    sample: sampleRows(headOf(text), delimiter),
    each: (visit) =>
      (needsParser(text, delimiter) ? eachQuotedRow : eachPlainRow)(text, delimiter, (cells, number) => {
        if (!isFiller(cells)) visit(cells, number);
      }),
  };
}
