import assert from 'node:assert/strict';
import { isStale, withCode, withTexts } from '../../../src/features/function/side';
import { inputLayout, outputLayout } from '../../../src/features/function/words';
import { termsOf } from '../../../src/features/function/outputs';
import { printLayout } from '../../../src/codec/layoutText';
import { codeOf } from '../../../src/features/function/code';
import { Decoding, rowsFor } from '../../../src/features/function/column';
import { exportedSide } from '../../../src/features/function/exported';
import { cellText } from '../../../src/features/lists/decoded';
import { readFile, readList } from '../../../src/features/lists/read';
import { layoutNamed } from '../../../src/program/codings';
import { languageOf } from '../../../src/syntax/language';
import { loadSurroundings, snapshotOf } from '../../../src/workspace/snapshot';
import { indexed } from '../workspace/memory';
import { gapIn } from '../../../src/run/snapshot';
import cases from '../../data/run-cases.json';
import { inputsOf, marked, numbersOf, opened, openedAt, resultsOf, stopOf } from './opened';

describe('Run This Function, on calls that were executed elsewhere', () => {
  for (const { name, extension, source, returns, tolerance } of cases)
    it(name, () => {
      const side = opened(extension, source);
      assert.equal(side.run!.stop?.reason, undefined);
      const expected = returns.words?.map(BigInt) ?? returns.numbers!;
      // A function may also leave values in globals.
      const numbers = numbersOf(side).slice(0, expected.length);
      if (returns.words) return assert.deepEqual(numbers.map(BigInt), expected);
      returns.numbers.forEach((value, at) =>
        assert.ok(Math.abs(Number(numbers[at]) - value) <= tolerance * Math.abs(value), numbers.join()),
      );
    });
});

describe("a function's inputs", () => {
  const IDENTITY = (type: string) => `${type} §same(${type} v) { return v; }`;
  for (const [type, text, expected] of [
    ['uint', '0xFF8000FFu', '4286578943'],
    ['uint', 'FF 00 80 FF', '4286578943'],
    ['uint', '-1', '4294967295'],
    ['uint', '(1 << 4) | 2', '18'],
    ['uint', '(1, 0, 0, 1) unorm4x8', '4278190335'],
    ['int', '0xFFFFFFFE', '-2'],
    ['float', '0x3F800000', '1'],
    ['float', '12', '12'],
    ['float', '1e3', '1000'],
    ['float', '20000000', '20000000'],
    ['float', '0,5', '0.5'],
    ['float', '1/4', '0.25'],
    ['vec3', 'vec3(0.5)', '0.5,0.5,0.5'],
    ['vec3', '2', '2,2,2'],
    ['vec3', '#FF0000', '1,0,0'],
    ['vec4', '#FF0000', '1,0,0,1'],
    ['vec2', '0xC0003C00 half2x16', '1,-2'],
    ['vec2', '{x=0.5 y=2}', '0.5,2'],
    ['uvec2', '0x0000000200000001', '1,2'],
    ['uvec2', '0x10, 0x20', '16,32'],
    ['uvec4', '1 2 3 4', '1,2,3,4'],
    ['mat2', '1, 2, 3, 4', '1,2,3,4'],
    ['bool', 'true', '1'],
    ['bvec2', '(false, true)', '0,1'],
  ])
    it(`take ${text} as ${type}`, () =>
      assert.equal(numbersOf(opened('glsl', IDENTITY(type), { v: text })).join(), expected));

  it('take a vector for a word whose layout is known', () => {
    const side = opened('glsl', 'vec2 §f(uint p) { return unpackUnorm2x16(p); }', { p: '(1, 0)' });
    assert.deepEqual(inputsOf(side), { p: '65535' });
  });

  it('include the uniforms that are read, and no others', () => {
    const side = opened(
      'hlsl',
      `struct Light { float3 colour; float range; };
       cbuffer Frame { float4x4 view; float exposure; Light lights[64]; };
       StructuredBuffer<uint> words; static const float HALF = 0.5;
       float §f(uint i) { return lights[i].range * exposure * HALF + words[i + 1]; }`,
      { i: '3', '::exposure': '4', '::lights[3].range': '5', '::words[4]': '7' },
    );
    assert.deepEqual(inputsOf(side), { i: '3', 'lights[3].range': '5', exposure: '4', 'words[4]': '7' });
    assert.deepEqual(numbersOf(side), [17]);
  });

  it('start from the values that the code gives them', () => {
    const side = opened(
      'wgsl',
      'override BITS: u32 = 5u; var<private> n = 2u;\nfn §f() -> u32 { n++; return n << BITS; }',
    );
    assert.deepEqual(inputsOf(side), { n: '2', BITS: '5' });
    assert.deepEqual(resultsOf(side), { '': '96', n: '3' });
  });

  it('include an #if that the source leaves open', () => {
    const source = 'uint §f() {\n#ifdef WIDE\nreturn 16u;\n#else\nreturn 8u;\n#endif\n}';
    const [name] = Object.keys(inputsOf(opened('glsl', source)));
    assert.match(name, /WIDE/);
    assert.deepEqual(
      [false, true].map((on) => numbersOf(opened('glsl', source, { [name]: `${on}` }))),
      [[8n], [16n]],
    );
  });

  it('reach through pointers, structs and the object of a method', () => {
    const side = opened(
      'cpp',
      `#include <cstdint>
       struct Box { float low, size, unused; void §put(const float* v, uint8_t* out) const {
         for (int i = 0; i < 2; i++) out[i] = (v[i] - low) / size * 255.0f; } };`,
      { 'v[0]': '1', 'v[1]': '3', 'this.low': '1', 'this.size': '2' },
    );
    assert.deepEqual(Object.keys(inputsOf(side)).sort(), ['this.low', 'this.size', 'v[0]', 'v[1]']);
    assert.deepEqual(resultsOf(side), { 'out[0]': '0', 'out[1]': '255' });
  });

  it("are filled by a call's struct, and keep their usual value where an argument is not constant", () => {
    const side = opened(
      'glsl',
      'struct S { vec2 at; int id; }; float f(S s, float k) { return s.at.y * k; }\nfloat g(float k) { return §f(S(vec2(1, 2), -7), k); }',
    );
    assert.deepEqual(inputsOf(side), { 's.at': '(1, 2)', 's.id': '-7', k: '0.6' });
  });

  it('take their shape in a script from what the function does with them', () => {
    const source = `let gain = 2; export function setGain(g) { gain = g; }
      function §f(word, colour, list, big: bigint, bytes: Uint8Array, vertex, bias = 9) {
        bytes[0] = 257;
        return (word & 3) + colour.r + colour.g + list[1] + Number(big) + vertex.at.x * gain + vertex.id + bias;
      }`;
    assert.deepEqual(inputsOf(opened('ts', source)), {
      word: '0',
      colour: '{ r: 0.28, g: 0.96 }',
      list: '[0.28, 0.96]',
      big: '0n',
      bytes: 'Uint8Array [0, 0, 0, 0]',
      'vertex.at': '{ x: 0.6 }',
      'vertex.id': '0.6',
      bias: '',
      gain: '2',
    });
    const texts = {
      word: '0xFF',
      colour: '{g: 10, r: 20}',
      list: '0 100',
      big: '1000',
      'vertex.at': '5000',
      'vertex.id': '0',
    };
    assert.deepEqual(resultsOf(opened('ts', source, texts)), { '': '11142', bytes: '1,0,0,0' });
  });

  it("start a script's scratch arrays and tables as their declarations leave them, and say so", () => {
    const source = `const tables = (() => { const f = new Float32Array(1); return { f, u: new Uint32Array(f.buffer), add: [5, 7] }; })();
      function §bits(out, at, v) { tables.f[0] = v; out[at * 2 + 1] = tables.u[0] + tables.add[1]; }`;
    const side = opened('js', source, { v: '1', out: '0, 0' });
    assert.deepEqual([resultsOf(side), side.run!.assumed], [{ out: `0,${0x3f800007}` }, ['tables']]);
  });

  it('give an object to a function that only stores in it', () => {
    const side = opened('js', 'function §split(word, out) { out.r = word & 15; out.g = word >> 4; }', {
      word: '0x21',
    });
    assert.deepEqual(resultsOf(side), { out: '1,2' });
  });

  it('give a DataView its bytes', () => {
    const source = 'const §read = (view: DataView) => view.getUint16(0, true);';
    assert.deepEqual(numbersOf(opened('ts', source, { view: '[1, 2]' })).map(Number), [513]);
  });

  it('are found in a shader in a string', () => {
    const side = opened(
      'js',
      'const N = 4; const code = /* wgsl */ `fn §f(p: u32) -> u32 { return p >> ${N}u; }`;',
      { p: '0x30' },
    );
    assert.deepEqual(numbersOf(side), [3n]);
  });
});

describe("a function's results", () => {
  it('name out parameters, members and the elements of a buffer', () => {
    const side = opened(
      'glsl',
      `struct S { vec2 uv; uint id; }; layout(std430) buffer B { uint words[]; };
       S §f(uint p, out S twin, inout int n, inout int same) { twin.id = p; twin.uv = vec2(3); n++; words[p] = 9u; return S(vec2(1, 2), p); }`,
      { p: '5' },
    );
    assert.deepEqual(resultsOf(side), {
      uv: '1,2',
      id: '5',
      'twin.id': '5',
      'twin.uv': '3,3',
      n: '1',
      'words[5]': '9',
    });
  });

  it('come with the last value of each local variable', () => {
    const { run } = opened(
      'glsl',
      'uint twice(uint v) { uint inner = v * 2u; return inner; }\nuint §f(uint p) { uint sum = 0u, never; for (int i = 0; i < 3; i++) { uint part = twice(p); sum += part; } p = 1u; return sum; }',
      { p: '7' },
    );
    const locals = run!.locals.map(
      ({ name, value }) => `${name} ${gapIn(value) ? '?' : termsOf(value)[0].value}`,
    );
    assert.deepEqual(locals, ['p 1', 'sum 42', 'never ?', 'i 3', 'part 14']);
  });

  it('have the layouts that the code gives its words', () => {
    const { run } = opened(
      'glsl',
      'uvec3 §f(uvec2 p) { return uvec3(packHalf2x16(unpackSnorm2x16(p.y)), p.x & 15u, p.x >> 4 & 15u); }',
    );
    const [{ input }] = run!.inputs;
    const [output] = run!.outputs;
    const bits = (layout) =>
      layout &&
      layout.fields
        .map(({ offset, width }) => `${offset}+${width}`)
        .sort()
        .join();
    assert.equal(inputLayout(run!.fn, input, 1)?.layout.id, 'snorm2x16');
    assert.equal(bits(inputLayout(run!.fn, input, 0)?.layout), '0+4,4+4');
    assert.match(printLayout(outputLayout(run!.fn, output, termsOf(output.value)[0])!.layout), /half2x16/);
  });
});

describe('a function that cannot be run', () => {
  for (const [extension, source, reason, line] of [
    [
      'glsl',
      'float §f(float x) {\n  float y = x;\n  return shade(y);\n}',
      /shade is not defined/,
      'return shade(y);',
    ],
    ['glsl', 'uint §f(uint x) {\n  return 1u / x;\n}', /dividing by zero/, 'return 1u / x;'],
    [
      'glsl',
      'uint §f(uint x) {\n  for (int i = 0; i < 4; i++) x++;\n  while (x > 0u) {\n for (int i = 0; i < 4; i++) x |= 1u; }\n  return x;\n}',
      /this loop has not ended after 50,000 steps/,
      'while (x > 0u) {',
    ],
    [
      'js',
      'function §f(x) {\n  if (x < 1)\n throw new Error();\n  return x;\n}',
      /throw/,
      'throw new Error();',
    ],
    [
      'js',
      'function §f(x) {\n  if (Math.random() < x) throw new Error();\n  return 1;\n}',
      /random/,
      'if (Math.random() < x) throw new Error();',
    ],
    ['js', 'function §f(x) {\n  return f(x) + 1;\n}', /64 deep/, 'return f(x) + 1;'],
    [
      'js',
      'const table = new Uint8Array(4);\nfor (let i = 0; i < 4; i++) table[i] = 7;\nfunction §f() { return table[1]; }',
      /not known/,
      'const table = new Uint8Array(4);',
    ],
  ] as const)
    it(`says which line stops it: ${line}`, () => {
      const side = opened(extension, source);
      assert.deepEqual(numbersOf(side), []);
      assert.match(stopOf(side)[0], reason);
      assert.equal(stopOf(side)[1], line);
    });
});

describe('a function that needs other files', () => {
  async function openedIn(files: Record<string, string>) {
    const [[path, text]] = Object.entries(files);
    const host = await indexed({ ...files, [path]: text.replace('§', '') });
    const source = { id: `/${path}`, text: text.replace('§', ''), language: languageOf('', path)! };
    return openedAt(
      codeOf(snapshotOf(source, await loadSurroundings(source, host), host.settings)),
      text.indexOf('§'),
    );
  }

  for (const [how, files] of Object.entries<Record<string, string>>({
    includes: {
      'main.frag': '#include "lib.glsl"\nuint §f() { return twice(21u); }',
      'lib.glsl': 'uint secret() { return 0u; }\n#define TWO 2u\nuint twice(uint v) { return v * TWO; }',
    },
    imports: {
      'main.ts': "import { twice } from './lib';\nconst x = §twice(21);",
      'lib.ts':
        'export function secret() {}\nconst TWO = 2;\nexport function twice(v: number) { return v * TWO; }',
    },
    'is included by': {
      'lib.hlsli': 'uint secret() { return 0; }\nuint §f() { return 21 * TWO; }',
      'main.hlsl': '#define TWO 2\n#include "lib.hlsli"\nvoid main() {}',
    },
  }))
    it(`runs with what its file ${how}, and is exported with only what it needs`, async () => {
      const side = await openedIn(files);
      assert.deepEqual(numbersOf(side).map(Number), [42]);
      const { saved, code } = exportedSide(side, 'a', {});
      assert.doesNotMatch(
        JSON.stringify(code.files.map(({ id, text }) => [id, text])),
        /secret|\/main|"\/lib/,
      );
      assert.deepEqual(numbersOf(withCode(saved, code, {})).map(Number), [42]);
    });
});

describe('a function that decodes a list', () => {
  function decoded(source: string, list: ReturnType<typeof readList>, choices = {}) {
    const { run } = opened('glsl', source);
    assert.ok(!('error' in list));
    const rows = rowsFor(run!.inputs[0], list.columns[list.likeliest], choices, layoutNamed('unorm4x8'));
    assert.ok(!('error' in rows));
    const decoding = new Decoding(run!, run!.inputs[0], rows);
    while (!decoding.isOver) decoding.step();
    const { columns, count } = decoding.table();
    const cells = Array.from({ length: count }, (_, row) =>
      columns
        .slice(1)
        .map((column) => cellText(column, row))
        .join(),
    );
    return { cells, decoding };
  }
  const SUM = 'uint §f(uvec3 p) { return p.x + p.y * 10u + p.z * 100u; }';

  it('gives a vector of words the words in turn, from text and from memory with a stride', () => {
    assert.deepEqual(decoded(SUM, readList('0x1\n0x2\n0x3\n0x4\n0x5\n0x6\n0x7', {})).cells, ['321', '654']);
    const bytes = new Uint8Array(Uint32Array.of(9, 1, 2, 3, 9, 4, 5, 6).buffer);
    assert.deepEqual(decoded(SUM, readFile('a.bin', bytes, {}), { offset: 4, stride: 16 }).cells, [
      '321',
      '654',
    ]);
  });

  it("gives floats the format's components", () => {
    const source = 'float §f(vec4 texel) { return texel.r + texel.a * 2.0; }';
    assert.deepEqual(decoded(source, readList('0x000000FF\n0xFF000000', {})).cells, ['1', '2']);
  });

  it('keeps the place of a row that has no result', () => {
    const { cells, decoding } = decoded('uint §f(uint p) { return 8u / p; }', readList('0x2\n0x0\n0x4', {}));
    assert.deepEqual([cells, decoding.firstFailure!.row], [['4', 'NaN', '2'], 1]);
  });
});

describe('editing the source', () => {
  const first = opened('glsl', 'uint other(uint p) { return 0u; }\nuint §low(uint p) { return p & 15u; }', {
    p: '0xFF',
  });
  const edited = (side, source: string) => withCode(side, marked('glsl', source).code, {});

  it('reruns the function with the same inputs, wherever it has moved and whatever it is called', () => {
    const moved = edited(first, 'uint low(uint p) { return p & 7u; }\nuint other(uint p) { return 0u; }');
    assert.deepEqual([numbersOf(moved), isStale(moved)], [[7n], false]);
    const renamed = edited(moved, 'uint lower(uint p) { return p & 7u; }\nuint other(uint p) { return 0u; }');
    assert.deepEqual([renamed.name, isStale(renamed)], ['lower', false]);
  });

  for (const half of [
    'return p & ;',
    'return p & MAS;',
    'return (p &',
    'retur',
    '',
    'while (true) {} return p;',
  ])
    it(`keeps the last result, marked as stale, through "${half}"`, () => {
      const start = 'uint other(uint p) { return 0u; }\nuint low(uint p) {';
      const broken = edited(first, `${start} ${half} }`);
      assert.deepEqual([numbersOf(broken), isStale(broken)], [[15n], true]);
      assert.deepEqual(numbersOf(withTexts(broken, { p: '0x12' }, {})), [2n]);
      const mended = edited(broken, `${start} return p & 3u; }`);
      assert.deepEqual([numbersOf(mended), isStale(mended)], [[3n], false]);
    });

  it('does not take another function for one that was deleted', () => {
    const top = opened('glsl', 'uint §low(uint p) { return 1u; }\nuint other(uint p) { return 0u; }');
    const gone = edited(top, 'uint other(uint p) { return 0u; }');
    assert.deepEqual([gone.name, numbersOf(gone), isStale(gone)], ['low', [1n], true]);
  });

  it('refills only the arguments that were edited in the call', () => {
    const source = (a: number) =>
      `int sum(int a, int b) { return a + b; }\nvoid main() { int s = §sum(${a}, 2); }`;
    assert.deepEqual(numbersOf(edited(opened('glsl', source(1), { b: '20' }), source(300))), [320n]);
  });
});
