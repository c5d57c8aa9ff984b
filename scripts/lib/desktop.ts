// @vscode/test-electron only downloads here. Its launchers go through a shell on Windows, which splits paths.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { globSync } from 'glob';
import { messageOf, run } from './command';
import { CACHE } from './paths';

export interface Desktop {
  readonly executable: string;
  /** The script behind the `code` command. */
  readonly cli: string;
}

interface OpenOptions {
  readonly env?: NodeJS.ProcessEnv;
  /** In milliseconds. */
  readonly timeout?: number;
}

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** From the path that @vscode/test-electron gives, which on macOS has a name that VS Code has since changed. */
export function desktopAt(reported: string): Desktop {
  const folder = path.dirname(reported);
  if (path.basename(folder) === 'MacOS') {
    const plist = readFileSync(path.join(folder, '../Info.plist'), 'utf8');
    const name = /<key>CFBundleExecutable<\/key>\s*<string>([^<]+)/.exec(plist)?.[1];
    if (!name) throw new Error(`The Info.plist beside ${folder} names no executable.`);
    return { executable: path.join(folder, name), cli: path.join(folder, '../Resources/app/out/cli.js') };
  }
  // Recent Windows builds keep their resources in a folder named after the commit.
  const [cli] = globSync('{,*/}resources/app/out/cli.js', { cwd: folder, absolute: true });
  if (!cli) throw new Error(`${folder} does not hold VS Code. Delete it, and it will be downloaded again.`);
  return { executable: reported, cli };
}

async function download(): Promise<string | undefined> {
  const wanted = process.env.SHADER_BITS_EDITOR;
  if (wanted === 'code-server') return undefined;
  if (wanted !== 'desktop' && !hasDisplay()) {
    console.log('There is no display for desktop VS Code, so the editor is code-server.');
    return undefined;
  }
  try {
    return await downloadAndUnzipVSCode({ cachePath: path.join(CACHE, 'vscode') });
  } catch (error) {
    if (wanted === 'desktop') throw error;
    console.log(
      `Desktop VS Code could not be downloaded (${messageOf(error)}), so the editor is code-server.`,
    );
    return undefined;
  }
}

let downloaded: Promise<string | undefined> | undefined;

/** Desktop VS Code, where it can be both downloaded and shown. */
export async function desktopEditor(): Promise<Desktop | undefined> {
  const reported = await (downloaded ??= download());
  return reported === undefined ? undefined : desktopAt(reported);
}

export function installInDesktop(
  { executable, cli }: Desktop,
  vsix: string,
  profile: readonly string[],
): void {
  run(executable, [cli, ...profile, '--install-extension', vsix], { ELECTRON_RUN_AS_NODE: '1' });
}

/** Runs the editor until it is closed, and rejects if it fails. It ends with this process, at the latest. */
export async function openDesktop(
  { executable }: Desktop,
  flags: readonly string[],
  { env, timeout }: OpenOptions = {},
): Promise<void> {
  // An unpacked archive's sandbox helper is not setuid, and Ubuntu 24.04 forbids the other kind of sandbox.
  const sandbox = process.platform === 'linux' ? ['--no-sandbox'] : [];
  const child = spawn(executable, [...flags, ...sandbox, '--disable-updates', '--skip-release-notes'], {
    // What an extension starts inherits this variable, which would turn the editor into plain Node.
    env: { ...process.env, ...env, ELECTRON_RUN_AS_NODE: undefined },
    // Electron on Windows is not a console program, and prints only to a pipe.
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout,
  });
  child.stdout.pipe(process.stdout);
  child.stderr.pipe(process.stderr);
  const stop = (): void => void child.kill();
  process.prependListener('exit', stop);
  const [code, signal] = await once(child, 'exit').finally(() => process.off('exit', stop));
  if (child.killed) throw new Error('VS Code did not finish in time.');
  if (code !== 0) throw new Error(`VS Code ended with ${signal ?? `exit code ${code}`}.`);
}
