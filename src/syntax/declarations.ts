import type { Cursor } from './cursor';
import { parseArguments, parseAssignment, parseBinary, parseUnary } from './expressions';
import { Kind } from './scanner';
import { parseBlock, parseStatements } from './statements';
import type { Declarator, Expression, FunctionNode, Statement, TypeName } from './tree';
import { namedType } from './typeNames';

const QUALIFIER =
  /^(?:const|constexpr|constant|static|inline|extern|volatile|uniform|in|out|inout|highp|mediump|lowp|flat|precise|device|thread|threadgroup|groupshared|shared|typename|struct|enum|restrict|__restrict|public)$/;

const STATEMENT_WORD = new Set(['for', 'if', 'while', 'switch', 'do', 'return']);

/** Passes over `@attribute(…)`, `[attribute]`, `layout(…)` and `template <…>`. */
export function skipAttributes(cursor: Cursor): void {
  for (;;) {
    if (cursor.accept('@')) {
      cursor.take();
      if (cursor.at('(')) cursor.skipBrackets();
    } else if (cursor.at('[') && !cursor.script) cursor.skipBrackets();
    else if (cursor.at('layout') && cursor.language === 'glsl' && cursor.peek(1).text === '(') {
      cursor.take();
      cursor.skipBrackets();
    } else if (cursor.at('template') && !cursor.script && cursor.peek(1).text === '<') {
      for (let depth = 0; cursor.take().kind !== Kind.End && !cursor.at(';');) {
        depth += cursor.at('<') ? 1 : cursor.token.text[0] === '>' ? -cursor.token.text.length : 0;
        if (depth <= 0) break;
      }
      cursor.take();
    } else return;
  }
}

interface Head {
  readonly type: TypeName;
  readonly binding: Declarator['binding'];
}

/** The qualifiers and type of a C-style declaration. It stops before the name, or at `closer` in a cast. */
function parseHead(cursor: Cursor, closer?: string): Head | undefined {
  const before = cursor.index;
  let words: string[] = [];
  let binding: Declarator['binding'] = 'variable';
  let array = false;
  let external = false;
  for (;;) {
    const { kind, text } = cursor.token;
    const next = cursor.peek(1);
    if (STATEMENT_WORD.has(text)) {
      // What came before was a macro, such as `UNROLL`.
      words = [];
      break;
    }
    if (kind === Kind.Name) {
      const afterArguments = next.text === '<' ? cursor.afterTypeArguments(cursor.index + 1) : 0;
      const sized =
        next.text === '[' &&
        cursor.tokens[cursor.afterBrackets(cursor.index + 1, 8)].kind === Kind.Name &&
        !closer;
      const padding = next.text === ':' && cursor.peek(2).kind === Kind.Number && namedType([text]);
      const typeContinues =
        padding ||
        next.kind === Kind.Name ||
        afterArguments ||
        next.text === closer ||
        /^(?:[*&]|::)$/.test(next.text);
      if (!typeContinues && !(sized && !words.length)) break;
      cursor.take();
      if (QUALIFIER.test(text)) {
        if (text.startsWith('const')) binding = 'constant';
        else if (text.endsWith('out')) binding = 'reference';
        external ||= text === 'uniform' || text === 'extern';
      } else if (next.text !== '::') {
        const integer =
          /^(?:(?:un)?signed|long|short)/.test(words[0] ?? '') && /^(?:int|long|short|char)$/.test(text);
        words = [
          integer ? `${words[0]} ${text}` : text,
          ...(afterArguments ? cursor.takeWords(afterArguments) : []),
        ];
        if (sized) cursor.skipBrackets();
        array ||= sized;
      }
    } else if (text === '::' || (words.length && (text === '*' || text === '&'))) {
      cursor.take();
      array ||= text === '*';
      if (text === '&' && binding === 'variable') binding = 'reference';
    } else break;
  }
  const complete = closer
    ? cursor.at(closer)
    : cursor.at(':') || (cursor.atKind(Kind.Name) && /^[=;,[(:{)]?$|^#/.test(cursor.peek(1).text));
  if (words.length && complete) return { type: { words, array }, binding: external ? 'variable' : binding };
  cursor.moveTo(before);
  return undefined;
}

/** `(uint) x`. A name in brackets is taken for a type only if it is one, or if a value follows at once. */
export function parseCast(cursor: Cursor): Expression | undefined {
  const before = cursor.index;
  if (cursor.language === 'glsl' || cursor.peek(1).kind !== Kind.Name) return undefined;
  const { start } = cursor.take();
  const head = parseHead(cursor, ')');
  const next = cursor.peek(1);
  const valueFollows =
    next.kind === Kind.Name || next.kind === Kind.Number || next.text === '~' || next.text === '(';
  if (
    !head ||
    !(valueFollows || ((head.type.array || namedType(head.type.words)) && /^[-+*&!{]$/.test(next.text)))
  ) {
    cursor.moveTo(before);
    return undefined;
  }
  cursor.take();
  const operand = parseUnary(cursor);
  return { kind: 'cast', start, end: cursor.end, type: head.type, operand };
}

function parseDeclarator(cursor: Cursor, { type, binding }: Head): Declarator {
  while (cursor.accept('*')) type = { ...type, array: true };
  const { start } = cursor.token;
  // A bit-field with no name is padding.
  const name = cursor.at(':') ? ({ kind: 'name', start, end: start, name: '' } as const) : cursor.name();
  while (cursor.at('[')) {
    if (cursor.peek(1).text !== '[') type = { ...type, array: true };
    cursor.skipBrackets();
  }
  const bits = cursor.accept(':') ? parseBinary(cursor, 1) : undefined;
  let value: Expression | undefined;
  if (cursor.accept('=') || cursor.at('{')) value = parseAssignment(cursor);
  else if (cursor.accept('(')) {
    const items = parseArguments(cursor, ')');
    value = { kind: 'list', start: name.end, end: cursor.end, items };
  }
  return { start: name.start, end: cursor.end, name, type, value, binding, bits };
}

function parseDeclarators(cursor: Cursor, head: Head): Declarator[] {
  const declarators: Declarator[] = [];
  do
    if (cursor.atKind(Kind.Name) || cursor.at('*') || cursor.at(':'))
      declarators.push(parseDeclarator(cursor, head));
  while (cursor.accept(','));
  return declarators;
}

/** A type that stands alone, as after WGSL's `:` or in an alias. */
function parseType(cursor: Cursor): TypeName {
  skipAttributes(cursor);
  let end = cursor.index + (cursor.atKind(Kind.Name) ? 1 : 0);
  while (cursor.tokens[end].text === '::' && cursor.tokens[end + 1].kind === Kind.Name) end += 2;
  if (cursor.tokens[end].text === '<') end = cursor.afterTypeArguments(end) || end;
  return { words: cursor.takeWords(end), array: false };
}

/** `name: type = value`, as WGSL and Slang write it. */
export function parseTypedName(cursor: Cursor, binding: Declarator['binding']): Declarator {
  const name = cursor.name();
  const type = cursor.accept(':') ? parseType(cursor) : undefined;
  const value = cursor.accept('=') ? parseAssignment(cursor) : undefined;
  return { start: name.start, end: cursor.end, name, type, value, binding };
}

function parseParameter(cursor: Cursor): Declarator | undefined {
  if (cursor.wgsl) return cursor.atKind(Kind.Name) ? parseTypedName(cursor, 'variable') : undefined;
  const head = parseHead(cursor);
  return head && parseDeclarator(cursor, head);
}

export function parseParameters(cursor: Cursor): Declarator[] {
  const parameters: Declarator[] = [];
  cursor.accept('(');
  while (!cursor.accept(')') && !cursor.atKind(Kind.End) && !cursor.at('{') && !cursor.at(';')) {
    skipAttributes(cursor);
    const parameter = parseParameter(cursor);
    if (parameter) parameters.push(parameter);
    else if (cursor.atKind(Kind.Directive)) cursor.skipDirective();
    else if (cursor.at('(')) cursor.skipBrackets();
    else if (!cursor.at(')')) cursor.take();
  }
  return parameters;
}

/** From the function's name on. */
export function parseFunction(cursor: Cursor, start: number, returns?: TypeName): FunctionNode {
  const qualifier = cursor.index > 1 && cursor.peek(-1).text === '::' ? cursor.peek(-2).text : undefined;
  const name = { ...cursor.name(), qualifier };
  const parameters = parseParameters(cursor);
  if (cursor.accept('->')) returns = parseType(cursor);
  while (!cursor.atKind(Kind.End) && !cursor.at('{') && !cursor.at(';')) cursor.take();
  const body = cursor.at('{') ? parseBlock(cursor).body : [];
  return { kind: 'function', start, end: cursor.end, name, parameters, returns, body, assigned: [] };
}

/** A C-style variable or function, if one starts here. */
export function parseDeclaration(cursor: Cursor): Statement | undefined {
  const start = cursor.token.start;
  const head = parseHead(cursor);
  if (!head) return undefined;
  const brace = cursor.peek(1).text === ':' ? 3 : 1;
  const property =
    cursor.language === 'slang' &&
    cursor.peek(brace).text === '{' &&
    /^[gs]et$/.test(cursor.peek(brace + 1).text);
  if (property) return parseFunction(cursor, start, head.type);
  if (cursor.peek(1).text === '(') {
    const after = cursor.tokens[cursor.afterBrackets(cursor.index + 1)].text;
    const prototype =
      cursor.peek(2).text === ')' || (cursor.peek(2).kind === Kind.Name && cursor.peek(3).kind === Kind.Name);
    if (prototype || (after !== ';' && after !== ',')) return parseFunction(cursor, start, head.type);
  }
  const declarators = parseDeclarators(cursor, head);
  return { kind: 'declare', start, end: cursor.end, declarators };
}

/** From `struct`, `class` or `union`, or from the name of a GLSL block. */
export function parseStruct(cursor: Cursor): Statement | undefined {
  let brace = 1;
  while (brace < 24 && !/^[{;=()]?$/.test(cursor.peek(brace).text)) brace++;
  if (cursor.peek(brace).text !== '{') return undefined;
  const braceIndex = cursor.index + brace;
  const { start } = cursor.take();
  const name = cursor.atKind(Kind.Name) ? cursor.name() : undefined;
  cursor.moveTo(braceIndex + 1);
  const body: Statement[] = [];
  if (cursor.wgsl) {
    const declarators: Declarator[] = [];
    for (skipAttributes(cursor); !cursor.atKind(Kind.End) && !cursor.accept('}'); skipAttributes(cursor)) {
      if (cursor.peek(1).text === ':') declarators.push(parseTypedName(cursor, 'variable'));
      else cursor.take();
    }
    body.push({ kind: 'declare', start, end: cursor.end, declarators });
  } else {
    body.push(...parseStatements(cursor));
    cursor.accept('}');
  }
  const named = !cursor.wgsl && /^[;,[=]$/.test(cursor.peek(1).text);
  const instances = named
    ? parseDeclarators(cursor, { type: { words: [name?.name ?? ''], array: false }, binding: 'variable' })
    : [];
  return { kind: 'struct', start, end: cursor.end, name, body, instances };
}

export function parseEnum(cursor: Cursor): Statement {
  const { start } = cursor.take();
  if (cursor.at('class') || cursor.at('struct')) cursor.take();
  const name = cursor.atKind(Kind.Name) ? cursor.name() : undefined;
  while (!cursor.done && !cursor.at(';') && !cursor.accept('{')) cursor.take();
  const members: Declarator[] = [];
  while (!cursor.atKind(Kind.End) && !cursor.at(';') && !cursor.accept('}')) {
    if (cursor.atKind(Kind.Directive)) cursor.skipDirective();
    else if (cursor.atKind(Kind.Name)) members.push(parseTypedName(cursor, 'constant'));
    else cursor.take();
  }
  return { kind: 'enum', start, end: cursor.end, name, members };
}

/** `typedef`, `using` and WGSL's `alias`. */
export function parseAlias(cursor: Cursor): Statement | undefined {
  const { start, text } = cursor.take();
  if (text === 'typedef') {
    if (cursor.at('enum')) return parseEnum(cursor);
    const struct = /^(?:struct|union)$/.test(cursor.token.text) ? parseStruct(cursor) : undefined;
    if (struct?.kind === 'struct')
      return { ...struct, name: struct.instances.at(0)?.name ?? struct.name, instances: [] };
    const head = parseHead(cursor);
    return head && { kind: 'alias', start, name: cursor.name(), type: head.type, end: cursor.end };
  }
  if (cursor.peek(1).text !== '=') return undefined;
  const name = cursor.name();
  cursor.take();
  return { kind: 'alias', start, name, type: parseType(cursor), end: cursor.end };
}
