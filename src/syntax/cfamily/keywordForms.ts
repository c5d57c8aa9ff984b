import { Kind } from '../scanner';
import { parseAttributes } from './attributes';
import { LONGEST_TEST, settle } from './conditions';
import type { Cursor } from './cursor';
import { parseSemantics, parseValue } from './declarations';
import type { Head } from './heads';
import { parseArguments } from './expressions';
import { parseFunction, parseParameters, parseProperty } from './functions';
import { parseTemplateParameters } from './names';
import { parseAlias, parseBlockOfGlobals, parseRecord, parseUsing } from './records';
import { skipUntil } from './recovery';
import { spell } from './tokens';
import type { Declarator, Statement } from './tree';
import { parseType } from './types';

// Declarations that start with a keyword, as WGSL's and some of Slang's do.

/** `name: type = value`. */
export function parseTypedName(cursor: Cursor, { from, specifiers, attributes }: Head): Declarator {
  const name = cursor.name();
  const typed = cursor.accept(':');
  if (typed) parseAttributes(cursor, attributes, false);
  const type = typed ? parseType(cursor) : undefined;
  parseSemantics(cursor, attributes, 'parameter');
  const value = cursor.accept('=') ? parseValue(cursor) : undefined;
  return { kind: 'variable', site: cursor.site(from), name, type, specifiers, attributes, value };
}

function featureHolds(cursor: Cursor): boolean {
  if (!cursor.at('(')) return false;
  const from = cursor.mark();
  const test = parseArguments(cursor).at(0);
  const answer =
    test && cursor.index - from <= LONGEST_TEST
      ? settle(test, {
          keyOf: (name) => `defined(${name})`,
          answer: (key) =>
            cursor.assumed.get(key) ?? cursor.around.feature?.(/^defined\((\w+)\)$/.exec(key)?.[1] ?? ''),
        })
      : { key: spell(cursor.tokens.slice(from, cursor.index)), holds: true };
  return typeof answer === 'boolean' ? answer : cursor.decide(answer.key, cursor.index) === answer.holds;
}

/** WESL's `@if(…) item`, with any `@elif` and `@else` after it. Gives the item that applies. */
export function parseFeatureChain<T>(cursor: Cursor, item: () => T[]): T[] {
  let chosen: T[] | undefined;
  cursor.enter();
  do {
    cursor.take();
    const word = cursor.take().text;
    if (chosen && word !== 'else') cursor.skipBrackets();
    const holds = !chosen && (word === 'else' || featureHolds(cursor));
    // An item that is left out needs no more questions answered.
    const { guessing } = cursor;
    cursor.guessing ||= !holds;
    const read = item();
    cursor.guessing = guessing;
    if (holds) chosen = read;
  } while (cursor.upcoming.text === '@' && /^el(?:if|se)$/.test(cursor.peek(1).text));
  return cursor.leave(chosen ?? []);
}

function parseVariable(cursor: Cursor, head: Head): Statement[] {
  head.specifiers.push(cursor.take().text);
  if (cursor.accept('<')) {
    while (cursor.atName() || cursor.at(','))
      if (cursor.take().text !== ',') head.specifiers.push(cursor.previous.text);
    cursor.acceptAngle();
  }
  if (!cursor.atName()) return [];
  cursor.locals.set(cursor.token.text, false);
  return [parseTypedName(cursor, head)];
}

function parseKeywordFunction(cursor: Cursor, head: Head): Statement[] {
  cursor.take();
  const name = cursor.name();
  if (cursor.at('<')) head.template = parseTemplateParameters(cursor);
  return [parseFunction(cursor, head, name, undefined, 'plain')];
}

function skipStatement(cursor: Cursor): Statement[] {
  skipUntil(cursor, /^;$/);
  return [];
}

function parsePrecision(cursor: Cursor, head: Head): Statement[] {
  cursor.take();
  const target = cursor.name();
  const declares = `precision ${cursor.token.text}`;
  skipUntil(cursor, /^;$/);
  return [{ kind: 'using', site: cursor.site(head.from), declares, target }];
}

function parseWgsl(cursor: Cursor, head: Head, word: string, named: boolean): Statement[] | undefined {
  if (word === 'override' && cursor.peek(1).text === 'fn') cursor.take();
  if (cursor.at('fn') && named) return parseKeywordFunction(cursor, head);
  if (/^(?:const|let|var|override)$/.test(word)) return parseVariable(cursor, head);
  if ((word === 'alias' || word === 'type') && named) return parseAlias(cursor, head);
  const idle =
    word === 'const_assert' || word === 'diagnostic' || (named && /^(?:enable|requires|import)$/.test(word));
  if (idle) return skipStatement(cursor);
  const record = word === 'struct' && parseRecord(cursor, head);
  return record ? [record] : undefined;
}

function parseSlang(cursor: Cursor, head: Head, word: string, named: boolean): Statement[] | undefined {
  if (word === '__subscript') {
    const name = { ...cursor.name(), name: 'operator[]' };
    const indices = parseParameters(cursor);
    return parseProperty(cursor, head, name, cursor.accept('->') ? parseType(cursor) : undefined, indices);
  }

  if (
    /^(?:import|module|implementing|__include|__exported|associatedtype)$/.test(word) &&
    cursor.peek(1).kind !== Kind.Punctuation
  )
    return skipStatement(cursor);
  if (!named) return undefined;
  if (word === 'let' || word === 'var') return parseVariable(cursor, head);
  if (word === 'func') return parseKeywordFunction(cursor, head);
  if (word === 'typealias') return parseAlias(cursor, head);
  if (word !== 'property') return undefined;
  head.specifiers.push(cursor.take().text);
  if (cursor.peek(1).text !== ':') return undefined;
  const name = cursor.name();
  cursor.take();
  return parseProperty(cursor, head, name, parseType(cursor));
}

/** Undefined if no such declaration starts here. */
export function parseKeywordForm(cursor: Cursor, head: Head): Statement[] | undefined {
  if (!cursor.atName()) return undefined;
  const word = cursor.token.text;
  const named = cursor.peek(1).kind === Kind.Name;
  if (cursor.language === 'wgsl') return parseWgsl(cursor, head, word, named);
  if ((word === 'interface' && named) || (word === 'extension' && cursor.language === 'slang')) {
    const record = parseRecord(cursor, head);
    return record && [record];
  }
  if (word === 'using' && named && /^[=<[]$/.test(cursor.peek(2).text)) return parseAlias(cursor, head);
  if (
    word === 'using'
      ? named || cursor.peek(1).text === '::'
      : word === 'namespace' && cursor.peek(2).text === '='
  )
    return parseUsing(cursor, head);
  if (word === 'static_assert' || word === '_Static_assert') return skipStatement(cursor);
  if (word === 'precision' && named) return parsePrecision(cursor, head);
  return (
    (cursor.language === 'slang' ? parseSlang(cursor, head, word, named) : undefined) ??
    parseBlockOfGlobals(cursor, head)
  );
}
