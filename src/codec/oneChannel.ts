import { parseFields } from './fieldText';
import type { Layout } from './layout';

const PREFIX = /^(?:vk_format_|dxgi_format_|gl[_.]|mtlpixelformat\.?)/;
/** The kinds that Vulkan and GL spell in their own way. */
const KINDS: Readonly<Record<string, string>> = {
  '': 'unorm',
  ui: 'uint',
  i: 'sint',
  f: 'float',
  sfloat: 'float',
  unorm_srgb: 'srgb',
};
const CHANNELS: Readonly<Record<string, string>> = {
  r: 'r',
  a: 'a',
  alpha: 'a',
  d: 'depth',
  depth: 'depth',
  depth_component: 'depth',
  s: 'stencil',
  stencil: 'stencil',
  stencil_index: 'stencil',
};
const NAME = /^([a-z_]+)(8|16|32|64)_?([us](?:norm|int)|s?float|(?:unorm_)?srgb|u?i|f|)$/;
const EXISTING = /^(?:[us]norm(?:8|16)|[us]int\d+|float(?:16|32|64)|srgb8)$/;

/** An API's format of one channel, such as `R8_UNORM`. Its name spells out the layout, so it needs no row. */
export function oneChannelLayout(name: string): Layout | undefined {
  const [, letters, width, spelled] = NAME.exec(name.toLowerCase().replace(PREFIX, '')) ?? [];
  if (!Object.hasOwn(CHANNELS, letters)) return undefined;
  // `a8` and `d32f` are hex numbers.
  if (/^[\da-f]+$/i.test(name)) return undefined;
  const channel = CHANNELS[letters];
  const kind = (channel === 'stencil' && !spelled ? 'uint' : (KINDS[spelled] ?? spelled)) + width;
  return EXISTING.test(kind) ? { id: name, ...(parseFields(`${channel}:${kind}`) as Layout) } : undefined;
}
