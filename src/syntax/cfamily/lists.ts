import { LIMITS, once } from '../limits';
import { Kind } from '../scanner';
import { fork, Fork, type Cursor, type Position } from './cursor';
import { unknownSince } from './recovery';
import type { Token } from './tokens';
import type { Statement } from './tree';

/** Statements, members or enumerators. */
export interface ListForm {
  item(cursor: Cursor): readonly Statement[];
  endsAt(token: Token): boolean;
}

/** How many ways one item has been read. */
interface Readings {
  count: number;
}

interface Side {
  readonly holds: boolean;
  readonly statements: Statement[];
  position: Position;
}

/** Items up to the end of their list. An unsettled `#if` becomes a `configured` node round whole items. */
export function parseList(cursor: Cursor, form: ListForm): Statement[] {
  const statements: Statement[] = [];
  while (!isOver(cursor, form)) for (const each of parseItem(cursor, form)) statements.push(each);
  return statements;
}

function isOver(cursor: Cursor, form: ListForm): boolean {
  const token = cursor.upcoming;
  return token.kind === Kind.End || form.endsAt(token);
}

/** It always moves on, whatever it meets. */
function parseOnce(cursor: Cursor, form: ListForm): readonly Statement[] {
  const from = cursor.mark();
  const statements = form.item(cursor);
  if (cursor.index > from) return statements;
  cursor.take();
  return [unknownSince(cursor, from, [])];
}

function parseItem(cursor: Cursor, form: ListForm, shared?: Readings): readonly Statement[] {
  const start = cursor.position;
  const first = cursor.resolve(cursor.index, true);
  const { guard } = cursor.tokenAt(first);
  if (guard) {
    if (!cursor.tired) return parseBothWays(cursor, form, guard.key, cursor.guardEnd(first), undefined);
    return giveUp(cursor, form, start);
  }
  try {
    return parseOnce(cursor, form);
  } catch (error) {
    if (!(error instanceof Fork)) throw error;
    const readings = shared ?? { count: 1 };
    cursor.position = start;
    if (++readings.count > LIMITS.combinations || cursor.tired) return giveUp(cursor, form, start);
    const statements = parseBothWays(cursor, form, error.key, error.reach, readings);
    if (shared || readings.count <= LIMITS.combinations) return statements;
    const end = cursor.position;
    cursor.position = start;
    return giveUp(cursor, form, start, end.index);
  }
}

/** Reads one way to find where the item ends, and makes it all unknown. */
function giveUp(cursor: Cursor, form: ListForm, start: Position, reach: number = 0): Statement[] {
  const from = cursor.resolve(start.index, true);
  cursor.guessing = true;
  if (!isOver(cursor, form)) parseOnce(cursor, form);
  cursor.guessing = false;
  let end = Math.max(cursor.index, reach, from + 1);
  for (let index = from; index < end; index++) {
    const { guard } = cursor.tokenAt(index);
    if (guard && !cursor.assumed.has(guard.key)) end = Math.max(end, cursor.guardEnd(index));
  }
  cursor.skipTo(end);
  return [unknownSince(cursor, from, [])];
}

/** Reads on under each answer until both readings stand between two items, at the same token. */
function parseBothWays(
  cursor: Cursor,
  form: ListForm,
  key: string,
  reach: number,
  readings: Readings | undefined,
): Statement[] {
  const from = cursor.resolve(cursor.index, true);
  const asked = reach;
  // An `#else` follows as a guard with the same key.
  if (cursor.tokenAt(reach).guard?.key === key) reach = cursor.guardEnd(reach);
  cursor.enter();
  const start = cursor.position;
  const sides = [true, false].map((holds): Side => ({ holds, statements: [], position: start }));
  try {
    do {
      for (const side of sides) {
        cursor.assumed.set(key, side.holds);
        cursor.position = side.position;
        let shared = side.position === start ? readings : undefined;
        for (; passGuards(cursor, reach) < reach || shared; shared = undefined) {
          // The `#if` holds the end of this list, so what is round the list must be read both ways.
          if (isOver(cursor, form)) throw fork(key, asked);
          for (const each of parseItem(cursor, form, shared)) side.statements.push(each);
        }
        side.position = cursor.position;
        reach = Math.max(reach, cursor.index);
      }
    } while (sides[0].position.index !== sides[1].position.index);
  } finally {
    cursor.assumed.delete(key);
  }
  cursor.last = Math.max(sides[0].position.last, sides[1].position.last);
  const [whenTrue, whenFalse] = sides.map(({ statements }) => statements);
  const empty = !whenTrue.length && !whenFalse.length;
  return cursor.leave(
    empty ? [] : [{ kind: 'configured', site: cursor.site(from), key, whenTrue, whenFalse }],
  );
}

/** Moves over the ends of guards, and over decided guards that open before `reach`. */
function passGuards(cursor: Cursor, reach: number): number {
  for (;;) {
    const { kind, guard } = cursor.tokenAt(cursor.index);
    const answer = guard && cursor.index < reach ? cursor.assumed.get(guard.key) : undefined;
    if (kind === Kind.DirectiveEnd || (guard && answer === guard.holds)) cursor.index++;
    else if (answer === undefined) return cursor.index;
    else cursor.index = cursor.guardEnd(cursor.index);
  }
}

/** `{`, a list and `}`. */
export function parseBraced(cursor: Cursor, item: ListForm['item']): Statement[] {
  cursor.accept('{');
  const statements = parseList(cursor, { item, endsAt: ({ text }) => text === '}' });
  cursor.accept('}');
  return statements;
}

/** Passes over a function's body, which is parsed on the first call of the result. */
export function deferBraced(cursor: Cursor, item: ListForm['item']): () => readonly Statement[] {
  const from = cursor.mark();
  const { depth } = cursor;
  cursor.skipBrackets();
  const later = cursor.since(from);
  later.depth = depth;
  return once(() => parseList(later, { item: () => parseBraced(later, item), endsAt: () => false }));
}
