import type { Term } from '../run/terms';
import type { Facts } from './facts';
import type { Graph } from './graph';
import { splitsOf } from './splits';

// Where an integer goes while it is still the same number, and whether it must arrive exactly.

const MOST_CARRIERS = 48;
const EXACT_OPERATIONS = new Set<Term['op']>([
  'and',
  'or',
  'xor',
  'shiftLeft',
  'shiftRight',
  'extract',
  'insert',
  'remainder',
  'equal',
  'notEqual',
]);

/** A value with its copies and its conversions, in order. */
export function carriersOf(graph: Graph, term: Term): Term[] {
  const forms = [term.plain];
  for (const form of forms)
    for (const user of forms.length < MOST_CARRIERS ? graph.usersOf(form) : [])
      if (user.op === 'convert' && user.type.kind !== 'bool') forms.push(user);
  return forms
    .slice(0, MOST_CARRIERS)
    .flatMap((form) => [form, ...graph.labelsOn(form).slice(0, MOST_CARRIERS)])
    .sort((a, b) => a.id - b.id);
}

/** It is cut up, tested for equality, used as an index or made an integer, so that being near is no good. */
export function isUsedExactly(facts: Facts, term: Term): boolean {
  const { graph } = facts;
  const forms = carriersOf(graph, term);
  return (
    forms.some(
      (form) =>
        form.type.kind === 'int' ||
        form.label?.how === 'index' ||
        (form.plain === form && graph.usersOf(form).some(({ op }) => EXACT_OPERATIONS.has(op))),
    ) || splitsOf(facts).some(([{ word }]) => forms.includes(word))
  );
}

/** A float that goes into more arithmetic is a quantity, and rounding it does no harm. */
export function isQuantity(facts: Facts, term: Term): boolean {
  const { graph } = facts;
  const computes = ({ op, type }: Term): boolean =>
    op !== 'convert' && op !== 'encode' && (op !== 'select' || type.kind === 'float');
  return (
    term.type.kind === 'float' &&
    !isUsedExactly(facts, term) &&
    carriersOf(graph, term).some((form) => graph.usersOf(form).some(computes))
  );
}
