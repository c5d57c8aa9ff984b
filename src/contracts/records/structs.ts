import type { Contract, Ends } from '../contract';
import { recordEndsIn, type RecordEnd } from './ends';
import { TwinFinder, type Twins } from './twins';
import { verdictOn } from './verdicts';

/** Every struct and block of the workspace. A host's is checked against its twin in a shader. */
export const records: Contract<RecordEnd> = {
  gather: recordEndsIn,
  check: (end, ends) => verdictOn(end, twinsOf(end, ends)),
};

export function twinsOf(end: RecordEnd, ends: Ends): Twins[] {
  return new TwinFinder(records, ends).twinsOf(end);
}
