import { componentNames, decode } from '../../codec/decode';
import type { Layout } from '../../codec/layout';
import { hex } from '../../codec/print';
import { groupBy } from '../../infer/graph';
import { layoutNamed } from '../../program/codings';
import type { Scalar } from '../../program/operations';
import { asType } from '../../run/compute';
import { DOUBLE } from '../../syntax/scalarType';
import type { ColumnChoices } from '../lists/choices';
import type { DecodedColumn, DecodedTable, NumberColumn, Picture } from '../lists/decoded';
import {
  counted,
  orFailure,
  wordAt,
  type BadCell,
  type Column,
  type Failure,
  type WordList,
} from '../lists/list';
import { Unreadable } from '../paste/reading';
import { Caller, type Called } from './caller';
import { isWhole, type Filled } from './inputs';
import { printLabels, type Lane } from './outputs';
import { vectorKind } from './pictures';
import type { Run, Stop } from './run';

/** A list's rows, as the values of one input. */
export interface Rows extends Pick<WordList, 'count' | 'bad' | 'notation' | 'notes'> {
  /** The size of each word that a row is read from, in bits, and how many there are. */
  readonly width: number;
  readonly words: (row: number) => bigint[];
  readonly values: (row: number) => Scalar[];
}

function wordsIn(column: Column, choices: ColumnChoices, width: number): WordList {
  const list = column.read({ ...choices, width });
  if ('error' in list) throw new Unreadable(list.error);
  return list;
}

/** A vector of words lies side by side in memory. In text, it is one long word or several cells in turn. */
function wordRows(
  column: Column,
  choices: ColumnChoices,
  width: number,
  lanes: number,
): Omit<Rows, 'values'> {
  const each = Array.from({ length: lanes }, (_, lane) => lane);
  if (column.memory && lanes > 1) {
    const { offset = 0, stride = (lanes * width) / 8 } = choices;
    const lists = each.map((lane) =>
      wordsIn(column, { ...choices, offset: offset + (lane * width) / 8, stride }, width),
    );
    return { ...lists[lanes - 1], width, words: (row) => lists.map((list) => wordAt(list, row)) };
  }
  if (column.width === lanes * width || lanes === 1) {
    const list = wordsIn(column, choices, lanes * width);
    const words = (row: number): bigint[] =>
      each.map((lane) => BigInt.asUintN(width, wordAt(list, row) >> BigInt(lane * width)));
    return { ...list, width, words };
  }
  const list = wordsIn(column, choices, width);
  const count = Math.floor(list.count / lanes);
  const bad = [...list.bad].map(([index, cell]): [number, BadCell] => [Math.floor(index / lanes), cell]);
  const left =
    list.count % lanes ? [`${counted(list.count % lanes, 'word')} at the end did not fill a row.`] : [];
  return {
    ...list,
    count,
    bad: new Map(bad.filter(([row]) => row < count)),
    notes: [...list.notes, `Each row takes ${lanes} words in turn.`, ...left],
    words: (row) => each.map((lane) => wordAt(list, row * lanes + lane)),
  };
}

/** An integer input takes the words themselves. One of floats takes what `layout` decodes from them. */
export function rowsFor(
  target: Filled,
  column: Column,
  choices: ColumnChoices,
  layout: Layout,
): Rows | Failure {
  const { type, lanes } = target.given;
  return orFailure((): Rows => {
    if (isWhole(target)) {
      const rows = wordRows(column, choices, type === DOUBLE ? 32 : type.width, lanes.length);
      return { ...rows, values: (row) => rows.words(row).map((word) => asType(word, type)!) };
    }
    if (componentNames(layout).length < lanes.length)
      throw new Unreadable(
        `${target.input.name} takes ${lanes.length} floats. Choose a format that has as many.`,
      );
    const rows = wordRows(column, choices, layout.width, 1);
    const values = (row: number): Scalar[] =>
      decode(layout, rows.words(row)[0])
        .slice(0, lanes.length)
        .map((value) => asType(value, type)!);
    return { ...rows, values };
  });
}

/** The results are kept, unlike those of a layout, at 8 bytes each. */
export const MOST_RESULTS = 2 ** 25;

const PICTURE_LAYOUTS = { colour: 'r:unorm8 g:unorm8 b:unorm8', direction: 'x:snorm8 y:snorm8 z:snorm8' };

interface Kept {
  readonly lane: Lane;
  readonly values: Float64Array;
  /** For a 64-bit integer, which a double would round. */
  readonly exact?: (Scalar | undefined)[];
}

/** A function's results for each row of a list. It is run in slices, so that the page stays responsive. */
export class Decoding {
  done = 0;
  /** The rows that gave no result, and the first of them. */
  failures = 0;
  firstFailure: { readonly row: number; readonly stop: Stop } | undefined;
  /** Why the rest of the rows are not decoded. */
  abandoned: 'endless' | 'too large' | undefined;
  private readonly caller: Caller;
  private readonly kept = new Map<string, Kept>();

  constructor(
    private readonly run: Run,
    target: Filled,
    readonly rows: Rows,
  ) {
    this.caller = new Caller(run.fn, run.givenOf, [target]);
  }

  get isOver(): boolean {
    return this.abandoned !== undefined || this.done >= this.rows.count;
  }

  /** Decodes the next row. */
  step(): void {
    const row = this.done++;
    if (this.rows.bad.has(row)) return;
    const called = this.caller.call(this.rows.values(row));
    if (!('reason' in called)) return this.keep(row, called);
    this.failures++;
    if (called.endless) this.abandoned = 'endless';
    if (!this.firstFailure || called.endless) this.firstFailure = { row, stop: called };
  }

  private keep(row: number, { lanes, values }: Called): void {
    const { kept, rows } = this;
    for (const [index, lane] of lanes.entries()) {
      if (!kept.has(lane.label)) {
        if ((kept.size + 1) * rows.count > MOST_RESULTS) return void (this.abandoned = 'too large');
        const exact = lane.type.kind === 'int' && lane.type.width === 64 ? [] : undefined;
        kept.set(lane.label, { lane, values: new Float64Array(rows.count).fill(NaN), exact });
      }
      const column = kept.get(lane.label)!;
      column.values[row] = Number(values[index]);
      if (column.exact) column.exact[row] = values[index];
    }
  }

  /** A row with no result shows as NaN. */
  table(): DecodedTable {
    const { count, bad, width, words } = this.rows;
    const printWords = (row: number): string =>
      words(row)
        .map((word) => hex(word, width))
        .join(' ');
    const columns: DecodedColumn[] = [
      { name: 'word', characters: count ? printWords(0).length + 1 : 0, text: printWords },
    ];
    const pictures: Picture[] = [];
    for (const output of groupBy([...this.kept.values()], ({ lane }) => lane.name)) {
      const names = printLabels(output.map(({ lane }) => lane));
      const own = output.map(({ lane: { type }, values, exact }, index): DecodedColumn => {
        const name = names[index];
        if (exact) return { name, characters: 21, text: (row) => `${exact[row] ?? NaN}` };
        const read: NumberColumn['read'] = (first, length) => values.subarray(first, first + length);
        const double = type.kind !== 'float' || type.width === 64;
        return {
          name,
          characters: type.width === 64 ? 24 : type.kind === 'float' ? 15 : 11,
          read,
          double,
          hue: columns.length - 1 + index,
        };
      });
      const { name } = output[0].lane;
      const kind =
        own.length >= 3 &&
        output[0].lane.type.kind === 'float' &&
        vectorKind([name, names.join(''), this.run.fn.routine.name]);
      const numbers = own.filter((column) => 'read' in column);
      if (numbers.length > 1)
        pictures.push({
          name: name || 'result',
          columns: numbers,
          layout: kind ? layoutNamed(PICTURE_LAYOUTS[kind]) : undefined,
        });
      columns.push(...own);
    }
    return { count, bad, columns, pictures };
  }
}
