import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { hoverText } from '../../../src/features/hover/hover';
import { lensesFor } from '../../../src/features/lens';
import { analysed } from '../analysis/check';

const context = { source: '', inspectLink: '', lineOf: () => 0 };

describe('digits, accessors and functions of several words', () => {
  for (const row of readFileSync('test/data/lenses.txt', 'utf8').trim().split('\n')) {
    const [language, expected, written] = row.split(' ¦ ');
    it(`${expected} in ${written}`, () => {
      const source = written.replaceAll('⏎', '\n');
      const lineAt = (offset: number) => source.slice(0, offset).split('\n').length;
      const lenses = lensesFor(analysed(language, source).findings(), 'confident', source, lineAt);
      assert.equal(lenses.map(({ title }) => title).join(' ; ') || '-', expected);
    });
  }

  function hover(marked: string): string {
    return hoverText(analysed('glsl', marked.replace('§', '')).at(marked.indexOf('§'))!, context);
  }

  it('gives the place value of each digit in base 255, and no bits', () => {
    const text = hover('float §f(vec3 c) { return dot(c, vec3(1.0, 1.0 / 255.0, 1.0 / 65025.0)); }');
    assert.match(text, /They are not ranges of bits/);
    assert.match(
      text.replaceAll('&emsp;', ''),
      /\|digit\|x\|y\|z\|\n.*\n\|place value\|1\|1\/255\|1\/255²\|/,
    );
  });

  it('runs a function that decodes digits', () => {
    const text = hover(
      'float f(vec2 c) { return c.x * 255.0 + c.y; } float g() { return §f(vec2(3.0, 7.0)); }',
    );
    assert.match(text, /f → \*\*772\*\*/);
  });

  it('lists every word of a function on its name', () => {
    const text = hover(
      'uvec2 §f(vec4 c, float depth) { return uvec2(packUnorm4x8(c), floatBitsToUint(depth)); }',
    );
    assert.match(text, /\*\*x\*\*&emsp;unorm4x8 {2}\n\*\*y\*\*&emsp;depth as float32/);
  });
});
