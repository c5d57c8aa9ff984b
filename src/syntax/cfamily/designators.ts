import { Kind } from '../scanner';
import type { Site } from '../source';
import type { Cursor } from './cursor';
import { parseAssignment, parseItem } from './expressions';
import type { ListItem } from './tree';

/** An item of a list. `.a.b = 1` has the name `a` and the further name `b`. */
interface Designated extends ListItem {
  readonly further?: readonly string[];
}

export function parseListItem(cursor: Cursor): Designated {
  if (cursor.at('[') && cursor.tokenAt(cursor.afterBrackets(cursor.mark(), 64)).text === '=') {
    cursor.take();
    const index = parseAssignment(cursor);
    // What is left of a range such as `[0 ... 3]` makes the value unknown.
    if (cursor.accept(']')) cursor.accept('=');
    return { index, value: parseItem(cursor) };
  }
  const names: string[] = [];
  while (
    cursor.at('.') &&
    cursor.peek(1).kind === Kind.Name &&
    /^[={.]$/.test(cursor.peek(2).text) &&
    names.length < 16
  ) {
    cursor.take();
    names.push(cursor.take().text);
  }
  if (names.length) cursor.accept('=');
  return { name: names.at(0), further: names.slice(1), value: parseItem(cursor) };
}

/** Turns `.a.b = 1, .a.c = 2` into `.a = {.b = 1, .c = 2}`. Undefined where other items may reach into `a` too. */
export function grouped(items: readonly Designated[], site: Site): ListItem[] | undefined {
  if (!items.some(({ further }) => further?.length))
    return items.map(({ name, index, value }) => ({ name, index, value }));
  const members = new Map<string | undefined, Designated[]>();
  for (const item of items) if (!members.get(item.name)?.push(item)) members.set(item.name, [item]);
  const result: ListItem[] = [];
  for (const [name, own] of members) {
    const deeper = own.filter(({ further }) => further?.length);
    const inner = grouped(
      deeper.map(({ further, value }) => ({ name: further![0], further: further!.slice(1), value })),
      site,
    );
    if (name === undefined || !inner || (deeper.length && deeper.length < own.length)) return undefined;
    result.push({ name, value: deeper.length ? { kind: 'list', site, items: inner } : own.at(-1)!.value });
  }
  return result;
}
