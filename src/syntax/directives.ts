import type { Cursor } from './cursor';
import { parseAssignment } from './expressions';
import { Kind } from './scanner';
import { parseStatements } from './statements';
import type { Declarator, Statement } from './tree';

function parseDefine(cursor: Cursor): Statement | undefined {
  const { start } = cursor.take();
  if (!cursor.atKind(Kind.Name)) return undefined;
  const name = cursor.name();
  const parameters: Declarator[] = [];
  const takesArguments = cursor.at('(') && cursor.token.start === name.end;
  while (takesArguments && !cursor.done && !cursor.accept(')')) {
    if (cursor.atKind(Kind.Name)) parameters.push({ ...cursor.token, name: cursor.name(), binding: 'macro' });
    else cursor.take();
  }
  const bodyIndex = cursor.index;
  const value = parseAssignment(cursor);
  cursor.accept(';');
  let body: Statement[] = [{ kind: 'return', start: value.start, end: value.end, value }];
  if (!cursor.done) {
    cursor.moveTo(bodyIndex);
    body = parseStatements(cursor);
  } else if (!takesArguments) {
    const declarator: Declarator = { start: name.start, end: value.end, name, value, binding: 'macro' };
    return { kind: 'declare', start, end: cursor.end, declarators: [declarator] };
  }
  return { kind: 'function', start, end: cursor.end, name, parameters, body, macro: true, assigned: [] };
}

/** From `#if`, `#elif` or `#else` to the `#endif`, or to the end of the block if that comes first. */
function parseConditional(cursor: Cursor): Statement[] {
  const { start, text } = cursor.token;
  const exhaustive = text === '#else' && cursor.peek(1).kind === Kind.DirectiveEnd;
  cursor.enter();
  cursor.skipDirective();
  const whenTrue = parseStatements(cursor, () => /^#(?:el|endif)/.test(cursor.token.text));
  const hasElse = cursor.token.text.startsWith('#el');
  const whenFalse = hasElse ? parseConditional(cursor) : [];
  if (!hasElse && cursor.at('#endif')) cursor.skipDirective();
  return cursor.leave(
    exhaustive ? [...whenTrue, ...whenFalse] : [{ kind: 'if', start, end: cursor.end, whenTrue, whenFalse }],
  );
}

export function parseDirective(cursor: Cursor): Statement | undefined {
  if (/^#(?:if|el)/.test(cursor.token.text) && !cursor.at('#else')) return parseConditional(cursor)[0];
  const statement = cursor.at('#define') ? parseDefine(cursor) : undefined;
  cursor.skipDirective();
  return statement;
}
