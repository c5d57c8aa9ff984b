import type { Facts } from '../infer/facts';
import { groupBy } from '../infer/graph';
import type { Span } from '../syntax/language';
import type { Source } from '../syntax/source';
import type { DigitsFinding } from './findings';
import { ownerOf, spansOf } from './layouts';
import { locatedAt } from './places';

/** The numbers in a routine's own text whose digits are not the bits of a word, each with the spans that show it. */
export function digitsIn(facts: Facts, source: Source): { finding: DigitsFinding; spans: readonly Span[] }[] {
  const owner = ownerOf(facts);
  const all = facts.digits.flatMap(({ number, origin, digits, radices, bits, whole, overlapping, sites }) => {
    const spans = spansOf(source, sites);
    if ((bits && whole) || !spans.length) return [];
    const subject = number.origin?.name;
    const details = {
      origin,
      digits,
      radices,
      overlapping,
      subject,
      owner,
      runs: facts.trace.routine?.kind === 'function',
      layout: bits?.layout,
    };
    return { finding: { role: 'digits' as const, ...locatedAt(source, spans[0]), ...details }, spans };
  });
  // The lanes of a vector, or the passes of a loop, repeat one piece of text.
  return groupBy(all, ({ finding }) => finding.start).flatMap(([first, ...others]) =>
    others.every(({ finding }) => finding.radices.join() === first.finding.radices.join()) ? first : [],
  );
}
