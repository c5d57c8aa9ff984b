import { bitLength, lowBits, stretchesOf } from '../codec/bits';
import type { Facts } from '../infer/facts';
import { copyChain, isOwn } from '../infer/graph';
import { mayBeWider } from '../infer/provenance';
import { moved, moveOf, wordWidth, type Move, type Opened, type Window } from '../infer/windows';
import { completed, inputsGiving } from '../infer/witness';
import { replay } from '../run/compute';
import type { Term } from '../run/terms';
import { onEveryPass } from './everyPass';
import type { Check, Repair, Report } from './rule';
import { hexWord, listBits, operatorText, quoted, replacing, reportAt, spelled } from './text';

const MOST_MOVES = 32;

/** The window that the same shifts and masks would give of a word of any width. */
function unbounded(window: Opened): Window | undefined {
  const moves: Move[] = [];
  for (let each = window; each.move; each = each.before!)
    if (moves.push(each.move) > MOST_MOVES) return undefined;
  const whole = { word: window.word, shift: 0, data: lowBits(64), sign: 0n };
  return moves.reduceRight((before, move) => moved(before, { ...move, width: undefined }), whole);
}

/** The bits that a value can have, where shifts, masks, a small type or a built-in rule the others out. */
function heldBy({ windowOf, graph }: Facts, value: Term): Window | undefined {
  const window = windowOf(value);
  const { word } = window;
  if (word.value !== undefined || word.type.kind === 'bool') return undefined;
  if (mayBeWider(value)) return window.term && unbounded(window);
  if (word.plain.op !== 'encode') return window.term || word.type.width < 32 ? window : undefined;
  const { zeros } = graph.boundsOf(word).bits!;
  const width = word.plain.coding!.layout.width;
  // A lane that happens to be 0 is no reason to complain.
  return zeros < 0n ? { ...window, data: window.data & (lowBits(width) >> BigInt(window.shift)) } : window;
}

function possible({ data, sign }: Window, { type }: Term): bigint {
  return data | BigInt.asUintN(wordWidth(type), sign);
}

function lastStepIsMask({ term }: Opened): boolean {
  return term?.op === 'and';
}

/** Running bears out that nothing is left, even of a word with every bit set. */
function givesZero(facts: Facts, term: Term, operand: Term): boolean {
  return Number(replay(term, inputsGiving(facts, operand, -1n))) === 0;
}

/** A named flag may be tested against a word that happens not to hold it. */
function isFlagTest(term: Term, { keep, operand }: Move, held: Window): boolean {
  const mask = spelled(term.args.find((arg) => arg !== operand)!);
  const single = stretchesOf(BigInt.asUintN(64, keep)).every(({ width }) => width === 1);
  return single && held.shift === 0 && copyChain(mask).some(({ label }) => label?.name);
}

function checkMask(facts: Facts, term: Term, move: Move, held: Window): Report | undefined {
  const width = wordWidth(term.type);
  const mask = move.keep < 0n ? BigInt.asUintN(width, move.keep) : move.keep;
  if (!mask || held.data & move.keep || isFlagTest(term, move, held)) return undefined;
  const start = `The mask keeps ${listBits(mask)}, but the value has only ${listBits(held.data)}, so ${quoted(term.site)} gives`;
  if (!(held.sign & move.keep))
    return givesZero(facts, term, move.operand)
      ? reportAt(term, `${start} 0 for every input, even ${hexWord(-1n, wordWidth(held.word.type))}.`)
      : undefined;
  // `(x >> 31) & k` picks k by the sign, on purpose.
  const meantAsField =
    facts.windowOf(move.operand).term?.op === 'shiftRight' &&
    held.data > 1n &&
    wordWidth(held.word.type) === width &&
    stretchesOf(mask).some((stretch) => stretch.width > 1);
  return meantAsField ? reportAt(term, `${start} only copies of the sign bit.`) : undefined;
}

function checkShift(facts: Facts, term: Term, move: Move, held: Window): Report | undefined {
  const masked = lastStepIsMask(facts.windowOf(move.operand));
  // `x >> 16 >> 16` is how portable code shifts by a whole word.
  if (!masked && (held.word.type.width >= 32 || held.shift !== 0)) return undefined;
  const after = moved(held, mayBeWider(move.operand) ? { ...move, width: undefined } : move);
  if (after.data || after.sign || !givesZero(facts, term, move.operand)) return undefined;
  const example = hexWord(held.data, Math.max(wordWidth(term.type), bitLength(held.data)));
  return reportAt(
    term,
    `Shifting by ${Math.abs(move.right)} drops all that the ${masked ? 'mask kept' : 'value has'} (${listBits(held.data)}), so ${example} gives 0, as does every other input.`,
  );
}

/** Only the low bits are taken, by a cast or a built-in, and the mask kept none of them. */
function checkLowBits(facts: Facts, term: Term, width: number): Report | undefined {
  const [operand] = term.args;
  if (width >= wordWidth(operand.type) || !lastStepIsMask(facts.windowOf(operand))) return undefined;
  const held = heldBy(facts, operand);
  if (!held?.data || held.data & lowBits(width) || !givesZero(facts, term, operand)) return undefined;
  return reportAt(
    term,
    `Only the low ${width} bits are used, and the mask kept ${listBits(held.data)}, so ${hexWord(held.data, wordWidth(operand.type))} gives 0, as does every other input.`,
  );
}

/** Two fields that share no bit are ANDed, where they were surely to be ORed. */
function checkDisjoint(facts: Facts, term: Term): Report | undefined {
  const sides = term.args.map((arg) => heldBy(facts, arg));
  const [left, right] = sides.map((held) => (held ? possible(held, term) : 0n));
  if (!left || !right || left & right) return undefined;
  const repairs = (): Repair[] => {
    const inputs = completed(
      term,
      sides.map((held) => [held!.word.plain, -1n]),
    );
    const [a, b] = term.args.map((arg) => replay(arg, inputs));
    const operator = operatorText(term.site);
    if (typeof a !== 'bigint' || typeof b !== 'bigint' || !operator?.startsWith('&')) return [];
    const edits = [replacing(term.site.operator!, operator.replace('&', '|'))];
    return [{ title: 'Join them with |', edits, examples: [{ inputs, observed: term, meant: a | b }] }];
  };
  return reportAt(
    term,
    `One side has ${listBits(left)} and the other ${listBits(right)}, so & gives 0 for every input.`,
    repairs,
  );
}

function check(facts: Facts, term: Term): Report | undefined {
  const { op, type, coding } = term;
  if (op === 'decode') return checkLowBits(facts, term, coding!.layout.width);
  if (op === 'convert') return checkLowBits(facts, term, type.width);
  const move = moveOf(term);
  if (!move) return op === 'and' ? checkDisjoint(facts, term) : undefined;
  const held = heldBy(facts, move.operand);
  // A value that is empty already has been reported where it became so.
  if (!held?.data) return undefined;
  return (op === 'and' ? checkMask : checkShift)(facts, term, move, held);
}

const OPERATIONS = new Set<Term['op']>(['and', 'shiftLeft', 'shiftRight', 'convert']);

function concerns(term: Term): boolean {
  const { op, type, args, value, site } = term;
  if (value !== undefined || !isOwn(term) || args[0].type.kind !== 'int') return false;
  return (
    op === 'decode' || (OPERATIONS.has(op) && type.kind === 'int' && (op === 'convert' || !site.implicit))
  );
}

export const emptyMask: Check = (facts) =>
  onEveryPass(facts.graph, concerns, (term, lanes) => {
    const report = check(facts, term);
    // One vector of counts may serve words that lack some of its fields.
    return report && (term.op === 'and' || lanes.every((lane) => check(facts, lane))) ? report : undefined;
  });
