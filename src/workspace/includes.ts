import { extensionOf, nameOf, type FoundFile, type Host } from './host';

/** Comments and strings are matched so that what stands in them is passed over. */
const INCLUDE_OR_SKIPPED =
  /\/\*[^]*?(?:\*\/|(?![^]))|\/\/(?:\\\r?\n|.)*|"(?:\\.|[^"\\\n])*"|(?:^|(?<=\*\/))[ \t\uFEFF]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]/gm;

/** The paths in a file's `#include` lines, as written. */
export function includePaths(text: string): string[] {
  const upToLast = text.slice(0, text.indexOf('\n', text.lastIndexOf('include')) + 1 || undefined);
  const paths = Array.from(upToLast.matchAll(INCLUDE_OR_SKIPPED), (match) => match.at(1));
  return [...new Set(paths)].filter((path) => path !== undefined);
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

/** The workspace's file that ends in `path` and is nearest to the file `from`. */
export async function findNearest(
  from: string,
  path: string,
  { files }: Host,
): Promise<FoundFile | undefined> {
  const ids = files.named(nameOf(path));
  const paths = ids.map((id) => files.pathOf(id));
  const nearest = nearestMatch(files.pathOf(from), path, paths);
  return nearest === undefined ? undefined : files.open(ids[paths.indexOf(nearest)]);
}

export async function findInclude(from: string, written: string, host: Host): Promise<FoundFile | undefined> {
  const { files, folder, settings } = host;
  const path = written.replaceAll('\\', '/');
  // `<vector>` and three.js's `<common>` name no file of the project.
  if (!extensionOf(path)) return undefined;
  const folders =
    folder === undefined ? [] : (settings.includePaths ?? []).map((each) => files.resolve(folder, each));
  for (const base of [files.resolve(from, '..'), ...folders]) {
    const found = await files.open(files.resolve(base, `./${path}`));
    if (found) return found;
  }
  return findNearest(from, path, host);
}
