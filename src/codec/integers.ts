import { lowBits } from './bits';
import type { Field, IntegerField } from './layout';

/** How an integer field's codes map to values: max(code / divisor, floor) × scale + bias. */
export interface Coding {
  readonly signed: boolean;
  readonly srgb: boolean;
  readonly divisor: number;
  readonly floor: number;
  readonly scale: number;
  readonly bias: number;
  /** Values are rounded to f32, as on a GPU. False where f32 could not tell the codes apart. */
  readonly single: boolean;
}

export function isSigned(field: Field): boolean {
  return field.kind === 'sint' || field.kind === 'snorm';
}

export function isNormalised(field: Field): boolean {
  return field.kind === 'unorm' || field.kind === 'snorm' || field.kind === 'srgb';
}

export function isScaled(field: Field): boolean {
  return field.kind !== 'float' && ((field.scale ?? 1) !== 1 || (field.bias ?? 0) !== 0);
}

/** The field's value is its code. */
export function isPlainInteger(field: Field): boolean {
  return (field.kind === 'uint' || field.kind === 'sint') && !isScaled(field);
}

/** The codes that encoding can give. An snorm never gets its most negative one. */
export function codeRange(field: IntegerField): { min: bigint; max: bigint } {
  const max = lowBits(field.width - Number(isSigned(field)));
  return { min: field.kind === 'sint' ? -max - 1n : field.kind === 'snorm' ? -max : 0n, max };
}

const codings = new WeakMap<IntegerField, Coding>();

export function codingOf(field: IntegerField): Coding {
  return codings.get(field) ?? codings.set(field, newCoding(field)).get(field)!;
}

function newCoding(field: IntegerField): Coding {
  const { kind, scale = 1, bias = 0 } = field;
  const codes = 2 ** (field.width - Number(isSigned(field)));
  // A one-bit snorm, which only recovered code can give, has no positive code to divide by.
  const divisor = isNormalised(field) ? Math.max(codes - 1, 1) : 1;
  const step = Math.abs(scale) / divisor / (kind === 'srgb' ? 16 : 1);
  const reach = (Math.abs(scale) * codes) / divisor + Math.abs(bias);
  const single = isScaled(field)
    ? reach / step <= 2 ** 22 && step > 1e-30 && reach < 1e30
    : isNormalised(field) && field.width <= (kind === 'srgb' ? 20 : 24);
  const floor = kind === 'snorm' ? -1 : -Infinity;
  return { signed: isSigned(field), srgb: kind === 'srgb', divisor, floor, scale, bias, single };
}

/** Whether the field's values need more precision than an f32 has. */
export function needsDouble(field: Field): boolean {
  if (field.kind === 'float') return field.width > 32;
  return isPlainInteger(field) ? field.width > 24 : !codingOf(field).single;
}

export function srgbToLinear(encoded: number): number {
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
}

export function linearToSrgb(linear: number): number {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055;
}

/** NaN counts as 0. */
export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value || 0, min), max);
}

/** `code` is already sign-extended. */
export function codeValue(coding: Coding, code: number): number {
  const unit = Math.max(code / coding.divisor, coding.floor);
  const value = (coding.srgb ? srgbToLinear(unit) : unit) * coding.scale + coding.bias;
  return coding.single ? Math.fround(value) : value;
}
