import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { tokenOf } from '../infer/roles';
import type { Term } from '../run/terms';
import type { Span } from '../syntax/language';
import { Kind, Scanner } from '../syntax/scanner';
import { covers } from '../syntax/source';
import type { Annotation } from '../workspace/annotations';
import type { Module } from '../workspace/module';
import { builtinsIn } from './builtins';
import { callsIn } from './calls';
import { declarationsOf, isBitwise, maskDetails, presentConstant } from './constants';
import { digitsIn } from './digits';
import type { Finding } from './findings';
import { bitFieldsIn, layoutsIn, presentLayout } from './layouts';
import { literalsIn, presentLiteral } from './literals';
import { locatedAt, operatorCovers } from './places';
import { follow, surveyAt, type Survey } from './survey';
import { wordPartsIn } from './wordParts';

type Token = Span & { readonly kind: Kind };

export function tokenAt(module: Module, offset: number): Token | undefined {
  const { text, language } = module.source;
  const scanner = new Scanner(text, language, module.unitAt(offset).start, false);
  while (scanner.next() !== Kind.End && scanner.end <= offset);
  return covers(scanner, offset) ? { kind: scanner.kind, start: scanner.start, end: scanner.end } : undefined;
}

function presentAnnotation({ source }: Module, annotation: Annotation): Finding | undefined {
  const { layout, error } = annotation;
  const located = locatedAt(source, annotation);
  if (layout) return { role: 'layout', ...located, layout, origin: 'comment', notable: false };
  return error ? { role: 'invalid', ...located, message: error } : undefined;
}

/** A mask that has no name is used where it stands, and nothing else needs tracing. */
function followed(survey: Survey, token: Span, term: Term | undefined): Survey {
  const { source } = survey.module;
  const declarations = term ? declarationsOf(term).filter(({ site }) => site.file === source) : [];
  const starts = [token.start, ...declarations.flatMap((each) => tokenOf(each)?.start ?? [])];
  const isUse = term?.label?.how === 'read' || term?.label?.how === 'macro';
  if (isUse && survey.rolesAt(token.start).some(({ kind }) => kind !== 'use')) return survey;
  const outer = declarations.filter(
    ({ label, frame }) => label?.how === 'macro' || (frame && !frame.callee && label?.how === 'write'),
  );
  return follow(
    survey,
    starts,
    outer.flatMap(({ label }) => label!.name ?? []),
  );
}

function literalAt(survey: Survey, token: Token): Finding | undefined {
  const traced = [...survey.facts.values()].map((facts) => literalsIn(facts).get(token.start)).find(Boolean);
  return presentLiteral(followed(survey, token, traced?.term), token, traced);
}

/** The terms that a name or an operator stands for. A macro's name in its definition stands for its value. */
function termsAt({ source }: Module, { trace }: Facts, token: Token): Term[] {
  const { routine, terms } = trace;
  if (
    routine!.kind === 'macro' &&
    operatorCovers(source, routine!.site, token.start) &&
    !routine!.body().parameters.length
  )
    return terms.filter(({ label }) => label?.how === 'returned').map(({ args }) => args[0]);
  return terms.filter(
    (term) =>
      term.site.start <= token.start &&
      token.end <= term.site.end &&
      isOwn(term) &&
      tokenOf(term)?.start === token.start,
  );
}

function constantAt(survey: Survey, facts: Facts, token: Token): Finding | undefined {
  const { module } = survey;
  const { source } = module;
  const all = termsAt(module, facts, token);
  // `w |= 4` reads `w` and writes it, and the name stands for what was there before.
  const terms = all.some(({ label }) => label?.how === 'read')
    ? all.filter(({ label }) => label?.how === 'read')
    : all;
  const [term] = terms.map(
    (each) => (each.plain.origin?.overridable && each.plain.candidates!.at(0)) || each,
  );
  if (
    !term ||
    term.value === undefined ||
    term.type.kind === 'bool' ||
    terms.some(({ value }) => value !== terms[0].value)
  )
    return undefined;
  const { value, type } = term;
  const whole =
    typeof value === 'bigint' ||
    (source.language === 'script' && Number.isInteger(value) && !Object.is(value, -0));
  if (!whole)
    return isBitwise(term)
      ? { role: 'floats', ...locatedAt(source, token), values: [value], double: type.width === 64 }
      : undefined;
  const on = token.kind === Kind.Name ? 'name' : 'operator';
  const defined =
    facts.trace.routine!.kind === 'macro' && operatorCovers(source, facts.trace.routine!.site, token.start);
  const named = defined
    ? {
        ...term,
        op: 'copy' as const,
        args: [term],
        label: { how: 'write' as const, name: facts.trace.routine!.name, fixed: true },
      }
    : term;
  return presentConstant(followed(survey, token, term), {
    span: token,
    on,
    value: BigInt(value),
    type,
    term: named,
    facts,
  });
}

/** The name of `bitfieldExtract` and its kin stands for the bits that it takes. */
function bitFieldCallAt(survey: Survey, token: Token): Finding | undefined {
  const maskings = survey.rolesAt(token.start).filter((role) => role.kind === 'masking');
  if (!maskings.length) return undefined;
  const details = maskDetails(maskings);
  return {
    role: 'mask',
    ...locatedAt(survey.module.source, token),
    on: 'operator',
    word: details.bits,
    width: details.subjectWidth,
    ...details,
  };
}

function vectorAt({ source }: Module, { trace }: Facts, token: Token): Finding | undefined {
  const vectors = trace.lists.filter(
    ({ kind, site }) =>
      kind === 'vector' &&
      !site.expansion &&
      !site.implicit &&
      (site.operator ?? site).start === token.start &&
      (site.operator ?? site).end === token.end,
  );
  if (vectors.length !== 1 || vectors[0].terms[0].type.kind !== 'float') return undefined;
  const [{ terms }] = vectors;
  return {
    role: 'floats',
    ...locatedAt(source, token),
    values: terms.map(({ value }) => Number(value)),
    double: terms[0].type.width === 64 && !terms[0].type.abstract,
  };
}

function inRoutine(survey: Survey, facts: Facts, token: Token): Finding | undefined {
  const { module } = survey;
  const { source } = module;
  const offset = token.start;
  const here = (span: Span): boolean => covers(span, offset);
  const call = callsIn(module, facts, ({ site }) => operatorCovers(source, site, offset)).at(0);
  const found = call ?? (token.kind === Kind.Name ? builtinsIn(facts, source).find(here) : undefined);
  if (found) return found;
  const layouts = layoutsIn(facts, source);
  const layout = layouts.find(({ spans }) => spans.some(here));
  const extracts = facts.graph.operations.some(
    (term) => (term.op === 'extract' || term.op === 'insert') && operatorCovers(source, term.site, offset),
  );
  const constant =
    token.kind === Kind.Name || !layout
      ? ((extracts ? bitFieldCallAt(survey, token) : undefined) ?? constantAt(survey, facts, token))
      : undefined;
  if (constant) return constant;
  if (layout) return presentLayout(module, layout, token);
  const notable = layouts.filter(({ details }) => details.notable);
  const isName = operatorCovers(source, facts.trace.routine!.site, offset);
  const words = isName && wordPartsIn(facts, source);
  if (words) return words;
  const digits = digitsIn(facts, source).find(({ spans }) => (isName && !notable.length) || spans.some(here));
  if (digits) return { ...digits.finding, ...locatedAt(source, token) };
  const named = isName && notable.length === 1;
  return named ? presentLayout(module, notable[0], token) : vectorAt(module, facts, token);
}

/** The finding under a cursor. Only the code that concerns it is traced. */
export function findingAt(module: Module, offset: number): Finding | undefined {
  const annotation = module.annotationsOf().all.find((each) => covers(each, offset));
  if (annotation) return presentAnnotation(module, annotation);
  const token = tokenAt(module, offset);
  if (!token || (token.kind !== Kind.Number && token.kind !== Kind.Name && token.kind !== Kind.Punctuation))
    return undefined;
  const survey = surveyAt(module, offset);
  if (token.kind === Kind.Number) return literalAt(survey, token);
  for (const facts of survey.facts.values()) {
    const finding = inRoutine(survey, facts, token);
    if (finding) return finding;
    if (
      facts.trace.routine!.kind !== 'topLevel' &&
      !operatorCovers(module.source, facts.trace.routine!.site, offset) &&
      termsAt(module, facts, token).length
    )
      break;
  }
  const word = bitFieldsIn(module, module.unitAt(offset)).find(({ spans }) =>
    spans.some((span) => covers(span, offset)),
  );
  if (word) return presentLayout(module, word, token);
  const comment = module.annotationsOf().layoutFor(offset);
  const declared = comment && declaredName(module, comment);
  return declared?.start === token.start
    ? {
        role: 'layout',
        ...locatedAt(module.source, token),
        layout: comment!.layout!,
        origin: 'comment',
        notable: true,
      }
    : undefined;
}

/** The name that the line under a `@bits` comment declares. */
export function declaredName({ source }: Module, { target }: Annotation): Span | undefined {
  const scanner = new Scanner(source.text, source.language, target.start, false);
  let name: Span | undefined;
  let depth = 0;
  for (let kind = scanner.next(); kind !== Kind.End && scanner.start < target.end; kind = scanner.next()) {
    const text = source.text.slice(scanner.start, scanner.end);
    const decorates =
      name &&
      text === '(' &&
      (source.text[name.start - 1] === '@' || source.text.slice(name.start, name.end) === 'layout');
    if (name && !depth && !decorates && /^[;=:,[(]$/.test(text)) return name;
    depth += Number(text === '(' || text === '<') - Number(text === ')' || text === '>');
    name = kind === Kind.Name ? { start: scanner.start, end: scanner.end } : undefined;
  }
  return name;
}
