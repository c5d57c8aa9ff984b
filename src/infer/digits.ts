import { exponentOf, fullScaleWidth } from '../codec/bits';
import type { Field } from '../codec/layout';
import type { Term } from '../run/terms';
import type { Site } from '../syntax/source';
import { assemble, type Recovered } from './fields';
import { FLOAT_WORD_BITS } from './floatWords';
import { ancestorsOf, type Graph } from './graph';

export interface Digit {
  readonly name: string;
  /** What it is multiplied by in the number. */
  readonly place: number;
}

/** A number that arithmetic cuts into digits, or adds up from them. */
export interface DigitWord {
  readonly number: Term;
  readonly origin: 'join' | 'split';
  /** The most significant first. */
  readonly digits: readonly Digit[];
  /** For each digit but the last: its place value over the next one's. */
  readonly radices: readonly number[];
  /** The bits of each digit, if every radix is a power of two. */
  readonly bits?: Recovered;
  /** The number is whole, so those bits are its own. Otherwise they are those of a fraction. */
  readonly whole: boolean;
  /** Each digit still holds those after it as a fraction, until it is stored in a channel. */
  readonly overlapping?: boolean;
  readonly sites: readonly Site[];
}

/** A number with more digits than this is not being packed. */
export const MOST_DIGITS = 8;
/** A smaller place value is everyday arithmetic. */
const LEAST_FACTOR = 127;

function isNear(value: number, expected: number): boolean {
  return Math.abs(value / expected - 1) < 1e-4;
}

/** The radices between some place values, the greatest first, if each is 2ᵏ or a large 2ᵏ − 1. */
export function radicesOf(places: readonly number[]): number[] | undefined {
  const ratios = places.slice(1).map((place, index) => places[index] / place);
  const radices = ratios.map(Math.round);
  const isRadix = (radix: number, index: number): boolean =>
    radix > 1 &&
    isNear(ratios[index], radix) &&
    (exponentOf(radix) !== undefined || fullScaleWidth(radix) > 5);
  const spans = places[0] / places.at(-1)! > LEAST_FACTOR - 1;
  return places.length > 1 && places.at(-1)! > 0 && spans && radices.every(isRadix) ? radices : undefined;
}

/** It is stored back where the number was, as by `w /= 256`, and is never looked at again. */
export function isLeftOver(graph: Graph, term: Term, number: Term): boolean {
  const names = graph.labelsOn(number).map(({ label }) => label!.name);
  const labels = graph.labelsOn(term).map(({ label }) => label!);
  return (
    labels.length > 0 &&
    labels.every(({ how, name, slot }) => how === 'write' && !slot && names.includes(name))
  );
}

export function areBinary(radices: readonly number[]): boolean {
  return radices.every((radix) => exponentOf(radix) !== undefined);
}

/** Some constant that is written in the code is large enough to be a place value. */
export function showsPlaceValue(terms: readonly Term[]): boolean {
  const isLarge = ({ op, value, site }: Term): boolean =>
    value !== undefined &&
    (op === 'shiftLeft' || (op === 'constant' && !site.implicit)) &&
    Math.max(Math.abs(Number(value)), 1 / Math.abs(Number(value) || 1)) > LEAST_FACTOR - 1;
  return terms.some((term) => ancestorsOf(term).some(isLarge));
}

/** `lanes` gives each digit's place in its vector. `bounded` says that a digit keeps within a width, and `scaled` that each is a fraction times the largest digit. */
export function inBits(
  digits: readonly Digit[],
  radices: readonly number[],
  lanes: readonly number[] | undefined,
  {
    bounded,
    scaled,
  }: { readonly bounded: (index: number, width: number) => boolean; readonly scaled?: boolean },
): Pick<DigitWord, 'bits' | 'whole'> {
  const lowest = digits.at(-1)!.place;
  const even = radices.every((radix) => radix === radices[0]);
  const normalised = even && isNear(lowest, radices[0] - 1);
  const whole = normalised || isNear(lowest, 1);
  if (!areBinary(radices) || !(whole || even)) return { whole };
  const below = radices.map((radix) => exponentOf(radix)!);
  const rest = FLOAT_WORD_BITS - below.reduce((sum, each) => sum + each);
  const widths = [even ? below[0] : Math.max(rest, 1), ...below];
  const noted = digits.map(({ name }, index) => {
    const offset = widths.slice(index + 1).reduce((sum, width) => sum + width, 0);
    const field: Field = {
      name,
      offset,
      width: widths[index],
      kind: normalised || scaled ? 'unorm' : 'uint',
    };
    return { field, note: { assumedWidth: !bounded(index, widths[index]) || undefined } };
  });
  const width = widths.reduce((sum, each) => sum + each);
  return width > 64 ? { whole } : { whole, bits: assemble(noted, lanes, Math.ceil(width / 8) * 8) };
}
