import assert from 'node:assert/strict';
import fc from 'fast-check';
import { ROUNDING } from '../../../src/codec/builtins';
import { format, formats } from '../../../src/codec/catalogue';
import { decode, decodeField, fieldBits, fieldCode, withFieldBits } from '../../../src/codec/decode';
import { encode, encodeField, otherEncoding } from '../../../src/codec/encode';
import type { Field } from '../../../src/codec/layout';
import { layoutOf, sampleLayoutTexts, sampleWords, SEED } from './samples';

/** Every code comes back, except that an snorm has two codes for -1 and a float many for NaN. */
function assertRoundTrip(field: Field, word: bigint) {
  const value = decodeField(field, word);
  const bits = fieldBits(field, word);
  const back = encodeField(field, value);
  if (Number.isNaN(value)) assert.equal(decodeField({ ...field, offset: 0 }, back), NaN);
  else if (field.kind === 'snorm' && bits === 1n << BigInt(field.width - 1)) assert.equal(back, bits + 1n);
  else if (back !== bits) assert.fail(`${JSON.stringify(field)}: ${bits} came back as ${back}`);
}

describe('encode and decode', () => {
  const examples: [string, number[], bigint][] = [
    ['unorm4x8', [1, 0, 0.5, 1], 0xff8000ffn],
    ['unorm4x8', [NaN, -Infinity, Infinity, 1e-40], 0x00ff0000n],
    ['snorm4x8', [1, 0, -1, -7], 0x8181007fn],
    ['uint4x8', [1, 300, -4, 255], 0xff00ff01n],
    ['sint4x8', [-1, 300, -300, 5], 0x05807fffn],
    ['half2x16', [1, -2], 0xc0003c00n],
    ['float64', [1], 0x3ff0000000000000n],
    ['bgra8unorm', [1, 0.2, 0, 0.4], 0x66ff3300n],
    ['rgba32', [1, 0.2, 0, 0.4], 0xff330066n],
    ['rgb24', [1, 0.2, 0], 0xff3300n],
    ['rgba8unorm-srgb', [0.5, 0, 1, 0.5], 0x80ff00bcn],
    ['bgra8unorm-srgb', [0.5, NaN, 1, 0.5], 0x80bc00ffn],
    ['rgb10a2snorm', [-1, 0, 1, -1], 0xdff00201n],
    ['rg11b10ufloat', [1, 2, 0.5], 0x702003c0n],
    ['rgb9e5ufloat', [6.25, 12.5, 3.125], 0x999320c8n],
    ['rgb9e5ufloat', [1, 1, 1], 0x84020100n],
    ['rgb9e5ufloat', [0.9995, 0, 0], 0x80000100n],
    ['rgb9e5ufloat', [1e9, Infinity, 65408], 0xffffffffn],
    ['rgb9e5ufloat', [NaN, -1, 0], 0n],
    ['rgb565', [1, 0, 0], 0xf800n],
    ['bgr565', [1, 0, 0], 0x001fn],
    ['oct2x16', [0, 0, 1], 0n],
    ['oct2x16', [0, 0, -1], 0x7fff7fffn],
    ['oct2x8', [-3, 0, 0], 0x0081n],
    ['oct2x8', [1, -1, -2], 0xa15fn],
    ['oct2x8', [0, 0, 0], 0n],
    ['depth24stencil8', [1, 0x12], 0x12ffffffn],
    ['stencil8depth24', [0x12, 1], 0xffffff12n],
    ['half4x16', [1, 2, 0.5, -0], 0x8000380040003c00n],
    ['x:sint16*1/256', [-1.5], 0xfe80n],
    ['x:unorm10*2-1', [1], 0x3ffn],
    ['x:uint8*-0.5+10', [7], 6n],
    ['x:unorm64', [1], 0xffffffffffffffffn],
    ['x:unorm64', [0.25], 0x4000000000000000n],
    ['x:snorm64', [-1], 0x8000000000000001n],
    ['x:uint64', [Infinity], 0xffffffffffffffffn],
    ['x:sint64', [-1e30], 0x8000000000000000n],
  ];
  for (const [text, values, word] of examples) {
    it(`packs (${values.join(', ')}) as ${text}`, () => assert.equal(encode(layoutOf(text), values), word));
  }

  it('reads both most negative snorm codes as -1', () => {
    assert.deepEqual(decode(format('snorm4x8'), 0x7f008180n), [-1, -1, 0, 1]);
    assert.deepEqual(
      [0n, 1n, 2n, 3n].map((code) => decode(format('rgb10a2snorm'), code << 30n)[3]),
      [0, 1, -1, -1],
    );
  });

  it('decodes sRGB code 128 to 0.215861', () => {
    assert.equal(decode(format('rgba8unorm-srgb'), 128n)[0].toFixed(6), '0.215861');
  });

  it('keeps 64-bit integers exact', () => {
    const layout = layoutOf('x:sint64');
    assert.equal(encode(layout, [-9007199254740993n]), 0xffdfffffffffffffn);
    assert.equal(fieldCode(layout.fields[0], 0xffdfffffffffffffn), -9007199254740993n);
  });

  it('replaces one field and leaves the rest', () => {
    assert.equal(withFieldBits({ offset: 8, width: 8 }, 0xaabbccddn, -2n), 0xaabbfeddn);
  });

  it("rounds by each language's rule", () => {
    const codes = (id: 'unorm4x8' | 'snorm4x8' | 'float16', value: number) =>
      (['glsl', 'wgsl', 'hlsl', 'glm'] as const).map((language) =>
        Number(encode(format(id), [value], ROUNDING[language])),
      );
    assert.deepEqual(codes('snorm4x8', -0.5), [0xc0, 0xc1, 0xc0, 0xc0]);
    assert.deepEqual(codes('unorm4x8', 0.3), [76, 77, 76, 77]);
    assert.deepEqual(codes('unorm4x8', 0.7), [178, 178, 178, 179]);
    assert.deepEqual(codes('unorm4x8', 0.9), [230, 229, 230, 230]);
    assert.deepEqual(codes('float16', 0.3), [0x34cd, 0x34cd, 0x34cc, 0x34cd]);
    assert.deepEqual(codes('float16', 1 + 2 ** -11), [0x3c00, 0x3c00, 0x3c00, 0x3c01]);
    assert.deepEqual(codes('float16', 70000), [0x7c00, 0x7c00, 0x7bff, 0x7c00]);
    assert.equal(encode(format('float32'), [0.1], ROUNDING.hlsl), 0x3dcccccdn);
  });

  it("follows WGSL's formula on the exact product", () => {
    const property = fc.property(fc.integer({ min: -40_000, max: 40_000 }), (n) => {
      const value = Math.fround((n + 0.5) / 32767);
      const expected = Math.floor(0.5 + 32767 * Math.min(1, Math.max(-1, value))) & 0xffff;
      assert.equal(encode(format('snorm2x16'), [value], ROUNDING.wgsl), BigInt(expected));
    });
    fc.assert(property, { seed: SEED, numRuns: 2000 });
  });

  it('gives the other result for a tie or an overflow, and for nothing else', () => {
    const other = (text: string, values: number[], language: keyof typeof ROUNDING = 'glsl') =>
      otherEncoding(layoutOf(text), values, ROUNDING[language]);
    assert.deepEqual(other('snorm4x8', [-0.5, 0.5]), { word: 0x40c1n, cause: 'tie' });
    assert.deepEqual(other('snorm4x8', [-0.5], 'wgsl'), { word: 0xc0n, cause: 'tie' });
    assert.deepEqual(other('unorm4x8', [0.7]), { word: 179n, cause: 'tie' });
    assert.deepEqual(other('float16', [-1 - 2 ** -11]), { word: 0xbc01n, cause: 'tie' });
    assert.deepEqual(other('half2x16', [1, 70000]), { word: 0x7bff3c00n, cause: 'overflow' });
    assert.deepEqual(other('float16', [-70000], 'hlsl'), { word: 0xfc00n, cause: 'overflow' });
    assert.deepEqual(other('rg11b10ufloat', [1e6, -1e6]), { word: 0x7c0n, cause: 'overflow' });
    assert.deepEqual(other('fp8e4m3', [1000]), { word: 0x7en, cause: 'overflow' });
    assert.equal(other('unorm4x8', [1, 0, 0.5, 1]), undefined, 'every rule takes 127.5 to 128');
    for (const value of [0, 0.3, 65504, Infinity, -Infinity, NaN]) {
      for (const language of ['glsl', 'hlsl'] as const)
        assert.equal(other('float16', [value], language), undefined);
    }
    for (const value of [Infinity, NaN, -5, 0]) assert.equal(other('x:ufloat11', [value]), undefined);
    assert.equal(other('unorm4x8', [0.2, 7, NaN, -1]), undefined);
    assert.equal(other('float32', [1e39]), undefined);
  });

  for (const layout of formats().filter(({ step }) => !step)) {
    const every = layout.width <= 16;
    it(`round-trips ${every ? 'every word' : 'every code of each small field'} of ${layout.id}`, () => {
      const distinct = new Map(layout.fields.map((field) => [field.kind + field.width, field]));
      for (const field of every ? layout.fields : distinct.values()) {
        const codes = field.width > 16 ? sampleWords(field.width, 5000) : Array(2 ** field.width).keys();
        for (const code of codes) assertRoundTrip(field, BigInt(code) << BigInt(field.offset));
      }
      for (const sample of every ? Array(2 ** layout.width).keys() : sampleWords(layout.width, 200)) {
        const values = decode(layout, BigInt(sample));
        assert.deepEqual(decode(layout, encode(layout, values)), values);
      }
    });
  }

  it('decodes every 8- and 16-bit norm code to the nearest f32', () => {
    for (const bits of [8, 16]) {
      const [unorm, snorm] = layoutOf(`x:unorm${bits} y:snorm${bits}`).fields;
      for (let code = 0; code < 2 ** bits; code++) {
        const signed = (code << (32 - bits)) >> (32 - bits);
        assert.equal(decodeField(unorm, BigInt(code)), Math.fround(code / (2 ** bits - 1)));
        assert.equal(
          decodeField(snorm, BigInt(code) << BigInt(bits)),
          Math.fround(Math.max(signed / (2 ** (bits - 1) - 1), -1)),
        );
      }
    }
  });

  it('round-trips the fields of random layouts, as far as a double tells their codes apart', () => {
    for (const layout of sampleLayoutTexts(300).map((text) => layoutOf(text))) {
      for (const word of sampleWords(layout.width, 20)) {
        for (const field of layout.fields) if (field.width <= 40) assertRoundTrip(field, word);
      }
    }
  });

  it('round-trips the colours of rgb9e5', () => {
    for (const word of sampleWords(32, 5000)) {
      const colour = decode(format('rgb9e5ufloat'), word);
      assert.deepEqual(decode(format('rgb9e5ufloat'), encode(format('rgb9e5ufloat'), colour)), colour);
    }
  });

  it('decodes every oct2x8 word, and a sample of oct2x16, to a unit vector that encodes back to itself', () => {
    for (const [id, words] of [
      ['oct2x8', Array(65536).keys()],
      ['oct2x16', sampleWords(32, 5000)],
    ] as const) {
      for (const word of words) {
        const normal = decode(format(id), BigInt(word));
        assert.ok(Math.abs(Math.hypot(...normal) - 1) < 2e-7);
        assert.deepEqual(decode(format(id), encode(format(id), normal)), normal);
      }
    }
  });
});
