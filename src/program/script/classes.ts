import type { Node } from '../../syntax/script/node';
import { implicitAt, type Site } from '../../syntax/source';
import type { Body, Expression, Routine, Statement } from '../operations';
import {
  declare,
  dynamic,
  integer,
  load,
  local,
  once,
  opaque,
  sequence,
  string,
  STRINGS,
  undefinedAt,
} from './build';
import { declareLocal } from './declarations';
import { closureOf, thisParameter } from './functions';
import { constructorOf, isMethod, isStatic, lowerMemberKey, memberRoutine, setFields } from './members';
import type { Binding, ClassShape, Scope } from './scope';

export function parentOf(node: Node): Node | undefined {
  return node.after('extends');
}

/** Wraps a method's closure as the accessor that it is, if it is one. */
export function asAccessor(member: Node, closure: Expression): Expression {
  const name = member.child('get') ? 'getter' : member.child('set') && 'setter';
  return name ? dynamic(name, implicitAt(closure.site), [closure], 'part') : closure;
}

/** The constructor of a class that has none: it passes its arguments on, and sets the fields. */
function suppliedConstructor(owner: ClassShape, site: Site): Routine {
  const body = (): Body => {
    const parameters = [thisParameter(site), { variable: local('', site), rest: true }];
    const [self, rest] = parameters.map(({ variable }) => load(variable, site));
    const spread = dynamic('spread', site, [rest], 'part');
    const parent = owner.parent
      ? [dynamic('super', site, [owner.scope.lower(owner.parent), self, spread], 'anything')]
      : [];
    const end: Statement = { op: 'return', value: undefinedAt(site), site };
    return { parameters, statements: [...parent, ...setFields(owner, self, false), end], nested: [] };
  };
  return { kind: 'function', name: owner.name, site, body: once(body) };
}

/** A class with its methods. Its static fields are not set. */
export function classValue(owner: ClassShape, written: Site, name: 'class' | 'localClass'): Expression {
  const { scope } = owner;
  const site = implicitAt(written);
  const constructor = constructorOf(owner);
  const methods = (statics: boolean): Expression => {
    const members = owner
      .members()
      .filter((each) => isMethod(each) && each !== constructor && isStatic(each) === statics);
    const operands = members.flatMap((member) => [
      lowerMemberKey(member, scope),
      asAccessor(member, closureOf(memberRoutine(owner, member), member)),
    ]);
    return dynamic('object', site, operands, 'anything');
  };
  const construct = closureOf(
    constructor ? memberRoutine(owner, constructor) : suppliedConstructor(owner, site),
  );
  const parent = owner.parent ? scope.lower(owner.parent) : undefinedAt(site);
  return dynamic(name, site, [parent, construct, methods(false), methods(true)], 'anything', owner.name);
}

/** A class that is not a module's own declaration. */
export function lowerClass(node: Node, outer: Scope): Expression {
  const scope = outer.inner();
  const site = implicitAt(scope.site(node));
  const name = node.child('VariableDefinition');
  const members = node.child('ClassBody')?.parts ?? [];
  const owner: ClassShape = {
    name: name?.text ?? '',
    span: node,
    parent: parentOf(node),
    scope,
    members: () => members,
    bindings: new Map(),
  };
  const variable = name
    ? declareLocal(name, scope, node, { initial: () => value, constant: true }).variable
    : local('', site);
  for (const member of members) scope.frame.nested.add(memberRoutine(owner, member));
  const self = load(variable, site);
  const value: Expression = sequence(
    [declare(variable, classValue(owner, site, 'localClass')), ...setFields(owner, self, true)],
    self,
    site,
  );
  return value;
}

export interface Enumeration {
  readonly constants: ReadonlyMap<string, Binding>;
  /** Declares the constants, and gives the object that has them. */
  readonly value: () => Expression;
}

export function enumerationOf(node: Node, outer: Scope, storage: 'local' | 'private'): Enumeration {
  const scope = outer.inner();
  const constants = scope.bindings;
  let previous: Binding | undefined;
  for (const [name, , value] of node.child('EnumBody')?.items ?? []) {
    if (!name) continue;
    const site = scope.site(name);
    const before = previous;
    const initial = once((): Expression => {
      if (value) return scope.lower(value);
      return before
        ? dynamic('++', implicitAt(site), [load(before.variable, implicitAt(site))])
        : integer(0, site);
    });
    previous = { variable: { ...local(name.text, site), storage, initial } };
    constants.set(name.text, previous);
  }
  const value = (): Expression => {
    const site = implicitAt(scope.site(node));
    const variables = [...constants.values()].map(({ variable }) => variable);
    const operands = variables.flatMap((variable) => [string(variable.name, site), load(variable, site)]);
    const steps = variables.map((variable) => declare(variable, variable.initial!()!));
    // The object also has a name for each value.
    const names = [undefinedAt(site), dynamic('spread', site, [opaque(STRINGS, site, [], 'pure')])];
    return sequence(steps, dynamic('object', site, [...names, ...operands]), site);
  };
  return { constants, value: once(value) };
}
