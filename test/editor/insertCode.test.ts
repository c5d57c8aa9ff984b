import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { openText, screenshot, setSetting, until, workbench } from '../support/editor';

async function picker() {
  const page = await workbench();
  const widget = page.locator('.quick-input-widget');
  const row = (text: string) => widget.locator('.monaco-list-row', { hasText: text }).first();
  return {
    page,
    widget,
    row,
    /** Types, waits for the row to be the active one, and accepts it. */
    async accept(typed: string, label: string) {
      await widget.locator('input[type=text]').fill(typed);
      await widget.locator('.monaco-list-row.focused', { hasText: label }).waitFor();
      await page.keyboard.press('Enter');
    },
  };
}

/** Runs the command while `choose` works its pickers, and gives the document's text afterwards. */
async function insert(
  editor: vscode.TextEditor,
  choose: (ui: Awaited<ReturnType<typeof picker>>) => Promise<void>,
) {
  const done = vscode.commands.executeCommand('shaderBits.insertCode');
  await choose(await picker());
  await done;
  return editor.document.getText();
}

describe('Insert Pack and Unpack Functions', () => {
  it('inserts the built-in form of a format found by its API name, as one undoable edit', async () => {
    const editor = await openText('wgsl', 'const a = 1;\n$0\nconst b = 2;');
    const text = await insert(editor, async (ui) => {
      await ui.accept('DXGI_FORMAT_B8G8R8A8_UNORM', 'bgra8unorm');
      await ui.row('Built-in').click();
    });
    assert.match(text, /^const a = 1;\n\/\/ r .*return pack4x8unorm\(value\.bgra\);.*\nconst b = 2;$/s);
    await vscode.commands.executeCommand('undo');
    await until(() => editor.document.getText() === 'const a = 1;\n\nconst b = 2;', 'the undo');
  });

  it('spells out a format, and numbers a name that the file already defines', async () => {
    const editor = await openText('glsl', 'uint packBgra8unorm(vec4 c);\n$0');
    const text = await insert(editor, async (ui) => {
      await ui.accept('bgra8unorm', 'bgra8unorm');
      await ui.row('Spelled out').click();
    });
    assert.match(text, /uint packBgra8unormV2\(vec4 value\) \{\n {4}uint word = 0u;/);
  });

  it('takes an API name over a format whose id begins with it', async () => {
    const editor = await openText('hlsl', '$0');
    assert.match(await insert(editor, (ui) => ui.accept('rgba8', 'unorm4x8')), /uint packUnorm4x8\(/);
  });

  it('says what is wrong with typed fields, and takes them once they are right', async () => {
    const editor = await openText('hlsl', '$0');
    const text = await insert(editor, async (ui) => {
      await ui.accept('x:snrom10', '"snrom" is not a kind');
      await screenshot('insert-code-error', ui.widget);
      await ui.accept('x:snorm10 y:snorm10 flags:uint12', 'flags 20–31');
    });
    assert.match(text, /struct CustomFields \{\n {4}float x;\n {4}float y;\n {4}uint flags;\n\};/);
  });

  it('writes a named layout as plain JavaScript in a JavaScript file', async () => {
    await setSetting('shaderBits.layouts', { tile: 'id:uint12 light:unorm4' });
    const editor = await openText('javascript', '$0');
    const text = await insert(editor, (ui) => ui.accept('til', 'tile'));
    assert.match(text, /^function packTile\(value\) \{$/m);
  });

  it('offers the layout at the cursor first, and does not split its line', async () => {
    const line = 'const uint SKY = 0x7020$003C0u; // @bits rg11b10ufloat';
    const editor = await openText('glsl', line);
    const text = await insert(editor, async (ui) => {
      await ui.row('Layout at the cursor').waitFor();
      await screenshot('insert-code', ui.widget);
      await ui.accept('', 'Layout at the cursor');
    });
    assert.ok(text.startsWith(`${line.replace('$0', '')}\n\n// r`), text);
    assert.match(text, /vec3 unpackRg11b10ufloat\(uint word\)/);
  });

  it('goes after the function whose packing the cursor is on', async () => {
    const packer =
      'uint pack(uint mesh, uint bone) {\n  return (mesh & 0xFFFFu) |$0 ((bone & 0xFFu) << 16);\n}';
    const editor = await openText('glsl', `${packer}\n\nvoid main() {}\n`);
    const text = await insert(editor, (ui) => ui.accept('rgb565', 'rgb565'));
    await screenshot('insert-code-after');
    assert.ok(text.startsWith(`${packer.replace('$0', '')}\n\n// r`), text);
    assert.ok(text.endsWith('}\n\nvoid main() {}\n'), text);
  });

  it('writes the language of a shader embedded in a script', async () => {
    const editor = await openText(
      'typescript',
      'const code = /* wgsl */ `\n$0\n@compute @workgroup_size(1) fn main() {}\n`;',
    );
    assert.match(
      await insert(editor, (ui) => ui.accept('rgb565', 'rgb565')),
      /fn packRgb565\(value: vec3f\) -> u32/,
    );
  });

  it('asks for the language where the file has none, and changes nothing when cancelled', async () => {
    const editor = await openText('plaintext', '$0');
    const cancelled = await insert(editor, async (ui) => {
      await ui.accept('B5G6R5_UNORM', '565');
      await ui.row('Metal').waitFor();
      await ui.page.keyboard.press('Escape');
    });
    assert.equal(cancelled, '');
    const text = await insert(editor, async (ui) => {
      await ui.accept('rgba4444', 'rgba4444');
      await ui.row('Metal').click();
    });
    assert.match(text, /inline uint packRgba4444\(float4 value\)/);
  });
});
