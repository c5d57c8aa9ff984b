import { endOf } from '../../codec/bits';
import type { BitRange } from '../../codec/layout';
import { groupBy } from '../../infer/graph';
import { channelOrder } from '../../infer/names';
import type { Scalar } from '../../program/operations';
import type { Leaf, Path } from '../../run/signature';
import type { ScalarType } from '../../syntax/scalarType';
import { wordsOf } from '../pairing';
import type { Gate } from './circuit';

/** Bits that a function puts into a word or takes out of one. */
export interface Cut extends BitRange {
  /** `mask`: the code drops the bits above. `bound`: the value cannot reach them. `none`: the width is assumed. */
  readonly top: 'mask' | 'bound' | 'none';
}

/** One scalar that goes into a function or comes out of it. */
export interface Port {
  /** As the code would write it, such as `v.x`. Empty for a scalar result. */
  readonly label: string;
  /** The plain name of the scalar, or of the vector that it is a lane of. */
  readonly name: string;
  readonly lane?: number;
  /** The same for the lanes of one vector. */
  readonly vector: string;
  readonly root: Leaf['root'];
  /** The name of its parameter or global. */
  readonly holder: string;
  /** The plain name of the variable that an output is taken from. */
  readonly alias?: string;
  readonly type: ScalarType;
  /** An output has one. An input has one for each type that it is used as, and none if it is not used. */
  readonly gates: readonly Gate[];
  /** A parameter's default value. */
  readonly fallback?: Scalar;
  /** The fields that are read from an input, or written to an output. */
  readonly cuts: readonly Cut[];
}

/** A port of the writer, and the reader's port that belongs to it. */
export type PortPair = readonly [Port, Port];

type Naming = Pick<Port, 'label' | 'name' | 'lane' | 'vector' | 'root' | 'holder'>;

const COLOUR_CHANNEL = /^(?:[rgba]|red|green|blue|alpha)$/;

function labelOf(path: Path): string {
  return path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : index ? `.${key}` : key))
    .join('')
    .replace(/^\./, '');
}

/** The plain name of the last member on a path, with the indexes after it. `out` says nothing of a value. */
export function nameAt(path: Path): string {
  const last = path.findLastIndex((key) => typeof key === 'string');
  const words = path.slice(Math.max(last, 0)).flatMap((key) => wordsOf(`${key}`));
  return words.filter((word) => word !== 'out' && word !== 'in').join('');
}

/** `v[0]`, `v.x`, `vX` and a parameter `r` beside `g` and `b` are all first lanes. */
export function namingsOf(leaves: readonly Leaf[]): Naming[] {
  const parts = leaves.map(({ path, root }) => {
    const [key, above] = [path.at(-1), path.slice(0, -1)];
    const words = typeof key === 'string' ? wordsOf(key) : [];
    const channel = words.at(-1) ?? '';
    const stem = words.slice(0, -1).join('');
    const family = `${root} ${labelOf(above)} ${stem} ${COLOUR_CHANNEL.test(channel)}`;
    return { key, above, channel, stem, family };
  });
  const lanes = new Map<object, number>();
  const lettered = parts.filter(({ channel }) => COLOUR_CHANNEL.test(channel) || /^[xyzw]$/.test(channel));
  for (const family of groupBy(lettered, (part) => part.family)) {
    const order = family.length > 1 ? channelOrder(family.map(({ channel }) => channel)) : undefined;
    order?.forEach((lane, index) => lanes.set(family[index], lane));
  }
  return leaves.map(({ path, root }, index) => {
    const { key, above, stem, family } = parts[index];
    const own = { label: labelOf(path), root, holder: root === 'result' ? '' : `${path[0]}` };
    if (typeof key === 'number')
      return { ...own, name: nameAt(above), lane: key, vector: `${root} ${labelOf(above)}` };
    const lane = lanes.get(parts[index]);
    return lane === undefined
      ? { ...own, name: nameAt(path), vector: `${root} ${own.label}` }
      : { ...own, name: stem || nameAt(above), lane, vector: family };
  });
}

/** The scalars and vectors among some ports, each with its lanes in order. */
export function vectorsOf(ports: readonly Port[]): Port[][] {
  return groupBy(ports, ({ vector }) => vector).map((lanes) => lanes.sort((a, b) => a.lane! - b.lane!));
}

export function isSamePort(a: Port, b: Port): boolean {
  return a.name === b.name && a.lane === b.lane;
}

export function byLane(written: readonly Port[], read: readonly Port[]): PortPair[] {
  return read.flatMap((port) =>
    written.filter(({ lane = 0 }) => lane === (port.lane ?? 0)).map((own): PortPair => [own, port]),
  );
}

/** It lies where the other does, give or take a slip. */
export function isAt(read: BitRange, written: BitRange): boolean {
  const gaps = [read.offset - written.offset, endOf(read) - endOf(written)].map(Math.abs);
  const sharesEnd = Math.min(...gaps) === 0;
  return Math.max(...gaps) <= (sharesEnd ? Math.max(read.width, written.width) / 2 : 1);
}
