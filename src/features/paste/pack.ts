import { componentNames } from '../../codec/decode';
import { encode, parseComponent } from '../../codec/encode';
import type { Layout } from '../../codec/layout';
import { integerOf, type Reading, type VectorReading, type WordReading } from './reading';

export interface Packed {
  readonly word: bigint;
  /** What was packed, in the layout's component order. Absent for a word, and for a colour, which gives codes. */
  readonly vector?: readonly string[];
}

type Result = Packed | { readonly error: string };

function fitWord(reading: WordReading, layout: Layout): Result {
  const value = integerOf(reading);
  const fitted = BigInt.asUintN(layout.width, value);
  return (reading.negative ? BigInt.asIntN(layout.width, fitted) : fitted) === value
    ? { word: fitted }
    : { error: `The value does not fit in ${layout.width} bits.` };
}

/** Opaque alpha may be left out or left over. */
function colourComponents({ components }: VectorReading, count: number): readonly string[] {
  if (count === 4 && components.length === 3) return [...components, '1'];
  return count === 3 && components[3] === '1' ? components.slice(0, 3) : components;
}

/** A colour's channels are already codes: no sRGB curve applies, and an integer field spans its range. */
function asCodes(layout: Layout): Layout {
  const fields = layout.fields.map((field) =>
    field.kind === 'srgb' || (field.kind === 'uint' && !layout.step)
      ? { ...field, kind: 'unorm' as const }
      : field,
  );
  return { ...layout, fields };
}

function packVector(reading: VectorReading, layout: Layout): Result {
  const wanted = componentNames(layout);
  const order = wanted.map((name) => reading.names?.indexOf(name) ?? -1);
  let components = reading.colour ? colourComponents(reading, wanted.length) : reading.components;
  if (components.length !== wanted.length) {
    return {
      error: `${layout.id ?? 'The layout'} takes (${wanted.join(', ')}), not ${components.length} value${components[1] ? 's' : ''}.`,
    };
  }
  if (!order.includes(-1)) components = order.map((index) => reading.components[index]);
  if (reading.colour) return { word: encode(asCodes(layout), components.map(Number)) };
  return { word: encode(layout, components.map(parseComponent)), vector: components };
}

/** The word that a reading gives in a layout, or why it gives none. */
export function wordIn(reading: Reading, layout: Layout): Result {
  return reading.kind === 'word' ? fitWord(reading, layout) : packVector(reading, layout);
}
