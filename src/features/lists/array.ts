import { type CellSource, readCells, suggestedWidth } from './cells';
import { type Column, counted, type List, orFailure, type WordList } from './list';
import { type Memory, memoryColumn } from './memory';
import { guessStyle } from './notation';

const SAMPLE_CELLS = 200;

/** Element types by name, in C, shading languages, JavaScript, Rust and NumPy. */
const ELEMENT_WIDTHS: readonly [RegExp, number][] = [
  [/(?:int|float|\b[uisf])64|\b(?:long long|double|qword|ulong)\b/i, 64],
  [/(?:int|float|\b[uisf])32|\b(?:dword|float)\b/i, 32],
  [/(?:int|float|\b[uisf])16|\b(?:(?:gl)?u?short|half|word(?= \w))\b/i, 16],
  [/(?:int|\b[uis])8|\b(?:u?char|(?:gl)?u?byte)\b|^<Buffer/i, 8],
  [/\b(?:gl)?u?int\b|\bunsigned\b/i, 32],
];

/** A declaration or a console's prefix, up to the bracket that opens the values. */
const OPENING =
  /^(?:[^=]*?(?:\w\s*\[[^\]=]*\]\s*)*=\s*&?(?:new\s+)?(?:[\w.:!]+\s*(?:<[^()]*>|\[\w*\])?\s*)?[([{]|<Buffer|(?:[^\n[{]*?\w(?:Array|Buffer)\b[^\n[{]*|(?:\w+(?:<[^()]*>|\[\w*\])?\()?|\(\d+\) |[^\n[{(,;\t]*: )[[{]|\w+(?:<[^()]*>|\[\w*\])\()/m;

/** What consoles print after the values, and in place of those they leave out. */
const CONSOLE_EXTRAS =
  /,?\s*(?:buffer|byteLength|BYTES_PER_ELEMENT|\[BYTES_PER_ELEMENT\]):\s[^]*|,\s*(?:shape|dtype|device)=[^]*/;
const ELISION = /(?:\.\.\.|…)(?: ?(\d+) more \w+)?/g;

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

/** `0: 7`, `"0": 7` and `[0] = 7` are the value 7. Vector constructors are brackets like any other. */
function withoutLabels(body: string): string {
  const unlabelled = /[:=]/.test(body) ? body.replace(/(?:"\d+"|'\d+'|\b\d+) ?:|\[\d+\] ?=/g, ' ') : body;
  return body.includes('(')
    ? unlabelled.replace(
        /(?:\b(?:[a-z]?vec|uint|int|float)[234]\w*(?:<\w+>)?|(?<![\w)] ?))\(([^()]*,[^()]*)\)/g,
        '{$1}',
      )
    : unlabelled;
}

function packedBytes({ words, width }: WordList): Uint8Array {
  const elements = width === 8 ? new Uint8Array(words) : width === 16 ? new Uint16Array(words) : words;
  return new Uint8Array(elements.buffer);
}

function elementWidth(type: string): number | undefined {
  return ELEMENT_WIDTHS.find(([name]) => name.test(type))?.[1];
}

/** An array in code or as a console prints it. Other text gives nothing. */
export function readArray(source: string): List | undefined {
  if (!/[[{(<]/.test(source.slice(0, 4000))) return undefined;
  const text = /[/#]/.test(source)
    ? source.replace(/\/\/.*|\/\*[^]*?(?:\*\/|$)|^[ \t]*#.*/gm, blankOut)
    : source;
  const opening = OPENING.exec(text.slice(0, 4000));
  if (!opening) return undefined;
  const start = opening.index + opening[0].length;
  const head = text.slice(0, start);
  const closer = opening[0].endsWith('Buffer') ? '>' : ')]}'['([{'.indexOf(head.at(-1)!)];
  const end = text.lastIndexOf(closer);
  const tail = end < start ? '' : text.slice(end + 1, end + 200);

  const notes = [];
  if (end < start) notes.push('The array has no closing bracket, so it may be cut short.');
  let body = text.slice(start, end < start ? undefined : end);
  body = body.slice(0, -1000) + body.slice(-1000).replace(CONSOLE_EXTRAS, '');
  if (body.includes('...') || body.includes('…')) {
    body = body.replace(new RegExp(`${ELISION.source},?`, 'g'), (_, count?: string) => {
      notes[0] = `The print left out ${count ? counted(Number(count), 'value') : 'values'} at "...".`;
      return ' ';
    });
  }
  body = withoutLabels(body);
  const firstRow = head.split('\n').length;
  const atCommas = body.includes(',');
  const cells = cellsOf(body, firstRow, atCommas);
  const sample: string[] = [];
  cellsOf(body.slice(0, SAMPLE_CELLS * 20), firstRow, atCommas)((cell) => sample.push(cell));
  if (body.length > SAMPLE_CELLS * 20) sample.pop();
  if (!sample[0]) return undefined;

  const type = `${opening[0]} ${/dtype=[\w.]+/.exec(tail)?.[0] ?? ''}`;
  const width = elementWidth(type);
  const isBuffer = closer === '>';
  const isCode = !isBuffer && (head.includes('=') || width !== undefined);
  const name = /(\w+)\s*(?:\[[^=]*\]|:[^=]*)?\s*=/.exec(opening[0])?.[1] ?? 'Values';
  const column: Column = width
    ? memoryColumn(name, width === 8 ? 32 : width, (): Memory => {
        const isFloat =
          /\b(?:float(?:\d\d\w*)?|double|half|f\d\d)\b/i.test(type) &&
          guessStyle(sample).notation !== 'hex' &&
          !/^0x/i.test(sample[0]);
        const notation = isBuffer ? 'hex' : isFloat ? 'float' : 'decimal';
        const list = readCells(cells, sample, { width, notation }, isCode);
        return { bytes: packedBytes(list), elementBytes: width / 8, bad: list.bad };
      })
    : {
        name,
        width: suggestedWidth(sample),
        notation: guessStyle(sample).notation,
        memory: false,
        read: (options) => orFailure(() => readCells(cells, sample, options, isCode)),
      };
  return { form: 'array', columns: [column], likeliest: 0, notes };
}
