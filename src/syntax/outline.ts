import type { Language, Span } from './language';
import { Outliner } from './outliner';
import type { SignTest, Unit } from './unit';

export * from './unit';

export interface Outline {
  readonly text: string;
  readonly language: Language;
  /** They cover the text without gaps. */
  readonly units: readonly Unit[];
}

/** The longest length, up to `limit`, for which `same(from, to)` holds on every stretch below it. */
function commonLength(limit: number, same: (from: number, to: number) => boolean): number {
  let low = 0;
  for (let high = limit; low < high;) {
    const middle = Math.ceil((low + high) / 2);
    if (same(low, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The index of the last of these ordered spans that starts at or before `offset`, or else 0. */
export function indexAt(spans: readonly Span[], offset: number): number {
  let low = 0;
  for (let high = spans.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (spans[middle].start <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Splits a text into units. Given the outline of an earlier version, it scans only what changed. */
export function outline(text: string, language: Language, signOf: SignTest, previous?: Outline): Outline {
  const old = previous?.language === language ? previous : { text: '', units: [] };
  const shortest = Math.min(text.length, old.text.length);
  const prefix = commonLength(shortest, (from, to) => text.slice(from, to) === old.text.slice(from, to));
  const tail = (of: string, from: number, to: number): string => of.slice(of.length - to, of.length - from);
  const suffix = commonLength(
    shortest - prefix,
    (from, to) => tail(text, from, to) === tail(old.text, from, to),
  );
  const growth = text.length - old.text.length;

  // Where a unit ends can depend on the text just after it, so the rescan begins a little earlier.
  let reusable = indexAt(old.units, prefix - 64);
  reusable = Math.max(0, reusable - 1);
  const units = old.units.slice(0, reusable);
  const first = old.units.at(reusable);
  const outliner = new Outliner(text, language, signOf, first?.start ?? 0, first?.member ?? false);
  while (outliner.position < text.length) {
    units.push(outliner.read());
    if (outliner.position <= text.length - suffix) continue;
    while (reusable < old.units.length && old.units[reusable].start + growth < outliner.position) reusable++;
    const next = old.units.at(reusable);
    if (!next || next.start + growth !== outliner.position || next.member !== outliner.member) continue;
    for (; reusable < old.units.length; reusable++) {
      const { start, end, mayPack, member, names, declares, annotations, types, directives, edge } =
        old.units[reusable];
      units.push({
        start: start + growth,
        end: end + growth,
        mayPack,
        member,
        names,
        declares,
        annotations,
        types,
        directives,
        edge,
      });
    }
    break;
  }
  return { text, language, units };
}
