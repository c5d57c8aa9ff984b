import { componentNames, decode } from '../../codec/decode';
import type { Field, Layout } from '../../codec/layout';
import { DOUBLE, FLOAT, I32, intType, U32, type ScalarType } from '../../syntax/scalarType';
import { checkSwappedWords } from '../faults/constants';
import { checkEmptyLowBits } from '../faults/emptyMask';
import { noteFormatRead } from '../faults/formats';
import { checkFiniteConstant } from '../faults/wgsl';
import { checkWordAsFloat } from '../faults/wordInFloat';
import { dataRuns, endOf, maskRuns, shiftRuns } from '../values/bits';
import { vectorOf } from '../values/parts';
import { constant, isInteger, unknown, type Scalar, type Value } from '../values/value';
import { noteCellRead } from './cells';
import { convert } from './convert';
import type { Evaluation } from './evaluation';
import { layoutNamed, noteCall, type Packer } from './packing';
import { markRead, place, windowOf } from './roles';
import { noteSiblings, noteSlice } from './slices';

function componentType(field: Field | undefined, layout: Layout): ScalarType {
  if (!layout.step && (field?.kind === 'uint' || field?.kind === 'sint'))
    return field.kind === 'uint' ? U32 : I32;
  return field?.width === 64 ? DOUBLE : FLOAT;
}

/** A field that a built-in reads from a word which was shifted, or which is wider than it reads, is a slice. */
function sliceField(
  run: Evaluation,
  word: Scalar,
  field: Field,
  lane: Scalar,
  { node, layout }: Packer,
): void {
  const argument = node.kind === 'call' ? node.args[0] : node;
  const byHand = word.window !== undefined || layout.width < word.type.width;
  if (!byHand && lane.type.kind !== 'int') return;
  const window = shiftRuns(maskRuns(windowOf(run, word, argument), [field], 65), -field.offset, 64);
  const [piece] = dataRuns(window);
  if (!piece) return;
  // An unsigned small float is the top of a half without its sign.
  const small =
    field.kind === 'float' &&
    field.width === 16 &&
    endOf(piece) === 15 &&
    (piece.width === 10 || piece.width === 11);
  if (piece.width !== field.width && !small) return void lane.with({ input: word });
  lane.window = [{ ...piece, offset: 0, open: false }];
  if (word.slice) word.slice.spent = true;
  const slice = noteSlice(run, lane, unknown(word.type, node), node, word.slice?.shifted ?? piece.from > 0);
  lane.window = undefined;
  if (!slice) return;
  slice.builtin = !byHand;
  slice.signed = field.kind === 'sint';
  if (lane.type.kind !== 'int') slice.field = small ? layoutNamed(`x:ufloat${piece.width}`).fields[0] : field;
  if (word.traits.lastMask) word.traits.lastMask.outcome.slice = slice;
}

export function decodeWord(run: Evaluation, packer: Packer, given: Scalar): Value {
  const { layout, evidence, node } = packer;
  const word =
    given.type.abstract || given.type.kind === 'bool'
      ? convert(
          run,
          given,
          run.language === 'script' && given.min < 0 ? I32 : intType(Math.max(32, layout.width), false),
          node,
        )
      : given;
  if (word.type.kind === 'float') return unknown(FLOAT, node, 0);
  if (layout.width < word.type.width) checkEmptyLowBits(run, word, layout.width, node);
  markRead(run, word, { layout, evidence });
  noteCellRead(run, word, { layout, evidence });
  const mask = word.traits.lastMask;
  if (mask && !mask.shift && layout.width === word.type.width) mask.outcome.layout ??= layout;
  const values = isInteger(word) ? decode(layout, BigInt.asUintN(layout.width, word.known)) : undefined;
  noteCall(run, packer, 'decode', values && Object.assign(word.copy(), { origin: undefined }), {});
  if (values) checkFiniteConstant(run, packer, word, values);
  else if (layout.id === 'float32') checkWordAsFloat(run, word, node);
  const doubt = noteFormatRead(run, word, layout, node);
  const items = componentNames(layout).map((_, index) => {
    const field = layout.step ? undefined : layout.fields[index];
    const type = componentType(field, layout);
    const lane = values
      ? constant(type.kind === 'int' ? BigInt(values[index]) : values[index], type, node)
      : unknown(type, node, layout.fields.length === 1 ? word.size : 1);
    if (field) sliceField(run, word, field, lane, packer);
    if (values) place(run, lane.with({ runtime: word.traits.runtime }), node, 'join').bitwise = true;
    return lane;
  });
  return items.length === 1 ? items[0] : noteSiblings(run, { ...vectorOf(items), doubt }, node);
}

export function decodeDouble(run: Evaluation, packer: Packer, low: Scalar, high: Scalar): Scalar {
  const { layout, evidence, node } = packer;
  const word =
    isInteger(low) && isInteger(high)
      ? (BigInt.asUintN(32, high.known) << 32n) | BigInt.asUintN(32, low.known)
      : undefined;
  checkSwappedWords(run, low, high, word, node);
  noteCall(
    run,
    packer,
    'decode',
    word === undefined ? undefined : constant(word, intType(64, false), node),
    {},
  );
  if (word === undefined) return unknown(DOUBLE, node);
  markRead(run, low, { layout, evidence, word, half: 'low' });
  markRead(run, high, { layout, evidence, word, half: 'high' });
  const result = constant(decode(layout, word)[0], DOUBLE, node);
  place(run, result, node, 'join').bitwise = true;
  return result;
}
