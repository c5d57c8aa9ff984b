import assert from 'node:assert/strict';
import { runInThisContext } from 'node:vm';
import { repaired } from '../properties/repairs';
import { checkedWorkspace } from '../workspace/memory';

/** The function `f` of a script after its quick fixes, as Node runs it. */
function mended(kind: Parameters<typeof repaired>[2], source: string) {
  return runInThisContext(`(() => { ${repaired('javascript', source, kind)}; return f; })()`);
}

describe('fixes for slips, run in Node', () => {
  it('puts a scale the right way up', () => {
    const f = mended('scale-mismatch', 'const f = (w) => Math.round((w >> 5 & 63) * 63 / 255)');
    assert.deepEqual([0, 21 << 5, 63 << 5].map(f), [0, 85, 255]);
  });

  it('rewrites a decimal reciprocal', () => {
    const f = mended('scale-mismatch', 'const f = (w) => (w & 1023) * 0.00392157');
    assert.ok(Math.abs(f(1023) - 1) < 1e-8);
  });

  it("swaps a bit set's index and bit number", () => {
    const f = mended('shift-out-of-range', 'const f = (words, i) => words[i & 31] >>> (i >> 5) & 1');
    const set = Array.from({ length: 96 }, (_, i) => i).filter((i) => f([1, 0, 1 << 6], i));
    assert.deepEqual(set, [0, 70]);
  });

  it('masks only the last addend', () => {
    const f = mended('shift-precedence', 'const f = (r, g, b) => (r << 16) + (g << 8) + b & 255');
    assert.equal(f(0x12, 0x34, 0x156), 0x123456);
  });

  it('corrects the place of a digit', () => {
    const f = mended(
      'mistyped-radix',
      'const f = (n) => [n % 256, Math.floor(n / 256) % 256, Math.floor(n / 65535)]',
    );
    assert.deepEqual(f(0x01ffff), [255, 255, 1]);
  });

  it('makes a low word unsigned', () => {
    const f = mended('signed-js-result', 'const f = (hi, a, b) => hi * 2 ** 32 + (a << 16 | b)');
    assert.equal(f(2, 0xfedc, 0xba98), 0x2fedcba98);
  });

  it('makes a key unsigned', () => {
    const f = mended(
      'signed-js-result',
      "const names = new Map([[0xff0000ff, 'blue']]);\nconst f = (a, rgb) => names.get(a << 24 | rgb)",
    );
    assert.equal(f(255, 255), 'blue');
  });
});

describe('a signed word from another file', () => {
  const maker = (word: string) => `export const makeKey = (layer, tile) => ${word};\n`;
  const users = {
    'a size test in a third file':
      "import { makeKey } from './key.js';\nimport { isWide } from './size.js';\nexport const f = (a, b) => isWide(makeKey(a, b));\n",
    'a key':
      "import { makeKey } from './key.js';\nconst names = new Map([[0xc8000009, 'overlay']]);\nexport const f = (a, b) => names.get(makeKey(a, b));\n",
    'a constant':
      "import { TOP } from './key.js';\nexport const f = (words) => new Uint32Array(words)[0] === TOP;\n",
  };
  for (const [what, user] of Object.entries(users))
    it(`is reported where it is used as ${what}`, async () => {
      const check = async (word: string) => {
        const { problems } = await checkedWorkspace({
          'key.js': `${maker(word)}export const TOP = makeKey(255, 0);\n`,
          'size.js': 'export const isWide = (key) => key > 0xffff;\n',
          'user.js': user,
        });
        return problems.map(({ file, code }) => `${file} ${code}`);
      };
      assert.deepEqual(await check('layer << 24 | tile'), ['user.js signed-js-result']);
      assert.deepEqual(await check('(layer << 24 | tile) >>> 0'), []);
    });
});
