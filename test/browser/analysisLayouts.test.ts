import assert from 'node:assert/strict';
import fc from 'fast-check';
import { decode } from '../../src/codec/decode';
import { RUNS } from '../unit/paste/fuzz';
import { WORD } from '../unit/properties/constants';
import {
  assertClose,
  assertPacked,
  design,
  NAMES,
  packer,
  recovered,
  unpacker,
  valuesOf,
} from '../unit/properties/packers';
import { asFloat, bitsOf, runShader, useGpu } from './analysisShaders';

const FEW = { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 8), endOnFailure: true };
const words = fc.array(WORD, { minLength: 8, maxLength: 8 });

describe("a shader's recovered layout, against WebGPU", function () {
  this.timeout(RUNS.numRuns * 240);
  useGpu();

  it('decodes a word as the code does', () =>
    fc.assert(
      fc.asyncProperty(design, words, async (drawn, inputs) => {
        const source = unpacker(drawn, 'wgsl');
        const layout = recovered('wgsl', source);
        assert.ok(layout, `No layout in\n${source}`);
        const calls = drawn.lanes.map((_, index) => `bitcast<u32>(unpack(a).${NAMES[index]})`);
        const rows = await runShader(
          'wgsl',
          source,
          calls,
          inputs.map((word) => [word, 0]),
        );
        rows.forEach((row, index) =>
          assertClose(decode(layout, BigInt(inputs[index])), row.map(asFloat), source),
        );
      }),
      FEW,
    ));

  it('gives back what the code packed', () =>
    fc.assert(
      fc.asyncProperty(design, words, async (drawn, inputs) => {
        const source = packer(drawn, 'wgsl');
        const layout = recovered('wgsl', source);
        assert.ok(layout, `No layout in\n${source}`);
        const vectors = inputs.map((word) => valuesOf(drawn, word));
        const calls = vectors.map((values) => {
          const bits = NAMES.map((_, lane) => `${bitsOf(values[lane] ?? 0)}u`);
          // `a` is 0, and keeps the compiler from doing the work.
          return `pack(bitcast<vec4f>(vec4u(${bits.join(', ')}) + a))`;
        });
        const [packed] = await runShader('wgsl', source, calls, [[0, 0]]);
        packed.forEach((word, index) =>
          assertPacked(layout, decode(layout, BigInt(word)), vectors[index], source),
        );
      }),
      FEW,
    ));
});
