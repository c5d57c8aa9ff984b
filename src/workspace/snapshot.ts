import type { Language } from '../syntax/language';
import type { Source } from '../syntax/source';
import { dependenciesOf } from './dependencies';
import type { Host } from './host';
import type { Imports } from './imports/links';
import { importedFiles, loadImports, NO_IMPORTS, withIncludes } from './imports/load';
import { loadIncluders, NO_INCLUDERS, type Includers } from './includers';
import { loadIncludeTree, NO_INCLUDES, type IncludeTree } from './includeTree';
import type { Settings } from './settings';
import type { IncludedFile } from './sources';

/** All that the analysis of one file reads. */
export interface Snapshot extends IncludedFile, Settings {
  /** As the editor knows it. A `cpp` file that is plainly a shader is read as one. */
  readonly language: Language;
  readonly imports?: Imports;
  readonly missing?: IncludeTree['missing'];
  readonly views?: Includers['views'];
  /** The workspace has shaders, so any C or C++ file may pack for them. */
  readonly hasShaders?: boolean;
}

/** What a file's snapshot needs of other files. It outlasts most edits of the file itself. */
export interface Surroundings extends IncludeTree {
  readonly imports: Imports;
  readonly includers: Includers;
  readonly hasShaders: boolean;
}

export const NO_SURROUNDINGS: Surroundings = {
  ...NO_INCLUDES,
  imports: NO_IMPORTS,
  includers: NO_INCLUDERS,
  hasShaders: false,
};

/** Whatever has not changed since `previous` keeps its identity. */
export async function loadSurroundings(
  source: Source,
  host: Host,
  previous: Surroundings = NO_SURROUNDINGS,
): Promise<Surroundings> {
  const tree = await loadIncludeTree(source, (file) => dependenciesOf(file, host), previous);
  const includers = await loadIncluders(source, tree, host, previous);
  return {
    ...tree,
    files: new Map([...includers.files, ...tree.files]),
    limitNote: tree.limitNote ?? includers.limitNote,
    imports: await loadImports(source, tree.includes, host, previous.imports, previous.files),
    includers,
    hasShaders: host.index !== undefined,
  };
}

export function areSame(a: Surroundings, b: Surroundings): boolean {
  return (
    a.includes === b.includes &&
    a.includers === b.includers &&
    a.hasShaders === b.hasShaders &&
    a.imports === b.imports &&
    a.limitNote === b.limitNote &&
    a.missing.join() === b.missing.join()
  );
}

/** The other files on which the reading of one depends. */
export interface Dependencies {
  /** The ids of what it includes or imports, however indirectly. */
  readonly used: ReadonlySet<string>;
  /** For a header: the ids of its includers, and of what they include. */
  readonly includers: ReadonlySet<string>;
  /** The paths of includes that were not found. */
  readonly missing: readonly string[];
}

export function dependenciesIn({ includes, imports, includers, missing }: Surroundings): Dependencies {
  const files = withIncludes([...includes.values(), ...importedFiles(imports)]);
  return {
    used: new Set([...files].flatMap(({ id }) => id ?? [])),
    includers: new Set(includers.files.keys()),
    missing,
  };
}

export function snapshotOf(
  source: Source,
  { imports, includes, missing, includers, hasShaders }: Surroundings,
  settings: Settings,
): Snapshot {
  return { ...settings, ...source, imports, includes, missing, views: includers.views, hasShaders };
}
