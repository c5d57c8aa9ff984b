import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { format } from '../../src/codec/catalogue';
import { decode, decodeField, fieldBits, fieldCode } from '../../src/codec/decode';
import { encode, encodeField, type Component } from '../../src/codec/encode';
import { decodeFloat, encodeFloat, F32, F64 } from '../../src/codec/floats';
import { codeRange, isPlainInteger, isScaled } from '../../src/codec/integers';
import type { Field, Layout } from '../../src/codec/layout';
import { generate, type Generated } from '../../src/codegen/generate';
import type { ComponentType } from '../../src/codegen/signature';
import { openEntry } from '../support/browser';
import { sampleValues, sampleWords } from '../unit/codec/samples';
import { bothForms, callBoth, testLayouts } from '../unit/codegen/harness';
import type * as Entry from './generatedPage';

declare const entry: typeof Entry;

type Target = 'wgsl' | 'glsl';

function shader(generated: Generated, target: Target, slots: number) {
  if (target === 'wgsl') {
    const at = (slot: number) => `data[id.x * ${slots} + ${slot}]`;
    return `${generated.code}
@group(0) @binding(0) var<storage, read_write> data: array<vec2u>;
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
${callBoth(generated, target, at, (slot, pair) => `${at(slot)} = ${pair};`)}
}`;
  }
  const read = (slot: number) => `texelFetch(data, ivec2(${slot}, at.y), 0).xy`;
  return `#version 300 es
precision highp float; precision highp int;
uniform highp usampler2D data; out uvec2 result;
${generated.code}
void main() {
ivec2 at = ivec2(gl_FragCoord.xy);
${callBoth(generated, target, read, (slot, pair) => `if (at.x == ${slot}) result = ${pair};`)}
}`;
}

/** Words to unpack and, beside each, values to pack. `halves` keeps to what the half built-ins define. */
function cases(layout: Layout, types: ComponentType[], halves: boolean) {
  const doubles = [
    1 + 2 ** -24,
    1 + 3 * 2 ** -24,
    1 + 2 ** -24 + 2 ** -52,
    2 ** -150,
    1.5 * 2 ** -150,
    3e-40,
    -3.4028236e38,
    -Infinity,
  ];
  const edges = layout.id === 'float64' ? doubles.map((value) => encodeFloat(value, F64)) : [];
  const words = [...edges, ...sampleWords(layout.width, 200)];
  const columns = types.map((type, at): Component[] => {
    const field = layout.fields[at];
    if (layout.step)
      return [0, -1, 1e9, ...words.map((word) => Math.fround(decode(layout, word)[at] * (1 + at / 700)))];
    if (type !== 'float') {
      const wrap = (code: bigint) =>
        BigInt[field.kind === 'sint' ? 'asIntN' : 'asUintN'](type === 'wide' ? 64 : 32, code);
      return [...sampleWords(64, 0).map(wrap), ...words.map((word) => fieldCode(field, word))];
    }
    const values = sampleValues(field, 40).map(Math.fround);
    if (field.kind !== 'float') return values;
    return halves
      ? values.filter((value) => Math.abs(value) <= 65504)
      : [NaN, Infinity, -Infinity, 3 * 2 ** -140, ...values];
  });
  const count = Math.max(words.length, ...columns.map(({ length }) => length));
  return Array.from({ length: count }, (_, row) => ({
    word: words[row % words.length],
    values: columns.map((column, at) => column[(row + (layout.step ? 0 : at)) % column.length]),
  }));
}

/** How far f32 arithmetic may move a value: a few ULP of the field's range, or more through `pow`. */
function slack(field: Field) {
  if (field.kind === 'float' || isPlainInteger(field)) return 0;
  const top = Math.abs(decodeField({ ...field, offset: 0, bias: 0 }, codeRange(field).max));
  return (top + Math.abs(field.bias ?? 0)) * 2 ** (field.kind === 'srgb' ? -14 : -21);
}

function checkUnpacked(layout: Layout, word: bigint, types: ComponentType[], slots: bigint[]) {
  decode(layout, word).forEach((value, at) => {
    const field = layout.fields[at];
    if (types[at] !== 'float') {
      assert.equal(
        slots[at],
        BigInt.asUintN(types[at] === 'wide' ? 64 : 32, fieldCode(field, word)),
        `unpack ${word}`,
      );
      return;
    }
    const actual = decodeFloat(slots[at], F32);
    const allowed = layout.step ? (layout.step === 'octahedral' ? 1e-6 : 0) : slack(field);
    const same =
      Object.is(actual, Math.fround(value)) || (allowed > 0 && Math.abs(actual - value) <= allowed);
    assert.ok(same, `unpack ${word}: component ${at} is ${actual}, not ${value}`);
  });
}

function checkPacked(layout: Layout, values: Component[], word: bigint) {
  const expected = encode(layout, values);
  let gaps = word;
  layout.fields.forEach((field, at) => {
    gaps ^= fieldBits(field, word) << BigInt(field.offset);
    const inexact = isScaled(field) || field.kind === 'srgb' || (field.width > 24 && slack(field) > 0);
    let bounds = [fieldCode(field, expected)];
    if (layout.step === 'octahedral') bounds = [bounds[0] - 1n, bounds[0] + 1n];
    else if (inexact) {
      const near = [-1, 1].map((side) => encodeField(field, Number(values[at]) + side * slack(field)));
      bounds = near.map((bits) => fieldCode({ ...field, offset: 0 }, bits));
    }
    const code = fieldCode(field, word);
    const within = bounds.some((bound) => bound <= code) && bounds.some((bound) => bound >= code);
    assert.ok(within, `pack (${values.join()}): ${field.name} is ${code}, not ${bounds.join(' to ')}`);
  });
  assert.equal(gaps, 0n);
}

describe('generated shader code, executed', () => {
  let page: Page;
  before(async () => (page = await openEntry('test/browser/generatedPage.ts')));
  after(() => page.close());

  async function check(layout: Layout, generated: Generated, target: Target) {
    const types = generated.components.map(({ type }) => type);
    const rows = cases(layout, types, /pack(Half2x16|2x16float)\(/.test(generated.code));
    const input = rows.flatMap(({ word, values }) => [
      word,
      ...values.map((value) =>
        typeof value === 'bigint' ? BigInt.asUintN(64, value) : encodeFloat(value, F32),
      ),
    ]);
    const slots = types.length + 1;
    const run = {
      code: shader(generated, target, slots),
      input: [...new Uint32Array(BigUint64Array.from(input).buffer)],
      slots,
      rows: rows.length,
    };
    const json = await page.evaluate(
      async ([wgsl, text]) => JSON.stringify(await (wgsl ? entry.runWgsl : entry.runGlsl)(JSON.parse(text))),
      [target === 'wgsl', JSON.stringify(run)] as const,
    );
    const output = [...new BigUint64Array(Uint32Array.from(JSON.parse(json)).buffer)];
    rows.forEach(({ word, values }, row) => {
      const [packed, ...unpacked] = output.slice(row * slots, (row + 1) * slots);
      checkUnpacked(layout, word, types, unpacked);
      checkPacked(layout, values, packed);
    });
  }

  for (const [target, api] of [
    ['wgsl', 'WebGPU'],
    ['glsl', 'WebGL 2'],
  ] as const) {
    for (const [label, layout] of testLayouts(30)) {
      it(`${api}: ${label}`, async () => {
        // Those that WebGL 2 lacks are compiled by the unit tests, and their spelled-out form runs here.
        const runnable = bothForms(layout, target).filter(({ code }) => !code.includes('Needs GLSL 4'));
        assert.ok(runnable.length > 0);
        for (const generated of runnable) await check(layout, generated, target);
      });
    }

    it(`${api}: a wrong shift is caught in either direction`, async () => {
      const generated = generate(format('rgb565'), target);
      for (const [right, wrong, failure] of [
        ['<< 5', '<< 6', /: pack/],
        ['>> 5', '>> 6', /unpack/],
      ] as const) {
        await assert.rejects(
          check(format('rgb565'), { ...generated, code: generated.code.replace(right, wrong) }, target),
          failure,
        );
      }
    });
  }
});
