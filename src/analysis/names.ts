import { isOneBit, labelsIn } from '../codec/labels';
import type { Ends } from '../contracts/contract';
import { constantsIn } from '../contracts/constants/contracts';
import {
  labelledFrom,
  sourcesOfBitFields,
  sourcesOfRecovered,
  type LabelSources,
} from '../contracts/constants/fields';
import type { KnownConstants } from '../contracts/constants/known';
import { labelled, layoutOfSet } from '../contracts/constants/labels';
import { bitsOf, type Meaning } from '../contracts/constants/meanings';
import { setOf } from '../contracts/constants/sets';
import { describeWord, type WordConstants } from '../contracts/constants/uses';
import type { Facts } from '../infer/facts';
import {
  integerOf,
  partsOf,
  sameValues,
  usedWordsIn,
  type Meeting,
  type UsedWord,
} from '../infer/namedConstants';
import { tokenOf } from '../infer/roles';
import type { Term } from '../run/terms';
import type { Span } from '../syntax/language';
import { Kind } from '../syntax/scanner';
import { covers } from '../syntax/source';
import type { Module } from '../workspace/module';
import type { CallFinding, Finding, LayoutFinding, NamedWord } from './findings';
import { tokenAt } from './hover';
import { locatedAt, operatorCovers } from './places';
import { follow, surveyAt } from './survey';

/** Where the constant under a cursor meets a word. */
interface Encounter extends Omit<Meeting, 'constant'> {
  readonly term: Term;
  readonly word: WordConstants;
}

/** How many of a constant's uses are tried for a set. */
const MOST_ENCOUNTERS = 8;

/** The term in a constant that a token stands for: the whole of it, or a part that is ORed in. */
type PartFinder = (constant: Term) => Term | undefined;

function partFinder(isAtToken: (term: Term) => boolean): PartFinder {
  return (constant) =>
    [constant, ...(partsOf(constant) ?? [])]
      .flatMap(sameValues)
      .find((term) => integerOf(term) !== undefined && isAtToken(term));
}

/** The word that a parameter is, in a callee that was too large to follow. */
function parameterWord(module: Module, facts: Facts | undefined, index: number): WordConstants[] {
  const isParameter = ({ origin }: Term): boolean => origin?.parameter === index && !origin.slot;
  const words = facts ? usedWordsIn(facts).all.filter(({ forms }) => [...forms].some(isParameter)) : [];
  return words.map((word) => describeWord(facts!, word, module.source));
}

function* encountersIn(module: Module, facts: Facts, partOf: PartFinder): Iterable<Encounter> {
  const words = usedWordsIn(facts);
  const described = (word: UsedWord): WordConstants => describeWord(facts, word, module.source);
  for (const stored of facts.trace.terms) {
    const isStored = stored.label?.how === 'write' || stored.label?.how === 'part';
    if (isStored && partOf(stored)) words.wordOf(stored);
  }
  for (const word of words.all) {
    for (const { constant, ...meeting } of word.meetings) {
      const term = partOf(constant);
      if (term) yield { ...meeting, term, word: described(word) };
    }
  }
  for (const { callee, args } of facts.trace.calls) {
    for (const [index, arg] of args.entries()) {
      const term = arg.kind === 'term' && partOf(arg);
      for (const word of term ? parameterWord(module, module.factsOf(callee), index) : [])
        yield { how: 'is', shift: 0, term: term as Term, word };
    }
  }
}

function encountersAt(module: Module, token: Span): Encounter[] {
  const { source } = module;
  const survey = surveyAt(module, token.start);
  const macro = [...survey.facts.keys()].find(({ kind }) => kind === 'macro');
  // A macro's name in its definition stands for its value.
  const terms = [...survey.facts.values()].flatMap(({ trace }) => trace.terms);
  const isDefined = macro !== undefined && operatorCovers(source, macro.site, token.start);
  const body = isDefined ? terms.find(({ label }) => label?.how === 'returned')?.args[0].site : undefined;
  const isAtToken = (term: Term): boolean =>
    term.site.file === source &&
    (body
      ? term.site.start === body.start && term.site.end === body.end
      : tokenOf(term)?.start === token.start);
  const found: Encounter[] = [];
  if (!terms.some((term) => integerOf(term) !== undefined && isAtToken(term))) return found;
  for (const facts of follow(survey, [token.start], macro && [macro.name]).facts.values()) {
    for (const encounter of encountersIn(module, facts, partFinder(isAtToken))) {
      if (encounter.word.homes.length || encounter.word.uses.length) found.push(encounter);
      if (found.length >= MOST_ENCOUNTERS) return found;
    }
  }
  return found;
}

/** The set as a constant sees it that meets only some bits of the word, or meets it after a shift. */
function seenBy({ how, shift, within = -1n }: Encounter, meanings: readonly Meaning[]): Meaning[] {
  return meanings.flatMap((meaning) => {
    const { constant, mask, group } = meaning;
    const bits = bitsOf(meaning);
    const isMet = bits || mask ? !((mask ?? bits) & ~within) : within === -1n;
    if (!isMet || (how === 'masks' && mask !== undefined) || (how === 'sets' && !bits)) return [];
    const down = BigInt(shift);
    return shift
      ? { constant: { ...constant, value: bits >> down, shift: 0 }, mask: mask && mask >> down, group }
      : meaning;
  });
}

/** A mask is named only if each of its bits is a flag. */
function namedWord(encounter: Encounter, meanings: readonly Meaning[], width: number): NamedWord | undefined {
  const {
    how,
    term,
    word: { subject },
  } = encounter;
  const seen = seenBy(encounter, meanings);
  const layout = seen.length ? layoutOfSet(seen, subject, Math.max(width, 32)) : undefined;
  const word = BigInt.asUintN(layout?.width ?? 0, integerOf(term)!);
  const read = layout?.fields.map((field) => labelsIn(field, word)) ?? [];
  const isNamed =
    read.some(({ names }) => names.length) && (how !== 'masks' || !read.some(({ rest }) => rest));
  return isNamed ? { layout: layout!, word, subject } : undefined;
}

function withConstantNames(
  module: Module,
  offset: number,
  finding: Finding | undefined,
  known: () => KnownConstants,
): Finding | undefined {
  const token = tokenAt(module, offset);
  for (const encounter of token ? encountersAt(module, token) : []) {
    const { term, word, how } = encounter;
    const value = integerOf(term)!;
    const width =
      finding && 'width' in finding ? finding.width : term.type.width === 64 && value >= 1n << 32n ? 64 : 32;
    const meanings = setOf(known(), word);
    const names = namedWord(encounter, meanings, width);
    if (!names) continue;
    if (finding?.role === 'value' && finding.evidence.kind !== 'name') {
      const isRecovered = finding.evidence.kind === 'function';
      return isRecovered ? { ...finding, layout: labelled(finding.layout, () => meanings), names } : finding;
    }
    if (finding?.role === 'mask' && (how !== 'is' || isOneBit(finding.word))) return { ...finding, names };
    const on = token!.kind === Kind.Number ? 'literal' : token!.kind === Kind.Name ? 'name' : 'operator';
    const isVariable = term.label && !term.label.fixed && !term.label.storage;
    const isOwnName = meanings.some(({ constant }) => constant.name === term.label?.name);
    if (!finding && on === 'name' && (isVariable || isOwnName)) return undefined;
    return {
      role: 'number',
      ...locatedAt(module.source, token!),
      word: BigInt.asUintN(width, value),
      width,
      on,
      value,
      names,
    };
  }
  return finding;
}

/** For a layout that one of these routines packs or unpacks, or one of bit-fields. */
export function labelSourcesOf(
  { source }: Module,
  traced: Iterable<Facts>,
  { layout, origin, owner }: LayoutFinding,
): LabelSources | undefined {
  return origin === 'bitFields'
    ? sourcesOfBitFields(layout, owner, source.id)
    : [...traced].map((facts) => sourcesOfRecovered(facts, layout, source)).find(Boolean);
}

function withFieldNames(
  module: Module,
  finding: LayoutFinding,
  offset: number,
  known: () => KnownConstants,
): LayoutFinding {
  const sources = labelSourcesOf(module, surveyAt(module, offset).facts.values(), finding);
  return sources ? { ...finding, layout: labelledFrom(finding.layout, sources, known) } : finding;
}

function withResultNames(module: Module, finding: CallFinding, known: () => KnownConstants): CallFinding {
  const { outputs, packed, start } = finding;
  const call = [...surveyAt(module, start).facts.values()]
    .flatMap(({ trace }) => trace.calls)
    .find(({ site }) => site.operator && covers(site.operator, start));
  const facts = call && module.factsOf(call.callee);
  if (!facts) return finding;
  const sources = packed && sourcesOfRecovered(facts, packed.layout, module.source);
  const named = sources
    ? { ...finding, packed: { ...packed, layout: labelledFrom(packed.layout, sources, known) } }
    : finding;
  const first = outputs.at(0)?.value;
  const returned = facts.trace.terms.find(({ label }) => label?.how === 'returned');
  const result = call.outputs?.at(0)?.value;
  if (!returned || result?.kind !== 'term' || first?.kind !== 'integer' || outputs[0].name) return named;
  const word = describeWord(facts, usedWordsIn(facts).wordOf(returned), module.source);
  const meanings = word.uses.length ? setOf(known(), word) : [];
  const names = namedWord({ how: 'is', shift: 0, term: result, word }, meanings, first.width);
  return names ? { ...named, names } : named;
}

/** Adds the names of flags and enums to the finding under a cursor. A plain number that has some gets a finding. */
export function withNames(
  module: Module,
  offset: number,
  finding: Finding | undefined,
  ends: () => Ends,
): Finding | undefined {
  let constants: KnownConstants | undefined;
  const known = (): KnownConstants => (constants ??= constantsIn(ends()));
  switch (finding?.role) {
    case 'layout':
      return withFieldNames(module, finding, offset, known);
    case 'call':
      return withResultNames(module, finding, known);
    case undefined:
    case 'number':
    case 'mask':
    case 'value':
      return withConstantNames(module, offset, finding, known);
    default:
      return finding;
  }
}
