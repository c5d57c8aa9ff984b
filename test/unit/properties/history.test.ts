import assert from 'node:assert/strict';
import fc from 'fast-check';
import { analysed } from '../analysis/check';
import { RUNS } from '../paste/fuzz';
import { anyIndex, applied, edit, longSample, offsets, SOURCES } from './sources';

describe('what was analysed or asked before', function () {
  this.timeout(RUNS.numRuns * 120);

  it('does not change the findings after an edit', () => {
    const edits = fc.array(fc.tuple(edit, anyIndex), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(longSample, edits, ({ id, text }, steps) => {
        let warm = analysed(id, text);
        warm.findings();
        for (const [step, place] of steps) {
          text = applied(text, step);
          warm = analysed(id, text, undefined, warm);
          // Some versions are never looked at, as when typing is fast.
          if (place % 4 === 0) continue;
          const cold = analysed(id, text);
          const offset = place % (text.length + 1);
          assert.deepEqual(warm.at(offset), cold.at(offset), text);
          assert.deepEqual(warm.findings(), cold.findings(), text);
          assert.deepEqual(warm.faults(), cold.faults(), text);
        }
      }),
      RUNS,
    );
  });

  it('does not change a hover', () => {
    for (const { id, text } of SOURCES) {
      const full = analysed(id, text);
      full.faults();
      const backwards = analysed(id, text);
      for (const offset of offsets(text).toReversed()) {
        const first = analysed(id, text).at(offset);
        const where = `${text.slice(0, offset)}§${text.slice(offset)}`;
        assert.deepEqual(full.at(offset), first, `After a full analysis of ${where}`);
        assert.deepEqual(backwards.at(offset), first, `After other hovers in ${where}`);
      }
    }
  });

  it('does not change the lenses or the diagnostics', () => {
    fc.assert(
      fc.property(longSample, fc.array(anyIndex, { minLength: 1 }), ({ id, text }, places) => {
        const hovered = analysed(id, text);
        const starts = offsets(text);
        for (const place of places) hovered.at(starts[place % starts.length]);
        const cold = analysed(id, text);
        assert.deepEqual(hovered.faults(), cold.faults());
        assert.deepEqual(hovered.findings(), cold.findings());
      }),
      RUNS,
    );
  });

  it('does not add a lens to code that only a hover evaluates', () => {
    const text =
      'function cell(x, y, z) {\n  const tint = 0x00ff00;\n  return x.or(y | (z << 1) | (x << 2));\n}';
    for (const source of [text, text.replace('0x00ff00', '0')]) {
      const hovered = analysed('js', source);
      for (const offset of offsets(source)) hovered.at(offset);
      assert.deepEqual(hovered.findings(), analysed('js', source).findings());
    }
  });
});
