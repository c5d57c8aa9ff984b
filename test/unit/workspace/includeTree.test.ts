import assert from 'node:assert/strict';
import { nearestMatch } from '../../../src/workspace/includes';
import { loadSurroundings, NO_SURROUNDINGS } from '../../../src/workspace/snapshot';
import type { IncludedFile } from '../../../src/analysis/findings';
import { MAX_INCLUDED_FILES, MAX_INCLUDED_SIZE, MAX_INCLUDE_DEPTH } from '../../../src/workspace/includeTree';
import { hostOf } from './memory';

const including = (...names: (string | number)[]) => names.map((name) => `#include "${name}.h"\n`).join('');

function load(files: Record<string, string>, previous = NO_SURROUNDINGS) {
  const host = hostOf(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${name}.h`, text])));
  return loadSurroundings({ id: '/root.h', text: files.root, language: 'glsl' }, host, previous);
}

function outline(includes: IncludedFile['includes']): string {
  return [...includes].map(([path, file]) => `${path.slice(0, -2)}(${outline(file.includes)})`).join('');
}

describe('the tree of includes', () => {
  it('leaves out missing files and breaks cycles', async () => {
    const tree = await load({
      root: including('a', 'gone', 'root'),
      a: including('b'),
      b: including('a', 'b', 'root'),
    });
    assert.equal(outline(tree.includes), 'a(b())');
    assert.equal(tree.limitNote, undefined);
  });

  it('keeps the identity of what has not changed', async () => {
    const files = { root: including('a', 'b'), a: including('c'), b: '// b', c: '// c' };
    const first = await load(files);
    assert.equal((await load(files, first)).includes, first.includes);
    const second = await load({ ...files, c: '// edited' }, first);
    assert.equal(second.includes.get('b.h'), first.includes.get('b.h'));
    assert.notEqual(second.includes.get('a.h'), first.includes.get('a.h'));
    assert.equal(second.includes.get('a.h')?.includes.get('c.h')?.text, '// edited');
  });

  it('loads a file once however many paths lead to it', async () => {
    const { includes } = await load({
      root: including('a', 'b'),
      a: including('c'),
      b: including('c'),
      c: '',
    });
    assert.equal(outline(includes), 'a(c())b(c())');
    assert.equal(includes.get('a.h')?.includes.get('c.h'), includes.get('b.h')?.includes.get('c.h'));
  });

  it('stops at each limit and names it', async () => {
    const names = Array.from({ length: 600 }, (_, i) => i);
    const deep = await load({
      root: including(0),
      ...Object.fromEntries(names.map((i) => [i, including(i + 1)])),
    });
    assert.equal(deep.files.size, MAX_INCLUDE_DEPTH);
    assert.match(deep.limitNote!, /32 levels/);
    const wide = await load({ root: including(...names), ...Object.fromEntries(names.map((i) => [i, ''])) });
    assert.equal(wide.files.size, MAX_INCLUDED_FILES);
    assert.match(wide.limitNote!, /512 files/);
    const large = await load({
      root: including('huge', 'a'),
      huge: ' '.repeat(MAX_INCLUDED_SIZE + 1),
      a: '',
    });
    assert.equal(outline(large.includes), 'a()');
    assert.match(large.limitNote!, /16 MB/);
  });
});

describe('an include found elsewhere in the workspace', () => {
  const files = ['/w/game/lib/Pack.h', '/w/tools/lib/Pack.h', '/w/game/unpack.h'];

  it('is the nearest whose path ends the same way, in any letter case', () => {
    assert.equal(nearestMatch('/w/tools/src/a.hlsl', 'lib/pack.h', files), '/w/tools/lib/Pack.h');
    assert.equal(nearestMatch('/w/game/a.hlsl', '../../Pack.h', files), '/w/game/lib/Pack.h');
    assert.equal(nearestMatch('/w/game/a.hlsl', '/tools/lib/Pack.h', files), '/w/tools/lib/Pack.h');
  });

  it('is not guessed', () => {
    assert.equal(nearestMatch('/w/a.hlsl', 'Pack.h', files), undefined);
    assert.equal(nearestMatch('/w/game/a.hlsl', 'other/Pack.h', files), undefined);
  });
});
