import { constantGroups, constantUses } from './constants/contracts';
import type { Contract } from './contract';
import { namedLayouts } from './namedLayouts';
import { boundDeclarations, recordBuffers } from './recordBuffers';
import { records } from './records';
import { recordTargets } from './recordTargets';
import { recordUses } from './recordUses';
import { vertexDescriptors, vertexShaders, vertexStructs } from './recordVertices';
import { roundTrips } from './roundTrips';
import { words } from './words';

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
  constantGroups,
  constantUses,
  namedLayouts,
];
