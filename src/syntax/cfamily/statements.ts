import { Kind } from '../scanner';
import type { Cursor } from './cursor';
import { atStatementEnd, parseDeclaration, type Place } from './declarations';
import { headAt, parsePrefixes, type Head } from './heads';
import { parseExpression, salvage } from './expressions';
import { parseControl } from './control';
import { parseFeatureChain, parseKeywordForm } from './keywordForms';
import { parseBraced } from './lists';
import { missing, skipUntil, unknownSince } from './recovery';
import type { Statement } from './tree';
import { STATEMENT_WORDS } from './words';

export function parseBlock(cursor: Cursor): Statement[] {
  return parseBraced(cursor, () => parseStatement(cursor, 'body'));
}

/** A declaration or an expression, without its `;`. */
export function parseSimple(cursor: Cursor, head: Head, place: Place, owner?: string): Statement[] {
  const declared =
    parseKeywordForm(cursor, head) ??
    (cursor.language === 'wgsl' ? undefined : parseDeclaration(cursor, head, place, owner));
  if (declared) return declared;
  const from = cursor.mark();
  if (cursor.at(';') && from > head.from) return [];
  const expression = parseExpression(cursor);
  if (place === 'header' || cursor.index === from) return [expression];
  const { kind, text } = cursor.token;
  // A macro that we don't know may stand before a statement, or head a block that it runs any number of times.
  if (expression.kind === 'call' || expression.kind === 'name') {
    if (text === '{') {
      const test = unknownSince(cursor, from, [expression]);
      const body = parseBlock(cursor);
      return [{ kind: 'loop', site: cursor.site(from), first: [], test, testsLast: false, step: [], body }];
    }
    if (kind === Kind.Name && expression.kind === 'call') return [expression];
  }
  return [salvage(cursor, from, expression, () => atStatementEnd(cursor))];
}

/** Passes over `namespace a {` and `extern "C" {`. The outline keeps track of them. */
function skipOpener(cursor: Cursor, head: Head): boolean {
  if (cursor.at('namespace') && cursor.language !== 'wgsl' && cursor.peek(2).text !== '=')
    skipUntil(cursor, /^\{$/);
  else if (!cursor.at('{') || !head.specifiers.includes('extern')) return false;
  cursor.take();
  return true;
}

function parseUnnested(cursor: Cursor, place: Place, owner: string | undefined): Statement[] {
  if (cursor.accept(';') || (place === 'file' && cursor.accept('}'))) return [];
  // An explicit instantiation declares nothing new.
  if (place === 'file' && cursor.at('template') && cursor.peek(1).text !== '<') {
    skipUntil(cursor, /^;$/);
    return [];
  }
  const head = headAt(cursor);
  parsePrefixes(cursor, head);
  if (cursor.at('@')) return parseFeatureChain(cursor, () => parseStatement(cursor, place, owner));
  if (place === 'file' && skipOpener(cursor, head)) return [];
  if (cursor.at('{')) {
    const body = parseBlock(cursor);
    return [{ kind: 'block', site: cursor.site(head.from), body }];
  }
  if (cursor.atName()) {
    const control = place === 'member' ? undefined : parseControl(cursor);
    if (control) return control;
    const { text } = cursor.token;
    const next = cursor.peek(1).text;
    if (
      next === ':' &&
      (place === 'member' ? /^(?:public|private|protected)$/.test(text) : place === 'body')
    ) {
      cursor.take();
      cursor.take();
      return place === 'body' ? [{ kind: 'label', site: cursor.site(head.from) }] : [];
    }
    // A macro that we don't know, such as `UNROLL`.
    if (/^(?:for|if|while|do|switch)$/.test(next) && !STATEMENT_WORDS.has(text)) {
      cursor.take();
      return parseStatement(cursor, place, owner);
    }
  }
  const statements = parseSimple(cursor, head, place, owner);
  if (cursor.upcoming.text === ';') cursor.take();
  return statements;
}

/** One statement. A declaration gives a node for each name, and an empty statement gives none. */
export function parseStatement(cursor: Cursor, place: Place, owner?: string): Statement[] {
  cursor.enter();
  return cursor.leave(parseUnnested(cursor, place, owner));
}

/** The body of an `if` or a loop. Its braces make no `block` node. */
export function parseSubstatement(cursor: Cursor): Statement[] {
  if (cursor.at('{')) return parseBlock(cursor);
  return cursor.done || cursor.at('}') ? [missing(cursor)] : parseStatement(cursor, 'body');
}
