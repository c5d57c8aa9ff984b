import Papa from 'papaparse';
import type { Values } from '../../codec/bulk';
import { componentNames, fieldCode } from '../../codec/decode';
import { needsDouble } from '../../codec/integers';
import type { Layout } from '../../codec/layout';
import { hex, shortest } from '../../codec/print';
import { type WordList, wordAt } from './list';
import { decodeList, isWideInteger } from './summary';

/** Quotes as needed, and keeps a spreadsheet from running text that starts like a formula. */
function textRow(cells: readonly string[]): string {
  return Papa.unparse([[...cells]], { escapeFormulae: /^\s*[=+\-@\t\r]/ });
}

const MAX_REMEMBERED_BITS = 16;
const ROWS_PER_PIECE = 1024;

/** Finding a shortest decimal is slow and narrow fields repeat their values, so each is printed once. */
function componentPrinter(
  list: WordList,
  layout: Layout,
  values: Values,
  component: number,
): (index: number) => string {
  const count = componentNames(layout).length;
  const field = layout.step ? undefined : layout.fields[component];
  if (field && isWideInteger(field)) return (index) => String(fieldCode(field, wordAt(list, index)));
  const isDouble = field !== undefined && needsDouble(field);
  if (field && field.width > MAX_REMEMBERED_BITS)
    return (index) => shortest(values[index * count + component], isDouble);
  const printed = new Map<number, string>();
  return (index) => {
    const value = values[index * count + component];
    // A map takes 0 and -0 for the same key.
    let text = value === 0 ? undefined : printed.get(value);
    if (text) return text;
    text = shortest(value, isDouble || value === 0);
    if (printed.size < 2 ** MAX_REMEMBERED_BITS) printed.set(value, text);
    return text;
  };
}

/** The decoded table. A bad cell keeps its row, with its text and what is wrong with it. */
export function toCsv(list: WordList, layout: Layout): string {
  const names = componentNames(layout);
  const values = decodeList(list, layout);
  const printers = names.map((_, component) => componentPrinter(list, layout, values, component));
  const hasProblems = list.bad.size > 0;

  function row(index: number): string {
    const bad = list.bad.get(index);
    if (bad)
      return textRow([String(index), bad.text, ...names.map(() => ''), `row ${bad.row} ${bad.problem}`]);
    let text = `${index},${hex(wordAt(list, index), layout.width)}`;
    for (const print of printers) text += `,${print(index)}`;
    return hasProblems ? `${text},` : text;
  }

  const pieces = [textRow(['index', 'word', ...names, ...(hasProblems ? ['problem'] : [])])];
  // Joined a piece at a time, so that the garbage collector never has a million rows to keep alive.
  for (let first = 0; first < list.count; first += ROWS_PER_PIECE) {
    const length = Math.min(ROWS_PER_PIECE, list.count - first);
    pieces.push(Array.from({ length }, (_, at) => row(first + at)).join('\r\n'));
  }
  return `${pieces.join('\r\n')}\r\n`;
}
