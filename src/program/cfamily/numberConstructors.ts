import { FLOAT, I32, type ScalarType } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Statement } from '../operations';
import { isScalar, scalarOf, UNKNOWN, type MatrixType, type Type, type VectorType } from '../types';
import { construct, keep, load, sequence, supplied, unknownValue, zero } from './build';
import { concrete, convert, convertLanes, partAt, reusable } from './conversions';
import { commonScalar } from './promotions';
import { earlierGuess, guess, isUncertain, swizzledLanes, widened } from './guesses';
import { isConstant } from './inspect';
import type { Scope } from './scope';
import { isNumeric, laneCount, lanesOf, withScalar, type NumericType } from './shapes';
import { byConversionOperator } from './userCalls';

// Constructors of scalars, vectors and matrices.

function misfit(args: readonly Expression[], type: Type, site: Site): Expression {
  return unknownValue('the lanes of these arguments do not fill the type', args, type, site);
}

/** Shares the lanes that no argument surely fills among those whose shapes are uncertain. */
function shaped(
  scope: Scope,
  args: readonly Expression[],
  total: number,
  scalar: ScalarType,
): Expression[] | undefined {
  const shown = (value: Expression): number =>
    value.type === UNKNOWN
      ? (swizzledLanes(value) ?? laneCount(earlierGuess(scope, value) ?? value.type))
      : laneCount(value.type);
  const open = args.filter((value) => shown(value) === 1 && isUncertain(value) && !swizzledLanes(value));
  const missing = total - args.reduce((sum, value) => sum + shown(value), 0);
  if (missing > 0 && (open.length !== 1 || missing > 3)) return undefined;
  return args.map((value) => {
    const lanes = shown(value) + (missing > 0 && value === open[0] ? missing : 0);
    if (value.type === UNKNOWN) return convert(scope, value, lanesOf(scalar, lanes));
    return convertLanes(scope, (lanes > laneCount(value.type) && widened(value, lanes)) || value, scalar);
  });
}

function lanesIn(value: Expression, steps: Statement[]): Expression[] {
  if (!('element' in value.type)) return [value];
  const whole = reusable(value, steps);
  return Array.from({ length: value.type.length! }, (_, index) =>
    lanesIn(load(partAt(whole, index)), steps),
  ).flat();
}

function constructVector(args: readonly Expression[], type: VectorType, site: Site): Expression {
  const plain = args.every((value) => value.type.kind !== 'matrix');
  if (plain && args.reduce((sum, value) => sum + laneCount(value.type), 0) === type.length)
    return construct(args, type, site);
  const steps: Statement[] = [];
  return sequence(
    steps,
    construct(args.flatMap((value) => lanesIn(value, steps)).slice(0, type.length), type, site),
  );
}

function matrixFrom(
  type: MatrixType,
  site: Site,
  lane: (part: number, index: number) => Expression,
): Expression {
  const partOf = (part: number): Expression =>
    construct(
      Array.from({ length: type.element.length }, (_, index) => lane(part, index)),
      type.element,
      implicitAt(site),
    );
  return construct(
    Array.from({ length: type.length }, (_, part) => partOf(part)),
    type,
    site,
  );
}

/** One scalar gives a diagonal, and a matrix of another size is cut or continued as the identity. */
function matrixFromOne(scope: Scope, value: Expression, type: MatrixType, site: Site): Expression {
  const scalar = type.element.element;
  const steps: Statement[] = [];
  const whole = keep(convertLanes(scope, value, scalar), steps);
  const from = value.type;
  const matrix = matrixFrom(type, site, (part, index) => {
    if (from.kind !== 'matrix') return part === index ? load(whole) : supplied(0, scalar, site);
    const inside = part < from.length && index < from.element.length;
    return inside ? load(partAt(partAt(whole, part), index)) : supplied(Number(part === index), scalar, site);
  });
  return sequence(steps, matrix);
}

function constructMatrix(args: readonly Expression[], type: MatrixType, site: Site): Expression {
  if (args.length === type.length && args.every((value) => laneCount(value.type) === type.element.length))
    return construct(args, type, site);
  const steps: Statement[] = [];
  const lanes = args.flatMap((value) => lanesIn(value, steps));
  return sequence(
    steps,
    matrixFrom(type, site, (part, index) => lanes[part * type.element.length + index]),
  );
}

export function constructNumbers(
  scope: Scope,
  type: NumericType,
  given: readonly Expression[],
  site: Site,
): Expression {
  if (!given.length) return zero(type, site);
  const [first] = given;
  const reshaped =
    isNumeric(first.type) && !isScalar(type) && !isScalar(first.type) && first.type.kind !== type.kind;
  if (given.length === 1 && !reshaped) {
    const own = type.kind === 'matrix' && isNumeric(first.type) && !scope.rules.likeHlsl;
    return own ? matrixFromOne(scope, first, type, site) : convert(scope, first, type, site);
  }
  const args = given.map((value) => byConversionOperator(scope, value) ?? value);
  if (isScalar(type) || args.some((value) => !isNumeric(value.type) && value.type !== UNKNOWN))
    return misfit(args, type, site);
  const parts = type.kind === 'matrix' && args.length === type.length;
  const filled = parts
    ? args.map((value) => convert(scope, value, type.element))
    : shaped(scope, args, laneCount(type), scalarOf(type)!);
  if (!filled) return misfit(args, type, site);
  return type.kind === 'vector' ? constructVector(filled, type, site) : constructMatrix(filled, type, site);
}

/** The type that WGSL gives to each of several values, where it is not written. */
export function inferredElement(scope: Scope, values: readonly Expression[]): Type {
  const typed = values.filter(({ type }) => type !== UNKNOWN);
  const scalars = typed.flatMap(({ type }) => scalarOf(type) ?? []);
  if (!typed.length || scalars.length < typed.length) return typed.at(0)?.type ?? UNKNOWN;
  const element = withScalar(typed[0].type, scalars.reduce(commonScalar));
  return values.every((value) => isConstant(scope, value))
    ? element
    : concrete(scope, zero(element, values[0].site)).type;
}

/** WGSL's `vec3(…)` and `mat2x2(…)`. */
export function constructInferred(
  scope: Scope,
  shape: NumericType,
  args: readonly Expression[],
  site: Site,
): Expression {
  const typed = args.map((value) =>
    value.type === UNKNOWN && earlierGuess(scope, value) ? guess(scope, value, FLOAT) : value,
  );
  const found = scalarOf(inferredElement(scope, typed));
  const unsure =
    typed.some(({ type }) => type === UNKNOWN) && typed.every(({ type }) => scalarOf(type)?.abstract ?? true);
  if (unsure && found?.kind !== 'float')
    return unknownValue('the type of these lanes is not known', args, UNKNOWN, site);
  const scalar = shape.kind === 'matrix' && found?.kind !== 'float' ? FLOAT : (found ?? I32);
  return constructNumbers(scope, withScalar(shape, scalar), typed, site);
}
