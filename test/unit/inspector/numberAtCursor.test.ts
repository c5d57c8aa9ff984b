import assert from 'node:assert/strict';
import { numberAround } from '../../../src/features/numberAtCursor';
import { literalWord } from '../../../src/syntax/literal';

describe('the number at the cursor', () => {
  const cases = {
    'int n = -83‸88353;': '-8388353',
    'int n = ‸-5;': '-5',
    'f(a,\n  -5‸)': '-5',
    '#define N -‸5': '-5',
    'return -‸0x1Fu;': '-0x1Fu',
    'a -‸5': '5',
    'f(a)\n  -‸5': '5',
    '0x1‸e-3': '0x1e',
    'x = 1.‸5e-3f;': '1.5e-3f',
    "1'0‸00": "1'000",
    'vec‸4(a)': undefined,
    '1 ‸ 2': undefined,
  };
  for (const [marked, expected] of Object.entries(cases)) {
    it(`is ${expected} in ${JSON.stringify(marked)}`, () => {
      const text = marked.replace('‸', '');
      const span = numberAround(text, marked.indexOf('‸'));
      assert.equal(span && text.slice(span.start, span.end), expected);
    });
  }

  it("has the bits of its type, in two's complement", () => {
    assert.deepEqual(literalWord('-8388353', 'glsl'), { word: 0xff8000ffn, width: 32 });
    assert.deepEqual(literalWord('-1ll', 'cpp'), { word: 2n ** 64n - 1n, width: 64 });
    assert.deepEqual(literalWord('4294967295', 'script'), { word: 0xffffffffn, width: 32 });
    assert.deepEqual(literalWord('010', 'glsl'), { word: 8n, width: 32 });
    for (const text of ['1.0', '0x10000000000000000n']) assert.equal(literalWord(text, 'script'), undefined);
  });
});
