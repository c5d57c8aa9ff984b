import {
  decimalText,
  INTEGER_SUFFIX,
  plain,
  THOUSANDS,
  withDecimalPoint,
  withoutSeparators,
} from '../paste/numbers';
import type { Notation } from './list';

/** How a column spells its numbers. One cell often cannot tell; its neighbours can. */
export interface Style {
  readonly notation: Notation;
  /** `1.234` is 1234 here. */
  readonly dotsGroup: boolean;
  /** Says what else the cells could honestly be. */
  readonly doubt?: string;
}

type Shape = 'prefixed' | 'digits' | 'lettered' | 'grouped' | 'groupedOrReal' | 'real' | 'wholeReal' | 'text';

/** Anything longer is no number, and could make the patterns below slow. */
const MAX_CELL_LENGTH = 200;

/** Removes what spreadsheets and code put around a number: quotes, `="…"`, a leading `'`, a final `;`. */
export function bareCell(cell: string): string {
  const text = cell.trim();
  if (text.length > MAX_CELL_LENGTH) return '…';
  return plain(text)
    .replace(/^=?["'“]+|["'”]*[;,]?$/g, '')
    .trim();
}

/** `4.29E+09`: what a spreadsheet leaves of a long integer. */
export function isRoundedInteger(text: string): boolean {
  const [, fraction = '', exponent] = /^-?\d(?:[.,](\d+))?E\+(\d+)$/.exec(text) ?? [];
  return fraction.length < Number(exponent) && Number(exponent) > 4;
}

/** A number with either decimal mark, and perhaps thousands separators, as text that `Number` reads. */
export function realText(text: string): string | undefined {
  return decimalText(
    withDecimalPoint(text.replace(/(?<=\d)[, ](?=\d{3}(?:,\d{3})*\.)|(?<=\d) (?=\d{3})/g, '')),
  );
}

function shapeOf(text: string): Shape {
  const body = withoutSeparators(text.replace(/^[-+]/, ''));
  if (/^0x[\da-f]|^[#$][\da-f]+$|^0b[01]{7}|^\d[\da-f]*h$/i.test(body)) return 'prefixed';
  if (/^\d+$/.test(body.replace(INTEGER_SUFFIX, ''))) return 'digits';
  // "bad" and "face" are more often words than numbers.
  if (/^[\da-f]+$/i.test(body)) return /\d|^(?:.{6,}|(.)\1+)$/.test(body) ? 'lettered' : 'text';
  if (THOUSANDS.test(body)) return /^\d+[.,]\d+$/.test(body) ? 'groupedOrReal' : 'grouped';
  const decimal = realText(text);
  if (!decimal || isRoundedInteger(text)) return 'text';
  return Number.isInteger(Number(decimal)) ? 'wholeReal' : 'real';
}

export function isNumber(cell: string): boolean {
  const text = bareCell(cell);
  return shapeOf(text) !== 'text' || isRoundedInteger(text);
}

export function guessStyle(cells: readonly string[]): Style {
  const shaped = [...new Set(cells.map(bareCell))].map((text) => ({ text, shape: shapeOf(text) }));
  const of = (...shapes: Shape[]): string[] =>
    shaped.filter(({ shape }) => shapes.includes(shape)).map(({ text }) => text);
  const dotsGroup = of('grouped').some((text) => text.includes('.'));
  const style = (notation: Notation, doubt?: string): Style => ({ notation, dotsGroup, doubt });

  const unclear = of('grouped')[0] ? [] : of('groupedOrReal');
  const reals = [...of('real'), ...unclear.filter((text) => text.includes('.'))];
  const integers = of('prefixed', 'digits', 'lettered', 'grouped');
  // Data frames print integers as `4286578943.0` when a column has a gap.
  const smallWholes = of('wholeReal').every((text) => Math.abs(parseFloat(text)) < 65536);
  const fractions =
    reals.some((text) => /\d/.test(text)) || smallWholes ? [...reals, ...of('wholeReal')] : [];
  const isFloat = fractions.length * 2 >= integers.filter((text) => !/^-?[01]$/.test(text)).length;
  if (fractions.some((text) => /\d/.test(text)) && isFloat && !of('prefixed')[0]) {
    const isUnclear = unclear[0] && !of('real', 'wholeReal')[0];
    return style(
      'float',
      isUnclear ? `${unclear[0]} was read as a fraction, but may have a thousands separator.` : undefined,
    );
  }

  const bare = of('digits', 'lettered');
  const { length } = bare[0] ?? '';
  const isAligned =
    [2, 4, 6, 8, 16].includes(length) && bare.every((text) => text.length === length && /^\w+$/.test(text));
  const lettered = of('lettered').length;
  if (lettered && (isAligned || lettered * 3 >= bare.length)) return style('hex');
  const matters = bare.some((text) => Number(text) > 9);
  if (isAligned && bare.some((text) => text[0] === '0')) {
    return style(
      'hex',
      matters
        ? 'The cells have leading zeros but no letters. They were read as hex, but may be decimal.'
        : undefined,
    );
  }
  if (isAligned && matters && !of('prefixed')[0]) {
    return style('decimal', `Every cell has ${length} digits. They were read as decimal, but may be hex.`);
  }
  return style(
    'decimal',
    unclear[0] && `${unclear[0]} was read with a thousands separator, but may be a fraction.`,
  );
}
