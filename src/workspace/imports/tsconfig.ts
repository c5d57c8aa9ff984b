import { parse } from 'jsonc-parser';
import type { FoundFile, Host } from '../host';
import { ancestorsOf, firstFile } from './request';

interface Mapping {
  readonly baseUrl?: string;
  readonly paths?: { readonly folder: string; readonly patterns: Readonly<Record<string, unknown>> };
}

/** Any part may be missing or of the wrong type. */
interface Config {
  readonly extends?: unknown;
  readonly references?: unknown;
  readonly compilerOptions?: { readonly baseUrl?: unknown; readonly paths?: unknown };
}

function stringsIn(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string');
}

async function mappingOf(file: FoundFile, host: Host, entered: Set<string>): Promise<Mapping> {
  if (entered.has(file.id)) return {};
  entered.add(file.id);
  const config = (parse(await file.read()) ?? {}) as Config;
  const folder = host.files.resolve(file.id, '..');
  const inherited = async (path: string): Promise<Mapping> => {
    const other = await firstFile(folder, [path, `${path}.json`, `${path}/tsconfig.json`], host);
    return other ? mappingOf(other, host, entered) : {};
  };
  let mapping: Mapping = {};
  for (const path of stringsIn(config.extends))
    if (path.startsWith('.')) mapping = { ...mapping, ...(await inherited(path)) };
  const { baseUrl, paths } = config.compilerOptions ?? {};
  if (typeof baseUrl === 'string') mapping = { ...mapping, baseUrl: host.files.resolve(folder, baseUrl) };
  if (paths && typeof paths === 'object') mapping = { ...mapping, paths: { folder, patterns: { ...paths } } };
  if (mapping.paths || mapping.baseUrl) return mapping;
  // Vite's projects keep their options in a file that `tsconfig.json` refers to.
  const referred: Mapping[] = [];
  for (const reference of [config.references].flat() as ({ path?: unknown } | undefined)[])
    for (const path of stringsIn(reference?.path))
      if (/^(?:\.\/)?[^/]+\.json$/.test(path)) referred.push(await inherited(path));
  const withPaths = referred.filter((each) => each.paths);
  return withPaths.length === 1 ? withPaths[0] : {};
}

/** The paths to try for a bare specifier, by the pattern that TypeScript would choose. */
function substitutions(specifier: string, patterns: Readonly<Record<string, unknown>>): string[] {
  if (Object.hasOwn(patterns, specifier)) return stringsIn(patterns[specifier]);
  const [best] = Object.keys(patterns)
    .map((pattern) => pattern.split('*'))
    .filter(
      ([start, end]) =>
        end !== undefined && specifier.startsWith(start) && specifier.slice(start.length).endsWith(end),
    )
    .sort(([a], [b]) => b.length - a.length);
  if (!best) return [];
  const middle = specifier.slice(best[0].length, specifier.length - best[1].length);
  return stringsIn(patterns[best.join('*')]).map((path) => path.replace('*', () => middle));
}

/** Where the nearest `tsconfig.json` or `jsconfig.json` sends a specifier: a folder, and paths from it. */
export async function mappedPaths(
  from: string,
  specifier: string,
  host: Host,
): Promise<{ folder: string; paths: string[] } | undefined> {
  for (const ancestor of ancestorsOf(from, host)) {
    const file = await firstFile(ancestor, ['tsconfig.json', 'jsconfig.json'], host);
    if (!file) continue;
    const { baseUrl, paths } = await mappingOf(file, host, new Set());
    const mapped = substitutions(specifier, paths?.patterns ?? {});
    const folder = baseUrl ?? paths?.folder;
    return folder === undefined
      ? undefined
      : { folder, paths: mapped.length || !baseUrl ? mapped : [specifier] };
  }
  return undefined;
}
