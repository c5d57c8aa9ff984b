import assert from 'node:assert/strict';
import { parseLayout } from '../../../src/codec/layoutText';
import { suggest } from '../../../src/features/completion';

const NAMED = { tangent: 'x:snorm16 y:snorm16' };
const at = (before: string) => suggest(before, NAMED, ['empty-mask', 'half-overflow']);
const labels = (before: string) => at(before)?.items.map((item) => item.label);

describe('completion', () => {
  it("offers the user's layouts, then format ids, then API names with their bit positions", () => {
    const { typed, items } = at('uint a = 1u; // @bits rgba8unorm-s')!;
    assert.equal(typed, 12);
    assert.deepEqual(
      items.slice(0, 2).map((item) => item.label),
      ['tangent', 'unorm4x8'],
    );
    const beside = (label: string) => items.find((item) => item.label === label)?.beside;
    assert.equal(beside('DXGI_FORMAT_B5G6R5_UNORM'), 'b 0–4 · g 5–10 · r 11–15');
    assert.equal(beside('VK_FORMAT_B5G6R5_UNORM_PACK16'), 'r 0–4 · g 5–10 · b 11–15');
  });

  it('offers only what reads as exactly one layout', () => {
    const texts = [...labels('// @bits ')!, ...labels('// @bits x:')!.map((kind) => `x:${kind}`)];
    assert.equal(new Set(texts).size, texts.length);
    for (const text of texts) {
      const parsed = parseLayout(text, NAMED);
      assert.equal('layouts' in parsed && parsed.layouts.length, 1, text);
    }
  });

  it("offers kinds after a field's name", () => {
    assert.equal(at('/* @bits x:unorm8 y:sn')!.typed, 2);
    assert.ok(labels('/* @bits x:unorm8 y:sn')!.includes('snorm8'));
  });

  it('offers the kinds of diagnostic not yet named after @bits-ignore', () => {
    assert.deepEqual(labels('// @bits-ignore '), ['empty-mask', 'half-overflow']);
    assert.deepEqual(labels('// @bits-ignore empty-mask '), ['half-overflow']);
  });

  it('knows when what was typed is a whole name', () => {
    for (const name of ['rgb565', 'RGBA8', 'tangent']) assert.equal(at(`// @bits ${name}`)!.whole, name);
    assert.equal(at('// @bits x:unorm8 y:snorm10')!.whole, 'snorm10');
    assert.equal(at('// @bits-ignore empty-mask')!.whole, 'empty-mask');
    for (const rest of [' ', ' rgb56', ' x:unorm', '-ignore empty'])
      assert.equal(at(`// @bits${rest}`)!.whole, undefined);
    assert.ok(labels('// @bits rgba8unorm')!.includes('rgba8unorm-srgb'));
  });

  it('is silent elsewhere', () => {
    for (const before of [
      '@bits ',
      '// @bitset ',
      '// @bits',
      '// @bits rgb565 ',
      '// @bits _:',
      '/* @bits rgb565 */ a ? b:',
    ]) {
      assert.equal(at(before), undefined, before);
    }
  });
});
