import type { Values } from '../../codec/bulk';
import type { Layout } from '../../codec/layout';
import type { WordList } from '../../features/lists/list';
import { decodeList, summarise, type ComponentSummary } from '../../features/lists/summary';

export interface Decoded {
  readonly words: WordList;
  readonly layout: Layout;
  readonly values: Values;
  readonly summary: readonly ComponentSummary[];
}

/** As many as the most words of a four-component format give. A layout of 32 flags reaches it far sooner. */
const MAX_DECODED_VALUES = 2 ** 26;

/** Undefined past the limit, where the table still works, since it decodes only the rows on screen. */
export function decodeAll(words: WordList, layout: Layout): Decoded | undefined {
  if (words.count * layout.fields.length > MAX_DECODED_VALUES) return undefined;
  const values = decodeList(words, layout);
  return { words, layout, values, summary: summarise(words, layout, values) };
}
