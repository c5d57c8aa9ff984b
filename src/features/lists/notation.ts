import {
  decimalText,
  INTEGER_SUFFIX,
  plain,
  THOUSANDS,
  withDecimalPoint,
  withoutSeparators,
} from '../paste/numbers';
import type { Notation } from './choices';

/** How a column spells its numbers. One cell often cannot tell; its neighbours can. */
export interface Style {
  readonly notation: Notation;
  /** `1.234` is 1234 here. */
  readonly dotsGroup: boolean;
  /** It may be, if the cells turn out to be integers. */
  readonly dotsMayGroup?: boolean;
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

/** `4.29e+09` has too few digits to give an integer of its size. */
export function lacksLowDigits(text: string): boolean {
  const [, fraction = '', exponent] = /^-?\d(?:[.,](\d+))?e\+?(\d+)$/i.exec(text) ?? [];
  return fraction.length < Number(exponent) && Number(exponent) > 4;
}

/** `4.29E+09`, with its capital, is what a spreadsheet leaves of a long integer. */
function isRoundedInteger(text: string): boolean {
  return text.includes('E+') && lacksLowDigits(text);
}

/** A number with either decimal mark, and perhaps thousands separators, as text that `Number` reads. */
export function realText(text: string): string | undefined {
  const grouped = /^[-+]?\d{1,3}(?:(?:,\d{3})+(?=\.)|(?: \d{3})+(?![\d ]))/;
  return decimalText(withDecimalPoint(text.replace(grouped, (digits) => digits.replace(/[, ]/g, ''))));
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

/** The distinct cells of some shapes. */
type CellsOf = (...shapes: Shape[]) => string[];
type Guess = Omit<Style, 'dotsGroup'>;

/** An integer of 32 bits, spelled in full, that no float32 equals. */
function isOnlyAWord(text: string): boolean {
  const value = Number(realText(text));
  return Math.abs(value) < 2 ** 32 && Math.fround(value) !== value && !lacksLowDigits(text);
}

function guessFloat(of: CellsOf): Guess | undefined {
  if (of('prefixed')[0]) return undefined;
  const unclear = of('grouped')[0] ? [] : of('groupedOrReal').filter((text) => text.includes('.'));
  const reals = [...of('real'), ...unclear];
  const wholes = of('wholeReal');
  const integers = of('digits', 'lettered', 'grouped').filter((text) => !/^-?[01]$/.test(text));
  if ((reals.length + wholes.length) * 2 < integers.length) return undefined;
  if (reals.some((text) => /\d/.test(text))) {
    if (unclear[0] && !of('real', 'wholeReal')[0]) {
      const doubt = `${unclear[0]} was read as a fraction, but may have a thousands separator.`;
      return { notation: 'float', dotsMayGroup: true, doubt };
    }
    const word = integers.find(isOnlyAWord);
    return {
      notation: 'float',
      doubt: word && `${word} was read as a float like the cells beside it, but may be a word.`,
    };
  }
  // Data frames and NumPy print integers as `4286578943.0` and `4.286578943e+09`.
  if (!wholes[0] || [...wholes, ...integers].some(isOnlyAWord)) return undefined;
  return {
    notation: 'float',
    doubt: 'The first numbers are all whole. They were read as floats, but may be words.',
  };
}

function guessRadix(of: CellsOf): Guess {
  const bare = of('digits', 'lettered');
  const lettered = of('lettered');
  const { length } = bare[0] ?? '';
  const isPadded = bare.every((text) => text.length === length && /^\w+$/.test(text));
  const isAligned = isPadded && [2, 4, 6, 8, 16].includes(length);
  const hasZeros = isPadded && bare.some((text) => text[0] === '0');
  const matters = bare.some((text) => Number(text) > 9);

  if (lettered[0]) {
    // A typo adds one stray letter to a decimal.
    const letters = lettered.join('').replace(/\d/g, '').length;
    const isHex = isAligned || letters > 2 || lettered.length * 3 >= bare.length;
    const isPlain = isHex && (lettered.length > 1 || !matters || (letters > 2 && isAligned));
    const doubt = `Only ${lettered[0]} has hex letters. The other cells were read as ${isHex ? 'hex, but may be decimal' : 'decimal, but may be hex'}.`;
    return { notation: isHex ? 'hex' : 'decimal', doubt: isPlain ? undefined : doubt };
  }
  const areBits = bare.length > 0 && bare.every((text) => /^[01]+$/.test(text));
  const areOctal =
    bare.length > 1 &&
    bare.every((text) => /^0[0-7]*$/.test(text) || (isPadded && /^[0-3][0-7]{10}$/.test(text)));
  if (areBits && (bare.some((text) => text.length > 10) || (hasZeros && length > 8))) {
    const doubt = 'The cells have 16 digits, all 0 or 1. They were read as binary, but may be hex.';
    return { notation: 'binary', doubt: isAligned ? doubt : undefined };
  }
  if (isAligned && hasZeros) {
    const doubt = `The cells have leading zeros but no letters. They were read as hex, but may be ${areBits ? 'binary' : 'decimal'}.`;
    return { notation: 'hex', doubt: matters ? doubt : undefined };
  }
  if (areOctal && matters) {
    // od pads a word to 11 digits, and gdb puts one zero before any number.
    const notation = isPadded && length !== 11 ? 'decimal' : 'octal';
    const other = notation === 'octal' ? 'decimal' : 'octal';
    return {
      notation,
      doubt: `The cells have leading zeros. They were read as ${notation}, but may be ${other}.`,
    };
  }
  if (isAligned && matters && !of('prefixed')[0])
    return {
      notation: 'decimal',
      doubt: `Every cell has ${length} digits. They were read as decimal, but may be hex.`,
    };
  const [unclear] = of('grouped')[0] ? [] : of('groupedOrReal');
  return {
    notation: 'decimal',
    doubt: unclear && `${unclear} was read with a thousands separator, but may be a fraction.`,
  };
}

export function guessStyle(cells: readonly string[]): Style {
  const shaped = [...new Set(cells.map(bareCell))].map((text) => ({ text, shape: shapeOf(text) }));
  const of: CellsOf = (...shapes) =>
    shaped.filter(({ shape }) => shapes.includes(shape)).map(({ text }) => text);
  return {
    ...(guessFloat(of) ?? guessRadix(of)),
    dotsGroup: of('grouped').some((text) => text.includes('.')),
  };
}
