import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { closeEditors, openFile, openText, setSetting, until, workbench, writeFile } from '../support/editor';

const { executeCommand } = vscode.commands;

function swatches({ uri }: vscode.TextDocument): Thenable<vscode.ColorInformation[]> {
  return executeCommand('vscode.executeDocumentColorProvider', uri);
}

async function swatchTexts(document: vscode.TextDocument): Promise<string[]> {
  return (await swatches(document)).map(({ range }) => document.getText(range));
}

async function pick(
  document: vscode.TextDocument,
  { range }: vscode.ColorInformation,
  colour: vscode.Color,
): Promise<string> {
  const context = { uri: document.uri, range };
  const [presentation] = await executeCommand<vscode.ColorPresentation[]>(
    'vscode.executeColorPresentationProvider',
    colour,
    context,
  );
  return presentation.textEdit!.newText;
}

describe('colour swatches', () => {
  afterEach(closeEditors);

  it('stand on colours only, and write back in the same order and spelling', async () => {
    const { document } = await openText(
      'metal',
      `float4 f(uint p) { return unpack_unorm4x8_to_float(0xff'80'00'ffu) + unpack_snorm4x8_to_float(0x7F000000u); }
       constant uint kInk = 0xFF102030; // @bits bgra8unorm
       uint g(uint p) { return p & 0xFF00FF00u; }`,
    );
    assert.deepEqual(await swatchTexts(document), ["0xff'80'00'ffu", '0xFF102030']);
    const [first, second] = await swatches(document);
    const { red, green, blue, alpha } = first.color;
    assert.deepEqual([red, green, blue, alpha], [1, 0, Math.fround(128 / 255), 1]);
    assert.equal(await pick(document, first, first.color), "0xff'80'00'ffu");
    assert.equal(await pick(document, first, new vscode.Color(1, 0.2, 0, 0)), "0x00'00'33'ffu");
    assert.equal(await pick(document, second, new vscode.Color(1, 0.2, 0, 1)), '0xFFFF3300');
  });

  it('keep lower case through a colour that has no letters', async () => {
    const editor = await openText(
      'glsl',
      'const uint A = 0xFFu, B = 0xABu;\nconst uint INK = 0xe67e22u; // @bits rgb24',
    );
    const { document } = editor;
    for (const [blue, expected] of [
      [0, '0x000000u'],
      [1, '0x0000ffu'],
    ] as const) {
      const [swatch] = await swatches(document);
      const text = await pick(document, swatch, new vscode.Color(0, 0, blue, 1));
      assert.equal(text, expected);
      await editor.edit((edit) => edit.replace(swatch.range, text));
    }
  });

  it("are opt-in in scripts, which keep VS Code's own until then", async () => {
    const { document } = await openText(
      'javascript',
      "export const style = { color: 0xe67e22, border: '#336699' };\n",
    );
    assert.deepEqual(await swatchTexts(document), ['#336699']);
    await setSetting('shaderBits.colorPicker', 'all');
    await until(async () => (await swatchTexts(document)).includes('0xe67e22'), 'the swatch');
    await setSetting('shaderBits.colorPicker', 'off');
    const shader = await openText('glsl', 'vec4 f() { return unpackUnorm4x8(0xFF8000FFu); }');
    assert.deepEqual(await swatchTexts(shader.document), []);
    await setSetting('shaderBits.colorPicker', undefined);
  });

  it("appear once an include has loaded, and open VS Code's picker", async () => {
    await writeFile('tint.glsl', 'vec4 widen(uint w) { return unpackUnorm4x8(w); }\n');
    const { document } = await openFile(
      'tint.frag',
      `#include "tint.glsl"${'\n'.repeat(20)}vec4 f() { return widen(0xFF8000FFu); }\n`,
    );
    const page = await workbench();
    await page.locator('.colorpicker-color-decoration').click();
    await page.locator('.colorpicker-body .saturation-wrap').click();
    await until(() => /widen\(0xFF(?!8000FF)[\dA-F]{6}u\)/.test(document.getText()), 'the picked colour');
  });
});
