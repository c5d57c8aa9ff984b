import type { RecordShape } from '../codec/record';
import type { Contract, Ends, Place } from './contract';
import { boundDeclarations, recordBuffers } from './records/buffers';
import { hostCode } from './records/copies';
import { recordOf } from './records/ends';
import { records } from './records/structs';
import { recordTargets } from './records/targets';
import { buffersHolding, recordUses } from './records/uses';
import { vertexDescriptors, vertexShaders, vertexStructs } from './records/vertices';

export const RECORD_CONTRACTS: readonly Contract[] = [
  records,
  recordTargets,
  recordUses,
  hostCode,
  recordBuffers,
  boundDeclarations,
  vertexDescriptors,
  vertexShaders,
  vertexStructs,
];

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
