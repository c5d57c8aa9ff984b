import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { temporaryFolder } from '../../scripts/lib/paths';
import { standalonePage } from '../../src/editor/inspector/page';
import type { PageData } from '../../src/protocol/messages';
import { openHtml } from '../support/browser';
import { marked } from '../unit/function/opened';
import {
  button,
  corruptReadBack,
  input,
  inspectorBundle,
  openInspector,
  post,
  sent,
  verdict,
  type InspectorOptions,
} from './inspectorPage';

const SPLIT = 'uvec2 §split(uint word) { return uvec2(word & 0xFFFFu, word >> 16); }\nvoid main() {}';
const UNORM = 'float4 §unpack(uint word) { return unpackUnorm4x8(word); }';

describe('the function view on the GPU', () => {
  let page: Page;
  const panel = () => page.getByRole('region', { name: 'On the GPU' });
  const rows = async () => (await panel().locator('tbody tr').allInnerTexts()).map((row) => row.split('\t'));
  async function open(extension: string, source: string, options?: InspectorOptions) {
    page = await openInspector(options);
    await post(page, { type: 'openFunction', ...marked(extension, source) });
  }
  async function type(name: string, text: string, shown: string) {
    await input(page, name).fill(text);
    await panel().locator('[aria-busy=false]').getByText(shown).first().waitFor();
  }
  afterEach(() => page.close());

  it('shows both sides for each input that is typed, and the WGSL that ran', async () => {
    await open('glsl', SPLIT);
    await type('word', '0x12340007', '0x00001234');
    assert.equal(await verdict(page), 'exact');
    assert.deepEqual(await rows(), [
      ['result.x', '7', '7', '0', '0'],
      ['result.y', '0x00001234', '0x00001234', '0', '0'],
    ]);
    assert.match(await panel().innerText(), /translated to WGSL/);
    await panel().getByText('Show the WGSL').click();
    const code = await panel().getByRole('region', { name: 'Translated WGSL' }).innerText();
    assert.match(
      code,
      /^fn split\(word: u32\) -> vec2u \{\n {2}return vec2u\(word & 0xFFFFu, word >> 16u\);/,
    );
    await button(panel(), 'Copy WGSL').click();
    assert.deepEqual(await sent(page, 'copy'), [{ type: 'copy', text: code }]);
  });

  it('shows the distance of a float, and what is allowed', async () => {
    await open('hlsl', UNORM);
    // SwiftShader multiplies by the reciprocal, which leaves this code 1 ULP off.
    await type('word', '0x00000003', '0.011764706');
    assert.equal(await verdict(page), 'within tolerance');
    assert.deepEqual((await rows())[0], ['result.x', '0.011764706', '0.011764707', '1 ULP', '3 ULP']);
  });

  it('gives mismatch for a corrupted read-back', async () => {
    await open('hlsl', UNORM, { before: corruptReadBack });
    assert.equal(await verdict(page), 'mismatch');
    assert.notEqual((await rows())[0][2], (await rows())[0][1]);
  });

  it('names the line that WGSL cannot express, and keeps the result of the CPU', async () => {
    await open('cpp', 'int §code(float x) {\n  double scaled = x * 1023.0;\n  return (int)scaled;\n}');
    assert.equal(await verdict(page), 'unavailable');
    assert.match(await panel().innerText(), /because of line 2: WGSL has no 64-bit float\./);
    assert.equal(await page.locator('.result-value code').first().innerText(), '0x00000265');
  });

  it('still shows the WGSL where there is no WebGPU', async () => {
    await open('glsl', SPLIT, {
      before: () => Object.defineProperty(Navigator.prototype, 'gpu', { value: undefined }),
    });
    assert.equal(await verdict(page), 'unavailable');
    assert.match(await panel().innerText(), /WebGPU is not enabled[^]*Show the WGSL/);
  });

  it('runs in an exported page', async () => {
    await open('glsl', SPLIT);
    await type('word', '0xBEEF0001', '0x0000BEEF');
    await button(page, /^Export/)
      .first()
      .click();
    const [{ state, code }] = await sent(page, 'exportPage');
    const { style, script } = inspectorBundle();
    const file = path.join(temporaryFolder(), 'function.html');
    writeFileSync(file, standalonePage(style, script, { state, code, layouts: {} } as PageData));
    await page.close();
    page = await openHtml('');
    await page.goto(pathToFileURL(file).href);
    assert.equal(await verdict(page), 'exact');
    assert.deepEqual((await rows())[1].slice(0, 3), ['result.y', '0x0000BEEF', '0x0000BEEF']);
  });
});
