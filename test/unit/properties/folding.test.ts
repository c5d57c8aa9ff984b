import assert from 'node:assert/strict';
import { runInThisContext } from 'node:vm';
import fc from 'fast-check';
import { evaluateConstant } from '../../../src/analysis/constant';
import { RUNS } from '../paste/fuzz';
import { expressions, folded, infix, spelled, type Grammar } from './constants';

const GRAMMARS: Record<string, Grammar> = {
  numbers: {
    literals: fc.oneof(
      spelled(['']),
      spelled(['']),
      fc.constantFrom('0.5', '2.75', '1e21', '0x1fffffffffffff', '4294967296'),
    ),
    forms: [
      ...infix('+ - * / % & | ^ << >> >>>'),
      '(A << N)',
      '(A >> N)',
      '(A >>> N)',
      '(~A)',
      '(-A)',
      '(A | 0)',
      '(2 ** N)',
      '(A < B ? A : B)',
      '(A || B)',
      '(A | B << N)',
      '(A & B + N)',
      '(A ^ B & N)',
      '(A - B - N)',
      '(A >>> N << N)',
      '(A + B * N)',
      'Math.imul(A, B)',
      'Math.floor(A)',
      'Math.round(A / 2)',
      'Math.trunc(A)',
      'Math.min(A, B)',
      'Math.abs(A)',
    ],
    counts: ['0', '1', '8', '24', '31', '32', '33', '(-1)'],
  },
  BigInts: {
    literals: spelled(['n']),
    forms: [
      ...infix('+ - * / % & | ^'),
      '(A << N)',
      '(A >> N)',
      '(~A)',
      '(-A)',
      '(2n ** N)',
      '(A | B << N)',
      '(A > B ? A : B)',
      'BigInt.asUintN(64, A)',
      'BigInt.asIntN(32, A)',
      'BigInt(Number(A) | 0)',
    ],
    counts: ['0n', '1n', '8n', '31n', '32n', '63n', '64n', '(-4n)'],
  },
};

function run(expression: string): number | bigint | undefined {
  try {
    return runInThisContext(expression);
  } catch (error) {
    assert.ok(error instanceof RangeError);
    return undefined;
  }
}

describe('constant folding, against Node', () => {
  for (const [name, grammar] of Object.entries(GRAMMARS)) {
    it(`gives the same ${name}`, () => {
      let compared = 0;
      fc.assert(
        fc.property(expressions(grammar), (expression) => {
          const ours = folded('js', `const K = ${expression};`);
          if (ours === undefined) return;
          const real = run(expression);
          assert.ok(real !== undefined, 'It throws, and so has no value');
          if (typeof ours === 'number') assert.equal(ours, real);
          else if (typeof ours === 'bigint') assert.equal(ours, BigInt(real));
          else {
            assert.equal(ours.word, BigInt.asUintN(ours.width, BigInt(real)));
            assert.ok(
              BigInt(real) >> BigInt(ours.width) === (real < 0 ? -1n : 0n),
              `${real} does not fit its word`,
            );
          }
          compared++;
        }),
        { ...RUNS, numRuns: RUNS.numRuns * 4 },
      );
      assert.ok(compared > RUNS.numRuns * 2, `Only ${compared} were folded`);
    });
  }

  it('gives a pasted expression its value modulo 2³²', () => {
    const ring = {
      literals: spelled(['n']),
      forms: [...infix('+ - * & | ^'), '(~A)', '(-A)', '(A << N)'],
      counts: ['1n', '8n', '31n'],
    };
    fc.assert(
      fc.property(expressions(ring), (expression) => {
        const word = BigInt.asUintN(32, runInThisContext(expression));
        assert.deepEqual(evaluateConstant(expression.replaceAll('n', '')), { word, width: 32 });
      }),
      RUNS,
    );
  });
});
