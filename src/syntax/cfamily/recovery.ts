import { Kind } from '../scanner';
import { nameOf, type Cursor } from './cursor';
import type { Token } from './tokens';
import type { Expression, Name, UnknownNode } from './tree';

export function collectNames(tokens: readonly Token[], names: Name[]): Name[] {
  for (const token of tokens) {
    if (token.kind === Kind.Name) names.push(nameOf(token));
    for (const each of token.options?.alternatives ?? []) collectNames(each.tokens, names);
  }
  return names;
}

/** An unknown node for all that was taken from index `from` on. */
export function unknownSince(cursor: Cursor, from: number, parts: readonly Expression[]): UnknownNode {
  cursor.stumbled = true;
  const names = collectNames(cursor.tokens.slice(from, cursor.last + 1), []);
  return { kind: 'unknown', site: cursor.site(from), parts, names };
}

/** Stands for an expression that has not been typed yet. */
export function missing(cursor: Cursor): UnknownNode {
  return unknownSince(cursor, cursor.last + 1, []);
}

/** Passes over tokens, and whole brackets, up to one that `stop` matches or that ends a statement. */
export function skipUntil(cursor: Cursor, stop: RegExp): void {
  while (!cursor.done && !stop.test(cursor.token.text) && !cursor.at(';') && !cursor.at('}')) {
    if (/^[([{]$/.test(cursor.token.text)) cursor.skipBrackets();
    else cursor.take();
  }
}
