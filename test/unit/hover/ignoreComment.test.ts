import assert from 'node:assert/strict';
import { ignoreFix } from '../../../src/features/ignoreComment';
import cases from '../../data/fault-cases.json';
import { analysed } from './analysed';

/** Applies the quick fix to the first fault until none is left. */
function ignoreAll(language: string, source: string): string {
  const document = analysed(language, source);
  const faults = document.analysis.faults();
  if (faults.length === 0) return source;
  const lineStart = source.lastIndexOf('\n', faults[0].start) + 1;
  const [line] = source.slice(lineStart).split('\n');
  const [{ start, text }] = ignoreFix(document.analysis, faults[0], line, lineStart).edits;
  const edited = source.slice(0, start) + text + source.slice(start);
  assert.ok(analysed(language, edited).analysis.faults().length < faults.length, edited);
  return ignoreAll(language, edited);
}

describe('the quick fix that ignores a diagnostic', () => {
  it('silences every fault case', () => {
    for (const { language, faulty, kind } of cases) {
      if (faulty) assert.ok(ignoreAll(language, faulty).includes(kind), faulty);
    }
  });

  const FAULT = 'uint f(uint p) { return (p >> 28) & 0xF0u; }';
  const INLINE = FAULT.replace('(p >>', '/* @bits-ignore empty-mask */ (p >>');
  for (const [language, before, after] of [
    ['glsl', FAULT, `${FAULT} // @bits-ignore empty-mask`],
    ['glsl', `${FAULT} // top`, `${FAULT} // top // @bits-ignore empty-mask`],
    ['glsl', `${FAULT} // @bits-ignore half-overflow`, `${FAULT} // @bits-ignore empty-mask half-overflow`],
    ['glsl', `${FAULT} // @bits x:uint8`, `${FAULT} /* @bits-ignore empty-mask */ // @bits x:uint8`],
    [
      'glsl',
      '#define F(p) ((p >> 28) & 0xF0u) \\\n + 1u',
      '#define F(p) ((p >> 28) & 0xF0u) /* @bits-ignore empty-mask */ \\\n + 1u',
    ],
    [
      'typescript',
      `s = /* glsl */ \`\n${FAULT}\n\`;`,
      `s = /* glsl */ \`\n${FAULT} // @bits-ignore empty-mask\n\`;`,
    ],
    ['typescript', `s = /* glsl */ \`${FAULT}\`;`, `s = /* glsl */ \`${INLINE}\`;`],
    ['typescript', `s = '${FAULT}';`, `s = '${INLINE}';`],
    [
      'typescriptreact',
      'f = (p) => <b>{(p >>> 28) & 0xf0}\n</b>;',
      'f = (p) => <b>{/* @bits-ignore empty-mask */ (p >>> 28) & 0xf0}\n</b>;',
    ],
  ]) {
    it(`gives ${JSON.stringify(after)}`, () => assert.equal(ignoreAll(language, before), after));
  }
});
