import type { ElementType } from './choices';

/** In C, shading languages, JavaScript, Python, Rust and NumPy. `long` differs by platform, so it is absent. */
const TYPE_NAMES: readonly [string, ElementType][] = [
  ['float64|f64|(?:gl)?double[234]?|dvec[234]', 'float64'],
  ['float16|f16|(?:gl)?half[234]?|f16vec[234]|vec[234]h', 'float16'],
  ['(?:big)?u?int64|[uis]64(?:vec[234])?|long long|qword|ulong', 'int64'],
  ['u?int16|[uis]16(?:vec[234])?|(?:gl)?u?short[234]?|word', 'int16'],
  ['u?int8(?:clamped)?|[uis]8(?:vec[234])?|u?char[234]?|(?:gl)?[us]?byte|bytes|bytearray', 'int8'],
  ['u?int32|[uis]32|dword|(?:gl)?u?int[234]?|unsigned(?! long)|[ui]vec[234]|vec[234][ui]', 'int32'],
  ['float32|f32|(?:gl)?float[234]?|vec[234]f?', 'float32'],
];
const PATTERNS = TYPE_NAMES.map(
  ([names, type]) => [new RegExp(`\\b(?:${names})(?:_t|array)?\\b`, 'i'), type] as const,
);

/** What a type holds, given text with no variable's name in it: `const float [4]`, `Uint8Array`, `Vec<u16>`. */
export function elementTypeOf(type: string): ElementType | undefined {
  if (/^Buffer\b/.test(type)) return 'int8';
  return PATTERNS.find(([pattern]) => pattern.test(type))?.[1];
}

export function elementWidth(type: Exclude<ElementType, 'word'>): number {
  return Number(type.replace(/\D+/, ''));
}
