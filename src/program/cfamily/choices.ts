import { BOOL } from '../../syntax/scalarType';
import { type Site } from '../../syntax/source';
import type { Expression } from '../operations';
import { isScalar, sameType, type Type } from '../types';
import { choose, zero } from './build';
import { concrete, convert, decayed, truth } from './conversions';
import { operate } from './edges';
import { bitFieldWidthOf, isConstant } from './inspect';
import type { Scope } from './scope';
import { isNumeric, sameShape, withScalar } from './shapes';
import { commonType, guessAlike, untyped } from './operands';

/** Brings the two sides of a choice to one type. */
function balanced(scope: Scope, sides: readonly Expression[], test: Type): Expression[] {
  const [a, b] = sides.map((side) => (sameType(sides[0].type, sides[1].type) ? side : decayed(scope, side)));
  const numbers = [a, b].some(({ type }) => isNumeric(type)) ? guessAlike(scope, [a, b]) : undefined;
  // C promotes both sides. C++ promotes only sides that differ, and takes a bit-field as its declared type.
  const { promotesChoices } = scope.rules;
  const voters = numbers?.map((side) =>
    promotesChoices || bitFieldWidthOf(side) === undefined ? side : zero(side.type, side.site),
  );
  const common =
    voters && commonType(scope, voters, promotesChoices || !sameType(voters[0].type, voters[1].type));
  if (common) {
    const type = test.kind === 'vector' && isScalar(common) ? withScalar(test, common) : common;
    return numbers!.map((side) => convert(scope, side, type));
  }
  const { type } = [a, b].find((side) => /pointer|struct/.test(side.type.kind)) ?? a;
  return [a, b].map((side) => convert(scope, side, type));
}

/** Evaluates both sides, and picks lane by lane. */
export function select(
  scope: Scope,
  given: Expression,
  whenTrue: Expression,
  whenFalse: Expression,
  site: Site,
): Expression {
  const test = convert(scope, given, withScalar(given.type, BOOL));
  const sides = balanced(scope, [whenTrue, whenFalse], test.type).map((side) =>
    isConstant(scope, test) ? side : concrete(scope, side),
  );
  const { type } = sides[0];
  if (!isNumeric(type) || (!isScalar(test.type) && !sameShape(test.type, type)))
    return untyped([test, ...sides], site, type);
  return operate(scope, 'select', [test, ...sides], type, site);
}

export function conditional(
  scope: Scope,
  test: Expression,
  whenTrue: Expression,
  whenFalse: Expression,
  site: Site,
): Expression {
  if (test.type.kind === 'vector') return select(scope, test, whenTrue, whenFalse, site);
  const [first, second] = balanced(scope, [whenTrue, whenFalse], test.type);
  return choose(truth(scope, test), first, second, site);
}
