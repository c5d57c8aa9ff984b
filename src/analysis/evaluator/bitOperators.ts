import { ANY, BIGINT, BOOL, I32, U32, U64 } from '../../syntax/scalarType';
import { ungroup, type Expression } from '../../syntax/tree';
import { checkDisjointAnd } from '../faults/emptyMask';
import { checkShiftCount } from '../faults/shifts';
import { checkConstantResult } from '../faults/wgsl';
import type { MaskFinding } from '../findings';
import { onesOf, possibleBits, runsOf } from '../values/bits';
import { isInteger, sharedSize, unknown, type Scalar } from '../values/value';
import { flip, select, shift, stirred } from './bitwise';
import { combine, type Operand } from './combine';
import { builtFrom, settle } from './constants';
import { commonType, concrete, convertOperand, promote } from './convert';
import type { Evaluation } from './evaluation';
import { foldIntegers, shiftCount } from './fold';
import { looksLikeMask, markMask, markUse, maskUse, place } from './roles';
import { operatorOf } from './slices';

export function evaluateShift(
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
  const { value } = convertOperand(run, left, type);
  const runtime = value.known === undefined || !!value.traits.runtime || !!count.traits.runtime;
  const up = operator === '<<';
  if (!isInteger(count)) {
    const result = unknown(type, node, sharedSize(value, count));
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
  if ((left.value.type === ANY && type === U64) || left.value.traits.retyped) result.with({ retyped: true });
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

function maskAction(operator: string): MaskFinding['action'] {
  return operator === '&' ? 'select' : operator === '|' ? 'set' : 'flip';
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
    markMask(run, mask.origin, maskUse(run, subject.value, subject.node, 0n, maskAction(operator)));
  }
  if (operator === '&') {
    checkDisjointAnd(run, a, b, node);
    return unknown(a.type, node, sharedSize(a, b)).with({ input: a });
  }
  const quantised = [a, b].every((value) => runsOf(value).every(({ source }) => source.linear?.rounded));
  const disjoint = quantised || !(possibleBits(a) & possibleBits(b));
  const word = operator === '|' || disjoint ? combine(run, left, right, operator === '|', node) : undefined;
  if (word) return word;
  for (const { word } of [a, b]) if (word) word.spent = true;
  return stirred(a, b, possibleBits(a) | possibleBits(b), node).with({ hashed: operator === '^' });
}

export function evaluateBitwise(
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
  // Beside a value of unknown type, a small integer still widens to a word.
  const [left, right] = [first, second].map((operand) =>
    convertOperand(run, operand, type === ANY && operand.value.type.width < 32 ? I32 : type),
  );
  const side = maskSide(left, right);
  if (!side) return withoutConstant(run, operator, left, right, node);
  const subject = side === left ? right : left;
  const mask = side.value;
  const bits = BigInt.asUintN(type.width, mask.known as bigint);
  const folds = isInteger(subject.value);
  const noisy = operator === '^' && !looksLikeMask(bits);
  const use = maskUse(run, subject.value, subject.node, bits, maskAction(operator));
  if (noisy) markUse(run, mask, 'mixed in by XOR');
  else if (bits && (!folds || operator === '&' || subject.value.traits.runtime))
    markMask(run, mask.origin, use);

  // The other operand may be an error, which a result of 0 would hide.
  if (!bits && !folds && operator === '&') return unknown(type, node, subject.value.size);
  let result: Scalar;
  if (operator === '&') {
    result = select(run, subject.value, subject.node, bits, node);
    use.outcome.slice = result.slice;
    if (result.slice) result.slice.maskName = mask.origin?.on === 'name' ? mask.origin.names[0] : undefined;
  } else if (folds) result = unknown(type, node).with({ base: left.value });
  else if (!bits) return subject.value;
  else if (operator === '^') result = flip(subject.value, mask, node).with(noisy ? { hashed: true } : {});
  else result = combine(run, left, right, true, node) ?? unknown(type, node);
  result.with({
    lastMask: use,
    flag: operator === '|' && mask.origin?.on === 'name' ? mask.origin.names[0] : undefined,
  });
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
