import assert from 'node:assert/strict';
import fc from 'fast-check';
import { decodeField } from '../../../src/codec/decode';
import type { Field, Layout } from '../../../src/codec/layout';
import { parseLayout } from '../../../src/codec/layoutText';

export const SEED = 20_260_104;

export function layoutOf(text: string, named?: Record<string, unknown>): Layout {
  const parsed = parseLayout(text, named);
  assert.ok('layouts' in parsed, `${text}: ${JSON.stringify(parsed)}`);
  assert.equal(parsed.layouts.length, 1, text);
  return parsed.layouts[0];
}

const FLOATS = Object.entries({
  float16: 16,
  float32: 32,
  ufloat10: 10,
  ufloat11: 11,
  bfloat16: 16,
  fp8e4m3: 8,
  fp8e5m2: 8,
});

const width = fc.oneof(
  { arbitrary: fc.integer({ min: 2, max: 12 }), weight: 6 },
  { arbitrary: fc.integer({ min: 13, max: 32 }), weight: 3 },
  { arbitrary: fc.integer({ min: 33, max: 64 }), weight: 1 },
);
const scaling = fc.constantFrom('', '', '', '', '*2-1', '*1/256', '*-3.5+0.25', '-128', '*0.001');
const integer = fc
  .tuple(fc.constantFrom('uint', 'sint', 'unorm', 'snorm', 'srgb'), width, scaling)
  .map(([kind, bits, scale]): [string, number] => [`${kind}${bits}${scale}`, bits]);
const gap = fc.integer({ min: 1, max: 9 }).map((bits): [string, number] => ['', bits]);
const part = fc.oneof(
  { arbitrary: integer, weight: 5 },
  { arbitrary: fc.constantFrom(...FLOATS), weight: 2 },
  gap,
);
const names = fc.constantFrom('xyzwijk', 'bgrauvq', 'pqstuvk');

/** Layout text of every kind of field, with gaps, in words of every size. */
export const layoutText = fc
  .tuple(fc.array(part, { minLength: 1, maxLength: 7 }), names, fc.constantFrom(16, 32, 32, 64, 64))
  .map(([parts, letters, limit]) => {
    let used = 0;
    const fitting = parts.filter(([, bits]) => used + bits <= limit && (used += bits));
    return fitting.map(([kind, bits], index) => (kind ? `${letters[index]}:${kind}` : `_:${bits}`)).join(' ');
  })
  .filter((text) => /[a-z]:/.test(text));

/** The corners that random layouts seldom reach. */
const AWKWARD = [
  'x:uint64',
  'x:sint64',
  'x:unorm64',
  'x:snorm64',
  'x:uint32 y:sint32',
  'x:unorm32 y:snorm32',
  'x:unorm25 y:snorm25 z:uint14*0.5',
  'k:sint7 big:sint40 tail:sint17',
  'k:uint1 big:uint63',
  'k:sint1 big:snorm33*2-1 on:unorm1',
  '_:16 x:float32 y:float16',
  '_:24 x:float16 y:snorm24',
  '_:20 x:sint32 y:uint12',
  '_:31 x:sint33*0.25',
  'u:unorm16 v:unorm16',
  'mesh:uint8 bone:uint8 flags:uint8 lod:uint8',
  'y:float16 x:float16 b:unorm8 g:unorm8 r:unorm8 a:unorm8',
  'w:snorm16 z:snorm16 y:snorm16 x:snorm16',
];

export function sampleLayoutTexts(count: number): string[] {
  return [...AWKWARD, ...fc.sample(layoutText, { seed: SEED, numRuns: count, unbiased: true })];
}

/** Random words, after those with no bit, every bit and each single bit set. */
export function sampleWords(bits: number, count: number): bigint[] {
  const max = (1n << BigInt(bits)) - 1n;
  const singles = Array.from({ length: bits }, (_, bit) => 1n << BigInt(bit));
  return [
    0n,
    max,
    ...singles,
    ...fc.sample(fc.bigInt(0n, max), { seed: SEED, numRuns: count, unbiased: true }),
  ];
}

/** Inputs for a field: the values of codes, points between and midway between them, and values out of range. */
export function sampleValues(field: Field, count: number): number[] {
  const lowest = { ...field, offset: 0 };
  const near = sampleWords(field.width, count).flatMap((code) => {
    const [own, next] = [code, code + 1n].map((bits) => decodeField(lowest, bits));
    return [own, (own + next) / 2, own + (next - own) * 0.3];
  });
  return [0, -0, 0.5, -0.5, 0.3, 0.7, 0.9, 1, -1, 2, -2, 65520, 1e30, -1e30, ...near.filter(Number.isFinite)];
}
