import type { SourceTree } from '../../syntax/cfamily/translation';
import type { LinkedFile } from '../../syntax/imports/linked';
import { languageOf, type Language } from '../../syntax/language';
import { once } from '../../syntax/limits';
import { outlineOf, sourceTrees, type IncludedFile } from '../sources';

/** Stands for an import that a limit kept from being loaded. */
export interface LeftOut {
  readonly limitNote: string;
}

/** What files import: by the importer's id, and then by the path as written. */
export type Imports = ReadonlyMap<string, ReadonlyMap<string, IncludedFile | LeftOut>>;

/** A script may import a shader as text. All other imports are in their importer's language. */
export function languageOfImport(id: string, importer: Language): Language {
  return importer === 'script' ? (languageOf('', id.replace(/\?.*/, '')) ?? importer) : importer;
}

/** A file, which comes first, and all that it imports. `onLimit` is told when one that was left out is asked for. */
export function linkFiles(
  own: readonly SourceTree[],
  imports: Imports,
  onLimit: (note: string) => void,
): LinkedFile[] {
  const files = new Map<string, LinkedFile>();
  const link = (source: LinkedFile['source'], trees: LinkedFile['trees']): void => {
    const imported = (path: string): LinkedFile | undefined => {
      // An `#include` may bring imports of its own.
      const found = trees()
        .map((tree) => imports.get(tree.source.id)?.get(path))
        .find(Boolean);
      if (found && 'text' in found) return files.get(found.id!);
      if (found) onLimit(found.limitNote);
      return undefined;
    };
    files.set(source.id, { source, trees, imported });
  };
  const [{ source: root }] = own;
  link(root, () => own);
  for (const file of [...imports.values()].flatMap((paths) => [...paths.values()])) {
    if (!('text' in file) || files.has(file.id!)) continue;
    const source = { id: file.id!, text: file.text, language: languageOfImport(file.id!, root.language) };
    link(
      source,
      once(() => sourceTrees(source, outlineOf(file, source.language), file.includes)),
    );
  }
  return [...files.values()];
}
