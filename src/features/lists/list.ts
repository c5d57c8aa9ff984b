import { quote } from '../../codec/fieldText';
import { printCount } from '../../codec/print';
import { attempt, Unreadable } from '../paste/reading';
import type { ColumnChoices, Form, Notation, Structure } from './choices';
import { MAX_BAD_CELLS } from './limits';

export interface ReadOptions extends ColumnChoices {
  /** The layout's width in bits. */
  readonly width: number;
}

export interface BadCell {
  /** From 1, as an editor or a spreadsheet numbers the source. */
  readonly row: number;
  readonly text: string;
  /** Completes a sentence about the text: `is not a number`. */
  readonly problem: string;
}

export interface WordList {
  readonly count: number;
  readonly width: number;
  /** One element a word, or low and high halves in turn when `width` is over 32. A bad cell holds 0. */
  readonly words: Uint32Array;
  /** By index in the list, in order. A bad cell keeps its place. */
  readonly bad: ReadonlyMap<number, BadCell>;
  /** The notation that was used, where the column has one. */
  readonly notation?: Notation;
  /** Sentences on anything that was assumed or left over. */
  readonly notes: readonly string[];
}

export interface Failure {
  readonly error: string;
}

/** A cell comes with a problem when its row is at fault. */
export type AddCell = (cell: string, row: number, problem?: string) => void;

/** The cells of one column, which are not held but found again for each reading. */
export interface Cells {
  /** Calls `add` for each cell in order, and gives notes on whatever it passed over. */
  readonly each: (add: AddCell) => readonly string[];
  /** The first cells. */
  readonly sample: readonly string[];
  /** In code, `010` is octal and a cell may be a constant expression. */
  readonly isCode?: boolean;
}

export interface Memory {
  readonly bytes: Uint8Array;
  /** The size of the values that the source listed. A plain file lists bytes. */
  readonly elementBytes: number;
  /** The elements are values of a declared type, not just groups of bytes. */
  readonly isTyped?: boolean;
  /** Of the text that the elements were read from. */
  readonly notation?: Notation;
  readonly notes?: readonly string[];
  /** By element index, in order. */
  readonly bad: ReadonlyMap<number, BadCell>;
}

export interface Column {
  /** No other column of the list has it. */
  readonly name: string;
  /** The word size that the source suggests: 8, 16, 32 or 64. */
  readonly width: number;
  /** The guess from the first cells. Absent where the source leaves no choice. */
  readonly notation?: Notation;
  /** The values are floats, and not packed words. */
  readonly floats?: boolean;
  /** The values lie in memory, so they can be cut into words of any size, with an offset and a stride. */
  readonly memory: boolean;
  readonly read: (options: ReadOptions) => WordList | Failure;
  /** The values side by side, for cutting into records. It throws `Unreadable`. */
  readonly load: (notation?: Notation) => Memory;
  /** Where each value is a cell of text. */
  readonly cells?: Cells;
}

/** It has the parts of `Structure` that apply to its form, as they were chosen or guessed. */
export interface List extends Structure {
  readonly form: Form;
  /** Never empty. */
  readonly columns: readonly Column[];
  /** The index of the column that most likely holds the packed words. */
  readonly likeliest: number;
  /** For a table: the cells of several columns, row by row. Nothing for a column that is made of others. */
  readonly together?: (columns: readonly Column[]) => Cells | undefined;
  readonly notes: readonly string[];
}

export function wordAt({ words, width }: Pick<WordList, 'words' | 'width'>, index: number): bigint {
  return width > 32 ? (BigInt(words[2 * index + 1]) << 32n) | BigInt(words[2 * index]) : BigInt(words[index]);
}

export function orFailure<T>(read: () => T): T | Failure {
  const result = attempt(read);
  return result instanceof Unreadable ? { error: result.message } : result;
}

export function counted(count: number, noun: string): string {
  return `${printCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function tooManyBadCells(bad: WordList['bad']): Unreadable {
  const [{ row, text, problem }] = bad.values();
  return new Unreadable(
    `Over ${counted(MAX_BAD_CELLS, 'cell')} cannot be read. The first is in row ${row}: ${quote(text)} ${problem}.`,
  );
}
