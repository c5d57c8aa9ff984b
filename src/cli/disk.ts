import { readFileSync, readdirSync, statSync, type Dirent, type Stats } from 'node:fs';
import path from 'node:path';
import { addTo } from '../infer/graph';
import type { FolderEntry, FolderReader } from '../workspace/files';
import { nameOf, sourceText, type FileSystem } from '../workspace/host';

// Nothing else runs while the program waits for the disk, and Node's blocking calls are the quicker.

/** Follows links. Undefined if there is nothing to be reached there. */
export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file);
  } catch {
    return undefined;
  }
}

export async function readText(file: string): Promise<string> {
  // Reading a pipe or a device might never end.
  if (!statSync(file).isFile()) throw new Error('it is not a regular file');
  return sourceText(readFileSync(file));
}

function kindOf(entry: Dirent, folder: string): FolderEntry['kind'] {
  if (entry.isDirectory()) return 'folder';
  return entry.isSymbolicLink() && statOf(path.join(folder, entry.name))?.isDirectory()
    ? 'linkedFolder'
    : 'file';
}

export function folderOnDisk(root: string): FolderReader {
  return {
    entries: async (inside) => {
      const folder = path.join(root, inside);
      const entries = readdirSync(folder, { withFileTypes: true });
      return entries.map((entry) => ({ name: entry.name, kind: kindOf(entry, folder) }));
    },
    text: (inside) => readText(path.join(root, inside)),
  };
}

/** Ids are absolute paths. `paths` are those of the workspace's files. */
export function filesOnDisk(paths: readonly string[]): FileSystem {
  const byName = new Map<string, string[]>();
  for (const file of paths) addTo(byName, nameOf(file), file);
  return {
    open: async (id) => {
      const stats = statOf(id);
      return stats?.isFile() ? { id, size: stats.size, read: () => readText(id) } : undefined;
    },
    resolve: (base, relative) => path.resolve(base, relative),
    pathOf: (id) => id.split(path.sep).join('/'),
    withExtension: (extension) =>
      paths.filter((file) => nameOf(file).endsWith(`.${extension}`)).map((file) => path.resolve(file)),
    named: (name) => (byName.get(name) ?? []).map((file) => path.resolve(file)),
  };
}

/** A path as it is reported: relative to the workspace, with forward slashes. */
export function inWorkspace(file: string): string {
  return path.relative('.', file).split(path.sep).join('/');
}
