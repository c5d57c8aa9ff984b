import type { Language } from './language';
import {
  ABSTRACT_FLOAT,
  ABSTRACT_INT,
  BIGINT,
  DOUBLE,
  FLOAT,
  HALF,
  I32,
  U32,
  fits,
  intType,
  wrap,
  type ScalarType,
} from './scalarType';

export type Literal =
  | { readonly value: bigint | number; readonly type: ScalarType }
  | { readonly error: string; readonly tooWide?: { readonly value: bigint; readonly type: ScalarType } };

const INTEGER =
  /^(0[xX](?=[\da-fA-F])|0[bB](?=[01])|0[oO](?=\d)|)((?<=[xX])[\da-fA-F_']+|\d[\d_']*)([a-zA-Z]*)$/;
const DECIMAL_FLOAT = /^((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(f|h|l|lf|hf|bf|)$/i;
const HEX_FLOAT = /^0x([\da-f]*)\.?([\da-f]*)(?:p([+-]?\d+)([fhl]?))?$/i;
const C_SUFFIX = /^(?:u?(?:ll?|z)?|(?:ll?|z)u)$/i;
const INTEGER_SUFFIX: Readonly<Record<Language, RegExp>> = {
  glsl: /^u?[ls]?$/i,
  wgsl: /^[iu]?$/,
  hlsl: C_SUFFIX,
  slang: C_SUFFIX,
  metal: C_SUFFIX,
  cpp: C_SUFFIX,
  script: /^n?$/,
};

function separatorsAllowed(digits: string, language: Language): boolean {
  const foreign = language === 'script' ? /'/ : language === 'cpp' || language === 'metal' ? /_/ : /['_]/;
  return !foreign.test(digits) && !/['_](?:['_]|$)/.test(digits);
}

function candidateTypes(suffix: string, decimal: boolean, language: Language): ScalarType[] {
  const unsigned = /u/i.test(suffix);
  if (language === 'script') return [suffix ? BIGINT : ABSTRACT_INT];
  if (language === 'wgsl') return [unsigned ? U32 : suffix ? I32 : ABSTRACT_INT];
  const long = /[lz]/i.test(suffix);
  if (language === 'glsl') return [intType(long ? 64 : /s/i.test(suffix) ? 16 : 32, !unsigned)];
  const signs = unsigned ? [false] : decimal ? [true] : [true, false];
  return (long ? [64] : [32, 64]).flatMap((width) => signs.map((signed) => intType(width, signed)));
}

function readInteger(prefix: string, written: string, suffix: string, language: Language): Literal {
  if (!separatorsAllowed(written, language)) return { error: 'Its digit separators are not valid here.' };
  let digits = written.replace(/['_]/g, '');
  if (!prefix && digits.length > 1 && digits[0] === '0') {
    if (language === 'wgsl') return { error: 'WGSL allows no leading zero.' };
    if (language !== 'script' || !/[89]/.test(digits)) prefix = '0o';
  } else if (/o/i.test(prefix) ? language !== 'script' : /b/i.test(prefix) && /^[gw]/.test(language)) {
    return { error: `This language has no ${prefix} prefix.` };
  }
  if (/b/i.test(prefix) ? /[2-9]/.test(digits) : /o/i.test(prefix) && /[89]/.test(digits)) {
    return { error: 'It has a digit that its base does not allow.' };
  }
  digits = prefix + digits;
  const value = BigInt(digits);
  if (language === 'script' && !suffix) return scriptNumber(Number(value));
  const types = candidateTypes(suffix, !prefix, language);
  const widest = types[types.length - 1];
  // GLSL accepts any literal whose bits fit, so 0xFFFFFFFF is the int −1.
  if (language === 'glsl' && value >> BigInt(widest.width) === 0n)
    return { value: wrap(value, widest), type: widest };
  const type = types.find((each) => fits(value, each === ABSTRACT_INT ? intType(64, true) : each));
  if (type) return { value, type };
  const room = `${widest.signed && language !== 'glsl' ? 'a signed' : 'a'} ${widest.width}-bit integer`;
  return {
    error: `It needs ${value.toString(2).length} bits, too wide for ${room}.`,
    tooWide: { value, type: widest },
  };
}

/** A script's number, as an integer where it is one. */
export function scriptNumber(value: number): { value: bigint | number; type: ScalarType } {
  return Number.isInteger(value) && Math.abs(value) <= 2 ** 64 && !Object.is(value, -0)
    ? { value: BigInt(value), type: ABSTRACT_INT }
    : { value, type: DOUBLE };
}

function floatLiteral(value: number, suffix: string, language: Language): Literal {
  if (language === 'script') return suffix ? { error: 'A number has no such suffix.' } : scriptNumber(value);
  const plain = language === 'wgsl' ? ABSTRACT_FLOAT : language === 'cpp' ? DOUBLE : FLOAT;
  const type = !suffix
    ? plain
    : /l/i.test(suffix)
      ? DOUBLE
      : /h/i.test(suffix) && language !== 'hlsl'
        ? HALF
        : FLOAT;
  return { value: type.width === 64 ? value : Math.fround(value), type };
}

/** Reads a number token by its language's rules. */
export function readLiteral(text: string, language: Language): Literal {
  if (text.length > 400) return { error: 'It is too long.' };
  const integer = INTEGER.exec(text);
  if (integer && INTEGER_SUFFIX[language].test(integer[3])) {
    return readInteger(integer[1], integer[2], integer[3], language);
  }
  const decimal = DECIMAL_FLOAT.exec(text.replace(/['_]/g, ''));
  if (decimal) return floatLiteral(Number(decimal[1]), decimal[2], language);
  const hex = HEX_FLOAT.exec(text);
  if (hex && hex[1] + hex[2] && /[.p]/i.test(text)) {
    const value = Number(`0x${hex[1]}${hex[2]}`) * 2 ** (Number(hex[3] ?? 0) - 4 * hex[2].length);
    return floatLiteral(value, hex[4] ?? '', language);
  }
  return { error: integer ? `This language has no suffix "${integer[3]}".` : 'It is not a complete number.' };
}

/** How many hex digits a literal is written with; 0 if it is not hex. */
export function hexDigits(text: string): number {
  return /^0x([\da-f_']+)/i.exec(text)?.[1].replace(/['_]/g, '').length ?? 0;
}

function regroup(digits: string, model: string): string {
  const groups = model.split(/['_]/);
  if (groups.length === 1) return digits;
  const pieces: string[] = [];
  for (let end = digits.length, group = groups.length - 1; end > 0; group = Math.max(1, group - 1)) {
    const size = groups[group].length || 1;
    pieces.unshift(digits.slice(Math.max(0, end - size), end));
    end -= size;
  }
  return pieces.join(model[groups[0].length]);
}

/** The bits of an integer literal, which may have a minus sign, in a word as wide as its type. */
export function literalWord(text: string, language: Language): { word: bigint; width: number } | undefined {
  const digits = text.replace(/^-/, '');
  const literal = INTEGER.test(digits) ? readLiteral(digits, language) : undefined;
  if (!literal || 'error' in literal || typeof literal.value !== 'bigint') return undefined;
  const value = digits === text ? literal.value : -literal.value;
  const fitsIn = (width: number): boolean => fits(value, intType(width, value < 0n));
  const width = literal.type === ABSTRACT_INT && fitsIn(32) ? 32 : literal.type.width;
  return fitsIn(64) ? { word: BigInt.asUintN(width, value), width } : undefined;
}

/** Whether most of the hex literals that have letters are in lower case. */
function favoursLowerCase(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return count(/\b0[xX][\d_']*[a-f]/g) > count(/\b0[xX][\d_']*[A-F]/g);
}

/**
 * `word` in the base, case, padding, separators and suffix of `text`; undefined if it would not fit. Digits
 * with no letters take their case from the literals in `around`. After a minus sign, the word is signed.
 */
export function respell(
  text: string,
  word: bigint,
  language: Language,
  around: string = '',
): string | undefined {
  if (text[0] === '-') {
    const width = literalWord(text, language)?.width;
    if (!width || word >> BigInt(width)) return undefined;
    const value = BigInt.asIntN(width, word);
    const digits = respell(text.slice(1), value < 0n ? -value : value, language, around);
    return digits && (value < 0n ? `-${digits}` : digits);
  }
  const parts = INTEGER.exec(text);
  if (!parts) return undefined;
  const [, prefix, written, suffix] = parts;
  const legacyOctal = !prefix && /^0\d/.test(written);
  const base = /x/i.test(prefix) ? 16 : /b/i.test(prefix) ? 2 : prefix || legacyOctal ? 8 : 10;
  let digits = (legacyOctal ? '0' : '') + word.toString(base);
  if (base !== 10) digits = digits.padStart(written.replace(/['_]/g, '').length, '0');
  const lower = /[a-f]/i.test(written) ? /[a-f]/.test(written) : favoursLowerCase(around);
  if (!lower) digits = digits.toUpperCase();
  const spelled = prefix + regroup(digits, written) + suffix;
  const literal = readLiteral(spelled, language);
  if ('error' in literal || typeof literal.value !== 'bigint') return undefined;
  return BigInt.asUintN(literal.type.width, literal.value) === word ? spelled : undefined;
}
