// Words and components as they lie in a GPU buffer.
import { componentNames, fieldCode } from '../codec/decode';
import { encodeField, type Component } from '../codec/encode';
import type { Field, Layout } from '../codec/layout';
import { signatureOf, type ComponentType } from '../codegen/signature';
import { ROW } from './device';

export type Words = Uint32Array<ArrayBuffer>;

export type Scalar = 'f32' | 'u32' | 'i32';

export const SCALARS: Readonly<Record<ComponentType, Scalar>> = {
  float: 'f32',
  uint: 'u32',
  sint: 'i32',
  wide: 'u32',
};

/** One component. A `wide` one takes two slots, low half first. */
export interface Lane {
  readonly name: string;
  readonly type: ComponentType;
  readonly slot: number;
}

function wholeRows(count: number): number {
  return Math.ceil(count / ROW) * ROW;
}

/** How many u32 hold one word. */
export function wordSlots(layout: Layout): number {
  return layout.width > 32 ? 2 : 1;
}

export function lanesOf(layout: Layout): Lane[] {
  const names = componentNames(layout);
  let next = 0;
  return signatureOf(layout, '', 'wgsl').components.map(({ type }, index) => {
    const slot = next;
    next += type === 'wide' ? 2 : 1;
    return { name: names[index], type, slot };
  });
}

/** How many u32 hold one vector: at least a vec4, which is what textures and vertices give. */
export function vectorSlots(lanes: readonly Lane[]): number {
  return Math.max(4, lanes.length + lanes.filter(({ type }) => type === 'wide').length);
}

export class WordList {
  readonly slots: number;
  readonly data: Words;

  /** Without `data`, the list is zeros, padded to whole rows. */
  constructor(
    layout: Layout,
    readonly count: number,
    data?: Words,
  ) {
    this.slots = wordSlots(layout);
    this.data = data ?? new Uint32Array(wholeRows(count) * this.slots);
  }

  static of(layout: Layout, words: readonly bigint[]): WordList {
    const list = new WordList(layout, words.length);
    words.forEach((word, item) => list.set(item, word));
    return list;
  }

  get(item: number): bigint {
    const low = BigInt(this.data[item * this.slots]);
    return this.slots === 1 ? low : low | (BigInt(this.data[item * 2 + 1]) << 32n);
  }

  set(item: number, word: bigint): void {
    this.data[item * this.slots] = Number(BigInt.asUintN(32, word));
    if (this.slots === 2) this.data[item * 2 + 1] = Number(word >> 32n);
  }
}

export class VectorList {
  readonly lanes: readonly Lane[];
  readonly data: Words;
  private readonly slots: number;
  private readonly floats: Float32Array;

  /** Without `data`, the list is zeros, padded to whole rows. */
  constructor(
    private readonly layout: Layout,
    readonly count: number,
    data?: Words,
  ) {
    this.lanes = lanesOf(layout);
    this.slots = vectorSlots(this.lanes);
    this.data = data ?? new Uint32Array(wholeRows(count) * this.slots);
    this.floats = new Float32Array(this.data.buffer);
  }

  static of(layout: Layout, vectors: readonly (readonly Component[])[]): VectorList {
    const list = new VectorList(layout, vectors.length);
    vectors.forEach((vector, item) =>
      list.lanes.forEach((_, lane) => list.set(item, lane, vector[lane] ?? 0)),
    );
    return list;
  }

  vector(item: number): Component[] {
    return this.lanes.map((_, lane) => this.get(item, lane));
  }

  get(item: number, lane: number): Component {
    const { type, slot } = this.lanes[lane];
    const at = item * this.slots + slot;
    if (type === 'float') return this.floats[at];
    if (type !== 'wide') return type === 'sint' ? this.data[at] | 0 : this.data[at];
    return fieldCode(this.integerType(lane), BigInt(this.data[at]) | (BigInt(this.data[at + 1]) << 32n));
  }

  /** As `get`, for a lane that is known to be a float. It never boxes its result. */
  float(item: number, lane: number): number {
    return this.floats[item * this.slots + this.lanes[lane].slot];
  }

  /** Stores the nearest value that the lane's type has. */
  set(item: number, lane: number, value: Component): void {
    const { type, slot } = this.lanes[lane];
    const at = item * this.slots + slot;
    if (type === 'float') {
      this.floats[at] = Number(value);
      return;
    }
    const bits = encodeField(this.integerType(lane), value);
    this.data[at] = Number(BigInt.asUintN(32, bits));
    if (type === 'wide') this.data[at + 1] = Number(bits >> 32n);
  }

  private integerType(lane: number): Field {
    return { ...this.layout.fields[lane], offset: 0, width: this.lanes[lane].type === 'wide' ? 64 : 32 };
  }
}
