import { DEFAULT_ROUNDING } from '../../codec/encode';
import { ANY, DOUBLE, FLOAT, HALF, intType, type ScalarType } from '../../syntax/scalarType';
import type { CallNode, Expression, NameNode } from '../../syntax/tree';
import { doubtWordAsNumber } from '../faults/wordInFloat';
import { anyOf } from '../values/join';
import { asScalar } from '../values/parts';
import { isInteger, unknown, type Scalar, type Value, type View } from '../values/value';
import { indexKey } from './access';
import { convert } from './convert';
import { decodeDouble, decodeWord } from './decoding';
import { encodeLanes } from './encoding';
import type { Evaluation } from './evaluation';
import { layoutNamed, type Packer } from './packing';
import { evidenceAt, markUse } from './roles';
import { noteStored } from './slices';

/** A place in a buffer: a byte offset, or an element's `indexKey` when the index is not a constant. */
type Address = number | string;

interface Access {
  readonly type: ScalarType;
  readonly address: Address;
  readonly bigEndian: boolean;
}

export interface Store extends Access {
  readonly value: Scalar;
  readonly path: number;
}

const REMEMBERED_STORES = 32;

function elementType(name: string): ScalarType | undefined {
  const [, kind, bits] = /^(?:[gs]et)?(?:Big)?(Uint|Int|Float)(8|16|32|64)(?:Array)?$/.exec(name) ?? [];
  if (!kind) return undefined;
  return kind === 'Float'
    ? bits === '64'
      ? DOUBLE
      : bits === '32'
        ? FLOAT
        : HALF
    : intType(Number(bits), kind === 'Int');
}

export function constructView(
  run: Evaluation,
  name: string,
  args: readonly Value[],
  node: Expression,
): Value | undefined {
  const element = name.endsWith('Array') ? elementType(name) : undefined;
  if (!element && name !== 'DataView' && name !== 'ArrayBuffer') return undefined;
  const [first, offset] = args;
  const shares = first?.kind === 'view' && !first.element && (!offset || asScalar(offset, node).known === 0n);
  if (shares) return { kind: 'view', name, element, buffer: first.buffer };
  if (first?.kind === 'scalar') markUse(run, first, 'a size');
  if (element === HALF && first?.kind === 'lanes')
    for (const item of first.items) convert(run, asScalar(item, node), HALF, node);
  if (element === FLOAT && first?.kind === 'lanes')
    for (const item of first.items) if (item.kind === 'scalar') doubtWordAsNumber(run, item, item.node);
  const initial = element && first?.kind === 'lanes' ? { type: element, items: first.items } : undefined;
  return { kind: 'view', name, element, buffer: { initial } };
}

/** The view that a parameter or member of this type is. */
export function viewOfType(name: string | undefined): View | undefined {
  const element = name?.endsWith('Array') ? elementType(name) : undefined;
  return name && (element ?? name === 'DataView') ? { kind: 'view', name, element, buffer: {} } : undefined;
}

/** A value of unknown type is a `DataView` if it has one's methods. */
export function asDataView(receiver: Value, method: string): Value {
  if (receiver.kind !== 'scalar' || !/^[gs]et/.test(method) || !elementType(method)) return receiver;
  const parts = (receiver.parts ??= new Map<string, Value>());
  if (!parts.has('as view')) parts.set('as view', viewOfType('DataView')!);
  return parts.get('as view')!;
}

function addressOf(index: Value | undefined, stride: number): Address {
  return index?.kind === 'scalar' && isInteger(index)
    ? Number(index.known) * stride
    : `${index && indexKey(index)}:${stride}`;
}

function store(run: Evaluation, { buffer }: View, access: Access, given: Value, node: Expression): void {
  const value = asScalar(given, node);
  noteStored(run, value, '', false);
  if (access.type === FLOAT) doubtWordAsNumber(run, value, value.node);
  const stored = convert(run, value, access.type, node);
  run.stores.set(buffer, [
    ...(run.stores.get(buffer) ?? []).slice(-REMEMBERED_STORES),
    { ...access, value: stored, path: run.path },
  ]);
}

/** What was last written at exactly this place, through any view. */
function lastStore(
  run: Evaluation,
  { buffer }: View,
  { type, address, bigEndian }: Access,
  node: Expression,
): Scalar | undefined {
  const overlaps = (other: Store): boolean =>
    typeof address === 'number' && typeof other.address === 'number'
      ? other.address < address + type.width / 8 && address < other.address + other.type.width / 8
      : true;
  const stores = (run.stores.get(buffer) ?? []).filter(overlaps);
  const last = stores.at(-1);
  if (last) {
    if (last.address !== address || last.type.width !== type.width || last.bigEndian !== bigEndian)
      return undefined;
    return last.path === run.path
      ? last.value
      : asScalar(
          anyOf(
            stores
              .filter((other) => other.address === address && other.type === last.type)
              .map((other) => other.value),
            node,
          ),
          node,
        );
  }
  const { initial } = buffer;
  if (initial?.type.width !== type.width || bigEndian) return undefined;
  const item = typeof address === 'number' ? initial.items.at(address / (type.width / 8)) : undefined;
  // Other functions may have written to the buffer since, unless it was made in this one.
  const fresh = item?.kind === 'scalar' && item.node.start >= (run.subject?.start ?? 0) && run.general;
  return convert(
    run,
    asScalar(fresh ? item : anyOf(item ? [item] : initial.items, node), node),
    initial.type,
    node,
  );
}

function load(run: Evaluation, view: View, access: Access, name: string, node: Expression): Value {
  const { type, address, bigEndian } = access;
  const packer = (): Packer => ({
    name: { kind: 'name', start: node.start, end: node.start, name },
    node,
    layout: layoutNamed(`float${type.width}`),
    rounding: DEFAULT_ROUNDING,
    evidence: evidenceAt(run, 'view', name, node),
  });
  const written = lastStore(run, view, access, node);
  if (written && (written.type.kind === 'float') === (type.kind === 'float'))
    return convert(run, written, type, node);
  if (written && type.width > 8)
    return type.kind === 'float'
      ? decodeWord(run, packer(), written)
      : encodeLanes(run, packer(), [written], type);
  if (type === DOUBLE && typeof address === 'number') {
    const [first, second] = [0, 4].map((offset) =>
      lastStore(run, view, { type: intType(32, false), address: address + offset, bigEndian }, node),
    );
    if (first?.type.kind === 'int' && second?.type.kind === 'int')
      return bigEndian
        ? decodeDouble(run, packer(), second, first)
        : decodeDouble(run, packer(), first, second);
  }
  return unknown(type, node);
}

export function storeInView(
  run: Evaluation,
  view: View,
  index: Value | undefined,
  value: Value,
  node: Expression,
): void {
  const type = view.element;
  if (type && index)
    store(run, view, { type, address: addressOf(index, type.width / 8), bigEndian: false }, value, node);
}

export function loadFromView(run: Evaluation, view: View, index: Value, node: Expression): Value {
  const type = view.element;
  return type
    ? load(run, view, { type, address: addressOf(index, type.width / 8), bigEndian: false }, view.name, node)
    : unknown(ANY, node);
}

/** A `DataView`'s getters and setters, which are big-endian unless told otherwise. */
export function callOnView(
  run: Evaluation,
  view: View,
  method: NameNode,
  args: readonly Value[],
  node: CallNode,
): Value | undefined {
  const type = view.element ? undefined : elementType(method.name);
  const sets = method.name.startsWith('set');
  const flag = args.at(sets ? 2 : 1);
  if (!type || args.length < (sets ? 2 : 1) || (flag && asScalar(flag, node).known === undefined)) {
    if (!method.name.startsWith('get'))
      run.stores.set(view.buffer, [
        { type: ANY, address: '', bigEndian: false, value: unknown(ANY, node), path: run.path },
      ]);
    return undefined;
  }
  markUse(run, args[0], 'an offset');
  const access = { type, address: addressOf(args[0], 1), bigEndian: !flag || !asScalar(flag, node).known };
  if (!sets) return load(run, view, access, method.name, node);
  store(run, view, access, args[1], node);
  return unknown(ANY, node);
}
