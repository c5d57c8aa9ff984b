import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  closeEditors,
  openExample,
  openFile,
  openText,
  screenshot,
  setSetting,
  setTheme,
  showHover,
  until,
  webview,
  workbench,
  showsText,
} from '../support/editor';
import { hoverOn, replace } from '../support/providers';

const CALL = 'vec4 f() { return unpackUnorm4x8(0xFF80$000FFu); }\n';

/** The tallest hover of each kind, by example file and the text under the cursor. */
const SAMPLES = [
  ['colours.glsl', '0xFF8000FFu', '(1, 0, 0.5019608, 1)'],
  ['colours.glsl', '0xFFE8C8A0u', 'a guess'],
  ['colours.glsl', '0x702003C0u', '(1, 2, 0.5)'],
  ['colours.glsl', 'packUnorm4x8(vec4', 'A rounding tie'],
  ['colours.glsl', 'unpackDouble2x32', '(0x00000000, 0x3FF00000)'],
  ['bugs.glsl', '0x3FF00000u', 'float64'],
  ['masks.hlsl', '0x3FFu', 'bits 10–19 of material'],
  ['masks.hlsl', '0x80000000u', 'the sign'],
  ['gbuffer.wgsl', 'unpack2x16float', 'half2x16'],
  ['gbuffer.wgsl', 'x:snorm10', 'snorm10'],
  ['calls.glsl', 'decodeNormal(0x', '0.8164'],
  ['calls.glsl', 'packLight(0.25', '0x0000A400'],
  ['calls.glsl', 'splitHandle(0x', 'generation'],
  ['calls.glsl', ' + bytes.g', 'not its bits'],
  ['calls.glsl', 'slotAt(3', 'Running stops'],
] as const;

async function inspectorShows(word: string): Promise<void> {
  const inputs = (await webview()).locator('input');
  const values = () => inputs.evaluateAll((all) => all.map((input) => (input as HTMLInputElement).value));
  await until(
    async () => (await values().catch(() => [] as string[])).includes(word),
    `${word} in the inspector`,
  );
}

describe('the hover', () => {
  afterEach(closeEditors);

  it('follows edits, and is silent in a comment', async () => {
    const { document } = await openText('glsl', `${CALL}// 0x12345678u\n`);
    assert.match(
      await hoverOn(document, '0xFF8'),
      /^`0xFF8000FF` \*\*unorm4x8\*\*\s+\(1, 0, 0\.5019608, 1\)/,
    );
    assert.equal(await hoverOn(document, '0x1234'), '');
    await replace(document, 'Unorm', 'Snorm');
    assert.match(await hoverOn(document, '0xFF8'), /^.*snorm4x8[^]*0x80 and 0x81/);
  });

  it('stands on the right text after a BOM, CRLF, tabs and non-ASCII characters', async () => {
    const { document } = await openFile(
      'odd.wgsl',
      '\uFEFF// 😀 é\r\n\tconst größe = /* 😀 */ bitcast<f32>(0x3fc00000u);\r\n',
    );
    assert.match(await hoverOn(document, '0x3fc'), /float32\*\*\s+1\.5/);
  });

  it('goes by the file extension under another language id', async () => {
    const editor = await openFile('owned.frag', CALL);
    const document = await vscode.languages.setTextDocumentLanguage(editor.document, 'ini');
    assert.match(await hoverOn(document, '0xFF8'), /unorm4x8/);
  });

  it('works in a virtual document', async () => {
    const provider = vscode.workspace.registerTextDocumentContentProvider('archive', {
      provideTextDocumentContent: () => CALL.replace('$0', ''),
    });
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse('archive:/a.glsl'));
    assert.match(await hoverOn(document, '0xFF8'), /unorm4x8/);
    provider.dispose();
  });

  it('sees a layout as soon as the setting names it', async () => {
    const { document } = await openText('wgsl', 'const A = 0x00030002u; // @bits cell\n');
    assert.doesNotMatch(await hoverOn(document, '0x0003'), /\(2, 3\)/);
    await setSetting('shaderBits.layouts', { cell: 'column:uint16 row:uint16' });
    await until(
      async () => /cell\*\*\s+\(2, 3\)/.test(await hoverOn(document, '0x0003')),
      'the named layout',
    );
  });

  it('has links that copy and inspect', async () => {
    await openText('glsl', CALL);
    await (await showHover()).getByText('Copy value').click();
    await until(
      async () => (await vscode.env.clipboard.readText()) === '(1, 0, 0.5019608, 1)',
      'the copied vector',
    );
    await (await showHover()).getByText('Inspect').click();
    await inspectorShows('0xFF8000FF');
  });

  it('shows source text as text', async () => {
    await openText('cpp', '#include <glm/glm.hpp>\nint f(int **p, int *q) { return p[*q][*q] & 0x$0F0; }\n');
    const hover = await showHover();
    await showsText(hover, /^bits 4–7 of p\[\*q\]\[\*q\]/);
    assert.equal(await hover.locator('em').count(), 0);
  });

  it('names a limit in the status bar while that file is active', async () => {
    const note = (await workbench()).locator('.statusbar-item', { hasText: /Shader Bits: .*(limit|nest)/i });
    await openText('glsl', `uint f(uint p) { return ${'('.repeat(10_000)}p & 0xFFu${')'.repeat(10_000)}; }`);
    await note.waitFor();
    await openText('glsl', CALL);
    await note.waitFor({ state: 'detached' });
  });

  it('is not pushed down by the colour picker when the mouse is on a colour', async () => {
    await openText('glsl', '\n'.repeat(20) + CALL);
    const page = await workbench();
    await page.locator('.colorpicker-color-decoration').waitFor();
    await page.locator('.codelens-decoration a').waitFor();
    await page.locator('.view-line').getByText('0xFF8000FFu').hover();
    await page.locator('.monaco-hover').getByText('Copy value').waitFor();
    assert.equal(await page.locator('.colorpicker-body').count(), 0);
    await page.mouse.move(0, 0);
  });

  for (const theme of ['light', 'dark'] as const) {
    it(`fits without scrolling, with its pictures drawn, in the ${theme} theme`, async () => {
      await setTheme(theme);
      // A hover opened by keyboard always has VS Code's picker above it.
      await setSetting('shaderBits.colorPicker', 'off');
      for (const [index, [file, needle, expected]] of SAMPLES.entries()) {
        await (await workbench()).keyboard.press('Escape');
        await openExample(file, needle);
        // Lenses move the text as they arrive, which closes a hover.
        await (await workbench()).locator('.codelens-decoration a:visible').first().waitFor();
        const hover = await showHover();
        await hover.getByText(expected).first().waitFor();
        // A diagnostic on the same text adds rows of its own, which are not measured here.
        const ours = hover.locator('.markdown-hover');
        await ours.evaluate((row) =>
          Promise.all([...row.querySelectorAll('img')].map((image) => image.decode())),
        );
        const { height } = (await ours.boundingBox())!;
        assert.ok(height <= 250, `the hover on ${needle} is ${height} pixels high`);
        await screenshot(`hover-${theme}-${index}`, hover);
      }
    });
  }
});
