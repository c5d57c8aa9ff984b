import assert from 'node:assert/strict';
import { replayer } from '../../../src/run/compute';
import type { Term } from '../../../src/run/terms';
import { LimitError } from '../../../src/syntax/limits';
import { textOf } from '../../../src/syntax/source';
import { nodeResult, resultOf, tracesOf } from './running';

const termsOf = (source: string, id?: string) => tracesOf(source, id).flatMap(({ terms }) => terms);

/** What the function or method `f` returns when it is traced by itself. */
function returned(source: string): Term {
  const { terms } = tracesOf(source).find(({ routine }) => routine?.name === 'f')!;
  return terms.findLast(({ label }) => label?.how === 'returned')!;
}

describe('a script that is traced with unknown values', () => {
  it('gives each operator one term with its own site', () => {
    const spelled = termsOf('function f(w) { let a = (w >>> 8) & 0xff; a |= 1; return a++ / 255; }')
      .filter(({ op, site }) => !site.implicit && op !== 'copy' && op !== 'constant')
      .map(({ op, site }) => [
        op,
        textOf(site),
        textOf({ ...site, ...site.operator }),
        Boolean(site.brackets),
      ]);
    assert.deepEqual(spelled, [
      ['shiftRight', 'w >>> 8', '>>>', true],
      ['and', '(w >>> 8) & 0xff', '&', false],
      ['or', 'a |= 1', '|=', false],
      ['add', 'a++', '++', false],
      ['divide', 'a++ / 255', '/', false],
    ]);
  });

  const known: [string, number | undefined][] = [
    ['class A {\n static readonly S = 8;\n readonly m = 3;\n f() { return this.m << A.S; }\n}', 3 << 8],
    ['class A {\n m = 3;\n f() { return this.m | 0; }\n}', undefined],
    ['class A {\n skip(n) { this.at += n; }\n f() { this.at = 1; this.skip(8); return this.at; }\n}', 9],
    ['class A {\n f() { this.at = 1; this.inherited(); return this.at | 0; }\n}', undefined],
    [
      'class A {\n set x(v) { this.y = v * 2; }\n get x() { return this.y; }\n f() { this.x = 2; return this.x; }\n}',
      4,
    ],
    [
      'class A {\n #a = new Float32Array(1);\n b = new Uint32Array(this.#a.buffer);\n f() { this.#a[0] = 1; return this.b[0]; }\n}',
      0x3f800000,
    ],
    [
      'class A {\n constructor() { const b = new ArrayBuffer(4); this.a = new Float32Array(b); this.b = new Uint32Array(b); }\n f() { this.a[0] = 1; return this.b[0]; }\n}',
      0x3f800000,
    ],
    ['class A {\n a = new Uint8Array([7]);\n f() { return this.a[0]; }\n g() { this.a[0]++; }\n}', undefined],
    [
      'class A {\n a = new Uint8Array(1);\n f() { this.a[0] = 257; return this.a[0] | 0; }\n g(a) { this.a = a; }\n}',
      undefined,
    ],
    ['function outer(n) { const M = 255; function f() { return M << 8; } }', 255 << 8],
    ['function outer(n) { let m = 255; m >>= n; function f() { return m << 8; } }', undefined],
    ['function f(n = 3) { return n | 0; }', undefined],
    ['function f(out) { out[0] = 300; return out[0] | 0; }', undefined],
    [
      'function f(b) { const x = new Uint8Array(b), y = new Uint8Array(b); x[0] = 1; y[0] = 2; return x[0]; }',
      undefined,
    ],
    ['function f(x) { let n = 1; try { n = 2; g(); n = 1; } catch {} return n; }', undefined],
    ['function f() { return packUnorm4x8(vec4(1, 0.25, 0, 0.6)); }', 0x990040ff],
    ['import * as d from "x";\nfunction f() { return pack4x8unorm(d.vec4f(1, 0.25, 0, 0.6)); }', 0x990040ff],
    [
      'import { Vector4 } from "x";\nfunction f() { return packUnorm4x8(new Vector4(1, 0.25, 0, 0.6)); }',
      0x990040ff,
    ],
    ['function f() { return packHalf2x16(new Float32Array([1, 2])); }', 0x40003c00],
    ['function f() { return unpackHalf2x16(0x40003c00).y; }', 2],
    ['const packHalf2x16 = () => 5;\nfunction f() { return packHalf2x16([1, 2]); }', 5],
    [
      'function f() { const v = new DataView(new ArrayBuffer(2)); v.setFloat16(0, 1.5); return v.getUint16(0); }',
      0x3e00,
    ],
    ['function f() { return new Uint16Array(new Float16Array([65520]).buffer)[0]; }', 0x7c00],
    ['function f() { return uint(0xabcd).shiftRight(uint(8)).bitAnd(uint(0xf)); }', 0xb],
  ];
  for (const [source, expected] of known)
    it(`${expected ?? 'has no value'}: ${source.replaceAll('\n', '')}`, () => {
      const { value } = returned(source);
      assert.equal(value === undefined ? value : Number(value), expected);
    });

  it('reads an annotated parameter as its type', () => {
    const source = 'function f(d: Int8Array, k: bigint) { return d[0] + Number(k >> 40n); }';
    const given = ({ op, origin }: Term) =>
      op === 'input' ? [200n, 5n << 40n][origin!.parameter!] : undefined;
    assert.equal(replayer(given)(returned(source)), nodeResult(source, 'f(Int8Array.of(200), 5n << 40n)'));
  });

  it('forgets a table at the top level once code that may change it has run', () => {
    const passed = (change: string) =>
      termsOf(`const T = [1]; export const h = () => ${change}; run(); show(T[0] | 0);`).findLast(
        ({ label }) => label?.name === 'show',
      )!;
    assert.equal(passed('T[0]++').value, undefined);
    assert.equal(passed('T[0] + 1').value, 1n);
  });

  for (const [source, name] of [
    ['g({ color: 0xff8800 });', 'color'],
    ['g({ "color": 0xff8800 });', 'color'],
    ['g(<a color={0xff8800} />);', 'color'],
    ['function f(color = 0xff8800) {}', 'color'],
    ['function f({ color = 0xff8800 }) {}', 'color'],
    ['material.color = 0xff8800;', 'color'],
    ['new THREE.Color(0xff8800);', 'Color'],
    ['light.setHex(0xff8800);', 'setHex'],
    ['async function f() { await paint(0xff8800); }', 'paint'],
    ['function f(b) { b.writeUInt32LE(0xff8800, 0); }', 'writeUInt32LE'],
    ['BigInt(0xff8800);', 'BigInt'],
    ['(0xff8800).toString(16);', 'toString'],
  ])
    it(`names the value in ${source}`, () =>
      assert.ok(
        termsOf(source, 'test.tsx').some(({ value, label }) => value === 0xff8800n && label?.name === name),
      ));

  for (const [source, pieces] of [
    ['a = glsl`uint a = ${1 + 1}u;`;', ['uint a = ', 'u;']],
    ['a = x + "uint a;" + "uint b;";', ['uint a;', 'uint b;']],
    ['a = ["uint a;", "uint b;"].join("\\n");', ['uint a;', 'uint b;']],
    ['a = <b code="uint a = 1u;" />;', ['uint a = 1u;']],
    ['function f() { throw new Error("uint a = 1u;"); }', ['uint a = 1u;']],
  ] as const)
    it(`finds the text in ${source}`, () => {
      const texts = tracesOf(source, 'test.tsx').flatMap((trace) => trace.texts);
      assert.deepEqual(
        texts.map(({ operation }) => operation.pieces.map(({ start, end }) => source.slice(start, end))),
        [pieces],
      );
    });

  it('keeps the code around a syntax error', () => {
    const source = 'function f(w) { g(w & 0xf0, (v) => v >> 3 +; if (w & 0x0f) { return w ^ 0x55';
    const constants = termsOf(source).filter(({ op, site }) => op === 'constant' && !site.implicit);
    assert.deepEqual(
      new Set(constants.map(({ site }) => textOf(site))),
      new Set(['0xf0', '3', '0x0f', '0x55']),
    );
  });
});

describe('a script of extreme shape', () => {
  const sum = (count: number) =>
    resultOf(`function f() { return 0${' + 0x00000001'.repeat(count)}; }\n§f();`);

  it('has the right sum for a long chain', () => assert.equal(sum(790), 790));

  it('names a limit for a chain that the parser would cut', () => {
    for (const count of [810, 900, 1300, 12_000]) assert.throws(() => sum(count), LimitError);
  });

  for (const [open, close] of ['()', '[]', ['{a:', '}'], ['w=>', ''], ['~', ''], ['', '.x'], ['`${', '}`']])
    it(`names a limit for 3,000 of ${open}${close}`, () =>
      assert.throws(() => tracesOf(`const a = ${open.repeat(3000)}w${close.repeat(3000)};`), LimitError));

  it('is not read to its end if it is all errors', () => {
    const source = 'a = w & 0xff + "b;\nc = /[d;\n'.repeat(5000);
    const ends = termsOf(source).map(({ site }) => site.end);
    assert.ok(ends.length > 0 && Math.max(...ends) < source.length / 2);
  });
});
