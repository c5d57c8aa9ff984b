import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { format, formats, type FormatId } from '../../src/codec/catalogue';
import { bit, button, input, openInspector, post, sent, verdict } from './inspectorPage';

describe('the inspector, on one value', () => {
  let page: Page;
  const errors: unknown[] = [];
  const open = (id: FormatId, word: string) =>
    post(page, { type: 'open', request: { layout: format(id), word } });
  const hex = () => input(page, 'Hex').inputValue();
  const text = () => page.locator('main').innerText();

  before(async () => {
    page = await openInspector();
    page.on('pageerror', (error) => errors.push(error));
    page.on(
      'console',
      (message) =>
        message.type() === 'error' && !/favicon/.test(message.text()) && errors.push(message.text()),
    );
  });
  afterEach(() => assert.deepEqual(errors.splice(0), []));
  after(() => page.close());

  it('opens empty and ready for typing', async () => {
    await post(page, { type: 'open', request: {} });
    assert.equal(await hex(), '');
    await page.keyboard.type('ff8000ff');
    assert.equal(await input(page, 'Decimal').inputValue(), '4286578943');
  });

  it('keeps every input in step', async () => {
    await open('unorm4x8', '0x00000000');
    await input(page, 'Vector').fill('1, 0, 0.5, 1');
    await input(page, 'Hex').focus();
    const names = ['Hex', 'Decimal', 'Signed', 'Bytes in memory', 'Vector', 'b', 'Code of b'];
    assert.deepEqual(await Promise.all(names.map((name) => input(page, name).inputValue())), [
      '0xFF8000FF',
      '4286578943',
      '-8388353',
      'FF 00 80 FF',
      '(1, 0, 0.5019608, 1)',
      '0.5019608',
      '128',
    ]);
    assert.match(await text(), /typed 0\.5, stored 0\.5019608, error \+0\.001961/);
    await input(page, 'g').fill('0.25');
    assert.equal(await hex(), '0xFF8040FF');
    await button(page, 'Next code of g').click();
    assert.equal(await hex(), '0xFF8041FF');
    assert.doesNotMatch(await text(), /typed/);
    await button(page, 'Swap').click();
    assert.equal(await hex(), '0xFF4180FF');
  });

  it('keeps the value while the text is wrong', async () => {
    await open('unorm4x8', '0xFF8000FF');
    await page.keyboard.type('0x12zz');
    assert.match(await text(), /z.* is not a hex digit/);
    assert.equal(await input(page, 'Decimal').inputValue(), '4286578943');
    await page.keyboard.press('Escape');
    assert.equal(await hex(), '0xFF8000FF');
    await input(page, 'Hex').clear();
    await page.keyboard.press('Control+z');
    assert.equal(await hex(), '0xFF8000FF');
  });

  it('shows both readings of ambiguous text', async () => {
    await input(page, 'Decimal').fill('10000000');
    assert.equal(await hex(), '0x00989680');
    await button(page, 'hex: 0x10000000').click();
    assert.equal(await hex(), '0x10000000');
  });

  it('flips on a click, paints on a drag, and undoes each as one step', async () => {
    await open('unorm4x8', '0x00000000');
    await bit(page, 31).click();
    await bit(page, 11).dragTo(bit(page, 4));
    assert.equal(await hex(), '0x80000FF0');
    await page.keyboard.press('Control+z');
    assert.equal(await hex(), '0x80000000');
    await button(page, 'Undo').click();
    assert.equal(await hex(), '0x00000000');
    await page.keyboard.press('Control+Shift+z');
    assert.equal(await hex(), '0x80000000');
  });

  it('works by keyboard', async () => {
    await open('unorm4x8', '0x00000000');
    await page.keyboard.press('Shift+Tab');
    for (const key of ['End', 'Space', 'Shift+ArrowLeft', 'Shift+ArrowLeft', 'Home', '1', '0', '1'])
      await page.keyboard.press(key);
    assert.equal(await hex(), '0xA0000007');
    assert.equal(await bit(page, 29).getAttribute('aria-pressed'), 'true');
    await input(page, 'r').press('ArrowUp');
    assert.equal(await hex(), '0xA0000008');
  });

  it('loses no bits when a narrower format is tried', async () => {
    await open('unorm4x8', '0xFF803C00');
    await page.getByLabel('Format', { exact: true }).selectOption('float16');
    assert.equal(await input(page, 'x').inputValue(), '1');
    assert.match(await text(), /low 16 bits of 0xFF803C00/);
    await page.getByLabel('Format', { exact: true }).selectOption('bgra8unorm');
    assert.equal(await hex(), '0xFF803C00');
  });

  it('takes API names, typed fields and named layouts', async () => {
    await open('unorm4x8', '0x702003C0');
    await input(page, 'Layout').fill('VK_FORMAT_B10G11R11_UFLOAT_PACK32');
    assert.equal(await input(page, 'Vector').inputValue(), '(1, 2, 0.5)');
    assert.match(await text(), /r 0–10 · g 11–21 · b 22–31[^]*DXGI_FORMAT_R11G11B10_FLOAT/);
    await input(page, 'Layout').fill('low:uint12 _:4 high:uint16');
    assert.equal(await input(page, 'high').inputValue(), String(0x7020));
    await post(page, { type: 'settings', layouts: { nibbles: 'a:uint4 b:uint4 c:uint4 _:20' } });
    await page.getByLabel('Format', { exact: true }).selectOption('nibbles');
    assert.equal(await input(page, 'Vector').inputValue(), '(0, 12, 3)');
  });

  it('draws a colour with its exposure, and a direction with its length', async () => {
    await open('rg11b10ufloat', '0x702003C0');
    await page.getByRole('slider', { name: 'Exposure' }).fill('-1');
    // Linear 0.5, 1 and 0.25 in sRGB.
    assert.equal(await page.locator('.picture .swatch').getAttribute('aria-label'), 'Colour #BCFF89FF');
    await open('snorm4x8', '0x00007F7F');
    assert.match(await text(), /length 1\.4142/);
  });

  it('copies and inserts code in the chosen language', async () => {
    await open('unorm4x8', '0x00000000');
    await page.getByLabel('Language').selectOption('WGSL');
    await button(page, 'Copy code').click();
    await page.getByLabel('Spelled out').check();
    await button(page, 'Insert at cursor').click();
    assert.match(String((await sent(page, 'copy'))[0].text), /pack4x8unorm\(/);
    const [{ target, spelledOut }] = await sent(page, 'insert');
    assert.deepEqual([target, spelledOut], ['wgsl', true]);
  });

  it("shows users' text as text", async () => {
    const name = '<img src=x><b>bold</b>';
    await post(page, {
      type: 'open',
      request: {
        word: '0x12',
        layout: { id: name, width: 8, fields: [{ name, kind: 'uint', offset: 0, width: 8 }] },
      },
    });
    assert.ok((await text()).includes(name));
    assert.equal(await page.locator('img').count(), 0);
  });

  it('shows every format in a narrow panel, with a label on every control', async () => {
    await page.setViewportSize({ width: 260, height: 900 });
    for (const { id, width } of formats()) {
      await open(id, `0x${'A5'.repeat(width / 8)}`);
      const seen = await page.evaluate(() => ({
        bits: document.querySelectorAll('.bit').length,
        overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
        statuses: document.querySelectorAll('[role=status]').length,
        unlabelled: [...document.querySelectorAll('input, select, button')].filter(
          (control) => !control.ariaLabel && !(control.closest('label') ?? control).textContent,
        ).length,
      }));
      assert.deepEqual(seen, { bits: width, overflow: 0, statuses: 1, unlabelled: 0 }, id);
    }
  });

  it('shows awkward layouts, and the GPU agrees on them', async () => {
    const flags = Array.from({ length: 64 }, (_, index) => `aRatherLongFlagName${index}:uint1`).join(' ');
    for (const layout of [
      flags,
      'id:uint64',
      'n:sint64',
      '_:3 a:uint2',
      'fixed:sint24*0.00390625 h:float16 f:ufloat11',
    ]) {
      await open('float64', '0x8123456789ABCDEF');
      await input(page, 'Layout').fill(layout);
      assert.match(await verdict(page), /^(exact|within tolerance)$/, layout);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 260, layout);
    }
  });

  it('comes back from its saved state', async () => {
    await open('half2x16', '0x00000000');
    await input(page, 'Vector').fill('0.3, -2');
    const reloaded = await openInspector({ state: await page.evaluate(() => savedState) });
    assert.equal(await input(reloaded, 'Hex').inputValue(), '0xC00034CD');
    assert.match(await reloaded.locator('main').innerText(), /typed 0\.3, stored 0\.30004883/);
    await reloaded.close();
  });
});
