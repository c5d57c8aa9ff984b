import type { Dynamic } from '../../program/script/dynamics';
import { UNKNOWN } from '../../program/types';
import type { ScalarType } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import { runOpaque } from '../calls';
import type { Machine } from '../machine';
import type { Term } from '../terms';
import { NOTHING, type Cell, type Closure, type Handle, type Pointer, type Value } from '../values';

// The kinds of value that only scripts have. An array is a pointer to an aggregate, and an object to members.

/** The running of one dynamic operation. */
export interface Step {
  readonly machine: Machine;
  readonly operation: Dynamic;
  readonly site: Site;
  /** Calls any value, as a getter or a callback is called. */
  call(callee: Value, self: Value, args: readonly Value[]): Value;
}

export interface Text extends Handle {
  readonly is: 'text';
  readonly text: string;
  /** No code in the file assigns a member of this name. */
  readonly steady?: boolean;
}

/** A built-in function or namespace, such as `Math` or `Math.floor`. */
export interface Global extends Handle {
  readonly is: 'global';
  readonly name: string;
}

export interface Accessor extends Handle {
  readonly is: 'accessor';
  readonly getter?: Value;
  readonly setter?: Value;
}

/** Methods by name. A prototype that is not known is an unknown value. */
export interface Prototype extends Handle {
  readonly is: 'prototype';
  readonly methods: ReadonlyMap<number | string, Value>;
  readonly parent?: Value;
}

export interface Class extends Handle {
  readonly is: 'class';
  readonly construct: Closure;
  readonly prototype: Prototype;
  readonly statics: Prototype;
  /** The object that holds a local class's static fields. */
  readonly fields?: Pointer;
}

/** An `ArrayBuffer`, a `DataView` or a typed array. Its one cell holds the bytes. */
export interface View extends Handle {
  readonly is: 'view';
  readonly name: string;
  readonly cells: readonly [Cell];
  readonly site: Site;
  readonly element?: ScalarType;
  /** In bytes. */
  readonly offset: number | Term;
  readonly size?: number;
  readonly bufferSize?: number;
  /** Offsets count from a view that may lie anywhere in its buffer. */
  readonly floating?: boolean;
}

interface Handles {
  text: Text;
  global: Global;
  accessor: Accessor;
  prototype: Prototype;
  class: Class;
  view: View;
}

export const NULL: Handle = { kind: 'handle' };
/** An element that an array lacks. It reads as `undefined`, and most methods skip it. */
export const HOLE: Handle = { kind: 'handle' };

export function is<Kind extends keyof Handles>(value: Value | undefined, kind: Kind): value is Handles[Kind] {
  return value?.kind === 'handle' && 'is' in value && value.is === kind;
}

export function isNullish(value: Value): boolean {
  return value === NOTHING || value === NULL;
}

export function textValue(text: string, steady?: boolean): Text {
  return { kind: 'handle', is: 'text', text, steady };
}

export function globalValue(name: string): Global {
  return { kind: 'handle', is: 'global', name };
}

export function unknown({ machine, site }: Step, reason: string, parts: readonly Value[] = []): Value {
  return machine.unknown(UNKNOWN, { reason, site }, [], parts);
}

/** The code throws here. A trace goes on, so that what follows is still explained. */
export function fail(step: Step, reason: string): Value {
  const { machine, site } = step;
  if (machine.exactSince !== undefined) machine.halt({ reason, site });
  return unknown(step, reason);
}

/** Runs a call that is not followed, which may change all that it is given. */
export function unfollowed(
  { machine, operation, site }: Step,
  self: Value,
  args: readonly Value[],
  reason?: string,
): Value {
  const name = operation.text;
  if (self.kind === 'term') machine.use(self, implicitAt(site), { how: 'passed', name });
  machine.escape(self);
  reason ??= `${name ?? 'the function that is called'} is not known`;
  return runOpaque(machine, { name, reason, effects: 'anything', type: UNKNOWN, site }, args);
}

/** The same step, for work that the source does not spell. */
export function implicit(step: Step): Step {
  return step.site.implicit ? step : { ...step, site: implicitAt(step.site) };
}

export function newArray({ machine, site }: Step, parts: readonly Value[]): Pointer {
  machine.charge(parts.length >> 3);
  return machine.allocate({ kind: 'aggregate', type: UNKNOWN, parts }, site);
}

/** What an object or array holds now. */
export function contentOf({ machine }: Step, value: Value): Value | undefined {
  if (value.kind === 'pointer') return machine.read(value.cell);
  return value.kind === 'unknown' ? machine.read(machine.cellBehind(value)) : undefined;
}
