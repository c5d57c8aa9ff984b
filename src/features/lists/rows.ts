import Papa from 'papaparse';
import { Unreadable } from '../paste/reading';
import { type Separator, SEPARATORS } from './choices';

const SAMPLE_CHARACTERS = 32_768;
const SAMPLE_ROWS = 200;
/** Markdown's code fences count too. `#ff0080`, `#N/A` and `#` alone are cells. */
const COMMENT = /^\s*(?:\/\/|#+\s+\S|```)/;
const RULE = /^[\s:+|]*[-=]{4}[-=\s:+|]*$/;

export interface Row {
  /** From 1, as a spreadsheet counts. */
  readonly number: number;
  readonly cells: readonly string[];
}

/** The number of cells, not counting empty ones at the end. */
export function filledLength(cells: readonly string[]): number {
  let length = cells.length;
  while (length > 0 && !cells[length - 1].trim()) length--;
  return length;
}

/** What a row is, if it holds no data. The rules of printed tables count as comments. */
export function fillerKind(cells: readonly string[]): 'blank' | 'comment' | undefined {
  const code = cells[0].charCodeAt(0);
  if (code >= 48 && code <= 57) return undefined;
  if (filledLength(cells) === 0) return 'blank';

  return COMMENT.test(cells[0]) || (!/\w/.test(cells[0]) && RULE.test(cells.join('')))
    ? 'comment'
    : undefined;
}

/** Spaces that only align columns would make empty cells, or hide the quote that opens a cell. */
function withoutPadding(text: string, separator: Separator): string {
  if (separator === 'space') return text.replace(/^ +| +(?= )/gm, '');
  return text.includes(' "')
    ? text.replace(new RegExp(`(^|[${SEPARATORS[separator]}]) +(?="[^"\\n]*")`, 'gm'), '$1')
    : text;
}

function parserOptions(separator: Separator): Papa.ParseConfig<string[]> {
  // Its fast mode would hold every line at once.
  return { delimiter: SEPARATORS[separator], newline: '\n', fastMode: false };
}

export function eachRow(text: string, separator: Separator, visit: (row: Row) => void): void {
  let number = 0;
  Papa.parse<string[]>(withoutPadding(text, separator), {
    ...parserOptions(separator),
    step: ({ data: cells, errors }) => {
      number++;
      if (errors.length === 0) return visit({ number, cells });
      throw new Unreadable(
        `Row ${number} has a quote that is not closed, so the rows below it cannot be told apart.`,
      );
    },
  });
}

/** The first lines, with none cut short unless it is the only one. */
export function headOf(text: string): string {
  const lines = text.slice(0, SAMPLE_CHARACTERS).split('\n');
  if (text.length > SAMPLE_CHARACTERS) {
    const cut = lines.pop()!;
    if (lines.length < 3)
      lines.push(cut.slice(0, Math.max(...[' ', '\t', ',', ';'].map((mark) => cut.lastIndexOf(mark)))));
  }
  return lines.slice(0, lines.findIndex((line) => /\d/.test(line)) + SAMPLE_ROWS).join('\n');
}

/** The head may end inside a quoted cell, so errors count only when the whole text is read. */
export function sampleRows(head: string, separator: Separator): Row[] {
  const { data } = Papa.parse<string[]>(withoutPadding(head, separator), parserOptions(separator));
  return data.map((cells, at) => ({ number: at + 1, cells }));
}
