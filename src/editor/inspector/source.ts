import * as vscode from 'vscode';
import type { SourceId, SourceStatus } from '../../protocol/messages';
import type { SavedSource } from '../../protocol/savedState';
import type { Span } from '../../syntax/language';
import { languageAt } from '../documents';
import { respellIn } from '../spelling';
import { checksum, follow, standsAlone } from './tracking';

const checksums = new WeakMap<vscode.TextDocument, { version: number; sum: number }>();

/** Kept for the version, as every literal that was opened in a document asks after each edit. */
export function checksumOf(document: vscode.TextDocument): number {
  const { version } = document;
  if (checksums.get(document)?.version !== version) {
    checksums.set(document, { version, sum: checksum(document.getText()) });
  }
  return checksums.get(document)!.sum;
}

/** The literal that the inspector was opened on, followed through edits so that it can be written back. */
export class Source {
  private span: Span | undefined;
  private saved: SavedSource;
  /** Each spelling that the literal has had from us, and the word it stood for. Undo brings old ones back. */
  private readonly spellings = new Map<string, string>();
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    readonly id: SourceId,
    private document: vscode.TextDocument,
    saved: SavedSource,
  ) {
    this.saved = saved;
    this.spellings.set(saved.text, saved.word);
    this.span = { start: saved.start, end: saved.start + saved.text.length };
    this.opened(document);
  }

  /** A closed document sends no changes, so the position holds only if it opens with its text as it was. */
  opened(document: vscode.TextDocument): void {
    if (document.uri.toString() !== this.saved.uri) return;
    this.document = document;
    if (checksumOf(document) !== this.saved.checksum) this.span = undefined;
  }

  /** Returns whether the event concerned this literal's document. */
  track({ document, contentChanges }: vscode.TextDocumentChangeEvent): boolean {
    if (document !== this.document || contentChanges.length === 0) return false;

    for (const change of contentChanges) this.span &&= follow(this.span, change);
    this.saved = { ...this.saved, checksum: checksumOf(document) };
    return true;
  }

  status(): SourceStatus {
    const name = this.document.uri.path.split('/').pop();
    if (!this.span) return { id: this.id, label: `${name}` };
    return { id: this.id, label: `${name}:${this.range(this.span).start.line + 1}`, saved: this.current() };
  }

  async reveal(): Promise<void> {
    await this.reopen();
    const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === this.document);
    await vscode.window.showTextDocument(this.document, {
      viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One,
      selection: this.span && this.range(this.span),
    });
  }

  /** Resolves to the new text, or rejects with the reason for declining. */
  write(hexWord: string): Promise<string> {
    // One at a time: the editor refuses an edit that was made for the text before the last one.
    const written = this.writing.then(() => this.replace(hexWord));
    this.writing = written.catch(() => undefined);
    return written;
  }

  private async replace(hexWord: string): Promise<string> {
    await this.reopen();
    const { document, span } = this;
    const current = this.current();
    if (!span || !current) {
      throw new Error(
        'the source has changed, and the literal is no longer where or what it was. Inspect it again.',
      );
    }
    if (BigInt(current.word) === BigInt(hexWord)) return current.text;
    const range = this.range(span);
    const language = languageAt(document, range.start);
    const text =
      language && respellIn(document, this.saved.text, literalBits(current, BigInt(hexWord)), language);
    if (!text) throw new Error(`${hexWord} does not fit the type of ${current.text}.`);

    this.spellings.set(text, hexWord);
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, range, text);
    if (!(await vscode.workspace.applyEdit(edit))) {
      throw new Error('the editor refused the edit. The file may be read-only.');
    }
    return text;
  }

  private range({ start, end }: Span): vscode.Range {
    return new vscode.Range(this.document.positionAt(start), this.document.positionAt(end));
  }

  /** Undefined if the literal has gone, or has been given another value by hand. */
  private current(): SavedSource | undefined {
    const whole = this.document.getText();
    if (!this.span || !standsAlone(whole, this.span)) return undefined;
    const text = whole.slice(this.span.start, this.span.end);
    const word = this.spellings.get(text);
    return word === undefined ? undefined : { ...this.saved, start: this.span.start, text, word };
  }

  private async reopen(): Promise<void> {
    this.opened(await vscode.workspace.openTextDocument(this.document.uri));
  }
}

function literalBits({ half, word: opened }: SavedSource, word: bigint): bigint {
  if (!half) return word;
  const shift = half === 'high' ? 32n : 0n;
  if ((word ^ BigInt(opened)) & ~(0xffffffffn << shift)) {
    throw new Error(`this literal holds only the ${half} 32 bits, and others have changed too.`);
  }
  return BigInt.asUintN(32, word >> shift);
}
