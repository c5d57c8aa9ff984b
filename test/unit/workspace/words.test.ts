import assert from 'node:assert/strict';
import { hoverText } from '../../../src/features/hover/hover';
import { words } from '../../../src/contracts/words';
import { checkedWorkspace, hoverIn } from './memory';

/** The lenses that stand on declarations of words. */
async function lenses(texts: Record<string, string>): Promise<string[]> {
  const { summaries } = await checkedWorkspace(texts);
  return Object.keys(texts).flatMap((file) =>
    words.linksIn!(`/${file}`, summaries).map(({ place, title }) => `${file}:${place.from.line} ${title}`),
  );
}

const MATERIAL = 'struct Material {\n  vec3 tint;\n  uint bits;\n};\n';
const INCLUDE = '#include "material.glsl"\n';

describe('one word, one layout', () => {
  it('gathers the reads and writes of a member from other files, and ends a field at a later flag', async () => {
    const found = await lenses({
      'material.glsl': MATERIAL,
      'write.comp': `${INCLUDE}void fill(inout Material m, uint kind, uint id) { m.bits = (kind & 0xFFu) | (id << 8); }
        const uint WET = 1u << 30;
        void soak(inout Material m) { m.bits |= WET; }`,
      'read.frag': `${INCLUDE}uint getKind(Material m) { return m.bits & 0xFFu; }`,
    });
    assert.deepEqual(found, ['material.glsl:3 kind 0–7 · id 8–29 · WET 30 · 2 writes, 1 read']);
  });

  const cases: [string, string, string, string | undefined][] = [
    [
      'getters',
      'a.hlsl',
      'struct S { uint w; uint getId() { return w & 0xFFFFF; }\n uint getLod() { return w >> 20; } };',
      'id 0–19 · lod 20–31 · 2 reads',
    ],
    [
      'setters',
      'a.hlsl',
      'struct S { uint w; void a(uint id) { w = (w & ~0xFFFu) | id; }\n void b(uint lod) { w = (w & ~0xF000u) | (lod << 12); } };',
      'id 0–11 · lod 12–15 · 2 writes',
    ],
    [
      'a getter that is given the member',
      'a.glsl',
      'struct S { uint w; }; uint idOf(uint p) { return p & 0xFFFu; } uint lodOf(uint p) { return (p >> 12) & 15u; }\n uint f(S s) { return idOf(s.w) * 3u; }\n uint g(S s) { return lodOf(s.w) * 3u; }',
      'idOf 0–11 · lodOf 12–15 · 2 reads',
    ],
    [
      'only the lanes that a caller keeps',
      'a.hlsl',
      'struct S { uint w; }; float2 un(uint w) { float2 v; v.x = (w & 0xFFFF) / 65535.0; v.y = (w >> 16) / 65535.0; return v; }\n float2 ha(uint w) { float2 v; v.x = f16tof32(w); v.y = f16tof32(w >> 16); return v; }\n float f(S s) { float pos = un(s.w).x; return pos; }\n float g(S s) { float size = ha(s.w).y; return size; }',
      'pos 0–15 · size 16–31 · 2 reads',
    ],
    [
      'a built-in',
      'a.wgsl',
      'struct S { colour: u32 } fn f(s: S) -> vec4f { return unpack4x8unorm(s.colour); }',
      'unorm4x8 · 1 read',
    ],
    [
      'the lanes of a vector',
      'a.glsl',
      'struct S { uvec2 w; }; void f(out S s, vec4 c, vec2 uv) { s.w.x = packUnorm4x8(c);\n s.w.y = packHalf2x16(uv); }',
      'x: unorm4x8 | y: half2x16 · 2 writes',
    ],
    [
      'a buffer',
      'a.wgsl',
      '@group(0) @binding(0) var<storage> hits: array<u32>;\n fn f(i: u32) -> u32 { let id = hits[i] & 0xFFFFFFu; return id * 3u; }\n fn g(i: u32) -> u32 { let depth = hits[i] >> 24u; return depth * 3u; }',
      'id 0–23 · depth 24–31 · 2 reads',
    ],
    [
      'a buffer with a stride',
      'a.hlsl',
      'RWStructuredBuffer<uint> b;\n void f(uint i, uint lo, uint hi) { b[i * 2] = (lo & 0xFFF) | hi << 12;\n b[i * 2 + 1] = (lo & 0xFF) | hi << 8; }',
      '[2i + 1]: lo 0–7 · hi 8–31 | [2i]: lo 0–11 · hi 12–31 · 2 writes',
    ],
    [
      'an attribute',
      'a.vert',
      'in uint aData;\n uint f() { uint joint = aData & 0x3FFu; return joint * 3u; }\n float g() { float weight = float(aData >> 24) / 255.0; return weight; }',
      'joint 0–9 · weight 24–31 · 2 reads',
    ],
    [
      "a script's field",
      'a.ts',
      'class Key {\n  bits = 0;\n  getPass() { return this.bits & 0xff; }\n  getDepth() { return (this.bits >>> 8) & 0xffff; }\n}',
      'pass 0–7 · depth 8–23 · 2 reads',
    ],
    [
      'arithmetic on a count',
      'a.glsl',
      'struct S { uint n; }; uint f(S s) { return (s.n >> 2) * 3u; } uint g(S s) { return (s.n & 3u) * 3u; }',
      undefined,
    ],
    [
      'regions of one buffer',
      'a.glsl',
      'buffer B { uint d[]; }; uniform uint p, q; uint f(uint i) { uint id = d[p + i] & 0xFFFFu; return id * 3u; } uint g(uint i) { uint n = d[q + i] >> 16; return n * 3u; }',
      undefined,
    ],
  ];
  for (const [title, file, text, expected] of cases)
    it(`${expected ? 'shows' : 'is silent on'} ${title}`, async () => {
      const found = await lenses({ [file]: text });
      assert.deepEqual(
        found.map((lens) => lens.replace(/^\S+ /, '')),
        expected ? [expected] : [],
      );
    });

  it('joins a host struct to its twin, and not the structs of unrelated samples', async () => {
    const host =
      '#include <cstdint>\nstruct Material { float tint[3]; uint32_t bits; };\nvoid set(Material& m, uint32_t lod) { m.bits |= (lod & 15u) << 20; }';
    const shader = (mask: string) => `${MATERIAL}uint getId(Material m) { return m.bits & ${mask}; }`;
    assert.deepEqual(await lenses({ 'src/m.cpp': host, 'shaders/m.frag': shader('0xFFFFFu') }), [
      'src/m.cpp:2 id 0–19 · lod 20–23 · 1 write, 1 read',
      'shaders/m.frag:3 id 0–19 · lod 20–23 · 1 write, 1 read',
    ]);
    assert.deepEqual(
      await lenses({ 'a/m.cpp': host, 'b/m.frag': shader('0xFFFFFu'), 'c/m.frag': shader('0xFFFu') }),
      [],
    );
  });

  it('claims nothing about bits that places divide differently, and links to each place', async () => {
    const { finding } = await hoverIn({
      'a.glsl':
        'buffer B { uint words[]; };\nflat in uint §vData;\nvoid f(out uvec3 v) { uint id = vData & 0xFFFu, a = (vData >> 12) & 0xFu, b = vData >> 16; v = uvec3(id, a, b); }\nuint g() { uint id = vData & 0x3FFu; return id * 3u; }',
    });
    const text = hoverText(finding!, { source: '', inspectLink: '', lineOf: () => 0 }).replace(
      /\(command:.*?\)/g,
      '',
    );
    assert.match(text, /\*\*a 12–15 · b 16–31\*\*/);
    assert.match(text, /Read at \[a.glsl:3\] and \[a.glsl:4\]\. They divide bits 0–11 in different ways\./);
  });
});
