import type { Span } from '../../syntax/language';
import { bare, type Node } from '../../syntax/script/node';
import type { Expression } from '../operations';
import { UNKNOWN } from '../types';
import { opaque, string, STRINGS, undefinedAt } from './build';
import { memberName } from './forms';
import type { Scope } from './scope';

/** With its quotes. A shorter string can't hold a shader. */
const SHORTEST_TEXT = 12;

export function isString({ kind }: Node): boolean {
  return kind === 'String' || kind === 'TemplateString' || kind === 'JSXAttributeValue';
}

export function givesString(value: Expression): boolean {
  if (value.op === 'opaque') return value.reason === STRINGS;
  return value.op === 'text' || (value.op === 'dynamic' && value.name === 'string');
}

/** One string, or several that `+` or `join` puts together. */
export function lowerStrings(nodes: readonly Node[], scope: Scope, lines = false): Expression {
  const pieces: Span[] = [];
  const holes: Span[] = [];
  const operands: Expression[] = [];
  for (const node of nodes) {
    let start = node.start + 1;
    for (const hole of node.kind === 'TemplateString' ? node.children : []) {
      if (hole.kind !== 'Interpolation') continue;
      const value = hole.expressions.at(0);
      pieces.push({ start, end: hole.start });
      holes.push({ start: hole.start, end: hole.end });
      operands.push(value ? scope.lower(value) : undefinedAt(scope.site(hole)));
      start = hole.end;
    }
    pieces.push({ start, end: Math.max(start, node.end - 1) });
  }
  const site = scope.site(
    nodes.length > 1 ? { start: nodes[0].start, end: nodes[nodes.length - 1].end } : nodes[0],
  );
  if (site.end - site.start >= SHORTEST_TEXT)
    return { op: 'text', type: UNKNOWN, site, pieces, holes, operands, lines };
  const { text } = nodes[0];
  const plain = pieces.length === 1 && !text.includes('\\');
  return plain ? string(text.slice(1, -1), site) : opaque(STRINGS, site, operands, 'pure');
}

/** `['a', 'b'].join('\n')`, the older way to write a shader, as one string. */
export function lowerJoinedLines(callee: Node, scope: Scope): Expression | undefined {
  const array = memberName(callee)?.text === 'join' && bare(callee.children[0]);
  if (!array || array.kind !== 'ArrayExpression') return undefined;
  const { parts } = array;
  return parts.length && parts.every(isString) ? lowerStrings(parts, scope, true) : undefined;
}
