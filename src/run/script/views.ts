import { ACCESSOR_NAME } from '../../program/script/dynamics';
import { UNKNOWN } from '../../program/types';
import { BIGINT, DOUBLE, FLOAT, HALF, I32, intType, type ScalarType } from '../../syntax/scalarType';
import { implicitAt } from '../../syntax/source';
import { bytesOf, readScalar, writeScalars, type Access } from '../bytes';
import type { Term } from '../terms';
import { NOTHING, type Cell, type Secret, type Unknown, type Value } from '../values';
import { arithmetic, bigInt, constantOf, numberAs, numeric, truthy, whole } from './numbers';
import { fail, implicit, unknown, type Step, type View } from './step';

// Reading and writing the bytes behind typed arrays, DataViews and Buffers.

function scalarNamed(kind: string, width: number): ScalarType {
  if (kind !== 'Float' && kind !== 'Double') return intType(width, kind === 'Int');
  return width === 64 || kind === 'Double' ? DOUBLE : width === 16 ? HALF : FLOAT;
}

export function elementOf(name: string): ScalarType | undefined {
  const [, kind, width] = /(Uint|Int|Float)(\d+)/.exec(name === 'Buffer' ? 'Uint8' : name) ?? [];
  return kind ? scalarNamed(kind, Number(width)) : undefined;
}

export function strideOf({ element }: Pick<View, 'element'>): number {
  return element ? element.width / 8 : 1;
}

export function lengthOf(view: View): number | undefined {
  return view.size === undefined ? undefined : view.size / strideOf(view);
}

export function viewOn({ site }: Step, name: string, cell: Cell, extent: Partial<View> = {}): View {
  return {
    kind: 'handle',
    is: 'view',
    offset: 0,
    site,
    ...extent,
    name,
    element: elementOf(name),
    cells: [cell],
  };
}

const viewsBehind = new WeakMap<Secret, Map<string, View>>();

/** An unknown value that is taken to be a view. */
export function viewBehind(step: Step, name: string, value: Unknown): View {
  if (!viewsBehind.has(value.secret)) viewsBehind.set(value.secret, new Map());
  const views = viewsBehind.get(value.secret)!;
  if (!views.has(name))
    views.set(
      name,
      viewOn(step, name, step.machine.cellBehind(value), { floating: !name.endsWith('ArrayBuffer') }),
    );
  return views.get(name)!;
}

/** The byte offset that lies `count` strides after `start`. */
export function advanced(
  step: Step,
  start: number | Term,
  count: number | Term,
  stride: number,
): number | Term {
  if (typeof start === 'number' && typeof count === 'number') return start + count * stride;
  const helper = implicit(step);
  const [from, steps] = [start, count].map((each) => (typeof each === 'number' ? whole(step, each) : each));
  const distance = stride === 1 ? steps : arithmetic(helper, '*', steps, whole(step, stride));
  return (start === 0 ? distance : arithmetic(helper, '+', from, distance)) as Term;
}

function accessTo({ machine, site }: Step, name: string, bigEndian?: boolean): Access {
  return { builder: machine, site, name, by: 'view', bigEndian, unshared: true };
}

function read(
  step: Step,
  { cells: [cell] }: View,
  access: Access,
  at: number | Term,
  type: ScalarType,
): Term {
  const term = readScalar(access, bytesOf(access, step.machine.read(cell)), at, type);
  return type.kind === 'int' && type.width === 64 ? step.machine.convert(term, BIGINT, step.site) : term;
}

function write(
  { machine }: Step,
  { cells: [cell] }: View,
  access: Access,
  at: number | Term,
  terms: readonly Term[],
): void {
  const bytes = writeScalars(access, bytesOf(access, machine.read(cell)), at, terms);
  machine.write(cell, { ...bytes, type: UNKNOWN });
}

function asStored(step: Step, value: Value | undefined, type: ScalarType): Term {
  const isBig = type.kind === 'int' && type.width === 64;
  return isBig ? step.machine.convert(bigInt(step, value), type) : numberAs(step, value, type);
}

function clamped(step: Step, value: Value): Term {
  const { machine, site } = implicit(step);
  const low = machine.apply(
    'max',
    DOUBLE,
    [numberAs(step, value, DOUBLE), machine.supplied(0, DOUBLE, site)],
    site,
  );
  return machine.apply(
    'roundEven',
    DOUBLE,
    [machine.apply('min', DOUBLE, [low, machine.supplied(255, DOUBLE, site)], site)],
    site,
  );
}

function isOutside(view: View, index: number | Term): boolean {
  return (
    typeof index === 'number' &&
    !(Number.isInteger(index) && index >= 0 && index < (lengthOf(view) ?? Infinity))
  );
}

export function readElement(step: Step, view: View, index: number | Term): Value {
  if (isOutside(view, index)) return NOTHING;
  return read(
    step,
    view,
    accessTo(step, view.name),
    advanced(step, view.offset, index, strideOf(view)),
    view.element!,
  );
}

/** Stores values side by side. A store outside a typed array does nothing. */
export function writeElements(step: Step, view: View, index: number | Term, values: readonly Value[]): void {
  const terms = values.map((value) =>
    asStored(step, view.name === 'Uint8ClampedArray' ? clamped(step, value) : value, view.element!),
  );
  step.machine.charge(terms.length >> 2);
  if (terms.length && !isOutside(view, index))
    write(step, view, accessTo(step, view.name), advanced(step, view.offset, index, strideOf(view)), terms);
}

/** An index or offset, which is a term only if it is not known. */
export function indexOf(step: Step, value: Value): number | Term {
  const term = step.machine.settled(numeric(step, value));
  step.machine.use(term, implicitAt(step.site), { how: 'index' });
  return term.value === undefined ? term : Number(term.value);
}

function isOutOfRange({ value }: Term, { kind, width, signed }: ScalarType): boolean {
  const span = 1n << BigInt(width);
  const least = signed ? -span / 2n : 0n;
  return kind === 'int' && value !== undefined && (value < least || value > least + span - 1n);
}

/** `getUint16`, `readUInt32LE` and their kin. Undefined if this is no such call. */
export function callAccessor(
  step: Step,
  receiver: Value,
  method: string,
  args: readonly Value[],
): Value | undefined {
  const { machine, site } = step;
  const [, verb, kind, width, order] = ACCESSOR_NAME.exec(method) ?? [];
  if (!verb) return undefined;
  const name = verb === 'get' || verb === 'set' ? 'DataView' : 'Buffer';
  const stores = verb === 'set' || verb === 'write';
  const [value, given] =
    verb === 'set' ? [args.at(1), args.at(0)] : stores ? [args.at(0), args.at(1)] : [undefined, args.at(0)];
  const type = scalarNamed(kind, Number(width));
  const term =
    stores && name === 'Buffer'
      ? numeric(step, value, type.kind === 'int' && type.width === 64 ? BIGINT : DOUBLE)
      : undefined;
  if (term) machine.use(term, implicitAt(site), { how: 'passed', name: method });
  // Without an offset, an unknown object is more likely a reader that keeps its own place.
  const view =
    receiver.kind === 'unknown' && given && (value || !stores)
      ? viewBehind(step, name, receiver)
      : (receiver as View);
  if (view.kind !== 'handle' || view.name !== name) return undefined;
  const flag =
    name === 'DataView' ? truthy(step, args.at(stores ? 2 : 1) ?? NOTHING).value : BigInt(order !== 'BE');
  const index = given && given !== NOTHING ? indexOf(step, given) : 0;
  const offset = typeof index === 'number' ? Math.trunc(index) || 0 : index;
  if (typeof offset === 'number' && (offset < 0 || offset + type.width / 8 > (view.size ?? Infinity)))
    return fail(step, `offset ${offset} is outside the ${name}, which throws`);
  if (term && isOutOfRange(term, type))
    return fail(step, `${term.value} is out of range for ${method}, which throws`);
  // In an unknown byte order, the bytes are taken to be at an unknown place.
  const at =
    flag === undefined
      ? machine.input(I32, { reason: 'the byte order is not known', site })
      : advanced(step, view.offset, offset, 1);
  const access = accessTo(step, method, flag === 0n);
  if (!stores)
    return machine.labelled(read(step, view, access, at, type), site, { how: 'result', name: method });
  write(step, view, access, at, [
    machine.copy(asStored(step, term ?? value, type), site, { how: 'write', storage: storageOf(view) }),
  ]);
  if (name === 'DataView') return NOTHING;
  return constantOf(given) === undefined && given
    ? unknown(step, 'the offset is not known')
    : whole(step, (offset as number) + type.width / 8);
}

/** What other functions may call the memory of a view that was not made in this run. */
export function storageOf({ cells: [cell] }: View): { key: string } | undefined {
  return cell.lifetime === 'heap' ? undefined : { key: `${cell.name || cell.site.start}[]` };
}
