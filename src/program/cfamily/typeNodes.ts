import type {
  AliasNode,
  Declarator,
  Expression,
  FunctionNode,
  Name,
  TypeNode,
} from '../../syntax/cfamily/tree';
import { namedType } from '../../syntax/typeNames';
import type { Expression as Value } from '../operations';
import { enumOf } from './enumTypes';
import { libraryType } from './libraryTypes';
import { isLibraryName, PENDING_TYPE, typeNamed, UNKNOWN_TYPE } from './lookup';
import { lvalueOf } from './places';
import { lazy, type Entity, type Scope, type TypeEntity } from './scope';
import { pointerTo } from './shapes';
import { bindInOrder, forUse, instances, instanceScope } from './templates';
import { transformedType } from './traits';

/** The code's own type of this name, or else the library's. */
export function findType(scope: Scope, name: Name): TypeEntity | undefined {
  const declared = typeNamed(scope, name);
  if (declared) return declared;
  const type = isLibraryName(name) ? libraryType(scope, name) : undefined;
  return type ? { kind: 'type', type } : transformedType(scope, name);
}

/** `decltype`. It is unknown where it gives a reference. */
function typeOf(scope: Scope, operand: Expression): TypeEntity {
  const value = scope.expression(operand);
  const place = lvalueOf(value);
  const named = (operand.kind === 'name' || operand.kind === 'member') && !operand.site.brackets;
  if (place && (!named || place.at === 'pointee')) return UNKNOWN_TYPE;
  return entityOf(value);
}

/** A value's type, which may be an enum. */
export function entityOf(value: Value): TypeEntity {
  return (value.type.kind === 'int' && enumOf(value)) || { kind: 'type', type: value.type };
}

/** The type at the heart of a declaration's, or of its value's where that is inferred. Absent if it can be no enum. */
export function coreType(
  scope: Scope,
  node: TypeNode | undefined,
  value?: Value,
): (() => TypeEntity | undefined) | undefined {
  if (!scope.rules.likeC && !scope.rules.likeHlsl) return undefined;
  if (isInferred(node)) {
    const inferred = value && enumOf(value);
    return inferred && (() => inferred);
  }
  const core = coreOf(node!);
  if (core.kind === 'namedType' && namedType(core.name.name)) return undefined;
  return lazy(
    () => scope.typeEntity(core),
    () => undefined,
  );
}

/** A reference is given as the type that it refers to. */
export function lowerType(scope: Scope, node: TypeNode): TypeEntity {
  switch (node.kind) {
    case 'namedType':
      return findType(scope, node.name) ?? UNKNOWN_TYPE;
    case 'referenceType':
      return scope.typeEntity(node.target);
    case 'pointerType':
      return { kind: 'type', type: pointerTo(scope.type(node.target)) };
    case 'arrayType': {
      const length = node.length && scope.count(node.length);
      return {
        kind: 'type',
        type: {
          kind: 'array',
          element: scope.type(node.element),
          length: length && length > 0 ? length : undefined,
        },
      };
    }
    case 'inlineType': {
      const entity = scope.entity(node.declaration);
      return entity.kind === 'type' ? entity : UNKNOWN_TYPE;
    }
    case 'computedType':
      return typeOf(scope, node.operand);
    case 'unknownType':
      return UNKNOWN_TYPE;
  }
}

export function declareAlias(outer: Scope, node: AliasNode): Entity {
  const instance = instances((bindings) => {
    const scope = node.template ? instanceScope(outer, node.template, bindings, node.site) : outer;
    const resolve = (): TypeEntity => {
      const target = scope.typeEntity(node.type);
      // A library's `float3`, written in a way that we can't follow, is still a `float3`.
      const standard = target.type.kind === 'unknown' ? libraryType(scope, node.name) : undefined;
      return standard?.kind === 'vector' ? { kind: 'type', type: standard } : target;
    };
    return lazy(resolve, () => PENDING_TYPE);
  });
  return {
    kind: 'template',
    instance: (args) => instance(forUse(bindInOrder(node.template ?? [], args)))(),
    alias: { node, scope: outer },
  };
}

/** The name at the heart of a type, through its pointers and arrays. */
export function coreOf(node: TypeNode): Exclude<TypeNode, { target: TypeNode } | { element: TypeNode }> {
  while ('target' in node || 'element' in node) node = 'target' in node ? node.target : node.element;
  return node;
}

export function isNamed(node: TypeNode | undefined, pattern: RegExp): boolean {
  const core = node && coreOf(node);
  return core?.kind === 'namedType' && pattern.test(core.name.name);
}

/** Whether the type is left to be inferred, in whole or behind a `*` or `&`. */
export function isInferred(node: TypeNode | undefined): boolean {
  return !node || isNamed(node, /^auto$/);
}

/** `f(void)` has none. */
export function parametersOf(node: FunctionNode): readonly Declarator[] {
  return node.parameters.filter(
    ({ name, type }) => name || type?.kind !== 'namedType' || type.name.name !== 'void',
  );
}

/** Whether the declaration says `const` of the value at the heart of its type. */
export function saysConstant({ specifiers, type }: Declarator): boolean {
  const core = type && coreOf(type);
  return (
    specifiers.some((each) => /^(?:const|constant|constexpr|let)$/.test(each)) ||
    (core?.kind === 'namedType' && core.constant)
  );
}
