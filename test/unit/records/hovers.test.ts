import assert from 'node:assert/strict';
import { lensesFor } from '../../../src/features/lens';
import { readRecords } from '../../../src/records/pasted';
import { analysed } from '../analysis/check';
import { hoverIn } from '../workspace/memory';
import { hoverAt, textOf } from './support';

// Expected offsets are worked out from each language's specification.
const MEMBERS: [extension: string, marked: string, start: string][] = [
  ['glsl', 'layout(push_constant) uniform P { float a[2]; highp vec2 §b; };', 'offset 8 · size 8 · std430'],
  [
    'glsl',
    'layout(push_constant) uniform P { layout(offset = 64) mat4 a; float §b; } p;',
    'offset 128 · size 4',
  ],
  [
    'glsl',
    'layout(std430) readonly restrict buffer B { uint n; vec3 §all[]; } b[2];',
    'offset 16 · size 16 × n · stride 16',
  ],
  [
    'glsl',
    'layout(buffer_reference) buffer Node;\nlayout(buffer_reference, scalar) buffer Node { uint a; Node next; uint §b; };',
    'offset 16 · size 4',
  ],
  ['glsl', '// layout(std430) uniform;\nlayout(set = 0) uniform U { float a[2]; float §b; };', 'offset 32'],
  [
    'glsl',
    'struct S { mat2x4 m; float §x; }; layout(std430, row_major) buffer B { S s; };',
    'offset 32 · size 4 · 4 bytes of padding after it · std430 with row-major',
  ],
  [
    'glsl',
    '#define N (2 * 2)\n#define PAIR(n) vec2 n##0; vec2 n##1;\nbuffer B { PAIR(p) float a[N]; float §b; };',
    'offset 32',
  ],
  ['glsl', 'buffer B {\n#ifdef X\n uint a;\n#else\n uint a;\n#endif\n float §b; };', 'offset 4'],
  [
    'glsl',
    'buffer B { float a;\n#ifdef FOG\n vec4 §fog;\n#endif\n float b; };',
    'offset 16 · size 16 · std430  \nIf defined(FOG).',
  ],
  [
    'glsl',
    'buffer B { float a;\n#ifdef FOG\n vec4 fog;\n#endif\n float §b; };',
    'offset unknown  \nNot known in full: the members depend on',
  ],
  [
    'glsl',
    'buffer B { float a; vec2 §b[COUNT]; float c; };',
    'offset 8 · size unknown · std430  \nNot known in full: the length COUNT is not known',
  ],
  [
    'glsl',
    'buffer B { float a; Light b; float §c; };',
    'offset unknown  \nNot known in full: the type Light is not known',
  ],
  ['glsl', 'layout(shared) uniform U { float a; float §b; };', 'offset unknown'],
  ['glsl', 'out Varyings { vec3 a; vec3 §b; };', 'nothing'],
  [
    'wgsl',
    'alias V = vec3<f32>; alias L = array<V, 2>; struct S { a: f32, b: L, §c: atomic<u32> }',
    'offset 48 · size 4 · 12 bytes of padding after it · WGSL',
  ],
  ['wgsl', 'const A = 8; struct S { @size(A * 2) §a: f32, @align(A) b: bool }', 'offset 0 · size 16'],
  ['wgsl', 'struct S { a: array<f32, N + 1u>, §b: f32 } const N = 2u;', 'offset 12'],
  ['wgsl', 'struct S { a: f32,\n#ifdef X\n b: f32,\n#endif\n §c: f32 }', 'offset unknown'],
  ['wgsl', 'struct Out { @builtin(position) a: vec4f, @location(0) §b: vec2f }', 'nothing'],
  ['hlsl', 'cbuffer C { float a[2]; float3 §b; };', 'offset 20 · size 12 · cbuffer'],
  ['hlsl', 'cbuffer C { float3x3 a; float §b; };', 'offset 44'],
  ['hlsl', 'cbuffer C { float3x4 §a; };', 'offset 0 · size 60 · column stride 16'],
  ['hlsl', '#pragma pack_matrix(row_major)\ncbuffer C { float3x4 a; float §b; };', 'offset 48'],
  ['hlsl', 'typedef row_major float3x4 Affine; cbuffer C { Affine a; float §b; };', 'offset 48'],
  [
    'hlsl',
    'cbuffer C { float a; matrix<float, 3, 1> b; vector<uint, 2> c; vector §d; };',
    'offset 32 · size 16',
  ],
  ['hlsl', 'struct S { float2 a; }; cbuffer C { float x; S s; float §b; };', 'offset 24'],
  [
    'hlsl',
    'cbuffer C : register(b0, space1) { float2 §a : packoffset(c3.z); float b : packoffset(c0); float c; };',
    'offset 56 · size 8',
  ],
  ['hlsl', 'cbuffer C { float2 a : packoffset(c3.z); float b : packoffset(c0); float §c; };', 'offset 64'],
  [
    'hlsl',
    'cbuffer C { static const uint N = 2; Texture2D t; const float a = 1; uniform half §b; };',
    'offset 4 · size 4 · 8 bytes of padding after it · cbuffer  \nIn cbuffer with 16-bit types: offset 4, size 2.',
  ],
  ['hlsl', 'struct S { uint16_t a; half §b; }; StructuredBuffer<S> all;', 'offset 2 · size 2'],
  [
    'hlsl',
    'struct S { uint a : 8; uint b : 24; float3 §c; }; ConstantBuffer<S> all[] : register(b0);',
    'offset 4 · size 12 · cbuffer',
  ],
  [
    'hlsl',
    'struct A { float x; }; struct S : A { float get() { return x; } float3 §c; }; RWStructuredBuffer<S> s;',
    'offset 4 · size 12',
  ],
  [
    'hlsl',
    'struct S { float a; float4 §b; }; ByteAddressBuffer raw; float f() { return raw.Load<S>(0).a; }',
    'offset 4 · size 16 · structured buffer\n',
  ],
  [
    'hlsl',
    'struct S { float a; float4 §b; }; [[vk::push_constant]] S s;',
    "offset 16 · size 16 · DXC's std430 for Vulkan",
  ],
  [
    'hlsl',
    '[[vk::binding(0)]] cbuffer C { float a; float3 b; [[vk::offset(64)]] float c[1]; float §d; };',
    'offset 80',
  ],
  [
    'hlsl',
    '#define CBUFFER(name, slot) cbuffer name : register(b ## slot)\nCBUFFER(C, 1) { float2 a; float3 §b; };',
    'offset 16',
  ],
  [
    'hlsl',
    'template <typename T> struct Pair { T a, b; }; cbuffer C { Pair<float2> p; float §x; };',
    'offset 16',
  ],
  ['hlsl', 'struct V { float3 a : POSITION; float2 §b : TEXCOORD0; };', 'nothing'],
  [
    'shader',
    'Shader "S" { SubShader { Pass { HLSLPROGRAM\nCBUFFER_START(UnityPerMaterial)\n float2 a;\n float3 §b;\nCBUFFER_END\nENDHLSL } } }',
    'offset 16 · size 12',
  ],
  [
    'slang',
    'public struct S : IThing { public Texture2D t; float2 a; public float3 §b; }\nParameterBlock<S> s;',
    'offset 16 · size 12',
  ],
  [
    'slang',
    'struct S { float3 a; float3 §b; }\nStructuredBuffer<S, Std430DataLayout> s;',
    'offset 16 · size 12 · 4 bytes of padding after it · std430',
  ],
  [
    'slang',
    'struct Maps { Texture2D t; }; struct S { float a; Maps maps; float §b; }; ParameterBlock<S> s;',
    'offset 4 · size 4',
  ],
  ['slang', 'struct S { half a; var §b : half2; } RWStructuredBuffer<S> s;', 'offset 2 · size 4'],
  [
    'metal',
    'struct S { packed_float3 a; bool b; ushort2 c; device float* d; array<half3, 2> §e; };',
    'offset 32 · size 16',
  ],
  [
    'metal',
    'struct S { atomic_uint a; metal::float3 b; simd::float2 c; matrix_float3x3 §d; };',
    'offset 48 · size 48',
  ],
  ['metal', 'struct S { float3 a [[attribute(0)]]; float2 §b [[attribute(1)]]; };', 'nothing'],
  [
    'h',
    '// shader\ntypedef struct { float a; vector_float3 b; matrix_float4x4 c; simd_packed_float2 §d; } U;',
    'offset 96 · size 8',
  ],
  [
    'cpp',
    'using namespace glm; struct S { float a; vec3 b; quat c; mat3x4 d; glm::vec<2, double> §e; };',
    'offset 80 · size 16',
  ],
  ['cpp', 'struct S { float a; glm::aligned_vec3 b; glm::u8vec4 §c; };', 'offset 32 · size 4'],
  [
    'cpp',
    '#define GLM_FORCE_INTRINSICS\n#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES\nstruct S { float a; glm::mat3 §b; };',
    'offset 16 · size 48',
  ],
  [
    'cpp',
    '#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES\nstruct S { float a; glm::vec3 §b; };',
    'offset 4 · size 12 · C/C++  \nIn C/C++ in MSVC: offset 16, size 16.',
  ],
  ['cpp', '// shader\nstruct S { unsigned a : 4; char §c; };', 'offset 1 · size 1'],
  [
    'cpp',
    '// shader\nstruct S { int a; long §b; };',
    'offset 8 · size 8 · C/C++  \nIn C/C++ in MSVC: offset 4, size 4.',
  ],
  [
    'cpp',
    'struct __declspec(align(16)) A { float x; }; struct S { BOOL on; A a; XMFLOAT3X4 m; UINT §n; };',
    'offset 80',
  ],
  [
    'cpp',
    '// shader\nstruct __attribute__((packed)) S { char a; int b; alignas(double) short §c; };',
    'offset 8',
  ],
  [
    'cpp',
    '// shader\nstruct S { int kind; union { float f; struct { short lo, §hi; }; }; };',
    'offset 6 · size 2',
  ],
  ['cpp', '// shader\nclass App { std::string name; struct { glm::vec3 a; float §b; } ubo; };', 'offset 12'],
  ['cpp', 'void f() { constexpr int N = 3; struct Push { glm::vec2 a[N]; float §b; } push; }', 'offset 24'],
  [
    'cpp',
    'namespace n { using V = glm::vec4; enum { N = 2 }; } struct S { n::V a[n::N]; float §b; };',
    'offset 32',
  ],
  ['cpp', '// shader\nclass App { std::string name; int §count; };', 'nothing'],
  ['cpp', '// shader\nstruct App { virtual void run(); int §count; };', 'nothing'],
];

function titlesIn(extension: string, text: string) {
  return lensesFor(
    analysed(extension, text).findings(),
    'confident',
    text,
    (at) => text.slice(0, at).split('\n').length,
  ).map(({ title }) => title);
}

describe("a member's hover", () => {
  for (const [extension, marked, start] of MEMBERS)
    it(`${extension}: ${JSON.stringify(marked)}`, () =>
      assert.equal(hoverAt(extension, marked).slice(0, start.length), start));

  it('goes on to its packed layout: from a comment, from bit-fields, or from how it is read', () => {
    assert.match(
      hoverAt('wgsl', 'struct S {\n a: f32,\n §b: u32, // @bits unorm4x8\n}'),
      /^offset 4 · size 4 · WGSL\n\n\*\*unorm4x8/,
    );
    assert.match(
      hoverAt('hlsl', 'struct S { float a; uint lo : 8; uint §hi : 24; }; StructuredBuffer<S> s;'),
      /^offset 4 · size 4[^]*lo 0–7[^]*hi 8–31/,
    );
    const read = 'struct S { a: f32, §b: u32 } fn f(s: S) -> vec4f { return unpack4x8unorm(s.b); }';
    assert.match(hoverAt('wgsl', read), /^offset 4 · size 4[^]*unorm4x8/);
  });

  it('takes its rule from a buffer in another file, and its types from an include', async () => {
    const files = {
      'types.glsl': 'struct Range { float lo, hi; };',
      'light.glsl': '#include "types.glsl"\nstruct Light { Range range; float §power; };',
      'main.frag': '#include "light.glsl"\nlayout(set = 0) uniform U { Light lights[2]; };',
    };
    assert.match(
      textOf((await hoverIn(files)).finding),
      /^offset 16 · size 4 · 12 bytes of padding after it · std140\n\nInspect$/,
    );
    const both = {
      ...files,
      'sim.comp': '#include "light.glsl"\nlayout(set = 0) buffer B { Light all[]; };',
    };
    assert.match(textOf((await hoverIn(both)).finding), /In std430: offset 8, size 4\./);
  });

  it('follows the settings', async () => {
    const files = { 'a.hlsl': 'cbuffer C { float a[N]; float §b; };' };
    assert.match(
      textOf((await hoverIn(files, { defines: { N: 2 } })).finding),
      /^offset 20 .*\nIn DXC's std140 for Vulkan: offset 32/,
    );
    assert.match(
      textOf((await hoverIn(files, { defines: { N: 2 }, hlslTarget: 'vulkan-scalar-layout' })).finding),
      /^offset 8 · size 4 · scalar\n\n/,
    );
  });

  it("shows the shader's reading of a header that C++ includes too", async () => {
    const files = {
      'a.cpp': '#include "s.h"',
      's.h': 'struct S { float a[2]; float §b; };',
      'b.hlsl': '#include "s.h"\nConstantBuffer<S> s;',
    };
    assert.match(textOf((await hoverIn(files)).finding), /^offset 20 /);
  });
});

describe("a struct's hover", () => {
  it('gives its size, alignment, stride and waste, and a picture', () => {
    const text = hoverAt('hlsl', 'struct §S { float a; float4 b; float c; }; ConstantBuffer<S> s;');
    assert.match(text, /^\*\*S\*\* · size 36 · alignment 16 · stride 48 · 12 bytes wasted · cbuffer/);
    const picture = atob(/base64,(.*?)\)/.exec(text)![1]);
    assert.deepEqual(
      [...picture.matchAll(/>(\w+)<\/text/g)].map(([, label]) => label),
      ['0', 'a', '16', 'b', '32', 'c'],
    );
  });

  it('names the rules that differ, when no buffer settles it', () => {
    assert.match(
      hoverAt('glsl', 'struct §S { float a; vec2 b[2]; };'),
      /size 24 .* std430  \nIn std140: 48 bytes, with b at 16\.  \nIn scalar: 20 bytes, with b at 4\.  \nNo buffer/,
    );
  });

  it('says what WGSL refuses in a uniform buffer, and what OpenGL leaves open', () => {
    assert.match(
      hoverAt('wgsl', 'struct §S { a: array<f32, 4> } @group(0) @binding(0) var<uniform> s: S;'),
      /a has a stride of 4/,
    );
    assert.match(hoverAt('glsl', '#version 330\nuniform §U { float a; };'), /OpenGL leaves it to the driver/);
  });
});

describe("a record's lens", () => {
  it('is on each struct that reaches a buffer, once', () => {
    const text =
      'struct A { x: vec3f }\nstruct B { n: u32, all: array<A> }\nstruct Local { x: f32 }\n@group(0) @binding(0) var<storage> a: B;\n@group(0) @binding(1) var<storage> b: B;';
    assert.deepEqual(titlesIn('wgsl', text), [
      '16 bytes · WGSL storage · 4 wasted',
      '16 + 16 × n bytes · WGSL storage · 12 wasted',
    ]);
    assert.equal(titlesIn('ts', `const code = \`${text}\`;`).length, 2);
  });

  it('stops at a limit, which is named', () => {
    const analysis = analysed(
      'glsl',
      Array.from({ length: 2100 }, (_, at) => `uniform B${at} { float a${at}; };`).join('\n'),
    );
    assert.equal(analysis.findings().length, 2000);
    assert.match(analysis.limitNote()!, /2,000 structs or buffers/);
  });

  it('is on a host struct only if it has a twin', async () => {
    const header = '§struct Light { glm::vec4 a, b; };\nstruct Other { glm::vec4 c; };';
    const { analysis } = await hoverIn({ 'a.h': header, 'a.frag': 'uniform Light { vec4 a, b; };' });
    assert.deepEqual(
      analysis.findings().map(({ start }) => start),
      [7],
    );
    assert.deepEqual(titlesIn('h', header.slice(1)), []);
  });
});

describe('pasted source', () => {
  const read = (text: string) => {
    const result = readRecords(text);
    return 'error' in result
      ? result.error
      : result.records.map(({ record }) => `${record.name} ${record.size} ${record.rule}`).join();
  };

  it('is read in its own language, the outermost record first', () => {
    assert.equal(read('struct B { a: A, n: u32 } struct A { x: vec3f }'), 'B 32 WGSL,A 16 WGSL');
    assert.equal(read('struct A { vec3 x; vec3 y; }'), 'A 32 std430');
    assert.equal(read('struct A { float3 x; float3 y; };'), 'A 24 structured buffer');
    assert.equal(read('cbuffer A { float3 x; float3 y; }'), 'A 32 cbuffer');
    assert.equal(read('struct A { packed_float3 x; half y; };'), 'A 16 Metal');
    assert.equal(read('typedef struct { uint8_t x; float y; } A; // a vec3'), 'A 8 C/C++');
  });

  it('gets a clear error if it has no layout', () => {
    assert.equal(read('struct A { float x; A next; };'), "A can't be laid out: A contains itself.");
    assert.match(read('struct A { b: B } struct B { a: array<A, 2> }'), /contains itself/);
    assert.match(
      read('struct A { float x[4000000000]; };'),
      /4,000,000,000 elements would take more than 4 GiB/,
    );
    assert.match(read('struct A { vec2 x[-1]; };'), /can't have -1 elements/);
    assert.match(read('struct A { Thing x; };'), /the type Thing is not known/);
    assert.match(read('struct {'), /No struct/);
    const doubling = Array.from({ length: 24 }, (_, at) => `struct S${at + 1} { S${at} a, b; };`).join('');
    assert.match(read(`struct S0 { char x; }; ${doubling}`), /more than 20,000 members/);
  });
});
