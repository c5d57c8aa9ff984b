import assert from 'node:assert/strict';
import { formats } from '../../../src/codec/catalogue';
import { convert } from '../../../src/features/converter/rows';
import { sourceOf } from '../../../src/features/converter/source';
import type { Language } from '../../../src/syntax/language';

const ids = (text: string, named?: Record<string, string>) =>
  convert(text, named).rows.map(({ layout }) => layout.id);
const row = (text: string, id: string) => convert(text).rows.find(({ layout }) => layout.id === id)!;

describe('the converter', () => {
  it("lists a word's readings", () => {
    assert.equal(row('0xFF8000FF', 'unorm4x8').text, '(1, 0, 0.5019608, 1)');
    assert.equal(row('0xFF8000FF', 'bgra8unorm').text, '(0.5019608, 0, 1, 1)');
    assert.equal(row('0xFF8000FF', 'uint32').text, '4286578943');
    assert.equal(row('0xFF8000FF', 'sint32').text, '-8388353');
    assert.equal(row('0x702003C0', 'rg11b10ufloat').text, '(1, 2, 0.5)');
  });

  it("lists a vector's packed words", () => {
    assert.equal(row('vec4(1, 0, 0.5, 1)', 'unorm4x8').text, '0xFF8000FF');
    assert.equal(row('1, 0, -1, 0', 'snorm4x8').text, '0x0081007F');
    assert.equal(row('1.0', 'float64').text, '0x3FF0000000000000');
    assert.match(row('1.0', 'float64').description, /\(0x00000000, 0x3FF00000\)/);
  });

  it('has one row for each format that fits, named in its label', () => {
    const { rows } = convert('0x0000000000000001');
    for (const { id } of formats()) {
      assert.equal(rows.filter(({ label }) => label.split(/\s/)[0] === id).length, 1, id);
    }
    assert.ok(!ids('0xFF8000FF').some((id) => id === 'float16' || id === 'float64' || id === 'rgb24'));
  });

  it('keeps unorm4x8 in the first five', () => {
    for (const text of [
      '0xFF',
      '0x3C00',
      '0xe67e22',
      '0x3F800000',
      '7',
      '10000000',
      '-1',
      '#f08',
      '1,234',
      '9 -9 900 9',
    ]) {
      assert.ok(ids(text).slice(0, 5).includes('unorm4x8'), text);
    }
  });

  it('puts the likeliest format first', () => {
    const texts = [
      '0xFF8000FF',
      '0x3C00',
      '15360',
      '0xe67e22',
      '0x3F800000',
      '0x3FF0000000000000',
      '0.5',
      '255, 0, 128, 255',
    ];
    assert.deepEqual(
      texts.map((text) => ids(text)[0]),
      ['unorm4x8', 'float16', 'float16', 'rgb24', 'float32', 'float64', 'float32', 'uint4x8'],
    );
  });

  it('shows every reading at the top, labelled', () => {
    const { title, rows } = convert('10 20 30 40');
    assert.equal(
      title,
      'Read as bytes, little-endian (0x40302010) · or vector (10, 20, 30, 40) · or colour, 0–255',
    );
    const labels = rows.slice(0, 6).map(({ description }) => description.split(' · ')[0]);
    assert.deepEqual([...new Set(labels)], ['as bytes, little-endian', 'as vector', 'as colour, 0–255']);
  });

  it('narrows to a name, and shows both layouts of a shared one with their bits and swatches', () => {
    assert.deepEqual(ids('0xFF8000FF snorm4x8'), ['snorm4x8']);
    const [high, low] = convert('0xF800 B5G6R5_UNORM').rows;
    assert.deepEqual(
      [high.colour, low.colour],
      [
        [1, 0, 0, 1],
        [0, 0, 1, 1],
      ],
    );
    assert.equal(high.description, 'b 0–4 · g 5–10 · r 11–15');
    assert.match(high.detail!, /DXGI_FORMAT_B5G6R5_UNORM/);
    assert.match(low.detail!, /VK_FORMAT_B5G6R5_UNORM_PACK16/);
  });

  it("lists the user's layouts, and passes over broken ones", () => {
    const named = { mesh: 'id:uint17 bone:uint15', broken: 'x:foo', albedo: 'unorm4x8' };
    assert.deepEqual(
      ids('0xFF8000FF', named).filter((id) => /mesh|broken|albedo|^unorm4x8/.test(id!)),
      ['unorm4x8', 'mesh', 'albedo'],
    );
  });

  it('adds a line only for a tie, an overflow or the spare snorm code', () => {
    assert.equal(row('1, 0, 0.5, 1', 'unorm4x8').detail, undefined);
    assert.equal(row('-0.5, 0, 0, 0', 'snorm4x8').text, '0x000000C0');
    assert.match(row('-0.5, 0, 0, 0', 'snorm4x8').detail!, /tie.*0x000000C1/);
    assert.match(row('70000.0', 'float16').detail!, /overflow.*0x7BFF/);
    assert.match(row('0x00000080', 'snorm4x8').detail!, /0x80 and 0x81 both give -1/);
    assert.match(convert('0x80 x:snorm8*2+5').rows[0].detail!, /0x80 and 0x81 both give 3;/);
  });

  it('says when a value was clamped or rounded to an integer', () => {
    assert.match(row('vec4(2, 0, 0, 1)', 'unorm4x8').description, /^clamped/);
    assert.match(row('vec3(-1, 0, 0)', 'rg11b10ufloat').description, /^clamped/);
    assert.match(row('vec4(0.5)', 'uint4x8').description, /^rounded/);
    assert.doesNotMatch(row('vec4(0.3)', 'unorm4x8').description, /clamped|rounded/);
  });

  it("finds a float format by its type's name", () => {
    assert.deepEqual(ids('0.5 half'), ['float16']);
    assert.deepEqual(ids('0.5 f32'), ['float32']);
    assert.deepEqual(ids('0x3FE0000000000000 double'), ['float64']);
  });

  it('does not lead with a web colour for a negative word', () => {
    assert.equal(ids('-1')[0], 'unorm4x8');
  });

  it('says why there are no rows', () => {
    assert.match(convert('1 2 3 4 5').error!, /No format has that many components/);
    assert.match(convert('0.5 0.5 unorm4x8').error!, /unorm4x8 takes \(r, g, b, a\), not 2 values/);
    assert.deepEqual(convert(''), { title: '', rows: [], error: undefined });
  });
});

describe('a row as source', () => {
  const LANGUAGES: Language[] = ['glsl', 'wgsl', 'hlsl', 'metal', 'cpp', 'script'];
  const cases: Record<string, (string | undefined)[]> = {
    '#ff0080 unorm4x8': [
      '0xFF8000FFu',
      '0xFF8000FFu',
      '0xFF8000FFu',
      '0xFF8000FFu',
      '0xFF8000FFu',
      '0xFF8000FF',
    ],
    '1.0 float64': [
      'uvec2(0x00000000u, 0x3FF00000u)',
      'vec2u(0x00000000u, 0x3FF00000u)',
      'uint2(0x00000000u, 0x3FF00000u)',
      '0x3FF0000000000000ul',
      '0x3FF0000000000000ull',
      '0x3FF0000000000000n',
    ],
    '0xB8003C00 half2x16': [
      'vec2(1.0, -0.5)',
      'vec2f(1.0, -0.5)',
      'float2(1.0, -0.5)',
      'float2(1.0f, -0.5f)',
      '{1.0f, -0.5f}',
      '[1, -0.5]',
    ],
    '0xFFFF0001 uint2x16': [
      'uvec2(1u, 65535u)',
      'vec2u(1u, 65535u)',
      'uint2(1u, 65535u)',
      'uint2(1u, 65535u)',
      '{1u, 65535u}',
      '[1, 65535]',
    ],
    '0xFFFF0001 sint2x16': [
      'ivec2(1, -1)',
      'vec2i(1, -1)',
      'int2(1, -1)',
      'int2(1, -1)',
      '{1, -1}',
      '[1, -1]',
    ],
    '0x3FF0000000000000 float64': ['1.0lf', '1.0', '1.0L', '1.0', '1.0', '1'],
    '0x20000000000001 x:uint64': [
      '9007199254740993ul',
      '9007199254740993',
      '9007199254740993ull',
      '9007199254740993ul',
      '9007199254740993ull',
      '9007199254740993n',
    ],
    '0xFFFFFFFF00000000 x:sint64': [
      '-4294967296l',
      '-4294967296',
      '-4294967296ll',
      '-4294967296l',
      '-4294967296ll',
      '-4294967296n',
    ],
    '0xFC00 float16': [
      'uintBitsToFloat(0xFF800000u)',
      undefined,
      'asfloat(0xFF800000u)',
      '-INFINITY',
      '-INFINITY',
      '-Infinity',
    ],
  };
  for (const [text, expected] of Object.entries(cases)) {
    it(`spells ${text} in each language`, () => {
      const [{ choice }] = convert(text).rows;
      assert.deepEqual(
        LANGUAGES.map((language) => sourceOf(choice!, language)),
        expected,
      );
    });
  }
});
