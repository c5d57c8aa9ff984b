import type { SourceTree } from '../syntax/cfamily/translation';
import type { Language } from '../syntax/language';
import { LIMITS } from '../syntax/limits';
import { outline, type Outline } from '../syntax/outline';
import type { Source } from '../syntax/source';
import { signOf } from './signs';

/** A file that has been loaded, with those that it includes in turn. */
export interface IncludedFile {
  /** As its host names it. */
  readonly id?: string;
  readonly text: string;
  /** By the path as written. */
  readonly includes: ReadonlyMap<string, IncludedFile>;
}

/** An unchanged file keeps its outline from one analysis to the next. */
const outlines = new WeakMap<IncludedFile, Partial<Record<Language, Outline>>>();

/**
 * A file, all that it includes, and all that its includer does, each read in the file's language. The file
 * itself comes first.
 */
export function sourceTrees(
  source: Source,
  own: Outline,
  includes: IncludedFile['includes'],
  includer?: IncludedFile,
): SourceTree[] {
  const { language } = source;
  const root = { source, outline: own, includes: new Map<string, SourceTree>() };
  const trees = new Map<IncludedFile | string, typeof root>([[source.id, root]]);
  const files = new Set<IncludedFile>([{ ...source, includes }]);
  const enter = (file: IncludedFile, path: string): SourceTree | undefined => {
    const { id = path, text } = file;
    const key = file.id ?? file;
    if (key === source.id) return root;
    if (!text || text.length > LIMITS.fileCharacters) return undefined;
    files.add(file);
    if (!trees.has(key))
      trees.set(key, {
        source: { id, text, language },
        outline: outlineOf(file, language),
        includes: new Map(),
      });
    return trees.get(key);
  };
  if (includer) enter(includer, '');
  for (const file of files)
    for (const [path, included] of file.includes) {
      const tree = enter(included, path);
      if (tree) trees.get(file.id ?? file)!.includes.set(path, tree);
    }
  return [...trees.values()];
}

export function treeOf({ id }: IncludedFile, trees: readonly SourceTree[]): SourceTree {
  return trees.find(({ source }) => source.id === id)!;
}

export function outlineOf(file: IncludedFile, language: Language): Outline {
  const known = outlines.get(file) ?? outlines.set(file, {}).get(file)!;
  return (known[language] ??= outline(file.text, language, signOf));
}
