import assert from 'node:assert/strict';
import { openArrayOf, type RecordShape, scalarsWithin } from '../../../src/codec/record';
import { printPart } from '../../../src/codec/recordBytes';
import { partAt, wholeOf } from '../../../src/codec/recordParts';
import type { Choices } from '../../../src/features/lists/choices';
import { toCsv } from '../../../src/features/lists/csv';
import { cellText, numberColumns } from '../../../src/features/lists/decoded';
import { imageOf } from '../../../src/features/lists/image';
import { readBinary, readList } from '../../../src/features/lists/read';
import { recordTable } from '../../../src/features/lists/records/columns';
import { paddingWarning, rowPaddingWarning } from '../../../src/features/lists/records/padding';
import { readRecords } from '../../../src/features/lists/records/read';
import { summaryOf } from '../../../src/features/lists/summary';
import { randomRecords } from './randomRecords';
import { recordFrom, splatBytes, splatRecord } from './samples';

const SPLAT = splatRecord();
const BLOCK = recordFrom(`struct Point { vec3 at; uint id; };
  layout(std430) buffer Cloud { uint count; float scale; Point points[]; };`);

function read(source: Uint8Array | string, record: RecordShape, choices: Choices = {}) {
  const list = typeof source === 'string' ? readList(source) : readBinary(source);
  assert.ok(!('error' in list));
  return readRecords(list, record, choices);
}

function rowsOf(...args: Parameters<typeof read>) {
  const rows = read(...args);
  assert.ok(!('error' in rows), 'error' in rows ? rows.error : '');
  return rows;
}

function errorOf(...args: Parameters<typeof read>): string {
  const rows = read(...args);
  return 'error' in rows ? rows.error : 'no error';
}

function row(index: number, ...args: Parameters<typeof read>): Record<string, string> {
  const { columns } = recordTable(rowsOf(...args));
  return Object.fromEntries(columns.map((column) => [column.name, cellText(column, index)]));
}

function words(...values: number[]): Uint8Array {
  return new Uint8Array(new Uint32Array(values).buffer);
}

describe('a list of records', () => {
  it('has a column for each number, each field, and the names of flags', () => {
    assert.deepEqual(Object.entries(row(51, splatBytes(60), SPLAT)), [
      ['position.x', '51'],
      ['position.y', '0.5'],
      ['position.z', '-51'],
      ['colour', '0xFFFF0033'],
      ['colour.r', '0.2'],
      ['colour.g', '0'],
      ['colour.b', '1'],
      ['colour.a', '1'],
      ['scale.x', '2'],
      ['scale.y', '0.25'],
      ['material', '0x0000FF15'],
      ['material.kind', '1'],
      ['material.kind name', 'WOOD'],
      ['material.marks', '5'],
      ['material.marks names', 'WET | LIT'],
      ['material.rough', '1'],
    ]);
  });

  it('gives the statistics and the image of any column, over several chunks', () => {
    const table = recordTable(rowsOf(splatBytes(10_000), SPLAT));
    const depth = numberColumns(table)[2];
    const { min, mean, histogram } = summaryOf(table, depth);
    assert.deepEqual([min, mean, histogram.reduce((sum, count) => sum + count)], [-9999, -4999.5, 10_000]);
    assert.deepEqual(
      table.pictures.map(({ name }) => name),
      ['colour', 'position', 'scale', 'material'],
    );
    const pixel = (picture: (typeof table.pictures)[0], index: number) => [
      ...imageOf(table, picture, { width: 100 }).pixels.subarray(index * 4, index * 4 + 4),
    ];
    assert.deepEqual(pixel(table.pictures[0], 9000), [9000 % 256, 0, 255, 255]);
    assert.deepEqual(pixel({ name: '', columns: [depth] }, 7999), [51, 51, 51, 255]);
  });

  it('decodes seeded records as a buffer reads them, at any offset', () => {
    for (const record of randomRecords(60).filter((each) => !openArrayOf(each))) {
      const bytes = Buffer.from(
        Array.from({ length: 3 + record.stride * 2 }, (_, at) => Math.imul(at + 1, 0x9e3779b1) >>> 24),
      );
      const table = recordTable(rowsOf(bytes, record, { offset: 3, rows: record.name }));
      const texts = table.columns.map((column) => cellText(column, 1));
      const values = numberColumns(table).map((column) => column.read(0, 2)[1]);
      for (const { offset, shape } of [...scalarsWithin(record, 3 + record.stride, 0, Infinity)].slice(
        0,
        512,
      )) {
        const { scalar, size, layout } = shape;
        if (layout && layout.fields.length > 1)
          assert.ok(
            texts.includes(
              `0x${Buffer.from(bytes.subarray(offset, offset + size))
                .reverse()
                .toString('hex')
                .toUpperCase()}`,
            ),
          );
        else if (scalar === 'float' && size > 2)
          assert.ok(values.includes(size === 4 ? bytes.readFloatLE(offset) : bytes.readDoubleLE(offset)));
        else if (scalar !== 'float' && !layout) {
          const kind = scalar === 'sint' ? 'Int' : 'UInt';
          assert.ok(
            texts.includes(
              String(size === 8 ? bytes[`readBig${kind}64LE`](offset) : bytes[`read${kind}LE`](offset, size)),
            ),
          );
        }
      }
    }
  });

  it('takes the same records from a dump, a typed array and a column of words', () => {
    const bytes = splatBytes(3);
    const all = [...new Uint32Array(bytes.buffer)];
    const dump = Buffer.from(bytes)
      .toString('hex')
      .match(/.{32}/g)!
      .map((line, at) => `${(at * 16).toString(16).padStart(8, '0')}: ${line.match(/..../g)!.join(' ')}`);
    for (const text of [
      dump.join('\n'),
      `Uint32Array(24) [${all.join(', ')}]`,
      `Uint8Array(96) [${bytes.join(', ')}]`,
      all.map((word) => `0x${word.toString(16)}`).join('\n'),
    ])
      assert.deepEqual(row(2, text, SPLAT), row(2, bytes, SPLAT), text.slice(0, 30));
  });

  it('keeps the place of a record that has a bad word', () => {
    const pair = recordFrom('struct Pair { uint a; uint b; };');
    const { count, bad } = rowsOf('0x1\n0x2\n0x3\noops\n0x5\n0x6', pair);
    assert.deepEqual([count, ...bad], [3, [1, { row: 4, text: 'oops', problem: 'is not a number' }]]);
  });

  it('shows a header, and the run-time array after it', () => {
    const bytes = words(2, 0x3fc00000, 0, 0, 0x3f800000, 0, 0, 7, 0x40000000, 0, 0, 8);
    const { count, header, warnings } = rowsOf(bytes, BLOCK);
    assert.deepEqual([count, warnings], [2, []]);
    assert.deepEqual(
      [0, 1].map((index) => printPart(partAt(wholeOf(BLOCK), index), header!)),
      ['2', '1.5'],
    );
    assert.deepEqual(row(1, bytes, BLOCK), { 'at.x': '2', 'at.y': '0', 'at.z': '0', id: '8' });
    assert.equal(rowsOf(bytes.subarray(0, 16), BLOCK).count, 0);
  });

  it('lists the elements of a fixed array, by the stride of its rule', () => {
    const block = recordFrom('layout(std140) uniform Weights { uint n; uint w[3]; };');
    const bytes = words(9, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0);
    assert.deepEqual(row(0, bytes, block), { n: '9', 'w[0]': '1', 'w[1]': '2', 'w[2]': '3' });
    assert.deepEqual(row(2, bytes, block, { rows: 'w[]' }), { w: '3' });
    assert.match(
      rowsOf(bytes.subarray(0, 48), block, { rows: 'w[]' }).warnings[0],
      /holds 2 of the 3 elements of w\[\]/,
    );
  });

  it('points out a length that is no multiple of the stride', () => {
    assert.deepEqual(rowsOf(splatBytes(3), SPLAT).warnings, []);
    const odd = rowsOf(splatBytes(3).subarray(0, 84), SPLAT);
    assert.deepEqual([odd.count, odd.warnings.length], [2, 1]);
    assert.match(odd.warnings[0], /^84 bytes is no multiple of the stride, 32, with 20 bytes left over/);
    const unpadded = rowsOf(splatBytes(3).subarray(0, 92), SPLAT);
    assert.deepEqual([unpadded.count, /short of its padding/.test(unpadded.warnings[0])], [3, true]);
  });

  it('points out padding that is not zero', () => {
    const bytes = splatBytes(5);
    assert.equal(rowPaddingWarning(rowsOf(bytes, SPLAT)), undefined);
    bytes[2 * 32 + 28] = bytes[4 * 32 + 29] = bytes[4 * 32 + 31] = 1;
    assert.match(
      rowPaddingWarning(rowsOf(bytes, SPLAT))!,
      /at bytes 28–29, 31, in 2 of 5 records, first at index 2\./,
    );
    assert.match(paddingWarning(BLOCK, words(1, 0, 0, 5), 16)!, /not zero at byte 12\./);
    const named = recordFrom('struct P { uint padded; uint _pad0; };');
    assert.match(rowPaddingWarning(rowsOf(words(1, 0, 1, 256), named))!, /at byte 5, in 1 of 2/);
    assert.equal(rowPaddingWarning(rowsOf(words(1, 0, 7, 7), named, { stride: 16 })), undefined);
  });

  it('says what is wrong with short data and a short stride', () => {
    assert.equal(
      errorOf(new Uint8Array(20), SPLAT),
      'The data is too short: one Splat takes 28 bytes, and there are 20.',
    );
    assert.equal(
      errorOf(new Uint8Array(8), BLOCK),
      'The data is too short: the header of Cloud takes 16 bytes, and there are 8.',
    );
    assert.match(errorOf(splatBytes(2), SPLAT, { offset: 100 }), /there are 0 after offset 100/);
    assert.match(errorOf(splatBytes(2), SPLAT, { stride: 16 }), /at least the record's 28/);
  });

  describe('from a table', () => {
    it('reads its own CSV back to the same bytes', () => {
      const bytes = splatBytes(40);
      assert.deepEqual(rowsOf(toCsv(recordTable(rowsOf(bytes, SPLAT))), SPLAT).bytes, bytes);
    });

    it('matches columns in any order, case and spelling of lanes, and names those that are missing', () => {
      const text =
        'Element, splats.Colour, SCALE_X, scale[1], position.z, position.y, position.x\n0, 4294901760, 1, 2, 3, 4, 5\n1, 255, 1e-3, 7, 8.5, -9, 10';
      assert.deepEqual(Object.values(row(1, text, SPLAT)), [
        '10',
        '-9',
        '8.5',
        '0x000000FF',
        '1',
        '0',
        '0',
        '0',
        '0.001',
        '7',
      ]);
      assert.deepEqual(rowsOf(text, SPLAT).notes, ['The table has no column for material.']);
    });

    it("packs columns of fields, by value or by RenderDoc's codes", () => {
      const text =
        'colour.x,colour.y,colour.z,colour.w,material.kind,material.rough_code\n0.2,0,1,1,GLASS,51\n0.2,7,1,1,2,51';
      assert.deepEqual(
        Object.entries(row(0, text, SPLAT)).join(' '),
        'colour.r,0.2 colour.g,0 colour.b,1 colour.a,1 material.kind,2 material.kind name,GLASS material.rough,0.2',
      );
      assert.deepEqual(
        [...rowsOf(text, SPLAT).bad],
        [[1, { row: 3, text: '7', problem: 'in "colour.y" is outside the range of unorm8' }]],
      );
    });

    it('reads truths by name, and the fields of a lane by its index', () => {
      const record = recordFrom('struct S {\n bool on;\n uvec2 w; // @bits low:uint16 high:uint16\n};');
      assert.deepEqual(row(1, 'on,w[0].low,w[1].high\nfalse,1,2\nTrue,3,4', record), {
        on: '1',
        'w.x.low': '3',
        'w.y.high': '4',
      });
    });

    it('names the column of a bad cell', () => {
      const { bad } = rowsOf('at.x,at.y,at.z,id\n1,2,3,4\n1,oops,3,4\n1,2,3,4.5', BLOCK);
      assert.deepEqual(
        [...bad].map(([index, { row: line, problem }]) => `${index} ${line} ${problem.slice(0, 9)}`),
        ['1 3 in "at.y"', '2 4 in "id" i'],
      );
    });

    it('matches the keys of JSON, with vectors as arrays', () => {
      const text = '[{"id": 4, "at": [1, 2, 3]}, {"id": 5, "at": [6, 7.5, 8]}]';
      assert.deepEqual(row(1, text, BLOCK), { 'at.x': '6', 'at.y': '7.5', 'at.z': '8', id: '5' });
      assert.match(errorOf(text.replace('7.5, ', ''), BLOCK), /2 values for id, but 1 for at\.z/);
    });

    it('takes columns with no header in order, and a column of words as memory', () => {
      assert.deepEqual(row(1, '0.5,1,2,3\n1.5,2,3,4', BLOCK), {
        'at.x': '1.5',
        'at.y': '2',
        'at.z': '3',
        id: '4',
      });
      const pair = recordFrom('struct Pair { uint index; uint other; };');
      assert.deepEqual(row(0, 'index,word\n0,0x7\n1,0x8', pair), { index: '7', other: '8' });
    });
  });
});
