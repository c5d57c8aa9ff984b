import type { Summary } from '../contracts/contract';
import { Summaries } from '../contracts/summaries';
import type { Language } from '../syntax/language';
import { nameOf, type Host, type IndexedFile } from '../workspace/host';
import { dependenciesIn, type Dependencies } from '../workspace/snapshot';
import { Batch } from './batch';

export interface Summarised {
  readonly summary: Summary;
  readonly dependencies: Dependencies;
}

/** Keeps the summaries of a workspace's files up to date. */
export class Summariser {
  readonly summaries = new Summaries();
  private languages = new Map<string, Language>();
  private readonly dependencies = new Map<string, Dependencies>();
  private readonly stale = new Set<string>();
  /** Held back until no file is stale, since with some ends missing, the rest could pair up wrongly. */
  private readonly fresh = new Map<string, Summary | undefined>();

  /** How many files wait to be read. */
  get backlog(): number {
    return this.stale.size;
  }

  /** Says which files there are now. */
  list(files: readonly IndexedFile[]): void {
    const old = this.languages;
    this.languages = new Map(files.map(({ id, language }) => [id, language]));
    const added = files.filter(({ id, language }) => old.get(id) !== language);
    for (const id of old.keys()) if (!this.languages.has(id)) this.forget(id);
    for (const { id } of added) this.stale.add(id);
    const names = new Set(added.map(({ id }) => nameOf(id)));
    for (const [id, { missing }] of added.length ? this.dependencies : [])
      if (missing.some((path) => names.has(nameOf(path)))) this.stale.add(id);
  }

  private forget(id: string): void {
    this.changed(id, true);
    this.dependencies.delete(id);
    this.fresh.set(id, undefined);
  }

  /** The headers that a file includes are read again only once it is saved, as most edits don't concern them. */
  changed(id: string, isSaved: boolean): void {
    this.reread(id);
    for (const [other, { used, includers }] of this.dependencies) {
      if (other === id || !this.languages.has(other)) continue;
      // What it says may now contradict the edited file only by being out of date.
      if (used.has(id)) this.summaries.set(other);
      if (used.has(id) || (isSaved && includers.has(id))) this.stale.add(other);
    }
  }

  reread(id: string): void {
    if (this.languages.has(id)) this.stale.add(id);
  }

  changedAll(): void {
    for (const id of this.languages.keys()) this.stale.add(id);
  }

  /** Reads the stale files, unless the host abandons the work. `opened` spares a second analysis of an open file. */
  async update(host: Host, opened: (id: string) => Promise<Summarised | undefined>): Promise<void> {
    let isAbandoned = false;
    const proceed = async (): Promise<boolean> => !(isAbandoned ||= !((await host.proceed?.()) ?? true));
    const batch = new Batch(host, { note: () => undefined, proceed });
    for (const id of this.stale) {
      if (!(await proceed())) return;
      this.stale.delete(id);
      const found = (await opened(id)) ?? (await this.read(id, host, batch));
      if (isAbandoned) return void this.stale.add(id);
      this.fresh.set(id, found?.summary);
      if (found) this.dependencies.set(id, found.dependencies);
    }
    for (const [id, summary] of this.fresh) this.summaries.set(id, summary);
    this.fresh.clear();
  }

  private async read(id: string, host: Host, batch: Batch): Promise<Summarised | undefined> {
    const language = this.languages.get(id);
    const file = language && (await host.files.open(id));
    const analysed = file && (await batch.analyse(file, language));
    return (
      analysed && {
        summary: analysed.analysis.summary(),
        dependencies: dependenciesIn(analysed.surroundings),
      }
    );
  }
}
