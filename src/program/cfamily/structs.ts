import type { Condition, Declaration, FunctionNode, Statement, StructNode } from '../../syntax/cfamily/tree';
import type { StructType } from '../types';
import { flattened } from './alternatives';
import { isDeclaration, isExtension, meaningsOf, namesDeclaredBy, UNKNOWN_TYPE } from './lookup';
import { anonymousIn, contentsOf, isStatic, type Contents } from './members';
import {
  isFunction,
  lazy,
  type Bindings,
  type Entity,
  type FunctionEntity,
  type Meaning,
  type Scope,
  type Struct,
  type TemplateArgument,
  type TypeEntity,
} from './scope';
import { definedOutside, specialised } from './specialisations';
import { bindInOrder, forUse, instances, instanceScope } from './templates';

const FIELD: Meaning = { entity: { kind: 'field' }, conditions: [] };
const NOTHING: Contents = { entries: [], members: [], declarators: [], settled: 0 };

interface Declared {
  readonly node: Declaration;
  readonly conditions: readonly Condition[];
}

function indexMembers(members: readonly Statement[]): Map<string, Declared[]> {
  const index = new Map<string, Declared[]>();
  for (const { node: member, conditions } of flattened(members)) {
    if (!isDeclaration(member)) continue;
    for (const name of namesDeclaredBy(member))
      index.set(name, [...(index.get(name) ?? []), { node: member, conditions }]);
  }
  return index;
}

/** The members that Slang's extensions add to a struct. */
function addedMembers({ lowering, rules }: Scope, { name }: StructNode): Statement[] {
  const tops = name && rules.language === 'slang' ? lowering.host.declaring(name.name) : [];
  return tops.flatMap(({ node }) => (node.kind === 'struct' && isExtension(node) ? node.members : []));
}

function makeStruct(outer: Scope, node: StructNode): TypeEntity {
  const { lowering } = outer;
  const name = node.name?.name ?? '';
  const contents = lazy(
    () => {
      lowering.open.add(type);
      try {
        return lowering.deeper(() => contentsOf(scope, node, lowering.open));
      } finally {
        lowering.open.delete(type);
      }
    },
    () => NOTHING,
  );
  const type: StructType = {
    kind: 'struct',
    name,
    union: node.keyword === 'union',
    get members() {
      return contents().members;
    },
    get size() {
      return contents().whole?.size;
    },
  };
  const index = lazy(
    () => indexMembers([...node.members, ...addedMembers(outer, node)]),
    () => new Map<string, Declared[]>(),
  );
  const bases = lazy(
    (): (Scope | undefined)[] | undefined => [
      ...node.bases.map((base) => outer.typeEntity(base).scope),
      ...anonymousIn(node).map((inner) => (scope.entity(inner) as TypeEntity).scope),
    ],
    () => undefined,
  );
  const declared = (wanted: string): Meaning[] => {
    const found = index().get(wanted) ?? [];
    const meanings = found.flatMap(({ node: member, conditions }) =>
      member.kind === 'variable' && !isStatic(member) && node.keyword !== 'block'
        ? [FIELD]
        : meaningsOf(scope.under(conditions), member, wanted),
    );
    const unfinished = found.some(({ node: member }) =>
      member.kind === 'function'
        ? !member.body
        : member.kind === 'variable' && isStatic(member) && !member.value,
    );
    const outside = unfinished || (found.length && struct.args) ? definedOutside(struct, wanted) : [];
    const special = outside.filter((each) => each.special);
    return special.length && meanings.length === 1 ? special : [...meanings, ...outside];
  };
  const found = new Map<string, readonly Meaning[]>();
  // `using Base::f` keeps a base's overloads in sight.
  const brought = new Set(node.members.flatMap((each) => (each.kind === 'using' ? each.declares : [])));
  const search = (wanted: string): readonly Meaning[] => {
    if (wanted === name || wanted === 'This') return [{ entity, conditions: [] }];
    let meanings = found.get(wanted);
    if (meanings) return meanings;
    // A struct that is its own base ends here.
    found.set(wanted, []);
    try {
      meanings = declared(wanted);
      if (!meanings.length || brought.has(wanted))
        meanings = [
          ...new Set([
            ...meanings,
            ...(bases()?.flatMap((base) => lowering.deeper(() => base?.own(wanted)) ?? []) ?? []),
          ]),
        ];
    } finally {
      found.delete(wanted);
    }
    if (meanings.length || bases()) found.set(wanted, meanings);
    return meanings;
  };
  const functions = (test: (member: FunctionNode) => boolean): Meaning<FunctionEntity>[] => {
    const names = [...index()].filter(([, each]) =>
      each.some(({ node: member }) => member.kind === 'function' && test(member)),
    );
    return names.flatMap(([each]) => declared(each).filter(isFunction));
  };
  const scope: Scope = outer.child({ search, struct: type, entities: new Map() });
  const entity: TypeEntity = { kind: 'type', type, scope };
  const struct: Struct = {
    type,
    node,
    scope,
    args: node.name?.templateArguments
      ? undefined
      : node.template?.map(
          (each) => (outer.own(each.name).at(0)?.entity ?? UNKNOWN_TYPE) as TemplateArgument,
        ),
    contents,
    constructors: lazy(
      () => functions(({ form }) => form === 'constructor'),
      () => [],
    ),
    conversions: lazy(
      () => functions((member) => /^operator\s+\w/.test(member.name?.name ?? '')),
      () => [],
    ),
  };
  lowering.structs.set(type, struct);
  if (outer.variables) lowering.localStructs.push(struct);
  return entity;
}

export function declareStruct(outer: Scope, node: StructNode): Entity {
  const { template } = node;
  if (!template?.length || !node.name) return makeStruct(outer, node);
  const instance = instances((bindings: Bindings) =>
    makeStruct(instanceScope(outer, template, bindings, node.site), node),
  );
  return {
    kind: 'template',
    instance: (args) =>
      (node.name!.templateArguments ? undefined : specialised(outer, node, args)) ??
      instance(forUse(bindInOrder(template, args))),
    alone: () => instance(),
  };
}

/** The struct as it is written, with any template parameters unknown. */
export function structAlone(scope: Scope, node: StructNode): Struct {
  const entity = scope.entity(node);
  const { type } = entity.kind === 'template' ? entity.alone!() : (entity as TypeEntity);
  return scope.lowering.structs.get(type)!;
}
