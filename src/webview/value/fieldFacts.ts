import { decode, decodeField, fieldBits, fieldCode, withFieldBits } from '../../codec/decode';
import { floatParts } from '../../codec/floats';
import { isPlainInteger, isSigned, needsDouble } from '../../codec/integers';
import type { Field, Layout } from '../../codec/layout';
import { spareCodeNote } from '../../codec/notes';
import { hex, printComponents, shortest } from '../../codec/print';
import { sharedExponentUnit } from '../../codec/steps';

/** The word with the field's next or previous code in order of value, or undefined at the end of its range. */
export function stepField(field: Field, word: bigint, direction: 1 | -1): bigint | undefined {
  const half = 1n << BigInt(field.width - 1);
  const signedFloat = field.kind === 'float' && field.float.signed;
  const code = fieldCode(field, word);
  // Negative floats count away from zero, so they are ranked backwards, with -0 just below +0.
  const rank = (signedFloat && code >= half ? half - 1n - code : code) + BigInt(direction);
  const lowest = signedFloat || isSigned(field) ? -half : 0n;
  if (rank < lowest || rank >= lowest + 2n * half) return undefined;
  return withFieldBits(field, word, signedFloat && rank < 0n ? half - 1n - rank : rank);
}

function signed(difference: number): string {
  const size = Math.abs(difference);
  const rounded = Number(size.toPrecision(4));
  return (difference < 0 ? '−' : '+') + (size > 0 && size < 1e-4 ? rounded.toExponential() : rounded);
}

/** How far the value is from those of the previous and the next code: `±0.003922`, or `−5.96e-8, +1.192e-7`. */
export function describeStep(layout: Layout, field: Field, word: bigint): string {
  const exponent = layout.step === 'sharedExponent' ? layout.fields[3] : undefined;
  if (field === exponent) return '×2';
  const unit = exponent ? sharedExponentUnit(Number(fieldBits(exponent, word))) : 1;
  const gaps = ([-1, 1] as const).flatMap((direction) => {
    const neighbour = stepField(field, word, direction);
    if (neighbour === undefined) return [];
    const gap = isPlainInteger(field)
      ? direction * unit
      : decodeField(field, neighbour) - decodeField(field, word);
    return Number.isFinite(gap) && gap !== 0 ? [signed(gap)] : [];
  });
  return gaps.length === 2 && gaps[0].slice(1) === gaps[1].slice(1)
    ? `±${gaps[0].slice(1)}`
    : gaps.join(', ');
}

export function codeText(field: Field, word: bigint): string {
  return field.kind === 'float' ? hex(fieldBits(field, word), field.width) : String(fieldCode(field, word));
}

/** What is unusual about the field's code, if anything is. */
export function describeCode(field: Field, word: bigint): string | undefined {
  if (field.kind === 'float') {
    const parts = floatParts(fieldBits(field, word), field.float);
    if (parts.class !== 'nan') return parts.class;
    const quiet = parts.fraction >= 2 ** (field.float.fractionBits - 1);
    return field.float.specials === 'ieee' ? `${quiet ? 'quiet' : 'signalling'} NaN` : undefined;
  }
  return spareCodeNote([field], word);
}

/** `typed 0.5, stored 0.5019608, error +0.001961`, unless the component was stored as typed. */
export function describeError(
  layout: Layout,
  word: bigint,
  index: number,
  typed: string,
): string | undefined {
  const stored = decode(layout, word)[index];
  const field = layout.step ? undefined : layout.fields[index];
  const isSingle = field?.kind === 'float' && field.width === 32;
  const wanted = Number(typed);
  const compared = isSingle || (field && needsDouble(field)) ? wanted : Math.fround(wanted);
  if (compared === stored || Object.is(compared, stored)) return undefined;
  const text = isSingle ? shortest(stored, true) : printComponents(layout, word)[index];
  const error = stored - wanted;
  return `typed ${typed}, stored ${text}${Number.isFinite(error) ? `, error ${signed(error)}` : ''}`;
}
