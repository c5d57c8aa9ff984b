import { Kind } from '../scanner';
import { parseAttributes } from './attributes';
import { parseCases } from './cases';
import { fork, type Cursor } from './cursor';
import { atStatementEnd } from './declarations';
import { headAt, parsePrefixes } from './heads';
import { parseExpression, salvage } from './expressions';
import { parseBraced } from './lists';
import { missing, skipUntil, unknownSince } from './recovery';
import { parseBlock, parseSimple, parseStatement, parseSubstatement } from './statements';
import { isGuard } from './tokens';
import type { Expression, Statement } from './tree';

/** An expression up to one of the tokens that end it in a statement's header. */
function parseClause(cursor: Cursor): Expression {
  const from = cursor.mark();
  return salvage(
    cursor,
    from,
    parseExpression(cursor),
    () => atStatementEnd(cursor) || /^[){]$/.test(cursor.token.text),
  );
}

function parseHeaderItem(cursor: Cursor): Statement[] {
  if (cursor.at(';') || cursor.at(')')) return [];
  const head = headAt(cursor);
  parsePrefixes(cursor, head);
  return parseSimple(cursor, head, 'header');
}

/** The bracketed test of an `if`, a `while` or a `switch`, with what it declares. */
function parseTest(cursor: Cursor): { first: Statement[]; test: Expression } {
  if (cursor.language === 'wgsl' || !cursor.accept('(')) return { first: [], test: parseClause(cursor) };
  const start = cursor.position;
  let first: Statement[] = [];
  let test: Expression | undefined;
  const end = cursor.afterBrackets(cursor.last, 100);
  const declares =
    cursor.language !== 'glsl' &&
    cursor.tokens.slice(cursor.index, end).some(({ text }) => text === '=' || text === ';');
  if (declares && cursor.tokenAt(end - 1).text === ')') {
    first = parseHeaderItem(cursor);
    const last = first.at(-1);
    if (last?.kind === 'variable' && last.value && cursor.at(')')) test = last.name;
    else if (!cursor.accept(';')) {
      first = [];
      cursor.position = start;
    }
  }
  test ??= parseClause(cursor);
  cursor.accept(')');
  return { first, test };
}

/** Takes a word that continues a statement. It forks only if an `#if` that follows may bring that word. */
function acceptSequel(cursor: Cursor, word: string): boolean {
  const next = cursor.resolve(cursor.index, true);
  if (!cursor.tokenAt(next).guard) return cursor.accept(word);
  const starts = [next];
  for (let count = 0, index; (index = starts.pop()) !== undefined && count < 64; count++) {
    const token = cursor.tokenAt(index);
    if (token.text === word) return cursor.accept(word);
    if (token.guard) starts.push(cursor.guardEnd(index));
    if (isGuard(token) && (token.guard || !cursor.tokenAt(index - 1).guard)) starts.push(index + 1);
  }
  return false;
}

function parseIf(cursor: Cursor, from: number): Statement {
  const constant = cursor.accept('constexpr');
  const { first, test } = parseTest(cursor);
  parseAttributes(cursor, [], false);
  const whenTrue = parseSubstatement(cursor);
  const whenFalse = acceptSequel(cursor, 'else') ? parseSubstatement(cursor) : [];
  return { kind: 'if', site: cursor.site(from), first, constant, test, whenTrue, whenFalse };
}

function parseFor(cursor: Cursor, from: number): Statement {
  cursor.accept('(');
  const first = parseHeaderItem(cursor);
  const variable = first.at(0);
  if (variable?.kind === 'variable' && (cursor.accept(':') || cursor.accept('in'))) {
    const range = parseClause(cursor);
    cursor.accept(')');
    const body = parseSubstatement(cursor);
    return { kind: 'forEach', site: cursor.site(from), variable, range, body };
  }
  const rest = cursor.mark();
  skipUntil(cursor, /^[){]$/);
  if (cursor.index > rest) first.push(unknownSince(cursor, rest, []));
  const test = !cursor.accept(';') ? missing(cursor) : cursor.at(';') ? undefined : parseClause(cursor);
  const step = cursor.accept(';') && !cursor.at(')') ? [parseClause(cursor)] : [];
  cursor.accept(')');
  const body = parseSubstatement(cursor);
  return { kind: 'loop', site: cursor.site(from), first, test, testsLast: false, step, body };
}

function parseWhile(cursor: Cursor, from: number): Statement {
  const { first, test } = parseTest(cursor);
  const body = parseSubstatement(cursor);
  const site = cursor.site(from);
  if (!first.length) return { kind: 'loop', site, first, test, testsLast: false, step: [], body };
  // What the test declares is made anew on each round.
  const round: Statement = {
    kind: 'if',
    site,
    first,
    test,
    whenTrue: body,
    whenFalse: [{ kind: 'break', site }],
  };
  return { kind: 'loop', site, first: [], testsLast: false, step: [], body: [round] };
}

function parseDo(cursor: Cursor, from: number): Statement {
  const body = parseSubstatement(cursor);
  const test = cursor.accept('while') ? parseTest(cursor).test : missing(cursor);
  return { kind: 'loop', site: cursor.site(from), first: [], test, testsLast: true, step: [], body };
}

/** WGSL's `loop`. Its test says whether to go on, so it is the opposite of `break if`. */
function parseLoop(cursor: Cursor, from: number): Statement {
  let step: Statement[] = [];
  let test: Expression | undefined;
  const { size } = cursor.assumed;
  const requireSettled = (): void => {
    if (cursor.assumed.size > size) throw fork([...cursor.assumed.keys()][size], cursor.index);
  };
  const parseStep = (): Statement[] => {
    if (!cursor.at('break') || cursor.peek(1).text !== 'if') return parseStatement(cursor, 'body');
    requireSettled();
    cursor.skipTo(cursor.indexAhead(2));
    const operand = parseClause(cursor);
    test = {
      kind: 'prefix',
      site: { ...operand.site, operator: undefined, implicit: true },
      operator: '!',
      operand,
    };
    return [];
  };
  parseAttributes(cursor, [], false);
  const body = parseBraced(cursor, () => {
    if (!cursor.accept('continuing')) return parseStatement(cursor, 'body');
    requireSettled();
    step = parseBraced(cursor, parseStep);
    return [];
  });
  return { kind: 'loop', site: cursor.site(from), first: [], test, testsLast: true, step, body };
}

function parseSwitch(cursor: Cursor, from: number): Statement {
  const { first, test: value } = parseTest(cursor);
  const cases = cursor.at('{') ? parseCases(cursor) : [];
  const site = cursor.site(from);
  const node: Statement = { kind: 'switch', site, value, cases };
  return first.length ? { kind: 'block', site, body: [...first, node] } : node;
}

function parseTry(cursor: Cursor, from: number): Statement {
  const body = parseBlock(cursor);
  const handlers: Statement[][] = [];
  while (acceptSequel(cursor, 'catch')) {
    if (cursor.at('(')) cursor.skipBrackets();
    handlers.push(parseSubstatement(cursor));
  }
  return { kind: 'try', site: cursor.site(from), body, handlers };
}

function parseReturn(cursor: Cursor, from: number): Statement {
  const start = cursor.mark();
  const bare = cursor.done || cursor.at(';') || cursor.at('}');
  const value = bare
    ? undefined
    : salvage(cursor, start, parseExpression(cursor), () => atStatementEnd(cursor));
  return { kind: 'return', site: cursor.site(from), value };
}

/** An `else` whose `if` is elsewhere, as at the start of a chunk. */
function parseStrayElse(cursor: Cursor, from: number): Statement {
  const test = missing(cursor);
  const whenFalse = parseSubstatement(cursor);
  return { kind: 'if', site: cursor.site(from), first: [], test, whenTrue: [], whenFalse };
}

function jump(kind: 'break' | 'continue' | 'discard' | 'throw' | 'goto'): Form {
  return (cursor, from) => {
    if (!atStatementEnd(cursor)) skipUntil(cursor, /^;$/);
    return { kind, site: cursor.site(from) };
  };
}

type Form = (cursor: Cursor, from: number) => Statement;

const FORMS: ReadonlyMap<string, Form> = new Map([
  ['if', parseIf],
  ['else', parseStrayElse],
  ['for', parseFor],
  ['while', parseWhile],
  ['do', parseDo],
  ['loop', parseLoop],
  ['switch', parseSwitch],
  ['try', parseTry],
  ['return', parseReturn],
  ...(['break', 'continue', 'discard', 'throw', 'goto'] as const).map((kind) => [kind, jump(kind)] as const),
]);

/** A statement that starts with a keyword of control flow, if one starts here. */
export function parseControl(cursor: Cursor): Statement[] | undefined {
  const from = cursor.mark();
  const { text } = cursor.token;
  const form = FORMS.get(text);
  if (
    !form ||
    (text === 'loop' && cursor.language !== 'wgsl') ||
    (text === 'try' && cursor.peek(1).text !== '{')
  )
    return undefined;
  if (text === 'discard' && cursor.peek(1).kind === Kind.Punctuation && !/^[;}]$/.test(cursor.peek(1).text))
    return undefined;
  cursor.take();
  const statement = form(cursor, from);
  if (!/^(?:if|else|for|while|loop|switch|try)$/.test(text) && cursor.upcoming.text === ';') cursor.take();
  return [statement];
}
