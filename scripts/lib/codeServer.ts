import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { run } from './command';
import { temporaryFolder } from './paths';
import { codeServerFolder } from './tools';

export interface CodeServer {
  /** Such as `127.0.0.1:8080`. */
  readonly host: string;
  readonly stop: () => void;
  readonly exited: Promise<unknown>;
}

/** Calls its entry point directly: the launcher script splits paths that contain spaces. */
function invocation(password?: string): { program: string; args: string[]; env: NodeJS.ProcessEnv } {
  const prefix = codeServerFolder();
  const config = path.join(temporaryFolder(), 'config.yaml');
  // JSON is YAML. The file keeps the password out of the process list.
  const auth = password === undefined ? { auth: 'none' } : { auth: 'password', password };
  writeFileSync(config, JSON.stringify({ 'bind-addr': '127.0.0.1:0', ...auth }));
  return {
    // Its extension host needs the newer Node that is installed beside it.
    program: path.join(prefix, 'bin', 'node'),
    args: [path.join(prefix, 'share/code-server/out/node/entry.js'), `--config=${config}`],
    env: {
      EXTENSIONS_GALLERY: '{}',
      // These would outrank the file.
      CODE_SERVER_HOST: undefined,
      PORT: undefined,
      PASSWORD: undefined,
      HASHED_PASSWORD: undefined,
    },
  };
}

export function installInCodeServer(vsix: string, profile: readonly string[]): void {
  const { program, args, env } = invocation();
  run(program, [...args, ...profile, '--log=error', `--install-extension=${vsix}`], env);
}

/** Starts code-server on a free loopback port. It is stopped when this process exits, at the latest. */
export function startCodeServer(
  flags: readonly string[],
  options: { env?: NodeJS.ProcessEnv; password?: string },
): Promise<CodeServer> {
  const { program, args, env } = invocation(options.password);
  const child = spawn(program, [...args, '--disable-telemetry', '--disable-update-check', ...flags], {
    env: { ...process.env, ...env, ...options.env },
    stdio: ['ignore', 'pipe', 'pipe'],
    // A process group of its own, so that its extension hosts end with it.
    detached: true,
  });
  const stop = (): void => {
    process.off('exit', stop);
    if (child.pid && child.exitCode === null && child.signalCode === null)
      process.kill(-child.pid, 'SIGKILL');
  };
  // First, so that it has stopped writing when its folders are removed.
  process.prependListener('exit', stop);
  const exited = new Promise((resolve) => child.on('exit', resolve));

  return new Promise((resolve, reject) => {
    let log = '';
    const read = (chunk: Buffer): void => {
      log += chunk.toString();
      const host = /listening on http:\/\/(127\.0\.0\.1:\d+)\//.exec(log)?.[1];
      if (host) resolve({ host, stop, exited });
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    child.on('error', reject);
    child.on('exit', () => reject(new Error(`code-server did not start:\n${log}`)));
  });
}
