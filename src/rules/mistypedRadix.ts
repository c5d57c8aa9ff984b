import { fullScaleWidth } from '../codec/bits';
import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { linearStep } from '../infer/linear';
import { unconverted } from '../infer/provenance';
import { asType } from '../run/compute';
import type { Term } from '../run/terms';
import type { ListRecord } from '../run/trace';
import { textOf } from '../syntax/source';
import type { Check, Repair, Report } from './rule';
import { isReachable, literalBehind, reportAt, respelled, spelled } from './text';

const RADICES = [255, 256];
const MOST_PLACES = 4;
const LONGEST_PATH = 32;

/** What a digit is multiplied or divided by. */
interface Place {
  readonly value: number;
  /** It is a reciprocal that has been rounded. */
  readonly inexact: boolean;
  /** The constant, and its copies on the way back to its literal. */
  readonly path: readonly Term[];
  readonly literal?: Term;
}

function placeOf(constant: Term): Place {
  const path = [constant];
  for (let term = constant; path.length < LONGEST_PATH; path.push(term)) {
    const { op, args } = term;
    if (op === 'divide' && Math.abs(Number(args[0].value)) === 1) term = args[1];
    else if (op === 'copy' || op === 'convert' || op === 'negate') term = args[0];
    else break;
  }
  const last = path[path.length - 1];
  const literal = literalBehind(last);
  // An f32 does not hold every digit that is written.
  const written =
    literal?.type.kind === 'float' ? Number.parseFloat(textOf(literal.site).replace(/['_]/g, '')) : 0;
  const magnitude = Math.abs(written || Number(last.value));
  return magnitude < 1
    ? { value: 1 / magnitude, inexact: true, path }
    : { value: magnitude, inexact: !literal && magnitude > 2 ** 24, path, literal };
}

function isPower({ value, inexact }: Place, power: number): boolean {
  // A float gives a place back only to within this.
  return Math.abs(value - power) <= (inexact || power > 2 ** 24 ? power * 1.2e-7 : 0);
}

/** One digit added, dropped or changed, or two swapped. */
function oneSlipApart(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
  const sameAfter = (i: number, j: number): boolean => a.slice(at + i) === b.slice(at + j);
  return swapped || sameAfter(1, 0) || sameAfter(0, 1) || sameAfter(1, 1);
}

function change({ literal, path }: Place, to: number): Repair[] {
  const own = path.find(isOwn);
  const edit = literal && literal.site.file === own?.site.file ? respelled(literal.site, to) : undefined;
  if (!edit) return [];
  const observed = path.findLast(isOwn)!;
  const examples = [{ inputs: new Map(), observed, meant: asType(to, observed.type)! }];
  return [{ title: `Change ${textOf(literal!.site)} to ${to}`, edits: [edit], examples }];
}

function checkRadix(places: readonly Place[], radix: number): Report | undefined {
  const powers = Array.from({ length: MOST_PLACES }, (_, index) => radix ** (index + 1));
  const [odd, ...alsoOdd] = places.filter((place) => !powers.some((power) => isPower(place, power)));
  if (!odd?.literal || alsoOdd.length || !Number.isInteger(odd.value)) return undefined;
  const exponent = powers.findIndex((power) => !places.some((place) => isPower(place, power))) + 1;
  const missing = radix ** exponent;
  const otherRadix = RADICES.find((each) => each !== radix)!;
  const written = odd.value;
  const slipped =
    Math.abs(written - missing) === 1 ||
    written === otherRadix ** exponent ||
    (exponent > 1 && (written === 256 ** exponent - 1 || oneSlipApart(`${written}`, `${missing}`)));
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
    return [...change(odd, missing), ...(either ? change(other, theirs) : [])];
  };
  return reportAt(
    shown,
    `The other places are powers of ${radix}, so a digit of 1 here counts as ${written} where ${missing} was meant.`,
    repairs,
  );
}

function checkPlaces(constants: readonly Term[]): Report[] {
  const places = constants.map(placeOf).filter(({ value }) => value !== 1);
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
  if (kind === 'vector' && terms[0].type.kind === 'float') return checkPlaces(terms);
  // Other lists hold sizes, limits or masks, unless they start or end at 1 and are not all of the form 2ⁿ − 1.
  const isMask = (value: number): boolean => value === 2 ** fullScaleWidth(value) - 1;
  return values.includes(1) && !values.every(isMask) ? checkPlaces(terms) : [];
}

/** The factors of a sum such as `r * 65536 + g * 256 + b`. */
function factorsOf(sum: Term): Term[] {
  const factors: Term[] = [];
  const pending = [...sum.args];
  for (let left = MOST_PLACES * 4; pending.length && left > 0; left--) {
    const term = unconverted(pending.pop()!);
    const factor = term.op === 'multiply' || term.op === 'divide' ? linearStep(term)?.factor : undefined;
    if (term.op === 'add') pending.push(...term.args);
    else if (factor) factors.push(factor);
  }
  return pending.length || factors.length > MOST_PLACES ? [] : factors;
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
  return sums.flatMap((sum) => (partial.has(sum) ? [] : checkPlaces(factorsOf(sum))));
}

export const mistypedRadix: Check = (facts) => [...facts.trace.lists.flatMap(checkList), ...checkSums(facts)];
