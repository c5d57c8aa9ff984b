import type {
  Declaration,
  Name,
  Statement,
  TopLevel,
  TypeNode,
  UsingNode,
  Expression as ExpressionNode,
} from '../../syntax/cfamily/tree';
import { I32 } from '../../syntax/scalarType';
import type { Site } from '../../syntax/source';
import type { Expression, Scalar, Variable } from '../operations';
import { isScalar, sameType, UNKNOWN, type Type } from '../types';
import { flattened, possibleIn } from './alternatives';
import { supplied } from './build';
import { convert } from './conversions';
import { enumOf } from './enumTypes';
import { appearsIn, isInUse, isNamedThroughUse, writtenPath } from './namespaces';
import {
  isFunction,
  type Entity,
  type Meaning,
  type Scope,
  type TemplateArgument,
  type TypeEntity,
  type VariableEntity,
} from './scope';

// What a name means where it is written.

export const UNKNOWN_TYPE: TypeEntity = { kind: 'type', type: UNKNOWN };

/** Namespaces whose functions and types are the built-ins of the same names. */
const LIBRARY = /^(?:|std|glm|metal|simd|fast|precise|hlsl|DirectX|PackedVector|numbers|ranges|cuda)$/;

export function isLibraryName({ qualifiers }: Name): boolean {
  return qualifiers.every(({ name }) => LIBRARY.test(name));
}

export function fullName({ qualifiers, name }: Name): string {
  return [...qualifiers.map((each) => each.name), name].join('::');
}

export function isTypeNode(node: TypeNode | ExpressionNode): node is TypeNode {
  return node.kind.endsWith('Type');
}

export function isDeclaration(node: { kind: string }): node is Declaration {
  return /^(?:variable|function|struct|enum|alias)$/.test(node.kind);
}

/** Slang's `extension`, which adds members to the type that it names. */
export function isExtension(node: Statement): boolean {
  return node.kind === 'struct' && node.specifiers.includes('extension');
}

/** An enum or a template may be declared before it is defined. */
function isDefinedElsewhere({ lowering }: Scope, declared: Declaration, name: string): boolean {
  const isIncomplete = (node: Statement): boolean =>
    node.kind === 'enum'
      ? !node.members.length
      : node.kind === 'struct' && node.specifiers.includes('incomplete');
  if (!isIncomplete(declared)) return false;
  const all = lowering.host
    .declaring(name)
    .flatMap(({ node }) =>
      isDeclaration(node) && node.kind === declared.kind && !node.name?.templateArguments ? [node] : [],
    );
  return all.some((node) => !isIncomplete(node)) || (declared.kind === 'struct' && all.indexOf(declared) > 0);
}

/** The meanings that one declaration gives to a name: its own, an enumerator's, or a block member's. */
export function meaningsOf(scope: Scope, node: Declaration, name: string): readonly Meaning[] {
  const { conditions } = scope;
  if (node.name?.name === name) {
    if (isExtension(node) || isDefinedElsewhere(scope, node, name)) return [];
    if (node.kind === 'struct' && node.specifiers.includes('interface'))
      return [{ entity: UNKNOWN_TYPE, conditions }];
    // A member that is defined outside its struct, or a specialisation, is reached by way of another declaration.
    const foreign =
      node.kind !== 'function' && (node.name.qualifiers.length > 0 || node.name.templateArguments);
    return foreign || (node.kind === 'function' && node.form === 'macro')
      ? []
      : [{ entity: scope.entity(node), conditions }];
  }
  const open = node.kind === 'enum' ? !node.scoped : node.kind === 'struct' && node.keyword === 'block';
  const entity = open ? scope.entity(node) : undefined;
  return (entity?.kind === 'type' && entity.scope?.own(name)) || [];
}

/** The names that a declaration brings into the scope round it. */
export function namesDeclaredBy(node: Declaration): string[] {
  const inner = node.kind === 'enum' && !node.scoped ? flattened(node.members) : [];
  return [node, ...inner.map((each) => each.node)].flatMap((each) =>
    isDeclaration(each) && each.name ? [each.name.name] : [],
  );
}

/** The namespaces of what a top-level statement declares. Anonymous ones are left out. */
export function pathOf({ namespaces, node }: TopLevel): string[] {
  const written = node.kind === 'function' ? (node.name?.qualifiers ?? []) : [];
  return [...namespaces, ...written.map(({ name }) => name)].filter(Boolean);
}

/** The top-level meanings of a name in the namespaces whose path, joined by `::`, passes the test. */
export function globalMeanings(scope: Scope, name: string, test: (path: string) => boolean): Meaning[] {
  const { declaring, scopeOf } = scope.lowering.host;
  const meanings = declaring(name).flatMap((top) => {
    const { node } = top;
    if (!test(pathOf(top).join('::'))) return [];
    if (node.kind === 'using') return broughtIn(scopeOf(top), node);
    return isDeclaration(node) ? meaningsOf(scopeOf(top), node, name) : [];
  });
  return distinct(meanings);
}

function distinct(meanings: readonly Meaning[]): Meaning[] {
  return [...new Map(meanings.map((each) => [each.entity, each])).values()];
}

/** What `using a::b` makes `b` mean. Several may name each other, as when `a` is one that we can't see. */
export function broughtIn(scope: Scope, node: UsingNode): readonly Meaning[] {
  const { following } = scope.lowering;
  if (following.has(node)) return [];
  following.add(node);
  try {
    return scope.lowering.deeper(() => lookUp(scope, node.target));
  } finally {
    following.delete(node);
  }
}

function qualifiedMeanings(scope: Scope, { name, qualifiers }: Name): readonly Meaning[] {
  const last = qualifiers.at(-1)!;
  const owner = last.name ? typeNamed(scope, { ...last, qualifiers: qualifiers.slice(0, -1) }) : undefined;
  if (owner) return owner.scope?.own(name) ?? [];
  if (!scope.lowering.host.declaring(name).length) return [];
  const written = writtenPath(scope, qualifiers);
  for (let depth = qualifiers[0].name ? scope.namespaces.length : 0; depth >= 0; depth--) {
    const wanted = [...scope.namespaces.slice(0, depth), written].filter(Boolean).join('::');
    const own = globalMeanings(scope, name, (path) => path === wanted);
    const found = own.length ? own : globalMeanings(scope, name, (path) => isInUse(scope, path, wanted));
    if (found.length) return found;
  }
  return globalMeanings(scope, name, (path) => isNamedThroughUse(scope, path, written));
}

function importedMeanings({ lowering: { host } }: Scope, written: Name): Meaning[] | undefined {
  const found = host.imported?.([...written.qualifiers, written].map(({ name }) => name));
  return found?.tops.flatMap((top) =>
    isDeclaration(top.node) ? meaningsOf(host.scopeOf(top), top.node, found.name) : [],
  );
}

/** The meanings in the nearest scope that has any of the `wanted` kind. */
export function lookUp(
  scope: Scope,
  name: Name,
  wanted: (entity: Entity) => boolean = () => true,
): readonly Meaning[] {
  const usable = (found: readonly Meaning[]): readonly Meaning[] =>
    found.length ? possibleIn(scope, found).filter(({ entity }) => wanted(entity)) : found;
  if (name.qualifiers.length) return usable(importedMeanings(scope, name) ?? qualifiedMeanings(scope, name));
  for (let outer: Scope | undefined = scope; outer; outer = outer.parent) {
    const { namespaces, isNamespace } = outer;
    const used =
      isNamespace && scope.lowering.host.declaring(name.name).some((top) => top.namespaces.length > 0)
        ? globalMeanings(scope, name.name, (path) => appearsIn(scope, path, namespaces))
        : [];
    const own = outer.own(name.name);
    const found = usable(used.length ? distinct([...own, ...used]) : own);
    if (found.length) return found;
  }
  return usable(importedMeanings(scope, name) ?? []);
}

/** The meanings of the name of a function that is called, with those from the namespaces of its arguments' types. */
export function lookUpCalled(
  scope: Scope,
  name: Name,
  args: readonly Expression[],
  wanted?: (entity: Entity) => boolean,
): readonly Meaning[] {
  const found = lookUp(scope, name, wanted);
  if (name.qualifiers.length || found.some(({ entity }) => entity.kind !== 'function' || entity.scope.struct))
    return found;
  const homes = args.flatMap((value) => {
    const type = value.type.kind === 'pointer' ? value.type.target : value.type;
    return (scope.lowering.structs.get(type) ?? enumOf(value))?.scope?.namespaces.join('::') || [];
  });
  if (!homes.length) return found;
  const associated = globalMeanings(scope, name.name, (path) => homes.includes(path));
  return distinct([...found, ...possibleIn(scope, associated).filter(isFunction)]);
}

export function isTypeLike({ kind }: Entity): boolean {
  return kind === 'type' || kind === 'template';
}

/** The type that the code declares under a name. It is unknown where `#if` branches disagree. */
export function typeNamed(scope: Scope, name: Name): TypeEntity | undefined {
  // Inside a template its bare name is the instance, and with arguments it is the template again.
  const isInstance = (entity: Entity): boolean =>
    entity.kind === 'type' && entity.scope?.struct?.name === name.name;
  const meanings = lookUp(
    scope,
    name,
    (entity) => isTypeLike(entity) && !(name.templateArguments && isInstance(entity)),
  );
  if (!meanings.length) return undefined;
  // C++ would deduce the arguments of a struct's template from its constructor's.
  const deduced = scope.rules.likeC && !name.templateArguments;
  if (deduced && meanings.some(({ entity }) => entity.kind === 'template' && entity.alone))
    return UNKNOWN_TYPE;
  const args = templateArguments(scope, name);
  const types = meanings.map(({ entity }) =>
    entity.kind === 'template' ? entity.instance(args) : (entity as TypeEntity),
  );
  // `typedef struct S S;` names the struct again, and is of unknown type only while it is being resolved.
  const settled = types.filter((each) => each !== PENDING_TYPE);
  return settled.length && settled.every(({ type }) => sameType(type, settled[0].type))
    ? settled[0]
    : UNKNOWN_TYPE;
}

/** What an alias means to its own definition. */
export const PENDING_TYPE: TypeEntity = { kind: 'type', type: UNKNOWN };

/** A template's value parameter. Without a value it is unknown, but fixed. */
export function valueArgument(
  name: string,
  type: Type,
  known: Scalar | undefined,
  site: Site,
): VariableEntity {
  const value = known !== undefined && isScalar(type) ? supplied(known, type, site) : undefined;
  const variable: Variable = {
    name,
    type,
    site,
    storage: value ? 'constant' : 'uniform',
    fixed: true,
    initial: () => value,
  };
  return { kind: 'variable', variable, known };
}

export function templateArgument(scope: Scope, node: TypeNode | ExpressionNode): TemplateArgument {
  const name = node.kind === 'namedType' ? node.name : node.kind === 'name' ? node : undefined;
  const isValue = name
    ? /^(?:true|false)$|^is_\w+_v$/.test(name.name) ||
      (name.name === 'value' && name.qualifiers.length > 0) ||
      lookUp(scope, name).some(({ entity }) => entity.kind === 'variable')
    : !isTypeNode(node);
  if (!isValue)
    return scope.typeEntity(
      isTypeNode(node) ? node : { kind: 'namedType', name: name!, constant: false, site: node.site },
    );
  const written = scope.expression(name ?? (node as ExpressionNode));
  const value = isScalar(written.type) && written.type.abstract ? convert(scope, written, I32) : written;
  return valueArgument('', value.type, scope.lowering.host.fold(value), node.site);
}

export function templateArguments(scope: Scope, name: Name): TemplateArgument[] {
  return name.templateArguments?.map((node) => templateArgument(scope, node)) ?? [];
}
