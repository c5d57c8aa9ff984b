import { constantGroups, constantUses } from './constants/contracts';
import type { Contract } from './contract';
import { namedLayouts } from './namedLayouts';
import { records } from './records';
import { recordTargets } from './recordTargets';
import { recordUses } from './recordUses';
import { roundTrips } from './roundTrips';
import { words } from './words';

export const CONTRACTS: readonly Contract[] = [
  records,
  recordTargets,
  recordUses,
  words,
  roundTrips,
  constantGroups,
  constantUses,
  namedLayouts,
];
