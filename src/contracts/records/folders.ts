import { groupBy } from '../../infer/graph';
import type { Source } from '../../syntax/source';
import type { End } from '../contract';
import { nearness } from '../pairing';

// What the places of two files say of whether they belong together.

export type Find<Kind extends End = End> = (key: string) => readonly Kind[];

export function isHost({ language }: Pick<End, 'language'>): boolean {
  return language === 'cpp' || language === 'script';
}

/** The folders that hold a file, the outermost first. */
function foldersOf(file: string): string[] {
  return Array.from(file.matchAll(/[\\/]/g), ({ index }) => file.slice(0, index));
}

export function isInOneFolder(a: End, b: End): boolean {
  return foldersOf(a.place.file).at(-1) === foldersOf(b.place.file).at(-1);
}

/** The names of a file's folders, and its own without its extensions. */
function pathWords(file: string): string[] {
  return file.split(/[\\/]/).map((part) => part.replace(/\..*|[^a-z\d]/gi, '').toLowerCase());
}

/** The words of each path below the folders that they share, and how many of those both have. */
export function comparePaths(a: string, b: string): { depth: number; own: string[]; shared: number } {
  const depth = Math.min(nearness(a, b), a.length);
  const [own, theirs] = [a, b].map((id) => pathWords(id).slice(depth));
  return { depth, own, shared: new Set(own.filter((word) => theirs.includes(word))).size };
}

const SURELY_HOST = /\b(?:glm|std|DirectX)::|\bXM[A-Z]{3}|#\s*include\s*<|\b(?:namespace|class|uint32_t)\b/;

/** One end of a file carries these, to show which folders have host code and which have shaders. */
export function folderKeys(source: Source): string[] {
  const host = isHost(source);
  // A shader's header that nothing is seen to include is read as C++.
  if (host && source.id.endsWith('.h') && !SURELY_HOST.test(source.text)) return [];
  return [
    ...foldersOf(source.id).map((folder) => `${host} in ${folder}`),
    ...pathWords(source.id).map((word) => `${host} under ${word}`),
  ];
}

/** Each lies in a folder that has both shaders and host code of its own, as two samples do. */
function areInOwnProjects(a: End, b: End, depth: number, find: Find): boolean {
  return [a, b].every((end) => {
    const { file } = end.place;
    return find(`${!isHost(end)} in ${foldersOf(file).at(depth)}`).some(({ place }) => place.file !== file);
  });
}

/**
 * The candidates for an end's other side, in tiers. The nearest folder comes first. Among those equally near, a word
 * that both paths have counts, as `ocean` does for `samples/ocean/main.cpp` and `shaders/ocean/waves.vert`. Where
 * such a word leads to one sample, those beside it are ruled out.
 */
export function byCloseness<Kind extends End>(end: End, candidates: readonly Kind[], find: Find): Kind[][] {
  const { file } = end.place;
  const ranked = groupBy(candidates, ({ place }) => place.file).flatMap((others) => {
    const other = others[0].place.file;
    const { depth, own, shared } = comparePaths(file, other);
    if (areInOwnProjects(end, others[0], depth, find)) return [];
    // A file may be named after the folder that both are in, which sets neither apart.
    const isBeside = (word: string): boolean =>
      !pathWords(other).includes(word) &&
      find(`${!isHost(end)} under ${word}`).some(({ place }) => nearness(place.file, other) > depth);
    return !shared && others.length < candidates.length && own.some(isBeside)
      ? []
      : { others, depth, shared };
  });
  ranked.sort((a, b) => b.depth - a.depth || b.shared - a.shared);
  return groupBy(ranked, ({ depth, shared }) => `${depth} ${shared}`).map((tier) =>
    tier.flatMap(({ others }) => others),
  );
}
