import assert from 'node:assert/strict';
import { edited } from '../../../src/analysis/document';
import { checkedWorkspace, hoverIn } from '../workspace/memory';

type Files = Record<string, string>;

async function warnings(files: Files, kind = 'constant-mismatch') {
  const { problems } = await checkedWorkspace(files);
  return problems.filter(({ code }) => code === kind);
}

/** Each source has `«right|wrong»` where a slip is planted. */
function versions(files: Files) {
  return ['$1', '$2'].map((side) =>
    Object.fromEntries(
      Object.entries(files).map(([name, text]) => [name, text.replace(/«(.*?)\|(.*?)»/g, side)]),
    ),
  );
}

const HOST =
  'enum SpriteFlags {\n  SPRITE_FLIP = 1 << 0,\n  SPRITE_OUTLINE = 1 << 1,\n  SPRITE_SNAP = 1 << 2,\n  SPRITE_GHOST = 1 << 3,\n};\n';
const SHADER =
  '#define SPRITE_FLIP (1u << 0)\n#define SPRITE_SNAP (1u << 1)\n#define SPRITE_GHOST (1u << 2)\n';
const SOUND = SHADER.replace('<< 2', '<< 3').replace('<< 1', '<< 2');

describe('constant-mismatch', () => {
  const SLIPS: [string, Files][] = [
    [
      'a TypeScript enum and WGSL',
      {
        'src/light.ts': 'export enum LightType { Point, Spot, Sun }',
        'shaders/light.wgsl':
          'const LIGHT_POINT = 0u;\nconst LIGHT_SPOT = «1|2»u;\nconst LIGHT_SUN = «2|1»u;',
      },
    ],
    [
      'an enum that has gained a member',
      {
        'a.h': 'enum class BlendMode : uint8_t { Opaque, «|Cutout, »Alpha, Add, Count };',
        'a.hlsl':
          'static const uint BLEND_OPAQUE = 0;\nstatic const uint BLEND_ALPHA = 1;\nstatic const uint BLEND_ADD = 2;',
      },
    ],
    [
      'a frozen object and a shader in the same file',
      {
        'a.js':
          'const MaterialFlags = Object.freeze({ wet: 1, thin: 2, lit: «4|8» });\nconst code = /* wgsl */ `const MAT_WET = 1u; const MAT_THIN = 2u; const MAT_LIT = 4u;`;',
      },
    ],
    [
      'static members',
      {
        'a.ts':
          'class Mesh {\n static readonly FLAG_SKINNED = 1 << 0;\n static readonly FLAG_MORPHED = 1 << «1|2»;\n}',
        'a.glsl': 'const uint FLAG_SKINNED = 0x1u;\nconst uint FLAG_MORPHED = 0x2u;',
      },
    ],
    [
      'names in other letter case',
      {
        'a.h': 'enum SurfaceBits : uint32_t { kTwoSided = 1u << 0, kWindy = 1u << 1, kFrosted = 1u << 4 };',
        'a.metal':
          'constant uint TWO_SIDED_BIT = 1u << 0;\nconstant uint WINDY_BIT = 1u << 1;\nconstant uint FROSTED_BIT = 1u << «4|5»;',
      },
    ],
    [
      'names with no prefix',
      {
        'a.ts': 'export const WET = 1, THIN = 2, LIT = 4;',
        'a.wgsl': 'const LIT = «4|2»u; const WET = 1u; const THIN = «2|4»u;',
      },
    ],
    [
      'enums of one name',
      {
        'a.h': 'namespace gfx { enum class Mode { Flat, Smooth, Count }; }',
        'a.slang': 'enum Mode { «Flat, Smooth|Smooth, Flat» }',
      },
    ],
    [
      'an enum written in floats',
      {
        'a.js': 'export const LIGHT = { point: 0, spot: 1, sun: 2 };',
        'a.glsl': 'const float LIGHT_POINT = 0.0, LIGHT_SPOT = «1|2».0, LIGHT_SUN = «2|1».0;',
      },
    ],
    ['a lone flag', { 'a.ts': 'export const CULLED = 1 << 3;', 'a.wgsl': 'const CULLED = 1u << «3|4»u;' }],
    [
      'a lone shift',
      { 'a.ts': 'export const MATERIAL_SHIFT = «20|18»;', 'a.wgsl': 'const MATERIAL_SHIFT: u32 = 20u;' },
    ],
    [
      'a mask beside its shift',
      {
        'a.cpp': 'constexpr uint32_t kIdMask = «0xFFFFF|0x3FFFF»;\nconstexpr uint32_t kLodShift = 20;',
        'a.slang': '#define ID_MASK 0xFFFFFu\n#define LOD_SHIFT 20',
      },
    ],
    [
      'a shader that declares few of the flags',
      { 'a.h': HOST, 'a.frag': '#define SPRITE_SNAP 4u\n#define SPRITE_GHOST «8|16»u' },
    ],
    [
      'a top bit that is negative in the host',
      {
        'a.js': 'export const NODE_LEAF = 1 << «31|30», NODE_DIRTY = 1 << 0;',
        'a.glsl': 'const uint NODE_LEAF = 0x80000000u, NODE_DIRTY = 1u;',
      },
    ],
    [
      'sets of unlike names on one member',
      {
        'a.cpp':
          'enum { OPT_WET = 1, OPT_THIN = «2|4» };\nstruct Draw { unsigned bits; };\nvoid f(Draw& d) { d.bits |= OPT_THIN; }',
        'a.hlsl':
          'static const uint SURF_WET = 1, SURF_THIN = 2;\nstruct Draw { uint bits; };\nbool f(Draw d) { return d.bits & SURF_THIN; }',
      },
    ],
    [
      'copies in two shader languages',
      {
        'a.glsl': 'const int FOG_NONE = 0, FOG_LINEAR = 1, FOG_EXP = «2|3»;',
        'a.wgsl': 'const FOG_NONE = 0; const FOG_LINEAR = 1; const FOG_EXP = 2;',
      },
    ],
    [
      'a pairing that a comment declares',
      {
        'a.ts': '// @bits-pair TONE in a.wgsl\nenum Curve { Aces, Film }',
        'a.wgsl': 'const TONE_ACES = «0|1»u;\nconst TONE_FILM = «1|0»u;',
      },
    ],
  ];
  for (const [what, files] of SLIPS) {
    it(`finds a slip in ${what}, on both ends`, async () => {
      const [right, wrong] = versions(files);
      const sound = await checkedWorkspace(right);
      assert.deepEqual(sound.problems, []);
      assert.ok(sound.links.filter(({ title }) => / agrees?$/.test(title)).length >= 2);
      const found = await warnings(wrong);
      assert.deepEqual(new Set(found.map(({ file }) => file)), new Set(Object.keys(files)));
      for (const { related, start } of found)
        assert.ok(
          found.some((other) => other.start !== start && other.start.line === related[0].place.from.line),
        );
    });
  }

  const UNRELATED: [string, Files][] = [
    [
      'samples that each have their own',
      { 'one/a.h': HOST, 'one/a.frag': SOUND, 'two/a.h': SHADER, 'two/a.frag': SHADER },
    ],
    ['a sample that has only one end', { 'one/a.h': HOST, 'one/a.frag': SOUND, 'two/a.frag': SHADER }],
    [
      'samples in two trees',
      {
        'samples/fog/a.h': HOST,
        'shaders/fog/a.frag': SOUND,
        'samples/rain/a.h': SHADER,
        'shaders/rain/a.frag': SHADER,
      },
    ],
    [
      'two samples’ shared headers',
      {
        'one/a.h': SOUND,
        'one/a.cpp': '#include "a.h"',
        'one/a.frag': '#include "a.h"',
        'two/a.h': SHADER,
        'two/a.cpp': '#include "a.h"',
        'two/a.frag': '#include "a.h"',
      },
    ],
    ['two hosts', { 'a.h': HOST, 'b.h': SHADER, 'a.glsl': '' }],
    [
      'sets that share half of their names or fewer',
      {
        'a.h': 'enum { DEBUG_NONE, DEBUG_DEPTH, DEBUG_TILES, DEBUG_LIGHTS };',
        'a.glsl': 'const int DEBUG_NONE = 0, DEBUG_NORMAL = 1, DEBUG_UV = 2, DEBUG_DEPTH = 3;',
      },
    ],
    [
      'other things with the same members',
      {
        'a.h': 'enum class Quality { Low, Medium, High };',
        'a.glsl': '#define WIND_LOW 1\n#define WIND_MEDIUM 2\n#define WIND_HIGH 3',
      },
    ],
    [
      'other fields’ masks',
      {
        'a.h': '#define ID_BITS 8\n#define ID_MASK 0xFF\n#define ID_SHIFT 0',
        'a.glsl': '#define LOD_BITS 8\n#define LOD_MASK 0xFF\n#define LOD_SHIFT 8',
      },
    ],
    [
      'sizes',
      {
        'a.ts': 'const MAX_LIGHTS = 8, MAX_BONES = 4, TILE_SIZE = 16;',
        'a.wgsl': 'const MAX_LIGHTS = 16; const MAX_BONES = 8; const TILE_SIZE = 8;',
      },
    ],
    [
      'bits’ numbers and their masks',
      {
        'a.ts': 'enum Layer { Sky, Water, Grass }',
        'a.wgsl': 'const LAYER_SKY_BIT = 1u; const LAYER_WATER_BIT = 2u; const LAYER_GRASS_BIT = 4u;',
      },
    ],
    [
      'codes, and the same in place',
      {
        'a.ts': 'enum Alpha { Opaque, Mask, Blend }',
        'a.wgsl':
          'const ALPHA_OPAQUE = 0u << 29u; const ALPHA_MASK = 1u << 29u; const ALPHA_BLEND = 2u << 29u;',
      },
    ],
    [
      'a combination of more flags on one side',
      {
        'a.h': HOST.replace('};', 'SPRITE_ALL = SPRITE_FLIP | SPRITE_OUTLINE };'),
        'a.frag': `${SOUND}#define SPRITE_ALL (SPRITE_FLIP | SPRITE_SNAP)`,
      },
    ],
    [
      'a shader with its own values for a few of many names',
      {
        'a.h': 'enum { SLOT_A, SLOT_B, SLOT_C, SLOT_MESH, SLOT_PAYLOAD };',
        'a.comp': '#define SLOT_MESH 0\n#define SLOT_PAYLOAD 1',
      },
    ],
    [
      'modes that the shader gets as flags',
      {
        'a.h': 'enum class Tonemap { Reinhard, ACES, Uchimura };',
        'a.hlsl':
          'enum { TONEMAP_FLAG_DITHER = 1 << 0, TONEMAP_FLAG_ACES = 1 << 1, TONEMAP_FLAG_UCHIMURA = 1 << 3 };',
      },
    ],
    [
      'switches',
      {
        'a.h': '#define USE_FOG 0\n#define USE_SHADOWS 1',
        'a.glsl': '#define USE_FOG 1\n#define USE_SHADOWS 0',
      },
    ],
    [
      'a set that the host translates',
      {
        'a.h': 'enum class FormatType { Unknown, Float, Unorm, Srgb, Snorm, Uint, Sint };',
        'a.slang':
          '#define FORMAT_TYPE_UNKNOWN 0\n#define FORMAT_TYPE_FLOAT 1\n#define FORMAT_TYPE_SINT 2\n#define FORMAT_TYPE_UINT 3',
      },
    ],
    ['a default', { 'a.h': '#define ID_SHIFT 8', 'a.glsl': '#ifndef ID_SHIFT\n#define ID_SHIFT 4\n#endif' }],
    [
      'values that depend on an #if',
      {
        'a.h': '#define LOD_SHIFT 8',
        'a.glsl': '#ifdef WIDE\n#define LOD_SHIFT 4\n#else\n#define LOD_SHIFT 8\n#endif',
      },
    ],
    [
      'shaders with modes of their own',
      {
        'a.frag': 'const int VIEW_LIT = 0, VIEW_NORMAL = 1, VIEW_UV = 2;',
        'b.frag': 'const int VIEW_LIT = 0, VIEW_NORMAL = 1, VIEW_DEPTH = 2, VIEW_UV = 3;',
      },
    ],
    ['a pairing that a comment rejects', { 'a.h': `// @bits-unpair\n${HOST}`, 'a.frag': SHADER }],
  ];
  for (const [what, files] of UNRELATED)
    it(`is quiet on ${what}`, async () => assert.deepEqual(await warnings(files), []));

  it('says what the value means at the other end, and counts in the lens', async () => {
    const { problems, links } = await checkedWorkspace({ 'a.h': HOST, 'a.frag': SHADER });
    assert.equal(problems.at(-1).message, 'SPRITE_GHOST is 4 here and 8 in a.h, where 4 is SPRITE_SNAP.');
    assert.deepEqual(
      links.map(({ title, place }) => `${place.from.line} ${title}`),
      ['1 Also SPRITE in a.frag · 2 of 3 values differ', '1 Also SpriteFlags in a.h · 2 of 3 values differ'],
    );
  });

  async function fixed(files: Files, name: string) {
    const { analysis } = await hoverIn({ ...files, [name]: `§${files[name]}` });
    return analysis.repairs(analysis.faults()[0]).map(({ edits }) => edited(files[name], edits));
  }

  it('mends the end whose values can change, in the way that they are written', async () => {
    const files = { 'a.h': HOST, 'a.frag': SHADER };
    assert.deepEqual(await fixed(files, 'a.frag'), [SOUND]);
    assert.deepEqual(await fixed(files, 'a.h'), []);
    assert.deepEqual(
      await fixed({ 'a.h': '#define LOD_MASK 0x3F', 'a.glsl': 'const uint LOD_MASK = 0x001Fu;' }, 'a.glsl'),
      ['const uint LOD_MASK = 0x003Fu;'],
    );
  });

  it('does not mend the end that another agrees with', async () => {
    const files = {
      'a.h': '#define LOD_SHIFT 8',
      'a.frag': '#define LOD_SHIFT 8',
      'b.frag': '#define LOD_SHIFT 9',
    };
    assert.deepEqual(
      [await fixed(files, 'a.h'), await fixed(files, 'b.frag')],
      [[], ['#define LOD_SHIFT 8']],
    );
  });
});

describe('overlapping-fields among declared constants', () => {
  const SLIPS: [string, Files, RegExp][] = [
    [
      'two flags on one bit',
      { 'a.wgsl': 'const M_WET = 1u << 0u;\nconst M_THIN = 1u << 1u;\nconst M_LIT = 1u << «2|1»u;' },
      /M_LIT and M_THIN are both bit 1, so 0x2/,
    ],
    [
      'an enum’s flags',
      {
        'a.ts': 'export enum Flags { None = 0, Wet = 0x1, Thin = 0x2, Lit = 0x4, Far = 0x8, Big = 0x«10|8» }',
      },
      /Big and Far are both bit 3/,
    ],
    [
      'two flags that one word is tested for',
      {
        'a.glsl':
          'const uint WET = 4u;\n\nconst uint THIN = «8|4»u;\nuniform uint f;\nbool a() { return (f & WET) != 0u; }\nbool b() { return (f & THIN) != 0u; }',
      },
      /THIN and WET are both bit 2/,
    ],
    [
      'a flag inside a mask',
      {
        'a.hlsl':
          'enum Bits { kTwoSided = 1 << 0, kWindy = 1 << 1, kBlendMask = 3 << 2, kFrosted = 1 << «4|3» };',
      },
      /kFrosted \(bit 3\) lies inside kBlendMask \(bits 2–3\), so 2 in that field/,
    ],
    [
      'a flag inside a field that is read elsewhere',
      {
        'a.hlsl':
          'static const uint WINDY_BIT = 1u << 1;\nstatic const uint FROSTED_BIT = 1u << «4|3»;\ncbuffer Draw { uint bits; };\nuint blend() { return (bits >> 2) & 3u; }\nbool frosted() { return (bits & FROSTED_BIT) != 0; }',
      },
      /FROSTED_BIT \(bit 3\) lies inside a field \(bits 2–3\)/,
    ],
  ];
  for (const [what, files, message] of SLIPS) {
    it(`finds ${what}`, async () => {
      const [right, wrong] = await Promise.all(
        versions(files).map((each) => warnings(each, 'overlapping-fields')),
      );
      assert.deepEqual([right, wrong.length], [[], 1]);
      assert.match(wrong[0].message, message);
    });
  }

  const FLAGS = 'F_WET = 1 << 0, F_THIN = 1 << 1, F_LIT = 1 << 2';
  const SOUND_SETS = {
    'an alias': `${FLAGS}, F_DAMP = F_WET`,
    'an alias by its name': `${FLAGS}, F_LIT_KHR = 1 << 2`,
    'an alias by its comment': `${FLAGS},\n F_DAMP = 1 << 0 // deprecated\n`,
    'a default': `${FLAGS}, F_DEFAULT = 1 << 2`,
    'combined flags': `${FLAGS}, F_BOTH = F_WET | F_THIN, F_SURFACE_MASK = 0x3, F_ALL = 0xFF`,
    'a field’s values': `${FLAGS}, F_MODE_MASK = 3 << 3, F_MODE_A = 0 << 3, F_MODE_B = 1 << 3, F_MODE_C = 2 << 3`,
    'a shift': `${FLAGS}, F_MODE_SHIFT = 4`,
    'an enum': 'A = 1, B = 2, C = 3, D = 2',
    'a second set of one flag': `${FLAGS}, F_HINT_NONE = 0, F_HINT_OFTEN = 1 << 0`,
    'tuning values beside a flag':
      'S_PERIOD = 8, S_SEEN_BIT = 1 << 17, S_BUDGET = 8192, S_BOOST = 64, S_CAP = 64',
    'an alias after the combinations': `${FLAGS}, F_BOTH = F_WET | F_THIN, F_SHEER = 1 << 1`,
    indexes: 'U = 0, V = 1, X = 0, Y = 1, Z = 2',
    'two sets in one enum': `${FLAGS}, G_BIG = 1 << 0, G_FAR = 1 << 1`,
  };
  for (const [what, members] of Object.entries(SOUND_SETS))
    it(`is quiet on ${what}`, async () =>
      assert.deepEqual(await warnings({ 'a.hlsl': `enum E { ${members} };` }, 'overlapping-fields'), []));
});
