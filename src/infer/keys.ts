import { variablesOf } from '../program/effects';
import type { Routine, Variable } from '../program/operations';
import type { Term } from '../run/terms';
import type { Span } from '../syntax/language';
import { contains } from '../syntax/source';
import type { Facts } from './facts';

// The keys of a script's maps, sets and tables. The interpreter does not follow these, so they go by their names.

/** A number that a collection is filled or asked with. */
export interface KeyUse {
  /** As it is written: `names`, `this.byId`. */
  readonly collection: string;
  readonly key: Term;
}

const KEYED_CALL = /^([\w$#.]+?)[?!]?\.(?:get|set|has|add|delete)\(\s*$/;
const INDEXED = /([\w$#.]+)\[\s*$/;
const NUMERIC_KEY = /[{,]\s*(\d\w*)\s*:/g;
const LONGEST_PREFIX = 120;

export function keyUseOf({ op, label, site, args: [key] }: Term): KeyUse | undefined {
  if (op !== 'use' || site.file.language !== 'script') return undefined;
  const { start } = key.site.brackets ?? key.site;
  if (key.site.file !== site.file) return undefined;
  const { text } = site.file;
  const [, collection] =
    (label!.how === 'passed' && contains(site, key.site) && KEYED_CALL.exec(text.slice(site.start, start))) ||
    (label!.how === 'index' && INDEXED.exec(text.slice(Math.max(start - LONGEST_PREFIX, 0), start))) ||
    [];
  return collection ? { collection, key } : undefined;
}

/** The name by which other routines mention a collection. */
export function lastName(collection: string): string {
  return /[\w$]*$/.exec(collection)![0];
}

/** The variable that a collection's name begins with. `this` has none that routines share. */
export function rootOf(routine: Routine, collection: string): Variable | undefined {
  const [root] = collection.split('.');
  const { used, changed } = variablesOf(routine);
  return root === 'this' ? undefined : [...used, ...changed].find(({ name }) => name === root);
}

/** From an opening bracket to the one that closes it. */
function bracketsFrom(text: string, start: number): Span {
  let end = start;
  for (let depth = 0; end < text.length; end++) {
    depth += Number('([{'.includes(text[end])) - Number(')]}'.includes(text[end]));
    if (!depth) break;
  }
  return { start, end };
}

/** The constant keys that a routine gives a collection as it makes it. */
export function initialKeys({ trace }: Facts, collection: string): number[] {
  const { file, start, end } = trace.routine!.site;
  const name = lastName(collection).replaceAll('$', '\\$');
  const made = new RegExp(
    `(?<![\\w$])${name}\\b[^=;(){}]*=\\s*(?:new\\s+(Map|Set)\\b[^(]*(?=\\()|(?=\\{))`,
  ).exec(file.text.slice(start, end));
  if (!made) return [];
  const span = bracketsFrom(file.text, start + made.index + made[0].length);
  // A member that holds no number leaves no term.
  if (!made[1])
    return [...file.text.slice(span.start, span.end).matchAll(NUMERIC_KEY)].map(([, key]) => Number(key));
  return trace.terms.flatMap(({ label, site, value }) => {
    if (label?.how !== 'part' || !contains(span, site)) return [];
    return made[1] === 'Set' || label.slot?.index === 0 ? Number(value) : [];
  });
}
