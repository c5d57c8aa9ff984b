import { fullScaleWidth } from '../codec/bits';
import type { Facts } from '../infer/facts';
import { ancestorsOf, copyChain, isOwn } from '../infer/graph';
import { initialKeys, keyUseOf, lastName, rootOf } from '../infer/keys';
import { linearStep, scaleOf } from '../infer/linear';
import { isMixed } from '../infer/mixing';
import { consumersOf, isCutFromNumber, unconverted } from '../infer/provenance';
import { replay } from '../run/compute';
import type { Term } from '../run/terms';
import { BIGINT, I32, U32 } from '../syntax/scalarType';
import type { Check, Report, Surroundings } from './rule';
import {
  comesOut,
  fieldInPlace,
  report,
  setsTopBit,
  SIGN_BIT,
  signedFieldWidth,
  type Use,
} from './signedWords';
import { hexWord, isReachable, quoted, rounded, spelled } from './text';

const BIT_OPERATORS = new Set<Term['op']>(['and', 'or', 'xor', 'not', 'shiftLeft', 'shiftRight', 'multiply']);
const RELATIONS = new Set<Term['op']>(['less', 'lessOrEqual', 'greater', 'greaterOrEqual']);
const LENGTHS = /^(?:length|byteLength|size)$/;

/** The code compares it with 0 or less somewhere, and so expects it to be negative. */
function isKnownSigned({ facts, value }: Use): boolean {
  return consumersOf(facts.graph, value).some(
    ({ op, args }) =>
      op === 'abs' ||
      ((RELATIONS.has(op) || op === 'max') &&
        args.some((arg) => unconverted(arg) !== unconverted(value) && Number(arg.value) <= 0)),
  );
}

/** A word is tested for being large, as a length or a number of bytes is. A negative one is never large. */
function checkSize(use: Use, other: Term): Report | undefined {
  const limit = Number(other.value);
  const isLimit = limit > 1 || (other.value === undefined && LENGTHS.test(other.label?.name ?? ''));
  // A constant may be negative because it is a small negative number.
  const isPacked =
    use.value.value === undefined ||
    ancestorsOf(use.value).some(({ op, value }) => op === 'shiftLeft' || Number(value) >= 2 ** 31);
  if (!isLimit || !isPacked || !setsTopBit(use) || signedFieldWidth(use) || isKnownSigned(use))
    return undefined;
  return report(use, (run) => `${comesOut(run)}, which is below ${limit || quoted(other.site)}`);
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
  if (aboveZero && fieldInPlace(use) >= 16)
    return report(use, (run) => `${comesOut(run)}, which is not above 0`, [SIGN_BIT]);
  return equality ? undefined : checkSize(use, other);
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

/** It is the low word of a wider number, from which it takes 2³² when it is negative. */
function checkLowWord(use: Use): Report | undefined {
  const { user, operand } = use;
  const high = unconverted(user.args[user.args[0] === operand ? 1 : 0]);
  const isHighWord =
    high.op === 'shiftLeft'
      ? high.type === BIGINT && high.args[1].value === 32n
      : high.op === 'multiply' && high.args.some(({ value }) => Number(value) === 2 ** 32);
  if (!isHighWord || signedFieldWidth(use) || isKnownSigned(use)) return undefined;
  return report(use, ({ inputs, unsigned }) => {
    const joined = new Map([...inputs, [high, 1n << 32n]]);
    return `with a high word of 1, ${hexWord(unsigned)} gives ${replay(user, joined)} where ${unsigned + (1n << 32n)} was meant`;
  });
}

/** A key that a routine gives a collection, and that is 2³¹ or more at times. */
function unsignedKeyIn(facts: Facts, collection: string): number | undefined {
  const isLarge = (key: number): boolean => key >= 2 ** 31 && key < 2 ** 32;
  const used = facts.trace.terms.flatMap((term) => {
    const found = keyUseOf(term);
    const key = found?.collection === collection && isReachable(term) ? spelled(found.key) : undefined;
    return !key
      ? []
      : Number(
          key.value ?? (key.type === U32 && facts.graph.boundsOf(key).max >= 2 ** 31 ? 0xc81e3cff : NaN),
        );
  });
  return [...initialKeys(facts, collection), ...used].find(isLarge);
}

/** A signed key does no harm unless the same collection is also given unsigned ones. */
function checkKey(use: Use, surroundings: Surroundings): Report | undefined {
  const { collection } = keyUseOf(use.user) ?? {};
  const routine = use.user.frame?.callee ?? use.facts.trace.routine!;
  if (!collection || !setsTopBit(use) || signedFieldWidth(use)) return undefined;
  const root = rootOf(routine, collection);
  const sharing = surroundings
    .mentioning(lastName(collection))
    .filter((other) => (rootOf(other, collection) ?? root) === root);
  for (const other of new Set([routine, ...sharing])) {
    const facts = surroundings.factsOf(other);
    const key = facts && unsignedKeyIn(facts, collection);
    if (key)
      return report(
        use,
        (run) =>
          `${comesOut(run)}, but ${collection} is also given unsigned keys, and there it is ${run.unsigned}`,
        [BigInt(key)],
      );
  }
  return undefined;
}

function checkPassed(use: Use, surroundings: Surroundings): Report | undefined {
  const { facts, user, value } = use;
  const { name = '', fellows } = user.label!;
  if (keyUseOf(user)) return checkKey(use, surroundings);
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

function checkerOf({
  op,
  label,
  type,
}: Term): ((use: Use, surroundings: Surroundings) => Report | undefined) | undefined {
  if (op === 'use')
    return label!.how === 'passed' ? checkPassed : label!.how === 'index' ? checkKey : undefined;
  if (op === 'divide' || op === 'multiply') return type.kind === 'float' ? checkQuotient : undefined;
  if (op === 'add' || op === 'or') return type.kind === 'float' || type === BIGINT ? checkLowWord : undefined;
  return op === 'equal' || op === 'notEqual' || RELATIONS.has(op) ? checkComparison : undefined;
}

/** The operand without the conversions that the language adds, or that `BigInt` does. */
function numberIn(operand: Term): Term {
  const term = spelled(operand);
  return term.type === BIGINT && term.plain.op === 'convert' ? spelled(term.plain.args[0]) : term;
}

export const signedJsResult: Check = (facts, surroundings) =>
  facts.trace.terms.flatMap((user) => {
    const check = checkerOf(user);
    if (!check || !isReachable(user)) return [];
    return user.args.flatMap((operand) => {
      const value = check === checkLowWord ? numberIn(operand) : spelled(operand);
      if (value.type !== I32 || !BIT_OPERATORS.has(value.plain.op)) return [];
      // What a callee does with a word of its own is checked in the callee.
      const shown = isOwn(user) ? value : copyChain(value).find(isOwn);
      const signed = shown && facts.graph.boundsOf(value).min < 0 && isCutFromNumber(value);
      return (signed && check({ facts, user, operand, value, shown }, surroundings)) || [];
    });
  });
