import { TSL_OPERATORS } from '../../program/script/dynamics';
import { UNKNOWN } from '../../program/types';
import { I32, U32 } from '../../syntax/scalarType';
import { implicitAt } from '../../syntax/source';
import { NOTHING, type Closure, type Value } from '../values';
import { callGlobal } from './globals';
import { elementsOf, withoutHoles } from './lists';
import { callListMethod } from './methods';
import { bitwise, numeric } from './numbers';
import { keyOf, memberOf, prototypes } from './objects';
import {
  contentOf,
  fail,
  is,
  isNullish,
  unfollowed,
  unknown,
  type Class,
  type Prototype,
  type Step,
} from './step';
import { callAccessor } from './views';

function callClosure({ machine, site }: Step, callee: Closure, self: Value, args: readonly Value[]): Value {
  const { parameters } = callee.routine.body();
  const all = parameters.at(0)?.passing === 'this' ? [self, ...args] : args;
  return machine.call(callee, parameters.at(-1)?.rest ? all : all.slice(0, parameters.length), site);
}

export function callValue(step: Step, callee: Value, self: Value, args: readonly Value[]): Value {
  if (callee.kind === 'closure') return callClosure(step, callee, self, args);
  if (isNullish(callee))
    return fail(step, `${step.operation.text ?? 'this'} is not a function, so the call throws`);
  return (is(callee, 'global') && callGlobal(step, callee.name, args)) || unfollowed(step, self, args);
}

function callOnNumber(step: Step, receiver: Value, name: string, args: readonly Value[]): Value | undefined {
  const { machine, site } = step;
  const operator = TSL_OPERATORS.get(name);
  if (operator && args.length === Number(operator !== '~')) {
    const signed = receiver.kind === 'term' && receiver.type === I32;
    return bitwise(
      step,
      signed && operator === '>>>' ? '>>' : operator,
      [receiver, ...args],
      signed ? I32 : U32,
    );
  }
  if (name !== 'toString' && name !== 'toFixed') return undefined;
  const fellows = args.map((each) => numeric(step, each));
  const term = receiver.kind === 'term' || args.length ? numeric(step, receiver) : undefined;
  if (term) machine.use(term, implicitAt(site), { how: 'passed', name, fellows });
  // A hole such as `0x${mask.toString(16)}u` still stands for the number.
  return machine.unknown(UNKNOWN, { reason: 'strings are not run', site }, term && [term]);
}

function callFunctionMethod(
  step: Step,
  callee: Value,
  name: string,
  [self = NOTHING, ...args]: readonly Value[],
): Value | undefined {
  const given =
    name === 'call' ? args : name !== 'apply' ? undefined : args.length ? elementsOf(step, args[0]) : [];
  return given && callValue(step, callee, self, withoutHoles(given));
}

function callBuiltinMethod(
  step: Step,
  receiver: Value,
  name: string,
  args: readonly Value[],
): Value | undefined {
  if (receiver.kind === 'closure' || is(receiver, 'global'))
    return callFunctionMethod(step, receiver, name, args);
  if (receiver.kind === 'term') return callOnNumber(step, receiver, name, args);
  if (receiver.kind === 'unknown')
    return callOnNumber(step, receiver, name, args) ?? callAccessor(step, receiver, name, args);
  if (is(receiver, 'view'))
    return callAccessor(step, receiver, name, args) ?? callListMethod(step, receiver, name, args);
  return receiver.kind === 'pointer' ? callListMethod(step, receiver, name, args) : undefined;
}

export function callMethod(step: Step, receiver: Value, name: Value, args: readonly Value[]): Value {
  const key = keyOf(step, name);
  const result = typeof key === 'string' ? callBuiltinMethod(step, receiver, key, args) : undefined;
  if (result) return result;
  // A module's object may have been changed, but not in a method that nothing assigns.
  const first =
    receiver.kind === 'pointer' && is(name, 'text') && name.steady ? receiver.cell.initial : undefined;
  const original = first?.kind === 'members' ? first.parts.get(key as string) : undefined;
  return callValue(
    step,
    original?.kind === 'closure' ? original : memberOf(step, receiver, key),
    receiver,
    args,
  );
}

export function callConstructor(step: Step, callee: Value, self: Value, args: readonly Value[]): Value {
  return is(callee, 'class') ? callClosure(step, callee.construct, self, args) : unfollowed(step, self, args);
}

export function construct(step: Step, callee: Value, args: readonly Value[]): Value {
  const { machine, site } = step;
  if (is(callee, 'global') && !/^(?:Number|Boolean)$/.test(callee.name))
    return callValue(step, callee, NOTHING, args);
  if (!is(callee, 'class')) return unfollowed(step, callee, args);
  const object = machine.allocate({ kind: 'members', type: UNKNOWN, parts: new Map() }, site);
  prototypes.set(object.cell, callee.prototype);
  const result = callConstructor(step, callee, object, args);
  return result.kind === 'pointer' || is(result, 'view') ? result : object;
}

function prototypeOf(step: Step, object: Value, parent: Value | undefined): Prototype {
  const content = contentOf(step, object);
  const known = content?.kind === 'members' && !content.rest;
  const methods = content?.kind === 'members' ? content.parts : new Map<string, Value>();
  return {
    kind: 'handle',
    is: 'prototype',
    methods,
    parent: known ? parent : unknown(step, 'a method has a name that is not known'),
  };
}

export function makeClass(
  step: Step,
  [parent, construct, methods, statics]: readonly Value[],
  isLocal: boolean,
): Class {
  const { machine, site } = step;
  const foreign = parent === NOTHING ? undefined : unknown(step, 'the parent class is not known');
  const prototype = prototypeOf(step, methods, is(parent, 'class') ? parent.prototype : foreign);
  const own = prototypeOf(step, statics, is(parent, 'class') ? parent.statics : foreign);
  // An object does not lead to its methods, so what they capture counts as having got out.
  if (isLocal)
    for (const each of [construct, ...prototype.methods.values(), ...own.methods.values()])
      machine.escape(each);
  const fields = isLocal
    ? machine.allocate({ kind: 'members', type: UNKNOWN, parts: new Map() }, site)
    : undefined;
  return {
    kind: 'handle',
    is: 'class',
    construct: construct as Closure,
    prototype,
    statics: own,
    fields,
    cells: fields && [fields.cell],
  };
}
