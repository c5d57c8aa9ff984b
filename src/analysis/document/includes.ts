import type { Language } from '../../syntax/language';
import { LIMITS } from '../../syntax/limits';
import { outline, type Outline } from '../../syntax/outline';
import type { IncludedFile } from '../findings';
import type { Context } from './context';
import { signOf } from './hot';
import { Module } from './module';

/** An unchanged file keeps its outline from one analysis to the next. */
const outlines = new WeakMap<IncludedFile, Outline>();

function reachableFrom(root: IncludedFile): IncludedFile[] {
  const files = new Set([root]);
  for (const file of files) for (const included of file.includes.values()) files.add(included);
  return [...files].slice(1).filter(({ text }) => text && text.length <= LIMITS.fileCharacters);
}

/** The modules that a file includes, however indirectly, made when first asked for. */
export function includedModules(
  context: Context,
  root: IncludedFile,
  language: Language,
): () => readonly Module[] {
  let modules: Module[] | undefined;
  // Headers lean on what was included before them, so each sees all the others.
  const open = (file: IncludedFile): Module => {
    if (outlines.get(file)?.language !== language) outlines.set(file, outline(file.text, language, signOf));
    return new Module(context, outlines.get(file)!, { hidden: true, included: () => modules! });
  };
  return () => (modules ??= reachableFrom(root).map(open));
}
