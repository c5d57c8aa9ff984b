import type { Span } from '../../syntax/language';

/** The parts of the editor's change event that matter here. */
export interface Change {
  readonly rangeOffset: number;
  readonly rangeLength: number;
  readonly text: string;
}

/**
 * Where a literal stands after a change, or undefined if the change took it away. An edit to its own
 * characters keeps it, because that is how the editor makes, undoes and redoes a write back.
 */
export function follow({ start, end }: Span, { rangeOffset, rangeLength, text }: Change): Span | undefined {
  const growth = text.length - rangeLength;
  const changeEnd = rangeOffset + rangeLength;
  const own = rangeOffset === start ? /^-?[\w']*$/ : /^[\w']*$/;
  if (rangeOffset >= start && changeEnd <= end && own.test(text)) {
    return end + growth > start ? { start, end: end + growth } : undefined;
  }
  if (changeEnd <= start) return { start: start + growth, end: end + growth };
  return rangeOffset >= end ? { start, end } : undefined;
}

/** False when neighbouring characters make the span part of a longer token. */
export function standsAlone(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - 2), start);
  return !/\w\.?$|\w'$/.test(before) && !/^[\w.]|^'\w/.test(text.slice(end, end + 2));
}

/** 32-bit FNV-1a over UTF-16 code units. It is part of the saved state, so it must never change. */
export function checksum(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return hash >>> 0;
}
