import type { Language, Span } from '../language';
import { Kind, Scanner } from '../scanner';
import type { Site, Source } from '../source';
import type { Condition } from './tree';
import type { Visit } from './visits';

/** The stretch of text that a token is spelled in: the user's own, one use of a macro's body, or one of an argument. */
export interface Origin {
  readonly file: Source;
  readonly extent: Span;
  readonly depth: number;
  readonly expansion?: Site;
  readonly parent?: Origin;
  /** What stands for it in the parent's text: the macro's use, or the parameter. */
  readonly place: Span;
  readonly macro?: MacroUse;
  /** For the text of a file, which reading of it this is. */
  readonly visit?: Visit;
}

export interface MacroUse {
  readonly name: string;
  readonly takesArguments: boolean;
  readonly site: Site;
}

export interface Alternative {
  readonly conditions: readonly Condition[];
  readonly tokens: readonly Token[];
}

/**
 * After preprocessing, a `Directive` token opens a stretch that is there only under its `guard`, and a
 * `DirectiveEnd` closes it.
 */
export interface Token extends Span {
  readonly kind: Kind;
  readonly text: string;
  /** A line break comes before it. */
  readonly newline: boolean;
  /** White space or a comment comes before it. */
  readonly spaced: boolean;
  readonly origin: Origin;
  /** A macro's name that is never expanded, as one inside its own expansion. */
  readonly inert?: boolean;
  readonly guard?: Condition;
  /** It stands for a macro with several definitions, each a whole expression. */
  readonly options?: {
    readonly use: MacroUse;
    readonly alternatives: readonly Alternative[];
    readonly size: number;
  };
}

export function originOf(file: Source, extent: Span): Origin {
  return { file, extent, depth: 0, place: extent };
}

/** The tokens in a stretch of a file. Directives are left out, unless the stretch lies inside one. */
export function tokenize(
  origin: Origin,
  span: Span,
  inDirective: boolean,
  language: Language = origin.file.language,
): Token[] {
  const source = origin.file.text;
  const scanner = new Scanner(source, language, span.start, false, inDirective);
  const tokens: Token[] = [];
  let skipping = false;
  for (
    let last = span.start, kind = scanner.next();
    kind !== Kind.End && scanner.end <= span.end;
    kind = scanner.next()
  ) {
    const { start, end, newline } = scanner;
    if (kind === Kind.DirectiveEnd && inDirective) break;
    if (kind === Kind.Directive || kind === Kind.DirectiveEnd) skipping = kind === Kind.Directive;
    else if (!skipping) {
      const text = source.slice(start, end);
      const spaced = start > last;
      tokens.push({
        kind,
        text,
        start,
        end,
        newline,
        spaced,
        origin,
        inert: false,
        guard: undefined,
        options: undefined,
      });
    }
    last = end;
  }
  return tokens;
}

/** A copy in another origin, with the white space of `spacing`. Its fields are written out, as a spread is slow. */
export function copyToken(
  token: Token,
  origin: Origin,
  spacing: Pick<Token, 'newline' | 'spaced'> = token,
): Token {
  const { kind, text, start, end, inert, guard, options } = token;
  return {
    kind,
    text,
    start,
    end,
    newline: spacing.newline,
    spaced: spacing.spaced,
    origin,
    inert,
    guard,
    options,
  };
}

/** The tokens of a text that is in no file. */
export function tokenizeText(text: string, language: Language): Token[] {
  const span = { start: 0, end: text.length };
  return tokenize(originOf({ id: '', text, language }, span), span, true);
}

/** Opens a guarded stretch or, with no condition, closes one. */
export function guardToken({ start, origin }: Token, guard?: Condition): Token {
  const kind = guard ? Kind.Directive : Kind.DirectiveEnd;
  return {
    kind,
    text: '',
    start,
    end: start,
    newline: false,
    spaced: true,
    origin,
    inert: false,
    guard,
    options: undefined,
  };
}

/** How many tokens these are, with those inside their options. */
export function sizeOf(tokens: readonly Token[]): number {
  return tokens.reduce((sum, { options }) => sum + (options?.size ?? 1), 0);
}

export function isGuard({ kind }: Token): boolean {
  return kind === Kind.Directive || kind === Kind.DirectiveEnd;
}

/** Adds the guards that lead from one list of conditions to another. */
export function changeGuards(
  tokens: Token[],
  near: Token,
  from: readonly Condition[],
  to: readonly Condition[],
): void {
  let shared = 0;
  while (
    shared < from.length &&
    from[shared].key === to.at(shared)?.key &&
    from[shared].holds === to[shared].holds
  )
    shared++;
  for (let open = from.length; open > shared; open--) tokens.push(guardToken(near));
  for (const condition of to.slice(shared)) tokens.push(guardToken(near, condition));
}

export function spell(tokens: readonly Token[]): string {
  return tokens.map(({ text, spaced }, index) => (spaced && index ? ` ${text}` : text)).join('');
}

/** 1 for a token that opens a bracket, -1 for one that closes it. */
export function bracketStep({ text }: Token): number {
  if (text === '(' || text === '[' || text === '{') return 1;
  return text === ')' || text === ']' || text === '}' ? -1 : 0;
}
