import * as vscode from 'vscode';
import { openText, setSetting, until, workbench } from '../support/editor';

describe('the note of a limit', () => {
  it('appears when a code action, asked for after the diagnostics, is the first to meet it', async () => {
    await setSetting('editor.lightbulb.enabled', 'off');
    const faulty = 'uint f(uint p) { return (p >> 28) & 0xF0u; }';
    const deep = `uint g(uint p) { return ${'('.repeat(10_000)}p & 0xFFu${')'.repeat(10_000)}; }`;
    const { document } = await openText('glsl', `${faulty}\n${deep}\n`);
    await until(() => vscode.languages.getDiagnostics(document.uri).length > 0, 'the diagnostics');
    await vscode.commands.executeCommand(
      'vscode.executeCodeActionProvider',
      document.uri,
      new vscode.Range(1, 30, 1, 30),
    );
    await (
      await workbench()
    )
      .locator('.statusbar-item', { hasText: /Shader Bits: .*(limit|nest)/i })
      .waitFor();
  });
});
