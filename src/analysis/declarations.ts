import type { Language, Span } from '../syntax/language';
import { indexAt, type Outline } from '../syntax/outline';
import { Kind, Scanner } from '../syntax/scanner';

interface Token extends Span {
  readonly kind: Kind;
  /** For a string, only its first character. */
  readonly text: string;
  readonly newline: boolean;
}

/** The tokens of a stretch of text, and the one after them. */
function tokensIn(source: string, language: Language, span: Span): Token[] {
  const scanner = new Scanner(source, language, span.start, false);
  const tokens: Token[] = [];
  do {
    const kind = scanner.next();
    const { start, end, newline } = scanner;
    const isString = kind === Kind.String || kind === Kind.StringOpen;
    tokens.push({ kind, start, end, newline, text: source.slice(start, isString ? start + 1 : end) });
  } while (scanner.kind !== Kind.End && scanner.end <= span.end);
  return tokens;
}

/** In a script, one unit may be a run of statements, and a class is several units. */
function statementIn({ text, language }: Outline, units: Span, offset: number): Span {
  const tokens = tokensIn(text, language, units);
  let { start } = units;
  let depth = 0;
  for (const [index, token] of tokens.slice(0, -1).entries()) {
    if (token.kind === Kind.StringOpen || /^[([{]$/.test(token.text)) depth++;
    // The piece of a template that follows a hole begins with its `}`.
    if (/^[)\]}]$/.test(token.text)) depth--;
    const next = tokens[index + 1];
    const mayEnd = token.kind !== Kind.Punctuation || /^[)\]}]$/.test(token.text);
    const ends = token.text === ';' || (mayEnd && next.newline && next.kind === Kind.Name);
    if (depth > 0 || !ends || /^(?:else|catch|finally|extends|implements)$/.test(next.text)) continue;
    if (token.end > offset) return { start, end: token.end };
    start = token.end;
  }
  return { start, end: units.end };
}

/** As `Analysis.declarationAt`, in one text. */
export function declarationIn(outline: Outline, offset: number): Span | undefined {
  const { text, language, units } = outline;
  if (units.length === 0) return undefined;
  const at = indexAt(units, offset);
  const endsWith = (index: number, pattern: RegExp): boolean =>
    pattern.test(text.slice(units[index].start, units[index].end));
  let [first, last] = [at, at];
  if (language === 'script') {
    while (first > 0 && units[first].member) first--;
    while (units[last + 1]?.member) last++;
    return statementIn(outline, { start: units[first].start, end: units[last].end }, offset);
  }
  // Each member of a constant buffer is a unit of its own.
  while (first > 0 && !endsWith(first, /\{$/) && !endsWith(first - 1, /\}$/)) first--;
  if (!endsWith(first, /\b[ct]buffer\b[^;]*\{$/)) return { start: units[at].start, end: units[at].end };
  while (last < units.length - 1 && !endsWith(last, /\}$/)) last++;
  return { start: units[first].start, end: units[last].end };
}
