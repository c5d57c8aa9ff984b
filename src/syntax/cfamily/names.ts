import { Kind } from '../scanner';
import type { Cursor } from './cursor';
import { parseAssignment } from './expressions';
import { unknownSince } from './recovery';
import { bracketStep } from './tokens';
import type { Expression, Name, TemplateParameter, TypeNode } from './tree';
import { parseType } from './types';
import { ASSIGNMENTS, INTEGER_WORDS, isCpp } from './words';

const LONGEST_ARGUMENTS = 300;

/** What follows the `>` that closes the `<` here. Undefined if this can't be a template's arguments. */
function afterArguments(cursor: Cursor, certain: boolean): string | undefined {
  let angles = 0;
  let brackets = 0;
  let afterName = true;
  for (let index = cursor.mark(), count = 0; count < LONGEST_ARGUMENTS; count++) {
    const token = cursor.tokenAt(index);
    const { kind, text } = token;
    if (kind === Kind.End || text === ';' || text === '{' || (brackets += bracketStep(token)) < 0) break;
    if (!brackets && kind === Kind.Punctuation) {
      if (text === '<' && afterName) angles++;
      else if (text[0] === '>') {
        const closers = text.replace('=', '').length;
        if (closers >= angles) return text.slice(angles) || cursor.tokenAt(cursor.resolve(index + 1)).text;
        angles -= closers;
      } else if (ASSIGNMENTS.has(text) || (!certain && /^(?:&&|\|\||\?)$/.test(text))) break;
    }
    afterName = kind === Kind.Name;
    index = cursor.resolve(index + 1);
  }
  return undefined;
}

/** Whether the `<` after a name opens its arguments. */
function opensArguments(cursor: Cursor, name: string, asType: boolean): boolean {
  if (!cursor.at('<') || cursor.language === 'glsl') return false;
  const tight = !cursor.token.spaced;
  const known = cursor.isType(name) || name.endsWith('_cast');
  const next = afterArguments(cursor, tight && (asType || known) && cursor.language !== 'wgsl');
  if (next === undefined) return false;
  if (known || asType) return true;
  const typed = cursor.isType(cursor.peek(1).text);
  if (/^(?:[({]|::)$/.test(next)) return tight || typed || cursor.around.isDeclared(name);
  // Where no operand follows, the `>` can't be a comparison.
  return /^(?:[,;)\]?&|]|&&|\|\||==|>+|)$/.test(next) && (typed || !/^[>&]/.test(next) || next === '&&');
}

export function parseTemplateArgument(cursor: Cursor): TypeNode | Expression {
  const from = cursor.mark();
  const start = cursor.position;
  const type = parseType(cursor);
  if (type && /^[,>]/.test(cursor.token.text)) return type;
  // A function's type, as in `std::function<void(int)>`.
  const takes = type && cursor.at('(') && cursor.language === 'cpp' ? cursor.peek(1).text : undefined;
  if (takes && (takes === 'const' || cursor.tokenAt(from).text === 'void' || cursor.isType(takes))) {
    cursor.skipBrackets();
    return { kind: 'unknownType', site: cursor.site(from) };
  }
  cursor.position = start;
  return parseAssignment(cursor, true);
}

/** From `<` to its `>`. Passes over what `item` leaves of each item. */
function parseAngled<T>(
  cursor: Cursor,
  item: (cursor: Cursor) => T,
  spoil: (from: number, read: T) => T,
): T[] {
  const items: T[] = [];
  const stops = (): boolean => cursor.done || /^[,>;{})]/.test(cursor.token.text);
  cursor.enter();
  cursor.take();
  while (!stops()) {
    const from = cursor.mark();
    const read = item(cursor);
    const whole = stops();
    while (!stops()) {
      if (bracketStep(cursor.token) > 0) cursor.skipBrackets();
      else cursor.take();
    }
    items.push(whole ? read : spoil(from, read));
    if (!cursor.accept(',')) break;
  }
  cursor.acceptAngle();
  return cursor.leave(items);
}

export function parseTemplateArguments(cursor: Cursor): (TypeNode | Expression)[] {
  return parseAngled(cursor, parseTemplateArgument, (from) => unknownSince(cursor, from, []));
}

/** `typename T = float`, `int N`, and Slang's `T : IFoo` and `let N : int`. */
function parseTemplateParameter(cursor: Cursor): TemplateParameter {
  if (cursor.accept('template')) parseTemplateParameters(cursor);
  const value = cursor.accept('let');
  const keyword = cursor.accept('typename') || cursor.accept('class') || cursor.accept('each');
  const bare = value || keyword || /^[,>:=]/.test(cursor.peek(1).text.replace('::', '.'));
  let type = bare ? undefined : parseType(cursor);
  cursor.accept('...');
  const name = cursor.atName() ? cursor.take().text : '';
  const bound = cursor.accept(':') ? parseType(cursor) : undefined;
  if (value) type = bound;
  cursor.locals.set(name, !type);
  return { name, type, fallback: cursor.accept('=') ? parseTemplateArgument(cursor) : undefined };
}

export function parseTemplateParameters(cursor: Cursor): TemplateParameter[] {
  return cursor.at('<') ? parseAngled(cursor, parseTemplateParameter, (_, read) => read) : [];
}

/** What follows the word `operator`. */
function parseOperatorSymbol(cursor: Cursor): string {
  if (cursor.at('(') && cursor.peek(1).text === ')') return cursor.take().text + cursor.take().text;
  let symbol = '';
  while (!cursor.done && !/^[({;]$/.test(cursor.token.text)) {
    const { kind, text } = cursor.take();
    symbol += kind === Kind.Name ? ` ${text}` : text;
  }
  return symbol;
}

function parseWords(cursor: Cursor): string {
  let { text } = cursor.take();
  if (text === '~') return text + cursor.take().text;
  if (text === 'operator' && cursor.language !== 'glsl' && cursor.language !== 'wgsl')
    return text + parseOperatorSymbol(cursor);
  if (text === 'unsigned' && /^int[1-4]$/.test(cursor.token.text) && cursor.language === 'hlsl')
    return `u${cursor.take().text}`;
  if (INTEGER_WORDS.has(text)) while (INTEGER_WORDS.has(cursor.token.text)) text += ` ${cursor.take().text}`;
  return text;
}

/** A name with its qualifiers and template arguments. With `asType`, a `<` that is closed always opens them. */
export function parseName(cursor: Cursor, asType: boolean): Name {
  const from = cursor.mark();
  const qualifiers: Name[] = [];
  if (cursor.at('::')) qualifiers.push({ ...cursor.name(), name: '' });
  for (;;) {
    const start = cursor.mark();
    const name = parseWords(cursor);
    const variable =
      !qualifiers.length && cursor.tokens[from - 1]?.text !== '.' && cursor.locals.get(name) === false;
    const templateArguments =
      !variable && opensArguments(cursor, name, asType) ? parseTemplateArguments(cursor) : undefined;
    const next = cursor.at('::') ? cursor.peek(1) : undefined;
    const dotted =
      asType && cursor.language === 'slang' && cursor.at('.') && cursor.peek(1).kind === Kind.Name;
    const goesOn = dotted || next?.kind === Kind.Name || (next?.text === '~' && isCpp(cursor.language));
    const site = cursor.site(goesOn ? start : from);
    const node: Name = { kind: 'name', site, name, qualifiers: goesOn ? [] : qualifiers };
    const whole = templateArguments ? { ...node, templateArguments } : node;
    if (!goesOn) return whole;
    qualifiers.push(whole);
    cursor.take();
    cursor.accept('template');
  }
}
