import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  closeEditors,
  openText,
  screenshot,
  setSetting,
  setTheme,
  until,
  webview,
  workbench,
} from '../support/editor';

async function openConverter(typed?: string) {
  const page = await workbench();
  await vscode.commands.executeCommand('shaderBits.convert');
  const widget = page.locator('.quick-input-widget');
  const input = widget.locator('.quick-input-box input');
  await input.waitFor();
  if (typed) await input.fill(typed);
  const rows = widget.locator('.quick-input-list .monaco-list-row');

  /** The visible rows in order, once the first matches. */
  const shown = (first: RegExp) =>
    until(async () => {
      const texts = await rows.evaluateAll((elements: HTMLElement[]) =>
        elements
          .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
          .map((element) => element.innerText.replace(/\s+/g, ' ').trim()),
      );
      return first.test(texts[0] ?? '') ? texts : undefined;
    }, `a first row that matches ${first}`);

  async function press(id: string, button: string) {
    const row = rows.filter({ hasText: id }).first();
    await row.hover();
    await row.getByLabel(button, { exact: true }).click();
  }
  return { widget, input, shown, press };
}

describe('the converter', () => {
  afterEach(closeEditors);

  it('is seeded from the selection, and copies the accepted row', async () => {
    const editor = await openText('glsl', '// @bits snorm4x8\nconst uint N = 0x0081007Fu;');
    editor.selection = new vscode.Selection(0, 0, 2, 0);
    const { widget, input, shown } = await openConverter();
    assert.equal((await shown(/^snorm4x8 \(1, 0, -1, 0\)/)).length, 1);
    await input.press('Enter');
    await widget.waitFor({ state: 'hidden' });
    assert.equal(await vscode.env.clipboard.readText(), '(1, 0, -1, 0)');
  });

  it('updates as one types, and keeps its own order', async () => {
    await openText('glsl', '');
    const { input, shown } = await openConverter();
    await input.pressSequentially('vec4(1, 0, 0.5, 1');
    await shown(/closing bracket is missing/);
    await input.pressSequentially(')');
    await shown(/^unorm4x8 0xFF8000FF/);
    // The picker would put `rgb10a2unorm` first, as its label holds the typed text.
    await input.fill('10');
    const rows = await shown(/^float16/);
    assert.match(rows[1], /^unorm4x8/);
  });

  it('shows each reading of ambiguous text without scrolling', async () => {
    await openText('glsl', '');
    const { shown } = await openConverter('10 20 30 40');
    const rows = (await shown(/as bytes, little-endian/)).join('\n');
    assert.match(rows, /uint4x8 0x281E140A ?as vector/);
    assert.match(rows, /unorm4x8 0x281E140A ?as colour/);
  });

  it('shows a message as text, and copies nothing for it', async () => {
    await openText('glsl', '');
    await vscode.env.clipboard.writeText('before');
    const { input, shown } = await openConverter('0x1 @bits $(zap)');
    await shown(/\$\(zap\)/);
    await input.press('Enter');
    await input.fill('0xFG');
    await shown(/"G" is not a hex digit/);
    assert.equal(await vscode.env.clipboard.readText(), 'before');
  });

  it('reads by a layout from the settings', async () => {
    await setSetting('shaderBits.layouts', { meshlet: 'id:uint17 bone:uint15' });
    await openText('glsl', '');
    const { shown } = await openConverter('0x00060005 meshlet');
    await shown(/^meshlet \(5, 3\) ?id 0–16 · bone 17–31/);
  });

  for (const [language, text, typed, expected] of [
    ['glsl', 'vec2 v = $0;', '0xB8003C00', 'vec2 v = vec2(1.0, -0.5);'],
    ['wgsl', 'let v = $0;', '0xB8003C00', 'let v = vec2f(1.0, -0.5);'],
    ['typescript', 'const w = $0;', '1, -0.5', 'const w = 0xB8003C00;'],
    [
      'typescript',
      'const s = /* wgsl */ `const w = $0;`;',
      '1, -0.5',
      'const s = /* wgsl */ `const w = 0xB8003C00u;`;',
    ],
    ['plaintext', 'is $0.', '0xB8003C00', 'is (1, -0.5).'],
  ]) {
    it(`inserts ${expected}`, async () => {
      const { document } = await openText(language, text);
      const { shown, press } = await openConverter(typed);
      await shown(/./);
      await press('half2x16', 'Insert at the cursor');
      await until(() => document.version > 1, 'the edit');
      assert.equal(document.getText(), expected);
    });
  }

  it('opens a row in the inspector', async () => {
    await openText('glsl', '');
    const { shown, press } = await openConverter('vec3(1, 2, 0.5)');
    await shown(/./);
    await press('rg11b10ufloat', 'Open in the inspector');
    const inputs = (await webview()).locator('input, select');
    await until(async () => {
      const values = await inputs.evaluateAll((elements) =>
        elements.map((element) => (element as HTMLInputElement).value),
      );
      return values.includes('0x702003C0') && values.includes('rg11b10ufloat');
    }, 'the word and its format in the inspector');
  });

  for (const theme of ['dark', 'light'] as const) {
    it(`draws swatches and fits its rows in the ${theme} theme`, async () => {
      await setTheme(theme);
      await openText('glsl', '');
      const { widget, input, shown } = await openConverter();
      for (const [name, typed, first] of [
        ['word', '0xFF8000FF', /^unorm4x8 \(1, 0, 0.5019608, 1\)/],
        ['vector', 'vec4(0.3, -0.5, 0.9, 1)', /^snorm4x8/],
        ['ambiguous', '10 20 30 40', /as bytes/],
        ['message', '0xFF x:snrom10', /snrom/],
        ['names', '0xF800 B5G6R5_UNORM', /^rgb565/],
      ] as const) {
        await input.fill(typed);
        await shown(first);
        await screenshot(`converter-${name}-${theme}`, widget);
      }
      const icon = widget.locator('.quick-input-list-icon').first();
      assert.match(
        await icon.evaluate((element) => getComputedStyle(element).backgroundImage),
        /data:image\/svg/,
      );
    });
  }
});
