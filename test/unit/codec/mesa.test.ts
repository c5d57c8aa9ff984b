import assert from 'node:assert/strict';
import { format, type FormatId } from '../../../src/codec/catalogue';
import { decode } from '../../../src/codec/decode';
import { encode } from '../../../src/codec/encode';
import vectors from '../../data/mesa-vectors.json';

type Floats = (number | string)[];

const BUILTINS = {
  Unorm4x8: 'unorm4x8',
  Snorm4x8: 'snorm4x8',
  Unorm2x16: 'unorm2x16',
  Snorm2x16: 'snorm2x16',
  Half2x16: 'half2x16',
} as const;

const TEXTURES: Record<string, FormatId> = {
  'RGBA8, BGRA, UNSIGNED_BYTE': 'bgra8unorm',
  'RGB10_A2, RGBA, UNSIGNED_INT_2_10_10_10_REV': 'rgb10a2unorm',
  'R11F_G11F_B10F, RGB, UNSIGNED_INT_10F_11F_11F_REV': 'rg11b10ufloat',
  'RGB9_E5, RGB, UNSIGNED_INT_5_9_9_9_REV': 'rgb9e5ufloat',
  'RGB565, RGB, UNSIGNED_SHORT_5_6_5': 'rgb565',
  'RGBA4, RGBA, UNSIGNED_SHORT_4_4_4_4': 'rgba4444',
  'RGB5_A1, RGBA, UNSIGNED_SHORT_5_5_5_1': 'rgba5551',
};

const tables = new Map<string, unknown>(Object.entries(vectors).filter(([name]) => name !== 'source'));

function rows<Input, Output>(name: string) {
  const found = tables.get(name) as [Input, Output][];
  assert.equal(found.length, 256);
  return found;
}

const singles = (values: Floats) => values.map((value) => Math.fround(Number(value)));
const ordinal = (value: number) => new Int32Array(Float32Array.of(value).buffer)[0];

describe('Mesa reference vectors', () => {
  it('are all covered here', () => {
    assert.equal(tables.size, Object.keys(BUILTINS).length * 2 + Object.keys(TEXTURES).length + 1);
  });

  for (const [name, id] of Object.entries(BUILTINS)) {
    it(`pack${name} and unpack${name} match exactly`, () => {
      for (const [input, word] of rows<Floats, string>(`pack${name}`)) {
        assert.equal(encode(format(id), singles(input)), BigInt(word), String(input));
      }
      for (const [word, output] of rows<string, Floats>(`unpack${name}`)) {
        assert.deepEqual(decode(format(id), BigInt(word)), singles(output), word);
      }
    });
  }

  it('unpackDouble2x32 matches exactly', () => {
    for (const [input, [low, high]] of rows<number | string, string[]>('unpackDouble2x32')) {
      const word = (BigInt(high) << 32n) | BigInt(low);
      assert.equal(encode(format('float64'), [Number(input)]), word);
      assert.deepEqual(decode(format('float64'), word), [Number(input)]);
    }
  });

  for (const [name, id] of Object.entries(TEXTURES)) {
    const allowed = id.endsWith('ufloat') ? 0 : 1;
    it(`${id} matches a texel fetch within ${allowed} ULP`, () => {
      for (const [word, output] of rows<string, Floats>(`texelFetch ${name}`)) {
        const ours = decode(format(id), BigInt(word));
        assert.equal(ours.length, output.length);
        singles(output).forEach((expected, index) => {
          const close = Math.abs(ordinal(ours[index]) - ordinal(expected)) <= allowed;
          assert.ok(Object.is(ours[index], expected) || close, `${word}: ${ours[index]} is not ${expected}`);
        });
      }
    });
  }
});
