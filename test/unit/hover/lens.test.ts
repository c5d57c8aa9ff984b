import assert from 'node:assert/strict';
import type { Finding } from '../../../src/analysis/findings';
import { ROUNDING } from '../../../src/codec/builtins';
import { MAX_LENSES, lensesFor } from '../../../src/features/lens';
import { mask, number, recovered, value } from './findings';

/** Every line of this text is 20 characters long and starts with an eight-digit literal. */
const TEXT = '0x12345678 0x123456\n'.repeat(1000);
const onLine = (line: number) => ({ start: line * 20, end: line * 20 + 10 });
const GUESS = { evidence: { kind: 'name', name: 'COLOR', at: 0 } } as const;

function titles(findings: Finding[], mode: 'confident' | 'all' = 'confident'): string[] {
  return lensesFor(findings, mode, TEXT, (offset) => Math.floor(offset / 20)).map(
    ({ line, title }) => `${line}: ${title}`,
  );
}

describe('lenses', () => {
  it('give the format and the value', () => {
    assert.deepEqual(titles([value('unorm4x8', 0xff8000ffn)]), ['0: unorm4x8 (1, 0, 0.502, 1)']);
    assert.deepEqual(titles([value('float32', 0x3f7fffffn)]), ['0: float32 0.99999994']);
    assert.deepEqual(titles([value('unorm2x16', 0x0001fffen)]), ['0: unorm2x16 (0.99998474, 0.0000153)']);
    assert.deepEqual(titles([value('half2x16', 0x7e007bffn)]), ['0: half2x16 (65504, NaN)']);
  });

  it('add the word for a pack call', () => {
    const input = { values: [1], rounding: ROUNDING.glsl };
    assert.deepEqual(titles([value('float64', 0x3ff0000000000000n, { on: 'call', input })]), [
      '0: float64 1 = 0x3FF0000000000000',
    ]);
  });

  it('mark a guess, and make one only for eight digits', () => {
    assert.deepEqual(titles([value('unorm4x8', 0xffn, GUESS)]), ['0: unorm4x8 (1, 0, 0, 0) · a guess']);
    assert.deepEqual(titles([value('rgb24', 0xffn, { ...GUESS, start: 11, end: 19 })]), []);
  });

  it('list the fields of a notable layout', () => {
    const findings = [
      recovered('mesh:uint17 bone:uint8 flags:uint7'),
      recovered('lod:uint9 kind:uint7', { ...onLine(1), origin: 'bitFields' }),
      recovered('lo:uint4 hi:uint4', { ...onLine(2), notable: false }),
    ];
    assert.deepEqual(titles(findings), [
      '0: mesh 0–16 · bone 17–24 · flags 25–31',
      '1: lod 0–8 · kind 9–15 · assuming lowest bit first',
    ]);
  });

  it('are one to a line, certain before guessed, and one to a table', () => {
    assert.deepEqual(titles([value('unorm4x8', 0n, GUESS), value('float32', 0n), value('float32', 1n)]), [
      '0: float32 0 · 1 more',
    ]);
    const table = { start: 25, end: 100 };
    assert.deepEqual(titles([2, 3, 4].map((line) => value('float32', 0n, { ...onLine(line), table }))), [
      '1: float32 0 · 2 more',
    ]);
  });

  it('count a call and the literal that it reads once, and open the literal', () => {
    const literal = value('float32', 0n, { start: 5 });
    const lenses = lensesFor([value('float32', 0n, { on: 'call' }), literal], 'confident', TEXT, () => 0);
    assert.deepEqual(lenses, [{ line: 0, title: 'float32 0', finding: literal }]);
  });

  it('are left off masks, bare numbers and names, unless all are asked for', () => {
    const findings = [
      mask(0xff00n),
      number(0xffn, onLine(1)),
      number(7n, { ...onLine(2), use: 'multiplier' }),
      value('float32', 0n, { ...onLine(3), on: 'name' }),
    ];
    assert.deepEqual(titles(findings), []);
    assert.deepEqual(titles(findings, 'all'), [
      '0: bits 8–15 of p',
      '1: 255 · unorm4x8 (1, 0, 0, 0) · a guess',
      '2: 7 · multiplier',
    ]);
  });

  it('stop at a limit, and say so', () => {
    const shown = titles(Array.from({ length: 600 }, (_, line) => value('float32', 0n, onLine(line))));
    assert.equal(shown.length, MAX_LENSES);
    assert.equal(shown.at(-1), '499: float32 0 · limit of 500 lenses reached, 100 not shown');
  });
});
