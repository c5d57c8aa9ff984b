import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { formats } from '../../../src/codec/catalogue';

function sweepScript(...args: string[]) {
  return spawnSync(process.execPath, ['--import', 'tsx', 'scripts/gpu.ts', ...args], { encoding: 'utf8' });
}

describe('npm run gpu', () => {
  it("prints the whole report, and fails, on Dawn's back end that computes nothing", () => {
    const { status, stdout, stderr } = sweepScript('--backend', 'null');
    assert.equal(status, 2, stderr);
    assert.match(stdout, /^\*\*[\d,]+ checks, [1-9][\d,]+ mismatches\*\*$/m);
    for (const { id } of formats()) assert.ok(stdout.includes(`| \`${id}\` | encode |`), id);
    assert.match(stdout, /## Routes/);
  });

  it('says why it could not run', () => {
    const { status, stdout, stderr } = sweepScript('--backend', 'null', '--adapter', 'no such GPU');
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, /WebGPU (found no adapter|could not open a device)/);
  });
});
