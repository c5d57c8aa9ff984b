import assert from 'node:assert/strict';
import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { globSync } from 'glob';
import { temporaryFolder } from '../../../scripts/lib/paths';
import { folderWith } from '../../support/folders';

function npm(cwd: string, args: string): void {
  execSync(`npm ${args}`, { cwd, stdio: 'pipe' });
}

/** Installs a package in a new project, and checks that project with it. Returns the project. */
function assertWorksFrom(source: string, global = false): string {
  const project = folderWith({
    'package.json': '{}',
    'a.glsl': 'uint f(uint p) { return (p >> 28) & 0xF0u; }',
  });
  npm(
    project,
    `install --prefer-offline --no-audit ${global ? `--global --prefix "${path.join(project, 'global')}"` : ''} "${source}"`,
  );
  const globalPrograms = process.platform === 'win32' ? 'global' : 'global/bin';
  const program = path.join(global ? globalPrograms : 'node_modules/.bin', 'shader-bits');
  const { stdout, status } = spawnSync(`${program} check`, { cwd: project, shell: true, encoding: 'utf8' });
  assert.match(stdout, /^a\.glsl:1:\d+: warning: .* \[empty-mask\]\n$/);
  assert.equal(status, 1);
  return project;
}

describe('the npm package', () => {
  it('works from its tarball, which holds no source and needs no other package', () => {
    const folder = temporaryFolder();
    npm('.', `pack --pack-destination "${folder}"`);
    const project = assertWorksFrom(globSync('*.tgz', { cwd: folder, absolute: true })[0]);
    const installed = globSync('node_modules/*/*', { cwd: project, posix: true });
    assert.deepEqual(installed.map((file) => file.replace('node_modules/shader-bits/', '')).sort(), [
      'LICENSE',
      'README.md',
      'dist',
      'docs',
      'package.json',
    ]);
  });

  it('works from a git URL, even when installed globally', () => {
    const cwd = temporaryFolder();
    const files = execFileSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], { encoding: 'utf8' });
    for (const file of files.split('\0').filter(existsSync)) cpSync(file, path.join(cwd, file));
    execSync(
      'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm All',
      { cwd },
    );
    assertWorksFrom(`git+${pathToFileURL(cwd).href}`, true);
  });
});
