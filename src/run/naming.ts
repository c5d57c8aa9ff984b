import type { Place } from '../program/operations';
import { isScalar, type StructType } from '../program/types';
import { holderOf } from './holders';
import { plainKey } from './parts';
import type { Location } from './places';
import type { Label, Slot, StorageKey, Term } from './terms';
import type { Key } from './values';

/** What the code calls a place. */
function nameOf(place: Place): string | undefined {
  switch (place.at) {
    case 'variable':
      return place.variable.name || undefined;
    case 'member': {
      const { of, key } = place;
      return typeof key === 'string'
        ? key
        : of.type.kind === 'struct'
          ? of.type.members.at(key)?.name
          : undefined;
    }
    case 'element':
      return nameOf(place.of);
    case 'swizzle': {
      const { file, operator } = place.site;
      return place.lanes.length === 1 && operator
        ? file.text.slice(operator.start, operator.end)
        : nameOf(place.of);
    }
    case 'pointee':
      return place.pointer.op === 'load' ? nameOf(place.pointer.place) : undefined;
    case 'value':
      return undefined;
  }
}

const groups = new WeakMap<object, Map<string, object>>();

/** Stands for whatever a location is a part of. */
function groupOf({ root, path }: Location): object {
  if (path.length < 2) return root;
  const key = path.slice(0, -1).map(plainKey).join();
  if (!groups.has(root)) groups.set(root, new Map());
  const byPath = groups.get(root)!;
  if (!byPath.has(key)) byPath.set(key, {});
  return byPath.get(key)!;
}

export function storageOfMember(struct: StructType, index: number): StorageKey {
  const { name, type, site } = struct.members[index];
  return { key: `${struct.name}.${name}`, declared: { name, type, site, struct } };
}

function storageBelow(whole: StorageKey, path: readonly Key[]): StorageKey {
  if (!path.length) return whole;
  const index = path.findLast((key): key is Term => typeof key === 'object');
  const steps = path.map((key) => (typeof key === 'object' ? '[]' : `.${key}`));
  return { key: whole.key + steps.join(''), index, declared: whole.declared };
}

function storageOf(place: Place, { root, path, view }: Location): StorageKey | undefined {
  let [holder, depth] = [place, 0];
  for (; holder.at === 'element' || holder.at === 'swizzle'; holder = holder.of)
    if (holder.at === 'element' || (holder.lanes.length === 1 && !isScalar(holder.of.type))) depth++;
  if (
    holder.at === 'member' &&
    holder.of.type.kind === 'struct' &&
    typeof holder.key === 'number' &&
    !(view && depth)
  )
    return storageBelow(storageOfMember(holder.of.type, holder.key), depth ? path.slice(-depth) : []);
  if (
    !('lifetime' in root) ||
    root.lifetime === 'local' ||
    root.lifetime === 'heap' ||
    root.behind ||
    !root.name
  )
    return undefined;
  const { name, type, site } = root;
  return storageBelow(
    { key: name, declared: root.undeclared || view ? undefined : { name, type, site } },
    path,
  );
}

function indexIn(path: readonly Key[]): Term | number | undefined {
  const key = path.at(-1);
  return typeof key === 'string' ? undefined : key;
}

/** The label of a value that is loaded from a place, or stored to it. */
export function labelAt(how: 'read' | 'write', place: Place, location: Location): Label {
  let name = nameOf(place);
  const storage = storageOf(place, location);
  const holder = holderOf(place);
  if (place.at === 'variable') return { how, name, storage, holder, fixed: place.variable.fixed };
  const cast = place.at === 'pointee' && (location.view !== undefined || location.held.kind === 'unknown');
  const isPart = place.at === 'pointee' ? place.index !== undefined : place.at !== 'value' && !location.lanes;
  if (!isPart || location.view) return { how, name, storage, holder, cast };
  const key = plainKey(location.path.at(-1) ?? 0);
  const slot: Slot = {
    group: groupOf(location),
    index: place.at !== 'member' && typeof key === 'number' ? key : undefined,
    at:
      (place.at === 'element' && place.of.type.kind !== 'vector') || place.at === 'pointee'
        ? indexIn(location.path)
        : undefined,
  };
  const indexed = place.at === 'element' || place.at === 'pointee';
  const owner = indexed ? name : 'of' in place ? nameOf(place.of) : undefined;
  if (indexed && name && slot.index !== undefined) name += slot.index;
  return { how, name, owner, slot, storage, holder, cast };
}
