import assert from 'node:assert/strict';
import { runInThisContext } from 'node:vm';
import fc from 'fast-check';
import { decode } from '../../../src/codec/decode';
import { RUNS } from '../paste/fuzz';
import { WORD } from './constants';
import { assertClose, assertPacked, design, packer, recovered, unpacker, valuesOf } from './packers';

const words = fc.array(WORD, { minLength: 6, maxLength: 6 });

describe("a script's recovered layout", () => {
  it('decodes a word as the code does', () => {
    fc.assert(
      fc.property(design, words, (drawn, inputs) => {
        const source = unpacker(drawn, 'js');
        const layout = recovered('js', source);
        assert.ok(layout, `No layout in\n${source}`);
        const unpack = runInThisContext(`(${source})`);
        for (const word of inputs)
          assertClose(decode(layout, BigInt(word)), unpack(word).slice(0, drawn.lanes.length), source);
      }),
      RUNS,
    );
  });

  it('gives back what the code packed', () => {
    fc.assert(
      fc.property(design, words, (drawn, inputs) => {
        const source = packer(drawn, 'js');
        const layout = recovered('js', source);
        assert.ok(layout, `No layout in\n${source}`);
        const pack = runInThisContext(`(${source})`);
        for (const word of inputs) {
          const values = valuesOf(drawn, word);
          const [x, y, z, w] = values;
          assertPacked(layout, decode(layout, BigInt(pack({ x, y, z, w }))), values, source);
        }
      }),
      RUNS,
    );
  });
});
