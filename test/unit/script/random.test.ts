import assert from 'node:assert/strict';
import fc from 'fast-check';
import { replayer } from '../../../src/run/compute';
import { programs } from './random';
import { nodeResult, resultOf, tracesOf } from './running';

const RUNS = { seed: 10, numRuns: 100 };
const numbers = fc.oneof(
  fc.integer({ min: -4, max: 300 }),
  fc.integer(),
  fc.constantFrom(0.5, -2.5, 2 ** 32 - 1),
);

describe('random scripts', () => {
  it('give what Node gives', () =>
    fc.assert(
      fc.property(programs, numbers, numbers, (source, a, b) => {
        const call = `main(${a}, ${b})`;
        assert.deepEqual(resultOf(`${source}§${call};`, 'random.js'), nodeResult(source, call, 'js'));
      }),
      RUNS,
    ));

  it('are traced as terms that give what Node gives, wherever they give anything', () => {
    let compared = 0;
    fc.assert(
      fc.property(programs, numbers, numbers, fc.nat(10), (program, a, b, index) => {
        const source = program.replace(/return (\[a,b.*\]);/, (_, all) => `return +${all}[${index}];`);
        const { value } = tracesOf(source, 'random.js')
          .find(({ routine }) => routine?.name === 'main')!
          .exports.at(-1)!;
        const given = ({ origin, type }) =>
          origin?.parameter === undefined || type.kind !== 'float' ? undefined : [a, b][origin.parameter];
        const result = value.kind === 'term' ? replayer(given)(value) : undefined;
        if (result === undefined) return;
        compared++;
        assert.equal(Number(result), Number(nodeResult(source, `main(${a}, ${b})`, 'js')));
      }),
      RUNS,
    );
    assert.ok(compared > RUNS.numRuns / 3, `only ${compared} results were compared`);
  });
});
