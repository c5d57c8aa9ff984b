import { floatFormatOf } from './floats';
import type { Field, Layout } from './layout';
import { type ArrayShape, type RecordShape, type ScalarShape, type Shape, vectorsOf } from './record';

/** A member, an element or a lane, at its place in the outermost record. */
export interface Part<Kind extends Shape = Shape> {
  /** Within its parent: `colour`, `[3]` or `x`. */
  readonly name: string;
  /** `lights[3].colour.x`, and empty for the outermost record. */
  readonly path: string;
  /** Which part it is of each parent in turn. */
  readonly trail: readonly number[];
  readonly offset: number;
  readonly shape: Kind;
  readonly typeName?: string;
}

export type Leaf = Part<ScalarShape>;

export function wholeOf(shape: RecordShape): Part<RecordShape> {
  return { name: shape.name, path: '', trail: [], offset: 0, shape };
}

export function isLeaf(part: Part): part is Leaf {
  return part.shape.kind === 'scalar';
}

/** A run-time array counts as one element. */
export function partCount(shape: Shape): number {
  switch (shape.kind) {
    case 'scalar':
      return 0;
    case 'vector':
      return shape.lanes.length;
    case 'matrix':
      return partCount(vectorsOf(shape));
    case 'array':
      return shape.count ?? 1;
    case 'record':
      return shape.members.length;
  }
}

function childOf(shape: Shape, index: number): Omit<Part, 'path' | 'trail'> {
  switch (shape.kind) {
    case 'scalar':
      throw new RangeError('A scalar has no parts.');
    case 'vector': {
      const { lanes } = shape;
      const offset = lanes.slice(0, index).reduce((sum, { size }) => sum + size, 0);
      return { name: lanes.length > 4 ? `[${index}]` : 'xyzw'[index], offset, shape: lanes[index] };
    }
    case 'matrix':
      return { ...childOf(vectorsOf(shape), index), name: `${shape.rowMajor ? 'row' : 'col'}${index}` };
    case 'array':
      return { name: `[${index}]`, offset: index * shape.stride, shape: shape.element };
    case 'record':
      return shape.members[index];
  }
}

export function joinPath(path: string, name: string): string {
  return path && name[0] !== '[' ? `${path}.${name}` : path + name;
}

export function partAt({ shape, path, trail, offset }: Part, index: number): Part {
  const child = childOf(shape, index);
  return {
    ...child,
    path: joinPath(path, child.name),
    trail: [...trail, index],
    offset: offset + child.offset,
  };
}

export function* partsOf(part: Part): Generator<Part> {
  for (let index = 0; index < partCount(part.shape); index++) yield partAt(part, index);
}

/** The part and all within it, depth first. It is lazy, since an array may have millions. */
export function* partsWithin(part: Part): Generator<Part> {
  yield part;
  for (const child of partsOf(part)) yield* partsWithin(child);
}

/** At most `limit`, from the first on. */
export function leavesOf(part: Part, limit: number): Leaf[] {
  const leaves: Leaf[] = [];
  for (const each of partsWithin(part)) {
    if (leaves.length === limit) break;
    if (isLeaf(each)) leaves.push(each);
  }
  return leaves;
}

/** The end of the last byte that holds anything, with one element in a run-time array. */
export function extentOf(shape: Shape): number {
  if (shape.kind === 'record')
    return shape.members.reduce((end, member) => Math.max(end, member.offset + extentOf(member.shape)), 0);
  if (shape.kind === 'matrix') return extentOf(vectorsOf(shape));
  if (shape.kind !== 'array') return shape.size;
  return shape.count === 0 ? 0 : (partCount(shape) - 1) * shape.stride + extentOf(shape.element);
}

/** The arrays that are members of the record, or of a record in it. */
export function arraysOf(part: Part): Part<ArrayShape>[] {
  if (part.shape.kind === 'array') return [{ ...part, shape: part.shape }];
  return part.shape.kind === 'record' ? [...partsOf(part)].flatMap(arraysOf) : [];
}

export function runTimeArrayOf(record: RecordShape): Part<ArrayShape> | undefined {
  return arraysOf(wholeOf(record)).find(({ shape }) => shape.count === undefined);
}

/** One element as a record of its own, whose stride is the array's. */
export function elementOf({
  name,
  shape: { element, stride },
  typeName = '',
}: Part<ArrayShape>): RecordShape {
  if (element.kind === 'record') return { ...element, stride };
  const member = { name, offset: 0, shape: element, typeName: typeName.replace(/\[\w*\]/, '') };
  return { kind: 'record', name, size: element.size, alignment: 1, stride, members: [member] };
}

/** For each of the first bytes, the index of the outermost member that uses it, or -1 for padding. */
export function byteOwners(
  record: RecordShape,
  length: number,
  counts?: (part: Part) => boolean,
): Int32Array {
  const owners = new Int32Array(length).fill(-1);
  function mark(part: Part): void {
    if (part.trail.length > 0 && counts?.(part) === false) return;
    if (isLeaf(part)) owners.fill(part.trail[0], part.offset, part.offset + part.shape.size);
    for (const child of partsOf(part)) {
      if (child.offset < length) mark(child);
      else if (part.shape.kind === 'array') break;
    }
  }
  mark(wholeOf(record));
  return owners;
}

/** What is packed in a scalar, or else one field that is the whole number. It is as wide as the scalar. */
export function layoutOf({ scalar, size, layout }: ScalarShape, name: string = 'value'): Layout {
  if (layout) return layout.width === size * 8 ? layout : { ...layout, width: size * 8 };
  const bits = { name, offset: 0, width: size * 8 };
  const float = scalar === 'float' ? floatFormatOf(bits.width, true) : undefined;
  const field: Field = float
    ? { ...bits, kind: 'float', float }
    : { ...bits, kind: scalar === 'sint' ? 'sint' : 'uint' };
  return { width: bits.width, fields: [field] };
}

/** Whether the scalar's one value says all that its bits do. */
export function isOneValue({ size, layout }: ScalarShape): boolean {
  return !layout || (layout.fields.length === 1 && layout.fields[0].width === size * 8);
}

/** With another layout for one scalar. The elements of an array or a matrix all change together. */
export function withLayoutAt<Kind extends Shape>(
  shape: Kind,
  trail: readonly number[],
  layout?: Layout,
): Kind {
  const [index, ...rest] = trail;
  const changed = <Inner extends Shape>(inner: Inner): Inner => withLayoutAt(inner, rest, layout);
  switch (shape.kind) {
    case 'scalar':
      return { ...shape, layout };
    case 'vector':
      return { ...shape, lanes: shape.lanes.with(index, changed(shape.lanes[index])) };
    case 'matrix':
    case 'array':
      return { ...shape, element: changed(shape.element) };
    case 'record': {
      const member = shape.members[index];
      return { ...shape, members: shape.members.with(index, { ...member, shape: changed(member.shape) }) };
    }
  }
}
