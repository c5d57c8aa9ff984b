import ignore, { type Ignore } from 'ignore';
import { Minimatch } from 'minimatch';
import { languageOf, type Language } from '../syntax/language';
import { entriesOf } from './settings';

export interface FolderEntry {
  readonly name: string;
  /** A link to a file is a `file`. */
  readonly kind: 'file' | 'folder' | 'linkedFolder';
}

/** One folder and what lies below it. Paths are relative to it, with forward slashes; its own is empty. */
export interface FolderReader {
  entries(path: string): Promise<readonly FolderEntry[]>;
  text(path: string): Promise<string>;
}

/** The value of one of the editor's settings, by its whole name. */
export type EditorSetting = (name: string) => unknown;

export interface ListedFile {
  readonly path: string;
  readonly language: Language;
}

export interface Listing {
  /** Those in a language that is analysed, sorted by path. */
  readonly files: readonly ListedFile[];
  /** The files in any language. */
  readonly paths: readonly string[];
  /** Every folder that was entered. */
  readonly folders: ReadonlySet<string>;
  /** What could not be read, or was not followed. */
  readonly notes: readonly { readonly path: string; readonly message: string }[];
}

/** A later one outranks an earlier one. */
export const IGNORE_FILES = ['.gitignore', '.ignore'];
const DEFAULT_EXCLUDES = Object.fromEntries(
  ['.git', '.svn', '.hg', 'node_modules', 'bower_components'].map((name) => [`**/${name}`, true]),
);
/** The editor knows these by itself, and gives their language id only once a file is open. */
const EDITOR_EXTENSIONS = {
  '*.{vsh,psh}': 'hlsl',
  '*.{m,mm,c++,h++,cppm,ccm,cxxm,ixx,ino,ipp,tpp,txx}': 'cpp',
  '*.es6': 'javascript',
};

function glob(pattern: string, nocase: boolean = false): Minimatch {
  // The editor's patterns have no negation, comments or groups in round brackets.
  return new Minimatch(pattern, { dot: true, nocase, nonegate: true, nocomment: true, noext: true });
}

/** Tells a file's language from its path, as the editor would with the user's `files.associations`. */
export function languageFinder(setting: EditorSetting): (path: string) => Language | undefined {
  const associations = [
    ...entriesOf(setting('files.associations')).sort(([a], [b]) => b.length - a.length),
    ...Object.entries(EDITOR_EXTENSIONS),
  ].map(([pattern, id]) => ({ pattern: glob(`**/${pattern}`, true), id: String(id) }));
  return (path) => {
    const inside = path.replace(/^(?:\.\.\/)+/, '');
    return languageOf(associations.find(({ pattern }) => pattern.match(inside))?.id ?? '', path);
  };
}

function excluder(setting: EditorSetting): (path: string, siblings: readonly FolderEntry[]) => boolean {
  const patterns = Object.entries({
    ...DEFAULT_EXCLUDES,
    ...Object.fromEntries([...entriesOf(setting('files.exclude')), ...entriesOf(setting('search.exclude'))]),
  }).flatMap(([pattern, value]) => {
    const when: unknown = Object(value).when;
    return value ? [{ pattern: glob(pattern.replace(/^\.\/|\/(?:\*\*)?$/g, '')), when }] : [];
  });
  return (path, siblings) =>
    patterns.some(({ pattern, when }) => {
      if (!pattern.match(path)) return false;
      if (typeof when !== 'string') return true;
      const sibling = when.replace('$(basename)', () => path.replace(/^.*\/|\.[^./]*$/g, ''));
      return siblings.some(({ name }) => name === sibling);
    });
}

/** The ignore files of one folder. */
interface IgnoreRules {
  /** The folder's path, with a slash after it unless it is empty. */
  readonly prefix: string;
  readonly rules: Ignore;
}

function noRules(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true });
}

/** The innermost folder that has a rule for the path decides. A folder's path ends in a slash. */
function isIgnored(path: string, inForce: readonly IgnoreRules[]): boolean {
  const verdicts = inForce.map(({ prefix, rules }) => rules.test(path.slice(prefix.length)));
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

/** An outer rule that was overruled for a folder must not go on to ignore all that is in it. */
function entering(folder: string, { prefix, rules }: IgnoreRules): IgnoreRules {
  const path = folder.slice(prefix.length);
  if (!rules.ignores(path)) return { prefix, rules };
  const exception = `!/${path.replace(/[\\*?[]/g, '\\$&')}`;
  return { prefix, rules: noRules().add(rules).add(exception) };
}

export function whyUnreadable(error: unknown): string {
  return `It cannot be read: ${error instanceof Error ? error.message : String(error)}`;
}

/**
 * The source files under a folder, without those that ignore files or the editor's excludes leave out.
 * Like git, it follows no link to a folder, so it cannot go round a loop or wander out of the workspace.
 */
export async function listFiles(
  reader: FolderReader,
  setting: EditorSetting,
  isCancelled: () => boolean = () => false,
): Promise<Listing> {
  const languageAt = languageFinder(setting);
  const isExcluded = excluder(setting);
  const ignoreFiles = setting('search.useIgnoreFiles') === false ? [] : IGNORE_FILES;
  const paths: string[] = [];
  const folders = new Set<string>();
  const notes: Listing['notes'][number][] = [];

  function noting<Result>(path: string, reading: Promise<Result>): Promise<Result | void> {
    return reading.catch((error) => void notes.push({ path, message: whyUnreadable(error) }));
  }

  async function enter(folder: string, outer: readonly IgnoreRules[]): Promise<void> {
    if (isCancelled()) return;
    folders.add(folder);
    const prefix = folder && `${folder}/`;
    const entries = (await noting(folder, reader.entries(folder))) ?? [];
    const present = ignoreFiles.filter((file) => entries.some(({ name }) => name === file));
    const rules = noRules();
    for (const name of present) rules.add((await noting(prefix + name, reader.text(prefix + name))) ?? '');
    const inForce = outer.map((each) => entering(prefix, each));
    if (present.length) inForce.push({ prefix, rules });
    for (const { name, kind } of entries) {
      const path = prefix + name;
      if (isExcluded(path, entries) || isIgnored(kind === 'file' ? path : `${path}/`, inForce)) continue;
      if (kind === 'file') paths.push(path);
      else if (kind === 'folder') await enter(path, inForce);
      else notes.push({ path, message: 'A link to a folder is not followed.' });
    }
  }

  await enter('', []);
  const files = paths.sort().flatMap((path) => {
    const language = languageAt(path);
    return language ? [{ path, language }] : [];
  });
  return { files, paths, folders, notes };
}

/** The files that an `#include` may lead to. Ignored ones count, as builds write headers and packages bring them. */
export async function reachablePaths(
  reader: FolderReader,
  setting: EditorSetting,
  isCancelled?: () => boolean,
): Promise<readonly string[]> {
  const wider: Record<string, unknown> = {
    'files.exclude': setting('files.exclude'),
    'search.exclude': { '**/node_modules': false, '**/bower_components': false },
    'search.useIgnoreFiles': false,
  };
  return (await listFiles(reader, (name) => wider[name], isCancelled)).paths;
}
