import type { Cursor } from './cursor';
import { parseAssignment } from './expressions';
import type { Span } from './language';
import { Kind } from './scanner';
import type { Expression, StringNode } from './tree';

/** A string with its holes, and any strings that `+` joins to it. */
export function parseString(cursor: Cursor): StringNode {
  const start = cursor.token.start;
  const pieces: Span[] = [];
  const holes: StringNode['holes'][number][] = [];
  const hasText = /["'`]$/.test(cursor.token.text);
  for (;;) {
    const piece = cursor.take();
    const open = piece.kind === Kind.StringOpen;
    if (hasText)
      pieces.push({ start: piece.start + 1, end: Math.max(piece.start + 1, piece.end - (open ? 2 : 1)) });
    if (open) {
      const value = parseAssignment(cursor);
      for (let depth = 0; !cursor.done && (depth > 0 || !cursor.at('"}')); cursor.take()) {
        if (cursor.atKind(Kind.StringOpen) !== cursor.at('"}')) depth += cursor.at('"}') ? -1 : 1;
      }
      if (cursor.done) break;
      holes.push({ start: piece.end - 2, end: cursor.token.start + 1, value });
    } else if (hasText && cursor.at('+') && /^"["'`]/.test(cursor.peek(1).text)) cursor.take();
    else break;
  }
  return { kind: 'string', start, end: cursor.end, pieces, holes };
}

/** `['a', 'b'].join('\n')`, the older way to write a shader, as one string. */
export function joinLines(cursor: Cursor, items: readonly Expression[]): StringNode | undefined {
  if (cursor.peek(1).text !== 'join' || !items.length || !items.every((item) => item.kind === 'string'))
    return undefined;
  const pieces = items.flatMap((item) => item.pieces);
  const holes = items.flatMap((item) => item.holes);
  return {
    kind: 'string',
    start: items[0].start,
    end: items[items.length - 1].end,
    pieces,
    holes,
    lines: true,
  };
}
