import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { folderOnDisk } from '../../../src/cli/disk';
import { listFiles, reachablePaths } from '../../../src/workspace/files';
import { folderWith } from '../../support/folders';

function empty(paths: string): Record<string, string> {
  return Object.fromEntries(paths.split(' ').map((path) => [path, '']));
}

async function listed(files: Record<string, string>, settings: Record<string, unknown> = {}) {
  const listing = await listFiles(folderOnDisk(folderWith(files)), (name) => settings[name]);
  return listing.files.map(({ path }) => path);
}

describe("a workspace's files", () => {
  it('are those that git would add', async () => {
    const root = folderWith({
      '.gitignore': '\uFEFFbuild/\r\n/top.glsl\r\n*.gen.h\r\n# a.glsl\r\nout/*\r\n!out/kept.glsl\r\n',
      'sub/.gitignore': '!build/\n!b.gen.h\n/local.wgsl\n',
      ...empty(
        'a.glsl top.glsl a.gen.h Build.glsl build/a.glsl out/a.glsl out/kept.glsl local.wgsl .../a.glsl',
      ),
      ...empty('sub/top.glsl sub/build/a.glsl sub/build/c.gen.h sub/a.gen.h sub/b.gen.h sub/local.wgsl'),
      ...empty('sub/deep/local.wgsl other/BUILD/a.glsl'),
    });
    const git = (...args: string[]) => execFileSync('git', args, { cwd: root, encoding: 'utf8' });
    git('init', '-q');
    const expected = git(
      '-c',
      'core.ignorecase=false',
      'ls-files',
      '-o',
      '--exclude-per-directory=.gitignore',
    );
    const { paths } = await listFiles(folderOnDisk(root), () => undefined);
    assert.deepEqual(paths, expected.trim().split('\n').sort());
    assert.ok(paths.includes('sub/build/a.glsl') && !paths.includes('build/a.glsl'));
  });

  it('follow .ignore over .gitignore, or neither if the user says so', async () => {
    const files = {
      '.gitignore': 'a.glsl\nb.glsl',
      '.ignore': '!a.glsl\nc.glsl',
      ...empty('a.glsl b.glsl c.glsl'),
    };
    assert.deepEqual(await listed(files), ['a.glsl']);
    assert.equal((await listed(files, { 'search.useIgnoreFiles': false })).length, 3);
  });

  it("leave out the editor's excludes", async () => {
    const files = empty('a.ts a.js b.js node_modules/a.js .git/a.h lib/a.h x/lib/a.h gen/a.h old/a.h a.txt');
    const settings = {
      'files.exclude': { '**/*.js': { when: '$(basename).ts' }, lib: true, 'old/': true },
      'search.exclude': { 'gen/**': true, '**/b.js': false },
    };
    assert.deepEqual(await listed(files, settings), ['a.ts', 'b.js', 'x/lib/a.h']);
    assert.deepEqual(
      await listed(empty('node_modules/a.js'), { 'search.exclude': { '**/node_modules': false } }),
      ['node_modules/a.js'],
    );
  });

  it('take their languages from files.associations, then from their extensions', async () => {
    const root = folderWith(empty('a.FS b.vs c.h d.mm gpu/e.h'));
    const settings: Record<string, unknown> = {
      'files.associations': { '*.fs': 'glsl', '**/gpu/*.h': 'hlsl' },
    };
    const { files } = await listFiles(folderOnDisk(root), (name) => settings[name]);
    assert.deepEqual(
      files.map(({ path, language }) => `${path} ${language}`),
      ['a.FS glsl', 'c.h cpp', 'd.mm cpp', 'gpu/e.h hlsl'],
    );
  });

  it('can be included even if they are ignored', async () => {
    const root = folderWith({ '.ignore': 'build', ...empty('build/a.inc node_modules/b.h .git/c') });
    const paths = await reachablePaths(folderOnDisk(root), () => undefined);
    assert.deepEqual(paths, ['.ignore', 'build/a.inc', 'node_modules/b.h']);
  });

  it('are listed past a folder that cannot be read, which is named', async () => {
    const disk = folderOnDisk(folderWith(empty('a/a.glsl b/b.glsl')));
    const entries = (path: string) =>
      path === 'a' ? Promise.reject(new Error('denied')) : disk.entries(path);
    const { paths, notes } = await listFiles({ ...disk, entries }, () => undefined);
    assert.deepEqual(paths, ['b/b.glsl']);
    assert.deepEqual(notes, [{ path: 'a', message: 'It cannot be read: denied' }]);
  });
});
