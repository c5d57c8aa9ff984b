import type { FoundFile, Host } from '../host';

/** An import that is worth loading. */
export interface Request {
  /** As `LinkedFile.imported` is asked for it. */
  readonly path: string;
  /** The exports of a script that are needed. */
  readonly names?: readonly string[];
  /** 1 for an import. Passing names on adds little or nothing to a file's distance. */
  readonly distance: number;
  find(): Promise<FoundFile | undefined>;
}

/** How many folders above a file are searched for a project's root. */
const MOST_ANCESTORS = 16;

/** The folders that hold a file, the nearest first. */
export function ancestorsOf(id: string, { files }: Host): string[] {
  const folders = [files.resolve(id, '..')];
  while (folders.length < MOST_ANCESTORS) {
    const parent = files.resolve(folders.at(-1)!, '..');
    if (folders.includes(parent)) break;
    folders.push(parent);
  }
  return folders;
}

export function isInstalled(path: string): boolean {
  return path.split('/').includes('node_modules');
}

/** The first of these paths from a folder that leads to a file. */
export async function firstFile(
  folder: string,
  paths: readonly string[],
  { files }: Host,
): Promise<FoundFile | undefined> {
  for (const path of paths) {
    const found = await files.open(files.resolve(folder, path));
    if (found) return found;
  }
  return undefined;
}
