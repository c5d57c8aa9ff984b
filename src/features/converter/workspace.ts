import type { Layout } from '../../codec/layout';
import { parseLayout, printLayout, takeUniqueName } from '../../codec/layoutText';
import { constantGroups, constantsIn, constantUses, withLabels } from '../../contracts/constants/contracts';
import { labelledFrom } from '../../contracts/constants/fields';
import { holdsFlags, isCounting, valuesIn, type ConstantGroup } from '../../contracts/constants/groups';
import { useOf, type KnownConstants } from '../../contracts/constants/known';
import { layoutOfSet } from '../../contracts/constants/labels';
import { meaningsOn, type Meaning } from '../../contracts/constants/meanings';
import { setOf } from '../../contracts/constants/sets';
import { keyOfConstant } from '../../contracts/constants/uses';
import type { End, Ends, Place } from '../../contracts/contract';
import { fileNameOf } from '../../contracts/fileNames';
import { namedLayouts } from '../../contracts/namedLayouts';
import { nearness } from '../../contracts/pairing';
import { keyOfWord, wordLayouts, words } from '../../contracts/words';
import { groupBy } from '../../infer/graph';
import type { OfferedLayout } from '../../protocol/offeredLayout';
import { readPasted } from '../paste/read';

/** Of each kind. Those nearest to the open file come first. */
export const MOST_OFFERED = 200;

interface Found {
  readonly name: string;
  readonly layout: Layout;
  readonly place: Place;
}

function nearestFirst<Kind extends End>(file: string, ends: readonly Kind[]): Kind[] {
  const scores = new Map(
    ends.map((end) => [end, Math.min(nearness(file, end.place.file), Number.MAX_VALUE)]),
  );
  return ends.toSorted((a, b) => scores.get(b)! - scores.get(a)!);
}

/** What an enum or a family of flags means by its declaration alone. */
function declaredMeanings(known: KnownConstants, group: ConstantGroup): Meaning[] {
  const members = valuesIn(group);
  const how = holdsFlags(group) ? 'sets' : 'equals';
  const isSet =
    how === 'sets' ||
    (group.kind === 'enum' && group.language !== 'script') ||
    (group.kind !== 'loose' && (group.isEnum || members.length > 2) && isCounting(group));
  const uses = members.filter(({ derived }) => !derived).map((member) => useOf(member, how));
  return isSet ? meaningsOn(known, { file: group.place.file, uses }) : [];
}

function* setsIn(ends: Ends, known: KnownConstants, file: string): Iterable<Found | undefined> {
  const seen = new Set<string>();
  const candidates = [...ends.all(constantUses), ...ends.all(constantGroups)];
  for (const end of nearestFirst(file, candidates)) {
    const isWord = 'uses' in end;
    const uses = isWord ? end.uses : valuesIn(end).map((member) => useOf(member, 'sets'));
    const fresh = uses.filter((use) => !seen.has(keyOfConstant(use)));
    if (fresh.length * 2 <= uses.length) continue;
    yield undefined;
    const meanings = isWord ? setOf(known, end) : declaredMeanings(known, end);
    const keys = meanings.map(({ constant }) => keyOfConstant(constant));
    if (keys.length < 2 || keys.every((key) => seen.has(key))) continue;
    for (const key of keys) seen.add(key);
    const layout = layoutOfSet(meanings, isWord ? end.subject : 'value');
    yield { name: layout.id!, layout, place: meanings[0].group?.place ?? end.place };
  }
}

function* layoutsIn(ends: Ends, known: KnownConstants, file: string): Iterable<Found> {
  const members = groupBy(ends.all(words), ({ word }) => `${keyOfWord(word)} ${word.file}`).map(
    ([use]) => use,
  );
  for (const end of nearestFirst(file, [...ends.all(namedLayouts), ...members])) {
    if (!('word' in end)) {
      const { name, layout, sources, place } = end;
      yield { name, layout: sources ? labelledFrom(layout, sources, () => known) : layout, place };
      continue;
    }
    const { owner, name, place } = end.word;
    for (const { layout, part } of wordLayouts(ends, end.word)) {
      const path = [owner, name, /\d+\]?$/.exec(part)?.[0].replace(']', '')].filter(Boolean).join('.');
      yield { name: path, layout: withLabels(layout, ends, end.word, part), place };
    }
  }
}

/** A name that already reads as a format, a value or a constructor keeps that meaning. */
function isFree(name: string): boolean {
  return [name, ...(/colou?r$/i.test(name) ? [`${name}(0xff0080)`] : [])].every(
    (text) => readPasted(text).error,
  );
}

/** The workspace's layouts and sets of constants, each under a name that nothing else has. `file` is the open file's id. `pause` is awaited between them. */
export async function offeredLayouts(
  ends: Ends,
  file: string,
  named: Readonly<Record<string, string>>,
  pause: () => Promise<unknown> = async () => undefined,
): Promise<OfferedLayout[]> {
  const known = constantsIn(ends);
  const taken = new Set(Object.keys(named));
  const seen = new Set<string>();
  const offer = async (found: Iterable<Found | undefined>, isSet: boolean): Promise<OfferedLayout[]> => {
    const offered: OfferedLayout[] = [];
    for (const each of found) {
      await pause();
      if (!each) continue;
      const { name: written, layout, place } = each;
      const text = printLayout(layout);
      if (seen.size === seen.add(`${written} ${text}`).size || 'error' in parseLayout(text)) continue;
      const fileName = fileNameOf(place.file);
      const spelled = (name: string): string => name.replace(/[^\p{L}\w.-]+/gu, '_');
      const plain = spelled(written);
      const name = takeUniqueName(
        taken.has(plain) || !isFree(plain) ? spelled(`${plain}.${fileName.split('.')[0]}`) : plain,
        taken,
      );
      if (offered.push({ name, text, from: `${fileName}:${place.from.line}`, isSet }) === MOST_OFFERED) break;
    }
    return offered;
  };
  return [
    ...(await offer(setsIn(ends, known, file), true)),
    ...(await offer(layoutsIn(ends, known, file), false)),
  ];
}
