import { roundToInteger } from '../../codec/floats';
import { ABSTRACT_INT, ANY, DOUBLE, FLOAT, intType } from '../../syntax/scalarType';
import type { Expression } from '../../syntax/tree';
import { constant, sharedSize, unknown, type Linear, type Scalar } from '../values/value';
import { shift } from './bitwise';
import { commonType, convert, roundedLinear } from './convert';
import type { Evaluation } from './evaluation';
import { markUse } from './roles';

/** `min` with a constant bound, or `max` if not `upper`. */
export function limit(
  run: Evaluation,
  value: Scalar,
  bound: Scalar,
  upper: boolean,
  node: Expression,
): Scalar {
  if (bound.known === undefined && value.known !== undefined) return limit(run, bound, value, upper, node);
  markUse(run, bound, 'a bound');
  const script = run.language === 'script';
  const type = script
    ? value.type === ANY || bound.type.kind === 'float'
      ? DOUBLE
      : value.type
    : commonType(run, value, bound);
  if (bound.known === undefined) return unknown(type, node, sharedSize(value, bound));
  if (
    !script &&
    [value, bound].some(
      (each) =>
        each.type.abstract && each.known !== undefined && convert(run, each, type, node).known === undefined,
    )
  )
    return unknown(type, node);
  const amount = Number(bound.known);
  const apply = upper ? Math.min : Math.max;
  if (value.known !== undefined) {
    const chosen = value.known < bound.known === upper ? value : bound;
    if (!value.slice) return script ? chosen : convert(run, chosen, type, node);
  }
  const result = unknown(type, node, value.size);
  result.min = apply(type.kind === 'int' && !type.signed ? Math.max(0, value.min) : value.min, amount);
  result.max = apply(value.max, amount);
  if (value.known !== undefined)
    result.known =
      typeof value.known === 'bigint' && type.kind === 'int' ? BigInt(Math.trunc(result.min)) : result.min;
  result.linear = value.linear ?? { of: value, scale: 1, bias: 0 };
  result.slice = value.slice;
  if (value.slice && upper && !value.slice.firstScale) value.slice.adjusted = true;
  if (value.slice?.latest === value) value.slice.latest = result;
  return result.with({
    bound: upper && amount < (value.traits.bound?.max ?? value.max) ? bound : value.traits.bound,
  });
}

export function round(
  run: Evaluation,
  value: Scalar,
  mode: NonNullable<Linear['rounded']>,
  node: Expression,
): Scalar {
  if (value.type.kind === 'int') return value;
  const script = run.language === 'script';
  const type = script ? ABSTRACT_INT : value.type === ANY ? FLOAT : value.type;
  const ties =
    mode === 'halfUp' ? 'up' : run.language === 'cpp' || run.language === 'metal' ? 'away' : 'even';
  const apply = (x: number): number =>
    !Number.isFinite(x)
      ? x
      : mode === 'down'
        ? Math.floor(x)
        : mode === 'up'
          ? Math.ceil(x)
          : roundToInteger(x, ties);
  if (typeof value.known === 'number' && Number.isFinite(value.known)) {
    return constant(script ? BigInt(apply(value.known)) : apply(value.known), type, node).with({
      runtime: value.traits.runtime,
    });
  }
  // A script has no integer division, so `Math.floor(p / 256)` is how it shifts a wide word.
  if (script && mode === 'down' && !value.linear && value.identity.type.kind !== 'float')
    return value.identity;
  const { of, scale, bias } = value.linear ?? {};
  if (
    script &&
    mode === 'down' &&
    of &&
    scale &&
    !bias &&
    scale < 1 &&
    of.identity.type.kind !== 'float' &&
    Number.isInteger(Math.log2(scale))
  ) {
    return shift(
      run,
      convert(run, of.identity, intType(64, false), node),
      of.identity.node,
      Math.log2(scale),
      node,
    );
  }
  const result = unknown(type, node, value.size);
  result.linear = roundedLinear(value, mode);
  result.min = apply(value.min);
  result.max = apply(value.max);
  return result;
}

export function ranged(value: Scalar, min: number, max: number, node: Expression): Scalar {
  return Object.assign(unknown(value.type, node, value.size), { min, max });
}

export function clamp(run: Evaluation, value: Scalar, low: Scalar, high: Scalar, node: Expression): Scalar {
  return limit(run, limit(run, value, low, false, node), high, true, node);
}
