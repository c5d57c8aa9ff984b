import { endOf } from '../codec/bits';
import { quote } from '../codec/fieldText';
import { floatFormatOf } from '../codec/floats';
import { printCount } from '../codec/print';
import type {
  ArrayShape,
  MatrixShape,
  Member,
  RecordShape,
  ScalarShape,
  Shape,
  VectorShape,
} from '../codec/record';
import { extentOf } from '../codec/recordParts';
import { type Check, hasShape, isBoolean, isText, listOf, oneOf, optional, whole } from './checks';
import { isLayout } from './layoutChecks';

/** As large as the largest file that a list may be. */
const MAX_RECORD_BYTES = 128 * 2 ** 20;
const MAX_DEPTH = 32;
/** Types, not elements. A struct counts again each time that it is used. */
const MAX_SHAPES = 20_000;
const MAX_LANES = 16;

const isAny: Check = () => true;

function isScalar(data: unknown): boolean {
  return (
    hasShape<ScalarShape>(data, {
      kind: oneOf('scalar'),
      scalar: oneOf('float', 'uint', 'sint', 'bool'),
      size: whole(1, 8),
      layout: optional(isLayout),
    }) &&
    (data.scalar !== 'float' || floatFormatOf(data.size * 8, true) !== undefined)
  );
}

/** The shapes within an array or a record are checked in their turn. */
function isShape(data: unknown): data is Shape {
  const size = whole(0);
  const isMember: Check = (member) =>
    hasShape<Member>(member, { name: isText, offset: size, shape: isAny, typeName: isText });
  return (
    isScalar(data) ||
    (hasShape<VectorShape>(data, { kind: oneOf('vector'), size, lanes: listOf(isScalar, 1, MAX_LANES) }) &&
      data.size >= data.lanes.reduce((sum, lane) => sum + lane.size, 0)) ||
    hasShape<MatrixShape>(data, {
      kind: oneOf('matrix'),
      size,
      element: isScalar,
      columns: whole(1, MAX_LANES),
      rows: whole(1, MAX_LANES),
      rowMajor: isBoolean,
      stride: whole(1),
    }) ||
    hasShape<ArrayShape>(data, {
      kind: oneOf('array'),
      size,
      element: isAny,
      count: optional(size),
      stride: size,
    }) ||
    hasShape<RecordShape>(data, {
      kind: oneOf('record'),
      name: isText,
      size,
      alignment: size,
      stride: size,
      rule: optional(isText),
      incomplete: optional(isText),
      members: listOf(isMember),
    })
  );
}

/** What is wrong with a shape whose own parts are sound. */
function ownProblem(shape: Shape, name: string): string | undefined {
  if (shape.kind === 'record' && shape.incomplete) return `${name} can't be laid out: ${shape.incomplete}.`;
  const scalars = shape.kind === 'scalar' ? [shape] : shape.kind === 'vector' ? shape.lanes : [];
  if (scalars.some(({ layout, size }) => layout?.fields.some((field) => endOf(field) > size * 8)))
    return `The layout of ${name} has more bits than its type.`;
  const size = Math.max(shape.size, extentOf(shape), 'stride' in shape ? shape.stride : 0);
  if (size > MAX_RECORD_BYTES) {
    const length =
      shape.kind === 'array' && shape.count ? `has ${printCount(shape.count)} elements and ` : '';
    return `${name} ${length}takes ${printCount(size)} bytes. A record is limited to ${MAX_RECORD_BYTES / 2 ** 20} MiB.`;
  }
  if (shape.kind !== 'array') return undefined;
  const element = extentOf(shape.element);
  if (element === 0) return `The elements of ${name} hold nothing.`;
  return shape.stride < element ? `The elements of ${name} overlap.` : undefined;
}

/** Why some data cannot be opened as a record. It may be anything that came as JSON. */
export function recordProblem(data: unknown): string | undefined {
  const damaged = 'This is not the description of a record.';
  let shapes = 0;
  function problemOf(shape: unknown, name: string, depth: number): string | undefined {
    if (depth > MAX_DEPTH) return `${name} is nested over ${MAX_DEPTH} deep. A struct cannot contain itself.`;
    if (++shapes > MAX_SHAPES) return `A record is limited to ${printCount(MAX_SHAPES)} members.`;
    if (!isShape(shape)) return damaged;
    const members = shape.kind === 'record' ? shape.members : [];
    let problem = shape.kind === 'array' ? problemOf(shape.element, name, depth + 1) : undefined;
    for (const member of members) problem ??= problemOf(member.shape, quote(member.name), depth + 1);
    return problem ?? ownProblem(shape, name);
  }
  if (!isShape(data) || data.kind !== 'record') return damaged;
  const name = quote(data.name);
  return problemOf(data, name, 0) ?? (extentOf(data) === 0 ? `${name} has no members.` : undefined);
}

export function isRecordShape(data: unknown): data is RecordShape {
  return recordProblem(data) === undefined;
}
