import assert from 'node:assert/strict';
import fc from 'fast-check';
import { follow, standsAlone } from '../../../src/editor/inspector/tracking';

describe('following a literal', () => {
  const span = { start: 10, end: 14 };
  const after = (rangeOffset: number, rangeLength: number, text: string) =>
    follow(span, { rangeOffset, rangeLength, text });

  it('moves with edits before it, and stays for edits after it', () => {
    assert.deepEqual(after(0, 2, 'hello'), { start: 13, end: 17 });
    assert.deepEqual(after(10, 0, '1 + '), { start: 14, end: 18 });
    assert.deepEqual(after(14, 0, ' + 1'), span);
  });

  it('takes in edits to its own digits, as undo and redo make them', () => {
    assert.deepEqual(after(14, 0, '00'), { start: 10, end: 16 });
    assert.deepEqual(after(12, 2, 'A'), { start: 10, end: 13 });
  });

  it('is lost when it is deleted, split or replaced along with its neighbours', () => {
    for (const lost of [after(10, 4, ''), after(12, 0, ' '), after(8, 4, ''), after(0, 20, 'x'.repeat(20))]) {
      assert.equal(lost, undefined);
    }
  });

  it('never lands on a twin of the literal', () => {
    const edit = fc.record({
      at: fc.nat(),
      length: fc.nat(8),
      text: fc.constantFrom('', ' ', '\n', '0xFF, ', '0', ', 0xFF'),
    });
    const property = fc.property(fc.array(edit, { maxLength: 6 }), (edits) => {
      // Each character remembers whether it belongs to the literal that was opened.
      const cells = (text: string, own: boolean) => text.split('').map((character) => ({ character, own }));
      const document = [...cells('0xFF, ', false), ...cells('0xFF', true), ...cells(', 0xFF', false)];
      let place: ReturnType<typeof follow> = { start: 6, end: 10 };
      for (const { at, length, text } of edits) {
        const rangeOffset = at % (document.length + 1);
        const rangeLength = document.splice(rangeOffset, length, ...cells(text, false)).length;
        place &&= follow(place, { rangeOffset, rangeLength, text });
      }
      const found = place ? document.slice(place.start, place.end) : [];
      return found.map(({ character }) => character).join('') !== '0xFF' || found.some(({ own }) => own);
    });
    fc.assert(property, { seed: 5, numRuns: 3000 });
  });

  it('knows when neighbours have made it part of a longer token', () => {
    const alone = (text: string) =>
      standsAlone(text, { start: text.indexOf('255'), end: text.indexOf('255') + 3 });
    assert.deepEqual(['255', '(255)', '-255,', 'a[255].x'].map(alone), [true, true, true, true]);
    assert.deepEqual(['x255', '255.5', '1.255', "255'000", '255u'].map(alone), [
      false,
      false,
      false,
      false,
      false,
    ]);
  });
});
