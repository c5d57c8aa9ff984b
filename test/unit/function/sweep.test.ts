import assert from 'node:assert/strict';
import fc from 'fast-check';
import { decodeBulk } from '../../../src/codec/bulk';
import { formats } from '../../../src/codec/catalogue';
import { decode } from '../../../src/codec/decode';
import { encode } from '../../../src/codec/encode';
import { parseLayout, printLayout } from '../../../src/codec/layoutText';
import { Caller } from '../../../src/features/function/caller';
import { layoutSubject } from '../../../src/features/function/layoutSubject';
import { rangeOver, type Range } from '../../../src/features/function/ranges';
import { tripOf } from '../../../src/features/function/roundTrip';
import { Sweep, type Subject } from '../../../src/features/function/sweep';
import { usualRange } from '../../../src/features/function/usualRanges';
import { readPasted } from '../../../src/features/paste/read';
import { layoutNamed } from '../../../src/program/codings';
import { asType } from '../../../src/run/compute';
import { rangeEntry } from '../../../src/webview/function/RangeRow';
import cases from '../../data/run-cases.json';
import { opened } from './opened';

function swept(subject: Subject, ranges: readonly Range[], samples = 8192) {
  const sweep = new Sweep(subject, ranges, samples);
  while (!sweep.isOver) sweep.step();
  return sweep;
}

function layoutSweep(text: string) {
  const { subject, usual } = layoutSubject(layoutNamed(text));
  return swept(subject, usual).measured;
}

function trip(
  extension: string,
  source: string,
  writer: string,
  reader: string,
  texts = {},
  storage?: string,
) {
  const [written, read] = [writer, reader].map(
    (name) => opened(extension, source.replace(`${name}(`, '§$&'), name === writer ? texts : {}).run!,
  );
  const found = tripOf(written, read, written, storage ? layoutNamed(storage) : undefined)!;
  return { found, usual: found.inputs.map((input) => usualRange(found, input)) };
}

function assertNear(actual: number, expected: number, share: number) {
  assert.ok(Math.abs(actual / expected - 1) <= share, `${actual} is not near ${expected}`);
}

describe('calls from a tape', () => {
  const MORE = [
    [
      'ts',
      'function §f(a, i) { const t = [3, 5, 7, 11]; let n = 0; for (let k = 0; k < (i & 3); k++) n += t[k] * a; return n >>> 0; }',
    ],
    [
      'js',
      'function §f(v) { const b = Buffer.alloc(1); b.writeUInt8(Math.floor(v * 400), 0); return b[0]; }',
    ],
    [
      'glsl',
      'uniform uint table[64]; uint §f(uint p, int d) { if (d < -5) discard; return table[p & 127u] + p / uint(d & 3); }',
    ],
    [
      'cpp',
      '#include <cstring>\nunsigned §f(unsigned p) { float v; std::memcpy(&v, &p, 4); unsigned q; std::memcpy(&q, &v, 4); return q; }',
    ],
  ].map(([extension, source]) => ({ name: source.slice(-60), extension, source }));

  for (const { name, extension, source } of [...cases, ...MORE])
    it(`give what the interpreter gives: ${name}`, () => {
      const { fn, givenOf, inputs } = opened(extension, source).run!;
      const varied = inputs.filter(({ input }) => input.role === 'parameter');
      const number = fc.oneof(
        fc.double({ min: -2, max: 2, noNaN: true }),
        fc.integer({ min: -9, max: 40 }),
        fc.integer(),
        fc.integer({ min: -999, max: 999 }).map((n) => n / 777),
        fc.constant(0x7fc00001),
      );
      const types = varied.flatMap(({ given }) => given.lanes.map(() => given.type));
      const caller = new Caller(fn, givenOf, varied);
      const printed = (called) => called.reason ?? [called.lanes.map(({ label }) => label), called.values];
      const isLoopCount = name.includes('do-while');
      let results = 0;
      for (const numbers of fc.sample(
        fc.array(number, { minLength: types.length, maxLength: types.length }),
        { seed: 5, numRuns: 60 },
      )) {
        const args = numbers.map((value, at) => asType(isLoopCount && at ? value % 40 : value, types[at])!);
        const called = caller.call(args);
        results += Number('values' in called);
        assert.deepEqual(printed(called), printed(caller.interpret(args)), args.join());
      }
      assert.ok(results > 0);
    });
});

describe('a sweep of a layout', () => {
  it('finds half a step at worst and a quarter on average', () => {
    const steps = { r: 1 / 31, g: 1 / 63, b: 1 / 31 };
    const measured = layoutSweep('rgb565');
    assert.equal(measured.length, 3);
    for (const { measure, total } of measured) {
      assertNear(total.worst, steps[measure.label] / 2, 0.01);
      assertNear(total.mean, steps[measure.label] / 4, 0.01);
    }
  });

  it("gives a float's error relative to its value, and none for an integer", () => {
    const [half, id] = layoutSweep('x:float16 id:uint16');
    assert.equal(half.measure.kind, 'relative');
    assertNear(half.total.worst, 2 ** -11, 0.05);
    assert.equal(id.total.worst, 0);
  });

  it('starts with ranges that can be read back, and in which every value has a result', () => {
    for (const layout of [...formats(), ...['id:uint64', 'v:sint40*0.5-3 flag:uint1'].map(layoutNamed)]) {
      const { subject, usual } = layoutSubject(layout);
      const entries = subject.inputs.map((input, index) => rangeEntry(input, usual[index], {}, {}));
      assert.deepEqual(
        entries.flatMap(({ error }) => error ?? []),
        [],
        layout.id,
      );
      assert.equal(
        swept(
          subject,
          entries.map(({ range }) => range),
          50,
        ).failures,
        0,
        layout.id,
      );
    }
  });

  it('gives degrees for an octahedral normal, as a plain reckoning does', () => {
    // The decoder and the angle here are written from the definition, on directions from another source.
    const layout = layoutNamed('oct2x10');
    const angles = fc
      .sample(fc.tuple(fc.nat(2e6), fc.nat(2e6), fc.nat(2e6)), { seed: 2, numRuns: 20_000, unbiased: true })
      .flatMap((point) => {
        const v = point.map((each) => each / 1e6 - 1);
        if (Math.hypot(...v) > 1) return [];
        const word = encode(layout, v);
        let [x, y] = [word, word >> 10n].map((code) => Number(BigInt.asIntN(10, code)) / 511);
        const z = 1 - Math.abs(x) - Math.abs(y);
        if (z < 0) [x, y] = [(1 - Math.abs(y)) * (x < 0 ? -1 : 1), (1 - Math.abs(x)) * (y < 0 ? -1 : 1)];
        return (
          (Math.acos((v[0] * x + v[1] * y + v[2] * z) / Math.hypot(...v) / Math.hypot(x, y, z)) * 180) /
          Math.PI
        );
      });
    const [{ measure, total }] = layoutSweep('oct2x10');
    assert.equal(measure.kind, 'angle');
    assertNear(total.mean, angles.reduce((a, b) => a + b) / angles.length, 0.02);
    assertNear(total.worst, Math.max(...angles), 0.06);
  });
});

describe('octahedral formats of any width', () => {
  it('are read and printed by their ids', () => {
    for (const [id, width] of [
      ['oct2x2', 8],
      ['oct2x5', 16],
      ['oct2x10', 32],
      ['oct2x32', 64],
    ] as const) {
      const layout = layoutNamed(id.toUpperCase());
      assert.deepEqual([printLayout(layout), layout.width], [id, width]);
    }
    assert.equal(readPasted('0x1FF oct2x10').layouts[0].id, 'oct2x10');
    for (const id of ['oct2x1', 'oct2x33', 'oct2x010']) assert.ok('error' in parseLayout(id), id);
  });

  it('put +x at the largest u, and decode in bulk as they do one by one', () => {
    for (let bits = 2; bits <= 32; bits++) {
      const layout = layoutNamed(`oct2x${bits}`);
      assert.equal(encode(layout, [1, 0, 0]), 2n ** BigInt(bits - 1) - 1n);
      const words = fc.sample(fc.bigInt(0n, 2n ** 64n - 1n), { seed: bits, numRuns: 20 });
      const bulk = [...decodeBulk(layout, BigUint64Array.from(words))];
      assert.deepEqual(
        bulk,
        words.flatMap((word) => decode(layout, word)),
        layout.id,
      );
    }
  });
});

describe('a sweep of a writer and its reader', () => {
  const OCT = `
    vec2 fold(vec2 p) { return (1.0 - abs(p.yx)) * vec2(p.x >= 0.0 ? 1.0 : -1.0, p.y >= 0.0 ? 1.0 : -1.0); }
    vec2 flatten(vec3 v) { v /= abs(v.x) + abs(v.y) + abs(v.z); return v.z < 0.0 ? fold(v.xy) : v.xy; }
    vec3 raise(vec2 e) { float z = 1.0 - abs(e.x) - abs(e.y); return normalize(vec3(z < 0.0 ? fold(e) : e, z)); }`;

  it('finds that a pair carries unit vectors, and can keep its floats in a format', () => {
    const { found, usual } = trip('glsl', OCT, 'flatten', 'raise', {}, 'u:snorm10 v:snorm10');
    assert.equal(usual[0].spread, 'unit');
    const [{ total }] = swept(found, usual).measured;
    assertNear(total.mean, layoutSweep('oct2x10')[0].total.mean, 0.001);
  });

  it('finds the ranges that are carried, and the input at which truncation loses most', () => {
    const source = `uint put(float v, float s, uint id) { return uint(v * 15.0) | uint(s * 7.0 + 7.5) << 4 | (id & 31u) << 8; }
      void get(uint p, out float v, out float s, out uint id) { v = float(p & 15u) / 15.0; s = float(p >> 4 & 15u) / 7.0 - 1.0; id = p >> 8; }`;
    const { found, usual } = trip('glsl', source, 'put', 'get');
    assert.deepEqual(
      usual.map(({ from, to }) => `${from[0]} ${to[0]}`),
      ['0 1', '-1 1', '0 31'],
    );
    const sweep = swept(found, usual);
    const [v, s, id] = sweep.measured.map(({ total }) => total);
    assertNear(v.worst, 1 / 15, 0.01);
    assertNear(s.worst, 1 / 14, 0.01);
    assert.equal(id.worst, 0);
    assert.ok((Number(sweep.valuesOf(v.worstSample)[0]) * 15) % 1 > 0.99);
  });

  it('gives both the setting that they share, in a script', () => {
    const source = `function put(x, step) { return Math.round(x / step) & 0xffff; }
      function get(word, step) { return (word & 0xffff) * step; }`;
    const { found } = trip('js', source, 'put', 'get', { step: '0.25' });
    const [{ total }, ...others] = swept(found, [rangeOver(found.inputs[0], 'linear', 0, 100)]).measured;
    assertNear(total.worst, 0.125, 0.01);
    assert.deepEqual(others, []);
  });

  it('takes a quaternion and its negative for one rotation', () => {
    const source = `vec3 put(vec4 q) { return q.w < 0.0 ? -q.xyz : q.xyz; }
      vec4 get(vec3 v) { return vec4(v, sqrt(max(0.0, 1.0 - dot(v, v)))); }`;
    const { found, usual } = trip('glsl', source, 'put', 'get');
    assert.equal(usual[0].spread, 'unit');
    assert.ok(swept(found, usual).measured[0].total.worst < 0.1);
  });

  it('counts the inputs that have no result, and ends at one that never gives any', () => {
    const get = 'float get(uint p) { return float(p); }';
    const negative = trip('glsl', `uint put(float v) { return uint(v); } ${get}`, 'put', 'get').found;
    const failing = swept(negative, [rangeOver(negative.inputs[0], 'linear', -5, 5)], 1000);
    assertNear(failing.failures, 400, 0.02);
    assert.match(failing.firstFailure!.stop!.reason, /does not fit/);
    const endless = trip(
      'glsl',
      `uint put(float v) { while (v > 2.0) {} return uint(v); } ${get}`,
      'put',
      'get',
    ).found;
    const abandoned = swept(endless, [rangeOver(endless.inputs[0], 'linear', 0, 5)]);
    assert.deepEqual(
      [abandoned.done, abandoned.firstFailure!.stop!.reason],
      [2, 'this loop has not ended after 50,000 steps'],
    );
  });
});
