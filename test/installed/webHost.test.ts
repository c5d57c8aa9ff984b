import * as vscode from 'vscode';
import { displayName } from '../../package.json';
import { workbench, showsText } from '../support/editor';
import { itWorks } from './features';

describe('the package, in the web extension host', () => {
  itWorks();

  it('ran in a web worker', async () => {
    await vscode.commands.executeCommand('workbench.action.showRuntimeExtensions');
    const row = (await workbench()).locator('.runtime-extensions-editor .monaco-list-row', {
      hasText: displayName,
    });
    await showsText(row, /web worker/);
  });
});
