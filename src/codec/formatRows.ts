import type { Layout } from './layout';

export interface Row {
  /** Layout text, from bit 0 upward. */
  readonly fields: string;
  readonly about: string;
  /**
   * WebGPU | Vulkan | DXGI | GL | Metal, without their prefixes. `A+B` is a GL type or internal format
   * with a pixel format. A leading `?` marks a name that does not give the bit order by itself.
   */
  readonly names?: string;
  readonly step?: Layout['step'];
  readonly width?: number;
}

/** In order of preference: the commonest formats come first. */
export const FORMAT_ROWS = {
  unorm4x8: {
    fields: 'r:unorm8 g:unorm8 b:unorm8 a:unorm8',
    about: 'RGBA colour, 0xAABBGGRR',
    names:
      'rgba8unorm unorm8x4|R8G8B8A8_UNORM A8B8G8R8_UNORM_PACK32|R8G8B8A8_UNORM|RGBA8 UNSIGNED_INT_8_8_8_8_REV+RGBA ?UNSIGNED_INT_8_8_8_8_REV|RGBA8Unorm',
  },
  snorm4x8: {
    fields: 'x:snorm8 y:snorm8 z:snorm8 w:snorm8',
    about: 'Four values from -1 to 1',
    names: 'rgba8snorm snorm8x4|R8G8B8A8_SNORM A8B8G8R8_SNORM_PACK32|R8G8B8A8_SNORM|RGBA8_SNORM|RGBA8Snorm',
  },
  half2x16: {
    fields: 'x:float16 y:float16',
    about: 'Two half floats',
    names: 'rg16float float16x2|R16G16_SFLOAT|R16G16_FLOAT|RG16F|RG16Float',
  },
  unorm2x16: {
    fields: 'x:unorm16 y:unorm16',
    about: 'Two values from 0 to 1',
    names: 'rg16unorm unorm16x2|R16G16_UNORM|R16G16_UNORM|RG16|RG16Unorm',
  },
  snorm2x16: {
    fields: 'x:snorm16 y:snorm16',
    about: 'Two values from -1 to 1',
    names: 'rg16snorm snorm16x2|R16G16_SNORM|R16G16_SNORM|RG16_SNORM|RG16Snorm',
  },
  float32: {
    fields: 'x:float32',
    about: 'Single-precision float',
    names: 'r32float|R32_SFLOAT|R32_FLOAT|R32F|R32Float',
  },
  float16: {
    fields: 'x:float16',
    about: 'Half-precision float',
    names: 'r16float|R16_SFLOAT|R16_FLOAT|R16F|R16Float',
  },
  float64: { fields: 'x:float64', about: 'Double-precision float', names: '|R64_SFLOAT' },
  uint4x8: {
    fields: 'x:uint8 y:uint8 z:uint8 w:uint8',
    about: 'Four unsigned bytes',
    names: 'rgba8uint uint8x4|R8G8B8A8_UINT A8B8G8R8_UINT_PACK32|R8G8B8A8_UINT|RGBA8UI|RGBA8Uint',
  },
  sint4x8: {
    fields: 'x:sint8 y:sint8 z:sint8 w:sint8',
    about: 'Four signed bytes',
    names: 'rgba8sint sint8x4|R8G8B8A8_SINT A8B8G8R8_SINT_PACK32|R8G8B8A8_SINT|RGBA8I|RGBA8Sint',
  },
  bgra8unorm: {
    fields: 'b:unorm8 g:unorm8 r:unorm8 a:unorm8',
    about: 'BGRA colour, 0xAARRGGBB',
    names:
      'bgra8unorm unorm8x4-bgra|B8G8R8A8_UNORM|B8G8R8A8_UNORM|BGRA8_EXT RGBA8+BGRA UNSIGNED_INT_8_8_8_8_REV+BGRA ?UNSIGNED_INT_8_8_8_8_REV|BGRA8Unorm',
  },
  rgba32: {
    fields: 'a:unorm8 b:unorm8 g:unorm8 r:unorm8',
    about: 'CSS order, 0xRRGGBBAA',
    names: '|||UNSIGNED_INT_8_8_8_8',
  },
  rgb24: {
    fields: 'b:unorm8 g:unorm8 r:unorm8',
    about: 'Web colour, 0xRRGGBB',
    names: '|B8G8R8_UNORM',
    width: 24,
  },
  'rgba8unorm-srgb': {
    fields: 'r:srgb8 g:srgb8 b:srgb8 a:unorm8',
    about: 'sRGB colour with linear alpha, 0xAABBGGRR',
    names:
      'rgba8unorm-srgb|R8G8B8A8_SRGB A8B8G8R8_SRGB_PACK32|R8G8B8A8_UNORM_SRGB|SRGB8_ALPHA8|RGBA8Unorm_sRGB',
  },
  'bgra8unorm-srgb': {
    fields: 'b:srgb8 g:srgb8 r:srgb8 a:unorm8',
    about: 'sRGB colour with linear alpha, 0xAARRGGBB',
    names: 'bgra8unorm-srgb|B8G8R8A8_SRGB|B8G8R8A8_UNORM_SRGB|SRGB8_ALPHA8+BGRA|BGRA8Unorm_sRGB',
  },
  rgb10a2unorm: {
    fields: 'r:unorm10 g:unorm10 b:unorm10 a:unorm2',
    about: '10-bit colour, red low',
    names:
      'rgb10a2unorm unorm10-10-10-2|A2B10G10R10_UNORM_PACK32|R10G10B10A2_UNORM|RGB10_A2 UNSIGNED_INT_2_10_10_10_REV|RGB10A2Unorm',
  },
  rgb10a2uint: {
    fields: 'r:uint10 g:uint10 b:uint10 a:uint2',
    about: '10-bit unsigned integers',
    names: 'rgb10a2uint|A2B10G10R10_UINT_PACK32|R10G10B10A2_UINT|RGB10_A2UI|RGB10A2Uint',
  },
  rgb10a2snorm: {
    fields: 'x:snorm10 y:snorm10 z:snorm10 w:snorm2',
    about: '10-bit normal or tangent',
    names: 'snorm10-10-10-2|A2B10G10R10_SNORM_PACK32||INT_2_10_10_10_REV',
  },
  bgr10a2unorm: {
    fields: 'b:unorm10 g:unorm10 r:unorm10 a:unorm2',
    about: '10-bit colour, blue low',
    names: '|A2R10G10B10_UNORM_PACK32||RGB10_A2+BGRA UNSIGNED_INT_2_10_10_10_REV+BGRA|BGR10A2Unorm',
  },
  rg11b10ufloat: {
    fields: 'r:ufloat11 g:ufloat11 b:ufloat10',
    about: 'HDR colour in unsigned floats',
    names:
      'rg11b10ufloat|B10G11R11_UFLOAT_PACK32|R11G11B10_FLOAT|R11F_G11F_B10F UNSIGNED_INT_10F_11F_11F_REV|RG11B10Float',
  },
  rgb9e5ufloat: {
    fields: 'r:uint9 g:uint9 b:uint9 e:uint5',
    step: 'sharedExponent',
    about: 'HDR colour with a shared exponent',
    names:
      'rgb9e5ufloat|E5B9G9R9_UFLOAT_PACK32|R9G9B9E5_SHAREDEXP|RGB9_E5 UNSIGNED_INT_5_9_9_9_REV|RGB9E5Float',
  },
  rgb565: {
    fields: 'b:unorm5 g:unorm6 r:unorm5',
    about: '16-bit colour, red high',
    names: '|R5G6B5_UNORM_PACK16|B5G6R5_UNORM|RGB565 UNSIGNED_SHORT_5_6_5|B5G6R5Unorm',
  },
  bgr565: {
    fields: 'r:unorm5 g:unorm6 b:unorm5',
    about: '16-bit colour, red low',
    names: '|B5G6R5_UNORM_PACK16||UNSIGNED_SHORT_5_6_5_REV',
  },
  rgba5551: {
    fields: 'a:unorm1 b:unorm5 g:unorm5 r:unorm5',
    about: '16-bit colour, alpha in bit 0',
    names: '|R5G5B5A1_UNORM_PACK16||RGB5_A1 UNSIGNED_SHORT_5_5_5_1|A1BGR5Unorm',
  },
  argb1555: {
    fields: 'b:unorm5 g:unorm5 r:unorm5 a:unorm1',
    about: '16-bit colour, alpha in bit 15',
    names:
      '|A1R5G5B5_UNORM_PACK16|B5G5R5A1_UNORM|UNSIGNED_SHORT_1_5_5_5_REV+BGRA ?UNSIGNED_SHORT_1_5_5_5_REV|BGR5A1Unorm',
  },
  abgr1555: {
    fields: 'r:unorm5 g:unorm5 b:unorm5 a:unorm1',
    about: '16-bit colour, red low and alpha in bit 15',
    names: '|A1B5G5R5_UNORM_PACK16||UNSIGNED_SHORT_1_5_5_5_REV+RGBA ?UNSIGNED_SHORT_1_5_5_5_REV',
  },
  rgba4444: {
    fields: 'a:unorm4 b:unorm4 g:unorm4 r:unorm4',
    about: '16-bit colour, 0xRGBA',
    names: '|R4G4B4A4_UNORM_PACK16|A4B4G4R4_UNORM|RGBA4 UNSIGNED_SHORT_4_4_4_4|ABGR4Unorm',
  },
  argb4444: {
    fields: 'b:unorm4 g:unorm4 r:unorm4 a:unorm4',
    about: '16-bit colour, 0xARGB',
    names:
      '|A4R4G4B4_UNORM_PACK16|B4G4R4A4_UNORM|UNSIGNED_SHORT_4_4_4_4_REV+BGRA ?UNSIGNED_SHORT_4_4_4_4_REV',
  },
  abgr4444: {
    fields: 'r:unorm4 g:unorm4 b:unorm4 a:unorm4',
    about: '16-bit colour, 0xABGR',
    names: '|A4B4G4R4_UNORM_PACK16||UNSIGNED_SHORT_4_4_4_4_REV+RGBA ?UNSIGNED_SHORT_4_4_4_4_REV',
  },
  bfloat16: { fields: 'x:bfloat16', about: 'The top half of a float32' },
  fp8e4m3: { fields: 'x:fp8e4m3', about: '8-bit float up to 448, with no infinity' },
  fp8e5m2: { fields: 'x:fp8e5m2', about: 'The top half of a float16' },
  oct2x16: { fields: 'u:snorm16 v:snorm16', step: 'octahedral', about: 'Octahedral unit vector' },
  oct2x8: { fields: 'u:snorm8 v:snorm8', step: 'octahedral', about: 'Octahedral unit vector in 16 bits' },
  depth24stencil8: {
    fields: 'depth:unorm24 stencil:uint8',
    about: 'Depth low and stencil high, as in D3D',
    names: '?depth24plus-stencil8|?D24_UNORM_S8_UINT|D24_UNORM_S8_UINT||?Depth24Unorm_Stencil8',
  },
  stencil8depth24: {
    fields: 'stencil:uint8 depth:unorm24',
    about: 'Stencil low and depth high, as in GL',
    names:
      '?depth24plus-stencil8|?D24_UNORM_S8_UINT||DEPTH24_STENCIL8 UNSIGNED_INT_24_8|?Depth24Unorm_Stencil8',
  },
  uint2x16: {
    fields: 'x:uint16 y:uint16',
    about: 'Two unsigned 16-bit integers',
    names: 'rg16uint uint16x2|R16G16_UINT|R16G16_UINT|RG16UI|RG16Uint',
  },
  sint2x16: {
    fields: 'x:sint16 y:sint16',
    about: 'Two signed 16-bit integers',
    names: 'rg16sint sint16x2|R16G16_SINT|R16G16_SINT|RG16I|RG16Sint',
  },
  unorm4x16: {
    fields: 'r:unorm16 g:unorm16 b:unorm16 a:unorm16',
    about: 'RGBA colour in 64 bits',
    names: 'rgba16unorm unorm16x4|R16G16B16A16_UNORM|R16G16B16A16_UNORM|RGBA16|RGBA16Unorm',
  },
  snorm4x16: {
    fields: 'x:snorm16 y:snorm16 z:snorm16 w:snorm16',
    about: 'Four values from -1 to 1 in 64 bits',
    names: 'rgba16snorm snorm16x4|R16G16B16A16_SNORM|R16G16B16A16_SNORM|RGBA16_SNORM|RGBA16Snorm',
  },
  half4x16: {
    fields: 'r:float16 g:float16 b:float16 a:float16',
    about: 'Four half floats',
    names: 'rgba16float float16x4|R16G16B16A16_SFLOAT|R16G16B16A16_FLOAT|RGBA16F|RGBA16Float',
  },
  uint4x16: {
    fields: 'x:uint16 y:uint16 z:uint16 w:uint16',
    about: 'Four unsigned 16-bit integers',
    names: 'rgba16uint uint16x4|R16G16B16A16_UINT|R16G16B16A16_UINT|RGBA16UI|RGBA16Uint',
  },
  sint4x16: {
    fields: 'x:sint16 y:sint16 z:sint16 w:sint16',
    about: 'Four signed 16-bit integers',
    names: 'rgba16sint sint16x4|R16G16B16A16_SINT|R16G16B16A16_SINT|RGBA16I|RGBA16Sint',
  },
} satisfies Record<string, Row>;

export type FormatId = keyof typeof FORMAT_ROWS;
