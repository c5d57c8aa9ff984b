import { exponentOf, lowBits, stretchesOf } from '../codec/bits';
import { bottomUp, repeated, type Term } from '../run/terms';
import { BIGINT, type ScalarType } from '../syntax/scalarType';
import { unconverted } from './provenance';

/** A value that consists of bits of one word, moved together. */
export interface Window {
  /** The word, as the first operation on it was given it. */
  readonly word: Term;
  /** Bit i of the value is bit i + `shift` of the word. */
  readonly shift: number;
  /** The bits of the value that come from the word. */
  readonly data: bigint;
  /** The bits that repeat the top one of those. Negative if they go on upward, as a sign does. */
  readonly sign: bigint;
}

/** What an operation does to the bits of its one operand that is not a constant. */
export interface Move {
  readonly operand: Term;
  /** In this order: to the right (or left, if negative), then a mask, then a wrap to `width` bits. */
  readonly right: number;
  readonly keep: bigint;
  readonly width: number | undefined;
  readonly signed: boolean;
  /** It is written as a product, a quotient or a remainder. */
  readonly arithmetic?: boolean;
}

/** A script's number is a double, which carries any 32-bit word unharmed. */
export function holdsIntegers({ kind, width }: ScalarType): boolean {
  return kind !== 'float' || width === 64;
}

/** The width of the word that a value is. A script's number is 32 bits to its bit operators. */
export function wordWidth({ kind, width }: ScalarType): number {
  return kind === 'bool' ? 1 : kind === 'float' ? 32 : width;
}

export function wholeWord(word: Term): Window {
  const data = lowBits(wordWidth(word.type));
  return { word, shift: 0, data, sign: word.type.kind === 'int' && word.type.signed ? ~data : 0n };
}

export function moved({ word, shift, data, sign }: Window, { right, keep, width, signed }: Move): Window {
  data = (data >> BigInt(right)) & keep;
  sign = (sign >> BigInt(right)) & keep;
  if (width !== undefined) {
    const low = lowBits(width);
    const negative = signed && ((data | sign) >> BigInt(width - 1)) & 1n;
    data &= low;
    sign = (sign & low) | (negative ? ~low : 0n);
  }
  return { word, shift: shift + right, data, sign };
}

/** The constant was moved about or held in a variable, so it is being read and is not the mask. */
function looksLikeData(constant: Term): boolean {
  return (
    unconverted(constant).op === 'shiftRight' ||
    stretchesOf(BigInt.asUintN(constant.type.width, constant.value as bigint)).length > 1
  );
}

/** The operands of `&`, `|` or `^` as the word and its mask, if one of them is constant. */
export function wordAndMask({ args: [a, b] }: Term): readonly [Term, Term] | undefined {
  if (typeof a.value !== 'bigint') return typeof b.value === 'bigint' ? [a, b] : undefined;
  return b.value === undefined || (looksLikeData(b) && !looksLikeData(a)) ? [b, a] : [a, b];
}

function positionOf({ value }: Term, limit: number): number | undefined {
  return value !== undefined && value >= 0 && value <= limit ? Number(value) : undefined;
}

/** Longer shifts of a BigInt are not followed. */
const LONGEST_SHIFT = 64;

/** A script takes a whole number apart with `Math.floor(x / 256)` and `x % 256`. */
function quotientMove(term: Term, still: Move): Move | undefined {
  const { op, args } = term;
  const powerIn = ({ args: [, divisor] }: Term): number => exponentOf(Number(divisor.value)) ?? -1;
  if (op === 'remainder') {
    const width = powerIn(term);
    return width > 0 && width <= 32 ? { ...still, keep: lowBits(width), arithmetic: true } : undefined;
  }
  if (op !== 'floor' && op !== 'truncate') return undefined;
  let [operand] = args;
  let right = 0;
  for (; operand.plain.op === 'divide' && powerIn(operand.plain) >= 0; operand = operand.plain.args[0])
    right += powerIn(operand.plain);
  return operand !== args[0] && right < 32 ? { ...still, operand, right, arithmetic: true } : undefined;
}

export function moveOf(term: Term): Move | undefined {
  const { op, type, args } = term;
  if (!holdsIntegers(type) || type.kind === 'bool') return undefined;
  const [first, second] = args;
  const unbounded = type === BIGINT || type.kind === 'float';
  const still: Move = {
    operand: first,
    right: 0,
    keep: -1n,
    width: unbounded ? undefined : type.width,
    signed: type.signed,
  };
  if (op === 'convert') {
    // A script's bit operators take a number's low bits. Any other float is rounded, and is a new word.
    const carries =
      first.type.kind === 'float'
        ? first.type.width === 64 && term.edge === 'wrap'
        : first.type.kind !== 'bool';
    return carries && (type.kind !== 'float' || first.type.kind !== 'float') ? still : undefined;
  }
  if (type.kind === 'float') return quotientMove(term, still);
  if (op === 'and') {
    const [operand, mask] = wordAndMask(term) ?? [];
    return operand && { ...still, operand, keep: mask!.value as bigint };
  }
  if (op === 'or' || op === 'xor') return second.value === 0n ? still : undefined;
  if (op === 'shiftLeft' || op === 'shiftRight') {
    const count = positionOf(second, unbounded ? LONGEST_SHIFT : type.width - 1);
    return count === undefined ? undefined : { ...still, right: op === 'shiftLeft' ? -count : count };
  }
  if (op === 'extract') {
    const [right, width] = [positionOf(second, type.width), positionOf(args[2], type.width)];
    return right === undefined || !width || right + width > type.width
      ? undefined
      : { ...still, right, width };
  }
  const exponent =
    (op === 'divide' || op === 'remainder') && !type.signed ? exponentOf(Number(second.value)) : undefined;
  if (exponent === 0 && op === 'divide') return still;
  if (!exponent) return undefined;
  return {
    ...still,
    arithmetic: true,
    ...(op === 'divide' ? { right: exponent } : { keep: lowBits(exponent) }),
  };
}

/** A window, with the operations that made it. */
export interface Opened extends Window {
  /** The last operation that changed which bits it has, and the window that this was given. */
  readonly term?: Term;
  readonly before?: Opened;
  readonly move?: Move;
}

/** Gives the window of any term. One that is not made from another word is the whole of itself. */
export function windowFinder(): (term: Term) => Opened {
  const known = new Map<Term, Opened | undefined>();
  const moves = new Map<Term, Move | undefined>();
  const operandsOf = (term: Term): readonly Term[] => {
    if (!moves.has(term)) moves.set(term, moveOf(term));
    const operand = repeated(term) ?? moves.get(term)?.operand;
    return operand ? [operand.plain] : [];
  };
  const compute = (term: Term): Opened | undefined => {
    const move = moves.get(term);
    if (!move) return repeated(term) && known.get(repeated(term)!.plain);
    const before = known.get(move.operand.plain) ?? wholeWord(move.operand);
    const after = moved(before, move);
    const changes = term.op === 'and' || after.data !== before.data || after.shift !== before.shift;
    return changes ? { ...after, term, before, move } : { ...before, ...after };
  };
  return (term) => bottomUp(known, term.plain, operandsOf, compute) ?? wholeWord(term);
}

/** The bits of its word that a window shows. */
export function bitsInWord({ data, shift }: Window): bigint {
  return data << BigInt(shift);
}
