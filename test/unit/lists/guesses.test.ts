import assert from 'node:assert/strict';
import type { Choices } from '../../../src/features/lists/choices';
import { guessesOf } from '../../../src/features/lists/guesses';
import { readList } from '../../../src/features/lists/read';
import { entries, errorOf, openList, succeeded } from './open';

const notesOf = (text: string, choices?: Choices) => openList(text, choices).notes.join('\n');
const WORDS = [0xff8000ffn, 0xff00ff00n, 7n];
const [ONE, HALF] = [0x3f800000n, 0x3f000000n];

function allRead(expected: (bigint | string)[], texts: string[]) {
  for (const text of texts) assert.deepEqual(entries(text), expected, text);
}

describe("the list reader's guesses", () => {
  function guesses(text: string, choices: Choices = {}) {
    return guessesOf(succeeded(readList(text, choices)), choices, openList(text, choices).notation);
  }

  it('are each stated until the user settles them', () => {
    const text = 'Frame 12\ni;word\n0;ff8000ff\n1;00000007';
    assert.deepEqual(guesses(text), [
      'table',
      'semicolons between cells',
      'header in row 2',
      'column "word"',
      'hex without 0x',
    ]);
    const all = {
      form: 'table',
      separator: 'semicolon',
      headerRow: 2,
      column: 'i',
      notation: 'hex',
    } as const;
    assert.deepEqual(guesses(text, all), []);
    assert.deepEqual(guesses('half t[] = {1, 2};'), ['array', 'float16 elements', 'floats']);
  });

  it('yield to a header row', () => {
    assert.deepEqual(entries('face\n10\n20'), [10n, 20n]);
    assert.deepEqual(entries('face\n10\n20', { headerRow: 0, notation: 'hex' }), [0xfacen, 0x10n, 0x20n]);
    assert.deepEqual(entries('2023,2024\n1,9\n5,7', { headerRow: 1, column: '2024' }), [9n, 7n]);
    assert.match(notesOf('1\n2\n3', { headerRow: 2 }), /Skipped 1 row above the data, at row 1/);
    assert.match(errorOf('1\n2', { headerRow: 9 }), /above row 2/);
  });

  it('yield to a separator, a form and a notation', () => {
    assert.deepEqual(entries('0,5\n0,25', { separator: 'comma', column: 'Column 2' }), [5n, 25n]);
    assert.deepEqual(entries('100,200\n400,500', { separator: 'none' }), [100200n, 400500n]);
    const dump = '0000 10 20 30 40\n0004 50 60 70 80';
    assert.deepEqual(entries(dump), [0x40302010n, 0x80706050n]);
    assert.deepEqual(entries(dump, { form: 'table', column: 'Column 2' }), [10n, 50n]);
    assert.match(errorOf('1\n2', { form: 'array' }), /No array/);
    assert.deepEqual(entries('00000101\n00000011', { notation: 'binary' }), [5n, 3n]);
    assert.deepEqual(entries('010\n020', { notation: 'octal' }), [8n, 16n]);
    assert.deepEqual(entries('1000.0\n70000.0', { notation: 'decimal' }), [1000n, 70000n]);
    assert.deepEqual(entries('0x1000:\t10\t20\t30\t40\n0x1004:\t11\t12\t13\t14', { notation: 'hex' }), [
      0x40302010n,
      0x14131211n,
    ]);
  });

  it('yield to an element type', () => {
    assert.deepEqual(entries('[255, 0, 128, 255]', { element: 'int8' }), [0xff8000ffn]);
    assert.deepEqual(entries('$1 = {1, 0}', { element: 'float32' }), [ONE, 0n]);
    assert.deepEqual(entries('uint8_t t[] = {1, 2};', { element: 'word' }), [1n, 2n]);
  });
});

describe('an array', () => {
  it('takes its type from the declaration or the constructor, and never from its name', () => {
    allRead(
      [0x04030201n],
      [
        'std::vector<uint8_t> half = {1, 2, 3, 4};',
        'let float32: Vec<u8> = vec![1, 2, 3, 4];',
        'var words = new byte[] { 1, 2, 3, 4 };',
        'Uint8Array.from([1, 2, 3, 4])',
        "np.array([1, 2, 3, 4]).astype('<u1')",
        'tensor([1, 2, 3, 4], dtype=torch.uint8)',
        '(uint8_t[]){1, 2, 3, 4}',
        '{"type":"Buffer","data":[1,2,3,4]}',
      ],
    );
    allRead(
      [ONE, 0n],
      [
        'const float weights_u8[] = {1, 0};',
        'gl.bufferData(gl.UNSIGNED_SHORT, new Float32Array([1, 0]), gl.STATIC_DRAW);',
        '(float[2]) t = ([0] = 1, [1] = 0)',
      ],
    );
    allRead([1n, 2n], ['this.float16 = [1, 2]', 'const bytes = [1, 2];', 'uint32_t half[] = {1, 2};']);
  });

  it('is refused when a designator moves an element, and noted when it is longer than its list', () => {
    assert.deepEqual(entries('int t[2][1] = {[0] = {[0] = 5}, [1] = {7}};'), [5n, 7n]);
    assert.match(errorOf('int t[] = {5, [0] = 7};'), /\[0\] where \[1\] is due/);
    assert.match(notesOf('int t[2][2] = {{1}, {2, 3}};'), /declared with 4 elements but lists 3/);
    assert.deepEqual(entries('const T: [u32; 3] = [7; 3];'), [7n, 7n, 7n]);
  });

  it('never takes a float for an integer, or the reverse, in silence', () => {
    assert.deepEqual(entries('V v[] = {{1.0f, 0xFF}};'), ['1: 1.0f is a float among integers', 0xffn]);
    assert.match(notesOf('V v[] = {{1.5f, 4286578943}};'), /4286578943 .* may be a word/);
    assert.deepEqual(entries('half t[] = {0.5, 70000};'), [0x3800n, '1: 70000 is too large for float16']);
  });
});

describe('records in JSON', () => {
  it('are read as people keep them', () => {
    const json = '[{"id":1,"packed":4286578943},{"id":2,"packed":4278255360},{"id":3,"packed":7}]';
    allRead(WORDS, [
      `\`\`\`json\n${json}\n\`\`\``,
      `// capture\n${json.replace(']', ',\n]')}`,
      json.slice(1, -1).replaceAll('},', '}\n'),
      "[ { url: 'a//b', c: 0xFF8000FF }, { url: '', c: 0xFF00FF00 }, { url: '', c: 7 } ]",
      '{"width":3,"seed":4000000000,"frame":{"data":[4286578943,4278255360,7]}}',
      '{"sky":"0xFF8000FF","sun":"0xFF00FF00","fog":7}',
    ]);
  });

  it('keep the place of a missing key, and all 64 bits', () => {
    assert.deepEqual(entries('[{"a":1},{"b":2},{"a":3}]', { column: 'a' }), [1n, '2:  is empty', 3n]);
    assert.deepEqual(entries('{"w":[18446744073709551615,18446744073709551614]}'), [
      2n ** 64n - 1n,
      2n ** 64n - 2n,
    ]);
  });
});

describe("gdb's x command", () => {
  // The output of gdb 13 for x/5uw, x/5dw, x/5ow, x/5fw and x/12cb.
  it('is read in any radix, at the size that its addresses show', () => {
    allRead(
      [...WORDS, 9n, 10n],
      [
        '0x4010 <w>:\t4286578943\t4278255360\t7\t9\n0x4020 <w+16>:\t10\n',
        '0x4010 <w>:\t-8388353\t-16711936\t7\t9\n0x4020 <w+16>:\t10\n',
        '0x4010 <w>:\t037740000377\t037700177400\t07\t011\n0x4020 <w+16>:\t012\n',
      ],
    );
    allRead([ONE, 0n, 0n, ONE, HALF], ['0x4030 <f>:\t1\t0\t0\t1\n0x4040 <f+16>:\t0.5\n']);
    allRead(
      [0xff8000ffn, 0x0a272c41n, 0x04030201n],
      [
        "0x4048 <b>:\t-1 '\\377'\t0 '\\000'\t-128 '\\200'\t-1 '\\377'\t65 'A'\t44 ','\t39 '\\''\t10 '\\n'\n0x4050 <b+8>:\t1 '\\001'\t2 '\\002'\t3 '\\003'\t4 '\\004'\n",
      ],
    );
  });

  it('notes a jump, and rows that are not its own', () => {
    const notes = notesOf('(gdb) x/4uw w\n0x4010:\t1\t2\n0x4018:\t3\t4\n0x9000:\t5\t6');
    assert.match(notes, /jump at row 4/);
    assert.match(notes, /1 row with no address, from row 1/);
  });
});

describe('a table', () => {
  it('leaves a note for every row that is not data', () => {
    assert.deepEqual(openList('Frame\n\ni,word\n0,0x1\n\n\n# 1,0x2\n2,0x3\n\n').notes, [
      'Skipped 1 row above the data, at row 1: "Frame".',
      'Skipped 1 row of comments or rules, at row 7: "# 1,0x2".',
      'Skipped 2 rows left blank among the data, from row 5.',
    ]);
  });

  it('finds its names among other header rows', () => {
    const body = '0,sky,0.5,4286578943\n1,sun,1.25,4278255360\n2,fog,2,7';
    const names = 'id,material,weight,packed';
    for (const top of [`${names}\n,,-,-`, `Details,,Values,\n${names}`, `Exported,2024\n\n${names}`])
      assert.deepEqual(entries(`${top}\n${body}`, { column: 'packed' }), WORDS, top);
  });

  it('keeps a bad cell in its first row, and with no header', () => {
    assert.deepEqual(entries('material,albedo\nfog,ERROR\nsky,0x1F'), ['2: ERROR is not a number', 0x1fn]);
    assert.deepEqual(entries('sky,0x1\nfog,ERROR\nsun,0x2'), [1n, '2: ERROR is not a number', 2n]);
  });

  it('takes a row that lacks only text at its end', () => {
    allRead(WORDS, ['word,note\n4286578943,a\n4278255360\n7,\0']);
  });

  it('is not taken for an array or a dump', () => {
    allRead(WORDS, [
      'Material (2),Color\nsky,0xFF8000FF\nsun,0xFF00FF00\nfog,7',
      'Offset Value\n0x0400 4286578943\n0x0404 4278255360\n0x0408 7',
      '0000 ff8000ff\n0004 ff00ff00\n0008 00000007',
      'i, name, word\n0, "a, b", 4286578943\n1, c, 4278255360\n2, d, 7',
      '$1 = 4286578943\n$2 = 4278255360\n$3 = 7',
    ]);
    assert.deepEqual(entries('Offset\tA\tB\n1024\t16711935\t16711936\n1032\t65280\t0'), [16711935n, 65280n]);
  });

  it('reads rows of like values after a counter as one list', () => {
    allRead([0xff8000ffn, 0xff00ff00n, 1n, 2n], ['0, FF8000FF, FF00FF00\n1, 00000001, 00000002']);
  });
});
