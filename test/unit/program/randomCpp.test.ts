import assert from 'node:assert/strict';
import fc from 'fast-check';
import { printedBy } from './compiler';
import { resultOf } from './lowered';

const TYPES = [
  'bool',
  'int8_t',
  'uint8_t',
  'short',
  'uint16_t',
  'int',
  'unsigned',
  'long long',
  'uint64_t',
  'float',
  'double',
];
const type = fc.constantFrom(...TYPES);
const integerType = fc.constantFrom(...TYPES.slice(0, -2));
const name = fc.constantFrom('a', 'b', 'c', 's.p', 's.q', 't[1]');
const literal = fc.constantFrom(
  '0',
  '1',
  '3u',
  '7',
  '31',
  '200',
  '0x8000',
  '0xFFFFFFFF',
  '0x7FFFFFFF',
  '5ull',
  '9ll',
  "'x'",
);

/** g++ leaves a bit-field unpromoted as a side of `?:`, against the rule for other operands. */
const promoted = (side: string) => (side === 's.p' ? '+s.p' : side);

const { integer, number } = fc.letrec<{ integer: string; number: string }>((tie) => ({
  integer: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(name, literal),
    fc
      .tuple(tie('integer'), fc.constantFrom(...'+ - * / % & | ^ && ||'.split(' ')), tie('integer'))
      .map((parts) => `(${parts.join(' ')})`),
    fc.tuple(tie('integer'), fc.constantFrom('<<', '>>'), fc.nat(34)).map((parts) => `(${parts.join(' ')})`),
    fc
      .tuple(tie('number'), fc.constantFrom('<', '>=', '=='), tie('number'))
      .map((parts) => `(${parts.join(' ')})`),
    fc.tuple(fc.constantFrom('-', '~', '!', '+'), tie('integer')).map((parts) => `(${parts.join('')})`),
    fc.tuple(integerType, tie('number')).map(([to, value]) => `static_cast<${to}>(${value})`),
    fc
      .tuple(tie('number'), tie('integer'), tie('integer'))
      .map(([test, a, b]) => `(${test} ? ${promoted(a)} : ${promoted(b)})`),
  ),
  number: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('x', '0.1f', '2.7', '1e9f'),
    tie('integer'),
    fc
      .tuple(tie('number'), fc.constantFrom('+', '-', '*'), tie('number'))
      .map((parts) => `(${parts.join(' ')})`),
    fc.tuple(type, tie('number')).map(([to, value]) => `((${to})${value})`),
  ),
}));

const assignment = fc.oneof(
  fc
    .tuple(name, fc.constantFrom('=', '+=', '-=', '|=', '^=', '&='), integer)
    .map((parts) => `${parts.join(' ')};`),
  number.map((value) => `x += ${value};`),
);
const statement = fc.oneof(
  assignment,
  fc.tuple(integer, assignment, assignment).map(([test, a, b]) => `if (${test}) ${a} else ${b}`),
  assignment.map((body) => `for (int i = 0; i < 3; i++) ${body}`),
);
const body = fc
  .tuple(integerType, integerType, integerType, fc.array(statement, { minLength: 2, maxLength: 4 }))
  .map(
    ([a, b, c, statements]) => `{
    ${a} a = -77; ${b} b = 201; ${c} c = 0x12345; float x = 1.3f; uint8_t t[2] = {1, 250};
    struct { unsigned p : 11; int q : 6; } s = {1999, -20};
    ${statements.join(' ')}
    return (uint64_t)a ^ (uint64_t)b * 3 ^ (uint64_t)c * 5 ^ s.p * 7ull ^ s.q * 11ull ^ t[1] * 13ull ^ std::bit_cast<uint32_t>(x);
  }`,
  );

describe('random C++', () => {
  it('gives what g++ gives, wherever it gives a value', function () {
    this.timeout(120_000);
    const runs = fc.sample(body, { seed: 10, numRuns: 250 }).flatMap((code) => {
      const result = resultOf(`uint64_t f() ${code} void run() { §f(); }`, 'cpp');
      return typeof result === 'string' ? [] : [{ code, value: String(result[0]) }];
    });
    assert.ok(runs.length > 150, `only ${runs.length} have a value`);
    const functions = runs.map(({ code }, at) => `uint64_t f${at}() ${code}\n`).join('');
    const calls = runs.map((_, at) => `printf("%llu\\n", (unsigned long long)f${at}());`).join('\n');
    const source = `#include <bit>\n#include <cstdint>\n#include <cstdio>\n${functions}int main() { ${calls} }`;
    const printed = printedBy(source);
    runs.forEach(({ code, value }, at) => assert.equal(value, printed[at], code));
  });
});
