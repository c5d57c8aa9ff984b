import { exponentOf } from '../codec/bits';
import type { Term } from '../run/terms';
import type { Graph } from './graph';
import { moveOf } from './windows';

// What shows that a value is not the plain field that its bits and bounds suggest.

const ORDERINGS: readonly Term['op'][] = ['less', 'lessOrEqual', 'greater', 'greaterOrEqual'];
/** Stops the search among the conversions of one value. */
const MOST_FORMS = 16;

/** The operations that use a value, as it is or converted. */
export function usersOfForms(graph: Graph, term: Term): Term[] {
  const forms = [term];
  for (const form of forms)
    if (forms.length < MOST_FORMS)
      forms.push(
        ...graph
          .usersOf(form)
          .filter(({ op }) => op === 'convert')
          .slice(0, MOST_FORMS),
      );
  return forms.flatMap((form) => graph.usersOf(form));
}

const compared = new WeakMap<Graph, Set<Term>>();

function comparedIn(graph: Graph): Set<Term> {
  const tests = graph.operations.filter(({ op }) => ORDERINGS.includes(op));
  const terms = new Set(tests.flatMap(({ args }) => args.map(({ plain }) => plain)));
  for (const { op, args } of terms) if (op === 'convert') terms.add(args[0].plain);
  return terms;
}

/** The code tests whether it is above or below something, and so knows more of its range than its bounds say. */
export function isCompared(graph: Graph, term: Term): boolean {
  if (!compared.has(graph)) compared.set(graph, comparedIn(graph));
  return term.value === undefined && compared.get(graph)!.has(term.plain);
}

/** An XOR of two unknown words, or an integer product that is no shift. */
export function mixes({ op, type, args }: Term): boolean {
  if (type.kind !== 'int') return false;
  if (op === 'xor') return args.every(({ value }) => value === undefined);
  return op === 'multiply' && args.every(({ value }) => exponentOf(Number(value)) === undefined);
}

/** Its bits come straight from a step of a hash, so that no range of them means more than another. */
export function isMixed(term: Term): boolean {
  let { plain } = term;
  for (let steps = 0; steps < MOST_FORMS && !mixes(plain); steps++) {
    const next =
      moveOf(plain)?.operand ?? (plain.op === 'add' ? plain.args.find((arg) => mixes(arg.plain)) : undefined);
    if (!next) return false;
    plain = next.plain;
  }
  return mixes(plain);
}
