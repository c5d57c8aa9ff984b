import { realpathSync } from 'node:fs';
import path from 'node:path';
import {
  languageFinder,
  listFiles,
  type EditorSetting,
  type ListedFile,
  type Listing,
} from '../workspace/files';
import { UsageError } from './arguments';
import { folderOnDisk, inWorkspace, statOf } from './disk';
import type { Messages } from './messages';

export interface Target {
  readonly path: string;
  readonly isFolder: boolean;
}

function isOutside(relative: string): boolean {
  return relative.split('/')[0] === '..' || path.isAbsolute(relative);
}

export function targetOf(given: string): Target {
  const stats = statOf(given);
  if (!stats) throw new UsageError(`${given}: There is no such file or folder.`);
  const written = inWorkspace(given);
  // The shell may know the workspace by a path through a link.
  const real = isOutside(written) ? inWorkspace(realpathSync(given)) : written;
  return { path: isOutside(real) ? written : real, isFolder: stats.isDirectory() };
}

/** The files that the targets choose. One that is named is taken even if the workspace's listing left it out. */
export async function chosenFiles(
  targets: readonly Target[],
  workspace: Listing,
  setting: EditorSetting,
  messages: Messages,
): Promise<ListedFile[]> {
  const languageAt = languageFinder(setting);
  const chosen = new Map<string, ListedFile>();

  function take({ files, notes }: Listing, base: string, folder: string): void {
    const isInside = (item: { path: string }): boolean => !folder || `${item.path}/`.startsWith(`${folder}/`);
    for (const note of notes.filter(isInside)) messages.note(path.posix.join(base, note.path), note.message);
    for (const file of files.filter(isInside)) {
      const whole = path.posix.join(base, file.path);
      chosen.set(whole, { ...file, path: whole });
    }
  }

  for (const { path: target, isFolder } of targets) {
    if (!isFolder) {
      const language = languageAt(target);
      if (language) chosen.set(target, { path: target, language });
      else
        messages.note(target, 'Its language is not known. The setting files.associations can give it one.');
    } else if (workspace.folders.has(target)) take(workspace, '', target);
    else take(await listFiles(folderOnDisk(target), setting), target, '');
  }
  return [...chosen.keys()].sort().map((file) => chosen.get(file)!);
}
