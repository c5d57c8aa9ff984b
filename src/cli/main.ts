import { version } from '../../package.json';
import { readArguments, USAGE, UsageError } from './arguments';
import { Messages } from './messages';
import { run, type Outcome } from './run';

const messages = new Messages(process.stderr);

async function answer(): Promise<Outcome> {
  const request = readArguments(process.argv.slice(2));
  if (typeof request === 'object') return run(request, messages);
  return { output: request === 'help' ? USAGE : `${version}\n`, exitCode: 0 };
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early.
  if (error.code !== 'EPIPE') fail(error);
});

function fail(error: Error): void {
  messages.clear();
  process.stderr.write(`shader-bits: ${error instanceof UsageError ? error.message : error.stack}\n`);
  // Node's own code for a crash is 1, which would read as warnings.
  process.exitCode = 2;
}

answer().then(({ output, exitCode }) => {
  messages.clear();
  process.exitCode = exitCode;
  process.stdout.write(output, () => messages.finish());
}, fail);
