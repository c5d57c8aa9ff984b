import assert from 'node:assert/strict';
import path from 'node:path';
import { globSync } from 'glob';
import * as vscode from 'vscode';
import manifest from '../../package.json';
import { ROOT } from '../../scripts/lib/paths';
import { EXTENSION_ID, openExample, pointAtCursor, until, workbench, showsText } from '../support/editor';
import { itWorks } from './features';

describe('the package, in a clean editor', () => {
  const extension = vscode.extensions.getExtension(EXTENSION_ID)!;

  it('is installed away from the checkout, and waits for a file that concerns it', () => {
    assert.ok(!extension.extensionPath.startsWith(ROOT + path.sep), extension.extensionPath);
    assert.equal(extension.isActive, false);
  });

  it('holds only what runs and what the editor shows', () => {
    const files = globSync('**', { cwd: extension.extensionPath, nodir: true, posix: true });
    const expected = [
      'LICENSE.txt',
      'changelog.md',
      'dist/extension.js',
      'dist/third-party-licenses.txt',
      'dist/webview.css',
      'dist/webview.js',
      manifest.icon,
      ...manifest.contributes.walkthroughs[0].steps.map((step) => step.media.markdown),
      'package.json',
      'readme.md',
    ];
    assert.deepEqual(files.sort(), expected.sort());
  });

  itWorks();

  it("leaves a colour's hover to its value, with no picker to push that out of sight", async () => {
    await openExample('colours.glsl', '0xFF8000FFu');
    await (await workbench()).locator('.colorpicker-color-decoration').first().waitFor();
    const hover = await pointAtCursor();
    await showsText(hover, /unorm4x8/);
    assert.equal(await hover.locator('.colorpicker-widget').count(), 0);
  });

  it('registers every command in its manifest', async () => {
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      manifest.contributes.commands.filter(({ command }) => !registered.includes(command)),
      [],
    );
  });

  it('has a walkthrough', async () => {
    const [{ id, steps }] = manifest.contributes.walkthroughs;
    const step = (await workbench()).locator('.getting-started-step', { hasText: steps[0].title });
    // The editor reads extensions' walkthroughs only once it has been asked for one.
    await until(async () => {
      await vscode.commands.executeCommand('workbench.action.openWalkthrough', `${EXTENSION_ID}#${id}`);
      return step.isVisible();
    }, 'the walkthrough');
  });
});
