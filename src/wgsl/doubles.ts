// C passes floats through doubles where it need not, as in `x < 0.5` or `(float)sqrt(x)`. Where the result is the
// same to the last bit, the operation is done in f32. Any other use of a double can't be translated.
import { withoutMacros } from '../program/cfamily/inspect';
import { withScalar } from '../program/cfamily/shapes';
import type { Expression } from '../program/operations';
import { scalarOf } from '../program/types';
import { DOUBLE, FLOAT } from '../syntax/scalarType';
import type { Constants } from './constants';

type Operation = Expression & { op: 'primitive' };

/** On values that an f32 holds, these give another. */
const CLOSED = /^(?:negate|abs|sign|min|max|floor|ceil|truncate|round\w+|copySign)$/;
/** A double has so many more bits that rounding these twice is the same as rounding them once. */
const ROUNDED_ONCE = /^(?:add|subtract|multiply|divide|sqrt)$/;

function isDouble({ type }: Expression): boolean {
  return scalarOf(type) === DOUBLE;
}

function withSingleOperands(constants: Constants, operation: Operation): Operation | undefined {
  const operands = operation.operands.map((operand) =>
    isDouble(operand) ? single(constants, operand) : operand,
  );
  if (!operands.every((operand) => operand !== undefined)) return undefined;
  return {
    ...operation,
    operands,
    type: isDouble(operation) ? withScalar(operation.type, FLOAT) : operation.type,
  };
}

/** A double that an f32 always holds, as that f32. */
function single(constants: Constants, given: Expression): Expression | undefined {
  const value = constants.scalarOf(given);
  if (typeof value === 'number')
    return Math.fround(value) === value
      ? { op: 'constant', value, type: FLOAT, site: given.site }
      : undefined;
  const double = withoutMacros(given);
  if (double.op !== 'primitive') return undefined;
  if (double.name !== 'convert')
    return CLOSED.test(double.name) ? withSingleOperands(constants, double) : undefined;
  const { kind, width } = scalarOf(double.operands[0].type)!;
  return width <= (kind === 'int' ? 16 : 32)
    ? { ...double, type: withScalar(double.type, FLOAT) }
    : undefined;
}

/** An operation that takes doubles and gives something else, with no doubles in it if that can be done. */
export function withoutDoubles(constants: Constants, operation: Operation): Operation {
  if (isDouble(operation) || !operation.operands.some(isDouble)) return operation;
  const inner = withoutMacros(operation.operands[0]);
  const narrows = operation.name === 'convert' && scalarOf(operation.type) === FLOAT;
  const roundsOnce = narrows && inner.op === 'primitive' && ROUNDED_ONCE.test(inner.name);
  return withSingleOperands(constants, roundsOnce ? inner : operation) ?? operation;
}

/** The operands of `ldexp`, which is lowered to a product of doubles, and is also a part of `frexp`. */
export function scalingIn({ name, operands: [product] }: Operation): [Expression, Expression] | undefined {
  if (name !== 'convert' || product.op !== 'primitive' || product.name !== 'multiply' || !isDouble(product))
    return undefined;
  const [value, power] = product.operands;
  if (
    value.op !== 'primitive' ||
    value.name !== 'convert' ||
    power.op !== 'primitive' ||
    power.name !== 'exp2'
  )
    return undefined;
  let [exponent] = power.operands;
  while (isDouble(exponent) && 'operands' in exponent && exponent.operands.length === 1) {
    if (exponent.op === 'primitive' ? exponent.name !== 'convert' : exponent.op !== 'construct')
      return undefined;
    [exponent] = exponent.operands;
  }
  return isDouble(exponent) ? undefined : [value.operands[0], exponent];
}
