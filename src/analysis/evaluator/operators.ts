import { scriptNumber } from '../../syntax/literal';
import { ABSTRACT_INT, ANY, BIGINT, BOOL, DOUBLE, I32, type ScalarType } from '../../syntax/scalarType';
import type { Expression } from '../../syntax/tree';
import { checkSignedComparison, doubtSignedQuotient } from '../faults/signedResult';
import { checkFiniteResult } from '../faults/wgsl';
import { dataRuns, exponentOf, onesOf, possibleBits } from '../values/bits';
import { constant, isInteger, sharedSize, unknown, type Scalar } from '../values/value';
import { arithmetic, scaled } from './arithmetic';
import { evaluateBitwise, evaluateShift } from './bitOperators';
import type { Operand } from './combine';
import { builtFrom, settle } from './constants';
import { commonType, convert, convertOperand, promote } from './convert';
import type { Evaluation } from './evaluation';
import { compare, foldFloats, foldIntegers, roundTo } from './fold';
import { markMask, markUse, maskUse, place } from './roles';

function evaluateComparison(
  run: Evaluation,
  operator: string,
  left: Operand,
  right: Operand,
  node: Expression,
): Scalar {
  const type = run.language === 'script' ? ANY : commonType(run, left.value, right.value);
  const a = convertOperand(run, left, type).value;
  const b = convertOperand(run, right, type).value;
  for (const [value, other, operand] of [[a, b, left] as const, [b, a, right] as const]) {
    if (!/^[=!]/.test(operator) && value.known === undefined) {
      operand.value.with({ guarded: true });
      if (value.slice) value.slice.adjusted = true;
    }
    if (run.language === 'script') checkSignedComparison(run, operator, operand, other, node);
    const inPlace =
      value.known === undefined &&
      value.window &&
      dataRuns(value.window).every((piece) => piece.offset === piece.from && piece.offset > 0);
    if (
      inPlace &&
      isInteger(other) &&
      other.known &&
      /^[=!]/.test(operator) &&
      !(onesOf(other) & ~possibleBits(value))
    ) {
      markMask(run, other.origin, maskUse(run, value, operand.node, onesOf(other), 'test'));
    } else markUse(run, other, 'compared');
  }
  if (a.known === undefined || b.known === undefined) {
    const flag = unknown(BOOL, node, sharedSize(a, b));
    return a.slice?.width === 1 ? flag.with({ input: a }) : flag;
  }
  return constant(compare(operator, a.known, b.known) ? 1n : 0n, BOOL, node).with({
    runtime: a.traits.runtime || b.traits.runtime,
  });
}

/** A script's numbers are doubles, but those that come from bit operators are followed as integers. */
function scriptType(operator: string, a: Scalar, b: Scalar): ScalarType {
  if (a.type === BIGINT || b.type === BIGINT) return BIGINT;
  if (operator === '/' || operator === '**' || a.type.kind === 'float' || b.type.kind === 'float')
    return DOUBLE;
  const exponent = operator === '*' ? exponentOf(Math.max(Number(a.known ?? 0), Number(b.known ?? 0))) : 0;
  if (operator === '*' && !(exponent >= 8) && (a.type === ANY || b.type === ANY)) return DOUBLE;
  const narrow = (value: Scalar): boolean =>
    value.type !== ABSTRACT_INT || Math.abs(Number(value.known ?? Infinity)) < 2 ** 31;
  return operator === '+' && narrow(a) && narrow(b) && (a.type === I32 || b.type === I32)
    ? I32
    : ABSTRACT_INT;
}

const ARITHMETIC_USES: Readonly<Record<string, string>> = {
  '+': 'added',
  '-': 'subtracted',
  '*': 'a multiplier',
  '/': 'a divisor',
  '%': 'a modulus',
};

function evaluateArithmetic(
  run: Evaluation,
  operator: string,
  first: Operand,
  second: Operand,
  node: Expression,
): Scalar {
  const script = run.language === 'script';
  const type = script
    ? scriptType(operator, first.value, second.value)
    : commonType(run, first.value, second.value);
  markUse(
    run,
    first.value,
    operator === '+' || operator === '*' ? ARITHMETIC_USES[operator] : 'used in arithmetic',
  );
  markUse(run, second.value, ARITHMETIC_USES[operator] ?? 'an exponent');
  const doubt = script && operator === '/' ? doubtSignedQuotient(run, first, second.value) : undefined;
  const left = convertOperand(run, first, type);
  const right = convertOperand(run, second, type);
  const a = left.value;
  const b = right.value;
  if (a.known === undefined || b.known === undefined) {
    const value = arithmetic(run, operator, left, right, type, node);
    return doubt ? value.with({ doubt }) : value;
  }

  // A constant that is being unpacked by hand still has its scale followed.
  const result =
    a.slice && type.kind === 'float'
      ? arithmetic(run, operator, left, right, type, node)
      : unknown(type, node);
  if (script && type !== BIGINT) {
    const number = scriptNumber(
      foldFloats(operator, Number(first.value.known), Number(second.value.known)) ?? NaN,
    );
    result.type = number.type;
    settle(run, result, number.value, [a, b], node);
  } else if (isInteger(a) && isInteger(b)) {
    const folded = settle(
      run,
      result,
      foldIntegers(operator, a.known, b.known, type, run.language, !!(a.traits.runtime || b.traits.runtime)),
      [a, b],
      node,
    );
    if (folded !== result) return folded;
  } else {
    const known = roundTo(foldFloats(operator, Number(a.known), Number(b.known)) ?? NaN, type);
    return checkFiniteResult(run, settle(run, result, known, [a, b], node), [a, b]);
  }
  const makesMask =
    operator === '-' && b.known === 1n && exponentOf(Number(a.known)) && a.origin?.on === 'operator';
  return makesMask
    ? builtFrom(
        result,
        [a, b].map((value) => ({ value, shift: 0, whole: true })),
      )
    : result;
}

export function binaryOperator(
  run: Evaluation,
  operator: string,
  left: Operand,
  right: Operand,
  node: Expression,
): Scalar {
  switch (operator) {
    case '+':
    case '-':
    case '*':
    case '/':
    case '%':
    case '**':
      return evaluateArithmetic(run, operator, left, right, node);
    case '<<':
    case '>>':
    case '>>>':
      return evaluateShift(run, operator, left, right, node);
    case '&':
    case '|':
    case '^':
      return evaluateBitwise(run, operator, left, right, node);
    default:
      return /^[<>=!]/.test(operator)
        ? evaluateComparison(run, operator, left, right, node)
        : unknown(BOOL, node);
  }
}

export function unaryOperator(run: Evaluation, operator: string, operand: Scalar, node: Expression): Scalar {
  const script = run.language === 'script';
  if (operator === '+') return operand;
  if (operator === '!')
    return operand.known === undefined
      ? unknown(BOOL, node, operand.size)
      : constant(operand.known ? 0n : 1n, BOOL, node).with({ runtime: operand.traits.runtime });
  if (operator === '-') {
    if (operand.known === undefined)
      return scaled(operand, -1, 0, undefined, script ? DOUBLE : operand.type, node);
    markUse(run, operand, 'negated');
    const number = script && operand.type !== BIGINT ? scriptNumber(-Number(operand.known)) : undefined;
    const type = number?.type ?? promote(run, operand.type);
    const known =
      number?.value ??
      (isInteger(operand) ? foldIntegers('-', 0n, operand.known, type, 'glsl', true) : -operand.known);
    return settle(run, unknown(type, node), known, [operand], node);
  }
  if (operator !== '~') return unknown(ANY, node);
  const type = script && operand.type !== BIGINT ? I32 : promote(run, operand.type);
  const value = convert(run, operand, type, node);
  const result = unknown(type, node, value.size);
  if (isInteger(value))
    settle(run, result, foldIntegers('^', value.known, -1n, type, 'glsl', true), [value], node);
  else if (value.origin?.parts.length) place(run, result, node, 'join');
  if (result.origin) result.origin.inverted = !value.origin?.inverted;
  markUse(run, value, 'complemented');
  return builtFrom(result, [{ value, shift: 0 }]);
}
