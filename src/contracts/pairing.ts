import type { Mention } from '../workspace/annotations';
import type { Contract, End, Ends } from './contract';

/** An end that a comment can name. Its place starts on the line that the comment applies to. */
export interface NamedEnd extends End {
  readonly name: string;
}

/** How many folders, from the top, two files have in common. A file is nearest of all to itself. */
export function nearness(a: string, b: string): number {
  if (a === b) return Infinity;
  const [own, other] = [a, b].map((id) => id.split(/[\\/]/));
  return own.findIndex((part, index) => part !== other[index]);
}

/** The candidates whose folders are nearest to an end's. Several remain if they are equally near. */
export function nearestTo<Kind extends End>({ place }: End, candidates: readonly Kind[]): Kind[] {
  const scores = candidates.map((candidate) => nearness(place.file, candidate.place.file));
  const best = scores.reduce((a, b) => Math.max(a, b), -1);
  return candidates.filter((_, index) => scores[index] === best);
}

/** The words of a name in lower case, without a mark such as `k`, `m_` or `u_` in front. */
export function wordsOf(name: string): string[] {
  const words = name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g) ?? [name];
  const marked = words.length > 1 && /^_*[acegikmsuv](?:_|[A-Z])/.test(name);
  return words.slice(marked ? 1 : 0).map((word) => word.toLowerCase());
}

/** One spelling for `kTwoSided`, `m_twoSided`, `two_sided` and `TWO_SIDED`. */
export function plainName(name: string): string {
  return wordsOf(name).join('');
}

/** The plain names of a set's members, without the words that all of them start or end with. */
export function distinctNames(names: readonly string[]): string[] {
  let lists = names.map(wordsOf);
  const share = (index: number): boolean =>
    lists.length > 1 && lists.every((words) => words.length > 1 && words.at(index) === lists[0].at(index));
  while (share(0)) lists = lists.map((words) => words.slice(1));
  while (share(-1)) lists = lists.map((words) => words.slice(0, -1));
  return lists.map((words) => words.join(''));
}

function unqualified(name: string): string {
  return name.split(/\.|::/).at(-1)!;
}

function isMentioned({ name, place }: NamedEnd, mention: Mention): boolean {
  return (
    unqualified(mention.name) === unqualified(name) &&
    (!mention.file || `/${place.file.replaceAll('\\', '/')}`.endsWith(`/${mention.file}`))
  );
}

/** The keys that an end needs among its own for `declaredPartners` to find it. */
export function commentKeys({ name, place }: Pick<NamedEnd, 'name' | 'place'>): string[] {
  const wanted = (place.pairs ?? []).map((mention) => `wants ${unqualified(mention.name)}`);
  return [`called ${unqualified(name)}`, ...wanted];
}

/** Whether a `@bits-unpair` comment on either end rejects their pairing. */
export function isRejected(a: NamedEnd, b: NamedEnd): boolean {
  const rejects = ({ place: { unpairs } }: NamedEnd, other: NamedEnd): boolean =>
    unpairs !== undefined && (!unpairs.length || unpairs.some((mention) => isMentioned(other, mention)));
  return rejects(a, b) || rejects(b, a);
}

/**
 * The ends that a `@bits-pair` comment, on this end or on them, pairs it with. Of the ends that have the name in a
 * comment and that `fit` the commented end, the nearest are meant.
 */
export function declaredPartners<Kind extends NamedEnd>(
  end: Kind,
  contract: Contract<Kind>,
  ends: Ends,
  fit: (commented: Kind, other: Kind) => boolean = () => true,
): Kind[] {
  const meantBy = (commented: Kind): Kind[] =>
    (commented.place.pairs ?? []).flatMap((mention) =>
      nearestTo(
        commented,
        ends
          .find(contract, `called ${unqualified(mention.name)}`)
          .filter(
            (other) => !isSameEnd(other, commented) && isMentioned(other, mention) && fit(commented, other),
          ),
      ),
    );
  const suitors = ends
    .find(contract, `wants ${unqualified(end.name)}`)
    .filter((other) => meantBy(other).some((meant) => isSameEnd(meant, end)));
  return [...new Set([...meantBy(end), ...suitors])];
}

export function isSameEnd({ place: a }: End, { place: b }: End): boolean {
  return a.file === b.file && a.start === b.start;
}
