import { readsOfWord, writtenIn } from '../../infer/accesses';
import type { Facts } from '../../infer/facts';
import { formsOf } from '../../infer/formats';
import { groupBy, ownSite } from '../../infer/graph';
import type { Term } from '../../run/terms';
import type { Span } from '../../syntax/language';
import { covers, type Site } from '../../syntax/source';
import type { Fields } from './fieldTrips';

/** One word that code packs or unpacks, and that a comment may be about. */
export interface Described {
  readonly direction: 'read' | 'write';
  /** Each way in which the word is taken apart, or the one in which it is put together. */
  readonly ways: readonly Fields[];
  readonly site: Site;
}

/** The words that a routine packs or unpacks on a line, or that the line declares, takes or returns. */
export function describedOn(facts: Facts, line: Span): Described[] {
  const { routine, terms } = facts.trace;
  const { site, kind } = routine!;
  const isOnLine = ({ file, start }: Site): boolean => file === site.file && covers(line, start);
  const isHeading = kind !== 'topLevel' && isOnLine({ ...site, ...site.operator });
  const keeps = ({ label, frame, site: own, guard }: Term): boolean =>
    !frame &&
    !guard?.unreachable &&
    (label?.how === 'returned' ? isHeading || isOnLine(own) : label?.how === 'write' && isOnLine(own));
  const kept = groupBy(
    terms.filter((term) => term.value === undefined && keeps(term)),
    ({ plain }) => plain,
  );
  const writes = kept.flatMap(([term]): Described[] => {
    const found = writtenIn(facts, term);
    return found
      ? [
          {
            direction: 'write',
            ways: [{ ...found, width: Math.min(term.type.width, 32) }],
            site: ownSite(term),
          },
        ]
      : [];
  });
  const reads = facts.reads.flatMap((all): Described[] => {
    const [{ word }] = all;
    const isDeclared = formsOf(word).some(
      ({ label, frame, site: own }) =>
        !frame && (label?.how === 'argument' || label?.how === 'write') && isOnLine(own),
    );
    const ways = readsOfWord(facts, all).filter(
      ([{ term }]) => !term.guard?.unreachable && (isDeclared || isOnLine(ownSite(term))),
    );
    const width = word.type.kind === 'float' ? 32 : word.type.width;
    return ways.length && word.value === undefined
      ? [
          {
            direction: 'read',
            ways: ways.map(([, found]) => ({ ...found, width })),
            site: ownSite(ways[0][0].term),
          },
        ]
      : [];
  });
  return [...writes, ...reads];
}
