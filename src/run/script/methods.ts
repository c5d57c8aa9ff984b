import { BOOL } from '../../syntax/scalarType';
import { RUN_LIMITS } from '../limits';
import type { Term } from '../terms';
import { NOTHING, type Pointer, type Value } from '../values';
import { elementsOf, listLike, viewOf, withoutHoles } from './lists';
import { compare, constantOf, isBigInt, truth, truthy, whole } from './numbers';
import { contentOf, fail, HOLE, implicit, is, newArray, unknown, type Step, type View } from './step';
import { advanced, indexOf, lengthOf, readElement, strideOf, viewOn, writeElements } from './views';

// The methods of arrays and typed arrays. One that gives undefined can't be followed, and is run as unknown code.

interface Call {
  readonly step: Step;
  readonly list: Pointer | View;
  readonly elements: readonly Value[];
  readonly args: readonly Value[];
}

type Method = (call: Call) => Value | undefined;

/** A position that counts from the end if it is negative. */
function position(value: Value | undefined, length: number, fallback: number): number | undefined {
  const given = !value || value === NOTHING ? fallback : constantOf(value);
  if (given === undefined) return undefined;
  const index = Math.trunc(given) || 0;
  return index < 0 ? Math.max(0, length + index) : Math.min(index, length);
}

function range([from, to]: readonly (Value | undefined)[], length: number): [number, number] | undefined {
  const [start, end] = [position(from, length, 0), position(to, length, length)];
  return start === undefined || end === undefined ? undefined : [start, Math.max(start, end)];
}

function replace({ step, list }: Call, parts: readonly Value[]): Value {
  const { machine } = step;
  machine.charge(parts.length >> 5);
  if (is(list, 'view')) writeElements(step, list, 0, parts);
  else machine.write(list.cell, { kind: 'aggregate', type: list.type, parts });
  return list;
}

/** Calls back for each element as it then is, until `take` gives a result. Null if the array stops being known. */
function visit(
  { step, list, elements }: Call,
  take: (element: Value, index: number, rest: Value[]) => Value | null | void,
  { backwards = false, holes = false } = {},
): Value | null | undefined {
  for (let count = 0; count < elements.length && !step.machine.state.ended; count++) {
    const index = backwards ? elements.length - 1 - count : count;
    const now = is(list, 'view') ? [] : elementsOf(step, list);
    if (!now) return null;
    const element = is(list, 'view') ? readElement(implicit(step), list, index) : (now[index] ?? HOLE);
    if (element === HOLE && !holes) continue;
    const result = take(element === HOLE ? NOTHING : element, index, [whole(step, index), list]);
    if (result !== undefined) return result;
  }
  return undefined;
}

function callBack(
  { step, args: [callback = NOTHING, self = NOTHING] }: Call,
  element: Value,
  rest: Value[],
): Value {
  return step.call(callback, self, [element, ...rest]);
}

function mapped(call: Call): Value[] | undefined {
  const results = call.elements.map((): Value => HOLE);
  return visit(call, (element, index, rest) => void (results[index] = callBack(call, element, rest))) === null
    ? undefined
    : results;
}

function search(
  wanted: boolean,
  result: (step: Step, element: Value | undefined, index: number) => Value,
  options = {},
): Method {
  return (call) => {
    const found = visit(
      call,
      (element, index, rest) => {
        const { value } = truthy(call.step, callBack(call, element, rest));
        return value === undefined
          ? null
          : Boolean(value) === wanted
            ? result(call.step, element, index)
            : undefined;
      },
      options,
    );
    return found === null ? undefined : (found ?? result(call.step, undefined, -1));
  };
}

function reducer(backwards: boolean): Method {
  return (call) => {
    const { step, args } = call;
    let total = args.at(1);
    const lost = visit(
      call,
      (element, _, rest) =>
        void (total = total ? step.call(args[0], NOTHING, [total, element, ...rest]) : element),
      { backwards },
    );
    return lost === null ? undefined : (total ?? fail(step, 'an empty array is reduced, which throws'));
  };
}

function filter(call: Call): Value | undefined {
  const kept: Value[] = [];
  const lost = visit(call, (element, _, rest) => {
    const { value } = truthy(call.step, callBack(call, element, rest));
    if (value) kept.push(element);
    return value === undefined ? null : undefined;
  });
  return lost === null ? undefined : listLike(call.step, call.list, kept);
}

function indexIn({ step, elements, args }: Call, backwards: boolean): Value {
  const tests = elements.map((each) =>
    each === HOLE ? 0n : compare(implicit(step), '===', each, args[0] ?? NOTHING).value,
  );
  if (tests.includes(undefined) || args.length > 1)
    return unknown(step, 'which element matches is not known');
  return whole(step, backwards ? tests.lastIndexOf(1n) : tests.indexOf(1n));
}

function includes(call: Call): Value {
  const { step, args } = call;
  // Only this search finds a NaN or a hole.
  const plain = args[0]?.kind === 'term' ? !Number.isNaN(args[0].value) : is(args[0], 'text');
  const index = plain ? constantOf(indexIn(call, false)) : undefined;
  return index === undefined
    ? step.machine.input(BOOL, { reason: 'which element matches is not known', site: step.site })
    : truth(step, index >= 0);
}

function flattened(step: Step, values: readonly Value[]): Value[] | undefined {
  const result: Value[] = [];
  for (const value of values) {
    const content = value.kind === 'pointer' ? contentOf(step, value) : value;
    if (
      content?.kind === 'unknown' ||
      (content?.kind === 'members' && content.rest) ||
      result.length > RUN_LIMITS.elements
    )
      return undefined;
    for (const part of content?.kind === 'aggregate' ? content.parts : [value]) result.push(part);
  }
  return result;
}

function flat(step: Step, values: readonly Value[] | undefined): Value | undefined {
  const parts = values && flattened(step, values);
  return (
    parts &&
    newArray(
      step,
      parts.filter((part) => part !== HOLE),
    )
  );
}

function sorted({ step, list, elements, args: [order] }: Call): Value[] | undefined {
  // An array's own order is that of its elements as strings.
  if ((!order && !is(list, 'view')) || elements.some((each) => each === HOLE || each === NOTHING))
    return undefined;
  let known = true;
  const result = elements.toSorted((a, b) => {
    const difference = order
      ? constantOf(step.call(order, NOTHING, [a, b]))
      : isBigInt(a)
        ? undefined
        : constantOf(a)! - constantOf(b)!;
    known &&=
      difference !== undefined &&
      !Number.isNaN(difference) &&
      (Boolean(order) || difference !== 0 || Object.is((a as Term).value, (b as Term).value));
    return difference || 0;
  });
  return known ? result : undefined;
}

function splice(call: Call): Value | undefined {
  const { step, elements, args } = call;
  const start = position(args.at(0), elements.length, 0);
  const count = args.length > 1 ? constantOf(args[1]) : args.length && elements.length;
  if (start === undefined || count === undefined) return undefined;
  const parts = [...elements];
  const removed = parts.splice(start, count, ...args.slice(2));
  replace(call, parts);
  return newArray(step, removed);
}

/** `make` of a value, unless there is none. */
function given<T>(value: T | undefined, make: (value: T) => Value): Value | undefined {
  return value === undefined ? undefined : make(value);
}

const element = (_: Step, found: Value | undefined): Value => found ?? NOTHING;
const index = (step: Step, _: Value | undefined, at: number): Value => whole(step, at);

const LIST_METHODS = new Map<string, Method>([
  ['map', (call) => given(mapped(call), (results) => listLike(call.step, call.list, results))],
  ['forEach', (call) => given(mapped(call), () => NOTHING)],
  ['filter', filter],
  ['reduce', reducer(false)],
  ['reduceRight', reducer(true)],
  ['some', search(true, (step, _, at) => truth(step, at >= 0))],
  ['every', search(false, (step, _, at) => truth(step, at < 0))],
  ['find', search(true, element, { holes: true })],
  ['findIndex', search(true, index, { holes: true })],
  ['findLast', search(true, element, { holes: true, backwards: true })],
  ['findLastIndex', search(true, index, { holes: true, backwards: true })],
  ['indexOf', (call) => indexIn(call, false)],
  ['lastIndexOf', (call) => indexIn(call, true)],
  ['includes', includes],
  [
    'at',
    ({ elements, args }) => given(constantOf(args[0]), (at) => withoutHoles(elements).at(at) ?? NOTHING),
  ],
  [
    'slice',
    ({ step, list, elements, args }) =>
      given(range(args, elements.length), (span) => listLike(step, list, elements.slice(...span))),
  ],
  [
    'fill',
    (call) =>
      given(range(call.args.slice(1), call.elements.length), (span) =>
        replace(call, [...call.elements].fill(call.args[0] ?? NOTHING, ...span)),
      ),
  ],
  ['reverse', (call) => replace(call, call.elements.toReversed())],
  ['toReversed', ({ step, list, elements }) => listLike(step, list, withoutHoles(elements).reverse())],
  ['sort', (call) => given(sorted(call), (parts) => replace(call, parts))],
  ['toSorted', (call) => given(sorted(call), (parts) => listLike(call.step, call.list, parts))],
  ['values', ({ step, elements }) => newArray(step, withoutHoles(elements))],
  [
    'keys',
    ({ step, elements }) =>
      newArray(
        step,
        elements.map((_, at) => whole(step, at)),
      ),
  ],
  [
    'entries',
    ({ step, elements }) =>
      newArray(
        step,
        withoutHoles(elements).map((each, at) => newArray(step, [whole(step, at), each])),
      ),
  ],
  ['join', ({ step }) => unknown(step, 'strings are not run')],
  [
    'copyWithin',
    (call) => {
      const { elements, args } = call;
      const span = range(args.slice(1), elements.length);
      return (
        span &&
        given(position(args.at(0), elements.length, 0), (to) =>
          replace(call, [...elements].copyWithin(to, ...span)),
        )
      );
    },
  ],
]);

function grow(call: Call, parts: readonly Value[]): Value {
  replace(call, parts);
  return whole(call.step, parts.length);
}

function shrink(call: Call, at: number): Value {
  replace(call, call.elements.toSpliced(at, 1));
  return withoutHoles([call.elements.at(at) ?? NOTHING])[0];
}

const ARRAY_METHODS = new Map<string, Method>([
  ['push', (call) => grow(call, [...call.elements, ...call.args])],
  ['unshift', (call) => grow(call, [...call.args, ...call.elements])],
  ['pop', (call) => shrink(call, -1)],
  ['shift', (call) => shrink(call, 0)],
  ['splice', splice],
  [
    'concat',
    ({ step, list, args }) => given(flattened(step, [list, ...args]), (parts) => newArray(step, parts)),
  ],
  ['flat', ({ step, elements, args }) => (args.length ? undefined : flat(step, elements))],
  ['flatMap', (call) => flat(call.step, mapped(call))],
]);

function subarray(step: Step, view: View, args: readonly Value[]): Value {
  const length = lengthOf(view);
  const stride = strideOf(view);
  const span = length === undefined ? undefined : range(args, length);
  const first = span?.[0] ?? (args.length ? constantOf(args[0]) : 0);
  const unplaced = (): Term => indexOf(step, unknown(step, 'where the view lies is not known')) as Term;
  const start = first !== undefined && Number.isInteger(first) && first >= 0 ? first : unplaced();
  return viewOn(step, view.name, view.cells[0], {
    ...view,
    offset: advanced(step, view.offset, start, stride),
    size: span && (span[1] - span[0]) * stride,
  });
}

function setElements(step: Step, view: View, [source = NOTHING, start]: readonly Value[]): Value | undefined {
  const elements = elementsOf(step, source);
  const at = start && start !== NOTHING ? indexOf(step, start) : 0;
  if (!elements) return undefined;
  if (typeof at === 'number' && (at < 0 || at + elements.length > (lengthOf(view) ?? Infinity)))
    return fail(step, 'the elements do not fit, so set throws');
  writeElements(step, view, typeof at === 'number' ? Math.trunc(at) || 0 : at, withoutHoles(elements));
  return NOTHING;
}

function sliceBuffer(step: Step, buffer: View, args: readonly Value[]): Value | undefined {
  const bytes = elementsOf(step, viewOn(step, 'Uint8Array', buffer.cells[0], buffer));
  const span = bytes && range(args, bytes.length);
  const copy = span && viewOf(step, 'Uint8Array', bytes.slice(...span));
  return copy && viewOn(step, buffer.name, copy.cells[0], copy);
}

export function callListMethod(
  step: Step,
  list: Pointer | View,
  name: string,
  args: readonly Value[],
): Value | undefined {
  if (is(list, 'view')) {
    if (!list.element)
      return name === 'slice' && list.name !== 'DataView' ? sliceBuffer(step, list, args) : undefined;
    if (name === 'subarray' || (name === 'slice' && list.name === 'Buffer'))
      return subarray(step, list, args);
    if (name === 'set') return setElements(step, list, args);
  }
  const method = LIST_METHODS.get(name) ?? (is(list, 'view') ? undefined : ARRAY_METHODS.get(name));
  const elements = method && elementsOf(step, list);
  return elements && method({ step, list, elements, args });
}
