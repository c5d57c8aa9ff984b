import { printParts, wordLabel } from '../codec/partList';
import { accessesIn, type Access } from '../infer/accesses';
import { hasMeaning } from '../infer/fields';
import { groupBy } from '../infer/graph';
import { merged, type Merged } from '../infer/merge';
import type { Contract, End, Ends, Link, Place } from './contract';
import { declarationOf, isSameWord, type WordDeclaration } from './wordDeclarations';

/** One place that reads or writes fields of a struct's member, a buffer's element, an attribute or a global. */
export interface WordUse extends End, Omit<Access, 'storage' | 'site' | 'term'> {
  readonly word: WordDeclaration;
  /** Which word of the declared thing: empty for a scalar, `.1` for a lane or an element, `[…]` for a buffer's. */
  readonly part: string;
}

/** One word, as the whole workspace uses it. */
export interface WordLayout extends Merged {
  readonly part: string;
  readonly writers: readonly Place[];
  readonly readers: readonly Place[];
}

export type WordName = Pick<WordDeclaration, 'owner' | 'name' | 'file' | 'fellows'>;

const MAX_TITLE_LENGTH = 140;

export function keyOfWord({ owner = '', name }: Pick<WordName, 'owner' | 'name'>): string {
  return `word ${owner}.${name}`;
}

/** The uses of what a file declares, and those of its twins in other files and languages. */
export function usesOfWord(ends: Ends, word: WordName): WordUse[] {
  const uses = ends.find(words, keyOfWord(word));
  const declarations = groupBy(uses, (use) => use.word.file).map(([use]) => use.word);
  const files = new Set(
    declarations.filter((other) => isSameWord(word, other, declarations)).map(({ file }) => file),
  );
  return uses.filter((use) => files.has(use.word.file));
}

function placesOf(uses: readonly WordUse[], direction: WordUse['direction']): Place[] {
  const own = uses.filter((use) => use.direction === direction);
  return groupBy(own, ({ place }) => `${place.from.line} ${place.file}`).map(([{ place }]) => place);
}

/** The layout of each word of a declaration that is used as a packed word. */
export function wordLayouts(ends: Ends, word: WordName): WordLayout[] {
  return groupBy(usesOfWord(ends, word), ({ part }) => part)
    .flatMap((uses) => {
      const layout = uses.some(({ telling }) => telling) ? merged(uses) : undefined;
      const { fields = [] } = layout?.layout ?? {};
      if (!layout || (fields.length < 2 && !fields.some(hasMeaning))) return [];
      return {
        ...layout,
        part: uses[0].part,
        writers: placesOf(uses, 'write'),
        readers: placesOf(uses, 'read'),
      };
    })
    .sort((a, b) => a.part.localeCompare(b.part, 'en', { numeric: true }));
}

/** The layout of a scalar, or of one lane or element. What holds for any element of an array holds for each. */
export function wordLayout(ends: Ends, word: WordName, lane?: number): WordLayout | undefined {
  const all = wordLayouts(ends, word);
  return (
    all.find(({ part }) => part === (lane === undefined ? '' : `.${lane}`)) ??
    all.find(({ part }) => part === '[]')
  );
}

/** `x`, `[2]` or `[4i + 1]`. Empty for the only word of a declaration. */
export function partName({ part }: Pick<WordLayout, 'part'>, isVector: boolean): string {
  const named = isVector ? part.replace(/\.([0-3])$/, (_, lane: string) => `.${'xyzw'[Number(lane)]}`) : part;
  return named.replace(/\.(\d+)/g, '[$1]').replace(/^(?:\[\])?\.?/, '');
}

function linkTo(word: WordDeclaration, layouts: readonly WordLayout[]): Link {
  const label = printParts(
    layouts.map((each) => ({ name: partName(each, word.isVector), content: wordLabel(each.layout) })),
  );
  const [writers, readers] = [
    layouts.flatMap((each) => each.writers),
    layouts.flatMap((each) => each.readers),
  ];
  const counts = [[writers.length, 'write'] as const, [readers.length, 'read'] as const]
    .filter(([count]) => count)
    .map(([count, noun]) => `${count} ${noun}${count > 1 ? 's' : ''}`);
  const clipped = label.length > MAX_TITLE_LENGTH ? `${label.slice(0, MAX_TITLE_LENGTH)}…` : label;
  return { place: word.place, title: `${clipped} · ${counts.join(', ')}`, targets: [...writers, ...readers] };
}

export function declaredIn(ends: Ends, file: string): WordDeclaration[] {
  return groupBy(ends.find(words, `words of ${file}`), ({ word }) => keyOfWord(word)).map(
    ([{ word }]) => word,
  );
}

/** One word, one layout: every read and write of a declared word, wherever it stands. */
export const words: Contract<WordUse> = {
  *gather(analysed) {
    const { source } = analysed.module;
    for (const facts of analysed.traced) {
      for (const { storage, site, term: _, ...access } of accessesIn(facts)) {
        const declared = site.file === source ? declarationOf(analysed, storage, site) : undefined;
        if (!declared) continue;
        const keys = [keyOfWord(declared.word), `words of ${declared.word.file}`, `uses in ${source.id}`];
        yield { ...access, ...declared, place: analysed.placeOf(site), language: source.language, keys };
      }
      yield undefined;
    }
  },
  linksIn(file, ends) {
    return declaredIn(ends, file).flatMap((word) => {
      const layouts = wordLayouts(ends, word);
      return layouts.length ? linkTo(word, layouts) : [];
    });
  },
};
