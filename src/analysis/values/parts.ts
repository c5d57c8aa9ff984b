import { LIMITS } from '../../syntax/limits';
import { ANY } from '../../syntax/scalarType';
import type { Expression } from '../../syntax/tree';
import { reshape } from './bits';
import { unknown, type Lanes, type Scalar, type Value } from './value';

export const LANE_LETTERS = 'xyzw';

export function laneIndex(letter: string): number {
  return letter.length === 1 ? Math.max(LANE_LETTERS.indexOf(letter), 'rgba'.indexOf(letter)) : -1;
}

export function vectorOf(items: readonly Value[]): Lanes {
  return { kind: 'lanes', items, vector: true };
}

export function asScalar(value: Value, node: Expression): Scalar {
  return value.kind === 'scalar' ? value : unknown(ANY, node);
}

/** One lane of a vector that is still a single `Scalar`. What was done to the vector was done to the lane. */
export function laneOf(vector: Scalar, index: number, letter: string = LANE_LETTERS[index]): Scalar {
  if (vector.size === 1) return vector;
  const made = vector.parts?.get(LANE_LETTERS[index]);
  if (made?.kind === 'scalar') return made;
  const lane = vector.copy();
  (vector.parts ??= new Map()).set(LANE_LETTERS[index], lane);
  const { cell, input } = vector.traits;
  const inLane = (other: Scalar): Scalar => laneOf(other, index, letter);
  lane.identity = vector.identity === vector ? lane : inLane(vector.identity);
  lane.size = 1;
  lane.name = lane.window = lane.slice = undefined;
  lane.runs = vector.runs?.map((run) => ({
    ...reshape(run, run.offset, run.width, run.from, run.open),
    source: inLane(run.source),
  }));
  lane.linear = vector.linear && { ...vector.linear, of: inLane(vector.linear.of) };
  return lane.with({
    parent: vector,
    key: letter,
    cell: cell && `${cell}.${index}`,
    input: input && inLane(input),
  });
}

/** A value's lanes, for one that has or is taken to have `count` of them. */
export function lanesOf(value: Value, count: number, node: Expression): Scalar[] {
  const lanes: Scalar[] = [];
  for (let index = 0; index < count; index++) {
    if (value.kind === 'scalar') lanes.push(laneOf(value, index));
    else if (value.kind !== 'lanes') lanes.push(unknown(ANY, node));
    else if (!value.keys) lanes.push(asScalar(value.items.at(index) ?? value, node));
    else {
      const at = value.keys.findIndex((key) => laneIndex(key) === index || key === `${index}`);
      lanes.push(
        at >= 0
          ? asScalar(value.items[at], node)
          : value.rest
            ? laneOf(value.rest, index)
            : unknown(ANY, node),
      );
    }
  }
  return lanes;
}

/** How many lanes a value has; 0 if that is unknown. */
export function sizeOf(value: Value): number {
  if (value.kind === 'scalar') return value.size;
  return value.kind === 'lanes' && !value.keys && value.items.length <= 4 ? value.items.length : 0;
}

/** The value, and then what it was computed from by scaling or encoding. */
export function ancestry(value: Scalar): Scalar[] {
  const chain: Scalar[] = [];
  for (
    let step: Scalar | undefined = value;
    step && chain.length < 8;
    step = step.traits.input ?? step.linear?.of
  )
    chain.push(step);
  return chain;
}

function weightOf(value: Value): number {
  if (value.kind !== 'lanes') return 1;
  if (value.weighed?.items !== value.items)
    value.weighed = {
      items: value.items,
      weight: value.items.reduce((sum, item) => sum + weightOf(item), 1),
    };
  return value.weighed.weight;
}

/** Without any very large item. Arrays that hold each other would otherwise double in size at each step. */
export function bounded(lanes: Lanes, node: Expression): Lanes {
  const heavy = (item: Value): boolean => weightOf(item) > LIMITS.nestedValues;
  return lanes.items.some(heavy)
    ? { ...lanes, items: lanes.items.map((item) => (heavy(item) ? unknown(ANY, node) : item)) }
    : lanes;
}
