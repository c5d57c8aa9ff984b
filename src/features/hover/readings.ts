import { format, isColour } from '../../codec/catalogue';
import { decode } from '../../codec/decode';
import type { Layout } from '../../codec/layout';
import { printBitRanges } from '../../codec/layoutText';
import { printVector } from '../../codec/print';
import { hexDigits } from '../../syntax/literal';
import { layoutTitle } from './layout';
import { dotted, plain } from './markdown';
import { swatch } from './pictures';

/** The formats that a bare constant is most often in, by its number of hex digits. */
const COMMON_FORMATS = {
  2: ['fp8e4m3', 'fp8e5m2'],
  4: ['float16', 'bfloat16', 'rgb565'],
  6: ['rgb24'],
  8: ['unorm4x8', 'bgra8unorm', 'rgba32', 'snorm4x8', 'half2x16', 'float32'],
  16: ['float64', 'half4x16', 'unorm4x16'],
} as const;

const USUAL_NANS = [0x7e00n, 0x7fc0n, 0x7fc00000n, 0x7ff8000000000000n];

/** Leading zeros count: `0x00003C00` was written as 32 bits, and `0x3C00` as 16. */
export function plausibleLayouts(word: bigint, source: string): Layout[] {
  const digits = hexDigits(source) || word.toString(16).length;
  const ids = Object.entries(COMMON_FORMATS).find(([size]) => digits <= Number(size))?.[1] ?? [];
  return ids
    .map(format)
    .filter((layout) => USUAL_NANS.includes(word) || !decode(layout, word).some(Number.isNaN));
}

/** One way to read a word. A colour comes with its bit positions, since channel orders are easily confused. */
export function readingLine(layout: Layout, word: bigint): string {
  return dotted(
    `${swatch(layout, word)}${layoutTitle(layout)} ${printVector(layout, word)}`,
    isColour(layout) && plain(printBitRanges(layout)),
  );
}
