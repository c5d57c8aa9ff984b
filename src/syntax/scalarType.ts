/** Compared by identity. */
export interface ScalarType {
  readonly kind: 'int' | 'float' | 'bool';
  readonly width: number;
  readonly signed: boolean;
  /** WGSL's abstract types, and a script's numbers and BigInts: none wraps at `width`. */
  readonly abstract: boolean;
}

function scalarType(kind: ScalarType['kind'], width: number, signed: boolean, abstract = false): ScalarType {
  return { kind, width, signed, abstract };
}

const WIDTHS = [8, 16, 32, 64];
const UNSIGNED = WIDTHS.map((width) => scalarType('int', width, false));
const SIGNED = WIDTHS.map((width) => scalarType('int', width, true));

export function intType(width: number, signed: boolean): ScalarType {
  return (signed ? SIGNED : UNSIGNED)[width <= 8 ? 0 : width <= 16 ? 1 : width <= 32 ? 2 : 3];
}

export const U32 = intType(32, false);
export const I32 = intType(32, true);
export const U64 = intType(64, false);
export const BOOL = scalarType('bool', 32, false);
export const HALF = scalarType('float', 16, true);
/** As wide as a half, with the exponent of an f32. */
export const BFLOAT = scalarType('float', 16, true);
export const FLOAT = scalarType('float', 32, true);
export const DOUBLE = scalarType('float', 64, true);
export const ABSTRACT_INT = scalarType('int', 64, true, true);
export const ABSTRACT_FLOAT = scalarType('float', 64, true, true);
export const BIGINT = scalarType('int', 64, false, true);

export function wrap(value: bigint, type: ScalarType): bigint {
  if (type.abstract) return value;
  return type.signed ? BigInt.asIntN(type.width, value) : BigInt.asUintN(type.width, value);
}

export function fits(value: bigint, type: ScalarType): boolean {
  return wrap(value, type) === value;
}
