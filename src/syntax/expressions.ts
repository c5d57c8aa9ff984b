import type { Cursor } from './cursor';
import { parseCast, parseParameters } from './declarations';
import { parseArrow, parseMember, parseScriptFunction, skipScriptType } from './scriptForms';
import { Kind } from './scanner';
import { parseBlock } from './statements';
import { joinLines, parseString } from './strings';
import { precedence, type Expression, type ListNode, type NameNode } from './tree';

const NO_WORDS: readonly string[] = [];

function unknown(cursor: Cursor, start: number, parts: Expression[]): Expression {
  return { kind: 'unknown', start, end: Math.max(start, cursor.end), parts };
}

/** Items up to `closer`. Anything odd among them makes that item unknown, and the rest go on. */
function parseItems(cursor: Cursor, closer: string, parseItem: () => Expression): Expression[] {
  const items: Expression[] = [];
  for (let separated = true; !cursor.accept(closer) && !cursor.done; separated = cursor.accept(',')) {
    if (cursor.at(';') || cursor.at('}') || cursor.at(')') || cursor.at(']')) break;
    if (cursor.atKind(Kind.Directive)) {
      cursor.skipDirective();
      if (!separated) continue;
      while (cursor.atKind(Kind.Directive)) cursor.skipDirective();
      if (cursor.at(closer)) continue;
    }
    const before = cursor.index;
    const item = parseItem();
    if (cursor.index === before && !cursor.at(',')) cursor.take();
    const previous = separated ? undefined : items.pop();
    if (previous?.kind === 'unknown')
      items.push({ ...previous, end: item.end, parts: [...previous.parts.slice(-50), item] });
    else items.push(previous ? unknown(cursor, previous.start, [previous, item]) : item);
  }
  return items;
}

export function parseArguments(cursor: Cursor, closer: string): Expression[] {
  return parseItems(cursor, closer, () => parseAssignment(cursor));
}

function parseBraces(cursor: Cursor): ListNode {
  const { start } = cursor.take();
  const keys: string[] = [];
  const items = parseItems(cursor, '}', () => {
    if (cursor.script) {
      const { key, value } = parseMember(cursor);
      keys.push(key.name);
      return value ?? key;
    }
    if (cursor.at('.') && cursor.peek(2).text === '=') {
      keys.push(cursor.peek(1).text);
      cursor.moveTo(cursor.index + 3);
    }
    return parseAssignment(cursor);
  });
  const keyed = keys.length === items.length && (cursor.script || keys.length > 0);
  return { kind: 'list', start, end: cursor.end, items, keys: keyed ? keys : undefined };
}

function parseName(cursor: Cursor): Expression {
  if (cursor.script) {
    if (cursor.at('async') && !cursor.peek(1).newline && /^[\w(]/.test(cursor.peek(1).text)) cursor.take();
    const special = parseScriptFunction(cursor) ?? parseArrow(cursor);
    if (special) return special;
    if (!cursor.atKind(Kind.Name)) return parsePrimary(cursor);
  }
  let name: NameNode = cursor.name();
  while (cursor.at('::') && cursor.peek(1).kind === Kind.Name) {
    cursor.take();
    name = { ...cursor.name(), qualifier: name.name };
  }
  return name;
}

function parsePrimary(cursor: Cursor): Expression {
  const { kind, text, start, end } = cursor.token;
  if (kind === Kind.Name) return parseName(cursor);
  if (kind === Kind.Number) {
    cursor.take();
    return { kind: 'number', start, end, text };
  }
  if ((kind === Kind.String || kind === Kind.StringOpen) && text !== '"}') return parseString(cursor);
  if (text === '(') {
    const special = cursor.script ? parseArrow(cursor) : cursor.wgsl ? undefined : parseCast(cursor);
    if (special) return special;
    cursor.take();
    const parts = parseArguments(cursor, ')');
    return parts.length === 1
      ? { kind: 'group', start, end: cursor.end, inner: parts[0] }
      : unknown(cursor, start, parts);
  }
  if (text === '{' && !cursor.wgsl) return parseBraces(cursor);
  if (text === '[') {
    cursor.take();
    const items = parseArguments(cursor, ']');
    if (cursor.script) return joinLines(cursor, items) ?? { kind: 'list', start, end: cursor.end, items };
    return parseLambda(cursor, start);
  }
  return unknown(cursor, start, []);
}

/** A C++ lambda, after its captures. */
function parseLambda(cursor: Cursor, start: number): Expression {
  const parameters = cursor.at('(') ? parseParameters(cursor) : [];
  if (cursor.accept('->')) while (cursor.atKind(Kind.Name) || cursor.at('::')) cursor.take();
  if (!cursor.at('{')) return unknown(cursor, start, []);
  const firstAssigned = cursor.assigned.length;
  const { body } = parseBlock(cursor);
  return {
    kind: 'function',
    start,
    end: cursor.end,
    parameters,
    body,
    assigned: cursor.assigned.slice(firstAssigned),
  };
}

function parsePostfix(cursor: Cursor): Expression {
  const start = cursor.token.start;
  let node = parsePrimary(cursor);
  for (let typeArguments = NO_WORDS; ;) {
    const { text, kind, newline } = cursor.token;
    if (kind !== Kind.Punctuation) {
      if (text !== '"`' || node.kind === 'string') return node;
      node = unknown(cursor, start, [node, parseString(cursor)]);
    } else if (text === '(') {
      cursor.take();
      const args = parseArguments(cursor, ')');
      node = { kind: 'call', start, end: cursor.end, callee: node, typeArguments, args };
      typeArguments = NO_WORDS;
    } else if (text === '.' || text === '->' || text === '?.' || text === '::') {
      cursor.take();
      if (!cursor.atKind(Kind.Name)) continue;
      const member = cursor.name();
      node = { kind: 'member', start, end: cursor.end, object: node, member };
    } else if (text === '[') {
      cursor.take();
      const index = parseArguments(cursor, ']').at(0);
      node = { kind: 'index', start, end: cursor.end, object: node, index };
    } else if ((text === '++' || text === '--') && !newline) {
      cursor.take();
      cursor.noteAssigned(node);
      node = { kind: 'unary', start, end: cursor.end, operator: text, operand: node };
    } else if (text === '!' && cursor.script && !newline) cursor.take();
    else if (text === '<' && (node.kind === 'name' || node.kind === 'member')) {
      const after = cursor.afterTypeArguments(cursor.index);
      if (!after || !/^(?:\(|::)$/.test(cursor.tokens[after].text)) return node;
      typeArguments = cursor.takeWords(after);
    } else if (
      text === '{' &&
      node.kind === 'name' &&
      !cursor.script &&
      !cursor.wgsl &&
      node.end === cursor.token.start &&
      !/^[gs]et$/.test(node.name)
    ) {
      const { items } = parseBraces(cursor);
      node = { kind: 'call', start, end: cursor.end, callee: node, typeArguments, args: items };
    } else return node;
  }
}

const PREFIX = /^(?:[-+~!*&]|\+\+|--|\.\.\.|::)$/;
const PREFIX_WORD = /^(?:new|typeof|await|void|delete|yield)$/;

export function parseUnary(cursor: Cursor): Expression {
  cursor.enter();
  const { kind, text, start } = cursor.token;
  const prefix =
    kind === Kind.Punctuation ? text !== '(' && PREFIX.test(text) : cursor.script && PREFIX_WORD.test(text);
  if (!prefix) return cursor.leave(parsePostfix(cursor));
  cursor.take();
  const operand = parseUnary(cursor);
  if (text === 'new' || text === '::') return cursor.leave(operand);
  if (text === '++' || text === '--' || text === '&') cursor.noteAssigned(operand);
  return cursor.leave({ kind: 'unary', start, end: cursor.end, operator: text, operand });
}

export function parseBinary(cursor: Cursor, loosest: number): Expression {
  let left = parseUnary(cursor);
  for (;;) {
    const operatorAt = cursor.token;
    const operator = operatorAt.text;
    if (operatorAt.kind === Kind.Name && cursor.script && !operatorAt.newline) {
      if (operator === 'as' || operator === 'satisfies') {
        cursor.take();
        skipScriptType(cursor);
        continue;
      }
      if (operator !== 'in' && operator !== 'instanceof') return left;
    } else if (operatorAt.kind !== Kind.Punctuation) return left;
    const binding = operatorAt.kind === Kind.Name ? precedence('<') : precedence(operator);
    if (binding < loosest) return left;
    cursor.take();
    cursor.enter();
    const right = cursor.leave(parseBinary(cursor, operator === '**' ? binding : binding + 1));
    left = {
      kind: 'binary',
      start: left.start,
      end: Math.max(right.end, cursor.end),
      operator,
      operatorAt,
      left,
      right,
    };
  }
}

export function parseAssignment(cursor: Cursor): Expression {
  const left = parseBinary(cursor, 1);
  const operatorAt = cursor.token;
  const { kind, text } = operatorAt;
  if (kind !== Kind.Punctuation || (text !== '?' && !text.endsWith('='))) return left;
  cursor.take();
  cursor.enter();
  const right = parseAssignment(cursor);
  if (text === '?') {
    const whenFalse = cursor.accept(':') ? parseAssignment(cursor) : unknown(cursor, cursor.end, []);
    return cursor.leave({
      kind: 'conditional',
      start: left.start,
      end: cursor.end,
      test: left,
      whenTrue: right,
      whenFalse,
    });
  }
  cursor.noteAssigned(left);
  return cursor.leave({
    kind: 'assign',
    start: left.start,
    end: cursor.end,
    operator: text.slice(0, -1),
    operatorAt,
    left,
    right,
  });
}
