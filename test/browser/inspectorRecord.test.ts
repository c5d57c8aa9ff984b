import assert from 'node:assert/strict';
import type { Locator, Page } from 'playwright-core';
import type { RecordShape } from '../../src/codec/record';
import { recordFrom, SPLAT_SOURCE, splatBytes, splatRecord } from '../unit/recordData/samples';
import { bit, button, input, openInspector, post, sent, verdict } from './inspectorPage';

const THIRD = '0x40400000 0x3F000000 0xC0400000 0xFFFF0003\n0x40000000 0x3E800000 0x0000FF15 0x00000000';

describe('the inspector, on a record', () => {
  let page: Page;
  const openRecord = (record: RecordShape) => post(page, { type: 'open', request: { record } });
  const openFile = (bytes: Uint8Array) =>
    page.evaluate((numbers) => {
      const data = { type: 'openFile', name: 'buffer.bin', bytes: new Uint8Array(numbers) };
      dispatchEvent(new MessageEvent('message', { data }));
    }, Array.from(bytes));
  const row = (index: number) => page.locator(`[aria-rowindex="${index + 2}"]`).getByRole('gridcell');
  const cells = async (index: number) => {
    await row(index).first().waitFor();
    return row(index).allInnerTexts();
  };
  const valueOf = (name: string) => input(page, name).inputValue();
  const paste = (target: Locator, text: string) =>
    target.evaluate((element, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text', pasted);
      element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    }, text);

  beforeEach(async () => (page = await openInspector()));
  afterEach(() => page.close());

  it('is ready for words, edits each member, and undoes', async () => {
    await openRecord(splatRecord());
    await page.keyboard.insertText(THIRD);
    assert.deepEqual([await valueOf('position.z'), await valueOf('colour')], ['-3', '0xFFFF0003']);
    assert.match(
      await page.getByRole('group', { name: 'Member material' }).innerText(),
      /kind WOOD\s+marks WET \| LIT/,
    );
    await input(page, 'position.y').fill('(1, 2, -0.5)');
    await input(page, 'scale.x').fill('oops');
    await page.getByRole('group', { name: 'Member scale' }).locator('.problem').waitFor();
    assert.equal(
      await valueOf('Bytes or words'),
      THIRD.replace(/^.{32}/, '0x3F800000 0x40000000 0xBF000000'),
    );
    await page.keyboard.press('Escape');
    await page.keyboard.press('Control+z');
    assert.equal(await valueOf('Bytes or words'), THIRD);
  });

  it('opens a packed member into its bits, its fields and its GPU check', async () => {
    await openRecord(splatRecord());
    await input(page, 'Bytes or words').fill(THIRD);
    await button(page, 'Bits of colour').click();
    await bit(page, 8).click();
    await input(page, 'a').fill('0.2');
    assert.equal(await valueOf('colour'), '0x33FF0103');
    assert.match(await verdict(page), /exact|within tolerance/);
    assert.match(await page.getByRole('region', { name: 'GPU check' }).innerText(), /0x33FF0103/);
    assert.equal(await valueOf('position.x'), '3');
  });

  it('keeps the record for a file, opens a cell at its member, and takes a layout for a member', async () => {
    await openRecord(splatRecord());
    const bytes = splatBytes(100).slice(0, -12);
    bytes[60] = 1;
    await openFile(bytes);
    assert.equal(
      (await cells(3)).join(' '),
      '3 3 0.5 -3 0xFFFF0003 0.011764706 0 1 1 2 0.25 0x0000FF15 1 WOOD 5 WET | LIT 1',
    );
    await page.getByText(/20 bytes left over/).waitFor();
    await page.getByText(/Padding is not zero at byte 28, in 1 of 99 records/).waitFor();
    assert.match(await page.getByRole('group', { name: 'Summary of position.z' }).innerText(), /mean -49\b/);
    await page.getByLabel('Show').selectOption('position.x');
    await page.getByText('(0, 0) is index 0: 0x00000000 = 0').waitFor();

    await row(3).nth(5).click();
    await page.getByRole('combobox', { name: 'Layout of colour' }).fill('low:uint16 high:sint16');
    assert.equal(await valueOf('high'), '-1');
    await page.getByRole('tab', { name: 'List' }).click();
    await button(page, 'Copy CSV').click();
    const lines = String((await sent(page, 'copy'))[0].text).split('\r\n');
    assert.match(lines[0], /^index,position.x,position.y,position.z,colour,colour.low,colour.high,scale.x/);
    assert.equal(lines[4], '3,3,0.5,-3,0xFFFF0003,3,-1,2,0.25,0x0000FF15,1,WOOD,5,WET | LIT,1');
  });

  it('shows a header above its run-time array, and opens an element', async () => {
    await openRecord(recordFrom('layout(std430) buffer Hits { uint count; float scale; uvec2 hits[]; };'));
    await paste(input(page, 'Bytes or words'), '0x2 0x3FC00000 0x5 0x6 0x7 0x8');
    assert.deepEqual(await cells(1), ['1', '7', '8']);
    assert.match(await page.getByRole('region', { name: 'Header' }).innerText(), /count\s+2\s+scale\s+1\.5/);
    await row(1).first().click();
    assert.equal(await valueOf('hits.y'), '8');
    await page.getByRole('tab', { name: 'List' }).click();
    assert.deepEqual(await cells(0), ['0', '5', '6']);
  });

  it("takes a struct's source with its comments, offers each struct, and goes back to a format", async () => {
    await paste(input(page, 'Layout'), SPLAT_SOURCE);
    await button(page, 'Splat').click();
    await input(page, 'colour').fill('0xFF0000FF');
    assert.match(await page.getByRole('group', { name: 'Member colour' }).innerText(), /r 1\s+g 0/);
    await paste(input(page, 'Layout'), 'struct Node {\n  float value;\n  Node next;\n};');
    assert.match(await page.locator('.problem').innerText(), /Node.*itself/);
    assert.equal(await valueOf('colour'), '0xFF0000FF');
    await page.getByLabel('Format', { exact: true }).selectOption('half2x16');
    await input(page, 'Hex').waitFor();
  });

  it('switches between the rules that a struct may have', async () => {
    await input(page, 'Layout').fill('struct P { vec2 a; float b[2]; };');
    await page.getByLabel('Rule').selectOption({ label: 'std140' });
    assert.match(await page.getByRole('group', { name: 'Member b[1]' }).innerText(), /^32/);
    await page.getByLabel('Rule').selectOption({ label: 'std430' });
    assert.match(await page.getByRole('group', { name: 'Member b[1]' }).innerText(), /^12/);
  });

  it("matches a table's columns, asks for a record of the workspace, and copies it", async () => {
    const name = { name: 'Splat', file: 'splat.glsl', nth: 1 };
    await post(page, { type: 'records', records: [name] });
    await post(page, {
      type: 'openList',
      name: 'Selection',
      text: 'colour,scale.y,scale.x\n255,2,1.5\n0,4,3.5',
    });
    await page.getByLabel('Format', { exact: true }).selectOption({ label: 'Splat · splat.glsl' });
    assert.deepEqual(await sent(page, 'openRecord'), [{ type: 'openRecord', ...name }]);
    await openRecord(splatRecord());
    assert.equal((await cells(0)).join(' '), '0 0x000000FF 1 0 0 0 1.5 2');
    await button(page, 'Copy for RenderDoc').click();
    await button(page, 'Copy host struct').click();
    await page.getByLabel('Language of the host struct').selectOption('TypeScript');
    await button(page, 'Copy host struct').click();
    const [renderDoc, cpp, script] = (await sent(page, 'copy')).map(({ text }) => String(text));
    assert.match(renderDoc, /\[\[offset\(24\)\]\] SplatMaterial material;/);
    assert.match(cpp, /static_assert\(sizeof\(Splat\) == 32/);
    assert.match(script, /export function writeSplat/);
  });

  it('comes back after a reload, and refuses a damaged record', async () => {
    await openRecord(splatRecord());
    await input(page, 'Bytes or words').fill(THIRD);
    await input(page, 'scale.y').fill('8');
    await page.waitForFunction(() => JSON.stringify(savedState).includes('00000041'));
    const state = await page.evaluate(() => savedState);
    await page.close();
    page = await openInspector({ state });
    assert.deepEqual([await valueOf('position.x'), await valueOf('scale.y')], ['3', '8']);
    await openRecord({ ...splatRecord(), members: [null] } as unknown as RecordShape);
    assert.match(await page.locator('.toast').innerText(), /not the description of a record/);
    assert.equal(await valueOf('position.x'), '3');
  });
});
