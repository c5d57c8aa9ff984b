import { lowBits, stretchesOf } from '../codec/bits';
import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { consumersOf, unconverted } from '../infer/provenance';
import { wordAndMask, wordWidth } from '../infer/windows';
import { completed } from '../infer/witness';
import type { Scalar } from '../program/operations';
import { asType, replay } from '../run/compute';
import type { Term } from '../run/terms';
import { onEveryPass } from './everyPass';
import { bare, integerOf, type Reading } from './grouping';
import { addThenMask, maskThenAdd } from './maskPrecedence';
import type { Check, Report } from './rule';
import { bracketed, hexWord, operatorText, quoted, reportAt, spelled, wrapping } from './text';

/** No field that is worth shifting past is narrower, unless a mask shows its width. */
const NARROWEST_FIELD = 8n;

function report(term: Term, { inputs: set, meant, message, group }: Reading): Report | undefined {
  const inputs = completed(
    term,
    set.map(([operand, value]): [Term, Scalar] => [spelled(operand).plain, value]),
  );
  const given = replay(term, inputs);
  if (Number(given) === Number(meant)) return undefined;
  return reportAt(term, message(`${given ?? 'no defined result'}`), () => {
    if (!group) return [];
    const [first, last] = group.map((operand) => bracketed(spelled(operand).site));
    const edits = wrapping({ start: first.start, end: last.end }, '(', ')');
    return [{ title: 'Add brackets', edits, examples: [{ inputs, observed: term, meant }] }];
  });
}

/** `w & 0xF00 >> 8`: the count is exactly the one that would have brought the masked field down. */
function maskThenShift(term: Term): Reading | undefined {
  const [word, right] = term.args;
  const shift = bare(right, /^>>>?$/);
  const [mask, count] = shift?.args.map(integerOf) ?? [];
  if (!mask || mask < 0n || !count || word.value !== undefined) return undefined;
  // `w & 0xFFFFFFFF >> 8` builds a mask of the low bits.
  if (BigInt(stretchesOf(mask)[0].offset) !== count) return undefined;
  const meant = (asType(mask, shift!.type) as bigint) >> count;
  return {
    inputs: [[word, mask]],
    meant,
    message: (given) =>
      `The shift applies to the mask before the & does, so ${hexWord(mask, wordWidth(term.type))} gives ${given} where ${meant} was meant.`,
    group: [word, shift!.args[0]],
  };
}

/** Whether a value that is added to a shift's count looks like another field, and not like more of a count. */
function isField({ graph }: Facts, term: Term, added: Term, count: bigint): boolean {
  const value = unconverted(added);
  const { max } = graph.boundsOf(value);
  if (Number(count) + max < wordWidth(term.type)) return false;
  if (max === Number(lowBits(Number(count)))) return true;
  const isCount = (user: Term): boolean => user.op.startsWith('shift') && unconverted(user.args[1]) === value;
  const isCompared = ({ type, args }: Term): boolean =>
    type.kind === 'bool' &&
    args.some((arg) => Number(arg.value) > 0 && Number(arg.value) <= wordWidth(term.type));
  const counts = consumersOf(graph, value).some((user) => isCount(user) || isCompared(user));
  return (
    count >= NARROWEST_FIELD &&
    !counts &&
    (value.op === 'input' || value.op === 'decode' || value.op === 'encode')
  );
}

/** `hi << 16 + lo`. */
function shiftThenAdd(facts: Facts, term: Term): Reading | undefined {
  const [word, right] = term.args;
  const addends: Term[] = [];
  let first = right;
  for (let sum = bare(first, /^\+$/); sum; sum = bare(first, /^\+$/)) {
    addends.unshift(sum.args[1]);
    first = sum.args[0];
  }
  const [added, ...others] = addends;
  const count = added && integerOf(first);
  if (!count || count < 0n || count >= wordWidth(term.type)) return undefined;
  if (word.value !== undefined || added.value !== undefined || !isField(facts, term, added, count))
    return undefined;
  const meant = (1n << count) + 2n;
  const chained =
    bare(word, /^(?:<<|\+)$/) ??
    consumersOf(facts.graph, term).find(
      (user) => user.op === 'shiftLeft' && bare(user.args[0], /^<<$/) === term,
    );
  return {
    inputs: [[word, 1n], ...others.map((other) => [other, 0n] as const), [added, 2n]],
    meant,
    message: (given) =>
      `The + binds first and adds ${quoted(spelled(added).site)} to the shift count: 1 << ${count} + 2 gives ${given} where ${meant} was meant.`,
    group: chained ? undefined : [word, first],
  };
}

/** `(lo & 0xFF) + (hi & 0xFF) << 8`: two fields as wide as the count are added before the shift. */
function addThenShift(term: Term): Reading | undefined {
  const sum = bare(term.args[0], /^\+$/);
  const count = integerOf(term.args[1]);
  if (!sum || !count || count < 0n || count >= wordWidth(term.type)) return undefined;
  const fillsCount = (side: Term): boolean => {
    const masked = spelled(side);
    return (
      masked.op === 'and' &&
      masked.value === undefined &&
      wordAndMask(masked)?.[1].value === lowBits(Number(count))
    );
  };
  if (count < 2n || !sum.args.every(fillsCount)) return undefined;
  const [low, high] = sum.args;
  const meant = 1n + (2n << count);
  return {
    inputs: [
      [low, 1n],
      [high, 2n],
    ],
    meant,
    message: (given) =>
      `The + binds first, so both fields are shifted: 1 and 2 give ${given} where ${meant} was meant.`,
    group: [high, term.args[1]],
  };
}

function concerns(term: Term): boolean {
  const { op, type, site } = term;
  return (
    (op === 'and' || op === 'shiftLeft') &&
    type.kind === 'int' &&
    isOwn(term) &&
    /^(?:&|<<)$/.test(operatorText(site) ?? '')
  );
}

export const shiftPrecedence: Check = (facts) =>
  onEveryPass(facts.graph, concerns, (term) => {
    const reading =
      term.op === 'and'
        ? (maskThenShift(term) ?? addThenMask(facts, term) ?? maskThenAdd(term))
        : (addThenShift(term) ?? shiftThenAdd(facts, term));
    return reading && report(term, reading);
  });
