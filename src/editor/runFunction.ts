import * as vscode from 'vscode';
import { functionAt, pairsOf } from '../contracts/roundTrips';
import { otherEnd } from '../contracts/trips/partners';
import { codeOf } from '../features/function/code';
import type { FunctionCode } from '../protocol/functionCode';
import type { FromWebview, ToWebview } from '../protocol/messages';
import { LIMITS } from '../syntax/limits';
import {
  fullAnalysisOf,
  onDidChangeContext,
  onDidChangeOthers,
  rangeOf,
  snapshotOfDocument,
} from './documents';

/** A burst of typing is sent once. */
const EDIT_DELAY_MS = 120;

function documentOf(uri: string): Thenable<vscode.TextDocument> {
  return vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
}

function codeIn(document: vscode.TextDocument): FunctionCode {
  const snapshot = snapshotOfDocument(document);
  if (!snapshot) throw new Error('Functions can be run in shaders, C, C++, TypeScript and JavaScript.');
  if (snapshot.text.length > LIMITS.fileCharacters) throw new Error('This file is too large to be run.');
  return codeOf(snapshot);
}

/** Sends an inspector the code that its functions are in, and sends it again when it changes. */
export class FunctionFeed implements vscode.Disposable {
  /** By document, the timer of a change that has yet to be sent. */
  private watched = new Map<string, ReturnType<typeof setTimeout> | undefined>();
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length) this.changed(document);
    }),
    onDidChangeContext((document) => this.changed(document)),
    onDidChangeOthers((document) => this.changed(document)),
    // With its tab closed, a document would no longer hear of edits to what it includes.
    vscode.workspace.onDidCloseTextDocument(({ uri, isUntitled }) => {
      if (isUntitled || !this.watched.has(uri.toString())) return;
      documentOf(uri.toString()).then(
        (document) => this.changed(document),
        (error: Error) => this.post({ type: 'notice', text: error.message, problem: true }),
      );
    }),
  );

  constructor(private readonly post: (message: ToWebview) => void) {}

  async open(uri: string, at: number, asOther: boolean = false): Promise<void> {
    const document = await documentOf(uri);
    this.post({ type: 'openFunction', code: codeIn(document), at, asOther });
  }

  async openAtCursor(editor: vscode.TextEditor | undefined, asOther: boolean = false): Promise<void> {
    if (!editor || editor.document.isClosed) throw new Error('Put the cursor on a function or a call first.');
    const { document, selection } = editor;
    await this.open(document.uri.toString(), document.offsetAt(selection.start), asOther);
  }

  async watch(uris: readonly string[]): Promise<void> {
    const added = uris.filter((uri) => !this.watched.has(uri));
    this.watched = new Map(uris.map((uri) => [uri, this.watched.get(uri)]));
    for (const uri of added) this.post({ type: 'code', code: codeIn(await documentOf(uri)) });
  }

  async findPairs({ uri, at, defined }: Extract<FromWebview, { type: 'findPairs' }>): Promise<void> {
    const ends = (await fullAnalysisOf(await documentOf(defined.uri)))?.ends();
    const own = ends && functionAt(ends, defined.uri, defined.at);
    const places = (own ? pairsOf(own, ends) : []).map((pair) => {
      const other = otherEnd(pair, own!);
      return {
        uri: other.place.file,
        at: other.place.start,
        name: other.name,
        writes: other === pair.writer,
      };
    });
    this.post({ type: 'pairs', uri, at, places });
  }

  async reveal({ uri, ...span }: Extract<FromWebview, { type: 'revealCode' }>): Promise<void> {
    const document = await documentOf(uri);
    const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
    const viewColumn = shown?.viewColumn ?? vscode.ViewColumn.One;
    await vscode.window.showTextDocument(document, { selection: rangeOf(document, span), viewColumn });
  }

  dispose(): void {
    this.listeners.dispose();
    this.watched.clear();
  }

  private changed(document: vscode.TextDocument): void {
    const uri = document.uri.toString();
    if (!this.watched.has(uri)) return;
    const send = (): void => {
      try {
        if (this.watched.has(uri) && !document.isClosed) this.post({ type: 'code', code: codeIn(document) });
      } catch (error) {
        this.post({ type: 'notice', text: (error as Error).message, problem: true });
      }
    };
    clearTimeout(this.watched.get(uri));
    this.watched.set(uri, setTimeout(send, EDIT_DELAY_MS));
  }
}
