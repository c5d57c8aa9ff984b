import { constantGroups, constantUses } from './constants/contracts';
import type { Contract } from './contract';
import { layoutComments } from './layoutComments';
import { namedLayouts } from './namedLayouts';
import { boundDeclarations, recordBuffers } from './recordBuffers';
import { records } from './records';
import { recordTargets } from './recordTargets';
import { recordUses } from './recordUses';
import { vertexDescriptors, vertexShaders, vertexStructs } from './recordVertices';
import { roundTrips } from './roundTrips';
import { words } from './words';
import { wordTrips } from './wordTrips';

export const CONTRACTS: readonly Contract[] = [
  records,
  recordTargets,
  recordUses,
  recordBuffers,
  boundDeclarations,
  vertexDescriptors,
  vertexShaders,
  vertexStructs,
  words,
  roundTrips,
  wordTrips,
  layoutComments,
  constantGroups,
  constantUses,
  namedLayouts,
];
