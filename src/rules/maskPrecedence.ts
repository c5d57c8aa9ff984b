import { bitLength, fullScaleWidth, lowBits, rangeBits } from '../codec/bits';
import type { Facts } from '../infer/facts';
import { unconverted } from '../infer/provenance';
import { identityOf, type Term } from '../run/terms';
import { bare, integerOf, type Reading } from './grouping';
import { hexWord, quoted, spelled } from './text';

// The part of `shift-precedence` that concerns a sum beside a mask.

/** The bits that a value, or any of the addends that make it, can have. */
function possibleBits(facts: Facts, value: Term, depth: number = 6): bigint {
  const { op, type, args } = value.plain;
  if (op === 'add' && type.kind === 'float' && depth > 0)
    return (
      possibleBits(facts, spelled(args[0]), depth - 1) | possibleBits(facts, spelled(args[1]), depth - 1)
    );
  return ~(facts.graph.boundsOf(value).bits?.zeros ?? 0n);
}

/** The mask leaves nothing of a value. Adding the modulus, to keep a difference positive, is meant to do that. */
function isErased(bits: bigint, value: Term, mask: bigint): boolean {
  return bits !== 0n && !(bits & lowBits(bitLength(mask))) && Number(value.value) !== Number(mask) + 1;
}

/** A word that has been shifted down for the mask, or whose bits above the mask are read as well. */
function awaitsMask(facts: Facts, value: Term, mask: bigint): boolean {
  const word = unconverted(value);
  if (word.op === 'shiftRight') return word.args[1].value !== undefined && value.site.brackets !== undefined;
  return facts.reads.some(
    (reads) =>
      identityOf(unconverted(reads[0].word)) === identityOf(word) &&
      reads.some(({ offset }) => offset === bitLength(mask)) &&
      reads.every((read) => !(rangeBits(read) & mask)),
  );
}

/** A running sum is kept within its mask on purpose, and so is a sum of two fields. */
function wrapsRound({ graph }: Facts, term: Term, first: Term): boolean {
  const { name } = spelled(first).label ?? {};
  return (
    ['and', 'shiftRight', 'add', 'constant'].includes(unconverted(first).op) ||
    graph
      .labelsOn(term)
      .some(({ label }) => label!.how === 'index' || (label!.how === 'write' && label!.name === name))
  );
}

/** `a + b&MASK`: the spaces group it the other way. */
function isSpacedApart(term: Term, sum: Term): boolean {
  const isSpaced = ({ site: { file, operator } }: Term): boolean =>
    /\s/.test(file.text[operator!.start - 1] + file.text[operator!.end]);
  return isSpaced(sum) && !isSpaced(term);
}

/** `(hi << 8) + lo & 0xFF`. */
export function addThenMask(facts: Facts, term: Term): Reading | undefined {
  const sum = bare(term.args[0], /^\+$/);
  const mask = integerOf(term.args[1]);
  if (!sum || !mask || mask < 3n || sum.value !== undefined) return undefined;
  const [first, last] = sum.args.map(spelled);
  const isLow = fullScaleWidth(Number(mask)) > 0;
  if (last.value !== undefined) return undefined;
  const bits = possibleBits(facts, first);
  const erased = isErased(bits, first, mask);
  if (
    !erased &&
    !(isLow && !wrapsRound(facts, term, first) && (awaitsMask(facts, last, mask) || isSpacedApart(term, sum)))
  )
    return undefined;
  const above = bits & (-1n << BigInt(bitLength(mask)));
  const large = integerOf(first) ?? above & -above;
  const small = mask & -mask;
  return large <= 0n
    ? undefined
    : {
        inputs: [
          [first, large],
          [last, small],
        ],
        meant: large + small,
        message: (given) =>
          `The + binds first, so the mask applies to the whole sum and not to ${quoted(last.site)} alone: ${large} and ${small} give ${given} where ${large + small} was meant.`,
        group: [last, term.args[1]],
      };
}

/** `lo & 0xFF + (hi << 8)`: the value is added to the mask. */
export function maskThenAdd(term: Term): Reading | undefined {
  const sum = bare(term.args[1], /^\+$/);
  const mask = sum && integerOf(sum.args[0]);
  const [word] = term.args;
  if (!mask || fullScaleWidth(Number(mask)) < 3 || sum.value !== undefined || word.value !== undefined)
    return undefined;
  const added = mask + 1n;
  return {
    inputs: [
      [word, 1n],
      [sum.args[1], added],
    ],
    meant: added + 1n,
    message: (given) =>
      `The + binds first and adds ${quoted(spelled(sum.args[1]).site)} to the mask ${hexWord(mask, bitLength(mask))}: 1 and ${added} give ${given} where ${added + 1n} was meant.`,
    group: [word, sum.args[0]],
  };
}
