import type { RecordShape } from '../codec/record';
import type { Contract, Ends, Place } from './contract';
import { recordEndsIn, recordOf, type RecordEnd } from './recordEnds';
import { TwinFinder, type Twins } from './recordTwins';
import { buffersHolding } from './recordUses';
import { verdictOn } from './recordVerdicts';

/** Every struct and block of the workspace. A host's is checked against its twin in a shader. */
export const records: Contract<RecordEnd> = {
  gather: recordEndsIn,
  check: (end, ends) => verdictOn(end, twinsOf(end, ends)),
};

export function twinsOf(end: RecordEnd, ends: Ends): Twins[] {
  return new TwinFinder(records, ends).twinsOf(end);
}

export interface NamedRecord {
  readonly name: string;
  readonly place: Place;
  /** Undefined if it can't be laid out whole. */
  record(): RecordShape | undefined;
}

/** The records that a picker offers: those that reach a GPU buffer, and then the shaders' other structs. */
export function recordsIn(ends: Ends): NamedRecord[] {
  const inShaders = ends.all(records).filter(({ language }) => language !== 'cpp');
  const held = new Set(inShaders.filter((end) => buffersHolding(end, ends).length));
  return [...held, ...inShaders.filter((end) => !held.has(end) && !end.isInterface)].map((end) => ({
    name: end.name,
    place: end.place,
    record: () => recordOf(end, ends),
  }));
}
