import type { SourceTree } from './translation';

/** How a header is reached from the file that a compiler starts at. */
export interface Inclusion {
  readonly root: SourceTree;
  /** Hashes of the names that the header's includers define in different ways. No includer's definition counts. */
  readonly disputed?: ReadonlySet<number>;
  /** How many `#include`s of the header to pass over first. */
  readonly skipped?: number;
}

/** A file and all that it includes. */
export function closureOf(tree: SourceTree): Set<SourceTree> {
  const trees = new Set([tree]);
  for (const { includes } of trees) for (const included of includes.values()) trees.add(included);
  return trees;
}
