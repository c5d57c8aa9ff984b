import { quote } from '../../codec/fieldText';
import { elementColumn, SAMPLE_CELLS } from './cells';
import { ELEMENT_TYPES, type ElementType, type Notation } from './choices';
import { type Line, splitLine } from './dumpShape';
import { type Cells, counted, type List } from './list';
import { guessStyle } from './notation';

const PROBE_CHARACTERS = 20_000;

function valuesOn({ rest }: Line): string[] {
  // gdb follows a byte with its character.
  return rest.replace(/ '(?:\\.[0-7]*|.)'/g, '').match(/\S+/g) ?? [];
}

function bytesBetween(line: Line, next: Line): number {
  return Number(BigInt(`0x${next.address}`) - BigInt(`0x${line.address}`));
}

/** `size` is the bytes of one value, where the addresses show it. */
function cellsOf(text: string, sample: readonly string[], size: number): Cells {
  const each: Cells['each'] = (add) => {
    const foreign: number[] = [];
    const lines = text.split('\n');
    let previous: Line | undefined;
    let jump: number | undefined;
    lines.forEach((source, at) => {
      const line = splitLine(source);
      if (!line?.colon) {
        if (source.trim()) foreign.push(at);
        return;
      }
      if (previous && size && bytesBetween(previous, line) !== valuesOn(previous).length * size)
        jump ??= at + 1;
      for (const value of valuesOn(line)) add(value, at + 1);
      previous = line;
    });
    const notes = jump ? [`The addresses jump at row ${jump}. The values were joined without a gap.`] : [];
    const [first] = foreign;
    if (first === undefined) return notes;
    return [
      ...notes,
      `Skipped ${counted(foreign.length, 'row')} with no address, from row ${first + 1}: ${quote(lines[first].trim())}.`,
    ];
  };
  return { sample, each };
}

/**
 * Lines of an address and numbers that need not be hex, as gdb's `x/8ub` and `x/4fw` print them.
 * With `isHexDump`, the lines also have the shape of a hex dump, so only digits alone leave room for doubt.
 */
export function readExamined(
  text: string,
  chosen: ElementType | undefined,
  isHexDump: boolean,
): List | undefined {
  const head = text.slice(0, PROBE_CHARACTERS).split('\n');
  const lines = head
    .flatMap((line) => (/^\s*0x/i.test(line) && splitLine(line)) || [])
    .filter(({ colon }) => colon);
  const sample = lines.flatMap(valuesOn).slice(0, SAMPLE_CELLS);
  if (sample.length === 0 || lines.length * 2 < head.filter((line) => /^\s*\d/.test(line)).length)
    return undefined;
  if (isHexDump && !sample.every((value) => /^[1-9]\d*$/.test(value))) return undefined;

  const size = lines.length > 1 ? bytesBetween(lines[0], lines[1]) / valuesOn(lines[0]).length : 0;
  const guessed = guessStyle(sample).notation;
  const sized = ELEMENT_TYPES.find((type) => type === `${guessed === 'float' ? 'float' : 'int'}${size * 8}`);
  const element = chosen ?? sized ?? 'word';
  // gdb parts values with tabs, and always writes 0x before hex.
  const ofDump: Notation = lines[0].rest.startsWith('\t') ? 'decimal' : 'hex';
  const notation = isHexDump ? ofDump : guessed === 'float' ? 'decimal' : guessed;
  return {
    form: 'hex dump',
    element,
    columns: [elementColumn('Values', cellsOf(text, sample, sized ? size : 0), element, notation)],
    likeliest: 0,
    notes: isHexDump ? ['The values have no letters, so they may be decimal or hex.'] : [],
  };
}
