// Remarks on a word, worded once for the hover, the converter and the inspector.
import { decodeField, fieldBits } from './decode';
import { type Component, otherEncoding } from './encode';
import { needsDouble } from './integers';
import type { Field, Layout, Rounding } from './layout';
import { hex, shortest } from './print';

/** For a tie or an overflow, the result that some GPUs give in place of `word`. */
export function otherResultNote(
  layout: Layout,
  word: bigint,
  values: readonly Component[],
  rounding?: Rounding,
): string | undefined {
  const other = otherEncoding(layout, values, rounding);
  if (!other || other.word === word) return undefined;
  const cause = other.cause === 'tie' ? 'A rounding tie' : 'An overflow';
  return `${cause}: some GPUs give ${hex(other.word, layout.width)}.`;
}

/** An snorm's two lowest codes give the same value. The note is on the first field that holds the lower. */
export function spareCodeNote(fields: readonly Field[], word: bigint): string | undefined {
  const field = fields.find(
    (each) =>
      each.kind === 'snorm' && each.width > 1 && fieldBits(each, word) === 1n << BigInt(each.width - 1),
  );
  if (!field) return undefined;
  const [spare, usual] = [0n, 1n].map((step) => hex(fieldBits(field, word) + step, field.width));
  const value = shortest(decodeField(field, word), needsDouble(field));
  return `${spare} and ${usual} both give ${value}; packing never gives ${spare}.`;
}
