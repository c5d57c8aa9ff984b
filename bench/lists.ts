import { format } from '../src/codec/catalogue';
import { toCsv } from '../src/features/lists/csv';
import { numberColumns } from '../src/features/lists/decoded';
import type { Failure, List, WordList } from '../src/features/lists/list';
import { readBinary, readList } from '../src/features/lists/read';
import { summaryOf } from '../src/features/lists/summary';
import { wordTable } from '../src/features/lists/wordColumns';
import { duration } from './support/measure';

const COUNT = 1_000_000;
const layout = format('unorm4x8');

function hex(value: number, digits: number): string {
  return value.toString(16).padStart(digits, '0');
}

function lines(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join('\n');
}

function open(list: List | Failure): WordList {
  const words = 'error' in list ? list : list.columns[list.likeliest].read({ width: 32 });
  if ('error' in words) throw new Error(words.error);
  if (words.count !== COUNT || words.bad.size > 0) throw new Error('The list was misread.');
  const table = wordTable(words, layout);
  for (const column of numberColumns(table)) summaryOf(table, column);
  return words;
}

export default async function (): Promise<void> {
  const words = new Uint32Array(COUNT).map((_, index) => Math.imul(index + 1, 0x9e3779b1));
  const bytes = Buffer.from(words.buffer);
  const texts: Record<string, () => string> = {
    'one a line': () => lines(COUNT, (index) => `0x${hex(words[index], 8)}`),
    'on one line': () => words.join(' '),
    'with thousands separators': () =>
      lines(COUNT, (index) => String(words[index]).replace(/\B(?=(\d{3})+$)/g, ',')),
    'CSV of 5 columns': () =>
      `VTX, IDX, UV.x, UV.y, COLOR\r\n${lines(COUNT, (index) => `${index}, ${index % 977}, 0.25, 0.75, ${words[index]}\r`)}`,
    'quoted CSV': () =>
      `"index","word"\n${lines(COUNT, (index) => `"${index}","0x${hex(words[index], 8)}"`)}`,
    'records in JSON': () => JSON.stringify(Array.from(words, (packed, id) => ({ id, packed }))),
    'typed array': () => `Uint32Array(${COUNT}) [${words.join(', ')}]`,
    'C array': () =>
      `const uint32_t table[] = {\n${lines(COUNT, (index) => `  0x${hex(words[index], 8)}u,`)}\n};`,
    'hex dump': () =>
      lines(COUNT / 4, (line) => {
        const pairs = bytes.toString('hex', line * 16, line * 16 + 16).replace(/../g, ' $&');
        return `${hex(line * 16, 8)} ${pairs}  |................|`;
      }),
  };
  for (const [name, make] of Object.entries(texts)) {
    const text = make();
    await duration({ name: `A million words, ${name}`, run: () => open(readList(text)) });
  }
  await duration({ name: 'A million words, binary', run: () => open(readBinary(bytes)) });
  const list = open(readBinary(bytes));
  await duration({ name: 'A million words saved as CSV', run: () => toCsv(wordTable(list, layout)) });
  await duration({
    name: 'A million floats saved as CSV',
    run: () => toCsv(wordTable(list, format('float32'))),
  });
}
