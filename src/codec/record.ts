import type { Layout } from './layout';

/** One little-endian number. */
export interface ScalarShape {
  readonly kind: 'scalar';
  readonly scalar: 'float' | 'uint' | 'sint' | 'bool';
  readonly size: number;
  /** What is packed in it: recovered fields, a run of bit-fields or a vertex format. */
  readonly layout?: Layout;
}

/** Lanes with no gaps between them. Each is listed, since each may be packed in its own way. */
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
  readonly members: readonly Member[];
}

/** How something lies in memory, in bytes. Plain data, so it survives JSON. */
export type Shape = ScalarShape | VectorShape | MatrixShape | ArrayShape | RecordShape;
