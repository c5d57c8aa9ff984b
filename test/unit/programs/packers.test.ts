import assert from 'node:assert/strict';
import fc from 'fast-check';
import { decode } from '../../../src/codec/decode';
import { encode } from '../../../src/codec/encode';
import type { Layout } from '../../../src/codec/layout';
import { RUNS } from '../paste/fuzz';
import { assertClose, design, recovered, type Design, type Lane } from '../properties/packers';
import { CPP } from './dialects';
import { runByCompiler } from './oracle';
import { GRAPHICS, inferred, INPUTS, type Run } from './ours';

const HELPERS = `uint32_t g0, g1;
uint32_t take(uint32_t word, int at, int count) { return (word >> at) & ((1u << count) - 1u); }
int32_t extend(uint32_t code, int count) { return int32_t(code << (32 - count)) >> (32 - count); }
void put(uint32_t &word, uint32_t code, int at, int count) {
  const uint32_t mask = ((1u << count) - 1u) << at;
  word = (word & ~mask) | ((code << at) & mask);
}
`;

const pick = <Item>(choices: Item[], choice: number) => choices[choice % choices.length];
const topOf = ({ kind, width }: Lane) => 2 ** (kind[0] === 's' ? width - 1 : width) - 1;
/** It stands for the range from −1 to 1. */
const isBiased = ({ kind, style }: Lane) => kind === 'unorm' && style % 4 === 3;

function reader(lane: Lane, index: number) {
  const { offset, width, kind, style } = lane;
  const mask = 2 ** width - 1;
  const code = `c${index}`;
  const taken = pick(
    [
      `uint32_t ${code} = take(p, ${offset}, ${width});`,
      `uint32_t ${code} = p; ${code} >>= ${offset}; ${code} &= ${mask};`,
      `uint32_t ${code} = uint16_t(p >> ${offset}) % ${mask + 1}u;`,
      `uint32_t ${code} = uint32_t((uint64_t(p) << ${64 - offset - width}) >> ${64 - width});`,
      `uint32_t ${code} = 0, *to${index} = &${code}; *to${index} = (p & ${mask * 2 ** offset}u) >> ${offset};`,
    ],
    style,
  );
  const half = 2 ** (width - 1);
  const signed = pick(
    [
      `extend(${code}, ${width})`,
      `int32_t(${code} & ${half}u ? ${code} | ~${mask}u : ${code})`,
      `(int32_t(${code}) - (${code} >= ${half}u ? ${mask + 1} : 0))`,
    ],
    style,
  );
  const value = {
    uint: code,
    sint: signed,
    unorm: `${code} / ${topOf(lane)}.0f${isBiased(lane) ? ' * 2.0f - 1.0f' : ''}`,
    snorm: `std::max(${signed} / ${topOf(lane)}.0f, -1.0f)`,
  }[kind];
  return `${taken} out[${index}] = ${value};`;
}

function writer(lane: Lane, index: number) {
  const { offset, width, kind, style } = lane;
  const value = isBiased(lane) ? `v[${index}] * 0.5f + 0.5f` : `v[${index}]`;
  const scaled = `std::clamp(${value}, ${kind === 'snorm' ? '-1.0f' : '0.0f'}, 1.0f) * ${topOf(lane)}.0f`;
  const rounded = pick([`std::round(${scaled})`, `std::floor(${scaled} + 0.5f)`], style);
  const code = `uint32_t(${kind[0] === 's' ? 'int32_t' : ''}(${kind.endsWith('norm') ? rounded : value}))`;
  const mask = 2 ** width - 1;
  return pick(
    [
      `put(p, ${code}, ${offset}, ${width});`,
      `p |= (${code} & ${mask}u) << ${offset};`,
      `p += ${code} % ${mask + 1}u * ${2 ** offset}u;`,
    ],
    style,
  );
}

function programOf({ lanes }: Design) {
  const unpack = `void unpack(uint32_t p, float *out) {\n${lanes.map(reader).join('\n')}\n}\n`;
  const pack = `uint32_t pack(const float *v) {\nuint32_t p = 0;\n${lanes.map(writer).join('\n')}\nreturn p;\n}\n`;
  const watches = lanes.map((_, index) => `float seen${index} = v[${index}];`).join(' ');
  const run = `uint32_t run(uint32_t a, uint32_t b) { float v[4]; unpack(a, v); ${watches} return pack(v); }\n`;
  return { lanes, unpack, pack, text: HELPERS + unpack + pack + run, entry: 'run' };
}

function layoutIn(code: string): Layout {
  const layout = recovered('cpp', GRAPHICS + HELPERS + code);
  assert.ok(layout, `No layout in\n${code}`);
  return layout;
}

/** What the code unpacked, in the order of a layout's fields. The layout must have one for each lane. */
function valuesIn({ seen }: Run, lanes: Design['lanes'], { fields }: Layout) {
  assert.equal(fields.length, lanes.length);
  return fields.map(({ offset }) => Number(seen![lanes.findIndex((lane) => lane.offset === offset)][1]));
}

describe('random C++ packers, against g++', () => {
  const programs = fc.sample(design, { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 8) }).map(programOf);
  let runs: Run[][];
  before(() => (runs = runByCompiler(programs)));

  it('have a layout that decodes as the code does', () => {
    for (const [index, { unpack, lanes }] of programs.entries()) {
      const layout = layoutIn(unpack);
      for (const [input, run] of runs[index].entries())
        assertClose(decode(layout, BigInt(INPUTS[input][0])), valuesIn(run, lanes, layout), unpack);
    }
  });

  it('have a layout that encodes as the code does', () => {
    for (const [index, { pack, lanes }] of programs.entries()) {
      const layout = layoutIn(pack);
      for (const run of runs[index]) {
        // Code that only masks an integer does not say whether it is signed.
        const values = valuesIn(run, lanes, layout).map((value, lane) => {
          const { kind, width } = layout.fields[lane];
          return kind === 'uint' && Number.isInteger(value) && value < 0 ? value + 2 ** width : value;
        });
        assert.equal(Number(encode(layout, values)), run.result, pack);
      }
    }
  });

  it('have only facts that hold', () => {
    for (const [index, program] of programs.entries()) {
      const { wrong, known } = inferred(CPP, program, runs[index]);
      assert.deepEqual(wrong, [], program.text);
      assert.ok(known > 0, program.text);
    }
  });
});
