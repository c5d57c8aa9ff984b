import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import { MAX_BAD_CELLS, MAX_LIST_BYTES, MAX_WORDS } from '../../../src/features/lists/limits';
import { readBinary, readFile, readList } from '../../../src/features/lists/read';
import dumps from './dumps.json';
import { entries, errorOf, openList, succeeded } from './open';

const WORDS = [0xff8000ffn, 0x3f800000n, 7n];

/** Each text holds `expected`, with any line end, a byte-order mark, or blank lines around it. */
function reads(expected: (bigint | string)[], texts: Record<string, string>) {
  for (const [name, text] of Object.entries(texts)) {
    it(`reads ${name}`, () => {
      const saved = [text, text.replaceAll('\n', '\r\n'), text.replaceAll('\n', '\r'), `\uFEFF${text}\n\n`];
      for (const variant of saved) assert.deepEqual(entries(variant), expected, JSON.stringify(variant));
    });
  }
}

describe('readList', () => {
  describe('tables', () => {
    reads(WORDS, {
      "a capture tool's CSV":
        'VTX, IDX, POSITION.x, COLOR\n0, 0, -1.00, 4286578943\n1, 1, 0.50, 1065353216\n2, 2, 0.00, 7',
      'semicolons and decimal commas': 'i;x;word\n0;0,5;4.286.578.943\n1;1,25;1.065.353.216\n2;0;7',
      tabs: 'Element\tValue\n0\tFF8000FF\n1\t3f800000\n2\t00000007',
      'quoted cells': '"note","word"\n"a, ""b""","4,286,578,943"\n"two\nlines","1,065,353,216"\n"",="7"',
      'titles and blank rows':
        'Frame 12, draw 3\nExported,2024\n\nindex,word\n0,0xFF8000FF\n,\n\n1,0x3F800000\n2,7',
      'a title above one column': 'Capture\nword\n0xFF8000FF\n0x3F800000\n7',
      'one word a line': '0xFF8000FFu;\n1065353216;\n7;',
      'signed words': '-8388353\n1065353216\n7',
      'wrapped rows': '0xFF8000FF, 0x3F800000,\n0x7,',
      'one line': '0xFF8000FF 0x3F800000 0x7',
      'thousands separators with no quotes': 'word\n4,286,578,943\n1,065,353,216\n7',
      "a data frame's CSV": ',0\n0,4286578943.0\n1,1065353216.0\n2,7.0',
      "a data frame's print": '         word\n0  4286578943\n1  1065353216\n2           7',
      "NumPy's commented header": '# i,word\n0,4286578943\n1,1065353216\n# a remark\n2,7',
      'a Markdown table':
        '```\n| i | word |\n|---|---|\n| 0 | 0xFF8000FF |\n| 1 | 0x3F800000 |\n| 2 | 7 |\n```',
      "a debugger's watch rows":
        '[0]\t0xff8000ff\tunsigned int\n[1]\t0x3f800000\tunsigned int\n[2]\t0x7\tunsigned int',
      'indexed lines': '[0] = 4286578943\n[1] = 1065353216\n[2] = 7',
      'a log': '[12:00:01] word 0xFF8000FF\n[12:00:02] word 0x3F800000\n[12:00:03] word 0x7',
      'brackets in names and cells': 'name,word [raw]\nf(1),0xFF8000FF\nb=[2],0x3F800000\nc,7',
      'bytes with no addresses': 'FF 00 80 FF 00 00 80 3F\n07 00 00 00',
    });

    it('offers every column by name', () => {
      const text = 'VTX, UV.x, NORMAL, COLOR\n0, 0.5, 511, 4286578943\n1, -2, 12, 1065353216';
      const { columns, likeliest } = succeeded(readList(text));
      assert.deepEqual(
        columns.map(({ name }) => name),
        ['VTX', 'UV.x', 'NORMAL', 'COLOR'],
      );
      assert.equal(likeliest, 3);
      assert.deepEqual(entries(text, { column: 'NORMAL' }), [511n, 12n]);
    });

    it('stores fractions as floats of the width asked for, and says so', () => {
      const text = 'x\n1\n"1,024.5"\n-inf\n-0.0';
      assert.deepEqual(entries(text), [0x3f800000n, 0x44801000n, 0xff800000n, 0x80000000n]);
      assert.deepEqual(entries('x\n0,5\n-2', { width: 16 }), [0x3800n, 0xc000n]);
      assert.deepEqual(entries('0.1\n1', { width: 64 }), [0x3fb999999999999an, 0x3ff0000000000000n]);
      assert.deepEqual(openList(text).notes, ['The numbers were stored as float32.']);
      assert.match(errorOf(text, { width: 8 }), /16, 32 or 64 bits/);
    });

    it('says when digits could be hex or decimal, and takes a choice', () => {
      const text = '10000000\n20000000';
      assert.deepEqual(entries(text), [10_000_000n, 20_000_000n]);
      assert.match(openList(text).notes[0], /may be hex/);
      assert.deepEqual(entries(text, { notation: 'hex' }), [0x10000000n, 0x20000000n]);
    });

    it('notices hex that starts far down, but is not swayed by one bad cell', () => {
      const zeros = '0\n'.repeat(1000);
      assert.deepEqual(entries(`${zeros}10\n${'ff8000ff\n'.repeat(MAX_BAD_CELLS + 1)}`).slice(1000, 1002), [
        16n,
        0xff8000ffn,
      ]);
      assert.deepEqual(entries(`${zeros}4286578943\n1065353216\n12ab`).slice(1000, 1002), WORDS.slice(0, 2));
    });

    it('reads words of 8, 16 and 64 bits', () => {
      assert.deepEqual(entries('-1\n128', { width: 8 }), [0xffn, 0x80n]);
      assert.equal(openList('0x3C00\n0xC000').width, 16);
      assert.deepEqual(entries('0x3FF0000000000001\n18446744073709551615\n-2\n-9007199254740993'), [
        0x3ff0000000000001n,
        2n ** 64n - 1n,
        2n ** 64n - 2n,
        2n ** 64n - 9007199254740993n,
      ]);
    });

    it('reads a quoted table across the pieces that it is parsed in', () => {
      const words = Array.from({ length: 20_000 }, (_, index) => BigInt(index * 214_747));
      assert.deepEqual(entries(`note,word\n${words.map((word) => `"a,\nb","${word}"`).join('\n')}`), words);
    });
  });

  describe('bad cells', () => {
    reads(
      [
        0xff8000ffn,
        '4: 0xZZ is not a number',
        '5:  is empty',
        '6: 4.29E+09 was rounded, probably by a spreadsheet, so its low bits are lost',
        '7: 0x100000000 does not fit in 32 bits',
        '8: 5,4,286 has 3 cells, not 2',
        '9: 1.5 is not a whole number',
        '10: #REF! is not a number',
        7n,
      ],
      {
        'each in its place, with its row':
          'i,word\n0,0xFF8000FF\n\n1,0xZZ\n2,\n3,4.29E+09\n4,0x100000000\n5,4,286\n6,1.5\n7,#REF!\n8,7',
      },
    );
    reads(['2: oops is not a number', 1n, '4: #ff00zz is not a number'], {
      'one straight under the header': 'word\noops\n0x1\n#ff00zz',
    });
    reads([1n, '3: FOO is not a number', '3:  is empty', '4: x y is not a number'], {
      'those in an array': 'uint32_t t[] = {\n  1,\n  FOO,,\n  x y,\n};',
    });
    reads(
      [
        0xff8000ffn,
        '2: ?? is not 2 hex digits',
        '2: 0004  01 ?? 00 00 is followed by a gap in the addresses',
        7n,
      ],
      {
        'those in a dump': '0000  ff 00 80 ff\n0004  01 ?? 00 00\n000c  07 00 00 00',
      },
    );

    reads(['1: zz is not 2 hex digits', 1n, 2n], {
      'one that starts a dump': '0000  zz 00 00 00\n0004  01 00 00 00\n0008  02 00 00 00',
    });

    reads([1n, 2n, '4: Total,3 is a summary row'], { "a spreadsheet's total": 'i,word\n0,1\n1,2\nTotal,3' });

    it('refuses a quote that would swallow the rows below it', () => {
      assert.match(errorOf('word,note\n0x1,a\n0x2,"oops\n0x3,b\n0x4,c'), /^Row 3 has a quote/);
    });
  });

  describe('arrays', () => {
    reads(WORDS, {
      "Node's print": inspect(new Uint32Array(WORDS.map(Number)), { breakLength: 10 }),
      "Node's coloured print of signed words": inspect(new Int32Array(WORDS.map(Number)), { colors: true }),
      "Node's print of bytes": inspect(new Uint8Array(new Uint32Array(WORDS.map(Number)).buffer)),
      "Node's Buffer": inspect(Buffer.from(new Uint32Array(WORDS.map(Number)).buffer)),
      "Node's ArrayBuffer": inspect(new Uint32Array(WORDS.map(Number)).buffer),
      "Chrome's print":
        "main.js:12 Uint32Array(3) [4286578943, 1065353216, 7, buffer: ArrayBuffer(12), byteLength: 12, byteOffset: 0, length: 3, Symbol(Symbol.toStringTag): 'Uint32Array']",
      JSON: JSON.stringify({ data: WORDS.map(Number) }, undefined, 2),
      'JSON of a typed array': JSON.stringify(new Uint32Array(WORDS.map(Number))),
      NumPy: 'array([4286578943, 1065353216,          7], dtype=uint32)',
      'NumPy with no commas': '[4286578943 1065353216\n          7]',
      C: '#include <stdint.h>\n/* 3 words,\n [x] */\nalignas(16) static const uint32_t T[3] = {\n  0xFF8000FFu, // a, b\n  0x3F800000UL, 7,\n};',
      'C with octal and expressions': 'unsigned t[] = {(0xFF80u << 16) | 0377, 127 << 23, 07};',
      'C++': "std::array<uint32_t, 3> t{0xFF80'00FF, 0x3F800000, 7};",
      'nested C': 'uint32_t t[2][2] = {{0xFF8000FF, 0x3F800000}, {7}};',
      GLSL: 'const uvec3 T[1] = uvec3[](uvec3(0xFF8000FFu, 0x3F800000u, 7u));',
      WGSL: 'const T = array<u32, 3>(0xFF8000FFu, 0x3F800000u, 7u);',
      Rust: 'const T: [u32; 3] = [0xFF80_00FF_u32, 0x3F800000, 7];',
      TypeScript: 'const t = new Uint32Array([0xff8000ff, 0x3f800000, 7]);',
    });
    reads([0n, 0n, 0n, 7n], { "gdb's repeats": '$1 = {0 <repeats 3 times>, 7}' });
    reads([0x3f800000n, 0x3f000000n], {
      floats: inspect(new Float32Array([1, 0.5])),
      'C floats': 'float t[] = {1, .5f};',
    });
    reads([2n ** 64n - 1n, 1n], { 'big integers': inspect(new BigInt64Array([-1n, 1n])) });

    it('cuts a typed array into words of another size, and says so', () => {
      const text = 'Uint16Array(4) [1, 2, 3, 4]';
      assert.deepEqual(entries(text), [1n, 2n, 3n, 4n]);
      assert.deepEqual(entries(text, { width: 32 }), [0x20001n, 0x40003n]);
      assert.match(openList(text, { width: 32 }).notes[0], /16-bit values were joined/);
      assert.deepEqual(entries('Uint32Array(2) [16711680, 255]', { width: 24 }), [0xff0000n, 0xffn]);
    });

    it('says what a print left out', () => {
      const list = openList(inspect(new Uint32Array(300)));
      assert.deepEqual([list.count, list.bad.size], [100, 0]);
      assert.match(list.notes[0], /left out 200 values/);
      assert.match(openList('[1, 2, 3').notes[0], /no closing bracket/);
      assert.match(openList('int a[] = {1};\nint b[] = {2};').notes[0], /Only the first array/);
    });
  });

  describe('hex dumps', () => {
    // dumps.json holds each command's real output for one file.
    const file = [
      0xff8000ffn,
      0x3f800000n,
      0x64636261n,
      0x66653231n,
      ...Array<bigint>(16).fill(0n),
      0x20202020n,
      0x30313233n,
      0xdeadbeefn,
    ];
    reads(file, dumps);
    reads(WORDS, {
      gdb: '(gdb) x/3xw buf\n0x7fffffffe0a0 <buf>:\t0xff8000ff\t0x3f800000\n0x7fffffffe0a8 <buf+8>:\t0x00000007\n(gdb) ',
      lldb: '0x16fdff2a0: ff 00 80 ff 00 00 80 3f  .......?\n0x16fdff2a8: 07 00 00 00              ....',
      WinDbg:
        '00000000`0012ff40  ff 00 80 ff-00 00 80 3f  .......?\n00000000`0012ff48  07 00 00 00              ....',
      'a memory window':
        '0x000001F2A3B4C5D0  ff8000ff 3f800000  ÿ.€ÿ..€?\n0x000001F2A3B4C5D8  00000007           ....',
      'a hex editor':
        'Offset(h) 00 01 02 03\n\n00000000  FF 00 80 FF  ÿ.€ÿ\n00000004  00 00 80 3F  ..€?\n00000008  07 00 00 00  ....',
      'one line': '00000000: ff00 80ff 0000 803f 0700 0000            .......?....',
    });

    it('does not take the text column for bytes', () => {
      assert.deepEqual(entries('00000000: 61 62  ab', { width: 8 }), [0x61n, 0x62n]);
    });

    it('expands a repeat that leaves no two lines to compare', () => {
      const zeros = Array<bigint>(16).fill(0n);
      assert.deepEqual(entries('0000000 00000000 00000000 00000000 00000000\n*\n0000100\n'), zeros);
      assert.deepEqual(entries(`0000000${' 0000'.repeat(8)}\n*\n0000040 0007 0000\n0000044\n`), [
        ...zeros,
        7n,
      ]);
    });

    it('does not take a counter for addresses', () => {
      assert.deepEqual(entries('1000 20\n1001 21\n1002 99'), [20n, 21n, 99n]);
      const times = '1000 16711680\n1004 16711681\n1019 16711935\n1030 16711936\n1072 16711999';
      assert.equal(succeeded(readList(times)).form, 'table');
    });

    it('offers both byte orders when nothing settles it', () => {
      const text = '00000000: 01020304 05060708  ........';
      assert.match(openList(text).notes[0], /byte order/);
      assert.deepEqual(entries(text), [0x01020304n, 0x05060708n]);
      assert.deepEqual(entries(text, { column: 'Bytes in the order printed' }), [0x04030201n, 0x08070605n]);
    });

    it("refuses od's octal, which would read as decimal", () => {
      assert.match(errorOf('0000000   50462976  117835012  185207048  252579084\n*\n0000040\n'), /od -t x4/);
      assert.match(errorOf('0000000 000377 177600\n0000004\n'), /od -t x4/);
    });
  });

  describe('binary files', () => {
    const file = readBinary(new Uint8Array([9, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]).subarray(1));

    it('reads words of every size', () => {
      assert.deepEqual(entries(file), [0x04030201n, 0x08070605n]);
      assert.deepEqual(entries(file, { width: 64 }), [0x0807060504030201n]);
      assert.deepEqual(entries(file, { width: 24 }), [0x030201n, 0x060504n, 0x090807n]);
      assert.deepEqual(openList(file).notes, ['2 bytes at the end did not fill a word.']);
    });

    it('takes an offset, a stride and a byte order', () => {
      assert.deepEqual(entries(file, { width: 16, offset: 2, stride: 3 }), [0x0403n, 0x0706n, 0x0a09n]);
      assert.deepEqual(entries(file, { width: 8, offset: 9, stride: 100 }), [10n]);
      assert.deepEqual(entries(file, { offset: 5, bigEndian: true }), [0x06070809n]);
    });

    it('says what is wrong with them', () => {
      assert.match(errorOf(file, { offset: 7 }), /No 32-bit word fits at offset 7: the data has 10 bytes/);
      assert.match(errorOf(file, { offset: -1 }), /offset/);
      assert.match(errorOf(file, { stride: 2 }), /stride/);
    });

    it('tells text from binary by the extension, or else by the content, unless it is told', () => {
      const text = Buffer.from('0x1\n');
      assert.deepEqual(entries(readFile('a.CSV', Buffer.from('\uFEFF0x1\n'))), [1n]);
      assert.deepEqual(entries(readFile('a.bin', text)), [0x0a317830n]);
      assert.deepEqual(entries(readFile('a.bin', text, { form: 'table' })), [1n]);
      assert.deepEqual(entries(readFile('a.dat', text)), [1n]);
      assert.deepEqual(entries(readFile('a.dat', text, { form: 'binary file' })), [0x0a317830n]);
      for (const word of [0x31n, 0xff808031n, 0x3931feffn, 0x41414141n]) {
        const bytes = new Uint8Array(new Uint32Array([Number(word)]).buffer);
        assert.deepEqual(entries(readFile('a.dat', bytes)), [word]);
      }
    });

    it('follows a byte-order mark, and names the cause where UTF-16 has none', () => {
      const marked = Buffer.from('\uFEFFword\n0x1', 'utf16le');
      assert.deepEqual(entries(readFile('a.out', marked)), [1n]);
      assert.deepEqual(entries(readFile('a.csv', Buffer.from(marked).swap16())), [1n]);
      assert.match(errorOf(readFile('a.csv', marked.subarray(2))), /UTF-16 with a byte-order mark/);
    });
  });

  describe('limits', () => {
    it('refuses too much', () => {
      assert.match(errorOf('1'.repeat(MAX_LIST_BYTES + 1)), /128 MiB/);
      assert.match(errorOf(readBinary(new Uint8Array(MAX_LIST_BYTES + 1))), /128 MiB/);
      assert.match(errorOf(readBinary(new Uint8Array(MAX_WORDS + 1)), { width: 8 }), /16,777,216 words/);
      assert.match(errorOf('{0 <repeats 9999999999 times>}'), /128 MiB/);
      assert.match(errorOf('00000000  00 00\n00000002  00 00\n*\nfffffff0'), /128 MiB/);
      assert.match(
        errorOf(`0x1\n${'none\n'.repeat(MAX_BAD_CELLS + 1)}`),
        /Over 100,000 cells.*row 2: "none"/,
      );
    });

    it('says when there is nothing to read', () => {
      for (const text of ['', 'index,word\n', 'hello world']) assert.match(errorOf(text), /no numbers/);
    });
  });
});
