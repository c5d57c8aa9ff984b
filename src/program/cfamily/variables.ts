import type { Declarator, StructNode } from '../../syntax/cfamily/tree';
import type { Expression, Statement, Storage, Variable } from '../operations';
import { sameType, UNKNOWN, type Type } from '../types';
import { unknownValue, zero } from './build';
import { concrete, convert, decayed } from './conversions';
import { defaultValue } from './initialisers';
import { addressOf, lvalueOf } from './places';
import { Frame, lazy, type Scope, type VariableEntity } from './scope';
import { isContainer, isWritableHandle, pointerTo } from './shapes';
import { coreOf, isInferred, isNamed, saysConstant } from './typeNodes';

const SHARED =
  /^(?:volatile|groupshared|shared|workgroup|threadgroup|read_write|out|varying|__shared__|\w+(?:EXT|NV))$/;
const UNIFORM =
  /^(?:uniform|cbuffer|tbuffer|in|attribute|override|storage|push_constant|readonly|__constant__)$/;
const SPECIALISED = /(?:constant_id|function_constant|SpecializationConstant)$/;

export function isFixed(node: Declarator): boolean {
  let { type } = node;
  while (type?.kind === 'arrayType') type = type.element;
  return node.specifiers.includes('constexpr') || (type?.kind !== 'pointerType' && saysConstant(node));
}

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

function initialValue(
  scope: Scope,
  node: Declarator,
  type: Type | undefined,
  zeroed: boolean,
): Expression | undefined {
  if (!node.value)
    return type && (defaultValue(scope, type, node.site) ?? (zeroed ? zero(type, node.site) : undefined));
  if (type) return scope.initialise(node.value, type);
  const value = scope.expression(node.value);
  // WGSL's constants stay abstract.
  if (scope.rules.checksConstants && node.specifiers.includes('const')) return value;
  return node.type?.kind === 'referenceType' ? value : decayed(scope, concrete(scope, value));
}

/** Whether its type is known only once its value is. */
function awaitsValue(node: Declarator, type: Type | undefined): boolean {
  const unsized =
    type?.kind === 'array' && type.length === undefined && (!isContainer(type) || isFixed(node));
  return !type || (unsized && node.value !== undefined);
}

function declaredType(scope: Scope, node: Declarator): Type | undefined {
  const deduced =
    node.type?.kind === 'namedType' && !node.type.name.templateArguments && isNamed(node.type, /^array$/);
  return isInferred(node.type) || deduced ? undefined : scope.type(node.type!);
}

export function declareGlobal(outer: Scope, node: Declarator): VariableEntity {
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
      return node.type?.kind === 'referenceType' && !isFixed(node) ? 'shared' : storage();
    },
    fixed: isFixed(node),
    initial,
  };
  return { kind: 'variable', variable, valueless: !node.value };
}

/** Names a local. Where `#if` branches declare it alike, they share one variable. */
export function addLocal(scope: Scope, entity: VariableEntity): Variable {
  const { variable, reference } = entity;
  const { conditions, names } = scope;
  const earlier = conditions.length ? (names?.get(variable.name) ?? []) : [];
  const twin = earlier.find(
    ({ entity: other }) =>
      other.kind === 'variable' &&
      other.reference === reference &&
      other.variable.storage === 'local' &&
      variable.storage === 'local' &&
      other.variable.fixed === variable.fixed &&
      !other.variable.initial &&
      sameType(other.variable.type, variable.type),
  )?.entity as VariableEntity | undefined;
  if (!twin && variable.storage === 'local') scope.variables?.push(variable);
  names?.set(variable.name, [...earlier, { entity: twin ?? entity, conditions }]);
  return (twin ?? entity).variable;
}

/** A reference to a value that is stored nowhere is that value. */
export function bindLocal(
  scope: Scope,
  node: Declarator,
  given: Expression | undefined,
  declared: Type | undefined,
): Statement {
  const name = node.name?.name ?? '';
  const site = node.name?.site ?? node.site;
  const aliases =
    node.type?.kind === 'referenceType' ||
    (declared ? isWritableHandle(declared) : given && isWritableHandle(given.type));
  const place = aliases && given ? lvalueOf(given) : undefined;
  if (place && (!declared || !isFixed(node) || sameType(declared, place.type) || place.type === UNKNOWN)) {
    const type = pointerTo(declared && !awaitsValue(node, declared) ? declared : place.type);
    const value = convert(scope, addressOf(given!), type);
    const variable = addLocal(scope, {
      kind: 'variable',
      variable: { name, site, type, storage: 'local', fixed: true },
      reference: true,
    });
    if (isFixed(node)) scope.lowering.readOnly.add(variable);
    return { op: 'declare', variable, value };
  }
  const value = given && declared && !awaitsValue(node, declared) ? convert(scope, given, declared) : given;
  const type = (awaitsValue(node, declared) ? value?.type : declared) ?? declared ?? UNKNOWN;
  const fixed = isFixed(node);
  const kept = node.specifiers.some(
    (each) => each === 'static' || each === 'thread_local' || SHARED.test(each),
  );
  // Under an `#if`, another branch may give the same variable another value.
  const sure = fixed && value !== undefined && !scope.configured;
  const constant =
    sure && (kept || node.specifiers.includes(scope.rules.checksConstants ? 'const' : 'constexpr'));
  const storage = constant ? 'constant' : kept && !fixed ? 'shared' : 'local';
  const variable = addLocal(scope, {
    kind: 'variable',
    variable: { name, site, type, storage, fixed, initial: sure ? () => value : undefined },
  });
  if (type.kind === 'pointer' && node.type?.kind === 'pointerType' && saysConstant(node))
    scope.lowering.readOnly.add(variable);
  if (storage === 'shared') return value ?? zero(type, site);
  const hidden = !value && (type.kind === 'unknown' || (isContainer(type) && type.length === undefined));
  return {
    op: 'declare',
    variable,
    value: hidden ? unknownValue(`the type of ${name} is not known`, [], type, site) : value,
  };
}

export function declareLocal(scope: Scope, node: Declarator): Statement {
  const declared = declaredType(scope, node);
  const aliases = node.type?.kind === 'referenceType' && node.value && node.value.kind !== 'list';
  const value = initialValue(scope, node, aliases ? undefined : declared, scope.rules.zeroes === 'all');
  return bindLocal(scope, node, value, declared);
}
