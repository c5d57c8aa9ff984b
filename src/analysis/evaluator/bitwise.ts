import { BIGINT } from '../../syntax/scalarType';
import type { Expression } from '../../syntax/tree';
import { checkEmptyMask, checkEmptyShift } from '../faults/emptyMask';
import {
  bitLength,
  extendSign,
  lowBits,
  maskRuns,
  onesOf,
  possibleBits,
  runsOf,
  setBits,
  shiftRuns,
  stretchesOf,
} from '../values/bits';
import { isInteger, sharedSize, unknown, type Run, type Scalar } from '../values/value';
import type { Evaluation } from './evaluation';
import { windowOf } from './roles';
import { noteSlice } from './slices';

/** A new value of the operand's type, whose bits are about to be set. */
function resultOf(operand: Scalar, node: Expression): Scalar {
  const { runtime, hashed } = operand.traits;
  // A BigInt may have more bits than the 64 that are followed.
  const assumed =
    operand.traits.assumed || (operand.type === BIGINT && runsOf(operand).some(({ open }) => open));
  const result = unknown(operand.type, node, operand.size);
  return assumed || runtime || hashed ? result.with({ assumed, runtime, hashed }) : result;
}

/** `operand & mask`. */
export function select(
  run: Evaluation,
  operand: Scalar,
  operandNode: Expression,
  mask: bigint,
  node: Expression,
): Scalar {
  const { width } = operand.type;
  const bits = BigInt.asUintN(width, mask);
  const stretches = stretchesOf(bits);
  const result = setBits(
    resultOf(operand, node),
    maskRuns(runsOf(operand), stretches, width),
    onesOf(operand) & bits,
  );
  result.window = maskRuns(windowOf(run, operand, operandNode), stretches, width);
  checkEmptyMask(run, operand, bits, result, node);
  const word = operand.word;
  if (word) {
    word.clashes = word.clashes.filter(({ upper }) => (bits >> BigInt(upper.offset)) & 1n);
    if ((result.runs?.length ?? 0) > 1) result.word = word;
  }
  if (operand.traits.packed && (result.runs?.length ?? 0) > 1) result.with({ packed: operand.traits.packed });
  noteSlice(run, result, operand, node, false);
  return result;
}

/** Shifts up by `count`, or down if it is negative, extending the sign of a signed type. */
export function shift(
  run: Evaluation,
  operand: Scalar,
  operandNode: Expression,
  count: number,
  node: Expression,
): Scalar {
  const { width, signed, abstract } = operand.type;
  const move = (runs: readonly Run[]): readonly Run[] => {
    const moved = shiftRuns(runs, count, width);
    return signed && !abstract && count < 0 ? extendSign(moved, width + count, width) : moved;
  };
  const ones = signed ? BigInt.asIntN(width, onesOf(operand)) : onesOf(operand);
  const result = setBits(
    resultOf(operand, node),
    move(runsOf(operand)),
    BigInt.asUintN(width, ones << BigInt(count)),
  );
  result.window = move(windowOf(run, operand, operandNode));
  checkEmptyShift(run, operand, count, result, node);
  if (count < 0) noteSlice(run, result, operand, node, true);
  else if (count === 0) {
    result.word = operand.word;
    result.slice = operand.slice;
    result.linear = operand.linear;
    result.identity = operand.identity;
    result.traits = operand.traits;
    if (operand.slice?.latest === operand) operand.slice.latest = result;
  } else {
    if (operand.slice && !operand.slice.name) operand.slice.spent = true;
    result.word = operand.word;
  }
  return result;
}

/** A result whose bits are unrelated to its operands', and at most `possible`. */
export function stirred(left: Scalar, right: Scalar, possible: bigint, node: Expression): Scalar {
  const result = unknown(left.type, node, sharedSize(left, right));
  if (possible < lowBits(left.type.width - 1) && !left.traits.assumed && !right.traits.assumed) {
    const proven = [left, right].every(
      (operand) => isInteger(operand) || runsOf(operand).every((piece) => !piece.open),
    );
    result.min = 0;
    if (proven) result.max = 2 ** bitLength(Number(possible)) - 1;
  }
  return result;
}

/** `operand ^ bits`. */
export function flip(operand: Scalar, bits: Scalar, node: Expression): Scalar {
  const result = stirred(operand, bits, possibleBits(operand) | onesOf(bits), node);
  const topBit =
    operand.slice && !operand.slice.offset && bits.known === 1n << BigInt(operand.slice.width - 1);
  if (operand.slice) operand.slice.adjusted = true;
  const { half, packed, hashed } = operand.traits;
  return result.with({ half, packed, hashed, flipped: topBit ? operand : undefined });
}

/** `(field ^ top) - top`: the field again, with its sign extended. */
export function extendFlipped(field: Scalar, node: Expression): Scalar {
  const result = unknown(field.type, node, field.size);
  const slice = (result.slice = field.slice!);
  slice.signed = true;
  slice.latest = result;
  return result;
}
