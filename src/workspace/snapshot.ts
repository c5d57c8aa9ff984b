import type { Language } from '../syntax/language';
import type { Source } from '../syntax/source';
import { dependenciesOf } from './dependencies';
import type { Host } from './host';
import type { Imports } from './imports/links';
import { loadImports, NO_IMPORTS } from './imports/load';
import { loadIncludeTree, NO_INCLUDES, type IncludeTree } from './includeTree';
import type { Settings } from './settings';
import type { IncludedFile } from './sources';

/** All that the analysis of one file reads. */
export interface Snapshot extends IncludedFile, Settings {
  /** As the editor knows it. A `cpp` file that is plainly a shader is read as one. */
  readonly language: Language;
  readonly imports?: Imports;
  readonly missing?: IncludeTree['missing'];
}

/** What a file's snapshot needs of other files. It outlasts most edits of the file itself. */
export interface Surroundings extends IncludeTree {
  readonly imports: Imports;
}

export const NO_SURROUNDINGS: Surroundings = { ...NO_INCLUDES, imports: NO_IMPORTS };

/** Whatever has not changed since `previous` keeps its identity. */
export async function loadSurroundings(
  source: Source,
  host: Host,
  previous: Surroundings = NO_SURROUNDINGS,
): Promise<Surroundings> {
  const tree = await loadIncludeTree(source, (file) => dependenciesOf(file, host), previous);
  return { ...tree, imports: await loadImports(source, tree.includes, host, previous.imports) };
}

export function areSame(a: Surroundings, b: Surroundings): boolean {
  return (
    a.includes === b.includes &&
    a.imports === b.imports &&
    a.limitNote === b.limitNote &&
    a.missing.join() === b.missing.join()
  );
}

export function snapshotOf(
  source: Source,
  { imports, includes, missing }: Surroundings,
  settings: Settings,
): Snapshot {
  return { ...settings, ...source, imports, includes, missing };
}
