import { Char } from './characters';

// Where stretches of text end, for those that need none of the scanner's state.

/** WGSL's block comments nest. */
export function afterNestedComment(text: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  for (let depth = 0, mark; (mark = marks.exec(text));) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return text.length;
}

/** `#if 0` is a comment. Returns the start of its `#else` or `#elif`, the end of its `#endif`, or else `start`. */
export function afterDisabledCode(text: string, start: number): number {
  if (!/^#[ \t]*if[ \t]+0\s*(?:\n|\/[/*])/.test(text.slice(start, start + 24))) return start;
  const conditionals = /^[ \t]*#[ \t]*(if|el|endif).*/gm;
  conditionals.lastIndex = start + 1;
  for (let depth = 0, line; (line = conditionals.exec(text));) {
    if (line[1] === 'if') depth++;
    else if (depth === 0 && line[1] === 'el') return line.index + line[0].indexOf('#');
    else if (depth === 0) return conditionals.lastIndex;
    else if (line[1] === 'endif') depth--;
  }
  return text.length;
}

/** naga_oil's `#import a::{b, c}` may take several lines. */
export function afterImportList(text: string, start: number): number {
  const stops = /[{}\n(;=@#]/g;
  stops.lastIndex = start;
  for (let depth = 0, stop; (stop = stops.exec(text));) {
    if (stop[0] === '{') depth++;
    else if (stop[0] === '}') depth--;
    else if (stop[0] !== '\n') break;
    if (depth <= 0) return stop.index;
  }
  return start;
}

export function operatorEnd(text: string, start: number, code: Char, second: Char, script: boolean): number {
  let end = start + 1;
  if (second === Char.Greater && (code === Char.Minus ? !script : code === Char.Equals)) return end + 1;
  if (code === Char.Question && second === Char.Dot && script && !/\d/.test(text[end + 1] ?? ''))
    return end + 1;
  if (second === code && (code === Char.Star ? script : '&|<>+-=^?'.includes(text[start]))) {
    end++;
    if (code === Char.Plus || code === Char.Minus) return end;
    if (code === Char.Greater && text[end] === '>' && script) end++;
  }
  if (text[end] === '=') end++;
  if (code === Char.Bang && text[end] === '=') end++;
  return end;
}
