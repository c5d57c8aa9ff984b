import type { Expression } from '../../syntax/tree';
import type { OriginPart } from '../values/origin';
import { unknown, type Scalar } from '../values/value';
import type { Evaluation } from './evaluation';
import { place } from './roles';
import { operatorOf } from './slices';

/** Makes `result` the constant `known`, with a place of its own at the operator. */
export function settle(
  run: Evaluation,
  result: Scalar,
  known: bigint | number | undefined,
  operands: readonly Scalar[],
  node: Expression,
): Scalar {
  const runtime = operands.some((operand) => operand.traits.runtime);
  // It is an error, so nothing that is made from it may fold to a constant either.
  if (known === undefined) return unknown(result.type, node).with({ assumed: true });
  result.known = known;
  result.min = result.max = Number(known);
  result.runs = undefined;
  result.ones = 0n;
  if (runtime) result.with({ runtime });
  const bitwise = operands.some((operand) => operand.origin?.bitwise);
  if (typeof known === 'bigint' || bitwise) {
    place(
      run,
      result,
      node.kind === 'unary' ? { start: node.start, end: node.start + 1 } : operatorOf(node),
      'operator',
    ).bitwise = bitwise;
  }
  return result;
}

export function builtFrom(
  result: Scalar,
  parts: readonly (Omit<OriginPart, 'origin'> & { value: Scalar })[],
): Scalar {
  if (!result.origin) return result;
  result.origin.bitwise = true;
  result.origin.parts = parts.flatMap(({ value: { origin }, ...part }) =>
    origin ? [{ ...part, origin }] : [],
  );
  return result;
}
