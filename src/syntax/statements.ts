import type { Cursor } from './cursor';
import {
  parseAlias,
  parseDeclaration,
  parseEnum,
  parseFunction,
  parseStruct,
  parseTypedName,
  skipAttributes,
} from './declarations';
import { parseDirective } from './directives';
import { parseAssignment, parseBinary, parseUnary } from './expressions';
import { Kind } from './scanner';
import { parseScriptDeclaration, skipScriptType } from './scriptForms';
import type { BlockNode, Expression, LoopNode, Statement } from './tree';

/** Statements up to a closing brace, or up to what `stops` accepts. It always moves on, whatever it meets. */
export function parseStatements(cursor: Cursor, stops?: () => boolean): Statement[] {
  const statements: Statement[] = [];
  while (!cursor.done && !cursor.at('}') && !stops?.()) {
    const before = cursor.index;
    const statement = parseStatement(cursor);
    if (cursor.index === before) cursor.take();
    else if (statement) statements.push(statement);
  }
  return statements;
}

export function parseBlock(cursor: Cursor): BlockNode {
  const { start } = cursor.take();
  const body = parseStatements(cursor);
  cursor.accept('}');
  return { kind: 'block', start, end: cursor.end, body };
}

function parseBody(cursor: Cursor): Statement[] {
  const statement = parseStatement(cursor);
  return statement ? [statement] : [];
}

function parseCondition(cursor: Cursor): Expression {
  cursor.accept('constexpr');
  if (cursor.wgsl || !cursor.accept('(')) return parseAssignment(cursor);
  const test = parseAssignment(cursor);
  while (!cursor.done && !cursor.accept(')') && !cursor.at('{') && !cursor.at(';')) {
    if (cursor.at('(')) cursor.skipBrackets();
    else cursor.take();
  }
  return test;
}

function parseCases(cursor: Cursor, labels: Expression[]): Statement[][] {
  const paths: Statement[][] = [];
  const atLabel = (): boolean => cursor.at('case') || cursor.at('default');
  cursor.accept('{');
  while (!cursor.done && !cursor.accept('}')) {
    if (atLabel() && cursor.take().text === 'case') {
      do labels.push(parseBinary(cursor, 1));
      while (cursor.accept(','));
    }
    cursor.accept(':');
    paths.push(parseStatements(cursor, atLabel));
  }
  return paths;
}

/** The variable of `for (x of list)` or `for (x : list)` is any element of the list. */
function parseRange(cursor: Cursor, first: Statement | undefined): Statement | undefined {
  if (cursor.accept('in') || first?.kind !== 'declare' || first.declarators.length !== 1) return first;
  const [declarator] = first.declarators;
  const object = cursor.accept('of') ? parseAssignment(cursor) : declarator.bits;
  if (!object) return first;
  const element: Expression = { kind: 'index', start: object.start, end: object.end, object };
  return {
    ...first,
    declarators: [
      {
        ...declarator,
        bits: undefined,
        value: declarator.value
          ? { kind: 'unknown', start: object.start, end: object.end, parts: [object] }
          : element,
      },
    ],
  };
}

function parseLoop(cursor: Cursor): LoopNode {
  const { start, text } = cursor.take();
  const labels: Expression[] = [];
  let first: Statement | undefined;
  let test: Expression | undefined;
  let step: Statement | undefined;
  if (text === 'for') {
    cursor.accept('await');
    cursor.accept('(');
    first = parseStatement(cursor);
  }
  const firstAssigned = cursor.assigned.length;
  if (text === 'for') {
    first = parseRange(cursor, first);
    if (!cursor.at(';') && !cursor.at(')')) test = parseAssignment(cursor);
    cursor.accept(';');
    const body = parseStatements(cursor, () => cursor.at(')') || cursor.at('{'));
    step = body.length === 1 ? body[0] : { kind: 'block', start, end: cursor.end, body };
    cursor.accept(')');
  } else if (text === 'while' || text === 'switch') test = parseCondition(cursor);
  const paths = text === 'switch' ? parseCases(cursor, labels) : [parseBody(cursor)];
  if (text === 'do' && cursor.accept('while')) test = parseCondition(cursor);
  while (text === 'try' && (cursor.accept('catch') || cursor.accept('finally'))) {
    if (cursor.at('(')) cursor.skipBrackets();
    paths.push(parseBody(cursor));
  }
  return {
    kind: 'loop',
    start,
    end: cursor.end,
    first,
    test,
    step,
    paths,
    labels,
    assigned: cursor.assigned.slice(firstAssigned),
  };
}

function parseScriptKeyword(cursor: Cursor): Statement | undefined {
  const next = cursor.peek(1);
  const named = next.kind === Kind.Name && !next.newline;
  switch (cursor.token.text) {
    case 'export':
    case 'declare':
    case 'default':
    case 'abstract':
      cursor.take();
      return parseStatement(cursor);
    case 'const':
    case 'let':
    case 'var':
      if (next.text !== 'enum') return parseScriptDeclaration(cursor);
      cursor.take();
      return parseEnum(cursor);
    case 'function':
      return parseUnary(cursor);
    case 'type':
    case 'interface':
      if (!named) return undefined;
      while (!cursor.done && !cursor.at('{') && !cursor.accept('=')) cursor.take();
      skipScriptType(cursor);
      return { kind: 'block', start: next.start, end: cursor.end, body: [] };
    default:
      return undefined;
  }
}

function parseShaderKeyword(cursor: Cursor): Statement | undefined {
  const { text, start } = cursor.token;
  const modern = cursor.wgsl || cursor.language === 'slang';
  switch (text) {
    case 'struct':
    case 'class':
    case 'union':
      return parseStruct(cursor);
    case 'typedef':
    case 'using':
    case 'alias':
      return cursor.peek(1).kind === Kind.Name ? parseAlias(cursor) : undefined;
    case 'fn':
      if (!cursor.wgsl) return undefined;
      cursor.take();
      return parseFunction(cursor, start);
    case 'const':
    case 'let':
    case 'var':
    case 'override': {
      if (text === 'const' ? !cursor.wgsl : !modern) return undefined;
      cursor.take();
      if (cursor.at('<')) cursor.moveTo(cursor.afterTypeArguments(cursor.index) || cursor.index);
      const declarator = parseTypedName(
        cursor,
        text === 'const' ? 'constant' : text === 'let' ? 'fixed' : 'variable',
      );
      return { kind: 'declare', start, end: cursor.end, declarators: [declarator] };
    }
    case 'uniform':
    case 'buffer':
    case 'readonly':
    case 'writeonly':
    case 'coherent':
    case 'restrict': {
      const block = cursor.language === 'glsl' ? parseStruct(cursor) : undefined;
      if (block?.kind !== 'struct' || block.instances.length) return block;
      // The members of a block with no instance name are globals.
      return { kind: 'if', start, end: cursor.end, whenTrue: block.body, whenFalse: [] };
    }
    default:
      return undefined;
  }
}

function parseKeyword(cursor: Cursor): Statement | undefined {
  const { text, start } = cursor.token;
  switch (text) {
    case 'if': {
      cursor.take();
      const test = parseCondition(cursor);
      const whenTrue = parseBody(cursor);
      const whenFalse = cursor.accept('else') ? parseBody(cursor) : [];
      return { kind: 'if', start, end: cursor.end, test, whenTrue, whenFalse };
    }
    case 'else':
      cursor.take();
      return { kind: 'if', start, whenTrue: parseBody(cursor), whenFalse: [], end: cursor.end };
    case 'loop':
      return cursor.wgsl ? parseLoop(cursor) : undefined;
    case 'for':
    case 'while':
    case 'do':
    case 'switch':
    case 'try':
      return parseLoop(cursor);
    case 'return':
    case 'throw': {
      cursor.take();
      const bare = cursor.at(';') || cursor.at('}') || (cursor.script && cursor.token.newline);
      return { kind: 'return', start, value: bare ? undefined : parseAssignment(cursor), end: cursor.end };
    }
    case 'break':
    case 'continue':
      cursor.take();
      return { kind: 'break', start, end: cursor.end };
    case 'enum':
      return parseEnum(cursor);
    default:
      if (cursor.script) return parseScriptKeyword(cursor);
      return parseShaderKeyword(cursor) ?? (cursor.wgsl ? undefined : parseDeclaration(cursor));
  }
}

function parseStatement(cursor: Cursor): Statement | undefined {
  if (cursor.accept(';') || cursor.accept(',')) return undefined;
  cursor.enter();
  skipAttributes(cursor);
  if (cursor.at('{')) return cursor.leave(parseBlock(cursor));
  if (cursor.atKind(Kind.Directive)) return cursor.leave(parseDirective(cursor));
  if (cursor.script && cursor.atKind(Kind.Name) && cursor.peek(1).text === ':') {
    // A labelled statement may be left at any point, as a loop may.
    cursor.take();
    return cursor.leave(parseLoop(cursor));
  }
  let statement = cursor.atKind(Kind.Name) ? parseKeyword(cursor) : undefined;
  if (!statement) {
    statement = parseAssignment(cursor);
    // A call made only for its effect may write to its arguments.
    if (statement.kind === 'call' && !cursor.script)
      for (const argument of statement.args) cursor.noteAssigned(argument);
  }
  cursor.accept(';');
  return cursor.leave(statement);
}
