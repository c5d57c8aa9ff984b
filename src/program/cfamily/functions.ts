import type { Declarator, FunctionNode } from '../../syntax/cfamily/tree';
import { implicitAt, type Site } from '../../syntax/source';
import { walk } from '../effects';
import type { Body, Expression, Parameter, Place, Routine, Statement, Variable } from '../operations';
import { UNKNOWN, type StructType, type Type } from '../types';
import { load, memberAt, opaque, pointeeAt, temporary, variableAt } from './build';
import { asEnum, withWrittenType } from './enumTypes';
import { defaultValue, memberDefault } from './initialisers';
import { rootOf } from './inspect';
import { storeTo } from './places';
import { declaredPrecision } from './precision';
import {
  Frame,
  lazy,
  type Bindings,
  type Formal,
  type FunctionEntity,
  type Instance,
  type Scope,
  type TypeEntity,
} from './scope';
import { isWritableHandle, pointerTo } from './shapes';
import { autoName, instances, instanceScope } from './templates';
import { coreType, isInferred, isNamed, parametersOf, saysConstant } from './typeNodes';
import { isFixed } from './variables';

const STAGES = /^(?:vertex|fragment|compute|kernel|numthreads|shader|__global__)$/;
const EMPTY: Body = { parameters: [], statements: [], nested: [] };

function formalOf(scope: Scope, node: Declarator, deduced: TypeEntity | undefined): Formal {
  const entity = isInferred(node.type) ? deduced : scope.typeEntity(node.type!);
  return { ...passingOf(scope, node, entity?.type ?? UNKNOWN), enumeration: asEnum(entity) };
}

function passingOf(scope: Scope, node: Declarator, type: Type): Formal {
  const says = (word: string): boolean => node.specifiers.includes(word);
  if (node.type?.kind === 'referenceType')
    return { node, type, mode: saysConstant(node) ? 'readOnly' : 'reference' };
  if (isWritableHandle(type)) return { node, type, mode: 'reference' };
  if (says('inout') || says('__ref') || (says('in') && says('out'))) return { node, type, mode: 'inout' };
  if (says('out')) return { node, type, mode: 'out' };
  const decays = scope.rules.likeC && type.kind === 'array' && !('container' in type);
  return { node, type: decays ? pointerTo(type.element) : type, mode: 'value' };
}

function parameterOf(scope: Scope, { node, type, mode, enumeration }: Formal): Parameter {
  const reference = mode !== 'value';
  const variable: Variable = {
    name: node.name?.name ?? '',
    site: node.name?.site ?? node.site,
    type: reference ? pointerTo(type) : type,
    storage: 'local',
    fixed: reference || (type.kind !== 'pointer' && isFixed(node)) || scope.rules.language === 'wgsl',
    precision: declaredPrecision(scope, node, node.type),
  };
  withWrittenType(variable, enumeration ? () => enumeration : coreType(scope, node.type));
  if (variable.type.kind === 'pointer' && saysConstant(node)) scope.lowering.readOnly.add(variable);
  const fallback = node.value && !reference ? scope.initialise(node.value, type) : undefined;
  scope.names!.set(variable.name, [{ entity: { kind: 'variable', variable, reference }, conditions: [] }]);
  return { variable, fallback, passing: reference ? (mode === 'reference' ? 'inout' : mode) : undefined };
}

function kindOf({ rules }: Scope, node: FunctionNode): Routine['kind'] {
  if (node.form === 'macro') return 'macro';
  const marked =
    node.specifiers.some((each) => STAGES.test(each)) ||
    node.attributes.some(({ name }) => STAGES.test(name) || /^SV_/i.test(name));
  return marked || (node.name?.name === 'main' && rules.language !== 'cpp') ? 'entry' : 'function';
}

/** Gives each member of a new object its value from the constructor's list, or its default. */
function initialiseMembers(scope: Scope, node: FunctionNode, object: Place): Statement[] {
  const { type, site } = object;
  const struct = scope.lowering.structs.get(type)!;
  const written = new Map((node.initialisers ?? []).map(({ name, value }) => [name, value]));
  const delegated = written.get(struct.type.name);
  if (delegated) return [storeTo(object, scope.initialise(delegated, type), site)];
  const visit = (place: Place, owner: StructType): Statement[] =>
    owner.members.flatMap((member, index) => {
      const at = memberAt(place, index, site);
      const inner = !member.name && member.type.kind === 'struct' ? member.type : undefined;
      const given = written.get(inner?.name ?? member.name);
      if (inner && !inner.name) return visit(at, inner);
      const own = scope.lowering.structs.get(owner)!;
      const value = given
        ? scope.initialise(given, member.type)
        : (memberDefault(own, index, own.scope.child({ self: scope.self, frame: scope.frame })) ??
          defaultValue(scope, member.type, site));
      return value ? [storeTo(at, value, given?.site ?? site)] : [];
    });
  return visit(object, struct.type);
}

/** A constructor's object is moved as it is returned, which would leave a pointer into it behind. */
function mayPointToItself(made: Variable, statements: readonly Statement[]): boolean {
  let addressed = false;
  walk(statements, (node) => {
    const root = node.op === 'store' && node.place.type.kind === 'pointer' && pointedInto(node.value);
    addressed ||= root === made;
  });
  return addressed;
}

function pointedInto(pointer: Expression): Variable | undefined {
  const root = pointer.op === 'address' ? rootOf(pointer.place) : undefined;
  return root?.at === 'variable'
    ? root.variable
    : root?.at === 'pointee'
      ? pointedInto(root.pointer)
      : undefined;
}

function lowerBody(entity: FunctionEntity, outer: Scope, formals: readonly Formal[], frame: Frame): Body {
  const { node, object } = entity;
  const site = implicitAt(node.site);
  const made =
    node.form === 'constructor' && entity.scope.struct ? temporary(entity.scope.struct, site) : undefined;
  const pointer: Variable | undefined = object && {
    name: 'this',
    type: pointerTo(object),
    site,
    storage: 'local',
    fixed: true,
  };
  const self = (at: Site): Place =>
    made ? variableAt(made, at) : pointeeAt(load(variableAt(pointer!, implicitAt(at))), at);
  const scope = outer.child({
    frame,
    names: new Map(),
    variables: [],
    self: made || pointer ? self : undefined,
    configured: false,
  });
  const parameters = formals.map((formal) => parameterOf(scope, formal));
  if (pointer) parameters.unshift({ variable: pointer, passing: 'this' });
  const first: Statement[] = made
    ? [{ op: 'declare', variable: made }, ...initialiseMembers(scope, node, self(site))]
    : [];
  const last: Statement[] = made ? [{ op: 'return', value: load(self(site)), site }] : [];
  const statements = [...first, ...scope.statements(node.body!()), ...last];
  if (made && mayPointToItself(made, statements))
    statements.splice(-1, 1, {
      op: 'return',
      value: opaque(
        'an object that may point into itself is not followed',
        'anything',
        [load(self(site))],
        made.type,
        site,
      ),
      site,
    });
  return { parameters, statements, nested: frame.nested };
}

function instantiate(entity: FunctionEntity, bindings: Bindings): Instance {
  const { node } = entity;
  const scope = instanceScope(entity.scope, node.template, bindings, node.site);
  const formals = parametersOf(node).map((parameter, index) => {
    const deduced = bindings.get(autoName(index));
    return formalOf(scope, parameter, deduced?.kind === 'type' ? deduced : undefined);
  });
  const inferred = node.form !== 'macro' && scope.rules.likeC && isInferred(node.returns);
  const reference = node.returns?.kind === 'referenceType';
  const declared = lazy(
    (): Type | undefined => {
      if (node.form === 'constructor') return entity.scope.struct ?? UNKNOWN;
      if (
        !node.returns ||
        node.form === 'setter' ||
        (node.returns.kind === 'namedType' && isNamed(node.returns, /^void$/))
      )
        return undefined;
      return reference ? pointerTo(scope.type(node.returns)) : scope.type(node.returns);
    },
    () => UNKNOWN,
  );
  let frame = new Frame();
  const body = lazy(
    () => {
      frame = new Frame();
      frame.returning =
        node.form === 'macro'
          ? 'asWritten'
          : node.form === 'constructor'
            ? 'object'
            : reference
              ? 'reference'
              : 'value';
      frame.constantSelf = node.specifiers.includes('const');
      frame.returns = inferred ? undefined : declared();
      return scope.lowering.deeper(() => lowerBody(entity, scope, formals, frame));
    },
    () => EMPTY,
  );
  const site = { ...node.site, operator: node.name?.site ?? node.site.operator };
  const routine: Routine | undefined = node.body && {
    kind: kindOf(scope, node),
    name: node.name?.name ?? '',
    site,
    precision: declaredPrecision(scope, node, node.returns),
    body,
  };
  if (routine) withWrittenType(routine, coreType(scope, node.returns));
  const returns = (): Type | undefined => {
    if (!inferred || node.form === 'constructor' || !routine) return declared();
    return body() === EMPTY ? (frame.returns ?? UNKNOWN) : frame.returns;
  };
  return { formals, scope, routine, returns };
}

export function declareFunction(scope: Scope, node: FunctionNode): FunctionEntity {
  const { struct } = scope;
  const declaredStatic = (): boolean => {
    const inside = scope.lowering.structs.get(struct!)?.node.members ?? [];
    const twins = inside.filter(
      (each) => each.kind === 'function' && each.name?.name === node.name?.name,
    ) as FunctionNode[];
    return twins.length > 0 && twins.every(({ specifiers }) => specifiers.includes('static'));
  };
  const free =
    node.form === 'constructor' || node.specifiers.some((each) => each === 'static' || each === 'friend');
  const entity: FunctionEntity = {
    kind: 'function',
    node,
    scope,
    object: !struct || free || (node.name?.qualifiers.length && declaredStatic()) ? undefined : struct,
    instance: instances((bindings) => instantiate(entity, bindings)),
  };
  return entity;
}
