import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { standalonePage } from '../../src/editor/inspector/page';
import type { PageData } from '../../src/protocol/messages';
import { openHtml } from '../support/browser';
import { marked } from '../unit/function/opened';
import { bit, button, input, inspectorBundle, openInspector, post, sent } from './inspectorPage';

const SOURCE = `uniform float exposure;
float unrelatedSecret() { return 1.0; }
uint packColour(vec3 colour) {
  uvec3 code = uvec3(clamp(colour, 0.0, 1.0) * vec3(31.0, 63.0, 31.0));
  return code.r << 11 | code.g << 5 | code.b;
}
vec3 unpackColour(uint word) {
  vec3 code = vec3(word >> 11 & 31u, word >> 5 & 63u, word & 31u);
  return code / vec3(31.0, 63.0, 31.0);
}
vec3 exposed(uint word) {
  return unpackColour(word) * exposure;
}
`;

async function opened(name: string, source = SOURCE): Promise<Page> {
  const page = await openInspector();
  await post(page, { type: 'openFunction', ...marked('glsl', source.replace(` ${name}(`, ` §${name}(`)) });
  return page;
}

function result(page: Page): Promise<string> {
  return page.getByRole('group', { name: 'result', exact: true }).locator('code').first().innerText();
}

function pairWith(page: Page, label: string): Promise<unknown> {
  return page.getByRole('combobox', { name: 'The other function' }).selectOption({ label });
}

async function sweptErrors(page: Page): Promise<string[][]> {
  await button(page, 'Sweep').click();
  await page.getByText(/^Tried/).waitFor({ timeout: 60_000 });
  const rows = await page
    .getByRole('table', { name: 'Errors of the sweep' })
    .locator('tbody tr')
    .allInnerTexts();
  return rows.map((row) => row.trim().split(/\s*\t\s*/));
}

describe('the function view', () => {
  it('runs as you type, flips bits, and shows a swatch and the local variables', async () => {
    const page = await opened('unpackColour');
    await input(page, 'word').fill('0xF800');
    assert.equal(await result(page), '(1, 0, 0)');
    await page.getByRole('img', { name: 'Colour #FF0000FF' }).waitFor();
    await bit(page, 0).click();
    assert.equal(await input(page, 'word').inputValue(), '0x0000F801');
    await page.getByText('Local variables').click();
    assert.match(await page.getByRole('row', { name: /^code/ }).innerText(), /\(31, 0, 1\)\s+line 8/);
    await input(page, 'word').fill('0xF8zz');
    await page.locator('.port .problem').waitFor();
    assert.equal(await result(page), `(1, 0, 0.032258064)`);
  });

  it('takes the uniforms that the function reads', async () => {
    const page = await opened('exposed');
    await input(page, 'word').fill('31');
    await input(page, 'exposure').fill('4');
    assert.equal(await result(page), '(0, 0, 4)');
  });

  it('keeps a stale result through half-typed code and an endless loop', async () => {
    const page = await opened('unpackColour');
    const edit = (text: string) =>
      post(page, { type: 'code', code: marked('glsl', SOURCE.replace('return code /', text)).code });
    await input(page, 'word').fill('31');
    await edit('return cod /');
    await page.getByText('stale', { exact: true }).waitFor();
    assert.match(await page.getByRole('alert').innerText(), /Running stops on line 9: .*cod/);
    await edit('while (true) {}\n return code /');
    assert.match(
      await page.getByRole('alert').innerText(),
      /line 9: this loop has not ended after 50,000 steps/,
    );
    await button(page, 'Allow 500,000').click();
    await page.getByText('after 500,000 steps').waitFor();
    assert.equal(await result(page), '(0, 0, 1)');
    await edit('return 2.0 * code /');
    assert.equal(await result(page), '(0, 0, 2)');
    assert.equal(await page.getByText('stale', { exact: true }).count(), 0);
  });

  it('sweeps a writer with its reader, and opens the worst input', async () => {
    const page = await opened('packColour');
    await pairWith(page, 'unpackColour');
    await input(page, 'colour').fill('1, 0, 0.5');
    assert.match(
      await page.locator('.steps').innerText(),
      /\(1, 0, 0.5\)\s+Word\s+0x0000F80F\s+Value again\s+\(1, 0, 0.48387095\)\s+Error\s+\(0, 0, 0.0161\)/,
    );
    const errors = await sweptErrors(page);
    // Truncation loses a whole step at worst, and half of one on average.
    assert.deepEqual(errors[0].slice(0, 3), ['colour.x', (1 / 31).toPrecision(3), (1 / 62).toPrecision(3)]);
    await button(page, 'Open the worst input of colour.x').click();
    assert.ok((await input(page, 'colour').inputValue()).startsWith(`(${errors[0][3]},`));
    assert.match(await page.locator('.steps .error').innerText(), /^\(0.0323,/);
    await page.getByText('Tried 65,536 inputs.').waitFor();
    await input(page, 'colour to').fill('2');
    await page.getByRole('row', { name: /^colour.x 1 / }).waitFor();
  });

  it('shows the progress of a long sweep, answers meanwhile, and cancels it', async () => {
    const page = await opened('packColour');
    await pairWith(page, 'unpackColour');
    await page.getByRole('combobox', { name: 'Inputs to try' }).selectOption(`${2 ** 24}`);
    await button(page, 'Sweep').click();
    await page.waitForFunction(() => document.querySelector('progress')!.value > 0);
    await input(page, 'colour').fill('1');
    assert.equal(await result(page), '0x0000FFFF');
    await button(page, 'Cancel').click();
    await page.getByText(/^Cancelled after [\d,]+ inputs/).waitFor();
  });

  it('sweeps a layout, in degrees for an octahedral normal', async () => {
    const page = await openInspector();
    await input(page, 'Layout').fill('oct2x10');
    await page.getByText('Error sweep').click();
    const [[label, worst]] = await sweptErrors(page);
    assert.equal(label, 'xyz');
    assert.match(worst, /^0\.2\d+°$/);
    await button(page, 'Open the worst input of xyz').click();
    assert.equal((await page.evaluate(() => savedState as { vector: string[] })).vector.length, 3);
  });

  it('decodes a list', async () => {
    const page = await opened('exposed');
    await input(page, 'exposure').fill('2');
    await button(page, 'Decode a list').click();
    await input(page, 'List').fill('0x0000F800\n0x000007E0\n0x0000001F');
    await page.getByRole('row', { name: /0x000007E0 0 2 0/ }).waitFor();
    await button(page, 'Copy CSV').click();
    assert.match((await sent(page, 'copy'))[0].text as string, /^index,word,x,y,z\r\n0,0x0000F800,2,0,0\r\n/);
    await page.getByRole('row', { name: /0x0000001F/ }).click();
    assert.equal(await result(page), '(0, 0, 2)');
  });

  it('comes back after a reload, once the editor has sent the code', async () => {
    const first = await opened('packColour');
    await pairWith(first, 'unpackColour');
    await input(first, 'colour').fill('#00FF00');
    const page = await openInspector({ state: await first.evaluate(() => savedState) });
    const { code } = marked('glsl', `// Changed meanwhile.\n${SOURCE}`);
    await page.waitForFunction(() => sentToHost.some(({ type }) => type === 'watchCode'));
    assert.deepEqual((await sent(page, 'watchCode'))[0].uris, [code.files[0].id]);
    await post(page, { type: 'code', code });
    assert.equal(await result(page), '0x000007E0');
    assert.match(await page.locator('.steps').innerText(), /Value again\s+\(0, 1, 0\)/);
  });

  it('runs in an exported page, which has no other function and no file name', async () => {
    const editor = await opened('packColour');
    await pairWith(editor, 'unpackColour');
    await input(editor, 'colour').fill('0, 0, 1');
    await button(editor, 'Export the inspector as an HTML file').click();
    const data = { ...(await sent(editor, 'exportPage'))[0], layouts: {} } as unknown as PageData;
    assert.doesNotMatch(JSON.stringify(data), /unrelatedSecret|work|case\./);
    const { style, script } = inspectorBundle();
    const page = await openHtml(standalonePage(style, script, data));
    assert.equal(await result(page), '0x0000001F');
    await input(page, 'colour').fill('1, 0, 0');
    assert.match(await page.locator('.steps').innerText(), /0x0000F800/);
  });
});
