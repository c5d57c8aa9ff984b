import { format, formats, isColour } from '../../codec/catalogue';
import { decode } from '../../codec/decode';
import { encode } from '../../codec/encode';
import { storageWidth } from '../../codec/fieldText';
import { isPlainInteger } from '../../codec/integers';
import type { Layout } from '../../codec/layout';
import { printVector } from '../../codec/print';
import type { OfferedLayout } from '../../protocol/offeredLayout';
import { type Packed, type Reading, wordIn, type WordReading } from '../paste/read';
import { Fit, fitOf, layoutOffered, setsNaming } from './offered';

/** One reading in one layout. */
export interface Choice extends Packed {
  readonly reading: Reading;
  readonly layout: Layout;
  /** How the layout fails to hold the vector, beyond the rounding that packing always brings. */
  readonly loss?: 'clamped' | 'rounded';
}

function lossOf(layout: Layout, vector: readonly string[] = []): Choice['loss'] {
  if (!vector[0] || layout.step === 'octahedral') return undefined;
  const values = vector.map(Number);
  const [lowest, highest] = [-Infinity, Infinity].map((end) =>
    decode(layout, encode(layout, Array<number>(values.length).fill(end))),
  );
  if (values.some((value, lane) => value < lowest[lane] || value > highest[lane])) return 'clamped';
  const isRounded = (value: number, lane: number): boolean =>
    !layout.step && isPlainInteger(layout.fields[lane]) && !Number.isInteger(value);
  return values.some(isRounded) ? 'rounded' : undefined;
}

/** The layouts that the reading fits, in the order given. */
export function choicesIn(reading: Reading, layouts: readonly Layout[]): Choice[] {
  return layouts.flatMap((layout) => {
    const packed = wordIn(reading, layout);
    return 'error' in packed ? [] : [{ ...packed, reading, layout, loss: lossOf(layout, packed.vector) }];
  });
}

/** Lower comes first. */
function rankWord({ layout, word }: Choice, { width, label, negative }: WordReading): number {
  const digits = word.toString(16).length;
  // A decimal has no leading zeros to show its width.
  const spelled = label === 'decimal' && !negative ? Math.max(storageWidth(digits * 4), 16) : width;
  const stored = storageWidth(layout.width);
  if (stored !== spelled) return stored === 32 ? 2 : 3;
  const isShortFloat = layout.id === 'float32' && /^-?(?!0$)[\d.]{1,6}$/.test(printVector(layout, word));
  return isShortFloat || (layout.id === 'rgb24' && digits === 6 && !negative) ? 0 : 1;
}

/** Few integers are meant as normalised values, and few fractions as integers. */
function rankVector({ layout, loss, vector = [] }: Choice): number {
  const offUnit = layout.step === 'octahedral' && Math.abs(Math.hypot(...vector.map(Number)) - 1) > 0.01;
  return loss || offUnit ? 1 : 0;
}

function integerLayouts(width: number): Layout[] {
  return (['uint', 'sint'] as const).map((kind) => ({
    id: kind + width,
    width,
    fields: [{ name: 'x', kind, offset: 0, width }],
  }));
}

/** So many of the workspace's sets lead the list, and so many more of its layouts follow the user's own. */
const PROMOTED = 3;

/** The reading in every format, user's layout and workspace's layout that suits it, likelier first. */
export function rankedChoices(
  reading: Reading,
  own: readonly Layout[],
  offered: readonly OfferedLayout[] = [],
): Choice[] {
  const isWord = reading.kind === 'word';
  const suits = (layout: Layout): boolean =>
    isWord ? layout.width <= Math.max(reading.width, 32) : !reading.colour || isColour(layout);
  const ranked = (layouts: readonly Layout[]): Choice[] =>
    choicesIn(reading, layouts)
      .map((choice) => ({ choice, rank: isWord ? rankWord(choice, reading) : rankVector(choice) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ choice }) => choice);
  const choices = ranked(formats().filter(suits));
  const usual = choices.findIndex(({ layout }) => layout === format('unorm4x8'));
  if (usual > 1) choices.splice(1, 0, ...choices.splice(usual, 1));
  const integers = isWord ? choicesIn(reading, integerLayouts(Math.max(reading.width, 32))) : [];
  const sets = isWord ? choicesIn(reading, setsNaming(reading.word, offered)) : [];
  const leading = (worst: Fit): Choice[] =>
    sets.splice(0, sets.slice(0, PROMOTED).filter(({ layout, word }) => fitOf(layout, word) <= worst).length);
  const first = leading(Fit.MostlyFlags);
  const recovered = ranked(
    offered
      .filter(({ isSet }) => !isSet)
      .map(layoutOffered)
      .filter(suits),
  );
  choices.splice(6, 0, ...ranked(own), ...leading(Fit.Enum), ...recovered.splice(0, PROMOTED), ...integers);
  return [...first, ...choices, ...sets, ...recovered];
}
