import { encode } from '../../codec/encode';
import type { Layout } from '../../codec/layout';
import { DOUBLE, FLOAT, intType, U32, type ScalarType } from '../../syntax/scalarType';
import { checkClamped, checkHalfRange } from '../faults/constants';
import { onesOf, runOf, setBits } from '../values/bits';
import { constant, isInteger, unknown, type Run, type Scalar } from '../values/value';
import { convert } from './convert';
import type { Evaluation } from './evaluation';
import { noteCall, type Packer } from './packing';

/** The order in which a swizzled vector's channels are stored, as in `packUnorm4x8(c.bgra)`. */
function storedLayout(layout: Layout, lanes: readonly Scalar[]): Layout {
  const order = lanes.map(({ traits }) =>
    traits.parent === lanes[0].traits.parent ? 'rgba'.indexOf(traits.key ?? '?') : -1,
  );
  const reordered =
    order.some((channel, index) => channel !== index) &&
    [...order].sort((a, b) => a - b).every((channel, index) => channel === index);
  return reordered
    ? {
        width: layout.width,
        fields: layout.fields.map((_, channel) => ({
          ...layout.fields[order.indexOf(channel)],
          name: 'rgba'[channel],
        })),
      }
    : layout;
}

export function encodeLanes(
  run: Evaluation,
  packer: Packer,
  given: readonly Scalar[],
  type: ScalarType,
): Scalar {
  const { layout, rounding, node, wraps } = packer;
  const lanes = given.map((lane, index) =>
    layout.fields[index]?.kind.endsWith('int') && !layout.step
      ? lane
      : convert(run, lane, layout.width === 64 && given.length === 1 ? DOUBLE : FLOAT, node),
  );
  checkClamped(run, packer, lanes);
  lanes.forEach(
    (lane, index) =>
      layout.fields[index]?.kind === 'float' &&
      layout.fields[index].width === 16 &&
      checkHalfRange(run, lane, node),
  );
  const values = lanes.map(({ known }, index) => {
    const field = layout.fields[index];
    return wraps && typeof known === 'bigint'
      ? Number(field.kind === 'sint' ? BigInt.asIntN(field.width, known) : BigInt.asUintN(field.width, known))
      : Number(known ?? 0);
  });
  const ones = encode(layout, values, rounding);
  const word = unknown(type, node, given.length === 1 ? given[0].size : 1);
  word.with({ packed: storedLayout(layout, lanes), runtime: lanes.some((lane) => lane.traits.runtime) });
  if (lanes.every((lane) => lane.known !== undefined)) {
    setBits(word, [], ones);
    noteCall(run, packer, 'encode', word, { input: { values, rounding } });
    return word;
  }
  noteCall(run, packer, 'encode', undefined, {});
  if (layout.step) return word;
  if (layout.fields.length === 1) {
    word.with({ field: layout.fields[0], input: lanes[0] });
    return layout.width < type.width ? Object.assign(word, { min: 0, max: 2 ** layout.width - 1 }) : word;
  }
  const runs = layout.fields.flatMap((field, index): Run[] => {
    if (lanes[index].known !== undefined) return [];
    const code = unknown(U32, node).with({ field, input: lanes[index] });
    return [{ ...runOf(code, field.width, false, node), offset: field.offset }];
  });
  return setBits(
    word,
    runs.sort((a, b) => a.offset - b.offset),
    ones,
  );
}

export function encodeDouble(run: Evaluation, packer: Packer, value: Scalar): Scalar[] {
  const word = encodeLanes(run, packer, [value], intType(64, false));
  return (['low', 'high'] as const).map((half, index) => {
    const part = isInteger(word)
      ? constant(BigInt.asUintN(32, onesOf(word) >> BigInt(32 * index)), U32, packer.node)
      : unknown(U32, packer.node);
    return part.with({ half });
  });
}
