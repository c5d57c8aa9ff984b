import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { tokenOf } from '../infer/roles';
import { whyUnknown } from '../run/compute';
import type { Origin, Term } from '../run/terms';
import type { Span } from '../syntax/language';
import { hashName } from '../syntax/scanner';
import { covers } from '../syntax/source';
import type { Module } from '../workspace/module';
import { stopOf } from './calls';
import type { Finding, Obstacle } from './findings';
import { tokenAt } from './hover';
import { operatorCovers } from './places';
import { surveyAt } from './survey';

const MOST_TERMS = 256;

/** Why an operation's bits lie at a place that is not known. */
function unknownPlaces({ op, args }: Term): Origin[] {
  const first =
    op === 'insert' ? 2 : op === 'extract' || op === 'shiftLeft' || op === 'shiftRight' ? 1 : args.length;
  return args.slice(first).flatMap((place) => (place.value === undefined ? whyUnknown(place) : []));
}

function termsAt({ source }: Module, { trace }: Facts, offset: number): Term[] {
  return trace.terms.filter((term) => {
    const token = term.site.file === source && isOwn(term) && tokenOf(term);
    return token && covers(token, offset);
  });
}

/** The operations of the expression at an offset, and of the constants that it names. */
function operationsAt(module: Module, facts: Facts, offset: number): Term[] {
  const { graph } = facts;
  const reached = new Set(termsAt(module, facts, offset));
  for (const term of reached)
    if (!/^(?:and|or|xor|shift\w+|extract|insert)$/.test(term.op) && reached.size < MOST_TERMS)
      for (const user of graph.usersOf(term)) if (user.label?.how !== 'write') reached.add(user);
  for (const term of reached) {
    const isVariable = term.label?.how === 'read' && !term.label.fixed;
    if (term.value === undefined && !isVariable && reached.size < MOST_TERMS)
      for (const arg of term.args) reached.add(arg);
  }
  return [...reached];
}

function originsIn(module: Module, facts: Facts, offset: number, finding: Finding | undefined): Origin[] {
  const { calls, terms } = facts.trace;
  if (finding?.role === 'call')
    return calls.flatMap(
      (call) => (call.outputs && operatorCovers(module.source, call.site, offset) && stopOf(call)) || [],
    );
  const hasGaps = finding?.role === 'layout' && finding.unresolved;
  return (hasGaps ? terms : operationsAt(module, facts, offset)).flatMap(unknownPlaces);
}

/** The undeclared name that leaves the name at a token with no value. */
function undeclaredAt(module: Module, all: readonly Facts[], { start }: Span): string[] {
  const terms = all.flatMap((facts) => termsAt(module, facts, start));
  return terms.flatMap(
    (term) => (term.label?.how === 'read' && term.value === undefined && whyUnknown(term).undeclared) || [],
  );
}

function mayBeStopped(finding: Finding | undefined): boolean {
  if (finding?.role === 'call') return finding.stop !== undefined;
  if (finding?.role === 'layout') return finding.unresolved !== undefined;
  return !finding || finding.role === 'mask';
}

/** The names from outside the source that keep the finding at an offset from being whole, or from being made. */
export function obstacleAt(
  module: Module,
  offset: number,
  finding: Finding | undefined,
): Pick<Obstacle, 'start' | 'end' | 'undeclared' | 'conditions' | 'disputed'> | undefined {
  const token = module.source.language !== 'script' && mayBeStopped(finding) && tokenAt(module, offset);
  if (!token) return undefined;
  const facts = [...surveyAt(module, offset).facts.values()];
  const origins = facts.flatMap((each) => originsIn(module, each, offset, finding));
  // A `$`-name is a hole in a script's string.
  const undeclared = origins
    .flatMap((origin) => origin.undeclared ?? [])
    .filter((name) => !name.includes('$'));
  const conditions = origins.flatMap(
    ({ configuration }) => configuration?.match(/(?<![\w'])(?!defined\b)[A-Za-z_]\w*/g) ?? [],
  );
  const isDisputed = (name: string): boolean => module.options.view?.disputed.has(hashName(name)) ?? false;
  const undisputed = (names: readonly string[]): string[] =>
    [...new Set(names)].filter((name) => !isDisputed(name));
  const { start, end } = token;
  // A name's own hover explains why it has no value, wherever it is used.
  const hovered = finding ? [] : undeclaredAt(module, facts, token);
  const disputed = [...new Set([...undeclared, ...conditions, ...hovered])].filter(isDisputed);
  const found = { undeclared: undisputed(undeclared), conditions: undisputed(conditions), disputed };
  return Object.values(found).some(({ length }) => length) ? { start, end, ...found } : undefined;
}
