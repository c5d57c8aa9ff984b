import type { FloatsFinding, NumberFinding } from '../../analysis/findings';
import { format } from '../../codec/catalogue';
import { encode } from '../../codec/encode';
import { bracketed, hex, shortest } from '../../codec/print';
import { type HoverContext, copyLink } from './context';
import { code, dotted, lines, paragraphs, plain } from './markdown';
import { plausibleLayouts, readingLine } from './readings';

export function numberHover({ word, width, value, use }: NumberFinding, context: HoverContext): string {
  const digits = hex(word, width);
  const signed = BigInt.asIntN(width, word);
  const integer = dotted(
    `${code(digits)} = **${value}**`,
    signed !== word && (value === word ? `signed ${signed}` : `unsigned ${word}`),
  );
  if (use) return dotted(integer, plain(use));
  const readings = plausibleLayouts(word, context.source).map((layout) => readingLine(layout, word));
  return paragraphs(
    integer,
    readings.length > 0 && lines('Nothing here says how it is packed. It could be:', ...readings),
    dotted(context.inspectLink, copyLink('Copy decimal', `${value}`)),
  );
}

/** Formats that hold a vector of each length, with the range of values that fits. */
const PACKINGS = [
  ['unorm4x8', 0, 1],
  ['snorm4x8', -1, 1],
  ['unorm2x16', 0, 1],
  ['snorm2x16', -1, 1],
  ['half2x16', -65504, 65504],
  ['half4x16', -65504, 65504],
  ['float32', -Infinity, Infinity],
  ['float16', -65504, 65504],
] as const;

export function floatsHover({ values, double }: FloatsFinding, context: HoverContext): string {
  const vector = bracketed(values.map((value) => shortest(value, double)));
  const layouts = PACKINGS.filter(([, min, max]) =>
    values.every((value) => value >= min && value <= max),
  ).map(([id]) => format(id === 'float32' && double ? 'float64' : id));
  const packed = layouts
    .filter((layout) => layout.fields.length === values.length)
    .map((layout) => `as ${layout.id} ${code(hex(encode(layout, values), layout.width))}`);
  return paragraphs(`**${vector}**`, lines(...packed), dotted(context.inspectLink, copyLink('Copy', vector)));
}
