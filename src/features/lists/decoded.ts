import type { Values } from '../../codec/bulk';
import { fieldCode } from '../../codec/decode';
import { isPlainInteger } from '../../codec/integers';
import type { Field, IntegerField, Layout } from '../../codec/layout';
import { shortest } from '../../codec/print';
import type { BadCell } from './list';

/** The most rows that one `read` is asked for. Nothing holds a whole column, so memory stays near the file's size. */
export const CHUNK_ROWS = 4096;

interface Heading {
  readonly name: string;
  /** Enough for the longest cell, so that columns keep still while scrolling. */
  readonly characters: number;
  /** Columns with the same number share a colour. Without one, a field has the colour of its bits. */
  readonly hue?: number;
}

/** A column with no statistics, such as a word in hex. */
export interface TextColumn extends Heading {
  readonly text: (row: number) => string;
  /** For a swatch beside the text. */
  readonly colour?: (row: number) => readonly number[] | undefined;
}

export interface NumberColumn extends Heading {
  /** The result may be overwritten by the next `read` of any column. */
  readonly read: (first: number, count: number) => Values;
  /** Its values are printed as doubles, and otherwise as f32. */
  readonly double: boolean;
  /** Where it is a component of a word. That gives its limits, its bins and all digits of a wide integer. */
  readonly origin?: {
    readonly layout: Layout;
    readonly component: number;
    readonly word: (row: number) => bigint;
  };
}

export type DecodedColumn = TextColumn | NumberColumn;

/** Columns that make one image. */
export interface Picture {
  readonly name: string;
  readonly columns: readonly NumberColumn[];
  /** If they are its components, which tells a colour or a direction from other numbers. */
  readonly layout?: Layout;
}

/** What a decoder gives the list view. The table, the statistics, the image and the CSV need nothing else. */
export interface DecodedTable {
  readonly count: number;
  /** By row, in order. */
  readonly bad: ReadonlyMap<number, BadCell>;
  readonly columns: readonly DecodedColumn[];
  /** The first is shown at first. Each number column can also be shown alone. */
  readonly pictures: readonly Picture[];
}

export function numberColumns({ columns }: DecodedTable): NumberColumn[] {
  return columns.filter((column) => 'read' in column);
}

/** Reads a column from top to bottom, leaving out bad rows. */
export function eachChunk(
  { count, bad }: DecodedTable,
  column: NumberColumn,
  visit: (values: Values, first: number) => void,
): void {
  let first = 0;
  for (const end of [...bad.keys(), count]) {
    for (; first < end; first += CHUNK_ROWS)
      visit(column.read(first, Math.min(CHUNK_ROWS, end - first)), first);
    first = end + 1;
  }
}

/** The field whose value the column is, with no further step. */
export function fieldOf({ origin }: NumberColumn): Field | undefined {
  return origin?.layout.step ? undefined : origin?.layout.fields[origin.component];
}

/** For an integer field with more bits than a double keeps. */
export function wideCodes(
  column: NumberColumn,
): { field: IntegerField; codeAt: (row: number) => bigint } | undefined {
  const field = fieldOf(column);
  if (!field || field.kind === 'float' || field.width <= 53 || !isPlainInteger(field)) return undefined;
  return { field, codeAt: (row) => fieldCode(field, column.origin!.word(row)) };
}

export function cellText(column: DecodedColumn, row: number): string {
  if ('text' in column) return column.text(row);
  return String(wideCodes(column)?.codeAt(row) ?? shortest(column.read(row, 1)[0], column.double));
}
