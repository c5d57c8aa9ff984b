import assert from 'node:assert/strict';
import { formats } from '../../../src/codec/catalogue';
import cases from '../../data/reading-cases.json';
import { analysed } from './analysed';

const ids = new Set<string>(formats().map((format) => format.id));
const formatsNamedIn = (text: string) => (text.match(/[\w-]+/g) ?? []).filter((word) => ids.has(word));

describe('the reading cases, as hover and lens text', () => {
  for (const { name, language, source, literal, expect } of cases) {
    it(`${name} reads as ${expect}`, () => {
      const document = analysed(language, source);
      const offset = source.indexOf(literal) + 1;
      const [first = ''] = document.hover(offset);
      const lenses = document.lenses();
      const onLine = lenses
        .filter((lens) => lens.line === document.lineAt(offset))
        .flatMap((lens) => formatsNamedIn(lens.title));
      if (expect === 'mask') {
        assert.match(first, /^bits? \d/);
        assert.deepEqual(onLine, []);
      } else if (expect === 'none') {
        assert.deepEqual([...formatsNamedIn(first), ...onLine], []);
      } else {
        assert.deepEqual(formatsNamedIn(first), [expect]);
        // A table's lens stands on its first line, and a six-digit guess has none.
        const named = lenses.some((lens) => formatsNamedIn(lens.title).includes(expect));
        assert.equal(named, !first.includes('a guess'));
      }
    });
  }
});
