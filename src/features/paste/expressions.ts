import { evaluateConstant } from '../../analysis/constant';
import { quote } from '../../codec/fieldText';
import { decimalText, numberText } from './numbers';
import { type Reading, Unreadable, vector } from './reading';
import { literalReadings } from './words';

function evaluate(text: string): { word: bigint; width: 32 | 64 } | { number: number } {
  const result = evaluateConstant(text);
  if (!('error' in result)) return result;
  const unclosed = text.split(/[([{]/).length - text.split(/[)\]}]/).length;
  if (unclosed) throw new Unreadable(`${unclosed > 0 ? 'A closing' : 'An opening'} bracket is missing.`);
  const badDigit = /^0x[\da-f]*([^\W\da-f])\w*$/i.exec(text)?.[1];
  if (badDigit) throw new Unreadable(`${quote(badDigit)} is not a hex digit.`);
  if (/^0[xb]$/i.test(text)) throw new Unreadable(`Type the digits after ${text}.`);
  throw new Unreadable(
    /^[^-+*/%&|^~<>(]*$/.test(text) ? `${quote(text)} is not a number, a vector or a colour.` : result.error,
  );
}

/** `128/255` is 0 in a shader, but people type it for the fraction. Other text is left alone. */
export function withRealDivision(text: string): string {
  return /^[-\d\s()+*]+\/[-\d\s()+*/]+$/.test(text) ? text.replace(/\d+/g, '$&.0') : text;
}

export function expressionReadings(text: string): Reading[] {
  const result = evaluate(text);
  if ('number' in result) return [vector('expression', [numberText(result.number)])];
  const integer: Reading = { kind: 'word', label: 'expression', ...result };
  const real = withRealDivision(text);
  if (real === text) return [integer];
  const fraction = vector('fraction', [componentText(real)]);
  const division = { ...integer, label: 'integer division' };
  return Number.isInteger(fraction.values[0]) ? [division, fraction] : [fraction, division];
}

/** One component of a vector, as plain decimal text. */
export function componentText(text: string): string {
  const decimal = decimalText(text);
  if (decimal) return decimal;
  const literal = /^-?0[xbo]/i.test(text) ? literalReadings(text)[0] : undefined;
  const result = literal ?? evaluate(text);
  if ('number' in result) return numberText(result.number);
  const signed = text.includes('-') && !/u/i.test(text);
  return String(signed ? BigInt.asIntN(result.width, result.word) : result.word);
}
