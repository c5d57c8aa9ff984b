import { Kind } from '../scanner';
import { contains } from '../source';
import { Cursor } from './cursor';
import { parseLambda } from './functions';
import { parseName } from './names';
import { missing, skipUntil, unknownSince } from './recovery';
import { placeIn, sharedOrigin } from './sites';
import type { Token } from './tokens';
import type { Expression, ListItem, TypeNode } from './tree';
import { namedTypeOf, parseCastType, parseType } from './types';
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

function endsItem(cursor: Cursor): boolean {
  const { kind, text, newline } = cursor.token;
  return (
    kind === Kind.End || /^[,;)\]}]$/.test(text) || (newline && (text === '{' || startsStatement(cursor)))
  );
}

function startsStatement(cursor: Cursor): boolean {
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

function parseItem(cursor: Cursor): Expression {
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

function parseListItem(cursor: Cursor): ListItem {
  if (!cursor.at('.') || !/^[={]$/.test(cursor.peek(2).text)) return { value: parseItem(cursor) };
  cursor.take();
  const name = cursor.take().text;
  cursor.accept('=');
  return { name, value: parseItem(cursor) };
}

/** From `{` or `(`. A type, if there is one, began at `from`. */
export function parseListOf(cursor: Cursor, from: number, type?: TypeNode): Expression {
  const opener = cursor.token;
  const items = parseItems(cursor, opener.text === '{' ? '}' : ')', parseListItem);
  return { kind: 'list', site: cursor.site(from, opener), type, items };
}

function parseBracketed(cursor: Cursor, from: number): Expression {
  const opener = cursor.take();
  const node = salvage(cursor, cursor.mark(), parseExpression(cursor), () => endsItem(cursor));
  if (!cursor.accept(')')) return node;
  const { file, start, end, expansion } = cursor.site(from, opener);
  const { site } = node;
  const together = site.file === file && site.expansion === expansion && contains({ start, end }, site);
  return together ? { ...node, site: { ...site, brackets: { start, end } } } : node;
}

function parseOptions(cursor: Cursor, { use, alternatives }: NonNullable<Token['options']>): Expression {
  const options = alternatives.map(({ conditions, tokens }) => {
    const inner = new Cursor(tokens, cursor.around, cursor.assumed, cursor.locals);
    inner.depth = cursor.depth;
    const value = salvage(inner, 0, parseExpression(inner), () => inner.done);
    return { conditions, value: value.kind === 'macro' && value.name === use.name ? value.value : value };
  });
  return { kind: 'macro', ...use, value: { kind: 'options', site: use.site, options } };
}

function parseSizeof(cursor: Cursor, from: number): Expression {
  const keyword = cursor.take();
  const start = cursor.position;
  let operand: TypeNode | Expression | undefined = cursor.accept('(') ? parseType(cursor) : undefined;
  // `sizeof(a[0])` reads as a type too.
  const indexed = operand?.kind === 'arrayType' && !cursor.isType(cursor.tokenAt(from + 2).text);
  if (!operand || indexed || !cursor.accept(')')) {
    cursor.position = start;
    operand = parseUnary(cursor);
  }
  return { kind: 'sizeof', site: cursor.site(from, keyword, keyword), operand };
}

function parseWord(cursor: Cursor, from: number): Expression {
  const { text } = cursor.token;
  if (startsStatement(cursor) && (from > 0 || STATEMENT_WORDS.has(text))) return missing(cursor);
  if (text === 'sizeof') return parseSizeof(cursor, from);
  if (cursor.language === 'cpp' && /^(?:new|delete|throw|co_await)$/.test(text)) {
    cursor.take();
    if (cursor.at('[')) cursor.skipBrackets();
    const parts = [parseUnary(cursor)];
    skipUntil(cursor, /^[,)\]:]$/);
    return unknownSince(cursor, from, parts);
  }
  if (text === 'decltype' && parseType(cursor)) return unknownSince(cursor, from, []);
  if (text === 'typename') cursor.take();
  const name = parseName(cursor, false);
  if (cursor.at('{') && isCpp(cursor.language)) {
    const certain = !cursor.token.newline || cursor.isType(name.name);
    if (certain && !holdsStatements(cursor)) return parseListOf(cursor, from, namedTypeOf(name));
  }
  if (!cursor.at('[') || cursor.language !== 'glsl') return name;
  if (!cursor.isType(name.name) && cursor.tokenAt(cursor.afterBrackets(cursor.index, 16)).text !== '(')
    return name;
  const start = cursor.position;
  cursor.position = { ...start, index: from };
  const type = parseType(cursor);
  if (cursor.at('(')) return parseListOf(cursor, from, type);
  cursor.position = start;
  return name;
}

/** Whether the braces that open here are a block, as after a macro that we don't know. */
function holdsStatements(cursor: Cursor): boolean {
  const end = cursor.afterBrackets(cursor.index, 200);
  return cursor.tokenAt(end - 2).text === ';';
}

const ENCODING = /^(?:[LuU]|u8)$/;

function parsePrimary(cursor: Cursor, from: number): Expression {
  const { token } = cursor;
  const { kind, text, options } = token;
  // The `L` of a wide string is left out.
  if (ENCODING.test(text) && /^["']/.test(cursor.peek(1).text) && !cursor.peek(1).spaced) {
    cursor.take();
    return parsePrimary(cursor, from);
  }
  if (kind === Kind.Name || text === '::') return parseWord(cursor, from);
  if (kind === Kind.Punctuation || kind === Kind.End) {
    if (text === '(') return parseBracketed(cursor, from);
    if (text === '{' && cursor.language !== 'wgsl') return parseListOf(cursor, from);
    return text === '[' && isCpp(cursor.language) ? parseLambda(cursor) : missing(cursor);
  }
  cursor.take();
  if (options) return parseOptions(cursor, options);
  if (kind === Kind.Number) return { kind: 'number', site: cursor.site(from), text };
  // Strings that stand side by side are one, and any may have a prefix or a suffix.
  for (
    let next;
    (next = cursor.upcoming).text[0] === '"' ||
    ENCODING.test(next.text) ||
    (next.kind === Kind.Name && !next.spaced);
  )
    cursor.take();
  return { kind: text[0] === "'" ? 'character' : 'string', site: cursor.site(from), text };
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
