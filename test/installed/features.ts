import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  closeEditors,
  hoverText,
  showHover,
  until,
  webview,
  workbench,
  writeFile,
  showsText,
} from '../support/editor';
import { memoryUri, serveFromMemory } from '../support/memoryFiles';

const SKY = 'vec4 sky = unpackUnorm4x8(0xFF8000FFu);\n';
const ON_LITERAL = new vscode.Position(0, SKY.indexOf('FF80'));
const AT_LITERAL = { selection: new vscode.Range(ON_LITERAL, ON_LITERAL) };
const DECODED = /unorm4x8[^]*\(1, 0, 0\.5019608, 1\)/;

/** Waits for the hover without activating the extension: its activation events must do that. */
function decodesAt(uri: vscode.Uri, position = ON_LITERAL): Promise<boolean> {
  return until(
    async () => DECODED.test((await hoverText(uri, position)).replaceAll('\\', '')),
    `a hover in ${uri.path}`,
  );
}

/** Every feature once, in every kind of document. test/editor has the detail. */
export function itWorks(): void {
  afterEach(closeEditors);

  it('shows a hover and a lens', async () => {
    const { document } = await vscode.window.showTextDocument(await writeFile('sky.frag', SKY), AT_LITERAL);
    await decodesAt(document.uri);
    await showsText(await showHover(), DECODED);
    const lens = (await workbench()).locator('.codelens-decoration a');
    await showsText(lens, /unorm4x8\s\(1,\s0,\s0\.502,\s1\)/);
  });

  it('reports a fault', async () => {
    const uri = await writeFile('fault.wgsl', 'fn top(p: u32) -> u32 { return (p >> 28u) & 0xF0u; }\n');
    await vscode.window.showTextDocument(uri);
    const { source, code } = await until(() => vscode.languages.getDiagnostics(uri)[0], 'a diagnostic');
    assert.deepEqual([source, typeof code === 'object' ? code.value : code], ['Shader Bits', 'empty-mask']);
  });

  it('converts a vector', async () => {
    const page = await workbench();
    void vscode.commands.executeCommand('shaderBits.convert');
    await page.locator('.quick-input-box input').fill('vec4(1, 0, 0.5, 1)');
    const row = page.locator('.quick-input-list .monaco-list-row', { hasText: /\bunorm4x8/ }).first();
    await showsText(row, /0xFF8000FF/);
  });

  it('inspects a word, and checks it on the GPU', async () => {
    const text = SKY.replace('0xFF8000FFu', '0xFF0000FFu');
    await vscode.window.showTextDocument(await writeFile('red.frag', text), AT_LITERAL);
    await vscode.commands.executeCommand('shaderBits.inspect');
    await (await webview()).getByRole('status').filter({ hasText: /exact/ }).waitFor();
  });

  it('works in an untitled document', async () => {
    const document = await vscode.workspace.openTextDocument({ language: 'glsl', content: SKY });
    await vscode.window.showTextDocument(document, AT_LITERAL);
    await showsText(await showHover(), DECODED);
  });

  it('works on both sides of a diff', async () => {
    const files = serveFromMemory({ '/before.frag': `${SKY}// before\n` });
    const [before, after] = [memoryUri('/before.frag'), await writeFile('after.frag', SKY)];
    await vscode.commands.executeCommand('vscode.diff', before, after, 'Diff', AT_LITERAL);
    await showsText(await showHover(), DECODED);
    await decodesAt(before);
    files.dispose();
  });

  it('follows an include on a virtual file system', async () => {
    const files = serveFromMemory({
      '/shaders/main.frag': '#include "lib/colour.glsl"\nvec4 sky = shade(0xFF8000FFu);\n',
      '/shaders/lib/colour.glsl': 'vec4 shade(uint p) { return unpackUnorm4x8(p); }\n',
    });
    const { document } = await vscode.window.showTextDocument(memoryUri('/shaders/main.frag'));
    const position = document.positionAt(document.getText().indexOf('FF80'));
    // A bare word lists unorm4x8 too, so look for the evidence.
    await until(
      async () => (await hoverText(document.uri, position)).includes('shade'),
      'the included function',
    );
    await decodesAt(document.uri, position);
    files.dispose();
  });
}
