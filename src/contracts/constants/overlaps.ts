import { bitLength, stretchesOf } from '../../codec/bits';
import { isOneBit } from '../../codec/labels';
import { hex, printBitRange } from '../../codec/print';
import type { Breach, Related } from '../contract';
import { wordsOf } from '../pairing';
import {
  holdsFlags,
  isWrittenInBits,
  perGroup,
  valuesIn,
  unsigned,
  type ConstantGroup,
  type Member,
} from './groups';
import { groupDeclaring, useOf, type KnownConstants } from './known';
import { fieldsIn } from './meanings';
import { namesFieldMask, namesFlag, sharedWordCount, tellingWords } from './names';
import { ANY_OBJECT, keyOfConstant, type ConstantUse, type WordEnd } from './uses';

/** A set with more shared bits than this share of its flags is several sets, or shares them by design. */
const MOST_SHARED = 1 / 3;
/** It picks among the flags, or describes them. */
const STANDS_IN = /^(?:default|all|any|first|last|none|begin|end|mask|bits|deprecated|legacy|old)$/;

const prefixLength = perGroup(({ members }) => sharedWordCount(members.map(({ name }) => name)));

function ownWords(group: ConstantGroup, { name }: Member): string[] {
  return tellingWords(wordsOf(name).slice(prefixLength(group)).join('_'));
}

function standsIn(group: ConstantGroup, { name }: Member): boolean {
  const words = wordsOf(name).slice(prefixLength(group));
  const last = words.findLast((word) => !/^(?:bit|flag)$/.test(word));
  return [words[0], last].some((word) => STANDS_IN.test(word ?? ''));
}

/** `DEPTH` and `DEPTH_KHR`, or `TWO_SIDED` and `TWOSIDED`. */
function isAlias(group: ConstantGroup, a: Member, b: Member): boolean {
  const [own, other] = [a, b].map((member) => ownWords(group, member).join(''));
  return own.startsWith(other) || other.startsWith(own);
}

function breach(flag: Member, message: string, other: Related): Breach {
  return { kind: 'overlapping-fields', place: flag.place, message, related: [other] };
}

class Overlaps {
  private readonly flags: Member[];

  constructor(
    private readonly known: KnownConstants,
    private readonly group: ConstantGroup,
  ) {
    const choices = new Set(fieldsIn(group).flatMap((field) => field.choices));
    this.flags = valuesIn(group).filter(
      (member) =>
        isOneBit(unsigned(member.value)) &&
        member.derived !== 'alias' &&
        !member.isCalledAlias &&
        !choices.has(member) &&
        !standsIn(group, member) &&
        !this.isChoice(member),
    );
  }

  private usesOf(member: Member): { word: WordEnd; use: ConstantUse }[] {
    const key = keyOfConstant(useOf(member, 'sets'));
    return this.known
      .words(key)
      .flatMap((word) => word.uses.filter((use) => keyOfConstant(use) === key).map((use) => ({ word, use })));
  }

  /** It is compared with a field, and never tested by itself. */
  private isChoice(member: Member): boolean {
    const hows = new Set(this.usesOf(member).map(({ use }) => use.how));
    return hows.has('equals') && !hows.has('masks');
  }

  private homesOf(member: Member): string[] {
    return this.usesOf(member).flatMap(({ word }) => word.homes.slice(0, 1));
  }

  /** Flags that are seen only on different members belong to different words. */
  private areApart(a: Member, b: Member): boolean {
    const [own, other] = [a, b].map((member) => this.homesOf(member));
    const together = this.usesOf(a).some(({ word }) => this.usesOf(b).some((use) => use.word === word));
    return !together && own.length > 0 && other.length > 0 && !own.some((home) => other.includes(home));
  }

  /** The flags that are declared earlier in the file, in no other set, and that this one's word is tested for too. */
  private strays(flag: Member): Member[] {
    const { known, group } = this;
    const tests = this.usesOf(flag).filter(({ use }) => use.how === 'masks');
    return tests.flatMap(({ word, use: own }) => {
      const home = word.homes.find((each) => !each.startsWith(ANY_OBJECT));
      const uses = [word, ...(home ? known.words(home) : [])].flatMap((each) => each.uses);
      return uses.flatMap((use) => {
        const isRival = use.how === 'masks' && use.shift === own.shift && use.value === flag.value;
        const other =
          isRival && use.declared?.file === group.place.file && groupDeclaring(known, use, word.file);
        if (!other || other.span.end > group.span.start) return [];
        const isOneSet = (other.kind === 'loose' && group.kind === 'loose') || other.name === group.name;
        return isOneSet ? new Overlaps(known, other).flags.filter(({ name }) => name === use.name) : [];
      });
    });
  }

  /** Both are plainly flags, and the later does not stand among the combinations and aliases that follow a set. */
  private isSlip(earlier: Member, flag: Member): boolean {
    const { members, name } = this.group;
    const isFlag = (member: Member): boolean =>
      isWrittenInBits(member) ||
      namesFlag(member.name) ||
      this.usesOf(member).some(({ use }) => use.how === 'masks');
    const [own, other] = [earlier, flag].map((member) =>
      this.usesOf(member).filter(({ use }) => use.how === 'sets'),
    );
    const areSetTogether = own.some(({ word }) => other.some((each) => each.word === word));
    const before = members[members.indexOf(flag) - 1];
    return (
      (namesFlag(name) || isFlag(earlier) || isFlag(flag) || areSetTogether) &&
      before.value !== 0n &&
      before.derived !== 'combination'
    );
  }

  /** The later of two flags that have one bit. */
  onFlags(): Breach[] {
    const { flags, group } = this;
    const pairs = flags.flatMap((flag, index) => {
      const earlier = flags.slice(0, index).find(({ value }) => unsigned(value) === unsigned(flag.value));
      return earlier ? [[earlier, flag]] : [];
    });
    // A second run of flags that starts again from the first's lowest bit is for another word.
    const restarts = pairs.some(([earlier, flag]) => earlier === flags[0] && flag !== flags[1]);
    const isOneSet =
      holdsFlags(group) && !restarts && pairs.length <= Math.max(flags.length * MOST_SHARED, 1);
    const strays = flags.flatMap((flag) =>
      this.strays(flag)
        .slice(0, 1)
        .map((stray) => [stray, flag]),
    );
    return [...(isOneSet ? pairs.filter(([a, b]) => this.isSlip(a, b)) : []), ...strays]
      .filter(([a, b]) => !isAlias(group, a, b) && !this.areApart(a, b))
      .map(([earlier, flag]) => {
        const bits = unsigned(flag.value);
        const message = `${flag.name} and ${earlier.name} are both bit ${bitLength(bits) - 1}, so ${hex(bits, 0)} reads as either. If that is meant, define one as the other.`;
        return breach(flag, message, { place: earlier.place, message: `${earlier.name} is declared here.` });
      });
  }

  /** The fields of a flag's words: those that its group has a mask for, and those that code shifts down. */
  private fieldsBeside(flag: Member): (Related & { readonly name: string; readonly bits: bigint })[] {
    const { group } = this;
    const isField = (mask: Member): boolean =>
      namesFieldMask(mask.name) &&
      mask.derived !== 'combination' &&
      ownWords(group, mask).length > 0 &&
      !ownWords(group, mask).some((word) => STANDS_IN.test(word) || ownWords(group, flag).includes(word)) &&
      (wordsOf(mask.name).includes('mask') || mask.value > 64n) &&
      !this.areApart(flag, mask);
    const declared = holdsFlags(group) ? group.members.filter(isField) : [];
    const named = group.members
      .map(({ value }) => unsigned(value))
      .filter(isOneBit)
      .reduce((all, bit) => all | bit, 0n);
    // Bits that are all flags are being tested together, as in `(flags & BOTH) == BOTH`.
    const read = this.usesOf(flag)
      .flatMap(({ word, use }) => (use.shift ? [] : (word.fields ?? [])))
      .filter(({ bits }) => bits & ~named);
    return [
      ...declared.map(({ name, value, place }) => ({
        name,
        bits: unsigned(value),
        place,
        message: `${name} is declared here.`,
      })),
      ...read.map(({ bits, place }) => ({
        name: 'a field',
        bits,
        place,
        message: 'The field is read here.',
      })),
    ];
  }

  /** A flag inside a field that is not made of flags. */
  onFields(): Breach[] {
    return this.flags.flatMap((flag) => {
      const bit = unsigned(flag.value);
      const isTested = this.usesOf(flag).some(({ use }) => use.how === 'masks');
      const field = this.fieldsBeside(flag).find(({ bits }) => {
        const inside = this.flags.filter(({ value }) => unsigned(value) & bits);
        const isField = stretchesOf(bits).length === 1 && !isOneBit(bits);
        return (
          isField &&
          bit & bits &&
          inside.length === 1 &&
          this.flags.length > 1 &&
          (isTested || this.flags.length > 2)
        );
      });
      if (!field) return [];
      const [range] = stretchesOf(field.bits);
      const message = `${flag.name} (bit ${bitLength(bit) - 1}) lies inside ${field.name} (bits ${printBitRange(range)}), so ${bit >> BigInt(range.offset)} in that field, the word ${hex(bit, 0)}, also reads as this flag.`;
      return breach(flag, message, { place: field.place, message: field.message });
    });
  }
}

/** The flags of a group that lie on another flag's bit, or inside a field. */
export function overlapsIn(known: KnownConstants, group: ConstantGroup): Breach[] {
  const overlaps = new Overlaps(known, group);
  return [...overlaps.onFlags(), ...overlaps.onFields()];
}
