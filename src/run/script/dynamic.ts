import type { Dynamic, DynamicName } from '../../program/script/dynamics';
import { UNKNOWN } from '../../program/types';
import { BIGINT, DOUBLE, intType } from '../../syntax/scalarType';
import { implicitAt } from '../../syntax/source';
import type { Machine } from '../machine';
import type { Snapshot } from '../trace';
import { NOTHING, type Handle, type Value } from '../values';
import { callConstructor, callMethod, callValue, construct, makeClass } from './calls';
import { entriesOf, hasMember, keysOf, membersOf } from './entries';
import { lanesAs, vectorOfLanes } from './globals';
import { argumentsOf, elementsOf, listed } from './lists';
import {
  arithmetic,
  bitwise,
  compare,
  increment,
  isAmong,
  negate,
  numberAs,
  truth,
  truthy,
  typeOf,
  undecided,
} from './numbers';
import { deleteMember, getMember, keyOf, setMember } from './objects';
import {
  contentOf,
  fail,
  globalValue,
  HOLE,
  implicit,
  is,
  NULL,
  textValue,
  unfollowed,
  unknown,
  type Accessor,
  type Step,
} from './step';
import { viewBehind } from './views';

function stepOf(machine: Machine, operation: Dynamic): Step {
  const step: Step = {
    machine,
    operation,
    site: operation.site,
    call: (callee, self, args) => callValue(implicit(step), callee, self, args),
  };
  return step;
}

function annotated(step: Step, value: Value, type: string): Value {
  if (value.kind !== 'unknown') return value;
  return type === 'bigint' ? step.machine.asScalar(value, BIGINT, false) : viewBehind(step, type, value);
}

/** Only arrays and views are known to give their elements in order. */
function items(step: Step, value: Value): Value {
  const content = value.kind === 'pointer' ? contentOf(step, value) : undefined;
  if (
    value.kind === 'unknown' ||
    is(value, 'view') ||
    (content && (content.kind !== 'members' || content.rest))
  )
    return value;
  return unfollowed(step, value, [], 'iterators are not run');
}

function without(step: Step, object: Value, taken: readonly Value[]): Value {
  const keys = taken.map((key) => keyOf(step, key));
  const entries = keys.some((key) => typeof key === 'object') ? undefined : entriesOf(step, object);
  if (!entries) return unfollowed(step, object, [], 'the members of this object are not known');
  return step.machine.allocate(
    { kind: 'members', type: UNKNOWN, parts: new Map(entries.filter(([key]) => !keys.includes(key))) },
    step.site,
  );
}

function array(step: Step, operands: readonly Value[]): Value {
  const elements = argumentsOf(step, operands, 0);
  if (elements) return listed(step, elements);
  for (const operand of operands) step.machine.escape(operand);
  return unknown(
    step,
    'the length of this array is not known',
    operands.filter(({ kind }) => kind === 'term'),
  );
}

/** Runs a call of any kind, whose arguments start at `first`. */
function withArguments(
  step: Step,
  operands: readonly Value[],
  first: number,
  run: (args: Value[]) => Value,
): Value {
  const args = argumentsOf(step, operands, first);
  return args ? run(args) : unfollowed(step, NOTHING, operands, 'the number of arguments is not known');
}

/** Runs a script's operation on its operands' values. */
export function runDynamic(machine: Machine, operation: Dynamic, operands: readonly Value[]): Value {
  const step = stepOf(machine, operation);
  const { site, text = '', type } = operation;
  const name = operation.name as DynamicName;
  const [a, b, c] = operands;
  switch (name) {
    case '+':
    case '-':
    case '*':
    case '/':
    case '%':
    case '**':
      return arithmetic(step, name, a, b);
    case '&':
    case '|':
    case '^':
    case '<<':
    case '>>':
    case '>>>':
    case '~':
      return bitwise(step, name, operands);
    case '<':
    case '<=':
    case '>':
    case '>=':
    case '==':
    case '!=':
    case '===':
    case '!==':
      return compare(step, name, a, b);
    case 'negate':
      return negate(step, a);
    case 'plus':
      return numberAs(step, a, DOUBLE);
    case '++':
    case '--':
      return increment(step, name === '++' ? '+' : '-', a);
    case 'typeof':
      return typeOf(step, a);
    case 'truthy':
      return truthy(step, a);
    case 'nullish':
      return isAmong(step, a, [NOTHING, NULL]);
    case 'missing':
      return isAmong(step, a, [NOTHING]);
    case 'isUnknown':
      return truth(step, a.kind === 'unknown');
    case 'caught':
      if (machine.exactSince === undefined) return undecided(step, NOTHING);
      machine.skippedHandlers++;
      return truth(step, false);
    case 'throw':
      return fail(step, text);
    case 'undefined':
      return NOTHING;
    case 'hole':
      return HOLE;
    case 'null':
      return NULL;
    case 'string':
    case 'methodName':
      return textValue(text, name === 'methodName');
    case 'global':
      return globalValue(text);
    case 'annotated':
      return annotated(step, a, text);
    case 'orDefault':
      return a === NOTHING ? b : a;
    case 'items':
      return items(step, a);
    case 'spread':
      return a;
    case 'keys':
      return keysOf(step, a);
    case 'array':
      return array(step, operands);
    case 'object':
      return machine.allocate(membersOf(step, operands), site);
    case 'getter':
    case 'setter': {
      const accessor: Accessor = { kind: 'handle', is: 'accessor', [name]: a, values: [a] };
      return accessor;
    }
    case 'without':
      return without(step, a, operands.slice(1));
    case 'get':
      return getMember(step, a, keyOf(step, b), c);
    case 'set':
      return setMember(step, a, keyOf(step, b), c);
    case 'delete':
      return deleteMember(step, a, keyOf(step, b));
    case 'has':
      return hasMember(step, b, keyOf(step, a));
    case 'call':
      return withArguments(step, operands, 2, (args) => callValue(step, a, b, args));
    case 'method':
      return withArguments(step, operands, 2, (args) => callMethod(step, a, b, args));
    case 'new':
      return withArguments(step, operands, 1, (args) => construct(step, a, args));
    case 'super':
      return withArguments(step, operands, 2, (args) => callConstructor(step, a, b, args));
    case 'class':
    case 'localClass':
      return makeClass(step, operands, name === 'localClass');
    case 'lanes':
      return lanesAs(
        step,
        type,
        argumentsOf(step, operands, 0) ?? [unknown(step, 'the number of arguments is not known')],
      );
    case 'fromLanes':
      return a.kind === 'aggregate'
        ? vectorOfLanes(step, a.parts)
        : machine.convert(machine.scalar(a, intType(64, false), site), BIGINT);
  }
}

/** What a handle shows as a call's result, such as the elements of a typed array. */
export function snapshotOfHandle(machine: Machine, handle: Handle): Snapshot {
  const value: Value = handle;
  if (!is(value, 'view')) return { kind: 'nothing' };
  const site = implicitAt(value.site);
  const step = stepOf(machine, {
    op: 'dynamic',
    name: 'items',
    type: UNKNOWN,
    site,
    changes: 'nothing',
    operands: [],
  });
  const bytes = value.element ? value : { ...value, name: 'Uint8Array', element: intType(8, false) };
  const parts = elementsOf(step, bytes)?.filter((part) => part.kind === 'term');
  return parts
    ? { kind: 'list', parts }
    : { kind: 'unknown', origin: { reason: `the length of this ${value.name} is not known`, site } };
}
