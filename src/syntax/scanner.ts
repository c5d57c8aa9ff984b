import { Char, isNameCharacter } from './characters';
import type { Language } from './language';
import { MarkupScanner, type OpenText } from './markup';
import { afterDisabledCode, afterImportList, afterNestedComment, operatorEnd } from './stretches';

export { Char, hashName } from './characters';

export const enum Kind {
  End,
  Name,
  Number,
  /** A whole string, or the last piece of one with holes. JSX elements count as strings. */
  String,
  /** A piece of a string that a hole follows. */
  StringOpen,
  Punctuation,
  /** `#` and its word. The rest of the line follows as tokens, then `DirectiveEnd`. */
  Directive,
  DirectiveEnd,
}

const C_NUMBER =
  /0[xX](?:[\da-fA-F]|'(?=[\da-fA-F]))*(?:\.(?![rgxyzw])[\da-fA-F]*)?(?:[pP][+-]?\d+)?\w*|(?:\d|'(?=\d))*(?:\.(?![rgbaxyzw]+\b)\d*)?(?:[eE][+-]?\d+)?(?:\w|'(?=\d))*/y;
const SCRIPT_NUMBER = /0[xXbBoO]\w*|[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?\d+)?\w*/y;
const REGULAR_EXPRESSION = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,500}\]){1,2000}\/[a-z]*/y;
const KEYWORD_BEFORE_VALUE =
  /(?<![\w$]|[^.]\.)(?:return|typeof|case|yield|await|in|of|void|throw|else|default)\s*$/;
const LINE_CONTINUES = /\\\r?$/;

/** Splits any of the languages into tokens, one `next()` at a time, without allocating. */
export class Scanner {
  kind: Kind = Kind.End;
  start = 0;
  end: number;
  /** A name's hash, or the first character of any other token. */
  code = 0;
  /** A line break comes before this token. */
  newline = false;
  /** Where the last `#if 0` was passed over up to. An `#else` or `#elif` there opens a conditional of its own. */
  private resumedAt = -1;
  /** Where `@bits` stands in the comments passed so far. */
  readonly annotations: number[] = [];

  readonly script: boolean;
  private readonly wgsl: boolean;
  private readonly markup: MarkupScanner | undefined;
  /** Strings whose holes are being scanned, innermost last. */
  private readonly open: OpenText[] = [];
  /** A directive goes on over line breaks before this offset. */
  private directiveReach = 0;
  private afterValue = false;
  private nextAnnotation: number;

  constructor(
    readonly text: string,
    language: Language,
    start: number,
    private readonly annotated: boolean,
    private inDirective: boolean = false,
  ) {
    this.end = start;
    this.script = language === 'script';
    this.wgsl = language === 'wgsl';
    this.markup = this.script ? new MarkupScanner(text) : undefined;
    this.nextAnnotation = annotated ? text.indexOf('@bits', start) : -1;
  }

  get inHole(): boolean {
    return this.open.length > 0;
  }

  /** The word of the current directive. What follows an `#if 0` is given as `if`, with `else` as `if 1`. */
  get directive(): string {
    const word = this.text.slice(this.start + 1, this.end).trim();
    if (this.start !== this.resumedAt) return word;
    return word === 'else' ? 'if 1' : word.slice(2);
  }

  next(): Kind {
    const text = this.text;
    const length = text.length;
    let at = this.end;
    let code = 0;
    this.newline = at === 0;
    for (; at < length; at++) {
      code = text.charCodeAt(at);
      if (code <= Char.Space && code !== Char.Newline) continue;
      if (isNameCharacter(code))
        return code <= Char.Nine && code >= Char.Zero ? this.number(at) : this.name(at);
      if (code === Char.Newline) {
        if (!this.inDirective) this.newline = true;
        else if (at >= this.directiveReach) break;
      } else if (code === Char.Slash) {
        const after = this.skipComment(at);
        if (after === at) return this.punctuation(at, code);
        at = after - 1;
      } else if (code === Char.Hash && this.newline && !this.script && this.afterDisabledCode(at) > at) {
        at = this.afterDisabledCode(at) - 1;
      } else if (code === Char.Backslash) {
        if (text.charCodeAt(at + 1) === 13) at++;
        if (text.charCodeAt(at + 1) === Char.Newline) at++;
      } else if (code < 127) return this.punctuation(at, code);
    }
    const kind = this.inDirective ? Kind.DirectiveEnd : Kind.End;
    this.inDirective = false;
    return this.emit(kind, at, at, 0, false);
  }

  private emit(kind: Kind, start: number, end: number, code: number, value: boolean): Kind {
    this.start = start;
    this.end = end;
    this.code = code;
    this.afterValue = value;
    return (this.kind = kind);
  }

  private name(start: number): Kind {
    const text = this.text;
    let hash = text.charCodeAt(start);
    let at = start + 1;
    for (const length = text.length; at < length; at++) {
      const code = text.charCodeAt(at);
      if (!isNameCharacter(code)) break;
      hash = (Math.imul(hash, 31) + code) | 0;
    }
    if (
      !this.script &&
      at < text.length &&
      text.charCodeAt(at) === 34 &&
      text[at - 1] === 'R' &&
      at - start <= 3
    ) {
      const delimiter = /^"([^(\s]*)\(/.exec(text.slice(at, at + 18));
      if (delimiter) return this.emit(Kind.String, start, this.after(`)${delimiter[1]}"`, at), 0, true);
    }
    return this.emit(Kind.Name, start, at, hash & 0x3fffffff, true);
  }

  private number(start: number): Kind {
    const text = this.text;
    let end = start;
    for (let code: Char; (code = text.charCodeAt(end)) >= Char.Zero && code <= Char.Nine;) end++;
    const next: Char = text.charCodeAt(end);
    // Most numbers are plain digits, and need no pattern.
    if (next === Char.Dot || next === Char.Apostrophe || isNameCharacter(next)) {
      const pattern = this.script ? SCRIPT_NUMBER : C_NUMBER;
      pattern.lastIndex = start;
      pattern.test(text);
      end = pattern.lastIndex;
    }
    return this.emit(Kind.Number, start, end, text.charCodeAt(start), true);
  }

  private after(needle: string, from: number): number {
    const found = this.text.indexOf(needle, from);
    return found < 0 ? this.text.length : found + needle.length;
  }

  /** Returns where a comment that begins at `start` ends, or `start` if none does. */
  private skipComment(start: number): number {
    const text = this.text;
    const second = text.charCodeAt(start + 1);
    let end = start;
    if (second === Char.Slash) {
      do {
        end = text.indexOf('\n', end + 1);
        if (end < 0) end = text.length;
      } while (
        end < text.length &&
        !this.script &&
        !this.wgsl &&
        LINE_CONTINUES.test(text.slice(end - 2, end))
      );
    } else if (second === Char.Star) {
      end = this.wgsl ? afterNestedComment(text, start) : this.after('*/', start + 2);
    }
    while (this.annotated && this.nextAnnotation >= 0 && this.nextAnnotation < end) {
      if (this.nextAnnotation > start) this.annotations.push(this.nextAnnotation);
      this.nextAnnotation = text.indexOf('@bits', this.nextAnnotation + 1);
    }
    return end;
  }

  private quoted(start: number, quote: number): Kind {
    const text = this.text;
    let at = start + 1;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === quote) return this.emit(Kind.String, start, at + 1, quote, true);
      if (code === Char.Newline) break;
      if (code === Char.Backslash) at += text.charCodeAt(at + 1) === 13 ? 2 : 1;
    }
    return this.emit(Kind.String, start, Math.min(at, text.length), quote, true);
  }

  private piece(start: number, open: OpenText): Kind {
    const end = this.markup!.scan(open, start + 1);
    if (!open.closed) this.open.push(open);
    return this.emit(
      open.closed ? Kind.String : Kind.StringOpen,
      start,
      end,
      this.text.charCodeAt(start),
      open.closed,
    );
  }

  private expectsValue(at: number): boolean {
    if (!this.afterValue) return true;
    return (
      this.kind === Kind.Name && KEYWORD_BEFORE_VALUE.test(this.text.slice(Math.max(0, this.start - 2), at))
    );
  }

  /** After `if (x)` a statement may start with a regular expression, which is then put to use. */
  private startsTest(at: number): boolean {
    return (
      this.code === Char.CloseParen &&
      this.kind === Kind.Punctuation &&
      /^\/\S.*\/[a-z]*\.(?:test|exec)\(/.test(this.text.slice(at, at + 200))
    );
  }

  private afterDisabledCode(start: number): number {
    const end = afterDisabledCode(this.text, start);
    if (end > start && this.text[end] === '#') this.resumedAt = end;
    return end;
  }

  private hash(start: number): Kind {
    if (this.script) return this.name(start);
    // Bevy's `#{NAME}` stands for a value.
    const word = /^#(?:\{\w+\}|[ \t]*\w*)/.exec(this.text.slice(start, start + 80))![0];
    if (this.inDirective && word[1] !== '{') {
      const end = start + (this.text[start + 1] === '#' ? 2 : 1);
      return this.emit(Kind.Punctuation, start, end, Char.Hash, false);
    }
    if (word[1] === '{' || !this.newline) {
      return this.emit(Kind.Name, start, start + word.length, 0, true);
    }
    this.inDirective = true;
    if (word === '#import') this.directiveReach = afterImportList(this.text, start + word.length);
    return this.emit(Kind.Directive, start, start + word.length, Char.Hash, false);
  }

  private punctuation(start: number, code: Char): Kind {
    const text = this.text;
    const second: Char = start + 1 < text.length ? text.charCodeAt(start + 1) : Char.Space;
    let end = start + 1;
    let value = false;
    switch (code) {
      case Char.OpenParen:
      case Char.Comma:
      case Char.Semicolon:
      case Char.OpenBracket:
        break;
      case Char.CloseParen:
      case Char.CloseBracket:
        value = true;
        break;
      case Char.OpenBrace:
        if (this.inHole) this.open[this.open.length - 1].braces++;
        break;
      case Char.CloseBrace:
        if (!this.inHole) break;
        if (this.open[this.open.length - 1].braces === 0) return this.piece(start, this.open.pop()!);
        this.open[this.open.length - 1].braces--;
        break;
      case Char.Dot:
        if (second >= Char.Zero && second <= Char.Nine) return this.number(start);
        if (second === Char.Dot && text[start + 2] === '.') end += 2;
        break;
      case Char.Quote:
      case Char.Apostrophe:
        return this.quoted(start, code);
      case Char.Backtick:
        if (this.markup) return this.piece(start, this.markup.template());
        break;
      case Char.Hash:
        return this.hash(start);
      case Char.Colon:
        if (second === code) end++;
        break;
      default: {
        if (this.markup && code === Char.Slash && (this.expectsValue(start) || this.startsTest(start))) {
          REGULAR_EXPRESSION.lastIndex = start;
          if (REGULAR_EXPRESSION.test(text))
            return this.emit(Kind.String, start, REGULAR_EXPRESSION.lastIndex, code, true);
        }
        const element =
          code === Char.Less && this.markup && this.expectsValue(start) && this.markup.element(start);
        if (element) return this.piece(start, element);
        end = operatorEnd(text, start, code, second, this.script);
        // A postfix `!` or `++` leaves a value behind, so a slash after it divides.
        const postfix =
          end === start + 1 ? code === Char.Bang : second === code && code <= Char.Minus && code >= Char.Plus;
        value = postfix && this.afterValue && !this.newline && (code !== Char.Bang || this.end === start);
      }
    }
    return this.emit(Kind.Punctuation, start, end, code, value);
  }
}
