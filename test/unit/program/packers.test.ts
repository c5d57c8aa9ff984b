import assert from 'node:assert/strict';
import { hovered } from './hovered';
import { PRELUDE, returnedByEach, rowsOf } from './rows';

// A row that ends in `stops` is an expected failure: it has a value, which the hover does not yet reach.

function check(shown: string, expected: string, stops: string | undefined) {
  if (stops) assert.match(shown, /^stops: /);
  else assert.equal(shown, expected);
}

describe('a hover on a call in C++ agrees with g++', () => {
  const rows = rowsOf('cppPackers.txt');
  let printed: string[];
  before(() => {
    printed = returnedByEach(rows.map(([, code]) => code));
  });
  rows.forEach(([name, code, stops], at) =>
    it(stops ? `expected to stop: ${name}` : name, () =>
      check(hovered('cpp', `${PRELUDE}${code}\nvoid run() { §f(); }`), printed[at], stops),
    ),
  );
});

describe('a hover on a call to a packer', () => {
  for (const [extension, expected, code, call, stops] of rowsOf('packers.txt')) {
    it(`${stops ? 'expected to stop: ' : ''}${extension}: ${code.slice(0, 90).replaceAll('\n', ' ')}`, () =>
      check(hovered(extension, `${code}\nvoid run() { ${call}; }`), expected, stops));
  }
});
