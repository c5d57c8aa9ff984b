import * as vscode from 'vscode';
import { limitNoteOf, onDidChangeContext, onWillUseAnalysis } from './documents';

let item: vscode.StatusBarItem | undefined;
let shown: string | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** Says in the status bar which limit, if any, has cut short the analysis of the active document. */
function showLimitNote(): void {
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

/** Analysis is lazy, so any question, the light bulb's too, may be the first to meet a limit. */
function showAfterAnswer(): void {
  timer ??= setTimeout(() => {
    timer = undefined;
    showLimitNote();
  });
}

export function registerLimitNote(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.window.onDidChangeActiveTextEditor(showLimitNote),
    onDidChangeContext(showLimitNote),
    onWillUseAnalysis(showAfterAnswer),
    new vscode.Disposable(() => clearTimeout(timer)),
    new vscode.Disposable(() => item?.dispose()),
  );
}
