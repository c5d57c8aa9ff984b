import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { hoverText } from './editor';

export function rangeOf(document: vscode.TextDocument, needle: string): vscode.Range {
  const offset = document.getText().indexOf(needle);
  assert.ok(offset >= 0, `the document has no ${needle}`);
  return new vscode.Range(document.positionAt(offset), document.positionAt(offset + needle.length));
}

export function hoverOn(document: vscode.TextDocument, needle: string): Promise<string> {
  return hoverText(document.uri, rangeOf(document, needle).start.translate(0, 1));
}

export async function replace(document: vscode.TextDocument, needle: string, text: string): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, rangeOf(document, needle), text);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

/** Each as `line: title`, with lines counted from 0. The Run beside a function's lens is left out. */
export async function lensTitles({ uri }: vscode.TextDocument): Promise<string[]> {
  const lenses = await vscode.commands.executeCommand<vscode.CodeLens[]>(
    'vscode.executeCodeLensProvider',
    uri,
  );
  return lenses
    .filter((lens) => lens.command?.title !== 'Run')
    .map((lens) => `${lens.range.start.line}: ${lens.command?.title}`);
}
