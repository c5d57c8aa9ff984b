import { replay } from '../run/compute';
import type { Term } from '../run/terms';
import { areBinary, inBits, MOST_DIGITS, radicesOf, showsPlaceValue, type DigitWord } from './digits';
import { callOf, ownSite, type Graph } from './graph';
import { linearStep, scaleOf } from './linear';
import { channelOrder } from './names';
import { laneOrder, withOwners } from './packed';
import { holdsIntegers } from './windows';
import { nameBehind, quantisingOf } from './writes';

interface Addend {
  /** Every value from the sum's operand back to the digit. */
  readonly path: readonly Term[];
  readonly place: number;
}

/** A sum with more operations than this is no number. */
const MOST_OPERATIONS = 40;

function isSum({ op, args, type }: Term): boolean {
  return op === 'add' && type.kind !== 'bool' && args.every(({ value }) => value === undefined);
}

function scalingOf(term: Term): ReturnType<typeof linearStep> {
  const step = linearStep(term);
  return step && !step.bias && step.least === undefined && step.most === undefined ? step : undefined;
}

function addendsOf(sum: Term): { addends: Addend[]; joins: Term[] } | undefined {
  const pending: Addend[] = [{ path: [sum], place: 1 }];
  const addends: Addend[] = [];
  const joins: Term[] = [];
  for (const { path, place } of pending) {
    if (pending.length > MOST_OPERATIONS) return undefined;
    const { plain } = path.at(-1)!;
    const step = scalingOf(plain);
    if (isSum(plain)) {
      joins.unshift(plain);
      for (const operand of plain.args) pending.push({ path: [operand], place });
    } else if (step) pending.push({ path: [...path, step.operand], place: place * scaleOf(step) });
    else addends.push({ path, place });
  }
  return { addends: addends.sort((a, b) => b.place - a.place), joins };
}

/** It comes from outside as it is, or has been made a whole number. */
function isPlainDigit({ path }: Addend): boolean {
  const { op, type, args } = path.at(-1)!.plain;
  const isChoice = op === 'select' && args.slice(1).every(({ value }) => Number.isInteger(Number(value)));
  return isChoice || type.kind !== 'float' || /^(?:input|floor|ceil|trunc|round)/.test(op);
}

/** `colour + noise / 255.0` dithers, and `a + b / 2.0 + c / 4.0` adds octaves. */
function isEvident(addends: readonly Addend[], radices: readonly number[], ofOneVector: boolean): boolean {
  const upward = addends.at(-1)!.place >= 1 && addends.every(isPlainDigit);
  if (addends.length > 2) return upward || radices.every((radix) => radix >= 16);
  const [radix] = radices;
  return ofOneVector
    ? radix >= 255 && ([255, 256, 65535, 65536].includes(radix) || !upward)
    : upward && radix % 256 === 0 && radix !== 512 && radix !== 1024;
}

function recover(graph: Graph, sum: Term): DigitWord | undefined {
  const { addends = [], joins = [] } = addendsOf(sum) ?? {};
  const radices = addends.length <= MOST_DIGITS ? radicesOf(addends.map(({ place }) => place)) : undefined;
  const terms = addends.map(({ path }) => path.at(-1)!.plain);
  if (!radices || new Set(terms).size < terms.length) return undefined;
  // Whole numbers with binary place values are words, and have their own finder.
  if (holdsIntegers(sum.type) && areBinary(radices) && addends.at(-1)!.place === 1) return undefined;
  const sources = addends.map(({ path }) => quantisingOf(path.at(-1)!));
  // A digit that is scaled past its radix spills into the next.
  if (radices.some((radix, index) => scaleOf(sources[index + 1].form) > radix)) return undefined;
  const lanes = laneOrder(sources);
  if (!isEvident(addends, radices, lanes !== undefined) || !showsPlaceValue([sum])) return undefined;
  const isConfirmed = addends.every(({ place }, index) => {
    const value = replay(sum, new Map(terms.map((term, other) => [term, Number(other === index)])));
    return Math.abs(Number(value) / place - 1) < 1e-5;
  });
  if (!isConfirmed) return undefined;
  const names = withOwners(
    sources.map((quantising) => ({ name: nameBehind(quantising.path) ?? 'digit', quantising })),
  );
  const digits = addends.map(({ place }, index) => ({ name: names[index], place }));
  const order = lanes ?? channelOrder(digits.map(({ name }) => name));
  const bounded = (index: number, width: number): boolean => {
    const { min, max } = graph.boundsOf(terms[index]);
    return min >= 0 && max < 2 ** width;
  };
  const scaled = sources.every(
    ({ form }) => !form.bias && radices.every((radix) => scaleOf(form) === radix - 1),
  );
  const own = joins.filter((join) => callOf(join) === undefined);
  const sites = [...new Set(own.map(ownSite))];
  return {
    number: sum,
    origin: 'join',
    digits,
    radices,
    ...inBits(digits, radices, order, { scaled, bounded }),
    sites,
  };
}

function isInSum(graph: Graph, term: Term): boolean {
  return graph
    .usersOf(term)
    .some((user) => isSum(user) || (scalingOf(user) !== undefined && isInSum(graph, user)));
}

/** The numbers that a routine adds up from digits, as `dot(rgba, vec4(1.0, 1.0 / 255.0, …))` does. */
export function findDigitSums(graph: Graph): DigitWord[] {
  const found: DigitWord[] = [];
  const claimed = new Set<Term>();
  for (const sum of graph.operations.filter(isSum).reverse()) {
    const word = claimed.has(sum) ? undefined : recover(graph, sum);
    if (!word) continue;
    for (const join of addendsOf(sum)!.joins) claimed.add(join);
    // A part of a longer sum may have lost a digit to it, unless it is kept as a value of its own.
    if (!isInSum(graph, sum) || word.digits.length > 2 || graph.labelsOn(sum).length) found.unshift(word);
  }
  return found;
}
