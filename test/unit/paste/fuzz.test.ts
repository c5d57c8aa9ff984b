import assert from 'node:assert/strict';
import fc from 'fast-check';
import { convert } from '../../../src/features/converter/rows';
import { sourceOf } from '../../../src/features/converter/source';
import { readPasted } from '../../../src/features/paste/read';
import { mutated, RUNS } from './fuzz';

const SAMPLES = [
  '',
  '0xFF8000FFu',
  '-4,286,578,943',
  'FF 00 80 FF',
  '0b1010_1010',
  '(0xFFu << 24) | 0x80u',
  '0x00000000, 0x3FF00000',
  'vec4(vec2(1, 0), .5f, 1/2)',
  '0,5; 0,25',
  '{x=0.2 y=-nan(ind)}',
  '#ff008080',
  'rgba(255, 0, 50%, 0.5)',
  'const uint A = 1u; // @bits x:unorm8*2-1 _:4 y:float16',
  '1 0 0 oct2x16',
  'packHalf2x16(vec2(1e5, 0.3))',
];
const PIECES = [
  ...'()[]{}<>,;:=.-+*/#$_\'" \t\n019afxun%'.split(''),
  '0x',
  'vec3',
  'inf',
  'e999',
  ' mesh',
  ' rgb565',
  '...',
];

describe('the paste reader, fuzzed', function () {
  this.timeout(0);

  it('gives rows or a message for any text', () => {
    fc.assert(
      fc.property(mutated(SAMPLES, PIECES), (text) => {
        const { rows, error } = convert(text, { mesh: 'id:uint17 bone:sint40' });
        assert.ok(!error || rows.length === 0);
        for (const { label, description, choice, layout } of rows) {
          assert.doesNotMatch(label + description, /undefined|\[object/);
          if (!choice) continue;
          assert.equal(BigInt.asUintN(layout.width, choice.word), choice.word);
          assert.doesNotMatch(sourceOf(choice, 'glsl')!, /undefined|NaN|Infinity/);
        }
      }),
      RUNS,
    );
  });

  it('finds any word in each of its spellings', () => {
    const words = fc.oneof(fc.bigInt(0n, 2n ** 32n - 1n), fc.bigInt(0n, 2n ** 64n - 1n));
    fc.assert(
      fc.property(words, (word) => {
        const bytes = Buffer.alloc(8);
        bytes.writeBigUInt64LE(word);
        const size = word >> 32n ? 8 : 4;
        const spellings = [
          `0x${word.toString(16)}`,
          word.toString(16).padStart(size * 2, '0'),
          `0b${word.toString(2)}`,
          String(word),
          String(BigInt.asIntN(size * 8, word)),
          ...['en-US', 'de-DE', 'fr-FR', 'de-CH'].map((locale) => word.toLocaleString(locale)),
          bytes.toString('hex', 0, size).replace(/../g, '$& '),
        ];
        // A 64-bit word whose top 33 bits are set prints as a 32-bit negative number.
        for (const text of word >> 31n === 2n ** 33n - 1n ? spellings.toSpliced(4, 1) : spellings) {
          assert.ok(
            readPasted(text).readings.some((reading) => reading.kind === 'word' && reading.word === word),
            text,
          );
        }
      }),
      RUNS,
    );
  });

  it('finds any vector in each of its spellings', () => {
    fc.assert(
      fc.property(fc.array(fc.double(), { minLength: 2, maxLength: 4 }), (drawn) => {
        const values = drawn.map((value) => value + 0);
        const spellings = [
          `vec${values.length}(${values.join(', ')})`,
          `[${values.join()}]`,
          values.join('\t'),
          values.join('; ').replaceAll('.', ','),
          `{${values.map((value, lane) => `${'xyzw'[lane]}=${value}`).join(' ')}}`,
        ];
        for (const text of spellings) {
          const found = readPasted(text).readings.map(
            (reading) => 'values' in reading && reading.values.join(),
          );
          assert.ok(found.includes(values.join()), text);
        }
      }),
      RUNS,
    );
  });
});
