import assert from 'node:assert/strict';
import fc from 'fast-check';
import { format, formats, type FormatId } from '../../../src/codec/catalogue';
import { parseLayout } from '../../../src/codec/layoutText';
import { record, redo, startHistory, undo } from '../../../src/webview/history';
import { asList } from '../../../src/webview/list/asList';
import {
  codeReader,
  componentReader,
  isVectorOf,
  layoutReader,
  openedReader,
  preferring,
  wholeReader,
  type Reader,
} from '../../../src/webview/value/entry';
import { describeCode, describeError, describeStep, stepField } from '../../../src/webview/value/fieldFacts';
import { swapBytes, withBits, type Value } from '../../../src/webview/value/value';
import { layoutOf } from '../codec/samples';

function value(id: FormatId, word = 0n): Value {
  return { layout: format(id), word };
}

/** The words that the text may mean, likelier first. */
function words(reader: Reader, text: string, base = value('unorm4x8')): (bigint | undefined)[] {
  const { choices, error } = reader(text, base, {});
  assert.equal(error, undefined, text);
  return choices.map((choice) => choice.value.word);
}

describe('typing in the inspector', () => {
  it('takes any pasted value in any input', () => {
    const readers = [wholeReader('hex'), wholeReader('decimal'), preferring(/little/), componentReader(1)];
    const texts = ['0xFF8000FFu;', 'FF 00 80 FF', 'vec4(1, 0, .5, 1)', '#ff0080', '{x=1 y=0 z=0.5 w=1}'];
    for (const reader of readers)
      for (const text of texts) assert.equal(words(reader, text)[0], 0xff8000ffn, text);
  });

  it("offers every reading, led by the input's own", () => {
    assert.deepEqual(words(wholeReader('hex'), '10000000'), [0x10000000n, 10000000n, 0x80n]);
    assert.deepEqual(words(wholeReader('decimal'), '10000000'), [10000000n, 0x10000000n, 0x80n]);
    assert.deepEqual(words(preferring(/^vector/), '10 20 30 40', value('uint4x8')).slice(0, 2), [
      0x281e140an,
      0x40302010n,
    ]);
    assert.deepEqual(words(componentReader(0), '1,234', value('float32')), [0x449a4000n, 0x3f9df3b6n]);
  });

  it('reads a plain number in a component as that component alone', () => {
    const base = value('float32');
    for (const text of [
      '1',
      '10',
      '-0',
      '1e3',
      '2e10',
      '-2.5f',
      '−3',
      '16777216',
      '1/4',
      'inf',
      '0',
      '1e-40',
    ]) {
      const expected = { '-2.5f': -2.5, '−3': -3, '1/4': 0.25, inf: Infinity }[text] ?? Number(text);
      const bits = new Uint32Array(new Float32Array([expected]).buffer)[0];
      assert.equal(words(componentReader(0), text, base)[0], BigInt(bits), text);
    }
    assert.deepEqual(words(componentReader(0), '12', value('uint4x8', 0xaabbccddn)), [0xaabbcc0cn]);
    assert.deepEqual(words(componentReader(1), '0x80', value('uint4x8', 0xaabbccddn)), [0xaabb80ddn]);
  });

  it("leaves the other fields' bits alone", () => {
    assert.deepEqual(words(componentReader(0), '1', value('snorm4x8', 0x80808080n)), [0x8080807fn]);
    assert.deepEqual(words(componentReader(0), '1', value('half2x16', 0x7d550000n)), [0x7d553c00n]);
    assert.deepEqual(words(componentReader(0), '1', value('float16', 0x12340000n)), [0x12343c00n]);
  });

  it("takes hex and binary in a field's value as its code", () => {
    const colour = value('unorm4x8', 0xff8000ffn);
    for (const text of ['0x80', '0b10000000', '0o200']) {
      assert.deepEqual(words(componentReader(1), text, colour), [0xff8080ffn], text);
    }
    assert.deepEqual(words(componentReader(1), '0x00000080', colour), [0xff8080ffn, 0x80n]);
    assert.deepEqual(words(componentReader(1), '0x3C00', value('half2x16', 0xaaaabbbbn)), [0x3c00bbbbn]);
    for (const text of ['0x100', '0x1234567', '0b100000000', 'FF 01', 'in']) {
      const { error, choices } = componentReader(1)(text, colour, {});
      assert.ok(error && choices.length === 0, text);
    }
  });

  it('changes no other field at any key on the way to a number', () => {
    const texts = [
      '0x80',
      '0x3C00',
      '0b101',
      '-0.25',
      '1e-3',
      'inf',
      'nan',
      'ff',
      '128/255',
      '1 << 3',
      '0,5',
    ];
    for (const layout of formats().filter(({ step, fields }) => !step && fields.length > 1)) {
      const word = BigInt.asUintN(layout.width, 0xa5a5a5a5a5a5a5a5n);
      const own = ((1n << BigInt(layout.fields[1].width)) - 1n) << BigInt(layout.fields[1].offset);
      // Four hex digits are all of a 16-bit word.
      for (const text of texts.filter((each) => layout.width > 16 || each !== '0x3C00')) {
        for (let length = 1; length <= text.length; length++) {
          const { choices, error } = componentReader(1)(text.slice(0, length), { layout, word }, {});
          const result = error ? { layout, word } : choices[0].value;
          const seen = [result.layout.id, result.word! & ~own];
          assert.deepEqual(seen, [layout.id, word & ~own], text.slice(0, length));
        }
      }
    }
  });

  it('keeps the bits above a narrow format, whichever input is typed in', () => {
    const base = value('float16', 0x12343c00n);
    assert.equal(words(wholeReader('hex'), '0x4000', base)[0], 0x12344000n);
    assert.equal(words(wholeReader('decimal'), '-1', base)[0], 0x1234ffffn);
    assert.equal(words(openedReader, '0x4000', base)[0], 0x4000n);
  });

  it("knows a layout's own vector from a list", () => {
    const mesh = layoutOf('mesh:uint17 bone:uint8 flags:uint7');
    for (const text of ['(70000, 3, 1)', '70000, 3, 1', 'uvec3(70000u, 3u, 1u)', '(200000, 3, 1)']) {
      assert.ok(isVectorOf(mesh, text, {}), text);
    }
    assert.ok(isVectorOf(layoutOf('a:uint4 b:uint4 c:uint4 d:uint4 e:uint4'), '1, 2, 3, 4, 5', {}));
    assert.ok(isVectorOf(format('float16'), '[70000, 3, 1] mesh:uint17 bone:uint8 flags:uint7', {}));
    for (const text of ['70000\n3\n1', '(70000, 3, 1, 2)', '[4286578943, 3, 1]']) {
      assert.ok(!isVectorOf(mesh, text, {}), text);
    }
    for (const id of ['unorm4x8', 'half4x16'] as const) {
      assert.ok(!isVectorOf(format(id), 'Uint32Array(4) [4286578943, 1, 2, 3]', {}), id);
    }
  });

  it('keeps a 64-bit integer exact', () => {
    const parsed = parseLayout('id:uint64');
    assert.ok('layouts' in parsed);
    assert.equal(
      words(componentReader(0), '18446744073709551613', { layout: parsed.layouts[0] })[0],
      2n ** 64n - 3n,
    );
  });

  it('refuses a word that is too wide, and offers a format that holds it', () => {
    const { error, choices } = wholeReader('hex')('0x3FF0000000000000', value('unorm4x8'), {});
    assert.match(error!, /32 bits/);
    assert.deepEqual(
      choices.map((choice) => choice.value.layout.id),
      ['float64'],
    );
  });

  it('checks a code against its field', () => {
    const reader = codeReader(format('snorm4x8').fields[1]);
    assert.equal(words(reader, '-127')[0], 0x8100n);
    for (const text of ['256', '-129', '0.5', 'zz'])
      assert.ok(reader(text, value('snorm4x8'), {}).error, text);
  });

  it('reads layouts, and gives both for a name that fits two', () => {
    const ids = (text: string) =>
      layoutReader(text, value('float16'), { mine: 'a:uint3 b:uint5' }).choices.map(
        (choice) => choice.value.layout.id,
      );
    assert.deepEqual(ids('dxgi_format_r11g11b10_float'), ['rg11b10ufloat']);
    assert.deepEqual(ids('B5G6R5_UNORM'), ['rgb565', 'bgr565']);
    assert.deepEqual(ids('// @bits mine'), ['mine']);
    assert.match(layoutReader('a:uint3 b:snrom5', value('float16'), {}).error!, /b:snrom5/);
  });

  it('opens text in the current layout if it fits, and otherwise in a usual one', () => {
    const id = (text: string, current: FormatId) =>
      openedReader(text, value(current), {}).choices[0].value.layout.id;
    assert.equal(id('0x702003C0', 'rg11b10ufloat'), 'rg11b10ufloat');
    assert.equal(id('0x702003C0', 'float16'), 'unorm4x8');
    assert.equal(id('0x702003C0', 'float64'), 'unorm4x8');
    assert.equal(id('1.5', 'unorm4x8'), 'float32');
    assert.equal(id('1.0 float64', 'unorm4x8'), 'float64');
  });

  it('gives a value or a message for any text, in any format', () => {
    const piece = fc.constantFrom(
      '0x',
      '#',
      'F',
      '1',
      '0',
      '80000000',
      '.',
      ',',
      ' ',
      '-',
      'e9',
      '(',
      ')',
      'vec4',
      '<<',
      'nan',
      'u',
      'rgb565',
      ':',
      '\n',
    );
    const property = fc.property(
      fc.constantFrom(...formats()),
      fc.array(piece, { minLength: 1, maxLength: 9 }),
      (layout, pieces) => {
        const text = pieces.join('');
        fc.pre(/[^\s,]/.test(text));
        asList(text, {});
        for (const reader of [
          wholeReader('hex'),
          componentReader(0),
          codeReader(layout.fields[0]),
          layoutReader,
          openedReader,
        ]) {
          const { choices, error } = reader(text, { layout, word: 0n }, {});
          assert.ok(error ?? choices[0], 'neither a value nor a message');
          for (const choice of choices)
            assert.equal(choice.value.word! >> BigInt(choice.value.layout.width), 0n);
        }
      },
    );
    fc.assert(property, { seed: 11, numRuns: 2000 });
  });

  it('tells a list from one value', () => {
    const lists = [
      '0xFF0000FF\n0xFF00FF00\n0xFFFF0000',
      'Uint32Array(4) [4286578943, 1, 2, 3]',
      '1, 2, 3, 4, 5, 6',
      'a,b\r\n1,2\r\n3,4',
    ];
    const values = [
      '0xFF8000FF\n',
      'vec4(\n1,\n0,\n0.5,\n1)',
      '10 20 30 40',
      'vec4(1, 0, oops, 1)',
      'hello world',
      '0x0, 0x3FF00000',
      '',
    ];
    for (const text of lists) assert.ok(asList(text, {}), text);
    for (const text of values) assert.equal(asList(text, {}), undefined, text);
  });
});

describe('facts about a field', () => {
  const only = (id: FormatId) => format(id).fields[0];

  it('steps through every half in order of value', () => {
    const codes: bigint[] = [];
    for (
      let word: bigint | undefined = 0xffffn;
      word !== undefined;
      word = stepField(only('float16'), word, 1)
    )
      codes.push(word);
    const upward = Array.from({ length: 0x8000 }, (_, code) => BigInt(code));
    assert.deepEqual(codes, [...upward.map((code) => 0xffffn - code), ...upward]);
  });

  it('steps a signed field through zero and stops at its ends', () => {
    const step = (word: bigint, direction: 1 | -1) => stepField(only('snorm4x8'), word, direction);
    assert.deepEqual(
      [step(0x11ffn, 1), step(0x1100n, -1), step(0x7fn, 1), step(0x80n, -1)],
      [0x1100n, 0x11ffn, undefined, undefined],
    );
  });

  it('gives the gaps to both neighbours', () => {
    assert.equal(describeStep(format('float32'), only('float32'), 0x3f800000n), '−5.96e-8, +1.192e-7');
    assert.equal(describeStep(format('unorm4x8'), only('unorm4x8'), 0x80n), '±0.003922');
    assert.equal(describeStep(format('float16'), only('float16'), 0x7bffn), '−32');
  });

  it('gives the error of a typed value', () => {
    assert.equal(
      describeError(format('unorm4x8'), 0x80n, 0, '0.5'),
      'typed 0.5, stored 0.5019608, error +0.001961',
    );
    assert.equal(
      describeError(format('float32'), 0x3dcccccdn, 0, '0.1'),
      'typed 0.1, stored 0.10000000149011612, error +1.49e-9',
    );
    assert.equal(describeError(format('unorm4x8'), 0x80n, 0, '0.5019608'), undefined);
  });

  it('says that two snorm codes give −1', () => {
    assert.match(describeCode(only('snorm4x8'), 0x80n)!, /0x80 and 0x81 both give -1/);
    assert.equal(describeCode(only('snorm4x8'), 0x81n), undefined);
  });
});

describe('editing bits', () => {
  it('clears the typed vector', () => {
    assert.equal(withBits({ ...value('float16'), vector: ['1'] }, () => 1n).vector, undefined);
  });

  it("swaps the layout's bytes only", () => {
    assert.equal(swapBytes(value('unorm4x8', 0x11223344n)).word, 0x44332211n);
    assert.equal(swapBytes(value('rgb24', 0x11223344n)).word, 0x11443322n);
  });

  it('undoes a gesture as one step', () => {
    const drag = {};
    let history = record(startHistory(0), () => 1);
    for (const added of [10, 20, 30]) history = record(history, (base) => base + added, drag);
    assert.deepEqual(
      [history, undo(history), undo(undo(history)), redo(undo(history))].map(({ present }) => present),
      [31, 1, 0, 31],
    );
  });
});
