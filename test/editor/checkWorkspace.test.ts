import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  activate,
  closeEditors,
  setSetting,
  showsText,
  until,
  workbench,
  workspaceUri,
  writeFile,
} from '../support/editor';

const FAULTY = '#include "lib/shift.inc"\nuint f(uint p) { return (p >> SHIFT) & 0xF0u; }\n';

function listed(file: string): string[] {
  return vscode.languages
    .getDiagnostics(workspaceUri(file))
    .map(
      ({ code, range: { start, end } }) =>
        `${code as string} ${start.line}:${start.character}-${end.character}`,
    );
}

function check(): Thenable<unknown> {
  return vscode.commands.executeCommand('shaderBits.checkWorkspace');
}

describe('Check Workspace', () => {
  const expected = ['empty-mask 1:24-44'];

  before(async () => {
    await activate();
    await writeFile('checked/.gitignore', 'built/\n');
    await writeFile('checked/include/lib/shift.inc', '#define SHIFT 28\n');
    for (const file of ['a', 'b', 'c', 'built/d']) await writeFile(`checked/${file}.glsl`, FAULTY);
  });

  after(async () => {
    await vscode.workspace.fs.delete(workspaceUri('checked'), { recursive: true });
    await vscode.commands.executeCommand('workbench.action.closePanel');
  });

  it('lists the problems of files that are not open, and not those of ignored files', async () => {
    await check();
    assert.deepEqual(listed('checked/a.glsl'), expected);
    assert.deepEqual(listed('checked/built/d.glsl'), []);
    await showsText((await workbench()).locator('.markers-panel'), /a\.glsl/);
  });

  it('lists a problem once while its file is open', async () => {
    await setSetting('files.autoSave', 'off');
    // Unlike `showTextDocument`, this lets the document close with its tab.
    await vscode.commands.executeCommand('vscode.open', workspaceUri('checked/a.glsl'));
    const editor = await until(() => vscode.window.activeTextEditor, 'the editor');
    await editor.edit((edit) => edit.insert(new vscode.Position(1, 0), '\n'));
    await until(() => listed('checked/a.glsl').join() === 'empty-mask 2:24-44', 'the moved problem alone');
    await closeEditors();
    await until(() => listed('checked/a.glsl').join() === expected.join(), "the saved file's problem");
  });

  it('drops the problems of a file that is mended or deleted', async () => {
    await writeFile('checked/b.glsl', FAULTY.replace('0xF0u', '0xFu'));
    await vscode.workspace.fs.delete(workspaceUri('checked/c.glsl'));
    await until(() => listed('checked/b.glsl').length + listed('checked/c.glsl').length === 0, 'no problems');
  });

  it('shows its progress, and stops when cancelled', async () => {
    const slow = Array.from(
      { length: 2000 },
      (_, i) => `uint f${i}(uint a, uint b) { return (a & 7u) | (b << 3); }\n`,
    );
    for (let i = 0; i < 100; i++) await writeFile(`checked/slow/${i}.glsl`, slow.join(''));
    await writeFile('checked/z.glsl', FAULTY);
    await vscode.commands.executeCommand('notifications.clearAll');
    const running = check();
    const toasts = (await workbench()).locator('.notifications-toasts');
    await until(() => listed('checked/a.glsl').length, 'the first problem');
    await showsText(toasts, /\d+ of \d+ files/);
    await toasts.getByRole('button', { name: 'Cancel' }).click();
    await running;
    await showsText(toasts, /cancelled/);
    assert.deepEqual([listed('checked/a.glsl'), listed('checked/z.glsl')], [expected, []]);
  });
});
