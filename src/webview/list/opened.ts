import { format, type FormatId } from '../../codec/catalogue';
import { storageWidth } from '../../codec/fieldText';
import type { Layout } from '../../codec/layout';
import type { Column, Failure, List } from '../../features/lists/list';
import { readList } from '../../features/lists/read';
import { readPasted } from '../../features/paste/read';
import type { NamedLayouts } from '../value/value';

export interface OpenedList {
  readonly name: string;
  readonly list: List | Failure;
}

const USUAL_FORMATS: Readonly<Record<number, FormatId>> = { 16: 'float16', 64: 'float64' };

/** Keeps the layout that the user has chosen, unless the column's words are plainly of another size. */
export function layoutForColumn(list: List, column: Column, current: Layout): Layout {
  if (column.notation === 'float') return format('float32');
  const anySize = column.memory && list.form !== 'array';
  const holds = column.width === 8 || storageWidth(current.width) === column.width;
  return anySize || holds ? current : format(USUAL_FORMATS[column.width] ?? 'unorm4x8');
}

function looksLikeOneValue(text: string, named: NamedLayouts): boolean {
  const [reading] = readPasted(text, named).readings;
  if (!reading || (/\S\s*\n\s*\S/.test(text) && !/[([{]/.test(text))) return false;
  if (reading.kind === 'word' || reading.names || reading.values.length === 1) return true;
  // No format has components this large, but packed words are.
  const { values } = reading;
  return (
    values.length <= 4 &&
    !(values.every(Number.isInteger) && values.some((value) => Math.abs(value) > 0xffff))
  );
}

/** For text that may be one value or many. */
export function asList(text: string, named: NamedLayouts): List | undefined {
  if (looksLikeOneValue(text, named)) return undefined;
  const list = readList(text);
  if ('error' in list) return undefined;
  // Anything long is a list. Short text must mostly read, or a mistyped vector would be taken for one.
  if (text.length > 1000) return list;
  const column = list.columns[list.likeliest];
  const words = column.read({ width: column.width });
  const isList = !('error' in words) && words.count > Math.max(1, words.bad.size * 2);
  return isList && (words.count > 4 || words.bad.size === 0 || text.trim().includes('\n')) ? list : undefined;
}
