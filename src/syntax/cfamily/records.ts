import { Kind } from '../scanner';
import { parseAttributes } from './attributes';
import type { Cursor } from './cursor';
import { parseDeclarators, parseSemantics, parseValue } from './declarations';
import { headAt, type Head } from './heads';
import { parseFeatureChain, parseTypedName } from './keywordForms';
import { parseBraced } from './lists';
import { parseName, parseTemplateParameters } from './names';
import { skipUntil, unknownSince } from './recovery';
import { parseStatement } from './statements';
import type { Attribute, EnumNode, Name, Statement, StructNode, TypeNode } from './tree';
import { parseType } from './types';
import { USING_NAMESPACE } from './words';

/** An enumerator or a member of a WGSL struct, with its comma. */
function parseListed(cursor: Cursor): Statement[] {
  const head = headAt(cursor);
  parseAttributes(cursor, head.attributes, true);
  if (cursor.at('@')) return parseFeatureChain(cursor, () => parseListed(cursor));
  let member: Statement | undefined;
  if (cursor.language === 'wgsl' && cursor.atName()) member = parseTypedName(cursor, head);
  else if (cursor.atName()) {
    const name = cursor.name();
    parseAttributes(cursor, head.attributes, false);
    const value = cursor.accept('=') ? parseValue(cursor) : undefined;
    member = {
      kind: 'variable',
      site: cursor.site(head.from),
      name,
      specifiers: [],
      attributes: head.attributes,
      value,
    };
  }
  if (cursor.mark() === head.from || !cursor.token.newline) {
    const end = cursor.index;
    skipUntil(cursor, /^,$/);
    if (cursor.index > end) member = unknownSince(cursor, head.from, []);
  }
  if (!cursor.accept(',')) cursor.accept(';');
  return member ? [member] : [];
}

function parseMembers(cursor: Cursor, owner: Name | undefined): Statement[] {
  cursor.enter();
  const item = cursor.language === 'wgsl' ? parseListed : () => parseStatement(cursor, 'member', owner?.name);
  return cursor.leave(parseBraced(cursor, item));
}

function parseBases(cursor: Cursor): TypeNode[] {
  const bases: TypeNode[] = [];
  if (!cursor.accept(':')) return bases;
  do {
    while (/^(?:public|private|protected|virtual)$/.test(cursor.token.text)) cursor.take();
    const base = parseType(cursor);
    if (base) bases.push(base);
  } while (cursor.accept(','));
  return bases;
}

/** The last of the words before a record's braces. Any others are macros that we don't know. */
function parseRecordName(cursor: Cursor, head: Head, attributes: Attribute[]): Name | undefined {
  let name: Name | undefined;
  for (let count = 0; count < 4; count++) {
    parseAttributes(cursor, attributes, count === 0);
    if (!cursor.atName() || cursor.at('where')) break;
    if (cursor.accept('final')) continue;
    if (name && cursor.isType(name.name) && !/^[A-Z_\d]+$/.test(name.name)) break;
    name = cursor.language === 'slang' ? cursor.name() : parseName(cursor, true);
    if (cursor.at('<')) head.template = parseTemplateParameters(cursor);
    if (cursor.at('(') && count === 0) cursor.skipBrackets();
  }
  return name;
}

/** From `struct`, `class`, `union`, `enum`, or Slang's `interface` or `extension`. Takes nothing if no braces follow. */
export function parseRecord(cursor: Cursor, head: Head): StructNode | EnumNode | undefined {
  const start = cursor.position;
  const word = cursor.take().text;
  const scoped = word === 'enum' && (cursor.accept('class') || cursor.accept('struct'));
  if (cursor.at('<')) head.template = parseTemplateParameters(cursor);
  const attributes = [...head.attributes];
  const name = parseRecordName(cursor, head, attributes);
  const bases = parseBases(cursor);
  if (cursor.at('where')) skipUntil(cursor, /^\{$/);
  // A template that is only declared may still have specialisations.
  const declaresOnly =
    cursor.at(';') && (word === 'enum' ? scoped || bases.length > 0 : head.template !== undefined);
  if (!cursor.at('{') && !declaresOnly) {
    cursor.position = start;
    return undefined;
  }
  if (name) cursor.locals.set(name.name, true);
  if (word === 'enum') {
    const members = cursor.at('{') ? parseBraced(cursor, parseListed) : [];
    return {
      kind: 'enum',
      site: cursor.site(head.from),
      name,
      scoped,
      attributes,
      base: bases.at(0),
      members,
    };
  }
  const members = declaresOnly ? [] : parseMembers(cursor, name);
  if (declaresOnly) head.specifiers.push('incomplete');
  if (cursor.upcoming.text === '__attribute__') parseAttributes(cursor, attributes, false);
  const own = word === 'struct' || word === 'class' || word === 'union';
  return {
    kind: 'struct',
    site: cursor.site(head.from),
    keyword: own ? word : 'struct',
    name,
    specifiers: own ? [...head.specifiers] : [...head.specifiers, word],
    attributes,
    template: head.template,
    bases,
    members,
    packing: cursor.around.packing,
  };
}

/** A GLSL interface block or an HLSL `cbuffer`, with its instance if it has one. */
export function parseBlockOfGlobals(cursor: Cursor, head: Head): Statement[] | undefined {
  const buffer =
    /^[ct]buffer$/.test(cursor.token.text) &&
    (cursor.peek(1).kind === Kind.Name || cursor.peek(1).text === '{');
  const qualified = head.specifiers.some((word) => /^(?:uniform|buffer|in|out|shared)$/.test(word));
  if (!buffer && !(qualified && cursor.atName() && cursor.peek(1).text === '{' && !cursor.at('struct')))
    return undefined;
  if (buffer) head.specifiers.push(cursor.take().text);
  const name = cursor.atName() ? cursor.name() : undefined;
  const attributes = [...head.attributes];
  parseSemantics(cursor, attributes, 'file');
  const members = cursor.at('{') ? parseMembers(cursor, undefined) : [];
  const { specifiers } = head;
  const site = cursor.site(head.from);
  const declaration: StructNode = {
    kind: 'struct',
    site,
    keyword: 'block',
    name,
    specifiers,
    attributes,
    bases: [],
    members,
  };
  if (buffer) return [declaration];
  return [declaration, ...parseDeclarators(cursor, head, { kind: 'inlineType', site, declaration }, 'file')];
}

/** `using T = …`, WGSL's `alias` and Slang's `typealias`, from the keyword. */
export function parseAlias(cursor: Cursor, head: Head): Statement[] {
  cursor.take();
  const name = cursor.name();
  const template = cursor.at('<') ? parseTemplateParameters(cursor) : head.template;
  const aliases = cursor.accept('=');
  const read = aliases ? parseType(cursor) : undefined;
  const whole = cursor.at(';') || cursor.token.newline;
  if (!whole) skipUntil(cursor, /^;$/);
  if (!aliases) return [];
  cursor.locals.set(name.name, true);
  const site = cursor.site(head.from);
  return [
    { kind: 'alias', site, name, type: read && whole ? read : { kind: 'unknownType', site }, template },
  ];
}

/** `using a::b`, `using namespace a` and `namespace b = a`, from the keyword. */
export function parseUsing(cursor: Cursor, head: Head): Statement[] {
  let declares: string | undefined;
  if (cursor.take().text === 'namespace') {
    declares = `namespace ${cursor.take().text}`;
    cursor.take();
  } else if (cursor.accept('namespace') || cursor.language === 'slang') declares = USING_NAMESPACE;
  const statements: Statement[] = [];
  do {
    cursor.accept('typename');
    if (!cursor.atName() && !cursor.at('::')) break;
    const target = parseName(cursor, true);
    statements.push({
      kind: 'using',
      site: cursor.site(head.from),
      declares: declares ?? target.name,
      target,
    });
  } while (cursor.accept(','));
  if (!cursor.token.newline) skipUntil(cursor, /^;$/);
  return statements;
}
