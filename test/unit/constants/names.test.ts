import assert from 'node:assert/strict';
import { printFields } from '../../../src/codec/layoutText';
import { hoverText } from '../../../src/features/hover/hover';
import { describeForInspector } from '../../../src/features/inspectFinding';
import { hoverIn } from '../workspace/memory';

async function hovered(files) {
  const { finding } = await hoverIn(files);
  const text = finding ? hoverText(finding, { source: '', inspectLink: '', lineOf: () => 1 }) : '';
  return { finding, text };
}

const GLSL =
  'const uint MAT_WET = 1u, MAT_THIN = 2u;\nconst uint MAT_LIT = 1u << 3;\nstruct Material { uint flags; };\n';
const WET = 'bool wet(Material m) { return (m.flags & MAT_WET) != 0u; }\n';
const BEVY = `const F_UNLIT_BIT: u32 = 1u << 0u; const F_FOG_BIT: u32 = 1u << 1u; const F_DEPTH_BIT: u32 = 1u << 2u;
const F_ALPHA_RESERVED_BITS: u32 = 7u << 29u; const F_ALPHA_OPAQUE: u32 = 0u << 29u; const F_ALPHA_MASK: u32 = 1u << 29u;
const F_ALPHA_BLEND: u32 = 2u << 29u; const F_ALPHA_PREMULTIPLIED: u32 = 3u << 29u;
struct M { flags: u32 }
fn unlit(m: M) -> bool { return (m.flags & F_UNLIT_BIT) != 0u; }\n`;
const MODES = 'const uint MODE_A = 0u, MODE_B = 1u, MODE_C = 2u;\n';

const READINGS: [string, Record<string, string>, string][] = [
  [
    'a stored literal',
    { 'a.glsl': `${GLSL}${WET}void f(inout Material m) { m.flags = §0x3u; }` },
    'MAT_WET | MAT_THIN',
  ],
  [
    'bits left over',
    { 'a.glsl': `${GLSL}${WET}void f(inout Material m) { m.flags = §0x10Du; }` },
    'MAT_WET | MAT_LIT | 0x104',
  ],
  [
    'a decimal in a constructor',
    { 'a.glsl': `${GLSL}${WET}Material f() { return Material(§9u); }` },
    'MAT_WET | MAT_LIT',
  ],
  [
    'a compared literal',
    { 'a.glsl': `${GLSL}${WET}bool f(Material m) { return m.flags == §10u; }` },
    'MAT_THIN | MAT_LIT',
  ],
  [
    'a literal mask',
    { 'a.glsl': `${GLSL}${WET}bool f(Material m) { return (m.flags & §3u) != 0u; }` },
    'MAT_WET | MAT_THIN',
  ],
  [
    'a constant stored elsewhere',
    { 'a.glsl': `${GLSL}${WET}const uint PLAIN = §3u;\nvoid f(inout Material m) { m.flags = PLAIN; }` },
    'MAT_WET | MAT_THIN',
  ],
  [
    'a name for several flags',
    { 'a.glsl': `${GLSL}const uint §BOTH = MAT_THIN | MAT_WET;` },
    'MAT_WET | MAT_THIN',
  ],
  [
    'an argument',
    { 'a.glsl': `${GLSL}bool wet(uint f) { return (f & MAT_WET) != 0u; }\nbool g() { return wet(§3u); }` },
    'MAT_WET | MAT_THIN',
  ],
  [
    'a local',
    { 'a.glsl': `${GLSL}bool g() { uint f = §3u; return (f & MAT_WET) != 0u; }` },
    'MAT_WET | MAT_THIN',
  ],
  [
    'a result',
    {
      'a.glsl': `${GLSL}uint pack(bool a, bool b) { uint f = 0u; if (a) f |= MAT_WET; if (b) f |= MAT_THIN; return f; }\nuint g() { return §pack(true, true); }`,
    },
    'MAT_WET | MAT_THIN',
  ],
  [
    'macros',
    {
      'a.hlsl':
        '#define WET (1u << 0)\n\n#define THIN (1u << 1)\n#define §PLAIN 0x3\nuint flags;\nbool a() { return flags & WET; }\nbool b() { return flags & THIN; }\nbool c() { return flags == PLAIN; }',
    },
    'WET | THIN',
  ],
  [
    'WGSL',
    { 'a.wgsl': `${BEVY}fn f() -> M { return M(§0x60000005u); }` },
    'F_UNLIT_BIT | F_DEPTH_BIT | F_ALPHA_PREMULTIPLIED',
  ],
  ['a choice that is 0', { 'a.wgsl': `${BEVY}fn f() -> M { return M(§2u); }` }, 'F_FOG_BIT | F_ALPHA_OPAQUE'],
  [
    'a Slang enum of flags',
    {
      'a.slang':
        '[Flags] enum Mat { Wet, Thin, Lit }\nstruct M { uint flags; }\nbool a(M m) { return (m.flags & uint(Mat.Wet)) != 0; }\nvoid b(inout M m) { m.flags = §6; }',
    },
    'Thin | Lit',
  ],
  [
    'Metal',
    {
      'a.metal':
        'constant uint kWet = 1;\nconstant uint kThin = 2;\nconstant uint kLit = 4;\nstruct M { uint flags; };\nbool a(constant M& m) { return m.flags & kWet; }\nvoid b(thread M& m) { m.flags = §5; }',
    },
    'kWet | kLit',
  ],
  [
    'a C++ enum class',
    {
      'a.glsl': '',
      'a.cpp':
        'enum class Mat : uint32_t { None = 0, Wet = 1 << 0, Thin = 1 << 1 };\nstruct M { uint32_t flags; bool wet() const { return flags & uint32_t(Mat::Wet); } };\nvoid f(M* m) { m->flags = §3; }',
    },
    'Wet | Thin',
  ],
  [
    'static members in C++',
    {
      'a.glsl': '',
      'a.cpp':
        'struct M { static constexpr uint64_t WET = 1ull << 0;\n static constexpr uint64_t FAR = 1ull << 40;\n uint64_t bits = 0; };\nbool a(M m) { return m.bits & M::WET; }\nvoid f(M& m) { m.bits = §0x10000000001ull; }',
    },
    'WET | FAR',
  ],
  [
    'a TypeScript enum',
    {
      'a.ts':
        'enum Mat { Wet = 1 << 0, Thin = 1 << 1, Top = 1 << 31 }\nexport const wet = (m) => (m.flags & Mat.Wet) !== 0;\nexport function f(m) { m.flags = §0x80000002; }',
    },
    'Thin | Top',
  ],
  [
    'a frozen object',
    {
      'a.js':
        'const Mat = Object.freeze({ wet: 1, thin: 2, lit: 4 })\nexport function wet(m) { return m.flags & Mat.wet }\nexport const stone = { flags: §6 }',
    },
    'thin | lit',
  ],
  [
    'static members in a script',
    {
      'a.js':
        'class M {\n static WET = 1;\n static THIN = 2;\n static LIT = 4;\n wet() { return this.flags & M.WET; }\n reset() { this.flags = §5; }\n}',
    },
    'WET | LIT',
  ],
  [
    'holes in a shader',
    {
      'a.ts':
        'const MAT_WET = 1, MAT_THIN = 1 << 1;\nconst code = /* wgsl */ `struct M { flags: u32 }\nfn a(m: M) -> bool { return (m.flags & ${MAT_WET}u) != 0u; }\nfn b() -> M { return M(§3u); }`;',
    },
    'MAT_WET | MAT_THIN',
  ],
  [
    'flags that other files test',
    {
      'm.glsl': 'struct Material { uint flags; };',
      'a.glsl': '#include "m.glsl"\n#define WET 1u\nbool a(Material m) { return (m.flags & WET) != 0u; }',
      'post/b.glsl':
        '#include "../m.glsl"\n#define THIN 2u\nbool b(Material m) { return (m.flags & THIN) != 0u; }',
      'c.glsl': '#include "m.glsl"\nvoid c(inout Material m) { m.flags = §3u; }',
    },
    'WET | THIN',
  ],
  [
    'the host’s value of a shader’s word',
    { 'a.glsl': GLSL + WET, 'a.ts': 'export function f(material) { material.flags = §0x9; }' },
    'MAT_WET | MAT_LIT',
  ],
  [
    'the nearest of several samples',
    {
      'one/a.glsl': GLSL + WET,
      'two/a.glsl': (GLSL + WET).replaceAll('MAT_WET', 'OLD').replaceAll('MAT_THIN', 'NEW'),
      'one/a.cpp': 'struct Material { unsigned flags; };\nvoid f(Material& m) { m.flags = §3; }',
    },
    'MAT_WET | MAT_THIN',
  ],
  [
    'an enum’s value',
    {
      'a.glsl': `${MODES}struct L { uint mode; };\nbool a(L l) { return l.mode == MODE_B; }\nvoid b(inout L l) { l.mode = §2u; }`,
    },
    'MODE_C',
  ],
  [
    'a literal compared with a field',
    {
      'a.glsl': `${MODES}int f(uint w) { uint m = (w >> 8) & 3u; if (m == MODE_B) return 1; return m == §2u ? 4 : 5; }`,
    },
    'MODE_C',
  ],
  [
    'a shifted field of a word that has no other layout',
    {
      'a.glsl': `${MODES}vec2 f(uint w) { uint id = w & 255u; uint mode = (w >> 8) & 3u; return vec2(id, mode == MODE_B ? 1.0 : float(mode)); }\nvec2 g() { return f(§0x205u); }`,
    },
    '(5, MODE_C, 0)',
  ],
  [
    'a field of a decoded word',
    {
      'a.glsl': `${MODES}uvec2 f(uint w) { return uvec2(w & 255u, (w >> 8) & 15u); }\nbool g(uint w) { return f(w).y == MODE_B; }\nuvec2 h() { uvec2 v = f(§0x205u); return v.y == MODE_A ? v : v.yx; }`,
    },
    '(5, MODE_C)',
  ],
  [
    'a variable whose value is known',
    { 'a.glsl': `${GLSL}bool g() { uint f = MAT_WET; f |= MAT_LIT; return §f == 0u; }` },
    'MAT_WET | MAT_LIT',
  ],
  [
    'a member’s default',
    {
      'a.hlsl':
        'enum Mat { WET = 1, THIN = 2, LIT = 4 };\nstruct M { struct In { int a; }; uint flags = §0x5; bool wet() { return flags & WET; } };',
    },
    'WET | LIT',
  ],
  [
    'a field’s default',
    {
      'a.ts':
        'const enum Mat { Wet = 1, Thin = 2 }\nclass M { flags: number = §3; wet() { return this.flags & Mat.Wet; } }',
    },
    'Wet | Thin',
  ],
  [
    'a table’s entry',
    {
      'a.glsl': `${GLSL}const uint T[2] = uint[2](1u, §3u);\nbool w(int i) { return (T[i] & MAT_WET) != 0u; }`,
    },
    'MAT_WET | MAT_THIN',
  ],
  [
    'a lane',
    {
      'a.glsl': `${GLSL}struct S { uvec4 d; };\nbool w(S s) { return (s.d.y & MAT_WET) != 0u; }\nvoid f(inout S s) { s.d.y = §3u; }`,
    },
    'MAT_WET | MAT_THIN',
  ],
  [
    'an enum that a script only compares',
    {
      'a.ts':
        'enum Kind { A, B, C }\nexport function a(m) { return m.kind === Kind.B; }\nexport function b(m) { m.kind = §2; }',
    },
    'C',
  ],
  [
    'the flags of a member',
    { 'a.glsl': GLSL.replace('uint flags', 'uint §flags') + WET },
    'MAT_WET, MAT_THIN, MAT_LIT',
  ],
  [
    'the values of a member',
    {
      'a.wgsl':
        'const MODE_A = 0u; const MODE_B = 1u;\nstruct L { §mode: u32 }\nfn a(l: L) -> bool { return l.mode == MODE_B; }',
    },
    '0 MODE_A, 1 MODE_B',
  ],
  [
    'the flags of a word that is read',
    { 'a.glsl': GLSL + WET.replace('m.flags', 'm.§flags') },
    'MAT_WET, MAT_THIN, MAT_LIT',
  ],
  [
    'an enum’s value that sounds like a size',
    {
      'a.hlsl':
        'enum Op { OP_ADD, OP_MIN, OP_MAX, OP_COUNT };\nstruct S { uint §op; };\nbool a(S s) { return s.op == OP_ADD; }',
    },
    '0 OP_ADD, 1 OP_MIN, 2 OP_MAX',
  ],
  ['a @bits comment', { 'a.glsl': 'const uint A = §0x7u; // @bits f:uint8 flags(_A_, B)' }, '_A_ | B | 0x4'],
];

describe('flags and enums by name', () => {
  for (const [what, files, expected] of READINGS) {
    it(`names ${what}`, async () => {
      const { text } = await hovered(files);
      assert.ok(text.includes(`\`${expected}\``), text);
    });
  }

  const UNNAMED = [
    [
      'another struct’s member',
      `${GLSL}${WET}struct Light { uint flags; };\nvoid f(inout Light l) { l.flags = §0x3u; }`,
    ],
    [
      'another lane',
      `${GLSL}struct S { uvec4 d; };\nbool w(S s) { return (s.d.y & MAT_WET) != 0u; }\nvoid f(inout S s) { s.d.x = §3u; }`,
    ],
    [
      'the 0 of a test',
      `${GLSL}const uint MAT_NONE = 0u;\nbool wet(Material m) { return (m.flags & MAT_WET) != §0u; }`,
    ],
    ['a mask that is mostly not flags', `${GLSL}${WET}uint f(Material m) { return m.flags & §0xFFFFu; }`],
    [
      'a word that is compared with one limit',
      'const uint INVALID = 255u;\nstruct S { uint id; };\nbool a(S s) { return s.id == INVALID; }\nvoid b(inout S s) { s.id = §255u; }',
    ],
    [
      'a word that is masked by a size',
      'const uint TILE_SIZE = 8u, TILE_COUNT = 4u;\nuniform uint x;\nbool a() { return (x & TILE_SIZE) != 0u && x == §0xCu; }',
    ],
  ];
  for (const [what, text] of UNNAMED) {
    it(`does not name ${what}`, async () =>
      assert.equal((await hovered({ 'a.glsl': text })).finding?.names, undefined));
  }

  const FIELDS = [
    [
      'is switched on',
      `${MODES}vec2 §f(uint w) { uint id = w & 255u; uint mode = (w >> 8) & 3u; switch (mode) { case MODE_B: return vec2(id); } return vec2(0); }`,
    ],
    [
      'another function compares',
      `${MODES}struct S { uint id; uint mode; };\nS §f(uint w) { S s; s.id = w & 255u; s.mode = (w >> 8) & 3u; return s; }\nbool g(S s) { return s.mode == MODE_B; }`,
    ],
    [
      'is packed from a compared member',
      `${MODES}struct S { uint id; uint mode; };\nuint §f(S s) { return (s.id & 255u) | ((s.mode & 3u) << 8); }\nbool g(S s) { return s.mode != MODE_A; }`,
    ],
    [
      'is a bit-field',
      'enum Mode { MODE_A, MODE_B, MODE_C };\nstruct S { uint id : 8; uint §mode : 2; };\nbool g(S s) { return s.mode == MODE_B; }',
      'hlsl',
    ],
    [
      'is part of a member',
      `${MODES}struct S { uint §word; };\nuint id(S s) { uint id = s.word & 255u; return id; }\nbool g(S s) { uint mode = (s.word >> 8) & 3u; return mode == MODE_B; }`,
    ],
  ];
  for (const [what, source, extension = 'glsl'] of FIELDS) {
    it(`lists the names of a field that ${what}`, async () => {
      const { finding, text } = await hovered({ [`a.${extension}`]: source });
      assert.match(text, /mode: `0 MODE_A, 1 MODE_B, 2 MODE_C`/);
      assert.match(
        printFields(describeForInspector(finding).layout),
        /^id:uint8 mode:uint2 enum\(MODE_A, MODE_B, MODE_C\)/,
      );
    });
  }

  it('gives the inspector the set of a flag', async () => {
    const { finding } = await hovered({ 'a.glsl': GLSL + WET.replace('& ', '& §') });
    const { word, layout } = describeForInspector(finding);
    assert.deepEqual(
      [word, layout.id, printFields(layout)],
      ['0x00000001', 'MAT', 'flags:uint32 flags(MAT_WET, MAT_THIN, MAT_LIT=0x8)'],
    );
  });

  it('names the first flag of a word that starts as 0 after its constant', async () => {
    const { finding } = await hovered({
      'a.glsl': `${GLSL}uint §f(bool a, bool b, bool c) { uint w = 0u; if (a) w |= MAT_WET; if (b) w |= MAT_THIN; if (c) w |= MAT_LIT; return w; }`,
    });
    assert.deepEqual(
      finding.layout.fields.map(({ name }) => name),
      ['MAT_WET', 'MAT_THIN', 'MAT_LIT'],
    );
  });
});
