import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { analyse, edited } from '../../../src/analysis/document';
import { functionAt, pairsOf } from '../../../src/contracts/roundTrips';
import { checkedWorkspace } from '../workspace/memory';

const WRITER = 'uint packId(uint id, uint lod) { return (id & 0xFFFFFu) | ((lod & 15u) << 20); }\n';
const READER = 'uvec2 unpackId(uint w) { return uvec2(w & 0xFFFFFu, (w >> 20) & 15u); }\n';
const NARROW = READER.replace('0xFFFFFu', '0x3FFFFu');

async function warned(files, settings = {}) {
  const { problems } = await checkedWorkspace(files, settings);
  return problems.map(({ file, start, code }) => `${file}:${start.line} ${code}`);
}

/** For each end, the text after each of its fixes. */
function fixed(text, language = 'glsl') {
  const analysis = analyse({ text, language });
  return analysis.faults().map((fault) => analysis.repairs(fault).map(({ edits }) => edited(text, edits)));
}

function example(...paths) {
  return Object.fromEntries(
    paths.map((path) => [path, readFileSync(join(__dirname, '../../../examples', path), 'utf8')]),
  );
}

describe('what a round trip reports', () => {
  it('warns on both ends, each with the input and a link to the other', async () => {
    const { problems, links } = await checkedWorkspace({
      'a/write.glsl': WRITER,
      'a/read.glsl': `\n${NARROW}`,
    });
    assert.deepEqual(
      problems.map(({ message, related: [{ place }] }) => [message, place.file, place.from]),
      [
        [
          '262144 is written here and read as 0 in read.glsl (id, stored as 0x00040000).',
          '/a/read.glsl',
          { line: 2, column: 7 },
        ],
        [
          '262144 is written in write.glsl and read here as 0 (id, stored as 0x00040000).',
          '/a/write.glsl',
          { line: 1, column: 6 },
        ],
      ],
    );
    assert.deepEqual(
      links.map(({ title, targets }) => [title, targets.map(({ file }) => file)]),
      [
        ['Read by unpackId in read.glsl · they disagree', ['/a/read.glsl']],
        ['Written by packId in write.glsl · they disagree', ['/a/write.glsl']],
      ],
    );
  });

  it('gives an input that goes wrong in Node as it says', async () => {
    const pack = (size) => Math.round(Math.min(Math.max(Math.log2(size) * 16 + 128, 0), 255));
    const unpack = (code) => 2 ** ((code - 127) / 15);
    const { problems } = await checkedWorkspace({
      'a.js': `const packSize = ${pack.toString()};\nconst unpackSize = ${unpack.toString()};`,
    });
    const [, written, read] = /^(\S+) is written here and read as (\S+)/.exec(problems[0].message);
    assert.equal(Number(read), Number(unpack(pack(Number(written))).toPrecision(4)));
    assert.ok(Math.abs(read / written - 1) > 2 ** (1 / 16) - 1);
  });

  it('gives one lens for several readers, and finds them from a place in the writer', async () => {
    const { links, summaries } = await checkedWorkspace({
      'w.glsl': WRITER,
      'a.frag': READER,
      'b.frag': READER,
    });
    assert.match(links[0].title, /^Read by unpackId in a\.frag and 1 more · agreed on \d{2,} inputs$/);
    const readers = pairsOf(functionAt(summaries, '/w.glsl', 40), summaries).map(
      ({ reader }) => reader.place.file,
    );
    assert.deepEqual(readers, ['/a.frag', '/b.frag']);
  });

  it('warns only on the reader that has the slip, and on its writer', async () => {
    assert.deepEqual(await warned({ 'w.glsl': WRITER, 'a.frag': READER, 'b.frag': NARROW }), [
      'w.glsl:1 round-trip',
      'b.frag:1 round-trip',
    ]);
  });

  it('warns on the helpers that disagree, and not on the functions that call them', async () => {
    const callers =
      'uvec2 packBoth(uvec4 v) { return uvec2(packId(v.x, v.y), packId(v.z, v.w)); }\nuvec4 unpackBoth(uvec2 w) { return uvec4(unpackId(w.x), unpackId(w.y)); }';
    assert.deepEqual(await warned({ 'a.glsl': WRITER + NARROW + callers }), [
      'a.glsl:1 round-trip',
      'a.glsl:2 round-trip',
    ]);
  });

  it('leaves a fault to the rule that already reports it, even where that is ignored', async () => {
    const pair =
      'uint packN(vec4 n) { return packSnorm4x8(n); }\nvec4 unpackN(uint w) { return unpackUnorm4x8(w); }';
    assert.deepEqual(await warned({ 'a.glsl': pair }), ['a.glsl:2 format-mismatch']);
    assert.deepEqual(await warned({ 'a.glsl': `${pair} // @bits-ignore format-mismatch` }), []);
    const [writer, reader] = pair.split('\n');
    assert.deepEqual(await warned({ 'a.glsl': writer, 'b.glsl': reader }), [
      'a.glsl:1 round-trip',
      'b.glsl:1 round-trip',
    ]);
  });

  it('is turned off on one end by a comment', async () => {
    assert.deepEqual(await warned({ 'a.glsl': `// @bits-ignore round-trip\n${WRITER}${NARROW}` }), [
      'a.glsl:3 round-trip',
    ]);
  });

  it('pairs functions by the name of their layout, whatever they are called', async () => {
    const settings = { layouts: { glow: 'level:uint10 _:22' } };
    const files = (steps) => ({
      'host/a.ts':
        '// @bits glow\nexport const level = (lux: number) => Math.round(Math.min(Math.max(Math.log2(lux) * 64, 0), 1023));',
      'far/away/b.wgsl': `// @bits glow\nfn lux(w: u32) -> f32 { return exp2(f32(w & 1023u) / ${steps}); }`,
    });
    assert.deepEqual(await warned(files('64.0'), settings), []);
    assert.deepEqual(await warned(files('32.0'), settings), [
      'host/a.ts:2 round-trip',
      'far/away/b.wgsl:2 round-trip',
    ]);
  });

  it('says so when a declared pair cannot be run', async () => {
    const text =
      '// @bits-pair look\nuint make(float v) { return uint(curve(v) * 255.0); }\nfloat look(uint w) { return float(w & 255u) / 255.0; }';
    const { links, problems } = await checkedWorkspace({ 'a.glsl': text });
    assert.deepEqual([links[0].title, problems], ['Read by look · could not be run', []]);
  });

  it('says so when a comment names a function that is not there', async () => {
    const { links } = await checkedWorkspace({ 'a.glsl': `// @bits-pair unpakId\n${WRITER}${READER}` });
    assert.deepEqual(
      links.map(({ title }) => title),
      ['No function called unpakId fits this one'],
    );
  });
});

describe('fixes for a round trip', () => {
  it('offers the one number that makes an end agree with the other, and never narrows what is stored', () => {
    assert.deepEqual(fixed(WRITER + NARROW), [[], [WRITER + READER]]);
    const shifted = READER.replace('>> 20', '>> 21');
    assert.deepEqual(fixed(WRITER + shifted), [
      [WRITER.replace('<< 20', '<< 21') + shifted],
      [WRITER + READER],
    ]);
  });

  it('mends a scale and a curve, in a shader inside a string too', () => {
    const scaled = (scale) =>
      `const code = /* glsl */ \`\nuint packV(float v) { return uint(round(clamp(v, 0.0, 1.0) * 1023.0)); }\nfloat unpackV(uint w) { return float(w) / ${scale}; }\`;`;
    assert.deepEqual(fixed(scaled('1024.0'), 'script')[1], [scaled('1023.0')]);
    const curved = (power) =>
      `float encodeG(float c) { return pow(c, 1.0 / 2.2); }\nfloat decodeG(float c) { return pow(c, ${power}); }`;
    assert.deepEqual(fixed(curved('2.4'))[1], [curved('2.2')]);
  });

  it('offers none where no one number is at fault', () => {
    assert.deepEqual(
      fixed(WRITER + 'uvec2 unpackId(uint w) { return uvec2((w >> 20) & 15u, w & 0xFFFFFu); }'),
      [[], []],
    );
  });
});

describe('the example projects', () => {
  const projects = [
    {
      files: example('splats/splats.ts', 'splats/splats.wgsl'),
      pairs: 3,
      slips: [
        ['<< 20', '<< 21'],
        ['+ 12', '+ 11'],
        ['* 255', '* 256'],
      ],
    },
    {
      files: example('terrain/src/patches.cpp', 'terrain/shaders/terrain.vert'),
      pairs: 1,
      slips: [
        ['column & 0x3FFF', 'column & 0x1FFF'],
        ['n.z < 0.0f', 'n.z > 0.0f'],
      ],
    },
  ];
  for (const { files, pairs, slips } of projects) {
    const [writer] = Object.keys(files);
    it(`${writer} agrees with its shader until it is given a slip`, async () => {
      const { problems, links } = await checkedWorkspace(files);
      assert.deepEqual(problems, []);
      assert.equal(links.filter(({ title }) => /^Read by .* agreed on/.test(title)).length, pairs);
      for (const [right, wrong] of slips)
        assert.notDeepEqual(
          await warned({ ...files, [writer]: files[writer].replace(right, wrong) }),
          [],
          wrong,
        );
    });
  }
});
