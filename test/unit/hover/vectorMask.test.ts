import assert from 'node:assert/strict';
import { hoverText } from '../../../src/features/hover/hover';
import { analysed } from '../analysis/check';

describe('the hover of a mask over a vector', () => {
  it('gives the bits of each lane, and the width of one', () => {
    const source = 'vec3 f(uint v) { return vec3((uvec3(v) >> uvec3(20u, 10u, 0u)) & 0x3FFu) / 1023.0; }';
    const finding = analysed('glsl', source).at(source.indexOf('0x'))!;
    const [first, , second] = hoverText(finding, {
      source: '0x3FFu',
      inspectLink: '',
      lineOf: () => 1,
    }).split('\n');
    assert.equal(first, '**bits 0–9, 10–19, 20–29 of v**');
    assert.match(second, /^each lane: 10 bits wide, 0 to 1023 · read as \*\*unorm10/);
  });
});
