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

type Unlinked = Omit<LinkedFile, 'imported'>;

/** An unchanged file keeps its source and its trees, by which its parsed code is kept. */
const modules = new WeakMap<IncludedFile, Unlinked>();

function moduleOf(file: IncludedFile, language: Language): Unlinked {
  if (modules.get(file)?.source.language !== language) {
    const source = { id: file.id!, text: file.text, language };
    modules.set(file, {
      source,
      trees: once(() => sourceTrees(source, outlineOf(file, language), file.includes)),
    });
  }
  return modules.get(file)!;
}

/** A file, which comes first, and all that it imports. `onLimit` is told when one that was left out is asked for. */
export function linkFiles(
  own: readonly SourceTree[],
  imports: Imports,
  onLimit: (note: string) => void,
): LinkedFile[] {
  const files = new Map<string, LinkedFile>();
  const link = ({ source, trees }: Unlinked): void => {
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
  link({ source: root, trees: () => own });
  for (const file of [...imports.values()].flatMap((paths) => [...paths.values()])) {
    if (!('text' in file) || files.has(file.id!)) continue;
    link(moduleOf(file, languageOfImport(file.id!, root.language)));
  }
  return [...files.values()];
}
