import { describeWord, homesDeclared, type WordConstants } from '../contracts/constants/uses';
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
import { contains, textOf } from '../syntax/source';
import type { Module } from '../workspace/module';
import { isShader } from '../workspace/workspaceIndex';
import { operatorCovers } from './places';
import { follow, mentioning, surveyAt, type Survey } from './survey';

/** Where the constant under a cursor meets a word. */
export interface Encounter extends Omit<Meeting, 'constant'> {
  readonly term: Term;
  readonly word: WordConstants;
}

/** How many of a constant's uses are tried for a set. */
const MOST_ENCOUNTERS = 8;
const LONGEST_DECLARATOR = 100;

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
  for (const word of words.all) {
    for (const { constant, ...meeting } of word.meetings) {
      const term = partOf(constant);
      if (term) yield { ...meeting, term, word: described(word) };
    }
  }
  for (const copy of facts.trace.terms) {
    const term = /^(?:write|part|read)$/.test(copy.label?.how ?? '') && partOf(copy);
    if (term) yield { how: 'is', shift: 0, term, word: described(words.wordOf(copy)) };
  }
  for (const { callee, args } of facts.trace.calls) {
    for (const [index, arg] of args.entries()) {
      const term = arg.kind === 'term' && partOf(arg);
      for (const word of term ? parameterWord(module, module.factsOf(callee), index) : [])
        yield { how: 'is', shift: 0, term: term as Term, word };
    }
  }
}

/** The member or global that a name outside any function declares. */
export function declaredWord(module: Module, { start, end }: Span, path: string = ''): WordConstants {
  const { text, id, language } = module.source;
  const subject = text.slice(start, end);
  const unit = module.unitAt(start);
  const heading = language === 'script' ? '' : text.slice(unit.start, start);
  // The innermost struct that is still open. Closed blocks are dropped, the inner ones first.
  let open = heading.replace(/\/\/.*|\/\*[^]*?\*\//g, '');
  for (let before = ''; before !== open; open = open.replace(/[^;{}]*\{[^{}]*\}/g, ';')) before = open;
  const struct = [...open.matchAll(/\b(?:struct|class|uniform|buffer)\s+(\w+)[^;{]*\{/g)].at(-1)?.[1];
  const homes = homesDeclared(unit.member ? 'this' : struct, [subject + path], id);
  return { file: id, subject, homes, uses: [] };
}

/** A member's default, a global's first value and a table's entries are stored by no code. */
function initialised(survey: Survey, token: Span, term: Term): Encounter[] {
  const { module, facts } = survey;
  const traces = [...facts.values()].map(({ trace }) => trace);
  if (traces.some(({ routine }) => routine!.kind !== 'topLevel')) return [];
  const table = traces
    .flatMap(({ lists }) => lists)
    .find(({ kind, site }) => kind === 'table' && contains(site, token));
  const from = Math.max(0, (table?.site ?? token).start - LONGEST_DECLARATOR);
  const declarator = /([\w$]+)\s*(?:\[\w*\]\s*|:[^:=;{}]*)?[={]\s*$/.exec(
    module.source.text.slice(from, (table?.site ?? token).start),
  );
  if (!declarator) return [];
  const start = from + declarator.index;
  const word = declaredWord(module, { start, end: start + declarator[1].length }, table && '[]');
  return [{ how: 'is', shift: 0, term, word }];
}

/** A host's routine that only compares has no sign of packing, and so has no part in its file's summary. */
export function withComparisons(module: Module, word: WordConstants): WordConstants {
  const { subject = '', homes } = word;
  const { source } = module;
  const compares = new RegExp(
    String.raw`\b${subject}\s*[=!]==?\s*[A-Zk]|\bswitch\s*\([^()]*\b${subject}\s*\)`,
  );
  if (isShader(source) || !homes.length || !/^\w+$/.test(subject) || !compares.test(source.text)) return word;
  const comparing = [...mentioning(module, subject)].filter(({ site }) => compares.test(textOf(site)));
  const others = comparing
    .flatMap((routine) => module.factsOf(routine) ?? [])
    .flatMap((facts) => usedWordsIn(facts).all.map((each) => describeWord(facts, each, source)))
    .filter((other) => homes.includes(other.homes[0]));
  return { ...word, uses: [...word.uses, ...others.flatMap(({ uses }) => uses)] };
}

export function encountersAt(module: Module, token: Span): Encounter[] {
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
  const term = terms.find((each) => integerOf(each) !== undefined && isAtToken(each));
  if (!term) return [];
  const found = initialised(survey, token, term);
  for (const facts of follow(survey, [token.start], macro && [macro.name]).facts.values()) {
    for (const encounter of encountersIn(module, facts, partFinder(isAtToken))) {
      if (encounter.word.homes.length || encounter.word.uses.length) found.push(encounter);
      if (found.length >= MOST_ENCOUNTERS) return found;
    }
  }
  return found;
}
