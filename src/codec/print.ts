import { decode, fieldBits, fieldCode } from './decode';
import { BF16, floatMagnitude, floatParts, floorLog2 } from './floats';
import { codeRange, isNormalised, isPlainInteger, needsDouble } from './integers';
import { labelsIn } from './labels';
import type { BitRange, Field, FloatField, IntegerField, Layout } from './layout';
import { SHARED_EXPONENT_BIAS } from './steps';

export function hex(word: bigint, width: number): string {
  const digits = word.toString(16).toUpperCase();
  return `0x${digits.padStart(Math.ceil(width / 4), '0')}`;
}

/** A 64-bit word's halves, low first, as `unpackDouble2x32` gives them. */
export function hexHalves(word: bigint): string[] {
  return [word, word >> 32n].map((half) => hex(BigInt.asUintN(32, half), 32));
}

/** With thousands separators, the same in every locale. */
export function printCount(count: number): string {
  return count.toLocaleString('en-US');
}

function readsBackAs(decimal: number, single: number): boolean {
  if (Math.fround(decimal) !== single) return false;
  // 7.038531e-26 is no tie, but becomes one as a double, so that a C compiler would read another f32.
  const mirrored = 2 * decimal - single;
  return decimal === single || decimal > 1 || Math.fround(mirrored) !== mirrored;
}

function shortestSingle(single: number): number {
  const power = 2 ** floorLog2(single);
  // Half the gap to the next f32, and a little for the error of the arithmetic below.
  const reach = Math.max(power, 2 ** -126) * 2 ** -24 * 1.001;
  // Six digits of a normal f32 are always right, so a shorter decimal shows there with trailing zeros.
  let digits = single < 2 ** -126 ? 0 : 5;
  for (let unit = 10 ** (Math.floor(Math.log10(single)) - digits); ; digits++, unit /= 10) {
    // Printing is slow, so it is not tried where no decimal of this length is near enough.
    if (Math.abs(single - Math.round(single / unit) * unit) > reach) continue;
    const text = single.toExponential(digits);
    if (readsBackAs(Number(text), single)) return Number(text);
    // At a power of two the gap above is twice the gap below, so the decimal above may fit instead.
    if (single !== power) continue;
    const [lead, exponent] = text.replace('.', '').split('e').map(Number);
    const above = Number(`${lead + 1}e${exponent - digits}`);
    if (readsBackAs(above, single)) return above;
  }
}

/** The shortest decimal that reads back as the same f32, or the same f64 if `double`. */
export function shortest(value: number, double: boolean = false): string {
  const rounded = double ? value : Math.fround(value);
  if (Object.is(rounded, -0)) return '-0';
  if (double || !Number.isFinite(rounded)) return String(rounded);
  return String(Math.sign(rounded) * shortestSingle(Math.abs(rounded)));
}

export function printComponents(layout: Layout, word: bigint): string[] {
  return decode(layout, word).map((value, index) => {
    if (layout.step) return shortest(value);
    const field = layout.fields[index];
    return isPlainInteger(field) ? String(fieldCode(field, word)) : shortest(value, needsDouble(field));
  });
}

/** A vector, or a lone component with no brackets. */
export function bracketed(components: readonly (string | number)[]): string {
  return components.length === 1 ? `${components[0]}` : `(${components.join(', ')})`;
}

/** `MAT_WET | MAT_THIN | 0x100`, or an enum's name. Nothing if no label of the field applies. */
export function printLabels(field: Field, word: bigint): string | undefined {
  const { names, rest } = labelsIn(field, word);
  return names.length ? [...names, ...(rest ? [hex(rest, 0)] : [])].join(' | ') : undefined;
}

/** As `printComponents`, with names in place of the numbers that have them. */
export function printNamedComponents(layout: Layout, word: bigint): string[] {
  return printComponents(layout, word).map((text, index) =>
    layout.step ? text : (printLabels(layout.fields[index], word) ?? text),
  );
}

export function printVector(layout: Layout, word: bigint): string {
  return bracketed(printNamedComponents(layout, word));
}

export function printBitRange({ offset, width }: BitRange): string {
  return width === 1 ? String(offset) : `${offset}–${offset + width - 1}`;
}

/** A decimal of this many characters is easier to read than any fraction. */
const SHORT_DECIMAL = 6;

/** The numerator and denominator that give exactly this value, if they are shorter than its decimal. */
function fractionOf(value: number): readonly [number, number] | undefined {
  const size = Math.abs(value);
  const { length } = String(size);
  if (length <= SHORT_DECIMAL || Number.isInteger(size)) return undefined;
  // The convergents of its continued fraction are the shortest fractions that come near it.
  let [numerator, denominator, lastNumerator, lastDenominator] = [1, 0, 0, 1];
  for (let rest = size; Number.isFinite(rest); rest = 1 / (rest - Math.round(rest))) {
    const whole = Math.round(rest);
    [numerator, lastNumerator] = [whole * numerator + lastNumerator, numerator];
    [denominator, lastDenominator] = [whole * denominator + lastDenominator, denominator];
    const [top, bottom] = [Math.abs(numerator), Math.abs(denominator)];
    if (`${top}/${bottom}`.length >= length || !Number.isSafeInteger(bottom)) break;
    if (top / bottom === size) return [Math.sign(value) * top, bottom];
  }
  return undefined;
}

function printRatio(value: number): string {
  return fractionOf(value)?.join('/') ?? String(value);
}

function scalingText({ scale = 1, bias = 0 }: IntegerField): string {
  const scaled = scale === 1 ? '' : `*${printRatio(scale)}`;
  return bias === 0 ? scaled : scaled + (bias < 0 ? '-' : '+') + printRatio(Math.abs(bias));
}

/** ` / 511 − 1`. `divisor` is the one that the code has, which need not be the least. */
function scalingSteps(
  { scale = 1, bias = 0 }: IntegerField,
  divisor: number = fractionOf(scale)?.[1] ?? 1,
): string {
  const multiplier = divisor === 1 ? scale : Math.round(scale * divisor);
  return [
    divisor !== 1 && ` / ${divisor}`,
    multiplier !== 1 && ` × ${multiplier}`,
    bias !== 0 && ` ${bias < 0 ? '−' : '+'} ${printRatio(Math.abs(bias))}`,
  ]
    .filter(Boolean)
    .join('');
}

/** As layout text spells it, with any scale and bias: `unorm10*2-1`. */
export function printKind(field: Field): string {
  if (field.kind !== 'float') return `${field.kind}${field.width}${scalingText(field)}`;
  const { signed, exponentBits, fractionBits } = field.float;
  if (field.width === 8) return `fp8e${exponentBits}m${fractionBits}`;
  return `${!signed ? 'u' : fractionBits === BF16.fractionBits ? 'b' : ''}float${field.width}`;
}

/** For reading, with the scale as code has it: `uint10 / 511 − 1`. */
export function describeKind(field: Field, divisor?: number): string {
  return field.kind === 'float' ? printKind(field) : field.kind + field.width + scalingSteps(field, divisor);
}

function floatArithmetic({ float }: FloatField, bits: bigint): string {
  const parts = floatParts(bits, float);
  const sign = parts.sign ? '-' : '';
  if (parts.class === 'nan') return 'NaN';
  if (parts.class === 'infinity') return `${sign}Infinity`;
  if (parts.class === 'zero') return `${sign}0`;
  const fraction = `${parts.fraction} / ${2 ** float.fractionBits}`;
  const power = floatMagnitude(parts, float).power + float.fractionBits;
  return `${sign}(${parts.class === 'normal' ? '1 + ' : ''}${fraction}) × 2^${power}`;
}

function integerArithmetic(field: IntegerField, word: bigint): string {
  const code = fieldCode(field, word);
  if (!isNormalised(field)) {
    const wrapped = code < 0n && isPlainInteger(field);
    return wrapped ? `${fieldBits(field, word)} - ${1n << BigInt(field.width)}` : String(code);
  }
  const { min, max } = codeRange(field);
  const quotient = `${code} / ${max}`;
  if (field.kind === 'srgb') return `linear(${quotient})`;
  return code < min ? `max(${quotient}, -1)` : quotient;
}

/** How the field's bits become its value. Pass `layout` to have a shared exponent taken into account. */
export function arithmetic(field: Field, word: bigint, layout?: Layout, divisor?: number): string {
  const bits = fieldBits(field, word);
  if (field.kind === 'float') return floatArithmetic(field, bits);
  if (layout?.step === 'sharedExponent') {
    const exponent = layout.fields[3];
    if (field.offset === exponent.offset) return `2^(${bits} - ${SHARED_EXPONENT_BIAS})`;
    return `${bits} × 2^${Number(fieldBits(exponent, word)) - SHARED_EXPONENT_BIAS}`;
  }
  return integerArithmetic(field, word) + scalingSteps(field, divisor);
}
