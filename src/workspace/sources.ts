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
const outlines = new WeakMap<IncludedFile, Outline>();

/** A file and all that it includes, each read in the file's language. The file itself comes first. */
export function sourceTrees(source: Source, own: Outline, includes: IncludedFile['includes']): SourceTree[] {
  const { language } = source;
  const root = { source, outline: own, includes: new Map<string, SourceTree>() };
  const trees = new Map<IncludedFile, typeof root>([[{ text: source.text, includes }, root]]);
  for (const [file, tree] of trees) {
    for (const [path, included] of file.includes) {
      if (!included.text || included.text.length > LIMITS.fileCharacters) continue;
      if (!trees.has(included)) {
        const { id = path, text } = included;
        trees.set(included, {
          source: { id, text, language },
          outline: outlineOf(included, language),
          includes: new Map(),
        });
      }
      tree.includes.set(path, trees.get(included)!);
    }
  }
  return [...trees.values()];
}

export function outlineOf(file: IncludedFile, language: Language): Outline {
  if (outlines.get(file)?.language !== language) outlines.set(file, outline(file.text, language, signOf));
  return outlines.get(file)!;
}
