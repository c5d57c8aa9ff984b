import { quote } from '../../codec/fieldText';
import { Unreadable } from '../paste/reading';
import { findArray } from './arraySpan';
import { elementColumn } from './cells';
import type { ElementType } from './choices';
import { readDeclaration } from './declaration';
import { MAX_LIST_BYTES, TOO_LARGE } from './limits';
import { type AddCell, type Cells, counted, type List } from './list';

const SAMPLE_CHARACTERS = 4000;
const COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))|(?<!\S)#(?![\da-f]{6}).*/gim;
const DIRECTIVE = /^[ \t]*#[ \t]*(?:if|el|include|embed).*/m;
/** `0: 7`, `"0": 7` and `[0] = 7` are the value 7, at index 0. */
const LABEL = /["'[]?\b(\d+)(?:["']? ?:|\] ?=)[ \t]*/g;

/** What consoles print after the values. */
const CONSOLE_EXTRAS = /,?\s*\[?(?:buffer|byteLength|BYTES_PER_ELEMENT)\]?:\s[^]*/;
const VECTOR = /(?:\b(?:[a-z]?vec|uint|int|float)[234]\w*(?:<\w+>)?|(?<![\w)] ?))\(([^()]*,[^()]*)\)/g;

/** Keeps every offset and row. */
function blankOut(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

/** Takes the label off a cell that is `position` in its brackets. */
function unlabelled(cell: string, position: number, row: number): string {
  const [label, index] = /^(\d+)=\s*/.exec(cell) ?? [];
  if (!label) return cell;
  if (Number(index) === position) return cell.slice(label.length);
  throw new Unreadable(
    `Row ${row} gives element [${index}] where [${position}] is due. Designated elements are read only in order, with none left out.`,
  );
}

/** Cells are parted by commas, or by white space where there are none. Nested brackets are flattened. */
function eachCell(body: string, firstRow: number, atCommas: boolean, add: AddCell): void {
  const outerPositions: number[] = [];
  let position = 0;
  let row = firstRow;
  let start = -1;
  let end = 0;
  let startRow = row;
  let depth = 0;
  let afterComma = true;
  for (let at = 0; at <= body.length; at++) {
    const code = at < body.length ? body.charCodeAt(at) : 125;
    const isComma = code === 44 && depth === 0;
    const opens = (code | 32) === 123;
    const closes = (code | 32) === 125;
    if (isComma || opens || closes || (code <= 32 && !atCommas)) {
      const written = start >= 0 ? body.slice(start, end) : '';
      const cell = written.includes('=') ? unlabelled(written, position, startRow) : written;
      if (cell || (isComma && afterComma)) {
        add(cell, cell ? startRow : row);
        position++;
      }
      if (opens) outerPositions.push(position + 1);
      if (opens || closes) position = opens ? 0 : (outerPositions.pop() ?? 0);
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
}

/** gdb prints a run of equal values as `0 <repeats 15 times>`. */
function withRepeats(body: string): string {
  let added = 0;
  return body.replace(
    /(?<![^\s,{])([^\s,{]+|\{[^{}]*\}) <repeats (\d+) times>/g,
    (_, cell: string, count: string) => {
      added += Number(count) * (cell.length + 1);
      if (added > MAX_LIST_BYTES) throw new Unreadable(TOO_LARGE);
      return `${cell},`.repeat(Number(count)).slice(0, -1);
    },
  );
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
  // Debuggers follow a byte with its character.
  if (body.includes(" '")) body = body.replace(/(?<=\d) '(?:\\.[\da-f]*|.)'/g, '');
  // Rust's `[7; 4]`.
  body = body.replace(/^\s*([^\s;]+); ?(\d+)\s*$/, '$1 <repeats $2 times>');
  if (body.includes('<repeats')) body = withRepeats(body);
  if (/[:=]/.test(body)) body = body.replace(LABEL, '$1=');
  return body.includes('(') ? body.replace(VECTOR, '{$1}') : body;
}

function cellsOf(body: string, firstRow: number, size: number = 0): Cells {
  const atCommas = body.includes(',');
  const sample: string[] = [];
  eachCell(body.slice(0, SAMPLE_CHARACTERS), firstRow, atCommas, (cell) => sample.push(cell));
  if (body.length > SAMPLE_CHARACTERS) sample.pop();
  const each: Cells['each'] = (add) => {
    let count = 0;
    eachCell(body, firstRow, atCommas, (cell, row) => {
      count++;
      add(cell, row);
    });
    return count < size
      ? [
          `The array is declared with ${counted(size, 'element')} but lists ${count}. The zeros that fill it are not shown.`,
        ]
      : [];
  };
  return { sample, each };
}

/** An array in code or as a console prints it. Other text gives nothing. `chosen` overrides its declared type. */
export function readArray(source: string, chosen: ElementType | undefined): List | undefined {
  if (!/[[{(<]/.test(source.slice(0, 20_000))) return undefined;
  const hasComments = source.includes('/') || source.includes('#');
  const span = findArray(hasComments ? source.replace(COMMENT, blankOut) : source);
  if (!span) return undefined;
  const { head, tail } = span;
  const notes: string[] = [];
  const body = valuesOf(span.body, notes);
  const directive = hasComments && DIRECTIVE.exec(source.slice(head.length, head.length + span.body.length));
  if (directive)
    notes.push(
      `${quote(directive[0].trim())} was not followed. Every value between the brackets is listed, and no other.`,
    );
  if (tail === undefined) notes.push('The array has no closing bracket, so it may be cut short.');
  else if (/[[{(]\s*-?\d/.test(tail.replace(/shape=\(/, ''))) notes.push('Only the first array was read.');

  const isBuffer = /<(?:Buffer)?$/.test(head);
  const { name = 'Values', element: declared, size, isAssigned } = readDeclaration(head, tail);
  const element = chosen ?? (isBuffer ? 'int8' : declared) ?? 'word';
  const isCode = !isBuffer && (isAssigned || declared !== undefined);
  const cells = { ...cellsOf(body, head.split('\n').length, size), isCode };
  const column = elementColumn(name, cells, element, isBuffer ? 'hex' : 'decimal');
  return { form: 'array', element, columns: [column], likeliest: 0, notes };
}
