import { decodeFloat, encodeFloat, F16 } from '../../codec/floats';
import { THOUSANDS } from '../paste/numbers';
import { Unreadable } from '../paste/reading';
import { RADIXES } from './choices';
import { integerValue } from './integerValue';
import { MAX_BAD_CELLS, MAX_WORDS, TOO_MANY_WORDS } from './limits';
import { type BadCell, tooManyBadCells } from './list';
import { bareCell, realText, type Style } from './notation';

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
    const size = digitsValue(cell, start, end, prefixed ? 16 : RADIXES[this.style.notation]);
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
    const half = this.width === 16 ? encodeFloat(value, F16) : undefined;
    const stored =
      half === undefined ? (this.width > 32 ? value : Math.fround(value)) : decodeFloat(half, F16);
    if (Number.isFinite(value) && !Number.isFinite(stored)) return `is too large for float${this.width}`;
    if (half !== undefined) return this.push(Number(half), 0);
    (this.width > 32 ? this.float : this.single)[0] = value;
    return this.push(this.floatBits[0], this.floatBits[1]);
  }
}
