import { spawnSync } from 'node:child_process';
import { constants } from 'node:os';

/** Runs a program with its output shown, and throws if it fails. */
export function run(program: string, args: readonly string[], env: NodeJS.ProcessEnv = {}): void {
  const { status, error } = spawnSync(program, args, { stdio: 'inherit', env: { ...process.env, ...env } });
  if (status !== 0) throw new Error(`Failed: ${program} ${args.join(' ')}`, { cause: error });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs a script. Every way out goes through `process.exit`, whose listeners stop servers and clean up. */
export function main(script: () => Promise<void>): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  script().then(
    () => process.exit(),
    (error: unknown) => {
      console.error(messageOf(error));
      process.exit(1);
    },
  );
}
