import assert from 'node:assert/strict';
import { parseLayout } from '../../../src/codec/layoutText';
import { convert } from '../../../src/features/converter/rows';
import { sourceOf } from '../../../src/features/converter/source';
import { offeredLayouts } from '../../../src/features/converter/workspace';
import { describeForInspector } from '../../../src/features/inspectFinding';
import { withOffered } from '../../../src/protocol/offeredLayout';
import { readSavedState } from '../../../src/protocol/savedState';
import { componentReader, openedReader, wholeReader } from '../../../src/webview/value/entry';
import { describeNote, describeUnresolved } from '../../../src/webview/value/notes';
import { segmentsByBit } from '../../../src/webview/value/segments';
import { emptyValue, fromSavedState, toSavedState } from '../../../src/webview/value/value';
import { checkedWorkspace, hoverIn } from '../workspace/memory';

const FILES = {
  'shaders/material.glsl': `const uint MAT_WET = 1u, MAT_THIN = 2u, MAT_LIT = 8u;
const uint MODE_A = 0u, MODE_B = 1u, MODE_C = 2u;
struct Material { uint flags; uint mode; };
bool wet(Material m) { return (m.flags & MAT_WET) != 0u && m.mode == MODE_B; }
uint packHit(uint id, Material m) { return (id & 0xFFFu) | ((m.mode & 3u) << 12); }
uniform uint tile; // @bits column:uint10 row:uint6`,
  'host/types.h': `enum class Color { Red, Green };
enum Blend { Opaque, Add, Count };
struct Key { uint32_t depth : 20; uint32_t pass : 12; };`,
  'other/types.ts': `export enum Blend { Normal, Screen, Darken }
export const WINDOW_WIDTH = 512, WINDOW_HEIGHT = 256;`,
};

describe('the workspace’s layouts, by name', () => {
  let offered;
  before(
    async () =>
      (offered = await offeredLayouts((await checkedWorkspace(FILES)).summaries, '/host/types.h', {})),
  );
  const labels = (text, selected) =>
    convert(text, {}, { offered, selected }).rows.map(({ label }) => label.replace('\u2003', ' '));

  it('offers each once, and leaves a name that is taken to the nearest or to its old meaning', () => {
    assert.deepEqual(Object.fromEntries(offered.map(({ name, text }) => [name, text])), {
      'Color.types': 'value:uint32 enum(Red, Green)',
      Blend: 'value:uint32 enum(Opaque, Add)',
      'Blend.types': 'value:uint32 enum(Normal, Screen, Darken)',
      MAT: 'flags:uint32 flags(MAT_WET, MAT_THIN, MAT_LIT=0x8)',
      MODE: 'mode:uint32 enum(MODE_A, MODE_B, MODE_C)',
      Key: 'depth:uint20 pass:uint12',
      packHit: 'id:uint12 mode:uint2 enum(MODE_A, MODE_B, MODE_C) _:18',
      tile: 'column:uint10 row:uint6',
    });
  });

  const FIRST_ROWS = [
    ['0x3', 'MAT MAT_WET | MAT_THIN'],
    ['0x10B', 'MAT MAT_WET | MAT_THIN | MAT_LIT | 0x100'],
    ['0xFF000001 MAT', 'MAT MAT_WET | 0xFF000000'],
    ['packHit 0x2005', 'packHit (5, MODE_C)'],
    ['0x2005 packh', 'packHit (5, MODE_C)'],
    ['packHit(5, MODE_C)', 'packHit 0x00002005'],
    ['MAT_WET | MAT_LIT', 'MAT 0x00000009'],
    ['m.flags = Mat::MAT_THIN | 0x100u;', 'MAT 0x00000102'],
    ['Blend.types 2', 'Blend.types Darken'],
    ['0x5 f:uint8 flags(A, B, C=1<<2)', 'layout A | C'],
    ['f:uint8 flags(A, B) A | B', 'layout 0x03'],
  ];
  for (const [text, expected] of FIRST_ROWS)
    it(`converts ${text}`, () => assert.equal(labels(text)[0], expected));

  it('keeps formats first for a word that the flags do not account for', () => {
    assert.deepEqual(
      labels('0xFF8000FF').slice(0, 6),
      convert('0xFF8000FF')
        .rows.slice(0, 6)
        .map(({ label }) => label.replace('\u2003', ' ')),
    );
    assert.ok(labels('0xFF8000FF').includes('MAT MAT_WET | MAT_THIN | MAT_LIT | 0xFF8000F4'));
  });

  it('lists them all, with their places, before anything is typed', () => {
    const { rows } = convert('', {}, { offered });
    assert.equal(
      rows.find(({ label }) => label === 'MAT').description,
      'MAT_WET, MAT_THIN, MAT_LIT · material.glsl:1',
    );
    assert.equal(rows.length, offered.length);
  });

  it('says which name it does not know', () =>
    assert.match(convert('MAT_WET | MAT_DRY MAT', {}, { offered }).error, /MAT_DRY/));

  it('inserts names for a word, and a word for names', () => {
    const inserted = (text) => sourceOf(convert(text, {}, { offered }).rows[0].choice, 'glsl');
    assert.deepEqual(['0x103 MAT', 'MAT_LIT | MAT_WET'].map(inserted), [
      'MAT_WET | MAT_THIN | 0x00000100u',
      '0x00000009u',
    ]);
  });

  it('opens names in the inspector in their own layout', () => {
    const [{ value }] = openedReader('MAT_WET | MAT_LIT', emptyValue(), withOffered({}, offered)).choices;
    assert.deepEqual([value.word, value.layout.id], [9n, 'MAT']);
  });
});

describe('labels and notes in the inspector', () => {
  const [layout] = parseLayout(
    'id:uint4 mode:sint2 enum(BACK=-1, EDGE, FRONT) f:uint10 flags(M_A, M_B, M_X_ON=0x10/0x30, M_X_OFF=0/0x30)',
  ).layouts;
  const base = { layout, word: 5n };

  it('reads a name in its field, in a vector and in the whole word', () => {
    const words = [
      componentReader(1)('BACK', base, {}),
      componentReader(2)('M_A | M_X_ON', base, {}),
      wholeReader()('(1, FRONT, M_B)', base, {}),
      wholeReader('hex')('M_B | BACK | 2', base, {}),
    ].map(({ choices }) => choices[0].value.word);
    assert.deepEqual(words, [0x35n, 0x445n, 0x91n, 0xb2n]);
  });

  it('labels each flag’s bit', () => {
    const names = segmentsByBit(layout).map(({ name }) => name);
    assert.deepEqual(names.slice(5, 13), ['mode', 'M_A', 'M_B', 'f', 'f', 'M_X', 'M_X', 'f']);
  });

  const reopened = async (source) => {
    const { layout: shown } = describeForInspector((await hoverIn({ 'a.glsl': source })).finding);
    const saved = JSON.parse(JSON.stringify(toSavedState({ layout: JSON.parse(JSON.stringify(shown)) })));
    return fromSavedState(readSavedState(saved)).layout;
  };

  it('says that the code clamps a field, also after a reload', async () => {
    const shown = await reopened(
      'uvec2 §f(uint w) { uint lod = min(w & 15u, 9u); uint id = w >> 4; return uvec2(lod, id); }',
    );
    assert.deepEqual(describeNote(shown, 0, 0xcn), ['The code clamps this to 9.']);
    assert.deepEqual(describeNote(shown, 0, 0x3n), ['The code keeps it from 0 to 9.']);
    assert.deepEqual(describeNote(shown, 1, 0xcn), []);
  });

  it('names the fields whose place is not known', async () => {
    const shown = await reopened(
      'uvec3 §f(uint w) { uint a = w & 15u; uint lod = (w >> LOD_SHIFT) & 3u; uint id = w >> 16; return uvec3(a, lod, id); }',
    );
    assert.match(describeUnresolved(shown), /^lod unresolved/);
  });
});
