import type { Site } from '../syntax/source';
import { whyUnknown } from './compute';
import type { Machine } from './machine';
import { load, pointee } from './places';

import type { Origin } from './terms';
import type { Snapshot } from './trace';
import { readValue } from './bytes';
import type { Value } from './values';

/** The most values that one result shows. */
const MOST_PARTS = 1024;

/** What a pointer points to. A pointer to an array's first element stands for the array. */
export function targetOf(machine: Machine, value: Value, site: Site): Value {
  if (value.kind !== 'pointer') return value;
  const { path, container } = value;
  const decayed = container?.kind === 'array' && container.length !== undefined && value.offset === undefined;
  const pointer = decayed
    ? { ...value, path: path.slice(0, -1), type: container, container: undefined }
    : value;
  return load(machine, pointee(machine, pointer, pointer.type, site), pointer.type, site);
}

export function snapshotOf(machine: Machine, start: Value, site: Site): Snapshot {
  let room = MOST_PARTS;
  const unknown = (reason: string): Snapshot => ({ kind: 'unknown', origin: { reason, site } });
  const take = (value: Value): Snapshot => {
    if (--room < 0) return unknown(`the result has more than ${MOST_PARTS} parts`);
    switch (value.kind) {
      case 'term':
        return value;
      case 'unknown':
        return { kind: 'unknown', origin: value.secret.origin };
      case 'pointer':
        return take(targetOf(machine, value, site));
      case 'handle':
        return machine.snapshotOfHandle(value);
      case 'closure':
        return { kind: 'nothing' };
      case 'bytes': {
        const members = value.type.kind === 'struct' ? value.type.members : [];
        const parts = members.map(({ type, bits }) =>
          take(readValue({ builder: machine, site }, value, 0, type, bits)),
        );
        return parts.length
          ? { kind: 'list', parts, names: members.map(({ name }) => name) }
          : unknown('it holds raw bytes');
      }
      case 'members':
        if (value.rest) return take(value.rest);
        return {
          kind: 'list',
          parts: [...value.parts.values()].map(take),
          names: [...value.parts.keys()].map(String),
        };
      case 'aggregate': {
        const names = value.type.kind === 'struct' ? value.type.members.map(({ name }) => name) : undefined;
        return { kind: 'list', parts: value.parts.slice(0, MOST_PARTS + 1).map(take), names };
      }
    }
  };
  return take(start);
}

/** Why a result is not wholly known, if it is not. */
export function gapIn(snapshot: Snapshot): Origin | undefined {
  if (snapshot.kind === 'unknown') return snapshot.origin;
  if (snapshot.kind === 'term') return snapshot.value === undefined ? whyUnknown(snapshot) : undefined;
  for (const part of snapshot.kind === 'list' ? snapshot.parts : []) {
    const gap = gapIn(part);
    if (gap) return gap;
  }
  return undefined;
}
