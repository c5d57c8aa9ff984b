import { decodeBulk, type Values } from '../../codec/bulk';
import { isColour } from '../../codec/catalogue';
import { displayColour } from '../../codec/colour';
import { componentNames } from '../../codec/decode';
import { isPlainInteger, needsDouble } from '../../codec/integers';
import type { Field, Layout } from '../../codec/layout';
import { labelsOf } from '../../codec/labels';
import { hex, printLabels } from '../../codec/print';
import {
  CHUNK_ROWS,
  type DecodedColumn,
  type DecodedTable,
  fieldOf,
  type NumberColumn,
  type TextColumn,
} from './decoded';
import { wordAt, type WordList } from './list';

/** One word for each row. */
export interface WordSource {
  readonly word: (row: number) => bigint;
  /** As `decodeBulk` takes them. The result may be overwritten by the next call. */
  readonly words: (first: number, count: number) => Uint32Array;
}

/** A layout with a step has three components, which are decoded together. */
const decodedChunk = new Float64Array(CHUNK_ROWS * 3);

function readerOf(layout: Layout, component: number, { words }: WordSource): NumberColumn['read'] {
  if (layout.step) {
    return (first, count): Values => {
      decodeBulk(layout, words(first, count), decodedChunk);
      for (let row = 0; row < count; row++) decodedChunk[row] = decodedChunk[row * 3 + component];
      return decodedChunk.subarray(0, count);
    };
  }
  const field = layout.fields[component];
  if (field.kind === 'float' && field.width === 32 && layout.width === 32) {
    return (first, count): Values => {
      const { buffer, byteOffset } = words(first, count);
      return new Float32Array(buffer, byteOffset, count);
    };
  }
  const alone = { width: layout.width, fields: [field] };
  return (first, count) => decodeBulk(alone, words(first, count), decodedChunk).subarray(0, count);
}

function charactersOf(field: Field | undefined): number {
  if (field && isPlainInteger(field)) return String(2n ** BigInt(field.width)).length + 1;
  if (field && needsDouble(field)) return 24;
  return field?.kind === 'unorm' && field.width <= 8 ? 11.2 : 15;
}

export function componentColumns(layout: Layout, source: WordSource): NumberColumn[] {
  return componentNames(layout).map((name, component) => {
    const field = layout.step ? undefined : layout.fields[component];
    return {
      name,
      characters: charactersOf(field),
      read: readerOf(layout, component, source),
      double: field !== undefined && (isPlainInteger(field) || needsDouble(field)),
      origin: { layout, component, word: source.word },
    };
  });
}

/** The word in hex, with a swatch if it is a colour. */
export function wordColumn(name: string, layout: Layout, { word }: Pick<WordSource, 'word'>): TextColumn {
  return {
    name,
    characters: hex(0n, layout.width).length + 1,
    text: (row) => hex(word(row), layout.width),
    colour: isColour(layout) ? (row): number[] | undefined => displayColour(layout, word(row)) : undefined,
  };
}

const LONGEST_LABELS = 40;

/** After each field that has labels, a column of its flags' or its value's names. */
export function withLabelColumns(columns: readonly NumberColumn[]): DecodedColumn[] {
  return columns.flatMap((column): DecodedColumn[] => {
    const field = fieldOf(column);
    const labels = field && labelsOf(field);
    // A bit that is named after its flag says it all.
    if (!labels || (field.width === 1 && labels.names.every(({ name }) => name === field.name)))
      return [column];
    const lengths = labels.names.map(({ name }) => name.length);
    const longest =
      labels.kind === 'enum' ? Math.max(...lengths) : lengths.reduce((sum, length) => sum + length + 3, -3);
    const names = {
      name: `${column.name} ${labels.kind === 'enum' ? 'name' : 'names'}`,
      characters: Math.min(longest + 0.5, LONGEST_LABELS),
      hue: column.hue,
      text: (row: number) => printLabels(field, column.origin!.word(row)) ?? '',
    };
    return [column, names];
  });
}

export function sourceOf(list: WordList): WordSource {
  const parts = list.width > 32 ? 2 : 1;
  return {
    word: (row) => wordAt(list, row),
    words: (first, count) => list.words.subarray(first * parts, (first + count) * parts),
  };
}

/** A list of words, decoded by a layout. */
export function wordTable(list: WordList, layout: Layout): DecodedTable {
  const source = sourceOf(list);
  const components = componentColumns(layout, source);
  return {
    count: list.count,
    bad: list.bad,
    columns: [wordColumn('word', layout, source), ...withLabelColumns(components)],
    pictures: components.length > 1 ? [{ name: 'all fields', columns: components, layout }] : [],
  };
}
