import type { Name } from '../../syntax/cfamily/tree';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Statement } from '../operations';
import { sameType, UNKNOWN, type Type } from '../types';
import { chooseAmong } from './alternatives';
import { address, keep, load, opaque, pointeeAt, sequence, temporary, variableAt, zero } from './build';
import { convert, decayed } from './conversions';
import { enumOf } from './enumTypes';
import { rootOf } from './inspect';
import { lookUpCalled } from './lookup';
import { isLowered, resolveOverload, type Argument, type Candidate } from './overloads';
import { addressOf, isWritable, lvalueOf, settled, storeTo } from './places';
import { isFunction, type Formal, type FunctionEntity, type Meaning, type Scope } from './scope';
import { isWritableHandle, pointerTo } from './shapes';

/** A call, before it is known what is called. */
export interface Call {
  readonly scope: Scope;
  readonly name: string;
  /** The name as it is written, with its template arguments. */
  readonly written?: Name;
  readonly args: readonly Argument[];
  /** The object of a method, or a lambda. */
  readonly object?: Expression;
  readonly site: Site;
}

export function valueOf(scope: Scope, argument: Argument): Expression {
  return isLowered(argument) ? argument : scope.expression(argument);
}

export function valueAs(scope: Scope, argument: Argument, type: Type): Expression {
  return isLowered(argument) ? convert(scope, argument, type) : scope.initialise(argument, type);
}

/** The address of a value that unseen code could write to, or else the value. */
export function exposed(
  scope: Scope,
  value: Expression,
  hiddenWrites: boolean = scope.rules.hiddenWrites,
): Expression {
  const place = hiddenWrites ? lvalueOf(value) : undefined;
  if (place && isWritable(scope, place) && value.type.kind !== 'pointer') return address(place);
  return place && !isWritable(scope, place) ? value : decayed(scope, value);
}

/** As `exposed`, for code that may change all that it reaches, and so may also move a pointer variable. */
export function escaping(
  scope: Scope,
  value: Expression,
  hiddenWrites: boolean = scope.rules.hiddenWrites,
): Expression {
  const place = hiddenWrites && value.type.kind === 'pointer' ? lvalueOf(value) : undefined;
  return place && isWritable(scope, place) ? address(place) : exposed(scope, value, hiddenWrites);
}

/** A call to code that we can't see. */
export function unknownCall(
  { scope, name, args, object, site }: Call,
  reason: string,
  type: Type = UNKNOWN,
  writes?: (at: number) => boolean,
): Expression {
  const operands = args.map((argument, at) => escaping(scope, valueOf(scope, argument), writes?.(at)));
  return opaque(
    reason,
    'anything',
    object ? [exposed(scope, object, true), ...operands] : operands,
    type,
    site,
    name,
  );
}

/** An `out` or `inout` argument is copied through a temporary: `before` makes it, and `after` copies it back. */
function passed(
  scope: Scope,
  argument: Argument,
  { type, mode }: Formal,
  before: Statement[],
  after: Statement[],
): Expression {
  if (mode === 'value') return scope.copy(valueAs(scope, argument, type));
  const found = isLowered(argument) ? lvalueOf(argument) : undefined;
  const direct =
    found &&
    (mode === 'reference' || (mode === 'readOnly' && (sameType(found.type, type) || type === UNKNOWN)));
  if (direct) return convert(scope, address(found), pointerTo(type));
  if (!found || mode === 'readOnly') return addressOf(valueAs(scope, argument, type));
  const place = settled(found, before, true);
  const site = implicitAt(argument.site);
  const variable = temporary(type, site);
  const copy = variableAt(variable, site);
  before.push({
    op: 'declare',
    variable,
    value: mode === 'inout' ? convert(scope, load(place), type) : undefined,
  });
  after.push(storeTo(place, convert(scope, load(copy), place.type), site));
  return address(copy);
}

function objectPointer(
  { scope, object, site }: Call,
  { object: type }: FunctionEntity,
): Expression[] | undefined {
  if (!type) return [];
  const value = object ?? (scope.self && load(scope.self(implicitAt(site))));
  return value && [convert(scope, addressOf(value), pointerTo(type))];
}

function callCandidate(call: Call, { entity, instance, parameters }: Candidate): Expression {
  const { scope, name, site } = call;
  const { routine, formals } = instance;
  const [before, after]: Statement[][] = [[], []];
  const lambda = call.object && scope.lowering.lambdas.get(call.object.type) === entity;
  const receiver = lambda ? [call.object] : objectPointer(call, entity);
  if (!receiver) return unknownCall(call, `${name} needs an object`);
  const operands = formals.map((formal, at) => {
    const argument = call.args.at(at) ?? instance.scope.initialise(parameters[at].value!, formal.type);
    return passed(scope, argument, formal, before, after);
  });
  operands.unshift(...receiver);
  const returns = instance.returns();
  const type = returns ?? UNKNOWN;
  const virtual = entity.node.specifiers.some((each) => each === 'virtual' || each === 'override');
  let result: Expression =
    !routine || (virtual && !call.written?.qualifiers.length)
      ? opaque(
          routine ? `${name} may be overridden` : `${name} is not defined`,
          'anything',
          operands,
          type,
          site,
          name,
        )
      : lambda
        ? { op: 'invoke', instance: routine, operands, type, site }
        : { op: 'call', callee: routine, operands, type, site };
  if (after.length) {
    if (!returns) before.push(result);
    result = returns ? load(keep(result, before)) : zero(UNKNOWN, site);
  }
  result = sequence([...before, ...after], result, site);
  return entity.node.returns?.kind === 'referenceType' ? load(pointeeAt(result, implicitAt(site))) : result;
}

function hasConstantObject({ scope, object, site }: Call): boolean {
  const place = object ? lvalueOf(object) : scope.self?.(site);
  if (!place) return false;
  const root = rootOf(place);
  const self = root.at === 'pointee' && root.pointer.op === 'address' ? rootOf(root.pointer.place) : root;
  const holder = self.at === 'pointee' ? lvalueOf(self.pointer) : undefined;
  return (
    !isWritable(scope, place) ||
    (scope.frame.constantSelf && holder?.at === 'variable' && holder.variable.name === 'this')
  );
}

/** Undefined if none of the functions can take the arguments. */
export function callOverloaded(
  call: Call,
  meanings: readonly Meaning<FunctionEntity>[],
  strict: boolean = false,
): Expression | undefined {
  const { scope, name, site } = call;
  const { best, viable } = resolveOverload(
    scope,
    meanings,
    call.args,
    call.written,
    strict,
    meanings.length > 1 && hasConstantObject(call),
  );
  if (!viable.length) return undefined;
  if (best.length === 1) return callCandidate(call, best[0]);
  if (best.length) {
    return chooseAmong(
      scope,
      best.map((each) => ({ conditions: each.conditions, value: callCandidate(call, each) })),
      site,
      name,
    );
  }
  const [first, ...rest] = viable.map(({ entity, instance }) =>
    entity.node.returns?.kind === 'referenceType' ? UNKNOWN : (instance.returns() ?? UNKNOWN),
  );
  const type = rest.every((each) => sameType(each, first)) ? first : UNKNOWN;
  const reason = `the types of the arguments do not settle which ${name} is called`;
  const writes = (at: number): boolean =>
    viable.some(
      ({ instance: { formals } }) =>
        /out|reference/.test(formals[at].mode) || isWritableHandle(formals[at].type),
    );

  const object =
    call.object ??
    (viable.some(({ entity }) => entity.object) && scope.self
      ? load(scope.self(implicitAt(site)))
      : undefined);
  return unknownCall({ ...call, object }, reason, type, writes);
}

export function methodsOf(scope: Scope, type: Type, name: string): Meaning<FunctionEntity>[] {
  return scope.lowering.structs.get(type)?.scope.own(name).filter(isFunction) ?? [];
}

function freeOperators(
  scope: Scope,
  name: string,
  operands: readonly Expression[],
  site: Site,
): Meaning<FunctionEntity>[] {
  const written: Name = { kind: 'name', name, qualifiers: [], site };
  return lookUpCalled(
    scope,
    written,
    operands,
    (entity) => entity.kind === 'function' && !entity.scope.struct,
  ).filter(isFunction);
}

/** Calls the operator that the code defines for the enums among the operands, if it defines one. */
export function enumOperator(
  scope: Scope,
  operator: string,
  operands: readonly Expression[],
  site: Site,
): Expression | undefined {
  const name = `operator${operator}`;
  if (!scope.rules.likeC || !scope.lowering.host.declaring(name).length) return undefined;
  const enums = operands.map((each) => (each.type.kind === 'int' ? enumOf(each) : undefined));
  if (!enums.some(Boolean)) return undefined;
  const own = freeOperators(scope, name, operands, site).filter(({ entity }) => {
    const wanted = entity.instance().formals.map(({ enumeration }) => enumeration);
    return wanted.some(Boolean) && wanted.every((each, at) => !each || each === enums[at]);
  });
  return callOverloaded({ scope, name, args: operands, site }, own);
}

/** Calls the `operator+`, or the like, that the code defines for one of the operands. */
export function userOperator(
  scope: Scope,
  operator: string,
  operands: readonly Expression[],
  site: Site,
): Expression | undefined {
  const name = `operator${operator}`;
  const [object, ...args] = operands;
  const methods = methodsOf(scope, object.type, name).filter(({ entity }) => entity.object);
  const friends = operands
    .flatMap(({ type }) => methodsOf(scope, type, name))
    .filter(({ entity }) => !entity.object);
  return (
    callOverloaded({ scope, name, args, object, site }, methods) ??
    callOverloaded({ scope, name, args: operands, site }, [
      ...new Set([...friends, ...freeOperators(scope, name, operands, site)]),
    ])
  );
}

/** What a struct's one conversion operator, or the one for `type`, makes of it. */
export function byConversionOperator(scope: Scope, value: Expression, type?: Type): Expression | undefined {
  const all = scope.lowering.structs.get(value.type)?.conversions() ?? [];
  const exact = all.filter(({ entity }) => type && sameType(entity.instance().returns() ?? UNKNOWN, type));
  const chosen = exact.length
    ? exact
    : all.filter(({ entity }) => !entity.node.specifiers.includes('explicit'));
  const names = new Set(chosen.map(({ entity }) => entity.node.name!.name));
  const call: Call = { scope, name: [...names][0], args: [], object: value, site: implicitAt(value.site) };
  return names.size === 1 ? callOverloaded(call, chosen) : undefined;
}
