import type { Field, Layout } from '../../codec/layout';
import type { BitFieldWord } from '../program';
import { isScalar } from '../types';
import { nativeAbi, packingOf, unitStart, type Entry } from './members';
import { placeMembers, type Abi } from './placement';
import type { Struct } from './scope';

type Placeable = Pick<Entry, 'name' | 'type' | 'width' | 'slot' | 'node'>;

/** Bit-fields that share storage, with its bounds in bits from the start of the struct. */
interface Word<Held extends Placeable = Entry> {
  start: number;
  end: number;
  readonly fields: { readonly entry: Held; readonly start: number }[];
}

const WIDEST = 64;

export function wordsOf<Held extends Placeable>(
  entries: readonly Held[],
  abi: Abi,
  packing: number | undefined,
): Word<Held>[] {
  const { starts } = placeMembers(
    entries.map(({ slot }) => slot),
    abi,
    false,
    packing,
  );
  const words: Word<Held>[] = [];
  for (const [index, start] of starts.entries()) {
    const entry = entries[index];
    const { width, name, slot } = entry;
    if (!width || !name || !isScalar(entry.type) || width > 8 * slot!.size) continue;
    const last = words.at(-1);
    // Packing leaves units unaligned, so each starts at its first field.
    const packed = packing !== undefined && packing < slot!.size;
    const first = !packed
      ? 8 * unitStart(start, width, slot!.size)
      : last && start < last.end
        ? last.start
        : start - (start % 8);
    const end = Math.max(first + 8 * slot!.size, Math.ceil((start + width) / 8) * 8);
    const word: Word<Held> = { start: first, end, fields: [{ entry, start }] };
    while (words.length && words.at(-1)!.end > word.start) {
      const earlier = words.pop()!;
      word.start = Math.min(word.start, earlier.start);
      word.end = Math.max(word.end, earlier.end);
      word.fields.unshift(...earlier.fields);
    }
    words.push(word);
  }
  // A word that reaches the first member that can't be placed may hold more than we know.
  const placedEnd = starts.length ? starts.at(-1)! + (entries[starts.length - 1].width ?? 0) : 0;
  const open = starts.length < entries.length && entries[starts.length].node?.bits !== undefined;
  return words.filter(({ start, end }) => end - start <= WIDEST && !(open && end > placedEnd));
}

export function layoutOfWord(word: Word<Placeable>): Layout {
  const fields = word.fields.map(({ entry: { name, type, width }, start }): Field => {
    const kind = isScalar(type) && type.signed ? 'sint' : 'uint';
    return { name, kind, offset: start - word.start, width: width! };
  });
  return { width: 2 ** Math.ceil(Math.log2(word.end - word.start)), fields };
}

/** The words of a struct that hold two or more bit-fields. */
export function bitFieldWords({ node, scope, type }: Struct, entries: readonly Entry[]): BitFieldWord[] {
  if (node.keyword === 'union') return [];
  const packing = packingOf(node);
  const others = new Map<Entry, Word>();
  for (const word of scope.rules.language === 'cpp' && !scope.rules.abi
    ? wordsOf(entries, 'msvc', packing)
    : []) {
    for (const { entry } of word.fields) others.set(entry, word);
  }
  return wordsOf(entries, nativeAbi(scope), packing)
    .filter(({ fields }) => fields.length > 1)
    .map((word) => {
      const layout = layoutOfWord(word);
      const layouts = [...new Set(word.fields.flatMap(({ entry }) => others.get(entry) ?? []))].map(
        layoutOfWord,
      );
      const agree = !layouts.length || JSON.stringify(layouts) === JSON.stringify([layout]);
      const abis = agree ? undefined : { shown: 'GCC and Clang', other: 'MSVC', layouts };
      return { layout, struct: type.name, sites: word.fields.map(({ entry }) => entry.site), abis };
    });
}
