import { ABSTRACT_FLOAT, DOUBLE, FLOAT, type ScalarType } from '../../../syntax/scalarType';
import { implicitAt, type Site } from '../../../syntax/source';
import type { Name } from '../../../syntax/cfamily/tree';
import type { Expression, LibraryFunction, Primitive } from '../../operations';
import { isScalar, scalarOf, type Type } from '../../types';
import { supplied } from '../build';
import { convert, convertLanes } from '../conversions';
import { operate } from '../edges';
import { isUncertain, swizzledLanes } from '../guesses';
import { templateArguments } from '../lookup';
import { commonType, guessAlike } from '../operands';
import type { Scope } from '../scope';
import { withScalar, type NumericType } from '../shapes';
import { byConversionOperator } from '../userCalls';

/** One call of a built-in. A method's object is its first argument. */
export interface Use {
  readonly scope: Scope;
  readonly name: string;
  readonly written?: Name;
  readonly args: readonly Expression[];
  readonly site: Site;
}

/** Undefined where the arguments are not ones that it takes. */
export type Builtin = (use: Use) => Expression | undefined;

/** Names separated by spaces, how many arguments they take, and what they do. */
export type Row = readonly [names: string, arity: number | 'any', Builtin];

/** The arguments of a built-in that goes lane by lane, all in one type. */
export interface Lanes extends Use {
  readonly type: NumericType;
  readonly scalar: ScalarType;
  /** The site of the steps inside the built-in. */
  readonly inner: Site;
}

/** The type in a call's `<…>`. */
export function typeArgument({ scope, written }: Use): Type | undefined {
  const first = written && templateArguments(scope, written).at(0);
  return first?.kind === 'type' ? first.type : undefined;
}

function floatFor({ scope: { rules } }: Use, scalar: ScalarType): ScalarType {
  if (scalar.kind === 'float' && rules.floatOverloads) return scalar;
  return scalar.abstract ? ABSTRACT_FLOAT : rules.language === 'cpp' ? DOUBLE : FLOAT;
}

/** `kind` is the float that the arguments must become, `float` for any float, or `number` to leave integers be. */
export function lanes(
  kind: ScalarType | 'float' | 'number',
  make: (lanes: Lanes) => Expression | undefined,
): Builtin {
  return (use) => {
    const { scope, site } = use;
    const plain = use.args.map((each) => byConversionOperator(scope, each) ?? each);
    const given = guessAlike(scope, plain, kind === 'number' ? undefined : FLOAT);
    const common =
      given &&
      commonType(
        scope,
        given,
        given.some(({ type }) => type !== given[0].type),
      );
    if (!common) return undefined;
    const own = scalarOf((scope.rules.likeC && typeArgument(use)) || common) ?? scalarOf(common)!;
    // C++ works in doubles once any argument is an integer.
    const mixed =
      isScalar(common) && scope.rules.language === 'cpp' && given.some(({ type }) => type.kind === 'int');
    const scalar = kind === 'number' ? own : kind === 'float' ? (mixed ? DOUBLE : floatFor(use, own)) : kind;
    const type = withScalar(common, scalar);
    return make({
      ...use,
      args: given.map((each) => convert(scope, each, type)),
      type,
      scalar,
      inner: implicitAt(site),
    });
  };
}

export function step(
  { scope, type, inner }: Lanes,
  name: Primitive,
  operands: readonly Expression[],
  site: Site = inner,
): Expression {
  return operate(scope, name, operands, type, site);
}

export function library(
  name: LibraryFunction,
  operands: readonly Expression[],
  type: Type,
  site: Site,
): Expression {
  return { op: 'library', name, operands, type, site };
}

/** A constant in every lane. */
export function filled({ scope, type, scalar, inner }: Lanes, value: number): Expression {
  const constant = Number.isInteger(value)
    ? supplied(value, scalar, inner)
    : convertLanes(scope, supplied(value, DOUBLE, inner), scalar);
  return convert(scope, constant, type);
}

export type Make = (lanes: Lanes) => Expression | undefined;
export function laneLibrary(name: LibraryFunction): Make {
  return ({ args, type, site }) => library(name, args, type, site);
}

/** A function that gives one number. */
export function reduced(name: LibraryFunction): Make {
  return ({ args, scalar, site }) => library(name, args, scalar, site);
}

export function hidesLanes(value: Expression): boolean {
  return isUncertain(value) && !swizzledLanes(value);
}
