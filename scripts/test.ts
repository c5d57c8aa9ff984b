import { createRequire } from 'node:module';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { globSync } from 'glob';
import { EDITORS } from '../test/installed/editors';
import { assertWebGpu, closeBrowser } from '../test/support/browser';
import { runMocha, type Tally } from '../test/support/mocha';
import { buildExtension } from './lib/build';
import { main, messageOf } from './lib/command';
import { runInEditor, type EditorOptions } from './lib/editor';
import { temporaryFolder } from './lib/paths';
import { buildVsix } from './lib/vsix';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { grep: { type: 'string' }, 'no-build': { type: 'boolean' } },
});

function inNode(files: string[], timeout: number): Promise<Tally> {
  const load = createRequire(__filename);
  const loaders = files.map((file) => [file, () => load(path.resolve(file))]);
  return runMocha(Object.fromEntries(loaders), { grep: flags.grep, timeout });
}

function inEditor(files: string[], options?: EditorOptions): Promise<Tally> {
  const argument = { grep: flags.grep, timeout: 90_000 };
  return runInEditor({ entry: 'test/support/editorSuite.ts', files, argument }, options);
}

function sum(tallies: readonly Tally[]): Tally {
  return tallies.reduce((a, b) => ({ passed: a.passed + b.passed, failed: a.failed + b.failed }));
}

/** By their folder under test/. */
const STAGES: Record<string, (files: string[]) => Promise<Tally>> = {
  // Long enough for a test to install the shader compiler on first use.
  unit: (files) => inNode(files, 300_000),
  browser: async (files) => {
    await assertWebGpu();
    return inNode(files, 120_000).finally(closeBrowser);
  },
  editor: (files) => {
    if (!flags['no-build']) buildExtension('development');
    return inEditor(files);
  },
  installed: async (files) => {
    const vsix = await buildVsix(temporaryFolder());
    const tallies: Tally[] = [];
    for (const file of files) tallies.push(await inEditor([file], { vsix, ...EDITORS[path.basename(file)] }));
    return sum(tallies);
  },
};

function testFiles(place: string): string[] {
  const files = place.endsWith('.ts')
    ? [place]
    : globSync(`${place}/**/*.test.ts`, { windowsPathsNoEscape: true });
  if (files.length === 0) throw new Error(`There are no tests in ${place}.`);
  return files.map((file) => path.relative('.', file).replaceAll(path.sep, '/')).sort();
}

main(async () => {
  const files = (positionals.length > 0 ? positionals : ['test']).flatMap(testFiles);
  const stageOf = (file: string): string => file.split('/')[1];
  const stray = files.find((file) => !(stageOf(file) in STAGES));
  if (stray) throw new Error(`${stray} is in none of test/{${Object.keys(STAGES).join()}}.`);

  const tallies: Tally[] = [];
  for (const [stage, runStage] of Object.entries(STAGES)) {
    const own = files.filter((file) => stageOf(file) === stage);
    if (own.length === 0) continue;
    try {
      tallies.push(await runStage(own));
    } catch (error) {
      console.error(`The ${stage} tests could not run. ${messageOf(error)}`);
      tallies.push({ passed: 0, failed: 1 });
    }
  }
  const total = sum(tallies);
  console.log(`${total.passed} passed, ${total.failed} failed`);
  process.exitCode = total.failed > 0 || total.passed === 0 ? 1 : 0;
});
