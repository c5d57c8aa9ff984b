import type { FrameLocator } from 'playwright-core';
import * as vscode from 'vscode';
import {
  closeEditors,
  openExample,
  openFile,
  openText,
  screenshot,
  showHover,
  showsText,
  until,
  webview,
  workbench,
  writeFile,
} from '../support/editor';
import { hoverOn, replace } from '../support/providers';

function result(panel: FrameLocator) {
  return panel.getByRole('group', { name: 'result', exact: true }).locator('code').first();
}

async function run(): Promise<FrameLocator> {
  await vscode.commands.executeCommand('shaderBits.runFunction');
  return webview();
}

describe('Run This Function', () => {
  // Playwright takes a webview that is loading as it connects for a navigation that never ends.
  before(workbench);
  afterEach(closeEditors);

  it("opens a call's function from an included file, and follows edits of both", async () => {
    const header = await writeFile(
      'run/fields.glsl',
      'uint field(uint p, uint at) { return p >> at & 15u; }',
    );
    const { document } = await openFile(
      'run/main.frag',
      '#include "fields.glsl"\nvoid main() { uint f = fie$0ld(0xAB0u, 4u); }',
    );
    await until(async () => /\*\*11\*\*/.test(await hoverOn(document, 'field(0x')), 'the include');
    const panel = await run();
    await showsText(result(panel), /^11$/);
    await replace(document, '4u', '8u');
    await showsText(result(panel), /^10$/);
    const included = await vscode.workspace.openTextDocument(header);
    await vscode.window.showTextDocument(included, { viewColumn: vscode.ViewColumn.One, preview: false });
    await replace(included, '15u', '');
    await showsText(panel.getByRole('region', { name: 'Results' }), /stale[^]*\b10\b/);
    await showsText(panel.getByRole('alert').first(), /Running stops on line 1/);
    await replace(included, ';', '3u;');
    await showsText(result(panel), /^2$/);
  });

  it('opens from a lens and from a hover', async () => {
    await openText(
      'wgsl',
      'fn uv(p: u32) -> vec2f { return vec2f(f32(p & 0xFFFFu), f32(p >> 16u)) / 65535.0; }',
    );
    await (await workbench()).locator('.codelens-decoration a', { hasText: /^Run$/ }).click();
    await showsText(result(await webview()), /^\(0, 0\)$/);
    await closeEditors();
    await openText('javascript', 'const twice = (n) => n * 2;\nconst x = tw$0ice(21);');
    await (await showHover()).getByText('Run', { exact: true }).click();
    await showsText(result(await webview()), /^42$/);
  });

  it('says so when the cursor is on no function', async () => {
    await openText('glsl', 'const uint $0A = 1u;');
    await (await run()).getByText('There is no function at the cursor').waitFor();
  });

  it('pairs a writer with the reader that the workspace has for it', async () => {
    await openExample('normals.glsl', 'packNormal(vec3');
    const panel = await run();
    await showsText(panel.locator('.steps .error'), /°$/);
    await panel.getByText('Local variables').click();
    await panel.getByRole('button', { name: 'Sweep', exact: true }).click();
    await showsText(panel.getByRole('table', { name: 'Errors of the sweep' }), /0\.2\d+°/);
    await screenshot('run-function');
  });

  it('pairs it with a function at the cursor, in another language', async () => {
    await openFile(
      'run/host.ts',
      'export function sto$0re(level: number) { return Math.round(level * 255) << 8; }',
    );
    const panel = await run();
    await showsText(result(panel), /9900/);
    await openFile('run/shader.wgsl', 'fn fet$0ch(p: u32) -> f32 { return f32(p >> 8u) / 256.0; }');
    await panel.getByRole('combobox', { name: 'The other function' }).selectOption('cursor');
    await showsText(panel.locator('.steps'), /Value again\s+0.59765625/);
  });
});
