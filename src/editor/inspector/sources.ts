import * as vscode from 'vscode';
import type { InspectRequest, LiteralSource } from '../../protocol/inspectRequest';
import { RESTORED_SOURCE, type SourceId, type SourceStatus } from '../../protocol/messages';
import type { SavedSource } from '../../protocol/savedState';
import { checksumOf, Source } from './source';

/** As far back as the page's undo goes. */
const MAX_SOURCES = 1000;

/** The literals that one inspector has opened. All are followed, as undo may bring any of them back. */
export class Sources {
  private readonly all = new Map<SourceId, Source>();
  private lastId = RESTORED_SOURCE;
  private shownId: SourceId | undefined;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument((event) => {
      for (const source of this.all.values()) if (source.track(event) && source === this.shown) this.report();
    }),
    vscode.workspace.onDidOpenTextDocument((document) =>
      this.all.forEach((source) => source.opened(document)),
    ),
  );

  /** `onStatus` hears of the literal whose value is on show. */
  constructor(private readonly onStatus: (status: SourceStatus) => void) {}

  private get shown(): Source | undefined {
    return this.shownId === undefined ? undefined : this.all.get(this.shownId);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** Starts to follow the literal of a value that is being opened, if it has one. */
  add({ source: literal, word }: InspectRequest): Source | undefined {
    const document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === literal?.uri);
    if (!literal || !word || !document) return undefined;
    const { uri, start, text, half, version } = literal;
    // A link or lens from before the last edit has offsets that can't be trusted: no checksum matches -1.
    const checksum = document.version === version ? checksumOf(document) : -1;
    const source = new Source(++this.lastId, document, { uri, start, text, half, word, checksum });
    this.all.set(source.id, source).delete(source.id - MAX_SOURCES - 1);
    this.shownId = source.id;
    return source;
  }

  async restore(saved: SavedSource): Promise<void> {
    this.all.delete(RESTORED_SOURCE);
    try {
      const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(saved.uri));
      this.all.set(RESTORED_SOURCE, new Source(RESTORED_SOURCE, document, saved));
    } catch {
      throw new Error('The file that this value came from can no longer be opened.');
    }
    this.report();
  }

  get(id: SourceId): Source {
    const source = this.all.get(id);
    if (!source) throw new Error('This literal is no longer followed. Inspect it again.');
    return source;
  }

  show(id: SourceId | undefined): void {
    this.shownId = id;
    this.report();
  }

  /** Whether this is the literal on show, and nobody else has changed it. */
  isShowing(literal: LiteralSource | undefined): boolean {
    const saved = this.shown?.status().saved;
    return (
      saved !== undefined &&
      saved.uri === literal?.uri &&
      saved.start < literal.end &&
      literal.start < saved.start + saved.text.length
    );
  }

  report(): void {
    if (this.shown) this.onStatus(this.shown.status());
  }
}
