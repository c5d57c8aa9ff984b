import { colourChannels, isColour } from '../../codec/catalogue';
import { clamp, linearToSrgb } from '../../codec/integers';
import type { Layout } from '../../codec/layout';
import { type DecodedTable, eachChunk, type Picture } from './decoded';
import { summaryOf } from './summary';

export interface ImageOptions {
  /** Pixels in a row. */
  readonly width: number;
  /** Multiplies linear light. */
  readonly exposure?: number;
  /** Ignore alpha, which buffers often use for something else. */
  readonly opaque?: boolean;
}

export interface Image {
  readonly width: number;
  readonly height: number;
  /** RGBA, as `ImageData` takes it. Pixels past the last row are transparent. */
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
}

/** NaN and bad cells, so that they stand out. */
const MAGENTA = 0xffff00ff;
const OPAQUE_BLACK = 0xff000000;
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

function channelsOf(table: DecodedTable, { columns, layout }: Picture, options: ImageOptions): Channel[] {
  function overItsRange(component: number): Channel {
    const { min, max } = summaryOf(table, columns[component]);
    return stretched(component, min, max);
  }
  if (columns.length === 1) return Array<Channel>(3).fill(overItsRange(0));
  if (layout && isColour(layout)) {
    return colourChannels(layout)
      .filter((component, channel) => channel < 3 || (component >= 0 && !options.opaque))
      .map((component, channel) => colourChannel(layout, component, options.exposure ?? 1, channel === 3));
  }
  // Directions take the colours of a normal map.
  return columns
    .slice(0, 3)
    .map((_, component) =>
      layout?.step || layout?.fields[component].kind === 'snorm'
        ? stretched(component, -1, 1)
        : overItsRange(component),
    );
}

/** One pixel a row. Colours show as a swatch shows them; other values are stretched over their range. */
export function imageOf(table: DecodedTable, picture: Picture, options: ImageOptions): Image {
  const width = clamp(Math.floor(options.width), 1, Math.max(table.count, 1));
  const height = Math.ceil(table.count / width);
  const pixels = new Uint8ClampedArray(width * height * 4);
  const whole = new Uint32Array(pixels.buffer).fill(OPAQUE_BLACK, 0, table.count);
  const hasNan = new Uint8Array(table.count);
  channelsOf(table, picture, options).forEach(({ component, scale, bias, curve }, channel) =>
    eachChunk(table, picture.columns[component], (values, first) => {
      for (let at = 0, to = first * 4 + channel; at < values.length; at++, to += 4) {
        const level = values[at] * scale + bias;
        pixels[to] = curve ? curve[clamp(level, 0, LIGHT_STEPS) | 0] : level;
        if (Number.isNaN(values[at])) hasNan[first + at] = 1;
      }
    }),
  );
  for (let row = 0; row < table.count; row++) if (hasNan[row]) whole[row] = MAGENTA;
  for (const row of table.bad.keys()) whole[row] = MAGENTA;
  return { width, height, pixels };
}
