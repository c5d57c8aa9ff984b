import { holdsShader } from '../syntax/embedded';
import { languageOfHeader, type Language } from '../syntax/language';
import { LIMITS } from '../syntax/limits';
import { hashName } from '../syntax/scanner';
import type { FoundFile, Host, IndexedFile } from './host';
import { findInclude, includePaths } from './includes';

interface Entry {
  readonly includes: readonly string[];
  /** Hashes of the names that it may define or undefine as macros. */
  readonly macros: readonly number[];
  /** The language that it is compiled in if nothing includes it. Absent where that can't be told. */
  readonly language: Language | undefined;
  /** It has an entry point, so it may be compiled by itself even though something includes it. */
  readonly standsAlone: boolean;
}

const HEADER = /\.(?:h|hh|hpp|hxx|h\+\+|inl|ipp|tpp|txx|cuh|hlsli|fxh|cginc|ush|slangh|glsli)$/i;

const MACRO = /#[ \t]*(?:define|undef)[ \t]+(\w+)/g;
const ENTRY_POINT = /\bmain\s*\(|\[(?:numthreads|shader)\s*\(/;

export function isShader({ language }: Pick<IndexedFile, 'language'>): boolean {
  return language !== 'cpp' && language !== 'script';
}

function compiledAs(id: string, text: string, language: Language | undefined): Language | undefined {
  if (language !== 'cpp' || !HEADER.test(id)) return language;
  const guess = languageOfHeader(text);
  return guess === 'cpp' ? undefined : guess;
}

/** Which of a workspace's files include which. Only a workspace that has shaders is given one. */
export class WorkspaceIndex {
  private readonly entries = new Map<string, Entry>();
  private readonly includers = new Map<string, Set<string>>();
  private readonly languages: ReadonlyMap<string, Language>;

  private constructor(
    files: readonly IndexedFile[],
    private readonly host: Host,
  ) {
    this.languages = new Map(files.map(({ id, language }) => [id, language]));
  }

  static async of(files: readonly IndexedFile[], host: Host): Promise<WorkspaceIndex> {
    const index = new WorkspaceIndex(
      files.filter(({ language }) => language !== 'script'),
      host,
    );
    await index.read([...index.languages.keys()]);
    return index;
  }

  has(id: string): boolean {
    return this.entries.has(id);
  }

  /** Reads some files, and what they include that is not yet known. True if anything has changed. */
  async read(ids: readonly string[]): Promise<boolean> {
    const opened = new Map<string, Promise<FoundFile | undefined>>();
    const open = (id: string): Promise<FoundFile | undefined> =>
      opened.get(id) ?? opened.set(id, this.host.files.open(id)).get(id)!;
    const host = { ...this.host, files: { ...this.host.files, open } };
    const queue = new Set(ids);
    let changed = false;
    for (const id of queue) {
      if (host.proceed && !(await host.proceed())) break;
      const file = await open(id);
      // A file that can't be read includes nothing. Its own analysis reports it.
      const text = file && file.size <= LIMITS.fileCharacters ? await file.read().catch(() => '') : '';
      const found = await Promise.all(includePaths(text).map(async (path) => findInclude(id, path, host)));
      const includes = found.flatMap((each) => each?.id ?? []);
      changed =
        this.set(id, {
          includes,
          macros: Array.from(text.matchAll(MACRO), ([, name]) => hashName(name)),
          standsAlone: !HEADER.test(id) && ENTRY_POINT.test(text),
          language: compiledAs(id, text, this.languages.get(id)),
        }) || changed;
      for (const included of includes) if (!this.entries.has(included)) queue.add(included);
    }
    return changed;
  }

  private set(id: string, entry: Entry): boolean {
    const old = this.entries.get(id);
    for (const included of old?.includes ?? []) this.includers.get(included)!.delete(id);
    for (const included of entry.includes)
      this.includers.set(included, (this.includers.get(included) ?? new Set<string>()).add(id));
    this.entries.set(id, entry);
    return JSON.stringify(old) !== JSON.stringify(entry);
  }

  private leadingTo(ids: readonly string[]): Set<string> {
    const above = new Set(ids);
    for (const id of above) for (const includer of this.includers.get(id) ?? []) above.add(includer);
    return above;
  }

  /** The files that define one of these macros, apart from `own`, and all that lead to them. */
  suppliersOf(names: ReadonlySet<number>, own: ReadonlySet<string>): Set<string> {
    const definers = [...this.entries].filter(
      ([id, { macros }]) => !own.has(id) && macros.some((name) => names.has(name)),
    );
    return this.leadingTo(definers.map(([id]) => id));
  }

  /** The files that lead to a header and that a compiler starts at, the nearest first. */
  rootsOf(header: string): IndexedFile[] {
    const above = this.leadingTo([header]);
    if (above.size === 1) return [];
    const roots = [...above].flatMap((id) => {
      const { language, standsAlone } = this.entries.get(id)!;
      return language && (standsAlone || !this.includers.get(id)?.size) ? [{ id, language }] : [];
    });
    // A header that nothing includes lacks its own includer's defines, so it counts only as a last resort.
    const compiled = roots.filter(({ id }) => !HEADER.test(id));
    return compiled.length ? compiled : roots;
  }
}

/** The index for a check of the whole workspace, in which shaders in any script count too. */
export async function indexIfShaders(
  files: readonly IndexedFile[],
  host: Host,
): Promise<WorkspaceIndex | undefined> {
  if (files.some(isShader)) return WorkspaceIndex.of(files, host);
  if (!files.some(({ language }) => language === 'cpp')) return undefined;
  for (const { id, language } of files) {
    const file = language === 'script' ? await host.files.open(id) : undefined;
    if (file && holdsShader(await file.read().catch(() => ''))) return WorkspaceIndex.of(files, host);
  }
  return undefined;
}
