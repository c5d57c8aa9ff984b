import { UNKNOWN } from '../../program/types';
import { RUN_LIMITS } from '../limits';
import { NOTHING, type Cell, type Value } from '../values';
import { constantOf, numeric } from './numbers';
import { contentOf, fail, HOLE, implicit, is, newArray, unknown, type Step, type View } from './step';
import {
  advanced,
  elementOf,
  indexOf,
  lengthOf,
  readElement,
  strideOf,
  viewBehind,
  viewOn,
  writeElements,
} from './views';

// What arrays and typed arrays have in common, and the making of views.

/** The parts of a longer array are data, and are not told apart. */
const MOST_LABELLED = 16;

/** The elements of an array or typed array, holes included, if their number is known. */
export function elementsOf(step: Step, list: Value): readonly Value[] | undefined {
  if (!is(list, 'view')) {
    const content = list.kind === 'pointer' ? contentOf(step, list) : undefined;
    return content?.kind === 'aggregate' ? content.parts : undefined;
  }
  const length = list.element && lengthOf(list);
  if (length === undefined || length > RUN_LIMITS.elements) return undefined;
  step.machine.charge(length >> 2);
  return Array.from({ length }, (_, index) => readElement(implicit(step), list, index));
}

export function withoutHoles(elements: readonly Value[]): Value[] {
  return elements.map((element) => (element === HOLE ? NOTHING : element));
}

/** The operands from `first` on, with those that are spread taken apart. Undefined if one can't be. */
export function argumentsOf(step: Step, operands: readonly Value[], first: number): Value[] | undefined {
  const values: Value[] = [];
  for (let at = first; at < operands.length; at++) {
    const operand = step.operation.operands[at];
    const spread = operand.op === 'dynamic' && operand.name === 'spread';
    const elements = spread ? elementsOf(step, operands[at]) : [operands[at]];
    if (!elements || (spread && values.length + elements.length > RUN_LIMITS.elements)) return undefined;
    for (const element of spread ? withoutHoles(elements) : elements) values.push(element);
  }
  return values;
}

/** An array whose elements the source lists. */
export function listed(step: Step, elements: readonly Value[]): Value {
  const group = {};
  const label = (part: Value, index: number): Value =>
    step.machine.labelled(part, step.site, { how: 'part', slot: { group, index } });
  return newArray(step, elements.length > MOST_LABELLED ? elements : elements.map(label));
}

function zeroed(step: Step, name: string, length: number | undefined): View {
  const { cell } = step.machine.allocate({ kind: 'bytes', type: UNKNOWN, pieces: new Map() }, step.site);
  const size = length === undefined ? undefined : length * strideOf({ element: elementOf(name) });
  // A small Buffer may be a piece of a pool.
  return viewOn(step, name, cell, name === 'Buffer' ? { size, floating: true } : { size, bufferSize: size });
}

/** A new typed array with these elements. */
export function viewOf(step: Step, name: string, elements: readonly Value[]): View {
  const view = zeroed(step, name, elements.length);
  writeElements(step, view, 0, withoutHoles(elements));
  return view;
}

/** A new list of the same kind as another. */
export function listLike(step: Step, model: Value, elements: readonly Value[]): Value {
  return is(model, 'view') ? viewOf(step, model.name, elements) : newArray(step, elements);
}

/** A view made from something unknown, which may be a length, a list to copy or a buffer to share. */
function viewOfUnknown(step: Step, name: string, from: Value): View {
  const { machine, site } = step;
  const behind = { reason: `what this ${name} holds is not known`, site };
  const cell: Cell = {
    name: '',
    type: UNKNOWN,
    site,
    lifetime: 'heap',
    addressed: true,
    behind: from.kind === 'unknown' ? behind : undefined,
  };
  const content = is(from, 'view') ? undefined : contentOf(step, from);
  machine.state.cells.set(cell, machine.unknown(UNKNOWN, behind, content && [content]));
  const view = viewOn(step, name, cell);
  if (from.kind === 'unknown') machine.escape(view);
  return view;
}

function viewOfBuffer(step: Step, name: string, buffer: View, [start, count]: readonly Value[]): Value {
  const { machine, site } = step;
  const stride = strideOf({ element: elementOf(name) });
  const given = start && start !== NOTHING ? indexOf(step, start) : 0;
  const offset = typeof given === 'number' ? Math.trunc(given) || 0 : given;
  const room = typeof offset === 'number' && buffer.size !== undefined ? buffer.size - offset : undefined;
  const length = count && count !== NOTHING ? indexOf(step, count) : undefined;
  const size =
    length === undefined ? room : typeof length === 'number' ? (Math.trunc(length) || 0) * stride : undefined;
  const misplaced = typeof offset === 'number' && (offset < 0 || offset % stride !== 0);
  if (misplaced || (size !== undefined && (size < 0 || size % stride !== 0 || size > (room ?? size))))
    return fail(step, `this ${name} does not fit its buffer, which throws`);
  const base = buffer.floating
    ? numeric(step, machine.unknown(UNKNOWN, { reason: 'where the view lies is not known', site }))
    : 0;
  return viewOn(step, name, buffer.cells[0], {
    offset: advanced(step, base, offset, 1),
    size,
    bufferSize: buffer.size,
    floating: buffer.floating,
  });
}

export function constructView(step: Step, name: string, args: readonly Value[]): Value {
  const [first = NOTHING, ...rest] = args;
  const isBuffer = name.endsWith('ArrayBuffer');
  if (!isBuffer && is(first, 'view') && first.name.endsWith('ArrayBuffer'))
    return viewOfBuffer(step, name, first, rest);
  if (
    !isBuffer &&
    first.kind === 'unknown' &&
    (name === 'DataView' || rest.length || first.secret.origin.name === 'buffer')
  )
    return viewOfBuffer(step, name, viewBehind(step, 'ArrayBuffer', first), rest);
  if (name === 'DataView') return unknown(step, 'the buffer of this DataView is not known');
  if (first === NOTHING) return zeroed(step, name, 0);
  if (isBuffer || (first.kind === 'term' && first.plain.op !== 'input' && first.plain.op !== 'select')) {
    indexOf(step, first);
    const length = constantOf(first);
    if (length !== undefined && !(length > -1 && length < 2 ** 32))
      return fail(step, `${length} is not a length, so this throws`);
    return zeroed(step, name, length && Math.trunc(length));
  }
  if (constantOf(first) !== undefined) return zeroed(step, name, Math.trunc(constantOf(first)!) || 0);
  const elements = elementsOf(step, first);
  return elements ? viewOf(step, name, elements) : viewOfUnknown(step, name, first);
}
