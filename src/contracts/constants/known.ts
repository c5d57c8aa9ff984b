import { covers } from '../../syntax/source';
import { nearness } from '../pairing';
import { keyOfMember, type ConstantGroup, type Member } from './groups';
import type { ConstantUse, WordEnd } from './uses';

/** The workspace's constants, by the keys of their ends. */
export interface KnownConstants {
  groups(key: string): readonly ConstantGroup[];
  words(key: string): readonly WordEnd[];
}

/** A member, as the code that uses it would give it. */
export function useOf({ name, value, place }: Member, how: ConstantUse['how']): ConstantUse {
  return { name, value, how, shift: 0, declared: { file: place.file, at: place.start } };
}

/** The group that declares a constant which `file` uses. */
export function groupDeclaring(
  known: KnownConstants,
  { name, value, declared }: ConstantUse,
  file: string,
): ConstantGroup | undefined {
  const groups = known
    .groups(keyOfMember(name))
    .filter(({ members }) => members.some((member) => member.name === name && member.value === value));
  if (declared)
    return groups.find(({ place, span }) => place.file === declared.file && covers(span, declared.at));
  return groups
    .filter(({ language }) => language === 'script')
    .toSorted((a, b) => Math.sign(nearness(file, b.place.file) - nearness(file, a.place.file)) || 0)
    .at(0);
}
