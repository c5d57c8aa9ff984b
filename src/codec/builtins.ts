import { DEFAULT_ROUNDING, WGSL_ROUNDING } from './encode';
import type { Rounding } from './layout';

export type BuiltinLanguage = 'glsl' | 'wgsl' | 'hlsl' | 'slang' | 'metal' | 'glm' | 'directXMath';

export interface Builtin {
  readonly name: string;
  readonly languages: readonly BuiltinLanguage[];
  /** `encode` takes values and gives bits. By that rule `packDouble2x32` decodes. */
  readonly direction: 'encode' | 'decode';
  /** A format id or layout text. */
  readonly layout: string;
  /**
   * `each`: a vector is converted lane by lane. `twoWords`: the bits are a low and a high word.
   * `wraps`: integers keep their low bits and are not clamped. `dot`: two words are read, and multiplied.
   */
  readonly form?: 'each' | 'twoWords' | 'wraps' | 'dot';
  /** The bits are returned as a signed integer. */
  readonly signedWord?: boolean;
}

/** GLSL and Slang leave ties open; they take the rule that most GPUs follow. */
export const ROUNDING: Readonly<Record<BuiltinLanguage, Rounding>> = {
  glsl: DEFAULT_ROUNDING,
  slang: DEFAULT_ROUNDING,
  metal: DEFAULT_ROUNDING,
  wgsl: WGSL_ROUNDING,
  hlsl: { product: 'f32', ties: 'even', floats: 'towardZero' },
  glm: { product: 'f32', ties: 'away', floats: 'away' },
  directXMath: DEFAULT_ROUNDING,
};

/** Languages, layout, encoders, decoders and form. A leading `-` marks a signed word. */
type Row = readonly [string, string, string, string, Builtin['form']?];

function lanes(kind: string, ...widths: number[]): string {
  return widths.map((width, lane) => `${'xyzw'[lane]}:${kind}${width}`).join(' ');
}

function pair(languages: string, layout: string, suffix: string, form?: Builtin['form']): Row {
  return [languages, layout, `pack${suffix}`, `unpack${suffix}`, form];
}

function metalPair(layout: string, packed: string, unpacked: string = packed): Row {
  const encoders = `pack_float_to_${packed} pack_half_to_${packed}`;
  return ['metal', layout, encoders, `unpack_${unpacked}_to_float unpack_${unpacked}_to_half`];
}

function coreRows(kind: string, shape: string): Row[] {
  const id = kind.toLowerCase() + shape;
  const wgsl = shape + (kind === 'Half' ? 'float' : kind.toLowerCase());
  const name = kind + shape;
  return [
    pair('glsl glm', id, name),
    pair('wgsl', id, wgsl),
    ['slang', id, `pack${name}`, `unpack${name}ToFloat unpack${name}ToHalf`],
    ...(kind === 'Half' ? [] : [metalPair(id, id)]),
  ];
}

function floatCasts(id: string, type: string, suffix: string, extension: string = ''): Row {
  const lower = type.toLowerCase();
  const encoders = `${lower}BitsToUint${suffix}${extension} -${lower}BitsToInt${suffix}${extension}`;
  const decoders = `uint${suffix}BitsTo${type}${extension} int${suffix}BitsTo${type}${extension}`;
  return [type === 'Float' ? 'glsl glm' : 'glsl', id, encoders, decoders, 'each'];
}

function rows(): Row[] {
  return [
    ...coreRows('Unorm', '4x8'),
    ...coreRows('Snorm', '4x8'),
    ...coreRows('Unorm', '2x16'),
    ...coreRows('Snorm', '2x16'),
    ...coreRows('Half', '2x16'),
    floatCasts('float32', 'Float', ''),
    floatCasts('float16', 'Half', '16'),
    floatCasts('float16', 'Float16', '16'),
    floatCasts('float64', 'Double', '64'),
    floatCasts('bfloat16', 'BFloat16', '', 'EXT'),
    floatCasts('fp8e4m3', 'Floate4m3', '', 'EXT'),
    floatCasts('fp8e5m2', 'Floate5m2', '', 'EXT'),
    ['glsl glm', 'float64', 'unpackDouble2x32', 'packDouble2x32', 'twoWords'],
    pair('glsl', 'half2x16', 'Float2x16'),

    pair('wgsl', 'uint4x8', '4xU8', 'wraps'),
    pair('wgsl', 'sint4x8', '4xI8', 'wraps'),
    ['wgsl', 'uint4x8', 'pack4xU8Clamp', ''],
    ['wgsl', 'sint4x8', 'pack4xI8Clamp', ''],
    ['wgsl', 'uint4x8', '', 'dot4U8Packed', 'dot'],
    ['wgsl', 'sint4x8', '', 'dot4I8Packed', 'dot'],

    ['hlsl slang', 'float16', 'f32tof16', 'f16tof32', 'each'],
    ['hlsl slang', 'float16', 'asuint16 -asint16', 'asfloat16', 'each'],
    ['hlsl slang', 'float32', 'asuint -asint', 'asfloat', 'each'],
    ['hlsl slang', 'float64', '', 'asdouble', 'twoWords'],
    ['hlsl slang', 'uint4x8', 'pack_u8', 'unpack_u8u32 unpack_u8u16', 'wraps'],
    ['hlsl slang', 'sint4x8', 'pack_s8', 'unpack_s8s32 unpack_s8s16', 'wraps'],
    ['hlsl slang', 'uint4x8', 'pack_clamp_u8', ''],
    ['hlsl slang', 'sint4x8', 'pack_clamp_s8', ''],
    ['slang', 'uint4x8', 'packUint4x8', 'unpackUint4x8ToUint32 unpackUint4x8ToUint16', 'wraps'],
    ['slang', 'sint4x8', 'packInt4x8', 'unpackInt4x8ToInt32 unpackInt4x8ToInt16', 'wraps'],
    ['slang', 'uint4x8', 'packUint4x8Clamp', ''],
    ['slang', 'sint4x8', 'packInt4x8Clamp', ''],

    // Metal's `unorm565` is left out: its specification gives no bit order, and implementations differ.
    metalPair('rgb10a2unorm', 'unorm10a2'),
    metalPair('rgb10a2snorm', 'snorm10a2'),
    metalPair('rgba8unorm-srgb', 'srgb_unorm4x8', 'unorm4x8_srgb'),

    ...['Uint', 'Int'].flatMap((type): Row[] => {
      const kind = type === 'Int' ? 'sint' : 'uint';
      return [
        pair('glm', lanes(kind, 8, 8), `${type}2x8`, 'wraps'),
        pair('glm', `${kind}4x8`, `${type}4x8`, 'wraps'),
        pair('glsl glm', `${kind}2x16`, `${type}2x16`, 'wraps'),
        pair('glsl glm', `${kind}4x16`, `${type}4x16`, 'wraps'),
        pair('glsl glm', lanes(kind, 32, 32), `${type}2x32`, 'wraps'),
        pair(
          'glm',
          type === 'Int' ? lanes(kind, 10, 10, 10, 2) : 'rgb10a2uint',
          `${type[0]}3x10_1x2`,
          'wraps',
        ),
      ];
    }),
    ...['Unorm', 'Snorm'].flatMap((type): Row[] => {
      const kind = type.toLowerCase();
      return [
        pair('glm', lanes(kind, 8), `${type}1x8`),
        pair('glm', lanes(kind, 8, 8), `${type}2x8`),
        pair('glm', lanes(kind, 16), `${type}1x16`),
        pair('glm', `${kind}4x16`, `${type}4x16`),
        pair('glm', `rgb10a2${kind}`, `${type}3x10_1x2`),
      ];
    }),
    pair('glm', 'float16', 'Half1x16'),
    ['directXMath', 'float16', 'XMConvertFloatToHalf', 'XMConvertHalfToFloat'],
    pair('glm', 'half4x16', 'Half4x16'),
    pair('glm', 'rg11b10ufloat', 'F2x11_1x10'),
    pair('glm', 'rgb9e5ufloat', 'F3x9_E1x5'),
    pair('glm', lanes('unorm', 4, 4), 'Unorm2x4'),
    pair('glm', lanes('unorm', 4, 4, 4, 4), 'Unorm4x4'),
    pair('glm', 'bgr565', 'Unorm1x5_1x6_1x5'),
    pair('glm', lanes('unorm', 5, 5, 5, 1), 'Unorm3x5_1x1'),
    pair('glm', lanes('unorm', 3, 3, 2), 'Unorm2x3_1x2'),
  ];
}

let table: readonly Builtin[] | undefined;

/** Built-ins whose layout follows from the name alone. Casts such as `bitcast<T>` depend on types. */
export function builtins(): readonly Builtin[] {
  return (table ??= rows().flatMap(([languages, layout, encoders, decoders, form]) =>
    (['encode', 'decode'] as const).flatMap((direction) =>
      ((direction === 'encode' ? encoders : decoders).match(/\S+/g) ?? []).map((name) => ({
        name: name.replace('-', ''),
        languages: languages.split(' ') as BuiltinLanguage[],
        direction,
        layout,
        form,
        signedWord: name.startsWith('-'),
      })),
    ),
  ));
}
