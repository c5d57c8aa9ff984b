import { includePaths } from '../workspace/sources';
import type { IncludedFile } from '../analysis/findings';

export const MAX_INCLUDE_DEPTH = 32;
export const MAX_INCLUDED_FILES = 512;
export const MAX_INCLUDED_SIZE = 16 * 2 ** 20;

export interface FoundFile {
  /** The same for every path that leads to this file. */
  readonly id: string;
  readonly size: number;
  read(): Promise<string>;
}

/** Finds the file that `path` means in the file `from`. */
export type FindInclude = (from: string, path: string) => Promise<FoundFile | undefined>;

type Includes = IncludedFile['includes'];

export interface IncludeTree {
  readonly includes: Includes;
  /** Every file in the tree, by id. */
  readonly files: Includes;
  readonly limitNote?: string;
}

export const NO_INCLUDES: IncludeTree = { includes: new Map(), files: new Map() };

function sameIncludes(a: Includes, b: Includes): boolean {
  return a.size === b.size && [...a].every(([path, file]) => b.get(path) === file);
}

/**
 * Loads what the file `root` includes. Missing files and the edge that closes a cycle are left out.
 * Whatever has not changed since `previous` keeps its identity, which the analysis caches by.
 */
export async function loadIncludeTree(
  root: string,
  rootPaths: readonly string[],
  find: FindInclude,
  previous: IncludeTree,
): Promise<IncludeTree> {
  const files = new Map<string, IncludedFile>();
  const entered = new Set([root]);
  let size = 0;
  let limitNote: string | undefined;

  function limitPassedBy(file: FoundFile, depth: number): string | undefined {
    if (depth > MAX_INCLUDE_DEPTH) return `${MAX_INCLUDE_DEPTH} levels`;
    if (entered.size > MAX_INCLUDED_FILES) return `${MAX_INCLUDED_FILES} files`;
    return size + file.size > MAX_INCLUDED_SIZE ? `${MAX_INCLUDED_SIZE / 2 ** 20} MB` : undefined;
  }

  async function load(file: FoundFile, depth: number): Promise<void> {
    const limit = limitPassedBy(file, depth);
    if (limit) {
      limitNote ??= `Includes are read up to ${limit}; the rest are left out.`;
      return;
    }
    entered.add(file.id);
    size += file.size;
    const text = await file.read();
    const includes = await loadAll(file.id, includePaths(text), depth + 1);
    const old = previous.files.get(file.id);
    files.set(file.id, old?.text === text && sameIncludes(old.includes, includes) ? old : { text, includes });
  }

  async function loadAll(from: string, paths: readonly string[], depth: number): Promise<Includes> {
    const includes = new Map<string, IncludedFile>();
    for (const path of paths) {
      const found = await find(from, path);
      if (found && !entered.has(found.id)) await load(found, depth);
      const file = found && files.get(found.id);
      if (file) includes.set(path, file);
    }
    return includes;
  }

  const includes = await loadAll(root, rootPaths, 1);
  return {
    includes: sameIncludes(previous.includes, includes) ? previous.includes : includes,
    files,
    limitNote,
  };
}

/**
 * The candidate that ends in `path` and shares the most folders with `from`. When two are equally
 * near there is no answer, since constants from the wrong file would give wrong readings.
 */
export function nearestMatch(from: string, path: string, candidates: readonly string[]): string | undefined {
  const ending = `/${path.replace(/^(\.*\/)+/, '')}`.toLowerCase();
  const folders = from.split('/');
  const [best, next] = candidates
    .filter((candidate) => candidate.toLowerCase().endsWith(ending))
    .map((candidate) => ({
      candidate,
      shared: candidate.split('/').findIndex((part, i) => part !== folders[i]),
    }))
    .sort((a, b) => b.shared - a.shared);
  return best?.shared === next?.shared ? undefined : best.candidate;
}
