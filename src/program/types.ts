import type { ScalarType } from '../syntax/scalarType';
import type { Site } from '../syntax/source';
import type { Qualified } from './precision';

export interface VectorType {
  readonly kind: 'vector';
  readonly element: ScalarType;
  readonly length: number;
}

/** The vectors that indexing gives: columns in most languages, and rows in HLSL. */
export interface MatrixType {
  readonly kind: 'matrix';
  readonly element: VectorType;
  readonly length: number;
}

/** Also a buffer or texture that is read by index. */
export interface ArrayType {
  readonly kind: 'array';
  readonly element: Type;
  readonly length?: number;
}

export interface Member extends Qualified {
  readonly name: string;
  readonly type: Type;
  readonly site: Site;
  /** In bytes from the start of its struct. Unknown after a member of unknown size, or one under an `#if`. */
  readonly offset?: number;
  /** For a bit-field: its bits, counted from the byte at `offset`. */
  readonly bits?: { readonly offset: number; readonly width: number };
}

/** Compared by identity. */
export interface StructType {
  readonly kind: 'struct';
  readonly name: string;
  /** The members share their bytes. */
  readonly union: boolean;
  readonly members: readonly Member[];
  readonly size?: number;
}

export interface PointerType {
  readonly kind: 'pointer';
  readonly target: Type;
}

/** A type that the source does not reveal, or that has no values to compute with. Every script value has it. */
export interface UnknownType {
  readonly kind: 'unknown';
}

export type Type = ScalarType | VectorType | MatrixType | ArrayType | StructType | PointerType | UnknownType;

export const UNKNOWN: UnknownType = { kind: 'unknown' };

export function isScalar(type: Type): type is ScalarType {
  return 'width' in type;
}

export function vectorOf(element: ScalarType, length: number): VectorType {
  return { kind: 'vector', element, length };
}

/** The type of each number in a scalar, vector or matrix. */
export function scalarOf(type: Type): ScalarType | undefined {
  if (type.kind === 'vector' || type.kind === 'matrix') return scalarOf(type.element);
  return isScalar(type) ? type : undefined;
}

/** How many parts a value of this type has, where that is fixed. */
export function partCount(type: Type): number | undefined {
  return type.kind === 'struct' ? type.members.length : 'element' in type ? type.length : undefined;
}

export function partType(type: Type, key: number | string): Type {
  if ('element' in type) return type.element;
  return (type.kind === 'struct' && typeof key === 'number' && type.members.at(key)?.type) || UNKNOWN;
}

export function sameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (a.kind === 'pointer' && b.kind === 'pointer') return sameType(a.target, b.target);
  return (
    'element' in a &&
    'element' in b &&
    a.kind === b.kind &&
    a.length === b.length &&
    sameType(a.element, b.element)
  );
}

/** In bytes, with the parts of vectors and arrays side by side. */
export function sizeOf(type: Type): number | undefined {
  if (isScalar(type)) return type.abstract ? undefined : type.kind === 'bool' ? 1 : type.width / 8;
  if (type.kind === 'struct') return type.size;
  if (!('element' in type) || type.length === undefined) return undefined;
  const each = sizeOf(type.element);
  return each && each * type.length;
}
