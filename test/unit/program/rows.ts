import { readFileSync } from 'node:fs';
import { printedBy } from './compiler';

export function rowsOf(file: string) {
  const lines = readFileSync(`test/data/runs/${file}`, 'utf8').trimEnd().split('\n');
  return lines.map((line) => line.replaceAll('⏎', '\n').split(' ¦ '));
}

const HEADERS =
  'algorithm array bit bitset cfloat climits cmath concepts cstddef cstdint cstdio cstring limits tuple utility';

export const PRELUDE = `${HEADERS.replace(/(\w+) ?/g, '#include <$1>\n')}using u64 = uint64_t;\n`;

/** What `f()` returns in each of these pieces of C++, when g++ compiles them. */
export function returnedByEach(pieces: readonly string[]) {
  const cases = pieces.map((code, at) => `namespace case${at} {\n${code}\n}\n`);
  const calls = pieces.map((_, at) => `printf("%llu\\n", (unsigned long long)case${at}::f());`);
  return printedBy(`${PRELUDE}${cases.join('')}int main() { ${calls.join('')} }`);
}
