import type { Span } from '../syntax/language';

/** A minus sign is the number's own only where no operand stands before it. */
const SIGN = String.raw`(?=-)(?<=(?:^|[=(,[{?:<>&|^*/%;]|\b(?:return|case)|#define\s+\w+\s)\s*)-`;
const DIGITS = String.raw`(?<![\w.$])(?:0x(?:[\w.]|'\w)*|\.?\d(?:e[-+]|[\w.]|'\w)*)`;

/** The number that an offset is in or beside. */
export function numberAround(text: string, offset: number): Span | undefined {
  const pattern = new RegExp(`(?:${SIGN})?${DIGITS}`, 'gi');
  pattern.lastIndex = text.slice(0, offset).lastIndexOf('\n') + 1;
  for (const { 0: number, index: start } of text.matchAll(pattern)) {
    if (start > offset) break;
    if (offset <= start + number.length) return { start, end: start + number.length };
  }
  return undefined;
}
