import { variablesOf } from '../program/effects';
import type { OpaqueOperation, Parameter, Routine } from '../program/operations';
import { UNKNOWN, type Type } from '../program/types';
import { implicitAt, type Site } from '../syntax/source';
import { OutOfSteps, RUN_LIMITS, stepsAllowed } from './limits';
import { textureIn } from './holders';
import type { Machine } from './machine';
import { sameValue } from './parts';
import { pointee, store } from './places';
import { snapshotOf, targetOf } from './snapshot';
import { identityOf, type Frame } from './terms';
import type { Output } from './trace';
import { NOTHING, partsIn, type Cell, type Closure, type Scope, type Value } from './values';

/** Past this many values, an argument is not searched for unknown ones. */
const MOST_SEARCHED = 4096;
const objectIds = new WeakMap<object, number>();
let lastObjectId = 0;

function keyOf(value: Value): string {
  if (value.kind === 'term') return identityOf(value);
  if (value.kind === 'aggregate' && value.parts.length <= 4) return `(${value.parts.map(keyOf).join()})`;
  const object = value.kind === 'unknown' ? value.secret : value;
  if (!objectIds.has(object)) objectIds.set(object, ++lastObjectId);
  return `&${objectIds.get(object)}`;
}

/** Runs code that is not followed. `results` holds what pure functions have given before. */
export function runOpaque(
  machine: Machine,
  {
    name,
    reason,
    effects,
    undeclared,
    type,
    site,
    operands: written = [],
  }: Omit<OpaqueOperation, 'op' | 'operands'> &
    Partial<Pick<OpaqueOperation, 'operands'>> & { readonly type: Type; readonly site: Site },
  operands: readonly Value[],
  results?: Map<string, Value>,
): Value {
  const cause = { reason, site, undeclared };
  const targets = operands.map((operand) =>
    operand.kind === 'pointer' && !operand.path.length
      ? machine.read(operand.cell)
      : targetOf(machine, operand, site),
  );
  for (const target of targets)
    if (target.kind === 'term' || (target.kind === 'aggregate' && target.parts.length <= 4))
      machine.use(target, implicitAt(site), { how: 'passed', name });
  if (effects === 'anything') machine.runUnknownCode(operands, cause);
  for (const operand of effects === 'operands' ? operands : []) {
    if (operand.kind === 'unknown' && operand.secret.pointee) machine.forget(operand.secret.pointee, cause);
    if (operand.kind !== 'pointer') continue;
    if (operand.container?.kind === 'array' && operand.cell.lifetime !== 'outer')
      machine.forget(operand.cell, cause);
    else
      store(
        machine,
        pointee(machine, operand, operand.type, site),
        machine.unknown(operand.type, cause),
        site,
      );
  }
  const key =
    effects === 'pure' && name && results ? `${name}:${type.kind}(${targets.map(keyOf).join()})` : undefined;
  const result =
    (key && results!.get(key)) || machine.unknown(type, { ...cause, name, texture: textureIn(written) });
  if (key) results!.set(key, result);
  return result;
}

/** Whether an argument is wholly known. Memory that has no value yet counts, as it is there to be filled. */
function isConstant(machine: Machine, argument: Value, parameter: Parameter | undefined): boolean {
  if (parameter?.passing === 'out') return true;
  const values = new Set([argument]);
  for (const value of values) {
    const origin =
      value.kind === 'term' ? value.plain.origin : value.kind === 'unknown' ? value.secret.origin : undefined;
    if (origin?.unset && argument.kind === 'pointer') continue;
    if (
      values.size > MOST_SEARCHED ||
      value.kind === 'unknown' ||
      (value.kind === 'term' && value.value === undefined)
    )
      return false;
    if (value.kind === 'pointer') values.add(machine.read(value.cell));
    if ('rest' in value && value.rest) values.add(value.rest);
    if (value.kind === 'handle') for (const cell of value.cells ?? []) values.add(machine.read(cell));
    for (const part of partsIn(value)) values.add(part);
  }
  machine.charge(values.size >> 2);
  return true;
}

function isWord(value: Value): boolean {
  return (
    value.kind === 'term' &&
    (value.plain.op === 'encode' ||
      (typeof value.value === 'bigint' && (value.value > 0xff || value.value < -1)))
  );
}

/** Why a call is not followed, if it is not. */
function obstacle(
  machine: Machine,
  routine: Routine,
  args: readonly Value[],
  exact: boolean,
): string | undefined {
  let depth = 0;
  let recursive = false;
  for (let frame = machine.frame; frame; frame = frame.caller, depth++)
    recursive ||= frame.callee === routine;
  const deepest = exact ? RUN_LIMITS.exactCallDepth : RUN_LIMITS.callDepth;
  if (depth >= deepest) return `calls are followed only ${deepest} deep`;
  if (exact) return undefined;
  const { size, packs } = variablesOf(routine);
  const largest = args.some(isWord)
    ? RUN_LIMITS.wordCalleeSize
    : packs
      ? RUN_LIMITS.packingCalleeSize
      : RUN_LIMITS.calleeSize;
  const affordable = machine.followedSteps < RUN_LIMITS.followedSteps && !recursive && size <= largest;
  return affordable ? undefined : `${routine.name} is too long to follow with arguments that are not known`;
}

export function newCell(
  machine: Machine,
  { variable }: Pick<Parameter, 'variable'>,
  scope: Scope,
  value: Value,
): Cell {
  const { name, type, site, fixed } = variable;
  const cell: Cell = { name, type, site, fixed, lifetime: 'local' };
  scope.cells.set(variable, cell);
  machine.state.cells.set(cell, value);
  return cell;
}

/** Runs a routine's body in a scope of its own, and gives what it returns. */
export function runBody(
  machine: Machine,
  routine: Routine,
  args: readonly Value[],
  outer: Scope | undefined,
  site: Site,
  rest?: Value,
): Value {
  const { parameters, statements } = routine.body();
  const caller = machine.scope;
  const scope: Scope = (machine.scope = { cells: new Map(), outer, captured: false, call: true });
  parameters.forEach((parameter, index) => {
    const { name, site: declared } = parameter.variable;
    const value = parameter.rest
      ? (rest ?? machine.allocate({ kind: 'aggregate', type: UNKNOWN, parts: args.slice(index) }, site))
      : machine.labelled(args[index] ?? NOTHING, declared, {
          how: 'argument',
          name,
          holder: parameter.variable,
        });
    newCell(machine, parameter, scope, value);
  });
  const mark = machine.mark();
  machine.execute(statements);
  const result = machine.land(mark, 'return', undefined, site);
  for (const cell of scope.cells.values())
    if (!scope.captured && !cell.addressed) machine.state.cells.delete(cell);
  machine.scope = caller;
  return result;
}

function follow(
  machine: Machine,
  routine: Routine,
  args: readonly Value[],
  scope: Scope | undefined,
  site: Site,
): Value {
  const caller = machine.frame;
  const frame: Frame = { callee: routine, site, caller };
  machine.frame = frame;
  const result = runBody(machine, routine, args, scope, site);
  machine.frame = caller;
  return result;
}

function cellsOf(value: Value): readonly Cell[] {
  return value.kind === 'pointer' ? [value.cell] : value.kind === 'handle' ? (value.cells ?? []) : [];
}

export function runCall(
  machine: Machine,
  callee: Routine | Closure,
  args: readonly Value[],
  site: Site,
  type: Type,
): Value {
  const [routine, scope] = 'routine' in callee ? [callee.routine, callee.scope] : [callee, undefined];
  const { parameters } = routine.body();
  const own = !machine.frame;
  const { guard } = machine;
  const mayBegin =
    machine.exactSince === undefined && (own || machine.followedSteps < RUN_LIMITS.followedSteps);
  const constant =
    mayBegin && args.every((argument, index) => isConstant(machine, argument, parameters[index]));
  const given = own
    ? args.map((argument, index) =>
        parameters[index]?.passing ? targetOf(machine, argument, site) : argument,
      )
    : args;
  const before =
    own && constant ? args.map((argument) => cellsOf(argument).map((cell) => machine.read(cell))) : [];
  let reason = obstacle(machine, routine, args, constant || machine.exactSince !== undefined);
  let result: Value = NOTHING;
  if (!reason && !constant) result = follow(machine, routine, args, scope, site);
  else if (!reason) {
    const undo = machine.checkpoint();
    const { skippedHandlers, steps } = machine;
    machine.exactSince = steps;
    try {
      result = follow(machine, routine, args, scope, site);
      // It met a test with no answer, so a path that throws no longer stops the whole run.
      if (machine.exactSince === undefined && machine.skippedHandlers > skippedHandlers) {
        undo();
        result = follow(machine, routine, args, scope, site);
      }
    } catch (error) {
      if (!(error instanceof OutOfSteps)) throw error;
      undo();
      machine.followedSteps += own ? 0 : RUN_LIMITS.followedSteps;
      reason = `${routine.name} takes more than ${stepsAllowed(steps).toLocaleString('en')} steps`;
    }
    machine.exactSince = undefined;
  }
  if (reason) {
    const reached = args.map((argument, index) =>
      parameters[index]?.passing === 'readOnly' ? targetOf(machine, argument, site) : argument,
    );
    if ('routine' in callee) reached.push(callee);
    result = runOpaque(machine, { name: routine.name, reason, effects: 'anything', type, site }, reached);
  }
  if (own) {
    const changed = (argument: Value, index: number): boolean =>
      parameters[index]?.passing === 'out' ||
      cellsOf(argument).some((cell, each) => !sameValue(machine.read(cell), before[index][each]));
    const written = (argument: Value, index: number): Output[] =>
      changed(argument, index) && !sameValue(argument, result)
        ? [{ name: parameters[index]?.variable.name, value: snapshotOf(machine, argument, site) }]
        : [];
    const outputs = constant
      ? [{ value: snapshotOf(machine, result, site) }, ...args.flatMap(written)]
      : undefined;
    machine.calls.push({
      callee: routine,
      site,
      guard,
      args: given,
      outputs,
      halted: machine.state.ended ? machine.halted : undefined,
    });
  }
  return machine.labelled(result, site, { how: 'result', name: routine.name, holder: routine });
}
