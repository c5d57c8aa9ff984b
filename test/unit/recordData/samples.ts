import assert from 'node:assert/strict';
import type { RecordShape } from '../../../src/codec/record';
import { readRecords } from '../../../src/records/pasted';

export function recordFrom(source: string): RecordShape {
  const read = readRecords(source);
  assert.ok('records' in read, 'error' in read ? read.error : '');
  return read.records[0].record;
}

export const SPLAT_SOURCE = `struct Splat {
  vec3 position;
  uint colour;   // @bits unorm4x8
  vec2 scale;
  uint material; // @bits kind:uint2 enum(STONE, WOOD, GLASS) marks:uint3 flags(WET, THIN, LIT) _:3 rough:unorm8
};
layout(std430) buffer Splats { Splat splats[]; };`;

/** 32 bytes, of which the last four are padding. */
export function splatRecord(): RecordShape {
  const { shape } = recordFrom(SPLAT_SOURCE).members[0];
  assert.ok(shape.kind === 'array' && shape.element.kind === 'record');
  return shape.element;
}

/** Splat `n` is at (n, 0.5, −n), has the red code `n`, and is wet and lit wood. */
export function splatBytes(count: number): Uint8Array {
  const bytes = Buffer.alloc(count * 32);
  for (let index = 0; index < count; index++) {
    [index, 0.5, -index].forEach((value, lane) => bytes.writeFloatLE(value, index * 32 + lane * 4));
    bytes.set([index, 0, 255, 255], index * 32 + 12);
    bytes.writeFloatLE(2, index * 32 + 16);
    bytes.writeFloatLE(0.25, index * 32 + 20);
    bytes.set([0b101_01, 255], index * 32 + 24);
  }
  return new Uint8Array(bytes);
}
