import { groupBy } from '../../infer/graph';
import { nearness } from '../pairing';
import type { KnownConstants } from './known';
import { bitsOf, meaningsOn, type Meaning } from './meanings';
import { endAlike } from './names';
import { ANY_OBJECT, keyOfConstant, type WordConstants, type WordEnd } from './uses';

/** Stops the search for other words that share a flag. */
const MOST_WORDS = 200;

const worked = new WeakMap<KnownConstants, Map<WordEnd, Meaning[]>>();

function meaningsOfEnd(known: KnownConstants, end: WordEnd): Meaning[] {
  const own = worked.get(known) ?? worked.set(known, new Map()).get(known)!;
  return own.get(end) ?? own.set(end, meaningsOn(known, end)).get(end)!;
}

function slotOf(meaning: Meaning): string {
  return `${bitsOf(meaning)} ${meaning.mask}`;
}

/** The meanings of one word's bits. The first name for each is kept. */
class ConstantSet {
  private readonly slots = new Map<string, Meaning>();
  private readonly names = new Set<string>();

  get meanings(): Meaning[] {
    return [...this.slots.values()];
  }

  add(meanings: readonly Meaning[]): void {
    for (const meaning of meanings) {
      const [slot, { name }] = [slotOf(meaning), meaning.constant];
      if (!this.slots.has(slot) && this.names.size < this.names.add(name).size) this.slots.set(slot, meaning);
    }
  }

  /** Adds all of these words' meanings, or none if they name some bits in two ways, and so are of other words. */
  addIfAgreed(words: readonly (readonly Meaning[])[]): boolean {
    const trial = new Map([...this.slots].map(([slot, { constant }]) => [slot, [constant.name]]));
    for (const meanings of words) {
      for (const aliases of groupBy(meanings, slotOf)) {
        const names = aliases.map(({ constant }) => constant.name);
        const earlier = trial.get(slotOf(aliases[0])) ?? names;
        if (!earlier.some((name) => names.some((other) => name === other || endAlike(name, other))))
          return false;
        trial.set(slotOf(aliases[0]), earlier);
      }
    }
    for (const meanings of words) this.add(meanings);
    return true;
  }
}

/** The ends in rings, by how near their folders are to a file's. */
function nearestFirst(file: string, ends: readonly WordEnd[]): WordEnd[][] {
  const rings = groupBy(ends, (end) => nearness(file, end.file));
  return rings.sort(([a], [b]) => nearness(file, b.file) - nearness(file, a.file));
}

/**
 * The constants that the workspace uses on a word: where it is, wherever its member or global is, and on other
 * words that share a flag with it.
 */
export function setOf(
  known: KnownConstants,
  word: Pick<WordConstants, 'file' | 'homes' | 'uses'>,
): Meaning[] {
  const set = new ConstantSet();
  const meaningsIn = (ends: readonly WordEnd[]): Meaning[][] =>
    ends.slice(0, MOST_WORDS).map((end) => meaningsOfEnd(known, end));
  set.add(meaningsOn(known, word));
  for (const home of word.homes.toSorted(
    (a, b) => Number(a.startsWith(ANY_OBJECT)) - Number(b.startsWith(ANY_OBJECT)),
  )) {
    const isVague = home.startsWith(ANY_OBJECT);
    const rings = isVague && set.meanings.length ? [] : nearestFirst(word.file, known.words(home));
    for (const ring of isVague ? rings.slice(0, 1) : rings) {
      if (!isVague && ring[0].file === word.file) set.add(meaningsIn(ring).flat());
      else if (!set.addIfAgreed(meaningsIn(ring))) break;
    }
  }
  const isFlag = ({ mask, constant }: Meaning): boolean =>
    mask === undefined && !constant.shift && constant.value !== 0n;
  const followed = new Set<string>();
  const visited = new Set<WordEnd>();
  for (let next; (next = set.meanings.find((each) => isFlag(each) && !followed.has(each.constant.name)));) {
    const key = keyOfConstant(next.constant);
    followed.add(next.constant.name);
    for (const end of known.words(key)) {
      const shares = end.uses.some((use) => !use.shift && keyOfConstant(use) === key);
      if (shares && visited.size < MOST_WORDS && visited.size < visited.add(end).size)
        set.addIfAgreed([meaningsOfEnd(known, end).filter(isFlag)]);
    }
  }
  const { meanings } = set;
  // One value that a word is compared with is a sentinel or a limit.
  return meanings.length > 1 ||
    meanings.some(({ mask, constant }) => mask === undefined && constant.how === 'masks')
    ? meanings
    : [];
}
