import type { Language } from '../syntax/language';
import type { Source } from '../syntax/source';
import type { FoundFile, Host } from './host';
import { findInclude, includePaths } from './includes';

/** A file that another one names. */
export interface Dependency {
  /** Its key in `IncludedFile.includes`. */
  readonly path: string;
  /** The language that its own dependencies are listed in, if not that of the file that names it. */
  readonly language?: Language;
  /** It may well be the system's or a package's, so its absence is not worth naming. */
  readonly external?: boolean;
  find(): Promise<FoundFile | undefined>;
}

function includesOf({ id, text, language }: Source, host: Host): Dependency[] {
  const paths = language === 'script' ? [] : includePaths(text);
  return paths.map((path) => ({
    path,
    external: text.includes(`<${path}>`),
    find: async () => findInclude(id, path, host),
  }));
}

/** Each way in which one file can name another. */
const KINDS: readonly ((source: Source, host: Host) => Dependency[])[] = [includesOf];

export function dependenciesOf(source: Source, host: Host): Dependency[] {
  return KINDS.flatMap((kind) => kind(source, host));
}
