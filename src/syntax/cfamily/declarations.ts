import { Kind } from '../scanner';
import { parseAttribute, parseAttributes } from './attributes';
import { type Cursor } from './cursor';
import { parseAssignment, parseBinary, parseListOf, salvage } from './expressions';
import { parseFunction, parseProperty, startsParameters } from './functions';
import { parseHeadType, type Head } from './heads';
import { parseName, parseTemplateParameters } from './names';
import type { Attribute, Declarator, Expression, Name, Statement, TypeNode } from './tree';
import { atSpecifier, isSurelyType, parseDimensions, parsePointers } from './types';
import { isCpp, RECORD_WORDS, STATEMENT_WORDS } from './words';

/** Where a declaration stands. `header` is inside the brackets of a `for` or an `if`. */
export type Place = 'file' | 'member' | 'body' | 'parameter' | 'header';

const SEMANTIC = /^(?:SV_|register$|packoffset$|(?:POSITION|COLOR|TEXCOORD|NORMAL|TANGENT|BINORMAL)\d*$)/i;

/** Whether the `:` here is followed by an HLSL semantic, and not by a bit-field's width. */
function atSemantic(cursor: Cursor, place: Place): boolean {
  if (!cursor.at(':') || isCpp(cursor.language) || place === 'header') return false;
  const { kind, text } = cursor.peek(1);
  if (kind !== Kind.Name) return false;
  if (place !== 'member' || SEMANTIC.test(text)) return true;
  return (
    /^[;:(,=}]$/.test(cursor.peek(2).text) && !cursor.around.isDeclared(text) && !cursor.locals.has(text)
  );
}

export function parseSemantics(cursor: Cursor, attributes: Attribute[], place: Place): void {
  for (
    parseAttributes(cursor, attributes, false);
    atSemantic(cursor, place);
    parseAttributes(cursor, attributes, false)
  ) {
    cursor.take();
    attributes.push(parseAttribute(cursor));
  }
}

/** Whether a statement ends here, though its `;` may not be typed yet. */
export function atStatementEnd(cursor: Cursor): boolean {
  return cursor.token.newline || cursor.at(';') || cursor.at('}');
}

export function parseValue(cursor: Cursor): Expression {
  const from = cursor.mark();
  return salvage(
    cursor,
    from,
    parseAssignment(cursor),
    () => atStatementEnd(cursor) || /^[,){\]]$/.test(cursor.token.text),
  );
}

function isInferred(type: TypeNode): boolean {
  return type.kind === 'namedType' && type.name.name === 'auto';
}

/** From after the name, if there is one. */
export function finishDeclarator(
  cursor: Cursor,
  head: Head,
  from: number,
  base: TypeNode,
  name: Name | undefined,
  place: Place,
): Declarator {
  const attributes = [...head.attributes];
  parseAttributes(cursor, attributes, false);
  const type = parseDimensions(cursor, from, base);
  parseSemantics(cursor, attributes, place);
  const bits = place === 'member' && cursor.accept(':') ? parseBinary(cursor, 1) : undefined;
  if (name && place !== 'member') cursor.locals.set(name.name, head.specifiers.includes('typedef'));
  let value: Expression | undefined;
  if (cursor.accept('=')) value = parseValue(cursor);
  else if (place !== 'parameter' && (cursor.at('(') || cursor.at('{')))
    value = parseListOf(cursor, cursor.mark());
  return {
    kind: 'variable',
    site: cursor.site(from),
    name,
    type: isInferred(type) ? undefined : type,
    specifiers: head.specifiers,
    attributes,
    value,
    bits,
    template: head.template,
  };
}

/** `(*name)(…)` and `(&name)[n]`. */
export function parseBracketedName(
  cursor: Cursor,
  from: number,
  base: TypeNode,
): { name: Name; type: TypeNode } | undefined {
  if (!cursor.at('(') || !/^[*&]$/.test(cursor.peek(1).text) || cursor.peek(2).kind !== Kind.Name)
    return undefined;
  if (cursor.peek(3).text !== ')' || !/^[([]$/.test(cursor.peek(4).text)) return undefined;
  cursor.take();
  const kind = cursor.take().text === '*' ? 'pointerType' : 'referenceType';
  const name = cursor.name();
  cursor.take();
  if (cursor.at('['))
    return { name, type: { kind, target: parseDimensions(cursor, from, base), site: cursor.site(from) } };
  cursor.skipBrackets();
  return { name, type: { kind: 'unknownType', site: cursor.site(from) } };
}

/** Whether what was read as a type is followed by a declarator, so that this is no expression. */
function declaratorFollows(cursor: Cursor, head: Head, type: TypeNode, place: Place): boolean {
  const sure =
    place === 'member' ||
    head.specifiers.length > 0 ||
    head.template !== undefined ||
    isSurelyType(cursor, type);
  if (cursor.at(':')) return place === 'member';
  if (
    !sure &&
    type.kind === 'namedType' &&
    !type.name.qualifiers.length &&
    cursor.locals.get(type.name.name) === false
  )
    return false;
  const start = cursor.position;
  const first = cursor.token;
  const pointer = parsePointers(cursor, head.from, type) !== type;
  const name = cursor.token;
  let follows: boolean;
  if (name.text === '(') follows = sure && parseBracketedName(cursor, head.from, type) !== undefined;
  else if (name.kind !== Kind.Name || STATEMENT_WORDS.has(name.text)) follows = false;
  else {
    parseName(cursor, true);
    const next = cursor.token;
    if (sure) follows = next.kind !== Kind.Punctuation || /^[=;,[({:<)}]$/.test(next.text);
    // `a * b;` is a product, unless it is spaced as a pointer is.
    else if (pointer)
      follows = next.text === '=' || (first.spaced !== name.spaced && /^[;,[(:]$/.test(next.text));
    else
      follows = /^[=;,[({:]?$/.test(next.text) && (!name.newline || (next.text === '(' && place === 'file'));
    if (!follows && next.text === '(' && place === 'file')
      follows = cursor.tokenAt(cursor.afterBrackets(cursor.index)).text === '{';
  }
  cursor.position = start;
  return follows;
}

/** The names after a type, up to the `;`. */
export function parseDeclarators(cursor: Cursor, head: Head, base: TypeNode, place: Place): Statement[] {
  const statements: Statement[] = [];
  do {
    const from = statements.length || base.kind === 'inlineType' ? cursor.mark() : head.from;
    const pointed = parsePointers(cursor, from, base);
    const generic = cursor.language === 'slang' && cursor.peek(1).text === '<';
    const { name, type } = parseBracketedName(cursor, from, pointed) ?? {
      name: generic ? cursor.name() : cursor.atName() ? parseName(cursor, true) : undefined,
      type: pointed,
    };
    if (!name && !cursor.at(':')) break;
    if (generic) head.template = parseTemplateParameters(cursor);
    const aliases = head.specifiers.includes('typedef');
    if (name && cursor.at('(') && !aliases && startsParameters(cursor, place))
      return [...statements, parseFunction(cursor, head, name, isInferred(type) ? undefined : type, 'plain')];
    if (name && head.specifiers.includes('property')) return parseProperty(cursor, head, name, type);
    const declarator = finishDeclarator(cursor, head, from, type, name, place);
    if (aliases && name) {
      cursor.locals.set(name.name, true);
      statements.push({ kind: 'alias', site: declarator.site, name, type: declarator.type ?? type });
    } else statements.push(declarator);
  } while (cursor.accept(','));
  return statements;
}

/** `auto [a, b] = pair`, from after `auto`. */
function parseBindings(cursor: Cursor, head: Head, base: TypeNode, place: Place): Declarator {
  const type = parsePointers(cursor, head.from, base);
  const parts: Name[] = [];
  cursor.take();
  while (cursor.atName()) {
    parts.push(cursor.name());
    cursor.locals.set(cursor.previous.text, false);
    cursor.accept(',');
  }
  cursor.accept(']');
  return { ...finishDeclarator(cursor, head, head.from, type, undefined, place), parts };
}

/** A union in a function with no name and no instance, whose members are variables. */
function anonymousUnion(
  { specifiers, attributes }: Head,
  type: TypeNode & { kind: 'inlineType' },
): Declarator[] {
  const { declaration, site } = type;
  if (declaration.kind !== 'struct' || declaration.keyword !== 'union' || declaration.name) return [];
  const namesIn = (nodes: readonly Statement[]): Name[] =>
    nodes.flatMap((node) =>
      node.kind === 'variable'
        ? (node.name ?? [])
        : node.kind === 'struct' && !node.name
          ? namesIn(node.members)
          : [],
    );
  return [{ kind: 'variable', site, type, specifiers, attributes, parts: namesIn(declaration.members) }];
}

/** A constructor or a conversion, whose name was read as a type; or a function that a macro heads. */
function isUntypedFunction(
  cursor: Cursor,
  { name, qualifiers }: Name,
  place: Place,
  owner: string | undefined,
): boolean {
  if (!cursor.at('(')) return false;
  if (name === owner || name === '__init' || /^(?:~|operator\b)/.test(name))
    return place === 'member' || place === 'file';
  if (place !== 'file' && place !== 'member') return false;
  return name === qualifiers.at(-1)?.name || cursor.tokenAt(cursor.afterBrackets(cursor.index)).text === '{';
}

/** A C-style declaration, without its `;`, after `parsePrefixes`. Takes nothing if none starts here. */
export function parseDeclaration(
  cursor: Cursor,
  head: Head,
  place: Place,
  owner?: string,
): Statement[] | undefined {
  if (cursor.at('~') && place === 'member')
    return [parseFunction(cursor, head, parseName(cursor, true), undefined, 'plain')];
  if (!cursor.atName() && !cursor.at('::')) return undefined;
  // Most statements show at their second token that they declare nothing.
  const second = cursor.peek(1);
  const inBody = place === 'body' || place === 'header';
  if (
    inBody &&
    second.kind !== Kind.Name &&
    !/^(?:[*&<[({]|&&|::)$/.test(second.text) &&
    cursor.language !== 'slang'
  )
    return undefined;
  const start = cursor.position;
  const declared: Statement[] = [];
  parseHeadType(cursor, head, declared);
  const { type } = head;
  if (type?.kind === 'inlineType') {
    if (place === 'body' && cursor.at(';')) return [...declared, ...anonymousUnion(head, type)];
    const instance = !cursor.token.newline || /^[;,[=]$/.test(cursor.peek(1).text) || !cursor.atName();
    const named = instance && (!cursor.atName() || cursor.peek(1).kind !== Kind.Name);
    if (named)
      while (atSpecifier(cursor) || parseAttributes(cursor, head.attributes, false))
        if (atSpecifier(cursor)) cursor.take();
    return named ? [...declared, ...parseDeclarators(cursor, head, type, place)] : declared;
  }
  if (type && isInferred(type) && cursor.peek(cursor.at('&') || cursor.at('&&') ? 1 : 0).text === '[')
    return [parseBindings(cursor, head, type, place)];
  if (type && declaratorFollows(cursor, head, type, place))
    return parseDeclarators(cursor, head, type, place);
  if (type?.kind === 'namedType' && isUntypedFunction(cursor, type.name, place, owner)) {
    const { name, qualifiers } = type.name;
    const constructs = name === '__init' || name === (qualifiers.at(-1)?.name ?? owner);
    const named = name === '__init' ? { ...type.name, name: owner ?? name } : type.name;
    return [parseFunction(cursor, head, named, undefined, constructs ? 'constructor' : 'plain')];
  }
  // `struct S;` and `precision highp float;` declare nothing that we need.
  if (
    cursor.at(';') &&
    (head.specifiers.length || head.template || RECORD_WORDS.has(cursor.tokenAt(start.index).text))
  )
    return [];
  cursor.position = start;
  return undefined;
}
