import type { Declarator, StructNode } from '../../syntax/cfamily/tree';
import type { Expression, Storage, Variable } from '../operations';
import { sameType, UNKNOWN, type Type } from '../types';
import { address } from './build';
import { convert } from './conversions';
import { withWrittenType } from './enumTypes';
import { lvalueOf } from './places';
import { declaredPrecision } from './precision';
import { Frame, lazy, type Scope, type VariableEntity } from './scope';
import { isContainer, isWritableHandle, pointerTo } from './shapes';
import { bindInOrder, forUse, instances, instanceScope } from './templates';
import { coreOf, coreType } from './typeNodes';
import { awaitsValue, declaredType, initialValue, isFixed, SHARED } from './variables';

const UNIFORM =
  /^(?:uniform|cbuffer|tbuffer|in|attribute|override|storage|push_constant|readonly|__constant__)$/;
const SPECIALISED = /(?:constant_id|function_constant|SpecializationConstant)$/;

function globalStorage(scope: Scope, node: Declarator, type: Type): Storage {
  const core = node.type && coreOf(node.type);
  const block: StructNode | undefined =
    core?.kind === 'inlineType' && core.declaration.kind === 'struct'
      ? core.declaration
      : scope.lowering.structs.get(scope.struct!)?.node;
  const words = [...node.specifiers, ...(block?.keyword === 'block' ? block.specifiers : [])];
  const says = (word: string): boolean => words.includes(word);
  if (
    isWritableHandle(type) ||
    words.some((word) => SHARED.test(word)) ||
    (says('buffer') && !says('readonly'))
  )
    return 'shared';
  if (node.attributes.some(({ name }) => SPECIALISED.test(name)) || words.some((word) => UNIFORM.test(word)))
    return 'uniform';
  if (block?.keyword === 'block' || (isContainer(type) && type.container === 'texture')) return 'uniform';
  if (isFixed(node)) return node.value ? 'constant' : 'uniform';
  if (says('extern') || (scope.struct && scope.rules.likeC))
    return scope.rules.likeHlsl ? 'uniform' : 'shared';
  return says('static') || says('private') || scope.anonymous ? 'private' : scope.rules.globals;
}

function plainGlobal(outer: Scope, node: Declarator): VariableEntity {
  const scope = outer.child({ frame: new Frame() });
  const declared = lazy(
    () => declaredType(scope, node),
    () => UNKNOWN,
  );
  const storage = lazy(
    () => globalStorage(outer, node, declared() ?? UNKNOWN),
    (): Storage => 'shared',
  );
  const initial = lazy(
    () => {
      const fresh = storage() === 'private';
      if (!node.value && !fresh) return undefined;
      return scope.lowering.deeper(() =>
        initialValue(scope, node, declared(), scope.rules.zeroes !== 'none'),
      );
    },
    () => undefined,
  );
  const type = lazy(
    () => (awaitsValue(node, declared()) ? initial()?.type : undefined) ?? declared() ?? UNKNOWN,
    () => UNKNOWN,
  );
  const variable: Variable = {
    name: node.name?.name ?? '',
    site: node.name?.site ?? node.site,
    get type() {
      return type();
    },
    get storage() {
      return storage();
    },
    fixed: isFixed(node),
    precision: declaredPrecision(scope, node, node.type),
    initial,
  };
  withWrittenType(variable, coreType(scope, node.type));
  return { kind: 'variable', variable, valueless: !node.value };
}

/** A pointer to what the reference names. One that names a temporary is that value. */
function referenceGlobal(outer: Scope, node: Declarator): VariableEntity {
  const scope = outer.child({ frame: new Frame() });
  const plain = plainGlobal(outer, node);
  const { name, site } = plain.variable;
  const aliasing = (value: Expression | undefined, type: Type): Variable => {
    const pointer = pointerTo(type);
    const initial = value && convert(scope, value, pointer);
    const variable: Variable = {
      name,
      site,
      type: pointer,
      storage: value ? 'constant' : 'uniform',
      fixed: true,
      initial: () => initial,
    };
    if (isFixed(node)) scope.lowering.readOnly.add(variable);
    return withWrittenType(variable, coreType(scope, node.type));
  };
  const settle = (): Variable => {
    const declared = declaredType(scope, node);
    if (!node.value) return aliasing(undefined, declared ?? UNKNOWN);
    const given =
      node.value.kind === 'list' && !node.value.type && node.value.items.length === 1
        ? node.value.items[0].value
        : node.value;
    const place = lvalueOf(scope.expression(given));
    const converts =
      place && declared && isFixed(node) && !sameType(declared, place.type) && declared.kind !== 'struct';
    return place && !converts ? aliasing(address(place), declared ?? place.type) : plain.variable;
  };
  const variable = lazy(settle, () => plain.variable);
  return {
    ...plain,
    get variable() {
      return variable();
    },
    get reference() {
      return variable() !== plain.variable;
    },
  };
}

export function declareGlobal(outer: Scope, node: Declarator): VariableEntity {
  if (node.type?.kind === 'referenceType') return referenceGlobal(outer, node);
  const { template, name, site } = node;
  if (!template?.length || !name || name.qualifiers.length) return plainGlobal(outer, node);
  const instance = instances((bindings) => plainGlobal(instanceScope(outer, template, bindings, site), node));
  const isSpecialised = (): boolean =>
    outer.lowering.host
      .declaring(name.name)
      .some((top) => top.node.kind === 'variable' && top.node.name?.templateArguments);
  return {
    ...instance(),
    instance: (args) => (isSpecialised() ? undefined : instance(forUse(bindInOrder(template, args)))),
  };
}
