import { evaluateConstant } from '../../analysis/constant';
import { THOUSANDS } from '../paste/numbers';
import { integerOf } from '../paste/reading';
import { literalReadings } from '../paste/words';
import { type Notation, RADIXES } from './choices';
import { orFailure } from './list';
import { lacksLowDigits, realText, type Style } from './notation';

const NOT_A_NUMBER = 'is not a number';
const PREFIXES = { decimal: '', hex: '0x', octal: '0o', binary: '0b', float: '' };

function notIn(notation: Notation): string {
  return `is not ${notation === 'octal' ? 'an' : 'a'} ${notation} number`;
}

/** `7.0` and `4.286578943e+09`, as data frames and NumPy print integers. */
function wholeValue(text: string, { notation }: Style, isCode: boolean): bigint | string {
  const real = realText(text);
  if (!real) return NOT_A_NUMBER;
  if (isCode || /\df$/i.test(text)) return 'is a float among integers';
  const value = Number(real);
  if (!Number.isInteger(value)) return 'is not a whole number';
  if (lacksLowDigits(text) || !Number.isSafeInteger(value))
    return 'was rounded, probably by a spreadsheet, so its low bits are lost';
  return notation === 'decimal' ? BigInt(value) : notIn(notation);
}

function expressionValue(text: string): bigint | string {
  // The evaluator refuses a leading zero as ambiguous, but in a C array it means octal.
  const result = evaluateConstant(text.replace(/\b0(?=[0-7]+[ul]*\b)/gi, '0o'));
  return 'word' in result ? integerOf({ ...result, negative: text[0] === '-' }) : 'is not a constant integer';
}

/** The value of a cell in any spelling, or what is wrong with it. */
export function integerValue(text: string, style: Style, isCode: boolean): bigint | string {
  const { notation, dotsGroup } = style;
  if (text.includes('\uFFFD')) return 'has a character that is not UTF-8. Save the file as UTF-8';
  if (notation === 'decimal' && THOUSANDS.test(text) && (dotsGroup || !text.includes('.')))
    return BigInt(text.replace(/[,. ]/g, ''));
  if (/[.,]|^\W?(?:nan|inf|\d+e[-+])/i.test(text)) return wholeValue(text, style, isCode);
  if (isCode && /^0\d|.[-+*/|&^<>(]|^[~(]/.test(text)) return expressionValue(text);
  // These suffixes are rare even in code. Elsewhere they are a typo, or a unit such as `us`.
  if (!isCode && /[isz]$/i.test(text)) return NOT_A_NUMBER;
  const isBare = /^[-+]?[\da-f]+$/i.test(text) && !/^0b[01]{7}/i.test(text);
  const isForeign = (digit: string): boolean => parseInt(digit, 16) >= RADIXES[notation];
  if (isBare && text.split('').some(isForeign)) return notIn(notation);
  const prefix = isBare ? PREFIXES[notation] : '';
  const readings = orFailure(() => literalReadings(text.replace(/\w/, `${prefix}$&`).replace(/^#/, '0x')));
  if ('error' in readings) return 'needs more than 64 bits';
  const reading = readings.find(({ label }) => label === notation) ?? readings[0];
  return reading ? integerOf(reading) : NOT_A_NUMBER;
}
