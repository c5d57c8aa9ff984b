import assert from 'node:assert/strict';
import type { Run } from '../../../src/features/function/run';
import { withTexts } from '../../../src/features/function/side';
import { judge } from '../../../src/gpu/function/judge';
import { FAR, NEAR, spreadOf } from '../../../src/gpu/function/spread';
import { worstVerdict } from '../../../src/gpu/results';
import type { Scalar } from '../../../src/program/operations';
import cases from '../../data/run-cases.json';
import { RUNS } from '../paste/fuzz';
import { GLSL } from '../programs/dialects';
import { Expressions } from '../programs/expressions';
import { seeds } from '../programs/ours';
import { floatProgram } from './floatPrograms';
import { onSloppyGpu } from './gpuModel';
import { numbersOf, opened } from './opened';

function verdictOn(source: string, texts: Record<string, string>, ...gpu: Scalar[]) {
  const run = opened('glsl', source, texts).run!;
  const judged = judge(spreadOf(run, NEAR), gpu, () => spreadOf(run, FAR));
  return worstVerdict(judged.map(({ verdict }) => verdict));
}

const HASH = 'uint hash(uint x) { x *= 0x9E3779B1u; return x ^ (x >> 15); }';
const hash = (x: number) => BigInt((Math.imul(x, 0x9e3779b1) ^ (Math.imul(x, 0x9e3779b1) >>> 15)) >>> 0);

describe("the judge of a function's results", () => {
  const ROWS: [string, string, Record<string, string>, [Scalar[], string][]][] = [
    [
      'integers must be equal',
      'uint §f(uint a) { return a * 3u; }',
      { a: '5' },
      [
        [[15n], 'exact'],
        [[16n], 'mismatch'],
      ],
    ],
    [
      'an integer beside an unbounded float must be equal',
      'uint §f(uint a, out float s) { s = sin(float(a)); return a; }',
      { a: '9' },
      [
        [[8n, Math.fround(Math.sin(9))], 'mismatch'],
        [[9n, 0.5], 'unspecified'],
      ],
    ],
    [
      'a sum that is exact in any order has no tolerance',
      'float §f(float a) { return a * 3.0 + 1.0 - a; }',
      { a: '2' },
      [
        [[5], 'exact'],
        [[5 + 2 ** -21], 'mismatch'],
      ],
    ],
    [
      'a quotient may be off, but not far',
      'float §f(float a) { return a / 3.0; }',
      { a: '4.5' },
      [
        [[1.5 + 2 * 2 ** -23], 'within tolerance'],
        [[1.5 + 8 * 2 ** -23], 'within tolerance'],
        [[1.5 + 16 * 2 ** -23], 'mismatch'],
        [[NaN], 'mismatch'],
      ],
    ],
    [
      'a rounding flips only where it is near',
      'uvec2 §f(vec2 a) { return uvec2(a / 3.0); }',
      { a: '(6, 7)' },
      [
        [[1n, 2n], 'within tolerance'],
        [[3n, 2n], 'mismatch'],
        [[2n, 1n], 'mismatch'],
      ],
    ],
    [
      'a flipped rounding is followed through a hash',
      `${HASH} uint §f(float a) { return hash(uint(a / 3.0)); }`,
      { a: '21' },
      [
        [[hash(7)], 'exact'],
        [[hash(6)], 'within tolerance'],
        [[hash(8)], 'mismatch'],
        [[hash(7) - 1n], 'mismatch'],
      ],
    ],
    [
      'a branch flips only where it is near',
      'float §f(float a) { if (a / 3.0 >= 2.0) return 100.0; return a > 7.0 ? 9.0 : -100.0; }',
      { a: '6' },
      [
        [[-100], 'within tolerance'],
        [[0], 'mismatch'],
        [[9], 'mismatch'],
      ],
    ],
    [
      'a loop may make another pass',
      'int §f(float a) { int n = 0; for (float x = 0.0; x < 1.0; x += a) n++; return n; }',
      { a: '0.1' },
      [
        [[10n], 'exact'],
        [[11n], 'within tolerance'],
        [[12n], 'mismatch'],
      ],
    ],
    [
      'an index may flip',
      'const int T[3] = int[3](7, 70, 700); int §f(float a) { return T[int(a / 3.0)]; }',
      { a: '3' },
      [
        [[7n], 'within tolerance'],
        [[700n], 'mismatch'],
      ],
    ],
    [
      'a packing built-in may take a tie either way',
      'uint §f(float a) { return packSnorm4x8(vec4(a, 0, 0, 0)); }',
      { a: '-0.5' },
      [
        [[0xc0n], 'exact'],
        [[0xc1n], 'tie'],
        [[0xbfn], 'mismatch'],
        [[0x1c0n], 'mismatch'],
      ],
    ],
    [
      'a half may be either neighbour, beside a zero of either sign',
      'uint §f(float a) { return packHalf2x16(vec2(a, 0)); }',
      { a: '0.3' },
      [
        [[0x34ccn], 'within tolerance'],
        [[0x800034cdn], 'within tolerance'],
        [[0x34cen], 'mismatch'],
      ],
    ],
    [
      'the low bits of a quotient are open, and the high ones are not',
      'uvec2 §f(float a) { uint b = floatBitsToUint(a / 3.0); return uvec2(b & 15u, b >> 16); }',
      { a: '1' },
      [
        [[9n, 0x3eaan], 'within tolerance'],
        [[9n, 0x3eabn], 'mismatch'],
        [[16n, 0x3eaan], 'mismatch'],
      ],
    ],
    [
      'a subnormal may be flushed',
      'float §f(float a) { return a * 1e30; }',
      { a: '1e-40' },
      [
        [[0], 'within tolerance'],
        [[1], 'mismatch'],
      ],
    ],
    [
      'an overflow leaves a result open, even after a clamp',
      'float §f(float a) { return min(a * a, 1.0); }',
      { a: '1e30' },
      [
        [[1], 'unspecified'],
        [[7], 'unspecified'],
      ],
    ],
    [
      'a NaN that is not chosen does no harm',
      'float §f(float a) { return mix(sqrt(a), 2.0, a < 0.0); }',
      { a: '-1' },
      [
        [[2], 'exact'],
        [[3], 'mismatch'],
      ],
    ],
    [
      'a root of what may be negative is open',
      'float §f(float a) { return sqrt(2.0 - a / 3.0); }',
      { a: '6' },
      [
        [[0], 'exact'],
        [[NaN], 'unspecified'],
      ],
    ],
    [
      'too many flips are no mismatch',
      `${HASH} uint §f(float a) { uint h = 1u; for (int i = 0; i < 40; i++) if (a / 3.0 < 2.0) h = hash(h + uint(i)); return h; }`,
      { a: '6' },
      [
        [[1n], 'exact'],
        [[77n], 'unspecified'],
      ],
    ],
  ];
  for (const [name, source, texts, outcomes] of ROWS)
    it(name, () => {
      for (const [gpu, expected] of outcomes)
        assert.equal(verdictOn(source, texts, ...gpu), expected, gpu.join());
    });

  for (const [written, regrouped, texts] of [
    ['(a + 12582912.0) - 12582912.0', 'a', { a: '0.3' }],
    ['(a - b) + c', '(a + c) - b', { a: '1000.25', b: '1000', c: '0.00001' }],
    ['(a - b) * c', 'a * c - b * c', { a: '1000.25', b: '1000', c: '0.1' }],
    ['(a - b) / c', 'a / c - b / c', { a: '1000.25', b: '1000', c: '0.7' }],
    ['a * b - c', 'float(double(a) * double(b) - double(c))', { a: '0.1', b: '10', c: '1' }],
    ['mix(a, b, c)', 'a + (b - a) * c', { a: '10000.1', b: '0.001', c: '0.99999' }],
    ['(a * b) / c', '(a / c) * b', { a: '7', b: '3', c: '21' }],
  ] as const)
    it(`allows ${written} to be worked out as ${regrouped}`, () => {
      const source = (value: string) => `float §f(float a, float b, float c) { return ${value}; }`;
      const gpu = numbersOf(opened('glsl', source(regrouped), texts));
      assert.match(verdictOn(source(written), texts, ...gpu), /exact|within/);
    });
});

describe('a GPU that takes all the freedom that WGSL gives it', () => {
  const random = new Expressions(GLSL, RUNS.seed);
  const LEANS = [() => 1, () => -1, () => random.below(3) - 1, () => 2 * random.below(2) - 1];

  /** Holds it to WGSL's bounds themselves, with no margin. Counts the results that differ and are still judged. */
  function tolerated(run: Run, source: string) {
    const spread = spreadOf(run, { ...FAR, margin: 1 });
    const all = LEANS.flatMap((lean) => {
      const gpu = onSloppyGpu(run, lean);
      return gpu?.length === spread.results.length ? judge(spread, gpu, () => spread) : [];
    });
    const inputs = run.inputs.map(({ given }) => given.lanes).join('; ');
    for (const { verdict, cpu, gpu } of all)
      assert.notEqual(verdict, 'mismatch', `${gpu}, not ${cpu}, for ${inputs} in ${source}`);
    return all.filter(({ verdict }) => verdict === 'within tolerance' || verdict === 'tie').length;
  }

  it('is no mismatch on the calls that were executed elsewhere', () => {
    const shaders = cases.filter(({ extension }) => !/^[jt]s$/.test(extension));
    const counts = shaders.map(({ extension, source }) => tolerated(opened(extension, source).run!, source));
    assert.ok(counts.some(Boolean));
  });

  it('is no mismatch on random float code, with inputs at the edges of roundings', function () {
    this.timeout(RUNS.numRuns * 60);
    let count = 0;
    const programs = seeds(5).map(floatProgram);
    for (const { source, inputs } of programs) {
      const side = opened('glsl', source);
      for (const { run } of inputs.map((texts) => withTexts(side, texts, {})))
        if (!run!.stop) count += tolerated(run!, source);
    }
    assert.ok(count > 4 * programs.length, `${count}`);
  });
});
