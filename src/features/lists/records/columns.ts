import { isColour } from '../../../codec/catalogue';
import { componentNames } from '../../../codec/decode';
import type { RecordShape } from '../../../codec/record';
import { wordOf } from '../../../codec/recordBytes';
import {
  isLeaf,
  isOneValue,
  joinPath,
  layoutOf,
  type Leaf,
  leavesOf,
  partsWithin,
  wholeOf,
} from '../../../codec/recordParts';
import {
  CHUNK_ROWS,
  type DecodedColumn,
  type DecodedTable,
  type NumberColumn,
  type Picture,
} from '../decoded';
import { componentColumns, withLabelColumns, wordColumn, type WordSource } from '../wordColumns';
import type { RecordRows } from './rows';

/** The scalars of one row that become columns. */
export const MAX_SCALARS = 512;

export function scalarsOf(record: RecordShape): Leaf[] {
  return leavesOf(wholeOf(record), MAX_SCALARS);
}

export function hasMoreScalars(record: RecordShape): boolean {
  return leavesOf(wholeOf(record), MAX_SCALARS + 1).length > MAX_SCALARS;
}

const gathered = new Uint32Array(CHUNK_ROWS * 2);

function gatherWords(view: DataView, from: number, stride: number, count: number): void {
  for (let row = 0; row < count; row++, from += stride) gathered[row] = view.getUint32(from, true);
}

function sourceOf({ bytes, start, stride }: RecordRows, leaf: Leaf): WordSource {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const parts = layoutOf(leaf.shape).width > 32 ? 2 : 1;
  const size = Math.min(leaf.shape.size, parts * 4);
  return {
    word: (row) => wordOf(leaf, bytes, start + row * stride)!,
    words(first, count): Uint32Array {
      const from = start + first * stride + leaf.offset;
      if (size === 4 && parts === 1) gatherWords(view, from, stride, count);
      else {
        gathered.fill(0, 0, count * parts);
        for (let byte = 0; byte < size; byte++) {
          for (let row = 0; row < count; row++)
            gathered[row * parts + (byte >> 2)] |= bytes[from + row * stride + byte] << (byte * 8);
        }
      }
      return gathered.subarray(0, count * parts);
    },
  };
}

interface Group {
  readonly columns: readonly DecodedColumn[];
  readonly numbers: readonly NumberColumn[];
}

/** A number is one column. A packed word is its hex, and then its components. */
function groupOf(rows: RecordRows, leaf: Leaf): Group {
  const { path, shape, trail } = leaf;
  const layout = layoutOf(shape);
  const source = sourceOf(rows, leaf);
  const isWhole = rows.known?.has(path) ?? true;
  const numbers = componentColumns(layout, source)
    .map((column) => ({ ...column, name: isOneValue(shape) ? path : joinPath(path, column.name) }))
    .filter(({ name }) => isWhole || rows.known?.has(name));
  const word = isWhole && !isOneValue(shape) ? [wordColumn(path, layout, source)] : [];
  const hued = numbers.map((column) => ({ ...column, hue: trail[0] }));
  return {
    numbers: hued,
    columns: [...word.map((column) => ({ ...column, hue: trail[0] })), ...withLabelColumns(hued)],
  };
}

/** Each scalar of the rows' record as a column, and each vector and packed word as a picture. */
export function recordTable(rows: RecordRows): DecodedTable {
  const groups = new Map<string, Group>();
  const wholes: { name: string; leaves: readonly Leaf[] }[] = [];
  for (const part of partsWithin(wholeOf(rows.kind.shape))) {
    if (groups.size === MAX_SCALARS) break;
    if (isLeaf(part)) groups.set(part.trail.join(), groupOf(rows, part));
    if (isLeaf(part) || part.shape.kind === 'vector')
      wholes.push({ name: part.path, leaves: leavesOf(part, 4) });
  }
  const pictures = wholes.flatMap(({ name, leaves }): Picture[] => {
    const columns = leaves.flatMap(({ trail }) => groups.get(trail.join())?.numbers ?? []);
    if (columns.length < 2 || (leaves.length > 1 && columns.length !== leaves.length)) return [];
    const { layout } = leaves[0].shape;
    const isComplete = leaves.length === 1 && layout && columns.length === componentNames(layout).length;
    return [{ name, columns, layout: isComplete ? layout : undefined }];
  });
  const rank = ({ layout }: Picture): number => (layout && isColour(layout) ? 0 : 1);
  return {
    count: rows.count,
    bad: rows.bad,
    columns: [...groups.values()].flatMap(({ columns }) => columns),
    pictures: pictures.sort((a, b) => rank(a) - rank(b)),
  };
}
