import assert from 'node:assert/strict';
import { getFloat16, setFloat16 } from '@petamoriken/float16';
import { format, formats, type FormatId } from '../../../src/codec/catalogue';
import { fieldBits } from '../../../src/codec/decode';
import { describeBehaviours } from '../../../src/gpu/behaviours';
import { VectorList, WordList } from '../../../src/gpu/lanes';
import { reportToMarkdown } from '../../../src/gpu/markdown';
import { routesFor } from '../../../src/gpu/routes';
import { tally } from '../../../src/gpu/sweep';
import { vectorsToEncode, wordsToDecode } from '../../../src/gpu/sweepInputs';
import { decodingTrial, encodingTrial, type Trial } from '../../../src/gpu/trial';
import { layoutOf } from '../codec/samples';
import { routeOf, stepped } from './readBack';

/** A model of a GPU's built-ins, written without the codec. */
interface Model {
  round: (product: number, bits: number) => number;
  divide: (code: number, max: number) => number;
  toHalf: (value: number) => number;
  flushes: boolean;
}

const view = new DataView(new ArrayBuffer(4));
const halfValue = (bits: number) => (view.setUint16(0, bits), getFloat16(view, 0));
const singleValue = (bits: number) => (view.setUint32(0, bits), view.getFloat32(0));
const nearestHalf = (value: number) => (setFloat16(view, 0, value), view.getUint16(0));
const truncatedHalf = (value: number) =>
  nearestHalf(value) - Number(Math.abs(halfValue(nearestHalf(value))) > Math.abs(value));
const toEven = (value: number) =>
  Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);

const COMMON: Model = {
  round: (product) => toEven(Math.fround(product)),
  divide: (code, max) => code / max,
  toHalf: nearestHalf,
  flushes: false,
};

function simulate({ round, divide, toHalf, flushes }: Model): Trial[] {
  const flush = (value: number, normal: number) => (flushes && Math.abs(value) < normal ? 0 : value);
  const norm = (id: FormatId, max: number, min: number, bits: number) =>
    [
      id,
      bits,
      (value: number) => round(Math.min(Math.max(value, min), 1) * max, bits),
      (code: number) => Math.max(divide(min ? (code << -bits) >> -bits : code, max), -1),
    ] as const;
  const builtins = [
    norm('unorm4x8', 255, 0, 8),
    norm('snorm4x8', 127, -1, 8),
    norm('unorm2x16', 65535, 0, 16),
    norm('snorm2x16', 32767, -1, 16),
    [
      'half2x16',
      16,
      (value: number) => toHalf(flush(value, 2 ** -14)),
      (code: number) => flush(halfValue(code), 2 ** -14),
    ],
    [
      'float32',
      32,
      (value: number) => (view.setFloat32(0, value), view.getUint32(0)),
      (code: number) => flush(singleValue(code), 2 ** -126),
    ],
  ] as const;
  return builtins.flatMap(([id, bits, pack, unpack]) => {
    const layout = format(id);
    const [words, vectors] = [wordsToDecode(layout), vectorsToEncode(layout, false)];
    const [unpacked, packed] = [new VectorList(layout, words.count), new WordList(layout, vectors.count)];
    const mask = 2 ** bits - 1;
    for (let lane = 0; lane < 32 / bits; lane++) {
      for (let item = 0; item < words.count; item++) {
        unpacked.set(item, lane, unpack((words.data[item] >>> (lane * bits)) & mask));
      }
      for (let item = 0; item < vectors.count; item++) {
        packed.data[item] |= (pack(vectors.float(item, lane)) & mask) << (lane * bits);
      }
    }
    return [
      decodingTrial(layout, routeOf(layout, 'decode'), words, unpacked),
      encodingTrial(layout, routeOf(layout, 'encode'), vectors, packed),
    ];
  });
}

function study(changes: Partial<Model>) {
  const trials = simulate({ ...COMMON, ...changes });
  const routes = trials.map(tally);
  const behaviours = describeBehaviours(trials);
  const about = (topic: string) =>
    behaviours
      .filter((found) => found.topic === topic)
      .map(({ text }) => text)
      .join('\n');
  const total = (verdict: 'tie' | 'mismatch') => routes.reduce((sum, { counts }) => sum + counts[verdict], 0);
  return { routes, behaviours, about, ties: total('tie'), mismatches: total('mismatch') };
}

describe('GPU sweep: what it says of modelled GPUs', () => {
  it('describes one that rounds as the CPU does', () => {
    const { about, ties, mismatches } = study({});
    assert.deepEqual([ties, mismatches], [0, 0]);
    assert.match(about('Tie rule'), /^Rounds the product to f32, and takes ties to even, in all [\d,]+ ties/);
    assert.match(about('Half rounding'), /^Rounds to nearest even/);
    assert.match(about('Half overflow'), /^Overflows to infinity: 65520 gives Infinity \(0x7C00\)/);
    assert.equal(about('Subnormal halves, packed'), 'pack2x16float does not flush subnormals.');
    assert.equal(about('Normalised decoding'), 'unpack4x8unorm gives the nearest f32 for all 256 codes.');
  });

  it("passes one that follows WGSL's formula, and multiplies by a reciprocal", () => {
    const { about, behaviours, ties, mismatches } = study({
      round: (product) => Math.floor(product + 0.5),
      divide: (code, max) => code * Math.fround(1 / max),
    });
    assert.ok(ties > 0);
    assert.equal(mismatches, 0);
    assert.match(about('Tie rule'), /^Keeps the exact product, and takes ties upward, in/);
    assert.match(about('Normalised decoding'), /126 of 256 codes/);
    const { layout, ...example } = behaviours[0].example!;
    assert.equal(layout.id, 'snorm4x8');
    assert.deepEqual(example, {
      word: '0x000000C0',
      vector: ['-0.5', '0', '0', '0'],
      verdict: 'tie',
      text: '(-0.5, 0, 0, 0) gives 0x000000C1 on the GPU and 0x000000C0 on the CPU',
    });
  });

  it('passes one that takes ties away, truncates halves, flushes, and is 3 ULP out', () => {
    const { about, routes, mismatches } = study({
      round: (product) => Math.sign(product) * Math.round(Math.abs(Math.fround(product))),
      divide: (code, max) => code && stepped(code / max, -3),
      toHalf: truncatedHalf,
      flushes: true,
    });
    assert.equal(mismatches, 0);
    assert.equal(Math.max(...routes.map(({ worstUlp }) => worstUlp)), 3);
    assert.match(about('Tie rule'), /^Rounds the product to f32, and takes ties away from zero, in/);
    assert.match(about('Half rounding'), /^Rounds toward zero/);
    assert.match(about('Half overflow'), /^Saturates at 65504/);
    assert.equal(about('Subnormal halves, packed'), 'pack2x16float flushes subnormals to zero.');
    assert.equal(about('Subnormal halves, unpacked'), 'unpack2x16float flushes subnormals to zero.');
    assert.equal(about('Subnormal floats'), 'bitcast<f32> flushes subnormals to zero.');
  });

  it('names both rules where its ties cannot tell them apart', () => {
    const { about, mismatches } = study({ round: toEven });
    assert.equal(mismatches, 0);
    assert.match(
      about('Tie rule'),
      /^Keeps the exact product, and takes ties to even or ties away from zero/,
    );
  });

  it('gives each rule where the built-ins differ', () => {
    const { about } = study({
      round: (product, bits) => (bits === 8 ? toEven : Math.round)(Math.fround(product)),
    });
    const [bytes, shorts] = about('Tie rule').split('\n');
    assert.match(bytes, /ties to even, .* pack4x8unorm and pack4x8snorm\.$/);
    assert.match(shorts, /ties upward.* pack2x16unorm and pack2x16snorm\.$/);
  });

  it('fails one that truncates, and claims no rule for it', () => {
    const { about, routes, mismatches } = study({
      round: Math.trunc,
      divide: (code, max) => code / (max + 1),
    });
    assert.ok(mismatches > 100_000);
    assert.match(
      about('Tie rule'),
      /^Follows no common rule: of [\d,]+ ties given to pack4x8unorm, .* went up/,
    );
    assert.deepEqual(
      routes.slice(0, 8).map(({ example }) => example?.verdict),
      Array(8).fill('mismatch'),
    );
  });
});

describe('GPU sweep: inputs', () => {
  it('decodes every code of every field of 16 bits or fewer, in every place', () => {
    for (const layout of formats()) {
      const list = wordsToDecode(layout);
      const words = Array.from({ length: list.count }, (_, item) => list.get(item));
      assert.ok(
        words.every((word) => word >> BigInt(layout.width) === 0n),
        layout.id,
      );
      if (layout.width <= 16) assert.equal(new Set(words).size, 2 ** layout.width, layout.id);
      for (const field of layout.fields.filter(({ width }) => width <= 16)) {
        const codes = new Set(words.map((word) => Number(fieldBits(field, word))));
        assert.equal(codes.size, 2 ** field.width, `${layout.id} ${field.name}`);
      }
    }
  });

  it('gives a built-in every tie', () => {
    const values = (id: FormatId) => {
      const list = vectorsToEncode(format(id), true);
      return new Set(Array.from({ length: list.count }, (_, item) => list.vector(item)).flat());
    };
    const [unorms, halves] = [values('unorm2x16'), values('half2x16')];
    for (let code = 0; code < 65535; code++) assert.ok(unorms.has(Math.fround((code + 0.5) / 65535)));
    for (let code = 0; code < 0x7bff; code++) {
      const middle = (halfValue(code) + halfValue(code + 1)) / 2;
      assert.ok(halves.has(middle) && halves.has(-middle));
    }
  });

  it('is the same on every run', () => {
    assert.deepEqual(wordsToDecode(format('float32')).data, wordsToDecode(format('float32')).data);
  });
});

describe('GPU routes', () => {
  const labels = (text: string) =>
    (['decode', 'encode'] as const).map((direction) =>
      routesFor(layoutOf(text), direction)
        .map(({ summary }) => summary.label)
        .join(', '),
    );

  it('puts the most independent first', () => {
    assert.deepEqual(labels('uint4x8'), [
      'built-in unpack4xU8, texture load rgba8uint, generated WGSL',
      'built-in pack4xU8Clamp, storage write rgba8uint, generated WGSL',
    ]);
    assert.deepEqual(labels('snorm4x16'), [
      'texture load rgba16snorm, vertex fetch snorm16x4, generated WGSL',
      'storage write rgba16snorm, render rgba16snorm, generated WGSL',
    ]);
    assert.deepEqual(labels('rgb9e5ufloat'), ['texture load rgb9e5ufloat, generated WGSL', 'generated WGSL']);
    assert.deepEqual(labels('float64'), ['emulated f64', 'emulated f64']);
  });

  it("runs generated code for a user's layout, even one that equals a format or borrows its id", () => {
    assert.deepEqual(labels('a:uint8 b:uint8 c:uint8 d:uint8'), ['generated WGSL', 'generated WGSL']);
    assert.equal(routesFor({ ...layoutOf('x:uint5'), id: 'unorm4x8' }, 'decode').length, 1);
  });
});

describe('GPU report as Markdown', () => {
  it('has the totals, the findings, a row for each route and every kind of mismatch, all as text', () => {
    const { routes, behaviours } = study({ divide: (code, max) => code / (max + 1) });
    const markdown = reportToMarkdown({
      adapter: { name: 'acme | <img src=x>\n[a](b) @all', software: false },
      summary: '9 checks, 2 mismatches',
      checks: 9,
      counts: routes[0].counts,
      behaviours,
      formats: [
        { id: 'unorm4x8', routes: routes.slice(0, 1) },
        {
          id: 'float32',
          routes: [
            {
              ...routes[10],
              counts: { exact: 1200, tie: 0, 'within tolerance': 3, unspecified: 4, mismatch: 0 },
            },
          ],
        },
      ],
    });
    const lines = markdown.split('\n');
    assert.ok(lines.includes('**9 checks, 2 mismatches**'));
    assert.ok(lines.includes(String.raw`Adapter: acme \| \<img src=x\> \[a\](b) \@all`));
    assert.ok(
      lines.includes('| `float32` | decode | built-in bitcast\\<f32\\> | 1,200 | 0 | 3 | 4 | 0 | 0 |'),
    );
    assert.match(
      markdown,
      /## Mismatches\n\n- built-in unpack4x8unorm: `unorm4x8` 0x\w{8} gives .* on the CPU\n\n/,
    );
    assert.match(markdown, /- \*\*Tie rule\.\*\* .*ties to even/);
  });
});
