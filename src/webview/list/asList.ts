import type { List } from '../../features/lists/list';
import { readList } from '../../features/lists/read';
import { readPasted } from '../../features/paste/read';
import type { NamedLayouts } from '../value/value';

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
