import { addTo } from '../infer/graph';
import type { Contract, End, Ends, Summary } from './contract';

function byPlace({ place: a }: End, { place: b }: End): number {
  return a.file === b.file ? a.start - b.start : a.file < b.file ? -1 : 1;
}

/** The summaries of a workspace's files, by file id. */
export class Summaries implements Ends {
  /** Changes whenever a summary does. */
  version = 0;
  private readonly changes = new Map<string, number>();
  private readonly files = new Map<string, Summary>();
  private readonly keyed = new Map<Contract, Map<string, End[]>>();

  of(id: string): Summary | undefined {
    return this.files.get(id);
  }

  /** Changes whenever the summary of another file does. */
  versionBeside(id: string): number {
    return this.version - (this.changes.get(id) ?? 0);
  }

  /** With no summary, the file is forgotten. */
  set(id: string, summary?: Summary): void {
    const old = this.files.get(id);
    if (summary) this.files.set(id, summary);
    else this.files.delete(id);
    if (old === summary || (!old?.size && !summary?.size)) return;
    this.version++;
    this.changes.set(id, (this.changes.get(id) ?? 0) + 1);
    for (const [contract, ends] of old ?? []) {
      const byKey = this.keyed.get(contract)!;
      for (const key of new Set(ends.flatMap(({ keys }) => keys))) {
        const rest = byKey.get(key)!.filter(({ place }) => place.file !== id);
        if (rest.length) byKey.set(key, rest);
        else byKey.delete(key);
      }
    }
    for (const [contract, ends] of summary ?? []) {
      const byKey = this.keyed.get(contract) ?? this.keyed.set(contract, new Map()).get(contract)!;
      for (const end of ends) for (const key of new Set(end.keys)) addTo(byKey, key, end);
    }
  }

  find<Kind extends End>(contract: Contract<Kind>, key: string): readonly Kind[] {
    return (this.keyed.get(contract)?.get(key)?.toSorted(byPlace) ?? []) as Kind[];
  }

  all<Kind extends End>(contract: Contract<Kind>): readonly Kind[] {
    return [...this.files.values()].flatMap((summary) => summary.get(contract) ?? []).sort(byPlace) as Kind[];
  }
}

/** A workspace's ends, with those of one file as its text now stands. */
export function endsWith(id: string, summary: Summary, workspace: Ends | undefined): Ends {
  const own = new Summaries();
  own.set(id, summary);
  const merged = <Kind extends End>(ask: (ends: Ends) => readonly Kind[]): Kind[] =>
    [...ask(own), ...(workspace ? ask(workspace) : []).filter(({ place }) => place.file !== id)].sort(
      byPlace,
    );
  return {
    find: (contract, key) => merged((ends) => ends.find(contract, key)),
    all: (contract) => merged((ends) => ends.all(contract)),
  };
}

/** The summaries of a header's readings in several languages, as one. */
export function joined(summaries: readonly Summary[]): Summary {
  const all = new Map<Contract, End[]>();
  for (const summary of summaries)
    for (const [contract, ends] of summary) for (const end of ends) addTo(all, contract, end);
  return all;
}
