import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { temporaryFolder } from '../../scripts/lib/paths';
import { format, type FormatId } from '../../src/codec/catalogue';
import { button, input, openInspector, post, sent } from './inspectorPage';

describe('the inspector, on a list', () => {
  let page: Page;
  const useFormat = (id: FormatId) => post(page, { type: 'open', request: { layout: format(id) } });
  const openList = (text: string) => post(page, { type: 'openList', name: 'Selection', text });
  const row = (index: number) => page.locator(`[aria-rowindex="${index + 2}"]`);
  const cells = async (index: number) => {
    await row(index).waitFor();
    return row(index).getByRole('gridcell').allInnerTexts();
  };
  const firstShown = () => page.getByRole('gridcell').first().innerText().then(Number);
  /** Word `n` holds `n`. */
  const openCounting = (count: number) =>
    page.evaluate((length) => {
      const bytes = new Uint8Array(new Uint32Array(length).map((_, index) => index).buffer);
      dispatchEvent(new MessageEvent('message', { data: { type: 'openFile', name: 'buffer.bin', bytes } }));
    }, count);

  beforeEach(async () => (page = await openInspector()));
  afterEach(() => page.close());

  it('decodes the chosen column, keeps a bad cell in its row, and copies CSV', async () => {
    await openList(
      'Frame 12\r\nvertex;colour;uv\r\n0;0xFF8000FF;0x3C000000\r\n\r\n1;=oops;0x7C007E00\r\n2;0x00000000;0x7BFF3800\r\n',
    );
    await page.getByLabel('Column').selectOption('colour');
    assert.deepEqual(await cells(0), ['0', '0xFF8000FF', '1', '0', '0.5019608', '1']);
    assert.match((await cells(1))[1], /^Row 5: "=oops"/);
    assert.match(await page.getByRole('alert').innerText(), /1 cell could not be read[^]*Row 5/);
    await button(page, 'Copy CSV').click();
    assert.match(
      String((await sent(page, 'copy'))[0].text),
      /^index,word,r,g,b,a,problem\r\n0,0xFF8000FF,1,0,0.5019608,1,\r\n1,"?'=oops/,
    );

    await page.getByLabel('Column').selectOption('uv');
    await useFormat('half2x16');
    const summary = page.getByRole('group', { name: 'Summary of y' });
    assert.match(await summary.innerText(), /1\s+65504\s+0 NaN\s+1 infinite\s+1 saturated/);
  });

  it('opens a row as one value, and comes back to the same place', async () => {
    await openCounting(5000);
    await input(page, 'Go to index').fill('0x1000');
    await row(4096).click();
    assert.equal(await input(page, 'Hex').inputValue(), '0x00001000');
    assert.equal(await page.locator('[role=status]').count(), 1);
    await page.getByRole('tab', { name: 'List' }).click();
    await page.getByRole('grid').press('ArrowDown');
    await page.getByRole('grid').press('Enter');
    assert.equal(await input(page, 'Hex').inputValue(), '0x00001001');
  });

  it('takes an offset, a stride and a byte order', async () => {
    await openCounting(12);
    await input(page, 'Offset in bytes').fill('8');
    await input(page, 'Stride in bytes').fill('4 * 3');
    assert.equal((await cells(1))[1], '0x00000005');
    assert.match(await page.getByRole('status').innerText(), /4 words/);
    await page.getByLabel('Big-endian').check();
    assert.equal((await cells(1))[1], '0x05000000');
    await input(page, 'Offset in bytes').fill('100');
    assert.match(await page.getByRole('alert').innerText(), /offset 100/);
  });

  it('reaches every row of a list taller than a browser allows an element to be', async () => {
    const count = 3_000_000;
    await useFormat('float32');
    await openCounting(count);
    const grid = page.getByRole('grid');
    await grid.evaluate((element) => element.scrollTo({ top: element.scrollHeight }));
    assert.equal((await cells(count - 1))[1], '0x002DC6BF');
    const [last, frame] = await Promise.all([row(count - 1).boundingBox(), grid.boundingBox()]);
    assert.ok(last!.y > frame!.y && last!.y + last!.height <= frame!.y + frame!.height);

    await input(page, 'Go to index').fill('1500000');
    assert.equal(await firstShown(), 1_500_000);
    await grid.hover();
    await page.mouse.wheel(0, 110);
    await row(1_500_000).waitFor({ state: 'detached' });
    assert.equal(await firstShown(), 1_500_005);
    assert.ok((await page.getByRole('row').count()) < 30);
    await grid.press('Home');
    assert.equal(await firstShown(), 0);
  });

  it('draws an image at the chosen width', async () => {
    await openList('{ 0xFF0000FF, 0xFF00FF00, 0xFFFF0000, 0xFFFFFFFF, 0xFF000000, 0xFF8000FF }');
    await input(page, 'Image width').fill('3');
    await page.getByRole('img', { name: /3 by 2/ }).waitFor();
    await page.waitForFunction(() => {
      const { data } = document.querySelector('canvas')!.getContext('2d')!.getImageData(2, 1, 1, 1);
      return data.join() === '255,0,128,255';
    });
    await page.locator('canvas').click({ position: { x: 40, y: 40 } });
    assert.equal(await row(4).getAttribute('aria-selected'), 'true');
  });

  describe('with an image of 256 by 256', () => {
    const canvas = () => page.locator('canvas');
    const selected = () => page.locator('[role=row][aria-selected=true] > :first-child').innerText();
    async function showImage(width: number) {
      await page.setViewportSize({ width, height: 700 });
      await openCounting(256 * 256);
      await canvas().waitFor();
      await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
      return (await canvas().boundingBox())!;
    }

    for (const width of [333, 701]) {
      it(`selects the pixel that is clicked, in a panel ${width} wide`, async () => {
        const box = await showImage(width);
        for (let click = 0; click < 40; click++) {
          const [x, y] = [(click * 85) % 256, (click * 51) % 256];
          await page.mouse.click(
            box.x + ((x + 0.5) * box.width) / 256,
            box.y + ((y + 0.5) * box.height) / 256,
          );
          assert.equal(await selected(), String(y * 256 + x));
          assert.deepEqual(await canvas().boundingBox(), box);
        }
      });
    }

    it('opens the pixel that is double-clicked', async () => {
      const box = await showImage(700);
      await page.mouse.dblclick(box.x + (0x34 + 0.5) * 2, box.y + (0x12 + 0.5) * 2);
      assert.equal(await input(page, 'Hex').inputValue(), '0x00001234');
    });
  });

  it('opens the same file again with its new values, and the same offset', async () => {
    const file = path.join(temporaryFolder(), 'capture.bin');
    const openWith = async (word: number) => {
      writeFileSync(file, new Uint32Array([0, word]));
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        page.getByText('Open a file…').click(),
      ]);
      await chooser.setFiles(file);
      await page.getByRole('gridcell', { name: `0x0000000${word}` }).waitFor();
    };
    await page.getByRole('tab', { name: 'List' }).click();
    await openWith(1);
    assert.equal(await page.locator('[type=file]').inputValue(), '');
    await input(page, 'Offset in bytes').fill('4');
    await openWith(2);
    assert.equal((await cells(0))[1], '0x00000002');
  });

  it('keeps the column, offset and stride while the box is edited', async () => {
    await page.getByRole('tab', { name: 'List' }).click();
    await input(page, 'List').fill('color,other\n0xFF8000FF,0x00000007');
    await page.getByLabel('Column').selectOption('other');
    await input(page, 'List').fill('i,color,other\n0,0xFF8000FF,0x00000009');
    assert.equal((await cells(0))[1], '0x00000009');

    await input(page, 'List').fill('uint32_t t[] = {1, 2, 3, 4};');
    await input(page, 'Offset in bytes').fill('4');
    await input(page, 'Stride in bytes').fill('8');
    await input(page, 'List').fill('uint32_t t[] = {1, 2, 3, 4, 5, 6};');
    assert.equal((await cells(2))[1], '0x00000006');
    await button(page, 'Undo my choices').click();
    assert.equal((await cells(2))[1], '0x00000003');
    assert.equal(await input(page, 'Offset in bytes').inputValue(), '');
  });

  it('comes back to the chosen format after columns that need another', async () => {
    const shownFormat = () => page.getByLabel('Format', { exact: true }).inputValue();
    await useFormat('rgb10a2snorm');
    await openList('depth,half,normal\n0.5,0x3C00,0xFF8000FF\n0.25,0x3800,0xFF00FF00');
    const formats = [];
    for (const column of ['depth', 'normal', 'half', 'depth', 'normal']) {
      await page.getByLabel('Column').selectOption(column);
      formats.push(await shownFormat());
    }
    assert.deepEqual(formats, ['float32', 'rgb10a2snorm', 'float16', 'float32', 'rgb10a2snorm']);
  });

  it('states its guesses, and takes another for each', async () => {
    const guesses = () => page.locator('.guesses').innerText();
    const bytes = [...Buffer.from('face\n10\n20\n')];
    await page.evaluate((content) => {
      const data = { type: 'openFile', name: 'a.dat', bytes: new Uint8Array(content) };
      dispatchEvent(new MessageEvent('message', { data }));
    }, bytes);
    assert.equal(await guesses(), 'Guessed: table, one cell a row, header in row 1, decimal without 0x.');
    await input(page, 'Header row').fill('0');
    await page.getByLabel('Numbers without 0x').selectOption('hex');
    assert.equal((await cells(0))[1], '0x0000FACE');
    assert.match(await guesses(), /^Guessed: table, one cell a row\./);
    await page.getByLabel('Read as').selectOption('array');
    assert.match(await page.getByRole('alert').innerText(), /No array/);
    await page.getByLabel('Read as').selectOption('binary file');
    assert.equal((await cells(0))[1], '0x65636166');

    await openList('[255, 0, 128, 255]');
    await page.getByLabel('Element type').selectOption('int8');
    assert.equal((await cells(0))[1], '0xFF8000FF');
  });

  it('takes no letters for a number, and shows a 64-bit range in full', async () => {
    await input(page, 'Layout').fill('n:uint64');
    await openList('18446744073709551613\n9007199254740993');
    const summary = await page.getByRole('group', { name: 'Summary of n' }).innerText();
    assert.match(summary, /9007199254740993\s+18446744073709551613/);
    for (const text of ['abc', '12ab', '-4', '1.5']) {
      await input(page, 'Image width').fill(text);
      assert.equal(await input(page, 'Image width').getAttribute('aria-invalid'), 'true', text);
    }
  });

  it('takes a list pasted into the single value, and one typed into its own box', async () => {
    await input(page, 'Hex').evaluate((element) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text', 'Uint32Array(3) [4286578943, 1, 2]');
      element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    });
    assert.equal((await cells(0))[1], '0xFF8000FF');
    await input(page, 'List').fill('uint16_t halves[] = { 0x3C00, 0xC000 };');
    assert.deepEqual(await cells(1), ['1', '0xC000', '-2']);
  });

  it('refuses a list past the limit', async () => {
    await page.evaluate(() => {
      const data = { type: 'openFile', name: 'huge.bin', bytes: new Uint8Array(2 ** 26 + 4) };
      dispatchEvent(new MessageEvent('message', { data }));
    });
    assert.match(await page.getByRole('alert').innerText(), /limited to 16,777,216 words/);
  });
});
