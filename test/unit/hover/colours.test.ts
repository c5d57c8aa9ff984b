import assert from 'node:assert/strict';
import fc from 'fast-check';
import { formats, isColour } from '../../../src/codec/catalogue';
import { displayColour } from '../../../src/codec/colour';
import { isColourLiteral, recolour } from '../../../src/features/colours';
import { layout, mask, value } from './findings';

describe('the colour picker', () => {
  it('is offered on literals whose channel order is settled', () => {
    const evidence = { kind: 'name', name: 'color', at: 0 } as const;
    assert.ok(isColourLiteral(value('unorm4x8', 0n)));
    assert.ok(isColourLiteral(value('rgb24', 0n, { evidence })));
    assert.ok(!isColourLiteral(value('unorm4x8', 0n, { evidence, alternatives: [layout('bgra8unorm')] })));
    assert.ok(!isColourLiteral(value('unorm4x8', 0n, { on: 'call' })));
    assert.ok(!isColourLiteral(value('snorm4x8', 0n)));
    assert.ok(!isColourLiteral(mask(0xff0000ffn)));
  });

  for (const [format, word] of [
    ['unorm4x8', 0xff0033ffn],
    ['bgra8unorm', 0xffff3300n],
    ['rgba32', 0xff3300ffn],
    ['rgb24', 0xff3300n],
    ['rgba8unorm-srgb', 0xff0033ffn],
    ['rgba4444', 0xf30fn],
    ['rgb10a2unorm', 0xc00337ffn],
  ] as const) {
    it(`writes #ff3300 in the order of ${format}`, () => {
      assert.equal(recolour(layout(format), 0n, [1, 0.2, 0, 1]), word);
    });
  }

  it('keeps an HDR channel, and fields that are no channel', () => {
    assert.equal(recolour(layout('rg11b10ufloat'), 0x702003c0n, [1, 1, 0, 1]), 0x002003c0n);
    assert.equal(
      recolour(layout('r:unorm8 g:unorm8 b:unorm8 id:uint8'), 0xab000000n, [1, 0, 0, 0.5]),
      0xab0000ffn,
    );
    assert.equal(recolour(layout('rgb9e5ufloat'), 0x84020100n, [1, 0, 0, 1]), 0x80000100n);
  });

  it('gives back the same word for the colour it shows, rounded to 8 bits', () => {
    const colours = fc.constantFrom(...formats().filter(isColour));
    const check = fc.property(colours, fc.bigInt(0n, 2n ** 64n - 1n), (format, bits) => {
      const word = BigInt.asUintN(format.width, bits);
      const picked = displayColour(format, word)!.map((channel) => Math.round(channel * 255) / 255);
      assert.equal(recolour(format, word, picked), word);
    });
    fc.assert(check, { seed: 3, numRuns: 2000 });
  });
});
