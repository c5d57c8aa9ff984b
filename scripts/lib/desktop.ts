import path from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { messageOf } from './command';
import { CACHE } from './paths';

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

async function download(): Promise<string | undefined> {
  if (process.env.SHADER_BITS_EDITOR === 'code-server') return undefined;
  if (!hasDisplay()) {
    console.log('There is no display for desktop VS Code, so the editor is code-server.');
    return undefined;
  }
  try {
    return await downloadAndUnzipVSCode({ cachePath: path.join(CACHE, 'vscode') });
  } catch (error) {
    console.log(
      `Desktop VS Code could not be downloaded (${messageOf(error)}), so the editor is code-server.`,
    );
    return undefined;
  }
}

let executable: Promise<string | undefined> | undefined;

/** Desktop VS Code's executable, where it can be both downloaded and shown. */
export function desktopEditor(): Promise<string | undefined> {
  return (executable ??= download());
}
