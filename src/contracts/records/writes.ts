import { dataBytes, scalarsWithin, type Shape } from '../../codec/record';
import type { Write } from '../../records/script/buffers';
import { describeScalar } from './differences';
import { isPadding } from './names';

// Whether what a script writes at a constant offset fits the members that a shader reads there.

/** A scalar, a vector or a matrix, somewhere in a buffer. */
interface Leaf {
  readonly path: string;
  readonly offset: number;
  readonly shape: Shape;
  /** The shader declares it only to fill a gap. */
  readonly isFiller: boolean;
}

/** A longer write is judged by its first bytes and its end. */
const MOST_BYTES = 1024;

/** The leaf whose own bytes include this one. The last column of a matrix may end in padding. */
function leafAt(shape: Shape, byte: number, leaf: Omit<Leaf, 'shape'>): Leaf | undefined {
  const inner = byte - leaf.offset;
  if (shape.kind === 'record') {
    const member = shape.members.findLast(({ offset }) => offset <= inner);
    const path = [leaf.path, member?.name].filter(Boolean).join('.');
    return (
      member &&
      leafAt(member.shape, byte, {
        path,
        offset: leaf.offset + member.offset,
        isFiller: leaf.isFiller || isPadding(member.name),
      })
    );
  }
  if (shape.kind !== 'array') return inner < shape.size ? { ...leaf, shape } : undefined;
  const index = Math.floor(inner / shape.stride);
  const element = { ...leaf, path: `${leaf.path}[${index}]`, offset: leaf.offset + index * shape.stride };
  return index < (shape.count ?? Infinity) ? leafAt(shape.element, byte, element) : undefined;
}

function printLeaf({ path, offset, shape }: Leaf): string {
  return `${path} (bytes ${offset}–${offset + shape.size - 1})`;
}

/** What is wrong with a write, as a clause after "This write", and the path of a member that it concerns. */
export interface WriteProblem {
  readonly clause: string;
  readonly path: string;
}

/** `name` is what the shader calls a buffer that is no struct. `isOnly` says that nothing else writes the buffer. */
export function writeProblem(
  shape: Shape,
  name: string,
  write: Write<unknown>,
  isOnly: boolean,
): WriteProblem | undefined {
  const { offset, length, element, values = [], isCopy } = write;
  const root = { path: shape.kind === 'record' ? '' : name, offset: 0, isFiller: false };
  const at = (byte: number): Leaf | undefined => {
    const leaf = leafAt(shape, byte, root);
    return leaf?.isFiller ? undefined : leaf;
  };
  const nextFrom = (byte: number): Leaf | undefined => {
    const [next] = scalarsWithin(shape, 0, byte, byte + MOST_BYTES);
    return (
      next &&
      (at(next.offset) ??
        (next.offset < offset + MOST_BYTES ? nextFrom(next.offset + next.shape.size) : undefined))
    );
  };
  const first = at(offset);
  const end = offset + (length ?? 0);
  if (!first) {
    // Constants in padding, such as a w of 1, do no harm.
    const isHarmless =
      leafAt(shape, offset, root) !== undefined ||
      (values.length > 0 && !values.includes('computed') && !at(end - 1));
    const meant = isHarmless ? undefined : nextFrom(offset);
    return (
      meant && {
        clause: `starts at byte ${offset}, in the padding before ${printLeaf(meant)}`,
        path: meant.path,
      }
    );
  }
  // Nobody calls `set` with one number, which is all that the last lane has room for.
  const isLastLane =
    element && offset > first.offset && offset + element.size === first.offset + first.shape.size;
  if (length === undefined && isLastLane)
    return {
      clause: `starts at byte ${offset}, where only one number of ${printLeaf(first)} is left`,
      path: first.path,
    };
  if (length) {
    const last = at(end - 1);
    const firstEnd = first.offset + first.shape.size;
    const covers = `covers bytes ${offset}–${end - 1}`;
    if (
      offset > first.offset &&
      end > firstEnd &&
      (last ?? !isCopy) &&
      !(values.length > 0 && !last && values.at(-1) !== 'computed')
    )
      return {
        clause: `${covers}, which starts inside ${printLeaf(first)} and runs past it`,
        path: first.path,
      };
    const isCut =
      last && !scalarsWithin(last.shape, last.offset, end, last.offset + last.shape.size).next().done;
    if (isCut && last.offset !== first.offset)
      return { clause: `${covers}, which ends inside ${printLeaf(last)}`, path: last.path };
    if (
      isCut &&
      first.shape.kind === 'matrix' &&
      offset === first.offset &&
      length === dataBytes(first.shape)
    )
      return { clause: `${covers}, but ${printLeaf(first)} has padding after each column`, path: first.path };
    const lost = values.findIndex(
      (value, index) => value === 'computed' && !leafAt(shape, offset + index * element!.size, root),
    );
    const unwritten = isOnly && lost >= 0 && shape.kind === 'record' ? nextFrom(end) : undefined;
    if (unwritten)
      return {
        clause: `puts a value in the padding at byte ${offset + lost * element!.size}, and stops short of ${printLeaf(unwritten)}`,
        path: unwritten.path,
      };
  }
  if (element?.scalar !== 'float') return undefined;
  const stop = Math.min(length ? end : offset + element.size, offset + MOST_BYTES);
  for (const read of scalarsWithin(shape, 0, offset, stop)) {
    const leaf = at(read.offset);
    const fits = read.shape.scalar === 'float' && read.shape.size === element.size;
    if (leaf && !fits && values.at((read.offset - offset) / element.size) !== 'zero')
      return {
        clause: `puts ${describeScalar(element)} in ${printLeaf(leaf)}, which holds ${describeScalar(read.shape)}`,
        path: leaf.path,
      };
  }
  return undefined;
}
