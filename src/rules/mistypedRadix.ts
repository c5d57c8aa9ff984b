import { fullScaleWidth } from '../codec/bits';
import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { linearStep } from '../infer/linear';
import { unconverted } from '../infer/provenance';
import type { Term } from '../run/terms';
import type { ListRecord } from '../run/trace';
import { checkSplits } from './mistypedSplit';
import {
  changePlace,
  factorsOf,
  isPower,
  isSlipFrom,
  MOST_PLACES,
  placeValueOf,
  powersOf,
  RADICES,
  type Place,
} from './places';
import type { Check, Repair, Report } from './rule';
import { isReachable, reportAt, spelled } from './text';

/** A place that is a product, one of whose factors is not the radix. */
function checkProduct(odd: Place, places: readonly Place[], radix: number): Report | undefined {
  const factors = factorsOf(odd);
  const [slip, ...others] = factors.filter(
    (factor) => !powersOf(radix).some((power) => isPower(factor, power)),
  );
  // A channel is multiplied by 255 to make it a byte, whatever its place.
  const inChannels = places.every(({ value }) =>
    [1, ...powersOf(256)].some((power) => Math.abs(value / 255 / power - 1) < 1e-6),
  );
  if (!slip || others.length || inChannels || !isSlipFrom(slip.value, radix, 1, true)) return undefined;
  const meant = Math.round((odd.value / slip.value) * radix);
  const shown = slip.path.findLast(isOwn);
  if (!shown || places.some((place) => isPower(place, meant)) || meant > radix ** (places.length + 1))
    return undefined;
  return reportAt(
    shown,
    `The other places are powers of ${radix}, so a digit of 1 here counts as ${Math.round(odd.value)} where ${meant} was meant.`,
    () => changePlace(slip, radix),
  );
}

function checkRadix(places: readonly Place[], radix: number): Report | undefined {
  const powers = powersOf(radix);
  const [odd, ...alsoOdd] = places.filter((place) => !powers.some((power) => isPower(place, power)));
  if (odd && !odd.literal && !alsoOdd.length) return checkProduct(odd, places, radix);
  if (!odd?.literal || alsoOdd.length || !Number.isInteger(odd.value)) return undefined;
  const exponent = powers.findIndex((power) => !places.some((place) => isPower(place, power))) + 1;
  const missing = radix ** exponent;
  const otherRadix = RADICES.find((each) => each !== radix)!;
  const written = odd.value;
  const slipped = isSlipFrom(written, radix, exponent, false);
  // A list that is declared elsewhere is reported there.
  const listedElsewhere =
    !isOwn(odd.literal) &&
    odd.path.some((term) => term.label?.slot && (term.label.how !== 'part' || !isOwn(term)));
  const shown = odd.path.findLast(isOwn);
  if (!slipped || listedElsewhere || !shown) return undefined;
  const repairs = (): Repair[] => {
    const [other, ...more] = places.filter((place) => place !== odd);
    // With one place on each side, either of the two may be the mistake.
    const either = !more.length && written === otherRadix ** exponent;
    const theirs = otherRadix ** (powers.findIndex((power) => isPower(other, power)) + 1);
    return [...changePlace(odd, missing), ...(either ? changePlace(other, theirs) : [])];
  };
  return reportAt(
    shown,
    `The other places are powers of ${radix}, so a digit of 1 here counts as ${written} where ${missing} was meant.`,
    repairs,
  );
}

function checkPlaces(all: readonly Place[]): Report[] {
  const places = all.filter(({ value }) => value !== 1);
  const values = places.map(({ value }) => value);
  const plausible =
    values.length > 1 &&
    new Set(values).size === values.length &&
    values.every((value) => value > 200 && value < 2 ** 40) &&
    values.some((value) => value > 6000);
  return plausible ? RADICES.flatMap((radix) => checkRadix(places, radix) ?? []).slice(0, 1) : [];
}

function checkList({ kind, terms }: ListRecord): Report[] {
  if (
    terms.length < 3 ||
    terms.length > MOST_PLACES ||
    !terms.every((term) => term.value && isReachable(term))
  )
    return [];
  const values = terms.map(({ value }) => Number(value));
  if (kind === 'vector' && terms[0].type.kind === 'float') return checkPlaces(terms.map(placeValueOf));
  // Other lists hold sizes, limits or masks, unless they start or end at 1 and are not all of the form 2ⁿ − 1.
  const isMask = (value: number): boolean => value === 2 ** fullScaleWidth(value) - 1;
  return values.includes(1) && !values.every(isMask) ? checkPlaces(terms.map(placeValueOf)) : [];
}

/** What a term is multiplied or divided by, in one step or as in `r * 256.0 * 256.0`. */
function placeIn(term: Term): Place | undefined {
  const steps: Place[] = [];
  for (let each = term; each.op === term.op && (each.op === 'multiply' || each.op === 'divide');) {
    const step = linearStep(each);
    if (!step) break;
    steps.push(placeValueOf(step.factor!));
    each = spelled(step.operand);
  }
  if (steps.length < 2 || steps.some(({ value }) => value < 200)) return steps.at(0);
  const value = steps.reduce((product, step) => product * step.value, 1);
  return { value, inexact: false, path: [], steps };
}

/** The places of a sum such as `r * 65536 + g * 256 + b`. */
function placesIn(sum: Term): Place[] {
  const places: Place[] = [];
  const pending = [...sum.args];
  for (let left = MOST_PLACES * 4; pending.length && left > 0; left--) {
    const term = unconverted(pending.pop()!);
    const place = placeIn(term);
    if (term.op === 'add') pending.push(...term.args);
    else if (place) places.push(place);
  }
  return pending.length || places.length > MOST_PLACES ? [] : places;
}

function checkSums({ graph }: Facts): Report[] {
  const sums = graph.operations.filter(
    (term) =>
      term.op === 'add' &&
      term.value === undefined &&
      !term.site.implicit &&
      isOwn(term) &&
      isReachable(term),
  );
  const partial = new Set(sums.flatMap(({ args }) => args.map((arg) => spelled(arg).plain)));
  return sums.flatMap((sum) => (partial.has(sum) ? [] : checkPlaces(placesIn(sum))));
}

export const mistypedRadix: Check = (facts) => [
  ...facts.trace.lists.flatMap(checkList),
  ...checkSums(facts),
  ...checkSplits(facts),
];
