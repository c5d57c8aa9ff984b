import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { Language } from '../../../src/syntax/language';
import { printedBy } from './compiler';
import { resultOf } from './lowered';

function rowsOf(file: string) {
  const lines = readFileSync(`test/data/runs/${file}`, 'utf8').trimEnd().split('\n');
  return lines.map((line) => line.replaceAll('⏎', '\n').split(' ¦ '));
}

describe('running C++ agrees with g++', () => {
  const rows = rowsOf('cpp.txt');
  const headers = 'algorithm array bit cfloat climits cmath cstdint cstdio cstring limits'.split(' ');
  const prelude = `${headers.map((name) => `#include <${name}>\n`).join('')}using u64 = uint64_t;\n`;
  let printed: string[];
  before(function () {
    this.timeout(60_000);
    const cases = rows.map(([, code], at) => `namespace case${at} {\n${code}\n}\n`);
    const calls = rows.map((_, at) => `printf("%llu\\n", (unsigned long long)case${at}::f());`);
    printed = printedBy(`${prelude}${cases.join('')}int main() { ${calls.join('')} }`);
  });
  rows.forEach(([name, code], at) =>
    it(name, () =>
      assert.deepEqual(resultOf(`${prelude}${code}\nvoid run() { §f(); }`, 'cpp'), [BigInt(printed[at])]),
    ),
  );
});

// Each row is a language, what `f()` gives or a pattern for why it gives nothing, and the code.
describe('running shaders follows their specifications', () => {
  for (const [language, expected, code] of rowsOf('shaders.txt')) {
    it(`${language}: ${code.slice(0, 90).replaceAll('\n', ' ')}`, () => {
      const caller = language === 'wgsl' ? 'fn run() { §f(); }' : 'void run() { §f(); }';
      const result = resultOf(`${code}\n${caller}`, language as Language);
      if (expected.startsWith('/'))
        assert.match(typeof result === 'string' ? result : '', new RegExp(expected.slice(1, -1)));
      else
        assert.deepEqual(
          typeof result === 'string' ? result : result.map(Number),
          expected.split(' ').map(Number),
        );
    });
  }
});
