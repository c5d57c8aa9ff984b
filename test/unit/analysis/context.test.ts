import assert from 'node:assert/strict';
import { includePaths } from '../../../src/workspace/includes';
import { evaluateConstant } from '../../../src/analysis/constant';
import type { IncludedFile } from '../../../src/analysis/findings';
import { analysed, at, edited, faultKinds, layouts, repairs, summary } from './check';

function file(text: string, includes: [string, IncludedFile][] = []) {
  return { text, includes: new Map(includes) };
}

describe('included files', () => {
  const bits = file('uint Bits(uint w, uint at, uint n) { return (w >> at) & ((1u << n) - 1u); }');
  const header = file('#define SHIFT 12\nfloat Cast(uint w) { return asfloat(w); }', [['bits.h', bits]]);
  bits.includes.set('a.h', header);
  const includes = new Map([['a.h', header]]);

  it('lists the paths as written', () => {
    assert.deepEqual(includePaths('\uFEFF#include "a.h"\r\n # include <b/c.h>\n// #include "d.h"'), [
      'a.h',
      'b/c.h',
    ]);
  });

  it('passes over those in comments', () => {
    const text =
      '/*\n#include "a.h"\n*/\n// \\\n#include "b.h"\nchar *s = "/*";\n/* c */ #include <c//d.h>\n#include "e.h"';
    assert.deepEqual(includePaths(text), ['c//d.h', 'e.h']);
  });

  it('give constants, wrappers and helpers, through a cycle', () => {
    assert.equal(
      at('hlsl', 'uint F(uint p) { return (p >> SHIFT) & §0xF; }', includes),
      'select bits 12–15 of p',
    );
    assert.equal(at('hlsl', 'float F() { return Cast(§0x3F800000); }', includes), 'float32 0x3F800000');
    const caller = 'void F(uint p) { uint mesh = Bits(p, 0, 17); uint bone = Bits(p, 17, 15); }';
    assert.deepEqual(analysed('hlsl', caller, includes).findings().map(summary), [
      'unpack mesh:uint17 bone:uint15',
    ]);
  });

  it('put no line number on evidence that lies in them', () => {
    const finding = analysed('hlsl', 'float F() { return Cast(0x3F800000); }', includes).at(26);
    assert.deepEqual(finding?.role === 'value' && finding.evidence, {
      kind: 'builtin',
      name: 'asfloat',
      at: undefined,
    });
  });
});

describe('@bits', () => {
  for (const [source, expected] of [
    ['const uint A = §0x702003C0u; // @bits rg11b10ufloat', 'rg11b10ufloat 0x702003C0'],
    ['// @bits mine\nconst uint A = §0x21u;', 'lo:uint4 hi:uint4 0x21'],
    ['// @bits mine\nconst uint B = 1u;\nconst uint A = §0x12345678u;', '305419896'],
    ['vec4 f() { return unpackUnorm4x8(§0x3C003C00u); } // @bits half2x16', 'half2x16 0x3C003C00'],
    ['const uint A = §255u; /* @bits rgb565 */ uint f(uint p) { return p & A; }', 'rgb565 0x00FF'],
    ['const uint A = §0x12345u; // @bits rgb565', 'invalid'],
    ['uniform uint p; // @bits rgb565\nuint f() { return p & §0x7E0u; }', 'select bits 5–10 of p in rgb565'],
    [
      '// @bits snorm4x8\nvec4 f(uint p) { return g(p); }\nvec4 h() { return f(§0x7F000081u); }',
      'snorm4x8 0x7F000081',
    ],
  ]) {
    it(source, () => assert.equal(at('glsl', source), expected));
  }

  it('gives a constant expression a lens', () => {
    const found = analysed('glsl', 'const uint A = (31u << 11) | 1u; // @bits rgb565').findings();
    assert.deepEqual(found.map(summary), ['rgb565 0xF801']);
  });

  it('gives a declaration with no constant a lens', () => {
    assert.deepEqual(layouts('glsl', 'uniform uint p; // @bits rgb565'), ['comment rgb565']);
  });

  it('points at a bad field, and asks which of two formats is meant', () => {
    const source = '// @bits x:snorm10 y:snarf10\nuint a;\nuint b; // @bits B5G6R5_UNORM';
    const [bad, ambiguous] = analysed('glsl', source).faults();
    assert.match(source.slice(bad.start, bad.end), /^(y:)?snarf/);
    assert.match(ambiguous.message, /prefix/);
  });

  it('is not found in strings or in prose', () => {
    assert.deepEqual(faultKinds('ts', 'const a = "// @bits nonsense"; // write @bits above it'), []);
  });

  it('-ignore turns off the kinds that it names, on its line', () => {
    const faulty = 'uint f(uint p) { return (p >> 28) & 0xF0u; }';
    assert.deepEqual(faultKinds('glsl', `${faulty} // @bits-ignore empty-mask`), []);
    assert.deepEqual(faultKinds('glsl', `// @bits-ignore\n${faulty}`), []);
    assert.deepEqual(faultKinds('glsl', `${faulty} // @bits-ignore half-overflow`), ['empty-mask']);
    assert.deepEqual(faultKinds('glsl', `uint a; // @bits-ignore\n${faulty}`), ['empty-mask']);
  });

  it('is written by a refactoring, which is then not offered again', () => {
    const source = 'uint f(uint a, uint b) {\n  return (a & 0xFFFu) | (b << 12);\n}';
    const [change] = analysed('glsl', source).refactorings(source.indexOf('return'));
    const result = edited(source, change.edits);
    assert.match(result, /\{\n {2}\/\/ @bits a:uint12 b:uint20\n {2}return/);
    assert.deepEqual(layouts('glsl', result), ['comment a:uint12 b:uint20']);
    assert.deepEqual(analysed('glsl', result).refactorings(result.indexOf('return')), []);
  });
});

describe('a pasted constant expression', () => {
  for (const [text, expected] of [
    ['(0xFFu << 24) | 0x80u', { word: 0xff000080n, width: 32 }],
    ['0xFF << 24 >> 24', { word: 0xffn, width: 32 }],
    ['~0', { word: 0xffffffffn, width: 32 }],
    ['0xFF00_0000 >>> 8', { word: 0xff0000n, width: 32 }],
    ['0x100000000 | 1', { word: 0x100000001n, width: 64 }],
    ['1ull << 40', { word: 1n << 40n, width: 64 }],
    ['1.0 / 4', { number: 0.25 }],
    ['1.0 / 3.0', { number: 1 / 3 }],
    ['-1 * 0.5', { number: -0.5 }],
    ['bitcast<u32>(1.0)', { word: 0x3f800000n, width: 32 }],
  ] as const) {
    it(text, () => assert.deepEqual(evaluateConstant(text), expected));
  }

  for (const [text, cause] of [
    ['1 << 40', /too long/],
    ['1 / 0', /divides by zero/],
    ['(1 | 2', /brackets/],
    ['RED | 1', /"RED"/],
    ['0377 | 1', /octal/],
    ['1, 2', /not one constant/],
    ['2**8', /no value/],
    ['--1', /no value/],
  ] as const) {
    it(`refuses ${text}`, () => assert.match((evaluateConstant(text) as { error: string }).error, cause));
  }
});

describe('forms met in real engines', () => {
  const quiet = [
    [
      'cpp',
      '// texture\nunsigned fourcc(char a, char b, char c) { return (unsigned)a | (unsigned)b << 8 | (unsigned)c << 16; }',
    ],
    [
      'cpp',
      '// texture\nvoid f() {\n#if A\ntypedef uint64_t size;\n#else\ntypedef unsigned size;\n#endif\nsize n = 1u; n <<= 32; }',
    ],
    ['hlsl', 'uint F(float x, uint y) { return uint(f32tof16(x) * 1024.0 / 31744.0) | y << 10; }'],
    [
      'hlsl',
      '#if A\nRWTexture2D<float3> T;\n#else\nRWTexture2D<uint> T;\n#endif\nvoid F(uint a, uint b) { T[a] = (a & 0xFFFF) | b << 16; }',
    ],
    ['hlsl', 'uint F(float x, uint s) { return (f32tof16(x) + 8) >> 4 | s << 9; }'],
    [
      'hlsl',
      'uint F(float3 c, uint e) { uint3 q = c * 511.0 + 0.5; return e << 4 | q.b << 18 | q.g << 9 | q.r; }',
    ],
    [
      'js',
      'function f(x, m) { const e = x >> 23 & 255; if (e < 113) return 0; return (x >> 16 & 0x8000) | e - 112 << 10 | m; }',
    ],
  ];
  for (const [language, source] of quiet)
    it(`is quiet on ${source}`, () => assert.deepEqual(faultKinds(language, source), []));

  for (const [language, source, expected] of [
    ['metal', 'void f(int i) { UNROLL for (short j = i & §1; j < 4; j++) {} }', 'select bit 0 of i'],
    ['js', 'const x = v.bitAnd(uint(§0xff));', 'select bits 0–7 of v'],
    ['js', 'function f(color = §0xffaa00) {}', 'guess rgb24 0xFFAA00'],
    ['h', '// shader\n#define DDS_RGB §0x00000040', '64, a constant'],
    ['h', 'int f(int a) { return a & §0xFF; }', 'nothing'],
    [
      'hlsl',
      'groupshared uint m; void A() { m = §0xffffffff; } float B() { return asfloat(m); }',
      '4294967295',
    ],
    ['glsl', '#define M 0xFF << 8\nconst uint §A = M + 1;', '130560'],
    [
      'wgsl',
      'fn f(p: u32) -> vec2u { return (vec2u(p) >> vec2u(0u, 16u)) & vec2u(§0xFFu); }',
      'select bits 0–7, 16–23 of p',
    ],
  ]) {
    it(source, () => assert.equal(at(language, source), expected));
  }

  it('keeps halves that are packed high lane first apart from half2x16', () => {
    const source =
      'uint F(float2 a) { float2 c = float2(a.x * a.y, a.y * a.y); return f32tof16(c.x) << 16 | f32tof16(c.y); }';
    assert.deepEqual(layouts('hlsl', source), ['pack y:float16 x:float16']);
  });

  it('masks a lane that is the target of `|=` on the right of an assignment', () => {
    const source =
      'uint f(ivec2 v) { ivec2 q = clamp(v, -128, 127); uint w = uint(q.x); w |= uint(q.y) << 8; return w; }';
    assert.match(
      edited(source, repairs('glsl', source)[0].edits),
      /; w = \(w & 0xFFu\) \| \(uint\(q.y\) << 8\);/,
    );
  });

  it('does its full analysis in steps, with hovers in between', () => {
    const source = Array.from(
      { length: 20 },
      (_, index) => `vec4 f${index}() { return unpackUnorm4x8(0xFF8000FFu); }`,
    ).join('\n');
    const analysis = analysed('glsl', source);
    let steps = 0;
    for (; analysis.advance(); steps++)
      assert.equal(summary(analysis.at(source.lastIndexOf('0x'))), 'unorm4x8 0xFF8000FF');
    assert.ok(steps >= 20);
    assert.deepEqual(analysis.findings(), analysed('glsl', source).findings());
  });

  it('names the flags that only some paths set', () => {
    const source =
      'const uint A = 1u, C = 4u; uint f(uint id, bool a, bool c) { uint w = id << 8; if (a) w |= A; if (c) w |= C; return w; }';
    assert.deepEqual(layouts('glsl', source), ['pack A:uint1 _:1 C:uint1 _:5 id:uint24']);
  });

  it('gives no lens to copying a sign, or to index arithmetic', () => {
    assert.deepEqual(
      layouts(
        'hlsl',
        'float F(float m, float x) { return asfloat((asuint(m) & 0x7FFFFFFF) | (asuint(x) & 0x80000000)); }',
      ),
      [],
    );
    assert.deepEqual(
      layouts('glsl', 'uint f(uint i) { uint x = i % 8u, y = i / 8u; return t[i >> 2][i & 3u] + x * y; }'),
      [],
    );
  });
});
