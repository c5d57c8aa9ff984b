import * as vscode from 'vscode';
import { wantsDiagnostics } from './diagnostics';

interface Checked {
  readonly uri: vscode.Uri;
  readonly checkAgain: () => Promise<vscode.Diagnostic[]>;
  /** Counts the checks begun, so that one that has been overtaken is dropped. */
  turn: number;
}

/** The files in which a check of the workspace found problems. An open one lists its own, and so none here. */
export class CheckedFiles {
  private readonly collection = vscode.languages.createDiagnosticCollection('shaderBits.workspace');
  private readonly files = new Map<string, Checked>();
  private readonly subscriptions: vscode.Disposable;

  constructor() {
    const watcher = vscode.workspace.createFileSystemWatcher('**/*');
    const refreshUnder = (changed: vscode.Uri): void => {
      // A folder may go with no word of the files in it.
      const prefix = `${changed.toString()}/`;
      for (const [id, { uri }] of this.files) if (`${id}/`.startsWith(prefix)) void this.refresh(uri);
    };
    this.subscriptions = vscode.Disposable.from(
      this.collection,
      watcher,
      watcher.onDidChange((uri) => this.refresh(uri)),
      watcher.onDidCreate(refreshUnder),
      watcher.onDidDelete(refreshUnder),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => this.refresh(uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.refresh(uri)),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration('shaderBits'))
          for (const { uri } of this.files.values()) void this.refresh(uri);
      }),
    );
  }

  get size(): number {
    return this.files.size;
  }

  add(uri: vscode.Uri, diagnostics: vscode.Diagnostic[], checkAgain: Checked['checkAgain']): void {
    if (!diagnostics.length) return;
    this.files.set(uri.toString(), { uri, checkAgain, turn: 0 });
    if (!isOpen(uri)) this.collection.set(uri, diagnostics);
  }

  private async refresh(uri: vscode.Uri): Promise<void> {
    const file = this.files.get(uri.toString());
    if (!file) return;
    const turn = ++file.turn;
    const diagnostics = isOpen(uri) ? undefined : await file.checkAgain();
    if (turn === file.turn && this.files.size) this.collection.set(uri, diagnostics);
  }

  dispose(): void {
    this.files.clear();
    this.subscriptions.dispose();
  }
}

function isOpen(uri: vscode.Uri): boolean {
  const id = uri.toString();
  return vscode.workspace.textDocuments.some((open) => open.uri.toString() === id && wantsDiagnostics(open));
}
