import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { cpus } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { globSync } from 'glob';
import benchSuite, { type BenchResult } from '../bench/support/suite';
import { closeBrowser } from '../test/support/browser';
import { buildExtension } from './lib/build';
import { main } from './lib/command';
import { runInEditor } from './lib/editor';

function find(pattern: string, only: readonly string[] | undefined): string[] {
  const files = globSync(pattern, { posix: true, ignore: '**/*.d.ts' }).sort();
  return files.filter((file) => only?.some((part) => file.includes(part)) ?? true);
}

main(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { only: { type: 'string', multiple: true }, 'no-build': { type: 'boolean' } },
  });
  // npm changes to the repository's root, and keeps the folder that the user was in.
  const folder = positionals[0] && path.resolve(process.env.INIT_CWD ?? '.', positionals[0]);
  if (folder && !statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder.`);
  const inNode = find('bench/*.ts', values.only);
  const inEditor = find('bench/editor/*.ts', values.only);
  if (inNode.length + inEditor.length === 0) throw new Error('No benchmark has such a name.');

  console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);
  const load = createRequire(__filename);
  const loaders = inNode.map((file) => [file, () => load(path.resolve(file))]);
  const results: BenchResult[] = [await benchSuite(Object.fromEntries(loaders), { folder })];
  await closeBrowser();
  if (inEditor.length > 0 && !values['no-build']) buildExtension('production');
  // An editor each, so that none is timed with another's providers, documents or warm code.
  for (const file of inEditor) {
    results.push(await runInEditor({ entry: 'bench/support/suite.ts', files: [file], argument: { folder } }));
  }

  const outcomes = results.flatMap((result) => result.outcomes);
  const missed = outcomes.filter((outcome) => outcome.missed);
  console.log(`\n${outcomes.length - missed.length} targets met, ${missed.length} missed`);
  for (const { line } of missed) console.log(`  ${line}`);
  const broken = results.flatMap((result) => result.broken);
  if (broken.length > 0) throw new Error(`These did not finish: ${broken.join(', ')}`);
});
