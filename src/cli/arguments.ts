import { parseArgs } from 'node:util';

export const USAGE = `Usage:
  shader-bits check [PATH…] [--format text|json|sarif]   report packing bugs
  shader-bits layouts [PATH…] [--format text|json]       list the layouts of packed words
  shader-bits --help | --version

The current folder is the workspace, and the paths choose what is reported.
Settings come from .vscode/settings.json.

check exits 0 when clean, 1 with warnings, and 2 for bad usage or a missing path.
`;

/** What the user asked for cannot be done. */
export class UsageError extends Error {}

const FORMATS = { check: ['text', 'json', 'sarif'], layouts: ['text', 'json'] } as const;

export type Format = (typeof FORMATS.check)[number];

export interface Request {
  readonly command: keyof typeof FORMATS;
  readonly format: Format;
  readonly paths: readonly string[];
}

function misuse(message: string): UsageError {
  return new UsageError(`${message}\n\n${USAGE.trimEnd()}`);
}

const OPTIONS = {
  format: { type: 'string', default: 'text' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

export function readArguments(args: string[]): Request | 'help' | 'version' {
  let parsed;
  try {
    parsed = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw misuse((error as Error).message);
  }
  const { values, positionals } = parsed;
  if (values.help) return 'help';
  if (values.version) return 'version';
  const [command, ...paths] = positionals;
  if (command !== 'check' && command !== 'layouts')
    throw misuse(positionals.length ? `There is no command "${command}".` : 'Give a command.');
  const format = FORMATS[command].find((each) => each === values.format);
  if (!format)
    throw misuse(`${command} has no format "${values.format}". Use one of ${FORMATS[command].join(', ')}.`);
  return { command, format, paths };
}
