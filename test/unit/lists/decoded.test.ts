import assert from 'node:assert/strict';
import Papa from 'papaparse';
import { format, formats } from '../../../src/codec/catalogue';
import type { Layout } from '../../../src/codec/layout';
import { printComponents } from '../../../src/codec/print';
import { toCsv } from '../../../src/features/lists/csv';
import { numberColumns } from '../../../src/features/lists/decoded';
import { type ImageOptions, imageOf } from '../../../src/features/lists/image';
import { wordAt, type WordList } from '../../../src/features/lists/list';
import { readBinary } from '../../../src/features/lists/read';
import { summaryOf } from '../../../src/features/lists/summary';
import { wordTable } from '../../../src/features/lists/wordColumns';
import { readPasted } from '../../../src/features/paste/read';
import { openList } from './open';

function opened(cells: string, layoutText: string) {
  const [layout] = readPasted(layoutText).layouts;
  return [openList(cells.replaceAll(' ', '\n'), { width: layout.width }), layout] as const;
}

function summarise(list: WordList, layout: Layout) {
  const table = wordTable(list, layout);
  return numberColumns(table).map((column) => summaryOf(table, column));
}

function csvOf(list: WordList, layout: Layout) {
  return toCsv(wordTable(list, layout));
}

describe('summaryOf', () => {
  it('gives the range and counts special values, leaving out bad cells', () => {
    const [{ histogram, ...summary }] = summarise(
      ...opened('0x3C00 0xC000 0x7BFF 0x7C00 0xFC00 0x7E00 oops', 'float16'),
    );
    assert.deepEqual(summary, {
      name: 'x',
      min: -2,
      max: 65504,
      mean: 65503 / 3,
      nan: 1,
      infinite: 2,
      saturated: 1,
    });
    assert.deepEqual([histogram[0], histogram[63], histogram.length], [2, 1, 64]);
  });

  it('counts the ends of a range as saturated, but not zero', () => {
    const saturated = (cells: string, layout: string) =>
      summarise(...opened(cells, layout)).map((each) => each.saturated);
    assert.deepEqual(saturated('0xFF8000FF 0xFF000000', 'unorm4x8'), [1, 0, 0, 2]);
    assert.deepEqual(saturated('0x7E80817F', 'snorm4x8'), [1, 1, 1, 0]);
    assert.deepEqual(saturated('0xF80001FF', 'rgb9e5ufloat'), [1, 0, 0]);
    assert.deepEqual(saturated('0x00 0xFF 0x80', 'x:unorm8*2-1'), [2]);
    assert.deepEqual(saturated('0x00', 'x:unorm8-1'), [1]);
  });

  it('keeps every bit of a 64-bit integer', () => {
    const [unsigned] = summarise(...opened('-3 -1 -2 oops -2', 'n:uint64'));
    assert.deepEqual(unsigned.exactRange, [2n ** 64n - 3n, 2n ** 64n - 1n]);
    assert.deepEqual([unsigned.saturated, ...unsigned.histogram], [1, 1, 2, 1]);
    const [signed] = summarise(...opened('-9007199254740993 5', 'n:sint64'));
    assert.deepEqual(signed.exactRange, [-9007199254740993n, 5n]);
  });

  it('puts the same number of codes in each bin', () => {
    const bytes = openList(readBinary(Uint8Array.from({ length: 256 }, (_, code) => code)), { width: 8 });
    const histogram = (layout: string) => [...summarise(bytes, readPasted(layout).layouts[0])[0].histogram];
    assert.deepEqual(histogram('x:unorm8'), Array(64).fill(4));
    assert.deepEqual(histogram('x:unorm2'), [64, 64, 64, 64]);
  });

  it('copes with one value, no finite value, and the widest and narrowest spans', () => {
    assert.deepEqual([...summarise(...opened('0x3C00 0x3C00', 'float16'))[0].histogram], [2]);
    assert.deepEqual(summarise(...opened('0x7E00', 'float16'))[0].min, NaN);
    for (const cells of [
      '0xFFEFFFFFFFFFFFFF 0x7FEFFFFFFFFFFFFF',
      '0x0 0x1',
      '0x3FF0000000000000 0x3FF0000000000001',
    ]) {
      const [{ histogram }] = summarise(...opened(cells, 'float64'));
      assert.deepEqual([histogram[0], histogram[63]], [1, 1], cells);
    }
  });
});

describe('imageOf', () => {
  function pixels(
    cells: string,
    layoutText: string,
    options: Partial<ImageOptions> & { component?: number } = {},
  ) {
    const table = wordTable(...opened(cells, layoutText));
    const alone = { name: '', columns: [numberColumns(table)[options.component ?? 0]] };
    const picture = options.component === undefined ? (table.pictures[0] ?? alone) : alone;
    const image = imageOf(table, picture, { width: 2, ...options });
    return Buffer.from(image.pixels).toString('hex').match(/.{8}/g)!.join(' ');
  }

  it('shows colours in their channel order, and leaves the rest of the last row clear', () => {
    assert.equal(
      pixels('0x408000FF 0xFF000000 0xFFFFFFFF', 'unorm4x8'),
      'ff008040 000000ff ffffffff 00000000',
    );
    assert.equal(pixels('0x408000FF', 'bgra8unorm', { opaque: true }), '8000ffff');
    assert.equal(pixels('0xFF8001FF', 'rgba8unorm-srgb'), 'ff0180ff');
  });

  it('encodes linear light, after exposure', () => {
    assert.equal(pixels('0x702003C0', 'rg11b10ufloat'), 'ffffbcff');
    assert.equal(pixels('0x702003C0', 'rg11b10ufloat', { exposure: 0.5 }), 'bcff89ff');
  });

  it('stretches other values over their range, and marks NaN and bad cells', () => {
    assert.equal(pixels('0x4000 0x4400 0x7E00 oops', 'float16'), '000000ff ffffffff ff00ffff ff00ffff');
    assert.equal(pixels('0x00001000 0x00002000', 'unorm4x8', { component: 1 }), '000000ff ffffffff');
    assert.equal(pixels('0x007F0081', 'snorm4x8'), '0080ffff');
  });
});

describe('toCsv', () => {
  it('writes each word with its exact components', () => {
    assert.equal(
      csvOf(...opened('0xFF8000FF', 'unorm4x8')),
      'index,word,r,g,b,a\r\n0,0xFF8000FF,1,0,0.5019608,1\r\n',
    );
    assert.equal(
      csvOf(...opened('-3', 'n:uint64')),
      'index,word,n\r\n0,0xFFFFFFFFFFFFFFFD,18446744073709551613\r\n',
    );
    assert.equal(
      csvOf(...opened('0x0 0x8000 0xBC00', 'float16')),
      'index,word,x\r\n0,0x0000,0\r\n1,0x8000,-0\r\n2,0xBC00,-1\r\n',
    );
  });

  it('prints what the single-value view prints, in every format', () => {
    const file = readBinary(
      new Uint8Array(new Uint32Array(64).map((_, at) => Math.imul(at, 0x9e3779b1)).buffer),
    );
    for (const layout of formats()) {
      const list = openList(file, { width: layout.width });
      const rows = Papa.parse<string[]>(csvOf(list, layout).trim()).data.slice(1);
      const expected = Array.from({ length: list.count }, (_, index) =>
        printComponents(layout, wordAt(list, index)),
      );
      assert.deepEqual(
        rows.map((cells) => cells.slice(2)),
        expected,
        layout.id,
      );
    }
  });

  it("keeps bad cells, and keeps users' text from being a formula", () => {
    const { fields, width } = format('float16');
    const layout: Layout = { width, fields: [{ ...fields[0], name: '=SUM(A1,"x")' }] };
    const csv = csvOf(openList('0x3C00\n@cmd\n-x', { width }), layout);
    assert.deepEqual(Papa.parse(csv.trim()).data, [
      ['index', 'word', `'=SUM(A1,"x")`, 'problem'],
      ['0', '0x3C00', '1', ''],
      ['1', "'@cmd", '', 'row 2 is not a number'],
      ['2', "'-x", '', 'row 3 is not a number'],
    ]);
  });
});
