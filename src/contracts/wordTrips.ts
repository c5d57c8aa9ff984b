import { groupBy } from '../infer/graph';
import type { Span } from '../syntax/language';
import { contains } from '../syntax/source';
import type { Breach, Contract, End, Ends } from './contract';
import { fileNameOf } from './fileNames';
import { contradiction, faultAgainst, keyOfLine, layoutComments } from './layoutComments';
import { functionAt, pairsOf } from './roundTrips';
import { messageFor, type Example } from './trips/examples';
import { areAlike, fieldFault, meet } from './trips/fieldTrips';
import { isHostLanguage } from './trips/sides';
import { keyOfWord, usesOfWord, words, type WordUse } from './words';

/** A file that may read or write stored words. Each use is an end of `words`. */
interface UsingFile extends End {
  /** The routines in which another rule has reported a fault. */
  readonly explained: readonly Span[];
  /** The names of its variables that no other shader can reach. */
  readonly unshared: readonly string[];
}

/** A word with more uses than this on one side is compared by its first. */
const MOST_USES = 64;
const UNSHARED =
  /^[ \t]*(?:(?:groupshared|shared|static)\s+(?:\w+\s+)+|var<\s*(?:workgroup|private)\s*>\s*)(\w+)\s*[[;:=]/gm;

function isExplained({ place }: WordUse, ends: Ends): boolean {
  return ends
    .find(wordTrips, place.file)
    .some(({ explained }) => explained.some((span) => contains(span, place)));
}

function isUnshared({ owner, name, file }: WordUse['word'], ends: Ends): boolean {
  return !owner && ends.find(wordTrips, file).some(({ unshared }) => unshared.includes(name));
}

/** They stand in a pair of functions, which has been run. */
function areInOnePair(write: WordUse, read: WordUse, ends: Ends): boolean {
  const [writer, reader] = [write, read].map(({ place }) => functionAt(ends, place.file, place.start));
  return (
    writer !== undefined &&
    pairsOf(writer, ends).some((pair) => pair.reader === reader && pair.outcome().example)
  );
}

/** `format-mismatch` judges these, and knows the idioms that convert one format to another on purpose. */
function areFormatsOfOneFile(write: WordUse, read: WordUse): boolean {
  return (
    write.place.file === read.place.file &&
    write.language === read.language &&
    [write, read].every(({ layout }) => layout?.id)
  );
}

/** `w | BIT` says nothing of what else the word holds: it may be a float's hidden bit. */
function setsOneBit({ direction, fields }: WordUse): boolean {
  return direction === 'write' && fields.length === 1 && fields[0].field.width === 1;
}

/** A word may hold one of several formats, so a write and a read are at fault only if one of them fits no other. */
function faultsAmong(uses: readonly WordUse[]): { write: WordUse; read: WordUse; example: Example }[] {
  const [writes, reads] = (['write', 'read'] as const).map((own) =>
    uses.filter((use) => use.direction === own && use.telling && !setsOneBit(use)).slice(0, MOST_USES),
  );
  // Shaders often have unrelated buffers of one name. One that fills its own takes no other's.
  const isApart = (write: WordUse, read: WordUse): boolean =>
    !read.word.owner &&
    write.word.file !== read.word.file &&
    ![write, read].some(({ language }) => isHostLanguage(language)) &&
    writes.some(({ word }) => word.file === read.word.file);
  const elsewhere = uses.flatMap(({ direction, fields }) =>
    direction === 'read' ? fields.map(({ field }) => field) : [],
  );
  const met = writes.flatMap((write) =>
    reads
      .filter((read) => meet(write, read) && !isApart(write, read))
      .map((read) => ({ write, read, example: fieldFault(write, { ...read, elsewhere }) })),
  );
  const settled = new Set(met.flatMap(({ write, read, example }) => (example ? [] : [write, read])));
  return met.flatMap(({ write, read, example }) => {
    const lonely = [write, read].filter((use) => !settled.has(use)).length;
    const isMeant = areAlike(write, read) ? lonely > 0 : lonely === 2 && writes.length === 1;
    return example && isMeant && !areFormatsOfOneFile(write, read) ? { write, read, example } : [];
  });
}

function breachAt(own: WordUse, other: WordUse, example: Example): Breach {
  const { file, from } = other.place;
  const where = file === own.place.file ? `on line ${from.line}` : `in ${fileNameOf(file)}`;
  const message = `${own.word.name} is ${other.direction === 'read' ? 'read' : 'written'} here.`;
  return {
    kind: 'round-trip',
    place: own.place,
    message: messageFor(example, own.direction === 'write', where),
    related: [{ place: other.place, message }],
  };
}

function breachesOn(own: readonly WordUse[], ends: Ends): Breach[] {
  const [{ word, part, place }] = own;
  const isReached = (use: WordUse): boolean =>
    use.word.file === word.file || ![use.word, word].some((each) => isUnshared(each, ends));
  const all = usesOfWord(ends, word).filter((use) => use.part === part && isReached(use));
  // A comment on the declaration settles which end is wrong.
  const [comment] = all.flatMap(({ word: { place: declared } }) =>
    ends.find(layoutComments, keyOfLine(declared.file, declared.from.line)),
  );
  if (comment)
    return own.flatMap((use) => {
      const example = !isExplained(use, ends) && faultAgainst(comment.layout, use.direction, use);
      return example ? contradiction(use.place, comment.place, use.direction, example) : [];
    });
  return faultsAmong(all).flatMap(({ write, read, example }) => {
    if (![write, read].some((use) => use.place.file === place.file)) return [];
    if (isExplained(write, ends) || isExplained(read, ends) || areInOnePair(write, read, ends)) return [];
    return [breachAt(write, read, example), breachAt(read, write, example)].filter(
      (breach) => breach.place.file === place.file,
    );
  });
}

/** What is stored in a member, a buffer or an attribute must be read as it was written. */
export const wordTrips: Contract<UsingFile> = {
  *gather({ module, traced, faults, placeOf }) {
    if (!traced.length) return;
    const { offset = 0, id, language, text } = module.source;
    const explained = traced
      .map(({ trace }) => trace.routine!)
      .filter(({ site, kind }) => kind !== 'topLevel' && faults.some((fault) => contains(site, fault)))
      .map(({ site }) => ({ start: site.start + offset, end: site.end + offset }));
    const unshared = isHostLanguage(language) ? [] : Array.from(text.matchAll(UNSHARED), ([, name]) => name);
    yield { place: placeOf({ start: 0, end: 0 }), language, keys: [id], explained, unshared };
  },
  check({ place: { file, start } }, ends) {
    // The shaders in a script's strings are checked with the first of them.
    if (ends.find(wordTrips, file)[0].place.start !== start) return {};
    const uses = groupBy(
      ends.find(words, `uses in ${file}`),
      ({ word, part }) => `${keyOfWord(word)} ${part} ${word.file}`,
    );
    return { breaches: uses.flatMap((own) => breachesOn(own, ends)) };
  },
};
