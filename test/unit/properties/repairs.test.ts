import assert from 'node:assert/strict';
import { runInThisContext } from 'node:vm';
import { field, PAIRS, refactored, repaired, signedField, type Repair } from './repairs';

const clamp = (value: number) => Math.max(-1, Math.min(1, value));

/** Each source is the body of `f(a, b)`. */
const REPAIRS: Repair[] = [
  {
    kind: 'unmasked-signed-lane',
    source:
      'const x = Math.round(Math.max(-1, Math.min(1, a - 1)) * 511); return (x | ((b & 0x3ff) << 10)) >>> 0;',
    meant: (a, b) => field(BigInt(clamp(Number(a) - 1) * 511), 0, 10) + (field(b, 0, 10) << 10n),
  },
  {
    kind: 'unmasked-signed-lane',
    source:
      'const y = Math.round(Math.max(-1, Math.min(1, a - 1)) * 127); return (b & 0xff | y << 8 | (a & 0xff) << 16) >>> 0;',
    meant: (a, b) =>
      field(b, 0, 8) + (field(BigInt(clamp(Number(a) - 1) * 127), 0, 8) << 8n) + (field(a, 0, 8) << 16n),
  },
  {
    kind: 'missing-sign-extension',
    source: 'return Math.max(((a >>> 8) & 0xff) / 127, -1);',
    meant: (a) => clamp(signedField(a, 8, 8) / 127),
  },
  {
    kind: 'missing-sign-extension',
    source: 'return Math.max((a & 0xffff) / 32767, -1);',
    meant: (a) => clamp(signedField(a, 0, 16) / 32767),
  },
  {
    kind: 'missing-sign-extension',
    source: 'const x = b >>> 16 & 0xff; return Math.max(x / 127, -1);',
    meant: (_, b) => clamp(signedField(b, 16, 8) / 127),
  },
  {
    kind: 'missing-sign-extension',
    source: 'return Math.max((a >>> 16) / 32767, -1);',
    meant: (a) => clamp(signedField(a, 16, 16) / 32767),
  },
  { kind: 'signed-js-result', source: 'return (a >> 24) / 255;', meant: (a) => Number(a >> 24n) / 255 },
  {
    kind: 'signed-js-result',
    source: 'return (a & 0xff000000) === 0xff000000;',
    meant: (a) => a >> 24n === 255n,
  },
  {
    kind: 'signed-js-result',
    source: 'const w = (a & 0xff) << 24 | b & 0xffffff; return w.toString(16);',
    meant: (a, b) => ((field(a, 0, 8) << 24n) + field(b, 0, 24)).toString(16),
  },
  {
    kind: 'signed-js-result',
    source: 'return ((a & 0xff) << 24 | b & 0xffffff).toString(16);',
    meant: (a, b) => ((field(a, 0, 8) << 24n) + field(b, 0, 24)).toString(16),
  },
  {
    kind: 'signed-js-result',
    source: 'return ((a & 0xff000000) >> 24) / 255;',
    meant: (a) => Number(a >> 24n) / 255,
  },
  {
    kind: 'scale-mismatch',
    source: 'return [(a >> 11 & 31) / 31, (a >> 5 & 63) / 63, (a & 31) / 63][2];',
    meant: (a) => Number(field(a, 0, 5)) / 31,
  },
  {
    kind: 'scale-mismatch',
    source:
      'const x = Math.round(Math.min(Math.max(a, 0), 1) * 256); return x | (b & 0xff) << 8 | (a & 0xff) << 16;',
    meant: (a, b) => (a ? 255n : 0n) + (field(b, 0, 8) << 8n) + (field(a, 0, 8) << 16n),
  },
  { kind: 'shift-precedence', source: 'return a & 0xff00 >> 8;', meant: (a) => field(a, 8, 8) },
  {
    kind: 'shift-precedence',
    source: 'return b & 1 | a & 0xff00 >>> 8;',
    meant: (a, b) => (b & 1n) | field(a, 8, 8),
  },
  {
    kind: 'shift-precedence',
    source: 'return (a & 0xfff) << 12 + (b & 0xfff);',
    meant: (a, b) => (field(a, 0, 12) << 12n) + field(b, 0, 12),
  },
  {
    kind: 'shift-out-of-range',
    source: 'return ((a & 0xff) << 32) + b;',
    meant: (a, b) => (field(a, 0, 8) << 32n) + b,
  },
  {
    kind: 'shift-out-of-range',
    source: 'return (a % 256 + 1 << 40) + b;',
    meant: (a, b) => ((field(a, 0, 8) + 1n) << 40n) + b,
  },
  {
    kind: 'mistyped-radix',
    source: 'return (a & 255) * 65535 + (b & 255) * 256 + (a >>> 24);',
    meant: (a, b) => (field(a, 0, 8) << 16n) + (field(b, 0, 8) << 8n) + (a >> 24n),
  },
];

describe('a quick fix in a script is quiet and computes what was meant', () => {
  for (const { kind, source, meant } of REPAIRS) {
    it(`${kind}: ${source}`, () => {
      const fixed = repaired('js', `function f(a, b) { ${source} }`, kind);
      const f = runInThisContext(`(${fixed})`);
      for (const [a, b] of PAIRS)
        assert.equal(`${f(a, b)}`, `${meant(BigInt(a), BigInt(b))}`, `${a}, ${b} in ${fixed}`);
    });
  }
});

describe('a quick fix for 64-bit code, which no GPU here can run', () => {
  const doubles = {
    glsl: 'packDouble2x32(uvec2(0x401921FBu, 0x54442D18u))',
    hlsl: 'asdouble(0x401921FBu, 0x54442D18u)',
  };
  for (const [id, call] of Object.entries(doubles)) {
    it(`puts the low word of a double first in ${id}`, () => {
      const fixed = repaired(id, `double f() { return ${call}; }`, 'swapped-double-words');
      const words = Uint32Array.from(fixed.match(/0x[\dA-F]+/g)!, Number);
      assert.equal(new Float64Array(words.buffer)[0], 2 * Math.PI);
    });
  }

  const widened = { metal: 'ulong(a + 1u)', hlsl: 'uint64_t(a + 1u)', cpp: '(uint64_t)(a + 1u)' };
  for (const [id, operand] of Object.entries(widened)) {
    it(`widens the operand, and not the result, of a long shift in ${id}`, () => {
      const source = (left: string) =>
        `uint64_t pixel(uint32_t a, uint32_t b) { return (${left} << 32) | b; }`;
      assert.equal(repaired(id, source('a + 1u'), 'shift-out-of-range'), source(operand));
    });
  }
});

describe('the refactoring to a built-in', () => {
  const word = 'q.x | q.y << 8 | q.z << 16 | q.w << 24';
  const packer = (input: string, rest = `return ${word};`) =>
    `uint f(vec4 v) { uvec4 q = uvec4(${input} * 255.0); ${rest} }`;

  it('says that it changes the rounding of code that truncates', () => {
    assert.match(
      refactored('glsl', packer('clamp(v, 0.0, 1.0)'))!.title,
      /packUnorm4x8.*rounding.*truncates/,
    );
  });

  const unlike = {
    'a narrower clamp': packer('min(v, 0.5)'),
    'a higher floor': packer('max(v, 0.5)'),
    'a step before the scale': packer('fract(v)'),
    'a later assignment': packer('v', `v.x = 0.0; return ${word};`),
    'a shadowed name': packer('v', `{ float v = 1.0; return ${word}; }`),
  };
  for (const [name, source] of Object.entries(unlike)) {
    it(`does not pack the bare input after ${name}`, () => {
      assert.doesNotMatch(refactored('glsl', source)?.source ?? '', /packUnorm4x8\(v\)/);
    });
  }
});
