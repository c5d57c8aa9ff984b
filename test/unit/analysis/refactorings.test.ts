import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { glslangPath } from '../../../scripts/lib/tools';
import { refactored } from '../properties/repairs';
import { analysed, edited } from './check';

const lanes = (count: number, lane: (index: number) => string, gap = ', ') =>
  Array.from({ length: count }, (_, index) => lane(index)).join(gap);

const BYTES = `vec4(${lanes(4, (i) => `(w >> ${8 * i}) & 255u`)}) / 255.0`;
const SHORTS = 'vec2(w & 0xFFFFu, w >> 16) / 65535.0';
const SIGNED = 'vec2(int(w << 16) >> 16, int(w) >> 16) / 32767.0';
const JOINED = 'q.x | q.y << 16';

function compiles(source: string) {
  const input = `${source}\nvoid main() {}`;
  return spawnSync(glslangPath(), ['--stdin', '-S', 'vert'], { input }).status === 0;
}

describe('replacing code with a built-in', () => {
  const PACKING = '#extension GL_ARB_shading_language_packing : enable';
  const heads = ['140', '330', '400', '420', '300 es', '310 es'].map((version) => `#version ${version}`);
  heads.push(
    `#version 330\n${PACKING}`,
    `#version 330\n// ${PACKING}`,
    `#version 330\n#ifdef PACKING\n${PACKING}\n#endif`,
    `#version 330\n${PACKING}\n#extension all : disable`,
    '#version 330\n#extension GL_ARB_gpu_shader5 : enable',
  );
  for (const head of heads) {
    it(`is offered just where glslang accepts it: ${JSON.stringify(head)}`, () => {
      for (const [type, body, call] of [
        ['vec4', BYTES, 'unpackUnorm4x8(w)'],
        ['vec2', SHORTS, 'unpackUnorm2x16(w)'],
        ['vec2', SIGNED, 'unpackSnorm2x16(w)'],
      ]) {
        const source = (value: string) => `${head}\n${type} f(uint w) { return ${value}; }`;
        assert.ok(compiles(source(body)));
        assert.equal(
          refactored('glsl', source(body))?.source,
          compiles(source(call)) ? source(call) : undefined,
        );
      }
    });
  }

  // In each source, `«old‖new»` marks the edit. A title's bracketed part comes last.
  const offered = [
    ['glsl', `vec2 f(uint w) { return «${SIGNED}‖unpackSnorm2x16(w)»; }`, 'the lowest code becomes −1'],
    ['glsl', `vec2 f(uint w) { return «max(${SIGNED}, -1.0)‖unpackSnorm2x16(w)»; }`],
    ['glsl', `vec4 f(uint w) { w >>= 1; w *= 3u; return «${BYTES}‖unpackUnorm4x8(w)»; }`, 'not in WebGL 2'],
    [
      'glsl',
      `uniform uint a[2]; vec2 f(int i) { return «${SHORTS.replaceAll('w', 'a[i]')}‖unpackUnorm2x16(a[i])»; }`,
    ],
    [
      'glsl',
      `// Like unpackUnorm4x8\nvec4 f(uint w) { return «${BYTES}‖unpackUnorm4x8(w)»; }`,
      'not in WebGL 2',
    ],
    [
      'glsl',
      'vec2 f(uint w) { float x = float(w & 0xFFFFu) / 65535.0, y = float(w >> 16) / 65535.0; return «vec2(x, y)‖unpackUnorm2x16(w)»; }',
    ],
    [
      'glsl',
      `uint f(vec2 v) { uvec2 q = uvec2(round(clamp(v, 0.0, 1.0) * 65535.0)); return «${JOINED}‖packUnorm2x16(v)»; }`,
    ],
    [
      'glsl',
      `uint f(vec4 v) { uvec2 q = uvec2(round(clamp(v.xy, 0.0, 1.0) * 65535.0)); return «${JOINED}‖packUnorm2x16(v.xy)»; }`,
    ],
    [
      'glsl',
      `uint f(vec2 v) { uvec2 q = uvec2(v * 65535.0); return «${JOINED}‖packUnorm2x16(v)»; }`,
      'changes the rounding: this code truncates; adds a clamp',
    ],
    [
      'glsl',
      'uint f(vec3 v) { return «uint(round(v.x * 65535.0)) | uint(round(v.y * 65535.0)) << 16‖packUnorm2x16(vec2(v.x, v.y))»; }',
      'adds a clamp',
    ],
    [
      'glsl',
      `uint f(vec3 v) { uvec2 q = uvec2(round(clamp(vec2(v), 0.0, 1.0) * 65535.0)); return «${JOINED}‖packUnorm2x16(vec2(v.x, v.y))»; }`,
    ],
    ['js', `const chunk = /* glsl */ \`\nvec2 f(uint w) { return «${SHORTS}‖unpackUnorm2x16(w)»; }\n\`;`],
    [
      'wgsl',
      `fn f(w: u32) -> vec4f { return «vec4f(${lanes(4, (i) => `f32((w >> ${8 * i}u) & 0xFFu) / 255.0`)})‖unpack4x8unorm(w)»; }`,
    ],
    [
      'wgsl',
      'fn f(w: u32) -> vec4f { return «vec4f((vec4u(w) >> vec4u(0, 8, 16, 24)) & vec4u(255)) / 255.0‖unpack4x8unorm(w)»; }',
    ],
    [
      'wgsl',
      'fn f(v: vec2f) -> u32 { let q = vec2u(round(saturate(v) * 65535.0)); return «q[0] | (q[1] << 16u)‖pack2x16unorm(v)»; }',
      'changes the rounding: this code rounds ties to even',
    ],
    ['slang', `float2 f(uint w) { return «${SHORTS.replace('vec', 'float')}‖unpackUnorm2x16ToFloat(w)»; }`],
    [
      'metal',
      `#include <metal_stdlib>\nfloat2 f(uint w) { return «${SHORTS.replace('vec', 'float')}‖metal::unpack_unorm2x16_to_float(w)»; }`,
    ],
  ];
  for (const [language, marked, change] of offered) {
    it(`gives ${marked}`, () => {
      const [, call] = /‖([\w:]+)/.exec(marked)!;
      const source = marked.replace(/«.*‖(.*)»/, '$1');
      assert.deepEqual(refactored(language, marked.replace(/«(.*)‖.*»/, '$1')), {
        title: `Replace with ${call}${change ? ` (${change})` : ''}`,
        source,
      });
      if (language === 'glsl') assert.ok(compiles(`#version 450\n${source}`));
    });
  }

  const refused = {
    'a signed word': 'vec2 f(int w) { return vec2(w & 0xFFFF, (w >> 16) & 0xFFFF) / 65535.0; }',
    'a word of unknown type': `vec2 f() { return ${SHORTS}; }`,
    'a result of doubles': `dvec2 f(uint w) { return d${SHORTS}; }`,
    'a struct of floats':
      'struct P { float x, y; }; P f(uint w) { return P(float(w & 0xFFFFu) / 65535.0, float(w >> 16) / 65535.0); }',
    'a vector of words':
      'uvec2 f(vec2 a, vec2 b) { return uvec2(round(a * 65535.0)) | uvec2(round(b * 65535.0)) << 16; }',
    'a longer vector': 'vec3 f(uint w) { return vec3(w & 0xFFFFu, w >> 16, 0) / 65535.0; }',
    'a word that has changed since':
      'vec2 f(uint w) { float x = float(w & 0xFFFFu) / 65535.0, y = float(w >> 16) / 65535.0; w++; return vec2(x, y); }',
    'a side effect': 'vec2 f(inout uint w) { return vec2(w & 0xFFFFu, w >>= 16) / 65535.0; }',
    'a vector that has changed since': `uint f(vec2 v) { uvec2 q = uvec2(round(v * 65535.0)); v = v.yx; return ${JOINED}; }`,
    'a narrower clamp': `uint f(vec2 v) { uvec2 q = uvec2(round(clamp(v, 0.0, 0.9999) * 65535.0)); return ${JOINED}; }`,
    'a word that is built in place':
      'uint f(vec2 v) { uvec2 q = uvec2(round(v * 65535.0)); uint w = q.x; w |= q.y << 16; return w; }',
    'an overload of that name': `vec2 unpackUnorm2x16(int w) { return vec2(0); }\nvec2 f(uint w) { return ${SHORTS}; }`,
  };
  for (const [reason, source] of Object.entries(refused)) {
    it(`is not offered for ${reason}`, () => {
      const titles = analysed('glsl', source)
        .refactorings(source.lastIndexOf('16'))
        .map(({ title }) => title);
      assert.deepEqual(new Set(titles), new Set(['Describe this layout in a @bits comment']));
    });
  }

  it('is not offered for code that equals it on only one pass of a loop', () => {
    const source = `void f(uint a[2], out vec2 o[2]) { for (int i = 0; i < 2; i++) {
      uint w = a[i]; o[i] = vec2(w & 0xFFFFu, w >> 16) / (i == 0 ? 65535.0 : 2.0); } }`;
    assert.deepEqual(analysed('glsl', source).refactorings(source.indexOf('>>')), []);
  });
});

describe('describing a layout in a comment', () => {
  const described = (id: string, source: string) =>
    analysed(id, source)
      .refactorings(source.indexOf('>>'))
      .filter(({ title }) => title.includes('@bits'))
      .map(({ edits }) => edited(source, edits));

  it('keeps the indentation, the line break, the scale and the order', () => {
    const code =
      '\tfloat lod = float(w >> 22) / 511.0 - 1.0, id = float(w & 0x3FFu) / 1023.0;\r\n\treturn vec2(lod, id);\r\n}';
    const comment = '\t// @bits id:unorm10 _:12 lod:uint10*1/511-1 order(lod, id)\r\n';
    assert.deepEqual(described('glsl', `vec2 f(uint w) {\r\n${code}`), [
      `vec2 f(uint w) {\r\n${comment}${code}`,
    ]);
  });

  it('is offered for bit-fields', () => {
    const source = '// vertex\nstruct V {\n  unsigned a : 4, b : 8, c : 20;\n};';
    const [{ edits }] = analysed('c', source).refactorings(source.indexOf('a :'));
    assert.equal(
      edited(source, edits),
      source.replace('  uns', '  // @bits a:uint4 b:uint8 c:uint20\n  uns'),
    );
  });

  it('is not offered where a comment has no line of its own', () => {
    assert.deepEqual(described('js', `const s = /* glsl */ 'vec2 f(uint w) { return ${SHORTS}; }';`), []);
    assert.deepEqual(described('glsl', `#define F(w) \\\n  ${SHORTS}`), []);
  });
});
