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
import { integerOf, usedWordsIn } from '../infer/namedConstants';
import { tokenOf } from '../infer/roles';
import { Kind } from '../syntax/scanner';
import { covers } from '../syntax/source';
import type { Module } from '../workspace/module';
import { declaredWord, encountersAt, withComparisons, type Encounter } from './encounters';
import type { CallFinding, Finding, LayoutFinding, NamedWord } from './findings';
import { tokenAt } from './hover';
import { locatedAt } from './places';
import { surveyAt } from './survey';
import { declaresWord } from './words';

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
    const meanings = setOf(known(), withComparisons(module, word));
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

/** The word that a name stands for, if its routine uses named constants on it or it is declared outside any. */
function wordNamedAt(module: Module, offset: number): WordConstants | undefined {
  const token = tokenAt(module, offset);
  if (token?.kind !== Kind.Name) return undefined;
  if (declaresWord(module, token)) return declaredWord(module, token);
  for (const facts of surveyAt(module, offset).facts.values()) {
    const term = facts.trace.terms.find(
      (each) =>
        each.value === undefined &&
        each.op === 'copy' &&
        each.site.file === module.source &&
        tokenOf(each)?.start === token.start,
    );
    const word = term && describeWord(facts, usedWordsIn(facts).wordOf(term), module.source);
    if (word?.uses.length) return word;
  }
  return undefined;
}

/** The name of a word of which nothing is known but its flags or its enum. */
export function setAt(module: Module, offset: number, ends: () => Ends): LayoutFinding | undefined {
  const word = wordNamedAt(module, offset);
  const meanings = word ? setOf(constantsIn(ends()), withComparisons(module, word)) : [];
  if (meanings.length < 2) return undefined;
  const { subject } = word!;
  const located = locatedAt(module.source, tokenAt(module, offset)!);
  return {
    role: 'layout',
    ...located,
    layout: layoutOfSet(meanings, subject),
    origin: 'constants',
    subject,
    notable: false,
  };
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
