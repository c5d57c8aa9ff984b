import { implicitAt } from '../../syntax/source';
import type { Expression } from '../operations';
import { isScalar, scalarOf, vectorOf, type Type } from '../types';
import { assume, construct } from './build';
import { withoutMacros } from './inspect';
import type { Scope } from './scope';
import { laneCount, lanesOf, type NumericType } from './shapes';

// Types for values whose types the source hides.

const SWIZZLE = /^(?:[xyzw]{1,4}|[rgba]{1,4})$/;
const LANE_BY_LANE = /^(?:clamp|mix|step|smoothstep|fract|floorModulo|normalize)$/;
/** How many operations are searched for the guess that a value rests on. */
const REACH = 48;

/** The record of guesses for the variable that a value is loaded from, and the path to the value in it. */
function recordFor(scope: Scope, value: Expression): [Map<string, Type>, string] | undefined {
  const loaded = withoutMacros(value);
  if (loaded.op !== 'load') return undefined;
  let path = '';
  let { place } = loaded;
  for (; 'of' in place; place = place.of) path += place.at === 'member' ? `.${place.key}` : '[]';
  if (place.at !== 'variable') return undefined;
  const { guesses } = scope.frame;
  if (!guesses.has(place.variable)) guesses.set(place.variable, new Map());
  return [guesses.get(place.variable)!, path];
}

export function earlierGuess(scope: Scope, value: Expression): Type | undefined {
  const [record, path] = recordFor(scope, value) ?? [];
  return record?.get(path!);
}

/** The lanes that a value of unknown type shows by ending in a swizzle. */
export function swizzledLanes(value: Expression): number | undefined {
  const key = value.op === 'load' && value.place.at === 'member' && value.place.key;
  return typeof key === 'string' && SWIZZLE.test(key) ? key.length : undefined;
}

/** Gives an unknown value the type guessed for it before, if that `suits`, or else `likeliest`. */
export function guess(
  scope: Scope,
  value: Expression,
  likeliest: NumericType,
  suits: (earlier: Type) => boolean = () => true,
): Expression {
  const [record, path] = recordFor(scope, value) ?? [];
  const earlier = record?.get(path!);
  if (earlier && suits(earlier)) return assume(value, earlier, true);
  const lanes = swizzledLanes(value);
  const type = lanes ? lanesOf(scalarOf(likeliest)!, lanes) : likeliest;
  if (!earlier) record?.set(path!, type);
  return assume(value, type, true);
}

/** A scalar that rests on a guess, worked out again as a vector. Undefined if it is surely a scalar. */
export function widened(value: Expression, lanes: number, budget = { left: REACH }): Expression | undefined {
  if (!isScalar(value.type) || budget.left-- <= 0) return undefined;
  const type = vectorOf(value.type, lanes);
  if (value.op === 'assume')
    return value.guessed && !swizzledLanes(value.operand) ? { ...value, type } : undefined;
  if (value.op === 'named') {
    const operand = widened(value.operand, lanes, budget);
    return operand && { ...value, operand, type };
  }
  // A cast that is written out says that its result is a scalar.
  const byLane =
    value.op === 'primitive'
      ? value.name !== 'convert' || value.site.implicit
      : value.op === 'library' && LANE_BY_LANE.test(value.name);
  if (!byLane || (value.op !== 'primitive' && value.op !== 'library')) return undefined;
  // A shift's count and a bit position are seldom vectors.
  const counted = /^(?:shift|extract)/.test(value.name);
  const wide = value.operands.map((operand, at) =>
    counted && at > 0 ? undefined : widened(operand, lanes, budget),
  );
  if (!wide.some(Boolean)) return undefined;
  const filled = (operand: Expression): Expression =>
    value.op === 'library' && laneCount(operand.type) === 1
      ? construct([operand], vectorOf(scalarOf(operand.type)!, lanes), implicitAt(operand.site))
      : operand;
  return { ...value, type, operands: value.operands.map((operand, at) => wide[at] ?? filled(operand)) };
}

/** Whether even the shape of the value's type is uncertain. */
export function isUncertain(value: Expression): boolean {
  return value.type.kind === 'unknown' || widened(value, 2) !== undefined;
}
