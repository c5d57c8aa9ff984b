import { importsOf } from '../../syntax/imports/script';
import type { Language, Span } from '../../syntax/language';
import type { Outline } from '../../syntax/outline';
import type { IncludedFile } from '../sources';
import { languageOfImport, type Imports } from './links';

/** How far from a string the names that are added to it are looked for. */
const REACH = 200;

/** The names that a string takes in whole, as `a` in `${a}` and in `a + '…'`. */
export function namesJoinedTo(text: string, { start, end }: Span, holes: readonly Span[]): string[] {
  const before = /(?<![\w$.])(?:[\w$]+\s*\+\s*|'\\n'\s*\+\s*|"\\n"\s*\+\s*)+(?:\/\*\s*\w+\s*\*\/\s*)?$/.exec(
    text.slice(Math.max(0, start - REACH), start),
  );
  const after = /^(?:\s*\+\s*[\w$]+(?![\w$.([]))+/.exec(text.slice(end, end + REACH));
  const words = (joined: RegExpExecArray | null): string[] =>
    joined?.[0].split('+').map((each) => each.trim()) ?? [];
  return [
    ...words(before),
    ...holes.map((hole) => text.slice(hole.start + 2, hole.end - 1).trim()),
    ...words(after),
  ];
}

/** The shader files in one language that a script imports as text under these names, by their paths. */
export function shadersImportedAs(
  names: readonly string[],
  language: Language,
  script: Outline,
  files: ReturnType<Imports['get']>,
): Map<string, IncludedFile> {
  const shaders = new Map<string, IncludedFile>();
  for (const name of files ? names : []) {
    const { path = '' } = importsOf(script).get(name) ?? {};
    const file = files!.get(path);
    if (file && 'text' in file && languageOfImport(file.id!, 'script') === language) shaders.set(path, file);
  }
  return shaders;
}
