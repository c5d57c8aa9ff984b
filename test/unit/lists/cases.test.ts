import assert from 'node:assert/strict';
import { chosenColumn } from '../../../src/features/lists/guesses';
import { readFile } from '../../../src/features/lists/read';
import cases from '../../data/list-cases.json';
import { entries, errorOf, openList, succeeded } from './open';

interface Expected {
  /** A pattern stands for a bad cell. */
  words?: (number | RegExp)[];
  column?: string;
  note?: RegExp;
  error?: RegExp;
}

const COLOURS = [0xff8000ff, 0xff00ff00];
const THREE = [...COLOURS, 0x12345678];

/** Each case's `expected` as values. Where it allows several outcomes, this is the one that the reader gives. */
const EXPECTED: Record<string, Expected> = {
  'text-read-as-binary': { words: THREE },
  'xxd-read-as-binary': {
    words: [...COLOURS, 0x80808080, 0x12345678, 0x6c6c6548, 0x6f77206f, 0x2c646c72, 0x63626120, 0x04030201],
  },
  'utf16-powershell': { words: THREE },
  'utf16-excel': { words: COLOURS, column: 'packed' },
  'utf16-json': { words: COLOURS },
  'first-hex-row-lost': { words: [0xffff, 0, 0x3c00, 0x7bff] },
  'whole-floats-flip': { words: [0x447a0000, 0x4788b800, 0x437a0000], note: /may be words/ },
  'decimal-comma-one-column': { words: [0x3f000000, 0x3e800000, 0x3f400000], note: /may be several cells/ },
  'unpadded-hex': { words: [0xff8000ff, 0, 0x10, 0x20, 0x30, 0x40, 0x50], note: /may be decimal/ },
  'gdb-decimal-bytes': { words: [0x281e140a, 0x50463c32, 0x50463c32, 0x0e0d0c0b], note: /may be decimal/ },
  'if-0-in-array': { words: [0x11, 0x22, 0x33], note: /"#if 0" was not followed/ },
  'designated-initialiser': { error: /element \[2\] where \[0\] is due/ },
  'numpy-savetxt': { words: COLOURS },
  'cp1252-nbsp': { words: [/^2: .*not UTF-8/, /^3: .*not UTF-8/], column: 'packed' },
  'empty-cell-one-column': { words: [0xff8000ff, 0x12345678], note: /1 row left blank .* row 3/ },
  'json-objects': { words: COLOURS, column: 'packed' },
  'text-cell-taken-for-header': {
    words: [0xff8000ff, 0xff00ffff, 0xff00ff00, /^5: ERROR/, 0xff808080],
    column: 'albedo',
  },
  'struct-row-in-export': { words: [0xff8000ff, /^3: +is empty/, 255], column: 'Value' },
  'name-outranks-type': { words: [0x00010000, 0x00020002] },
  'name-outranks-constructor': { words: [0x3c00, 0x3800, 0xc000, 0] },
  'table-with-brackets': { words: [0xff8000ff, 0x12345678], column: 'Color (R8G8B8A8_UNORM)' },
  'typo-read-as-suffix': { words: [0xff8000ff, /^2: .*not a number/, /^3: .*not a number/] },
  'short-row': { words: [0xff00ff00, /^3: .*has 3 cells, not 4/], column: 'color' },
  'one-typo-makes-a-column-hex': {
    words: [0x1024, 0x2048, 0x4096, 0x20a8, 0x1024, 0x2048],
    note: /Only 20A8 has hex letters.*may be decimal/,
  },
  'bytes-not-joined': { words: [0xff8000ff] },
  'array-inside-a-call': { words: COLOURS },
  'decimal-offsets': { words: [0x00ff00ff, 0x0000ff00], column: 'Value' },
  'renderdoc-default-export': { words: [...COLOURS, 0x40000000, 10, 1, 2, 3, 4] },
  'renderdoc-matrix-cells': { words: [1015106345, 4286578943], column: 'color', note: /Joined 4 rows/ },
  'binary-column': { words: [5, 3] },
  'od-repeats': { error: /without addresses their number is unknown/ },
  'gdb-decimal-words': { words: [...COLOURS, 7, 9] },
  'gdb-string': { error: /string of escaped bytes/ },
  'lldb-array': { words: COLOURS },
};

function check(file: string, bytes: Uint8Array, { words, column, note, error }: Expected) {
  const list = readFile(file, bytes);
  if (!words) return assert.match(errorOf(list), error!);
  const found = entries(list).map((entry, at) => {
    const wanted = words[at];
    if (typeof entry === 'bigint') return Number(entry);
    return wanted instanceof RegExp && wanted.test(entry) ? wanted : entry;
  });
  assert.deepEqual(found, words);
  if (column) assert.equal(chosenColumn(succeeded(list), {}).name, column);
  if (note) assert.match(openList(list).notes.join('\n'), note);
}

describe('lists as tools save them', () => {
  for (const { name, file, text, encoding, expected } of cases) {
    it(`${name}: ${expected}`, () => {
      const mark = encoding === 'utf16le' ? '\uFEFF' : '';
      check(file, Buffer.from(mark + text, encoding as BufferEncoding), EXPECTED[name]);
    });
  }

  it('reads text under any extension', () => {
    for (const extension of ['dat', 'out', 'dump', 'xxd', 'c', 'cpp', 'mem'])
      check(`a.${extension}`, Buffer.from(cases[0].text), { words: THREE });
  });

  it("joins Python's bytes", () => {
    for (const text of ['bytes([255, 0, 128, 255])', "np.array([255, 0, 128, 255], dtype='uint8')"])
      check('a.txt', Buffer.from(text), { words: [0xff8000ff] });
  });
});
