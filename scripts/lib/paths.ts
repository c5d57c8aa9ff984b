import { mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';

/** npm runs every script in the repository's root. Code inside the editor is told where that is. */
export const ROOT = process.env.SHADER_BITS_ROOT ?? process.cwd();

/** Outside the checkout, so that every clone shares the downloaded editors. */
export const CACHE = process.env.SHADER_BITS_CACHE ?? path.join(homedir(), '.cache', 'shader-bits');

const temporary: string[] = [];

function removeTemporary(): void {
  for (const folder of temporary) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** A new folder that is removed when this process exits. */
export function temporaryFolder(parent = tmpdir()): string {
  const folder = mkdtempSync(path.join(parent, 'shader-bits-'));
  if (temporary.push(folder) === 1) process.on('exit', removeTemporary);
  return folder;
}
