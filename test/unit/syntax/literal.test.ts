import assert from 'node:assert/strict';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import type { Language } from '../../../src/syntax/language';
import { readLiteral, respell } from '../../../src/syntax/literal';
import { RUNS } from '../paste/fuzz';

function read(text: string, language: Language) {
  const literal = readLiteral(text, language);
  if ('error' in literal) return 'error';
  const { kind, signed, width, abstract } = literal.type;
  if (language === 'script') return `${literal.value}`;
  return `${literal.value} ${abstract ? `abstract ${kind}` : `${kind === 'float' ? 'f' : signed ? 'i' : 'u'}${width}`}`;
}

/** From each language's specification. */
const LITERALS: Partial<Record<Language, Record<string, string>>> = {
  glsl: {
    '010': '8 i32',
    '09': 'error',
    '0b1': 'error',
    "1'0": 'error',
    '0xFFFFFFFF': '-1 i32',
    '3000000000': '-1294967296 i32',
    '0x100000000': 'error',
    '0XffU': '255 u32',
    '1l': '1 i64',
    '0x100000000UL': '4294967296 u64',
    '1us': '1 u16',
    '1i': 'error',
    '0.1': '0.10000000149011612 f32',
    '0.1lf': '0.1 f64',
    '1.5HF': '1.5 f16',
    '1e2F': '100 f32',
    '.5': '0.5 f32',
    '0x': 'error',
  },
  wgsl: {
    '010': 'error',
    '01.': '1 abstract float',
    '0b1': 'error',
    '1_0': 'error',
    '1U': 'error',
    '1f': '1 f32',
    '1h': '1 f16',
    '0xFFFFFFFF': '4294967295 abstract int',
    '0x8000000000000000': 'error',
    '2147483647i': '2147483647 i32',
    '2147483648i': 'error',
    '0xFFFFFFFFu': '4294967295 u32',
    '4294967296u': 'error',
    '0x1f': '31 abstract int',
    '0x1.8f': '1.55859375 abstract float',
    '0x1p0f': '1 f32',
    '0x.8p-1': '0.25 abstract float',
    '0.1': '0.1 abstract float',
  },
  hlsl: {
    '010': '8 i32',
    '2147483648': '2147483648 i64',
    '0x7FFFFFFF': '2147483647 i32',
    '0xFFFFFFFF': '4294967295 u32',
    '0x100000000': '4294967296 i64',
    '0x8000000000000000': '9223372036854775808 u64',
    '1Lu': '1 u64',
    '1ull': '1 u64',
    '0.1': '0.10000000149011612 f32',
    '0.1L': '0.1 f64',
  },
  cpp: {
    '010': '8 i32',
    '08': 'error',
    '0b101': '5 i32',
    '0b2': 'error',
    "0xFF'FF": '65535 i32',
    "1''0": 'error',
    '1_0': 'error',
    '0o7': 'error',
    '0xFFFFFFFF': '4294967295 u32',
    '4294967295': '4294967295 i64',
    '4294967296u': '4294967296 u64',
    '1LL': '1 i64',
    '1uz': '1 u64',
    '0x10000000000000000': 'error',
    '0.1': '0.1 f64',
    '0.1f': '0.10000000149011612 f32',
    '0x1.8p1': '3 f64',
    '0x1p-2f': '0.25 f32',
  },
  metal: { '0b11u': '3 u32', "1'000": '1000 i32', '1ul': '1 u64', '0.5h': '0.5 f16', '0.5F': '0.5 f32' },
  script: {
    '010': '8',
    '08': '8',
    '0o10': '8',
    '1__0': 'error',
    '1_': 'error',
    "1'0": 'error',
    '1u': 'error',
    '1f': 'error',
    '1.5n': 'error',
  },
};

describe('reading a literal', () => {
  for (const [language, literals] of Object.entries(LITERALS)) {
    it(`follows the rules of ${language}`, () => {
      const texts = Object.keys(literals);
      assert.deepEqual(
        Object.fromEntries(texts.map((text) => [text, read(text, language as Language)])),
        literals,
      );
    });
  }

  it('agrees with Node on numbers and BigInts', () => {
    const valid = fc.stringMatching(
      /^(0[xX][\da-fA-F](_?[\da-fA-F]){0,18}n?|0[bB][01](_?[01]){0,40}n?|0[oO][0-7]{1,24}n?|[1-9](_?\d){0,21}(n|\.\d{0,9}|\.\d[eE][+-]?\d{1,3})?|\.\d{1,20})$/,
    );
    fc.assert(
      fc.property(valid, (text) => {
        const literal = readLiteral(text, 'script');
        assert.ok('value' in literal);
        assert.equal(text.endsWith('n') ? literal.value : Number(literal.value), runInNewContext(text));
      }),
      RUNS,
    );
  });
});

describe('respelling a literal', () => {
  const cases: [Language, string, bigint, string | undefined][] = [
    ['glsl', '0xFF8000FFu', 0xabn, '0x000000ABu'],
    ['glsl', '0Xff', 0xabcdn, '0Xabcd'],
    ['glsl', '0x00000000', 0xffffffffn, '0xFFFFFFFF'],
    ['glsl', '0xFFu', 1n << 32n, undefined],
    ['glsl', '017', 8n, '010'],
    ['glsl', '0', 255n, '255'],
    ['glsl', '1.0', 1n, undefined],
    ['wgsl', '0x7Fi', 0x80000000n, undefined],
    ['wgsl', '4278190080u', 7n, '7u'],
    ['cpp', "0xFF'00'00'00u", 0x1020304n, "0x01'02'03'04u"],
    ['cpp', '0b0000', 5n, '0b0101'],
    ['hlsl', '0x0ull', 1n << 63n, '0x8000000000000000ull'],
    ['script', '1_000', 4278190080n, '4_278_190_080'],
    ['script', '0xff_ffn', 0x123456789an, '0x12_34_56_78_9an'],
    ['glsl', '-8388353', 0xff8000fen, '-8388354'],
    ['glsl', '-8388353', 0x7f8000ffn, '2139095295'],
    ['glsl', '-1', 1n << 32n, undefined],
    ['cpp', '-0x0fll', 0xffffffffffffff01n, '-0xffll'],
    ['wgsl', '-1i', 0x80000000n, undefined],
    ['script', '-1', 0x80000000n, '-2147483648'],
    ['script', '0o17', 64n, '0o100'],
    ['script', '0xff', (1n << 53n) + 1n, undefined],
  ];
  for (const [language, text, word, expected] of cases) {
    it(`writes ${word} over ${language} ${text} as ${expected ?? 'nothing'}`, () => {
      assert.equal(respell(text, word, language), expected);
    });
  }

  it('takes the case of the literals around one that has no letters', () => {
    assert.equal(respell('0x0000u', 0xabcdn, 'glsl', '0xffu + 0x1eu + 0xFFu'), '0xabcdu');
    assert.equal(respell('0x0000u', 0xabcdn, 'glsl', '0xffu + 0x1Eu + 0xFFu'), '0xABCDu');
    assert.equal(respell('0x000Fu', 0xabcdn, 'glsl', '0xffu'), '0xABCDu');
  });

  it('gives a literal that Node reads as the word', () => {
    const model = fc.stringMatching(
      /^(0x[\da-f](_?[\da-f]){0,9}|0b[01](_?[01]){0,20}|0o[0-7]{1,12}|[1-9](_?\d){0,9})n?$/,
    );
    fc.assert(
      fc.property(model, fc.bigInt(0n, 0xffffffffn), (text, word) => {
        assert.equal(BigInt(runInNewContext(`'use strict'; ${respell(text, word, 'script')}`)), word);
      }),
      RUNS,
    );
  });
});
