import type { Layout } from '../../codec/layout';
import type { Contract, Ends } from '../contract';
import type { WordName } from '../words';
import { groupsIn, type ConstantGroup } from './groups';
import type { KnownConstants } from './known';
import { labelled } from './labels';
import { setOf } from './sets';
import { keyOfHome, wordsIn, type WordEnd } from './uses';

/** The named constants that are used on each word. */
export const constantUses: Contract<WordEnd> = { gather: wordsIn };

/** The constants that are declared together. */
export const constantGroups: Contract<ConstantGroup> = { gather: groupsIn };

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
  const homes = [keyOfHome(owner, ...path), `${keyOfHome('this', name)} of ${file}`];
  const meanings = setOf(constantsIn(ends), { file, homes, uses: [] });
  return labelled(layout, () => meanings);
}
