import { bitLength, endOf, lowBits, rangeBits, stretchesOf } from '../../codec/bits';
import { storageWidth } from '../../codec/fieldText';
import { codeRange, isPlainInteger } from '../../codec/integers';
import type { BitRange, Field, IntegerField, Label, Labels, Layout } from '../../codec/layout';
import { takeUniqueName } from '../../codec/layoutText';
import { MAX_TEXT_LENGTH, NAME } from '../../codec/textRules';
import { groupBy } from '../../infer/graph';
import { bitsOf, type Meaning } from './meanings';
import { sharedPrefix } from './names';

/** What a label's value and mask may take in layout text. */
const LONGEST_CODE = 24;

/** As many as layout text has room for, since that is how a layout is saved. */
function printable(meanings: readonly Meaning[]): Meaning[] {
  let room = MAX_TEXT_LENGTH * 0.9;
  return meanings.filter(
    ({ constant: { name } }) => NAME.test(name) && (room -= name.length + LONGEST_CODE) > 0,
  );
}

/** The 0 under a mask goes just before that mask's other values. */
function rank({ code, mask = '0' }: Label): bigint {
  return BigInt(code) * 2n || (BigInt(mask) & -BigInt(mask)) * 2n - 1n;
}

/** The labels of a field that holds these bits of the word, if any apply. */
function labelsOfField(meanings: readonly Meaning[], field: IntegerField): Labels | undefined {
  const [bits, offset] = [rangeBits(field), BigInt(field.offset)];
  const { min, max } = codeRange(field);
  const inOrder = (names: Label[]): Label[] => names.sort((a, b) => Number(rank(a) - rank(b)));
  const flags = meanings.filter((each) => each.mask === undefined && !(bitsOf(each) & ~bits));
  const hasFlags = flags.some(bitsOf);
  const values = meanings.flatMap((each) => {
    const { mask = 0n, constant } = each;
    const isWhole = (mask & bits) === bits && !(mask & lowBits(field.offset));
    const code = constant.value < 0n && min < 0n ? constant.value : bitsOf(each) >> offset;
    return isWhole && code >= min && code <= max ? { name: constant.name, code: String(code) } : [];
  });
  if (values.length && !hasFlags) return { kind: 'enum', names: inOrder(values) };
  const choices = meanings.filter(({ mask = 0n }) => mask > 0n && !(mask & ~bits));
  const hasRoom = (each: Meaning): boolean =>
    bitsOf(each) !== 0n || (field.width > 1 && each.constant.shift === field.offset);
  const names = [...flags.filter(hasRoom), ...choices].map((each) => ({
    name: each.constant.name,
    code: String(bitsOf(each) >> offset),
    ...(each.mask && { mask: String(each.mask >> offset) }),
  }));
  return hasFlags || choices.length ? { kind: 'flags', names: inOrder(names) } : undefined;
}

export function labelledField(field: Field, meanings: readonly Meaning[]): Field {
  if (field.kind === 'float' || !isPlainInteger(field) || field.labels) return field;
  const labels = labelsOfField(printable(meanings), field);
  return labels ? { ...field, labels } : field;
}

/** A layout with the names of a word's set on its integer fields. It is the same layout if none applies. */
export function labelled(layout: Layout, meaningsOf: (field: Field) => readonly Meaning[]): Layout {
  const fields = layout.fields.map((field) => labelledField(field, meaningsOf(field)));
  return layout.step || fields.every((field, index) => field === layout.fields[index])
    ? layout
    : { ...layout, fields };
}

/** What a set is called: after its enum, or the start that its names share. */
export function nameOfSet(meanings: readonly Meaning[], fallback: string): string {
  const groups = new Set(meanings.map(({ group }) => group));
  const [group] = groups;
  const own =
    groups.size === 1 && group && (group.kind === 'enum' || (group.kind === 'loose' && group.owner));
  return (own ? group.name : sharedPrefix(meanings.map(({ constant }) => constant.name))) || fallback;
}

/** Constants that meet the word after a shift are no values of the whole of it, so they get a field of their own. */
function shiftedRanges(meanings: readonly Meaning[], width: number): BitRange[] {
  const shifted = groupBy(
    meanings.filter(({ constant }) => constant.shift > 0 && constant.shift < width),
    ({ constant }) => constant.shift,
  ).map((own) => {
    const bits = own.reduce((all, each) => all | (each.mask ?? bitsOf(each)), 0n);
    const offset = own[0].constant.shift;
    return { offset, width: Math.max(bitLength(bits & lowBits(width)) - offset, 1) };
  });
  const sorted = shifted.sort((a, b) => a.offset - b.offset);
  return sorted.filter(
    (range, index) => !sorted.slice(0, index).some((lower) => endOf(lower) > range.offset),
  );
}

/** A layout for a word of which only its constants are known. */
export function layoutOfSet(
  meanings: readonly Meaning[],
  subject: string = 'word',
  leastWidth: number = 32,
): Layout {
  const width = Math.min(
    Math.max(leastWidth, ...meanings.map((each) => storageWidth(bitLength(bitsOf(each))))),
    64,
  );
  const shifted = shiftedRanges(meanings, width);
  const others = stretchesOf(shifted.reduce((bits, range) => bits & ~rangeBits(range), lowBits(width)));
  const isSigned = meanings.some(({ mask, constant }) => mask === -1n && constant.value < 0n);
  const taken = new Set<string>();
  const name = NAME.test(subject) && subject !== '_' ? subject : 'word';
  const fields = [...shifted, ...others]
    .sort((a, b) => a.offset - b.offset)
    .map((range): Field => {
      const own = meanings.filter(
        ({ constant }) => constant.shift === (shifted.includes(range) ? range.offset : 0),
      );
      const field = labelledField(
        { ...range, name, kind: isSigned && !shifted.length ? 'sint' : 'uint' },
        own,
      );
      const given = shifted.includes(range) ? nameOfSet(own, 'field') : 'labels' in field ? name : 'rest';
      return { ...field, name: takeUniqueName(given, taken) };
    });
  return { id: nameOfSet(meanings, name), width, fields };
}
