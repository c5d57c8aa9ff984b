import { colourChannels, isColour } from './catalogue';
import { decode } from './decode';
import { clamp, linearToSrgb } from './integers';
import type { Layout } from './layout';

/** `#RRGGBBAA`, from channels between 0 and 1. */
export function cssColour(channels: readonly number[]): string {
  const bytes = channels.map((channel) =>
    Math.round(channel * 255)
      .toString(16)
      .padStart(2, '0'),
  );
  return `#${bytes.join('').toUpperCase()}`;
}

/**
 * sRGB-encoded channels from 0 to 1, as a swatch shows them. A unorm is shown as it is stored; floats and
 * decoded sRGB are linear light, which is multiplied by `exposure` and encoded.
 */
export function displayColour(
  layout: Layout,
  word: bigint,
  exposure: number = 1,
): [r: number, g: number, b: number, a: number] | undefined {
  if (!isColour(layout)) return undefined;
  const values = decode(layout, word);
  const [r, g, b, a] = colourChannels(layout);
  const shown = (index: number): number => {
    if (layout.fields[index].kind === 'unorm') return clamp(values[index], 0, 1);
    const light = clamp(values[index] * exposure, 0, 1);
    return light === 1 ? 1 : linearToSrgb(light);
  };
  return [shown(r), shown(g), shown(b), a < 0 ? 1 : clamp(values[a], 0, 1)];
}
