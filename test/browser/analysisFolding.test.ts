import assert from 'node:assert/strict';
import fc from 'fast-check';
import { analysed } from '../unit/analysis/check';
import { RUNS } from '../unit/paste/fuzz';
import { expressions, folded, infix, spelled, WORD, type Grammar } from '../unit/properties/constants';
import { runShader, useGpu } from './analysisShaders';

const forms = [
  ...infix('+ - * / % & | ^'),
  '(A << N)',
  '(A >> N)',
  '(~A)',
  'min(A, B)',
  'max(A, B)',
  'select(A, B, (A) < (B))',
];
const counts = ['0u', '1u', '8', '16u', '24', '31u', '32u'];
const positive = WORD.map((word) => word % 2 ** 31);

const GRAMMARS: Record<string, Grammar> = {
  u32: {
    literals: spelled(['u']),
    forms: [
      ...forms,
      'u32(i32(A))',
      'u32(i32(A) >> N)',
      'extractBits(A, 4u, 12u)',
      'insertBits(A, B, 8u, 8u)',
    ],
    counts,
  },
  i32: {
    literals: spelled(['i'], positive),
    forms: [
      ...forms,
      '(-A)',
      'abs(A)',
      'i32(u32(A) >> N)',
      'bitcast<i32>(u32(A))',
      'extractBits(A, 4u, 12u)',
    ],
    counts,
  },
  'abstract integers': {
    literals: spelled(['']),
    forms: [...forms, '(-A)', 'abs(A)'],
    counts: [...counts, '40', '63u'],
  },
  'abstract integers mixed with u32': { literals: spelled(['', 'u']), forms: [...forms, 'u32(A)'], counts },
  'abstract integers mixed with i32': {
    literals: spelled(['', 'i'], positive),
    forms: [...forms, '(-A)', 'i32(A)'],
    counts,
  },
};

const BATCH = 50;

/** The GPU's low word of each expression, or its compiler's message. */
async function onGpu(batch: string[]): Promise<(number | string)[]> {
  const source = batch.map((expression, index) => `const K${index} = ${expression};`).join('\n');
  // Two halves, as no one mask suits every type.
  const calls = batch.map((_, index) => `u32(K${index} & 0xFFFF) | (u32((K${index} >> 16) & 0xFFFF) << 16)`);
  try {
    return (await runShader('wgsl', source, calls, [[0, 0]]))[0];
  } catch (error) {
    if (batch.length === 1) return [String(error).split('\n')[0]];
    return [
      ...(await onGpu(batch.slice(0, batch.length >> 1))),
      ...(await onGpu(batch.slice(batch.length >> 1))),
    ];
  }
}

describe('constant folding, against WebGPU', function () {
  this.timeout(RUNS.numRuns * 240);
  useGpu();

  for (const [name, grammar] of Object.entries(GRAMMARS)) {
    it(`gives a value only to ${name} that compile, and the same value`, async () => {
      const cases = fc.sample(expressions(grammar), RUNS).flatMap((expression) => {
        const source = `const K = ${expression};`;
        const ours = folded('wgsl', source);
        // Code with a diagnostic has been said not to compile.
        if (ours === undefined || analysed('wgsl', source).faults().length) return [];
        return {
          expression,
          word: Number(BigInt.asUintN(32, typeof ours === 'object' ? ours.word : BigInt(ours))),
        };
      });
      assert.ok(cases.length > RUNS.numRuns / 3, `Only ${cases.length} were folded`);
      const wrong = [];
      for (let start = 0; start < cases.length; start += BATCH) {
        const batch = cases.slice(start, start + BATCH);
        const results = await onGpu(batch.map(({ expression }) => expression));
        wrong.push(
          ...batch.flatMap(({ expression, word }, index) =>
            results[index] === word ? [] : `${expression} is not ${word}: ${results[index]}`,
          ),
        );
      }
      assert.deepEqual(wrong.toSorted((a, b) => a.length - b.length).slice(0, 8), []);
    });
  }
});
