import { evaluateConstant } from '../../analysis/constant';
import { encodeFloat, F16 } from '../../codec/floats';
import { THOUSANDS } from '../paste/numbers';
import { integerOf, Unreadable } from '../paste/reading';
import { literalReadings } from '../paste/words';
import { MAX_BAD_CELLS, MAX_WORDS, TOO_MANY_WORDS } from './limits';
import { type BadCell, orFailure, tooManyBadCells } from './list';
import { bareCell, isRoundedInteger, realText, type Style } from './notation';

const NOT_A_NUMBER = 'is not a number';

function digitValue(code: number): number {
  if (code >= 48 && code <= 57) return code - 48;
  const letter = code | 32;
  return letter >= 97 && letter <= 102 ? letter - 87 : 99;
}

/** NaN unless every character is a digit. */
function digitsValue(text: string, start: number, end: number, radix: number): number {
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = digitValue(text.charCodeAt(at));
    if (digit >= radix) return NaN;
    value = value * radix + digit;
  }
  return value;
}

/** The value of a cell in any spelling, or what is wrong with it. */
export function integerValue(text: string, { notation, dotsGroup }: Style, isCode: boolean): bigint | string {
  if (THOUSANDS.test(text) && (dotsGroup || !text.includes('.'))) return BigInt(text.replace(/[,. ]/g, ''));
  if (isRoundedInteger(text)) return 'was rounded, probably by a spreadsheet, so its low bits are lost';
  const whole = /^([-+]?\d+)[.,]0+$/.exec(text)?.[1];
  if (whole && notation === 'decimal') return BigInt(whole);
  if (/[.,]/.test(text) || /^\W?(?:nan|inf)/i.test(text)) {
    return realText(text) ? 'is not a whole number' : NOT_A_NUMBER;
  }
  if (isCode && /^0\d|.[-+*/|&^<>(]|^[~(]/.test(text)) {
    // The evaluator refuses a leading zero as ambiguous, but in a C array it means octal.
    const result = evaluateConstant(text.replace(/\b0(?=[0-7]+[ul]*\b)/gi, '0o'));
    return 'word' in result
      ? integerOf({ ...result, negative: text[0] === '-' })
      : 'is not a constant integer';
  }
  const isBare = /^[-+]?[\da-f]+$/i.test(text) && !/^0b[01]{7}/i.test(text);
  if (isBare && notation === 'decimal' && /[a-f]/i.test(text)) return 'is not a decimal number';
  const spelled = isBare && notation === 'hex' ? text.replace(/\w/, '0x$&') : text.replace(/^#/, '0x');
  const readings = orFailure(() => literalReadings(spelled));
  if ('error' in readings) return 'needs more than 64 bits';
  const reading = readings.find(({ label }) => label === notation) ?? readings[0];
  return reading ? integerOf(reading) : NOT_A_NUMBER;
}

/** Turns cells into words of one width. The usual spellings take a path that allocates nothing. */
export class Collector {
  readonly bad = new Map<number, BadCell>();
  count = 0;
  /** Values below this fit the word, and are exact as a `number`. */
  private readonly range: number;
  private words = new Uint32Array(1024);
  private readonly float = new Float64Array(1);
  private readonly floatBits = new Uint32Array(this.float.buffer);
  private readonly single = new Float32Array(this.float.buffer);

  constructor(
    readonly width: number,
    readonly style: Style,
    private readonly isCode: boolean,
  ) {
    this.range = 2 ** Math.min(width, 52);
  }

  add(cell: string, row: number, rowProblem?: string): void {
    if (this.count === MAX_WORDS) throw new Unreadable(TOO_MANY_WORDS);
    const problem =
      rowProblem ?? (this.style.notation === 'float' ? this.addFloat(cell) : this.addInteger(cell));
    if (!problem) return;
    if (this.bad.size === MAX_BAD_CELLS) throw tooManyBadCells(this.bad);
    this.bad.set(this.count, { row, text: cell.trim(), problem });
    this.push(0, 0);
  }

  finish(): Uint32Array {
    return this.words.slice(0, this.width > 32 ? this.count * 2 : this.count);
  }

  private push(low: number, high: number): undefined {
    const at = this.width > 32 ? this.count * 2 : this.count;
    if (at === this.words.length) {
      const larger = new Uint32Array(at * 2);
      larger.set(this.words);
      this.words = larger;
    }
    this.words[at] = low;
    if (this.width > 32) this.words[at + 1] = high;
    this.count++;
  }

  private addPlainInteger(cell: string): boolean {
    const negative = cell.charCodeAt(0) === 45;
    const first = Number(negative);
    const zero = cell.charCodeAt(first) === 48;
    const prefixed = zero && (cell.charCodeAt(first + 1) | 32) === 120;
    const start = prefixed ? first + 2 : first;
    const end = (cell.charCodeAt(cell.length - 1) | 32) === 117 ? cell.length - 1 : cell.length;
    const isHex = prefixed || this.style.notation === 'hex';
    if (end <= start || (zero && !prefixed && this.isCode && end > start + 1)) return false;
    if (isHex && end - start > 8) {
      if (negative || this.width < 64 || end - start > 16) return false;
      const low = digitsValue(cell, end - 8, end, 16);
      const high = digitsValue(cell, start, end - 8, 16);
      if (Number.isNaN(low + high)) return false;
      this.push(low, high);
      return true;
    }
    const size = digitsValue(cell, start, end, isHex ? 16 : 10);
    const { range } = this;
    if (!(negative ? size <= range / 2 : size < range)) return false;
    const value = negative ? -size : size;
    this.push(this.width < 32 ? value & (range - 1) : value, Math.floor(value / 2 ** 32));
    return true;
  }

  private addInteger(cell: string): string | undefined {
    if (this.addPlainInteger(cell.trim())) return undefined;
    if (
      this.style.notation === 'decimal' &&
      cell.includes(',') &&
      THOUSANDS.test(cell) &&
      this.addPlainInteger(cell.replaceAll(',', ''))
    )
      return undefined;
    const text = bareCell(cell);
    if (!text) return 'is empty';
    const value = integerValue(text, this.style, this.isCode);
    if (typeof value === 'string') return value;
    const word = BigInt.asUintN(this.width, value);
    if ((value < 0n ? BigInt.asIntN(this.width, word) : word) !== value) {
      return `does not fit in ${this.width} bits`;
    }
    return this.push(Number(BigInt.asUintN(32, word)), Number(word >> 32n));
  }

  private addFloat(cell: string): string | undefined {
    let value = Number(cell);
    // `Number` takes blank text for 0, and reads hex.
    if (Number.isNaN(value) || (Number.isInteger(value) && !/^\s*-?[\d.]+\s*$/.test(cell))) {
      const text = bareCell(cell);
      const decimal = realText(text);
      if (!decimal) return text ? 'is not a decimal number' : 'is empty';
      value = Number(decimal);
    }
    if (this.width === 16) return this.push(Number(encodeFloat(value, F16)), 0);
    (this.width > 32 ? this.float : this.single)[0] = value;
    return this.push(this.floatBits[0], this.floatBits[1]);
  }
}
