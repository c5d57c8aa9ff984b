import { Kind } from '../scanner';
import type { Cursor } from './cursor';
import { parseArguments, parseAssignment } from './expressions';
import { parseName } from './names';
import { skipUntil } from './recovery';
import type { Expression, Name, TypeNode } from './tree';
import { OPERATOR_WORDS, RECORD_WORDS, SPECIFIERS, STATEMENT_WORDS } from './words';

export function namedTypeOf(name: Name, constant: boolean = false): TypeNode {
  return { kind: 'namedType', site: name.site, name, constant };
}

/** Whether the current word is a specifier, and not a variable of the same name. */
export function atSpecifier(cursor: Cursor): boolean {
  const { text } = cursor.token;
  if (!SPECIFIERS[cursor.language].has(text)) return false;
  const next = cursor.peek(1);
  return (
    /^(?:const|volatile|virtual|__restrict\w*)$/.test(text) ||
    next.kind === Kind.Name ||
    next.text === '::' ||
    (next.text === '[' && cursor.peek(2).text === '[')
  );
}

/** Any `*`s and `&`s after a type that began at `from`. */
export function parsePointers(cursor: Cursor, from: number, type: TypeNode): TypeNode {
  if (cursor.language === 'glsl' || cursor.language === 'wgsl') return type;
  const { depth } = cursor;
  for (; /^(?:\*|&&?)$/.test(cursor.token.text); cursor.enter()) {
    const kind = cursor.take().text === '*' ? 'pointerType' : 'referenceType';
    type = { kind, site: cursor.site(from), target: type };
    while (atSpecifier(cursor)) cursor.take();
  }
  cursor.depth = depth;
  return type;
}

/** Any `[n]`s. The first is the outermost. */
export function parseDimensions(cursor: Cursor, from: number, element: TypeNode): TypeNode {
  const lengths: (Expression | undefined)[] = [];
  const { depth } = cursor;
  for (; cursor.at('[') && cursor.peek(1).text !== '['; cursor.enter()) {
    cursor.take();
    lengths.push(cursor.at(']') ? undefined : parseAssignment(cursor));
    skipUntil(cursor, /^[\])]$/);
    cursor.accept(']');
  }
  cursor.depth = depth;
  return lengths.reduceRight<TypeNode>(
    (type, length) => ({ kind: 'arrayType', site: cursor.site(from), element: type, length }),
    element,
  );
}

/** A type's name, with no specifier before it and no pointer after it. */
export function parseBaseType(cursor: Cursor, constant: boolean): TypeNode | undefined {
  const from = cursor.mark();
  if (cursor.at('typename') || (RECORD_WORDS.has(cursor.token.text) && cursor.peek(1).kind === Kind.Name))
    cursor.take();
  const { text } = cursor.token;
  if (!(cursor.atName() || text === '::') || STATEMENT_WORDS.has(text) || text === 'sizeof') return undefined;
  if (!/^(?:decltype|typeof|__typeof__)$/.test(text) || cursor.peek(1).text !== '(')
    return namedTypeOf(parseName(cursor, true), constant);
  cursor.take();
  const [operand, ...others] = parseArguments(cursor);
  const inner = cursor.at('::') && parseName(cursor, true);
  const site = cursor.site(from);
  return inner || others.length || cursor.tokenAt(from + 2).text === ')'
    ? { kind: 'unknownType', site }
    : { kind: 'computedType', site, operand };
}

function takeSpecifiers(cursor: Cursor): boolean {
  let constant = false;
  while (atSpecifier(cursor)) constant = /^const(?:ant)?$/.test(cursor.take().text) || constant;
  return constant;
}

/** A type that stands alone. If there is none, the cursor may still have moved. */
export function parseType(cursor: Cursor): TypeNode | undefined {
  const from = cursor.mark();
  let type = parseBaseType(cursor, takeSpecifiers(cursor));
  if (!type) return undefined;
  if (takeSpecifiers(cursor) && type.kind === 'namedType') type = { ...type, constant: true };
  return parseDimensions(cursor, from, parsePointers(cursor, from, type));
}

/** Whether the words of a type show that it is one. */
export function isSurelyType(cursor: Cursor, type: TypeNode): boolean {
  if (type.kind === 'arrayType') return isSurelyType(cursor, type.element);
  if (type.kind !== 'namedType') return true;
  const { name } = type.name;
  return type.constant || name.includes(' ') || cursor.isType(name);
}

/** The `(T)` of a cast. A name in brackets is taken for a type only if it is one, or if a value follows at once. */
export function parseCastType(cursor: Cursor): TypeNode | undefined {
  if (cursor.language === 'wgsl' || cursor.peek(1).kind !== Kind.Name) return undefined;
  const start = cursor.position;
  const word = cursor.peek(1).text;
  const second = cursor.peek(2);
  if (
    cursor.locals.get(word) === false ||
    (second.kind !== Kind.Name && !/^(?:[)*&<[]|::)$/.test(second.text))
  )
    return undefined;
  if (second.text === '[' && !cursor.isType(word)) return undefined;
  cursor.take();
  const type = parseType(cursor);
  if (type && cursor.accept(')')) {
    const { kind, text, newline } = cursor.token;
    const word = kind === Kind.Name && !STATEMENT_WORDS.has(text) && !OPERATOR_WORDS.has(text);
    const value = word || kind === Kind.Number || kind === Kind.String || /^[~!(]$/.test(text);
    if (
      isSurelyType(cursor, type)
        ? value || /^(?:[-+*&{]|\+\+|--|::)$/.test(text)
        : value && !newline && cursor.language !== 'glsl'
    )
      return type;
  }
  cursor.position = start;
  return undefined;
}
