import { bare, type Node } from '../../syntax/script/node';
import { covers, implicitAt, type Site } from '../../syntax/source';
import type { Body, Expression, Routine, Statement } from '../operations';
import { UNKNOWN } from '../types';
import {
  choose,
  declare,
  dynamic,
  load,
  local,
  once,
  opaque,
  question,
  string,
  SYNTAX_ERROR,
  undefinedAt,
} from './build';
import { VIEW_NAME } from './dynamics';
import { annotationOf, functionIn, keyOf, memberName } from './forms';
import { closureOf, lowerFunction, routineOf, thisParameter } from './functions';
import { annotated, loadBinding, lowerThis } from './references';
import type { Binding, ClassShape, Scope } from './scope';

// The members of a class, and what a method knows of them when its object is unknown.

export function isStatic(member: Node): boolean {
  return member.child('static') !== undefined;
}

export function isMethod(member: Node): boolean {
  return member.kind === 'MethodDeclaration' && member.child('Block') !== undefined;
}

const membersByName = new WeakMap<ClassShape, Map<string, readonly Node[]>>();

function membersNamed(owner: ClassShape, name: string, statics: boolean): Node[] {
  if (!membersByName.has(owner)) membersByName.set(owner, new Map());
  const known = membersByName.get(owner)!;
  if (!known.has(name))
    known.set(
      name,
      owner.members(name).filter((member) => keyOf(member).name === name),
    );
  return known.get(name)!.filter((member) => isStatic(member) === statics);
}

export function constructorOf(owner: ClassShape): Node | undefined {
  return membersNamed(owner, 'constructor', false).find(isMethod);
}

export function lowerMemberKey(member: Node, scope: Scope): Expression {
  const { key, name } = keyOf(member);
  const site = implicitAt(scope.site(key ?? member));
  return name !== undefined ? string(name, site) : key ? scope.lower(key) : opaque(SYNTAX_ERROR, site, []);
}

/** Sets the fields of an object, or the static fields of a class, and runs static blocks in their turn. */
export function setFields(owner: ClassShape, self: Expression, statics: boolean): Statement[] {
  return owner.members().flatMap((member) => {
    if (!/^(?:PropertyDeclaration|StaticBlock)$/.test(member.kind) || isStatic(member) !== statics) return [];
    if (member.child('declare') || member.child('abstract')) return [];
    const site = implicitAt(owner.scope.site(member));
    const hasCode = member.kind === 'StaticBlock' || member.child('Equals');
    // TypeScript may or may not define a field that has only a type, so it must not undo a parent's value.
    if (!hasCode && member.child('TypeAnnotation')) return [];
    const value = hasCode
      ? dynamic('call', site, [closureOf(memberRoutine(owner, member)), self], 'anything')
      : undefinedAt(site);
    return member.kind === 'StaticBlock'
      ? value
      : dynamic('set', site, [self, lowerMemberKey(member, owner.scope), value], 'target');
  });
}

function lowerFieldValue(member: Node, scope: Scope): Expression {
  const value = member.after('Equals');
  if (!value) return undefinedAt(scope.site(member));
  const named = functionIn(value);
  return scope.initialiser(value, () =>
    named ? lowerFunction(named, scope, keyOf(member).key) : scope.lower(value),
  );
}

/** A field's initialiser or a static block, which is run with the object or the class as `this`. */
function fieldBody(owner: ClassShape, member: Node): Body {
  const site = owner.scope.site(member);
  const parameter = thisParameter(site);
  const scope = owner.scope.routine({ variable: parameter.variable, owner, isStatic: isStatic(member) });
  let statements: Statement[];
  if (member.kind === 'PropertyDeclaration') {
    const { key, name } = keyOf(member);
    const field = local(name ?? '', scope.site(key ?? member));
    const value = lowerFieldValue(member, scope);
    const variable =
      (isStatic(member) && name && owner.scope.find(owner.name).statics?.(name)?.variable) || field;
    statements = [
      declare(variable, value),
      { op: 'return', value: load(variable, implicitAt(site)), site: implicitAt(site) },
    ];
  } else statements = scope.script.statement(member.child('Block') ?? member, scope);
  return { parameters: [parameter], statements, nested: [...scope.frame.nested] };
}

export function memberRoutine(owner: ClassShape, member: Node): Routine {
  const { scope } = owner;
  if (isMethod(member)) {
    const constructs = keyOf(member).name === 'constructor';
    const fields = constructs ? (self: Expression): Statement[] => setFields(owner, self, false) : undefined;
    return routineOf(member, scope, undefined, { owner, isStatic: isStatic(member), setFields: fields });
  }
  const { routines } = scope.script;
  if (!routines.has(member))
    routines.set(member, {
      kind: 'topLevel',
      name: '',
      site: scope.site(member),
      body: once(() => fieldBody(owner, member)),
    });
  return routines.get(member)!;
}

/** A variable that stands for a member. Its value is lowered with the routine that gives it. */
function memberBinding(
  owner: ClassShape,
  key: Node,
  fixed: boolean,
  initial: () => Expression | undefined,
): Binding {
  const site = owner.scope.site(key);
  return { variable: { name: key.text, type: UNKNOWN, site, storage: 'private', fixed, initial } };
}

function valueIn(owner: ClassShape, member: Node, value: Node | undefined): Expression | undefined {
  memberRoutine(owner, member).body();
  return value && owner.scope.script.initialisers.get(value);
}

function remembered(owner: ClassShape, key: string, find: () => Binding | undefined): Binding | undefined {
  if (!owner.bindings.has(key)) owner.bindings.set(key, find());
  return owner.bindings.get(key);
}

/** A static field of a module-level class. */
export function staticField(owner: ClassShape, name: string): Binding | undefined {
  return remembered(owner, `static ${name}`, () => {
    const field = membersNamed(owner, name, true).find(({ kind }) => kind === 'PropertyDeclaration');
    if (!field) return undefined;
    const { scope } = owner;
    const fixed =
      field.child('readonly') !== undefined ||
      !(scope.script.writes(`.${name}`).length || scope.isWrittenElsewhere(name));
    return memberBinding(owner, keyOf(field).key!, fixed, () => valueIn(owner, field, field.after('Equals')));
  });
}

export function makesView(value: Node): boolean {
  const node = bare(value);
  return node.kind === 'NewExpression' && VIEW_NAME.test(bare(node.expressions[0] ?? node).text);
}

/** The assignment `this.name = …` at this offset, if it is a statement of the constructor's own block. */
function constructorAssignment(constructor: Node | undefined, at: number): Node | undefined {
  const statement = constructor?.child('Block')?.parts.find(({ start }) => start === at);
  const assignment = statement?.child('AssignmentExpression');
  return assignment?.child('Equals') && memberName(assignment.children[0]) ? assignment : undefined;
}

/** A field that holds one constant, function or view for all of an object's life. */
function fixedField(owner: ClassShape, name: string, field: Node | undefined): Binding | undefined {
  const { script } = owner.scope;
  const written = script.writes(`.${name}`);
  const extended = (): boolean => script.source.text.includes(`extends ${owner.name}`);
  const writes = written.filter(({ at, onThis }) => !onThis || covers(owner.span, at) || extended());
  const value = field?.after('Equals');
  if (field && value) {
    const constant = (field.child('readonly') || name.startsWith('#')) && !/\bthis\b/.test(value.text);
    if (writes.length || !(constant || makesView(value) || functionIn(value))) return undefined;
    return memberBinding(owner, keyOf(field).key!, true, () => valueIn(owner, field, value));
  }
  const constructor = writes.length === 1 ? constructorOf(owner) : undefined;
  const [target, , made] = constructorAssignment(constructor, writes.at(0)?.at ?? -1)?.children ?? [];
  if (!made || !makesView(made)) return undefined;
  return memberBinding(owner, memberName(target)!, true, () => valueIn(owner, constructor!, made));
}

/** The class of `this`, and the member's name, if a node is `this.name` in a method of an object. */
function ownMember(
  node: Node,
  scope: Scope,
): { owner: ClassShape; name: string; members: Node[] } | undefined {
  const { owner, isStatic: statics = false } = scope.frame.receiver ?? {};
  const name = memberName(node)?.text;
  if (!owner || !name || bare(node.children[0]).kind !== 'this') return undefined;
  return { owner, name, members: membersNamed(owner, name, statics) };
}

/** Methods call one another, so each is reached through a variable and not by a closure inside the other. */
function loadMethod(owner: ClassShape, method: Node, site: Site): Expression {
  const initial = (): Expression => closureOf(memberRoutine(owner, method), method);
  const binding = remembered(owner, `method ${method.start}`, () =>
    memberBinding(owner, keyOf(method).key!, true, initial),
  );
  return loadBinding(binding!, implicitAt(site));
}

function whenUnknown(
  node: Node,
  scope: Scope,
  unknown: (self: Expression) => Expression,
  known: Expression,
): Expression {
  const site = implicitAt(scope.site(node));
  const self = lowerThis(site, scope);
  return choose(question('isUnknown', site, [self]), unknown(self), known, site);
}

/** Reads `this.name`. Where the object is unknown, it still has its class's methods and fixed fields. */
export function readOwn(node: Node, read: Expression, scope: Scope): Expression {
  const own = ownMember(node, scope);
  if (!own) return read;
  const { owner, name, members } = own;
  const method = members.find((member) => isMethod(member) && !member.child('set'));
  if (method && name !== 'constructor') {
    const closure = loadMethod(owner, method, read.site);
    const value = (self: Expression): Expression =>
      method.child('get') ? dynamic('call', read.site, [closure, self], 'anything') : closure;
    return whenUnknown(node, scope, value, read);
  }
  if (scope.frame.receiver?.isStatic) return read;
  const field = members.find(({ kind }) => kind === 'PropertyDeclaration');
  const binding = remembered(owner, name, () => fixedField(owner, name, field));
  if (binding) return whenUnknown(node, scope, () => loadBinding(binding, read.site), read);
  return annotated(read, field && annotationOf(field.children));
}

/** The setter that a store to `this.name` calls. */
export function ownSetter(node: Node, scope: Scope): Expression | undefined {
  const own = ownMember(node, scope);
  const setter = own?.members.find((member) => isMethod(member) && member.child('set'));
  return own && setter && loadMethod(own.owner, setter, scope.site(node));
}
