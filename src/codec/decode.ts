import { lowBits } from './bits';
import { decodeFloat } from './floats';
import { codeValue, codingOf, isSigned } from './integers';
import type { BitRange, Field, Layout } from './layout';
import { expandOctahedral, sharedExponentUnit } from './steps';

export function fieldBits(field: BitRange, word: bigint): bigint {
  return (field.offset ? word >> BigInt(field.offset) : word) & lowBits(field.width);
}

/** Only the low `field.width` bits of `bits` are used, so a negative code may be passed. */
export function withFieldBits(field: BitRange, word: bigint, bits: bigint): bigint {
  return word ^ ((fieldBits(field, word) ^ BigInt.asUintN(field.width, bits)) << BigInt(field.offset));
}

/** The field's bits, sign-extended if it is an sint or an snorm. */
export function fieldCode(field: Field, word: bigint): bigint {
  const bits = fieldBits(field, word);
  return isSigned(field) ? BigInt.asIntN(field.width, bits) : bits;
}

export function decodeField(field: Field, word: bigint): number {
  const code = fieldCode(field, word);
  return field.kind === 'float' ? decodeFloat(code, field.float) : codeValue(codingOf(field), Number(code));
}

export function decode({ fields, step }: Layout, word: bigint): number[] {
  if (!step) return fields.map((field) => decodeField(field, word));
  const codes = fields.map((field) => Number(fieldCode(field, word)));
  if (step === 'sharedExponent') return codes.slice(0, 3).map((code) => code * sharedExponentUnit(codes[3]));
  expandOctahedral(codes, 0, 2 ** (fields[0].width - 1) - 1);
  return codes;
}

export function componentNames({ fields, step }: Layout): string[] {
  if (step === 'octahedral') return ['x', 'y', 'z'];
  return (step ? fields.slice(0, 3) : fields).map((field) => field.name);
}
