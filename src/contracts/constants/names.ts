import { wordsOf } from '../pairing';

// What the name of a constant says of it.

/** Words that say what sort of constant it is, and nothing of what it is about. */
const GENERIC =
  /^(?:flags?|bits?|masks?|shift|offset|types?|modes?|kinds?|enum|options?|opt|shader|gpu|host|constants?|id|e|t)$/;
const QUANTITY =
  /^(?:count|num|number|max|min|size|sizes|len|length|width|height|total|limit|capacity|stride|threads?|blocksize|tilesize|threadcount|last|first|version|samples|steps|resolution|dim)\d*$/;

export function tellingWords(name: string): string[] {
  return wordsOf(name).filter((word) => word && !GENERIC.test(word));
}

/** It is a size, or counts the members of its enum. `MAT_FLAG_MAX_BLEND` is a flag all the same. */
export function namesQuantity(name: string): boolean {
  const words = wordsOf(name);
  const ends = [words[0], words.at(-1)!, ...(words.at(-1) === 'enum' ? words : [])];
  return (
    (ends.some((word) => QUANTITY.test(word)) || words.some((word) => /^(?:num|count|size)$/.test(word))) &&
    !/^(?:bit|flag|mask|shift)$/.test(words.at(-1)!)
  );
}

/** It is the position of bits, and no bits itself. */
export function namesPosition(name: string): boolean {
  return /^(?:shift|offset|pos|position)$/.test(wordsOf(name).at(-1)!) || wordsOf(name).includes('shift');
}

export function namesFlag(name: string): boolean {
  return wordsOf(name).some((word) => /^(?:flags?|bit)$/.test(word));
}

/** It turns a feature on or off. */
export function namesSwitch(name: string): boolean {
  return wordsOf(name).some((word) =>
    /^(?:uses?|(?:en|dis)abled?|has|is|include|options?|supports?)$/.test(word),
  );
}

export function namesFieldMask(name: string): boolean {
  return wordsOf(name).some((word) => /^(?:mask|bits)$/.test(word));
}

/** How many words, from the start, the names share. Each keeps at least one of its own. */
export function sharedWordCount(names: readonly string[]): number {
  const lists = names.map(wordsOf);
  let count = 0;
  while (
    lists.length > 1 &&
    lists.every((words) => words.length > count + 1 && words[count] === lists[0][count])
  )
    count++;
  return count;
}

/** The start that the names share, as the first of them spells it: `MAT` for `MAT_WET` and `MAT_THIN`. */
export function sharedPrefix(names: readonly string[]): string {
  const words = wordsOf(names[0]).slice(0, sharedWordCount(names));
  const end = words.reduce((from, word) => names[0].toLowerCase().indexOf(word, from) + word.length, 0);
  return names[0].slice(0, end);
}

/** One spelling for `kTwoSided` and `MAT_TWO_SIDED_BIT`, once the first `skipped` words are left out. */
export function stemOf(name: string, skipped: number): string {
  const words = wordsOf(name).slice(skipped);
  return (words.length > 1 && /^(?:bit|flag)$/.test(words.at(-1)!) ? words.slice(0, -1) : words).join('');
}

/** Two spellings that may be of one thing, on its two sides. */
export function endAlike(a: string, b: string): boolean {
  return tellingWords(a).at(-1) === tellingWords(b).at(-1);
}
