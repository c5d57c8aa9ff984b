import assert from 'node:assert/strict';
import { format } from '../../../src/codec/catalogue';
import { type Expected, MAX_PASTED_LENGTH, readPasted, wordIn } from '../../../src/features/paste/read';

const NAMED = { mesh: 'id:uint17 bone:uint8 flags:uint7', broken: 'x:foo8' };

function values(text: string, expected?: Expected) {
  const { readings, error } = readPasted(text, NAMED, expected);
  assert.equal(error, undefined);
  return readings.map((reading) => (reading.kind === 'word' ? reading.word : reading.values));
}

/** Each text's likeliest reading is `expected`, however it is padded or ended. */
function reads(expected: bigint | number[], ...texts: string[]) {
  for (const text of texts) {
    it(`reads ${JSON.stringify(text)}`, () => {
      for (const padded of [text, ` \t${text} \r\n`, `\uFEFF${text};`, `\u00A0${text},`]) {
        assert.deepEqual(values(padded)[0], expected, JSON.stringify(padded));
      }
    });
  }
}

describe('readPasted', () => {
  describe('words', () => {
    reads(
      0xff8000ffn,
      '0xFF8000FF',
      '0Xff8000ffU',
      'ff8000ff',
      'FF8000FFu',
      "0xFF80'00FFull",
      '0xFF80_00FF_u32',
    );
    reads(
      0xff8000ffn,
      '0xFF8000FFn',
      '0xFF8000FFi',
      '0xFF8000FFlu',
      '0xFF80 00FF',
      '0FF8000FFh',
      '$FF8000FF',
      '０ｘＦＦ８０００ＦＦ',
    );
    reads(0xff8000ffn, '4286578943', '4286578943u', '4,286,578,943', '4.286.578.943', '4 286 578 943');
    reads(0xff8000ffn, '4\u202F286\u202F578\u202F943', '4’286’578’943', '4_286_578_943', '+4286578943');
    reads(0xff8000ffn, '-8388353', '−8388353', '–8,388,353', '-0x7FFF01');
    reads(
      0xff8000ffn,
      '0b11111111100000000000000011111111',
      '11111111 10000000 00000000 11111111',
      '0o37740000377',
    );
    reads(
      0xff8000ffn,
      'FF 00 80 FF',
      'ff-00-80-ff',
      'ff,00,80,ff',
      '{0xFF, 0x00, 0x80, 0xFF}',
      '0x1000: ff 00 80 ff',
    );
    reads(0xff8000ffn, '\\xff\\x00\\x80\\xff', '<Buffer ff 00 80 ff>', '0x00FF 0xFF80');
    reads(
      0xff8000ffn,
      'const uint SKY = 0xFF8000FFu',
      '#define SKY 0xFF8000FFu',
      'color: 0xff8000ff',
      '"0xFF8000FF"',
    );
    reads(
      0xff8000ffn,
      '0xFF8000FF // sky',
      '4286578943 (0xff8000ff)',
      'sky\t0xff8000ff\tunsigned int',
      '$1 = 4286578943',
    );
    reads(0x3e800000n, '3e800000');
    reads(0x40800000n, '00 00 80 40');
    reads(2n ** 64n - 1n, '18446744073709551615', '0xFFFFFFFFFFFFFFFF');
    reads(2n ** 63n, '-9223372036854775808');

    it('takes the width from the spelling', () => {
      const widths = [
        '0x3C',
        '0x3C00',
        '0x00003C00',
        '0x0000000000003C00',
        '00 3C',
        '15360',
        '-1',
        '-2147483649',
      ].map((text) => readPasted(text).readings.find((reading) => reading.kind === 'word')?.width);
      assert.deepEqual(widths, [8, 16, 32, 64, 16, 32, 32, 64]);
    });
  });

  describe('constant expressions', () => {
    reads(0xff000080n, '(0xFFu << 24) | 0x80u', '0xFF<<24|128', 'const uint A = (0xFFu << 24) | 0x80u');
    reads(0xffffffffn, '~0u', '0u - 1u');
    reads(0x100000001n, '0x100000000 | 1');
    reads(0x3f80n, 'floatBitsToUint(1.0) >> 16');
    reads([0.25], '1.0/4.0', '1/4');
    reads([0.25, 0.5], 'vec2(1.0 / 4.0, 1.0/2.0)', '1/4, 1/2');
    reads([1, 0.2, 0], 'vec3(255, 51, 0) / 255.0', 'float3(2, 0.4, 0) * .5f');
    reads(1n, '1 <= 2');
    reads([16, -3], 'ivec2(1 << 4, -(1 + 2))');
  });

  describe('two words for a double', () => {
    const one = 0x3ff0000000000000n;
    reads(one, '0x00000000, 0x3FF00000', '(0x00000000, 0x3FF00000)', '0, 0x3FF00000', '00000000 3FF00000');
    reads(one, '0x3FF00000 0x00000000', '0 1072693248', '3ff00000`00000000');
    reads(one, 'uvec2(0u, 0x3FF00000u)', 'packDouble2x32(uvec2(0u, 0x3FF00000u))', '00 00 00 00 00 00 F0 3F');

    it('keeps the order of a uvec2, whose x is the low word', () => {
      assert.deepEqual(values('uvec2(0x3FF00000u, 0u)'), [0x3ff00000n, [0x3ff00000, 0]]);
    });
  });

  describe('vectors', () => {
    const colour = [1, 0, 0.5, 1];
    reads(
      colour,
      'vec4(1, 0, 0.5, 1)',
      'vec4f(1,0,.5,1,)',
      'vec4<f32>(1., 0., 5e-1, 1.)',
      'float4(1.f, 0, .5f, 1.0h)',
    );
    reads(
      colour,
      'glm::vec4{1, 0, .5, 1}',
      'Vec4::new(1.0, 0.0, 0.5, 1.0)',
      'vec4(vec2(1, 0), 0.5, 1)',
      '1f, 0f, 0.5f, 1f',
    );
    reads(
      colour,
      '[1, 0, 0.5, 1]',
      '(1, 0, 0.5, 1)',
      '1 0 0.5 1',
      '1\t0\t0.5\t1',
      '1\n0\n0.5\n1',
      '1; 0; 0,5; 1',
      '1\t0\t0,5\t1',
    );
    reads(
      colour,
      'new Float32Array([1, 0, 0.5, 1])',
      'Float32Array(4) [1, 0, 0.5, 1]',
      'array([1., 0., .5, 1.], dtype=float32)',
    );
    reads(colour, 'let c: vec4f = vec4f(1, 0, 0.5, 1)', '(B=0.5,G=0,R=1,A=1)', '1.000 0.000 0.500 1.000');
    const pair = [0.2, 0.4];
    reads(
      pair,
      '{x=0.2 y=0.4}',
      '{ x: 0.2, y: 0.4 }',
      '{"x":0.2,"y":0.4}',
      'x=0.2 y=0.4',
      '{X=0,2 Y=0,4}',
      '{a=0.2 b=0.4}',
    );
    reads(
      pair,
      '(float2) $0 = (x = 0.2, y = 0.4)',
      '{{x = 0.2, r = 0.2, s = 0.2}, {y = 0.4, g = 0.4, t = 0.4}}',
    );
    reads(pair, '0,2; 0,4', '(0,2;0,4)', '0,2 0,4', '0,2, 0,4', '0.2,0.4');
    reads([0.5, 0.5, 0.5], 'vec3(0.5)');
    reads([1, -1, -0.5], '1 -1 −0.5', 'half3(1.0h, - 1.0h, -.5h)');
    reads(
      [NaN, Infinity, -Infinity],
      'NaN, Infinity, -Infinity',
      '{x=-nan(ind) y=inf z=-inf}',
      '1.#QNAN ∞ -1.#INF00',
    );
    reads([1234.5], '1234.5', '1,234.5', '1.234,5', '1234.5lf', '1.2345e3');
    reads([-0], '-0', '-0.0');
    reads([255, 255, 255], '255,255,255');
  });

  describe('colours', () => {
    reads([1, 0, 0x88 / 255], '#f08', '#FF0088', 'rgb(255, 0, 136)', 'RGB(255 0 136)', "color: '#ff0088'");
    reads(
      [1, 0, 0.2, 0.4],
      '#f036',
      '#ff003366',
      'rgba(255, 0, 51, 0.4)',
      'rgb(100% 0% 20% / 40%)',
      'rgba(300, -4, 51, .4)',
    );
    reads([1, 0, 0.2, 0.4], 'RGBA(1.000, 0.000, 0.200, 0.400)', 'rgba(255, 0, 51, 102)');
    reads(
      [1, 0, 128 / 255],
      'hsl(330, 100%, 50%)',
      'HSL( 330deg 100% 50% )',
      'background: hwb(330 0% 0%)',
      'new THREE.Color(0xff0080)',
      'const tint = new Color( 0xFF0080 )',
      'new THREE.Color(16711808)',
      'new THREE.Color().setHex(0xff0080)',
      "new THREE.Color('#ff0080')",
      'new THREE.Color("hsl(330, 100%, 50%)")',
    );
    reads([0, 0, 1], 'blue', 'Blue', "color: 'blue'", "new THREE.Color('blue')", 'new THREE.Color(0xff)');
    reads([1, 0, 0.5], 'new THREE.Color(1, 0, 0.5)');
    reads(0x00ff0080n, 'Color(0x00FF0080)');

    it('says when a colour is not one', () => {
      for (const text of ['hsl(330, 100%)', 'hsl(a, b, c)', "new THREE.Color('bleu')"]) {
        assert.match(readPasted(text).error!, /is not a CSS colour/, text);
      }
    });
  });

  describe('text with several readings', () => {
    const cases: [string, ...(bigint | number[])[]][] = [
      ['10000000', 10_000_000n, 0x10000000n, 0b10000000n],
      ['80000000', 0x80000000n, 80_000_000n],
      ['1,234', 1234n, [1, 234], [1.234]],
      ['1.234', [1.234], 1234n],
      ['0,5', [0.5], [0, 5]],
      ['10 20 30 40', 0x40302010n, [10, 20, 30, 40], [10 / 255, 20 / 255, 30 / 255, 40 / 255]],
      ['1e10', [1e10], 0x1e10n],
      ['-1', 0xffffffffn, [-1]],
      ['010u', 8n, 10n],
      ['0, 0x3FF00000', 0x3ff0000000000000n, 0x3ff00000n, [0, 0x3ff00000]],
      ['rgb(1, 0, 0)', [1 / 255, 0, 0], [1, 0, 0]],
      ['1/2', [0.5], 0n],
    ];
    for (const [text, ...expected] of cases) {
      it(`shows each for ${text}, under its own label`, () => {
        assert.deepEqual(values(text), expected);
        assert.equal(new Set(readPasted(text).readings.map(({ label }) => label)).size, expected.length);
      });
    }

    it('lets a field settle the base, but not overrule a prefix', () => {
      assert.deepEqual(values('10000000', 'hex'), [0x10000000n]);
      assert.deepEqual(values('3000000000', 'hex'), [0x3000000000n]);
      assert.deepEqual(values('10000000', 'decimal'), [10_000_000n]);
      assert.deepEqual(values('10000000', 'number'), [[10_000_000]]);
      assert.deepEqual(values('0x10', 'decimal'), [16n]);
      assert.deepEqual(values('1,234', 'number'), [[1234], [1.234]]);
    });
  });

  describe('a layout beside the value', () => {
    const cases = [
      ['unorm4x8 0x1FF', 'unorm4x8'],
      ['0x1FF as RGBA8Unorm', 'unorm4x8'],
      ['half2x16: 0x1FF', 'half2x16'],
      ['float16(0x1FF)', 'float16'],
      ['unpack4x8snorm(0x1FFu);', 'snorm4x8'],
      ['0x1FF rgba8unorm-srgb', 'rgba8unorm-srgb'],
      ['0x1FF b5g6r5_unorm', 'rgb565 bgr565'],
      ['0x1FF VK_FORMAT_B5G6R5_UNORM_PACK16', 'bgr565'],
      ['GL_RGBA8 + GL_BGRA 0x1FF', 'bgra8unorm'],
      ['0x1FF half', 'half2x16 float16 half4x16'],
      ['0x1FF bf', 'bfloat16'],
      ['mesh 0x1FF', 'mesh'],
      ['const uint A = 0x1FFu; // @bits rg11b10ufloat', 'rg11b10ufloat'],
      ['/* @bits mesh */ 0x1FF', 'mesh'],
      ['x:snorm10 _:2 höhe:unorm8*2-1 0x1FF', 'x,höhe'],
      ['0x1FF x: snorm10, y: unorm10 * 2 - 1', 'x,y'],
    ];
    for (const [text, expected] of cases) {
      it(`finds ${expected} in ${text}`, () => {
        const { layouts } = readPasted(text, NAMED);
        assert.equal(
          layouts.map(({ id, fields }) => id ?? fields.map(({ name }) => name).join()).join(' '),
          expected,
        );
        assert.deepEqual(values(text), [0x1ffn]);
      });
    }

    it('gives a layout alone, and nothing for blank text', () => {
      assert.deepEqual(readPasted('half2x16'), { layouts: [format('half2x16')], readings: [] });
      assert.deepEqual(readPasted(' \n'), { layouts: [], readings: [] });
    });
  });

  describe('text that it cannot read', () => {
    const cases: [string, RegExp][] = [
      ['0x', /digits after 0x/],
      ['0xFG', /"G" is not a hex digit/],
      ['0x1FFFFFFFFFFFFFFFF', /more than 64 bits/],
      ['18446744073709551616', /more than 64 bits/],
      ['-9223372036854775809', /more than 64 bits/],
      ['00 00 00 00 00 00 F0 3F 00', /more than 64 bits/],
      ['vec4(1, 0, 0)', /vec4 takes 4 components, not 3/],
      ['vec4(1, 0, 0', /closing bracket is missing/],
      ['vec4(1,,0,1)', /component is missing/],
      ['vec2(1, red)', /"red" is not a number/],
      ['{x=1 y=2 z=3 ...}', /cut short/],
      ['#ff008', /3, 4, 6 or 8 hex digits/],
      ['rgb(1, 2)', /3 or 4 numbers/],
      ['2²', /not a number/],
      ['1.2.3', /not a number/],
      ['--1', /no value/],
      ['0377 | 1', /octal/],
      ['0xFF nonsense', /"nonsense"/],
      ['0xFF x:snrom10', /"snrom" is not a kind/],
      ['0xFF broken', /"broken" of shaderBits.layouts/],
      ['constructor', /"constructor" is not a number/],
      ['1 '.repeat(MAX_PASTED_LENGTH), /over 2000 characters/],
    ];
    for (const [text, message] of cases) {
      it(`says what is wrong with ${text.slice(0, 30)}`, () => {
        const { error, readings } = readPasted(text, NAMED);
        assert.match(error ?? '', message);
        assert.deepEqual(readings, []);
      });
    }
  });
});

describe('wordIn', () => {
  function packed(text: string) {
    const { readings, layouts } = readPasted(text, NAMED);
    const result = wordIn(readings.find(({ label }) => label === 'number') ?? readings[0], layouts[0]);
    return 'error' in result ? result.error : result.word;
  }

  it("stores a colour's bytes as they are, sRGB or not", () => {
    assert.equal(packed('#ff0080 unorm4x8'), 0xff8000ffn);
    assert.equal(packed('#ff0080 rgba8unorm-srgb'), 0xff8000ffn);
    assert.equal(packed('#ff0080 uint4x8'), 0xff8000ffn);
    assert.equal(packed('#ff0080ff rgb24'), 0xff0080n);
  });

  it('takes a vector as linear light', () => {
    assert.equal(packed('0.5 0 0 1 rgba8unorm-srgb'), 0xff0000bcn);
  });

  it("matches a debugger's names to the fields", () => {
    assert.equal(packed('{flags=1 id=5 bone=3} mesh'), (1n << 25n) | (3n << 17n) | 5n);
  });

  it('narrows a negative word, and keeps all 64 bits of a component', () => {
    assert.equal(packed('-0x2 float16'), 0xfffen);
    assert.equal(packed('[18446744073709551613] x:uint64'), 2n ** 64n - 3n);
  });

  it('says why a value does not fit', () => {
    assert.equal(packed('0x10000 float16'), 'The value does not fit in 16 bits.');
    assert.equal(packed('#ff008080 rgb24'), 'rgb24 takes (r, g, b), not 4 values.');
  });
});
