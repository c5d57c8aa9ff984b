import { quote } from '../../codec/fieldText';
import { Unreadable } from '../paste/reading';
import { SEPARATORS } from './choices';
import type { TableShape } from './header';
import { counted } from './list';
import { isNumber } from './notation';
import { filledLength, fillerKind, type Row } from './rows';

const SUMMARY_ROW = /^(?:(?:grand )?totals?|sum|average|mean):?$/i;
const FRACTION = /^\s*-?(?:\d+\.\d+(?:e[-+]\d+)?|nan|inf)\s*$/i;

/** What can become of a row that is not read as one, to complete `2 rows …`. */
const FATES = {
  title: 'above the data',
  comment: 'of comments or rules',
  blank: 'left blank among the data',
  continued: 'continuing a cell of the row above',
};
type Fate = keyof typeof FATES;

export function rowText({ cells }: Row, { separator }: TableShape): string {
  return cells.slice(0, filledLength(cells)).join(SEPARATORS[separator]);
}

/** RenderDoc writes a matrix cell over several lines, with no quotes. */
function continues(open: Row, { cells }: Row, { header, length }: TableShape): boolean {
  return (
    header !== undefined &&
    cells.length < length &&
    open.cells.length + cells.length - 1 <= length &&
    FRACTION.test(cells[0]) &&
    !FRACTION.test(open.cells[0]) &&
    FRACTION.test(open.cells.at(-1)!.replace(/^[^]*\n/, ''))
  );
}

function joined({ number, cells }: Row, { cells: [first, ...rest] }: Row): Row {
  return { number, cells: [...cells.slice(0, -1), `${cells.at(-1)}\n${first}`, ...rest] };
}

/** Visits the rows of data, and gives a note for each kind of row that was not one. */
export function eachDataRow(
  eachRow: (visit: (row: Row) => void) => void,
  shape: TableShape,
  visit: (row: Row) => void,
): string[] {
  const tallies = new Map<Fate, { first: Row; count: number }>();
  const tally = (fate: Fate, row: Row, count: number = 1): void => {
    const { first, count: before } = tallies.get(fate) ?? { first: row, count: 0 };
    tallies.set(fate, { first, count: before + count });
  };
  let open: Row | undefined;
  let gap: Row | undefined;
  let gapRows = 0;
  eachRow((row) => {
    if (row.number === shape.header?.number) return;
    const filler = fillerKind(row.cells);
    if (filler === 'blank') {
      // Blank rows around the data move no value.
      if (open && gapRows++ === 0) gap = row;
    } else if (filler || row.number < shape.firstRow) {
      tally(filler ?? 'title', row);
    } else if (row.cells.length === 1 && row.cells[0] === '*') {
      throw new Unreadable(
        `Row ${row.number} stands for repeated rows, and without addresses their number is unknown. Dump it again with -v.`,
      );
    } else if (open && continues(open, row, shape)) {
      tally('continued', row);
      open = joined(open, row);
    } else {
      if (gapRows > 0) tally('blank', gap!, gapRows);
      if (open) visit(open);
      [open, gapRows] = [row, 0];
    }
  });
  if (open) visit(open);
  return Array.from(tallies, ([fate, { first, count }]) => {
    const text = fate === 'blank' ? '' : `: ${quote(rowText(first, shape).trim())}`;
    const verb = fate === 'continued' ? 'Joined' : 'Skipped';
    return `${verb} ${counted(count, 'row')} ${FATES[fate]}, ${count > 1 ? 'from' : 'at'} row ${first.number}${text}.`;
  });
}

/** Why none of a row's cells can be trusted. With too many or too few, its values may have moved along. */
export function rowProblem({ cells }: Row, { length, numeric }: TableShape): string | undefined {
  if (cells[0].charCodeAt(0) > 64 && SUMMARY_ROW.test(cells[0])) return 'is a summary row';
  if (cells.length === length) return undefined;
  // Some programs leave out empty cells at the end of a row.
  const isSound =
    cells.length > length ? filledLength(cells) <= length : numeric.every((at) => isNumber(cells[at] ?? ''));
  return isSound ? undefined : `has ${counted(filledLength(cells), 'cell')}, not ${length}`;
}
