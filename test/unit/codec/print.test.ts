import assert from 'node:assert/strict';
import fc from 'fast-check';
import { displayColour } from '../../../src/codec/colour';
import { arithmetic, hex, printBitRange, printKind, printVector, shortest } from '../../../src/codec/print';
import { layoutOf, SEED } from './samples';

const single = (bits: number) => new Float32Array(Uint32Array.of(bits).buffer)[0];

describe('printing', () => {
  it('pads words to their width', () => {
    assert.deepEqual(
      [hex(0xff8000ffn, 32), hex(1n, 24), hex(0xabn, 10)],
      ['0xFF8000FF', '0x000001', '0x0AB'],
    );
    assert.deepEqual(
      [printBitRange({ offset: 10, width: 10 }), printBitRange({ offset: 31, width: 1 })],
      ['10–19', '31'],
    );
  });

  it('gives the shortest decimal', () => {
    const cases: [number, string][] = [
      [128 / 255, '0.5019608'],
      [0.1, '0.1'],
      [-1 / 3, '-0.33333334'],
      [65504, '65504'],
      [single(0x7f7fffff), '3.4028235e+38'],
      [2 ** -149, '1e-45'],
      [2 ** -126, '1.1754944e-38'],
      // The nearest decimal of eight digits, 1.2621774e-29, belongs to the float below.
      [2 ** -96, '1.2621775e-29'],
      // Read through a double, 7.038531e-26 gives this float; read directly, the one below.
      [single(0x15ae43fe), '7.0385313e-26'],
      [0, '0'],
      [-0, '-0'],
      [NaN, 'NaN'],
      [-Infinity, '-Infinity'],
    ];
    for (const [value, text] of cases) assert.equal(shortest(value), text);
    assert.equal(shortest(Math.fround(0.1), true), '0.10000000149011612');
  });

  it('reads back as the same f32, and would not with a digit fewer', () => {
    const property = fc.property(fc.float({ noNaN: true, noDefaultInfinity: true }), (value) => {
      const text = shortest(value);
      assert.equal(Math.fround(Number(text)), value);
      const digits = Number(text)
        .toExponential()
        .replace(/e.*|\D/g, '').length;
      if (digits > 1) assert.notEqual(Math.fround(Number(value.toPrecision(digits - 1))), value);
    });
    fc.assert(property, { seed: SEED, numRuns: 5000 });
  });

  it('prints each component at its own precision', () => {
    assert.equal(printVector(layoutOf('unorm4x8'), 0xff8000ffn), '(1, 0, 0.5019608, 1)');
    assert.equal(printVector(layoutOf('float64'), 0x400921fb54442d18n), '3.141592653589793');
    assert.equal(printVector(layoutOf('x:uint64'), 0xffffffffffffffffn), '18446744073709551615');
    assert.equal(printVector(layoutOf('x:uint8*0.1 y:uint8+1000000000'), 0x0103n), '(0.3, 1000000001)');
    assert.equal(printVector(layoutOf('x:sint32*1/65536'), 0x7fffffffn), '32767.99998474121');
    assert.equal(printVector(layoutOf('oct2x8'), 0x817fn), '(0, 0, -1)');
  });

  it('shows the arithmetic of a field', () => {
    const cases: [string, bigint, string][] = [
      ['unorm8', 128n, '128 / 255'],
      ['snorm8', 0xc0n, '-64 / 127'],
      ['snorm8', 0x80n, 'max(-128 / 127, -1)'],
      ['sint8', 200n, '200 - 256'],
      ['sint8*0.5', 200n, '-56 × 0.5'],
      ['unorm10*2-1', 512n, '512 / 1023 × 2 − 1'],
      ['uint10*1/511-1', 512n, '512 / 511 − 1'],
      ['sint16*-3/1024+1/3', 5n, '5 / 1024 × -3 + 1/3'],
      ['uint8*0.7071068', 5n, '5 × 0.7071068'],
      ['srgb8', 188n, 'linear(188 / 255)'],
      ['float16', 0xc200n, '-(1 + 512 / 1024) × 2^1'],
      ['ufloat11', 3n, '(3 / 64) × 2^-14'],
      ['bfloat16', 0xff80n, '-Infinity'],
      ['fp8e4m3', 0x7fn, 'NaN'],
    ];
    for (const [kind, word, text] of cases) {
      const [field] = layoutOf(`x:${kind}`).fields;
      assert.deepEqual([printKind(field), arithmetic(field, word)], [kind, text]);
    }
    const shared = layoutOf('rgb9e5ufloat');
    assert.deepEqual(
      shared.fields.map((field) => arithmetic(field, 0x999320c8n, shared)),
      ['200 × 2^-5', '400 × 2^-5', '100 × 2^-5', '2^(19 - 24)'],
    );
  });
});

describe('display colours', () => {
  const bytes = (text: string, word: bigint, exposure?: number) =>
    displayColour(layoutOf(text), word, exposure)?.map((channel) => Math.round(channel * 255));

  it('shows unorm and sRGB codes as they are stored', () => {
    assert.deepEqual(bytes('bgra8unorm', 0x80e67e22n), [0xe6, 0x7e, 0x22, 0x80]);
    assert.deepEqual(bytes('bgra8unorm-srgb', 0x80e67e22n), [0xe6, 0x7e, 0x22, 0x80]);
    assert.deepEqual(bytes('id:uint8 blue:unorm8 green:unorm8 red:unorm8', 0x01020304n), [1, 2, 3, 255]);
  });

  it('encodes, exposes and clamps linear light', () => {
    assert.deepEqual(bytes('rg11b10ufloat', 0x702003c0n), [255, 255, 188, 255]);
    assert.deepEqual(bytes('rgb9e5ufloat', 0x84020100n, 0.5), [188, 188, 188, 255]);
    assert.deepEqual(bytes('half4x16', 0x3c007c00bc007e00n), [0, 0, 255, 255]);
  });

  it('has none for other data', () => {
    for (const id of ['snorm4x8', 'rgb10a2uint', 'half2x16', 'oct2x16'])
      assert.equal(bytes(id, 1n), undefined);
  });
});
