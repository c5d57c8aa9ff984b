import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { ROOT } from '../../../scripts/lib/paths';
import { tracesOf } from './running';

const samples = readFileSync(path.join(ROOT, 'test/data/code/scripts.txt'), 'utf8')
  .trim()
  .split('\n')
  .map((line) =>
    line.replaceAll('⏎', '\n').replace(/(?:^| ¦ )([^¦]*)$/, '\nfunction main() { $1 }\nmain();'),
  );
const INSERTS = [
  '',
  '',
  '',
  ...'( ) [ ] { } , ; . : ? = => ... < > ` " @ # \n'.split(' '),
  'class ',
  'new ',
  'this',
  'super',
  'for ',
  'let ',
  'static ',
  'try ',
  '<a b=',
];

describe('a half-typed script', () => {
  it('is traced without an exception, and has its sites inside the text', () => {
    const edit = fc.tuple(fc.nat(2000), fc.constantFrom(0, 1, 1, 3, 12, 2000), fc.constantFrom(...INSERTS));
    fc.assert(
      fc.property(
        fc.constantFrom(...samples),
        fc.array(edit, { minLength: 1, maxLength: 3 }),
        (sample, edits) => {
          const text = edits.reduce((before, [place, length, insert]) => {
            const at = place % (before.length + 1);
            return before.slice(0, at) + insert + before.slice(at + length);
          }, sample);
          for (const { terms } of tracesOf(text, 'half.tsx'))
            for (const { site } of terms)
              assert.ok(site.implicit || (site.start >= 0 && site.end <= text.length), text);
        },
      ),
      { seed: 10, numRuns: 400 },
    );
  });
});
