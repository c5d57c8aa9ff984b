import type { Scalar } from '../program/operations';
import { asType, replay, replayer } from '../run/compute';
import type { Term } from '../run/terms';
import type { Facts } from './facts';
import { wordWidth } from './windows';

// Inputs that show what some code does.

export type Inputs = ReadonlyMap<Term, Scalar>;

/** Stops the search for inputs that have no value yet. */
const MOST_SEARCHED = 2000;

/** `inputs`, and `rest` for every other unknown that a term depends on. */
export function completed(term: Term, inputs: Iterable<readonly [Term, Scalar]>, rest: bigint = 0n): Inputs {
  const all = new Map(inputs);
  const found = new Set([term]);
  for (const each of found) {
    if (all.has(each) || each.value !== undefined || found.size > MOST_SEARCHED) continue;
    if (each.op === 'input') all.set(each, asType(rest, each.type)!);
    for (const operand of each.args) found.add(operand);
  }
  return all;
}

/** A term's value when some others are set, and the remaining unknowns are 0. */
export function tryOut(term: Term, inputs: Iterable<readonly [Term, Scalar]>): Scalar | undefined {
  return replay(term, completed(term, inputs));
}

/** The inputs that bring a word as near to `bits` as its shifts and masks allow. */
export function inputsGiving({ shapeOf }: Facts, word: Term, bits: bigint): Inputs {
  const inputs = new Map<Term, bigint>();
  for (const { word: source, data, shift } of shapeOf(word)?.pieces ?? []) {
    const share = BigInt.asUintN(wordWidth(source.type), (bits & data) << BigInt(shift));
    inputs.set(source.plain, (inputs.get(source.plain) ?? 0n) | share);
  }
  return completed(word, inputs, bits);
}

/** With these inputs, a test on the way to a term leads elsewhere. */
export function isAvoided({ guard }: Term, inputs: Inputs): boolean {
  const valueOf = replayer((term) => inputs.get(term));
  for (let each = guard; each; each = each.outer) {
    const answer = valueOf(each.test);
    if (answer !== undefined && Boolean(answer) !== each.holds) return true;
  }
  return false;
}
