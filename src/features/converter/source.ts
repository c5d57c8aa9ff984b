import { isPlainInteger } from '../../codec/integers';
import { hex, printComponents } from '../../codec/print';
import type { Language } from '../../syntax/language';
import type { Choice } from './choices';

/** Constructors for float, unsigned and signed vectors. `#` is the number of components. */
const VECTORS: Partial<Record<Language, readonly string[]>> = {
  glsl: ['vec#', 'uvec#', 'ivec#'],
  wgsl: ['vec#f', 'vec#u', 'vec#i'],
  hlsl: ['float#', 'uint#', 'int#'],
  slang: ['float#', 'uint#', 'int#'],
  metal: ['float#', 'uint#', 'int#'],
};

function wordSource(word: bigint, width: number, language: Language): string {
  if (language === 'script') return hex(word, width) + (width > 32 ? 'n' : '');
  if (width <= 32) return `${hex(word, width)}u`;
  if (language === 'cpp' || language === 'metal')
    return hex(word, width) + (language === 'cpp' ? 'ull' : 'ul');
  // 64-bit integers are missing from these languages, or need an extension.
  return `${VECTORS[language]![1].replace('#', '2')}(${hex(word & 0xffffffffn, 32)}u, ${hex(word >> 32n, 32)}u)`;
}

function floatSource(text: string, language: Language, isDouble: boolean): string | undefined {
  const value = Number(text);
  if (Number.isFinite(value)) {
    const suffix = isDouble
      ? { glsl: 'lf', hlsl: 'L', slang: 'L' }[language as string]
      : { cpp: 'f', metal: 'f' }[language as string];
    return text + (/[.e]/.test(text) ? '' : '.0') + (suffix ?? '');
  }
  if (language === 'cpp' || language === 'metal') return text.toUpperCase();
  const bits = value > 0 ? '0x7F800000u' : value < 0 ? '0xFF800000u' : '0x7FC00000u';
  return language === 'wgsl' ? undefined : `${language === 'glsl' ? 'uintBitsToFloat' : 'asfloat'}(${bits})`;
}

/**
 * A row's result as an expression: the word for a vector, and the vector for a word.
 * Gives nothing for a NaN or an infinity in WGSL, whose constants cannot hold them.
 */
export function sourceOf({ reading, layout, word }: Choice, language: Language): string | undefined {
  if (reading.kind === 'vector') return wordSource(word, layout.width, language);
  const components = printComponents(layout, word);
  const { length } = components;
  if (language === 'script') return length > 1 ? `[${components.join(', ')}]` : components[0];
  const isInteger = !layout.step && layout.fields.every(isPlainInteger);
  const type = isInteger ? (layout.fields.every(({ kind }) => kind === 'uint') ? 1 : 2) : 0;
  const parts = components.map((text, lane) => {
    const { kind, width } = layout.fields[lane] ?? {};
    if (isInteger) return text + (type === 1 && width <= 32 ? 'u' : '');
    return floatSource(text, language, kind === 'float' && width > 32);
  });
  if (parts.includes(undefined)) return undefined;
  const name = length < 5 && VECTORS[language]?.[type].replace('#', String(length));
  const list = parts.join(', ');
  return length === 1 ? list : name ? `${name}(${list})` : language === 'cpp' ? `{${list}}` : list;
}
