import { readLiteral } from '../../syntax/literal';
import { bare, type Node } from '../../syntax/script/node';
import { VIEW_NAME } from './dynamics';

// Questions about the shape of a piece of syntax.

/** One `pattern: type = value` of a declaration, a parameter list or an array pattern. */
export interface Declarator {
  readonly target: Node;
  readonly annotation?: string;
  readonly value?: Node;
  readonly rest: boolean;
  /** A constructor's parameter that is also a field. */
  readonly isField: boolean;
}

const TARGET = /^(?:VariableDefinition|ArrayPattern|ObjectPattern)$/;

/** A declared type that says what an unknown value is: `bigint`, or a view's name. */
export function annotationOf(parts: readonly Node[]): string | undefined {
  const written = parts.find(({ kind }) => kind === 'TypeAnnotation')?.text ?? '';
  const name =
    /^:\s*(?:Readonly<)?(\w+)(?:<\w+>)?>?(?:\s*\|\s*(?:null|undefined))*$/.exec(written)?.[1] ?? '';
  return name === 'bigint' || VIEW_NAME.test(name) ? name : undefined;
}

export function declaratorOf(parts: readonly Node[]): Declarator | undefined {
  const target = parts.find(({ kind }) => TARGET.test(kind));
  if (!target) return undefined;
  const equals = parts.findIndex(({ kind }) => kind === 'Equals');
  return {
    target,
    annotation: annotationOf(parts),
    value: equals < 0 ? undefined : parts.at(equals + 1),
    rest: parts.some(({ kind }) => kind === 'Spread'),
    isField: parts.some(({ kind }) => kind === 'Privacy' || kind === 'readonly'),
  };
}

export function declaratorsOf(list: Node | undefined): Declarator[] {
  return (list?.items ?? []).flatMap((parts) => declaratorOf(parts) ?? []);
}

/** The names that a pattern declares. */
export function namesIn(pattern: Node): Node[] {
  if (pattern.kind === 'VariableDefinition') return [pattern];
  return /Pattern|^Import/.test(pattern.kind) ? pattern.children.flatMap(namesIn) : [];
}

export function isFunction({ kind }: Node): boolean {
  return kind === 'ArrowFunction' || kind === 'FunctionExpression' || kind === 'FunctionDeclaration';
}

/** The function that an expression is, if it is one. */
export function functionIn(value: Node | undefined): Node | undefined {
  const node = value && bare(value);
  return node && isFunction(node) ? node : undefined;
}

export function holdsFunction(root: Node): boolean {
  const nodes = [root];
  for (const node of nodes) {
    if (node.kind === 'ParamList' || node.kind === 'ClassBody') return true;
    for (const child of node.children) nodes.push(child);
  }
  return false;
}

export function isSuspending(node: Node): boolean {
  return node.children.some(({ kind }) => kind === 'async' || kind === 'Star');
}

/** It is not an arrow, and may mention its own `this`. */
export function takesThis(node: Node): boolean {
  return node.kind !== 'ArrowFunction' && (!isFunction(node) || /\bthis\b/.test(node.text));
}

/** The declaration in an `export`, or else the statement itself. */
export function unexported(statement: Node): Node {
  if (statement.kind !== 'ExportDeclaration') return statement;
  return statement.children.find(({ kind }) => kind.endsWith('Declaration')) ?? statement;
}

/** The node that names a property, a member or an enum's constant. For `[key]` it is the expression. */
export function keyOf(node: Node): { readonly key?: Node; readonly name?: string } {
  const key = node.children.find(({ kind }) =>
    /^(?:\[|String|Number|(?:Private)?Property(?:Definition|Name))$/.test(kind),
  );
  if (!key || key.kind === '[') return { key: node.after('[') };
  if (key.kind === 'String') return { key, name: key.text.slice(1, -1) };
  const number = key.kind === 'Number' && readLiteral(key.text, 'script');
  return { key, name: number && 'value' in number ? String(number.value) : key.text };
}

/** The name after the dot of a member access. */
export function memberName(node: Node): Node | undefined {
  const last = node.kind === 'MemberExpression' ? node.children.at(-1) : undefined;
  return last?.kind.endsWith('PropertyName') ? last : undefined;
}
