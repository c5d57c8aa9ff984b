import type { Token } from '../../syntax/cursor';
import type { Span } from '../../syntax/language';
import { Kind } from '../../syntax/scanner';
import type { Module } from '../document/module';
import type { Evaluation } from '../evaluator/evaluation';
import type { Lanes, Scalar } from '../values/value';
import { replace, report } from './report';

const RADICES = [255, 256];

/** A reciprocal in f32 gives its place back only to within this. */
function same(a: number, b: number, exact: boolean): boolean {
  return Math.abs(a - b) <= (exact && b <= 2 ** 24 ? 0 : b * 1.2e-7);
}

/** One digit added, dropped or changed, or two swapped. */
function oneSlipApart(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
  return (
    swapped ||
    [
      [1, 0],
      [0, 1],
      [1, 1],
    ].some(([i, j]) => a.slice(at + i) === b.slice(at + j))
  );
}

interface Place {
  readonly value: number;
  readonly exact: boolean;
  readonly scalar: Scalar;
}

function placeOf(scalar: Scalar): Place {
  const magnitude = Math.abs(Number(scalar.known));
  return { value: magnitude < 1 ? 1 / magnitude : magnitude, exact: magnitude >= 1, scalar };
}

/** The number that `matches`, written in `span` or else before it in the same unit. */
function numberNear(module: Module, span: Span, matches: (value: number) => boolean): Token | undefined {
  if (span.end > module.source.length) return undefined;
  const isIt = ({ kind, text }: Token): boolean => kind === Kind.Number && matches(Number.parseFloat(text));
  return (
    module.tokensIn(span).find(isIt) ??
    module
      .tokensIn({ start: Math.max(module.unitAt(span.start).start, span.start - 2000), end: span.end })
      .findLast(isIt)
  );
}

function checkPlaces(run: Evaluation, scalars: readonly Scalar[]): void {
  const places = scalars.map(placeOf).filter(({ value }) => value !== 1);
  if (
    places.length < 2 ||
    !places.every(({ value }) => value > 200 && value < 2 ** 40) ||
    !places.some(({ value }) => value > 6000)
  )
    return;
  for (const radix of RADICES) {
    const powers = [1, 2, 3, 4].map((exponent) => radix ** exponent);
    const odd = places.filter(({ value, exact }) => !powers.some((power) => same(value, power, exact)));
    if (odd.length !== 1) continue;
    const [{ value, exact, scalar }] = odd;
    const matches = (written: number): boolean => same(value, written, exact);
    const literal =
      numberNear(run.module, scalar.node, matches) ?? numberNear(run.module, scalar.identity.node, matches);
    if (!literal || /^0x/i.test(literal.text)) continue;
    const written = Number.parseFloat(literal.text);
    const missing = powers.filter(
      (power) => !places.some((place) => place !== odd[0] && same(place.value, power, place.exact)),
    )[0];
    const otherRadix = (511 - radix) ** (powers.indexOf(missing) + 1);
    const slipped =
      Math.abs(written - missing) === 1 ||
      written === otherRadix ||
      (radix === 255 && written === otherRadix - 1 && missing > 255) ||
      (missing > 999 && oneSlipApart(`${written}`, `${missing}`));
    if (!Number.isInteger(written) || !slipped) continue;
    const message = `The other places are powers of ${radix}, so a digit of 1 here counts as ${written} where ${missing} was meant.`;
    // With one place on each side, either of the two may be the mistake.
    const clear = places.length > 2 || written !== otherRadix;
    report(
      run,
      'mistyped-radix',
      literal,
      message,
      clear
        ? replace(`Change to ${missing}`, literal, literal.text.replace(/^\d+/, `${missing}`))
        : undefined,
    );
    return;
  }
}

export function checkVectorPlaces(run: Evaluation, { items, keys }: Lanes): void {
  if (
    keys ||
    items.length < 3 ||
    items.length > 4 ||
    !items.every((item): item is Scalar => item.kind === 'scalar' && Boolean(item.known))
  )
    return;
  // A script's list of sizes or limits is rarely a list of places, unless it starts or ends at 1.
  const anchored =
    items.some(({ known }) => Number(known) === 1) ||
    (run.language !== 'script' && items[0].type.kind === 'float');
  if (anchored && new Set(items.map(({ known }) => known)).size === items.length) checkPlaces(run, items);
}

/** Collects the factors of a sum such as `r * 65536 + g * 256 + b`. */
export function checkSumPlaces(run: Evaluation, a: Scalar, b: Scalar, sum: Scalar): void {
  if (!a.linear?.factor && !b.linear?.factor) return;
  const terms = [a, b].flatMap((term) => term.traits.terms ?? term.linear?.factor ?? []);
  if (terms.length > 4) return;
  sum.with({ terms });
  if (new Set(terms.map(({ known }) => known)).size === terms.length) checkPlaces(run, terms);
}
