import assert from 'node:assert/strict';
import { analyse } from '../../../src/analysis/document';
import { format } from '../../../src/codec/catalogue';
import { generateInto, insertionOffset, spacedOut } from '../../../src/features/insertion';
import type { Language } from '../../../src/syntax/language';
import { layoutOf } from '../codec/samples';

/** `‸` is a place for the cursor, and `▸` is where the functions belong for each such place. */
const PLACES: Record<string, [Language, string]> = {
  'a function': [
    'glsl',
    'uint p‸ack(uint a) {\n‸  return (a ‸<< 8) | 1u;\n‸\n‸}‸ // ‸done▸\n\nvoid main() {}\n',
  ],
  'a function at the end of the file': ['glsl', 'void f() {\n  ‸g();\n}‸▸'],
  'a function with another on its line': ['glsl', 'void f() { ‸g(); }▸ void h() {\n}\n'],
  'a function with attributes': ['wgsl', '@compute\n‸fn main() {\n  if true { ‸}\n}▸\n'],
  'a struct': ['hlsl', 'struct S {\n  ‸uint a : 4;\n‸};▸\nuint b;\n'],
  'a struct that ends in a semicolon': ['wgsl', 'struct S {\n  ‸a: u32,\n};▸\n'],
  'a constant buffer': [
    'hlsl',
    'uint z;\ncbuffer C : register(b0) {\n  ‸uint a;\n‸\n  ‸uint b;\n‸};▸\nuint c;\n',
  ],
  'a function after a constant buffer': ['hlsl', 'cbuffer C { uint a; }\nvoid f() { ‸}▸\nuint c;\n'],
  'a macro of several lines': ['glsl', '#define P(a) \\\n  ‸(a << 8)▸\nuint b;\n'],
  'a function in a namespace': ['metal', 'namespace n {\nuint f() { return ‸1; }▸\nuint g();\n}\n'],
  'a function in ShaderLab': [
    'hlsl',
    'Shader "a" { SubShader { Pass {\nCGPROGRAM\nvoid f() { ‸}▸\nENDCG\n} } }',
  ],
  'a blank line': ['glsl', 'uint a;\n// a note\n▸‸\nuint b;\n'],
  'the comment on a function': ['glsl', 'uint a; // a\n▸‸// one\n/* two\n‸\n ‸*/\n// th‸ree\n‸void f() {}\n'],
  'a #version line': [
    'glsl',
    '‸// sky\n‸#version ‸300 es\n‸\nprecision highp float;\nprecision ‸highp int;▸\nuint a;',
  ],
  'a precision under a condition': [
    'glsl',
    '‸#version 300 es\n‸#ifdef GL_ES\nprecision highp float;\n#endif▸\n#define A 1\n',
  ],
  'a comment that starts beside code': ['glsl', 'uint a; /* one\n‸two */▸\nuint b;\n'],
  "WGSL's directives": ['wgsl', '‸enable f16;\nrequires ‸packed_4x8_integer_dot_product;▸\nconst a = 1;'],
  "Metal's library": ['metal', '‸#include <metal_stdlib>\nusing namespace metal;▸\nuint a;'],
  "a script's first line": ['script', "‸'use client';▸\nconst a = 1;"],
  'a method': [
    'script',
    'const z = 1;\nclass ‸A {\n  f() {\n    return ‸1;\n  }\n‸\n  g() {‸}\n‸}▸\nconst b = 2;\n',
  ],
  'an arrow function': ['script', 'const a = 1\nconst f = (x) =>\n  ‸(x << 8) |\n  ‸x▸\nconst b = 2\n'],
  'an object': ['script', 'const a = {\n  ‸b: `${1}‸ ${2}`,\n‸\n};▸\nconst c = 1;\n'],
  'an if with an else': ['script', 'if (a) {\n  ‸b();\n}\nelse {\n}▸\nc();\n'],
  'a blank line between statements': ['script', 'const a = 1;\n▸‸\nconst b = 2;\n'],
  "a template's function": [
    'script',
    'const s = /* wgsl */ `\nfn f() {\n  ‸let a = 1u;\n}▸\nfn g() {}\n`;\n',
  ],
  'a template of one line': ['script', 'const s = /* wgsl */ `fn f() { ‸let a = 1u; }▸`;\n'],
  "a template's first line": ['script', 'const s = `‸#version 300 es▸\nvoid main() {}\n`;\n'],
  'a shader in quotes, which can hold no new line': [
    'script',
    "const s = 'void main() { ‸uint a = 1u; }';▸\n",
  ],
  'an empty file': ['glsl', '▸‸'],
};

describe('the place for generated functions', () => {
  for (const [name, [language, source]] of Object.entries(PLACES)) {
    it(`is right for a cursor on ${name}`, () => {
      for (const marked of [source, source.replaceAll('\n', '\r\n')]) {
        const text = marked.replace(/[‸▸]/g, '');
        const analysis = analyse({ text, language, includes: new Map(), layouts: {} });
        const mark = (offset: number) => `${text.slice(0, offset)}▸${text.slice(offset)}`;
        for (const { index } of marked.matchAll(/‸/g)) {
          const cursor = marked.slice(0, index).replace(/[‸▸]/g, '').length;
          assert.equal(mark(insertionOffset(text, cursor, analysis)), marked.replaceAll('‸', ''));
        }
      }
    });
  }

  it('has a blank line toward the code beside it', () => {
    assert.equal(spacedOut('f\n', 'a\n\nb', 1), '\n\nf');
    assert.equal(spacedOut('f\n', 'a b', 1), '\n\nf\n');
    assert.equal(spacedOut('f\n', 'a\n\nb', 3), 'f\n\n');
  });
});

describe('the names of generated functions', () => {
  const name = (text: string) => generateInto(text, format('rgb565'), 'javascript', false).packName;

  it('are numbered past every definition', () => {
    for (const text of [
      'function unpackRgb565(w) {}',
      'const packRgb565 = (v) => 0;',
      "import {\n  packRgb565,\n} from './a';",
    ]) {
      assert.equal(name(text), 'packRgb565V2', text);
    }
    assert.equal(name('function packRgb565() {} function packRgb565V2() {}'), 'packRgb565V3');
    const struct = generateInto('struct CustomFields {', layoutOf('a:uint4 c:unorm4'), 'wgsl', false);
    assert.equal(struct.valueType, 'CustomV2Fields');
  });

  it('are kept for a call that awaits them', () => {
    assert.equal(name('const a = packRgb565(v); return unpackRgb565(a);'), 'packRgb565');
  });
});
