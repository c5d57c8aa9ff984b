import { lowBits, stretchesOf } from '../codec/bits';
import { clashesOf, inputsWith, wordWith, type Clash } from '../infer/clashes';
import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { asType } from '../run/compute';
import type { Term } from '../run/terms';
import { textOf } from '../syntax/source';
import { maskText, nameOf, reportFor } from './lanes';
import type { Check, Report, TextEdit } from './rule';
import { bracketed, hexWord, operandText, operatorText, replacing, spelled } from './text';

/** The lane before the shift that places it, where that shift is written in the operand itself. */
function laneIn(operand: Term): Term {
  const term = spelled(operand);
  return term.op === 'shiftLeft' && operatorText(term.site) === '<<' ? spelled(term.args[0]) : term;
}

function masking({ shapeOf }: Facts, lane: Term, join: Term, width: number): TextEdit | undefined {
  const position = -(shapeOf(lane)?.pieces.at(0)?.shift ?? 0);
  const masked = `(${operandText(lane.site)} & ${maskText(lowBits(width) << BigInt(position), lane)})`;
  if (operatorText(join.site) !== '|=' || lane !== spelled(join.args[0]))
    return replacing(bracketed(lane.site), masked);
  // In `w |= x << 8` the lane is the target itself, which must be safe to write twice.
  const target = textOf(lane.site);
  return /\+\+|--|[(=]/.test(target)
    ? undefined
    : replacing(join.site, `${target} = ${masked} | ${operandText(spelled(join.args[1]).site)}`);
}

function checkLane(facts: Facts, clash: Clash): Report[] {
  if (clash.kind !== 'sign') return [];
  const { word, lower, room } = clash;
  const { operand, join, offset, name } = lower;
  const [flooded, empty] = [-1n, 0n].map((value) => wordWith(word, lower, value));
  if (flooded === undefined || empty === undefined || !operand || !join) return [];
  const constant = stretchesOf(word.ones).find((bits) => bits.offset > offset);
  const { min } = facts.graph.boundsOf(lower.word);
  const below = (constant?.offset ?? Infinity) - offset;
  const width = below < room && -min <= 2 ** (below - 1) ? below : room;
  const meant = empty | (lowBits(width) << BigInt(offset));
  if (flooded === meant) return [];
  const lane = laneIn(operand);
  const message = `${nameOf(name, lower.word)} can be negative, and its sign bits flood the lanes above it: −1 gives ${hexWord(flooded, word.width)} where ${hexWord(meant, word.width)} was meant.`;
  return [
    reportFor(lane, message, () => {
      const edit = isOwn(lane) && isOwn(join) && masking(facts, lane, join, width);
      // The other lanes must survive the mask.
      const examples = [0n, 1n].map((rest) => ({
        inputs: inputsWith(word, lower, -1n, rest),
        observed: word.term,
        meant: asType((wordWith(word, lower, 0n, rest) ?? 0n) | meant, word.term.type)!,
      }));
      return edit ? [{ title: 'Mask the lane', edits: [edit], examples }] : [];
    }),
  ];
}

export const unmaskedSignedLane: Check = (facts) =>
  clashesOf(facts).flatMap((clash) => checkLane(facts, clash));
