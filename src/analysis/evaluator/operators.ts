import { scriptNumber } from '../../syntax/literal';
import {
  ABSTRACT_INT,
  ANY,
  BIGINT,
  BOOL,
  DOUBLE,
  I32,
  U32,
  U64,
  type ScalarType,
} from '../../syntax/scalarType';
import { ungroup, type Expression } from '../../syntax/tree';
import { checkShiftCount } from '../faults/shifts';
import { checkSignedComparison, checkSignedQuotient } from '../faults/signedResult';
import { checkConstantResult, checkFiniteResult } from '../faults/wgsl';
import { dataRuns, exponentOf, onesOf, possibleBits, runsOf } from '../values/bits';
import type { OriginPart } from '../values/origin';
import { constant, isInteger, unknown, type Scalar } from '../values/value';
import { arithmetic, scaled } from './arithmetic';
import { flip, select, shift, stirred } from './bitwise';
import { combine, type Operand } from './combine';
import { commonType, concrete, convert, promote } from './convert';
import type { Evaluation } from './evaluation';
import { compare, foldFloats, foldIntegers, roundTo, shiftCount } from './fold';
import { looksLikeMask, markMask, markUse, maskUse, place } from './roles';
import { operatorOf } from './slices';

function as(run: Evaluation, { value, node }: Operand, type: ScalarType): Operand {
  return { value: convert(run, value, type, node), node };
}

/** Makes `result` the constant `known`, with a place of its own at the operator. */
function settle(
  run: Evaluation,
  result: Scalar,
  known: bigint | number | undefined,
  operands: readonly Scalar[],
  node: Expression,
): Scalar {
  const runtime = operands.some((operand) => operand.traits.runtime);
  if (known === undefined) return unknown(result.type, node);
  result.known = known;
  result.min = result.max = Number(known);
  result.runs = undefined;
  result.ones = 0n;
  if (runtime) result.with({ runtime });
  const bitwise = operands.some((operand) => operand.origin?.bitwise);
  if (typeof known === 'bigint' || bitwise) {
    place(
      run,
      result,
      node.kind === 'unary' ? { start: node.start, end: node.start + 1 } : operatorOf(node),
      'operator',
    ).bitwise = bitwise;
  }
  return result;
}

function builtFrom(
  result: Scalar,
  parts: readonly (Omit<OriginPart, 'origin'> & { value: Scalar })[],
): Scalar {
  if (!result.origin) return result;
  result.origin.bitwise = true;
  result.origin.parts = parts.flatMap(({ value: { origin }, ...part }) =>
    origin ? [{ ...part, origin }] : [],
  );
  return result;
}

function evaluateShift(
  run: Evaluation,
  operator: string,
  left: Operand,
  right: Operand,
  node: Expression,
): Scalar {
  const count = right.value;
  markUse(run, count, 'a shift count');
  let type = promote(run, left.value.type);
  if (run.language === 'script')
    type = type === BIGINT || count.type === BIGINT ? BIGINT : operator === '>>>' ? U32 : I32;
  else if (type.kind === 'float') type = ANY;
  else if (count.known === undefined || count.traits.runtime) type = concrete(type);
  else if (type === ANY && count.max >= 32 && count.max < 64) type = U64;
  const { value } = as(run, left, type);
  const runtime = value.known === undefined || !!value.traits.runtime || !!count.traits.runtime;
  const up = operator === '<<';
  if (!isInteger(count)) {
    const result = unknown(type, node, value.size === 1 ? count.size : value.size);
    if (!value.origin) return result;
    place(run, result, operatorOf(node), 'join');
    return builtFrom(result, [
      { value, shift: 0, shiftText: `${up ? '>>' : '<<'} ${run.text(right.node).slice(0, 40)}` },
    ]);
  }
  if (!count.traits.runtime || Math.abs(count.max) <= 64)
    checkShiftCount(run, operator, left, type, count.known, node);
  const places = shiftCount(count.known, type, run.language, runtime && value.known !== undefined);
  if (places === undefined || (places >= 64 && !isInteger(value))) return unknown(type, node, value.size);
  const result = shift(run, value, left.node, up ? places : -places, node);
  if (places === 0) result.origin = value.origin;
  if (!isInteger(value)) return result;
  const known = foldIntegers(up ? '<<' : '>>', value.known, BigInt(places), type, run.language, runtime);
  if (known === undefined) checkConstantResult(run, value, places, node);
  const folded = settle(run, result, known, [value, count], node);
  if (places === 0 && folded.origin && value.origin) {
    folded.origin.from = [value.origin];
    return builtFrom(folded, []);
  }
  markUse(run, value, 'shifted');
  return builtFrom(folded, [{ value, shift: up ? places : -places }]);
}

/** Of two operands of `&`, `|` or `^`, which is the mask? Undefined if neither is a constant. */
function maskSide(left: Operand, right: Operand): Operand | undefined {
  const a = left.value;
  const b = right.value;
  if (!isInteger(a) || !isInteger(b)) return isInteger(b) ? right : isInteger(a) ? left : undefined;
  const written = ungroup(left.node).kind === 'number' && ungroup(right.node).kind !== 'number';
  return looksLikeMask(onesOf(a)) && (written || !looksLikeMask(onesOf(b))) ? left : right;
}

function withoutConstant(
  run: Evaluation,
  operator: string,
  left: Operand,
  right: Operand,
  node: Expression,
): Scalar {
  const a = left.value;
  const b = right.value;
  // One of several constants, or a constant moved by a count that is not known.
  const [mask, subject] = b.origin && !b.origin.value?.known ? [b, left] : [a, right];
  if (
    mask.origin &&
    (operator !== '^' || mask.origin.parts.length) &&
    (mask === b || mask.origin.parts.length)
  ) {
    markMask(
      run,
      mask.origin,
      maskUse(
        run,
        subject.value,
        subject.node,
        0n,
        operator === '&' ? 'select' : operator === '|' ? 'set' : 'flip',
      ),
    );
  }
  if (operator === '&') return unknown(a.type, node, a.size === 1 ? b.size : a.size).with({ input: a });
  const quantised = [a, b].every((value) => runsOf(value).every(({ source }) => source.linear?.rounded));
  const disjoint = quantised || !(possibleBits(a) & possibleBits(b));
  const word = operator === '|' || disjoint ? combine(run, left, right, operator === '|', node) : undefined;
  if (word) return word;
  for (const { word } of [a, b]) if (word) word.spent = true;
  return stirred(a, b, possibleBits(a) | possibleBits(b), node).with({ hashed: operator === '^' });
}

function evaluateBitwise(
  run: Evaluation,
  operator: string,
  first: Operand,
  second: Operand,
  node: Expression,
): Scalar {
  const big = first.value.type === BIGINT || second.value.type === BIGINT;
  let type = run.language === 'script' ? (big ? BIGINT : I32) : commonType(run, first.value, second.value);
  if (type.kind === 'float') type = ANY;
  if (first.value.type === BOOL && second.value.type === BOOL) return unknown(BOOL, node);
  const left = as(run, first, type);
  const right = as(run, second, type);
  const side = maskSide(left, right);
  if (!side) return withoutConstant(run, operator, left, right, node);
  const subject = side === left ? right : left;
  const mask = side.value;
  const bits = BigInt.asUintN(type.width, mask.known as bigint);
  const folds = isInteger(subject.value);
  const noisy = operator === '^' && !looksLikeMask(bits);
  const use = maskUse(
    run,
    subject.value,
    subject.node,
    bits,
    operator === '&' ? 'select' : operator === '|' ? 'set' : 'flip',
  );
  if (noisy) markUse(run, mask, 'mixed in by XOR');
  else if (bits && (!folds || operator === '&' || subject.value.traits.runtime))
    markMask(run, mask.origin, use);

  let result: Scalar;
  if (operator === '&') {
    result = select(run, subject.value, subject.node, bits, node);
    use.outcome.slice = result.slice;
    if (result.slice) result.slice.maskName = mask.origin?.on === 'name' ? mask.origin.names[0] : undefined;
  } else if (folds) result = unknown(type, node).with({ base: left.value });
  else if (!bits) return subject.value;
  else if (operator === '^') result = flip(subject.value, mask, node).with(noisy ? { hashed: true } : {});
  else result = combine(run, left, right, true, node) ?? unknown(type, node);
  result.with({ lastMask: use });
  if (!folds) return result;
  const known = foldIntegers(
    operator,
    left.value.known as bigint,
    right.value.known as bigint,
    type,
    run.language,
    true,
  );
  const folded = settle(run, result, known, [left.value, right.value], node);
  if (operator === '&') return builtFrom(folded, []);
  for (const { value } of [left, right]) markUse(run, value, 'part of a constant');
  return builtFrom(
    folded,
    [left, right].map(({ value }) => ({ value, shift: 0 })),
  );
}

function evaluateComparison(
  run: Evaluation,
  operator: string,
  left: Operand,
  right: Operand,
  node: Expression,
): Scalar {
  const type = run.language === 'script' ? ANY : commonType(run, left.value, right.value);
  const a = as(run, left, type).value;
  const b = as(run, right, type).value;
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
    const flag = unknown(BOOL, node, a.size === 1 ? b.size : a.size);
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
  if (script && operator === '/') checkSignedQuotient(run, first, second.value);
  const left = as(run, first, type);
  const right = as(run, second, type);
  const a = left.value;
  const b = right.value;
  if (a.known === undefined || b.known === undefined)
    return arithmetic(run, operator, left, right, type, node);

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
