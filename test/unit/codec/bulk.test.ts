import assert from 'node:assert/strict';
import { decodeBulk } from '../../../src/codec/bulk';
import { format, formats } from '../../../src/codec/catalogue';
import { decode } from '../../../src/codec/decode';
import { layoutOf, sampleLayoutTexts, sampleWords } from './samples';

describe('bulk decoding', () => {
  it('equals single decoding, from every kind of array that holds the words', () => {
    for (const layout of [...formats(), ...sampleLayoutTexts(150).map((text) => layoutOf(text))]) {
      const words = sampleWords(layout.width, 50);
      const expected = words.flatMap((word) => decode(layout, word));
      const wide = BigUint64Array.from([0n, ...words]).subarray(1);
      const narrow = layout.width > 16 ? Uint32Array : layout.width > 8 ? Uint16Array : Uint8Array;
      const tight = layout.width > 32 ? new Uint32Array(wide.slice().buffer) : narrow.from(words.map(Number));
      for (const source of [wide, tight])
        assert.deepEqual([...decodeBulk(layout, source)], expected, JSON.stringify(layout.fields));
    }
  });

  it('fills the array that it is given, and no more of it', () => {
    const into = new Float64Array(5).fill(9);
    assert.equal(decodeBulk(format('half2x16'), Uint32Array.of(0xc0003c00, 0x3800), into), into);
    assert.deepEqual([...into], [1, -2, 0.5, 0, 9]);
  });

  it('refuses arrays that are too small', () => {
    assert.throws(() => decodeBulk(format('half2x16'), Uint32Array.of(1), new Float32Array(1)), /room for 2/);
    assert.throws(() => decodeBulk(format('float64'), Uint16Array.of(1)), /wider than 32/);
  });
});
