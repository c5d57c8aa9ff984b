import { bitLength } from '../../codec/bits';
import { isOneBit } from '../../codec/labels';
import { hex } from '../../codec/print';
import { groupBy } from '../../infer/graph';
import type { TextEdit } from '../../rules/rule';
import type { Breach, Link, Verdict } from '../contract';
import { fileNameOf } from '../fileNames';
import { isWrittenInBits, unsigned, type ConstantGroup, type Member } from './groups';
import { namesFieldMask, namesPosition } from './names';
import { agree, type Match, type Twin } from './twins';

const SHIFTED = /^(.*?\b)(\d+)([a-z]*\s*<<\s*)(\d+)([a-z]*\)*)$/i;
const LITERAL = /^([\s(]*)(0x[\da-f]+|0b[01]+|[1-9]\d*|0)([uiln]*[\s)]*)$/i;

/** A value as its declaration would have it. */
export function printValue(member: Member, value: bigint = member.value): string {
  return isWrittenInBits(member) && unsigned(value) > 9n ? hex(unsigned(value), 0) : `${value}`;
}

/** The same way of writing a constant, for another value. Nothing if it has none. */
function rewritten({ written, derived, value: old }: Member, value: bigint): string | undefined {
  if (!written || derived || value < 0n || bitLength(value) > Math.max(bitLength(unsigned(old)), 31))
    return undefined;
  const [, before, code, operator, count, after] = SHIFTED.exec(written.text) ?? [];
  if (code && BigInt(code) << BigInt(count) === unsigned(old)) {
    if (code === '1' && isOneBit(value)) return `${before}1${operator}${bitLength(value) - 1}${after}`;
    const [shift, moved] = [BigInt(count), bitLength(value) - bitLength(BigInt(code))];
    if (moved >= 0 && BigInt(code) << BigInt(moved) === value)
      return `${before}${code}${operator}${moved}${after}`;
    return (value >> shift) << shift === value
      ? `${before}${value >> shift}${operator}${count}${after}`
      : undefined;
  }
  const [, opening, digits, closing] = LITERAL.exec(written.text) ?? [];
  if (!digits) return undefined;
  const radix = /^0x/i.test(digits) ? 16 : /^0b/i.test(digits) ? 2 : 10;
  const text =
    radix === 10
      ? `${value}`
      : digits.slice(0, 2) +
        value
          .toString(radix)
          .toUpperCase()
          .padStart(digits.length - 2, '0');
  return opening + text + closing;
}

/** Gives this side the other's values, unless that would move other members or put two on one value. */
function editsFor({ members }: ConstantGroup, wrong: readonly Match[]): TextEdit[] | undefined {
  const values = new Map(wrong.map(([own, other]) => [own, unsigned(other.value)]));
  // Two fields may well have one width or one mask.
  const isDistinct = ({ name, derived }: Member): boolean =>
    !derived && !namesPosition(name) && !namesFieldMask(name);
  const kept = members.filter((member) => !values.has(member) && isDistinct(member));
  const edits = [...values].flatMap(([member, value]) => {
    const text = rewritten(member, value);
    const next = members.at(members.indexOf(member) + 1);
    const collides = isDistinct(member) && kept.some((other) => unsigned(other.value) === value);
    if (!text || collides || (next && !next.written)) return [];
    const { start, text: old } = member.written!;
    return { start, end: start + old.length, text };
  });
  return edits.length === values.size ? edits : undefined;
}

/** A constant that is made from others differs only because they do, or because one side has more flags. */
function disagreements({ matches }: Twin): Match[] {
  const wrong = matches.filter(
    (match) => !agree(match) && !match.some(({ derived }) => derived === 'combination'),
  );
  const first = wrong.filter((match) => !match.every(({ derived }) => derived));
  return first.length ? first : wrong;
}

function whereIs(group: ConstantGroup, own: ConstantGroup): string {
  return group.place.file === own.place.file
    ? `on line ${group.place.from.line}`
    : `in ${fileNameOf(group.place.file)}`;
}

function breachOf(own: ConstantGroup, [member, other]: Match, twin: Twin, isAlone: boolean): Breach {
  const { group } = twin;
  const where = whereIs(group, own);
  const mistaken = group.members.find(
    (each) => !each.derived && unsigned(each.value) === unsigned(member.value),
  );
  const theirs =
    other.name === member.name
      ? printValue(member, other.value)
      : `${other.name} is ${printValue(member, other.value)}`;
  const consequence = mistaken ? `, where ${printValue(member)} is ${mistaken.name}` : '';
  const edits = isAlone ? editsFor(own, disagreements(twin)) : undefined;
  const what = edits?.length === 1 ? `${member.name} to ${edits[0].text}` : `${edits?.length} constants`;
  return {
    kind: 'constant-mismatch',
    place: member.place,
    message: `${member.name} is ${printValue(member)} here and ${theirs} ${where}${consequence}.`,
    related: [{ place: other.place, message: `${other.name} is ${printValue(member, other.value)}.` }],
    fixes: edits && [{ title: `Change ${what}, to agree with ${group.name} ${where}`, edits }],
  };
}

function linkOf(own: ConstantGroup, twins: readonly Twin[]): Link {
  const [{ group, matches }] = twins.toSorted((a, b) => disagreements(b).length - disagreements(a).length);
  const wrong = disagreements({ group, matches }).length;
  const count = matches.filter(agree).length;
  const outcome = wrong
    ? `${wrong} of ${matches.length} ${wrong > 1 ? 'values differ' : 'differs'}`
    : `${count} ${count === 1 ? 'value agrees' : 'values agree'}`;
  const more = twins.length > 1 ? ` and ${twins.length - 1} more` : '';
  return {
    place: own.place,
    title: `Also ${group.name} ${whereIs(group, own)}${more} · ${outcome}`,
    targets: twins.map((twin) => twin.group.place),
  };
}

/** Compares a group's values with those of its twins. */
export function compareTwins(own: ConstantGroup, twins: readonly Twin[]): Verdict {
  const all = twins.flatMap((twin) => disagreements(twin).map((match) => ({ twin, match })));
  const breaches = groupBy(all, ({ match }) => match[0]).map((found) => {
    const [{ twin, match }] = found;
    // With another twin on its side, this end is not the one to change.
    const isAlone = twins.every(({ matches }) =>
      matches.every(([member, other]) => member !== match[0] || agree([other, match[1]])),
    );
    const each = found.map((one) => breachOf(own, one.match, one.twin, isAlone));
    return { ...breachOf(own, match, twin, isAlone), related: each.flatMap(({ related }) => related) };
  });
  return { breaches, links: twins.length ? [linkOf(own, twins)] : [] };
}
