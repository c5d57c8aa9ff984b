import type { RecordShape, Shape } from '../codec/record';
import { roundUp, ROW } from '../program/cfamily/placement';

function problemWithin(name: string, shape: Shape): string | undefined {
  if (shape.kind === 'record') return uniformProblem(shape);
  if (shape.kind !== 'array') return undefined;
  return shape.stride % ROW ? `${name} has a stride of ${shape.stride}` : problemWithin(name, shape.element);
}

/** The first thing that WGSL refuses in a uniform buffer, where it adds no padding of its own. */
export function uniformProblem({ members }: RecordShape): string | undefined {
  for (const [index, { name, offset, shape }] of members.entries()) {
    if (shape.kind !== 'record' && shape.kind !== 'array') continue;
    if (offset % ROW) return `${name} starts at ${offset}`;
    const next = members.at(index + 1);
    if (shape.kind === 'record' && next && next.offset - offset < roundUp(shape.size, ROW))
      return `${next.name} starts in the last row of ${name}`;
    const inner = problemWithin(name, shape);
    if (inner) return inner;
  }
  return undefined;
}
