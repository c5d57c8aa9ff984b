import { lowBits, stretchesOf } from '../../codec/bits';
import { isOneBit } from '../../codec/labels';
import { groupBy } from '../../infer/graph';
import { wordsOf } from '../pairing';
import {
  holdsFlags,
  isCounting,
  perGroup,
  unsigned,
  valuesIn,
  type ConstantGroup,
  type Member,
} from './groups';
import { groupDeclaring, useOf, type KnownConstants } from './known';
import { namesFieldMask, namesPosition, namesQuantity, tellingWords } from './names';
import type { ConstantUse, WordConstants } from './uses';

/** What a named constant means in a word: a flag, or a value of some of its bits. */
export interface Meaning {
  readonly constant: ConstantUse;
  /** For a value: the bits of the word that must equal it. −1 stands for all of them. */
  readonly mask?: bigint;
  readonly group?: ConstantGroup;
}

/** The constant where it lies in the word. */
export function bitsOf({ constant: { value, shift } }: Meaning): bigint {
  return unsigned(value) << BigInt(shift);
}

function isFlag({ value, name }: Pick<Member, 'name' | 'value'>): boolean {
  return isOneBit(unsigned(value)) && !namesQuantity(name) && !namesPosition(name);
}

/** The members that are values of a field which has been left in place, as `ALPHA_BLEND = 2 << 29` is. */
export function choicesUnder(
  mask: bigint,
  group: ConstantGroup,
  isOther: (member: Member) => boolean,
): Member[] {
  const members = valuesIn(group).filter((member) => !isOther(member));
  const isInside = (member?: Member): boolean => Boolean(member?.value) && !(unsigned(member!.value) & ~mask);
  const likeness = (a: Member, b?: Member): number =>
    isInside(b) ? wordsOf(a.name).findIndex((word, index) => word !== wordsOf(b!.name)[index]) : -1;
  // A field's zero stands just before its other values, and is named more like them than like any that follow.
  return members.filter(
    (member, index) => isInside(member) || (!member.value && likeness(member, members.at(index + 1)) >= 0),
  );
}

/** The masks that a group declares for fields whose values it also declares. */
export const fieldsIn = perGroup((group): { mask: Member; choices: Member[] }[] => {
  const masks = group.members.filter(
    ({ name, value, derived }) =>
      namesFieldMask(name) &&
      derived !== 'combination' &&
      !isOneBit(unsigned(value)) &&
      stretchesOf(unsigned(value)).length === 1,
  );
  return masks.flatMap((mask) => {
    const [topic] = tellingWords(mask.name).filter(
      (word) => !group.members.every(({ name }) => wordsOf(name).includes(word)),
    );
    const isOther = (member: Member): boolean =>
      masks.includes(member) || !wordsOf(member.name).includes(topic);
    const choices = choicesUnder(unsigned(mask.value), group, isOther);
    return choices.some(({ value }) => !isOneBit(unsigned(value))) && choices.length > 1
      ? { mask, choices }
      : [];
  });
});

/** What the uses of one group's constants, at one shift, show of them and of their fellows. */
function meaningsOfGroup(uses: readonly ConstantUse[], group: ConstantGroup | undefined): Meaning[] {
  const [{ shift }] = uses;
  const placed = (member: Member, mask?: bigint): Meaning => ({
    constant: { ...useOf(member, 'sets'), shift },
    mask,
    group,
  });
  const masking = new Set(uses.filter(({ how }) => how === 'masks').map(({ name }) => name));
  const compared = uses.filter(
    ({ how, name }) => how === 'equals' && !masking.has(name) && !namesQuantity(name),
  );
  const flags = uses.filter((use) => use.how !== 'equals' && isFlag(use));
  const isSet = group !== undefined && (group.kind !== 'loose' || holdsFlags(group));
  const hasFlags = flags.length > 0 || (isSet && holdsFlags(group));
  // A word of flags may be compared whole, and one flag with its own bit.
  const values = compared.filter(({ within }) => (within ? !isOneBit(within) || !hasFlags : !hasFlags));
  const meanings: Meaning[] = values.map((constant) => ({ constant, mask: constant.within ?? -1n, group }));
  const masks = new Set(meanings.map(({ mask }) => mask!));
  if (isSet) {
    for (const { mask, choices } of hasFlags || masks.size ? fieldsIn(group) : [])
      meanings.push(...choices.map((choice) => placed(choice, unsigned(mask.value) << BigInt(shift))));
    const isOther = ({ name, derived, value }: Member): boolean =>
      masking.has(name) || derived === 'combination' || (namesFieldMask(name) && !isOneBit(unsigned(value)));
    for (const mask of masks) {
      const isEnum = group.kind === 'enum' || isCounting(group) || values.length > 1;
      const choices =
        mask < 0n ? (isEnum ? valuesIn(group) : []) : choicesUnder(mask >> BigInt(shift), group, isOther);
      meanings.push(...choices.map((choice) => placed(choice, mask)));
    }
  }
  if (!hasFlags || (!flags.length && !compared.length && !uses.some(({ how }) => how === 'sets')))
    return meanings;
  // Its use as a flag settles what 1 and 2 alone could not.
  const mayBeFlags = (own: ConstantGroup): boolean =>
    flags.length > 0 && valuesIn(own).every((member) => !member.value || member.derived || isFlag(member));
  const fellows = isSet && (holdsFlags(group) || mayBeFlags(group)) ? valuesIn(group) : [];
  const combined = uses.filter(
    ({ how, name }) =>
      how === 'sets' && !namesFieldMask(name) && !namesQuantity(name) && !namesPosition(name),
  );
  return [
    ...meanings,
    ...[...flags, ...combined, ...compared.filter(({ value }) => !value)].map((constant) => ({
      constant,
      group,
    })),
    ...fellows.filter((member) => isFlag(member) || !member.value).map((member) => placed(member)),
  ];
}

/** The meanings of the constants that are used on a word, and of those declared with them. The surest come first. */
export function meaningsOn(
  known: KnownConstants,
  { uses, file }: Pick<WordConstants, 'uses' | 'file'>,
): Meaning[] {
  const groups = new Map(uses.map((use) => [use, groupDeclaring(known, use, file)]));
  const keyOf = (use: ConstantUse): string =>
    `${use.shift} ${groups.get(use)?.place.file} ${groups.get(use)?.span.start}`;
  const all = groupBy(uses, keyOf).flatMap((own) => meaningsOfGroup(own, groups.get(own[0])));
  const isUsed = ({ constant }: Meaning): boolean => uses.includes(constant);
  const ordered = [...all.filter(isUsed), ...all.filter((each) => !isUsed(each))];
  const fields = all.reduce((bits, { mask = 0n }) => (mask > 0n ? bits | mask : bits), 0n);
  const fitting = ordered.filter((meaning) => {
    const { mask } = meaning;
    if (mask === undefined)
      return (
        !(bitsOf(meaning) & fields) &&
        !all.some((other) => other.mask && other.constant.name === meaning.constant.name)
      );
    return mask < 0n || !(bitsOf(meaning) & ~mask & lowBits(64));
  });
  return groupBy(fitting, ({ constant }) => constant.name).map(([first]) => first);
}
