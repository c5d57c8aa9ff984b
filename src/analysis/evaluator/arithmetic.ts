import type { ScalarType } from '../../syntax/scalarType';
import type { Expression } from '../../syntax/tree';
import { checkSumPlaces } from '../faults/radix';
import {
  dataRuns,
  exponentOf,
  lowBits,
  onesOf,
  possibleBits,
  runsOf,
  setBits,
  shiftRuns,
} from '../values/bits';
import { unknown, type Scalar } from '../values/value';
import { extendFlipped, select, shift } from './bitwise';
import { combine, type Operand } from './combine';
import type { Evaluation } from './evaluation';

/** `value × scale + bias`, where `by` is the constant that was written. */
export function scaled(
  value: Scalar,
  scale: number,
  bias: number,
  by: Scalar | undefined,
  type: ScalarType,
  node: Expression,
): Scalar {
  const result = unknown(type, node, value.size);
  const continues = value.linear && (!value.linear.rounded || (scale === 1 && Number.isInteger(bias)));
  const base = continues ? value.linear! : { of: value, scale: 1, bias: 0 };
  result.linear = {
    of: base.of,
    scale: base.scale * scale,
    bias: base.bias * scale + bias,
    factor: scale === 1 ? base.factor : by,
    halfAdded: scale === 1 && bias === 0.5,
    rounded: base.rounded,
  };
  const low = (scale > 0 ? value.min : value.max) * scale + bias;
  const high = (scale > 0 ? value.max : value.min) * scale + bias;
  if (low <= high && !value.traits.guarded && (low >= 0 || type.signed)) {
    result.min = low;
    result.max = high;
  }
  if (value.traits.doubt) value.traits.doubt.withdrawn = true;
  const slice = (result.slice = value.slice);
  if (slice) {
    if (bias) slice.adjusted = true;
    if (scale !== 1) slice.firstScale ??= result.linear;
    if (slice.latest === value || slice.latest.type.kind !== 'float') slice.latest = result;
  }
  return result;
}

/** Multiplying, dividing or taking the remainder by 2ⁿ, as the bit operation that it is. */
function asBitOperation(
  run: Evaluation,
  operator: string,
  { value, node: operandNode }: Operand,
  by: number,
  node: Expression,
): Scalar | undefined {
  const exponent = exponentOf(by);
  if (!exponent || exponent >= value.type.width || value.type.kind === 'float') return undefined;
  if (operator === '*') {
    if (!value.runs && exponent < 8 && value.max === Infinity) return undefined;
    const result = scaled(value, by, 0, undefined, value.type, node);
    result.word = value.word;
    const { width } = value.type;
    const { min, max } = result;
    setBits(
      result.with({ assumed: value.traits.assumed }),
      shiftRuns(runsOf(value), exponent, width),
      (onesOf(value) << BigInt(exponent)) & lowBits(width),
    );
    return Object.assign(result, { min, max });
  }
  const unsigned =
    value.min >= 0 ||
    (value.type.kind === 'int' && !value.type.signed) ||
    (value.type.abstract && value.min === -Infinity);
  if (!unsigned) return undefined;
  return operator === '/'
    ? shift(run, value, operandNode, -exponent, node)
    : select(run, value, operandNode, lowBits(exponent), node);
}

function withConstant(
  run: Evaluation,
  operator: string,
  variable: Operand,
  by: Scalar,
  constantFirst: boolean,
  type: ScalarType,
  node: Expression,
): Scalar | undefined {
  const { value } = variable;
  const amount = Number(by.known);
  if (!Number.isFinite(amount)) return undefined;
  if (operator === '+' || operator === '-') {
    if (operator === '-' && constantFirst) return scaled(value, -1, amount, undefined, type, node);
    const flipped = value.traits.flipped;
    if (operator === '-' && flipped && amount === 2 ** (flipped.slice!.width - 1))
      return extendFlipped(flipped, node);
    const sum = scaled(value, 1, operator === '-' ? -amount : amount, undefined, type, node);
    if (
      operator === '+' &&
      value.runs &&
      typeof by.known === 'bigint' &&
      !(possibleBits(value) & onesOf(by))
    ) {
      sum.word = value.word;
      setBits(sum.with({ assumed: value.traits.assumed }), value.runs, value.ones | onesOf(by));
    }
    return sum;
  }
  if (operator !== '*' && constantFirst) return undefined;
  if (amount === 1 && operator !== '%' && value.known === undefined) return value;
  const divides =
    operator === '/' && (type.kind === 'float' || (type.kind === 'any' && !value.runs && !value.slice));
  const bits = divides ? undefined : asBitOperation(run, operator, variable, amount, node);
  if (bits && operator === '*' && bits.linear) bits.linear = { ...bits.linear, factor: by };
  if (bits) return bits;
  if (operator === '*' && type.kind !== 'float' && amount > 0xffff && amount % 2) return undefined;
  if (value.slice && !value.slice.firstScale && run.site) value.slice.scaledInCall = true;
  return amount && (operator === '*' || divides)
    ? scaled(value, divides ? 1 / amount : amount, 0, by, type, node)
    : undefined;
}

function startsAboveZero(value: Scalar): boolean {
  return value.runs !== undefined && (dataRuns(value.runs).at(0)?.offset ?? 0) > 0;
}

/** `+`, `-`, `*`, `/` and `%` on operands of `type`, at least one of which is not constant. */
export function arithmetic(
  run: Evaluation,
  operator: string,
  left: Operand,
  right: Operand,
  type: ScalarType,
  node: Expression,
): Scalar {
  const a = left.value;
  const b = right.value;
  const constantFirst = b.known === undefined;
  const by = constantFirst ? a : b;
  if (by.known !== undefined && operator !== '**') {
    const result = withConstant(run, operator, constantFirst ? right : left, by, constantFirst, type, node);
    if (result) return result;
  }
  const integer = type.kind !== 'float';
  const sum =
    operator === '+' && integer && (startsAboveZero(a) || startsAboveZero(b))
      ? combine(run, left, right, false, node)
      : undefined;
  const result =
    sum ?? unknown(type, node, a.size === 1 ? b.size : b.size === 1 ? a.size : Math.max(a.size, b.size));
  if (operator === '+' || operator === '-') {
    if (a.slice && operator === '-') a.slice.adjusted = true;
    if (operator === '+') checkSumPlaces(run, a, b, result);
  } else if (integer && operator === '*' && (by.known !== undefined || a.traits.hashed || b.traits.hashed)) {
    result.with({ hashed: true });
    for (const { word } of [a, b]) if (word) word.spent = true;
  }
  return result;
}
