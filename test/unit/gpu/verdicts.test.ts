import assert from 'node:assert/strict';
import { worstVerdict, type RouteKind } from '../../../src/gpu/results';
import mesa from '../../data/mesa-vectors.json';
import { decoded, encoded, stepped } from './readBack';

const [EXACT, TIE, WITHIN, FREE, WRONG] = ['exact', 'tie', 'within tolerance', 'unspecified', 'mismatch'];

type Decoding = [layout: string, word: number | bigint, gpu: (number | bigint)[], verdict: string];
type Encoding = [layout: string, vector: (number | bigint)[], gpu: number | bigint, verdict: string];

function decodings(rows: Decoding[], kind?: RouteKind) {
  for (const [layout, word, gpu, verdict] of rows) {
    assert.equal(
      decoded(layout, word, gpu, kind).verdict,
      verdict,
      `${layout} ${word.toString(16)} → ${gpu.join()}`,
    );
  }
}

function encodings(rows: Encoding[], kind?: RouteKind) {
  for (const [layout, vector, gpu, verdict] of rows) {
    assert.equal(
      encoded(layout, vector, gpu, kind).verdict,
      verdict,
      `${layout} ${vector.join()} → ${gpu.toString(16)}`,
    );
  }
}

describe('GPU verdicts: built-ins', () => {
  it('measures 3 ULP outward from both neighbours of a quotient', () => {
    // 128/255 is 0x3F008080.8080…, so its neighbours are the nearest f32 and the one below.
    const nearest = Math.fround(128 / 255);
    const verdicts = [-5, -4, -1, 0, 1, 3, 4].map(
      (steps) => decoded('unorm4x8', 0x80, [stepped(nearest, steps)]).verdict,
    );
    assert.deepEqual(verdicts, [WRONG, WITHIN, WITHIN, EXACT, WITHIN, WITHIN, WRONG]);
  });

  it('does not exempt 0 or 1, and takes the ULP of 1 as 2^-24', () => {
    decodings([
      ['unorm4x8', 0xff, [1 - 3 * 2 ** -24], WITHIN],
      ['unorm4x8', 0xff, [1 - 4 * 2 ** -24], WRONG],
      ['unorm4x8', 0xff, [1 + 2 ** -23], WITHIN],
      ['unorm4x8', 0xff, [1 + 2 ** -22], WRONG],
      ['unorm4x8', 0, [3 * 2 ** -149], WITHIN],
      ['unorm4x8', 0, [4 * 2 ** -149], WRONG],
      ['unorm4x8', 0, [-0], WITHIN],
      ['unorm4x8', 0, [NaN], WRONG],
      ['snorm4x8', 0x80, [-1], EXACT],
      ['snorm4x8', 0x80, [-128 / 127], WRONG],
      ['snorm2x16', 0x8001, [-1 + 2 ** -24], WITHIN],
    ]);
  });

  it('shows both sides of each component, and their distance', () => {
    const check = decoded('unorm4x8', 0xff8000ff, [1, 0, stepped(128 / 255, 2), NaN]);
    assert.deepEqual(check.comparisons, [
      { name: 'r', cpu: '1', gpu: '1', verdict: EXACT, ulp: 0 },
      { name: 'g', cpu: '0', gpu: '0', verdict: EXACT, ulp: 0 },
      { name: 'b', cpu: '0.5019608', gpu: '0.50196093', verdict: WITHIN, ulp: 2 },
      { name: 'a', cpu: '1', gpu: 'NaN', verdict: WRONG },
    ]);
    assert.deepEqual(
      [check.input, check.cpu, check.gpu],
      ['0xFF8000FF', '(1, 0, 0.5019608, 1)', '(1, 0, 0.50196093, NaN)'],
    );
    const { input, cpu, gpu, comparisons } = encoded('snorm4x8', [-0.5, 0, 0, 1], 0x7f0000c1);
    assert.deepEqual([input, cpu, gpu], ['(-0.5, 0, 0, 1)', '0x7F0000C0', '0x7F0000C1']);
    assert.deepEqual(comparisons[0], { name: 'x', cpu: '0xC0', gpu: '0xC1', verdict: TIE, ulp: 1 });
  });

  it('calls the other neighbour of an f32 tie a tie, and nothing further', () => {
    encodings([
      ['snorm4x8', [-0.5], 0xc0, EXACT],
      ['snorm4x8', [-0.5], 0xc1, TIE],
      ['snorm4x8', [-0.5], 0xbf, WRONG],
      ['snorm2x16', [-0.5], 0xc001, TIE],
      ['unorm4x8', [0.5], 127, TIE],
      ['unorm4x8', [0.3], 76, EXACT],
      ['unorm4x8', [0.3], 77, TIE],
      ['unorm4x8', [0.3], 75, WRONG],
      ['unorm4x8', [0.7], 179, TIE],
      ['unorm4x8', [0.9], 229, TIE],
      ['unorm4x8', [0.25], 63, WRONG],
      ['unorm4x8', [2, -1], 0x00ff, EXACT],
      ['unorm4x8', [2], 0xfe, WRONG],
      ['snorm4x8', [-1], 0x80, WRONG],
    ]);
  });

  it("lets WGSL's product and sum round either way", () => {
    // The product is 127.49999240: its nearest f32 is 127.49999237, and the one above is 127.5.
    const below = stepped(0.5, -1);
    encodings([
      ['unorm4x8', [below], 127, EXACT],
      ['unorm4x8', [below], 128, WITHIN],
      ['unorm4x8', [stepped(0.5, -3)], 128, WRONG],
      ['unorm4x8', [stepped(0.5, 1)], 127, WRONG],
    ]);
  });

  it('allows a half either neighbour, a flush and either zero', () => {
    encodings([
      ['half2x16', [0.3], 0x34cd, EXACT],
      ['half2x16', [0.3], 0x34cc, WITHIN],
      ['half2x16', [0.3], 0x34ce, WRONG],
      ['half2x16', [-0.3], 0xb4cc, WITHIN],
      ['half2x16', [1 + 2 ** -11], 0x3c01, WITHIN],
      ['half2x16', [1], 0x3c01, WRONG],
      ['half2x16', [1], 0x3bff, WRONG],
      ['half2x16', [1], 0xbc00, WRONG],
      ['half2x16', [3e-5], 0, WITHIN],
      ['half2x16', [3e-5], 0x8000, WITHIN],
      ['half2x16', [2 ** -14 - 2 ** -30], 0, WITHIN],
      ['half2x16', [2 ** -14], 0, WRONG],
      ['half2x16', [1e-10], 0x0001, WITHIN],
      ['half2x16', [1e-10], 0x8001, WRONG],
      ['half2x16', [-0], 0, WITHIN],
      ['half2x16', [0], 1, WRONG],
      ['half2x16', [65504], 0x7c00, WRONG],
      ['float16', [1], 0x13c00, WRONG],
    ]);
    decodings([
      ['half2x16', 0x3c00, [1], EXACT],
      ['half2x16', 0x3c00, [stepped(1, 1)], WRONG],
      ['half2x16', 0x03ff, [0], WITHIN],
      ['half2x16', 0x0001, [2 ** -23], WRONG],
      ['half2x16', 0x0400, [0], WRONG],
      ['half2x16', 0x8000, [0], WITHIN],
    ]);
  });

  it('accepts anything, in every component, beside NaN, infinity or overflow', () => {
    encodings([
      ['half2x16', [70000, 1], 0x12347c46, FREE],
      ['half2x16', [1, -65505], 0x12345678, FREE],
      ['half2x16', [Infinity], 0x7c00, FREE],
      ['unorm4x8', [NaN, 1], 0x12345678, FREE],
      ['snorm2x16', [0, -Infinity], 0x12345678, FREE],
      ['unorm4x8', [1e39], 0, FREE],
      ['float32', [NaN], 0, FREE],
    ]);
    decodings([
      ['half2x16', 0x7c003c00, [5, 5], FREE],
      ['half2x16', 0x3c007e00, [5, 5], FREE],
      ['float32', 0x7f800000, [0], FREE],
    ]);
  });

  it('holds integers and bit casts to the bit, but for subnormals and the sign of zero', () => {
    decodings([
      ['uint4x8', 0x04030201, [1, 2, 3, 4], EXACT],
      ['uint4x8', 0x04030201, [1, 2, 3, 5], WRONG],
      ['sint4x8', 0xff, [-1], EXACT],
      ['sint4x8', 0xff, [255], WRONG],
      ['float32', 0x3f800000, [stepped(1, 1)], WRONG],
      ['float32', 0x007fffff, [0], WITHIN],
      ['float32', 0x00800000, [0], WRONG],
    ]);
    encodings([
      ['uint4x8', [300, -5], 0x00ff, EXACT],
      ['uint4x8', [300], 0x2c, WRONG],
      ['sint4x8', [-200], 0x80, EXACT],
      ['float32', [0.1], 0x3dcccccd, EXACT],
      ['float32', [0.1], 0x3dcccccc, WRONG],
      ['float32', [1e-40], 0, WITHIN],
    ]);
  });

  it('gives the worst of several verdicts', () => {
    assert.equal(worstVerdict(['exact', 'tie']), TIE);
    assert.equal(worstVerdict(['within tolerance', 'tie']), WITHIN);
    assert.equal(worstVerdict(['unspecified', 'within tolerance']), FREE);
    assert.equal(worstVerdict(['unspecified', 'mismatch', 'exact']), WRONG);
  });
});

describe('GPU verdicts: textures and vertices', () => {
  it("allows a texture load 3 codes of the texel's format, as the conformance suite does", () => {
    decodings([
      ['rgb10a2unorm', 512, [515.4 / 1023], WITHIN],
      ['rgb10a2unorm', 512, [515.6 / 1023], WRONG],
      ['rgb10a2unorm', 512, [508.6 / 1023], WITHIN],
      ['rgb10a2unorm', 512, [508.4 / 1023], WRONG],
      ['snorm4x16', 0xc000, [-16387 / 32767], WITHIN],
      ['snorm4x16', 0xc000, [-16388 / 32767], WRONG],
      ['rgba8unorm-srgb', 128, [0.216638], WITHIN],
      // Codes 131 and 132.
      ['rgba8unorm-srgb', 128, [0.226966], WITHIN],
      ['rgba8unorm-srgb', 128, [0.23074], WRONG],
      ['rgba8unorm-srgb', 0x80000000, [0, 0, 0, 0.502], WITHIN],
      ['rgba8unorm-srgb', 0x80000000, [0, 0, 0, 0.52], WRONG],
      // Codes are 1/64 apart below 2, and 1/32 above.
      ['rg11b10ufloat', 0x702003c0, [1, 2, 0.5], EXACT],
      ['rg11b10ufloat', 0x702003c0, [1, 2 - 3 / 64, 0.5], WITHIN],
      ['rg11b10ufloat', 0x702003c0, [1, 2 - 4 / 64, 0.5], WRONG],
      ['rg11b10ufloat', 0x702003c0, [1, 2 + 3 / 32, 0.5], WITHIN],
      ['rg11b10ufloat', 0x702003c0, [1, 2 + 4 / 32, 0.5], WRONG],
      ['rg11b10ufloat', 0x702007c0, [9, 2, 0.5], FREE],
      ['rg11b10ufloat', 0x702007c0, [9, 3, 0.5], WRONG],
      ['rgb9e5ufloat', 0x999320c8, [6.25 + 3 / 128, 12.5, 3.125], WITHIN],
      ['rgb9e5ufloat', 0x999320c8, [6.25 + 4 / 128, 12.5, 3.125], WRONG],
      ['half4x16', 0xbc00, [-1 - 3 / 1024], WITHIN],
      ['half4x16', 0xbc00, [1], WRONG],
      ['half4x16', 0x03ff, [0], WITHIN],
      ['half4x16', 0x0400, [0], WRONG],
      ['uint2x16', 7, [8], WRONG],
    ]);
  });

  it('allows no value that the format cannot hold', () => {
    decodings([
      ['rgba8unorm-srgb', 255, [7], WRONG],
      ['rgba8unorm-srgb', 0, [-7], WRONG],
      ['rgba8unorm-srgb', 0, [NaN], WRONG],
      ['bgra8unorm', 0xff, [0, 0, 1.004], WRONG],
      ['snorm4x16', 0x8000, [-32768 / 32767], WRONG],
      ['rg11b10ufloat', 0, [-1e-9], WRONG],
      ['half4x16', 0x7bff, [Infinity], WRONG],
    ]);
  });

  it('allows a vertex fetch a tenth of a code', () => {
    decodings([
      ['rgb10a2snorm', 0x80000200, [-1, 0, 0, -1], EXACT],
      ['rgb10a2snorm', 100, [100.09 / 511], WITHIN],
      ['rgb10a2snorm', 100, [100.11 / 511], WRONG],
    ]);
  });

  it('gives the distance in codes beside that in ULP', () => {
    const [{ codes, ulp }] = decoded('half4x16', 0x3c00, [1 + 2 ** -12]).comparisons;
    assert.deepEqual([codes, ulp], [0.25, 4096]);
  });

  it('allows encoding either neighbouring code', () => {
    encodings([
      ['rgb10a2unorm', [0.25], 256, EXACT],
      ['rgb10a2unorm', [0.25], 255, WITHIN],
      ['rgb10a2unorm', [0.25], 257, WRONG],
      ['rgb10a2unorm', [0.5], 511, TIE],
      ['rgb10a2unorm', [1], 1022, WRONG],
      ['rgba8unorm-srgb', [0.5], 188, EXACT],
      ['rgba8unorm-srgb', [0.5], 187, WITHIN],
      ['rgba8unorm-srgb', [0.5], 189, WRONG],
      ['rgba8unorm-srgb', [1], 254, WRONG],
      ['rg11b10ufloat', [1.015], 0x3c0, WITHIN],
      ['rg11b10ufloat', [1.015], 0x3c2, WRONG],
      ['rg11b10ufloat', [-1e9], 0, EXACT],
      ['rg11b10ufloat', [-1e-9], 1, WRONG],
      ['rg11b10ufloat', [66000], 0x7c0, FREE],
      ['uint2x16', [65537], 1, FREE],
      ['uint2x16', [65535], 65534, WRONG],
    ]);
  });
});

describe('GPU verdicts: generated code', () => {
  it('allows the error of a sum that cancels, but never a code', () => {
    // 512 / 1023 × 2 − 1 is 1/1023, and keeps the error of a term near 1.
    decodings([
      ['x:unorm10*2-1', 512, [1 / 1023 + 3 * 2 ** -23], WITHIN],
      ['x:unorm10*2-1', 512, [1 / 1023 + 1e-5], WRONG],
      ['oct2x8', 0x007f, [1, 0, 2 ** -22], WITHIN],
      ['oct2x8', 0x007f, [1, 0, 1e-4], WRONG],
      ['x:srgb8', 128, [0.215862], WITHIN],
      ['x:srgb8', 128, [0.216638], WRONG],
    ]);
    encodings([
      ['x:unorm10*2-1', [0], 511, TIE],
      ['x:unorm10*2-1', [0.5], 767, EXACT],
      ['x:unorm10*2-1', [0.5], 768, WRONG],
      ['x:unorm32', [0.5], 0x80000080, WITHIN],
      ['x:unorm32', [0.5], 0x80010000, WRONG],
      ['oct2x8', [1, 1, 0], 0x403f, TIE],
      ['oct2x8', [1, 0, 0], 0x007e, WRONG],
    ]);
  });

  it('holds integer arithmetic to the bit', () => {
    encodings([
      ['bfloat16', [1.007], 0x3f81, EXACT],
      ['bfloat16', [1.007], 0x3f80, WRONG],
      ['rgb9e5ufloat', [1, 1, 1], 0x84020100, EXACT],
      ['rgb9e5ufloat', [1, 1, 1], 0x84020101, WRONG],
      ['x:uint64', [2n ** 63n + 1n], 2n ** 63n + 1n, EXACT],
      ['x:uint64', [2n ** 63n + 1n], 2n ** 63n, WRONG],
      ['x:uint4 _:4 y:uint4', [1, 2], 0x211, WRONG],
    ]);
    decodings([
      ['x:sint64', 2n ** 63n + 1n, [1n - 2n ** 63n], EXACT],
      ['x:sint64', 2n ** 63n + 1n, [-(2n ** 63n)], WRONG],
    ]);
  });

  it('compares a double as the f32 that it narrows to', () => {
    decodings([
      ['float64', 0x3fb999999999999an, [0.1], EXACT],
      ['float64', 0x3fb999999999999an, [stepped(0.1, -1)], WRONG],
      ['float64', 0x7fefffffffffffffn, [Infinity], FREE],
    ]);
    encodings([
      ['float64', [0.1], 0x3fb99999a0000000n, EXACT],
      ['float64', [0.1], 0x3fb99999a0000001n, WRONG],
    ]);
  });
});

describe("GPU verdicts: Mesa's results", () => {
  const table = mesa as unknown as Record<string, [unknown, unknown][]>;
  const numbers = (values: unknown) => (values as unknown[]).map(Number);

  for (const name of ['Unorm4x8', 'Snorm4x8', 'Unorm2x16', 'Snorm2x16', 'Half2x16']) {
    it(`finds pack${name} and unpack${name} exact or unspecified`, () => {
      const id = name.toLowerCase();
      const checks = [
        ...table[`pack${name}`].map(([vector, word]) => encoded(id, numbers(vector), Number(word))),
        ...table[`unpack${name}`].map(([word, vector]) => decoded(id, Number(word), numbers(vector))),
      ];
      assert.deepEqual(
        checks.filter(({ verdict }) => verdict !== EXACT && verdict !== FREE),
        [],
      );
      assert.ok(checks.filter(({ verdict }) => verdict === EXACT).length > 400);
    });
  }

  for (const [id, name] of Object.entries({
    bgra8unorm: 'RGBA8',
    rgb10a2unorm: 'RGB10_A2',
    rg11b10ufloat: 'R11F',
    rgb9e5ufloat: 'RGB9_E5',
  })) {
    it(`finds no mismatch in loads of ${id}`, () => {
      const rows = table[Object.keys(table).find((key) => key.startsWith(`texelFetch ${name}`))!];
      const checks = rows.map(([word, vector]) => decoded(id, Number(word), numbers(vector)));
      assert.deepEqual(
        checks.filter(({ verdict }) => verdict === WRONG),
        [],
      );
      assert.equal(checks.length, 256);
    });
  }
});
