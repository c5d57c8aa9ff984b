import { Kind } from '../scanner';
import type { Cursor } from './cursor';
import { parseArguments } from './expressions';
import { skipUntil } from './recovery';
import type { Attribute } from './tree';

const CALLED = /^(?:alignas|_Alignas|__declspec|__align__|__launch_bounds__)$/;

/** A name, and its arguments if it has any. `vk::binding` keeps its qualifier. */
export function parseAttribute(cursor: Cursor): Attribute {
  const from = cursor.mark();
  let name = cursor.take().text;
  while (cursor.accept('::')) name += `::${cursor.take().text}`;
  const args = cursor.at('(') ? parseArguments(cursor) : [];
  return { name, args, site: cursor.site(from) };
}

/** The attributes in a pair of brackets, which may be doubled. */
function parseBracketed(cursor: Cursor, attributes: Attribute[]): void {
  const end = cursor.afterBrackets(cursor.mark(), 1000);
  while (cursor.mark() < end && !cursor.at(';') && !cursor.at('}')) {
    if (cursor.atName()) {
      attributes.push(parseAttribute(cursor));
      skipUntil(cursor, /^[,)\]]$/);
    } else cursor.take();
  }
}

function parseLayout(cursor: Cursor, attributes: Attribute[]): void {
  for (const item of parseArguments(cursor)) {
    const [name, ...args] = item.kind === 'assign' ? [item.left, item.right] : [item];
    const bare = name.kind === 'macro' ? name.value : name;
    if (bare.kind === 'name') attributes.push({ name: bare.name, args, site: item.site });
  }
}

/** Adds the attributes that stand here. `leading` allows HLSL's single square brackets. */
export function parseAttributes(cursor: Cursor, attributes: Attribute[], leading: boolean): boolean {
  const from = cursor.mark();
  for (;;) {
    const { kind, text } = cursor.token;
    if (
      text === '@' &&
      cursor.peek(1).kind === Kind.Name &&
      !/^(?:if|elif|else)$/.test(cursor.peek(1).text)
    ) {
      cursor.take();
      attributes.push(parseAttribute(cursor));
    } else if (text === '[') {
      const single = leading && cursor.language !== 'cpp' && cursor.peek(1).kind === Kind.Name;
      if (!single && cursor.peek(1).text !== '[') break;
      parseBracketed(cursor, attributes);
    } else if (kind !== Kind.Name) break;
    else if (text === 'layout' && cursor.language !== 'cpp' && cursor.peek(1).text === '(') {
      cursor.take();
      parseLayout(cursor, attributes);
    } else if (text === '__attribute__' && cursor.peek(1).text === '(') {
      cursor.take();
      parseBracketed(cursor, attributes);
    } else if (CALLED.test(text)) attributes.push(parseAttribute(cursor));
    else break;
  }
  return cursor.index > from;
}
