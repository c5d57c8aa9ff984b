import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { setFloat16 } from '@petamoriken/float16';
import { transformSync } from 'esbuild';
import { runInThisContext } from 'node:vm';
import { ROOT, temporaryFolder } from '../../../scripts/lib/paths';
import { openArrayOf, type RecordShape, type ScalarShape, type Shape } from '../../../src/codec/record';
import { cppStruct } from '../../../src/codegen/records/cpp';
import { identifier } from '../../../src/codegen/records/spelling';
import { typeScriptWriter } from '../../../src/codegen/records/typescript';
import { printedBy } from '../program/compiler';
import { randomRecords } from './randomRecords';
import { recordFrom, splatBytes, splatRecord } from './samples';

const RECORDS = randomRecords(150);
const FRAME = recordFrom(`struct Light { float3 dir; float power; uint2 masks; };
  cbuffer Frame { float3x3 normals; float time; float weights[2]; float3 tint; Light lamps[2]; bool fog; };`);

/** The bytes of a variable `value`, after some statements have set its members. */
function bytesInCpp(record: RecordShape, statements: string): Buffer {
  const [digits] = printedBy(`${cppStruct(record)}
    #include <cstdio>
    int main() {
      static ${record.name} value;
      ${statements}
      for (std::size_t at = 0; at < sizeof value; at++) std::printf("%02x", ((unsigned char*)&value)[at]);
    }`);
  return Buffer.from(digits, 'hex');
}

describe('the C++ struct', () => {
  it('has the bytes of the record', () => {
    const bytes = bytesInCpp(splatRecord(), 'value = {{3, 0.5f, -3}, 0xFFFF0003, {2, 0.25f}, 0xFF15};');
    assert.deepEqual(new Uint8Array(bytes), splatBytes(4).slice(96));
    assert.match(
      cppStruct(splatRecord()),
      /std::uint32_t colour; \/\/ @bits unorm4x8\n[^]*std::uint8_t _pad0\[4\];/,
    );
  });

  it('lets a member lie in the last row of an array or a matrix, as a constant buffer does', () => {
    const bytes = bytesInCpp(
      FRAME,
      `value.normals[1][2] = 1; value.normals_last[2] = 2; value.time = 3; value.weights[0].value = 4;
       value.weights_last = 5; value.tint[0] = 6; value.lamps[0].power = 7; value.lamps_last.dir[1] = 8; value.fog = 9;`,
    );
    assert.deepEqual(
      [24, 40, 44, 48, 64, 68, 92, 116].map((offset) => bytes.readFloatLE(offset)),
      [1, 2, 3, 4, 5, 6, 7, 8],
    );
    assert.equal(bytes.readUInt32LE(136), 9);
  });

  it('gives a header that ends where its run-time array starts, and the element', () => {
    const block = recordFrom('layout(std430) buffer Points { uint count; vec3 points[]; };');
    const source = `${cppStruct(block)}#include <cstdio>
      int main() { std::printf("%zu %zu", sizeof(Points), sizeof(Points_points_element)); }`;
    assert.deepEqual(printedBy(source), ['16 16']);
  });

  it('compiles as C++11 for seeded records, with each member where the record has it', () => {
    const spaces = RECORDS.map((record, index) => {
      const tail = openArrayOf(record);
      const checks = record.members
        .filter(({ offset }) => offset !== tail?.offset)
        .map(({ name, offset }) => {
          const spelled = identifier(name).replace(/^(class|new|std|near)$/, '$1_');
          return `static_assert(offsetof(${record.name}, ${spelled}) == ${offset}, "");`;
        });
      const size = `static_assert(sizeof(${record.name}) == ${tail?.offset ?? record.stride}, "");`;
      return `namespace n${index} {\n${cppStruct(record)}\n${checks.join('\n')}\n${size}\n}`;
    });
    const source = `#include <cstddef>\n#include <cstdint>\n#include <cstdio>\n${spaces.join('\n')}
      int main() { std::puts("compiled"); }`;
    assert.deepEqual(printedBy(source, '-std=c++11'), ['compiled']);
  });

  it('keeps names and rules from ending a comment', () => {
    const record = { ...splatRecord(), name: 'Splat', rule: 'x\n#error\\' };
    assert.equal(bytesInCpp(record, '').length, 32);
  });
});

describe('the TypeScript writer', () => {
  let counter = 0;

  function fillScalar({ scalar, size, layout }: ScalarShape, bytes: Buffer, at: number): unknown {
    const number = (counter++ % 100) + 1;
    if (scalar === 'float') {
      const view = new DataView(bytes.buffer, bytes.byteOffset);
      if (size === 2) setFloat16(view, at, number / 3, true);
      else view[size === 4 ? 'setFloat32' : 'setFloat64'](at, number / 3, true);
      return number / 3;
    }
    if (scalar === 'bool' && !layout) return (bytes[at] = number % 2) === 1;
    const integer = scalar === 'sint' ? -BigInt(number) : BigInt(number + 128) << BigInt(size * 8 - 8);
    bytes.set(new Uint8Array(new BigInt64Array([integer]).buffer, 0, size), at);
    return size === 8 || size === 3 ? integer : Number(integer);
  }

  /** Makes a value for the shape, and stores it by hand. */
  function fill(shape: Shape, bytes: Buffer, at: number): unknown {
    switch (shape.kind) {
      case 'scalar':
        return fillScalar(shape, bytes, at);
      case 'vector':
        return shape.lanes.map((lane, index) => fill(lane, bytes, at + index * lane.size));
      case 'matrix': {
        const { rows, columns, rowMajor, stride, element } = shape;
        const length = rowMajor ? columns : rows;
        return Array.from({ length: rows * columns }, (_, index) =>
          fill(element, bytes, at + Math.floor(index / length) * stride + (index % length) * element.size),
        );
      }
      case 'array':
        return Array.from({ length: shape.count ?? 3 }, (_, index) =>
          fill(shape.element, bytes, at + index * shape.stride),
        );
      case 'record':
        return Object.fromEntries(
          shape.members.map((member) => [
            identifier(member.name),
            fill(member.shape, bytes, at + member.offset),
          ]),
        );
    }
  }

  it('writes the bytes of seeded records, and gives their offsets', () => {
    for (const record of [FRAME, splatRecord(), ...RECORDS]) {
      const { code } = transformSync(typeScriptWriter(record).replaceAll('export ', ''), { loader: 'ts' });
      const [write, layout] = runInThisContext(
        `(() => {${code}\nreturn [write${record.name}, ${record.name}Layout];})()`,
      );
      const length = 8 + record.size + 3 * (openArrayOf(record)?.stride ?? 0);
      const [expected, actual] = [Buffer.alloc(length), Buffer.alloc(length)];
      write(new DataView(actual.buffer), 8, fill(record, expected, 8));
      assert.equal(actual.toString('hex'), expected.toString('hex'), record.name);
      assert.deepEqual(
        [layout.stride, ...Object.values(layout.offsets)],
        [record.stride, ...record.members.map(({ offset }) => offset)],
      );
    }
  });

  it('passes the strict type checker', () => {
    const folder = temporaryFolder();
    const files = RECORDS.map((record) => {
      writeFileSync(path.join(folder, `${record.name}.ts`), typeScriptWriter(record));
      return `${record.name}.ts`;
    });
    const tsc = path.join(ROOT, 'node_modules/typescript/bin/tsc');
    const flags = ['--strict', '--noEmit', '--target', 'es2020', '--lib', 'es2020'];
    const { status, stdout } = spawnSync(process.execPath, [tsc, ...flags, ...files], {
      cwd: folder,
      encoding: 'utf8',
    });
    assert.deepEqual({ status, stdout }, { status: 0, stdout: '' });
  });
});
