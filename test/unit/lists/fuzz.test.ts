import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readList } from '../../../src/features/lists/read';
import { mutated, RUNS } from '../paste/fuzz';
import dumps from './dumps.json';
import { entries } from './open';

const SAMPLES = [
  '',
  'Frame 12\n\nVTX, UV.x, COLOR\n0, 0.5, 4286578943\n1, -1.25, 0x3F800000\n',
  '"i";"word"\n0;"4.286.578.943"\n1;7\n',
  'Uint16Array(300) [\n  1, 2,\n  ... 298 more items\n]',
  'static const float t[2][2] = {{1.0f, 010}, /* c */ {1 << 4, -0x2}};',
  '$1 = {[0] = 0 <repeats 3 times>, 7}',
  ...Object.values(dumps),
];
const PIECES = [...'()[]{}<>,;:=.-*/#|\'" \t\n\r019afx?`'.split(''), '0x', '\n*\n', '...', 'e+99', '/*'];

describe('the list reader, fuzzed', function () {
  this.timeout(0);

  it('gives words or a message for any text', () => {
    fc.assert(
      fc.property(mutated(SAMPLES, PIECES), fc.constantFrom(8, 16, 24, 32, 64), (text, width) => {
        const list = readList(text);
        if ('error' in list) return;
        assert.ok(list.columns[list.likeliest]);
        for (const column of list.columns) {
          const read = column.read({ width });
          if ('error' in read) continue;
          assert.equal(read.words.length, read.count * (width > 32 ? 2 : 1));
          assert.ok(read.words.every((word) => word < 2 ** width));
          const indices = [...read.bad.keys()];
          assert.ok(indices.every((index, at) => index < read.count && index > (indices[at - 1] ?? -1)));
        }
      }),
      RUNS,
    );
  });

  it('reads any words back from a table, however it is saved, and keeps a bad cell in its place', () => {
    const table = fc.record({
      words: fc.array(fc.integer({ min: 0, max: 2 ** 32 - 1 }), { minLength: 4, maxLength: 30 }),
      spell: fc.constantFrom(
        String,
        (word: number) => `0x${word.toString(16)}`,
        (word: number) => String(word | 0),
      ),
      separator: fc.constantFrom(',', ', ', ';', '\t', ' | ', '   '),
      end: fc.constantFrom('\n', '\r\n', '\r', '\n\n'),
      title: fc.constantFrom('', 'Buffer 12 (draw 3)', 'Exported 2024-01-02, 10:30'),
      quote: fc.constantFrom('', '"'),
      badAt: fc.nat(60),
    });
    fc.assert(
      fc.property(table, ({ words, spell, separator, end, title, quote, badAt }) => {
        const cells = words.map((word, at) => [at, 0.5, at === badAt ? 'oops' : spell(word)]);
        const rows = [['index', 'weight', 'word'], ...cells].map((row) =>
          row.map((cell) => quote + cell + quote),
        );
        const text = [title, ...rows.map((row) => row.join(separator))].join(end);
        assert.deepEqual(
          entries(text, { column: 'word', width: 32 }).map((entry) =>
            typeof entry === 'string' ? -1 : Number(entry),
          ),
          words.map((word, at) => (at === badAt ? -1 : word)),
        );
      }),
      RUNS,
    );
  });
});
