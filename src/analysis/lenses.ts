import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { tokenOf } from '../infer/roles';
import { hexDigits } from '../syntax/literal';
import { indexAt, type Unit } from '../syntax/outline';
import { textOf } from '../syntax/source';
import { builtinsIn } from './builtins';
import { callsIn } from './calls';
import { presentConstant } from './constants';
import { digitsIn } from './digits';
import type { Finding } from './findings';
import { declaredName } from './hover';
import { bitFieldsIn, layoutsIn, presentLayout } from './layouts';
import { literalsIn, presentLiteral } from './literals';
import { inOrder, locatedAt } from './places';
import type { Survey } from './survey';
import { wordPartsIn } from './wordParts';

/** A literal of this many hex digits may be a packed word. */
const WORD_DIGITS = 6;

/** What a routine's text shows whatever the rest of the file does. */
export function ownFindings({ module }: Survey, facts: Facts): Finding[] {
  const { source } = module;
  return [
    ...layoutsIn(facts, source).map((layout) => presentLayout(module, layout)),
    ...digitsIn(facts, source).map(({ finding }) => finding),
    ...[wordPartsIn(facts, source)].filter((finding) => finding !== undefined),
    ...builtinsIn(facts, source),
    ...callsIn(module, facts, ({ args }) => args.length > 0).filter(({ notable }) => notable),
  ];
}

/** A routine's constants that are words, once every routine that may use them has been traced. */
export function constantFindings(survey: Survey, facts: Facts, seen: Set<number>): Finding[] {
  const findings: (Finding | undefined)[] = [];
  for (const [start, traced] of literalsIn(facts)) {
    const { site } = traced.term!;
    const isRead = survey.rolesAt(start).some(({ kind }) => kind === 'reading');
    if (
      seen.has(start) ||
      site.file !== survey.module.source ||
      !(isRead || hexDigits(textOf(site)) >= WORD_DIGITS)
    )
      continue;
    seen.add(start);
    findings.push(presentLiteral(survey, site, traced));
  }
  // A constant expression under a `@bits` comment has no one literal to carry its lens.
  for (const term of survey.module.annotationsOf().all.length ? facts.graph.operations : []) {
    const span = typeof term.value === 'bigint' && isOwn(term) && !term.coding && tokenOf(term);
    if (span && survey.rolesAt(span.start).some((role) => role.kind === 'reading' && role.by === 'comment'))
      findings.push(
        presentConstant(survey, { span, on: 'call', value: term.value, type: term.type, term, facts }),
      );
  }
  return findings.filter((finding) => finding !== undefined);
}

/** Adds the layouts of bit-fields, and those of `@bits` comments whose lines have nothing else to show. */
export function withDeclared(
  { module }: Survey,
  units: readonly Unit[],
  found: readonly Finding[],
): Finding[] {
  const all = inOrder([
    ...found,
    ...units.flatMap((unit) => bitFieldsIn(module, unit)).map((layout) => presentLayout(module, layout)),
  ]);
  const shown = all.filter(({ role }) => role !== 'number' && role !== 'mask' && role !== 'builtin');
  const commented = module.annotationsOf().all.flatMap((annotation): Finding[] => {
    const { layout, target } = annotation;
    const last = shown.at(indexAt(shown, target.end));
    const start = last?.role === 'value' && last.table ? last.table.start : last?.start;
    const next = shown.at(indexAt(shown, target.end) + (last && last.start <= target.end ? 1 : 0));
    const taken =
      (start !== undefined && start >= target.start && start <= target.end) ||
      (next?.role === 'value' && next.table !== undefined && next.table.start <= target.end);
    const name = layout && !taken && declaredName(module, annotation);
    return name
      ? [{ role: 'layout', ...locatedAt(module.source, name), layout, origin: 'comment', notable: true }]
      : [];
  });
  return [...all, ...commented];
}
