import assert from 'node:assert/strict';
import { Facts } from '../../../src/infer/facts';
import { isConfirmed } from '../../../src/rules/confirm';
import { tracesOf } from '../script/running';
import { edited } from './check';

const SOURCE =
  'function f(a, b) { const out = []; for (let i = 0; i < 2; i++) out[i] = (a >> 8 * i & 15) + b; return out; }';
const factsOf = (text: string) => new Facts(tracesOf(text).find(({ routine }) => routine?.name === 'f')!);

/** Whether replacing some text makes the sum of one pass of the loop `meant`, with a = 0x1234 and b = 1000. */
function confirms(old: string, text: string, pass: number, meant?: number) {
  const before = factsOf(SOURCE);
  const { terms } = before.trace;
  const input = (name: string) => terms.find(({ plain }) => plain.origin?.name === name)!.plain;
  const observed = terms.filter(({ op, value }) => op === 'add' && value === undefined)[pass];
  const inputs = new Map([
    [input('a'), 0x1234],
    [input('b'), 1000],
  ]);
  const start = SOURCE.indexOf(old);
  const edits = [{ start, end: start + old.length, text }];
  const examples = meant === undefined ? [] : [{ inputs, observed, meant }];
  return isConfirmed({ title: '', edits, examples }, before, factsOf(edited(SOURCE, edits)));
}

describe('confirming a repair', () => {
  it('runs the edited code, and tells the passes of a loop apart', () => {
    assert.equal(confirms('15', '255', 0, 1000 + 0x34), true);
    assert.equal(confirms('15', '255', 1, 1000 + 0x12), true);
    assert.equal(confirms('15', '255', 1, 1000 + 0x34), false);
  });

  it('follows a term that an earlier edit has moved', () => {
    assert.equal(confirms('const out', 'a *= 2; const out', 0, 1000 + 0x8), true);
  });

  it('observes the outermost term of a replacement', () => {
    assert.equal(confirms('(a >> 8 * i & 15) + b', '((a >> 8 * i & 15) + b) * 2', 1, 2004), true);
  });

  it('refuses a repair with no example, or one whose result is not known', () => {
    assert.equal(confirms('15', '255', 0), false);
    assert.equal(confirms('15', 'mask()', 0, 1004), false);
  });
});
