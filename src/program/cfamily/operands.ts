import { I32, U32, type ScalarType } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression } from '../operations';
import { isScalar, scalarOf, UNKNOWN, vectorOf, type Type } from '../types';
import { opaque } from './build';
import { concrete, convert } from './conversions';
import { commonScalar, commonShape, promotedScalar } from './promotions';
import { earlierGuess, guess } from './guesses';
import { isConstant } from './inspect';
import type { Scope } from './scope';
import { concreteType, isNumeric, withScalar, type NumericType } from './shapes';
import { byConversionOperator } from './userCalls';

// The types in which operands are combined.

export function untyped(operands: readonly Expression[], site: Site, type: Type = UNKNOWN): Expression {
  const known = operands.every((operand) => operand.type !== UNKNOWN);
  return opaque(
    known ? 'this operation on these types is not known' : 'the types of these operands are not known',
    'pure',
    operands,
    type,
    site,
  );
}

export function guessWord(scope: Scope, value: Expression, other?: Type): Expression {
  if (value.type !== UNKNOWN) return value;
  const scalar = other && scalarOf(other);
  const wide = scalar?.kind === 'int' && scalar.width === 64 && !scalar.abstract;
  const element =
    scalar?.kind === 'int' && !scalar.abstract && (wide || other?.kind === 'vector') ? scalar : U32;
  const likeliest = other?.kind === 'vector' ? vectorOf(element, other.length) : element;
  return guess(
    scope,
    value,
    likeliest,
    (earlier) => scalarOf(earlier)?.kind === 'int' && (!wide || scalarOf(earlier)!.width === 64),
  );
}

/** Gives each operand of unknown type the type of the others. Undefined if none has one, and `fallback` is absent. */
export function guessAlike(
  scope: Scope,
  operands: readonly Expression[],
  fallback?: ScalarType,
  signed: boolean = false,
): Expression[] | undefined {
  if (operands.every(({ type }) => type !== UNKNOWN)) return [...operands];
  const types = operands
    .flatMap((each) => (each.type === UNKNOWN ? (earlierGuess(scope, each) ?? []) : each.type))
    .filter(isNumeric);
  if (!types.length && !fallback) return undefined;
  const scalars = types.map((type) => scalarOf(type)!);
  const common = scalars.length ? scalars.reduce(commonScalar) : fallback!;
  const scalar = common.kind === 'float' || !fallback ? common : fallback;
  const likeliest = concreteType(
    withScalar(types.find(({ kind }) => kind === 'vector') ?? scalar, scalar),
  ) as NumericType;
  // A word that is compared with a signed number may be negative, whatever was guessed before.
  const suits = (earlier: Type): boolean => !signed || !scalar.signed || scalarOf(earlier)!.signed;
  return operands.map((each) => (each.type === UNKNOWN ? guess(scope, each, likeliest, suits) : each));
}

/** The one type in which numbers are combined lane by lane. */
export function commonType(
  scope: Scope,
  operands: readonly Expression[],
  promote: boolean = true,
): NumericType | undefined {
  const shape = operands.every(({ type }) => isNumeric(type))
    ? commonShape(
        scope,
        operands.map(({ type }) => type),
      )
    : undefined;
  if (!shape) return undefined;
  const voters =
    scope.rules.likeC && !isScalar(shape) ? operands.filter(({ type }) => !isScalar(type)) : operands;
  const scalar = voters
    .map((each) => (promote ? promotedScalar(scope, each) : scalarOf(each.type)!))
    .reduce(commonScalar);
  const type = withScalar(shape, scalar);
  return scalar.abstract && !operands.every((each) => isConstant(scope, each))
    ? (concreteType(type) as NumericType)
    : type;
}

export function indexValue(scope: Scope, given: Expression): Expression {
  const value = guessWord(scope, byConversionOperator(scope, given) ?? given);
  if (!isScalar(value.type))
    return opaque('the index is not a number', 'pure', [value], U32, implicitAt(value.site));
  return value.type.kind === 'int' ? concrete(scope, value) : convert(scope, value, I32);
}
