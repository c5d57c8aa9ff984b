import assert from 'node:assert/strict';
import fc from 'fast-check';
import { formats } from '../../../src/codec/catalogue';
import type { Field, Layout } from '../../../src/codec/layout';
import { layoutLabel, ownLayouts, parseLayout, printLayout } from '../../../src/codec/layoutText';
import { printKind } from '../../../src/codec/print';
import { layoutOf, layoutText, SEED } from './samples';

function kindOf(field: Field) {
  if (field.kind === 'float') return printKind(field);
  const { kind, width, scale, bias } = field;
  return `${kind}${width}${scale ? `*${scale}` : ''}${bias && bias > 0 ? '+' : ''}${bias ?? ''}`;
}

const summary = ({ width, fields }: Layout) =>
  [width, ...fields.map((field) => `${field.name}@${field.offset}:${kindOf(field)}`)].join(' ');

function errorOf(text: string, named?: Record<string, unknown>) {
  const parsed = parseLayout(text, named);
  assert.ok('error' in parsed, text);
  return { message: parsed.error.message, at: text.slice(parsed.error.start, parsed.error.end) };
}

describe('layout text', () => {
  // Users keep this text in their source and settings. Add rows, and never change one.
  const stored = {
    'x:snorm10 y:snorm10 z:snorm10 flags:uint2': '32 x@0:snorm10 y@10:snorm10 z@20:snorm10 flags@30:uint2',
    'on:uint1': '8 on@0:uint1',
    'n:sint9': '16 n@0:sint9',
    'n:unorm17': '32 n@0:unorm17',
    'n:srgb33': '64 n@0:srgb33',
    'lo:uint4 _:4 hi:uint4 _:8': '32 lo@0:uint4 hi@8:uint4',
    '_:uint4 n:uint4': '8 n@4:uint4',
    'h:float16 f:float32 b:bfloat16': '64 h@0:float16 f@16:float32 b@48:bfloat16',
    'd:float64': '64 d@0:float64',
    'p:ufloat11 q:ufloat10 s:fp8e4m3 t:fp8e5m2': '64 p@0:ufloat11 q@11:ufloat10 s@21:fp8e4m3 t@29:fp8e5m2',
    'n:unorm10*2-1': '16 n@0:unorm10*2-1',
    'n:unorm10*2+-1': '16 n@0:unorm10*2-1',
    'n:uint8*-.5+1e2': '8 n@0:uint8*-0.5+100',
    'n:sint16*1/256-1/2': '16 n@0:sint16*0.00390625-0.5',
    'n:uint8-128 m:uint8*1e-3': '16 n@0:uint8-128 m@8:uint8*0.001',
    ' n : UNorm10 * 2 − 1,\tm: uint6; ': '16 n@0:unorm10*2-1 m@10:uint6',
    'höhe:uint4 $1:uint4': '8 höhe@0:uint4 $1@4:uint4',
    'b:unorm5 g:unorm6 r:unorm5': '16 r@11:unorm5 g@5:unorm6 b@0:unorm5',
    'lo:uint4 hi:uint4 order(hi, lo)': '8 hi@4:uint4 lo@0:uint4',
    'g:uint2 r:uint2 _:12, Order (g r) ': '16 g@0:uint2 r@2:uint2',
    'order:uint4 n:uint4': '8 order@0:uint4 n@4:uint4',
    'A:unorm2 R:unorm2': '8 R@2:unorm2 A@0:unorm2',
    'id:uint2 w:uint2 y:uint2 x:uint2': '8 id@0:uint2 x@6:uint2 y@4:uint2 w@2:uint2',
    'a:uint2 b:uint2 c:uint2': '8 a@0:uint2 b@2:uint2 c@4:uint2',
    ' RGB565 ': '16 r@11:unorm5 g@5:unorm6 b@0:unorm5',
  };
  for (const [text, expected] of Object.entries(stored)) {
    it(`reads ${text}`, () => assert.equal(summary(layoutOf(text)), expected));
  }

  it('points at the bad field', () => {
    const cases: [string, RegExp][] = [
      ['y:unrom8', /"unrom" is not a kind/],
      ['y:unorm', /needs a width/],
      ['y:8', /such as uint8/],
      ['y:', /needs a kind/],
      ['unorm8', /name:kindWIDTH/],
      ['y:uint0', /at least 1/],
      ['_:0', /at least 1/],
      ['y:snorm1', /at least 2/],
      ['y:float11', /ufloat11/],
      ['y:float8', /fp8e4m3/],
      ['y:float16*2', /no scale/],
      ['y:uint8*0', /not be 0/],
      ['y:uint8*1/0', /between/],
      ['y:uint8+0/0', /between/],
      ['y:uint8*1e99', /between/],
      ['y:uint8*two', /not a scale/],
      ['y:uint8*', /not a scale/],
      ['y:constructor', /not a kind/],
      ['2y:uint8', /name/],
      ['x:uint4', /same name/],
      ['y:uint57', /65 bits/],
    ];
    for (const [field, problem] of cases) {
      const { message, at } = errorOf(`x:uint8  ${field}  z:uint8`);
      assert.equal(at, field);
      assert.match(message, problem);
    }
    assert.match(errorOf('_:8').message, /at least one/);
    assert.match(errorOf('  ').message, /Give a format/);
    assert.equal(errorOf('  unorm4x9 ').at, 'unorm4x9');
    assert.match(errorOf('x:uint1 '.repeat(1e5)).message, /limited to/);
  });

  it('gives both layouts for a name that fits two', () => {
    const parsed = parseLayout('mine', { mine: 'B5G6R5_UNORM' });
    assert.deepEqual('layouts' in parsed && parsed.layouts.map(layoutLabel), ['rgb565', 'bgr565']);
  });

  it('follows names from the settings', () => {
    const named = {
      Vertex: 'x:uint4',
      alias: ' vertex ',
      normal: 'oct2x16',
      RGBA4: 'x:uint5',
      rgb565: 'x:uint6',
      rgba8: 'RGBA8',
    };
    assert.deepEqual(layoutOf('alias', named), { id: 'Vertex', ...layoutOf('x:uint4') });
    assert.equal(layoutOf('normal', named).step, 'octahedral');
    assert.equal(layoutOf('rgba4', named).id, 'RGBA4');
    assert.equal(layoutOf('rgb565', named).fields.length, 3);
    assert.equal(layoutOf('rgba8', named).id, 'unorm4x8');
    assert.equal(layoutOf('__proto__', JSON.parse('{"__proto__": "x:uint4"}')).id, '__proto__');
  });

  it('says which setting is wrong', () => {
    const named = { one: 'two', two: 'one', bad: 'x:unrom8', count: 7, none: null, lost: 'gone' };
    assert.match(errorOf('one', named).message, /in terms of itself/);
    assert.match(errorOf('bad', named).message, /"bad" of shaderBits.layouts.*"x:unrom8"/);
    assert.match(errorOf('lost', named).message, /"lost".*"gone" is not/);
    for (const name of ['count', 'none']) assert.match(errorOf(name, named).message, /must be a string/);
    for (const name of ['constructor', '__proto__', 'toString'])
      assert.match(errorOf(name, named).message, /is not a format/);
    assert.equal(errorOf(' bad ', named).at, 'bad');
  });

  it('prints text that parses back', () => {
    for (const entry of formats()) assert.equal(printLayout(entry), entry.id);
    const property = fc.property(layoutText, (text) => {
      assert.deepEqual(layoutOf(printLayout(layoutOf(text))), layoutOf(text));
    });
    fc.assert(property, { seed: SEED, numRuns: 500 });
  });

  it('prints a recovered layout with valid names, its gaps and its width', () => {
    const fields = ['v.x', 'v[0]', 'v.x', '0', '_', ''].map(
      (name, at) => ({ name, kind: 'uint', offset: 11 - at * 2, width: 2 }) as const,
    );
    const text = printLayout({ width: 32, fields });
    assert.equal(
      text,
      '_:1 field:uint2 field2:uint2 field0:uint2 v_x:uint2 v_0:uint2 v_x2:uint2 _:19 order(v_x2, v_0, v_x, field0, field2, field)',
    );
    assert.equal(layoutOf(text).width, 32);
    assert.equal(layoutLabel(layoutOf('mesh:uint17 bone:uint8 on:uint1')), 'mesh 0–16 · bone 17–24 · on 25');
  });

  it('keeps any order of components', () => {
    const shuffled = layoutText
      .map(layoutOf)
      .chain((layout) =>
        fc
          .shuffledSubarray([...layout.fields], { minLength: layout.fields.length })
          .map((fields) => ({ width: layout.width, fields })),
      );
    const property = fc.property(shuffled, (layout) => {
      assert.equal(summary(layoutOf(printLayout(layout))), summary(layout));
    });
    fc.assert(property, { seed: SEED, numRuns: 300 });
  });

  it('says what is wrong with an order', () => {
    for (const [order, problem] of [
      ['order(b)', '"a" is missing'],
      ['order(b, c)', '"c" is not a field'],
      ['order(b, a, b)', 'a field is named twice'],
    ])
      assert.deepEqual(errorOf(`a:uint4 b:uint4 ${order} `), {
        message: `The order must name each field once: ${problem}.`,
        at: order,
      });
    assert.match(errorOf('order(b, a) a:uint4 b:uint4').message, /the order goes after the fields/);
  });

  it('prints a scale as a fraction where that is exact and shorter', () => {
    const property = fc.property(
      fc.integer({ min: 1, max: 999 }),
      fc.integer({ min: 2, max: 65535 }),
      (top, bottom) => {
        const layout = layoutOf(`n:uint16*${top}/${bottom}`);
        const text = printLayout(layout);
        assert.deepEqual(layoutOf(text), layout);
        assert.ok(text.length <= 'n:uint16*999/65535'.length, text);
      },
    );
    fc.assert(property, { seed: SEED, numRuns: 500 });
  });

  it('answers any text with a layout or an error inside it', () => {
    const pieces = fc.constantFrom(
      ...'x y _ : : uint snorm float 8 16 0 99 * + - / . e , ; é 😀'.split(' '),
      ' ',
      '\n',
    );
    const edited = fc
      .tuple(layoutText, fc.nat(40), fc.nat(3), pieces)
      .map(([text, at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut));
    const property = fc.property(
      fc.oneof(fc.string({ unit: pieces }), fc.string({ unit: 'binary' }), edited),
      (text) => {
        const parsed = parseLayout(text);
        if ('layouts' in parsed)
          assert.ok(parsed.layouts[0].fields.every(({ offset, width }) => width > 0 && offset + width <= 64));
        else
          assert.ok(
            parsed.error.start >= 0 &&
              parsed.error.start <= parsed.error.end &&
              parsed.error.end <= text.length,
          );
      },
    );
    fc.assert(property, { seed: SEED, numRuns: 5000 });
  });
});

describe('ownLayouts', () => {
  it('gives each usable entry under its own name, and none that a format id hides', () => {
    const named = {
      tile: 'id:uint12 light:unorm4',
      normal: 'oct2x8',
      rgb565: 'x:uint8',
      broken: 'x:nope',
      unsure: 'B5G6R5_UNORM',
    };
    assert.deepEqual(
      ownLayouts(named).map((layout) => `${layout.id} ${summary(layout)}`),
      ['tile 16 id@0:uint12 light@12:unorm4', 'normal 16 u@0:snorm8 v@8:snorm8'],
    );
  });
});
