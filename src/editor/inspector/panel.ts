import * as vscode from 'vscode';
import { TARGET_NAMES, type Target } from '../../codegen/generate';
import type { InspectRequest } from '../../protocol/inspectRequest';
import { readMessage, type FromWebview, type ToWebview } from '../../protocol/messages';
import type { OfferedLayout } from '../../protocol/offeredLayout';
import { recordProblem } from '../../protocol/recordChecks';
import { inspectRequestAt } from '../documents';
import { onDidChangeSummaries } from '../folderSummaries';
import { insertFunctions, targetAtCursor } from '../insertCode';
import { FunctionFeed } from '../runFunction';
import { offeredIn } from '../offeredLayouts';
import { namedLayouts, onSettingChange } from '../settings';
import { standalonePage, webviewPage } from './page';
import { Sources } from './sources';
import { offerRecords, workspaceRecord } from './workspaceRecords';

const STYLE = 'dist/webview.css';
const SCRIPT = 'dist/webview.js';

/** The editor's side of the inspector's webview. */
export class InspectorPanel {
  /** Messages wait here until the page says that it is listening. */
  private waiting: ToWebview[] | undefined = [];
  private readonly sources = new Sources((source) => this.post({ type: 'source', source }));
  readonly functions = new FunctionFeed((message) => this.post(message));
  private language: Target | undefined;
  private following = false;
  private offered: OfferedLayout[] = [];
  /** Counts the gatherings of those, so that one that has been overtaken is dropped. */
  private offers = 0;
  private records: vscode.Disposable | undefined;
  /** There is no active text editor while the panel has the focus, so the last one is kept. */
  private editor = vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors[0];

  constructor(
    readonly panel: vscode.WebviewPanel,
    private readonly root: vscode.Uri,
  ) {
    const { webview } = panel;
    const address = (path: string): string => webview.asWebviewUri(this.file(path)).toString();
    webview.options = { enableScripts: true, localResourceRoots: [this.file('dist')] };
    webview.html = webviewPage(address(STYLE), address(SCRIPT));

    const listeners = vscode.Disposable.from(
      webview.onDidReceiveMessage((data) => {
        const message = readMessage(data);
        if (message) this.receive(message).catch((error: Error) => this.notify(error.message, true));
      }),
      this.sources,
      this.functions,
      { dispose: () => this.records?.dispose() },
      { dispose: () => this.offers++ },
      onSettingChange('layouts', () => this.postSettings()),
      onDidChangeSummaries(() => panel.active && this.postSettings()),
      panel.onDidChangeViewState(() => panel.active && this.postSettings()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.cursorMoved(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.cursorMoved(textEditor)),
    );
    panel.onDidDispose(() => listeners.dispose());
  }

  post(message: ToWebview): void {
    if (this.waiting) this.waiting.push(message);
    else void this.panel.webview.postMessage(message);
  }

  open(whole: InspectRequest, followed?: boolean): void {
    const { word, layout, vector, record, alternatives } = whole;
    const problem = record && recordProblem(record);
    if (problem) return followed ? undefined : this.notify(problem, true);
    const source = this.sources.add(whole)?.status();
    this.post({ type: 'open', request: { word, layout, vector, record, alternatives }, source, followed });
    if (!followed) this.postLanguage(true);
  }

  private file(path: string): vscode.Uri {
    return vscode.Uri.joinPath(this.root, path);
  }

  private notify(text: string, problem = false): void {
    this.post({ type: 'notice', text, problem });
  }

  private postSettings(): void {
    const document = this.editor?.document;
    // Gathering them takes too long to repeat while the user is typing somewhere else.
    if (!this.offers || this.panel.active) void this.offer(document);
    this.post({ type: 'settings', layouts: namedLayouts(document), offered: this.offered });
  }

  private async offer(document: vscode.TextDocument | undefined): Promise<void> {
    const turn = ++this.offers;
    const offered = await offeredIn(document);
    if (turn !== this.offers || JSON.stringify(offered) === JSON.stringify(this.offered)) return;
    this.offered = offered;
    this.post({ type: 'settings', layouts: namedLayouts(document), offered });
  }

  /** Unless `always`, a language picked in the page stays until the cursor enters another. */
  private postLanguage(always: boolean): void {
    const { editor } = this;
    const language = editor && !editor.document.isClosed ? targetAtCursor(editor) : undefined;
    if (language && (always || language !== this.language)) this.post({ type: 'language', language });
    this.language = language;
  }

  private cursorMoved(editor: vscode.TextEditor | undefined): void {
    // Output channels are editors too, but have no column.
    if (!editor?.viewColumn) return;
    const otherFile = editor.document !== this.editor?.document;
    this.editor = editor;
    if (otherFile) this.postSettings();
    this.postLanguage(otherFile);
    if (!this.following) return;
    const request = inspectRequestAt(editor.document, editor.selection.active);
    // Moving within the literal that is open must not throw away the edits made to its value.
    if (request && !this.sources.isShowing(request.source)) this.open(request, true);
  }

  private async receive(message: FromWebview): Promise<void> {
    switch (message.type) {
      case 'ready': {
        // Moving the panel to another window loads its page again, so the settings are sent anew.
        const waiting = this.waiting ?? [];
        this.waiting = undefined;
        this.postSettings();
        this.postLanguage(true);
        waiting.forEach((queued) => this.post(queued));
        this.records?.dispose();
        this.records = offerRecords(this.panel, (records) => this.post({ type: 'records', records }));
        return message.restored && this.sources.restore(message.restored);
      }
      case 'openRecord':
        return this.open({ record: workspaceRecord(message) });
      case 'follow':
        this.following = message.follow;
        return;
      case 'showing':
        return this.sources.show(message.source);
      case 'revealSource':
        return this.sources.get(message.source).reveal();
      case 'writeBack':
        return this.sources
          .get(message.source)
          .write(message.word)
          .then(
            (text) => this.notify(`Wrote ${text}.`),
            (error: Error) => {
              this.sources.report();
              this.notify(`Not written: ${error.message}`, true);
            },
          );
      case 'watchCode':
        return this.functions.watch(message.uris);
      case 'revealCode':
        return this.functions.reveal(message);
      case 'findPairs':
        return this.functions.findPairs(message);
      case 'pairWithCursor':
        return this.functions.openAtCursor(this.editor, true);
      case 'copy':
        await vscode.env.clipboard.writeText(message.text);
        return this.notify('Copied.');
      case 'insert':
        return this.insert(message);
      case 'saveCsv':
        return this.save('values.csv', message.text);
      case 'exportPage': {
        const [style, script] = await Promise.all(
          [STYLE, SCRIPT].map(async (path) =>
            new TextDecoder().decode(await vscode.workspace.fs.readFile(this.file(path))),
          ),
        );
        // The page travels to other machines: it says nothing of this one's files.
        const state = { ...message.state, source: undefined };
        const { report, code } = message;
        const data = { state, layouts: namedLayouts(this.editor?.document), report, code };
        return this.save('shader-bits.html', standalonePage(style, script, data));
      }
    }
  }

  private async insert({
    layout,
    target,
    spelledOut,
  }: Extract<FromWebview, { type: 'insert' }>): Promise<void> {
    const last = this.editor;
    if (!last || last.document.isClosed) throw new Error('Put the cursor in a file first.');
    const editor = await vscode.window.showTextDocument(last.document, last.viewColumn);
    const language = targetAtCursor(editor) ?? (target as Target);
    const { packName, unpackName } = await insertFunctions(editor, layout, language, spelledOut);
    this.postLanguage(true);
    this.notify(`Inserted ${packName} and ${unpackName}, in ${TARGET_NAMES[language]}.`);
  }

  private async save(name: string, text: string): Promise<void> {
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
    const uri = await vscode.window.showSaveDialog({
      defaultUri: folder && vscode.Uri.joinPath(folder, name),
      filters: { [name.split('.')[1].toUpperCase()]: [name.split('.')[1]] },
    });
    if (!uri) return;
    await vscode.workspace.fs.writeFile(uri, new TextEncoder().encode(text));
    this.notify(`Saved ${vscode.workspace.asRelativePath(uri)}.`);
  }
}
