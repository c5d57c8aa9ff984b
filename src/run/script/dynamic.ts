import type { Expression } from '../../program/operations';
import { UNKNOWN } from '../../program/types';
import type { Machine } from '../machine';
import type { Snapshot } from '../trace';
import type { Handle, Value } from '../values';

/** Runs a script's operation on its operands' values. */
export function runDynamic(machine: Machine, { name, site }: Expression & { op: 'dynamic' }, operands: readonly Value[]): Value {
  const cause = { reason: `${name} is not followed`, site };
  machine.runUnknownCode(operands, cause);
  return machine.unknown(UNKNOWN, cause);
}

/** What a handle shows as a call's result, such as the elements of a typed array. */
export function snapshotOfHandle(_machine: Machine, _handle: Handle): Snapshot {
  return { kind: 'nothing' };
}
