import { quote } from '../../codec/fieldText';
import { Unreadable } from '../paste/reading';
import type { ElementType } from './choices';
import { type DumpShape, findDumpShape, groupsOf, type Line, splitLine } from './dumpShape';
import { readExamined } from './examined';
import { MAX_BAD_CELLS, MAX_LIST_BYTES, TOO_LARGE } from './limits';
import { type Memory, type BadCell, type Column, counted, type List, tooManyBadCells } from './list';
import { memoryColumn } from './memory';

const PROBE_LINES = 40;

function readLines(lines: readonly string[], shape: DumpShape, littleEndian: boolean): Memory {
  const { groupBytes, radix } = shape;
  const lineBytes = shape.groups * groupBytes;
  const bad = new Map<number, BadCell>();
  let bytes = new Uint8Array(Math.min(lines.length * lineBytes, MAX_LIST_BYTES));
  let length = 0;
  const grow = (by: number): void => {
    if (length + by > MAX_LIST_BYTES) throw new Unreadable(TOO_LARGE);
    if (length + by > bytes.length) {
      const larger = new Uint8Array(Math.max(length + by, bytes.length * 2));
      larger.set(bytes);
      bytes = larger;
    }
    length += by;
  };
  const addBad = (count: number, cell: BadCell): void => {
    for (let done = 0; done < count; done++) bad.set(Math.floor(length / groupBytes) + done, cell);
    if (bad.size > MAX_BAD_CELLS) throw tooManyBadCells(bad);
    grow(count * groupBytes);
  };

  const notes: string[] = [];
  let expected = NaN;
  let repeats = false;
  let foreign = 0;
  let jumps = 0;
  let previousRow = 0;
  for (let at = 0; at < lines.length; at++) {
    const line = at < shape.first ? undefined : splitLine(lines[at]);
    const text = lines[at].trim();
    repeats ||= text === '*';
    if (!line) {
      if (text && text !== '*' && !foreign++)
        notes.push(`Row ${at + 1} is not a line of the dump: ${quote(text)}.`);
      continue;
    }
    const address = parseInt(line.address.slice(-12), radix);
    const gap = address - expected;
    const groups = groupsOf(line.rest.slice(0, shape.end));
    if (repeats && gap >= 0 && length >= lineBytes) {
      const from = length - lineBytes;
      grow(gap);
      for (let to = length - gap; to < length; to++) bytes[to] = bytes[from + ((to - from) % lineBytes)];
    } else if (gap > 0 && gap <= lineBytes * 64) {
      const problem = 'is followed by a gap in the addresses';
      addBad(Math.ceil(gap / groupBytes), { row: previousRow + 1, text: lines[previousRow].trim(), problem });
    } else if (!groups[0] && gap < 0 && gap > -groupBytes) {
      // `od` and `hexdump` pad the last group, then give the true length.
      length += gap;
    } else if (gap && !jumps++) {
      notes.push(`The addresses jump at row ${at + 1}. The bytes were joined without a gap.`);
    }
    const start = length;
    for (const group of groups) {
      const digits = group[1] === 'x' ? group.slice(2) : group;
      const size = digits.length / 2;
      const isShortEnd = size < groupBytes && Number.isInteger(size) && group === groups.at(-1);
      if ((size !== groupBytes && !isShortEnd) || !/^[\da-f]+$/i.test(digits)) {
        addBad(1, { row: at + 1, text: group, problem: `is not ${groupBytes * 2} hex digits` });
        continue;
      }
      grow(size);
      for (let byte = 0; byte < size; byte++) {
        const value = hexDigit(digits.charCodeAt(byte * 2)) * 16 + hexDigit(digits.charCodeAt(byte * 2 + 1));
        bytes[littleEndian ? length - 1 - byte : length - size + byte] = value;
      }
    }
    expected = address + length - start;
    repeats = false;
    previousRow = at;
  }
  if (foreign > 1) notes.push(`${counted(foreign, 'such row')} were skipped in all.`);
  return { bytes: bytes.subarray(0, length), elementBytes: groupBytes, bad, notes };
}

function hexDigit(code: number): number {
  return (code & 15) + (code >> 6) * 9;
}

/** Whether a line's text column shows the bytes of each group in the order printed. */
function textAgrees(line: Line, { end }: DumpShape, reversed: boolean): boolean {
  const bytes = groupsOf(line.rest.slice(0, end)).flatMap((group) => {
    const pairs = group.match(/../g) ?? [];
    return reversed ? pairs.reverse() : pairs;
  });
  const shown = bytes.map((pair) => String.fromCharCode(parseInt(pair, 16)).replace(/[^ -~]/, '.'));
  return line.rest.slice(end).includes(shown.join('').trim());
}

/** `xxd -p` and the like: nothing but long lines of hex digits. */
function readPlainHex(text: string): List | undefined {
  if (!/^\s*(?:[\da-f]{2}){11}/i.test(text) || /[^\da-f\s]/i.test(text) || !/[a-f]|^\s*0/i.test(text))
    return undefined;
  // A word a line, in binary.
  if (/^\s*(?:[01]{24}|[01]{32}|[01]{64})\s/.test(text) && !/[^01\s]/.test(text)) return undefined;
  const digits = text.replace(/\s/g, '');
  if (digits.length % 2) throw new Unreadable('The hex has an odd number of digits, so a byte is cut short.');
  const load = (): Memory => {
    const bytes = new Uint8Array(digits.length / 2).map(
      (_, at) => hexDigit(digits.charCodeAt(at * 2)) * 16 + hexDigit(digits.charCodeAt(at * 2 + 1)),
    );
    return { bytes, elementBytes: 1, bad: new Map() };
  };
  return { form: 'hex dump', columns: [memoryColumn('Bytes', 32, load)], likeliest: 0, notes: [] };
}

/** A hex dump with addresses, as command-line tools, debuggers and hex editors print it. */
export function readDump(text: string, element: ElementType | undefined): List | undefined {
  const shape = findDumpShape(text.slice(0, 20_000).split('\n', PROBE_LINES));
  const examined = readExamined(text, element, shape !== undefined);
  if (examined) return examined;
  if (!shape) {
    if (/^0{7} .*\n(?:\*\n)?[0-7]{7}\b/.test(text)) {
      throw new Unreadable('This is output of od in octal or decimal. Dump it in hex, with od -t x4.');
    }
    return readPlainHex(text);
  }
  const width = shape.groupBytes >= 4 ? shape.groupBytes * 8 : 32;
  const column = (name: string, littleEndian: boolean): Column =>
    memoryColumn(name, width, () => readLines(text.split('\n'), shape, littleEndian));
  const dump = { form: 'hex dump' as const, likeliest: 0, notes: [] };
  if (shape.groupBytes === 1) return { ...dump, columns: [column('Bytes', true)] };

  const columns = [
    column('Groups as little-endian numbers', true),
    column('Bytes in the order printed', false),
  ];
  // Debuggers print numbers, and objdump prints bytes. xxd prints either, and only its text column tells which.
  const isXxd = shape.sample[0].colon && !/^\s*0x/im.test(text.slice(0, 400));
  if (!isXxd)
    return { ...dump, columns: [columns[Number(/^Contents of section/m.test(text.slice(0, 400)))]] };
  const [asNumbers, asBytes] = [true, false].map(
    (reversed) => shape.sample.filter((line) => textAgrees(line, shape, reversed)).length,
  );
  if (asNumbers !== asBytes) return { ...dump, columns, likeliest: Number(asBytes > asNumbers) };
  const notes = ['The dump does not show the byte order within its groups. Both orders are offered.'];
  return { ...dump, columns, likeliest: Number(shape.groupBytes === 2), notes };
}
