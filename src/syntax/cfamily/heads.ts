import { Kind } from '../scanner';
import { parseAttributes } from './attributes';
import type { Cursor } from './cursor';
import { parseArguments } from './expressions';
import { parseName, parseTemplateParameters } from './names';
import { parseRecord } from './records';
import { unknownSince } from './recovery';
import type { Attribute, Expression, Statement, TemplateParameter, TypeNode } from './tree';
import { atSpecifier, isSurelyType, parseBaseType, parseDimensions } from './types';
import { RECORD_WORDS, STATEMENT_WORDS } from './words';

/** What comes before the first declarator. */
export interface Head {
  readonly from: number;
  readonly specifiers: string[];
  readonly attributes: Attribute[];
  template?: readonly TemplateParameter[];
  constraint?: Expression;
  type?: TypeNode;
}

export function headAt(cursor: Cursor): Head {
  return { from: cursor.mark(), specifiers: [], attributes: [] };
}

/** Attributes, `template <…>` and specifiers, in any order. */
export function parsePrefixes(cursor: Cursor, head: Head): void {
  for (;;) {
    const { text } = cursor.token;
    if (parseAttributes(cursor, head.attributes, !head.type)) continue;
    if (
      (text === 'template' && cursor.language !== 'glsl' && cursor.language !== 'wgsl') ||
      text === '__generic'
    ) {
      cursor.take();
      head.template = parseTemplateParameters(cursor);
    } else if (text === 'requires' && head.template) head.constraint = parseConstraint(cursor);
    else if (text === 'extern' && cursor.peek(1).kind === Kind.String) {
      head.specifiers.push(cursor.take().text);
      cursor.take();
    } else if (text === 'typedef' || atSpecifier(cursor)) head.specifiers.push(cursor.take().text);
    else return;
  }
}

/** Whether the word here is followed by more of a declaration, so that it is not the declared name. */
function continuesType(cursor: Cursor): boolean {
  if (!cursor.atName() || cursor.at('operator') || STATEMENT_WORDS.has(cursor.token.text)) return false;
  const start = cursor.position;
  parseBaseType(cursor, false);
  const { kind, text } = cursor.token;
  const more =
    (kind === Kind.Name && !STATEMENT_WORDS.has(text) && !/^(?:__attribute__|alignas)$/.test(text)) ||
    /^(?:\*|&&?)$/.test(text);
  cursor.position = start;
  return more;
}

/** Reads the type. Of several words, the others are macros that we don't know, and are kept as specifiers. */
export function parseHeadType(cursor: Cursor, head: Head, declared: Statement[]): void {
  for (let count = 0; count < 8; count++) {
    const record = RECORD_WORDS.has(cursor.token.text) ? parseRecord(cursor, head) : undefined;
    const earlier = head.type;
    const known = earlier && isSurelyType(cursor, earlier);
    if (record) {
      declared.push(record);
      head.type = { kind: 'inlineType', site: record.site, declaration: record };
      return;
    }
    // On a line of its own, a second type starts a new statement.
    if (earlier && (!continuesType(cursor) || (known && cursor.peek(1).newline))) break;
    const type = parseBaseType(cursor, false);
    if (!type) break;
    const keeps = known && !isSurelyType(cursor, type);
    const extra = keeps ? type : earlier;
    if (extra?.kind === 'namedType') head.specifiers.push(extra.name.name);
    if (!keeps) head.type = type;
    parsePrefixes(cursor, head);
  }
  if (head.type?.kind === 'namedType' && head.specifiers.some((word) => /^const(?:ant|expr)?$/.test(word)))
    head.type = { ...head.type, constant: true };
  if (
    head.type &&
    cursor.at('[') &&
    cursor.tokenAt(cursor.afterBrackets(cursor.index, 16)).kind === Kind.Name
  )
    head.type = parseDimensions(cursor, head.from, head.type);
}

/** From `requires`. A clause of several parts is not read. */
export function parseConstraint(cursor: Cursor): Expression {
  const from = cursor.mark();
  const parts: Expression[] = [];
  do {
    cursor.take();
    const start = cursor.mark();
    if (cursor.accept('requires')) {
      if (cursor.at('(')) cursor.skipBrackets();
      cursor.skipBrackets();
      parts.push(unknownSince(cursor, start, []));
    } else parts.push(...(cursor.at('(') ? parseArguments(cursor) : [parseName(cursor, true)]));
  } while (cursor.at('&&') || cursor.at('||'));
  return parts.length === 1 ? parts[0] : unknownSince(cursor, from, []);
}
