import {
  dataBytes,
  scalarsWithin,
  vectorsOf,
  type ArrayShape,
  type Member,
  type RecordShape,
  type ScalarShape,
  type Shape,
} from '../../codec/record';
import { plainName } from '../pairing';
import { isPadding, matchNames } from './names';

// How a host's record differs from a shader's, once each has been placed.

/** The first thing on which two records disagree. */
export interface Difference {
  readonly kind: 'offset' | 'size' | 'type' | 'stride' | 'missing' | 'recordStride';
  readonly host: Side;
  readonly shader: Side;
}

export interface Side {
  /** The member, from the outermost record in. Empty for the record itself. */
  readonly path: readonly string[];
  /** Bytes, or for `type` a phrase. */
  readonly value: number | string;
}

/** What a shader's own code does with some of its members. */
export interface Reading {
  /** It never uses these, so the host need not have them. */
  readonly unread: readonly string[];
  /** It casts the bits of these to another type. */
  readonly recast: readonly string[];
}

export const NO_READING: Reading = { unread: [], recast: [] };

/** Types are compared over this many bytes of a member, after which its elements only repeat. */
const MOST_COMPARED = 256;

function namesOf({ members }: RecordShape): string[] {
  return members.map(({ name }) => name);
}

export function describeScalar({ scalar, size }: Pick<ScalarShape, 'scalar' | 'size'>): string {
  const noun = { float: 'float', bool: 'bool', uint: 'integer', sint: 'integer' }[scalar];
  return `${size === 8 ? 'an' : 'a'} ${size}-byte ${noun}`;
}

/** Hosts keep halves in integers, and either side may split an integer into narrower ones. */
function isReadableAs(host: ScalarShape, shader: ScalarShape, filled: boolean): boolean {
  const isInteger = host.scalar === 'uint' || host.scalar === 'sint';
  if (shader.scalar === 'float')
    return host.scalar === 'float' ? host.size === shader.size : isInteger && shader.size === 2;
  if (host.scalar === 'float') return host.size === 2 && filled;
  return host.size >= shader.size || (filled && isInteger);
}

/** The first number of a shader's member that lies on a host's number of another type. */
function typeConflict(
  shader: Shape,
  offset: number,
  host: Shape,
  hostOffset: number,
): [string, string] | undefined {
  for (const read of scalarsWithin(shader, offset, offset, offset + MOST_COMPARED)) {
    const written = [...scalarsWithin(host, hostOffset, read.offset, read.offset + read.shape.size)];
    const filled = written.reduce((sum, { shape }) => sum + shape.size, 0) >= read.shape.size;
    const wrong = written.find(({ shape }) => !isReadableAs(shape, read.shape, filled));
    if (wrong) return [describeScalar(wrong.shape), describeScalar(read.shape)];
  }
  return undefined;
}

function asArray(shape: Shape): ArrayShape | undefined {
  return shape.kind === 'matrix' ? vectorsOf(shape) : shape.kind === 'array' ? shape : undefined;
}

function isGapless({ element, stride }: ArrayShape): boolean {
  return dataBytes(element) === stride;
}

function difference(kind: Difference['kind'], host: number | string, shader: number | string): Difference {
  return { kind, host: { path: [], value: host }, shader: { path: [], value: shader } };
}

function shapeDifference(host: Shape, shader: Shape): Difference | undefined {
  // Records of one name are twins themselves, and are reported there.
  if (host.kind === 'record' && shader.kind === 'record')
    return plainName(host.name) === plainName(shader.name) ? undefined : firstDifference(host, shader);
  const [written, read] = [host, shader].map(asArray);
  if (written && read) {
    const areAlike =
      written.element.kind === read.element.kind && (host.kind === 'matrix') === (shader.kind === 'matrix');
    const isRegrouped =
      isGapless(written) &&
      (isGapless(read) || (read.stride % written.stride === 0 && host.size >= shader.size));
    const areRecords = areAlike && read.element.kind === 'record';
    if (written.stride !== read.stride && read.count !== 1 && (areRecords || !isRegrouped))
      return difference('stride', written.stride, read.stride);
    const isShort =
      read.count !== undefined && written.count !== undefined && host.size <= shader.size - read.stride;
    if (isShort) return difference('size', host.size, shader.size);
    if (areAlike && written.stride === read.stride) return shapeDifference(written.element, read.element);
  }
  const conflict = typeConflict(shader, 0, host, 0);
  if (conflict) return difference('type', ...conflict);
  // A fourth lane often reads only padding, or the next member.
  const spare = shader.kind === 'vector' && shader.lanes.length === 4 ? shader.lanes[0].size : 0;
  return host.size + spare < dataBytes(shader) && !(written && !written.count)
    ? difference('size', host.size, shader.size)
    : undefined;
}

function within(found: Difference, host: Member | undefined, shader: Member): Difference {
  return {
    kind: found.kind,
    host: { ...found.host, path: host ? [host.name, ...found.host.path] : [] },
    shader: { ...found.shader, path: [shader.name, ...found.shader.path] },
  };
}

/** A member that the host has under no such name is compared with whatever lies in its bytes. */
function byPlace(host: RecordShape, read: Member): Difference | undefined {
  const { offset, shape } = read;
  if (offset >= host.size)
    return host.incomplete || !shape.size
      ? undefined
      : within(difference('missing', host.size, offset), undefined, read);
  const under = host.members.filter(
    (each) => each.offset < offset + shape.size && offset < each.offset + each.shape.size,
  );
  // Members of a union share their bytes, and any of them may be the one that is meant.
  const isUnion = under.some(
    (each, index) => index > 0 && each.offset < under[index - 1].offset + under[index - 1].shape.size,
  );
  for (const written of isUnion ? [] : under) {
    const conflict = !isPadding(written.name) && typeConflict(shape, offset, written.shape, written.offset);
    if (conflict) return within(difference('type', ...conflict), written, read);
  }
  return undefined;
}

/** A shader may leave out members, and either side may name its padding as it likes. */
export function firstDifference(
  host: RecordShape,
  shader: RecordShape,
  { unread, recast }: Reading = NO_READING,
): Difference | undefined {
  const matched = matchNames(namesOf(host), namesOf(shader));
  const byName = new Map(host.members.map((member) => [member.name, member]));
  const taken = new Set(matched.values());
  // One name may mean two things: then they differ in size, and each lies where the other side has another name.
  const isCoincidence = (written: Member, read: Member): boolean =>
    dataBytes(written.shape) !== dataBytes(read.shape) &&
    host.members.some(({ name, offset }) => offset === read.offset && !taken.has(name) && !isPadding(name)) &&
    shader.members.some(
      ({ name, offset }) => offset === written.offset && !matched.has(name) && !isPadding(name),
    );
  let unnamed: Difference | undefined;
  for (const [index, read] of shader.members.entries()) {
    const written = byName.get(matched.get(read.name) ?? '');
    if (!written || isCoincidence(written, read)) {
      if (!isPadding(read.name) && ![...unread, ...recast].includes(read.name))
        unnamed ??= byPlace(host, read);
      continue;
    }
    if (written.offset !== read.offset)
      return within(difference('offset', written.offset, read.offset), written, read);
    const found = shapeDifference(written.shape, read.shape);
    // The host may split into several members what the shader reads as one.
    const next = host.members.at(host.members.indexOf(written) + 1);
    const isSplit =
      found?.kind === 'size' &&
      !found.host.path.length &&
      next &&
      next.offset < read.offset + read.shape.size &&
      !isPadding(next.name) &&
      !shader.members.slice(index + 1).some(({ name }) => matched.get(name) === next.name);
    const isRecast =
      found?.kind === 'type' && recast.includes(read.name) && written.shape.size === read.shape.size;
    if (found && !isSplit && !isRecast) return within(found, written, read);
  }
  return unnamed;
}

/** How many of the shader's members the host has, by name or else by place and type. */
export function matchCount(host: RecordShape, shader: RecordShape): number {
  const matched = matchNames(namesOf(host), namesOf(shader));
  const taken = new Set(matched.values());
  const hasPlace = ({ name, offset, shape }: Member): boolean =>
    !isPadding(name) &&
    host.members.some(
      (each) =>
        each.offset === offset &&
        !taken.has(each.name) &&
        dataBytes(each.shape) === dataBytes(shape) &&
        !typeConflict(shape, 0, each.shape, 0),
    );
  return shader.members.filter((member) => matched.has(member.name) || hasPlace(member)).length;
}

/** In an array, the records must be as far apart on both sides. */
export function strideDifference(host: RecordShape, shader: RecordShape): Difference | undefined {
  const isKnown = !host.incomplete && !shader.incomplete;
  return isKnown && host.stride !== shader.stride
    ? difference('recordStride', host.stride, shader.stride)
    : undefined;
}
