import { constantGroups, constantUses } from './constants/contracts';
import type { Contract } from './contract';
import { layoutComments } from './layoutComments';
import { namedLayouts } from './namedLayouts';
import { RECORD_CONTRACTS } from './records';
import { roundTrips } from './roundTrips';
import { words } from './words';
import { wordTrips } from './wordTrips';

export const CONTRACTS: readonly Contract[] = [
  ...RECORD_CONTRACTS,
  words,
  roundTrips,
  wordTrips,
  layoutComments,
  constantGroups,
  constantUses,
  namedLayouts,
];
