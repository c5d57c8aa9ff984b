import { FLOAT, I32, type ScalarType } from '../../syntax/scalarType';
import {
  isScalar,
  scalarOf,
  vectorOf,
  type ArrayType,
  type MatrixType,
  type PointerType,
  type StructType,
  type Type,
  type VectorType,
} from '../types';

export type NumericType = ScalarType | VectorType | MatrixType;

/** An array that a library provides. It never decays to a pointer. */
export interface Container extends ArrayType {
  /** `bytes` is indexed by byte address, and holds words. */
  readonly container: 'array' | 'list' | 'buffer' | 'bytes' | 'texture';
  /** A handle through which a shader can write. */
  readonly writable?: boolean;
}

/** Metal's `packed_` vectors, which align as their lanes do. */
export interface PackedVector extends VectorType {
  readonly packed: true;
}

/** A member that is a reference. Naming it gives what it points to. */
export interface Reference extends PointerType {
  readonly reference: true;
}

/** A pair or a tuple. One from `std::tie` is `tied`, and holds pointers. */
export interface Tuple extends StructType {
  readonly tied: boolean;
}

export function isTuple(type: Type): type is Tuple {
  return 'tied' in type;
}

/** The type of C++ streams, for which `<<` and `>>` are no shifts. */
export const STREAM: StructType = { kind: 'struct', name: 'stream', union: false, members: [] };

export function isContainer(type: Type): type is Container {
  return 'container' in type;
}

export function isWritableHandle(type: Type): boolean {
  return isContainer(type) ? type.writable === true : type.kind === 'array' && isWritableHandle(type.element);
}

export function isNumeric(type: Type): type is NumericType {
  return scalarOf(type) !== undefined;
}

export function pointerTo(target: Type): PointerType {
  return { kind: 'pointer', target };
}

/** How many numbers a scalar, vector or matrix holds. */
export function laneCount(type: Type): number {
  return type.kind === 'vector' || type.kind === 'matrix' ? type.length * laneCount(type.element) : 1;
}

export function lanesOf(scalar: ScalarType, count: number): ScalarType | VectorType {
  return count === 1 ? scalar : vectorOf(scalar, count);
}

export function matrixOf(scalar: ScalarType, parts: number, lanes: number): MatrixType {
  return { kind: 'matrix', element: vectorOf(scalar, lanes), length: parts };
}

/** The same shape, holding another kind of number. */
export function withScalar(type: Type, scalar: ScalarType): NumericType {
  if (type.kind === 'matrix') return matrixOf(scalar, type.length, type.element.length);
  return type.kind === 'vector' ? vectorOf(scalar, type.length) : scalar;
}

export function sameShape(a: Type, b: Type): boolean {
  if (isScalar(a) || isScalar(b)) return isScalar(a) && isScalar(b);
  return (
    a.kind === b.kind &&
    'element' in a &&
    'element' in b &&
    a.length === b.length &&
    sameShape(a.element, b.element)
  );
}

export function isAbstract(type: Type): boolean {
  return 'element' in type ? isAbstract(type.element) : isScalar(type) && type.abstract;
}

/** The type that WGSL gives an abstract value when nothing asks for another. */
export function concreteType(type: Type): Type {
  if (!isAbstract(type)) return type;
  if (type.kind === 'array') return { ...type, element: concreteType(type.element) };
  return withScalar(type, scalarOf(type)?.kind === 'float' ? FLOAT : I32);
}
