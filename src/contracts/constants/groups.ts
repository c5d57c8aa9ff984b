import { isOneBit } from '../../codec/labels';
import type { Facts } from '../../infer/facts';
import { groupBy } from '../../infer/graph';
import { integerOf, sameValues } from '../../infer/namedConstants';
import { unconverted } from '../../infer/provenance';
import type { Term } from '../../run/terms';
import { declaredConstants, type DeclaredConstant } from '../../syntax/declaredConstants';
import type { Span } from '../../syntax/language';
import { contains, lineAt } from '../../syntax/source';
import type { Analysed, Place } from '../contract';
import { commentKeys, wordsOf, type NamedEnd } from '../pairing';
import {
  namesFieldMask,
  namesFlag,
  namesPosition,
  namesQuantity,
  namesSwitch,
  sharedPrefix,
  sharedWordCount,
  stemOf,
} from './names';

export interface Member {
  readonly name: string;
  readonly value: bigint;
  readonly place: Place;
  /** Its value as it is written, and where that starts in the file. Absent if it counts on from the one before. */
  readonly written?: { readonly text: string; readonly start: number };
  /** How its value is made from other named constants, if it is. */
  readonly derived?: 'alias' | 'combination' | 'formula';
  /** A comment on its line or the one above says that it repeats another's value. */
  readonly isCalledAlias?: boolean;
}

/** Integer constants that are declared together. */
export interface ConstantGroup extends NamedEnd {
  /** An enum or an object; neighbours whose names start alike; or neighbours and no more. */
  readonly kind: 'enum' | 'family' | 'loose';
  /** It is declared as an enum, or as an object that can't change. */
  readonly isEnum: boolean;
  /** The enum, object, class or namespace that they stand in. */
  readonly owner?: string;
  readonly members: readonly Member[];
  /** In its file. It holds the declaration of each member. */
  readonly span: Span;
}

type Valued = DeclaredConstant & { readonly member: Member; readonly isFloat: boolean };

/** A larger enum is a table of some API's. */
const MOST_MEMBERS = 512;
const MOST_CONSTANTS = 10_000;

/** `1 << 31` is negative in a script, and as an `int`. */
export function unsigned(value: bigint): bigint {
  return value < 0n ? BigInt.asUintN(value < -(2n ** 31n) ? 64 : 32, value) : value;
}

export function keyOfMember(name: string): string {
  return `has ${name}`;
}

/** The ways to spell the members: whole, and without more and more of the start that all share. */
export function stemsOf(members: readonly Member[]): string[][] {
  const length = sharedWordCount(members.map(({ name }) => name)) + 1;
  return Array.from({ length }, (_, cut) => members.map(({ name }) => stemOf(name, cut)));
}

export function keyOfStem(stem: string): string {
  return `stem ${stem}`;
}

export function isWrittenInBits({ written }: Member): boolean {
  return /<<|\b0[xb]|\bbit\w*\(/i.test(written?.text ?? '');
}

/** Ends don't change, so what is worked out from one is kept with it. */
export function perGroup<Answer>(ask: (group: ConstantGroup) => Answer): (group: ConstantGroup) => Answer {
  const answers = new WeakMap<ConstantGroup, Answer>();
  return (group) => (answers.has(group) ? answers : answers.set(group, ask(group))).get(group)!;
}

/** In an enum that counts up, `Min`, `Max` and `Width` are values like any other. Its own count comes last. */
export const withoutSizes = perGroup(({ isEnum, members }): readonly Member[] => {
  const hasMin = members.some(({ name }) => wordsOf(name).includes('min'));
  const countsOn = (index: number): boolean =>
    [-1, 1].some((step) => members[index + step]?.value === members[index].value + BigInt(step));
  return members.filter(({ name, derived }, index) => {
    const isCount =
      index === members.length - 1 || /count|num/i.test(wordsOf(name).at(-1)!) || derived !== undefined;
    return (
      !namesQuantity(name) || (isEnum && countsOn(index) && (!isCount || (hasMin && /max$/i.test(name))))
    );
  });
});

/** The members that may be values of a word, and are not sizes or positions. */
export const valuesIn = perGroup((group): readonly Member[] =>
  withoutSizes(group).filter(({ name, written }) => !namesPosition(name) || (group.isEnum && !written)),
);

/** Most of its values are single bits, and not by the accident that makes 1 and 2, or sizes, so. */
export const holdsFlags = perGroup((group): boolean => {
  const own = valuesIn(group).filter(
    ({ value, derived, name }) =>
      value && (isOneBit(unsigned(value)) ? derived !== 'alias' : !derived && !namesFieldMask(name)),
  );
  const flags = own.filter(({ value }) => isOneBit(unsigned(value)));
  if (flags.length < 2 || (flags.length < own.length && flags.some(({ written }) => !written))) return false;
  // Switches that are all on are no flags.
  if (new Set(flags.map(({ value }) => value)).size * 2 <= flags.length) return false;
  const meant = flags.filter((flag) => isWrittenInBits(flag) || namesFlag(flag.name));
  if (namesFlag(group.name) || meant.length * 2 >= flags.length) return flags.length * 3 >= own.length * 2;
  const doubles = flags.every(({ value }, index) => value === flags[0].value << BigInt(index));
  return (
    flags.length > 2 && flags.length === own.length && (flags.some(({ value }) => value === 1n) || doubles)
  );
});

/** Most of its values are next to another, as an enum's are. */
export const isCounting = perGroup((group): boolean => {
  const members = valuesIn(group);
  const values = new Set(members.map(({ value }) => value));
  const areSwitches =
    !group.isEnum &&
    values.size <= 2 &&
    (members.length > 2 || members.some(({ name }) => namesSwitch(name)));
  if (areSwitches) return false;
  const neighbours = members.filter(({ value }) => values.has(value - 1n) || values.has(value + 1n));
  return members.length > (group.kind === 'loose' ? 2 : 1) && neighbours.length * 2 > members.length;
});

function derivationOf(term: Term): Member['derived'] {
  const isNamed = (each: Term): boolean =>
    sameValues(each).some(
      ({ label, site }) => !site.implicit && (label?.how === 'read' || label?.how === 'macro'),
    );
  const mentions = (each: Term, depth: number): boolean =>
    isNamed(each) || (depth > 0 && unconverted(each).args.some((arg) => mentions(arg, depth - 1)));
  if (isNamed(term)) return 'alias';
  return !mentions(term, 6) ? undefined : unconverted(term).op === 'or' ? 'combination' : 'formula';
}

function isCalledAlias(text: string, { start }: Span): boolean {
  const line = lineAt(text, start);
  const above = text.slice(lineAt(text, Math.max(line.start - 1, 0)).start, line.start);
  const comments =
    (/^\s*(?:\/[/*]|\*)/.test(above) ? above : '') +
    (/\/[/*].*/.exec(text.slice(start, Math.min(line.end, start + 400)))?.[0] ?? '');
  return /alias|deprecated|same as|same bit|synonym|reuse|shares?d?\b/i.test(comments.slice(0, 800));
}

/** The values that a routine gives to names, by the name and by where the declaration or its object starts. */
function valuesGiven({ trace: { terms, routine } }: Facts): [string, Term][] {
  return terms.flatMap((term): [string, Term][] => {
    const { label, site, frame } = term;
    if (routine!.kind === 'macro' && label?.how === 'returned')
      return [[`${routine!.site.operator?.start} ${routine!.name}`, term]];
    const declares = label?.how === 'part' || (label?.how === 'write' && label.fixed);
    return declares && !frame ? [[`${site.start} ${label.name}`, term]] : [];
  });
}

/** Runs the declarations of one unit. A function is not traced for the sake of its constants. */
function valued({ module, traced, placeOf }: Analysed, declared: readonly DeclaredConstant[]): Valued[] {
  const { text, offset = 0 } = module.source;
  const unit = module.unitAt(declared[0].span.start);
  const isOutside = declared.some(({ holder }) => holder.kind !== 'body');
  const outer = isOutside
    ? module.routinesIn(unit).filter(({ kind }) => kind === 'topLevel' || kind === 'macro')
    : [];
  const inner = declared.some(({ holder }) => holder.kind === 'body')
    ? traced.filter(({ trace: { routine } }) => contains(unit, routine!.site))
    : [];
  const given = [...outer.flatMap((routine) => module.factsOf(routine) ?? []), ...inner].flatMap(valuesGiven);
  const terms = new Map(
    groupBy(given, ([key]) => key).map((all) => [all[0][0], all.map(([, term]) => term)]),
  );
  return declared.flatMap((each) => {
    const { name, span, value: written, holder } = each;
    const [term, ...others] =
      terms.get(`${holder.kind === 'object' ? holder.start : span.start} ${name}`) ?? [];
    const value = term && integerOf(term);
    if (value === undefined || others.some((other) => other.value !== term.value)) return [];
    const member: Member = {
      name,
      value,
      place: placeOf(span),
      written: written && { text: text.slice(written.start, written.end), start: written.start + offset },
      derived: written && derivationOf(term),
      ...(isCalledAlias(text, span) && { isCalledAlias: true }),
    };
    return { ...each, member, isFloat: term.type.kind === 'float' && module.source.language !== 'script' };
  });
}

function runsOf<Item>(items: readonly Item[], goTogether: (previous: Item, item: Item) => boolean): Item[][] {
  const runs: Item[][] = [];
  items.forEach((item, index) =>
    index && goTogether(items[index - 1], item) ? runs.at(-1)!.push(item) : runs.push([item]),
  );
  return runs;
}

/** Splits neighbours whose names start alike by their next word, where a value that comes twice shows two sets. */
function families(run: readonly Valued[]): (readonly Valued[])[] {
  const next = sharedWordCount(run.map(({ name }) => name));
  const parts = runsOf(run, (a, b) => wordsOf(a.name)[next] === wordsOf(b.name)[next]);
  const values = run.flatMap(({ member }) => (member.derived || !member.value ? [] : member.value));
  const isSeveral = new Set(values).size < values.length && parts.length > 1;
  const large = parts.filter(({ length }) => length > 1);
  if (!isSeveral || large.flat().length * 3 < run.length * 2 || large.length < 2) return [run];
  return runsOf(parts, (a, b) => a.length === 1 && b.length === 1).flatMap((each) =>
    each.length > 1 ? [each.flat()] : families(each[0]),
  );
}

function groupOf(
  { module, placeOf }: Analysed,
  run: readonly Valued[],
  kind: ConstantGroup['kind'],
): ConstantGroup {
  const { text, language, offset = 0 } = module.source;
  const [{ holder, span: first }] = run;
  const members = run.map(({ member }) => member);
  const prefix = sharedPrefix(members.map(({ name }) => name));
  const name = (kind === 'enum' ? (holder.name ?? prefix) : prefix || holder.name) || members[0].name;
  const heading = text.slice(Math.max(0, holder.start - 200), holder.start);
  const before = heading.lastIndexOf(holder.kind === 'enum' ? 'enum' : name);
  const start = holder.start - (before < 0 ? 0 : heading.length - before);
  const place = placeOf(kind === 'enum' ? { start, end: holder.start + 1 } : first);
  const last = run.at(-1)!;
  const span = { start: place.start, end: (last.value ?? last.span).end + offset };
  const keys = [
    ...commentKeys({ name, place }),
    ...members.map((each) => keyOfMember(each.name)),
    ...stemsOf(members).flat().map(keyOfStem),
  ];
  return {
    name,
    kind,
    isEnum: kind === 'enum' && holder.frozen === true,
    owner: holder.name,
    members,
    span,
    place,
    language,
    keys: [...new Set(keys)],
  };
}

function groupsOf(analysed: Analysed, all: readonly Valued[]): ConstantGroup[] {
  // A name that two branches of an `#if` give different values has neither for sure.
  const run = groupBy(all, ({ name }) => name).flatMap(([first, ...others]) =>
    others.every(({ member }) => member.value === first.member.value) ? first : [],
  );
  const { holder } = all[0];
  if (holder.kind === 'enum' || holder.kind === 'object')
    return run.length && run.length <= MOST_MEMBERS ? [groupOf(analysed, run, 'enum')] : [];
  const { text } = analysed.module.source;
  const related = runsOf(run, (a, b) => wordsOf(a.name)[0] === wordsOf(b.name)[0]);
  const isLoose = ([a, ...others]: readonly Valued[], [b, ...more]: readonly Valued[]): boolean =>
    !others.length && !more.length && !/\n\s*\n|[{}]/.test(text.slice(a.span.end, b.span.start));
  return runsOf(related, isLoose).flatMap((each) =>
    each.length > 1 || each[0].length === 1
      ? groupOf(analysed, each.flat(), 'loose')
      : families(each[0]).flatMap((family) =>
          family.length > MOST_MEMBERS ? [] : groupOf(analysed, family, 'family'),
        ),
  );
}

/** An object that can change holds settings, unless it or its keys are spelled as constants are. */
function isWanted({ holder, name }: DeclaredConstant): boolean {
  return (
    holder.kind !== 'object' ||
    holder.frozen === true ||
    [name, holder.name ?? ''].some((each) => /^k?[A-Z]/.test(each))
  );
}

export function* groupsIn(analysed: Analysed): Iterable<ConstantGroup | undefined> {
  const all: Valued[] = [];
  for (const found of declaredConstants(analysed.module.outline)) {
    if (all.length >= MOST_CONSTANTS) {
      analysed.module.options.onLimit(
        `Only the first ${MOST_CONSTANTS.toLocaleString('en')} constants of a file are gathered into sets.`,
      );
      break;
    }
    const declared = found.filter(isWanted);
    for (const each of declared.length ? valued(analysed, declared) : []) all.push(each);
    if (declared.length) yield undefined;
  }
  for (const held of groupBy(all, ({ holder }) => holder)) {
    for (const alike of groupBy(held, ({ isFloat }) => isFloat)) {
      const isEnum = (group: ConstantGroup): boolean =>
        group.kind === 'family' && group.members.length > 2 && isCounting(group);
      yield* groupsOf(analysed, alike).filter((group) => !alike[0].isFloat || isEnum(group));
    }
  }
}
