import type { ImportedName } from '../../syntax/imports/linked';
import { EFFECTS, exportsOf, importsOf, NAMESPACE } from '../../syntax/imports/script';
import { languageOf } from '../../syntax/language';
import type { Outline } from '../../syntax/outline';
import { hashName } from '../../syntax/scanner';
import type { Source } from '../../syntax/source';
import type { FoundFile, Host } from '../host';
import { firstFile, isInstalled, type Request } from './request';
import { mappedPaths } from './tsconfig';

/** A barrel's `export *`s are searched after the files that are known to be needed. */
const STAR_DISTANCE = 0.01;
const EXPORT = hashName('export');
/** No name has this hash. */
const DEFAULT_EXPORT = -1;

/** The files that a path may mean, in the order that the importer's tools try them. */
function candidatesFor(path: string, isTyped: boolean): string[] {
  const [, stem, kind, x] = /^(.*)\.([cm]?)js(x?)$/.exec(path) ?? [];
  if (stem !== undefined) {
    const typed = kind ? [`${stem}.${kind}ts`] : [`${stem}.ts${x}`, `${stem}.tsx`];
    return isTyped ? [...typed, path] : [path, ...typed];
  }
  if (/\.(?:json|s?css|less|svg|png|jpe?g|wasm|html|vue|svelte)$/.test(path)) return [];
  const extensions = isTyped ? ['ts', 'tsx', 'js', 'jsx', 'mjs'] : ['js', 'mjs', 'jsx', 'ts', 'tsx'];
  const isFolder = /(?:^|\/)\.{0,2}$/.test(path);
  return [
    ...(languageOf('', path) ? [path] : []),
    ...(isFolder ? [] : extensions.map((extension) => `${path}.${extension}`)),
    ...extensions.map((extension) => `${path.replace(/\/$/, '')}/index.${extension}`),
  ];
}

async function findScript(from: string, specifier: string, host: Host): Promise<FoundFile | undefined> {
  // Bundlers take options round the path, as in `raw-loader!./a.glsl` and `./a.wgsl?raw`.
  const [path, query] = specifier.replace(/^.*!/, '').split('?') as [string, string?];
  const start = /^\.\.?(?:\/|$)/.test(path)
    ? { folder: host.files.resolve(from, '..'), paths: [path] }
    : await mappedPaths(from, path, host);
  if (!start) return undefined;
  const isTyped = /\.[cm]?tsx?$/.test(host.files.pathOf(from));
  const paths = start.paths
    .filter((each) => !isInstalled(each))
    .flatMap((each) => candidatesFor(each, isTyped));
  const found = await firstFile(start.folder, paths, host);
  const isScript = found && languageOf('', host.files.pathOf(found.id)) === 'script';
  // With options, a script gives its text, its address or a worker, and not its exports.
  return (isScript ? path !== specifier : query === 'url') ? undefined : found;
}

/** The hashes of the names that these may lead to within their file. */
function namesReached({ units }: Outline, starts: readonly string[]): Set<number> {
  // A class's members are the units after it, and are reached with it.
  const groups: { declares: Set<number>; names: number[] }[] = [];
  const [classWord, defaultWord] = ['class', 'default'].map(hashName);
  for (const { member, declares, names } of units) {
    if (!member || !groups.length) {
      const classes = names.filter((_, index) => names[index - 1] === classWord);
      const isDefault = names.some((name, index) => name === defaultWord && names[index - 1] === EXPORT);
      groups.push({
        declares: new Set([...declares, ...classes, ...(isDefault ? [DEFAULT_EXPORT] : [])]),
        names: [],
      });
    }
    for (const name of names) groups.at(-1)!.names.push(name);
  }
  const reached = new Set(starts.map((name) => (name === 'default' ? DEFAULT_EXPORT : hashName(name))));
  const waiting = new Set(groups);
  for (const name of reached)
    for (const group of waiting)
      if (group.declares.has(name) && waiting.delete(group))
        for (const each of group.names) reached.add(each);
  return reached;
}

function requestFor(from: string, { path, name }: ImportedName, distance: number, host: Host): Request {
  return { path, names: [name], distance, find: async () => findScript(from, path, host) };
}

/** The imports of a script, or those of them whose names pass a test. */
export function scriptImports(
  id: string,
  file: Pick<Source, 'text'>,
  host: Host,
  isUsed: (local: string, name: string) => boolean = () => true,
): Request[] {
  return [...importsOf(file)].flatMap(([local, link]) => {
    if (!isUsed(local, link.name)) return [];
    const request = requestFor(id, link, 1, host);
    if (link.name === EFFECTS) return [{ ...request, names: [] }];
    if (link.name !== NAMESPACE) return [request];
    const members = file.text.matchAll(
      new RegExp(`${local.replaceAll('$', '\\$')}\\s*\\.\\s*([\\w$]+)`, 'g'),
    );
    return [{ ...request, names: Array.from(members, ([, name]) => name) }];
  });
}

/** The imports and re-exports that some exports of a script need. `NAMESPACE` stands for all of them. */
export function scriptNeeds(id: string, outline: Outline, wanted: readonly string[], host: Host): Request[] {
  const { locals, forwarded, stars } = exportsOf(outline);
  const names = wanted.includes(NAMESPACE) ? [NAMESPACE, ...locals.keys(), ...forwarded.keys()] : wanted;
  const own = names.filter((name) => !forwarded.has(name));
  const elsewhere = own.filter((name) => !locals.has(name) && name !== 'default');
  const reached = namesReached(
    outline,
    own.map((name) => locals.get(name) ?? name),
  );
  return [
    ...names.flatMap((name) => (forwarded.has(name) ? requestFor(id, forwarded.get(name)!, 0, host) : [])),
    ...elsewhere.flatMap((name) => stars.map((path) => requestFor(id, { path, name }, STAR_DISTANCE, host))),
    ...scriptImports(id, outline, host, (local) => reached.has(hashName(local))),
  ];
}
