import type { StructNode } from '../../syntax/cfamily/tree';
import { templateArguments, UNKNOWN_TYPE } from './lookup';
import type { Meaning, Scope, Struct, TemplateArgument, TypeEntity } from './scope';
import { bindInOrder, instanceScope, isSettled, sameArgument } from './templates';

// Which of the definitions for a struct, or for a member of it, its template arguments select.

/** The arguments of a specialisation, if it is the one for `args`. It is `unsure` where only a compiler can tell. */
function match(
  scope: Scope,
  { name, template = [], site }: Pick<StructNode, 'name' | 'template' | 'site'>,
  args: readonly TemplateArgument[],
): TemplateArgument[] | 'unsure' | undefined {
  const written = name!.templateArguments!;
  if (written.length !== args.length || !args.every(isSettled)) return 'unsure';
  const bindings = new Map<string, TemplateArgument>();
  written.forEach((node, at) => {
    const bare =
      node.kind === 'namedType' && !node.constant ? node.name : node.kind === 'name' ? node : undefined;
    if (bare && !bare.qualifiers.length && template.some((each) => each.name === bare.name))
      bindings.set(bare.name, args[at]);
  });
  if (bindings.size < template.length) return 'unsure';
  const own = templateArguments(instanceScope(scope, template, bindings, site), name!);
  if (!own.every(isSettled)) return 'unsure';
  return own.every((each, at) => sameArgument(each, args[at]))
    ? template.map((each) => bindings.get(each.name)!)
    : undefined;
}

/** The specialisation that the arguments select. It is unknown if several partial ones might be. */
export function specialised(
  outer: Scope,
  node: StructNode,
  args: readonly TemplateArgument[],
): TypeEntity | undefined {
  const { declaring, scopeOf } = outer.lowering.host;
  const partial: TypeEntity[] = [];
  for (const top of declaring(node.name!.name)) {
    if (
      top.node.kind !== 'struct' ||
      !top.node.name?.templateArguments ||
      top.node.specifiers.includes('incomplete')
    )
      continue;
    const scope = scopeOf(top);
    const own = match(scope, top.node, args);
    if (!own) continue;
    const entity = own === 'unsure' ? undefined : scope.entity(top.node);
    if (entity?.kind === 'type') return entity;
    partial.push(entity?.kind === 'template' ? entity.instance(own as TemplateArgument[]) : UNKNOWN_TYPE);
  }
  return partial.length > 1 ? UNKNOWN_TYPE : partial.at(0);
}

/** The definitions of a method or a static member that stand outside its struct. A `special` one replaces all others. */
export function definedOutside(
  { scope, node: struct, args, type }: Struct,
  name: string,
): (Meaning & { readonly special?: boolean })[] {
  const around = scope.namespaces.join('::');
  return scope.lowering.host.declaring(name).flatMap(({ node, namespaces, conditions }) => {
    if ((node.kind !== 'function' && node.kind !== 'variable') || !node.name?.qualifiers.length) return [];
    const owner = node.name.qualifiers.at(-1)!;
    const path = [...namespaces, ...node.name.qualifiers.slice(0, -1).map((each) => each.name)]
      .filter(Boolean)
      .join('::');
    if (owner.name !== struct.name?.name || !(around.endsWith(path) || path.startsWith(around))) return [];
    const inner = scope.under(conditions);
    const written = (owner.templateArguments ?? []).map((each) =>
      each.kind === 'namedType' ? each.name.name : '',
    );
    const template = node.template?.filter((each) => written.includes(each.name)) ?? [];
    const own =
      args && owner.templateArguments
        ? match(inner, { name: owner, template, site: node.site }, args)
        : 'unsure';
    if (!own) return [];
    if (own === 'unsure') return [{ entity: inner.entity(node), conditions: inner.conditions }];
    // The definition gives its own names to the struct's parameters.
    const bound = instanceScope(inner, template, bindInOrder(template, own), node.site).child({
      struct: type,
    });
    const entity = bound.entity({
      ...node,
      template: node.template?.filter((each) => !template.includes(each)),
    });
    return [{ entity, conditions: inner.conditions, special: !template.length }];
  });
}
