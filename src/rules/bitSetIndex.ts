import { exponentOf } from '../codec/bits';
import type { Facts } from '../infer/facts';
import { callOf, isOwn } from '../infer/graph';
import { unconverted } from '../infer/provenance';
import { moveOf } from '../infer/windows';
import { completed, isAvoided, tryOut } from '../infer/witness';
import { identityOf, type Term } from '../run/terms';
import { contains, textOf } from '../syntax/source';
import type { Repair, Report } from './rule';
import { bracketed, isReachable, operandText, replacing, reportAt } from './text';

// The part of `shift-out-of-range` that concerns a bit set: a number split into a word's index and a bit's.

/** The low bits of a number, or all the rest. */
interface Part {
  readonly term: Term;
  readonly number: Term;
  readonly isLow: boolean;
  /** The bit at which the number is split. */
  readonly at: number;
  /** What the part is then multiplied by: the bits of an entry, or the bytes of a word. */
  readonly stride: number;
}

const WORD_WIDTHS = [8, 16, 32, 64];

function partOf(value: Term, stride: number = 1): Part | undefined {
  const term = unconverted(value);
  const { op, args } = term;
  if (term.value !== undefined || !args.length) return undefined;
  const [operand, constant] = op === 'multiply' && args[0].value !== undefined ? args.toReversed() : args;
  const by = Number(constant?.value);
  if (stride === 1 && by > 0 && (op === 'multiply' || op === 'shiftLeft'))
    return partOf(operand, op === 'multiply' ? by : 2 ** by);
  const move = moveOf(term);
  const part = (number: Term, isLow: boolean, at: number | undefined): Part | undefined =>
    at && at <= 6 ? { term, number: unconverted(number), isLow, at, stride } : undefined;
  if (op === 'divide' || op === 'remainder') return part(operand, op === 'remainder', exponentOf(by));
  if (op === 'and') return move && part(move.operand, true, exponentOf(Number(move.keep) + 1));
  return move && move.right > 0 && op !== 'extract' ? part(move.operand, false, move.right) : undefined;
}

function isOfSameNumber(a: Part, b: Part): boolean {
  return a.isLow !== b.isLow && identityOf(a.number) === identityOf(b.number);
}

/** An index, or the address that a buffer's method is given. */
function indexesIn({ trace }: Facts): (Part & { readonly use: Term })[] {
  return trace.terms.flatMap((use) => {
    const addresses =
      use.label?.how === 'index' ||
      (use.label?.how === 'passed' && /^(?:Load|Store|Interlocked)/.test(use.label.name ?? ''));
    const part = addresses && isReachable(use) ? partOf(use.args[0]) : undefined;
    return part ? { ...part, use } : [];
  });
}

function countOf({ op, args }: Term): Part | undefined {
  const count =
    op === 'insert'
      ? args[2]
      : op === 'shiftLeft' || op === 'shiftRight' || op === 'extract'
        ? args[1]
        : undefined;
  return count && partOf(count);
}

/** Exchanges the two expressions, where each is written once. */
function swapping(index: Part, count: Part, number: bigint): Repair[] {
  const [low, high] = [index.term, count.term];
  if (!isOwn(low) || !isOwn(high) || [low, high].some(({ site }) => site.implicit)) return [];
  const put = ({ site }: Term, other: Term): ReturnType<typeof replacing> =>
    site.brackets ||
    /^(?:[\w.]+\(.*\))$/.test(textOf(other.site)) ||
    /[[=,]\s*$/.test(site.file.text.slice(Math.max(site.start - 8, 0), site.start))
      ? replacing(site, textOf(other.site))
      : replacing(bracketed(site), operandText(other.site));
  const inputs = completed(high, [[count.number, number]]);
  const meant = tryOut(low, [[index.number, number]]);
  return meant === undefined
    ? []
    : [
        {
          title: 'Swap the index and the bit number',
          edits: [put(low, high), put(high, low)],
          examples: [{ inputs, observed: high, meant }],
        },
      ];
}

function checkShift(
  facts: Facts,
  shift: Term,
  count: Part,
  indexes: ReturnType<typeof indexesIn>,
): Report | undefined {
  // What one call does by itself is checked in the function.
  const index = indexes.find(
    (each) => isOfSameNumber(each, count) && (isOwn(shift) || callOf(shift) !== callOf(each.use)),
  );
  if (!index) return undefined;
  const entries = 2 ** count.at;
  const valueAt = ({ term, number }: Part, value: number): number =>
    Number(tryOut(term, [[number, BigInt(value)]]));
  const { width } = shift.type;
  if (count.isLow) {
    // Where a count wraps, a mask that is too wide for the index does no harm.
    const number = width / count.stride;
    const wraps = shift.edge === 'wrap' && 2 ** index.at * count.stride === width;
    const most = facts.graph.boundsOf(count.term).max * count.stride;
    if (
      most < width ||
      width < 32 ||
      wraps ||
      shift.args[0].plain.guessed ||
      !(Math.abs(index.at - count.at) <= 1)
    )
      return undefined;
    if (valueAt(count, number) !== number || isAvoided(shift, new Map([[count.number, BigInt(number)]])))
      return undefined;
    return reportAt(
      shift,
      `Entry ${number} of this set is given a count of ${width}, which is out of range for a ${width}-bit value.`,
    );
  }
  const element = facts.trace.terms.find(
    ({ label, site }) =>
      label?.how === 'read' &&
      label.slot &&
      site.file === index.use.site.file &&
      contains(site, index.use.site) &&
      site.start < index.use.site.start,
  );
  const bits = entries * count.stride;
  const held = element?.label!.holder?.type;
  // With one word for each remainder, the set is laid out the other way on purpose.
  const isTransposed = held?.kind === 'array' && held.length !== undefined && held.length <= entries;
  const fillsWord =
    element?.type.kind === 'int' && !element.plain.guessed
      ? bits === element.type.width
      : WORD_WIDTHS.includes(bits);
  const outOfRange = entries * entries;
  if (index.at !== count.at || !fillsWord || isTransposed) return undefined;
  if (indexes.some((other) => isOfSameNumber(other, index))) return undefined;
  if (
    facts.graph.boundsOf(count.term).max * count.stride < bits ||
    isAvoided(shift, new Map([[count.number, BigInt(outOfRange)]]))
  )
    return undefined;
  const number = 2 * entries + entries / 4 - 1;
  const [word, entry] = [index, count].map((part) => valueAt(part, number));
  if (word === entry || Number.isNaN(word + entry)) return undefined;
  return reportAt(
    shift,
    `The word's index and the bit's number are swapped: ${number} gives bit ${entry * count.stride} of word ${word}, where bit ${word * count.stride} of word ${entry} was meant. From ${outOfRange} on, the count is past the word's ${bits} bits.`,
    () => swapping(index, count, BigInt(number)),
  );
}

export function checkBitSets(facts: Facts): Report[] {
  const shifts = facts.graph.operations.flatMap((shift) => {
    const count =
      shift.type.kind === 'int' && !shift.site.implicit && isReachable(shift) ? countOf(shift) : undefined;
    return count ? { shift, count } : [];
  });
  const indexes = shifts.length ? indexesIn(facts) : [];
  return shifts.flatMap(({ shift, count }) => checkShift(facts, shift, count, indexes) ?? []);
}
