import type { Language } from '../language';
import { LIMITS, tooDeep } from '../limits';
import { Kind } from '../scanner';
import type { Site } from '../source';
import { namedType } from '../typeNames';
import { siteIn, siteOver } from './sites';
import { bracketStep, isGuard, type Token } from './tokens';
import type { Name } from './tree';

/** What the parser knows of the code round its tokens. */
export interface Surroundings {
  readonly language: Language;
  isType(name: string): boolean;
  /** Whether anything at the top level may declare the name. */
  isDeclared(name: string): boolean;
  /** The answer to `defined(name)`, for WESL's `@if`. */
  feature?(name: string): boolean | undefined;
  readonly packing?: number;
}

/** Thrown when the parser can't go on without the answer to an `#if`. One object serves, as it is thrown often. */
export class Fork extends Error {
  key = '';
  /** The index that both readings must reach. */
  reach = 0;
}

const FORK = new Fork();
const OTHER_TYPES =
  /^(?:void|auto|(?:float|half|double|u?int|bool)[1-4]x[1-4]|d?mat[2-4](?:x[2-4][fh]?)?|vector|matrix|vec|array|\w+_t)$/;

export function isBuiltInType(name: string): boolean {
  return namedType(name) !== undefined || OTHER_TYPES.test(name);
}

/** For each guard that opens, the index after the one that closes it. */
function linkGuards(tokens: readonly Token[]): Map<number, number> {
  const ends = new Map<number, number>();
  const open: number[] = [];
  tokens.forEach(({ kind }, index) => {
    if (kind === Kind.Directive) open.push(index);
    else if (kind === Kind.DirectiveEnd) ends.set(open.pop()!, index + 1);
  });
  return ends;
}

export interface Position {
  readonly index: number;
  readonly last: number;
  readonly depth: number;
}

/** A position in preprocessed tokens. It passes over guards whose answers are assumed, and forks at others. */
export class Cursor {
  index = 0;
  /** The index of the last token taken. */
  last = 0;
  depth = 0;
  readonly language: Language;
  /** Takes every guard that is not assumed to hold, in place of forking. */
  guessing = false;
  /** Whether anything so far could not be read. */
  stumbled = false;
  /** What remains of a `>>` or `>=` after a template's arguments took its first character. */
  private remainder: Token | undefined;
  private readonly ending: Token;
  private work = 0;

  constructor(
    readonly tokens: readonly Token[],
    readonly around: Surroundings,
    readonly assumed: Map<string, boolean> = new Map(),
    /** Whether each name declared so far is a type. */
    readonly locals: Map<string, boolean> = new Map(),
    readonly limit: number = tokens.length,
    private readonly guardEnds: ReadonlyMap<number, number> = linkGuards(tokens),
  ) {
    this.language = around.language;
    const { end, origin } = tokens[limit - 1];
    this.ending = { kind: Kind.End, text: '', start: end, end, newline: true, spaced: true, origin };
  }

  /** A cursor that will read from `index` up to here, later, under today's assumptions. */
  since(index: number): Cursor {
    const cursor = new Cursor(
      this.tokens,
      this.around,
      new Map(this.assumed),
      this.locals,
      this.index,
      this.guardEnds,
    );
    cursor.last = cursor.index = index;
    return cursor;
  }

  get token(): Token {
    if (this.remainder) return this.remainder;
    return this.tokenAt((this.index = this.resolve(this.index)));
  }

  get previous(): Token {
    return this.tokens[this.last];
  }

  get done(): boolean {
    return this.token.kind === Kind.End;
  }

  get position(): Position {
    return { index: this.index, last: this.last, depth: this.depth };
  }

  set position({ index, last, depth }: Position) {
    this.index = index;
    this.last = last;
    this.depth = depth;
    this.remainder = undefined;
  }

  /** Reading again has cost so much that no more statements are widened. */
  get tired(): boolean {
    return this.work > 100_000 + 40 * this.tokens.length;
  }

  tokenAt(index: number): Token {
    return index < this.limit ? this.tokens[index] : this.ending;
  }

  guardEnd(index: number): number {
    return Math.min(this.guardEnds.get(index) ?? this.limit, this.limit);
  }

  /** The index of the first token from `index` on that is there. With `halts`, it may be an undecided guard. */
  resolve(index: number, halts: boolean = false): number {
    for (let token; isGuard((token = this.tokenAt(index)));) {
      const { guard } = token;
      if (guard && halts && !this.guessing && !this.assumed.has(guard.key)) break;
      index =
        !guard || this.decide(guard.key, this.guardEnd(index)) === guard.holds
          ? index + 1
          : this.guardEnd(index);
    }
    return index;
  }

  decide(key: string, reach: number): boolean {
    const answer = this.assumed.get(key) ?? (this.guessing || undefined);
    if (answer === undefined) throw fork(key, reach);
    return answer;
  }

  /** The next token, or an undecided guard. Looking at it never forks. */
  get upcoming(): Token {
    return this.remainder ?? this.tokenAt(this.resolve(this.index, true));
  }

  /** The index of the current token. */
  mark(): number {
    return (this.index = this.resolve(this.index));
  }

  indexAhead(count: number): number {
    let index = this.mark();
    while (count-- > 0) index = this.resolve(index + 1);
    return index;
  }

  peek(count: number): Token {
    return this.tokenAt(this.indexAhead(count));
  }

  take(): Token {
    const { token } = this;
    if (token.kind !== Kind.End) this.last = this.index++;
    this.remainder = undefined;
    if (++this.work > 400_000 + 100 * this.tokens.length) throw tooDeep();
    return token;
  }

  at(text: string): boolean {
    return this.token.text === text;
  }

  atName(): boolean {
    return this.token.kind === Kind.Name;
  }

  accept(text: string): boolean {
    if (!this.at(text)) return false;
    this.take();
    return true;
  }

  /** Takes one `>`, though it may be part of a longer token. */
  acceptAngle(): boolean {
    const { token } = this;
    if (token.text.length === 1 || token.text[0] !== '>') return this.accept('>');
    this.last = this.index;
    this.remainder = { ...token, text: token.text.slice(1), start: token.start + 1 };
    return true;
  }

  /** The index after the bracket that closes the one at `index`. Guards inside fork only if they hold its end. */
  afterBrackets(index: number, reach: number = Infinity): number {
    const last = Math.min(this.limit, index + reach);
    const guessed: number[] = [];
    for (let depth = 0; index < last; index++) {
      const token = this.tokens[index];
      if (token.guard) {
        const answer = this.assumed.get(token.guard.key);
        if ((answer ?? true) !== token.guard.holds) index = this.guardEnd(index) - 1;
        else if (answer === undefined) guessed.push(index);
      } else if ((depth += bracketStep(token)) <= 0) {
        const holder = guessed.find((guard) => this.guardEnd(guard) > index);
        if (holder !== undefined) this.resolve(holder);
        return index + 1;
      }
    }
    return last;
  }

  skipBrackets(): void {
    this.skipTo(this.afterBrackets(this.mark()));
  }

  skipTo(index: number): void {
    this.work += (index - this.index) >> 3;
    this.position = { index, last: index - 1, depth: this.depth };
  }

  enter(): void {
    if (++this.depth > LIMITS.nesting) throw tooDeep();
  }

  leave<T>(result: T): T {
    this.depth--;
    return result;
  }

  isType(name: string): boolean {
    return this.locals.get(name) ?? (isBuiltInType(name) || this.around.isType(name));
  }

  /** The site of all that was taken from index `from` on. It belongs to the text that spells `own`, if given. */
  site(from: number, own?: Token, operator?: Token): Site {
    const { previous } = this;
    if (from > this.last) {
      const site = siteOver(previous, previous);
      return { ...site, start: site.end };
    }
    const last = this.remainder ? { ...previous, end: this.remainder.start } : previous;
    const first = this.tokens[from];
    return own ? siteIn(own.origin, first, last, operator) : siteOver(first, last, operator);
  }

  name(): Name {
    return nameOf(this.take());
  }
}

const UNQUALIFIED: readonly Name[] = [];

export function nameOf(token: Token): Name {
  return {
    kind: 'name',
    site: siteIn(token.origin, token, token),
    name: token.text,
    qualifiers: UNQUALIFIED,
  };
}

export function fork(key: string, reach: number): Fork {
  FORK.key = key;
  FORK.reach = reach;
  return FORK;
}
