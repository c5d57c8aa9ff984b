import { stretchesOf } from '../../codec/bits';
import type { BitRange, Field, Layout } from '../../codec/layout';
import { printBitRange } from '../../codec/print';

export interface NamedRange extends BitRange {
  readonly name: string;
}

/** `bit 31`, `bits 10–19`, `bits 0–7, 24–31`, or `bits 0, 2, … 30` for a pattern that repeats. */
export function printBits(...lanes: readonly bigint[]): string {
  const runs = lanes.flatMap((bits) => stretchesOf(bits));
  const printed = runs.map(printBitRange);
  const [first, second] = runs;
  if (!first) return 'no bits';
  const repeats =
    runs.length > 4 &&
    runs.every(
      (run, i) =>
        run.width === first.width && run.offset === first.offset + i * (second.offset - first.offset),
    );
  const list = repeats ? `${printed[0]}, ${printed[1]}, … ${printed.at(-1)}` : printed.join(', ');
  return `${second || first.width > 1 ? 'bits' : 'bit'} ${list}`;
}

/** A float's sign, exponent and fraction. Any other field is its own only part. */
export function partsOfField(field: Field): NamedRange[] {
  if (field.kind !== 'float') return [field];
  const { signed, exponentBits, fractionBits } = field.float;
  return [
    { name: 'sign', offset: field.offset + field.width - 1, width: 1 },
    { name: 'exponent', offset: field.offset + fractionBits, width: exponentBits },
    { name: 'fraction', offset: field.offset, width: fractionBits },
  ].slice(signed ? 0 : 1);
}

/** What a diagram labels: the fields, or the parts of a lone float. */
export function partsOf({ fields }: Layout): readonly NamedRange[] {
  return fields.length === 1 ? partsOfField(fields[0]) : fields;
}
