import { Unreadable } from '../paste/reading';
import { findArray } from './arraySpan';
import { cellColumn, type CellSource, readCells } from './cells';
import { MAX_LIST_BYTES, TOO_LARGE } from './limits';
import { counted, type List, type WordList } from './list';
import { type Memory, memoryColumn } from './memory';

const SAMPLE_CHARACTERS = 4000;
const COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))|^[ \t]*#.*/gm;

/** Element types by name, in C, shading languages, JavaScript, Rust and NumPy. */
const ELEMENT_WIDTHS: readonly [RegExp, number][] = [
  [/(?:int|float|\b[uisf])64|\b(?:long long|double|qword|ulong)\b/i, 64],
  [/(?:int|float|\b[uisf])32|\b(?:dword|float)\b/i, 32],
  [/(?:int|float|\b[uisf])16|\b(?:(?:gl)?u?short|half|word(?= \w))\b/i, 16],
  [/(?:int|\b[uis])8|\b(?:u?char|(?:gl)?u?byte)\b/i, 8],
  [/\b(?:gl)?u?int\b|\bunsigned\b/i, 32],
];

/** What consoles print after the values. */
const CONSOLE_EXTRAS = /,?\s*\[?(?:buffer|byteLength|BYTES_PER_ELEMENT)\]?:\s[^]*/;
const VECTOR = /(?:\b(?:[a-z]?vec|uint|int|float)[234]\w*(?:<\w+>)?|(?<![\w)] ?))\(([^()]*,[^()]*)\)/g;

function blankOut(text: string): string {
  return text.replace(/[^\n]+/g, ' ');
}

/** Cells are parted by commas, or by white space where there are none. Nested brackets are flattened. */
function cellsOf(body: string, firstRow: number, atCommas: boolean): CellSource {
  return (add) => {
    let row = firstRow;
    let start = -1;
    let end = 0;
    let startRow = row;
    let depth = 0;
    let afterComma = true;
    for (let at = 0; at <= body.length; at++) {
      const code = at < body.length ? body.charCodeAt(at) : 125;
      const isComma = code === 44 && (depth === 0 || at === body.length);
      const isBracket = (code | 32) === 123 || (code | 32) === 125;
      if (isComma || isBracket || (code <= 32 && !atCommas)) {
        if (start >= 0) add(body.slice(start, end), startRow);
        else if (isComma && afterComma) add('', row);
        if (code > 32 || start >= 0) afterComma = isComma;
        start = -1;
        depth = 0;
      } else if (code > 32) {
        if (start < 0) [start, startRow] = [at, row];
        end = at + 1;
        if (code === 40) depth++;
        else if (code === 41 && depth > 0) depth--;
      }
      if (code === 10) row++;
    }
  };
}

/** `0: 7`, `"0": 7` and `[0] = 7` are the value 7. A label out of turn stays, and makes its cell bad. */
function withoutLabels(body: string): string {
  let next = 0;
  return body.replace(/["'[]?\b(\d+)(?:["']? ?:|\] ?=)/g, (label, index: string) => {
    if (Number(index) !== next) return label;
    next++;
    return ' ';
  });
}

/** gdb prints a run of equal values as `0 <repeats 15 times>`. */
function withRepeats(body: string): string {
  let added = 0;
  return body.replace(/(?<![^\s,{])([^\s,{]+) <repeats (\d+) times>/g, (_, cell: string, count: string) => {
    added += Number(count) * (cell.length + 1);
    if (added > MAX_LIST_BYTES) throw new Unreadable(TOO_LARGE);
    return `${cell},`.repeat(Number(count)).slice(0, -1);
  });
}

/** Leaves only cells, separators and brackets, each on the line where it was. */
function valuesOf(printed: string, notes: string[]): string {
  let body = printed.slice(0, -1000) + printed.slice(-1000).replace(CONSOLE_EXTRAS, '');
  if (body.includes('...') || body.includes('…')) {
    body = body.replace(/(?:\.\.\.|…)(?: ?(\d+) more \w+)?,?/g, (_, count?: string) => {
      notes[0] = `The print left out ${count ? counted(Number(count), 'value') : 'values'} at "...".`;
      return ' ';
    });
  }
  if (body.includes('<repeats')) body = withRepeats(body);
  if (/[:=]/.test(body)) body = withoutLabels(body);
  return body.includes('(') ? body.replace(VECTOR, '{$1}') : body;
}

function packedBytes({ words, width }: WordList): Uint8Array {
  const elements = width === 8 ? new Uint8Array(words) : width === 16 ? new Uint16Array(words) : words;
  return new Uint8Array(elements.buffer);
}

/** An array in code or as a console prints it. Other text gives nothing. */
export function readArray(source: string): List | undefined {
  if (!/[[{(<]/.test(source.slice(0, 20_000))) return undefined;
  const hasComments = source.includes('/') || source.includes('#');
  const span = findArray(hasComments ? source.replace(COMMENT, blankOut) : source);
  if (!span) return undefined;
  const { head, tail } = span;
  const notes: string[] = [];
  const body = valuesOf(span.body, notes);
  if (tail === undefined) notes.push('The array has no closing bracket, so it may be cut short.');
  else if (/[[{]\s*-?\d/.test(tail)) notes.push('Only the first array was read.');

  const firstRow = head.split('\n').length;
  const atCommas = body.includes(',');
  const cells = cellsOf(body, firstRow, atCommas);
  const sample: string[] = [];
  cellsOf(body.slice(0, SAMPLE_CHARACTERS), firstRow, atCommas)((cell) => sample.push(cell));
  if (body.length > SAMPLE_CHARACTERS) sample.pop();

  const declaration = head.slice(head.search(/[^;\n]*(?:\[[^\]]*\][^;\n]*)?\s*.$/));
  const type = /dtype=[\w.]+/.exec(tail ?? '')?.[0] ?? declaration;
  const name = /(?<![\w$])([a-z_]\w*)\s*(?:\[[^=]*\]|:\s[^=]*)?\s*=/i.exec(declaration)?.[1] ?? 'Values';
  const isBuffer = /<(?:Buffer)?$/.test(head);
  const width = isBuffer ? 8 : ELEMENT_WIDTHS.find(([pattern]) => pattern.test(type))?.[1];
  const isCode = !isBuffer && (declaration.includes('=') || width !== undefined);
  if (!width)
    return { form: 'array', columns: [cellColumn(name, cells, sample, isCode)], likeliest: 0, notes };

  // Halves are often declared as such but listed as bits.
  const isFloat = /\b(?:float(?:\d\d\w*)?|double|half|f\d\d)\b/i.test(type) && !/^0x/i.test(sample[0]);
  const column = memoryColumn(name, width === 8 ? 32 : width, (): Memory => {
    const notation = isBuffer ? 'hex' : isFloat ? 'float' : 'decimal';
    const list = readCells(cells, sample, { width, notation }, isCode);
    return { bytes: packedBytes(list), elementBytes: width / 8, isTyped: true, bad: list.bad };
  });
  return { form: 'array', columns: [column], likeliest: 0, notes };
}
