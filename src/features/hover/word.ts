import type { WordFinding } from '../../analysis/findings';
import { rangeBits } from '../../codec/bits';
import type { Place } from '../../contracts/contract';
import { fileNameOf } from '../../contracts/fileNames';
import type { WordLayout } from '../../contracts/words';
import { printBits } from './bitRanges';
import { GO_TO_COMMAND, type HoverContext } from './context';
import { describeLayout, layoutTitle } from './layout';
import { commandLink, dotted, lines, listed, paragraphs, plain } from './markdown';

const MAX_LINKS = 3;
const MAX_WORDS = 8;

function linksTo(places: readonly Place[]): string {
  const links = places.slice(0, MAX_LINKS).map(({ file, from, to }) => {
    const label = `${fileNameOf(file)}:${from.line}`;
    return commandLink(plain(label, 40), GO_TO_COMMAND, { file, from, to });
  });
  return listed(places.length > MAX_LINKS ? [...links, `${places.length - MAX_LINKS} more`] : links);
}

/** Where a word is written and read, as links, and the bits on which those places disagree. */
export function describeUses({
  writers,
  readers,
  disputed,
}: Pick<WordLayout, 'writers' | 'readers' | 'disputed'>): string {
  const bits = disputed.reduce((all, range) => all | rangeBits(range), 0n);
  const sentences = [
    writers.length > 0 && `Written at ${linksTo(writers)}.`,
    readers.length > 0 && `Read at ${linksTo(readers)}.`,
    bits > 0n && `They divide ${printBits(bits)} in different ways.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

export function wordHover({ words }: WordFinding, context: HoverContext): string {
  const [first] = words;
  if (words.length === 1)
    return describeLayout(
      first,
      lines(first.name && `In ${plain(first.name)}.`, describeUses(first)),
      context,
    );
  const rows = words
    .slice(0, MAX_WORDS)
    .map((word) => lines(dotted(plain(word.name), layoutTitle(word.layout)), describeUses(word)));
  return paragraphs(...rows, words.length > MAX_WORDS && `and ${words.length - MAX_WORDS} more`);
}
