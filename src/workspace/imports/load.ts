import { NAMESPACE } from '../../syntax/imports/script';
import { LIMITS } from '../../syntax/limits';
import type { Source } from '../../syntax/source';
import { dependenciesOf } from '../dependencies';
import type { FoundFile, Host } from '../host';
import { loadIncludeTree, NO_INCLUDES } from '../includeTree';
import { outlineOf, type IncludedFile } from '../sources';
import { languageOfImport, type Imports, type LeftOut } from './links';
import type { Request } from './request';
import { scriptImports, scriptNeeds } from './scripts';
import { shaderImports } from './shaders';

export const IMPORT_LIMITS = { levels: 4, files: 128, bytes: 2 * 2 ** 20 } as const;

export const NO_IMPORTS: Imports = new Map();

/** Files that were loaded earlier, by id. */
type Kept = ReadonlyMap<string, IncludedFile>;

interface Waiting {
  readonly from: Source;
  readonly request: Request;
  readonly distance: number;
}

/** These files and all that they include. */
export function withIncludes(files: Iterable<IncludedFile>): Set<IncludedFile> {
  const all = new Set(files);
  for (const file of all) for (const included of file.includes.values()) all.add(included);
  return all;
}

export function importedFiles(imports: Imports): IncludedFile[] {
  return [...imports.values()].flatMap((paths) => [...paths.values()].filter((file) => 'text' in file));
}

function areEqual(a: Imports, b: Imports): boolean {
  const entries = (imports: Imports): unknown[] =>
    [...imports].flatMap(([from, paths]) =>
      [...paths].flatMap(([path, file]) => [from, path, 'text' in file ? file : file.limitNote]),
    );
  const [first, second] = [a, b].map(entries);
  return first.length === second.length && first.every((each, index) => each === second[index]);
}

class ImportLoader {
  readonly imports = new Map<string, Map<string, IncludedFile | LeftOut>>();
  private readonly waiting: Waiting[] = [];
  private readonly found = new Map<string, FoundFile | undefined>();
  private readonly loaded = new Map<string, IncludedFile>();
  /** The exports that each script has been asked for. A shader is asked once, for none. */
  private readonly asked = new Map<string, Set<string>>();
  /** Files and headers by id, so that an unchanged one keeps its identity and with it its outline. */
  private readonly known: Map<string, IncludedFile>;
  private bytes = 0;

  constructor(
    private readonly host: Host,
    previous: Imports,
    private readonly kept: Kept,
  ) {
    this.known = new Map([...withIncludes(importedFiles(previous))].map((file) => [file.id!, file]));
  }

  async load(root: Source, includes: IncludedFile['includes']): Promise<void> {
    // A cycle leads back to the file as it is being edited, so its id is all that counts.
    const known = this.known.get(root.id);
    this.loaded.set(root.id, known?.text === '' ? known : { id: root.id, text: '', includes: new Map() });
    if (root.language === 'script') this.add(root, scriptImports(root.id, root, this.host), 0);
    else this.addShader(root, includes, 0);
    while (this.waiting.length) {
      const nearest = this.waiting.reduce((best, each) => (each.distance < best.distance ? each : best));
      this.waiting.splice(this.waiting.indexOf(nearest), 1);
      await this.follow(nearest, root);
    }
    if (root.language === 'script') await this.linkSharers(root);
  }

  /** A loaded script may change an object that another imports, in code that no imported name leads to. */
  private async linkSharers(root: Source): Promise<void> {
    const shared = new Set([NAMESPACE, ...[...this.asked.values()].flatMap((names) => [...names])]);
    for (const [id, file] of this.loaded) {
      if (id === root.id || languageOfImport(id, 'script') !== 'script') continue;
      const isShared = (_: string, name: string): boolean => shared.has(name);
      for (const request of scriptImports(id, outlineOf(file, 'script'), this.host, isShared)) {
        const found = await this.find(id, request);
        const target = found && this.loaded.get(found.id);
        if (target) this.pathsOf(id).set(request.path, target);
      }
    }
  }

  private async find(from: string, request: Request): Promise<FoundFile | undefined> {
    const key = `${from} ${request.path}`;
    if (!this.found.has(key)) this.found.set(key, await request.find());
    return this.found.get(key);
  }

  private pathsOf(id: string): Map<string, IncludedFile | LeftOut> {
    if (!this.imports.has(id)) this.imports.set(id, new Map());
    return this.imports.get(id)!;
  }

  private add(from: Source, requests: readonly Request[], distance: number): void {
    const byPath = new Map<string, Request>();
    for (const request of requests) {
      const other = byPath.get(request.path);
      const nearer = other && other.distance < request.distance ? other : request;
      byPath.set(request.path, { ...nearer, names: [...(other?.names ?? []), ...(request.names ?? [])] });
    }
    for (const request of byPath.values())
      this.waiting.push({ from, request, distance: distance + request.distance });
  }

  private addShader(source: Source, includes: IncludedFile['includes'], distance: number): void {
    for (const { id, text } of [source, ...withIncludes(includes.values())]) {
      const part = { id: id!, text, language: source.language };
      this.add(part, shaderImports(part, this.host), distance);
    }
  }

  private limitPassedBy(file: FoundFile, distance: number): string | undefined {
    const { levels, files, bytes } = IMPORT_LIMITS;
    if (Math.floor(distance) > levels) return `${levels} levels`;
    if (this.loaded.size > files) return `${files} files`;
    return this.bytes + file.size > bytes ? `${bytes / 2 ** 20} MB` : undefined;
  }

  private async follow({ from, request, distance }: Waiting, root: Source): Promise<void> {
    const found = await this.find(from.id, request);
    if (!found) return;
    const { id } = found;
    const paths = this.pathsOf(from.id);
    const limit = !this.loaded.has(id) && this.limitPassedBy(found, distance);
    if (limit) {
      paths.set(request.path, { limitNote: `Imports are read up to ${limit}; the rest are left out.` });
      return;
    }
    const language = languageOfImport(id, from.language);
    const file = this.loaded.get(id) ?? (await this.read(found, language));
    paths.set(request.path, file);
    const source = id === root.id ? root : { id, text: file.text, language };
    const isNew = !this.asked.has(id);
    const asked = this.asked.get(id) ?? new Set();
    const names = [...new Set(request.names)].filter((name) => !asked.has(name));
    this.asked.set(id, new Set([...asked, ...names]));
    if (id === root.id) return;
    if (language === 'script' && names.length)
      this.add(source, scriptNeeds(id, outlineOf(file, language), names, this.host), distance);
    // A shader that a script imports as text has only its includes.
    else if (isNew && from.language !== 'script') this.addShader(source, file.includes, distance);
  }

  private async read(found: FoundFile, language: Source['language']): Promise<IncludedFile> {
    const { id } = found;
    const text = await found.read();
    const old = this.known.get(id) ?? this.kept.get(id);
    const { includes, files } = await loadIncludeTree(
      { id, text, language },
      (each) => dependenciesOf(each, this.host),
      {
        ...NO_INCLUDES,
        includes: old?.includes ?? NO_INCLUDES.includes,
        files: this.known,
      },
    );
    const file = old?.text === text && old.includes === includes ? old : { id, text, includes };
    for (const [headerId, header] of files) this.known.set(headerId, header);
    this.loaded.set(id, file);
    this.bytes += found.size;
    return file;
  }
}

/**
 * Loads what a file imports, the nearest first. Of an imported script's own imports, only those that the imported
 * names lead to are loaded. If nothing has changed, the result is `previous`.
 */
export async function loadImports(
  root: Source,
  includes: IncludedFile['includes'],
  host: Host,
  previous: Imports,
  kept: Kept,
): Promise<Imports> {
  if (root.text.length > LIMITS.fileCharacters) return NO_IMPORTS;
  const loader = new ImportLoader(host, previous, kept);
  await loader.load(root, includes);
  return areEqual(loader.imports, previous) ? previous : loader.imports;
}
