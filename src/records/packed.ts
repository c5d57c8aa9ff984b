import type { Layout } from '../codec/layout';
import type { RecordShape, ScalarShape, Shape } from '../codec/record';

/** The layout of a word, or of one lane of a vector of words. */
type LayoutOfLane = (lane?: number, scalar?: ScalarShape) => Layout | undefined;

function packedScalar(shape: ScalarShape, layout: Layout | undefined): ScalarShape {
  return layout && !shape.layout && layout.width <= 8 * shape.size ? { ...shape, layout } : shape;
}

/** The same shape, with a layout on each of its words that has none. */
export function packedWith(shape: Shape, layoutOf: LayoutOfLane): Shape {
  if (shape.kind === 'scalar') return packedScalar(shape, layoutOf(undefined, shape));
  if (shape.kind === 'array') return { ...shape, element: packedWith(shape.element, layoutOf) };
  if (shape.kind !== 'vector') return shape;
  const whole = layoutOf();
  // A layout that is wider than a lane is that of the whole vector.
  if (whole && whole.width > 8 * shape.lanes[0].size)
    return whole.width === 8 * shape.size
      ? { kind: 'scalar', scalar: 'uint', size: shape.size, layout: whole }
      : shape;
  return { ...shape, lanes: shape.lanes.map((lane, index) => packedScalar(lane, layoutOf(index, lane))) };
}

/** The same record, with layouts on its members and on those of the records inside it. */
export function withLayouts(
  record: RecordShape,
  layoutOf: (record: string, member: string, lane?: number, scalar?: ScalarShape) => Layout | undefined,
): RecordShape {
  const within = (shape: Shape): Shape =>
    shape.kind === 'record'
      ? withLayouts(shape, layoutOf)
      : shape.kind === 'array'
        ? { ...shape, element: within(shape.element) }
        : shape;
  const members = record.members.map((member) => ({
    ...member,
    shape: packedWith(within(member.shape), (...word) => layoutOf(record.name, member.name, ...word)),
  }));
  return { ...record, members };
}
