import type { Analysis } from '../analysis/findings';
import type { Layout } from '../codec/layout';
import { generate, type Generated, type Target } from '../codegen/generate';
import type { Span } from '../syntax/language';

const COMMENT = String.raw`//.*|/\*[^]*?\*/`;
const SPACE_AND_COMMENTS = new RegExp(String.raw`(?:\s|${COMMENT})*`, 'y');
/** A struct's `};` is the end of its line too. */
const REST_OF_LINE = new RegExp(String.raw`(?:[ \t;]|${COMMENT})*`, 'y');

/** What must come before every function, or what the generated ones rely on, with any `#endif` after it. */
const PREAMBLE =
  /(?:#(?:!|\s*(?:version|extension|pragma once|include\s*<metal_stdlib>)).*|(?:(?:enable|requires|precision|using namespace)\s[\w\s,]+|diagnostic\s*\(.*?\));|(['"])use \w+\1;?)(?:\s*#\s*endif)*/y;
const DIRECTIVE = /#(?:\\\r?\n|.)*/y;

/** Where a sticky pattern ends, or `from` if it doesn't match there. */
function skip(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : from;
}

/** The end of the last of the preamble that follows `start` with nothing but directives between. */
function preambleEnd(text: string, start: number): number | undefined {
  let last: number | undefined;
  for (let from = start; ;) {
    const line = skip(SPACE_AND_COMMENTS, text, from);
    from = skip(PREAMBLE, text, line);
    if (from > line) last = after(text, from);
    else from = skip(DIRECTIVE, text, line);
    if (from === line) return last;
  }
}

/** After a declaration and any comment beside it, but before more code on its line. */
function after(text: string, end: number): number {
  // A directive's span ends with the first half of a CRLF.
  const rest = text[end - 1] === '\r' ? end - 1 : skip(REST_OF_LINE, text, end);
  return /^[\r\n]?$/.test(text.charAt(rest)) ? rest : end;
}

function lineStart(text: string, offset: number): number {
  return text.slice(0, offset).lastIndexOf('\n') + 1;
}

/** The start of the cursor's line, or of the comments that it is in or that stand directly above its code. */
function aboveComments(text: string, cursor: number, { start, end }: Span): number {
  let line = lineStart(text, cursor);
  const comments = [...text.slice(start, end).matchAll(new RegExp(COMMENT, 'g'))];
  for (const { 0: comment, index } of comments.toReversed()) {
    const first = lineStart(text, start + index);
    const gap = text.slice(start + index + comment.length, line);
    const isAttached = gap === '' || (/^[ \t]*\r?\n$/.test(gap) && /^[ \t]*\S/.test(text.slice(line)));
    if (isAttached && first < line && (first >= start || gap === '')) line = first;
  }
  return line;
}

/** Where whole functions can go for a cursor: after the declaration that it is in, or else at its line. */
export function insertionOffset(text: string, cursor: number, analysis: Analysis | undefined): number {
  const declaration = analysis?.declarationAt(cursor);
  if (!declaration) {
    const line = lineStart(text, cursor);
    return text.slice(line, cursor).trim() ? skip(/.*/y, text, cursor) : line;
  }
  const { start, end } = declaration;
  const code = skip(SPACE_AND_COMMENTS, text, start);
  const line = aboveComments(text, cursor, { start, end: code });
  const nearest = cursor > code ? after(text, end) : line < start ? after(text, start) : line;
  return Math.max(nearest, preambleEnd(text, start) ?? 0);
}

/** The text to put at `offset`, with a blank line between it and the code on either side. */
export function spacedOut(code: string, text: string, offset: number): string {
  if (offset > 0 && text[offset - 1] !== '\n')
    return `\n\n${/^\r?\n/.test(text.slice(offset)) ? code.trimEnd() : code}`;
  return /^[ \t]*\S/.test(text.slice(offset)) ? `${code}\n` : code;
}

/** A call is no definition: people often write it before they insert the function. */
function defines(text: string, name: string): boolean {
  const declared = String.raw`\b(?!(?:return|else|await|yield|throw|case|in|of)\b)\w+[ \t]+${name}\s*[({=<:]`;
  return new RegExp(String.raw`${declared}|\bimport\b[^;'"]*\b${name}\b`).test(text);
}

/** Numbers the names if `text` already defines one of them, be it a function's, a helper's or the struct's. */
export function generateInto(text: string, layout: Layout, target: Target, spelledOut: boolean): Generated {
  let generated = generate(layout, target, { spelledOut });
  const { stem } = generated;
  const clashes = ({ code }: Generated): boolean =>
    [...new Set(code.match(new RegExp(String.raw`\w*${stem}\w*`, 'g')))].some(
      (name) => defines(code, name) && defines(text, name),
    );
  for (let count = 2; clashes(generated); count++) {
    generated = generate(layout, target, { spelledOut, name: `${stem}V${count}` });
  }
  return generated;
}
