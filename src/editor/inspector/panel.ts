import * as vscode from 'vscode';
import type { InspectRequest } from '../../protocol/inspectRequest';
import { readMessage, type FromWebview, type ToWebview } from '../../protocol/messages';
import type { SavedSource } from '../../protocol/savedState';
import { inspectRequestAt } from '../documents';
import { insertFunctions, targetAtCursor } from '../insertCode';
import { namedLayouts, onSettingChange } from '../settings';
import { standalonePage, webviewPage } from './page';
import { Source } from './source';
import { checksum } from './tracking';

const STYLE = 'dist/webview.css';
const SCRIPT = 'dist/webview.js';

/** The editor's side of the inspector's webview. */
export class InspectorPanel {
  /** Messages wait here until the page says that it is listening. */
  private waiting: ToWebview[] | undefined = [];
  private source: Source | undefined;
  private following = false;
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
      vscode.workspace.onDidChangeTextDocument((event) => {
        if (this.source?.track(event)) this.postSource();
      }),
      vscode.workspace.onDidOpenTextDocument((document) => this.source?.opened(document)),
      onSettingChange('layouts', () => this.postSettings()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.cursorMoved(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.cursorMoved(textEditor)),
    );
    panel.onDidDispose(() => listeners.dispose());
  }

  post(message: ToWebview): void {
    if (this.waiting) this.waiting.push(message);
    else void this.panel.webview.postMessage(message);
  }

  /** Shows a value that comes from no literal. */
  openDetached(message: ToWebview): void {
    this.setSource(undefined);
    this.post(message);
  }

  open({ source, ...request }: InspectRequest, followed?: boolean): void {
    this.post({ type: 'open', request, followed });
    if (!followed) this.postLanguage();
    const { word, layout } = request;
    if (!word && !layout) return;
    const document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === source?.uri);
    if (!source || !word || !document) return this.setSource(undefined);
    // A link or lens from before the last edit has offsets that can't be trusted: no checksum matches -1.
    const sum = document.version === source.version ? checksum(document.getText()) : -1;
    const { uri, start, text, half } = source;
    this.setSource(new Source(document, { uri, start, text, half, word, checksum: sum }));
  }

  async restore(saved: SavedSource): Promise<void> {
    try {
      const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(saved.uri));
      this.setSource(this.source ?? new Source(document, saved));
    } catch {
      this.notify('The file that this value came from can no longer be opened.', true);
    }
  }

  private file(path: string): vscode.Uri {
    return vscode.Uri.joinPath(this.root, path);
  }

  private notify(text: string, problem = false): void {
    this.post({ type: 'notice', text, problem });
  }

  private postSettings(): void {
    this.post({ type: 'settings', layouts: namedLayouts(this.editor?.document) });
  }

  private postLanguage(): void {
    const { editor } = this;
    const language = editor && !editor.document.isClosed && targetAtCursor(editor);
    if (language) this.post({ type: 'language', language });
  }

  private postSource(): void {
    this.post({ type: 'source', source: this.source?.status() });
  }

  private setSource(source: Source | undefined): void {
    this.source = source;
    this.postSource();
  }

  private cursorMoved(editor: vscode.TextEditor | undefined): void {
    // Output channels are editors too, but have no column.
    if (!editor?.viewColumn) return;
    const otherFile = editor.document !== this.editor?.document;
    this.editor = editor;
    if (otherFile) {
      this.postSettings();
      this.postLanguage();
    }
    if (!this.following) return;
    const request = inspectRequestAt(editor.document, editor.selection.active);
    if (!request) return;
    // Moving within the literal that is open must not throw away the edits made to its value.
    const { source } = request;
    const same = source && this.source?.is(source.uri, source.start) && this.source.status().saved;
    if (!same) this.open(request, true);
  }

  private async receive(message: FromWebview): Promise<void> {
    switch (message.type) {
      case 'ready': {
        // Moving the panel to another window loads its page again, so the settings and source are sent anew.
        const waiting = this.waiting ?? [];
        this.waiting = undefined;
        this.postSettings();
        this.postLanguage();
        this.postSource();
        return waiting.forEach((queued) => this.post(queued));
      }
      case 'follow':
        this.following = message.follow;
        return;
      case 'detach':
        return this.setSource(undefined);
      case 'revealSource':
        return this.source?.reveal();
      case 'writeBack':
        return this.source?.write(message.word).then(
          (text) => this.notify(`Wrote ${text}.`),
          (error: Error) => {
            this.postSource();
            this.notify(`Not written: ${error.message}`, true);
          },
        );
      case 'copy':
        await vscode.env.clipboard.writeText(message.text);
        return this.notify('Copied.');
      case 'insert':
        return this.insert(message.text);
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
        const data = { state, layouts: namedLayouts(this.editor?.document), report: message.report };
        return this.save('shader-bits.html', standalonePage(style, script, data));
      }
    }
  }

  private async insert(code: string): Promise<void> {
    const last = this.editor;
    if (!last || last.document.isClosed) throw new Error('Put the cursor in a file first.');
    await insertFunctions(await vscode.window.showTextDocument(last.document, last.viewColumn), code);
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
