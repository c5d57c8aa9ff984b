import { CAST_NAME, VECTOR_NAME, VIEW_NAME } from '../../program/script/dynamics';
import { isScalar, vectorOf, type Type } from '../../program/types';
import { BIGINT, DOUBLE, intType } from '../../syntax/scalarType';
import { RUN_LIMITS } from '../limits';
import { NOTHING, type Value } from '../values';
import { entriesOf, keysOf } from './entries';
import { constructView, elementsOf, listed, viewOf, withoutHoles } from './lists';
import { conversion, NUMBER_FUNCTIONS } from './math';
import { constantOf, numberAs, numeric, truth, undecided, whole } from './numbers';
import { memberOf, setMember } from './objects';
import { contentOf, HOLE, implicit, is, newArray, textValue, type Step } from './step';

// Built-in functions, and those of libraries that are known by name. One that gives undefined is not followed.

function sized(length: number | undefined, element: Value): Value[] | undefined {
  const valid =
    length !== undefined && Number.isInteger(length) && length >= 0 && length <= RUN_LIMITS.elements;
  return valid ? Array<Value>(length).fill(element) : undefined;
}

/** The elements that `Array.from` and a typed array's `from` take. */
function elementsFrom(step: Step, [source = NOTHING, mapper]: readonly Value[]): Value[] | undefined {
  const entries = source.kind === 'pointer' ? entriesOf(step, source) : undefined;
  const onlyLength = entries?.length === 1 && entries[0][0] === 'length';
  const elements = onlyLength ? sized(constantOf(entries[0][1]), NOTHING) : elementsOf(step, source);
  return (
    elements &&
    withoutHoles(elements).map((each, index) =>
      mapper ? step.call(mapper, NOTHING, [each, whole(step, index)]) : each,
    )
  );
}

function callArray(step: Step, member: string | undefined, args: readonly Value[]): Value | undefined {
  const [first = NOTHING] = args;
  if (member === 'isArray') {
    const content = contentOf(step, first) ?? first;
    const open =
      content.kind === 'unknown' ||
      (content.kind === 'members' && content.rest) ||
      (content.kind === 'term' && content.value === undefined);
    return open
      ? undecided(step, first)
      : truth(step, content.kind === 'aggregate' && content.type.kind !== 'vector');
  }
  if (member === 'of' || (!member && args.length !== 1)) return listed(step, args);
  const elements =
    member === 'from' ? elementsFrom(step, args) : member ? undefined : sized(constantOf(first), HOLE);
  return elements && newArray(step, elements);
}

function callObject(
  step: Step,
  member: string | undefined,
  [object = NOTHING, ...others]: readonly Value[],
): Value | undefined {
  // Strict code that changed a frozen object would throw, so it is taken not to try.
  if (member === 'freeze' || member === 'seal') return object;
  if (member === 'keys') return keysOf(step, object);
  if (member === 'assign') {
    const sources = others.map((other) => entriesOf(step, other));
    if (sources.includes(undefined)) return undefined;
    for (const [key, value] of sources.flatMap((entries) => entries!))
      setMember(implicit(step), object, key, value);
    return object;
  }
  const entries = member === 'values' || member === 'entries' ? entriesOf(step, object) : undefined;
  return (
    entries &&
    newArray(
      step,
      entries.map(([key, value]) =>
        member === 'values' ? value : newArray(step, [textValue(`${key}`), value]),
      ),
    )
  );
}

function callView(
  step: Step,
  name: string,
  member: string | undefined,
  args: readonly Value[],
): Value | undefined {
  const [first] = args;
  if (!member) return constructView(step, name, args);
  if (name === 'Buffer' && member === 'alloc' && args.length === 1) return constructView(step, name, args);
  if (name === 'Buffer' && member === 'from' && is(first, 'view') && !first.element)
    return constructView(step, name, args);
  if (name === 'DataView' || name.endsWith('ArrayBuffer')) return undefined;
  const elements = member === 'of' ? args : member === 'from' ? elementsFrom(step, args) : undefined;
  return elements && viewOf(step, name, elements);
}

/** The numbers in a vector's or a built-in's arguments, if there are `count` of them. */
function lanesIn(step: Step, args: readonly Value[], count: number): readonly Value[] | undefined {
  const lanes = args.flatMap((each) => elementsOf(step, each) ?? each);
  return lanes.length === count && lanes.every(({ kind }) => kind === 'term' || kind === 'unknown')
    ? lanes
    : undefined;
}

export function vectorOfLanes(step: Step, lanes: readonly Value[]): Value {
  const { machine, site } = step;
  const group = {};
  const parts = lanes.map((lane, index) =>
    machine.labelled(numeric(step, lane), site, { how: 'part', slot: { group, index } }),
  );
  return machine.allocate({ kind: 'aggregate', type: vectorOf(DOUBLE, lanes.length), parts }, site);
}

/** The arguments of a packing built-in as its scalar or vector. */
export function lanesAs(step: Step, type: Type, args: readonly Value[]): Value {
  const { machine, site } = step;
  if (isScalar(type))
    return machine.convert(
      numeric(step, args[0], type.kind === 'int' && type.width === 64 ? BIGINT : DOUBLE),
      type,
    );
  if (type.kind !== 'vector') return NOTHING;
  const [first] = args;
  const byIndex = args.length === 1 && (is(first, 'view') || first.kind === 'unknown');
  const byName = args.length === 1 && entriesOf(step, first)?.some(([key]) => key === 'x');
  const read = (_: unknown, index: number): Value => memberOf(step, first, byName ? 'xyzw'[index] : index);
  const lanes =
    lanesIn(step, args, type.length) ??
    (byIndex || byName ? Array.from({ length: type.length }, read) : undefined);
  if (!lanes)
    return machine.unknown(
      type,
      { reason: 'this argument is not a known vector', site },
      args.flatMap((each) => contentOf(step, each) ?? []),
    );
  return { kind: 'aggregate', type, parts: lanes.map((lane) => numberAs(step, lane, type.element)) };
}

function callVector(step: Step, name: string, count: number, args: readonly Value[]): Value | undefined {
  const fills = name.includes('vec') && args.length === 1 && args[0].kind === 'term';
  const lanes = fills ? Array<Value>(count).fill(args[0]) : lanesIn(step, args, count);
  return lanes && vectorOfLanes(step, lanes);
}

export function callGlobal(step: Step, path: string, args: readonly Value[]): Value | undefined {
  const builtin = NUMBER_FUNCTIONS.get(path);
  if (builtin) return builtin(step, args);
  const [name, member, more] = path.split('.') as (string | undefined)[];
  if (!name || more) return undefined;
  if (name === 'Array') return callArray(step, member, args);
  if (name === 'Object') return callObject(step, member, args);
  if (VIEW_NAME.test(name)) return callView(step, name, member, args);
  if (CAST_NAME.test(name)) return conversion(intType(32, name[0] === 'i'))(step, args);
  const count = VECTOR_NAME.exec(name)?.[1];
  return count ? callVector(step, name, Number(count), args) : undefined;
}
