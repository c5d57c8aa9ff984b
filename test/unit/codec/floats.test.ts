import assert from 'node:assert/strict';
import { getFloat16, setFloat16 } from '@petamoriken/float16';
import fc from 'fast-check';
import {
  BF16,
  decodeFloat,
  E4M3,
  E5M2,
  encodeFloat,
  F16,
  F32,
  F64,
  floatFormatOf,
  floatParts,
  largestFiniteBits,
  UF10,
  UF11,
} from '../../../src/codec/floats';
import { SEED } from './samples';

const view = new DataView(new ArrayBuffer(8));

function half(bits: number) {
  view.setUint16(0, bits);
  return getFloat16(view, 0);
}

function nextDouble(value: number, step: bigint) {
  view.setFloat64(0, value);
  view.setBigUint64(0, view.getBigUint64(0) + step);
  return view.getFloat64(0);
}

describe('floats', () => {
  it('decodes every half as @petamoriken/float16 does, and the formats cut from a half or an f32', () => {
    for (let bits = 0; bits < 0x10000; bits++) {
      assert.equal(decodeFloat(BigInt(bits), F16), half(bits));
      view.setUint32(0, bits << 16);
      assert.equal(decodeFloat(BigInt(bits), BF16), view.getFloat32(0));
      if (bits < 0x800) assert.equal(decodeFloat(BigInt(bits), UF11), half(bits << 4));
      if (bits < 0x400) assert.equal(decodeFloat(BigInt(bits), UF10), half(bits << 5));
      if (bits < 0x100) assert.equal(decodeFloat(BigInt(bits), E5M2), half(bits << 8));
    }
  });

  it('encodes halves as @petamoriken/float16 does', () => {
    const inRange = fc.integer().map((n) => n * 2 ** (-14 - (n & 31)));
    const property = fc.property(fc.oneof(fc.double({ noNaN: true }), inRange), (value) => {
      setFloat16(view, 0, value);
      assert.equal(encodeFloat(value, F16), BigInt(view.getUint16(0)));
    });
    fc.assert(property, { seed: SEED, numRuns: 10_000 });
  });

  it('agrees with the machine on f32 and f64', () => {
    const inRange = fc
      .tuple(fc.maxSafeInteger(), fc.integer({ min: -210, max: 80 }))
      .map(([n, e]) => n * 2 ** e);
    const property = fc.property(fc.oneof(fc.double({ noNaN: true }), inRange), (value) => {
      view.setFloat32(0, value);
      assert.equal(encodeFloat(value, F32), BigInt(view.getUint32(0)));
      assert.equal(decodeFloat(BigInt(view.getUint32(0)), F32), Math.fround(value));
      view.setFloat64(0, value);
      assert.equal(encodeFloat(value, F64), view.getBigUint64(0));
      assert.equal(decodeFloat(view.getBigUint64(0), F64), value);
    });
    fc.assert(property, { seed: SEED, numRuns: 10_000 });
  });

  it('encodes the doubles at and around every power of two', () => {
    for (let exponent = 0n; exponent < 0x7ffn; exponent++) {
      for (const fraction of [0n, 1n, (1n << 52n) - 1n]) {
        view.setBigUint64(0, (exponent << 52n) | fraction);
        assert.equal(encodeFloat(view.getFloat64(0), F64), view.getBigUint64(0));
        assert.equal(decodeFloat(view.getBigUint64(0), F64), view.getFloat64(0));
      }
    }
  });

  for (const [name, format] of Object.entries({ F16, BF16, UF11, UF10, E4M3, E5M2 })) {
    it(`rounds once, at and beside every midpoint of ${name}`, () => {
      for (let bits = 0n; bits < largestFiniteBits(format); bits++) {
        const middle = (decodeFloat(bits, format) + decodeFloat(bits + 1n, format)) / 2;
        assert.equal(encodeFloat(middle, format), bits + (bits % 2n));
        assert.equal(encodeFloat(middle, format, 'away'), bits + 1n);
        assert.equal(encodeFloat(nextDouble(middle, 1n), format), bits + 1n);
        assert.equal(encodeFloat(nextDouble(middle, -1n), format), bits);
        assert.equal(encodeFloat(nextDouble(middle, 1n), format, 'towardZero'), bits);
      }
    });
  }

  it('has the published limits', () => {
    const limits = [
      [F16, 0x7bffn, 65504, 2 ** -24, 0x3c00n],
      [BF16, 0x7f7fn, 255 * 2 ** 120, 2 ** -133, 0x3f80n],
      [UF11, 0x7bfn, 65024, 2 ** -20, 0x3c0n],
      [UF10, 0x3dfn, 64512, 2 ** -19, 0x1e0n],
      [E4M3, 0x7en, 448, 2 ** -9, 0x38n],
      [E5M2, 0x7bn, 57344, 2 ** -16, 0x3cn],
    ] as const;
    for (const [format, top, largest, smallest, one] of limits) {
      assert.equal(largestFiniteBits(format), top);
      assert.deepEqual(
        [top, 1n, one].map((bits) => decodeFloat(bits, format)),
        [largest, smallest, 1],
      );
    }
  });

  it('treats overflow, NaN and signs as each format does', () => {
    const encodeAll = (format: typeof F16, ...values: number[]) =>
      values.map((v) => Number(encodeFloat(v, format)));
    assert.deepEqual(
      encodeAll(F16, 65519.99, 65520, -1e9, NaN, -0, -1e-30),
      [0x7bff, 0x7c00, 0xfc00, 0x7e00, 0x8000, 0x8000],
    );
    assert.deepEqual(encodeAll(UF11, 1e9, Infinity, -Infinity, -2, -0, NaN), [0x7bf, 0x7c0, 0, 0, 0, 0x7e0]);
    assert.deepEqual(
      encodeAll(E4M3, 464, 465, Infinity, -Infinity, NaN, 256),
      [0x7e, 0x7f, 0x7f, 0xff, 0x7f, 0x78],
    );
    assert.deepEqual(encodeAll(F32, NaN, 1e39), [0x7fc00000, 0x7f800000]);
    assert.equal(encodeFloat(70000, F16, 'towardZero'), 0x7bffn);
    assert.equal(encodeFloat(Infinity, F16, 'towardZero'), 0x7c00n);
  });

  it('splits and classifies', () => {
    assert.deepEqual(floatParts(0xc0490fdbn, F32), {
      sign: 1,
      exponent: 128,
      fraction: 0x490fdb,
      class: 'normal',
    });
    const classes = (format: typeof F16, ...codes: bigint[]) =>
      codes.map((bits) => floatParts(bits, format).class);
    assert.deepEqual(classes(F16, 0x8000n, 1n, 0xfc00n, 0x7c01n), ['zero', 'subnormal', 'infinity', 'nan']);
    assert.deepEqual(classes(E4M3, 0x78n, 0xffn), ['normal', 'nan']);
    assert.deepEqual(
      [floatFormatOf(16, true), floatFormatOf(11, false), floatFormatOf(8, true)],
      [F16, UF11, undefined],
    );
  });
});
