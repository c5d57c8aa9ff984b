import { intType } from '../../syntax/scalarType';
import type { CallNode } from '../../syntax/tree';
import { endOf, lowBits, rangeBits } from '../values/bits';
import { constant, isInteger, unknown, type Scalar } from '../values/value';
import { select, shift } from './bitwise';
import { combine } from './combine';
import { concrete, convert } from './convert';
import type { Evaluation } from './evaluation';
import { markMask, maskUse, place } from './roles';

/** `bitfieldExtract`, or with `insert` `bitfieldInsert`. */
export function bitField(
  run: Evaluation,
  word: Scalar,
  insert: Scalar | undefined,
  offset: Scalar,
  count: Scalar,
  node: CallNode,
): Scalar {
  word = convert(run, word, concrete(word.type), node);
  const { type } = word;
  if (
    !isInteger(offset) ||
    !isInteger(count) ||
    offset.min < 0 ||
    count.min < 1 ||
    offset.min + count.min > type.width ||
    type.kind === 'float'
  )
    return unknown(type, node, word.size);
  const bits = rangeBits({ offset: offset.min, width: count.min });
  const [subject] = node.args;
  const use = maskUse(run, word, subject, bits, insert ? 'set' : 'select');
  const named = constant(bits, intType(type.width, false), node);
  place(run, named, node.callee, 'operator').bitwise = true;
  for (const { origin } of [named, offset, count])
    markMask(run, origin, { ...use, bits: bits << BigInt(use.shift) });
  if (insert) {
    const field = shift(
      run,
      select(run, convert(run, insert, type, node), node.args[1], lowBits(count.min), node),
      node.args[1],
      offset.min,
      node,
    );
    const kept = select(run, word, subject, ~bits, node);
    if (kept.slice) kept.slice.spent = true;
    const result = combine(
      run,
      { value: kept, node: subject },
      { value: field, node: node.args[1] },
      true,
      node,
    );
    // The new field overwrites the top of an earlier one.
    const lower = word.runs?.find(
      (piece) =>
        !piece.open &&
        piece.from === 0 &&
        piece.offset < offset.min &&
        endOf(piece) > offset.min &&
        endOf(piece) < offset.min + count.min,
    );
    const upper = field.runs?.at(0);
    if (result?.word && lower && upper && run.general)
      result.word.clashes = [
        ...result.word.clashes,
        { kind: 'overlap', node, lower, upper: { ...upper, node } },
      ];
    return result ?? unknown(type, node);
  }
  const result = shift(
    run,
    shift(run, word, subject, type.width - offset.min - count.min, node),
    subject,
    count.min - type.width,
    node,
  );
  use.outcome.slice = result.slice;
  return result;
}
