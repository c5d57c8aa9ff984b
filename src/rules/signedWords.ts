import { bitLength, stretchesOf } from '../codec/bits';
import type { Facts } from '../infer/facts';
import { isMixed } from '../infer/mixing';
import { completed, inputsGiving, isAvoided, type Inputs } from '../infer/witness';
import { replay } from '../run/compute';
import type { Term } from '../run/terms';
import { I32 } from '../syntax/scalarType';
import type { Repair, Report } from './rule';
import { bracketed, hexWord, operandText, operatorText, quoted, replacing, reportAt } from './text';

// What shows that a script's word can be negative, with the example and the repair for any use of it.

export const SIGN_BIT = 1n << 31n;
/** Words that are tried for a negative result. Their bytes differ, so that an example is easy to follow. */
const SAMPLES = [
  0xc81e3cffn,
  0xff000000n,
  0x9e3779b9n,
  0x2545f491n,
  0x7f4a7c15n,
  0xd6e8feb8n,
  0x6659fd93n,
  1n,
];

/** A signed result, and the operation that takes it for unsigned. */
export interface Use {
  readonly facts: Facts;
  readonly user: Term;
  /** The result as the user is given it, and as the source spells it. */
  readonly operand: Term;
  readonly value: Term;
  /** Where the routine's own text has it, which is a call's argument if the user is in the callee. */
  readonly shown: Term;
}

/** A run on which the result is negative. */
interface Run {
  readonly inputs: Inputs;
  readonly signed: bigint;
  readonly unsigned: bigint;
}

/** The width of the top field that `>>` brings down with its sign, or 0. */
export function signedFieldWidth({ facts, value }: Use): number {
  const { term, data, sign, shift } = facts.windowOf(value);
  return term?.op === 'shiftRight' && sign < 0n && shift > 0 && data & 1n ? bitLength(data) : 0;
}

/** The lowest bit of a field that is masked at the top of its word and left there, or 0. */
export function fieldInPlace({ facts, value }: Use): number {
  const { term, data, shift } = facts.windowOf(value);
  return term?.op === 'and' && shift === 0 && data & SIGN_BIT ? stretchesOf(data)[0].offset : 0;
}

/** The code itself puts something in bit 31, as opposed to passing on a value that may well be small. */
export function setsTopBit(use: Use): boolean {
  const { facts, value } = use;
  if (facts.graph.boundsOf(value).bits!.ones < 0n) return value.plain.op !== 'not';
  if (signedFieldWidth(use) === 8 || fieldInPlace(use) >= 16) return true;
  const pieces = facts.shapeOf(value)?.pieces ?? [];
  return pieces.some(({ data, proven }) => data & SIGN_BIT && (proven || stretchesOf(data)[0].offset >= 24));
}

function negativeRun(use: Use, wanted: readonly bigint[] = []): Run | undefined {
  const { facts, user, value } = use;
  for (const sample of [...wanted, ...SAMPLES]) {
    const inputs = isMixed(value) ? completed(value, [], sample) : inputsGiving(facts, value, sample);
    const signed = replay(value, inputs);
    if (typeof signed === 'bigint' && signed < 0n && !isAvoided(user, inputs))
      return { inputs, signed, unsigned: BigInt.asUintN(signedFieldWidth(use) || 32, signed) };
  }
  return undefined;
}

function repairsOf(use: Use, { inputs: given, unsigned }: Run): Repair[] {
  const { user, operand, shown } = use;
  const { site, plain } = shown;
  const observed = user.op === 'use' ? shown : user;
  const inputs = completed(observed, given);
  // An operand that is compared as it is has no type that could hold the unsigned value.
  const meant =
    user.op === 'use'
      ? unsigned
      : operand.type === I32
        ? 1n
        : replay(user, new Map([...inputs, [operand, unsigned]]));
  if (meant === undefined) return [];
  const examples = [{ inputs, observed, meant }];
  if (plain === shown && operatorText(site) === '>>')
    return [{ title: 'Shift with >>>', edits: [replacing(site.operator!, '>>>')], examples }];
  if (signedFieldWidth(use)) return [];
  const edit = replacing(bracketed(site), `(${operandText(site)} >>> 0)`);
  return [{ title: 'Make it unsigned with >>> 0', edits: [edit], examples }];
}

export function report(
  use: Use,
  consequence: (run: Run) => string,
  wanted?: readonly bigint[],
): Report | undefined {
  const run = negativeRun(use, wanted);
  return (
    run &&
    reportAt(
      use.shown,
      `Bit operators give a signed result, so ${quoted(use.shown.site)} is negative when bit 31 is set: ${consequence(run)}.`,
      () => repairsOf(use, run),
    )
  );
}

export function comesOut({ signed, unsigned }: Run): string {
  return `${hexWord(unsigned)} comes out as ${signed}`;
}
