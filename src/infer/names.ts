import { format } from '../codec/catalogue';
import type { Layout } from '../codec/layout';

// Every hint that is taken from a name. A hint may label a field, pair two ends or make a marked guess. It never
// changes a value or a bit range, and never hides a fault.

const COLOUR =
  /colou?r|tint|(?:^|[^a-z])(?:a?rgba?|a?bgra?)(?:[^a-z]|$)|albedo|emissive|specular|background|palette|set_hex|(?:^|_)(?:light|fog)$/;
const NOT_COLOUR =
  /mask|flag|(?:^|_)bits?(?:_|$)|attachment|format|_space|count|size|offset|shift|seed|hash|(?:^|_)(?:id|gl|enum|max|invalid|mode|type|index|error)(?:_|$)/;
const FLOAT_BITS =
  /(?:^|_)(?:flt|f32|fp32|float)(?:_|$).*(?:max|min|inf|nan|one|eps|bits)|(?:^|_)(?:inf|infinity|nan)(?:_|$)/;
const MASK = /(?:^|_)(?:masks?|flags?|bit)(?:_|$)/;
const NOT_MASK = /_(?:shift|offset|count|size|width|height|index|pos|position|words?|len|length|num)$|^num_/;
const CHANNEL_WORD = /(?:^|[._])(?:([rgbaxyzw])\d*|(r)ed|(g)reen|(b)lue|(a)lpha)$/i;

function snake(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace('.', '_')
    .toLowerCase();
}

/** Whether a name says that its constant is a mask or a flag. */
export function namesMask(names: readonly string[]): boolean {
  const words = names.map(snake);
  return words.some((name) => MASK.test(name)) && !words.some((name) => NOT_MASK.test(name));
}

/** What a name says that its vector is. */
export function vectorNamed(name: string): 'colour' | 'direction' | undefined {
  if (/normal(?!i[sz])|tangent|direction|(?:^|_)(?:n|dir|axis|oct\w*)(?:_|$)/.test(snake(name)))
    return 'direction';
  return COLOUR.test(snake(name)) || /rgb|logluv|ycocg|radiance/i.test(name) ? 'colour' : undefined;
}

/** Whether a name says that its constant is no packed value. */
export function namesNumber(names: readonly string[]): string | undefined {
  return names.some((name) => /hash|prime|seed|magic|fnv/i.test(name))
    ? 'a hash or magic number, by its name'
    : undefined;
}

/** The field that a mask is named after: `LOD` for `LOD_MASK`. */
export function fieldOfMask(name: string): string | undefined {
  return name.replace(/_?(?:mask|bits?)$|^k(?=[A-Z])/gi, '') || undefined;
}

export function namesPacking(name: string): boolean {
  return /(?:^|_)(?:pack|packed|encode|encoded|compress|compressed|key)(?:_|\d|$)/.test(snake(name));
}

/** The field that a function is named after: `roughness` for `getRoughness`. */
export function fieldOfGetter(name: string): string | undefined {
  const [last] = /\w*$/.exec(name)!;
  if (/^(?:get|unpack|decode|extract|read|load)(?:_?bits?)?$/i.test(last)) return undefined;
  const [, subject] =
    /(?:^|_)(?:[gG]et|GET|[uU]npack|UNPACK|[dD]ecode|DECODE|[eE]xtract|EXTRACT|[rR]ead|[lL]oad)(?:_|(?=[A-Z]))([A-Za-z]\w*)/.exec(
      last,
    ) ?? [];
  return (subject?.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase()) ?? last) || undefined;
}

/** The component that each name stands for, if together they are the first few of r, g, b, a or x, y, z, w. */
export function channelOrder(names: readonly string[]): number[] | undefined {
  const letters = names.map((name) => CHANNEL_WORD.exec(name)?.slice(1).join('').toLowerCase() ?? '?');
  for (const set of ['rgba', 'xyzw']) {
    const order = letters.map((letter) => set.slice(0, names.length).indexOf(letter));
    if (!order.includes(-1) && new Set(order).size === order.length) return order;
  }
  return undefined;
}

/** The layouts that a telling name suggests for a literal of this many hex digits, the likeliest first. */
export function guessLayouts(
  names: readonly string[],
  word: bigint,
  digits: number,
  inScript: boolean,
): { name: string; layouts: Layout[] } | undefined {
  if (digits !== 6 && digits !== 8) return undefined;
  const floatName = digits === 8 && names.find((each) => FLOAT_BITS.test(snake(each)));
  if (floatName && !namesMask(names)) return { name: floatName, layouts: [format('float32')] };
  const name =
    !names.some((each) => NOT_COLOUR.test(snake(each))) && names.find((each) => COLOUR.test(snake(each)));
  // `DDS_RGB = 0x00000040` is a flag.
  if (!name || (digits === 8 && word <= 0xffffn && !/colou?r|tint/i.test(name))) return undefined;
  if (digits === 6) return { name, layouts: [format('rgb24')] };
  const spelling = snake(name);
  // A name such as ARGB spells the digits from the left. RGBA does so in scripts, and names the bytes in shaders.
  const likeliest =
    spelling.includes('argb') || spelling.includes('bgra')
      ? 'bgra8unorm'
      : inScript && spelling.includes('rgba')
        ? 'rgba32'
        : 'unorm4x8';
  const others = (['unorm4x8', 'bgra8unorm', 'rgba32'] as const).filter((id) => id !== likeliest);
  return { name, layouts: [likeliest, ...others].map((id) => format(id as typeof likeliest)) };
}

/** `packNormal` and `unpackNormal` are taken to be two ends of one format. */
export function pairOf(name: string): { readonly subject: string; readonly unpacks: boolean } | undefined {
  const [, verb, subject] = /^(pack|encode|unpack|decode)_?(\w+)$/i.exec(name) ?? [];
  return subject ? { subject: subject.toLowerCase(), unpacks: /^(?:un|de)/i.test(verb) } : undefined;
}

export type Half = 'low' | 'high';

/** Which half of a wider value a name such as `hi` or `lowWord` says that it holds. */
export function halfNamed(name: string): Half | undefined {
  const [, high, low] =
    /(?:^|_)(?:(hi|high|upper|msw)|(lo|low|lower|lsw))(?:_|$|bits|word)/.exec(snake(name)) ?? [];
  return high ? 'high' : low ? 'low' : undefined;
}

export function namesColourChannel(name: string): boolean {
  return /^(?:[rgba]|red|green|blue|alpha)$/.test(name);
}

const NUMBERING =
  /(?:^|_)(?:ids?|index|idx|count|lod|level|mip|layer|depth|slot|offset|size|length|mat|material|mesh|tile|palette|tex|texture|instance|bone|joint|weight|light|sprite|glyph|frame|tri|triangle|vertex|cluster|entity|object|priority|rough(?:ness)?|mode)$/;
const PART_OF_VALUE =
  /(?:^|_)(?:sign(?:ed)?|neg(?:ative)?|odd|even|parity|[ml]sb|top|bottom|hi(?:gh)?|lo(?:w|wer)?|upper|half|nibble|byte)(?:_|$)/;

/** Whether a name says that its value is one number, and no set of flags. */
export function namesOneNumber(name: string): boolean {
  return NUMBERING.test(snake(name));
}

/** Whether names say that one field is no part of another, as `lit` and `lod` do, and `tileRow` and `tile` don't. */
export function namesSeparateField(inner: string, outer: string): boolean {
  return namesOneNumber(outer) && !snake(inner).includes(snake(outer)) && !PART_OF_VALUE.test(snake(inner));
}
