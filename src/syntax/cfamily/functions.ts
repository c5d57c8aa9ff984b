import { Kind } from '../scanner';
import { parseAttributes } from './attributes';
import { nameOf, type Cursor } from './cursor';
import { finishDeclarator, parseBracketedName, parseSemantics, type Place } from './declarations';
import { headAt, parseConstraint, parseHeadType, parsePrefixes, type Head } from './heads';
import { parseListOf } from './expressions';
import { parseFeatureChain, parseTypedName } from './keywordForms';
import { deferBraced, parseBraced } from './lists';
import { parseName, parseTemplateParameters } from './names';
import { skipUntil, unknownSince } from './recovery';
import { parseStatement } from './statements';
import type { Declarator, Expression, FunctionNode, ListItem, Name, Statement, TypeNode } from './tree';
import { namedTypeOf, parsePointers, parseType } from './types';
import { isCpp, SPECIFIERS } from './words';

/** Whether the `(` after a declared name opens parameters, and not a constructor's arguments. */
export function startsParameters(cursor: Cursor, place: Place): boolean {
  if (place === 'member' || cursor.language === 'glsl' || cursor.peek(1).text === ')') return true;
  if (place === 'file' && !/^[;,]$/.test(cursor.tokenAt(cursor.afterBrackets(cursor.index)).text))
    return true;
  if (cursor.peek(1).kind !== Kind.Name) return cursor.peek(1).text === '[' && place === 'file';
  const start = cursor.position;
  cursor.take();
  const { text } = cursor.token;
  const type = parseType(cursor);
  const known = cursor.isType(text) || SPECIFIERS[cursor.language].has(text);
  const pointer = type?.kind === 'pointerType' || type?.kind === 'referenceType';
  const parameter = cursor.atName()
    ? known || !pointer || place === 'file'
    : (known || pointer) && /^[,)]$/.test(cursor.token.text);
  cursor.position = start;
  return parameter;
}

function parseParameter(cursor: Cursor): Declarator[] {
  const head = headAt(cursor);
  parsePrefixes(cursor, head);
  if (cursor.at('@')) return parseFeatureChain(cursor, () => parseParameter(cursor));
  const modern =
    cursor.language === 'wgsl' || (cursor.language === 'slang' && !cursor.isType(cursor.token.text));
  let parameter: Declarator | undefined;
  if (modern && cursor.atName() && cursor.peek(1).text === ':') parameter = parseTypedName(cursor, head);
  else if (!cursor.at('...') && !(cursor.at('void') && cursor.peek(1).text === ')')) {
    parseHeadType(cursor, head, []);
    const base = head.type && parsePointers(cursor, head.from, head.type);
    if (cursor.accept('...')) head.specifiers.push('...');
    if (base) {
      const { name, type } = parseBracketedName(cursor, head.from, base) ?? {
        name: cursor.atName() ? cursor.name() : undefined,
        type: base,
      };
      parameter = finishDeclarator(cursor, head, head.from, type, name, 'parameter');
    }
  }
  skipUntil(cursor, /^[,){]$/);
  cursor.accept(',');
  return parameter ? [parameter] : [];
}

export function parseParameters(cursor: Cursor): Declarator[] {
  const parameters: Declarator[] = [];
  if (!cursor.accept('(')) return parameters;
  cursor.enter();
  while (!cursor.accept(')') && !/^[{};]?$/.test(cursor.token.text))
    parameters.push(...parseParameter(cursor));
  return cursor.leave(parameters);
}

function parseInitialisers(cursor: Cursor): ListItem[] {
  const items: ListItem[] = [];
  while (cursor.atName()) {
    const { name } = parseName(cursor, true);
    if (!cursor.at('(') && !cursor.at('{')) break;
    const list = parseListOf(cursor, cursor.mark());
    items.push({ name, value: list });
    if (!cursor.accept(',')) break;
  }
  return items;
}

function parseBody(cursor: Cursor): FunctionNode['body'] {
  return cursor.at('{') ? deferBraced(cursor, (inner) => parseStatement(inner, 'body')) : undefined;
}

const TRAILING =
  /^(?:const|volatile|noexcept|override|final|mutable|constexpr|throw|thread|device|constant|threadgroup|&&?)$/;

/** From the `(` after a function's name, or from where a lambda would have one. */
export function parseFunction(
  cursor: Cursor,
  head: Head,
  name: Name | undefined,
  returns: TypeNode | undefined,
  form: FunctionNode['form'],
): FunctionNode {
  const parameters = parseParameters(cursor);
  // The `const` before a function belongs to its result, and the one after it to `this`.
  const specifiers = head.specifiers.filter((word) => word !== 'const');
  const attributes = [...head.attributes];
  let initialisers: ListItem[] | undefined;
  for (;;) {
    parseSemantics(cursor, attributes, 'parameter');
    const { kind, text, newline } = cursor.token;
    if (cursor.accept('->')) {
      parseAttributes(cursor, attributes, false);
      returns = parseType(cursor);
      // It may name the parameters, which are not in scope where a result's type is worked out.
      if (returns?.kind === 'computedType') returns = { kind: 'unknownType', site: returns.site };
    } else if (cursor.accept(':')) initialisers = parseInitialisers(cursor);
    else if (text === 'requires') head.constraint = parseConstraint(cursor);
    else if (text === '=' || text === 'where') {
      if (/^de(?:fault|lete)$/.test(cursor.peek(1).text)) specifiers.push(cursor.peek(1).text);
      skipUntil(cursor, /^\{$/);
    } else if (TRAILING.test(text) || (kind === Kind.Name && (!newline || cursor.peek(1).text === '{'))) {
      specifiers.push(cursor.take().text);
      if (cursor.at('(')) cursor.skipBrackets();
    } else break;
  }
  const body = parseBody(cursor);
  const { template, constraint } = head;
  return {
    kind: 'function',
    site: cursor.site(head.from),
    name,
    form,
    specifiers,
    attributes,
    template,
    constraint,
    parameters,
    returns,
    initialisers,
    body,
  };
}

/** From `[`. A capture keeps its `&`, and `=` or `&` alone stands for all. */
export function parseLambda(cursor: Cursor): Expression {
  const head = headAt(cursor);
  const end = cursor.afterBrackets(head.from, 200);
  const captures: string[] = [];
  const declared: Declarator[] = [];
  for (cursor.take(); cursor.mark() < end - 1;) {
    const own = headAt(cursor);
    const named = cursor.at('&') ? 1 : 0;
    if (cursor.peek(named).kind === Kind.Name && /^[=({]$/.test(cursor.peek(named + 1).text)) {
      const auto = namedTypeOf({ ...nameOf(cursor.token), name: 'auto' });
      const type = parsePointers(cursor, own.from, auto);
      declared.push(finishDeclarator(cursor, own, own.from, type, cursor.name(), 'header'));
    }
    let capture = '';
    while (cursor.mark() < end - 1 && !cursor.accept(',')) capture += cursor.take().text;
    if (capture) captures.push(capture);
  }
  cursor.skipTo(end);
  if (!isCpp(cursor.language) || !/^(?:[({<]|->|mutable)$/.test(cursor.token.text))
    return unknownSince(cursor, head.from, []);
  if (cursor.at('<')) head.template = parseTemplateParameters(cursor);
  const definition = parseFunction(cursor, head, undefined, undefined, 'plain');
  return {
    kind: 'lambda',
    site: definition.site,
    captures,
    declared,
    definition,
  };
}

/** The accessors in the braces of a Slang property or subscript. */
export function parseProperty(
  cursor: Cursor,
  head: Head,
  name: Name,
  type: TypeNode | undefined,
  indices: readonly Declarator[] = [],
): Statement[] {
  if (!cursor.at('{')) return [];
  return parseBraced(cursor, (): Statement[] => {
    const own = headAt(cursor);
    parsePrefixes(cursor, own);
    if (!cursor.at('get') && !cursor.at('set')) {
      cursor.take();
      return [];
    }
    const word = cursor.name();
    const sets = word.name === 'set';
    const parameters = parseParameters(cursor);
    if (sets && !parameters.length) {
      const site = { ...word.site, implicit: true };
      parameters.push({
        kind: 'variable',
        site,
        name: { ...word, site, name: 'newValue' },
        type,
        specifiers: [],
        attributes: [],
      });
    }
    const body = parseBody(cursor);
    return [
      {
        kind: 'function',
        site: cursor.site(own.from),
        name,
        form: sets ? 'setter' : 'getter',
        specifiers: head.specifiers,
        attributes: own.attributes,
        parameters: [...indices, ...parameters],
        returns: sets ? undefined : type,
        body,
      },
    ];
  });
}
