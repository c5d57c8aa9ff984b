import type { Values } from '../../codec/bulk';
import { colourChannels, isColour } from '../../codec/catalogue';
import { clamp, linearToSrgb } from '../../codec/integers';
import type { Layout } from '../../codec/layout';
import type { WordList } from './list';
import type { ComponentSummary } from './summary';

export interface ImageOptions {
  /** Pixels in a row. */
  readonly width: number;
  /** Show this component alone, in grey over its range. */
  readonly component?: number;
  /** Multiplies linear light. */
  readonly exposure?: number;
  /** Ignore alpha, which buffers often use for something else. */
  readonly opaque?: boolean;
}

export interface Image {
  readonly width: number;
  readonly height: number;
  /** RGBA, as `ImageData` takes it. Pixels past the last word are transparent. */
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
}

/** NaN and bad cells, so that they stand out. */
const MAGENTA = [255, 0, 255, 255];
const LIGHT_STEPS = 16_383;

let lightBytes: Uint8ClampedArray | undefined;

/** Where a channel comes from: byte = value × scale + bias, or a look-up of that in `curve`. */
interface Channel {
  readonly component: number;
  readonly scale: number;
  readonly bias: number;
  readonly curve?: Uint8ClampedArray;
}

function colourChannel(layout: Layout, component: number, exposure: number, isAlpha: boolean): Channel {
  if (isAlpha || layout.fields[component].kind === 'unorm') return { component, scale: 255, bias: 0 };
  lightBytes ??= new Uint8ClampedArray(LIGHT_STEPS + 1).map((_, at) => linearToSrgb(at / LIGHT_STEPS) * 255);
  return { component, scale: exposure * LIGHT_STEPS, bias: 0.5, curve: lightBytes };
}

function stretched(component: number, min: number, max: number): Channel {
  if (!(max > min)) return { component, scale: 0, bias: clamp(max, 0, 1) * 255 };
  const scale = 127.5 / (max / 2 - min / 2);
  return { component, scale, bias: -min * scale };
}

function channelsOf(layout: Layout, summary: readonly ComponentSummary[], options: ImageOptions): Channel[] {
  const only = options.component ?? (summary.length === 1 ? 0 : undefined);
  if (only !== undefined)
    return Array<Channel>(3).fill(stretched(only, summary[only].min, summary[only].max));
  if (isColour(layout)) {
    return colourChannels(layout)
      .filter((component, channel) => channel < 3 || (component >= 0 && !options.opaque))
      .map((component, channel) => colourChannel(layout, component, options.exposure ?? 1, channel === 3));
  }
  // Directions take the colours of a normal map.
  return summary
    .slice(0, 3)
    .map(({ min, max }, component) =>
      layout.step || layout.fields[component].kind === 'snorm'
        ? stretched(component, -1, 1)
        : stretched(component, min, max),
    );
}

/** One pixel a word. Colours show as a swatch shows them; other values are stretched over their range. */
export function imageOf(
  list: WordList,
  layout: Layout,
  values: Values,
  summary: readonly ComponentSummary[],
  options: ImageOptions,
): Image {
  const width = clamp(Math.floor(options.width), 1, Math.max(list.count, 1));
  const height = Math.ceil(list.count / width);
  const pixels = new Uint8ClampedArray(width * height * 4);
  new Uint32Array(pixels.buffer).fill(0xff000000, 0, list.count);
  const step = summary.length;
  const channels = channelsOf(layout, summary, options);
  channels.forEach(({ component, scale, bias, curve }, channel) => {
    for (let from = component, to = channel; from < list.count * step; from += step, to += 4) {
      const level = values[from] * scale + bias;
      pixels[to] = curve ? curve[clamp(level, 0, LIGHT_STEPS) | 0] : level;
    }
  });
  for (const { component } of channels) {
    if (!summary[component].nan) continue;
    for (let index = 0; index < list.count; index++) {
      if (Number.isNaN(values[index * step + component])) pixels.set(MAGENTA, index * 4);
    }
  }
  for (const index of list.bad.keys()) pixels.set(MAGENTA, index * 4);
  return { width, height, pixels };
}
