import type { Scalar } from '../../program/operations';
import { isScalar, partCount, partType, scalarOf, type Type } from '../../program/types';
import { asType } from '../../run/compute';
import { DOUBLE, type ScalarType } from '../../syntax/scalarType';

/** The value of one input. With no lanes and no holder, it is a script's `undefined`. */
export interface Given {
  readonly type: ScalarType;
  readonly lanes: readonly Scalar[];
  /** In a script: `Array`, or the name of the typed array or view that holds the lanes. */
  readonly holder?: string;
  /** In a script: the lanes are an object's members. */
  readonly names?: readonly string[];
}

/** A number, vector, matrix or short array that a function is given. A struct has one for each member. */
export interface Input {
  /** Tells it from the others, and stays the same when the code is edited. */
  readonly id: string;
  /** As code would spell it, such as `lights[2].colour`. */
  readonly name: string;
  readonly role: 'parameter' | 'global' | 'condition';
  /** Which parameter it is, or is a part of. */
  readonly parameter?: number;
  /** Unknown in a script, where what is typed settles it. */
  readonly type: Type;
  /** Its value until another is typed. */
  readonly usual: Given;
}

export type GivenOf = (input: Input) => Given;

export interface Filled {
  readonly input: Input;
  readonly given: Given;
}

/** A script's number counts as whole if its function uses it as bits, which gives it a usual value of 0. */
export function isWhole({ input: { usual }, given: { type } }: Filled): boolean {
  return (
    type.kind !== 'float' ||
    (type === DOUBLE && usual.lanes.length > 0 && usual.lanes.every((lane) => lane === 0))
  );
}

/** Longer arrays have an input for each element that is read. */
export const LONGEST_LIST = 16;

/** The type of an input's lanes, and how many it has. Undefined if the type needs several inputs. */
export function lanesOf(type: Type): { readonly type: ScalarType; readonly count: number } | undefined {
  if (isScalar(type)) return { type, count: 1 };
  const count = partCount(type) ?? Infinity;
  if (type.kind === 'array')
    return isScalar(type.element) && count <= LONGEST_LIST ? { type: type.element, count } : undefined;
  const scalar = scalarOf(type);
  return scalar && { type: scalar, count: count * (partCount(partType(type, 0)) ?? 1) };
}

/** Each serves as a colour and, from two lanes on, as a unit vector. None is a tie when it is scaled to a code. */
const SAMPLES = [[0.6], [0.28, 0.96], [0.768, 0.576, 0.28], [0.576, 0.224, 0.168, 0.768]];

export function sampleLanes(type: ScalarType, count: number): Scalar[] {
  const floats = SAMPLES[Math.min(count, SAMPLES.length) - 1];
  return Array.from({ length: count }, (_, lane) =>
    type.kind === 'float' ? asType(floats[lane % floats.length], type)! : 0n,
  );
}

export function sampleOf(type: Type): Given {
  const { type: scalar, count } = lanesOf(type)!;
  if (type.kind !== 'matrix') return { type: scalar, lanes: sampleLanes(scalar, count) };
  const rows = type.element.length;
  const onDiagonal = (lane: number): boolean => Math.floor(lane / rows) === lane % rows;
  return {
    type: scalar,
    lanes: Array.from({ length: count }, (_, lane) => asType(BigInt(onDiagonal(lane)), scalar)!),
  };
}

export function partName(whole: string, key: number | string): string {
  return typeof key === 'number' ? `${whole}[${key}]` : whole ? `${whole}.${key}` : key;
}
