import * as vscode from 'vscode';
import type { Language } from '../syntax/language';
import type { Source } from '../syntax/source';
import {
  extensionOf,
  nameOf,
  sourceText,
  type FileSystem,
  type FoundFile,
  type Host,
} from '../workspace/host';
import { areSame, loadSurroundings, NO_SURROUNDINGS, type Surroundings } from '../workspace/snapshot';
import { pacer } from './pacer';
import { readingSettings } from './settings';

const RELOAD_DELAY_MS = 150;
/** Builds and installs make folders in bursts. */
const FOLDER_DELAY_MS = 1000;
const MAX_SEARCH_RESULTS = 50_000;

const loaders = new Set<IncludeLoader>();
/** The workspace's files by extension, then by lower-case name. Empty while the search runs. */
const workspaceFiles = new Map<string, Map<string, vscode.Uri[]>>();
let workspaceWatcher: vscode.Disposable | undefined;

/** Tells every document that includes a file of this name to read it again. */
export function fileChanged(uri: vscode.Uri): void {
  for (const loader of loaders) loader.forget(nameOf(uri.path));
}

function fileAddedOrRemoved(uri: vscode.Uri): void {
  const extension = extensionOf(uri.path);
  if (extension) {
    workspaceFiles.delete(extension.toLowerCase());
    fileChanged(uri);
  } else if (!uri.path.includes('/.git/')) {
    // A folder may come or go with no word of the files in it.
    workspaceFiles.clear();
    for (const loader of loaders) loader.forgetAll();
  }
}

function watch(pattern: vscode.GlobPattern): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  watcher.onDidChange(fileChanged);
  watcher.onDidCreate(fileAddedOrRemoved);
  watcher.onDidDelete(fileAddedOrRemoved);
  return watcher;
}

/** Never waits: a search can be slow, and in a virtual workspace may not answer at all. */
function workspaceFilesWith(extension: string): ReadonlyMap<string, readonly vscode.Uri[]> {
  if (!workspaceFiles.has(extension)) {
    const byName = new Map<string, vscode.Uri[]>();
    workspaceFiles.set(extension, byName);
    void vscode.workspace
      .findFiles(`**/*.{${extension},${extension.toUpperCase()}}`, undefined, MAX_SEARCH_RESULTS)
      .then((uris) => {
        for (const uri of uris) {
          const key = nameOf(uri.path);
          byName.set(key, [...(byName.get(key) ?? []), uri]);
        }
        for (const loader of loaders) loader.reload();
      });
  }
  return workspaceFiles.get(extension)!;
}

function workspaceFilesNamed(name: string): readonly vscode.Uri[] {
  const extension = extensionOf(name);
  return (extension && workspaceFilesWith(extension).get(name)) || [];
}

async function findOnDisk(uri: vscode.Uri): Promise<FoundFile | undefined> {
  const { fs } = vscode.workspace;
  const stat = await fs.stat(uri).then(undefined, () => undefined);
  if (!stat || !(stat.type & vscode.FileType.File)) return undefined;
  let text: Thenable<string> | undefined;
  const read = async (): Promise<string> => (text ??= fs.readFile(uri).then(sourceText, () => ''));
  return { id: uri.toString(), size: stat.size, read };
}

export function resolve(base: string, path: string): string {
  // A `git:` URI repeats its path in the query, which would lead back to the same file.
  const from = vscode.Uri.parse(base).with({ query: '' });
  return vscode.Uri.joinPath(
    /^(?:\/|[a-z]:\/)/i.test(path) ? from.with({ path: '/' }) : from,
    path,
  ).toString();
}

/** Keeps one document's included files loaded, in the background. */
export class IncludeLoader {
  surroundings: Surroundings = NO_SURROUNDINGS;
  /** What the disk answered, by file name and then by URI. A name is here once it has been looked for. */
  private readonly lookedFor = new Map<string, Map<string, Promise<FoundFile | undefined>>>();
  private readonly outsideWatchers = new Map<string, vscode.Disposable>();
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** Counts reloads, so that one that has been overtaken stops. */
  private turn = 0;

  constructor(
    private readonly document: vscode.TextDocument,
    private readonly language: Language,
    private readonly onChange: () => void,
    private readonly index: () => Host['index'],
  ) {
    loaders.add(this);
    this.reload(0);
  }

  source(): Source {
    return { id: this.document.uri.toString(), text: this.document.getText(), language: this.language };
  }

  reload(delay: number = RELOAD_DELAY_MS): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.load(++this.turn), delay);
  }

  forget(name: string): void {
    const answers = this.lookedFor.get(name);
    answers?.clear();
    if (answers) this.reload();
  }

  forgetAll(): void {
    for (const answers of this.lookedFor.values()) answers.clear();
    if (this.lookedFor.size) this.reload(FOLDER_DELAY_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.turn++;
    loaders.delete(this);
    for (const watcher of this.outsideWatchers.values()) watcher.dispose();
    if (loaders.size) return;
    workspaceWatcher?.dispose();
    workspaceWatcher = undefined;
    workspaceFiles.clear();
  }

  private async load(turn: number): Promise<void> {
    const files: FileSystem = {
      open: async (id) => (turn === this.turn ? this.open(vscode.Uri.parse(id)) : undefined),
      resolve,
      pathOf: (id) => vscode.Uri.parse(id).path,
      withExtension: (extension) =>
        [...workspaceFilesWith(extension).values()].flat().map((uri) => uri.toString()),
      named: (name) => workspaceFilesNamed(name).map((uri) => uri.toString()),
    };
    const folder = vscode.workspace.getWorkspaceFolder(this.document.uri)?.uri.toString();
    const host = {
      files,
      folder,
      settings: readingSettings(this.document),
      proceed: pacer(() => turn !== this.turn),
    };
    // A script has no includers, but asking starts the work on its folder.
    const known = this.index();
    const index = this.language === 'script' ? undefined : known;
    // A file's own includes need not wait while its includers are compared.
    const first =
      index && this.surroundings === NO_SURROUNDINGS
        ? [{ rootsOf: () => [], suppliersOf: () => new Set<string>() }]
        : [];
    for (const each of [...first, index]) {
      const old = this.surroundings;
      const loaded = await loadSurroundings(this.source(), { ...host, index: each }, old);
      if (turn !== this.turn) return;
      this.surroundings = loaded;
      if (!areSame(loaded, old)) this.onChange();
    }
  }

  private async open(uri: vscode.Uri): Promise<FoundFile | undefined> {
    workspaceWatcher ??= watch('**/*');
    const id = uri.toString();
    const name = nameOf(uri.path);
    const answers = this.lookedFor.get(name) ?? new Map<string, Promise<FoundFile | undefined>>();
    this.lookedFor.set(name, answers);
    const unsaved = vscode.workspace.textDocuments.find((open) => open.isDirty && open.uri.toString() === id);
    if (unsaved) {
      const text = unsaved.getText();
      return { id, size: text.length, read: async () => text };
    }
    if (!answers.has(id)) answers.set(id, findOnDisk(uri));
    const found = await answers.get(id);
    if (found && loaders.has(this) && !vscode.workspace.getWorkspaceFolder(uri)) this.watchFolderOf(uri);
    return found;
  }

  private watchFolderOf(uri: vscode.Uri): void {
    const folder = vscode.Uri.joinPath(uri, '..');
    const key = folder.toString();
    if (!this.outsideWatchers.has(key))
      this.outsideWatchers.set(key, watch(new vscode.RelativePattern(folder, '*')));
  }
}
