import { findFormats } from '../../codec/catalogue';
import type { Layout } from '../../codec/layout';
import { parseLayout } from '../../codec/layoutText';
import type { ScalarShape, Shape } from '../../codec/record';

export interface VertexFormat {
  /** As the source spells it, without its prefix. */
  readonly name: string;
  readonly shape: Shape;
  /** The size of each component, unless they differ or are no whole bytes. */
  readonly laneSize?: number;
  readonly lanes: number;
  /** What a shader is given. */
  readonly gives: 'float' | 'uint' | 'sint';
  /** It is stored as floats, and not as integers or codes. */
  readonly isFloat: boolean;
}

const PREFIX = /^(?:VK_FORMAT_|DXGI_FORMAT_|WGPUVertexFormat_|e(?=[RGBA]\d))/;
const WEBGPU = /^(float|[us]int|[us]norm)(8|16|32)(?:x([234]))?(-bgra)?$|^unorm(10-10-10-2)$/i;
const CHANNELS = /^((?:[RGBA]\d+)+)_?([US]?FLOAT|[US]INT|[US]NORM|[US]SCALED|SRGB)(?:_?(PACK)\d+)?$/i;

function layoutOf(text: string): Layout | undefined {
  const parsed = parseLayout(text, {});
  return 'layouts' in parsed ? parsed.layouts[0] : undefined;
}

function formatOf(
  written: string,
  kind: string,
  widths: readonly number[],
  order: readonly string[],
): VertexFormat {
  const isFloat = kind.endsWith('float');
  const gives = kind === 'uint' || kind === 'sint' ? kind : 'float';
  const [width] = widths;
  const size = widths.reduce((a, b) => a + b) / 8;
  const laneSize = width % 8 === 0 && widths.every((each) => each === width) ? width / 8 : undefined;
  const facts = {
    name: written.replace(PREFIX, ''),
    laneSize,
    lanes: widths.length,
    gives,
    isFloat,
  } as const;
  const stored = isFloat ? 'float' : kind.replace('scaled', 'int');
  const isPlain = stored === 'float' || stored === 'uint' || stored === 'sint';
  const word = (bytes: number, layout?: Layout): ScalarShape => ({
    kind: 'scalar',
    scalar: 'uint',
    size: bytes,
    layout,
  });
  if (!laneSize || (!isPlain && size <= 8 && widths.length !== 3)) {
    const known = findFormats(written);
    const fields = order.map((name, index) => `${name}:${stored}${widths[index]}`).join(' ');
    return { ...facts, shape: word(size, known.length === 1 ? known[0] : layoutOf(fields)) };
  }
  const lane: ScalarShape = isPlain
    ? { kind: 'scalar', scalar: stored, size: laneSize }
    : word(laneSize, layoutOf(`x:${stored}${width}`));
  return {
    ...facts,
    shape: widths.length === 1 ? lane : { kind: 'vector', size, lanes: widths.map(() => lane) },
  };
}

/** A vertex format of WebGPU, Vulkan or Direct3D, by its name. */
export function vertexFormat(written: string): VertexFormat | undefined {
  const name = written.replace(PREFIX, '');
  const [web, kind = 'unorm', width, lanes = '1', swapped, packed] = WEBGPU.exec(name) ?? [];
  if (web) {
    const widths = packed ? packed.split('-').map(Number) : Array.from({ length: +lanes }, () => +width);
    return formatOf(
      written,
      kind.toLowerCase(),
      widths,
      (swapped ? 'bgra' : 'xyzw').slice(0, widths.length).split(''),
    );
  }
  const [native, channels, stored, fromTop] = CHANNELS.exec(name) ?? [];
  if (!native) return undefined;
  // Vulkan names the parts of a packed word from its top bit down.
  const parts = channels.toLowerCase().match(/[a-z]\d+/g)!;
  const ordered = fromTop ? parts.toReversed() : parts;
  const widths = ordered.map((part) => Number(part.slice(1)));
  if (widths.reduce((a, b) => a + b) % 8) return undefined;
  return formatOf(
    written,
    stored.toLowerCase(),
    widths,
    ordered.map(([letter]) => letter),
  );
}
