import type { Expression } from '../../program/operations';
import { UNKNOWN } from '../../program/types';
import { BOOL, DOUBLE } from '../../syntax/scalarType';
import { RUN_LIMITS } from '../limits';
import { partOf, withPart } from '../parts';
import type { Label, Term } from '../terms';
import { NOTHING, type Aggregate, type Cell, type Key, type Value } from '../values';
import { numberConstant } from './math';
import { constantOf, truth, whole } from './numbers';
import { contentOf, fail, globalValue, HOLE, is, isNullish, unknown, type Step, type View } from './step';
import { elementOf, indexOf, lengthOf, readElement, strideOf, viewOn, writeElements } from './views';

// The members of objects, arrays, classes and views.

/** The prototype of each object that a class made. It never changes. */
export const prototypes = new WeakMap<Cell, Value>();
const LANES = ['xyzw', 'rgba'];
export const INDEX = /^(?:0|[1-9]\d{0,8})$/;

export function keyOf(step: Step, value: Value): Key {
  if (value.kind === 'term' && value.type === BOOL)
    return indexOf(step, unknown(step, 'a boolean key is a string'));
  if (!is(value, 'text')) return indexOf(step, value);
  // An `@` would be taken for an index that is not known.
  return INDEX.test(value.text) ? Number(value.text) : value.text.replace(/^@/, ' @');
}

/** What the code calls the object of an access. */
function nameOf(object: Expression | undefined): string | undefined {
  if (object?.op === 'load')
    return (object.place.at === 'variable' && object.place.variable.name) || undefined;
  if (object?.op === 'choose') return nameOf(object.whenFalse);
  if (object?.op !== 'dynamic') return undefined;
  const [first, key] = object.operands;
  return object.name === 'get' && key.op === 'dynamic' && key.name === 'string'
    ? key.text
    : object.name === 'get' || object.name === 'annotated'
      ? nameOf(first)
      : undefined;
}

function labelOf(step: Step, how: 'read' | 'write', cell: Cell, key: Key): Label {
  const owner = nameOf(step.operation.operands[0]);
  const index = typeof key === 'number' ? key : undefined;
  const name = typeof key === 'string' ? key : owner && `${owner}${index ?? ''}`;
  // A parameter's name means nothing in another function, but a field's or a global's does.
  const isShared =
    cell.lifetime !== 'heap' &&
    owner &&
    (owner === 'this' || step.operation.operands[0].op !== 'load' || !cell.behind);
  const storage = isShared
    ? {
        key: typeof key === 'string' ? `${owner}.${key}` : `${owner}[]`,
        index: typeof key === 'string' ? undefined : typeof key === 'number' ? whole(step, key) : key,
      }
    : undefined;
  return {
    how,
    name,
    owner,
    slot: { group: cell, index, at: typeof key === 'string' ? undefined : key },
    storage,
  };
}

/** A method or accessor. It is an unknown value if a prototype is. */
export function inherited(start: Value | undefined, key: Key): Value | undefined {
  let prototype = start;
  for (; is(prototype, 'prototype') && typeof key !== 'object'; prototype = prototype.parent)
    if (prototype.methods.has(key)) return prototype.methods.get(key);
  return prototype?.kind === 'unknown' ? prototype : undefined;
}

export function resolved(step: Step, member: Value, self: Value): Value {
  if (is(member, 'accessor')) return member.getter ? step.call(member.getter, self, []) : NOTHING;
  return member === HOLE ? NOTHING : member;
}

function laneOf({ type, parts }: Aggregate, key: Key): Key {
  const lane =
    type.kind === 'vector' && typeof key === 'string' && key.length === 1
      ? Math.max(...LANES.map((names) => names.indexOf(key)))
      : -1;
  return lane >= 0 && lane < parts.length ? lane : key;
}

function readCell(step: Step, cell: Cell, key: Key): Value {
  const { machine, site } = step;
  const content = machine.read(cell);
  if (content.kind === 'aggregate') {
    const index = laneOf(content, key);
    if (typeof index === 'number') return content.parts[index] ?? NOTHING;
    if (index === 'length' && content.type.kind !== 'vector') return whole(step, content.parts.length);
    return typeof index === 'string'
      ? unknown(step, `${index} is not known`)
      : partOf(machine, content, index, site);
  }
  const own = content.kind === 'members' && typeof key !== 'object' ? content.parts.get(key) : undefined;
  // An unknown array may be a typed one, which converts what is stored in it.
  if (own?.kind === 'term' && cell.behind && typeof key === 'number')
    return machine.unknown(UNKNOWN, { reason: 'the kind of array is not known', site }, [own]);
  const method = own ?? inherited(prototypes.get(cell), key);
  if (method)
    return own || method.kind !== 'unknown' ? method : unknown(step, 'the parent class is not known');
  const complete = content.kind === 'members' && !content.rest && typeof key !== 'object';
  if (complete && !(key in Object.prototype)) return NOTHING;
  return partOf(machine, content, key, site);
}

function viewMember(step: Step, view: View, key: string): Value {
  const { offset, size, bufferSize, floating, element, cells } = view;
  if (key === 'buffer' && !view.name.endsWith('ArrayBuffer'))
    return viewOn(step, 'ArrayBuffer', cells[0], { size: bufferSize, bufferSize, floating });
  const known: Record<string, number | Term | undefined> = {
    length: element && lengthOf(view),
    byteLength: size,
    byteOffset: floating ? undefined : offset,
    BYTES_PER_ELEMENT: element && strideOf(view),
  };
  const value = Object.hasOwn(known, key) ? known[key] : undefined;
  if (typeof value === 'number') return whole(step, value);
  return (
    value ?? step.machine.unknown(UNKNOWN, { reason: `${key} is not known`, site: step.site, name: key })
  );
}

function globalMember(step: Step, owner: string, key: string): Value {
  const element = key === 'BYTES_PER_ELEMENT' ? elementOf(owner) : undefined;
  if (element) return whole(step, strideOf({ element }));
  const value = numberConstant(owner, key);
  return value === undefined
    ? globalValue(`${owner}.${key}`)
    : step.machine.constant(value, DOUBLE, step.site);
}

export function cellOf({ machine }: Step, object: Value): Cell | undefined {
  if (is(object, 'class')) return object.fields?.cell;
  return object.kind === 'pointer'
    ? object.cell
    : object.kind === 'unknown'
      ? machine.cellBehind(object)
      : undefined;
}

function staticMember(step: Step, object: Value, key: Key): Value | undefined {
  if (is(object, 'prototype')) return inherited(object, key);
  if (!is(object, 'class')) return undefined;
  const fields = object.fields && contentOf(step, object.fields);
  const own = fields?.kind === 'members' && typeof key !== 'object' ? fields.parts.get(key) : undefined;
  return key === 'prototype' ? object.prototype : (own ?? inherited(object.statics, key));
}

/** A member's value, with no record of the reading. `self` is what a getter is called on. */
export function memberOf(step: Step, object: Value, key: Key, self: Value = object): Value {
  if (isNullish(object)) return fail(step, 'a member of undefined is read, which throws');
  if (is(object, 'view') && typeof key === 'string') return viewMember(step, object, key);
  if (is(object, 'view') && object.element) return readElement(step, object, key as number | Term);
  if (is(object, 'global') && typeof key === 'string') return globalMember(step, object.name, key);
  const cell = object.kind === 'handle' ? undefined : cellOf(step, object);
  const member = cell ? readCell(step, cell, key) : staticMember(step, object, key);
  return member && (cell || member.kind !== 'unknown')
    ? resolved(step, member, self)
    : unknown(step, `${typeof key === 'string' ? key : 'this element'} is not known`);
}

export function getMember(step: Step, object: Value, key: Key, self?: Value): Value {
  const value = memberOf(step, object, key, self);
  const cell = is(object, 'view') ? object.cells[0] : cellOf(step, object);
  return cell ? step.machine.labelled(value, step.site, labelOf(step, 'read', cell, key)) : value;
}

function withElement(step: Step, array: Aggregate, key: Key, value: Value): Value | undefined {
  const { parts, type } = array;
  const length =
    key === 'length'
      ? constantOf(value)
      : typeof key === 'number' && key >= parts.length
        ? key + 1
        : undefined;
  if (
    length === undefined ||
    !Number.isInteger(length) ||
    length < 0 ||
    length > parts.length + RUN_LIMITS.elements ||
    type.kind === 'vector'
  )
    return undefined;
  step.machine.charge(length >> 5);
  const resized = parts.slice(0, length);
  while (resized.length < length) resized.push(HOLE);
  if (key !== 'length') resized[length - 1] = value;
  return { ...array, parts: resized };
}

export function setMember(step: Step, object: Value, key: Key, given: Value): Value {
  const { machine, site } = step;
  if (isNullish(object)) return fail(step, 'a member of undefined is set, which throws');
  if (is(object, 'view') && object.element && typeof key !== 'string') {
    writeElements(step, object, key, [
      machine.labelled(given, site, labelOf(step, 'write', object.cells[0], key)),
    ]);
    return given;
  }
  const cell = cellOf(step, object);
  const content = cell && machine.read(cell);
  const own = content?.kind === 'members' && typeof key !== 'object' ? content.parts.get(key) : undefined;
  const accessor = own ?? inherited(is(object, 'class') ? object.statics : cell && prototypes.get(cell), key);
  if (is(accessor, 'accessor')) {
    if (accessor.setter) step.call(accessor.setter, object, [given]);
  } else if (cell && content) {
    const value = machine.labelled(given, site, labelOf(step, 'write', cell, key));
    const isArray = content.kind === 'aggregate';
    const index = isArray ? laneOf(content, key) : key;
    // The old parts are only candidates from now on, so nothing follows the objects among them.
    if (typeof index === 'object') for (const each of [content, value]) machine.escape(each);
    machine.write(
      cell,
      (isArray && withElement(step, content, index, value)) || withPart(machine, content, index, value, site),
    );
  } else
    machine.escape(
      machine.labelled(given, site, { how: 'write', name: typeof key === 'string' ? key : undefined }),
    );
  return given;
}

export function deleteMember(step: Step, object: Value, key: Key): Value {
  const { machine, site } = step;
  const cell = cellOf(step, object);
  const content = cell && machine.read(cell);
  if (content?.kind === 'members' && !content.rest && typeof key !== 'object')
    machine.write(cell!, { ...content, parts: new Map([...content.parts].filter(([each]) => each !== key)) });
  else if (cell) machine.forget(cell, { reason: 'a member is deleted', site });
  return truth(step, true);
}
