import * as vscode from 'vscode';
import type { Ends } from '../contracts/contract';
import type { Summaries } from '../contracts/summaries';
import { Summariser, type Summarised } from '../features/summariser';
import type { Host, IndexedFile } from '../workspace/host';
import { pacer } from './pacer';

/** Lets typing, and the lenses of the edited file, go first. */
const DELAY_MS = 400;
/** With fewer files than this to read, the status bar would only flicker. */
const MANY_FILES = 100;

const folders = new Map<string, FolderSummaries>();
const changed = new vscode.EventEmitter<void>();
let summariseOpened: (id: string) => Promise<Summarised | undefined> = async () => undefined;

/** Fires when the ends of some file have changed. */
export const onDidChangeSummaries = changed.event;

/** Summarises one workspace folder in the background, once its index has found shaders in it. */
export class FolderSummaries {
  private readonly summariser = new Summariser();
  readonly summaries = this.summariser.summaries;
  private host: Host | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private work = Promise.resolve();
  /** Counts changes, so that work which one has overtaken stops. */
  private turn = 0;
  private announced = 0;

  list(files: readonly IndexedFile[], host: Host | undefined, afresh: boolean): void {
    this.host = host;
    this.summariser.list(files);
    if (afresh) this.summariser.changedAll();
    this.schedule(0);
  }

  changed(uri: vscode.Uri, isSaved: boolean): void {
    this.summariser.changed(uri.toString(), isSaved);
    if (this.summariser.backlog) this.schedule(DELAY_MS);
  }

  reread(uri: vscode.Uri): void {
    this.summariser.reread(uri.toString());
    if (this.summariser.backlog) this.schedule(DELAY_MS);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.turn++;
  }

  private schedule(delay: number): void {
    this.stop();
    const { turn } = this;
    const update = (): Promise<void> => this.update(turn);
    this.timer = setTimeout(() => void (this.work = this.work.then(update, update)), delay);
  }

  private async update(turn: number): Promise<void> {
    const { host, summariser } = this;
    if (!host) return;
    const isLong = summariser.backlog >= MANY_FILES;
    const work = summariser.update({ ...host, proceed: pacer(() => turn !== this.turn) }, summariseOpened);
    const progress = {
      location: vscode.ProgressLocation.Window,
      title: 'Shader Bits: reading the workspace',
    };
    await (isLong ? vscode.window.withProgress(progress, () => work) : work);
    if (this.announced === this.summaries.version) return;
    this.announced = this.summaries.version;
    changed.fire();
  }
}

export function summariesOfFolder(folder: vscode.Uri): FolderSummaries {
  const key = folder.toString();
  return folders.get(key) ?? folders.set(key, new FolderSummaries()).get(key)!;
}

/** They are empty until the folder has been read, and then change in place. */
export function summariesFor(uri: vscode.Uri): Summaries | undefined {
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  return folder && summariesOfFolder(folder.uri).summaries;
}

/** The ends that are known so far in a file's workspace folder, or with no such file, in the first folder. */
export function workspaceEnds(uri?: vscode.Uri): Ends | undefined {
  const first = vscode.workspace.workspaceFolders?.at(0);
  return (uri && summariesFor(uri)) ?? (first && summariesFor(first.uri));
}

export function summariseOpenedWith(summarise: typeof summariseOpened): void {
  summariseOpened = summarise;
}
