import assert from 'node:assert/strict';
import fc from 'fast-check';
import { toHexBytes } from '../../../src/codec/recordBytes';
import { leavesOf, wholeOf } from '../../../src/codec/recordParts';
import { cppStruct } from '../../../src/codegen/records/cpp';
import { renderDocFormat } from '../../../src/codegen/records/renderDoc';
import { typeScriptWriter } from '../../../src/codegen/records/typescript';
import { toCsv } from '../../../src/features/lists/csv';
import { recordTable } from '../../../src/features/lists/records/columns';
import { rowsIn } from '../../../src/features/lists/records/rows';
import { attempt } from '../../../src/features/paste/reading';
import { recordProblem } from '../../../src/protocol/recordChecks';
import { readSavedState } from '../../../src/protocol/savedState';
import {
  bytesReader,
  layoutOrSourceReader,
  openedTextReader,
  recordsIn,
  withRecord,
} from '../../../src/webview/record/entry';
import { memberLayoutReader, memberReader } from '../../../src/webview/record/memberEdits';
import { componentReader, wholeReader } from '../../../src/webview/value/entry';
import { emptyValue, fromSavedState, toSavedState, type Value } from '../../../src/webview/value/value';
import { SEED } from '../codec/samples';
import { randomRecords } from './randomRecords';
import { recordFrom, splatBytes, splatRecord } from './samples';

const EMPTY = withRecord(emptyValue(), splatRecord());
const THIRD = splatBytes(4).slice(96);
const FILLED: Value = { ...EMPTY, record: { ...EMPTY.record!, bytes: THIRD } };
const WORDS = [...new Uint32Array(THIRD.buffer)];

function leaf(path: string) {
  return leavesOf(wholeOf(splatRecord()), 99).find((each) => each.path === path)!;
}

describe('pasting one record', () => {
  const hexWords = WORDS.map((word) => word.toString(16).padStart(8, '0'));
  const pairs = toHexBytes(THIRD).match(/../g)!;
  const forms = {
    'hex words': hexWords.map((word) => `0x${word}`).join(', '),
    'words on two lines': `0x${hexWords.slice(0, 4).join(' 0x')}\r\n0x${hexWords.slice(4).join(' 0x')}\r\n`,
    'bare hex words': hexWords.join(' '),
    'decimal words': WORDS.join(' '),
    'words without the padding': WORDS.slice(0, 7).join(', '),
    'bytes in pairs': pairs.join(' '),
    'bytes in one run': pairs.join(''),
    'bytes with a prefix': `{ 0x${pairs.join(', 0x')} }`,
    'a typed array': `Uint32Array(8) [${WORDS.join(', ')}]`,
    'a dump': `00000000  ${pairs.slice(0, 16).join(' ')}\n00000010  ${pairs.slice(16).join(' ')}`,
    'the values of the members': '3, 0.5, -3, 0xFFFF0003, 2, 0.25, 65301',
    'a constructor': 'Splat s = Splat(vec3(3.0, 0.5, -3.0), 0xFFFF0003u, vec2(2.0, 0.25f), 0xFF15u);',
    "a debugger's print":
      '$1 = {position = {x = 3, y = 0.5, z = -3}, colour = 4294901763, scale = {x = 2, y = 0.25}, material = 65301}',
    'JSON in another order':
      '{"material": 65301, "scale": [2, 0.25], "colour": 4294901763, "position": [3, 0.5, -3]}',
  };
  for (const [name, text] of Object.entries(forms)) {
    it(`reads ${name}`, () => {
      const { choices, error } = openedTextReader(text, EMPTY, {});
      assert.equal(error, undefined);
      assert.equal(toHexBytes(choices[0].value.record!.bytes!).padEnd(64, '0'), toHexBytes(THIRD));
    });
  }

  it('offers both readings of small whole numbers', () => {
    const point = withRecord(emptyValue(), recordFrom('struct P { float x; uint id; };'));
    const { choices } = bytesReader('1 2', point, {});
    assert.deepEqual(
      choices.slice(0, 2).map(({ value }) => toHexBytes(value.record!.bytes!)),
      ['0000803f02000000', '0100000002000000'],
    );
  });

  it('names what it cannot read', () => {
    assert.match(bytesReader('0x1 0x2 0xZZ 0x4', EMPTY, {}).error!, /"0xZZ" is not a number/);
    assert.match(bytesReader('hello', EMPTY, {}).error!, /^Paste bytes, words/);
    assert.match(bytesReader('3, 0.5, -3, 1.5, 2, 0.25, 1', EMPTY, {}).error!, /"1.5" for colour/);
  });

  it('tells a part of a record from one and from many, and opens a lone word as a word', () => {
    const counts = [4, 8, 9, 16].map((length) => recordsIn(EMPTY, Array(length).fill('0x1').join(' ')));
    assert.deepEqual(counts, ['part', 'one', 'one', 'many']);
    const { record, word } = openedTextReader('0xFF8000FF', FILLED, {}).choices[0].value;
    assert.deepEqual([record, word], [undefined, 0xff8000ffn]);
  });
});

describe('editing a member', () => {
  it('changes its bytes and no others', () => {
    const expected = Buffer.from(THIRD);
    expected.writeFloatLE(-1.25, 4);
    expected[13] = 51;
    const first = memberReader(leaf('position.y'), componentReader(0))('-1.25', FILLED, {}).choices[0].value;
    const second = memberReader(leaf('colour'), componentReader(1))('0.2', first, {}).choices[0].value;
    assert.deepEqual(second.record!.bytes, new Uint8Array(expected));
    assert.deepEqual(FILLED.record!.bytes, splatBytes(4).slice(96));
  });

  it('refuses a word or a layout that is too wide for it', () => {
    assert.match(
      memberReader(leaf('colour'), wholeReader('hex'))('0x100000000', FILLED, {}).error!,
      /32 bits/,
    );
    assert.match(
      memberLayoutReader(leaf('colour'))('float64', FILLED, {}).error!,
      /more than the 32 bits of colour/,
    );
  });
});

describe("a struct's source in the layout input", () => {
  const errorFor = (text: string) => layoutOrSourceReader(text, FILLED, {}).error ?? 'no error';

  it('keeps the bytes for a new version of the same struct', () => {
    const { record } = layoutOrSourceReader('struct Splat { uvec4 a; uvec4 b; };', FILLED, {}).choices[0]
      .value;
    assert.deepEqual([record!.shape.members.length, record!.bytes], [2, THIRD]);
  });

  it('says what is wrong with it', () => {
    assert.match(errorFor('struct Node { float v; Node next; };'), /Node.*itself/);
    assert.match(errorFor('struct A { x: f32, b: B } struct B { a: A }'), /itself/);
    assert.match(errorFor('struct Big { vec4 v[100000000]; };'), /100,000,000|too (?:long|large)/);
    assert.match(errorFor('struct Big { vec4 v[4000000000000]; };'), /Big|"v"/);
    assert.match(errorFor('struct S { vec3 a; Mystery b; };'), /Mystery/);
    assert.match(errorFor('struct S { };'), /members/);
    const doubling = Array.from({ length: 22 }, (_, at) => `struct S${at + 1} { S${at} a; S${at} b; };`);
    assert.match(errorFor(`struct S0 { uint x; }; ${doubling.join('\n')}`), /20,000 members/);
  });
});

describe('a record in saved state', () => {
  const saved = (value: Value) => JSON.parse(JSON.stringify(toSavedState(value)));

  it('comes back whole', () => {
    assert.deepEqual(saved(fromSavedState(readSavedState(saved(FILLED))!)), saved(FILLED));
    assert.deepEqual(fromSavedState(saved(FILLED)).record!.bytes, THIRD);
    for (const record of randomRecords(100))
      assert.equal(recordProblem(JSON.parse(JSON.stringify(record))), undefined);
  });

  it('is absent from state that has none', () => {
    const value = fromSavedState(readSavedState({ version: 1, layout: 'half2x16', word: '0x3C00' })!);
    assert.deepEqual([value.record, value.layout.id, value.word], [undefined, 'half2x16', 0x3c00n]);
  });

  it('is refused if it contains itself, or has bytes that are no bytes', () => {
    const loop = { ...splatRecord(), members: [] as unknown[] };
    loop.members.push({ name: 'next', offset: 0, shape: loop, typeName: 'Splat' });
    assert.match(recordProblem(loop)!, /cannot contain itself/);
    const state = saved(FILLED);
    assert.equal(readSavedState({ ...state, record: { ...state.record, bytes: '0g' } }), undefined);
  });

  it('is either refused or usable after any one value in it is damaged', () => {
    const records = [splatRecord(), ...randomRecords(12)];
    const junk = fc.constantFrom<unknown>(
      null,
      undefined,
      -1,
      0,
      1,
      3,
      1.5,
      65,
      1e12,
      '',
      'array',
      'float',
      'octahedral',
      [],
      {},
      true,
    );
    let refused = 0;
    const damaged = fc.property(fc.constantFrom(...records), fc.nat(9999), junk, (record, place, value) => {
      let count = 0;
      JSON.stringify(record, (_, inner) => (count++, inner));
      let left = place % count;
      const data = JSON.parse(JSON.stringify(record, (_, inner) => (left-- === 0 ? value : inner)) ?? 'null');
      if (recordProblem(data)) {
        refused++;
        return;
      }
      for (const write of [cppStruct, typeScriptWriter, renderDocFormat])
        assert.doesNotMatch(write(data), /undefined|NaN\]/);
      const memory = { bytes: new Uint8Array(2048).fill(0x5a), elementBytes: 1, bad: new Map() };
      attempt(() => toCsv(recordTable(rowsIn(memory, data, {}))));
    });
    fc.assert(damaged, { seed: SEED, numRuns: 600 });
    assert.ok(refused > 200 && refused < 580, `${refused} were refused`);
  });
});
