import assert from 'node:assert/strict';
import { at } from '../analysis/check';
import { hovered } from './hovered';

const run = '\nvoid run() { §f(); }';

describe('a call to unknown code', () => {
  const moved = 'int f() { static const int t[2] = {1, 2}; const int* p = t; skip(p); return *p; }';

  it('may move a pointer variable in C++, where it may take a reference', () =>
    assert.match(hovered('cpp', moved + run), /^stops/));

  it('leaves it where it was in C', () => assert.equal(hovered('c', moved + run), '1'));
});

describe('a name in a namespace', () => {
  const declared = 'namespace a { const int K = 1; }\n';

  it('is not seen from outside, where another of that name may be', () =>
    assert.match(hovered('cpp', `${declared}int f() { return K; }${run}`), /^stops/));

  it('is seen only in the block that uses the namespace', () =>
    assert.match(hovered('cpp', `${declared}int f() { { using namespace a; } return K; }${run}`), /^stops/));

  it('is seen through a header that uses the namespace', () =>
    assert.equal(
      hovered('cpp', `#include "a.h"\nint f() { return K; }${run}`, {
        'a.h': `${declared}using namespace a;`,
      }),
      '1',
    ));
});

describe("ShaderLab's programs", () => {
  const shader = (shared: string, ...passes: string[]) =>
    `Shader "a" {\nHLSLINCLUDE\n${shared}\nENDHLSL\nSubShader {${passes.map((code) => `Pass {\nHLSLPROGRAM\n${code}\nENDHLSL\n}`).join('\n')}}}`;

  it('do not see the macros of an earlier one', () =>
    assert.match(
      hovered('shaderlab', shader('', '#define BITS 5', `uint f() { return BITS; }${run}`)),
      /^stops/,
    ));

  it('each have their own defaults, constants and functions, and all share an include block', () => {
    const pass = (bits: number) =>
      `#ifndef BITS\n#define BITS ${bits}\n#endif\nstatic const uint K = ${bits}0;\nuint f() { return BITS + K + ALL; }`;
    assert.equal(hovered('shaderlab', shader('#define ALL 100', pass(5), pass(6) + run)), '166');
    assert.equal(hovered('shaderlab', shader('#define ALL 100', pass(5) + run, pass(6))), '155');
  });

  it('each read a guarded header with their own macros', () => {
    const pass = (bits: number) => `#define BITS ${bits}\n#include "h.hlsl"`;
    const headers = { 'h.hlsl': '#pragma once\nuint f() { return BITS; }' };
    assert.equal(hovered('shaderlab', shader('', pass(5), pass(6) + run), headers), '6');
  });
});

describe('a header with no guard', () => {
  const headers = { 'fields.def': 'X(depth, 24)\nX(layer, 3)\n#undef X\n' };
  const expanding = (body: string) => `\n#define X(name, bits) ${body}\n#include "fields.def"\n`;

  it('is read again when a macro that it uses has changed', () => {
    const code = `${expanding('const int name##Bits = bits;')}${expanding('const int name##Mask = (1 << bits) - 1;')}`;
    assert.equal(
      hovered('cpp', `${code}int f() { return depthBits * 10 + layerMask; }${run}`, headers),
      '247',
    );
  });

  it('is part of the enum, the table or the function that includes it', () => {
    const code = `enum {${expanding('k_##name,')}COUNT };\nconst int widths[] = {${expanding('bits,')}};
      int f() { int sum = 0;${expanding('sum += bits;')}return sum * 100 + widths[k_layer] * 10 + COUNT; }`;
    assert.equal(hovered('cpp', code + run, headers), '2732');
  });

  it('declares its structs once when nothing has changed', () => {
    const code = '#include "s.glsl"\n#include "s.glsl"\nuint f() { return S(4u).a; }';
    assert.equal(hovered('glsl', code + run, { 's.glsl': 'struct S { uint a; };' }), '4');
  });
});

describe('a switch with labels under many #ifs', () => {
  const labels = [1, 2, 3, 4, 5, 6]
    .map((each) => `#if F${each}\ncase ${each}: return ${each}0u;\n#endif\n`)
    .join('');
  const packer = (last: string) => `uint g(uint k) { switch (k) {\n${labels}${last}\n} return 7u; }\n`;

  it('keeps the hovers inside it', () =>
    assert.equal(at('hlsl', packer('default: return asfloat(§0x3F800000u) > 0;')), 'float32 0x3F800000'));

  it('gives a value only where no #if matters', () => {
    assert.equal(hovered('hlsl', `${packer('')}void run() { §g(9u); }`), '7');
    assert.match(hovered('hlsl', `${packer('')}void run() { §g(3u); }`), /^stops: .*F3/);
    assert.match(
      hovered('hlsl', `${packer('#if D\ndefault: return 1u;\n#endif')}void run() { §g(9u); }`),
      /^stops: .*D/,
    );
    assert.equal(
      hovered(
        'hlsl',
        `${packer('#if D\ndefault: return 1u;\n#endif\ncase 9: return 2u;')}void run() { §g(9u); }`,
      ),
      '2',
    );
  });
});

describe('a bit cast to an integer', () => {
  for (const [id, code] of [
    ['wgsl', 'fn f() -> i32 { return §bitcast<i32>(x); }'],
    ['metal', 'int f() { return §as_type<int>(x); }'],
    ['slang', 'uint f() { return §bit_cast<uint>(x); }'],
  ]) {
    it(`claims a format in ${id} only for a known float`, () => {
      assert.equal(at(id, code), 'nothing');
      assert.equal(
        at(id, `${id === 'wgsl' ? 'var<uniform> x: f32' : 'extern float x'};\n${code}`),
        'encode float32',
      );
    });
  }
});
