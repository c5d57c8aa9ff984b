import type { Language } from '../syntax/language';
import type { Source } from '../syntax/source';
import type { Dependency } from './dependencies';
import type { FoundFile } from './host';
import type { IncludedFile } from './sources';

export const MAX_INCLUDE_DEPTH = 32;
export const MAX_INCLUDED_FILES = 512;
export const MAX_INCLUDED_SIZE = 16 * 2 ** 20;

type Includes = IncludedFile['includes'];

export interface IncludeTree {
  readonly includes: Includes;
  /** Every file in the tree, by id. */
  readonly files: Includes;
  /** The paths, as written, that lead to no file. */
  readonly missing: readonly string[];
  readonly limitNote?: string;
}

export const NO_INCLUDES: IncludeTree = { includes: new Map(), files: new Map(), missing: [] };

function sameIncludes(a: Includes, b: Includes): boolean {
  return a.size === b.size && [...a].every(([path, file]) => b.get(path) === file);
}

/**
 * Loads what the file `root` includes. Missing files and the edge that closes a cycle are left out.
 * Whatever has not changed since `previous` keeps its identity, which the analysis caches by.
 */
export async function loadIncludeTree(
  root: Source,
  dependenciesOf: (source: Source) => readonly Dependency[],
  previous: IncludeTree,
): Promise<IncludeTree> {
  const files = new Map<string, IncludedFile>();
  const entered = new Set([root.id]);
  const missing = new Set<string>();
  let size = 0;
  let limitNote: string | undefined;

  function limitPassedBy(file: FoundFile, depth: number): string | undefined {
    if (depth > MAX_INCLUDE_DEPTH) return `${MAX_INCLUDE_DEPTH} levels`;
    if (entered.size > MAX_INCLUDED_FILES) return `${MAX_INCLUDED_FILES} files`;
    return size + file.size > MAX_INCLUDED_SIZE ? `${MAX_INCLUDED_SIZE / 2 ** 20} MB` : undefined;
  }

  async function load(file: FoundFile, language: Language, depth: number): Promise<void> {
    const limit = limitPassedBy(file, depth);
    if (limit) {
      limitNote ??= `Includes are read up to ${limit}; the rest are left out.`;
      return;
    }
    const { id } = file;
    entered.add(id);
    size += file.size;
    const text = await file.read();
    const includes = await loadAll({ id, text, language }, depth + 1);
    const old = previous.files.get(id);
    files.set(id, old?.text === text && sameIncludes(old.includes, includes) ? old : { id, text, includes });
  }

  async function loadAll(from: Source, depth: number): Promise<Includes> {
    const includes = new Map<string, IncludedFile>();
    for (const dependency of dependenciesOf(from)) {
      const { path, language = from.language } = dependency;
      const found = await dependency.find();
      if (!found && !dependency.external) missing.add(path);
      if (found && !entered.has(found.id)) await load(found, language, depth);
      const file = found && files.get(found.id);
      if (file) includes.set(path, file);
    }
    return includes;
  }

  const includes = await loadAll(root, 1);
  return {
    includes: sameIncludes(previous.includes, includes) ? previous.includes : includes,
    files,
    missing: [...missing],
    limitNote,
  };
}
