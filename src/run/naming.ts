import type { Place } from '../program/operations';
import { plainKey } from './parts';
import type { Location } from './places';
import type { Label, Slot, StorageKey, Term } from './terms';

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

function storageOf(place: Place, { root, path }: Location, name: string | undefined): StorageKey | undefined {
  if (place.at === 'member' && place.of.type.kind === 'struct')
    return { key: `${place.of.type.name}.${name}` };
  if (
    !('lifetime' in root) ||
    root.lifetime === 'local' ||
    root.lifetime === 'heap' ||
    root.behind ||
    !root.name
  )
    return undefined;
  const index = path.findLast((key): key is Term => typeof key === 'object');
  return { key: root.name + path.map((key) => (typeof key === 'object' ? '[]' : `.${key}`)).join(''), index };
}

/** The label of a value that is loaded from a place, or stored to it. */
export function labelAt(how: 'read' | 'write', place: Place, location: Location): Label {
  let name = nameOf(place);
  const storage = storageOf(place, location, name);
  if (place.at === 'variable') return { how, name, storage, fixed: place.variable.fixed };
  const isPart = place.at === 'pointee' ? place.index !== undefined : place.at !== 'value' && !location.lanes;
  if (!isPart || location.view) return { how, name, storage };
  const key = plainKey(location.path.at(-1) ?? 0);
  const slot: Slot = {
    group: groupOf(location),
    index: place.at !== 'member' && typeof key === 'number' ? key : undefined,
  };
  const indexed = place.at === 'element' || place.at === 'pointee';
  const owner = indexed ? name : 'of' in place ? nameOf(place.of) : undefined;
  if (indexed && name && slot.index !== undefined) name += slot.index;
  return { how, name, owner, slot, storage };
}
