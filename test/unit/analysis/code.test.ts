import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../../scripts/lib/paths';
import { printBits } from '../../../src/features/hover/bitRanges';
import { analysed, at, edited, faultKinds, repairs, summary } from './check';

function read(name: string) {
  return readFileSync(path.join(ROOT, 'test/data/code', `${name}.txt`), 'utf8').replaceAll('\r', '');
}

/**
 * Model-written and model-labelled cases, one a line, in columns split by ` ¦ `. In the source, which is the
 * last column, `⏎` is a line break, `§` the cursor, and `«faulty‖sound»` the two sides of a twin.
 */
function caseOf(line: string) {
  const [language, ...rest] = line.split(' ¦ ');
  const source = rest.at(-1)!.replaceAll('⏎', '\n').replace(/^GLM /, '#include <glm/glm.hpp>\n');
  return { language, expected: rest[0], source };
}

type Case = ReturnType<typeof caseOf>;

/** It is neither a format nor a mask, and a number that is shown is the literal at the start of `text`. */
function assertPlain(found: string, text: string) {
  if (found !== 'nothing')
    assert.equal(found.split(',')[0], `${BigInt(/^(0x[\da-f]+|\d+)/i.exec(text)![0])}`);
}

/** Anything but NONE is a pattern for the start of the summary. */
function atCursor({ language, expected, source }: Case) {
  if (expected === 'NONE') assertPlain(at(language, source), source.split('§')[1]);
  else assert.match(at(language, source), new RegExp(`^(${expected})`));
}

/** `-` is none, `!` is no catalogue id, and `@` starts a pattern of bit ranges. */
function lenses({ language, expected, source }: Case) {
  const found = analysed(language, source)
    .findings()
    .filter((each) => each.role === 'layout')
    .filter(({ notable }) => notable);
  const names = found.map((each) => summary(each).replace(/^\S+ /, ''));
  const ranges = found.map(({ layout }) =>
    layout.fields
      .toSorted((a, b) => a.offset - b.offset)
      .map(({ offset, width }) => `${offset}-${offset + width - 1}`)
      .join(' '),
  );
  if (expected === '-') assert.deepEqual(names, []);
  else if (expected === '!')
    assert.deepEqual(
      found.filter(({ layout }) => layout.id),
      [],
    );
  else if (expected[0] === '@') assert.match(ranges.join(' ; '), new RegExp(`^(${expected.slice(1)})$`));
  else assert.equal(names.join(' ; '), expected);
}

/** The faulty side has its warning, the sound side has none, and the first fix leaves none. */
function twins({ language, expected, source }: Case) {
  const faulty = source.replace(/«(.*?)‖.*?»/g, '$1');
  assert.deepEqual(faultKinds(language, faulty), [expected]);
  assert.deepEqual(faultKinds(language, source.replace(/«.*?‖(.*?)»/g, '$1')), []);
  let fixed = faulty;
  for (let lane = 0; lane < 4; lane++) fixed = edited(fixed, repairs(language, fixed).at(0)?.edits ?? []);
  if (fixed !== faulty) assert.deepEqual(faultKinds(language, fixed), []);
}

const CHECKS: Record<string, (each: Case) => void> = {
  values: atCursor,
  masks: atCursor,
  neither: atCursor,
  calls: atCursor,
  layouts: lenses,
  faults: twins,
  idioms: ({ language, source }) => assert.deepEqual(faultKinds(language, source), []),
};

for (const [name, check] of Object.entries(CHECKS)) {
  describe(`cases: ${name}`, () => {
    for (const line of read(name).trim().split('\n')) it(line, () => check(caseOf(line)));
  });
}

// Each starts with the name of the file that it moves to once it passes.
describe('cases that are expected to fail', () => {
  for (const line of read('expected-failures').trim().split('\n')) {
    const [name, ...rest] = line.split(' ¦ ');
    it(line, () => assert.throws(() => CHECKS[name](caseOf(rest.join(' ¦ '))), assert.AssertionError));
  }
});

describe('longer programs', () => {
  // Each starts with `@@ language`, and has `«what is expected»` before each place that is asked about.
  for (const [index, program] of read('programs').split(/^@@ /m).slice(1).entries()) {
    const language = program.slice(0, program.indexOf('\n'));
    const pieces = program.slice(language.length + 1).split(/«(.*?)»/);
    const textBefore = (piece: number) =>
      pieces
        .slice(0, piece)
        .filter((_, each) => each % 2 === 0)
        .join('');
    for (let piece = 1; piece < pieces.length; piece += 2) {
      const expected = pieces[piece];
      it(`${index + 1}, in ${language}: ${expected} at ${pieces[piece + 1].split('\n')[0].slice(0, 40)}`, () => {
        const finding = analysed(language, textBefore(pieces.length)).at(textBefore(piece).length);
        const found = summary(finding);
        if (expected === 'none') assertPlain(found, pieces[piece + 1]);
        else if (expected.startsWith('m '))
          assert.equal(
            finding?.role === 'mask' && printBits(finding.bits).replace(/^bits? /, ''),
            expected.slice(2),
          );
        else if (expected.startsWith('call '))
          assert.match(found, new RegExp(`^(\\w+code )?${expected.slice(5)}`));
        else assert.match(found, new RegExp(`^${expected}( |$)`));
      });
    }
  }
});
