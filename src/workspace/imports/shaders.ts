import { addTo } from '../../infer/graph';
import { slangImportsOf } from '../../syntax/imports/slang';
import { definedPathIn, wgslImportsOf } from '../../syntax/imports/wgsl';
import type { Source } from '../../syntax/source';
import { nameOf, type FileSystem, type FoundFile, type Host } from '../host';
import { findInclude, nearestMatch } from '../includes';
import { ancestorsOf, firstFile, isInstalled, type Request } from './request';

/** The folders that a package's modules usually start from. */
const ROOT = '(?:src|shaders?)';
/** How many WGSL files may be read in search of a `#define_import_path`. */
const MOST_SEARCHED = 1000;

function filesFor(parts: readonly string[]): string[] {
  return ['wesl', 'wgsl'].map((extension) => `${parts.join('/')}.${extension}`);
}

/** The root of `package::` is set in a build script, so it is taken to be the one folder above that has the module. */
async function findInPackage(
  from: string,
  parts: readonly string[],
  host: Host,
): Promise<FoundFile | undefined> {
  const paths = parts.length ? filesFor(parts) : [...filesFor(['package']), ...filesFor(['lib'])];
  const found: { root: string; file: FoundFile }[] = [];
  for (const root of ancestorsOf(from, host)) {
    const file = await firstFile(root, paths, host);
    if (file) found.push({ root: host.files.pathOf(root), file });
  }
  const likely = found.length > 1 ? found.filter(({ root }) => new RegExp(`/${ROOT}/?$`).test(root)) : found;
  return likely.length === 1 ? likely[0].file : undefined;
}

async function nearestOf(
  from: string,
  ids: readonly string[],
  { files }: Host,
): Promise<FoundFile | undefined> {
  const paths = ids.map((id) => files.pathOf(id));
  const nearest =
    ids.length === 1 ? paths[0] : nearestMatch(files.pathOf(from), nameOf(paths[0] ?? ''), paths);
  return nearest === undefined ? undefined : files.open(ids[paths.indexOf(nearest)]);
}

async function definedPathOf(id: string, files: FileSystem): Promise<string | undefined> {
  return definedPathIn((await (await files.open(id))?.read()) ?? '');
}

async function readClaims(files: FileSystem): Promise<Map<string, string[]>> {
  const byPath = new Map<string, string[]>();
  const ids = files.withExtension('wgsl').filter((id) => !isInstalled(files.pathOf(id)));
  // A part of the files might hold only the wrong one of two that claim a path.
  for (const id of ids.length > MOST_SEARCHED ? [] : ids) {
    const path = await definedPathOf(id, files);
    if (path) addTo(byPath, path, id);
  }
  return byPath;
}

const claims = new WeakMap<FileSystem, Promise<Map<string, string[]>>>();

/** The one module of naga_oil that gives itself a path, whatever its file is called. */
async function findClaiming(path: string, { files }: Host): Promise<FoundFile | undefined> {
  if (!claims.has(files)) claims.set(files, readClaims(files));
  const ids = (await claims.get(files)!).get(path);
  return ids?.length === 1 ? files.open(ids[0]) : undefined;
}

/** A module of naga_oil says what its path is. Any other lies in a folder with its package's name. */
async function findInWorkspace(
  from: string,
  parts: readonly string[],
  host: Host,
): Promise<FoundFile | undefined> {
  const { files } = host;
  const path = parts.join('::');
  const [name, ...rest] = parts.map((part) => part.replaceAll('_', '[-_]'));
  const fits = new RegExp(
    `/${[`${name}${rest.length ? `(?:/${ROOT})*` : ''}`, ...rest].join('/')}\\.w[eg]sl$`,
  );
  const claiming: string[] = [];
  const placed: string[] = [];
  for (const id of filesFor([parts.at(-1)!.toLowerCase()]).flatMap((each) => files.named(each))) {
    if (isInstalled(files.pathOf(id))) continue;
    const defined = await definedPathOf(id, files);
    if (defined === path) claiming.push(id);
    else if (!defined && id !== from && fits.test(files.pathOf(id))) placed.push(id);
  }
  return nearestOf(from, claiming.length ? claiming : placed, host);
}

async function findWgsl(from: string, path: string, host: Host): Promise<FoundFile | undefined> {
  if (path.startsWith('"')) return findInclude(from, path.slice(1, -1), host);
  if (!/^[\p{L}\w:]+$/u.test(path)) return undefined;
  const parts = path.split('::');
  if (parts[0] === 'package') return findInPackage(from, parts.slice(1), host);
  if (parts[0] !== 'super') return findInWorkspace(from, parts, host);
  const rest = parts.filter((part) => part !== 'super');
  const folder = host.files.resolve(from, '../'.repeat(parts.length - rest.length).slice(0, -1));
  if (rest.length) return firstFile(folder, filesFor(rest), host);
  // The module that a folder stands for is a file beside it, or the package's own inside it.
  const name = host.files.pathOf(folder).split('/').findLast(Boolean) ?? '';
  return firstFile(folder, [...filesFor(['..', name]), ...filesFor(['package'])], host);
}

async function findSlang(from: string, path: string, host: Host): Promise<FoundFile | undefined> {
  const file = path.endsWith('.slang') ? path : `${path}.slang`;
  const hyphenated = file.replaceAll('_', '-');
  return (
    (await findInclude(from, file, host)) ??
    (hyphenated === file ? undefined : findInclude(from, hyphenated, host))
  );
}

/** The modules that a WGSL or Slang file imports. */
export function shaderImports(source: Source, host: Host): Request[] {
  const { id, language } = source;
  if (language === 'wgsl')
    return wgslImportsOf(source).modules.map((path) => ({
      path,
      distance: 1,
      find: async () =>
        (await findWgsl(id, path, host)) ??
        (source.text.includes('#import') ? findClaiming(path, host) : undefined),
    }));
  return (language === 'slang' ? slangImportsOf(source).imports : []).map(({ path, forwarded }) => ({
    path,
    distance: forwarded ? 0 : 1,
    find: async () => findSlang(id, path, host),
  }));
}
