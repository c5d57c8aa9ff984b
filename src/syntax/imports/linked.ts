import type { SourceTree } from '../cfamily/translation';
import type { Source } from '../source';

/** One of the files that import one another. Cycles are allowed. */
export interface LinkedFile {
  readonly source: Source;
  /** The file and then all that it includes. They are outlined on the first call. */
  trees(): readonly SourceTree[];
  /** The file that one of its imports names, if that has been loaded. */
  imported(path: string): LinkedFile | undefined;
}

/** A name of another file, whose path is as written. */
export interface ImportedName {
  readonly path: string;
  readonly name: string;
}

/** Reads something from a text once for each object that holds it, such as an outline. */
export function perText<Result>(
  read: (text: string) => Result,
): (holder: { readonly text: string }) => Result {
  const results = new WeakMap<object, Result>();
  return (holder) => {
    if (!results.has(holder)) results.set(holder, read(holder.text));
    return results.get(holder)!;
  };
}
