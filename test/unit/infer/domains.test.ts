import assert from 'node:assert/strict';
import { knownBitsOf, wrapped, type KnownBits } from '../../../src/infer/knownBits';
import { rangeOf, type Range } from '../../../src/infer/ranges';
import { moved, wholeWord } from '../../../src/infer/windows';
import type { Primitive } from '../../../src/program/operations';
import { primitiveResult } from '../../../src/run/primitives';
import type { Term } from '../../../src/run/terms';
import { BOOL, FLOAT, type ScalarType } from '../../../src/syntax/scalarType';

const TYPES: ScalarType[] = [false, true].map((signed) => ({
  kind: 'int',
  width: 4,
  signed,
  abstract: false,
}));
const UNARY: Primitive[] = ['not', 'negate', 'abs', 'sign'];
const BINARY: Primitive[] = [
  'and',
  'or',
  'xor',
  'add',
  'subtract',
  'multiply',
  'divide',
  'remainder',
  'shiftLeft',
  'shiftRight',
  'min',
  'max',
];
const count = (length: number) => Array.from({ length }, (_, index) => index);
const valuesOf = ({ signed }: ScalarType) => count(16).map((each) => BigInt(signed ? each - 8 : each));
const nameOf = ({ signed }: ScalarType) => (signed ? 'signed' : 'unsigned');
const allows = ({ zeros, ones }: KnownBits, value: bigint) => !(value & zeros) && (value & ones) === ones;

interface Known<Fact> {
  fact: Fact;
  values: bigint[];
}

/** All 81 ways in which four bits can be known. */
function everyKnownBits(type: ScalarType): Known<KnownBits>[] {
  const pairs = count(256).map((each) => ({ zeros: BigInt(each & 15), ones: BigInt(each >> 4) }));
  const facts = pairs.filter(({ zeros, ones }) => !(zeros & ones)).map((bits) => wrapped(bits, type));
  return facts.map((fact) => ({ fact, values: valuesOf(type).filter((value) => allows(fact, value)) }));
}

/** All 136 ranges. */
function everyRange(type: ScalarType): Known<Range>[] {
  const all = valuesOf(type);
  return all.flatMap((min, from) =>
    all.slice(from).map((max, more) => ({
      fact: { min: Number(min), max: Number(max) },
      values: all.slice(from, from + more + 1),
    })),
  );
}

/** The interpreter's result for each pair of operands, worked out once. */
function results(name: Primitive, from: ScalarType, type: ScalarType = from) {
  const run = (a: bigint, b: bigint) =>
    primitiveResult(name, UNARY.includes(name) || name === 'convert' ? [a] : [a, b], from, type, 'wrap') as
      bigint | undefined;
  const table = valuesOf(from).map((a) => valuesOf(from).map((b) => run(a, b)));
  const first = from.signed ? 8 : 0;
  return (a: bigint, b: bigint) => table[Number(a) + first][Number(b) + first];
}

const DOMAINS = {
  'known bits': { every: everyKnownBits, transfer: knownBitsOf, holds: allows },
  ranges: {
    every: everyRange,
    transfer: rangeOf,
    holds: ({ min, max }: Range, value: bigint) => min <= value && value <= max,
  },
} as Record<
  string,
  {
    every: (type: ScalarType) => Known<never>[];
    transfer: (name: Primitive, operands: never[], type: ScalarType) => never;
    holds: (fact: never, value: bigint) => boolean;
  }
>;

for (const [domain, { every, transfer, holds }] of Object.entries(DOMAINS)) {
  describe(`${domain}, against the interpreter on every 4-bit value`, () => {
    for (const type of TYPES) {
      const facts = every(type);
      for (const name of [...UNARY, ...BINARY]) {
        it(`${name} of ${nameOf(type)} values`, () => {
          const run = results(name, type);
          let checked = 0;
          for (const a of facts) {
            for (const b of UNARY.includes(name) ? facts.slice(0, 1) : facts) {
              const fact = transfer(name, [a.fact, b.fact], type);
              for (const x of a.values) {
                for (const y of b.values) {
                  const result = run(x, y);
                  if (result !== undefined && ++checked && !holds(fact, result))
                    assert.fail(`${name} of ${x} and ${y} is ${result}`);
                }
              }
            }
          }
          assert.ok(checked >= 256);
        });
      }

      it(`a conversion of ${nameOf(type)} values`, () => {
        for (const target of [
          ...TYPES,
          BOOL,
          { ...type, width: 2 },
          { ...type, width: 8, signed: !type.signed },
        ]) {
          const run = results('convert', type, target);
          for (const { fact, values } of facts)
            for (const x of values) assert.ok(holds(transfer('convert', [fact], target), run(x, x)!), `${x}`);
        }
      });

      it(`a choice between ${nameOf(type)} values`, () => {
        const [test] = every(TYPES[0]).filter(({ values }) => values.join() === '0,1');
        for (const a of facts)
          for (const b of facts) {
            const fact = transfer('select', [test.fact, a.fact, b.fact], type);
            assert.ok([...a.values, ...b.values].every((value) => holds(fact, value)));
          }
      });
    }
  });
}

describe('known bits of bit-fields, against the interpreter on every 4-bit value', () => {
  const positions = count(4).flatMap((offset) =>
    count(4 - offset).map((more) => [BigInt(offset), BigInt(more + 1)]),
  );
  for (const type of TYPES) {
    for (const name of ['extract', 'insert'] as const) {
      it(`${name} of ${nameOf(type)} values`, () => {
        const facts = everyKnownBits(type);
        const operands =
          name === 'extract' ? facts.map((a) => [a]) : facts.flatMap((a) => facts.map((b) => [a, b]));
        for (const position of positions) {
          for (const [a, b] of operands) {
            const fact = knownBitsOf(
              name,
              [a.fact, ...(b ? [b.fact] : []), ...position.map((value) => ({ zeros: ~value, ones: value }))],
              type,
            );
            for (const x of a.values)
              for (const y of b ? b.values.map((value) => [value]) : [[]])
                if (
                  !allows(fact, primitiveResult(name, [x, ...y, ...position], type, type, 'wrap') as bigint)
                )
                  assert.fail(`${x}, ${y.join()} at ${position.join()}`);
          }
        }
      });
    }
  }
});

describe('ranges of floats', () => {
  const numbers = [-8, -2.5, -1, -0.5, 0, 0.25, 0.5, 1, 1.5, 7];
  const ranges = numbers.flatMap((min, from) => numbers.slice(from).map((max) => ({ min, max })));
  const within = ({ min, max }: Range) => numbers.filter((value) => min <= value && value <= max);
  const names: Primitive[] = [
    'add',
    'subtract',
    'multiply',
    'divide',
    'remainder',
    'min',
    'max',
    'abs',
    'negate',
    'floor',
    'ceil',
    'truncate',
    'roundEven',
    'roundAway',
    'roundUp',
    'sqrt',
    'sin',
  ];
  for (const name of names) {
    it(`hold the results of ${name}`, () => {
      for (const a of ranges)
        for (const b of ranges) {
          const { min, max } = rangeOf(name, [a, b], FLOAT);
          for (const x of within(a))
            for (const y of within(b)) {
              const result = primitiveResult(name, [x, y], FLOAT, FLOAT, 'wrap') as number;
              if (result < min || result > max) assert.fail(`${name} of ${x} and ${y} is ${result}`);
            }
        }
    });
  }
});

describe('windows, against the interpreter on every 4-bit value', () => {
  for (const type of TYPES) {
    it(`say which bit of ${nameOf(type)} words each bit is, after any two moves`, () => {
      const word = { type } as Term;
      const still = { operand: word, right: 0, keep: -1n, width: 4, signed: type.signed };
      const steps = [
        ...count(4).map((by) => ({
          name: 'shiftLeft' as const,
          by: BigInt(by),
          move: { ...still, right: -by },
        })),
        ...count(4).map((by) => ({
          name: 'shiftRight' as const,
          by: BigInt(by),
          move: { ...still, right: by },
        })),
        ...valuesOf(type).map((by) => ({ name: 'and' as const, by, move: { ...still, keep: by } })),
      ];
      for (const first of steps)
        for (const second of steps) {
          const { data, sign, shift } = moved(moved(wholeWord(word), first.move), second.move);
          for (const value of valuesOf(type)) {
            const result = [first, second].reduce(
              (x, { name, by }) => primitiveResult(name, [x, by], type, type, 'wrap') as bigint,
              value,
            );
            assert.equal(result & ~sign, (value >> BigInt(shift)) & data);
            assert.ok([0n, sign].includes(result & sign));
          }
        }
    });
  }
});
