import { translate } from '../../../src/syntax/cfamily/translate';
import type { SourceTree } from '../../../src/syntax/cfamily/translation';
import type { Condition, Statement, TopLevel, TypeNode } from '../../../src/syntax/cfamily/tree';
import type { Language } from '../../../src/syntax/language';
import { outline } from '../../../src/syntax/outline';

export function treeOf(
  text: string,
  language: Language,
  includes: Record<string, SourceTree> = {},
): SourceTree {
  return {
    source: { id: 'test', text, language },
    outline: outline(text, language, () => false),
    includes: new Map(Object.entries(includes)),
  };
}

export function parseAll(tree: SourceTree, defines?: Record<string, string>) {
  const translation = translate(tree, defines);
  return tree.outline.units.flatMap((unit) => translation.parse(unit));
}

export function withoutDefines(statements: readonly TopLevel[]) {
  return statements.filter(({ node }) => node.kind !== 'function' || node.form !== 'macro');
}

/** Every node under these, with function bodies parsed. */
export function nodesIn(root: unknown) {
  const nodes: Statement[] = [];
  const seen = new Set<unknown>();
  for (const pending = [root]; pending.length;) {
    const item = pending.pop();
    if (typeof item === 'function') pending.push(item());
    if (typeof item !== 'object' || !item || seen.has(item)) continue;
    seen.add(item);
    if ('kind' in item) nodes.push(item as Statement);
    for (const [key, value] of Object.entries(item).toReversed()) if (key !== 'site') pending.push(value);
  }
  return nodes;
}

type Shown = Statement | TypeNode | undefined;

const list = (nodes: readonly Shown[], gap = ', ') => nodes.map(show).join(gap);
const block = (nodes: readonly Shown[]) => `{${list(nodes, '; ')}}`;
const words = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' ');
const when = (conditions: readonly Condition[]) =>
  conditions.map(({ key, holds }) => (holds ? key : `not ${key}`)).join(', ');

function decorations(node: Extract<Statement, { specifiers: unknown }>) {
  const attributes = node.attributes.map(
    ({ name, args }) => `@${name}${args.length ? `(${list(args)})` : ''}`,
  );
  const template =
    'template' in node && node.template?.map(({ name, type }) => words(show(type), name)).join(', ');
  return words(...attributes, template && `<${template}>`, ...node.specifiers);
}

/** A node as text with every grouping spelled out. */
export function show(node: Shown): string {
  switch (node?.kind) {
    case undefined:
      return '';
    case 'name':
      return (
        node.qualifiers.map((each) => `${show(each)}::`).join('') +
        node.name +
        (node.templateArguments ? `<${list(node.templateArguments)}>` : '')
      );
    case 'namedType':
      return show(node.name);
    case 'pointerType':
    case 'referenceType':
      return show(node.target) + (node.kind === 'pointerType' ? '*' : '&');
    case 'arrayType':
      return `[${show(node.length)}]${show(node.element)}`;
    case 'inlineType':
      return `that ${node.declaration.kind}`;
    case 'number':
    case 'character':
    case 'string':
      return node.text;
    case 'prefix':
      return `(${node.operator}${show(node.operand)})`;
    case 'postfix':
      return `(${show(node.operand)}${node.operator})`;
    case 'binary':
    case 'assign':
      return `(${show(node.left)} ${node.operator} ${show(node.right)})`;
    case 'conditional':
      return `(${show(node.test)} ? ${show(node.whenTrue)} : ${show(node.whenFalse)})`;
    case 'call':
      return `${show(node.callee)}(${list(node.args)})`;
    case 'member':
      return show(node.object) + (node.arrow ? '->' : '.') + show(node.member);
    case 'index':
      return `${show(node.object)}[${show(node.index)}]`;
    case 'cast':
      return `cast(${show(node.type)}, ${show(node.operand)})`;
    case 'list':
      return `${show(node.type)}{${node.items.map(({ name, value }) => words(name && `${name}:`, show(value))).join(', ')}}`;
    case 'sizeof':
      return `sizeof(${show(node.operand)})`;
    case 'lambda':
      return `[${node.captures.join(', ')}]${show(node.definition)}`;
    case 'macro':
      return `${node.name}«${show(node.value)}»`;
    case 'options':
      return node.options.map(({ conditions, value }) => `${when(conditions)}: ${show(value)}`).join(' / ');
    case 'unknown':
      return `?(${list(node.parts)})`;
    case 'variable':
      return words(
        decorations(node),
        `${node.parts ? `[${list(node.parts)}]` : show(node.name)}:`,
        show(node.type),
        node.bits && `bits ${show(node.bits)}`,
        node.value && `= ${show(node.value)}`,
      );
    case 'function':
      return words(
        decorations(node),
        node.form !== 'plain' && node.form,
        `${show(node.name)}(${list(node.parameters)})`,
        node.returns && `-> ${show(node.returns)}`,
        ...(node.initialisers ?? []).map(({ name, value }) => name + show(value)),
        node.body && block(node.body()),
      );
    case 'struct':
      return words(
        decorations(node),
        node.keyword,
        show(node.name),
        node.bases.length > 0 && `: ${list(node.bases)}`,
        block(node.members),
      );
    case 'enum':
      return words(
        'enum',
        node.scoped && 'class',
        show(node.name),
        node.base && `: ${show(node.base)}`,
        block(node.members),
      );
    case 'alias':
      return `alias ${show(node.name)} = ${show(node.type)}`;
    case 'block':
      return block(node.body);
    case 'if':
      return words(
        'if',
        list([...node.first, node.test], '; '),
        block(node.whenTrue),
        node.whenFalse.length > 0 && `else ${block(node.whenFalse)}`,
      );
    case 'loop':
      return `${node.testsLast ? 'do' : 'for'} (${list(node.first)}; ${show(node.test)}; ${list(node.step)}) ${block(node.body)}`;
    case 'forEach':
      return `for ${show(node.variable)} in ${show(node.range)} ${block(node.body)}`;
    case 'switch':
      return words(
        `switch ${show(node.value)}`,
        ...node.cases.map(
          ({ labels, isDefault, body }) => `${words(list(labels), isDefault && 'default')}: ${block(body)}`,
        ),
      );
    case 'return':
      return words('return', show(node.value));
    case 'try':
      return `try ${[node.body, ...node.handlers].map(block).join(' catch ')}`;
    case 'configured':
      return `#if ${node.key} ${block(node.whenTrue)} #else ${block(node.whenFalse)}`;
    default:
      return node!.kind;
  }
}

export function showTopLevel({ node, namespaces, conditions }: TopLevel) {
  return words(
    conditions.length > 0 && `[${when(conditions)}]`,
    namespaces.length > 0 && `in ${namespaces.join('::')}`,
    show(node),
  );
}
