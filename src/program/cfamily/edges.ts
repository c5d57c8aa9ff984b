import type { ScalarType } from '../../syntax/scalarType';
import type { Site } from '../../syntax/source';
import type { Edge, Expression, Primitive } from '../operations';
import { scalarOf, type Type } from '../types';
import { primitive } from './build';
import { isConstant } from './inspect';
import type { Rules } from './rules';
import type { Scope } from './scope';

const ARITHMETIC = /^(?:add|subtract|multiply|negate|abs)$/;
const FUNCTIONS = /^(?:sqrt|inverseSqrt|cbrt|exp2?|log(?:2|10)?|a?(?:sin|cos|tan)h?|atan2)$/;
/** These have a result for all operands. */
const TOTAL =
  /^(?:and|or|xor|not|select|min|max|sign|floor|ceil|truncate|round\w+|\w*[eE]qual|less|greater|is\w+|countOnes|\w+(?:Bits?|Zeros))$/;

function integerEdge(rules: Rules, name: Primitive, { signed }: ScalarType): Edge {
  if (name === 'shiftLeft' || name === 'shiftRight') return rules.shift;
  if (name === 'extract' || name === 'insert') return rules.bitRange;
  if (name === 'divide' || name === 'remainder') return rules[name];
  return signed ? rules.signedOverflow : 'wrap';
}

function floatEdge(rules: Rules, name: Primitive): Edge {
  return name === 'pow' ? rules.pow : FUNCTIONS.test(name) ? rules.floatFunctions : rules.floatArithmetic;
}

/** `rejected` where WGSL works the operands out as it compiles, and otherwise `atRunTime`. */
export function edgeFor(scope: Scope, operands: readonly Expression[], atRunTime: Edge): Edge {
  return operands.every((operand) => isConstant(scope, operand)) ? 'rejected' : atRunTime;
}

function edgeOf(scope: Scope, name: Primitive, operands: readonly Expression[], scalar: ScalarType): Edge {
  const { rules } = scope;
  // Asked first and always, so that each link of a long chain is known before the next.
  const checked = edgeFor(scope, operands, 'wrap') === 'rejected';
  if (TOTAL.test(name)) return 'wrap';
  if (scalar.kind === 'float') return checked ? 'rejected' : floatEdge(rules, name);
  // WGSL's i32 and u32 wrap even in constants.
  if (checked && (scalar.abstract || !ARITHMETIC.test(name))) return 'rejected';
  if (name.startsWith('shift') && isConstant(scope, operands[1])) {
    // A constant count must be less than the width, but the bits of a variable may be shifted out.
    if (Number(scope.lowering.host.fold(operands[1])) >= scalar.width) return 'rejected';
  }
  return integerEdge(rules, name, scalar);
}

/** A primitive on operands that already have the right types, with the edge that the language gives it. */
export function operate(
  scope: Scope,
  name: Primitive,
  operands: readonly Expression[],
  type: Type,
  site: Site,
): Expression {
  return primitive(name, edgeOf(scope, name, operands, scalarOf(type)!), operands, type, site);
}

export function conversionEdge(scope: Scope, value: Expression, from: ScalarType, to: ScalarType): Edge {
  if (to.kind === 'bool') return 'wrap';
  if (to.kind === 'float')
    return edgeFor(scope, [value], from.kind === 'float' ? scope.rules.floatArithmetic : 'wrap');
  return from.kind === 'float' ? scope.rules.floatToInteger : from.abstract ? 'rejected' : 'wrap';
}
