import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { temporaryFolder } from '../../../scripts/lib/paths';
import { glslangPath } from '../../../scripts/lib/tools';
import { analyse } from '../../../src/analysis/document';
import type { Language } from '../../../src/syntax/language';
import type { Settings } from '../../../src/workspace/settings';
import { printedBy } from '../program/compiler';
import { recordIn } from './support';

const COUNT = 120;

/** Each case is an inner struct and an outer one that may hold it. `option` picks a qualifier, if any. */
function randomCases(types: string[], seed: number) {
  const member = (choices: string[]) =>
    fc.record({
      type: fc.constantFrom(...choices),
      lengths: fc.constantFrom([], [], [], [1], [2], [3], [2, 3]),
      option: fc.nat(15),
    });
  const inner = fc.array(member(types), { minLength: 1, maxLength: 4 });
  const outer = fc.array(member([...types, ...Array(Math.ceil(types.length / 5)).fill('INNER')]), {
    minLength: 2,
    maxLength: 8,
  });
  return fc.sample(fc.record({ inner, outer, option: fc.nat(11) }), { seed, numRuns: COUNT, unbiased: true });
}

type Member = ReturnType<typeof randomCases>[number]['inner'][number];

function cStyle({ type, lengths }: Member, name: string, id: number) {
  return `${type.replace('INNER', `I${id}`)} ${name}${lengths.map((length) => `[${length}]`).join('')};`;
}

/** The record of each outer struct, which are called S0, S1 and so on. */
function ourRecords(language: Language, text: string, settings: Partial<Settings> = {}) {
  const analysis = analyse({
    language,
    text,
    includes: new Map(),
    layouts: {},
    hasShaders: true,
    ...settings,
  });
  return Array.from(
    { length: COUNT },
    (_, id) => recordIn(analysis.at(text.indexOf(` S${id} {`) + 1))!.record,
  );
}

function glslangOffsets(source: string, ...flags: string[]) {
  const output = join(temporaryFolder(), 'out.spv');
  const listing = execFileSync(glslangPath(), [...flags, '-V', '-H', '-o', output, '--stdin', '-S', 'comp'], {
    input: source,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const offsets: number[][] = [];
  for (const [, id, member, offset] of listing.matchAll(/MemberDecorate \d+\(S(\d+)\) (\d+) Offset (\d+)/g))
    (offsets[+id] ??= [])[+member] = +offset;
  return offsets;
}

function offsetsOf({ members }: { members: readonly { offset: number }[] }) {
  return members.map(({ offset }) => offset);
}

describe('random structs', () => {
  it('GLSL: lie where glslang puts them under std140, std430 and scalar', () => {
    const types =
      'float int uint bool double vec2 vec3 vec4 ivec3 bvec2 dvec2 dvec3 mat2 mat3 mat4 mat2x3 mat3x2 mat4x3 mat2x4 dmat3x2 float16_t f16vec3 u8vec3 uint16_t uint64_t';
    const qualifiers = ['layout(row_major) ', 'layout(column_major) ', 'layout(align = 32) '];
    const blocks = randomCases(types.split(' '), 1).map(({ inner, outer, option }, id) => {
      const rule = ['std140', 'std430', 'scalar'][option % 3] + (option > 8 ? ', row_major' : '');
      const members = outer.map((each, at) => (qualifiers[each.option] ?? '') + cStyle(each, `m${at}`, id));
      return `struct I${id} { ${inner.map((each, at) => cStyle(each, `n${at}`, id)).join(' ')} };
layout(${rule}, binding = ${id}) buffer S${id} { ${members.join(' ')} } b${id};`;
    });
    const extensions = ['scalar_block_layout', 'shader_explicit_arithmetic_types'].map(
      (name) => `#extension GL_EXT_${name} : require`,
    );
    const source = ['#version 460', ...extensions, ...blocks, 'void main() {}'].join('\n');
    const expected = glslangOffsets(source);
    ourRecords('glsl', source).forEach((record, id) =>
      assert.deepEqual(offsetsOf(record), expected[id], blocks[id]),
    );
  });

  it('WGSL: have the offsets, sizes and alignments that wgsl_reflect gives', () => {
    const types =
      'f32 i32 u32 f16 vec2f vec3f vec4u vec3<i32> vec2h vec3h vec4<f16> mat2x2f mat3x3f mat4x3f mat3x2<f32> mat2x4f mat3x3h atomic<u32>';
    const written = ({ type, lengths, option }: Member, name: string, id: number) => {
      const whole = lengths.reduce(
        (element, length) => `array<${element}, ${length}>`,
        type.replace('INNER', `I${id}`),
      );
      return `${['@align(64) ', '@align(128) ', lengths.length || type === 'INNER' ? '' : '@size(80) '][option] ?? ''}${name}: ${whole}`;
    };
    const structs = randomCases(types.split(' '), 2).map(
      (
        { inner, outer },
        id,
      ) => `struct I${id} { ${inner.map((each, at) => written({ ...each, option: each.option === 1 ? 0 : each.option }, `n${at}`, id)).join(', ')} }
struct S${id} { ${outer.map((each, at) => written(each, `m${at}`, id)).join(', ')} }
@group(0) @binding(${id}) var<storage, read_write> b${id}: S${id};`,
    );
    const source = ['enable f16;', ...structs].join('\n');
    const { storage } = new WgslReflect(source);
    ourRecords('wgsl', source).forEach((record, id) => {
      const { members, size, align } = storage[id];
      assert.deepEqual(
        [offsetsOf(record), record.size, record.alignment],
        [offsetsOf({ members: members! }), size, align],
        structs[id],
      );
    });
  });

  for (const cppAbi of ['itanium', 'msvc'] as const)
    it(`C++: have the offsets, bits and sizes that g++ gives, for the ${cppAbi} ABI`, () => {
      const types = [
        'bool',
        'char',
        'uint8_t',
        'short',
        'uint16_t',
        'int',
        'unsigned',
        'float',
        'double',
        'uint64_t',
        'Small',
        'std::array<float, 3>',
      ];
      const isBitField = ({ type, lengths, option }: Member) =>
        /int|short|unsigned/.test(type) && !lengths.length && option > 6;
      const cases = randomCases(types, 3);
      const structs = cases.map(({ inner, outer, option }, id) => {
        // g++ takes MSVC's bit-fields as an option, but not its way with packing and `alignas`.
        const packs = option < 3 && cppAbi === 'itanium';
        const members = outer.map((each, at) =>
          isBitField(each)
            ? `${each.type} m${at} : ${each.option - 6 - Number(each.option === 15)};`
            : (each.option === 0 ? 'alignas(32) ' : '') + cStyle(each, `m${at}`, id),
        );
        const start = option === 5 ? 'void reset() {} ' : option === 6 ? `I${id}() {} ` : '';
        const base = option >= 5 && option <= 6 && cppAbi === 'itanium' ? ` : I${id}` : '';
        const head = `struct ${option === 3 ? 'alignas(64) ' : ''}S${id}${base ? '_' + base : ''} { ${members.join(' ')} };`;
        return `${option === 4 ? 'union' : 'struct'} I${id} { ${start}${inner.map((each, at) => cStyle(each, `n${at}`, id)).join(' ')} };
${packs ? `#pragma pack(push, ${2 ** option})\n${head}\n#pragma pack(pop)` : head}${base && `\nstruct S${id} { S${id}_ whole; char last; };`}`;
      });
      const source = [
        '#include <array>',
        '#include <cstdint>',
        'enum class Small : uint8_t { A };',
        ...structs,
      ].join('\n');
      const prints = cases.map(({ outer }, id) => {
        const names = structs[id].includes(' whole;') ? [] : outer.map((_, at) => `m${at}`);
        const starts = names.map((name, at) =>
          isBitField(outer[at])
            ? `s = {}; memset(&s, 0, sizeof s); s.${name} = 1; printf(" %d", firstBit(&s));`
            : `printf(" %zu", 8 * offsetof(S${id}, ${name}));`,
        );
        return `{ S${id} s; printf("%zu %zu", sizeof s, alignof(S${id})); ${starts.join(' ')} puts(""); }`;
      });
      const expected = printedBy(
        `#include <cstdio>\n#include <cstring>\n#include <cstddef>\n${source}
int firstBit(void* p) { for (int i = 0;; i++) if (((unsigned char*)p)[i / 8] >> i % 8 & 1) return i; }
int main() { ${prints.join('\n')} }`,
        ...(cppAbi === 'msvc' ? ['-mms-bitfields'] : []),
      );
      ourRecords('cpp', source, { cppAbi }).forEach(({ size, alignment, members }, id) => {
        const starts = members.flatMap(({ name, offset, shape }) =>
          shape.kind === 'scalar' && shape.layout
            ? shape.layout.fields.map((field) => 8 * offset + field.offset)
            : name.startsWith('m')
              ? 8 * offset
              : [],
        );
        assert.equal([size, alignment, ...starts].join(' '), expected[id], structs[id]);
      });
    });
});
