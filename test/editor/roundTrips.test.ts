import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  activate,
  openExample,
  screenshot,
  showsText,
  until,
  workbench,
  workspaceUri,
} from '../support/editor';

function warnings(file: string): vscode.Diagnostic[] {
  return vscode.languages.getDiagnostics(workspaceUri(file)).filter(({ code }) => code === 'round-trip');
}

describe('a writer and its reader', () => {
  before(activate);

  it('shows a lens that jumps to the other end', async () => {
    await openExample('splats/splats.ts');
    const lens = (await workbench()).locator('.codelens-decoration a', { hasText: 'Read by unpack_splat' });
    await showsText(lens, /in.splats\.wgsl.·.agreed.on.\d+.inputs/);
    await screenshot('round-trip-lens');
    await lens.click();
    const editor = await until(() => {
      const active = vscode.window.activeTextEditor;
      return active?.document.uri.path.endsWith('splats.wgsl') ? active : undefined;
    }, 'the reader');
    await until(
      () => editor.document.lineAt(editor.selection.start).text.includes('fn unpack_splat'),
      'the cursor on it',
    );
  });

  it('warns on both ends of an unsaved slip, and mends it', async () => {
    await openExample('splats/splats.ts');
    const editor = await openExample('splats/splats.wgsl');
    const { document } = editor;
    const sound = document.getText();
    const at = document.positionAt(sound.indexOf('0xFFFFFu'));
    await editor.edit((edit) => edit.replace(new vscode.Range(at, at.translate(0, 3)), '0x3'));
    const warning = await until(() => warnings('splats/splats.wgsl').at(0), 'a warning on the reader');
    assert.match(warning.message, /^262144 is written in splats\.ts and read here as 0/);
    assert.equal(warning.relatedInformation[0].location.uri.path, workspaceUri('splats/splats.ts').path);
    await until(() => warnings('splats/splats.ts').length === 1, 'a warning on the writer');
    editor.selection = new vscode.Selection(warning.range.start, warning.range.start);
    await vscode.commands.executeCommand('editor.action.marker.next');
    await showsText((await workbench()).locator('.marker-widget'), /262144/);
    await screenshot('round-trip-warning');
    const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
      'vscode.executeCodeActionProvider',
      document.uri,
      warning.range,
      undefined,
      10,
    );
    await vscode.workspace.applyEdit(
      actions.find(({ title }) => title.startsWith('Change 0x3FFFFu to 0xFFFFFu')).edit,
    );
    assert.equal(document.getText(), sound);
    await until(
      () => warnings('splats/splats.wgsl').length + warnings('splats/splats.ts').length === 0,
      'no warnings',
    );
  });
});
