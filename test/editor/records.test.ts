import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  closeEditors,
  openExample,
  openFile,
  screenshot,
  setSetting,
  showHover,
  until,
  writeFile,
} from '../support/editor';
import { hoverOn, lensTitles } from '../support/providers';

describe('records', () => {
  afterEach(closeEditors);

  it('show their size and a picture, and have one lens each', async () => {
    const { document } = await openExample('records.hlsl', 'Lighting');
    const hover = await showHover();
    assert.match(
      await hover.innerText(),
      /Lighting · size 96 · alignment 16 · stride 96 · 32 bytes wasted · cbuffer/,
    );
    assert.equal(await hover.locator('img').count(), 1);
    await screenshot('record');
    assert.deepEqual(await lensTitles(document), [
      '2: 48 bytes · cbuffer · 8 wasted',
      '8: unorm4x8',
      '11: 96 bytes · cbuffer · 32 wasted',
    ]);
  });

  it("give a member's offset, which follows HLSL's target", async () => {
    const { document } = await openExample('records.hlsl', 'colour');
    assert.match(await (await showHover()).innerText(), /^offset 44 · size 4 · cbuffer[^]*unorm4x8/);
    await screenshot('record-member');
    assert.match(await hoverOn(document, 'ambient'), /^offset 36 · size 12/);
    await setSetting('shaderBits.hlslTarget', 'vulkan');
    await until(
      async () => (await hoverOn(document, 'ambient')).startsWith('offset 48 · size 12'),
      'the offset in Vulkan',
    );
  });

  it('are checked against their twins, and padding mends them', async () => {
    await writeFile(
      'twins/sky.frag',
      'layout(set = 0, binding = 0) uniform Sky { float haze; vec4 zenith; };\n',
    );
    const { document } = await openFile(
      'twins/sky.h',
      'struct Sky {\n  float haze;\n  glm::vec4 zenith;\n};\n',
    );
    const { message, range } = await until(
      () => vscode.languages.getDiagnostics(document.uri).at(0),
      'a warning',
    );
    assert.equal(message, 'zenith starts at byte 4 here, but at byte 16 in sky.frag (std140).');
    assert.ok((await lensTitles(document)).includes('0: read as Sky in sky.frag · differs at zenith'));
    await screenshot('record-twin');
    const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
      'vscode.executeCodeActionProvider',
      document.uri,
      range,
      undefined,
      10,
    );
    await vscode.workspace.applyEdit(
      actions.find(({ title }) => title === 'Insert 12 bytes of padding before zenith')!.edit!,
    );
    await until(() => !vscode.languages.getDiagnostics(document.uri).length, 'the warning to go');
    assert.match(document.getText(), /haze;\n  float pad0\[3\];\n  glm/);
  });
});
