import Papa from 'papaparse';
import type { Values } from '../../codec/bulk';
import { componentNames, fieldCode } from '../../codec/decode';
import { isPlainInteger, needsDouble } from '../../codec/integers';
import type { Layout } from '../../codec/layout';
import { hex, shortest } from '../../codec/print';
import { type WordList, wordAt } from './list';
import { decodeList } from './summary';

/** Quotes as needed, and keeps a spreadsheet from running text that starts like a formula. */
function textRow(cells: readonly string[]): string {
  return Papa.unparse([[...cells]], { escapeFormulae: /^\s*[=+\-@\t\r]/ });
}

const MAX_REMEMBERED = 2 ** 16;

/** Finding a shortest decimal is slow and narrow fields repeat their values, so each is printed once. */
function componentPrinter(
  list: WordList,
  layout: Layout,
  values: Values,
  component: number,
): (index: number) => string {
  const count = componentNames(layout).length;
  const field = layout.step ? undefined : layout.fields[component];
  if (field && field.width > 53 && isPlainInteger(field))
    return (index) => String(fieldCode(field, wordAt(list, index)));
  const isDouble = field !== undefined && needsDouble(field);
  const printed = new Map<number, string>();
  return (index) => {
    const value = values[index * count + component];
    // A map takes 0 and -0 for the same key.
    let text = value === 0 ? undefined : printed.get(value);
    if (text) return text;
    text = shortest(value, isDouble || value === 0);
    if (printed.size < MAX_REMEMBERED) printed.set(value, text);
    return text;
  };
}

/** The decoded table. A bad cell keeps its row, with its text and what is wrong with it. */
export function toCsv(list: WordList, layout: Layout): string {
  const names = componentNames(layout);
  const values = decodeList(list, layout);
  const printers = names.map((_, component) => componentPrinter(list, layout, values, component));
  const hasProblems = list.bad.size > 0;
  const lines = [textRow(['index', 'word', ...names, ...(hasProblems ? ['problem'] : [])])];
  for (let index = 0; index < list.count; index++) {
    const bad = list.bad.get(index);
    if (bad) {
      lines.push(textRow([String(index), bad.text, ...names.map(() => ''), `row ${bad.row} ${bad.problem}`]));
      continue;
    }
    const cells = [index, hex(wordAt(list, index), layout.width)];
    for (const print of printers) cells.push(print(index));
    if (hasProblems) cells.push('');
    lines.push(cells.join());
  }
  return `${lines.join('\r\n')}\r\n`;
}
