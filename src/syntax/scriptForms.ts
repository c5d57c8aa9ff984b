import type { Cursor } from './cursor';
import { parseAssignment } from './expressions';
import { Kind } from './scanner';
import { parseBlock } from './statements';
import type {
  Declarator,
  DeclareNode,
  Expression,
  FunctionNode,
  NameNode,
  Statement,
  TypeName,
} from './tree';

/** How far to look for the `=>` after a parameter list. */
const LONGEST_PARAMETERS = 300;
const MODIFIER = /^(?:static|async|get|set|public|private|protected|readonly|override|abstract|declare|\*)$/;

function skipAngles(cursor: Cursor): void {
  let depth = 0;
  do {
    const text = cursor.token.text;
    if (/^[([{]$/.test(text)) cursor.skipBrackets();
    else depth += cursor.take().text === '<' ? 1 : text[0] === '>' ? -text.length : 0;
  } while (depth > 0 && !cursor.done && !cursor.at(';'));
}

/** Passes over a TypeScript type, and returns its first word, which is all that the evaluator needs. */
export function skipScriptType(cursor: Cursor): TypeName {
  const words = [cursor.token.text];
  let array = false;
  for (;;) {
    while (/^(?:[|&-]|typeof|keyof|readonly|asserts|new)$/.test(cursor.token.text)) cursor.take();
    const parenthesised = cursor.at('(');
    if (/^[([{]$/.test(cursor.token.text)) cursor.skipBrackets();
    else if (!cursor.atKind(Kind.Punctuation) && !cursor.at('"}')) cursor.take();
    if (cursor.at('<')) skipAngles(cursor);
    for (; cursor.at('[') && !cursor.token.newline; array = true) cursor.skipBrackets();
    const union =
      /^[|&]$/.test(cursor.token.text) && cursor.peek(1).kind !== Kind.Number && words[0] !== 'number';
    const nullable =
      cursor.at('|') && /^(?:null|undefined|string|bigint|[A-Z][a-z]\w*)$/.test(cursor.peek(1).text);
    if (!union && !nullable && !cursor.at('.') && !cursor.at('is') && !(parenthesised && cursor.at('=>')))
      return { words, array };
    cursor.take();
  }
}

/** One name or destructuring pattern, with its type and value. */
function parseBinding(cursor: Cursor, binding: Declarator['binding'], into: Declarator[]): void {
  const start = cursor.token.start;
  const names: NameNode[] = [];
  const defaults = new Map<NameNode | undefined, Expression>();
  const pattern = cursor.at('{') || cursor.at('[');
  for (
    const end = pattern ? cursor.afterBrackets(cursor.index) : cursor.index + 1;
    cursor.index < end && !cursor.done;
  ) {
    if (cursor.atKind(Kind.Name) && (!pattern || cursor.peek(1).text !== ':')) names.push(cursor.name());
    else if (cursor.take().text === '=') defaults.set(names.at(-1), parseAssignment(cursor));
  }
  if (cursor.at('?') || cursor.at('!')) cursor.take();
  const type = cursor.accept(':') ? skipScriptType(cursor) : undefined;
  const value = cursor.accept('=') ? parseAssignment(cursor) : undefined;
  const end = cursor.end;
  const nothing: Expression = { kind: 'unknown', start, end, parts: [] };
  const picked = (name: NameNode, index: number): Expression => {
    if (value?.kind === 'list' && !value.keys && value.items.length === names.length)
      return value.items[index];
    const given = value && index === 0 ? { ...nothing, parts: [value] } : nothing;
    return {
      kind: 'conditional',
      start,
      end,
      test: given,
      whenTrue: nothing,
      whenFalse: defaults.get(name) ?? nothing,
    };
  };
  names.forEach((name, index) =>
    into.push(
      pattern
        ? { start, end, name, value: picked(name, index), binding }
        : { start, end, name, type, value, binding },
    ),
  );
}

export function parseScriptDeclaration(cursor: Cursor): DeclareNode {
  const { start, text } = cursor.take();
  const declarators: Declarator[] = [];
  do parseBinding(cursor, text === 'const' ? 'constant' : 'variable', declarators);
  while (cursor.accept(','));
  return { kind: 'declare', start, end: cursor.end, declarators };
}

function parseFunctionRest(cursor: Cursor, start: number, name?: NameNode): FunctionNode {
  const firstAssigned = cursor.assigned.length;
  const parameters: Declarator[] = [];
  if (cursor.at('<')) skipAngles(cursor);
  if (cursor.accept('(')) {
    while (!cursor.accept(')') && !cursor.done && !cursor.at(';')) {
      if (
        cursor.at(',') ||
        cursor.at('...') ||
        (MODIFIER.test(cursor.token.text) && cursor.peek(1).kind === Kind.Name)
      )
        cursor.take();
      else parseBinding(cursor, 'variable', parameters);
    }
    if (cursor.accept(':')) skipScriptType(cursor);
  } else if (cursor.atKind(Kind.Name)) parseBinding(cursor, 'variable', parameters);
  let body: readonly Statement[] = [];
  const arrow = cursor.accept('=>');
  if (cursor.at('{')) body = parseBlock(cursor).body;
  else if (arrow) {
    const value = parseAssignment(cursor);
    body = [{ kind: 'return', start: value.start, end: value.end, value }];
  }
  return {
    kind: 'function',
    start,
    end: cursor.end,
    name,
    parameters,
    body,
    assigned: cursor.assigned.slice(firstAssigned),
  };
}

export function parseArrow(cursor: Cursor): FunctionNode | undefined {
  const before = cursor.index;
  const parenthesised = cursor.at('(');
  const after = parenthesised ? cursor.afterBrackets(before, LONGEST_PARAMETERS) : before + 1;
  let arrow = cursor.tokens[after]?.text === '=>';
  if (parenthesised && cursor.tokens[after].text === ':') {
    cursor.moveTo(after + 1);
    skipScriptType(cursor);
    arrow = cursor.at('=>');
    cursor.moveTo(before);
  }
  return arrow ? parseFunctionRest(cursor, cursor.token.start) : undefined;
}

/** A `function` or a `class`. */
export function parseScriptFunction(cursor: Cursor): Expression | undefined {
  const start = cursor.token.start;
  if (cursor.accept('function')) {
    cursor.accept('*');
    return parseFunctionRest(cursor, start, cursor.atKind(Kind.Name) ? cursor.name() : undefined);
  }
  if (!cursor.accept('class')) return undefined;
  while (!cursor.done && !cursor.accept('{')) cursor.take();
  const parts = parseClassBody(cursor).declarators.flatMap(({ value }) => value ?? []);
  return { kind: 'unknown', start, end: cursor.end, parts };
}

/** A property or method, of an object or a class. */
export function parseMember(
  cursor: Cursor,
  inClass = false,
): { key: NameNode; value?: Expression; fixed: boolean } {
  const start = cursor.token.start;
  let fixed = false;
  while (MODIFIER.test(cursor.token.text) && /^[\w$#*[]/.test(cursor.peek(1).text))
    fixed = /^(?:static|readonly)$/.test(cursor.take().text) || fixed;
  let key: NameNode = { kind: 'name', start, end: start, name: '' };
  if (cursor.at('...')) return { key, value: parseAssignment(cursor), fixed };
  if (cursor.at('[')) cursor.skipBrackets();
  else if (!cursor.atKind(Kind.Punctuation)) key = cursor.name();
  if (cursor.at('?') || cursor.at('!')) cursor.take();
  if (cursor.at('(') || cursor.at('<') || (inClass && cursor.at('{')))
    return { key, value: parseFunctionRest(cursor, start, key), fixed: true };
  if (inClass && cursor.accept(':')) skipScriptType(cursor);
  return { key, value: cursor.accept(inClass ? '=' : ':') ? parseAssignment(cursor) : undefined, fixed };
}

/** Members are declared as `.name`, so that they never hide a variable. */
export function parseClassBody(cursor: Cursor): DeclareNode {
  const start = cursor.token.start;
  const declarators: Declarator[] = [];
  cursor.enter();
  while (!cursor.done && !cursor.accept('}')) {
    const before = cursor.index;
    const { key, value, fixed } = parseMember(cursor, true);
    const name = { ...key, name: `.${key.name}` };
    if (value)
      declarators.push({
        start: key.start,
        end: cursor.end,
        name,
        value,
        binding: fixed ? 'constant' : 'variable',
      });
    if (cursor.index === before) cursor.take();
  }
  return cursor.leave({ kind: 'declare', start, end: cursor.end, declarators });
}
