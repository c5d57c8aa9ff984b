import { implicitAt, type Site } from '../../syntax/source';
import type { Expression } from '../operations';
import type { StructType, Type } from '../types';
import { opaque } from './build';
import { withoutMacros } from './inspect';
import { lvalueOf } from './places';
import type { FunctionEntity, Meaning, Scope } from './scope';
import { callOverloaded, methodsOf, unknownCall } from './userCalls';

// Copying and discarding a struct, which in C++ may run the code's own constructor, `operator=` or destructor.

type Way = 'construct' | 'assign' | 'destroy';

/** The types that are known to have no way of their own. */
const PLAIN = { construct: new WeakSet<Type>(), assign: new WeakSet<Type>(), destroy: new WeakSet<Type>() };

/** The struct's own functions that copy or move one of its kind. */
function copiers(scope: Scope, type: Type, way: Way): Meaning<FunctionEntity>[] {
  const all =
    way === 'construct'
      ? (scope.lowering.structs.get(type)?.constructors() ?? [])
      : methodsOf(scope, type, 'operator=');
  return all.filter(({ entity }) => {
    const { specifiers, template } = entity.node;
    if (entity.scope.struct !== type || (template?.length && !entity.node.name?.qualifiers.length))
      return false;
    const [first, ...rest] = entity.instance().formals;
    return (
      first?.type === type &&
      rest.every(({ node }) => node.value) &&
      !specifiers.some((each) => each === 'default' || each === 'delete')
    );
  });
}

function runsCode(scope: Scope, type: StructType, way: Way): boolean {
  if (way === 'destroy') {
    const destructors = methodsOf(scope, type, `~${type.name}`).map(({ entity }) => entity.node);
    return (
      destructors.length > 0 &&
      !destructors.some(({ specifiers, body }) => specifiers.includes('default') || body?.().length === 0)
    );
  }
  // A mutable lambda's captures are not in its value, so a plain copy would share them.
  return (
    copiers(scope, type, way).length > 0 ||
    scope.lowering.lambdas.get(type)?.node.specifiers.includes('mutable') === true
  );
}

/** Whether the type, or a part of it, has code of its own for this. */
export function hasOwnWay(scope: Scope, type: Type, way: Way): boolean {
  if (!scope.rules.likeC) return false;
  const known = PLAIN[way];
  const types = new Set(known.has(type) ? [] : [type]);
  for (const each of types) {
    if (each.kind === 'array') types.add(each.element);
    if (each.kind !== 'struct') continue;
    if (runsCode(scope, each, way)) return true;
    for (const member of each.members) types.add(member.type);
  }
  // A struct whose members are still being worked out shows none of them.
  if (!scope.lowering.open.size) known.add(type);
  return false;
}

/** A value that is made on the spot is never copied. */
function isFresh(given: Expression): boolean {
  const value = withoutMacros(given);
  if (value.op === 'choose') return isFresh(value.whenTrue) && isFresh(value.whenFalse);
  return value.op !== 'load' && value.op !== 'store' && !lvalueOf(value);
}

/** A new object from a value of its type. With `mayElide`, compilers differ on whether the constructor runs. */
export function copied(scope: Scope, value: Expression, mayElide: boolean = false): Expression {
  const { type } = value;
  if (type.kind !== 'struct' && type.kind !== 'array') return value;
  if (isFresh(value) || !hasOwnWay(scope, type, 'construct')) return value;
  const name = type.kind === 'struct' ? type.name : 'an element';
  const call = { scope, name, args: [value], site: implicitAt(value.site) };
  const own = copiers(scope, type, 'construct');
  const made = !mayElide && isOne(own) ? callOverloaded(call, own) : undefined;
  return made ?? unknownCall(call, `it is not known which constructors this copy of ${name} runs`, type);
}

/** A copy and a move are not told apart. A declaration and its definition are one function. */
function isOne(functions: readonly Meaning<FunctionEntity>[]): boolean {
  return functions.filter(({ entity }) => !entity.node.name?.qualifiers.length).length === 1;
}

/** `target = value`, for two values of one type that has its own way to do it. */
export function assignedByCopier(
  scope: Scope,
  target: Expression,
  value: Expression,
  site: Site,
): Expression {
  const own = copiers(scope, target.type, 'assign');
  const call = { scope, name: 'operator=', args: [value], object: target, site };
  const made = isOne(own) ? callOverloaded(call, own) : undefined;
  return made ?? unknownCall(call, 'it is not known which operator= this assignment runs', target.type);
}

/** Destructors are not run, so a temporary that has one is unknown, with all that it points to. */
export function temporaryObject(scope: Scope, value: Expression): Expression {
  const { type, site } = value;
  return type.kind === 'struct' &&
    value.op !== 'opaque' &&
    isFresh(value) &&
    hasOwnWay(scope, type, 'destroy')
    ? opaque('destructors are not run', 'anything', [value], type, implicitAt(site))
    : value;
}
