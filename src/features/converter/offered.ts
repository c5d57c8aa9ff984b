import { bitCount, labelsIn, labelsOf } from '../../codec/labels';
import type { Layout } from '../../codec/layout';
import { parseLayout } from '../../codec/layoutText';
import type { OfferedLayout } from '../../protocol/offeredLayout';

const parsed = new WeakMap<OfferedLayout, Layout>();

export function layoutOffered(offered: OfferedLayout): Layout {
  if (!parsed.has(offered)) {
    const [layout] = (parseLayout(offered.text) as { layouts: Layout[] }).layouts;
    parsed.set(offered, { ...layout, id: offered.name });
  }
  return parsed.get(offered)!;
}

/** How well a set accounts for a word. */
export const enum Fit {
  Flags,
  MostlyFlags,
  Enum,
  FewFlags,
  None,
}

export function fitOf({ fields, width }: Layout, word: bigint): Fit {
  const read = fields.map((field) => labelsIn(field, word));
  const left = read.reduce((count, { rest }) => count + bitCount(rest), 0);
  if (word >> BigInt(width) || left === bitCount(word)) return Fit.None;
  if (!fields.some((field) => labelsOf(field)?.kind === 'flags')) return left ? Fit.FewFlags : Fit.Enum;
  return !left ? Fit.Flags : left * 2 <= bitCount(word) ? Fit.MostlyFlags : Fit.FewFlags;
}

/** The sets that have a name for some of a word's bits, the likelier first. */
export function setsNaming(word: bigint, offered: readonly OfferedLayout[]): Layout[] {
  return offered
    .filter(({ isSet }) => isSet)
    .map((each) => ({ layout: layoutOffered(each), fit: fitOf(layoutOffered(each), word) }))
    .filter(({ fit }) => fit !== Fit.None)
    .sort((a, b) => a.fit - b.fit)
    .map(({ layout }) => layout);
}
