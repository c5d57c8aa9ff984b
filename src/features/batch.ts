import { analyse } from '../analysis/document';
import type { Analysis, IncludedFile } from '../analysis/findings';
import type { Language } from '../syntax/language';
import { whyUnreadable } from '../workspace/files';
import type { FoundFile, Host } from '../workspace/host';
import { importedFiles } from '../workspace/imports/load';
import { loadSurroundings, NO_SURROUNDINGS, snapshotOf, type Surroundings } from '../workspace/snapshot';

/** Included and imported files are kept, with their parsed code, for the next file that needs them. */
const KEPT_CHARACTERS = 12_000_000;

export interface Analysed {
  readonly text: string;
  readonly analysis: Analysis;
  readonly surroundings: Surroundings;
}

export interface BatchWatcher {
  /** Is told of a file that cannot be read, and of each limit that is reached. */
  readonly note: (id: string, message: string) => void;
  /** Is awaited between the steps of an analysis. False abandons the file. */
  proceed?(): boolean | Promise<boolean>;
}

/** Analyses files that need not be open, one after another, as the editor would if they were. */
export class Batch {
  private readonly kept = new Map<string, IncludedFile>();
  private keptCharacters = 0;
  private imports = NO_SURROUNDINGS.imports;
  private readonly host: Host;

  constructor(
    host: Host,
    private readonly watcher: BatchWatcher,
  ) {
    const open = async (id: string): Promise<FoundFile | undefined> => {
      const file = await host.files.open(id);
      return (
        file && { ...file, read: async () => this.kept.get(id)?.text || ((await this.read(file)) ?? '') }
      );
    };
    this.host = {
      ...host,
      noHovers: true,
      proceed: () => watcher.proceed?.() ?? true,
      files: { ...host.files, open },
    };
  }

  private async read(file: Pick<FoundFile, 'id' | 'read'>): Promise<string | undefined> {
    try {
      return await file.read();
    } catch (error) {
      this.watcher.note(file.id, whyUnreadable(error));
      return undefined;
    }
  }

  /** Drops those that have gone unused for longest. */
  private keep(id: string, file: IncludedFile): void {
    const { kept } = this;
    this.keptCharacters += file.text.length - (kept.get(id)?.text.length ?? 0);
    kept.delete(id);
    kept.set(id, file);
    for (const [oldest, { text }] of kept) {
      if (this.keptCharacters <= KEPT_CHARACTERS) break;
      kept.delete(oldest);
      this.keptCharacters -= text.length;
    }
  }

  /** Takes some work on a file to its end, unless the watcher abandons it. */
  async finish<Result>(id: string, steps: Generator<void, Result, void>): Promise<Result | undefined> {
    return this.guarded(id, async () => {
      for (let step = steps.next(); ; step = steps.next()) {
        if (step.done) return step.value;
        if (!(await this.host.proceed!())) return undefined;
      }
    });
  }

  /** One file that trips the analysis must not cost the findings of all the others. */
  private async guarded<Result>(id: string, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      this.watcher.note(id, `Its analysis failed: ${String(error)}`);
      return undefined;
    }
  }

  async analyse(file: Pick<FoundFile, 'id' | 'read'>, language: Language): Promise<Analysed | undefined> {
    const { id } = file;
    const { host, watcher, kept } = this;
    const text = await this.read(file);
    if (text === undefined) return undefined;
    return this.guarded(id, async () => {
      const source = { id, text, language };

      const surroundings = await loadSurroundings(source, host, {
        ...NO_SURROUNDINGS,
        files: kept,
        imports: this.imports,
      });
      this.imports = surroundings.imports;
      for (const [key, included] of surroundings.files) this.keep(key, included);
      for (const imported of importedFiles(surroundings.imports))
        if (imported.text) this.keep(imported.id!, imported);
      const analysis = analyse(snapshotOf(source, surroundings, host.settings), undefined, { alone: true });
      while (analysis.advance()) if (watcher.proceed && !(await watcher.proceed())) return undefined;
      for (const note of [surroundings.limitNote, analysis.limitNote()]) if (note) watcher.note(id, note);
      return { text, analysis, surroundings };
    });
  }
}
