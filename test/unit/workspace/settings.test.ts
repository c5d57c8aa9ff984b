import assert from 'node:assert/strict';
import { readSettings } from '../../../src/workspace/settings';
import { hoverIn } from './memory';

const MASK = 'uint f(uint p) { return (p >> SHIFT) & §0xFu; }';
const EITHER = '#ifdef WIDE\n#define SHIFT 8\n#else\n#define SHIFT 4\n#endif\n';
const says = async (files: Record<string, string>, settings = {}) => (await hoverIn(files, settings)).says;
const note = async (text: string, settings = {}) => (await hoverIn({ 'a.glsl': text }, settings)).note;

describe('the settings for what source cannot tell', () => {
  it('define macros, with and without parameters', async () => {
    assert.equal(await says({ 'a.glsl': MASK }, { defines: { SHIFT: 12 } }), 'select bits 12–15 of p');
    const defines = { SHIFT: 'TWICE(3)', 'TWICE(n)': '(2 * n)' };
    assert.equal(await says({ 'a.hlsl': MASK }, { defines }), 'select bits 6–9 of p');
  });

  it('settle an #ifdef either way, and outrank a default', async () => {
    const files = { 'a.glsl': EITHER + MASK };
    assert.equal(await says(files, { defines: { WIDE: true } }), 'select bits 8–11 of p');
    assert.equal(await says(files, { defines: { WIDE: false } }), 'select bits 4–7 of p');
    const defaulted = { 'a.glsl': `#ifndef SHIFT\n#define SHIFT 4\n#endif\n${MASK}` };
    assert.equal(await says(defaulted, { defines: { SHIFT: 1 } }), 'select bits 1–4 of p');
    assert.equal(await says(defaulted, { defines: { SHIFT: false } }), 'select bits 4–7 of p');
  });

  it('reach a shader in a string', async () => {
    const files = { 'a.ts': `const shader = /* glsl */ \`${MASK}\`;` };
    assert.equal(await says(files, { defines: { SHIFT: 12 } }), 'select bits 12–15 of p');
  });

  it('search the include paths in order, after the folder of the file', async () => {
    const files = {
      'src/a.glsl': `#include "b.h"\n${MASK}`,
      'x/b.h': '#define SHIFT 1',
      'y/b.h': '#define SHIFT 2',
    };
    assert.equal(await says(files), 'select bits 0–3 of p >> SHIFT');
    for (const first of ['y', './y/', '/y', '${workspaceFolder}\\y'])
      assert.equal(await says(files, { includePaths: ['gone', first, 'x'] }), 'select bits 2–5 of p');
    const beside = { ...files, 'src/b.h': '#define SHIFT 3' };
    assert.equal(await says(beside, { includePaths: ['x'] }), 'select bits 3–6 of p');
  });

  it('choose the ABI of bit-fields', async () => {
    const read = async (members: string, cppAbi: string) => {
      const { finding, says: layout } = await hoverIn(
        { 'a.cpp': `struct Vertex { ${members} };` },
        { cppAbi },
      );
      return [layout, finding?.role === 'layout' && finding.abis?.other];
    };
    // MSVC starts a new unit when the size of the type changes.
    const mixed = 'unsigned §a : 4; unsigned b : 4; unsigned char c : 4;';
    assert.deepEqual(await read(mixed, 'both'), ['bitFields a:uint4 b:uint4 c:uint4 _:20', 'MSVC']);
    assert.deepEqual(await read(mixed, 'itanium'), ['bitFields a:uint4 b:uint4 c:uint4 _:20', undefined]);
    assert.deepEqual(await read(mixed, 'msvc'), ['bitFields a:uint4 b:uint4 _:24', undefined]);
    const long = 'unsigned long §a : 16, b : 16, c : 16, d : 16;';
    assert.deepEqual(await read(long, 'msvc'), ['bitFields a:uint16 b:uint16', undefined]);
  });

  it('leave out entries that make no sense', () => {
    const given: Record<string, unknown> = {
      layouts: null,
      defines: { 'A B': 1, C: {}, D: '1\n+ 2' },
      includePaths: [3, 'a'],
      cppAbi: 'arm',
    };
    assert.deepEqual(
      readSettings((key) => given[key]),
      { layouts: {}, defines: { D: '1 + 2' }, includePaths: ['a'], cppAbi: undefined, hlslTarget: undefined },
    );
  });
});

describe('a hover that lacks something', () => {
  const UNDEFINED =
    'No definition of SHIFT was found. Macros that your build passes go in shaderBits.defines.';
  const CALL = 'uint f(uint a) { return a << SHIFT; } uint g() { return §f(1u); }';
  const STOPPED = [
    MASK,
    CALL,
    'uint f(uint p) { return (p >> §SHIFT) & 0xFu; }',
    'uint f(uint a, uint b) { return a §| (b << SHIFT); }',
    'const uint M = (1u << SHIFT) - 1u; uint f(uint p) { return p & §M; }',
    'uint f(uint p) { return §bitfieldExtract(p, SHIFT, 4); }',
    'void f(uint p) { uint a = p §& 0xFFu; uint b = (p >> 8) & 0xFFu; uint c = (p >> SHIFT) & 3u; }',
  ];

  for (const text of STOPPED)
    it(`names the macro in ${text}`, async () => {
      assert.equal(await note(text), UNDEFINED);
      assert.equal(await note(text, { defines: { SHIFT: 16 } }), undefined);
    });

  it('names a macro with parameters', async () => {
    assert.equal(await note(CALL.replace('SHIFT', 'SHIFT(2)')), UNDEFINED);
  });

  it('names the macro of an open #if', async () => {
    for (const text of [MASK, CALL])
      assert.equal(
        await note(EITHER + text),
        'This depends on WIDE, which you can set in shaderBits.defines.',
      );
  });

  it("names a missing file, but not the system's", async () => {
    assert.equal(
      await note(`#include <stdint.h>\n#include "gen/bits.h"\n${MASK}`),
      `${UNDEFINED}\nCould not find gen/bits.h. Folders to search go in shaderBits.includePaths.`,
    );
  });

  it('says nothing of a shift that is known only at run time, or of one elsewhere', async () => {
    assert.equal(
      await note('#include "gone.h"\nuint f(uint p, uint n) { return (p >> n) & §0xFu; }'),
      undefined,
    );
    assert.equal(await note('uniform uint N; uint f(uint p) { return (p >> N) & §0xFu; }'), undefined);
    assert.equal(await note('uint f(uint p) { uint q = p >> SHIFT; return q & §0xFu; }'), undefined);
  });
});
