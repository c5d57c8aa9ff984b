import { bitLength, fullScaleWidth, stretchesOf } from '../codec/bits';
import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { linearStep, scaleOf } from '../infer/linear';
import { isMixed } from '../infer/mixing';
import { consumersOf, isCutFromNumber } from '../infer/provenance';
import { completed, inputsGiving, isAvoided, type Inputs } from '../infer/witness';
import { replay } from '../run/compute';
import type { Term } from '../run/terms';
import { I32, U32 } from '../syntax/scalarType';
import type { Check, Repair, Report } from './rule';
import {
  bracketed,
  hexWord,
  isReachable,
  operandText,
  operatorText,
  quoted,
  replacing,
  reportAt,
  rounded,
  spelled,
} from './text';

const SIGN_BIT = 1n << 31n;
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
const BIT_OPERATORS = new Set<Term['op']>(['and', 'or', 'xor', 'not', 'shiftLeft', 'shiftRight', 'multiply']);
const RELATIONS = new Set<Term['op']>(['less', 'lessOrEqual', 'greater', 'greaterOrEqual']);

/** A signed result, and the operation that takes it for unsigned. */
interface Use {
  readonly facts: Facts;
  readonly user: Term;
  /** The result as the user is given it, and as the source spells it. */
  readonly operand: Term;
  readonly value: Term;
}

/** A run on which the result is negative. */
interface Run {
  readonly inputs: Inputs;
  readonly signed: bigint;
  readonly unsigned: bigint;
}

/** The width of the top field that `>>` brings down with its sign, or 0. */
function signedFieldWidth({ facts, value }: Use): number {
  const { term, data, sign, shift } = facts.windowOf(value);
  return term?.op === 'shiftRight' && sign < 0n && shift > 0 && data & 1n ? bitLength(data) : 0;
}

/** The lowest bit of a field that is masked at the top of its word and left there, or 0. */
function fieldInPlace({ facts, value }: Use): number {
  const { term, data, shift } = facts.windowOf(value);
  return term?.op === 'and' && shift === 0 && data & SIGN_BIT ? stretchesOf(data)[0].offset : 0;
}

/** The code itself puts something in bit 31, as opposed to passing on a value that may well be small. */
function setsTopBit(use: Use): boolean {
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
  const { user, operand, value } = use;
  const { site, plain } = value;
  const observed = user.op === 'use' ? value : user;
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
  if (plain === value && operatorText(site) === '>>')
    return [{ title: 'Shift with >>>', edits: [replacing(site.operator!, '>>>')], examples }];
  if (signedFieldWidth(use)) return [];
  const edit = replacing(bracketed(site), `(${operandText(site)} >>> 0)`);
  return [{ title: 'Make it unsigned with >>> 0', edits: [edit], examples }];
}

function report(use: Use, consequence: (run: Run) => string, wanted?: readonly bigint[]): Report | undefined {
  const run = negativeRun(use, wanted);
  return (
    run &&
    reportAt(
      use.value,
      `Bit operators give a signed result, so ${quoted(use.value.site)} is negative when bit 31 is set: ${consequence(run)}.`,
      () => repairsOf(use, run),
    )
  );
}

function comesOut({ signed, unsigned }: Run): string {
  return `${hexWord(unsigned)} comes out as ${signed}`;
}

function checkComparison(use: Use): Report | undefined {
  const { facts, user, operand, value } = use;
  const other = spelled(user.args[user.args[0] === operand ? 1 : 0]);
  const equality = !RELATIONS.has(user.op);
  const known = Number(other.value);
  if (Number.isInteger(known) && known >= 2 ** 31 && known < 2 ** 32) {
    // `n | 0` only drops a fraction, and may be checked against any limit.
    if (!equality && !setsTopBit(use) && facts.windowOf(value).word.plain !== value.plain) return undefined;
    const relation = equality ? 'which does not equal' : 'which is below';
    return report(use, (run) => `${comesOut(run)}, ${relation} ${known}`, [BigInt(known)]);
  }
  if (Number.isInteger(known) && known >= 128 && known <= 255 && signedFieldWidth(use) === 8)
    return report(use, ({ signed, unsigned }) => `a top byte of ${unsigned} comes out as ${signed}`, [
      BigInt(known),
    ]);
  if (equality && other.type === U32 && facts.graph.boundsOf(other).max >= 2 ** 31 && setsTopBit(use))
    return report(use, (run) => `${comesOut(run)}, and the unsigned side holds ${run.unsigned}`);
  const aboveZero = known === 0 && user.op === (user.args[0] === operand ? 'greater' : 'less');
  return aboveZero && fieldInPlace(use) >= 16
    ? report(use, (run) => `${comesOut(run)}, which is not above 0`, [SIGN_BIT])
    : undefined;
}

function checkQuotient(use: Use): Report | undefined {
  const { facts, user, operand, value } = use;
  const step = linearStep(user);
  if (step?.operand !== operand) return undefined;
  const by = 1 / scaleOf(step);

  // Adding to the quotient next, or taking its magnitude, shows that its sign was expected.
  const wholeWord =
    Math.abs(by - 2 ** 32) < 1.5 &&
    (isMixed(value) || setsTopBit(use)) &&
    !consumersOf(facts.graph, user).some(({ op }) => op === 'add' || op === 'abs');
  const topField = signedFieldWidth(use) > 1 && fullScaleWidth(by) === signedFieldWidth(use);
  const inPlace = fieldInPlace(use) >= 16 && by >= 2 ** fieldInPlace(use) && by !== 2 ** 31;
  if (!wholeWord && !topField && !inPlace) return undefined;
  return report(use, ({ inputs, unsigned }) => {
    const [given, meant] = [inputs, new Map([[operand, unsigned]])].map((each) =>
      rounded(Number(replay(user, each))),
    );
    return `dividing ${hexWord(unsigned, signedFieldWidth(use) || 32)} this way gives ${given}, where ${meant} was meant`;
  });
}

function checkPassed(use: Use): Report | undefined {
  const { facts, user, value } = use;
  const { name = '', fellows } = user.label!;
  if (!setsTopBit(use)) return undefined;
  const radix = Number(fellows?.at(0)?.value);
  if (name === 'toString' && (radix === 16 || radix === 2))
    return report(
      use,
      ({ signed, unsigned }) =>
        `it prints ${signed.toString(radix)} where ${unsigned.toString(radix)} was meant`,
    );
  if (/^writeU[Ii]nt32/.test(name))
    return report(use, (run) => `${comesOut(run)}, which a Buffer refuses to write as unsigned`);
  if (name !== 'BigInt' || !facts.shapeOf(value)?.joins.length) return undefined;
  const cutAgain = facts.graph
    .usersOf(value)
    .some(
      (big) =>
        big.type.abstract && facts.graph.usersOf(big).some(({ op }) => op === 'and' || op === 'convert'),
    );
  return cutAgain
    ? undefined
    : report(
        use,
        ({ signed, unsigned }) => `${hexWord(unsigned)} becomes ${signed}n where ${unsigned}n was meant`,
      );
}

function checkerOf({ op, label, type }: Term): ((use: Use) => Report | undefined) | undefined {
  if (op === 'use') return label!.how === 'passed' ? checkPassed : undefined;
  if (op === 'divide' || op === 'multiply') return type.kind === 'float' ? checkQuotient : undefined;
  return op === 'equal' || op === 'notEqual' || RELATIONS.has(op) ? checkComparison : undefined;
}

export const signedJsResult: Check = (facts) =>
  facts.trace.terms.flatMap((user) => {
    const check = checkerOf(user);
    if (!check || !isOwn(user) || !isReachable(user)) return [];
    return user.args.flatMap((operand) => {
      const value = spelled(operand);
      const signed =
        value.type === I32 &&
        BIT_OPERATORS.has(value.plain.op) &&
        facts.graph.boundsOf(value).min < 0 &&
        isCutFromNumber(value);
      return (signed && check({ facts, user, operand, value })) || [];
    });
  });
