import { replayer } from '../run/compute';
import type { Term } from '../run/terms';
import { termsIn } from '../run/values';
import {
  areBinary,
  isLeftOver,
  inBits,
  MOST_DIGITS,
  radicesOf,
  showsPlaceValue,
  type DigitWord,
} from './digits';
import { addTo, groupBy, isOwn, ownSite, type Graph } from './graph';
import { linearStep, scaleOf } from './linear';
import { channelOrder } from './names';
import { givenName, siblingsOf } from './unpacked';

/** A value that is made from one number alone. */
interface Derived {
  readonly number: Term;
  /** How fast it grows with the number, leaving out what is cut off above and below. */
  readonly slope: number;
  readonly isCut: boolean;
}

const ROUNDS = /^(?:floor|truncate)/;
/** Where in its range a number is tried. None of them lies near the end of a digit. */
const TRIED = [0.0731, 0.1913, 0.3271, 0.4567, 0.5839, 0.6991, 0.8117, 0.9343];

function cuts({ op, type, args }: Term): boolean {
  if (op === 'divide' || op === 'remainder')
    return args[1].value !== undefined && (op === 'remainder' || type.kind === 'int');
  return ROUNDS.test(op) || (op === 'convert' && type.kind === 'int' && args[0].type.kind === 'float');
}

function derive(term: Term, derivedOf: (operand: Term) => Derived): Derived | undefined {
  const { op, args } = term;
  const unknown = (op === 'select' ? args.slice(1) : args).filter(({ value }) => value === undefined);
  if (!unknown.length) return undefined;
  const [first, second] = unknown.map(derivedOf) as (Derived | undefined)[];
  const { number, slope, isCut } = first!;
  // Taking the higher digits away, or the lower ones, leaves the slope as it was.
  if (second)
    return op === 'subtract' && second.number === number && second.isCut
      ? { number, slope, isCut: true }
      : undefined;
  // Rounding to the nearest makes the whole number that is then cut.
  if (!isCut && (op.startsWith('round') || (cuts(term) && linearStep(args[0])?.bias === 0.5)))
    return undefined;
  if (cuts(term))
    return { number, slope: op === 'divide' ? slope / Number(args[1].value) : slope, isCut: true };
  // A vector's last lane may have nothing carried out of it.
  if (op === 'multiply' && isCut && args.some(({ value }) => value === 0)) return { number, slope: 0, isCut };
  if (op === 'select') return isCut ? first : undefined;
  const step = linearStep(term);
  return step && { number, slope: slope * scaleOf(step), isCut };
}

/** For each number, what arithmetic makes of it alone once some of it has been cut off. */
function cutsByNumber(graph: Graph): Map<Term, (readonly [Term, number])[]> {
  const derived = new Map<Term, Derived>();
  const derivedOf = ({ plain }: Term): Derived =>
    derived.get(plain) ?? { number: plain, slope: 1, isCut: false };
  const found = new Map<Term, (readonly [Term, number])[]>();
  for (const term of graph.operations) {
    const own = term.value === undefined ? derive(term, derivedOf) : undefined;
    if (own) derived.set(term, own);
    if (own?.isCut) addTo(found, own.number, [term, own.slope]);
  }
  return found;
}

interface Trial {
  readonly number: number;
  readonly digits: readonly number[];
}

function trialsUpTo(limit: number, number: Term, results: readonly Term[]): Trial[] {
  return TRIED.map((part) => {
    const exact = limit >= 256 || number.type.kind === 'int' ? Math.round(part * limit) : part * limit;
    const value = Math.fround(exact);
    const run = replayer((each) => (each === number ? value : undefined));
    return { number: value, digits: results.map((result) => Number(run(result) ?? NaN)) };
  });
}

/** `kept` gives what counts of each digit. The last may have lost a fraction of the number. */
function addUp(
  trials: readonly Trial[],
  places: readonly number[],
  step: number,
  kept: (digit: number, index: number) => number,
): boolean {
  return trials.every(({ number, digits }) => {
    const sum = digits.reduce((total, digit, index) => total + kept(digit, index) * places[index], 0);
    return Math.abs(sum - number) <= Math.max(number * 2 ** -20, step);
  });
}

/** The same digit, before it was scaled or chosen. */
function sourceOf(term: Term): Term | undefined {
  return (
    term.op === 'select'
      ? term.args.slice(1).find(({ value }) => value === undefined)
      : linearStep(term)?.operand
  )?.plain;
}

function recover(
  graph: Graph,
  number: Term,
  derived: readonly (readonly [Term, number])[],
): DigitWord | undefined {
  const inside = new Set(derived.map(([term]) => term));
  const exported = new Set(
    graph.trace.exports.flatMap(({ value }) => termsIn(value)).map(({ plain }) => plain),
  );
  const leaves = (term: Term): boolean =>
    (!graph.usersOf(term).length && !isLeftOver(graph, term, number)) ||
    exported.has(term) ||
    graph.usersOf(term).some((user) => !inside.has(user) && user.type.kind !== 'bool') ||
    graph
      .labelsOn(term)
      .some(
        ({ op, frame, label, type }) =>
          !frame && (op === 'use' || (label!.how === 'part' && type.width === 64)),
      );
  const leaving = groupBy(
    derived.filter(([term, slope]) => slope && leaves(term)),
    ([, slope]) => slope.toPrecision(5),
  );
  const ranked = leaving.map((same) => same.at(-1)!).sort(([, a], [, b]) => a - b);
  const places = ranked.map(([, slope]) => 1 / slope);
  const radices = ranked.length <= MOST_DIGITS ? radicesOf(places) : undefined;
  const results = ranked.map(([term]) => term);
  if (!radices || !showsPlaceValue(results)) return undefined;
  const low = trialsUpTo(places[0], number, results);
  const areWhole = low.every(({ digits }) => digits.slice(0, -1).every(Number.isInteger));
  const trials = areWhole ? trialsUpTo(Math.min(places[0] * radices[0], 2 ** 31), number, results) : low;
  const step = areWhole ? 0 : (places.at(-1)! / radices.at(-1)!) * 1.5;
  const apart = addUp(trials, places, step, (digit) => digit);
  const truncated = (digit: number, index: number): number =>
    index < radices.length ? Math.floor(digit * radices[index]) / radices[index] : digit;
  const varies = results.every(
    (_, index) => index > 2 || new Set(trials.map(({ digits }) => digits[index])).size > 1,
  );
  if (!varies || !(apart || addUp(trials, places, step, truncated))) return undefined;
  // Two whole numbers with a binary radix are as often a row and a column.
  if (areWhole && radices.length === 1 && areBinary(radices) && ![256, 65536].includes(radices[0]))
    return undefined;
  const chains = results.map((result) => {
    const chain = [result];
    for (let before = sourceOf(result); before && inside.has(before); before = sourceOf(before))
      chain.unshift(before);
    return { chain, word: graph.labelsOn(number).at(0) };
  });
  if (
    chains.some(({ chain }) =>
      chain.some((term) => graph.labelsOn(term).some(({ label }) => label!.how === 'index')),
    ) &&
    radices.length === 1
  )
    return undefined;
  const lanes = siblingsOf(graph, chains)?.order;
  const digits = chains.map((chain, index) => ({
    name:
      (lanes && 'xyzw'[lanes[index]]) ?? givenName(graph, chain, false) ?? `digit${radices.length - index}`,
    place: places[index],
  }));
  const past = replayer((each) =>
    each === number ? places[0] * (areWhole ? radices[0] : 1) * 1.5 : undefined,
  );
  const bounded = (index: number): boolean =>
    index > 0 || Number(past(results[0])) < (areWhole ? radices[0] : 1);
  const order = lanes ?? channelOrder(digits.map(({ name }) => name));
  const sites = [...new Set([...inside].filter((term) => isOwn(term) && cuts(term)).map(ownSite))];
  return {
    number,
    origin: 'split',
    digits,
    radices,
    ...inBits(digits, radices, order, { bounded }),
    overlapping: !apart || undefined,
    sites,
  };
}

/** The numbers that a routine cuts into digits, with `floor`, `fract`, `mod` or integer division. */
export function findDigitSplits(graph: Graph): DigitWord[] {
  if (!graph.operations.some((term) => cuts(term) && isOwn(term))) return [];
  return [...cutsByNumber(graph)].flatMap(
    ([number, derived]) => (derived.length > 1 && recover(graph, number, derived)) || [],
  );
}
