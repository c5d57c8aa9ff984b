import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Statement } from '../operations';
import { isScalar, partCount, partType, type Type } from '../types';
import { construct, keep, load, sequence } from './build';
import { convert, follow, LONGEST_UNROLLED } from './conversions';
import type { Scope } from './scope';

/** The path to each number in a type. Undefined if there are too many, or if it has bit-fields or unknown parts. */
function leavesOf(type: Type, budget = { left: LONGEST_UNROLLED }): number[][] | undefined {
  if (
    budget.left-- <= 0 ||
    (type.kind === 'struct' && type.members.some(({ bits, offset }) => bits || offset === undefined))
  )
    return undefined;
  if (isScalar(type)) return [[]];
  const paths: number[][] = [];
  for (let at = 0; at < (partCount(type) ?? 0); at++) {
    const inner = leavesOf(partType(type, at), budget);
    if (!inner) return undefined;
    paths.push(...inner.map((path) => [at, ...path]));
  }
  return paths.length ? paths : undefined;
}

/** HLSL casts structs and arrays number by number, and a scalar fills all of one. */
export function flatCast(scope: Scope, value: Expression, type: Type, site: Site): Expression | undefined {
  const compound = [value.type, type].some(({ kind }) => kind === 'struct' || kind === 'array');
  if (scope.rules.language !== 'hlsl' || !compound) return undefined;
  const [from, to] = [leavesOf(value.type), leavesOf(type)];
  if (!from || !to || (from.length < to.length && !isScalar(value.type))) return undefined;
  const steps: Statement[] = [];
  const whole = keep(value, steps);
  let next = 0;
  const build = (part: Type): Expression =>
    isScalar(part)
      ? convert(scope, load(follow(whole, from[next++ % from.length])), part)
      : construct(
          Array.from({ length: partCount(part)! }, (_, at) => build(partType(part, at))),
          part,
          implicitAt(site),
        );
  return sequence(steps, build(type));
}
