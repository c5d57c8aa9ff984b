import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  closeEditors,
  openFile,
  screenshot,
  showHover,
  showsText,
  until,
  webview,
  workbench,
  writeFile,
} from '../support/editor';

const SHADER = `const uint SURF_WET = 1u << 0;
const uint SURF_THIN = 1u << 1;
const uint SURF_CASTS_SHADOW = 1u << 3;
const uint SURF_ALPHA_MASK = 3u << 4;
const uint SURF_ALPHA_OPAQUE = 0u << 4;
const uint SURF_ALPHA_CUTOUT = 1u << 4;
const uint SURF_ALPHA_BLEND = 2u << 4;
struct Surface { uint flags; };
bool isWet(Surface s) { return (s.flags & SURF_WET) != 0u; }
void reset(inout Surface s) { s.flags = 0x$0123u; }
`;
const NAMES = /SURF_WET \| SURF_THIN \| SURF_ALPHA_BLEND \| 0x100/;

describe('flags by name', () => {
  afterEach(closeEditors);

  it('are shown in a hover, and switched in the inspector', async () => {
    await openFile('surface.glsl', SHADER);
    const hover = await showHover();
    await showsText(hover, NAMES);
    await screenshot('flags hover');
    await hover.getByText('Inspect', { exact: true }).click();
    const page = await webview();
    await page.getByRole('button', { name: 'SURF_CASTS_SHADOW', exact: true }).click();
    await page.getByRole('button', { name: 'SURF_ALPHA_CUTOUT', exact: true }).click();
    await page.getByRole('button', { name: 'Bit 1, SURF_THIN' }).click();
    assert.equal(await page.getByLabel('Hex', { exact: true }).inputValue(), '0x00000119');
    await screenshot('flags inspector');
    await page.getByLabel('Format', { exact: true }).selectOption('unorm4x8');
    await page.getByLabel('Format', { exact: true }).selectOption('SURF');
    const names = await page.getByLabel('Names', { exact: true }).inputValue();
    assert.equal(names, 'SURF_WET | SURF_CASTS_SHADOW | SURF_ALPHA_CUTOUT | 0x100');
  });

  it('are offered in the converter', async () => {
    await openFile('surface.glsl', SHADER);
    await vscode.commands.executeCommand('shaderBits.convert');
    const widget = (await workbench()).locator('.quick-input-widget');
    await showsText(widget, /SURF_WET, SURF_THIN/);
    await widget.locator('.quick-input-box input').fill('0x123');
    await showsText(widget, NAMES);
    await screenshot('flags converter');
    await widget.locator('.quick-input-box input').press('Escape');
  });

  it('are compared with the host’s, and mended', async () => {
    await writeFile('surface.ts', 'export enum SurfaceFlags { Wet = 1, Thin = 2, CastsShadow = 4 }\n');
    const { document } = await openFile('surface.glsl', SHADER);
    const found = () => vscode.languages.getDiagnostics(document.uri);
    const { message, range, relatedInformation } = await until(() => found().at(0), 'a warning');
    assert.equal(message, 'SURF_CASTS_SHADOW is 8 here and CastsShadow is 4 in surface.ts.');
    assert.match(relatedInformation[0].location.uri.path, /surface\.ts$/);
    await showsText(
      (await workbench()).locator('.editor-instance'),
      /Also SurfaceFlags in surface\.ts · 1 of 3/,
    );
    await screenshot('flags mismatch');
    const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
      'vscode.executeCodeActionProvider',
      document.uri,
      range,
      'quickfix',
      9,
    );
    await vscode.workspace.applyEdit(actions.find(({ title }) => title.startsWith('Change')).edit);
    assert.equal(document.lineAt(2).text, 'const uint SURF_CASTS_SHADOW = 1u << 2;');
    await until(() => !found().length || undefined, 'the warning to go');
  });
});
