import assert from 'node:assert/strict';
import { areSame, loadSurroundings } from '../../../src/workspace/snapshot';
import { hoverIn, indexed } from './memory';

type Files = Record<string, string>;

const MASK = 'uint f(uint p) { return (p >> SHIFT) & §0xFu; }\n';
const DEFAULT = '#ifndef SHIFT\n#define SHIFT 4\n#endif\n';
const INCLUDE = '#include "pack.h"\n';
const UNPLACED = 'select bits 0–3 of p >> SHIFT';
const defining = (value: number) => `#define SHIFT ${value}\n${INCLUDE}`;
const from = (bit: number) => [`select bits ${bit}–${bit + 3} of p`, undefined];
const disagreeing = (name: string) => [
  UNPLACED,
  `The files that include this header disagree on ${name}. To choose a value, set it in shaderBits.defines.`,
];

async function read(header: string, others: Files, settings = {}) {
  const { says, note } = await hoverIn({ 'pack.h': header, ...others }, settings);
  return [says, note];
}

describe('a header', () => {
  it("takes its includers' language", async () => {
    const header = 'int f(int p) { return p & §0xFF; }';
    const languageWith = async (others: Files) =>
      (await hoverIn({ 'pack.h': header, ...others })).finding?.language;
    assert.equal(await languageWith({ 'a.frag': INCLUDE }), 'glsl');
    assert.equal(await languageWith({ 'a.hlsl': '#include "b.inc"', 'b.inc': INCLUDE }), 'hlsl');
    assert.equal(await languageWith({ 'a.frag': `/*\n${INCLUDE}*/` }), 'cpp');
    assert.equal(await languageWith({ 'a.frag': `#if 0\n${INCLUDE}#endif`, 'b.metal': INCLUDE }), 'metal');
  });

  it('is read as C++ with no word of graphics only if the workspace has shaders', async () => {
    const header = 'int f(int p) { return p & §0xFF; }';
    assert.equal((await read(header, { 'a.cpp': INCLUDE, 'b.ts': 'let a;' }))[0], 'nothing');
    for (const others of [{ 'a.wgsl': '' }, { 'a.ts': 'const s = `void main() {}`;' }] as Files[])
      assert.equal((await read(header, others))[0], 'select bits 0–7 of p');
  });

  it("sees its includer's earlier defines, constants and includes", async () => {
    assert.deepEqual(await read(MASK, { 'a.frag': defining(8) }), from(8));
    assert.deepEqual(await read(MASK, { 'a.frag': `const uint SHIFT = 9u;\n${INCLUDE}` }), from(9));
    const chain = { 'a.frag': '#include "b.h"\n#include "c.h"', 'b.h': '#define SHIFT 10', 'c.h': INCLUDE };
    assert.deepEqual(await read(MASK, chain), from(10));
  });

  it('sees nothing that comes after it', async () => {
    for (const later of ['#define SHIFT 8\n', 'const uint SHIFT = 8u;\n', '#include "b.h"\n'])
      assert.equal((await read(MASK, { 'a.frag': INCLUDE + later, 'b.h': '#define SHIFT 8' }))[0], UNPLACED);
  });

  it('lets its default give way', async () => {
    assert.deepEqual(await read(DEFAULT + MASK, { 'a.frag': INCLUDE }), from(4));
    assert.deepEqual(await read(DEFAULT + MASK, { 'a.frag': defining(8) }), from(8));
  });

  it('has a value on which its includers agree', async () => {
    assert.deepEqual(
      await read(MASK, { 'a.frag': defining(8), 'b.vert': `#define B 1\n${defining(8)}` }),
      from(8),
    );
    assert.deepEqual(await read(DEFAULT + MASK, { 'a.frag': defining(4), 'b.vert': INCLUDE }), from(4));
    const constants = {
      'a.frag': `// a\nconst uint SHIFT = 9u;\n${INCLUDE}`,
      'b.vert': `const uint SHIFT = 9u;\n${INCLUDE}`,
    };
    assert.deepEqual(await read(MASK, constants), from(9));
    const own = {
      'a.frag': `#include "b.h"\n${INCLUDE}`,
      'c.frag': INCLUDE,
      'b.h': '#ifndef B\n#define B\n#define SHIFT 3\n#endif',
    };
    assert.deepEqual(await read(`#include "b.h"\n${MASK}`, own), from(3));
  });

  const DISAGREEMENTS: [string, string, Files][] = [
    ['two values', MASK, { 'a.frag': defining(8), 'b.vert': defining(12) }],
    [
      'a file that is also compiled by itself',
      MASK,
      { 'a.frag': `${DEFAULT}${INCLUDE}void main() {}`, 'b.frag': '#define SHIFT 8\n#include "a.frag"' },
    ],
    [
      'two values in hex',
      MASK,
      { 'a.frag': `#define SHIFT 0x0a\n${INCLUDE}`, 'b.vert': `#define SHIFT 0x1B\n${INCLUDE}` },
    ],
    [
      'one text that leads to two files',
      `#pragma once\n${MASK}`,
      {
        'x/a.frag': `#include "b.h"\n${INCLUDE}`,
        'x/b.h': '#define SHIFT 8',
        'y/a.frag': `#include "b.h"\n${INCLUDE}`,
        'y/b.h': '#define SHIFT 9',
      },
    ],
    ['a value and a default', DEFAULT + MASK, { 'a.frag': defining(8), 'b.vert': INCLUDE }],
    ['a value and none', MASK, { 'a.frag': defining(8), 'b.vert': INCLUDE }],
    [
      'a macro and a constant',
      MASK,
      { 'a.frag': `const uint SHIFT = 9u;\n${INCLUDE}`, 'b.vert': `#define B\n${defining(8)}` },
    ],
    [
      'two constants',
      MASK,
      { 'a.frag': `const uint SHIFT = 9u;\n${INCLUDE}`, 'b.vert': `const uint SHIFT = 8u;\n${INCLUDE}` },
    ],
    ['two inclusions by one file', MASK, { 'a.frag': `${defining(8)}#undef SHIFT\n${defining(12)}` }],
    [
      'two branches',
      `#pragma once\n${MASK}`,
      { 'a.frag': `#ifdef A\n${defining(8)}#else\n${defining(12)}#endif` },
    ],
    [
      'a default that is undefined again',
      `${DEFAULT}${MASK}#undef SHIFT`,
      { 'a.frag': defining(8), 'b.vert': INCLUDE },
    ],
  ];

  for (const [name, header, others] of DISAGREEMENTS)
    it(`claims nothing given ${name}`, async () => {
      assert.deepEqual(await read(header, others), disagreeing('SHIFT'));
    });

  it('claims nothing that follows from a disagreement', async () => {
    const either = '#ifdef WIDE\n#define SHIFT 8\n#else\n#define SHIFT 4\n#endif\n';
    assert.deepEqual(
      await read(either + MASK, { 'a.frag': `#define WIDE\n${INCLUDE}`, 'b.vert': INCLUDE }),
      disagreeing('WIDE'),
    );
    const using = (bits: number) => `#define BITS ${bits}\n#include "b.h"\n${INCLUDE}`;
    const files = { 'a.frag': using(1), 'b.vert': using(2), 'b.h': '#define SHIFT (BITS + 1)' };
    assert.deepEqual(await read(MASK, files), disagreeing('BITS'));
  });

  it('explains a disputed name wherever it is used, and lets the settings choose', async () => {
    const files = { 'a.frag': defining(8), 'b.vert': defining(12) };
    assert.equal((await read('uint f(uint p) { return p * §SHIFT; }', files))[1], disagreeing('SHIFT')[1]);
    assert.deepEqual(await read(DEFAULT + MASK, files, { defines: { SHIFT: 12 } }), from(12));
  });

  it('counts itself among its includers if it has an entry point', async () => {
    const { says, note } = await hoverIn({
      'a.frag': `${DEFAULT}${MASK}void main() {}`,
      'b.frag': '#define SHIFT 8\n#include "a.frag"',
    });
    assert.deepEqual([says, note], disagreeing('SHIFT'));
  });

  it('is read when it is included inside a declaration', async () => {
    assert.deepEqual(await read(MASK, { 'a.frag': `struct S {\n${defining(8)}};` }), from(8));
  });

  it('finds the one among many C++ files that changes a default', async () => {
    const plain = Object.fromEntries([1, 2, 3, 4, 5, 6].map((number) => [`${number}.cpp`, INCLUDE]));
    const files = { ...plain, 'a.wgsl': '', 'wide.h': '#define SHIFT 8' };
    assert.deepEqual(await read(DEFAULT + MASK, files), from(4));
    assert.deepEqual(
      await read(DEFAULT + MASK, { ...files, 'z.cpp': `#include "wide.h"\n${INCLUDE}` }),
      disagreeing('SHIFT'),
    );
  });

  it('is reached through a cycle', async () => {
    const files = { 'a.frag': '#include "b.h"', 'b.h': `#pragma once\n${defining(8)}` };
    assert.deepEqual(await read(`#pragma once\n#include "b.h"\n${MASK}`, files), from(8));
  });

  it('takes no notice of an unused header while a shader includes it', async () => {
    assert.deepEqual(await read(MASK, { 'a.frag': defining(8), 'unused.glsli': INCLUDE }), from(8));
  });

  it('is not compared again after an edit of its code alone', async () => {
    const host = await indexed({ 'pack.h': DEFAULT, 'a.frag': defining(8) });
    const source = { id: '/pack.h', text: DEFAULT, language: 'cpp' } as const;
    const first = await loadSurroundings(source, host);
    assert.ok(areSame(first, await loadSurroundings({ ...source, text: DEFAULT + MASK }, host, first)));
    assert.ok(!areSame(first, await loadSurroundings({ ...source, text: MASK }, host, first)));
  });
});

describe('a header that two languages include', () => {
  const both = { 'a.hlsl': INCLUDE, 'b.cpp': INCLUDE };

  it('shows what both find, and what only one reads', async () => {
    assert.deepEqual(await read(DEFAULT + MASK, both), from(4));
    for (const test of ['ifdef', 'ifndef'])
      assert.deepEqual(await read(`${DEFAULT}#${test} __cplusplus\n${MASK}#endif`, both), from(4));
  });

  it('says where they disagree, and gives that no lens', async () => {
    const packer = 'uint g(uint a, uint b, uint c) { return a | (b << SHIFT) | (c << 24); }';
    const lensesWith = async (inCpp: number) => {
      const header = `#ifdef __cplusplus\n#define SHIFT ${inCpp}\n#else\n#define SHIFT 4\n#endif\n${MASK}${packer}`;
      const { says, note, analysis } = await hoverIn({ 'pack.h': header, ...both });
      return [says, note, analysis.findings().filter(({ role }) => role === 'layout').length];
    };
    assert.deepEqual(await lensesWith(4), [...from(4), 2]);
    assert.deepEqual(await lensesWith(8), [
      'nothing',
      'This header is included as HLSL and C++, which disagree here.',
      0,
    ]);
  });

  it('lists a fault once', async () => {
    const { analysis } = await hoverIn({ 'pack.h': 'uint f(uint p) { return (p & 0xFFu) §>> 8; }', ...both });
    assert.deepEqual(
      analysis.faults().map(({ kind }) => kind),
      ['empty-mask'],
    );
  });
});

describe('the index of includes', () => {
  it('follows the edits of a file', async () => {
    const files = { 'pack.h': '', 'a.frag': INCLUDE, 'b.vert': '' };
    const { index } = await indexed(files);
    assert.deepEqual(index!.rootsOf('/pack.h'), [{ id: '/a.frag', language: 'glsl' }]);
    assert.equal(await index!.read(['/a.frag']), false);
    Object.assign(files, { 'a.frag': '', 'b.vert': INCLUDE });
    assert.equal(await index!.read(['/a.frag', '/b.vert']), true);
    assert.deepEqual(index!.rootsOf('/pack.h'), [{ id: '/b.vert', language: 'glsl' }]);
  });
});
