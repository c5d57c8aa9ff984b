import assert from 'node:assert/strict';
import type { Choices } from '../../../src/features/lists/choices';
import { chosenColumn } from '../../../src/features/lists/guesses';
import {
  type Failure,
  type List,
  type ReadOptions,
  wordAt,
  type WordList,
} from '../../../src/features/lists/list';
import { readList } from '../../../src/features/lists/read';

export type Options = Choices & Partial<ReadOptions>;

export function succeeded<T extends object>(result: T | Failure): T {
  if ('error' in result) assert.fail(result.error);
  return result;
}

/** Reads the named column, or else the likeliest, at its own width unless one is given. */
export function attemptList(source: string | List | Failure, options: Options = {}): WordList | Failure {
  const list = typeof source === 'string' ? readList(source, options) : source;
  if ('error' in list) return list;
  const column = chosenColumn(list, options);
  if (options.column) assert.equal(column.name, options.column);
  const words = column.read({ width: column.width, ...options });
  return 'error' in words ? words : { ...words, notes: [...list.notes, ...words.notes] };
}

export function openList(source: string | List | Failure, options?: Options): WordList {
  return succeeded(attemptList(source, options));
}

/** Each word, with `row: text problem` in place of a bad cell. */
export function entries(source: string | List | Failure, options?: Options): (bigint | string)[] {
  const list = openList(source, options);
  return Array.from({ length: list.count }, (_, index) => {
    const bad = list.bad.get(index);
    return bad ? `${bad.row}: ${bad.text} ${bad.problem}` : wordAt(list, index);
  });
}

export function errorOf(source: string | List | Failure, options?: Options): string {
  const result = attemptList(source, options);
  return 'error' in result ? result.error : 'no error';
}
