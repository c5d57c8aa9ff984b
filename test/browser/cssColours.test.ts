import assert from 'node:assert/strict';
import { colorsNamed } from 'culori/fn';
import fc from 'fast-check';
import { format } from '../../src/codec/catalogue';
import { readPasted, wordIn } from '../../src/features/paste/read';
import { openHtml } from '../support/browser';

describe('a pasted CSS colour', () => {
  it('has the bytes that Chromium paints', async () => {
    const percent = fc.integer({ min: 0, max: 100 });
    const functions = fc
      .sample(fc.tuple(fc.integer({ min: -360, max: 720 }), percent, percent), { seed: 3, numRuns: 200 })
      .flatMap(([hue, a, b]) => [
        `hsl(${hue}, ${a}%, ${b}%)`,
        `hwb(${hue} ${a}% ${b}%)`,
        `oklch(${b}% ${a / 500} ${hue})`,
        `lab(${b} ${a - 50} ${hue / 10})`,
      ]);
    const texts = [...Object.keys(colorsNamed), ...functions];
    const page = await openHtml('');
    const painted = await page.evaluate((colours) => {
      const context = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })!;
      return colours.map((colour) => {
        context.fillStyle = colour;
        context.fillRect(0, 0, 1, 1);
        return [...context.getImageData(0, 0, 1, 1).data];
      });
    }, texts);
    await page.close();
    texts.forEach((text, index) => {
      const packed = wordIn(readPasted(text).readings[0], format('unorm4x8'));
      assert.ok('word' in packed, text);
      const bytes = [...new Uint8Array(Uint32Array.of(Number(packed.word)).buffer)];
      // Chromium converts in single precision, so near a tie it may take the other byte.
      const slack = text.includes('(') ? 1 : 0;
      const isClose = bytes.every((byte, lane) => Math.abs(byte - painted[index][lane]) <= slack);
      assert.ok(isClose, `${text}: ${bytes.join()} is not ${painted[index].join()}`);
    });
  });
});
