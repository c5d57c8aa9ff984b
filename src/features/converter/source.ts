import { isPlainInteger } from '../../codec/integers';
import { hex, hexHalves, printComponents } from '../../codec/print';
import { Dialect } from '../../codegen/dialect';
import type { Language } from '../../syntax/language';
import type { Choice } from './choices';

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

/**
 * A row's result as an expression: the word for a vector, and the vector for a word.
 * Gives nothing for a NaN or an infinity in WGSL, whose constants cannot hold them.
 */
export function sourceOf({ reading, layout, word }: Choice, language: Language): string | undefined {
  const { width, fields, step } = layout;
  const digits = hex(word, width);
  const components = printComponents(layout, word);
  const { length } = components;
  const isWord = reading.kind === 'vector';
  if (language === 'script') {
    return isWord
      ? digits + (width > 32 ? 'n' : '')
      : length > 1
        ? `[${components.join(', ')}]`
        : components[0];
  }
  // Slang spells literals as HLSL does, and C++ as Metal does.
  const dialect = new Dialect(language === 'slang' ? 'hlsl' : language === 'cpp' ? 'metal' : language);
  if (isWord) {
    if (width <= 32) return `${digits}u`;
    if (dialect.target === 'metal') return digits + (language === 'cpp' ? 'ull' : 'ul');
    // 64-bit integers are missing from these languages, or need an extension.
    return `${dialect.type('wide')}(${hexHalves(word).join('u, ')}u)`;
  }
  const type =
    step || !fields.every(isPlainInteger)
      ? 'float'
      : fields.every(({ kind }) => kind === 'uint')
        ? 'uint'
        : 'sint';
  const parts = components.map((text) =>
    type === 'float'
      ? floatSource(text, dialect, fields[0].width === 64)
      : text + (type === 'uint' ? 'u' : ''),
  );
  if (parts.includes(undefined)) return undefined;
  const list = parts.join(', ');
  if (length > 1 && language === 'cpp') return `{${list}}`;
  return length > 1 && length < 5 ? `${dialect.type(type, length)}(${list})` : list;
}
