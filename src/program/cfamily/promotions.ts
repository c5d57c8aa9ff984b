import { ABSTRACT_FLOAT, FLOAT, I32, intType, type ScalarType } from '../../syntax/scalarType';
import type { Expression } from '../operations';
import { isScalar, scalarOf, type Type } from '../types';
import { bitFieldWidthOf } from './inspect';
import type { Scope } from './scope';
import { laneCount, sameShape } from './shapes';

/** The type in which a value takes part in arithmetic. */
export function promotedScalar(scope: Scope, value: Expression): ScalarType {
  const scalar = scalarOf(value.type)!;
  if (scalar.kind === 'bool') return I32;
  if (!scope.rules.likeC || scalar.kind !== 'int' || !isScalar(value.type)) return scalar;
  const bits = Math.min(bitFieldWidthOf(value) ?? scalar.width, scalar.width);
  return bits < 32 ? I32 : bits === 32 ? intType(32, scalar.signed) : scalar;
}

/** The usual arithmetic conversions. */
export function commonScalar(a: ScalarType, b: ScalarType): ScalarType {
  if (a === b) return a;
  if (a.abstract && b.abstract) return ABSTRACT_FLOAT;
  if (a.abstract || b.abstract) {
    const [abstract, other] = a.abstract ? [a, b] : [b, a];
    return abstract.kind === 'float' && other.kind !== 'float' ? FLOAT : other;
  }
  if (a.kind !== b.kind) return a.kind === 'float' || b.kind === 'bool' ? a : b;
  if (a.width !== b.width) return a.width > b.width ? a : b;
  return a.kind === 'float' ? FLOAT : a.signed ? b : a;
}

/** The shape of a lane-by-lane result. HLSL cuts the longer of two vectors; elsewhere they must agree. */
export function commonShape(scope: Scope, types: readonly Type[]): Type | undefined {
  let shape = types[0];
  for (const type of types) {
    if (isScalar(shape)) shape = type;
    else if (isScalar(type) || sameShape(shape, type)) continue;
    else if (!scope.rules.likeHlsl || shape.kind !== type.kind) return undefined;
    else if (laneCount(type) < laneCount(shape)) shape = type;
  }
  return shape;
}
