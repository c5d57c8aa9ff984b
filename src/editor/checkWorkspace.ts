import * as vscode from 'vscode';
import { Batch, type BatchWatcher } from '../features/batch';
import { counted } from '../features/lists/list';
import type { Problem } from '../features/report';
import { WorkspaceCheck } from '../features/workspaceCheck';
import type { Language } from '../syntax/language';
import { listFiles, reachablePaths } from '../workspace/files';
import type { FileSystem, Host } from '../workspace/host';
import { indexIfShaders } from '../workspace/workspaceIndex';
import { CheckedFiles } from './checkedFiles';
import { diagnosticAt } from './diagnostics';
import { currentText, filesAmong, hostOf, readerOf, settingsOf } from './folders';
import { pacer } from './pacer';
import { rangeBetween } from './places';
import { disabledFaults, readingSettings } from './settings';

interface WorkspaceFile {
  readonly uri: vscode.Uri;
  readonly folder: vscode.Uri;
  readonly language: Language;
}

async function listWorkspace(
  folders: readonly vscode.WorkspaceFolder[],
  { note }: BatchWatcher,
  isCancelled: () => boolean,
): Promise<{ files: WorkspaceFile[]; system: FileSystem }> {
  const files: WorkspaceFile[] = [];
  const reachable: vscode.Uri[] = [];
  for (const { uri: folder } of folders) {
    const uriOf = (path: string): vscode.Uri => vscode.Uri.joinPath(folder, path);
    const listing = await listFiles(readerOf(folder), settingsOf(folder), isCancelled);
    for (const { path, message } of listing.notes) note(uriOf(path).toString(), message);
    for (const { path, language } of listing.files) {
      const uri = uriOf(path);
      // One folder of a workspace may lie inside another.
      if (vscode.workspace.getWorkspaceFolder(uri)?.uri.path === folder.path)
        files.push({ uri, folder, language });
    }
    for (const path of await reachablePaths(readerOf(folder), settingsOf(folder), isCancelled))
      reachable.push(uriOf(path));
  }
  return { files, system: filesAmong([...new Map(reachable.map((uri) => [uri.toString(), uri])).values()]) };
}

async function read(
  { uri, language }: WorkspaceFile,
  workspace: WorkspaceCheck,
  batch: Batch,
): Promise<void> {
  await workspace.read(batch, { id: uri.toString(), read: () => currentText(uri) }, language);
}

function diagnosticsOf({ uri }: WorkspaceFile, problems: readonly Problem[]): vscode.Diagnostic[] {
  const disabled = disabledFaults(uri);
  return problems
    .filter(({ code }) => !disabled.includes(code))
    .map(({ start, end, code, message, related }) =>
      diagnosticAt(rangeBetween(start, end), { kind: code, message, related }),
    );
}

async function check(
  folders: readonly vscode.WorkspaceFolder[],
  checked: CheckedFiles,
  progress: vscode.Progress<{ message?: string; increment?: number }>,
  isCancelled: () => boolean,
): Promise<{ summary: string; notes: string[] }> {
  const notes = new Set<string>();
  const watcher: BatchWatcher = {
    note: (id, message) => notes.add(`${vscode.workspace.asRelativePath(vscode.Uri.parse(id))}: ${message}`),
    proceed: pacer(isCancelled),
  };
  progress.report({ message: 'Listing files…' });
  const { files, system } = await listWorkspace(folders, watcher, isCancelled);
  const hosts = new Map<vscode.Uri, Host>();
  for (const { uri: folder } of folders) {
    const own = files.flatMap((file) =>
      file.folder === folder ? { id: file.uri.toString(), language: file.language } : [],
    );
    const host = hostOf(folder, system);
    hosts.set(folder, {
      ...host,
      index: await indexIfShaders(own, { ...host, proceed: pacer(isCancelled) }),
    });
  }
  const batches = new Map([...hosts].map(([folder, host]) => [folder, new Batch(host, watcher)]));
  const workspaces = new Map(folders.map(({ uri }) => [uri, new WorkspaceCheck()]));
  const later = { note: () => undefined, proceed: pacer(() => false) };
  const counts = new Map<WorkspaceFile, number>();
  const list = (file: WorkspaceFile, problems: readonly Problem[]): void => {
    const workspace = workspaces.get(file.folder)!;
    const diagnostics = diagnosticsOf(file, problems);
    counts.set(file, diagnostics.length);
    checked.add(file.uri, diagnostics, async () => {
      const batch = new Batch({ ...hosts.get(file.folder)!, settings: readingSettings(file.folder) }, later);
      await read(file, workspace, batch);
      return diagnosticsOf(file, (await workspace.check(batch, file.uri.toString())).problems);
    });
  };
  for (const file of files) {
    if (isCancelled()) break;
    progress.report({
      message: `${counts.size + 1} of ${counted(files.length, 'file')}`,
      increment: 100 / files.length,
    });
    const workspace = workspaces.get(file.folder)!;
    await read(file, workspace, batches.get(file.folder)!);
    if (isCancelled()) break;
    list(file, workspace.problemsAlone(file.uri.toString()));
  }
  // With some files unread, the ends of the rest could pair up wrongly.
  for (const file of isCancelled() ? [] : files)
    list(
      file,
      (await workspaces.get(file.folder)!.check(batches.get(file.folder)!, file.uri.toString())).problems,
    );
  const problems = [...counts.values()].reduce((sum, count) => sum + count, 0);
  const found = `${counted(problems, 'problem')} in ${counted(counts.size, 'file')}.`;
  return { summary: isCancelled() ? `The check was cancelled after ${found}` : found, notes: [...notes] };
}

export function registerCheckWorkspace(context: vscode.ExtensionContext): void {
  let checked: CheckedFiles | undefined;
  let output: vscode.OutputChannel | undefined;

  async function announce(summary: string, notes: readonly string[]): Promise<void> {
    output?.clear();
    if (!notes.length) return void vscode.window.showInformationMessage(`Shader Bits: ${summary}`);
    (output ??= vscode.window.createOutputChannel('Shader Bits')).appendLine(notes.join('\n'));
    const message = `Shader Bits: ${summary} Some were not read in full.`;
    if (await vscode.window.showWarningMessage(message, 'Show Which')) output.show();
  }

  async function checkWorkspace(): Promise<void> {
    const folders = vscode.workspace.workspaceFolders;
    if (!folders?.length) return void vscode.window.showInformationMessage('Open a folder to check it.');
    // A new check takes the place of the last one, even if that is still running.
    checked?.dispose();
    const own = (checked = new CheckedFiles());
    const { summary, notes } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: 'Checking the workspace', cancellable: true },
      (progress, token) =>
        check(folders, own, progress, () => token.isCancellationRequested || checked !== own),
    );
    if (checked !== own) return;
    if (own.size) await vscode.commands.executeCommand('workbench.action.problems.focus');
    void announce(summary, notes);
  }

  context.subscriptions.push(
    vscode.commands.registerCommand('shaderBits.checkWorkspace', checkWorkspace),
    new vscode.Disposable(() => {
      checked?.dispose();
      checked = undefined;
      output?.dispose();
    }),
  );
}
