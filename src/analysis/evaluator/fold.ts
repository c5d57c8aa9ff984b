import { decodeFloat, encodeFloat, F16 } from '../../codec/floats';
import type { Language } from '../../syntax/language';
import { fits, wrap, type ScalarType } from '../../syntax/scalarType';

export function roundTo(value: number, type: ScalarType): number {
  return type.width === 64
    ? value
    : type.width === 32
      ? Math.fround(value)
      : decodeFloat(encodeFloat(value, F16), F16);
}

export function foldFloats(operator: string, a: number, b: number): number | undefined {
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return a / b;
    case '%':
      return a % b;
    case '**':
      return a ** b;
    default:
      return undefined;
  }
}

/** Larger abstract results are of no use here, and could take long to compute. */
const LARGEST_ABSTRACT = 1n << 256n;

function exactResult(operator: string, a: bigint, b: bigint, language: Language): bigint | undefined {
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return b === 0n ? undefined : a / b;
    case '%':
      return b === 0n || ((a < 0n || b < 0n) && /^(?:glsl|metal|hlsl)$/.test(language)) ? undefined : a % b;
    case '**':
      return b >= 0n && b <= 256n ? a ** b : undefined;
    case '&':
      return a & b;
    case '|':
      return a | b;
    case '^':
      return a ^ b;
    case '<<':
      return a << b;
    case '>>':
      return a >> b;
    default:
      return undefined;
  }
}

/** The result in `type`, or undefined where the language gives none. A shift's count is already valid. */
export function foldIntegers(
  operator: string,
  a: bigint,
  b: bigint,
  type: ScalarType,
  language: Language,
  runtime: boolean,
): bigint | undefined {
  const exact = exactResult(operator, a, b, language);
  if (exact === undefined) return undefined;
  if (type.abstract) {
    const representable =
      language === 'wgsl'
        ? BigInt.asIntN(64, exact) === exact
        : exact < LARGEST_ABSTRACT && exact > -LARGEST_ABSTRACT;
    return representable ? exact : undefined;
  }
  if (fits(exact, type)) return exact;
  const compileError = language === 'wgsl' && !runtime && (operator === '<<' || operator === '/');
  const undefinedOverflow = type.signed && operator !== '<<' && (language === 'cpp' || language === 'metal');
  return compileError || undefinedOverflow ? undefined : wrap(exact, type);
}

/** The count that a shift really uses, or undefined where the language gives no result. */
export function shiftCount(
  count: bigint,
  type: ScalarType,
  language: Language,
  runtime: boolean,
): number | undefined {
  if (count >= 0n && count < (type.abstract ? (language === 'wgsl' ? 64 : 257) : type.width))
    return Number(count);
  const masked =
    !type.abstract && (language === 'wgsl' ? runtime : language !== 'glsl' && language !== 'cpp');
  return masked ? Number(count & BigInt(type.width - 1)) : undefined;
}

export function compare(operator: string, a: bigint | number, b: bigint | number): boolean {
  const equal = typeof a === typeof b ? a === b : Number(a) === Number(b);
  if (operator[0] === '=' || operator[0] === '!') return equal === (operator[0] === '=');
  return (operator.length > 1 && equal) || (operator[0] === '<' ? a < b : a > b);
}
