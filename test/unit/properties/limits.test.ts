import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { ROOT, temporaryFolder } from '../../../scripts/lib/paths';
import { EXTREMES } from './extremes';

describe('extreme sources, in 512 MB of heap', () => {
  let outfile: string;
  let stop: AbortController;

  before(async () => {
    outfile = path.join(temporaryFolder(), 'analyseExtreme.js');
    const entryPoints = [path.join(ROOT, 'test/unit/properties/analyseExtreme.ts')];
    await build({ entryPoints, outfile, bundle: true, platform: 'node' });
  });
  beforeEach(() => (stop = new AbortController()));
  // A child that outlives the runner's time-out must not run on.
  afterEach(() => stop.abort());

  for (const [name, { note }] of Object.entries(EXTREMES)) {
    it(`${note ? 'names the limit for' : 'analyses'} ${name}`, async () => {
      const options = ['--max-old-space-size=512', outfile, name];
      const { stdout } = await promisify(execFile)(process.execPath, options, { signal: stop.signal });
      assert.match(stdout, note ?? /^$/);
    });
  }
});
