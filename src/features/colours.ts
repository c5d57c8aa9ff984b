import type { Finding, ValueFinding } from '../analysis/findings';
import { colourChannels, isColour } from '../codec/catalogue';
import { displayColour } from '../codec/colour';
import { decode, withFieldBits } from '../codec/decode';
import { encode, encodeField } from '../codec/encode';
import { srgbToLinear } from '../codec/integers';
import type { Layout } from '../codec/layout';

/** The picker works in 8 bits, so it hands back an untouched channel up to half a step away. */
const PICKER_TOLERANCE = 0.501 / 255;

/** A guess counts only when no other channel order fits, or the picker could write the wrong channel. */
export function isColourLiteral(finding: Finding | undefined): finding is ValueFinding {
  return (
    finding?.role === 'value' &&
    finding.on === 'literal' &&
    !finding.half &&
    isColour(finding.layout) &&
    !(finding.evidence.kind === 'name' && finding.alternatives?.length)
  );
}

/**
 * The word after its colour is set to `picked`, which is (r, g, b, a) as `displayColour` gives it.
 * Untouched channels keep their bits, even HDR ones that the picker shows clamped, and so do other fields.
 */
export function recolour(layout: Layout, word: bigint, picked: readonly number[]): bigint {
  const shown = displayColour(layout, word)!;
  const values = decode(layout, word);
  let result = word;
  colourChannels(layout).forEach((index, channel) => {
    if (index < 0 || Math.abs(picked[channel] - shown[channel]) <= PICKER_TOLERANCE) return;
    const field = layout.fields[index];
    values[index] = channel === 3 || field.kind === 'unorm' ? picked[channel] : srgbToLinear(picked[channel]);
    result = layout.step
      ? encode(layout, values)
      : withFieldBits(field, result, encodeField(field, values[index]));
  });
  return result;
}
