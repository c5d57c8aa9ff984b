import assert from 'node:assert/strict';
import { field, PAIRS, refactored, repaired, signedField, type Repair } from '../unit/properties/repairs';
import { asFloat, runShader, useGpu, type Shading } from './analysisShaders';

const clamp = (value: number) => Math.max(-1, Math.min(1, value));
const lowByte = (a: bigint) => field(BigInt(Math.max(-100, Math.min(100, signedField(a, 0, 32)))), 0, 8);

/** Each source is the body of `f(a, b)`. It returns a float where what is meant is a number. */
const REPAIRS: Record<Shading, Repair[]> = {
  wgsl: [
    {
      kind: 'unmasked-signed-lane',
      source: 'let c = clamp(i32(a), -100, 100); return u32(c) | ((b & 0xFFu) << 8u);',
      meant: (a, b) => lowByte(a) + (field(b, 0, 8) << 8n),
    },
    {
      kind: 'unmasked-signed-lane',
      source:
        'let c = clamp(i32(a), -100, 100); return u32((i32(b) & 0xFF) | (c << 8u) | ((i32(b) & 0xFF) << 16u));',
      meant: (a, b) => field(b, 0, 8) * 0x10001n + (lowByte(a) << 8n),
    },
    {
      kind: 'unmasked-signed-lane',
      source:
        'let c = vec2u(clamp(vec2i(i32(a), i32(b)), vec2i(-100), vec2i(100))); return c.x | (c.y << 8u) | (1u << 16u) | ((a & 1u) << 24u);',
      meant: (a, b) => lowByte(a) + (lowByte(b) << 8n) + 0x10000n + ((a & 1n) << 24n),
    },
    {
      kind: 'missing-sign-extension',
      source: 'return max(f32((a >> 8u) & 0xFFu) / 127.0, -1.0);',
      meant: (a) => clamp(signedField(a, 8, 8) / 127),
    },
    {
      kind: 'missing-sign-extension',
      source: 'return max(f32(extractBits(a, 10u, 10u)) / 511.0, -1.0);',
      meant: (a) => clamp(signedField(a, 10, 10) / 511),
    },
    {
      kind: 'missing-sign-extension',
      source: 'return max(f32(a >> 16u) / 32767.0, -1.0);',
      meant: (a) => clamp(signedField(a, 16, 16) / 32767),
    },
    {
      kind: 'clamped-constant',
      source: 'return pack4x8unorm(vec4f(230.0, 90.0, 20.0, 255.0));',
      meant: () => 0xff145ae6n,
    },
    {
      kind: 'clamped-constant',
      source: 'const c = vec4(230, 90, 20, 255); return pack4x8unorm(c);',
      meant: () => 0xff145ae6n,
    },
    { kind: 'wgsl-literal-type', source: 'return bitcast<f32>(0xBF800000);', meant: () => -1 },
    {
      kind: 'wgsl-literal-type',
      source: 'let alpha = 0xFF000000; return a | alpha;',
      meant: (a) => a | 0xff000000n,
    },
    {
      kind: 'scale-mismatch',
      source:
        'let q = vec3u((a >> 11u) & 0x1Fu, (a >> 5u) & 0x3Fu, a & 0x1Fu); return (vec3f(q) / vec3f(31.0, 63.0, 63.0)).z;',
      meant: (a) => Number(field(a, 0, 5)) / 31,
    },
    {
      kind: 'scale-mismatch',
      source: 'let q = vec2u(round(saturate(vec2f(f32(a), f32(b))) * 256.0)); return q.x | (q.y << 8u);',
      meant: (a, b) => (a ? 0xffn : 0n) + (b ? 0xff00n : 0n),
    },
    {
      kind: 'mistyped-radix',
      source: 'return dot(vec4f(0.0, 0.0, 0.0, 16581375.0), 1.0 / vec4f(1.0, 255.0, 65025.0, 160581375.0));',
      meant: () => 1,
    },
  ],
  glsl: [
    {
      kind: 'unmasked-signed-lane',
      source: 'int c = clamp(int(a), -100, 100); return uint(c) | (b & 0xFFu) << 8;',
      meant: (a, b) => lowByte(a) + (field(b, 0, 8) << 8n),
    },
    {
      kind: 'unmasked-signed-lane',
      source: 'int c = clamp(int(a), -100, 100); return uint(c | (int(b) & 0xFF) << 8);',
      meant: (a, b) => lowByte(a) + (field(b, 0, 8) << 8n),
    },
    {
      kind: 'missing-sign-extension',
      source: 'return max(float(a >> 16 & 0xFFu) / 127.0, -1.0);',
      meant: (a) => clamp(signedField(a, 16, 8) / 127),
    },
    {
      kind: 'missing-sign-extension',
      source: 'int w = int(a); return max(float(w & 0xFFFF) / 32767.0, -1.0);',
      meant: (a) => clamp(signedField(a, 0, 16) / 32767),
    },
    {
      kind: 'scale-mismatch',
      source: 'uvec2 q = uvec2(round(clamp(vec2(a, b), 0.0, 1.0) * 256.0)); return q.x | (q.y << 8);',
      meant: (a, b) => (a ? 0xffn : 0n) + (b ? 0xff00n : 0n),
    },
    { kind: 'shift-precedence', source: 'return a & 0xF0000u >> 16;', meant: (a) => field(a, 16, 4) },
    {
      kind: 'shift-precedence',
      source: 'return (a & 0xFFFu) << 12u + (b & 0xFFFu);',
      meant: (a, b) => (field(a, 0, 12) << 12n) + field(b, 0, 12),
    },
    {
      kind: 'mistyped-radix',
      source: 'return dot(vec3(a & 255u, b & 255u, 7), vec3(65535.0, 256.0, 1.0));',
      meant: (a, b) => Number((field(a, 0, 8) << 16n) + (field(b, 0, 8) << 8n) + 7n),
    },
  ],
};

const lanes = (count: number, lane: (index: number) => string, gap = ', ') =>
  Array.from({ length: count }, (_, index) => lane(index)).join(gap);

/** Hand-written code, the built-in that it equals, and how to call it on the words `a` and `b`. */
const REFACTORINGS: [Shading, string, string, string[]][] = [
  [
    'wgsl',
    'unpack4x8unorm',
    `fn f(p: u32) -> vec4f { return vec4f(${lanes(4, (i) => `f32((p >> ${8 * i}u) & 0xFFu) / 255.0`)}); }`,
    ['x', 'y', 'z', 'w'],
  ],
  [
    'wgsl',
    'unpack4x8unorm',
    'fn f(p: u32) -> vec4f { return vec4f((vec4u(p) >> vec4u(0, 8, 16, 24)) & vec4u(255)) / 255.0; }',
    ['x', 'y', 'z', 'w'],
  ],
  [
    'wgsl',
    'unpack4x8snorm',
    `fn f(p: u32) -> vec4f { return max(vec4f(${lanes(4, (i) => `f32(extractBits(i32(p), ${8 * i}u, 8u))`)}) / 127.0, vec4f(-1.0)); }`,
    ['x', 'y', 'z', 'w'],
  ],
  [
    'wgsl',
    'unpack2x16unorm',
    'fn f(p: u32) -> vec2f { return vec2f(f32(p & 0xFFFFu), f32(p >> 16u)) / 65535.0; }',
    ['x', 'y'],
  ],
  ['glsl', 'unpackUnorm2x16', 'vec2 f(uint p) { return vec2(p & 0xFFFFu, p >> 16) / 65535.0; }', ['x', 'y']],
  [
    'wgsl',
    'pack4x8unorm',
    `fn f(v: vec4f) -> u32 { let q = vec4u(round(saturate(v) * 255.0)); return ${lanes(4, (i) => `(q[${i}] << ${8 * i}u)`, ' | ')}; }`,
    [],
  ],
  [
    'wgsl',
    'pack4x8snorm',
    `fn f(v: vec4f) -> u32 { let q = vec4u(vec4i(round(clamp(v, vec4f(-1.0), vec4f(1.0)) * 127.0))) & vec4u(0xFFu); return q.x | (q.y << 8u) | (q.z << 16u) | (q.w << 24u); }`,
    [],
  ],
  [
    'wgsl',
    'pack2x16unorm',
    'fn f(v: vec4f) -> u32 { return u32(saturate(v.z) * 65535.0 + 0.5) | (u32(saturate(v.w) * 65535.0 + 0.5) << 16u); }',
    [],
  ],
  [
    'glsl',
    'packSnorm2x16',
    'uint f(vec4 v) { uvec2 q = uvec2(ivec2(round(clamp(v.xy, -1.0, 1.0) * 32767.0))) & 0xFFFFu; return q.x | q.y << 16; }',
    [],
  ],
];

/** Multiples of 0.2 from −1.4 to 1.6: some are clamped, and none is near a tie. */
const VECTORS = {
  wgsl: '(vec4f(vec4u(a, a >> 4u, b, b >> 4u) & vec4u(15u)) - 7.0) / 5.0',
  glsl: '(vec4(uvec4(a, a >> 4, b, b >> 4) & 15u) - 7.0) / 5.0',
};
const BITS = { wgsl: 'bitcast<u32>', glsl: 'floatBitsToUint' };

describe('on the GPU', () => {
  useGpu();

  for (const language of ['wgsl', 'glsl'] as const) {
    for (const { kind, source, meant } of REPAIRS[language]) {
      it(`the fix of ${kind} computes what was meant: ${source}`, async () => {
        const float = typeof meant(0n, 0n) === 'number';
        const head =
          language === 'wgsl'
            ? `fn f(a: u32, b: u32) -> ${float ? 'f32' : 'u32'}`
            : `${float ? 'float' : 'uint'} f(uint a, uint b)`;
        const fixed = repaired(language, `${head} { ${source} }`, kind);
        const rows = await runShader(
          language,
          fixed,
          [float ? `${BITS[language]}(f(a, b))` : 'f(a, b)'],
          PAIRS,
        );
        PAIRS.forEach(([a, b], row) => {
          const [actual, expected] = [
            float ? asFloat(rows[row][0]) : rows[row][0],
            Number(meant(BigInt(a), BigInt(b))),
          ];
          assert.ok(
            Math.abs(actual - expected) < 1e-6,
            `${a}, ${b} give ${actual}, not ${expected}, in ${fixed}`,
          );
        });
      });
    }
  }

  for (const [language, builtin, source, components] of REFACTORINGS) {
    it(`${builtin} computes the same as ${source}`, async () => {
      const after = refactored(language, source);
      assert.ok(after, 'It is not offered');
      // WGSL's `round` takes a tie to even, and its pack built-ins take it up.
      const rounding =
        language === 'wgsl' && source.includes('round(')
          ? ' (changes the rounding: this code rounds ties to even)'
          : '';
      assert.equal(after.title, `Replace with ${builtin}${rounding}`);
      assert.ok(after.source.includes(`${builtin}(`));
      const calls = components.length
        ? components.map((name) => `${BITS[language]}(f(a).${name})`)
        : [`f(${VECTORS[language]})`];
      const results = async (code: string) =>
        (await runShader(language, code, calls, PAIRS))
          .flat()
          .map((word) => (components.length ? asFloat(word) : word));
      const expected = await results(source);
      (await results(after.source)).forEach((actual, index) => {
        assert.ok(
          Math.abs(actual - expected[index]) < 1e-6,
          `${actual} is not ${expected[index]} in ${after.source}`,
        );
      });
    });
  }
});
