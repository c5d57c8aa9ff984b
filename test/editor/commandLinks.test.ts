import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { commandLink } from '../../src/features/hover/markdown';
import { closeEditors, openFile, openText, showHover, until, webview } from '../support/editor';

describe('command links, clicked in a hover', () => {
  afterEach(closeEditors);

  // Apart, because VS Code decodes only once if the second decoding throws.
  const TEXTS = ['file:///C%23/a%20b%3F%2523.glsl', '100% %zz', '"a\\" #?&+=(x) é 😀'];
  for (const text of TEXTS)
    it(`hand over ${text} unchanged`, async () => {
      const sent = [text, 7];
      let received: unknown[] | undefined;
      const link = new vscode.MarkdownString(commandLink('Follow', 'tests.receive', ...sent));
      link.isTrusted = true;
      const registrations = vscode.Disposable.from(
        vscode.commands.registerCommand('tests.receive', (...args) => (received = args)),
        vscode.languages.registerHoverProvider('plaintext', { provideHover: () => new vscode.Hover(link) }),
      );
      try {
        await openText('plaintext', 'wo$0rd');
        await (await showHover()).getByText('Follow').click();
        assert.deepEqual(await until(() => received, 'the command'), sent);
      } finally {
        registrations.dispose();
      }
    });

  it('inspect a value under a folder whose name a URI must escape', async () => {
    await openFile('C#/50%25 a/tint.glsl', 'vec4 f() { return unpackUnorm4x8(0x1122$03344u); }\n');
    await (await showHover()).getByText('Inspect').click();
    const hex = (await webview()).getByRole('textbox', { name: 'Hex', exact: true });
    await until(async () => (await hex.inputValue().catch(() => '')) === '0x11223344', 'the inspected word');
  });
});
