import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { button, input } from '../browser/inspectorPage';
import {
  closeEditors,
  openFile,
  screenshot,
  setTheme,
  showsText,
  until,
  webview,
  writeFile,
} from '../support/editor';

const { executeCommand } = vscode.commands;

const SHADER = `#version 450
struct Spa$0rk {
  vec3 position;
  uint colour;
  vec2 velocity;
  uint state;
};
layout(std430, binding = 0) buffer Sparks { uint alive; Spark sparks[]; };
vec4 tint(Spark s) { return unpackUnorm4x8(s.colour); }
uint age(Spark s) { return s.state & 0xFFFu; }
uint emitter(Spark s) { return s.state >> 12; }
struct Chain { float value; Chain next; };
`;

/** Spark `n` is at x = n, has the red code `n`, is `n` frames old, and comes from emitter 5. */
function sparks(count: number): Uint8Array {
  const view = new DataView(new ArrayBuffer(count * 32));
  for (let index = 0; index < count; index++) {
    view.setFloat32(index * 32, index, true);
    view.setUint32(index * 32 + 12, 0xff008000 + index, true);
    view.setUint32(index * 32 + 24, (5 << 12) | index, true);
  }
  return new Uint8Array(view.buffer);
}

describe('records in the inspector', () => {
  afterEach(closeEditors);

  it('opens a struct with the packing that the code reads, and decodes the next file by it', async () => {
    await openFile('sparks.comp', SHADER);
    await executeCommand('shaderBits.inspect');
    const view = await webview();
    await input(view, 'Bytes or words').fill('1.5, 0, -2, 0xFF0080FF, 0.25, 1, 0x5007');
    await showsText(view.getByRole('group', { name: 'Member state' }), /age 7\s+emitter 5/);
    await button(view, 'Bits of colour').click();
    await screenshot('record');

    await executeCommand('shaderBits.inspectFile', await writeFile('sparks.bin', sparks(256)));
    await showsText(view.getByRole('status').first(), /256 records/);
    const cells = await view.locator('[aria-rowindex="5"]').getByRole('gridcell').allInnerTexts();
    assert.deepEqual([cells[1], cells[4], ...cells.slice(-2)], ['3', '0xFF008003', '3', '5']);
    await setTheme('light');
    await screenshot('record-list');
    await button(view, 'Copy host struct').click();
    await until(
      async () => /offsetof\(Spark, state\) == 24/.test(await vscode.env.clipboard.readText()),
      'the struct',
    );
  });

  it("offers the workspace's records in the picker", async () => {
    await writeFile('sparks.comp', SHADER.replace('$0', ''));
    const bytes = new Uint8Array([9, ...new Uint8Array(15), ...sparks(9)]);
    await executeCommand('shaderBits.inspectFile', await writeFile('block.bin', bytes));
    const view = await webview();
    await view.getByLabel('Format', { exact: true }).selectOption({ label: 'Sparks · sparks.comp' });
    await showsText(view.getByRole('region', { name: 'Header' }), /alive\s+9/);
    await showsText(view.getByRole('status'), /9 records/);
    await showsText(view.getByRole('grid'), /state\.emitter/);
  });

  it('opens a function of several words', async () => {
    await openFile(
      'unpack.frag',
      `void unp$0ackVertex(uvec2 words, out vec2 uv, out uint bone, out uint flags) {
  uv = unpackHalf2x16(words.x);
  bone = words.y & 0xFFu;
  flags = words.y >> 8;
}`,
    );
    await executeCommand('shaderBits.inspect');
    const view = await webview();
    await input(view, 'Bytes or words').fill('0x40003C00 0x0305');
    await showsText(view.getByRole('region', { name: 'Members' }), /1\s+\S+ 2[^]*bone 5\s+flags 3/);
  });

  it('opens selected source with what its file says of it, and the struct of a keyword', async () => {
    const editor = await openFile(
      'selected.comp',
      SHADER.replace('$0', '').replace('struct Spark', 'str$0uct Spark'),
    );
    await executeCommand('shaderBits.inspect');
    const view = await webview();
    await showsText(view.getByRole('region', { name: 'Record' }), /Spark 32 bytes/);
    await view.getByLabel('Format', { exact: true }).selectOption('half2x16');
    const selection = new vscode.Range(1, 0, 6, 2);
    await vscode.window.showTextDocument(editor.document, { viewColumn: vscode.ViewColumn.One, selection });
    await executeCommand('shaderBits.inspect');
    await showsText(view.getByRole('group', { name: 'Member state' }), /age\s+emitter/);
  });

  it('says why a struct that contains itself cannot be opened', async () => {
    await openFile('chain.comp', SHADER.replace('$0', '').replace('struct Chain', 'struct Ch$0ain'));
    await executeCommand('shaderBits.inspect');
    await showsText((await webview()).locator('.toast'), /Chain.*itself/);
  });
});
