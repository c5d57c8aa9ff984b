import { remembered } from '../infer/facts';
import { unconverted } from '../infer/provenance';
import type { Term } from '../run/terms';
import type { Span } from '../syntax/language';
import { readLiteral } from '../syntax/literal';
import type { Source } from '../syntax/source';
import { presentConstant, type Constant } from './constants';
import type { Finding } from './findings';
import { locatedAt } from './places';
import type { Survey } from './survey';

type Traced = Pick<Constant, 'term' | 'facts' | 'table'>;

/** The literals in a routine's own text, by where they start. */
export const literalsIn = remembered((facts): ReadonlyMap<number, Traced> => {
  const found = new Map<number, Traced>();
  const tables = new Map<Term, Constant['table']>();
  for (const { kind, site, name, terms } of facts.trace.lists) {
    const table = { span: { start: site.start, end: site.end }, name };
    for (const term of kind === 'table' ? terms : []) {
      const plain = unconverted(term);
      if (!site.expansion && plain.site.start >= site.start && plain.site.end <= site.end)
        tables.set(plain, table);
    }
  }
  for (const term of facts.trace.terms) {
    const { op, site, frame } = term;
    if (op === 'constant' && !site.implicit && !site.expansion && !frame && !found.has(site.start))
      found.set(site.start, { term, facts, table: tables.get(term) });
  }
  return found;
});

/** What is wrong with a literal that is written in hex or binary, if anything is. */
function faultOf(text: string, { language }: Source): string | undefined {
  const literal = readLiteral(text, language);
  if (!/^0[xb]./i.test(text)) return undefined;
  if ('error' in literal) return `${text.slice(0, 40)} is not a valid literal. ${literal.error}`;
  const rounded =
    language === 'script' &&
    !text.endsWith('n') &&
    typeof literal.value === 'bigint' &&
    literal.value !== BigInt(text.replaceAll('_', ''));
  return rounded
    ? `A number holds 53 bits, so this is rounded to ${literal.value}. With the suffix n it would be exact.`
    : undefined;
}

export function presentLiteral(survey: Survey, span: Span, traced: Traced | undefined): Finding | undefined {
  const { source } = survey.module;
  const text = source.text.slice(span.start, span.end);
  const message = faultOf(text, source);
  if (message) return { role: 'invalid', ...locatedAt(source, span), message };
  const literal = readLiteral(text, source.language);
  if ('error' in literal) return undefined;
  const { value, type } = literal;
  if (typeof value === 'bigint')
    return presentConstant(survey, { ...traced, span, on: 'literal', value, type });
  return /^0x/i.test(text) && source.language !== 'script'
    ? { role: 'floats', ...locatedAt(source, span), values: [value], double: type.width === 64 }
    : undefined;
}
