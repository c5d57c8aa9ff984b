import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { FORMATS_PAGE, withCurrentTables } from '../../../scripts/lib/formatTables';
import { builtins } from '../../../src/codec/builtins';
import { findFormats, formats, matchFormat } from '../../../src/codec/catalogue';
import { layoutOf } from './samples';

const ids = (name: string) => findFormats(name).map(({ id }) => id);

describe('catalogue', () => {
  it('finds each format by its id and by each of its names, in any case', () => {
    for (const { id, names } of formats()) {
      for (const name of [id, ...Object.values(names).flat()]) {
        for (const spelling of [name, name.toLowerCase(), name.toUpperCase()])
          assert.deepEqual(ids(spelling), [id], name);
      }
    }
  });

  it("has the bit order that each name spells out, by its API's rule", () => {
    let checked = 0;
    for (const { id, names, fields } of formats()) {
      const upward = fields.toSorted((a, b) => a.offset - b.offset);
      const channels = upward.map(
        ({ name, width }) => `${'RGBA'['xyzw'.indexOf(name)] ?? name[0].toUpperCase()}${width}`,
      );
      for (const name of [...names.Vulkan, ...names.DXGI]) {
        const spelled = name.split('_')[2].match(/[A-Z]\d+/g)!;
        const expected = name.includes('_PACK') ? spelled.reverse() : spelled;
        assert.deepEqual(id === 'depth24stencil8' ? channels.slice(0, 1) : channels, expected, name);
        checked++;
      }
      for (const name of names.GL.filter((candidate) => /_(INT|SHORT)_/.test(candidate))) {
        const widths = name.match(/\d+/g)!.map(Number);
        assert.deepEqual(
          upward.map(({ width }) => width),
          widths.reverse(),
          name,
        );
        // A type holds its pixel format's first component in its high bits, or with _REV in its low ones.
        const order = channels.map(([letter]) => letter);
        const first = (name.includes('_REV') ? order : order.toReversed()).join('');
        if (order.includes('A')) assert.equal(first, name.split(' + GL_')[1] ?? 'RGBA', name);
        checked++;
      }
    }
    assert.ok(checked > 70);
  });

  it('takes names as people shorten them', () => {
    const cases = {
      rgba8unorm: 'unorm4x8',
      R8G8B8A8_UNORM: 'unorm4x8',
      'gl.RGBA8': 'unorm4x8',
      rg16float: 'half2x16',
      R11G11B10_FLOAT: 'rg11b10ufloat',
      b10g11r11_ufloat: 'rg11b10ufloat',
      A2R10G10B10_UNORM_PACK32: 'bgr10a2unorm',
      'GL_BGRA, GL_RGB10_A2': 'bgr10a2unorm',
      'GL_BGRA, GL_UNSIGNED_SHORT_1_5_5_5_REV': 'argb1555',
      'gl.RGBA, gl.UNSIGNED_SHORT_4_4_4_4': 'rgba4444',
      'GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV': 'rgb9e5ufloat',
      GL_UNSIGNED_INT_2_10_10_10_REV: 'rgb10a2unorm',
      DXGI_FORMAT_A4B4G4R4_UNORM: 'rgba4444',
      'MTLPixelFormat.bgra8Unorm_srgb': 'bgra8unorm-srgb',
      B5G6R5Unorm: 'rgb565',
      DXGI_FORMAT_B5G6R5_UNORM: 'rgb565',
      VK_FORMAT_B5G6R5_UNORM: 'bgr565',
      B5G6R5_UNORM_PACK16: 'bgr565',
      D24_UNORM_S8_UINT: 'depth24stencil8',
      GL_DEPTH24_STENCIL8: 'stencil8depth24',
    };
    for (const [name, id] of Object.entries(cases)) assert.deepEqual(ids(name), [id], name);
  });

  it('gives both layouts where a name does not settle the order', () => {
    assert.deepEqual(ids('B5G6R5_UNORM'), ['rgb565', 'bgr565']);
    assert.deepEqual(ids('A4B4G4R4_UNORM'), ['rgba4444', 'abgr4444']);
    assert.deepEqual(ids('GL_UNSIGNED_INT_8_8_8_8_REV'), ['unorm4x8', 'bgra8unorm']);
    assert.deepEqual(ids('UNSIGNED_SHORT_1_5_5_5_REV'), ['argb1555', 'abgr1555']);
    assert.deepEqual(ids('GL_UNSIGNED_SHORT_4_4_4_4_REV'), ['argb4444', 'abgr4444']);
    for (const name of ['depth24plus-stencil8', 'VK_FORMAT_D24_UNORM_S8_UINT', 'Depth24Unorm_Stencil8']) {
      assert.deepEqual(ids(name), ['depth24stencil8', 'stencil8depth24']);
    }
  });

  it("does not answer one API's name with another's order", () => {
    for (const name of [
      'VK_FORMAT_B5G5R5A1_UNORM_PACK16',
      'B4G4R4A4_UNORM_PACK16',
      'DXGI_FORMAT_R5G6B5_UNORM',
      '',
      'constructor',
    ]) {
      assert.deepEqual(ids(name), [], name);
    }
  });

  it('matches on kinds, scales and component order, and not on names', () => {
    for (const entry of formats()) assert.equal(matchFormat({ ...entry, id: undefined }), entry);
    const match = (text: string) => matchFormat(layoutOf(text))?.id;
    assert.equal(match('p:unorm8 q:unorm8 s:unorm8 t:unorm8'), 'unorm4x8');
    assert.equal(match('z:unorm8 y:unorm8 x:unorm8 w:unorm8'), 'bgra8unorm');
    assert.equal(match('b:unorm8 g:unorm8 r:unorm8'), 'rgb24');
    assert.equal(match('u:snorm16 v:snorm16'), 'snorm2x16');
    for (const text of [
      'x:unorm16*2-1 y:unorm16*2-1',
      'y:unorm16 x:unorm16',
      'r:uint9 g:uint9 b:uint9 e:uint5',
      'x:float16 _:16',
    ]) {
      assert.equal(match(text), undefined, text);
    }
  });

  it('holds the layout of every built-in', () => {
    for (const { layout } of builtins()) assert.ok(layoutOf(layout).fields.length > 0);
  });

  it('is what docs/formats.md shows', async () => {
    const page = readFileSync(FORMATS_PAGE, 'utf8').replaceAll('\r', '');
    assert.equal(page, await withCurrentTables(page), 'Run `npx tsx scripts/formats-doc.ts`.');
    for (const { id } of formats()) assert.ok(page.includes(`| \`${id}\``), id);
  });
});
