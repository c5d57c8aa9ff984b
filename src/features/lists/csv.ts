import Papa from 'papaparse';
import { componentNames } from '../../codec/decode';
import type { Layout } from '../../codec/layout';
import { hex, printComponents } from '../../codec/print';
import { type WordList, wordAt } from './list';

/** Quotes as needed, and keeps a spreadsheet from running text that starts like a formula. */
function textRow(cells: readonly string[]): string {
  return Papa.unparse([[...cells]], { escapeFormulae: /^\s*[=+\-@\t\r]/ });
}

/** The decoded table. A bad cell keeps its row, with its text and what is wrong with it. */
export function toCsv(list: WordList, layout: Layout): string {
  const names = componentNames(layout);
  const problemColumn = list.bad.size > 0 ? ['problem'] : [];
  const end = ','.repeat(problemColumn.length);
  const lines = [textRow(['index', 'word', ...names, ...problemColumn])];
  for (let index = 0; index < list.count; index++) {
    const bad = list.bad.get(index);
    if (bad) {
      lines.push(textRow([String(index), bad.text, ...names.map(() => ''), `row ${bad.row} ${bad.problem}`]));
      continue;
    }
    const word = wordAt(list, index);
    lines.push(`${index},${hex(word, layout.width)},${printComponents(layout, word).join()}${end}`);
  }
  return `${lines.join('\r\n')}\r\n`;
}
