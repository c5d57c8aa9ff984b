import assert from 'node:assert/strict';
import { analyse } from '../../../src/analysis/document';
import { words } from '../../../src/contracts/words';
import { Summariser } from '../../../src/features/summariser';
import { hostOf } from './memory';

const STRUCT = 'struct S { uint w; };';
const READER = '#include "s.glsl"\nuint getId(S s) { return s.w & ID_MASK; }';

describe('the summaries of a workspace', () => {
  function workspace(texts: Record<string, string>) {
    const summariser = new Summariser();
    const list = () =>
      summariser.list(Object.keys(texts).map((path) => ({ id: `/${path}`, language: 'glsl' })));
    const update = (proceed?: () => boolean) =>
      summariser.update({ ...hostOf(texts), proceed }, async () => undefined);
    const widths = () => summariser.summaries.all(words).map(({ fields }) => fields[0].field.width);
    list();
    return { summariser, list, update, widths };
  }

  it('drop what an edit outdates at once, and read it again', async () => {
    const texts = { 's.glsl': `${STRUCT}\n#define ID_MASK 0xFFFu`, 'a.glsl': READER };
    const { summariser, update, widths } = workspace(texts);
    await update();
    assert.deepEqual(widths(), [12]);
    texts['s.glsl'] = `${STRUCT}\n#define ID_MASK 0xFFFFu`;
    summariser.changed('/s.glsl', false);
    assert.deepEqual(widths(), []);
    await update();
    assert.deepEqual(widths(), [16]);
  });

  it('follow files that come and go', async () => {
    const texts: Record<string, string> = { 'a.glsl': READER };
    const { list, update, widths } = workspace(texts);
    await update();
    assert.deepEqual(widths(), []);
    texts['s.glsl'] = `${STRUCT}\n#define ID_MASK 0xFFFu`;
    list();
    await update();
    assert.deepEqual(widths(), [12]);
    delete texts['a.glsl'];
    list();
    await update();
    assert.deepEqual(widths(), []);
  });

  it('show nothing until every file is read, and lose nothing when the work is abandoned at any step', async () => {
    const texts = { 's.glsl': `${STRUCT}\n#define ID_MASK 0xFFFu`, 'a.glsl': READER, 'b.glsl': READER };
    for (let allowed = 0; allowed < 200; allowed += 7) {
      const { summariser, update, widths } = workspace(texts);
      let steps = 0;
      await update(() => steps++ < allowed);
      assert.deepEqual(widths(), summariser.backlog ? [] : [12, 12]);
      await update();
      assert.deepEqual(widths(), [12, 12]);
    }
  });
});

describe('a glance at a file that has not been analysed whole', () => {
  const text =
    'const uint WET = 1u, THIN = 2u; struct S { uint w; };\nbool f(S s) { return (s.w & WET) != 0u || (s.w & THIN) != 0u || (s.w & 3u) == 3u; }\nvec4 g() { return unpackUnorm4x8(0xFF8000FFu); }';
  const open = () => analyse({ id: 'a', text, language: 'glsl', includes: new Map(), layouts: {} });

  for (const [needle, lacks, role] of [
    ['0xFF80', undefined, 'value'],
    ['3u) ==', 'names', 'mask'],
    ['w; }', 'finding', undefined],
  ])
    it(`lacks ${lacks ?? 'nothing'} at ${needle}, and is whole once the file is`, () => {
      const offset = text.indexOf(needle!);
      const analysis = open();
      const glance = analysis.glance(offset);
      assert.deepEqual([glance.lacks, glance.finding?.role], [lacks, role]);
      while (analysis.advance());
      assert.deepEqual(analysis.glance(offset), { finding: open().at(offset) });
    });
});
