import * as vscode from 'vscode';

/** These can be edited although no file system stands behind them. */
const EDITABLE_SCHEMES = ['untitled', 'vscode-notebook-cell'];

/**
 * Whether a document is open only to be compared with: a diff's original, or a read-only revision such as
 * source control loads, with no tab, to mark changed lines. Every source control has a scheme of its own.
 */
export function isForComparison(uri: vscode.Uri): boolean {
  const inputs = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ input }) => input));
  const same = (other: vscode.Uri): boolean => other.toString() === uri.toString();
  if (inputs.some((input) => input instanceof vscode.TabInputText && same(input.uri))) return false;
  const diffs = inputs.filter((input) => input instanceof vscode.TabInputTextDiff);
  if (diffs.some(({ original }) => same(original)) && !diffs.some(({ modified }) => same(modified)))
    return true;
  const editable =
    EDITABLE_SCHEMES.includes(uri.scheme) || vscode.workspace.fs.isWritableFileSystem(uri.scheme);
  return !editable && !vscode.workspace.getWorkspaceFolder(uri);
}
