import { BOOL, intType, U32, U64 } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Primitive } from '../operations';
import { isScalar, scalarOf, UNKNOWN, vectorOf, type Type } from '../types';
import { address, choose, opaque, pointeeAt, primitive, supplied } from './build';
import { concrete, convert, convertLanes, decayed, laneOperand, truth } from './conversions';
import { commonScalar, commonShape, promotedScalar } from './promotions';
import { operate } from './edges';
import { isUncertain } from './guesses';
import { isConstant, withoutMacros } from './inspect';
import { commonType, guessAlike, guessWord, untyped } from './operands';
import type { Scope } from './scope';
import { isNumeric, matrixOf, STREAM, withScalar } from './shapes';
import { byConversionOperator, enumOperator, exposed, unknownCall, userOperator } from './userCalls';

export const BINARY: Readonly<Record<string, Primitive | undefined>> = {
  '+': 'add',
  '-': 'subtract',
  '*': 'multiply',
  '/': 'divide',
  '%': 'remainder',
  '&': 'and',
  '|': 'or',
  '^': 'xor',
  '<<': 'shiftLeft',
  '>>': 'shiftRight',
  '==': 'equal',
  '!=': 'notEqual',
  '<': 'less',
  '<=': 'lessOrEqual',
  '>': 'greater',
  '>=': 'greaterOrEqual',
};

const BITWISE = /^(?:and|or|xor|shiftLeft|shiftRight)$/;
const COMPARISON = /^(?:equal|notEqual|less|greater)/;

/** A primitive whose operands all take one type. */
export function laneWise(
  scope: Scope,
  name: Primitive,
  operands: readonly Expression[],
  site: Site,
): Expression {
  const comparison = COMPARISON.test(name);
  const logical = (BITWISE.test(name) || comparison) && operands.every(({ type }) => scalarOf(type) === BOOL);
  const type = commonType(
    scope,
    operands,
    !logical || (scope.rules.likeC && !comparison && isScalar(operands[0].type)),
  );
  if (!type || (BITWISE.test(name) && scalarOf(type)!.kind === 'float')) return untyped(operands, site);
  const converted = operands.map((each) => laneOperand(scope, each, type));
  return operate(scope, name, converted, comparison ? withScalar(type, BOOL) : type, site);
}

function shift(scope: Scope, name: Primitive, left: Expression, right: Expression, site: Site): Expression {
  const bare = withoutMacros(right);
  const far = bare.op === 'constant' && bare.value >= 32;
  let word = guessWord(
    scope,
    left,
    far ? U64 : right.type.kind === 'vector' ? withScalar(right.type, U32) : undefined,
  );
  let count = guessWord(scope, right);
  const integers = [word, count].every(
    ({ type }) => type.kind !== 'matrix' && /int|bool/.test(scalarOf(type)?.kind ?? ''),
  );
  const shape = integers ? commonShape(scope, [word.type, count.type]) : undefined;
  if (!shape) return untyped([word, count], site);
  if (!isConstant(scope, count)) word = concrete(scope, word);
  const type = withScalar(shape, promotedScalar(scope, word));
  const countScalar = scalarOf(count.type)!.abstract ? U32 : promotedScalar(scope, count);
  count = laneOperand(scope, count, withScalar(shape, countScalar));
  return operate(scope, name, [laneOperand(scope, word, type), count], type, site);
}

/** The product of two matrices, or of a matrix and a vector, whose parts are taken as columns. */
export function product(scope: Scope, left: Expression, right: Expression, site: Site): Expression {
  const [a, b] = [left.type, right.type];
  if ((a.kind !== 'matrix' && a.kind !== 'vector') || (b.kind !== 'matrix' && b.kind !== 'vector'))
    return untyped([left, right], site);
  const inner = b.kind === 'matrix' ? b.element.length : b.length;
  if (a.length !== inner) return untyped([left, right], site);
  const scalar = commonScalar(scalarOf(a)!, scalarOf(b)!);
  const rows = a.kind === 'matrix' ? a.element.length : b.length;
  const type =
    a.kind === 'matrix' && b.kind === 'matrix' ? matrixOf(scalar, b.length, rows) : vectorOf(scalar, rows);
  const operands = [left, right].map((each) => convertLanes(scope, each, scalar));
  return { op: 'library', name: 'product', operands, type, site };
}

function onPointers(
  scope: Scope,
  name: Primitive,
  left: Expression,
  right: Expression,
  site: Site,
): Expression {
  const [pointer, other] = left.type.kind === 'pointer' ? [left, right] : [right, left];
  if (COMPARISON.test(name)) {
    return primitive(
      name,
      'wrap',
      [left, right].map((each) => convert(scope, each, pointer.type)),
      BOOL,
      site,
    );
  }
  const offset = intType(64, true);
  if (name === 'subtract' && other.type.kind === 'pointer')
    return primitive(name, 'wrap', [left, right], offset, site);
  const step = guessWord(scope, other);
  if ((name !== 'add' && name !== 'subtract') || !isScalar(step.type)) return untyped([left, right], site);
  const index =
    name === 'add'
      ? step
      : primitive('negate', 'wrap', [convert(scope, step, offset)], offset, implicitAt(site));
  return address(pointeeAt(pointer, implicitAt(site), index), site);
}

function logical(
  scope: Scope,
  operator: string,
  left: Expression,
  right: Expression,
  site: Site,
): Expression {
  if (operator === '^^' || left.type.kind === 'vector' || right.type.kind === 'vector') {
    const operands = [left, right].map((each) => convert(scope, each, withScalar(each.type, BOOL)));
    return laneWise(scope, operator === '^^' ? 'xor' : operator === '&&' ? 'and' : 'or', operands, site);
  }
  const [test, rest, known] = [
    truth(scope, left),
    truth(scope, right),
    supplied(Number(operator === '||'), BOOL, site),
  ];
  const value = operator === '&&' ? choose(test, rest, known, site) : choose(test, known, rest, site);
  isConstant(scope, value);
  return value;
}

export function streamed(
  scope: Scope,
  operator: string,
  stream: Expression,
  item: Expression,
  site: Site,
): Expression {
  const operands = [stream, operator === '>>' ? exposed(scope, item, true) : item];
  return opaque('streams are not run', 'operands', operands, STREAM, site);
}

function onObjects(
  scope: Scope,
  operator: string,
  operands: readonly Expression[],
  site: Site,
  retry: (plain: Expression[]) => Expression,
): Expression {
  const defined = userOperator(scope, operator, operands, site);
  if (defined) return defined;
  const plain = operands.map((each) => byConversionOperator(scope, each) ?? each);
  if (plain.every(({ type }) => type.kind !== 'struct')) return retry(plain);
  const type = COMPARISON.test(BINARY[operator] ?? '') ? BOOL : UNKNOWN;
  return scope.rules.likeC
    ? unknownCall(
        { scope, name: `operator${operator}`, args: operands, site },
        `operator${operator} is not defined`,
        type,
      )
    : untyped(operands, site, type);
}

export function binary(
  scope: Scope,
  operator: string,
  first: Expression,
  second: Expression,
  site: Site,
): Expression {
  if (first.type === STREAM) return streamed(scope, operator, first, second, site);
  if (first.type.kind === 'struct' || second.type.kind === 'struct') {
    return onObjects(scope, operator, [first, second], site, ([a, b]) => binary(scope, operator, a, b, site));
  }
  const defined = enumOperator(scope, operator, [first, second], site);
  if (defined) return defined;
  if (/^(?:&&|\|\||\^\^)$/.test(operator)) return logical(scope, operator, first, second, site);
  const name = BINARY[operator];
  const [left, right] = [decayed(scope, first), decayed(scope, second)];
  if (!name) return untyped([left, right], site);
  if (left.type.kind === 'pointer' || right.type.kind === 'pointer')
    return onPointers(scope, name, left, right, site);
  if (name === 'shiftLeft' || name === 'shiftRight') return shift(scope, name, left, right, site);
  if (
    BITWISE.test(name) ||
    (name === 'remainder' && ![left, right].some(({ type }) => scalarOf(type)?.kind === 'float'))
  ) {
    const logic = (value: Expression, other: Type): Expression =>
      value.type === UNKNOWN && other === BOOL && !scope.rules.likeC && !scope.rules.likeHlsl
        ? truth(scope, value)
        : guessWord(scope, value, other);
    return laneWise(scope, name, [logic(left, right.type), logic(right, left.type)], site);
  }
  const comparison = COMPARISON.test(name);
  const algebraic =
    name === 'multiply' && !scope.rules.likeHlsl && [left, right].some(({ type }) => type.kind === 'matrix');
  // Beside a matrix, a value of unknown type may be a scalar, a vector or a matrix.
  const operands =
    algebraic && [left, right].some(isUncertain)
      ? undefined
      : guessAlike(scope, [left, right], undefined, /^(?:less|greater)/.test(name));
  if (!operands)
    return untyped([left, right], site, comparison && scope.rules.comparesWhole ? BOOL : UNKNOWN);
  if (algebraic && !operands.some(({ type }) => isScalar(type))) return product(scope, left, right, site);
  const whole = comparison && scope.rules.comparesWhole && operands.some(({ type }) => !isScalar(type));
  if (!whole) return laneWise(scope, name, operands, site);
  const lanes = laneWise(scope, name, operands, implicitAt(site));
  if (lanes.type.kind !== 'vector' || (name !== 'equal' && name !== 'notEqual'))
    return untyped(operands, site, BOOL);
  return { op: 'library', name: name === 'equal' ? 'all' : 'any', operands: [lanes], type: BOOL, site };
}

/** `-`, `+`, `~` and `!`. */
export function unary(scope: Scope, operator: string, given: Expression, site: Site): Expression {
  if (given.type.kind === 'struct' && (operator !== '!' || !byConversionOperator(scope, given, BOOL))) {
    return onObjects(scope, operator, [given], site, ([plain]) => unary(scope, operator, plain, site));
  }
  const defined = enumOperator(scope, operator, [given], site);
  if (defined) return defined;
  if (operator === '!') {
    const test = convert(scope, given, withScalar(given.type, BOOL));
    return operate(scope, 'not', [test], test.type, site);
  }
  const value = operator === '~' ? guessWord(scope, given) : guessAlike(scope, [given])?.[0];
  if (!value || !isNumeric(value.type) || (operator === '~' && scalarOf(value.type)!.kind === 'float'))
    return untyped([given], site);
  const scalar = promotedScalar(scope, value);
  if (operator === '+') return convertLanes(scope, value, scalar, site);
  const operand = convertLanes(scope, value, scalar);
  return operate(scope, operator === '~' ? 'not' : 'negate', [operand], operand.type, site);
}
