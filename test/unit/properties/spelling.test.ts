import assert from 'node:assert/strict';
import { analysed, summary } from '../analysis/check';
import { offsets, SOURCES } from './sources';

/** Each names what to replace, and gives the new text of a match. */
const RESPELLINGS: Record<string, [RegExp, (match: string) => string]> = {
  'CRLF line ends': [/(?<!\r)\n/g, () => '\r\n'],
  'a byte order mark': [/^/g, () => '\uFEFF'],
  'tabs for spaces': [/(?<!#version|#version \d+) +/g, () => '\t'],
  'non-ASCII line comments': [/^(?=[\w#])(?<!\\\r?\n)/gm, () => '// größe 色 🎨\n'],
  'non-ASCII block comments': [/(?<=;)(?=\r?\n)/g, () => ' /* ½ — цвет 🎨 */'],
  'long comments': [/(?<=[;{])(?=\r?\n)/g, () => ` /* ${'why '.repeat(200)}*/`],
  'deep indentation': [/^ +/gm, (indent) => indent.repeat(4)],
  'non-ASCII names': [
    /(?<![\w.'"\\%])[cpvw]\b(?!['"])/g,
    (name) => ({ c: 'ç', p: '色', v: 'вектор', w: '𝑤' })[name]!,
  ],
};

/** Everything that is found, with each position put through `move`. */
function everything(id: string, text: string, places: number[], move: (offset: number) => number) {
  const analysis = analysed(id, text);
  const line = (start: number, end: number, what: string) =>
    `${move(start)}–${move(end - 1)} ${what.replace(/ of .*?(?= as | in |$)|[^\s:]+(?=:)/gs, '')}`;
  return [
    ...[...analysis.findings(), ...places.flatMap((offset) => analysis.at(offset) ?? [])].map((finding) =>
      line(finding.start, finding.end, summary(finding)),
    ),
    ...analysis.faults().map(({ start, end, kind }) => line(start, end, kind)),
  ];
}

describe('the same code, saved differently', () => {
  for (const [name, [pattern, respell]] of Object.entries(RESPELLINGS)) {
    it(`has the same findings in the same places with ${name}`, () => {
      let compared = 0;
      for (const { id, text } of SOURCES) {
        const changed = text.replace(pattern, respell);
        // For each character of the changed text, the one that it came from.
        const origins = Array.from(text, (_, index) => index);
        for (const { 0: match, index } of [...text.matchAll(pattern)].toReversed()) {
          origins.splice(
            index,
            match.length,
            ...respell(match)
              .split('')
              .map(() => index),
          );
        }
        const places = offsets(text);
        const moved = places.map((offset) => origins.findLastIndex((origin) => origin === offset));
        const expected = everything(id, text, places, (offset) => offset);
        assert.deepEqual(
          everything(id, changed, moved, (offset) => origins[offset]),
          expected,
          `${id}: ${changed}`,
        );
        compared += changed === text ? 0 : expected.length;
      }
      assert.ok(compared > 200);
    });
  }
});
