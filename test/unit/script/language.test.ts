import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../../scripts/lib/paths';
import { nodeResult, resultOf, Stopped } from './running';

const read = (name: string) => readFileSync(path.join(ROOT, 'test/data', name), 'utf8').replaceAll('\r', '');

describe('scripts run as Node runs them', () => {
  // A line is the body of a function. What stands before a `¦` is at the top level, and `⏎` is a line break.
  for (const line of read('code/scripts.txt').trim().split('\n')) {
    const [body, before = ''] = line.replaceAll('⏎', '\n').split(' ¦ ').reverse();
    const source = `${before}\nfunction main() { ${body} }\n`;
    it(line, () => assert.deepEqual(resultOf(`${source}§main();`), nodeResult(source, 'main()')));
  }
});

describe('recorded results of packers in scripts', () => {
  const cases = JSON.parse(read('run-cases.json')).filter(({ extension }) => /^[jt]s$/.test(extension));
  it('are there', () => assert.ok(cases.length > 0));
  for (const { name, extension, source, returns } of cases)
    it(name, () => {
      const result = resultOf(source, `case.${extension}`);
      assert.deepEqual(
        typeof result === 'object' ? Object.values(result!) : [result],
        returns.numbers ?? returns.words.map(Number),
      );
    });
});

describe('running a script stops', () => {
  const cases: [string, RegExp][] = [
    ['function f() { return shade(1) & 255; }', /shade is not defined/],
    ['function f() { if (1) throw new Error("no"); return 1; }', /throws an error/],
    ['function f() { return 1n + 1; }', /BigInt is mixed/],
    ['function f() { return BigInt(0.5); }', /BigInt throws/],
    ['function f() { return new DataView(new ArrayBuffer(2)).getUint32(0); }', /outside the DataView/],
    ['function f() { const b = Buffer.alloc(4); b.writeUInt32LE(1 << 31); return 1; }', /out of range/],
    ['function f() { return parseInt("12") | 0; }', /parseInt/],
    ['function f() { return ("1" + 2) | 0; }', /strings/],
    ['function f() { for (;;); }', /steps/],
    ['function f() { return Math.random(); }', /random/],
    ['async function g() { return 1; } function f() { return g(); }', /not known/],
    ['function f() { const a = [1]; fill(a); return a[0]; }', /fill is not defined/],
    [
      'function f() { const a = new Uint8Array(4); gl.readPixels(a.subarray(1)); return a[2]; }',
      /readPixels/,
    ],
    ['function f() { let n = 1; later(() => n++); return n; }', /later is not defined/],
    ['const T = [1, 2]; function g() { T.reverse(); }\nfunction f() { return T[0]; }', /not known/],
    [
      'const T = [[1]]; function g() { T.forEach((row) => row[0]++); }\nfunction f() { return T[0][0]; }',
      /not known/,
    ],
    [
      'const T = Uint8Array.of(1); function g() { T.subarray(0)[0] = 2; }\nfunction f() { return T[0]; }',
      /not known/,
    ],
    [
      'const T = Uint8Array.of(1); function g() { new Int8Array(T.buffer)[0] = 2; }\nfunction f() { return T[0]; }',
      /not known/,
    ],
    ['let n = 1; function g() { [n] = [2]; }\nfunction f() { return n; }', /not known/],
    ['let n = 1; function g() { for (n of list); }\nfunction f() { return n; }', /not known/],
    ['let n = 1; function g() { n >>>= 1; }\nfunction f() { return n; }', /not known/],
    ['let n = 1; function g() { return --n; }\nfunction f() { return n; }', /not known/],
    ['class A { static N = 1; }\nfunction g() { A.N++; }\nfunction f() { return A.N; }', /not known/],
    [
      'const U = { m() { return 1; } };\nfunction g(h) { U.m = h; }\nfunction f() { return U.m(); }',
      /not known/,
    ],
    ['function f() { return 1 + ; }', /syntax error/],
    ['function f() { let n = 1; n n 2; return n; }', /syntax error/],
    ['function f() { try { parse(1); return 1; } catch { return 2; } }', /not known|may throw/],
  ];
  for (const [source, reason] of cases)
    it(source, () => {
      const result = resultOf(`${source}\nfunction main() { return §f(); }`);
      assert.ok(result instanceof Stopped, `gave ${String(result)}`);
      assert.match(result.reason, reason);
    });
});
