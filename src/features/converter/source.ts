import { isPlainInteger } from '../../codec/integers';
import type { Layout } from '../../codec/layout';
import { hex, hexHalves, printComponents, printLabels } from '../../codec/print';
import { Dialect } from '../../codegen/dialect';
import type { Language } from '../../syntax/language';
import type { Choice } from './choices';

type ShaderLanguage = Exclude<Language, 'script'>;

function floatSource(text: string, dialect: Dialect, isDouble: boolean): string | undefined {
  const { target } = dialect;
  const value = Number(text);
  if (Number.isFinite(value)) {
    const suffixes: Record<string, string> = isDouble ? { glsl: 'lf', hlsl: 'L' } : { metal: 'f' };
    return text + (/[.e]/.test(text) ? '' : '.0') + (suffixes[target] ?? '');
  }
  if (target === 'metal') return text.toUpperCase();
  const bits = value > 0 ? '0x7F800000u' : value < 0 ? '0xFF800000u' : '0x7FC00000u';
  return target === 'wgsl' ? undefined : dialect.apply('bitsFloat', bits);
}

/** What makes an integer literal 64 bits wide, after any `u`. WGSL has only its abstract integer. */
const LONG_SUFFIXES = { glsl: 'l', hlsl: 'll', slang: 'll', metal: 'l', cpp: 'll' };

function dialectOf(language: ShaderLanguage): Dialect {
  // Slang spells literals as HLSL does, and C++ as Metal does.
  return new Dialect(language === 'slang' ? 'hlsl' : language === 'cpp' ? 'metal' : language);
}

function wordSource(word: bigint, width: number, language: Language): string {
  const digits = hex(word, width);
  if (language === 'script') return digits + (width > 32 ? 'n' : '');
  if (width <= 32) return `${digits}u`;
  if (language === 'metal' || language === 'cpp') return `${digits}u${LONG_SUFFIXES[language]}`;
  // 64-bit integers are missing from these languages, or need an extension.
  return `${dialectOf(language).type('wide')}(${hexHalves(word).join('u, ')}u)`;
}

function isLong({ fields, step }: Layout, component: number): boolean {
  return !step && isPlainInteger(fields[component]) && fields[component].width > 32;
}

function scriptVector(layout: Layout, word: bigint): string {
  const parts = printComponents(layout, word).map((text, at) => text + (isLong(layout, at) ? 'n' : ''));
  return parts.length > 1 ? `[${parts.join(', ')}]` : parts[0];
}

function shaderVector(layout: Layout, word: bigint, language: ShaderLanguage): string | undefined {
  const { fields, step } = layout;
  const dialect = dialectOf(language);
  const integerType = fields.every(({ kind }) => kind === 'uint') ? 'uint' : 'sint';
  const type = step || !fields.every(isPlainInteger) ? 'float' : integerType;
  const parts = printComponents(layout, word).map((text, at) => {
    if (type === 'float') return floatSource(text, dialect, fields[0].width === 64);
    const typed = text + (type === 'uint' ? 'u' : '');
    if (!isLong(layout, at)) return typed;
    return language === 'wgsl' ? text : typed + LONG_SUFFIXES[language];
  });
  if (parts.includes(undefined)) return undefined;
  const list = parts.join(', ');
  if (parts.length > 1 && language === 'cpp') return `{${list}}`;
  // A vector's constructor would cut a long component down to 32 bits.
  const fitsVector = parts.length > 1 && parts.length < 5 && !parts.some((_, at) => isLong(layout, at));
  return fitsVector ? `${dialect.type(type, parts.length)}(${list})` : list;
}

/**
 * A row's result as an expression: the word for a vector, and the vector for a word.
 * Gives nothing for a NaN or an infinity in WGSL, whose constants cannot hold them.
 */
export function sourceOf({ reading, layout, word }: Choice, language: Language): string | undefined {
  if (reading.kind === 'vector' || reading.label === 'names') return wordSource(word, layout.width, language);
  // Names replace the word that they stand for, as code has them.
  const names = layout.fields.length === 1 && !layout.fields[0].offset && printLabels(layout.fields[0], word);
  if (names) return names.replace(/(?<= )0x\w+$/, (rest) => wordSource(BigInt(rest), layout.width, language));
  return language === 'script' ? scriptVector(layout, word) : shaderVector(layout, word, language);
}
