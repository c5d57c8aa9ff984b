import * as vscode from 'vscode';
import { addTo } from '../infer/graph';
import type { EditorSetting, FolderEntry, FolderReader } from '../workspace/files';
import { nameOf, sourceText, type FileSystem, type Host } from '../workspace/host';
import { resolve } from './includes';
import { readingSettings } from './settings';

/** With its unsaved changes, if it has any. */
export async function currentText(uri: vscode.Uri): Promise<string> {
  const id = uri.toString();
  const open = vscode.workspace.textDocuments.find((each) => each.isDirty && each.uri.toString() === id);
  return open?.getText() ?? sourceText(await vscode.workspace.fs.readFile(uri));
}

function kindOf(type: vscode.FileType): FolderEntry['kind'] {
  if (!(type & vscode.FileType.Directory)) return 'file';
  return type & vscode.FileType.SymbolicLink ? 'linkedFolder' : 'folder';
}

export function readerOf(folder: vscode.Uri): FolderReader {
  return {
    entries: async (path) => {
      const entries = await vscode.workspace.fs.readDirectory(vscode.Uri.joinPath(folder, path));
      return entries.map(([name, type]) => ({ name, kind: kindOf(type) }));
    },
    text: (path) => currentText(vscode.Uri.joinPath(folder, path)),
  };
}

export function settingsOf(folder: vscode.Uri): EditorSetting {
  const configuration = vscode.workspace.getConfiguration(undefined, folder);
  return (name) => configuration.get(name);
}

/** `uris` are the files in which an include is sought by name. */
export function filesAmong(uris: readonly vscode.Uri[]): FileSystem {
  const byName = new Map<string, vscode.Uri[]>();
  for (const uri of uris) addTo(byName, nameOf(uri.path), uri);
  return {
    resolve,
    pathOf: (id) => vscode.Uri.parse(id).path,
    open: async (id) => {
      const uri = vscode.Uri.parse(id);
      const stat = await vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
      if (!stat || !(stat.type & vscode.FileType.File)) return undefined;
      return { id, size: stat.size, read: () => currentText(uri) };
    },
    withExtension: (extension) =>
      uris.filter(({ path }) => nameOf(path).endsWith(`.${extension}`)).map((uri) => uri.toString()),
    named: (name) => (byName.get(name) ?? []).map((uri) => uri.toString()),
  };
}

export function hostOf(folder: vscode.Uri, files: FileSystem): Host {
  return { folder: folder.toString(), files, settings: readingSettings(folder) };
}
