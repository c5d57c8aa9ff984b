import {
  ABSTRACT_FLOAT,
  ANY,
  fits,
  FLOAT,
  I32,
  U32,
  U64,
  wrap,
  type ScalarType,
} from '../../syntax/scalarType';
import type { Expression } from '../../syntax/tree';
import { checkHalfRange } from '../faults/constants';
import { checkEmptyLowBits } from '../faults/emptyMask';
import { checkAbstractFits, checkFiniteResult } from '../faults/wgsl';
import { doubtWordAsNumber } from '../faults/wordInFloat';
import { checkCastScale } from '../faults/words';
import { extendSign, onesOf, runOf, runsOf, setBits, shiftRuns } from '../values/bits';
import { constant, unknown, type Linear, type Scalar, type Value } from '../values/value';
import type { Operand } from './combine';
import type { Evaluation } from './evaluation';
import { roundTo } from './fold';
import { markUse, windowOf } from './roles';
import { noteSlice } from './slices';

/** The same scaling, now rounded to an integer. Adding a half first turns truncation into rounding. */
export function roundedLinear(value: Scalar, mode: NonNullable<Linear['rounded']>): Linear {
  const linear = value.linear ?? { of: value, scale: 1, bias: 0 };
  if (linear.rounded) return linear;
  const halfUp = mode === 'down' && linear.halfAdded;
  return {
    ...linear,
    bias: linear.bias - (halfUp ? 0.5 : 0),
    halfAdded: false,
    rounded: halfUp ? 'halfUp' : mode,
  };
}

function truncate(value: Scalar, type: ScalarType, node: Expression, wraps: boolean): Scalar {
  if (typeof value.known === 'number') {
    const whole = Number.isFinite(value.known) ? BigInt(Math.trunc(value.known)) : wraps ? 0n : undefined;
    if (whole === undefined || !(wraps || fits(whole, type))) return unknown(type, node);
    return constant(wrap(whole, type), type, node).with({ runtime: value.traits.runtime });
  }
  const result = unknown(type, node, value.size);
  result.linear = roundedLinear(value, 'down');
  if (value.min > -1 || type.signed || (value.min === -Infinity && value.max < Infinity)) {
    result.min = type.signed ? Math.trunc(value.min) + 0 : Math.max(0, Math.trunc(value.min));
    result.max = Math.trunc(value.max);
  }
  return result;
}

function operandNode(node: Expression): Expression {
  return node.kind === 'cast' ? node.operand : node.kind === 'call' ? (node.args.at(0) ?? node) : node;
}

/** A whole unsigned byte or short that becomes a float is a field too, as far as its scale is concerned. A script's byte may be 7-bit MIDI. */
function sliceWhole(run: Evaluation, value: Scalar, result: Scalar, node: Expression): void {
  const { width, signed } = value.type;
  if (
    value.slice ||
    value.runs ||
    value.known !== undefined ||
    signed ||
    width > 16 ||
    (run.language === 'script' && width === 8)
  )
    return;
  const piece = runOf(unknown(U32, node), width, false, node);
  result.window = [piece];
  const slice = noteSlice(run, result, piece.source, node, false);
  if (slice) slice.builtin = true;
  result.window = undefined;
}

function toFloat(run: Evaluation, value: Scalar, type: ScalarType, node: Expression): Scalar {
  if (type.width === 16 && run.language !== 'hlsl' && value.known !== undefined)
    checkHalfRange(run, value, node);
  const result = value.copy(node);
  result.type = type;
  if (value.known !== undefined) result.known = result.min = result.max = roundTo(Number(value.known), type);
  if (value.type === ABSTRACT_FLOAT && type === FLOAT && value.known !== undefined)
    checkFiniteResult(run, result, [value]);
  if (value.type.kind === 'float') return result;
  result.runs = result.window = result.word = undefined;
  result.ones = 0n;
  if (value.slice?.latest === value) value.slice.latest = result;
  if (value.type.kind === 'any' && !value.runs) return result;
  sliceWhole(run, value, result, node);
  markUse(run, value, 'converted to a float');
  result.origin = undefined;
  result.identity = result;
  result.linear ??= { of: value, scale: 1, bias: 0 };
  const doubt = type === FLOAT ? doubtWordAsNumber(run, value, node) : undefined;
  return result.with({ packed: undefined, doubt });
}

function resize(run: Evaluation, value: Scalar, type: ScalarType, node: Expression): Scalar {
  const from = value.type;
  const result = value.copy(node);
  result.type = type;
  const top = Math.min(from.width, type.width);
  const fit = (runs: ReturnType<typeof runsOf>): typeof runs => {
    if (type.width < from.width) return shiftRuns(runs, 0, type.width);
    return from.signed ? extendSign(runs, top, type.width) : runs;
  };
  if (typeof value.known === 'bigint') {
    if (!checkAbstractFits(run, value, type))
      return Object.assign(unknown(type, node), { origin: value.origin });
    result.known = wrap(value.known, type);
    result.min = result.max = Number(result.known);
    const sameBits =
      BigInt.asUintN(type.width, value.known) === value.known ||
      BigInt.asIntN(type.width, value.known) === value.known;
    if (!sameBits) result.origin = undefined;
  } else if (value.runs || from.width !== type.width || (value.min < 0 && value.min > -Infinity)) {
    const ones = from.signed ? BigInt.asIntN(from.width, onesOf(value)) : onesOf(value);
    result.min = -Infinity;
    result.max = Infinity;
    setBits(result, fit(runsOf(value)), BigInt.asUintN(type.width, ones));
    if (value.min >= 0 && value.max < 2 ** (type.width - 1)) {
      result.min = value.min;
      result.max = value.max;
    }
  }
  const narrows = type.width < from.width && !from.abstract;
  if (narrows) checkEmptyLowBits(run, value, type.width, node);
  if (value.window || narrows) result.window = fit(windowOf(run, value, operandNode(node)));
  if (value.slice?.latest === value) value.slice.latest = result;
  if (narrows && type.signed && value.slice?.width === type.width && !value.slice.offset)
    value.slice.signed = true;
  if (narrows && (value.slice?.width ?? Infinity) > type.width) {
    // A cast to a small type bounds the field as a mask would.
    if (type.width < 32) result.window = result.window?.map((piece) => ({ ...piece, open: false }));
    noteSlice(run, result, value, node, false);
  }
  return result;
}

/** A value of unknown type that is used as 64 bits had them all along. */
function widened(value: Scalar, type: ScalarType): Scalar {
  const key = `as ${type.signed} ${type.abstract}`;
  const parts = (value.parts ??= new Map<string, Value>());
  if (!parts.has(key)) {
    const wide = value.copy();
    parts.set(key, Object.assign(wide, { type, identity: wide }).with({ narrow: value.identity }));
  }
  return parts.get(key) as Scalar;
}

/** A numeric conversion, written or implied. */
export function convert(run: Evaluation, value: Scalar, type: ScalarType, node: Expression): Scalar {
  const from = value.type;
  if (from === type || type === ANY) return value;
  if (type.kind === 'float') return toFloat(run, value, type, node);
  if (type.kind === 'bool' || from.kind === 'bool') {
    if (value.known !== undefined)
      return constant(value.known ? 1n : 0n, type, node).with({ runtime: value.traits.runtime });
    const flag = unknown(type, node, value.size);
    flag.min = 0;
    flag.max = 1;
    flag.name = value.name;
    return flag;
  }
  if (
    from === ANY &&
    type.width > 32 &&
    !value.runs &&
    !value.window &&
    !value.linear &&
    value.known === undefined
  )
    return widened(value, type);
  const scaledAny = from === ANY && value.linear && !value.runs && !Number.isInteger(value.linear.scale);
  if (from.kind !== 'float' && !scaledAny) return resize(run, value, type, node);
  const code = truncate(value, type, node, run.language === 'script');
  checkCastScale(run, code, node);
  return code;
}

/** C's promotion of small integers. */
export function promote(run: Evaluation, type: ScalarType): ScalarType {
  const promotes =
    type.width < 32 && type.kind === 'int' && (run.language === 'cpp' || run.language === 'metal');
  return promotes || type.kind === 'bool' ? I32 : type;
}

/** The type that a WGSL abstract takes when nothing else decides. */
export function concrete(type: ScalarType): ScalarType {
  return !type.abstract ? type : type === ABSTRACT_FLOAT ? FLOAT : I32;
}

/** The type that a shader's binary operator works in. */
export function commonType(run: Evaluation, left: Scalar, right: Scalar): ScalarType {
  const a = promote(run, left.type);
  const b = promote(run, right.type);
  if (a === b) return a;
  if (a.kind === 'float' || b.kind === 'float') {
    if (a.kind !== b.kind)
      return a.kind === 'float' ? (b.abstract ? a : concrete(a)) : a.abstract ? b : concrete(b);
    return a.abstract || (!b.abstract && b.width > a.width) ? b : a;
  }
  if (a === ANY || b === ANY) {
    const other = a === ANY ? right : left;
    return (other.type.abstract ? other.max >= 2 ** 32 : other.type.width === 64) ? U64 : ANY;
  }
  if (a.abstract || b.abstract) return a.abstract ? b : a;
  return a.width !== b.width ? (a.width > b.width ? a : b) : a.signed ? b : a;
}

export function convertOperand(run: Evaluation, { value, node }: Operand, type: ScalarType): Operand {
  return { value: convert(run, value, type, node), node };
}
