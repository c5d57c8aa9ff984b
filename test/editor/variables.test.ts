import assert from 'node:assert/strict';
import type { FrameLocator } from 'playwright-core';
import * as vscode from 'vscode';
import { input } from '../browser/inspectorPage';
import { activate, setSetting, showsText, until, webview, workbench, writeFile } from '../support/editor';

const { executeCommand } = vscode.commands;
const SCRIPT = `const words = new Uint32Array(25000).map((_, index) => index);
const floats = new Float32Array([1, 0, 0, 1]);
const tint = { b: 0.5, g: 0, r: 1, a: 1 };
const vast = new Uint8Array(2 ** 24 + 1);
debugger;
`;

/** Goes through the real menu, so that the command gets what the editor sends. */
async function inspect(name: string): Promise<FrameLocator> {
  const page = await workbench();
  const item = page.getByRole('menuitem', { name: 'Inspect Bits of Variable' });
  // The menu closes whenever the window's focus moves, as it does while the inspector opens.
  await until(async () => {
    await executeCommand('workbench.debug.action.focusVariablesView');
    await page
      .locator('.debug-variables')
      .getByRole('treeitem', { name: new RegExp(`^${name}\\b`) })
      .click({ button: 'right' });
    return item.hover({ timeout: 2000 }).then(
      () => true,
      () => false,
    );
  }, 'the menu');
  await page.keyboard.press('Enter');
  return webview();
}

const firstRow = (view: FrameLocator) => view.locator('[aria-rowindex="2"]');

describe("the Variables view's menu", () => {
  before(async () => {
    await activate();
    await setSetting('workbench.hover.delay', 600_000);
    const program = (await writeFile('variables.cjs', SCRIPT)).fsPath;
    const configuration = { type: 'node', request: 'launch', name: 'paused', program };
    assert.ok(await vscode.debug.startDebugging(undefined, configuration));
    await until(() => vscode.debug.activeStackItem instanceof vscode.DebugStackFrame, 'the pause');
    await executeCommand('workbench.debug.action.focusVariablesView');
  });

  after(async () => {
    await vscode.debug.stopDebugging();
    await executeCommand('workbench.action.closePanel');
    await executeCommand('workbench.view.explorer');
  });

  it('opens whole floats as floats', async () => {
    const view = await inspect('floats');
    await showsText(view.getByRole('status'), /floats.*4 words/);
    await showsText(firstRow(view), /0x3F800000\s+1$/);
  });

  it('opens a struct as a vector', async () => {
    const view = await inspect('tint');
    await view.getByLabel('Format', { exact: true }).selectOption('unorm4x8');
    await inspect('tint');
    await until(async () => (await input(view, 'Hex').inputValue()) === '0xFF8000FF', 'the colour');
  });

  it('refuses an array past the limit', async () => {
    await inspect('vast');
    await (
      await workbench()
    )
      .getByText(/limited to 16,777,216 words/)
      .first()
      .waitFor();
    await executeCommand('notifications.clearAll');
  });

  it('opens a whole array, and only the range of a range node', async () => {
    const view = await inspect('words');
    await showsText(view.getByRole('status'), /words.*25,000 words/);
    // Some releases give a range node no menu, so this passes what the editor's model holds for one.
    const frame = vscode.debug.activeStackItem as vscode.DebugStackFrame;
    const { scopes } = await frame.session.customRequest('scopes', { frameId: frame.frameId });
    const { variables } = await frame.session.customRequest('variables', scopes[0]);
    const { name, value, type, variablesReference } = variables.find(
      (each: { name: string }) => each.name === 'words',
    );
    await executeCommand('shaderBits.inspectVariable', {
      sessionId: frame.session.id,
      container: { name, value, type, variablesReference },
      variable: { name: '[100..199]', value: '', variablesReference },
    });
    await showsText(view.getByRole('status'), /words\[100\.\.199\].*100 words/);
    await showsText(firstRow(view), /0x00000064/);
  });
});
