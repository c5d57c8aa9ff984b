import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  activate,
  closeEditors,
  openFile,
  screenshot,
  showHover,
  showsText,
  until,
  workbench,
  workspaceUri,
  writeFile,
} from '../support/editor';
import { hoverOn, lensTitles, rangeOf } from '../support/providers';

const INCLUDE = '#include "decal.glsl"\n';
const WRITER = `${INCLUDE}void fill(inout Decal d, uint kind, uint id) { d.bits = (kind & 0xFFu) | (id << 8); }\n`;

describe('one word, one layout', () => {
  before(async () => {
    await activate();
    await writeFile('words/fill.comp', WRITER);
  });

  after(async () => {
    await closeEditors();
    await vscode.workspace.fs.delete(workspaceUri('words'), { recursive: true });
  });

  it('shows what closed files do with a member, and follows their changes', async () => {
    const editor = await openFile('words/decal.glsl', 'struct Decal {\n  vec3 tint;\n  uint bits;\n};\n');
    const { document } = editor;
    const shows = (title: string) =>
      until(async () => (await lensTitles(document)).includes(`2: ${title}`), title);
    await shows('kind 0–7 · id 8–31 · 1 write');
    await writeFile(
      'words/soak.comp',
      `${INCLUDE}const uint WET = 1u << 30;\nvoid soak(inout Decal d) { d.bits |= WET; }\n`,
    );
    await shows('kind 0–7 · id 8–29 · WET 30 · 2 writes');
    await showsText((await workbench()).locator('.codelens-decoration').first(), /WET\s30/);
    const hover = await hoverOn(document, 'bits;');
    assert.match(hover, /offset 12 · size 4/);
    assert.match(hover, /Written at \[fill\.comp:2\]\(command:shaderBits\.goTo.*\[soak\.comp:3\]/);
    const { start } = rangeOf(document, 'bits;');
    editor.selection = new vscode.Selection(start, start);
    const widget = await showHover();
    await screenshot('word-declaration');
    await widget.getByText('soak.comp:3').click();
    await until(() => vscode.window.activeTextEditor?.document.uri.path.endsWith('soak.comp'), 'the writer');
  });

  it('shows digits and several words', async () => {
    const { document } = await openFile(
      'words/depth.glsl',
      `float depthOf(vec4 c) {\n  return dot(c, vec4(1.0, 1.0 / 255.0, 1.0 / 65025.0, 1.0 / 16581375.0));\n}\n
uvec3 store(float depth, vec4 colour, uint id, uint lod) {\n  return uvec3(floatBitsToUint(depth), packUnorm4x8(colour), id | lod << 24);\n}\n`,
    );
    const titles = await until(async () => {
      const all = await lensTitles(document);
      return all.length > 1 && all;
    }, 'the lenses');
    assert.match(String(titles), /digits in base 255.*3 words · x: depth as float32 \| y: unorm4x8/);
    await vscode.commands.executeCommand('cursorMove', { to: 'right', value: 8 });
    await showHover();
    await screenshot('digits');
  });
});
