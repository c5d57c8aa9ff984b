import type { Language } from '../language';
import { Cursor, type Surroundings } from './cursor';
import { parseExpression } from './expressions';
import { parseList } from './lists';
import { parseStatement } from './statements';
import type { Token } from './tokens';
import type { Expression, Statement } from './tree';

export function parseTopLevel(tokens: readonly Token[], around: Surroundings): Statement[] {
  if (!tokens.length) return [];
  return parseList(new Cursor(tokens, around), {
    item: (cursor) => parseStatement(cursor, 'file'),
    endsAt: () => false,
  });
}

/** The expression that is all of the remaining tokens. */
function parseRest(cursor: Cursor): Expression | undefined {
  const expression = parseExpression(cursor);
  return cursor.done && !cursor.stumbled ? expression : undefined;
}

/** Undefined unless the tokens, which have no guards, are one expression. */
export function parseWholeExpression(tokens: readonly Token[], language: Language): Expression | undefined {
  if (!tokens.length) return undefined;
  return parseRest(new Cursor(tokens, { language, isType: () => false, isDeclared: () => false }));
}

/** A macro's body, as a `return` if it is an expression and otherwise as its statements. */
export function parseMacroBody(
  tokens: readonly Token[],
  around: Surroundings,
  parameters: readonly string[],
): Statement[] {
  if (!tokens.length) return [];
  const cursor = new Cursor(tokens, around);
  const item = (): Statement[] => {
    const start = cursor.position;
    const block = cursor.at('{') && tokens.some(({ text }) => text === ';');
    const value = cursor.last === 0 && !block ? parseExpression(cursor) : undefined;
    if (value && cursor.accept(';') && value.kind === 'assign') cursor.position = start;
    else if (value && value.kind !== 'unknown' && cursor.done)
      return [{ kind: 'return', site: value.site, value }];
    cursor.position = start;
    return parseStatement(cursor, 'body');
  };
  // A parameter hides a type of the same name, but may itself be given one.
  const hidden = parameters.filter((name) => cursor.isType(name));
  for (const name of hidden) cursor.locals.set(name, false);
  return parseList(cursor, { item, endsAt: () => false });
}
