import type { Expression } from '../../syntax/tree';
import { asScalar, lanesOf, sizeOf, vectorOf } from '../values/parts';
import { eachScalar, type Lanes, type Scalar, type Value } from '../values/value';
import type { Evaluation } from './evaluation';
import { noteSiblings } from './slices';

/** Applies a scalar operation to each lane of its operands, repeating a scalar as far as needed. */
export function lanewise(
  run: Evaluation,
  operands: readonly Value[],
  node: Expression,
  apply: (lanes: Scalar[]) => Scalar,
): Value {
  if (operands.every((operand) => operand.kind === 'scalar')) return apply(operands as Scalar[]);
  const size = Math.max(...operands.map(sizeOf));
  if (size < 2 || run.language === 'script') return apply(operands.map((operand) => asScalar(operand, node)));
  const columns = operands.map((operand) => lanesOf(operand, size, node));
  const items = columns[0].map((_, lane) => apply(columns.map((column) => column[lane])));
  return noteSiblings(run, vectorOf(items), node);
}

export function noteTable(run: Evaluation, lanes: Lanes, node: Expression): Lanes {
  const numbers = lanes.items.every((item) => item.kind === 'scalar' && item.origin?.on === 'literal');
  if (lanes.keys && (!numbers || lanes.items.length < 4)) return lanes;
  eachScalar(lanes, ({ origin }) => {
    if (
      origin?.on === 'literal' &&
      origin.module === run.module &&
      origin.span.start >= node.start &&
      origin.span.end <= node.end
    )
      origin.table = node;
  });
  return lanes;
}
