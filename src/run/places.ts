import type { Expression, Place } from '../program/operations';
import { partType, sameType, sizeOf, UNKNOWN, type Member, type Type } from '../program/types';
import { I32, intType } from '../syntax/scalarType';
import { implicitAt, type Site } from '../syntax/source';
import { bitsOfPart, bytesOf, partOffset, readValue, writeValue, type Access } from './bytes';
import type { Machine } from './machine';
import { partOf, plainKey, withPart } from './parts';
import type { Term } from './terms';
import type { Cell, Key, Pointer, Value } from './values';

/** A place, once its indexes and pointers have been evaluated. */
export interface Location {
  /** A cell, or a value that is in none. */
  readonly root: Cell | Value;
  readonly path: readonly Key[];
  /** The type of what the path leads to, and of what that is a part of. */
  readonly held: Type;
  readonly container?: Type;
  /** What the path leads to is taken as bytes, and the place lies at this offset in them. */
  readonly view?: { readonly offset: number | undefined; readonly bits?: Member['bits'] };
  readonly lanes?: readonly number[];
  /** Where the view's offset is not known: what it is computed from, so that two reads there agree. */
  readonly address?: string;
}

const BYTE = intType(8, false);

function sum(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined || Number.isNaN(a) ? undefined : a + b;
}

function partLocation(whole: Location, type: Type, key: Key): Location {
  const { root, path, view, lanes } = whole;
  const index = plainKey(key);
  if (lanes && typeof index === 'number') key = lanes[index] ?? index;
  if (!view && !(type.kind === 'struct' && type.union))
    return {
      root,
      path: [...path, key],
      held: partType(lanes ? whole.held : type, index),
      container: whole.held,
    };
  const known = typeof index === 'number';
  const offset = known ? sum(view ? view.offset : 0, partOffset(type, index)) : undefined;
  const address = whole.address && `${whole.address}.${index}`;
  return {
    ...whole,
    lanes: undefined,
    address,
    view: { offset, bits: known ? bitsOfPart(type, index) : undefined },
  };
}

function indexOf(machine: Machine, index: Expression): Term {
  const term = machine.scalar(machine.evaluate(index), index.type, index.site);
  machine.use(term, implicitAt(index.site), { how: 'index' });
  return machine.settled(term);
}

function addKeys(machine: Machine, first: Key, more: Term, site: Site): Key {
  const start = plainKey(first);
  if (start === 0) return more;
  if (typeof start === 'number' && more.value !== undefined) return start + Number(more.value);
  const term = typeof first === 'object' ? first : machine.supplied(BigInt(Number(first) || 0), I32, site);
  return machine.apply('add', term.type, [term, machine.convert(more, term.type)], implicitAt(site));
}

/** What a pointer points to as a `type`, `index` of them on. */
export function pointee(machine: Machine, value: Value, type: Type, site: Site, index?: Term): Location {
  if (value.kind !== 'pointer') {
    if (value.kind !== 'unknown') return { root: value, path: [], held: type, view: { offset: undefined } };
    const target = value.type.kind === 'pointer' ? value.type.target : type;
    const cell = machine.cellBehind(value, { kind: 'array', element: target });
    value = { kind: 'pointer', cell, path: [0], type: partType(cell.type, 0), container: cell.type };
  }
  if (value.type.kind === 'array' && value.offset === undefined && sameType(value.type.element, type))
    value = { ...value, path: [...value.path, 0], type, container: value.type };
  const { cell: root, path, container, offset } = value;
  const own: Location = { root, path, held: value.type, container };
  const moves = index !== undefined && index.value !== 0n;
  const untyped = type.kind === 'unknown' || value.type.kind === 'unknown';
  if (offset === undefined && (untyped || sameType(value.type, type))) {
    if (!moves) return own;
    if (container && 'element' in container)
      return { ...own, path: [...path.slice(0, -1), addKeys(machine, path[path.length - 1], index, site)] };
  }
  const size = sizeOf(type);
  const steps = !moves ? 0 : index.value === undefined || !size ? undefined : Number(index.value) * size;
  const found = widened(own, sum(offset ?? 0, steps), size);
  if (found.view?.offset !== undefined || (Number.isNaN(offset) && !value.address) || !size) return found;
  return {
    ...found,
    address: [...path.map(plainKey), value.address ?? offset, size, moves && plainKey(index)].join(),
  };
}

/** `size` bytes at an offset from a location. They may reach into its neighbours, if it has any. */
export function widened(own: Location, offset: number | undefined, size: number | undefined): Location {
  const { root, path, held, container } = own;
  const within = (type: Type, at: number | undefined): boolean =>
    at !== undefined && at >= 0 && size !== undefined && at + size <= (sizeOf(type) ?? Infinity);
  if (within(held, offset)) return { ...own, view: { offset } };
  if (!container) return { ...own, view: { offset: undefined } };
  const key = plainKey(path[path.length - 1]);
  const outer = sum(typeof key === 'number' ? partOffset(container, key) : undefined, offset);
  if (within(container, outer))
    return { root, path: path.slice(0, -1), held: container, view: { offset: outer } };
  return { root, path: [], held: 'lifetime' in root ? root.type : UNKNOWN, view: { offset: undefined } };
}

export function locate(machine: Machine, place: Place): Location {
  switch (place.at) {
    case 'variable':
      return { root: machine.cellOf(place.variable), path: [], held: place.type };
    case 'value':
      return { root: machine.evaluate(place.value), path: [], held: place.type };
    case 'member':
      return partLocation(locate(machine, place.of), place.of.type, place.key);
    case 'element':
      return partLocation(locate(machine, place.of), place.of.type, indexOf(machine, place.index));
    case 'swizzle': {
      const whole = locate(machine, place.of);
      if (place.lanes.length === 1)
        return 'width' in place.of.type ? whole : partLocation(whole, place.of.type, place.lanes[0]);
      return { ...whole, lanes: place.lanes.map((lane) => whole.lanes?.[lane] ?? lane) };
    }
    case 'pointee': {
      const pointer = machine.evaluate(place.pointer);
      return pointee(machine, pointer, place.type, place.site, place.index && indexOf(machine, place.index));
    }
  }
}

function accessAt(builder: Machine, site: Site, { held }: Location): Access {
  return { builder, site, by: 'view', name: held.kind === 'struct' && held.union ? 'a union' : 'a cast' };
}

/** Memory that was written as bytes has its parts again once they are asked for. */
function shaped(machine: Machine, value: Value, key: Key, site: Site): Value {
  if (value.kind !== 'bytes') return partOf(machine, value, key, site);
  const index = plainKey(key);
  const offset = typeof index === 'number' ? partOffset(value.type, index) : undefined;
  return readValue({ builder: machine, site }, value, offset, partType(value.type, index));
}

function rootValue(machine: Machine, root: Cell | Value): Value {
  return 'lifetime' in root ? machine.read(root) : root;
}

function heldAt(machine: Machine, { root, path }: Location, site: Site): Value {
  let value = rootValue(machine, root);
  for (const key of path) value = shaped(machine, value, key, site);
  return value;
}

/** By the value that holds them, the scalars that have been read at addresses which are not known. */
const readBefore = new WeakMap<Value, Map<string, Value>>();

function readOnce(whole: Value, { address }: Location, type: Type, read: () => Value): Value {
  if (!address || !('width' in type)) return read();
  if (!readBefore.has(whole)) readBefore.set(whole, new Map());
  const values = readBefore.get(whole)!;
  const key = `${address} ${type.kind}${type.width}${type.signed}`;
  if (!values.has(key)) values.set(key, read());
  return values.get(key)!;
}

export function load(machine: Machine, location: Location, type: Type, site: Site): Value {
  const { view, lanes } = location;
  let value = heldAt(machine, location, site);
  if (view) {
    const access = accessAt(machine, site, location);
    const whole: Type = lanes && type.kind === 'vector' ? { ...type, length: Math.max(...lanes) + 1 } : type;
    const held = value;
    value = readOnce(held, location, whole, () =>
      readValue(access, bytesOf(access, held), view.offset, whole, view.bits),
    );
  }
  if (!lanes) return value;
  return {
    kind: 'aggregate',
    type,
    parts: lanes.map((lane) => (value.kind === 'term' ? value : partOf(machine, value, lane, site))),
  };
}

function replaced(
  machine: Machine,
  whole: Value,
  path: readonly Key[],
  change: (old: Value) => Value,
  site: Site,
): Value {
  if (!path.length) return change(whole);
  const [key, ...rest] = path;
  const part = replaced(machine, shaped(machine, whole, key, site), rest, change, site);
  if (whole.kind !== 'bytes') return withPart(machine, whole, key, part, site);
  const index = plainKey(key);
  return writeValue(
    { builder: machine, site },
    whole,
    typeof index === 'number' ? partOffset(whole.type, index) : undefined,
    part,
  );
}

export function store(machine: Machine, location: Location, value: Value, site: Site): void {
  const { root, path, view, lanes, held } = location;
  if (!('lifetime' in root)) {
    // It is stored through something that is no pointer that we know of.
    if (view) machine.forgetExposed({ reason: 'it may have been changed through another reference', site });
    return;
  }
  if (lanes) {
    const whole = { ...location, lanes: undefined };
    const type: Type = view && 'type' in value ? value.type : held;
    lanes.forEach((lane, index) =>
      store(
        machine,
        partLocation(whole, type, lane),
        value.kind === 'term' ? value : partOf(machine, value, index, site),
        site,
      ),
    );
    return;
  }
  if (!path.length && !view) return machine.write(root, value);
  const change = (old: Value): Value => {
    if (!view) return value;
    const access = accessAt(machine, site, location);
    const bytes = writeValue(access, { ...bytesOf(access, old), type: held }, view.offset, value, view.bits);
    return sizeOf(held) === undefined && held.kind !== 'unknown' && held.kind !== 'struct'
      ? bytes
      : readValue(access, bytes, 0, held);
  };
  machine.write(root, replaced(machine, machine.read(root), path, change, site));
}

export function addressOf(machine: Machine, location: Location, type: Type, site: Site): Value {
  const { root, path, held, container, view, lanes } = location;
  if (!('lifetime' in root)) {
    const cell: Cell = { name: '', type, site, lifetime: 'local', addressed: true };
    machine.write(cell, load(machine, location, type, site));
    return { kind: 'pointer', cell, path: [], type };
  }
  root.addressed = true;
  const pointer: Pointer = { kind: 'pointer', cell: root, path, type: held, container, offset: view?.offset };
  // Lanes, bit-fields and unknown offsets have no address to follow, so a store through one may change anything here.
  return lanes || view?.bits || (view && view.offset === undefined)
    ? { ...pointer, offset: NaN, address: lanes || view?.bits ? undefined : location.address }
    : pointer;
}

/** Numbers that compare and subtract as two pointers do, if both are in one array. */
export function pointerRanks(a: Value, b: Value): [bigint, bigint] | undefined {
  if (a.kind !== 'pointer' || b.kind !== 'pointer' || a.cell !== b.cell) return undefined;
  const [first, second] = [a, b].map(({ path }) => path.map(plainKey));
  const [from, to] = [first.pop(), second.pop()];
  const siblings = first.length === second.length && first.every((key, at) => key === second[at]);
  const indexed = a.offset === undefined && b.offset === undefined && a.container?.kind === 'array';
  return siblings && indexed && typeof from === 'number' && typeof to === 'number'
    ? [BigInt(from), BigInt(to)]
    : undefined;
}

/** `memcpy`. */
export function copyBytes(
  machine: Machine,
  [target, source, count]: readonly Value[],
  name: string,
  site: Site,
): void {
  const size = count.kind === 'term' && count.value !== undefined ? Number(count.value) : undefined;
  const [to, from] = [target, source].map((pointer) => {
    const type =
      pointer.kind === 'pointer'
        ? pointer.type
        : pointer.kind === 'unknown' && pointer.type.kind === 'pointer'
          ? pointer.type.target
          : UNKNOWN;
    return pointee(machine, pointer, type, site);
  });
  // The bytes are read as whatever they are going into, so that a word copied to a float is one bit cast.
  const unit =
    size !== undefined && sizeOf(to.held) && size % sizeOf(to.held)! === 0 && !to.view ? to.held : BYTE;
  const type: Type =
    size === sizeOf(unit) ? unit : { kind: 'array', element: unit, length: size && size / sizeOf(unit)! };
  const spanning = (location: Location): Location =>
    widened(location, location.view ? location.view.offset : 0, size);
  const origin = spanning(from);
  const access: Access = { builder: machine, site, name, by: 'builtin' };
  const value = readValue(access, bytesOf(access, heldAt(machine, origin, site)), origin.view!.offset, type);
  store(machine, type === to.held ? to : spanning(to), value, site);
}
