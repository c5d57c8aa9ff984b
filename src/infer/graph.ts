import { outermostFrame, type Term } from '../run/terms';
import type { Trace } from '../run/trace';
import type { Site } from '../syntax/source';
import { boundsFinder } from './bounds';

const NONE: readonly Term[] = [];

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return [...groups.values()];
}

/** A trace, with the uses of each term at hand. Copies are seen through. */
export class Graph {
  readonly boundsOf = boundsFinder();
  /** The terms that compute something, in order. */
  readonly operations: Term[] = [];
  private readonly users = new Map<Term, Term[]>();
  private readonly copies = new Map<Term, Term[]>();

  constructor(readonly trace: Trace) {
    for (const term of trace.terms) {
      if (term.plain !== term) addTo(this.copies, term.plain, term);
      else if (term.args.length) {
        this.operations.push(term);
        for (const { plain } of term.args)
          if (this.users.get(plain)?.at(-1) !== term) addTo(this.users, plain, term);
      }
    }
  }

  /** The operations that take a value as an operand. */
  usersOf({ plain }: Term): readonly Term[] {
    return this.users.get(plain) ?? NONE;
  }

  /** The copies and uses of a value, whose labels say what it is called and where it goes. */
  labelsOn({ plain }: Term): readonly Term[] {
    return this.copies.get(plain) ?? NONE;
  }
}

/** It is written in the traced routine itself, and not in a function or macro that the routine uses. */
export function isOwn({ frame, site }: Term): boolean {
  return !frame && !site.expansion;
}

/** Where the traced routine's own text leads to a term: at the term itself, a call, or a macro's use. */
export function ownSite({ frame, site }: Term): Site {
  const outer = frame ? outermostFrame(frame).site : site;
  return outer.expansion ?? outer;
}

/** The start of the call or macro use that a term is inside, if it is not the routine's own. */
export function callOf(term: Term): number | undefined {
  return isOwn(term) ? undefined : ownSite(term).start;
}

/** A term and what it is a copy of, the latest first. */
export function copyChain(term: Term): Term[] {
  const chain = [term];
  for (let each = term; each !== each.plain; chain.push(each)) each = each.args[0];
  return chain;
}

/** Stops the search for what a value is made from. */
const MOST_ANCESTORS = 200;

/** The operations and inputs that a value is computed from, itself first and then the nearest. */
export function ancestorsOf(term: Term): Term[] {
  const found = new Set([term.plain]);
  for (const { args } of found)
    for (const { plain } of found.size < MOST_ANCESTORS ? args : NONE) found.add(plain);
  return [...found];
}
