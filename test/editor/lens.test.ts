import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  closeEditors,
  openExample,
  openText,
  setSetting,
  until,
  webview,
  workbench,
} from '../support/editor';
import { lensTitles, replace } from '../support/providers';

const SOURCE = `const uint SKY_COLOR = 0xFF8000FFu;
vec4 f() { return unpackUnorm4x8(0xFF0000FFu) + unpackUnorm4x8(0xFF00FF00u); }
vec2 g(uint p) { return unpackHalf2x16(p & 0xFFFF0000u); }
const uint SALT = 0x12345678u;
`;

describe('lenses', () => {
  afterEach(closeEditors);

  it('follow the setting and the text', async () => {
    const { document } = await openText('glsl', SOURCE);
    assert.deepEqual(await lensTitles(document), [
      '0: unorm4x8 (1, 0, 0.502, 1) · a guess',
      '1: unorm4x8 (1, 0, 0, 1) · 1 more',
    ]);
    await setSetting('shaderBits.codeLens', 'all');
    assert.deepEqual(
      (await lensTitles(document)).map((title) => title[0]),
      ['0', '1', '2', '3'],
    );
    await setSetting('shaderBits.codeLens', 'off');
    assert.deepEqual(await lensTitles(document), []);
    await setSetting('shaderBits.codeLens', undefined);
    await replace(document, 'SKY_COLOR', 'OTHER');
    assert.equal((await lensTitles(document)).length, 1);
  });

  it('give a table one lens', async () => {
    const { document } = await openExample('colours.glsl');
    assert.equal((await lensTitles(document)).filter((title) => title.endsWith('3 more')).length, 1);
  });

  it('carry the literal, so that the inspector can write it back', async () => {
    const { document } = await openText('glsl', SOURCE);
    const [, lens] = await vscode.commands.executeCommand<vscode.CodeLens[]>(
      'vscode.executeCodeLensProvider',
      document.uri,
    );
    const [{ word, layout, source }] = lens.command!.arguments!;
    assert.deepEqual(
      [word, layout.id, source.text, source.start],
      ['0xFF0000FF', 'unorm4x8', '0xFF0000FFu', SOURCE.indexOf('0xFF0000FFu')],
    );
  });

  it('open the inspector on a recovered layout when clicked', async () => {
    await openExample('gbuffer.wgsl');
    const lens = (await workbench()).locator('.codelens-decoration a', {
      hasText: /mesh\s0–16\s·\sbone\s17–24\s·\sflags\s25–31/,
    });
    await lens.click();
    const body = (await webview()).locator('body');
    await until(
      async () => /bone/.test(await body.innerText().catch(() => '')),
      'the layout in the inspector',
    );
  });
});

describe('completion', () => {
  afterEach(closeEditors);

  it('opens by itself after @bits, and replaces what was typed', async () => {
    const { document } = await openText('glsl', 'uint a = 0x1u; // @bits$0');
    const page = await workbench();
    await page.keyboard.type(' ');
    await page.locator('.suggest-widget.visible').getByText('unorm4x8').waitFor();
    await page.keyboard.type('bgra8unorm-s');
    await page.locator('.suggest-widget .focused', { hasText: 'bgra8unorm-srgb' }).waitFor();
    await page.keyboard.press('Enter');
    await until(
      () => document.getText() === 'uint a = 0x1u; // @bits bgra8unorm-srgb',
      'the completed format',
    );
  });

  it('offers the kinds of diagnostic after @bits-ignore', async () => {
    const { document, selection } = await openText('hlsl', '// @bits-ignore $0');
    const { items } = await vscode.commands.executeCommand<vscode.CompletionList>(
      'vscode.executeCompletionItemProvider',
      document.uri,
      selection.active,
    );
    assert.ok(items.some((item) => item.insertText === 'empty-mask'));
  });
});
