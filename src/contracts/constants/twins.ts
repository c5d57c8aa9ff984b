import { bitLength } from '../../codec/bits';
import { addTo } from '../../infer/graph';
import { isShader } from '../../workspace/workspaceIndex';
import { isRejected, isSameEnd, nearestTo, nearness, plainName, wordsOf } from '../pairing';
import {
  holdsFlags,
  isCounting,
  isWrittenInBits,
  perGroup,
  keyOfMember,
  keyOfStem,
  stemsOf,
  unsigned,
  withoutSizes,
  type ConstantGroup,
  type Member,
} from './groups';
import { useOf, type KnownConstants } from './known';
import { namesFieldMask, namesFlag, namesPosition, stemOf, tellingWords } from './names';
import { ANY_OBJECT, keyOfConstant } from './uses';

/** A member of one group, and its counterpart in another. */
export type Match = readonly [own: Member, other: Member];

export interface Twin {
  readonly group: ConstantGroup;
  readonly matches: readonly Match[];
}

interface Alignment extends Twin {
  /** The words of each side's name and prefix that the members' stems leave out. */
  readonly titles: readonly (readonly string[])[];
}

/** Two shaders, or two sets with unlike names, are twins only if they share this much of their members. */
const COPIED = 0.9;

export function agree([a, b]: Match): boolean {
  return unsigned(a.value) === unsigned(b.value);
}

function namesBits(name: string): boolean {
  return namesFlag(name) || namesFieldMask(name) || wordsOf(name).includes('shift');
}

/** The members that are flags, masks, shifts or an enum's values. Sizes and limits often differ by design. */
const comparable = perGroup((group): readonly Member[] => {
  const members = withoutSizes(group);
  if (group.isEnum || holdsFlags(group) || isCounting(group)) return members;
  const isOfBits = (member: Member): boolean => isWrittenInBits(member) || namesBits(member.name);
  const hasBits = members.some(isOfBits);
  return members.filter((member) => isOfBits(member) || (hasBits && namesPosition(member.name)));
});

/** For each length of prefix that is left out, the members by the rest of their names. */
const spellingsOf = perGroup((group) => {
  const kept = new Set(withoutSizes(group));
  return stemsOf(group.members).map(
    (stems) =>
      new Map(
        group.members.flatMap((member, index) => (kept.has(member) ? [[stems[index], member] as const] : [])),
      ),
  );
});

/** Matches members by name, leaving out as much of each side's prefix as matches the most. */
function aligned(own: ConstantGroup, group: ConstantGroup): Alignment {
  let best = { matches: [] as Match[], cuts: [0, 0] };
  for (const [otherCut, theirs] of spellingsOf(group).entries()) {
    for (const [ownCut, ours] of spellingsOf(own).entries()) {
      const matches: Match[] = [];
      for (const [stem, member] of ours) if (theirs.has(stem)) matches.push([member, theirs.get(stem)!]);
      if (matches.length > best.matches.length) best = { matches, cuts: [ownCut, otherCut] };
    }
  }
  const titles = [own, group].map(({ kind, name, members }, side) => [
    ...(kind === 'enum' ? tellingWords(name) : []),
    ...tellingWords(wordsOf(members[0].name).slice(0, best.cuts[side]).join('_')),
  ]);
  return { group, matches: best.matches, titles };
}

/** One title's words are all in the other, whole or cut short, as `MAT` is in `SurfaceMaterial`. */
function areRelated([a, b]: Alignment['titles']): boolean {
  const isIn = (some: readonly string[], all: readonly string[]): boolean =>
    some.length > 0 &&
    some.every(
      (word) =>
        all.some(
          (other) =>
            Math.min(word.length, other.length) > 2 && (word.startsWith(other) || other.startsWith(word)),
        ) ||
        (all.join('').includes(word) && word.length > 3),
    );
  return isIn(a, b) || isIn(b, a);
}

function hasSameName([a, b]: Match): boolean {
  return stemOf(a.name, 0) === stemOf(b.name, 0);
}

/** The members and globals that a group's constants are used on. */
function homesOf(known: KnownConstants, { members }: ConstantGroup): Set<string> {
  const words = members.flatMap((member) => known.words(keyOfConstant(useOf(member, 'sets'))));
  return new Set(words.flatMap(({ homes }) => homes.filter((home) => !home.startsWith(ANY_OBJECT))));
}

/** One side has a field's codes or its bits' numbers, and the other has them in place. */
function differsByDesign(matches: readonly Match[]): boolean {
  const inPlace = (low: (match: Match) => bigint, high: (match: Match) => bigint): boolean => {
    const top = matches.find(low);
    const factor = top && high(top) / low(top);
    return (
      matches.every((match) => low(match) < 64n && high(match) === 1n << low(match)) ||
      (factor !== undefined &&
        factor > 2n &&
        !(factor & (factor - 1n)) &&
        matches.every((match) => high(match) === low(match) * factor))
    );
  };
  const [first, second] = [0, 1].map((side) => (match: Match) => unsigned(match[side].value));
  const isSpelledAlike = matches.every(([a, b]) => plainName(a.name) === plainName(b.name));
  return !isSpelledAlike && (inPlace(first, second) || inPlace(second, first));
}

function shareWord(known: KnownConstants, own: ConstantGroup, other: ConstantGroup): boolean {
  const homes = homesOf(known, own);
  return [...homesOf(known, other)].some((home) => homes.has(home));
}

/** A slip moves one value, or a run of them by one step. Sets that a host translates differ in many ways. */
function differsByLittle(matches: readonly Match[], size: number): boolean {
  const steps = matches
    .filter((match) => !agree(match))
    .map((match) => {
      const [a, b] = match.map(({ value }) => unsigned(value));
      return match.some(isWrittenInBits) ? BigInt(bitLength(a) - bitLength(b)) : a - b;
    });
  const ways = new Set(steps).size;
  return ways <= 1 || ways + size - matches.length <= Math.max(2, size / 2);
}

/** One of several modes on one side may be a flag on the other. */
function areOfTwoKinds(groups: readonly ConstantGroup[]): boolean {
  const isMode = (group: ConstantGroup): boolean =>
    isCounting(group) && !holdsFlags(group) && !group.members.some(isWrittenInBits);
  return groups.some(holdsFlags) && groups.some(isMode);
}

/** A name as short as `FLAG` or `CULLED` needs more than itself to pair two constants. */
function isLoneTwin({ matches: [match], titles }: Alignment): boolean {
  const [{ name }] = match;
  const areShifted = titles.flat().length === 0 && match.every(({ written }) => written?.text.includes('<<'));
  return hasSameName(match) && tellingWords(name).length > 0 && (areShifted || namesBits(name));
}

/** Whether the names, and the words that they are used on, show two groups to be one set. */
function areTwins(known: KnownConstants, own: ConstantGroup, alignment: Alignment): boolean {
  const { group, matches, titles } = alignment;
  const { length } = matches;
  const sizes = [own, group].map((each) => Math.max(comparable(each).length, length));
  const [smaller, larger] = sizes.sort((a, b) => a - b);
  if (length * 2 <= smaller || differsByDesign(matches)) return false;
  const mostAgree = matches.filter(agree).length * 2 >= length;
  const isSpelledAlike = matches.every((match) => hasSameName(match) && wordsOf(match[0].name).length > 1);
  const isCopy = length > 2 && length >= larger * COPIED && mostAgree;
  if (isShader(own) && isShader(group)) return isSpelledAlike && (isCopy || shareWord(known, own, group));
  if (!isSpelledAlike && areOfTwoKinds([own, group])) return false;
  if (shareWord(known, own, group)) return true;
  if (length === 1) return isLoneTwin(alignment);
  // A shader that gives a few of a large set's names values of its own means to.
  if (length * 2 < larger && !matches.some(agree)) return false;
  if (isSpelledAlike) return true;
  if (!differsByLittle(matches, larger)) return false;
  if (plainName(own.name) === plainName(group.name) || areRelated(titles)) return true;
  const isTelling = matches.every(([a, b]) =>
    tellingWords(a.name).some((word) => word.length > 1 && tellingWords(b.name).includes(word)),
  );
  const titled = titles.filter((title) => title.length).length;
  if (!isTelling || length * 2 <= larger) return false;
  return titled === 2 ? isCopy : titled === 0 || length > 2 || mostAgree;
}

/** Folders that any project may have several of. */
const USUAL_FOLDER =
  /^(?:src|sources?|include|inc|lib|common|shared|core|utils?|assets|data|shaders?|[gwh]+l?sl|slang|metal)$/i;

/** They lie in two trees with a folder for each sample, as `samples/fog/` and `shaders/fog/` do. */
function areMirrored({ place: a }: ConstantGroup, { place: b }: ConstantGroup): boolean {
  const [own, other] = [a, b].map(({ file }) => file.split(/[\\/]/).slice(nearness(a.file, b.file), -1));
  return own.some((folder) => other.includes(folder) && !USUAL_FOLDER.test(folder));
}

function nearestAmong(own: ConstantGroup, rivals: readonly ConstantGroup[]): ConstantGroup[] {
  const nearest = nearestTo(own, rivals);
  const mirrored = nearest.filter((group) => areMirrored(own, group));
  return mirrored.length ? mirrored : nearest;
}

/** Finds each group's twins. It keeps what it has worked out, since the twins of candidates matter too. */
export class TwinFinder {
  private readonly nearest = new Map<ConstantGroup, Twin[]>();

  constructor(private readonly known: KnownConstants) {}

  /** It is in a header that the host and the shaders both include, and so is its own twin. */
  private isShared(group: ConstantGroup): boolean {
    const namesakes = this.known.groups(keyOfMember(group.members[0].name));
    return namesakes.some((other) => isSameEnd(other, group) && isShader(other) !== isShader(group));
  }

  private candidatesOf(own: ConstantGroup): Twin[] {
    const keys = new Set(spellingsOf(own).flatMap((members) => [...members.keys()].map(keyOfStem)));
    const others = new Set([...keys].flatMap((key) => this.known.groups(key)));
    return [...others]
      .filter(
        (other) => (isShader(own) || isShader(other)) && !isSameEnd(own, other) && !isRejected(own, other),
      )
      .filter((other) => !this.isShared(own) || !this.isShared(other))
      .map((other) => aligned(own, other))
      .map(({ matches, ...rest }) => ({
        ...rest,
        matches: matches.filter((match) => {
          const counts = [comparable(own).includes(match[0]), comparable(rest.group).includes(match[1])];
          return hasSameName(match) ? counts.includes(true) : !counts.includes(false);
        }),
      }))
      .filter((alignment) => alignment.matches.length && areTwins(this.known, own, alignment));
  }

  /** For each member, the candidates in the nearest folder. A shader that has a host's set answers to that alone. */
  private nearestOf(own: ConstantGroup): Twin[] {
    if (this.nearest.has(own)) return this.nearest.get(own)!;
    const all = this.candidatesOf(own);
    const hosts = all.filter(({ group }) => !isShader(group));
    const candidates = hosts.length ? hosts : all;
    const rivals = new Map<Member, ConstantGroup[]>();
    for (const { group, matches } of candidates) for (const [member] of matches) addTo(rivals, member, group);
    const kept = new Set([...rivals.values()].flatMap((groups) => nearestAmong(own, groups)));
    this.nearest.set(
      own,
      candidates.filter(({ group }) => kept.has(group)),
    );
    return this.nearest.get(own)!;
  }

  /** Each must be among the other's nearest, or a sample with one end would pair with another sample's. */
  twinsOf(own: ConstantGroup, declared: readonly ConstantGroup[]): Twin[] {
    const picks = (a: ConstantGroup, b: ConstantGroup): boolean =>
      this.nearestOf(a).some(({ group }) => isSameEnd(group, b));
    const found = this.candidatesOf(own).filter(({ group }) =>
      areMirrored(own, group) && isShader(own) !== isShader(group)
        ? picks(own, group) || picks(group, own)
        : picks(own, group) && picks(group, own),
    );
    const all = [...declared.map((group) => aligned(own, group)), ...found];
    return all.filter(
      ({ group, matches }, index) =>
        matches.length && all.findIndex((other) => isSameEnd(other.group, group)) === index,
    );
  }
}
