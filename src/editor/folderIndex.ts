import * as vscode from 'vscode';
import { holdsShader } from '../syntax/embedded';
import { LANGUAGES, languageOf } from '../syntax/language';
import { IGNORE_FILES, languageFinder, listFiles } from '../workspace/files';
import { extensionOf, nameOf } from '../workspace/host';
import { READING_SETTINGS } from '../workspace/settings';
import { isShader, WorkspaceIndex } from '../workspace/workspaceIndex';
import { filesAmong, hostOf, readerOf, settingsOf } from './folders';
import { summariesOfFolder, type FolderSummaries } from './folderSummaries';
import { pacer } from './pacer';

/** Lets the file that was opened go first, and a burst of changes end. */
const DELAY_MS = 500;
const SHADER_FILES = `**/*.{${LANGUAGES.filter(isShader)
  .flatMap(({ extensions }) => extensions)
  .join()}}`;
const SECTIONS = [
  'files.exclude',
  'files.associations',
  'search.exclude',
  'search.useIgnoreFiles',
  ...READING_SETTINGS.map((key) => `shaderBits.${key}`),
];

const folders = new Map<string, FolderIndex>();
const changed = new vscode.EventEmitter<void>();

/** Fires when a folder gains or loses its index, or when what includes what has changed. */
export const onDidChangeIndex = changed.event;

function showsShaders(document: vscode.TextDocument): boolean {
  const language = languageOf(document.languageId, document.uri.path);
  return language === 'script'
    ? holdsShader(document.getText())
    : language !== undefined && isShader({ language });
}

function keyOf(uri: vscode.Uri): string {
  return vscode.workspace.getWorkspaceFolder(uri)?.uri.toString() ?? '';
}

/** Keeps the index of one workspace folder up to date, in the background. */
class FolderIndex {
  index: WorkspaceIndex | undefined;
  /** The folders that the listing entered. A change in any other is ignored or excluded. */
  private listed: ReadonlySet<string> | undefined;
  private readonly edited = new Set<string>();
  private readonly watcher: vscode.FileSystemWatcher;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private work = Promise.resolve();
  private isStale = true;
  private isDisposed = false;
  private hasOpenedShader: boolean;
  private hasNewSettings = false;
  readonly summaries: FolderSummaries;

  constructor(private readonly folder: vscode.Uri) {
    this.hasOpenedShader = vscode.workspace.textDocuments.some(
      (each) => keyOf(each.uri) === folder.toString() && showsShaders(each),
    );
    this.summaries = summariesOfFolder(folder);
    this.watcher = vscode.workspace.createFileSystemWatcher('**/*');
    this.watcher.onDidChange((uri) => this.fileChanged(uri, true));
    this.watcher.onDidCreate((uri) => this.fileAddedOrRemoved(uri));
    this.watcher.onDidDelete((uri) => this.fileAddedOrRemoved(uri));
    this.schedule();
  }

  opened(document: vscode.TextDocument): void {
    if (this.hasOpenedShader || !showsShaders(document)) return;
    this.hasOpenedShader = true;
    if (!this.index) this.rebuild();
  }

  fileChanged(uri: vscode.Uri, isSaved: boolean): void {
    const id = uri.toString();
    this.summaries.changed(uri, isSaved);
    if (isIgnoreFile(uri)) this.fileAddedOrRemoved(uri);
    // While the index is being built, the file may have been read already.
    else if (this.listed && (this.index?.has(id) ?? true)) {
      this.edited.add(id);
      this.schedule();
    }
  }

  rebuild(hasNewSettings: boolean = false): void {
    this.hasNewSettings ||= hasNewSettings;
    this.isStale = true;
    this.schedule();
  }

  dispose(): void {
    this.isDisposed = true;
    this.summaries.stop();
    clearTimeout(this.timer);
    this.watcher.dispose();
  }

  private fileAddedOrRemoved(uri: vscode.Uri): void {
    if (keyOf(uri) !== this.folder.toString()) return;
    const path = uri.path.slice(this.folder.path.length).replace(/^\//, '');
    if (this.listed && !this.listed.has(path.replace(/\/?[^/]*$/, ''))) return;
    const language = languageFinder(settingsOf(this.folder))(path);
    // A folder may come or go with no word of the files in it.
    const mayMatter = language
      ? language !== 'script' || this.index !== undefined
      : isIgnoreFile(uri) || (!extensionOf(path) && !path.startsWith('.git/'));
    if (mayMatter || this.index?.has(uri.toString())) this.rebuild();
  }

  private schedule(): void {
    clearTimeout(this.timer);
    const update = (): Promise<void> => this.update();
    // One update follows another, even if that failed.
    this.timer = setTimeout(() => void (this.work = this.work.then(update, update)), DELAY_MS);
  }

  private async update(): Promise<void> {
    const { index: old, isStale } = this;
    const edited = [...this.edited].filter((id) => old?.has(id));
    this.edited.clear();
    this.isStale = false;
    if (isStale) this.index = await this.build();
    const isDifferent = isStale ? this.index !== old : await old?.read(edited);
    if (isDifferent && !this.isDisposed) changed.fire();
  }

  private async build(): Promise<WorkspaceIndex | undefined> {
    const { folder, hasNewSettings } = this;
    this.hasNewSettings = false;
    const isCancelled = (): boolean => this.isDisposed;
    const shaders = new vscode.RelativePattern(folder, SHADER_FILES);
    // The editor's own search is quick, and spares a folder with no shaders the listing.
    if (!this.hasOpenedShader && !(await vscode.workspace.findFiles(shaders, undefined, 1)).length)
      return undefined;
    const listing = await listFiles(readerOf(folder), settingsOf(folder), isCancelled);
    this.listed = listing.folders;
    if (!this.hasOpenedShader && !listing.files.some(isShader)) return undefined;
    const uriOf = (path: string): vscode.Uri => vscode.Uri.joinPath(folder, path);
    const files = listing.files.map(({ path, language }) => ({ id: uriOf(path).toString(), language }));
    const host = hostOf(folder, filesAmong(listing.paths.map(uriOf)));
    const index = await WorkspaceIndex.of(files, { ...host, proceed: pacer(isCancelled) });
    if (!this.isDisposed) this.summaries.list(files, { ...host, index }, hasNewSettings);
    return index;
  }
}

function isIgnoreFile({ path }: vscode.Uri): boolean {
  return IGNORE_FILES.includes(nameOf(path));
}

/** The index of a file's workspace folder, if that has shaders. The first call starts the work, and never waits. */
export function indexFor(uri: vscode.Uri): WorkspaceIndex | undefined {
  const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri;
  const key = keyOf(uri);
  if (folder && !folders.has(key)) folders.set(key, new FolderIndex(folder));
  return folders.get(key)?.index;
}

/** An open file's summary comes from its own analysis, so it is out of date once that is. */
export function analysisChanged(uri: vscode.Uri): void {
  folders.get(keyOf(uri))?.summaries.reread(uri);
}

function disposeAll(): void {
  for (const folder of folders.values()) folder.dispose();
  folders.clear();
}

export function registerIndex(context: vscode.ExtensionContext): void {
  const { workspace } = vscode;
  const edited = ({ uri }: vscode.TextDocument): void => folders.get(keyOf(uri))?.fileChanged(uri, false);
  context.subscriptions.push(
    workspace.onDidOpenTextDocument((document) => folders.get(keyOf(document.uri))?.opened(document)),
    workspace.onDidChangeTextDocument(
      ({ document, contentChanges }) => contentChanges.length && edited(document),
    ),
    workspace.onDidCloseTextDocument(edited),
    workspace.onDidChangeConfiguration((event) => {
      if (SECTIONS.some((section) => event.affectsConfiguration(section)))
        for (const folder of folders.values()) folder.rebuild(true);
    }),
    workspace.onDidChangeWorkspaceFolders(() => {
      disposeAll();
      changed.fire();
    }),
    new vscode.Disposable(disposeAll),
  );
}
