import type { Facts } from '../infer/facts';
import { ancestorsOf, groupBy, isOwn } from '../infer/graph';
import { splitsOf, type Cut, type Digit } from '../infer/splits';
import { tryOut } from '../infer/witness';
import { asType } from '../run/compute';
import { placeOf } from '../run/terms';
import { changePlace, isSlipFrom, placeValueOf, powersOf, RADICES } from './places';
import type { Report } from './rule';
import { reportAt } from './text';

// The part of `mistyped-radix` that concerns a number which is split by division and remainders.

const MOST_DIGITS = 32;

/** The digit that a number gives as the code stands, and with the right constant. */
function exampleOf(digits: readonly Digit[], slips: readonly Cut[], right: number): string | undefined {
  const corrected = slips.map(({ constant }) => [constant, asType(right, constant.type)!] as const);
  for (const number of [right, right - 1, right * 2 - 1, right * right, right * right - 1]) {
    for (const { term, word } of digits) {
      const [given, meant] = [[], corrected].map((more) => tryOut(term, [[word, number], ...more]));
      if (given !== undefined && meant !== undefined && given !== meant)
        return `${number} gives the digit ${given} where ${meant} was meant`;
    }
  }
  return undefined;
}

function checkSplit(digits: readonly Digit[], radix: number): Report | undefined {
  const powers = powersOf(radix);
  const written = groupBy(new Set(digits.flatMap(({ cuts }) => cuts)), ({ constant }) =>
    placeOf(placeValueOf(constant).literal ?? constant),
  );
  const isPower = ([{ by }]: readonly Cut[]): boolean =>
    powers.some((power) => Math.abs(by / power - 1) < 2e-7);
  const proper = written.filter(isPower);
  const [slips, ...others] = written.filter((same) => !isPower(same));
  if (!slips || others.length || !proper.length) return undefined;
  const [{ constant, by }] = slips;
  // A divisor that every digit shares scales the number, and is no place in it.
  if (digits.every(({ cuts }) => cuts.some((cut) => slips.includes(cut)))) return undefined;
  const exponent =
    powers.findIndex((_, index) => isSlipFrom(Math.round(by), radix, index + 1, proper.length > 1)) + 1;
  const place = placeValueOf(constant);
  const shown = place.path.findLast(isOwn);
  const example = exponent && shown && exampleOf(digits, slips, radix ** exponent);
  if (!example) return undefined;
  const otherRadix = RADICES.find((each) => each !== radix)!;
  const either = proper.length === 1 && Math.round(by) === otherRadix ** exponent;
  return reportAt(
    shown,
    `This number is also split at ${proper[0][0].by}, a power of ${radix}, so ${example}.`,
    () => [
      ...changePlace(place, radix ** exponent),
      ...(either
        ? changePlace(
            placeValueOf(proper[0][0].constant),
            otherRadix ** (powers.indexOf(proper[0][0].by) + 1),
          )
        : []),
    ],
  );
}

export function checkSplits(facts: Facts): Report[] {
  return splitsOf(facts).flatMap((all) => {
    if (all.length > MOST_DIGITS) return [];
    // What only leads to another digit is not one itself, unless it is kept as well.
    const isKept = ({ term }: Digit): boolean =>
      facts.graph.labelsOn(term).some(({ label }) => label!.how !== 'read');
    const digits = all.filter(
      (digit) =>
        isKept(digit) ||
        !all.some((other) => other !== digit && ancestorsOf(other.term).includes(digit.term)),
    );
    const apart = new Set(digits.map(({ low }) => low)).size > 1;
    return apart
      ? RADICES.toReversed()
          .flatMap((radix) => checkSplit(digits, radix) ?? [])
          .slice(0, 1)
      : [];
  });
}
