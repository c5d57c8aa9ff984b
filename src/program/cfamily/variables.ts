import type { Declarator, TypeNode } from '../../syntax/cfamily/tree';
import { implicitAt } from '../../syntax/source';
import type { Expression, Statement, Variable } from '../operations';
import { partCount, sameType, UNKNOWN, type Type } from '../types';
import { useVariables } from './alternatives';
import { address, load, opaque, placeOf, pointeeAt, unknownValue, zero } from './build';
import { concrete, convert, decayed, follow, memberPath } from './conversions';
import { withWrittenType } from './enumTypes';
import { defaultValue } from './initialisers';
import { bitFieldWidth } from './inspect';
import { addressOf, lvalueOf } from './places';
import { declaredPrecision } from './precision';
import type { Scope, VariableEntity } from './scope';
import { isContainer, isWritableHandle, pointerTo } from './shapes';
import { coreType, isInferred, isNamed, saysConstant } from './typeNodes';
import { methodsOf } from './userCalls';

export const SHARED =
  /^(?:volatile|groupshared|shared|workgroup|threadgroup|read_write|out|varying|__shared__|\w+(?:EXT|NV))$/;
export function isFixed(node: Declarator): boolean {
  let { type } = node;
  while (type?.kind === 'arrayType') type = type.element;
  return node.specifiers.includes('constexpr') || (type?.kind !== 'pointerType' && saysConstant(node));
}

export function initialValue(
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
  return node.type?.kind === 'referenceType' ? value : scope.copy(decayed(scope, concrete(scope, value)));
}

/** Whether its type is known only once its value is. */
export function awaitsValue(node: Declarator, type: Type | undefined): boolean {
  const unsized =
    type?.kind === 'array' && type.length === undefined && (!isContainer(type) || isFixed(node));
  return !type || (unsized && node.value !== undefined);
}

export function declaredType(scope: Scope, node: Declarator): Type | undefined {
  const deduced =
    node.type?.kind === 'namedType' && !node.type.name.templateArguments && isNamed(node.type, /^array$/);
  return isInferred(node.type) || deduced ? undefined : scope.type(node.type!);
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
    withWrittenType(variable, coreType(scope, node.type, given));
    if (isFixed(node)) scope.lowering.readOnly.add(variable);
    return { op: 'declare', variable, value };
  }
  const converted =
    given && declared && !awaitsValue(node, declared) ? convert(scope, given, declared) : given;
  const value = converted && scope.copy(converted);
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
  const precision = declaredPrecision(scope, node, node.type);
  const variable = addLocal(scope, {
    kind: 'variable',
    variable: { name, site, type, storage, fixed, precision, initial: sure ? () => value : undefined },
  });
  withWrittenType(variable, coreType(scope, node.type, given));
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

/** As `bindLocal`, for a declaration that may name the parts of its value. */
export function bindNames(
  scope: Scope,
  node: Declarator,
  given: Expression | undefined,
  declared: Type | undefined,
): Statement[] {
  const made = bindLocal(scope, node, given, declared);
  if (!node.parts) return [made];
  const whole = placeOf(useVariables(scope, scope.own('').slice(-1), '', implicitAt(node.site)));
  const { type } = whole;
  // A struct with a `get` method says for itself what its parts are.
  const fits = partCount(type) === node.parts.length && !methodsOf(scope, type, 'get').length;
  const parts = node.parts.map((name, at) => {
    const { site } = name;
    const path = node.type?.kind === 'inlineType' ? memberPath(type, name.name) : fits ? [at] : undefined;
    const part = path && follow(whole, path);
    const writable = !isFixed(node) && (part === undefined || bitFieldWidth(part) === undefined);
    const value =
      part && (writable || isFixed(node))
        ? load('reference' in part.type ? pointeeAt(load(part), part.site) : part)
        : opaque(
            `the part that ${name.name} names is not known`,
            isFixed(node) ? 'operands' : 'anything',
            [isFixed(node) ? load(whole) : address(whole)],
            UNKNOWN,
            implicitAt(site),
          );
    const auto: TypeNode = {
      kind: 'namedType',
      name: { ...name, name: 'auto' },
      constant: isFixed(node),
      site,
    };
    const aliases = !part || bitFieldWidth(part) === undefined;
    return bindLocal(
      scope,
      {
        kind: 'variable',
        site,
        name,
        type: aliases ? { kind: 'referenceType', target: auto, site } : auto,
        specifiers: [],
        attributes: [],
      },
      value,
      undefined,
    );
  });
  return [made, ...parts];
}

export function declareLocal(scope: Scope, node: Declarator): Statement[] {
  const declared = declaredType(scope, node);
  const aliases = node.type?.kind === 'referenceType' && node.value && node.value.kind !== 'list';
  const value = initialValue(scope, node, aliases ? undefined : declared, scope.rules.zeroes === 'all');
  return bindNames(scope, node, value, declared);
}
