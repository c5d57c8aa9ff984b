import { exponentOf, fullScaleWidth } from '../codec/bits';
import type { Term } from '../run/terms';
import { remembered, type Facts } from './facts';
import { copyChain, type Graph } from './graph';
import { linearStep, scaleOf } from './linear';
import { isCompared, isMixed } from './mixing';
import { namesColourChannel } from './names';
import { rangeOfType } from './ranges';
import { quantisingOf } from './writes';

// Numbers that are put together from digits, by shifts or by place values.

export interface Addend {
  readonly term: Term;
  /** The largest code that the code shows it to have. */
  readonly largest: number;
  /** What one code is worth in the term: 1, or 1/255 for a channel. */
  readonly step: number;
}

export interface DigitSum {
  readonly term: Term;
  /** The lowest first. */
  readonly addends: readonly Addend[];
  /** What one code of the lowest digit is worth in the sum. */
  readonly unit: number;
  /** The highest digit's place, in those units. */
  readonly reach: number;
}

interface Placed {
  readonly term: Term;
  readonly place: number;
}

const MOST_STEPS = 48;
const BYTE = 255;
const ROUNDINGS = /^(?:floor|ceil|truncate|round\w+)$/;

function isJoin({ op, type, value }: Term): boolean {
  return (
    value === undefined &&
    type.kind !== 'bool' &&
    (op === 'add' || op === 'or' || op === 'fma' || op === 'insert')
  );
}

/** The operands that an operation only scales and adds. */
function partsOf({ term, place }: Placed): Placed[] | undefined {
  const { op, args, type } = term;
  const at = (operand: Term, factor: number): Placed => ({ term: operand.plain, place: place * factor });
  if (op === 'add' || op === 'or') return args.map((arg) => at(arg, 1));
  if (op === 'shiftLeft')
    return args[1].value === undefined ? undefined : [at(args[0], 2 ** Number(args[1].value))];
  if (op === 'insert')
    return args[2].value === undefined
      ? undefined
      : [at(args[0], 1), at(args[1], 2 ** Number(args[2].value))];
  if (op === 'fma') {
    const [operand, factor] = args[0].value === undefined ? args : [args[1], args[0]];
    return factor.value === undefined ? undefined : [at(operand, Number(factor.value)), at(args[2], 1)];
  }
  const scales =
    op === 'multiply' || op === 'divide' || (op === 'convert' && (type.width >= 32 || type.kind === 'float'));
  const step = scales ? linearStep(term) : undefined;
  return step && [at(step.operand, scaleOf(step))];
}

function addendsOf(sum: Term, inner: Set<Term>): Placed[] | undefined {
  const found: Placed[] = [];
  const pending = [{ term: sum, place: 1 }];
  for (const each of pending) {
    if (pending.length > MOST_STEPS) return undefined;
    if (each.term.value !== undefined) continue;
    const parts = partsOf(each);
    if (parts) pending.push(...parts);
    else found.push(each);
  }
  for (const { term } of pending) inner.add(term);
  return found.sort((a, b) => a.place - b.place);
}

function radixOf(ratio: number): number | undefined {
  const radix = Math.round(ratio);
  const fits = radix === BYTE || (radix > 1 && exponentOf(radix) !== undefined);
  return fits && Math.abs(ratio / radix - 1) < 1e-3 ? radix : undefined;
}

export function isWhole({ op, type }: Term): boolean {
  return type.kind !== 'float' || ROUNDINGS.test(op);
}

/** The largest value that a mask, a clamp or a scale shows an integer to have. */
export function shownLimit(graph: Graph, term: Term): number | undefined {
  const { form, rounding, path } = quantisingOf(term);
  if (path.some((each) => isCompared(graph, each))) return undefined;
  const { max } = graph.boundsOf(term);
  const atOne = scaleOf(form) + form.bias;
  if (rounding && fullScaleWidth(atOne) > 1) return Math.min(Math.round(atOne), Math.floor(max));
  const stated =
    ['and', 'extract', 'remainder', 'decode'].includes(term.plain.op) ||
    path.some(({ plain }) => plain.op === 'min');
  return stated && max < rangeOfType(term.type).max ? Math.floor(max) : undefined;
}

function areLanes(placed: readonly Placed[]): boolean {
  const group = placed[0].term.origin?.slot?.group;
  return group !== undefined && placed.every(({ term }) => term.origin?.slot?.group === group);
}

function areChannels(graph: Graph, placed: readonly Placed[]): boolean {
  return placed.every(({ term }) =>
    graph
      .labelsOn(term)
      .flatMap(copyChain)
      .some(({ label }) => namesColourChannel(label?.name ?? '')),
  );
}

function isScaledToBytes(graph: Graph, sum: Term): boolean {
  return graph.usersOf(sum).some((user) => linearStep(user)?.multiplier === BYTE);
}

function digitSum(graph: Graph, term: Term, placed: readonly Placed[]): DigitSum | undefined {
  const radices = placed.slice(1).map(({ place }, index) => radixOf(place / placed[index].place));
  if (!radices.length || radices.includes(undefined) || placed[0].place <= 0) return undefined;
  if (placed.some((each) => isMixed(each.term))) return undefined;
  const inBytes = radices.every((radix) => radix === BYTE || radix === BYTE + 1);
  const [{ place: lowest }] = placed;
  const reach = radices.reduce((all: number, radix) => all * radix!, 1);
  const whole = placed.every((each) => isWhole(each.term));
  // Floats that nothing rounds are digits only as the channels of one vector, or as several bytes.
  if (
    !whole &&
    inBytes &&
    areLanes(placed) &&
    (lowest !== 1 || placed[0].term.origin!.texture || isScaledToBytes(graph, term))
  ) {
    const addends = placed.map((each) => ({ term: each.term, largest: BYTE - 1, step: 1 / BYTE }));
    return { term, addends, unit: lowest / BYTE, reach };
  }
  const bytes = inBytes && (areChannels(graph, placed) || (placed.length > 2 && areLanes(placed)));
  if (!whole && !(inBytes && lowest === 1 && (bytes || placed.length > 2))) return undefined;
  const addends = placed.map((each, index) => {
    const assumed = bytes && !isCompared(graph, each.term) ? radices[0]! - 1 : 1;
    const shown =
      shownLimit(graph, each.term) ?? Math.min(assumed, Math.floor(graph.boundsOf(each.term).max));
    return { term: each.term, largest: Math.min(shown, (radices.at(index) ?? Infinity) - 1), step: 1 };
  });
  return { term, addends, unit: lowest, reach };
}

export const digitSumsOf = remembered(({ graph }: Facts): readonly DigitSum[] => {
  const claimed = new Set<Term>();
  const sums: DigitSum[] = [];
  for (const term of graph.operations.toReversed()) {
    if (!isJoin(term) || claimed.has(term) || term.guard?.unreachable) continue;
    const inner = new Set<Term>();
    const placed = addendsOf(term, inner);
    const sum = placed && digitSum(graph, term, placed);
    if (!sum) continue;
    sums.push(sum);
    for (const each of inner) claimed.add(each);
  }
  return sums.reverse();
});
