import assert from 'node:assert/strict';
import fc from 'fast-check';
import type { Finding } from '../../../src/analysis/findings';
import { ROUNDING } from '../../../src/codec/builtins';
import { formats } from '../../../src/codec/catalogue';
import { printBits } from '../../../src/features/hover/bitRanges';
import { layout, markdown, mask, number, pictures, recovered, value, visible } from './findings';

const see = (finding: Finding, source?: string) => visible(markdown(finding, source));
const call = (values: number[], language: keyof typeof ROUNDING) =>
  ({ on: 'call', input: { values: values.map(Math.fround), rounding: ROUNDING[language] } }) as const;

describe('the hover of a value', () => {
  it('gives the word and format, the vector, the fields, the integers and the evidence', () => {
    const text = markdown(value('unorm4x8', 0xff8000ffn));
    assert.deepEqual(visible(text), [
      '0xFF8000FF unorm4x8',
      '(1, 0, 0.5019608, 1) ▣',
      '|bits|r 0–7|g 8–15|b 16–23|a 24–31|',
      '|raw|0xFF|0x00|0x80|0xFF|',
      '|value|255 / 255|0 / 255|128 / 255|255 / 255|',
      'unsigned 4286578943 · signed -8388353',
      'Inspect · Copy hex · Copy value · read by unpack on line 4',
    ]);
    assert.match(pictures(text)[0], /fill="#FF0080FF"/);
  });

  it('links to copy the word and the vector', () => {
    const links = [
      ...markdown(value('snorm2x16', 0x80017fffn)).matchAll(/command:shaderBits\.copy\?([^)]*)\)/g),
    ];
    assert.deepEqual(
      links.map(([, query]) => JSON.parse(decodeURIComponent(query))),
      [['0x80017FFF'], ['(1, -1)']],
    );
  });

  it('gives the parts and class of floats', () => {
    assert.ok(
      see(value('float32', 0xbfc00000n)).includes('sign 1 · exponent 127 · fraction 0x400000 · normal'),
    );
    assert.ok(see(value('float16', 0x7e00n)).includes('sign 0 · exponent 31 · fraction 0x200 · NaN'));
    const halves = '|sign · exponent · fraction|0 · 0 · 0x001 · subnormal|1 · 31 · 0x000 · infinity|';
    assert.ok(see(value('half2x16', 0xfc000001n)).includes(halves));
  });

  it('gives both words of a double, and says which the literal is', () => {
    const lines = see(value('float64', 0x3ff0000000000000n, { width: 64, half: 'high' }));
    assert.deepEqual(lines.slice(0, 3), [
      '0x3FF0000000000000 float64',
      '1',
      'low and high words (0x00000000, 0x3FF00000) · this is the high one',
    ]);
  });

  it('explains the spare snorm code only when it occurs', () => {
    assert.ok(
      see(value('snorm4x8', 0x00800000n)).includes('0x80 and 0x81 both give -1; packing never gives 0x80.'),
    );
    assert.match(markdown(value('snorm2x16', 0x8000n)), /0x8000 and 0x8001 both/);
    assert.doesNotMatch(markdown(value('snorm4x8', 0x7f810000n)), /both/);
    assert.doesNotMatch(markdown(value('unorm4x8', 0x80n)), /both/);
  });

  it('gives the rounding error of a pack call, and no other result when GPUs agree', () => {
    const lines = see(value('unorm4x8', 0xff8000ffn, call([1, 0, 0.5, 1], 'glsl')));
    assert.equal(lines[1], '(1, 0, 0.5019608, 1) ▣ · rounding error (0, 0, 0.00196, 0)');
    assert.doesNotMatch(lines.join(), /GPUs/);
    assert.equal(see(value('float32', 0x3f800000n, call([1], 'glsl')))[1], '1 · no rounding error');
  });

  it('adds one line for a tie or an overflow', () => {
    assert.equal(
      see(value('snorm4x8', 0xc1n, call([-0.5, 0, 0, 0], 'wgsl')))[2],
      'A rounding tie: some GPUs give 0x000000C0.',
    );
    assert.equal(
      see(value('snorm4x8', 0xc0n, call([-0.5, 0, 0, 0], 'glsl')))[2],
      'A rounding tie: some GPUs give 0x000000C1.',
    );
    assert.equal(
      see(value('half2x16', 0x7c00n, call([70000, 0], 'glsl')))[2],
      'An overflow: some GPUs give 0x00007BFF.',
    );
  });

  it('marks a guess, with a swatch and bit positions for each channel order', () => {
    const evidence = { kind: 'name', name: 'SKY_COLOR', at: 10 } as const;
    const text = markdown(value('unorm4x8', 0xff0000ffn, { evidence, alternatives: [layout('bgra8unorm')] }));
    const lines = visible(text);
    assert.equal(lines[0], '0xFF0000FF unorm4x8 · a guess');
    assert.ok(lines.includes('or ▣ bgra8unorm (0, 0, 1, 1) · b 0–7 · g 8–15 · r 16–23 · a 24–31'));
    assert.match(lines.at(-1)!, /guessed from the name SKY_COLOR on line 1$/);
    assert.deepEqual(
      pictures(text).map((svg) => /fill="(#\w{8})"/.exec(svg)?.[1]),
      ['#FF0000FF', '#0000FFFF'],
    );
  });

  it('says when the evidence is in an included file, and when high bits go unread', () => {
    const lines = see(value('float16', 0x12343c00n, { evidence: { kind: 'function', name: 'Widen' } }));
    assert.deepEqual(lines.slice(0, 3), ['0x12343C00 float16', '1', 'Only the low 16 bits are read.']);
    assert.match(lines.at(-1)!, /read by Widen in an included file$/);
  });

  it('stays short and complete for any word of any format', () => {
    const check = fc.property(
      fc.constantFrom(...formats()),
      fc.bigInt(0n, 2n ** 64n - 1n),
      (format, bits) => {
        const lines = see(value(format.id, BigInt.asUintN(format.width, bits)));
        assert.ok(lines[0].endsWith(` ${format.id}`));
        assert.ok(lines.length <= 9);
        assert.doesNotMatch(lines.join(), /undefined|false/);
      },
    );
    fc.assert(check, { seed: 1, numRuns: 500 });
  });
});

describe('the hover of a mask', () => {
  it('gives the bits, the width, the range, the meaning and a diagram', () => {
    assert.deepEqual(see(mask(0xffc00n, { word: 0x3ffn, meaning: layout('x:unorm10') })), [
      'bits 10–19 of p',
      '10 bits wide, 0 to 1023 · read as unorm10, 0 to 1',
      '▣',
      '0x000003FF = 1023 · these bits are 0x000FFC00 · Inspect · Copy',
    ]);
  });

  const float = { subject: 'x', subjectLayout: layout('float32') };
  for (const [finding, first] of [
    [mask(0x80000000n, float), 'bit 31 of x: the sign'],
    [mask(0x7f800000n, float), 'bits 23–30 of x: the exponent'],
    [mask(0x7fffffffn, float), 'bits 0–30 of x: the exponent and the fraction'],
    [mask(0xffffe000n, float), 'bits 13–31 of x: the sign, the exponent and part of the fraction'],
    [mask(0x80008000n, { subjectLayout: layout('half2x16') }), "bits 15, 31 of p: x's sign and y's sign"],
    [mask(0xff00ff00n, { subjectLayout: layout('unorm4x8') }), 'bits 8–15, 24–31 of p: g and a'],
    [mask(0x55555555n, { subject: 'x' }), 'bits 0, 2, … 30 of x'],
    [mask(0x33333333n), 'bits 0–1, 4–5, … 28–29 of p'],
    [mask(0x3fn, { action: 'clear' }), 'bits 0–5 of p · cleared'],
    [mask(1n << 63n, { subject: undefined, subjectWidth: 64 }), 'bit 63'],
    [mask(0n), 'no bits of p'],
  ] as const) {
    it(first, () => assert.equal(see(finding)[0], first));
  }

  it('lists bit numbers that add up to the mask', () => {
    const check = fc.property(fc.bigInt(1n, 2n ** 64n - 1n), (bits) => {
      const text = printBits(bits);
      fc.pre(!text.includes('…'));
      let sum = 0n;
      for (const [, low, high = low] of text.matchAll(/(\d+)(?:–(\d+))?/g))
        sum += 2n ** (BigInt(high) + 1n) - 2n ** BigInt(low);
      assert.equal(sum, bits);
    });
    fc.assert(check, { seed: 2 });
  });
});

describe('the hover of a number', () => {
  const readings = (word: bigint, source: string) =>
    see(number(word), source)
      .slice(2, -1)
      .map((line) => /[\w-]+/.exec(line)![0]);

  it('is one line when its use is known', () => {
    assert.equal(markdown(number(0x1234n, { use: 'offset' })), '`0x00001234` = **4660** · offset');
  });

  it('otherwise gives the integer, and then the readings that are plausible', () => {
    const lines = see(number(0xff8000ffn), '0xFF8000FFu');
    assert.equal(lines[0], '0xFF8000FF = 4286578943 · signed -8388353');
    assert.equal(lines[2], '▣ unorm4x8 (1, 0, 0.5019608, 1) · r 0–7 · g 8–15 · b 16–23 · a 24–31');
    assert.deepEqual(readings(0xff8000ffn, '0xFF8000FFu'), ['unorm4x8', 'bgra8unorm', 'rgba32', 'snorm4x8']);
    assert.ok(readings(0x7fc00000n, '0x7FC00000').includes('float32'));
  });

  it('takes the width from the digits written', () => {
    assert.deepEqual(readings(0x3c00n, '0x3C00'), ['float16', 'bfloat16', 'rgb565']);
    assert.deepEqual(readings(0x3c00n, "0x00'3C'00"), ['rgb24']);
    assert.equal(readings(0x3c00n, '0x00003C00u')[0], 'unorm4x8');
    assert.equal(readings(0x3ff0000000000000n, 'ONE')[0], 'float64');
  });

  it('names no format on the first line of a float', () => {
    const floats = { start: 0, end: 1, language: 'wgsl', role: 'floats', double: false } as const;
    assert.deepEqual(see({ ...floats, values: [1.5] }).slice(0, 3), [
      '1.5',
      'as float32 0x3FC00000',
      'as float16 0x3E00',
    ]);
    assert.deepEqual(see({ ...floats, values: [1, -1] }).slice(0, -1), [
      '(1, -1)',
      'as snorm2x16 0x80017FFF',
      'as half2x16 0xBC003C00',
    ]);
  });
});

describe('the hover of a layout', () => {
  it('lists and draws the fields', () => {
    const text = markdown(recovered('mesh:uint17 bone:sint8 fade:unorm7*-2+1', { subject: 'id' }));
    assert.deepEqual(visible(text), [
      'mesh 0–16 · bone 17–24 · fade 25–31',
      'Packed by hand into id.',
      '▣',
      '|bits|mesh 0–16|bone 17–24|fade 25–31|',
      '|kind|uint17|sint8|unorm7 × -2 + 1|',
      '|range|0 to 131071|-128 to 127|-1 to 1|',
      'Inspect · Copy layout',
    ]);
    const labels = [...pictures(text)[0].matchAll(/<text x="([\d.]+)"[^>]*>(\w+)</g)];
    const leftToRight = labels.sort((a, b) => Number(a[1]) - Number(b[1])).map((label) => label[2]);
    assert.deepEqual(leftToRight, ['31', 'fade', '25', 'bone', '17', 'mesh', '0']);
  });

  it('states what it assumes, and rounding that differs', () => {
    assert.equal(
      see(recovered('a:uint4 b:uint4', { origin: 'bitFields' }))[1],
      'Bit-fields, assuming lowest bit first.',
    );
    assert.match(see(recovered('unorm4x8', { rounds: 'truncates' }))[1], /this code truncates\.$/);
  });

  it('is given for a built-in called at run time', () => {
    const builtin = { start: 0, end: 1, language: 'wgsl', role: 'builtin', direction: 'decode' } as const;
    const lines = see({ ...builtin, name: 'unpack2x16float', layout: layout('half2x16') });
    assert.deepEqual(lines.slice(0, 2), ['half2x16', 'unpack2x16float reads 32 bits in this layout.']);
    assert.match(lines.at(-1)!, /^Inspect/);
  });
});

describe('text from a file', () => {
  it('is escaped in Markdown', () => {
    const subject = '_a_ | *b* `c` [d](command:e) <f> &g; \\\n# http://h www.i.j k@l.m n_o';
    assert.equal(
      markdown(mask(1n, { subject })).split('\n')[0],
      String.raw`**bit 0 of \_a\_ \| \*b\* \`c\` \[d\](command:e) \<f\> \&g; \\ # http\://h www\.i.j k\@l.m n_o**`,
    );
  });

  it('is escaped in a picture', () => {
    const fields = [{ name: '</text>&é\0😀', kind: 'uint', offset: 0, width: 32 }] as const;
    const [svg] = pictures(markdown(recovered('x:uint32', { layout: { width: 32, fields } })));
    assert.ok(svg.includes('>&#60;&#47;text&#62;&#38;&#233;&#128512;</text>'));
  });
});
