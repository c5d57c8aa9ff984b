import assert from 'node:assert/strict';
import fc from 'fast-check';
import { evaluateConstant } from '../../../src/analysis/constant';
import type { Span } from '../../../src/syntax/language';
import { analysed } from '../analysis/check';
import { mutated, RUNS } from '../paste/fuzz';
import {
  anyIndex,
  editedSample,
  IDS,
  NUMBERS,
  offsets,
  OPERATORS,
  sample,
  soup,
  type Source,
} from './sources';

function askEverything({ id, text }: Source) {
  const inBounds = ({ start, end }: Span) =>
    assert.ok(0 <= start && start <= end && end <= text.length, `${start}–${end} is not in the text`);
  const analysis = analysed(id, text);
  const places = [...offsets(text), text.length];
  const findings = [...places.flatMap((offset) => analysis.at(offset) ?? []), ...analysis.findings()];
  for (const finding of findings) {
    inBounds(finding);
    if ('word' in finding) assert.equal(finding.word, BigInt.asUintN(finding.width, finding.word));
    const layout = 'layout' in finding ? finding.layout : undefined;
    for (const { offset, width } of layout?.fields ?? []) {
      assert.ok(offset >= 0 && width > 0 && offset + width <= layout!.width, 'A field is outside its word');
    }
  }
  const faults = analysis.faults();
  faults.forEach(inBounds);
  for (const { message } of faults) assert.doesNotMatch(message, /(?<!is )\bundefined\b|\[object/);
  const changes = [
    ...faults.flatMap((fault) => analysis.repairs(fault)),
    ...findings.flatMap(({ role, start }) => (role === 'layout' ? analysis.refactorings(start) : [])),
  ];
  for (const { edits } of changes) edits.forEach(inBounds);
}

const id = fc.constantFrom(...IDS);

describe('the analysis, fuzzed', function () {
  this.timeout(RUNS.numRuns * 120);

  const generators: Record<string, fc.Arbitrary<Source>> = {
    'any prefix of a source': fc
      .tuple(sample, anyIndex)
      .map(([source, end]) => ({ id: source.id, text: source.text.slice(0, end % source.text.length) })),
    'a source with random edits': editedSample,
    'a source in the wrong language': fc.record({ id, text: editedSample.map(({ text }) => text) }),
    'a shader inside a script': editedSample.map(({ text }) => ({
      id: 'typescript',
      text: `const N = 8;\nconst code = \`${text.replace('8', '${N}').replace('16', '${other}')}\`;`,
    })),
    'token soup': fc.record({ id, text: soup }),
    'token soup in a function': fc.record({
      id,
      text: soup.map((text) => `vec4 f(uint w) { return (w >> 8) & 0xFF | ${text}; }`),
    }),
  };
  for (const [name, generator] of Object.entries(generators)) {
    it(`answers within bounds for ${name}`, () => fc.assert(fc.property(generator, askEverything), RUNS));
  }

  it('keeps fields inside a word that is wider than its first operand', () => {
    askEverything({ id: 'cpp', text: 'uint32_t color(uint8_t c) { return c | g() << 8 | h() << 16; }' });
  });

  it('gives any pasted expression a value or a message', () => {
    const samples = [
      '',
      '(0xFFu << 24) | 0x80u',
      '1.0 / 255.0',
      '~0ull >> 3',
      'packUnorm4x8(vec4(1, 0, 0.5, 1))',
    ];
    fc.assert(
      fc.property(fc.oneof(soup, mutated(samples, [...NUMBERS, ...OPERATORS, '(', ')'])), (text) => {
        const result = evaluateConstant(text);
        if ('error' in result) assert.match(result.error, /\w.*\.$/s);
        else if ('word' in result) assert.equal(result.word, BigInt.asUintN(result.width, result.word));
        else assert.equal(typeof result.number, 'number');
      }),
      RUNS,
    );
  });
});
