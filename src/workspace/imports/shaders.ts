import { slangImportsOf } from '../../syntax/imports/slang';
import { wgslImportsOf } from '../../syntax/imports/wgsl';
import type { Source } from '../../syntax/source';
import { nameOf, type FoundFile, type Host } from '../host';
import { findInclude, nearestMatch } from '../includes';
import { ancestorsOf, firstFile, isInstalled, type Request } from './request';

/** The folders that a package's modules usually start from. */
const ROOT = '(?:src|shaders?)';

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

async function definedPathOf(id: string, { files }: Host): Promise<string | undefined> {
  const text = await (await files.open(id))?.read();
  return text?.includes('#define_import_path') ? wgslImportsOf({ text }).ownPath : undefined;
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
    const defined = await definedPathOf(id, host);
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
      find: async () => findWgsl(id, path, host),
    }));
  return (language === 'slang' ? slangImportsOf(source).imports : []).map(({ path, forwarded }) => ({
    path,
    distance: forwarded ? 0 : 1,
    find: async () => findSlang(id, path, host),
  }));
}
