import { Kind } from '../scanner';
import { contains } from '../source';
import { Cursor } from './cursor';
import { endsItem, parseExpression, parseListOf, parseUnary, salvage, startsStatement } from './expressions';
import { parseLambda } from './functions';
import { parseName } from './names';
import { missing, skipUntil, unknownSince } from './recovery';
import { parseBlock } from './statements';
import type { Token } from './tokens';
import type { Expression, TypeNode } from './tree';
import { namedTypeOf, parseType } from './types';
import { isCpp, STATEMENT_WORDS } from './words';

// The operands that no operator takes apart: names, literals, brackets and lists.

function parseBracketed(cursor: Cursor, from: number): Expression {
  const opener = cursor.take();
  if (cursor.at('{') && isCpp(cursor.language) && holdsStatements(cursor)) {
    const body = parseBlock(cursor);
    cursor.accept(')');
    return { kind: 'statements', site: cursor.site(from, opener), body };
  }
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

export function parsePrimary(cursor: Cursor, from: number): Expression {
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
