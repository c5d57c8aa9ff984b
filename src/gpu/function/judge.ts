import { floorLog2 } from '../../codec/floats';
import type { Scalar } from '../../program/operations';
import { BFLOAT, type ScalarType } from '../../syntax/scalarType';
import { ulpOf } from '../accuracy';
import type { Verdict } from '../results';
import { holds } from './floatRanges';
import { includes } from './integerRanges';
import type { Range } from './nudgedMachine';
import type { Expected, Spread } from './spread';

export interface Judged {
  readonly name: string;
  readonly type: ScalarType;
  readonly cpu: Scalar;
  readonly gpu: Scalar;
  readonly verdict: Verdict;
  /** In ULP for a float, and as a difference for an integer. */
  readonly distance?: number;
  /** The greatest distance that WGSL's bounds allow. Absent if any result is legal. */
  readonly allowed?: number;
  /** Some of what a GPU may do has no bound, or has not been tried. */
  readonly mayAllowMore?: boolean;
  /** Why a result outside those bounds is no mismatch. Completes "…, as". */
  readonly excuse?: string;
}

function unitOf(value: number, type: ScalarType): number {
  if (type.width >= 32) return ulpOf(value);
  const [fractionBits, lowest] = type === BFLOAT ? [7, -126] : [10, -14];
  return 2 ** (Math.max(value ? floorLog2(Math.abs(value)) : lowest, lowest) - fractionBits);
}

function distanceOf(cpu: Scalar, other: Scalar, type: ScalarType): number {
  if (typeof cpu === 'bigint') return Math.abs(Number(BigInt(other) - cpu));
  return Math.ceil(Math.abs(Number(other) - cpu) / unitOf(cpu, type));
}

function allows(range: Range, value: Scalar, type: ScalarType): boolean {
  if (range === 'anything') return false;
  return 'open' in range ? includes(range, value as bigint, type) : holds(range, value as number);
}

function isOpen({ possibilities }: Expected): boolean {
  return possibilities.some(({ range }) => range === 'anything');
}

function judgeOne(near: Spread, expected: Expected, gpu: Scalar, wider: () => Spread): Judged {
  const { name, type, term, possibilities, isFed } = expected;
  const cpu = term.value!;
  const shown = { name, type, cpu, gpu };
  if (possibilities[0].range === 'anything') return { ...shown, verdict: 'unspecified' };
  const ends = possibilities.flatMap(({ range }) => (range === 'anything' ? [] : [range.low, range.high]));
  const allowed = Math.max(...ends.map((end) => distanceOf(cpu, end, type)));
  const distance = distanceOf(cpu, gpu, type);
  const measured = {
    ...shown,
    allowed,
    mayAllowMore: isFed && (near.gap !== undefined || isOpen(expected)),
    distance: Number.isFinite(distance) ? distance : undefined,
  };
  if (Object.is(cpu, gpu)) return { ...measured, verdict: 'exact' };
  if (!isFed) return { ...measured, verdict: 'mismatch' };
  const fitting = possibilities.filter(({ range }) => allows(range, gpu, type));
  if (fitting.length)
    return { ...measured, verdict: fitting.some(({ byTies }) => byTies) ? 'tie' : 'within tolerance' };
  const { results, inputs, gap } = wider();
  // The GPU was not given an input that only the longer search has come to.
  const missed = inputs.length > near.inputs.length ? near.gap : undefined;
  const far = results.find(({ id }) => id === expected.id) ?? expected;
  if (far.possibilities.some(({ range }) => allows(range, gpu, type)))
    return { ...measured, verdict: 'within tolerance' };
  const excuse =
    gap ??
    missed ??
    (isOpen(far) ? 'a value that is nudged within its bounds may overflow, or have no result' : undefined);
  return { ...measured, verdict: excuse ? 'unspecified' : 'mismatch', excuse };
}

/** Judges what a GPU gave for each result. `wider` gives the spread beyond which a result is far outside. */
export function judge(near: Spread, values: readonly Scalar[], wider: () => Spread): Judged[] {
  let far: Spread | undefined;
  return near.results.map((expected, at) => judgeOne(near, expected, values[at], () => (far ??= wider())));
}
