import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  closeEditors,
  hoverText,
  openText,
  screenshot,
  setSetting,
  showHover,
  showsText,
  until,
  workbench,
} from '../support/editor';

describe('writing a @bits comment', () => {
  afterEach(closeEditors);

  for (const [language, comment, name] of [
    ['glsl', '@bits', 'unorm4x8'],
    ['typescript', '@bits', 'rgba8unorm-srgb'],
    ['hlsl', '@bits', 'RGBA8'],
    ['wgsl', '@bits', 'x:unorm8'],
    ['hlsl', '@bits-ignore', 'empty-mask'],
  ]) {
    it(`starts a new line on Enter after ${comment} ${name} in ${language}`, async () => {
      const { document } = await openText(language, `  f(unpackUnorm4x8); // ${comment}$0`);
      const page = await workbench();
      await page.keyboard.type(' ');
      await page.locator('.suggest-widget.visible').waitFor();
      await page.keyboard.type(name, { delay: 100 });
      await page.locator('.suggest-widget .focused', { hasText: 'and a new line' }).waitFor();
      await screenshot(`comment-${language}`);
      await page.keyboard.press('Enter');
      await until(() => document.lineCount === 2, 'the new line');
      assert.equal(document.getText(), `  f(unpackUnorm4x8); // ${comment} ${name}\n  `);
    });
  }

  it('says once what is wrong with a layout, even with its diagnostic off', async () => {
    const { document, selection } = await openText('glsl', 'uint a; // @bits x:sn$0rom8');
    const diagnostics = () => vscode.languages.getDiagnostics(document.uri).length;
    await until(diagnostics, 'the diagnostic');
    assert.equal(await hoverText(document.uri, selection.active), '');
    await showsText(await showHover(), /is not a kind/);
    await screenshot('comment-bad-layout');
    await setSetting('shaderBits.diagnostics.disabled', ['bad-layout']);
    await until(() => diagnostics() === 0, 'the diagnostic to go');
    assert.match(await hoverText(document.uri, selection.active), /is not a kind/);
  });
});
