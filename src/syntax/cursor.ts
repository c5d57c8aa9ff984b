import type { Language, Span } from './language';
import { LIMITS, tooDeep } from './limits';
import { Sign, type SignTest } from './outline';
import { Kind, Scanner } from './scanner';
import { rootName, type Expression, type NameNode } from './tree';

export interface Token extends Span {
  readonly kind: Kind;
  /** For a string, only its first character. For a directive, `#` and its word. */
  readonly text: string;
  readonly newline: boolean;
  readonly sign: Sign;
}

/** The tokens of a stretch of text, closed by an `End`. */
export function tokenize(text: string, language: Language, span: Span, signOf: SignTest): Token[] {
  const scanner = new Scanner(text, language, span.start, false);
  const tokens: Token[] = [];
  for (let kind = scanner.next(); kind !== Kind.End && scanner.end <= span.end; kind = scanner.next()) {
    const { start, end, newline } = scanner;
    let word: string;
    if (kind === Kind.String || kind === Kind.StringOpen) word = `"${text[start]}`;
    else if (kind === Kind.Directive) word = `#${text.slice(start + 1, end).trim()}`;
    else word = end === start + 1 ? text[start] : text.slice(start, end);
    tokens.push({ kind, start, end, text: word, newline, sign: signOf(scanner) });
  }
  tokens.push({ kind: Kind.End, start: span.end, end: span.end, text: '', newline: true, sign: Sign.None });
  return tokens;
}

const LONGEST_TYPE_ARGUMENTS = 60;

/** A position in a list of tokens, with what every part of the parser shares. */
export class Cursor {
  index = 0;
  token: Token;
  /** The end of the last token taken. */
  end = 0;
  /** Every name assigned so far, in order. */
  readonly assigned: string[] = [];
  readonly script: boolean;
  readonly wgsl: boolean;
  private depth = 0;

  constructor(
    readonly tokens: readonly Token[],
    readonly language: Language,
  ) {
    this.token = tokens[0];
    this.script = language === 'script';
    this.wgsl = language === 'wgsl';
  }

  /** At the end of the tokens or of a directive. */
  get done(): boolean {
    return this.token.kind === Kind.End || this.token.kind === Kind.DirectiveEnd;
  }

  peek(ahead: number): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)];
  }

  moveTo(index: number): void {
    this.index = Math.min(index, this.tokens.length - 1);
    this.token = this.tokens[this.index];
    if (this.index > 0) this.end = this.tokens[this.index - 1].end;
  }

  take(): Token {
    const taken = this.token;
    if (taken.kind !== Kind.End) this.token = this.tokens[++this.index];
    this.end = taken.end;
    return taken;
  }

  at(text: string): boolean {
    return this.token.text === text;
  }

  atKind(kind: Kind): boolean {
    return this.token.kind === kind;
  }

  accept(text: string): boolean {
    if (this.token.text !== text) return false;
    this.take();
    return true;
  }

  name(): NameNode {
    const { start, end, text } = this.take();
    return { kind: 'name', start, end, name: text };
  }

  enter(): void {
    if (++this.depth > LIMITS.nesting) throw tooDeep();
  }

  leave<T>(result: T): T {
    this.depth--;
    return result;
  }

  noteAssigned(target: Expression): void {
    const root = rootName(target);
    if (root) this.assigned.push(root.name);
  }

  skipDirective(): void {
    while (!this.done) this.take();
    this.take();
  }

  /** The index after the bracket that closes the one at `index`, looking at most `reach` tokens on. */
  afterBrackets(index: number, reach: number = Infinity): number {
    const last = Math.min(this.tokens.length - 1, index + reach);
    for (let depth = 0; index < last; index++) {
      const text = this.tokens[index].text;
      if (text === '(' || text === '[' || text === '{') depth++;
      else if ((text === ')' || text === ']' || text === '}') && --depth <= 0) return index + 1;
    }
    return last;
  }

  skipBrackets(): void {
    this.moveTo(this.afterBrackets(this.index));
  }

  /** The index after the `>` that closes the `<` at `index`, or 0 if these are not type arguments. */
  afterTypeArguments(index: number): number {
    const last = Math.min(this.tokens.length - 1, index + LONGEST_TYPE_ARGUMENTS);
    for (let depth = 0; index < last; index++) {
      const { kind, text } = this.tokens[index];
      if (kind !== Kind.Punctuation) continue;
      if (text === '<') depth++;
      else if (text[0] === '>') {
        depth -= text.length;
        if (depth <= 0 || text.endsWith('=')) return depth === 0 && !text.endsWith('=') ? index + 1 : 0;
      } else if (!/^(?:[,*.[\]]|::)$/.test(text) && !(this.script ? '|{}:'.includes(text) : text === '&'))
        return 0;
    }
    return 0;
  }

  /** Takes the tokens up to `index`, and returns the names and numbers among them. */
  takeWords(index: number): string[] {
    const words: string[] = [];
    while (this.index < index) {
      const { kind, text } = this.take();
      if (kind !== Kind.Punctuation && !this.at('::')) words.push(text);
    }
    return words;
  }
}
