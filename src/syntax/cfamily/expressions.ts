import { Kind } from '../scanner';
import type { Cursor } from './cursor';
import { grouped, parseListItem } from './designators';
import { parseName } from './names';
import { parsePrimary } from './primaries';
import { missing, unknownSince } from './recovery';
import { placeIn, sharedOrigin } from './sites';
import type { Token } from './tokens';
import type { Expression, TypeNode } from './tree';
import { parseCastType } from './types';
import { ASSIGNMENTS, isCpp, OPERATOR_WORDS, PRECEDENCE, PREFIXES, STATEMENT_WORDS } from './words';

/** Wraps an expression that was just read in a node for each macro that expands to exactly it. */
function finish(cursor: Cursor, from: number, node: Expression): Expression {
  const first = cursor.tokenAt(from);
  if (!first.origin.parent || from > cursor.last) return node;
  const neighbours = [cursor.tokens[from - 1], cursor.tokens[cursor.last + 1]].filter(Boolean);
  for (let at = sharedOrigin(first.origin, cursor.previous.origin); at.parent; at = at.parent) {
    if (neighbours.some((token) => placeIn(token, at))) break;
    if (at.macro) node = { kind: 'macro', ...at.macro, value: node };
  }
  return node;
}

function withoutMacros(node: Expression): Expression {
  while (node.kind === 'macro') node = node.value;
  return node;
}

function operatorOf(cursor: Cursor): string {
  const { kind, text } = cursor.token;
  return (kind === Kind.Name && isCpp(cursor.language) && OPERATOR_WORDS.get(text)) || text;
}

export function endsItem(cursor: Cursor): boolean {
  const { kind, text, newline } = cursor.token;
  return (
    kind === Kind.End || /^[,;)\]}]$/.test(text) || (newline && (text === '{' || startsStatement(cursor)))
  );
}

export function startsStatement(cursor: Cursor): boolean {
  const { kind, text } = cursor.token;
  if (kind !== Kind.Name) return false;
  if (STATEMENT_WORDS.has(text)) return true;
  return (
    cursor.token.newline &&
    (cursor.isType(text) || /^(?:let|var|const|fn)$/.test(text)) &&
    cursor.peek(1).kind === Kind.Name
  );
}

/** Makes one unknown node of `first` and of whatever else stands before `stops` holds. */
export function salvage(cursor: Cursor, from: number, first: Expression, stops: () => boolean): Expression {
  if (stops()) return first;
  const parts = [first];
  while (!stops()) {
    const before = cursor.mark();
    const part = parseAssignment(cursor);
    if (cursor.index === before) cursor.take();
    else parts.push(part);
  }
  return unknownSince(cursor, from, parts);
}

export function parseItem(cursor: Cursor): Expression {
  const from = cursor.mark();
  return salvage(cursor, from, parseAssignment(cursor), () => endsItem(cursor));
}

/** From an opening bracket to its `closer`, which may not be typed yet. */
function parseItems<T>(cursor: Cursor, closer: string, item: (cursor: Cursor) => T): T[] {
  const items: T[] = [];
  cursor.take();
  while (!cursor.at(closer)) {
    items.push(item(cursor));
    if (!cursor.accept(',')) break;
  }
  cursor.accept(closer);
  return items;
}

export function parseArguments(cursor: Cursor): Expression[] {
  return parseItems(cursor, ')', parseItem);
}

/** From `{` or `(`. A type, if there is one, began at `from`. */
export function parseListOf(cursor: Cursor, from: number, type?: TypeNode): Expression {
  const opener = cursor.token;
  const read = parseItems(cursor, opener.text === '{' ? '}' : ')', parseListItem);
  const site = cursor.site(from, opener);
  const items = grouped(read, site);
  return items
    ? { kind: 'list', site, type, items }
    : unknownSince(
        cursor,
        from,
        read.map(({ value }) => value),
      );
}

function parsePostfix(cursor: Cursor): Expression {
  const from = cursor.mark();
  const { depth } = cursor;
  let named: Token | undefined;
  let node = parsePrimary(cursor, from);
  if (cursor.index === from) return node;
  for (; ; cursor.enter()) {
    if (node.kind === 'name') named = lastWordOf(cursor, from, node.name);
    node = finish(cursor, from, node);
    const { token } = cursor;
    if (token.kind !== Kind.Punctuation) break;
    if (token.text === '(') {
      const args = parseArguments(cursor);
      const bare = withoutMacros(node);
      node = {
        kind: 'call',
        site: cursor.site(from, token, named),
        callee: bare.kind === 'name' ? bare : node,
        args,
      };
      named = undefined;
    } else if (token.text === '.' || token.text === '->') {
      cursor.take();
      if (cursor.at('template')) cursor.take();
      named = cursor.token;
      if (cursor.atName() && !startsStatement(cursor)) {
        const member = parseName(cursor, false);
        node = {
          kind: 'member',
          site: cursor.site(from, token, named),
          object: node,
          member,
          arrow: token.text === '->',
        };
      } else node = unknownSince(cursor, from, [node]);
    } else if (token.text === '[' && cursor.peek(1).text !== '[') {
      const items = parseItems(cursor, ']', parseItem);
      if (items.length === 1)
        node = { kind: 'index', site: cursor.site(from, token), object: node, index: items[0] };
      else node = unknownSince(cursor, from, [node, ...items]);
    } else if (token.text === '++' || token.text === '--') {
      if (token.newline && cursor.peek(1).kind === Kind.Name) break;
      cursor.take();
      node = { kind: 'postfix', site: cursor.site(from, token, token), operator: token.text, operand: node };
    } else break;
  }
  cursor.depth = depth;
  return node;
}

/** The token that spells a name, after its qualifiers. */
function lastWordOf(cursor: Cursor, from: number, name: string): Token | undefined {
  if (from === cursor.last) return cursor.previous;
  return cursor.tokens.slice(from, cursor.last + 1).find(({ text }) => text === name);
}

export function parseUnary(cursor: Cursor): Expression {
  cursor.enter();
  if (cursor.language === 'slang') cursor.accept('no_diff');
  const from = cursor.mark();
  const { token } = cursor;
  const operator = operatorOf(cursor);
  if (PREFIXES.has(operator)) {
    cursor.take();
    const operand = parseUnary(cursor);
    return cursor.leave(
      finish(cursor, from, { kind: 'prefix', site: cursor.site(from, token, token), operator, operand }),
    );
  }
  const type = operator === '(' ? parseCastType(cursor) : undefined;
  if (!type) return cursor.leave(parsePostfix(cursor));
  const operand = parseUnary(cursor);
  return cursor.leave(finish(cursor, from, { kind: 'cast', site: cursor.site(from, token), type, operand }));
}

/** In a template's arguments, `>` is no operator. */
export function parseBinary(cursor: Cursor, loosest: number, inTemplate: boolean = false): Expression {
  const from = cursor.mark();
  let left = parseUnary(cursor);
  for (;;) {
    const operator = operatorOf(cursor);
    const binding = PRECEDENCE.get(operator) ?? 0;
    if (binding < loosest || (inTemplate && operator[0] === '>')) return left;
    const token = cursor.take();
    cursor.enter();
    const right = cursor.leave(parseBinary(cursor, binding + 1, inTemplate));
    left = finish(cursor, from, {
      kind: 'binary',
      site: cursor.site(from, token, token),
      operator,
      left,
      right,
    });
  }
}

export function parseAssignment(cursor: Cursor, inTemplate: boolean = false): Expression {
  const from = cursor.mark();
  const left = parseBinary(cursor, 1, inTemplate);
  const { token } = cursor;
  if (token.text !== '?' && (inTemplate || !ASSIGNMENTS.has(token.text))) return left;
  cursor.take();
  cursor.enter();
  let node: Expression;
  if (token.text === '?') {
    const whenTrue = parseExpression(cursor);
    const whenFalse = cursor.accept(':') ? parseAssignment(cursor, inTemplate) : missing(cursor);
    node = { kind: 'conditional', site: cursor.site(from, token, token), test: left, whenTrue, whenFalse };
  } else {
    const right = parseAssignment(cursor);
    node = { kind: 'assign', site: cursor.site(from, token, token), operator: token.text, left, right };
  }
  return cursor.leave(finish(cursor, from, node));
}

export function parseExpression(cursor: Cursor): Expression {
  const from = cursor.mark();
  let left = parseAssignment(cursor);
  while (cursor.at(',')) {
    const token = cursor.take();
    const right = parseAssignment(cursor);
    left = finish(cursor, from, {
      kind: 'binary',
      site: cursor.site(from, token, token),
      operator: ',',
      left,
      right,
    });
  }
  return left;
}
