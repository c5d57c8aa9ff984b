// The scalars that go into a run and come out of it, each with its place.
import { partName } from '../../features/function/inputs';
import type { Scalar, Variable } from '../../program/operations';
import type { Type } from '../../program/types';
import { bitsOfPart, readValue } from '../../run/bytes';
import { partOf, sameValue } from '../../run/parts';
import { targetOf } from '../../run/snapshot';
import type { Term } from '../../run/terms';
import type { Value } from '../../run/values';
import type { ScalarType } from '../../syntax/scalarType';
import type { Slot } from '../../wgsl/translation';
import type { NudgedMachine } from './nudgedMachine';

export interface Placed extends Slot {
  /** The same in every run, and different from that of any other. */
  readonly id: string;
  /** As code would spell it. */
  readonly name: string;
  readonly type: ScalarType;
}

export interface Supplied extends Placed {
  readonly value: Scalar;
}

export interface Result extends Placed {
  readonly term: Term;
  /** It is an input that the run has left as it was. */
  readonly unchanged: boolean;
  /** In a union, the member that it is a part of. Of unions inside one another, the greatest such index. */
  readonly alternative?: number;
}

function partsOf(machine: NudgedMachine, value: Value): Iterable<readonly [number | string, Value]> {
  if (value.kind === 'aggregate' || value.kind === 'members') return value.parts.entries();
  if (value.kind === 'unknown') return value.secret.parts ?? [];
  if (value.kind !== 'bytes' || value.type.kind !== 'struct') return [];
  const access = { builder: machine, site: machine.fn.routine.site };
  return value.type.members.map(({ type }, at) => [
    at,
    readValue(access, value, 0, type, bitsOfPart(value.type, at)),
  ]);
}

function nameOfPart(whole: string, type: Type, key: number): string {
  if (type.kind === 'struct') return type.members[key].name ? partName(whole, type.members[key].name) : whole;
  return partName(whole, type.kind === 'vector' && type.length <= 4 ? 'xyzw'[key] : key);
}

/** The scalars of a value. With `before`, those that are still as in that are marked. */
function scalarsIn(
  machine: NudgedMachine,
  holder: Variable | undefined,
  whole: Value,
  before?: Value,
): Result[] {
  const found: Result[] = [];
  const { site } = machine.fn.routine;
  const owner = holder ? `${holder.name} ${holder.site.file.id} ${holder.site.start}` : '';
  const visit = (
    value: Value,
    old: Value | undefined,
    keys: number[],
    name: string,
    alternative?: number,
  ): void => {
    const unchanged = old !== undefined && sameValue(value, old);
    if (value.kind === 'term')
      found.push({
        holder,
        keys,
        name,
        id: `${owner} ${keys.join()}`,
        type: value.type,
        term: value,
        unchanged,
        alternative,
      });
    for (const [key, part] of partsOf(machine, value)) {
      if (typeof key !== 'number') continue;
      const earlier = unchanged
        ? part
        : old && old.kind !== 'bytes'
          ? partOf(machine, old, key, site)
          : undefined;
      visit(
        part,
        earlier,
        [...keys, key],
        nameOfPart(name, (value as { type: Type }).type, key),
        value.kind === 'bytes' ? Math.max(key, alternative ?? 0) : alternative,
      );
    }
  };
  visit(whole, before, [], holder?.name ?? 'result');
  return found;
}

/** What a finished run returns, and what its pointer parameters and its globals hold. */
export function resultsOf(machine: NudgedMachine): Result[] {
  const { routine } = machine.fn;
  const { parameters } = routine.body();
  const left = machine.watched.flatMap(({ cell, before, variable, parameter }) => {
    const after = machine.state.cells.get(cell) ?? before;
    return after === before
      ? []
      : scalarsIn(machine, variable ?? parameters[parameter!].variable, after, before);
  });
  return [...scalarsIn(machine, undefined, targetOf(machine, machine.returned, routine.site)), ...left];
}

/** The inputs that a run has read. A block of uniforms may have hundreds of others. */
export function inputsOf(machine: NudgedMachine, args: readonly Value[]): Supplied[] {
  const { parameters } = machine.fn.routine.body();
  const all = [
    ...args.flatMap((value, at) => scalarsIn(machine, parameters[at].variable, value)),
    ...machine.watched.flatMap(({ before, variable, parameter }) =>
      scalarsIn(machine, variable ?? parameters[parameter!].variable, before),
    ),
  ];
  return all.flatMap(({ term, ...placed }) => {
    // A union is given its first member, whose scalars are no longer the inputs themselves once they are bytes.
    if (placed.alternative !== undefined)
      return placed.alternative || term.value === undefined ? [] : { ...placed, value: term.value };
    const lane = machine.lanes.get(term.plain);
    return lane && machine.inputs.has(lane.input.id) ? { ...placed, value: lane.value } : [];
  });
}
