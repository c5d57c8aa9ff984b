import { channelOrder } from '../../infer/names';
import { partOf, sameValue } from '../../run/parts';
import { snapshotOf } from '../../run/snapshot';
import type { Term } from '../../run/terms';
import type { Snapshot } from '../../run/trace';
import type { Value } from '../../run/values';
import type { ScalarType } from '../../syntax/scalarType';
import { lanesOf, partName, type Filled } from './inputs';
import type { FunctionMachine, Watched } from './machine';

/** A number, vector or list that a function gives. A struct has one for each member. */
export interface Output {
  /** As code would spell it. What is returned has an empty name, and its members have their own. */
  readonly name: string;
  readonly value: Snapshot;
  /** The parameter or global that it is left in. Absent for what is returned. */
  readonly left?: Watched;
}

function split(name: string, value: Snapshot): Output[] {
  if (value.kind === 'nothing') return [];
  if (value.kind !== 'list') return [{ name, value }];
  const { parts, names } = value;
  const isVector = parts.every(({ kind }) => kind === 'term') && (!names || channelOrder(names));
  return isVector
    ? [{ name, value }]
    : parts.flatMap((part, index) => split(partName(name, names?.[index] ?? index), part));
}

/** The parts of a value that a run has stored to. */
function changes(machine: FunctionMachine, name: string, before: Value, after: Value): Output[] {
  if (sameValue(before, after)) return [];
  const { site } = machine.fn.routine;
  if ((after.kind !== 'aggregate' && after.kind !== 'members') || lanesOf(after.type))
    return after.kind === 'members' && after.parts.size === lanesOf(after.type)!.count
      ? split(name, {
          kind: 'list',
          parts: [...after.parts.keys()].map((_, at) => snapshotOf(machine, after.parts.get(at)!, site)),
        })
      : split(name, snapshotOf(machine, after, site));
  const { type } = after;
  return [...after.parts.entries()].flatMap(([key, part]) => {
    const member = type.kind === 'struct' ? type.members[key as number].name : key;
    return changes(machine, partName(name, member), partOf(machine, before, key, site), part);
  });
}

/** What a finished run returns, and then what it leaves in its parameters and in globals. */
export function outputsOf(machine: FunctionMachine, returned: Value): Output[] {
  const { site } = machine.fn.routine;
  const written = machine.watched.flatMap((left) => {
    const { name, cell, before, shown } = left;
    const after = machine.state.cells.get(cell) ?? before;
    if (after === before || (shown && sameValue(shown, returned))) return [];
    const outputs = shown
      ? split(name, snapshotOf(machine, shown, site))
      : changes(machine, name, before, after);
    return outputs.map((output) => ({ ...output, left }));
  });
  return [...split('', snapshotOf(machine, returned, site)), ...written];
}

export function termsOf(value: Snapshot): Term[] {
  return value.kind === 'term' ? [value] : value.kind === 'list' ? value.parts.flatMap(termsOf) : [];
}

export function namesOf(value: Snapshot): readonly string[] | undefined {
  return value.kind === 'list' ? value.names : undefined;
}

/** One number of an input or an output. */
export interface Lane {
  /** As code would spell it, with an index for a vector's lane. A lone result's is empty. */
  readonly label: string;
  /** The name of the whole. */
  readonly name: string;
  readonly index: number;
  readonly type: ScalarType;
}

/** The numbers of some outputs in a row. `isWhole` says that they have no other parts, such as unknown ones. */
export function lanesOfOutputs(outputs: readonly Output[]): {
  lanes: Lane[];
  terms: Term[];
  isWhole: boolean;
} {
  const lanes = outputs.flatMap(({ name, value }) =>
    termsOf(value).map(({ type }, index) => {
      const label = value.kind === 'term' ? name : partName(name, namesOf(value)?.[index] ?? index);
      return { label, name, index, type };
    }),
  );
  const terms = outputs.flatMap(({ value }) => termsOf(value));
  return { lanes, terms, isWhole: outputs.every(({ value }) => value.kind !== 'unknown') };
}

export function lanesOfInput({ input: { name }, given: { type, lanes, names, holder } }: Filled): Lane[] {
  const isLone = lanes.length === 1 && !names && !holder;
  return lanes.map((_, index) => ({
    label: isLone ? name : partName(name, names?.[index] ?? index),
    name,
    index,
    type,
  }));
}

/** For the user, who knows a short vector's lanes by their letters. */
export function printLabels(lanes: readonly Lane[]): string[] {
  return lanes.map(({ label, name, index }) =>
    label === partName(name, index) && lanes.length <= 4 ? partName(name, 'xyzw'[index]) : label || 'result',
  );
}
