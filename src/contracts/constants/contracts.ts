import type { Layout } from '../../codec/layout';
import type { Contract, Ends } from '../contract';
import { declaredPartners } from '../pairing';
import type { WordName } from '../words';
import { groupsIn, type ConstantGroup } from './groups';
import type { KnownConstants } from './known';
import { labelled } from './labels';
import { compareTwins } from './mismatch';
import { overlapsIn } from './overlaps';
import { setOf } from './sets';
import { TwinFinder } from './twins';
import { homesDeclared, wordsIn, type WordEnd } from './uses';

/** The named constants that are used on each word. */
export const constantUses: Contract<WordEnd> = { gather: wordsIn };

/** The constants that are declared together. */
export const constantGroups: Contract<ConstantGroup> = {
  gather: groupsIn,
  check(group, ends) {
    const known = constantsIn(ends);
    const twins = new TwinFinder(known).twinsOf(group, declaredPartners(group, constantGroups, ends));
    const { breaches = [], links } = compareTwins(group, twins);
    // A flag that has slipped onto another's bit on one side is one fault.
    return { breaches: breaches.length ? breaches : overlapsIn(known, group), links };
  },
};

/** It keeps its answers, so it serves one question. */
export function constantsIn(ends: Ends): KnownConstants {
  const finder = <Kind extends ConstantGroup | WordEnd>(contract: Contract<Kind>) => {
    const found = new Map<string, readonly Kind[]>();
    return (key: string): readonly Kind[] =>
      found.get(key) ?? found.set(key, ends.find(contract, key)).get(key)!;
  };
  return { groups: finder(constantGroups), words: finder(constantUses) };
}

/** The layout of one word of a struct's member or a global, with the names of the constants that are used on it. */
export function withLabels(
  layout: Layout,
  ends: Ends,
  { owner, name, file }: WordName,
  part: string,
): Layout {
  const path = (name + part.replace(/\[.*\]/, '[]')).split('.');
  const homes = homesDeclared(owner, path, file);
  const meanings = setOf(constantsIn(ends), { file, homes, uses: [] });
  return labelled(layout, () => meanings);
}
