import type { Expression, Statement } from './tree';

function present(...nodes: (Expression | undefined)[]): Expression[] {
  return nodes.filter((node) => node !== undefined);
}

/** The statements and expressions directly inside a node, in the order of the text. */
export function childrenOf(node: Statement): readonly Statement[] {
  switch (node.kind) {
    case 'prefix':
    case 'postfix':
    case 'cast':
      return [node.operand];
    case 'binary':
    case 'assign':
      return [node.left, node.right];
    case 'conditional':
      return [node.test, node.whenTrue, node.whenFalse];
    case 'call':
      return [node.callee, ...node.args];
    case 'member':
      return [node.object];
    case 'index':
      return [node.object, node.index];
    case 'list':
      return node.items.map(({ value }) => value);
    case 'lambda':
      return [node.definition];
    case 'statements':
    case 'block':
      return node.body;
    case 'macro':
    case 'variable':
    case 'return':
      return present(node.value);
    case 'unknown':
      return node.parts;
    case 'function':
      return node.body?.() ?? [];
    case 'struct':
      return node.members;
    case 'if':
      return [...node.first, node.test, ...node.whenTrue, ...node.whenFalse];
    case 'loop':
      return [...node.first, ...present(node.test), ...node.step, ...node.body];
    case 'forEach':
      return [node.range, ...node.body];
    case 'switch':
      return [node.value, ...node.cases.flatMap(({ body }) => body)];
    case 'try':
      return [...node.body, ...node.handlers.flat()];
    case 'configured':
      return [...node.whenTrue, ...node.whenFalse];
    default:
      return [];
  }
}

/** These nodes and all that are inside them, each before its parts. */
export function nodesWithin(roots: readonly Statement[]): Statement[] {
  const found: Statement[] = [];
  const pending = roots.toReversed();
  for (let node; (node = pending.pop());) {
    found.push(node);
    for (const child of childrenOf(node).toReversed()) pending.push(child);
  }
  return found;
}
