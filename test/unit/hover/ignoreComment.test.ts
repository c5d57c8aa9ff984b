import assert from 'node:assert/strict';
import { ignoreEdit } from '../../../src/features/ignoreComment';
import cases from '../../data/fault-cases.json';
import { analysed } from './analysed';

/** Applies the quick fix to the first fault until none is left. */
function ignoreAll(language: string, source: string): string {
  const document = analysed(language, source);
  const faults = document.analysis.faults();
  if (faults.length === 0) return source;
  const lines = source.split('\n');
  const at = document.lineAt(faults[0].start);
  const { column, text } = ignoreEdit(lines[at], faults[0].kind);
  const edited = lines.with(at, lines[at].slice(0, column) + text + lines[at].slice(column)).join('\n');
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
      `const s = /* glsl */ \`${FAULT}\`;`,
      `const s = /* glsl */ \`${FAULT}\`; // @bits-ignore empty-mask`,
    ],
  ]) {
    it(`gives ${JSON.stringify(after)}`, () => assert.equal(ignoreAll(language, before), after));
  }
});
