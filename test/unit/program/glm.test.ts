import assert from 'node:assert/strict';
import { decode } from '../../../src/codec/decode';
import { builtinCoding } from '../../../src/program/codings';
import vectors from '../../data/glm-vectors.json';

describe("GLM's packing functions", () => {
  it('give what GLM itself gives', () => {
    for (const [name, word, written] of vectors as [string, string, number[]][]) {
      const { coding, builtin } = builtinCoding(name, 'cpp')!;
      const values = written.map(Math.fround);
      if (builtin.direction === 'encode')
        assert.equal(coding.encode!(values), BigInt(word), `${name} ${values.join()}`);
      else
        assert.deepEqual(
          coding.decode?.(BigInt(word)) ?? decode(coding.layout, BigInt(word)),
          values,
          `${name} ${word}`,
        );
    }
  });
});
