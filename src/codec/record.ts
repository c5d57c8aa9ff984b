import type { Layout } from './layout';

/** One little-endian number. */
export interface ScalarShape {
  readonly kind: 'scalar';
  readonly scalar: 'float' | 'uint' | 'sint' | 'bool';
  readonly size: number;
  /** What is packed in it: recovered fields, a run of bit-fields or a vertex format. */
  readonly layout?: Layout;
}

/** Lanes with no gaps between them. Each is listed, since each may be packed in its own way. Padding may follow them. */
export interface VectorShape {
  readonly kind: 'vector';
  readonly size: number;
  readonly lanes: readonly ScalarShape[];
}

export interface MatrixShape {
  readonly kind: 'matrix';
  readonly size: number;
  readonly element: ScalarShape;
  readonly columns: number;
  readonly rows: number;
  readonly rowMajor: boolean;
  /** From one column to the next, or from one row to the next if it is row-major. */
  readonly stride: number;
}

export interface ArrayShape {
  readonly kind: 'array';
  /** 0 for a run-time array. */
  readonly size: number;
  readonly element: Shape;
  /** Absent for a run-time array, which fills the rest of its buffer. */
  readonly count?: number;
  readonly stride: number;
}

export interface Member {
  readonly name: string;
  /** From the start of its own record. */
  readonly offset: number;
  readonly shape: Shape;
  /** As the source spells it, such as `vec3` or `uint[4]`. */
  readonly typeName: string;
}

/** Named members at byte offsets: a struct, a block, a vertex or several words. */
export interface RecordShape {
  readonly kind: 'record';
  readonly name: string;
  readonly size: number;
  readonly alignment: number;
  /** From one record to the next in an array of them. */
  readonly stride: number;
  /** The rule that placed its members, such as `std430`. */
  readonly rule?: string;
  /** In a union they share bytes. A run of bit-fields is one member. */
  readonly members: readonly Member[];
  /** Why more members can't be placed, as a clause. The size and the stride then cover only those listed. */
  readonly incomplete?: string;
}

/** How something lies in memory, in bytes. Plain data, so it survives JSON. */
export type Shape = ScalarShape | VectorShape | MatrixShape | ArrayShape | RecordShape;

/** The run-time array that a record ends in, with its offset. */
export function openArrayOf({
  members,
}: RecordShape): (ArrayShape & { readonly offset: number }) | undefined {
  const last = members.at(-1);
  return last?.shape.kind === 'array' && last.shape.count === undefined
    ? { ...last.shape, offset: last.offset }
    : undefined;
}

/** How many of a shape's bytes hold data. */
export function dataBytes(shape: Shape): number {
  switch (shape.kind) {
    case 'scalar':
      return shape.size;
    case 'vector':
      return shape.lanes.length * shape.lanes[0].size;
    case 'matrix':
      return shape.columns * shape.rows * shape.element.size;
    case 'array':
      return (shape.count ?? 0) * dataBytes(shape.element);
    case 'record': {
      // Members that share bytes, as a union's do, count once.
      let [total, end] = [0, 0];
      for (const { offset, shape: inner } of shape.members.toSorted((a, b) => a.offset - b.offset)) {
        total += Math.min(dataBytes(inner), Math.max(0, offset + inner.size - end));
        end = Math.max(end, offset + inner.size);
      }
      return total;
    }
  }
}

/** The padding in a record and inside its members. That of a run-time array's elements is not counted. */
export function wastedBytes(record: RecordShape): number {
  return record.size - dataBytes(record);
}

/** One number of a shape. */
export interface PlacedScalar {
  readonly offset: number;
  readonly shape: ScalarShape;
}

/** The numbers of a shape at `offset` that meet the bytes from `start` up to `end`. */
export function* scalarsWithin(
  shape: Shape,
  offset: number,
  start: number,
  end: number,
): Generator<PlacedScalar> {
  const isOpen =
    shape.kind === 'array' ? shape.count === undefined : shape.kind === 'record' && openArrayOf(shape);
  if (offset >= end || (!isOpen && offset + shape.size <= start)) return;
  if (shape.kind === 'scalar') yield { offset, shape };
  else if (shape.kind === 'record')
    for (const member of shape.members)
      yield* scalarsWithin(member.shape, offset + member.offset, start, end);
  else if (shape.kind === 'vector')
    for (const [index, lane] of shape.lanes.entries())
      yield* scalarsWithin(lane, offset + index * lane.size, start, end);
  else {
    const { element, stride, count = Infinity } = shape.kind === 'matrix' ? vectorsOf(shape) : shape;
    const last = stride ? Math.min(count, Math.ceil((end - offset) / stride)) : 0;
    for (let index = Math.max(0, Math.floor((start - offset) / stride)); index < last; index++)
      yield* scalarsWithin(element, offset + index * stride, start, end);
  }
}

/** A matrix as the array of columns, or of rows, that it is in memory. */
export function vectorsOf({ element, columns, rows, rowMajor, stride, size }: MatrixShape): ArrayShape {
  const [count, length] = rowMajor ? [rows, columns] : [columns, rows];
  const lanes = Array.from({ length }, () => element);
  return {
    kind: 'array',
    size,
    count,
    stride,
    element: { kind: 'vector', size: length * element.size, lanes },
  };
}

/** The runs of bytes from `start` up to `end` in which a shape at `offset` holds data. */
export function usedRanges(shape: Shape, offset: number, start: number, end: number): [number, number][] {
  const ranges: [number, number][] = [];
  for (const scalar of scalarsWithin(shape, offset, start, end)) {
    const [from, to] = [Math.max(start, scalar.offset), Math.min(end, scalar.offset + scalar.shape.size)];
    if (ranges.at(-1)?.[1] === from) ranges.at(-1)![1] = to;
    else ranges.push([from, to]);
  }
  return ranges;
}
