import assert from 'node:assert/strict';
import type { Language } from '../../../src/syntax/language';
import { resultOf } from './lowered';
import { PRELUDE, returnedByEach, rowsOf } from './rows';

describe('running C++ agrees with g++', () => {
  const rows = rowsOf('cpp.txt');
  let printed: string[];
  before(function () {
    this.timeout(60_000);
    printed = returnedByEach(rows.map(([, code]) => code));
  });
  rows.forEach(([name, code], at) =>
    it(name, () =>
      assert.deepEqual(resultOf(`${PRELUDE}${code}\nvoid run() { §f(); }`, 'cpp'), [BigInt(printed[at])]),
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
