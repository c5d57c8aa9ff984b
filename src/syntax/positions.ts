import type { Span } from './language';
import { indexAt } from './outline';

/** Both count from 1. Columns are UTF-16 code units, as in the editor. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export function positionsIn(text: string): (offset: number) => Position {
  let lines: Span[] | undefined;
  return (offset) => {
    lines ??= Array.from(text.matchAll(/(?<=^|\n)[^\n]*/g), ({ index, 0: line }) => ({
      start: index,
      end: index + line.length + 1,
    }));
    const index = indexAt(lines, offset);
    return { line: index + 1, column: offset - lines[index].start + 1 };
  };
}
