import * as vscode from 'vscode';
import { limitNoteOf, onDidChangeContext } from './documents';

let item: vscode.StatusBarItem | undefined;
let shown: string | undefined;

/** Says in the status bar which limit, if any, has cut short the analysis of the active document. */
export function showLimitNote(): void {
  const document = vscode.window.activeTextEditor?.document;
  const note = document && limitNoteOf(document);
  if (note === shown) return;
  shown = note;
  item?.dispose();
  if (!note) return;
  item = vscode.window.createStatusBarItem('shaderBits.limit');
  item.name = 'Shader Bits Limit';
  item.text = `$(info) Shader Bits: ${note}`;
  item.show();
}

export function registerLimitNote(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.window.onDidChangeActiveTextEditor(showLimitNote),
    onDidChangeContext(showLimitNote),
    new vscode.Disposable(() => item?.dispose()),
  );
}
