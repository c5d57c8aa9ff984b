import assert from 'node:assert/strict';
import { analysed, edited, faultKinds } from '../analysis/check';

/** The one fault in a source, and the source after each of its repairs. */
function faultIn(language: string, source: string) {
  const analysis = analysed(language, source);
  const [fault, ...others] = analysis.faults();
  assert.ok(fault, `Nothing is reported in ${source}`);
  assert.deepEqual(others, []);
  return { ...fault, repaired: analysis.repairs(fault).map(({ edits }) => edited(source, edits)) };
}

describe('repairs of masks, shifts and constants', () => {
  // In each source, `«a‖b»` is what the repair changes. With no such part, none may be offered.
  for (const [language, kind, marked] of [
    [
      'glsl',
      'half-overflow',
      'uint f(vec2 v) { return packHalf2x16(clamp(v, -«100000‖65504».0, «1e5‖65504.0»)); }',
    ],
    ['glsl', 'half-overflow', 'uint f(vec2 v) { return packHalf2x16(max(v, -«100000‖65504».0)); }'],
    ['glsl', 'half-overflow', 'const float M = 1e5; uint f(vec2 v) { return packHalf2x16(min(v, M)); }'],
    [
      'ts',
      'shift-out-of-range',
      'export function key(k: number, layer: number) { k |= layer << 32; return k; }',
    ],
    [
      'ts',
      'shift-out-of-range',
      'export const key = (k: number, layer: number) => («layer << 32‖layer * 2 ** 32») + k;',
    ],
    ['hlsl', 'shift-out-of-range', 'uint F(uint a) { uint k = a << 32; return k; }'],
    ['hlsl', 'shift-out-of-range', 'uint F(uint a) { return a << 32; }'],
    ['hlsl', 'shift-out-of-range', 'uint64_t F(uint a) { return «a‖uint64_t(a)» << 32; }'],
    ['glsl', 'clamped-constant', 'uint c = packUnorm4x8(vec4(2.0, 1.0, 0.0, 0.0));'],
    ['glsl', 'clamped-constant', 'uint c = packUnorm4x8(vec4(255.0, 128.0, 0.0, 1.0));'],
    ['glsl', 'clamped-constant', 'uint c = packUnorm4x8(vec4(255.0, 1.0, 0.0, 255.0)«‖ / 255.0»);'],
    ['wgsl', 'wgsl-literal-type', 'const M: i32 = 0xFFFF0000;'],
    ['wgsl', 'wgsl-literal-type', 'fn f(x: i32) -> i32 { return x & 0xFF000000; }'],
    ['wgsl', 'wgsl-literal-type', 'fn f() -> i32 { return 0xFFFFFFFF; }'],
    ['wgsl', 'wgsl-literal-type', 'fn f() -> i32 { return bitcast<i32>(0xFFFFFFFF«‖u»); }'],
    ['wgsl', 'wgsl-literal-type', 'const K = 0xBF800000; fn f() -> f32 { return bitcast<f32>(«K‖u32(K)»); }'],
    ['wgsl', 'wgsl-literal-type', 'const V = vec2i(0xFFFFFFFF, 0);'],
    ['wgsl', 'wgsl-literal-type', 'fn g(x: i32) {} fn f() { g(0xFFFFFFFF); }'],
    ['wgsl', 'wgsl-literal-type', 'fn f(x: u32) -> u32 { return 0x80000000«‖u» >> x; }'],
    ['wgsl', 'wgsl-literal-type', 'const A = 0x1FFFFFFFFu;'],
    ['glsl', 'empty-mask', 'uint f(uint p) { uint a = p & 0x03u; return a & 0x0Cu; }'],
    ['glsl', 'empty-mask', 'uint f(uint a, uint b) { return (a & 0xFFu) «&‖|» (b << 8); }'],
    ['js', 'mistyped-radix', 'const f = (r, g, b) => r * «0xffff‖0x10000» + g * 0x100 + b;'],
  ]) {
    it(marked, () => {
      const { kind: found, repaired } = faultIn(language, marked.replace(/«(.*?)‖.*?»/g, '$1'));
      assert.equal(found, kind);
      assert.deepEqual(repaired, marked.includes('«') ? [marked.replace(/«.*?‖(.*?)»/g, '$1')] : []);
    });
  }

  it('offers to change either of two places that disagree on the radix', () => {
    const source = (places: string) => `float f(vec3 c) { return dot(c, vec3(1.0, ${places})); }`;
    assert.deepEqual(faultIn('glsl', source('255.0, 65536.0')).repaired, [
      source('255.0, 65025.0'),
      source('256.0, 65536.0'),
    ]);
  });
});

describe('the example in a message', () => {
  it('is what a script prints', () => {
    const { message } = faultIn('js', 'const f = (a, b) => ((a & 0xf0) << 24 | b & 15).toString(16);');
    const [, given, meant] = /prints (\S+) where (\S+) was/.exec(message)!;
    const word = Number.parseInt(meant, 16);
    assert.equal(word & 0x0ffffff0, 0);
    assert.equal((word | 0).toString(16), given);
  });

  it('is what a float holds', () => {
    const source = 'float f(uint a, uint b) { return float((a & 0xFFu) | (b & 0xFu) << 24); }';
    const [, word, stored] = /word (\w+) is stored as (\w+)/.exec(faultIn('glsl', source).message)!;
    assert.equal(Number(word) & ~0x0f0000ff, 0);
    assert.notEqual(word, stored);
    assert.equal(Math.fround(Number(word)), Number(stored));
  });
});

describe('code that only looks faulty', () => {
  const cpp = '#include <glm/glm.hpp>\n';
  for (const [language, source] of [
    ['cpp', `${cpp}void f() { out[0] = uint32_t(key); out[1] = uint32_t(key >> 32); }`],
    ['cpp', `${cpp}void f(Key a) { auto b = a.x + 1; g(b >> 32, (a.z >> 24) & 0xFF00); }`],
    ['cpp', `${cpp}double f(int p) { return (p >> 24) / 255.0; }`],
    [
      'glsl',
      'uint f(uint w) { uint r = 0u; for (int i = 0; i < 4; i++) r += (w & 0xFFu) >> 8 * i; return r; }',
    ],
    ['glsl', 'uvec4 f(uint w) { return (uvec4(w & 0xFFFFFFu) >> uvec4(0, 8, 16, 24)) & 255u; }'],
    ['glsl', 'uint f(uint x, uint n) { n = min(n, 7u); return x << 8u + n; }'],
    ['glsl', 'uint f(uint x, uint n) { return (x << 8u + n) + (1u << n); }'],
    ['glsl', 'float f(vec4 c) { return uintBitsToFloat(packUnorm4x8(c)) * 2.0; }'],
    [
      'glsl',
      'uint f(bool hit, float t) { float d = hit ? t : 1e10; if (d < 1e9) return packHalf2x16(vec2(d, 0)); return 0u; }',
    ],
    ['js', "const f = (a, b) => { const v = a << 24 | b; return v < 0 ? '' : v.toString(16); };"],
    ['js', 'const f = (n) => (n | 0) < 0xffffffff;'],
    [
      'glsl',
      'float g(vec4 t) { return uintBitsToFloat(packUnorm4x8(t)); } float f(vec4 t) { return g(t) + 1.0; }',
    ],
    [
      'glsl',
      'float g(vec4 t) { return uintBitsToFloat(packUnorm4x8(t)); } vec4 h(float x) { return unpackUnorm4x8(floatBitsToUint(x)); }',
    ],
    [
      'wgsl',
      'var t: texture_storage_2d<r64uint, read>; fn f(p: vec2u) -> u32 { return u32(textureLoad(t, p).r >> 32u); }',
    ],
    ['js', 'const MASKS = [1, 0xff, 0xffff];'],
  ]) {
    it(source, () => assert.deepEqual(faultKinds(language, source), []));
  }
});
