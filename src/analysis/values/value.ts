import type { BitRange, Field, Layout } from '../../codec/layout';
import type { ScalarType } from '../../syntax/scalarType';
import type { Expression, FunctionNode, TypeName } from '../../syntax/tree';
import type { Module } from '../document/module';
import type { Scope } from '../evaluator/scope';
import type { Slice, Word } from './events';
import type { MaskUse, Origin } from './origin';

/** Neighbouring bits that are copied from `source`, starting at its bit `from`. */
export interface Run extends BitRange {
  readonly source: Scalar;
  readonly from: number;
  /** Every bit is a copy of the one bit `from`. */
  readonly sign: boolean;
  /** Nothing bounds the source, so its high bits may well be zero. */
  readonly open: boolean;
  /** The operand that brought these bits in. */
  readonly node: Expression;
}

/** The value is `of × scale + bias`, perhaps clamped on the way. */
export interface Linear {
  readonly of: Scalar;
  readonly scale: number;
  readonly bias: number;
  /** The constant of the latest multiplication or division. */
  readonly factor?: Scalar;
  /** The latest step added one half, so that truncation now rounds. */
  readonly halfAdded?: boolean;
  readonly rounded?: 'nearest' | 'halfUp' | 'down' | 'up';
}

/**
 * A partly known number. It also stands for a vector, struct or array that nothing is known about,
 * whose parts are made when they are asked for.
 */
export class Scalar {
  readonly kind = 'scalar';
  /** Copies share it, so two reads of one word are seen to be the same word. */
  identity: Scalar = this;
  /** 1 for a scalar, 2 to 4 for a vector, and 0 when the source doesn't say. */
  size = 1;
  known: bigint | number | undefined = undefined;
  min = -Infinity;
  max = Infinity;
  /** Where its bits come from. Bits outside every run are 0, and those in `ones` are 1 regardless. */
  runs: readonly Run[] | undefined = undefined;
  ones = 0n;
  /** Its bits in terms of the one word that was shifted and masked to get it, constant or not. */
  window: readonly Run[] | undefined = undefined;
  linear: Linear | undefined = undefined;
  origin: Origin | undefined = undefined;
  slice: Slice | undefined = undefined;
  word: Word | undefined = undefined;
  /** The first name that it was given. */
  name: string | undefined = undefined;
  /** Numbers it once it has been used as an index. */
  serial = 0;
  traits: Traits = NO_TRAITS;
  parts: Map<string, Value> | undefined = undefined;

  constructor(
    public type: ScalarType,
    public node: Expression,
  ) {}

  copy(node: Expression = this.node): Scalar {
    const copy = new Scalar(this.type, node);
    copy.identity = this.identity;
    copy.size = this.size;
    copy.known = this.known;
    copy.min = this.min;
    copy.max = this.max;
    copy.runs = this.runs;
    copy.ones = this.ones;
    copy.window = this.window;
    copy.linear = this.linear;
    copy.origin = this.origin;
    copy.slice = this.slice;
    copy.word = this.word;
    copy.name = this.name;
    copy.traits = this.traits;
    return copy;
  }

  with(traits: Traits): this {
    this.traits = this.traits === NO_TRAITS ? traits : { ...this.traits, ...traits };
    return this;
  }
}

/** A suspected fault, which what happens next may explain. */
export interface Doubt {
  withdrawn?: boolean;
}

/** Facts that few values have. */
export interface Traits {
  /** It is the part `key` of `parent`. */
  readonly parent?: Scalar;
  readonly key?: string;
  /** The struct or array type that it was declared with. */
  readonly shape?: TypeName;
  /** The buffer cell or global that it was loaded from. */
  readonly cell?: string;
  /** The layout that packed it. */
  readonly packed?: Layout;
  /** It is the code of this field, made from `input`. */
  readonly field?: Field;
  readonly input?: Scalar;
  /** The same value, before it was found to need 64 bits. */
  readonly narrow?: Scalar;
  /** It is one word of a double. */
  readonly half?: 'low' | 'high';
  /** Its bits were stirred by multiplying or XOR, so they hold no fields. */
  readonly hashed?: boolean;
  /** Its zero bits are not proven, as when an unmasked field is taken to end where the next begins. */
  readonly assumed?: boolean;
  /** It was stored under a type that is not known, which may be wider. */
  readonly retyped?: boolean;
  /** It was compared with a bound, so the code that uses it may see less than its whole range. */
  readonly guarded?: boolean;
  /** Known here, but not a constant expression to the compiler. */
  readonly runtime?: boolean;
  /** It is this field with its top bit flipped, half of one way to extend a sign. */
  readonly flipped?: Scalar;
  /** It is this value with more bits ORed in. */
  readonly base?: Scalar;
  /** The largest constant that it can be, by a clamp, a `min` or a choice. */
  readonly bound?: Scalar;
  /** The name of the constant that was last ORed in. */
  readonly flag?: string;
  readonly lastMask?: MaskUse;
  /** The factors of a sum's terms. */
  readonly terms?: readonly Scalar[];
  /** A fault that is withdrawn if this value is scaled. */
  readonly doubt?: Doubt;
}

const NO_TRAITS: Traits = {};

/** A vector, an array, or with `keys` a struct or object. */
export interface Lanes {
  readonly kind: 'lanes';
  readonly items: readonly Value[];
  readonly keys?: readonly string[];
  /** Supplies the keys that have not been assigned. */
  readonly rest?: Scalar;
  readonly vector?: boolean;
  /** A script's object or array that other code may change. */
  readonly mutable?: boolean;
  /** Made from one value of unknown size, which may be a scalar that was repeated. */
  readonly repeated?: Scalar;
  /** A fault that is withdrawn if the lanes are reordered. */
  readonly doubt?: Doubt;
  /** Stands for the vector, as the parent of its lanes. */
  whole?: Scalar;
  /** How many values `items` holds, however deeply. */
  weighed?: { readonly items: readonly Value[]; readonly weight: number };
  /** Any one of the items, once that has been asked for. */
  anyItem?: Value;
}

export interface Closure {
  readonly kind: 'closure';
  readonly node: FunctionNode;
  readonly scope: Scope;
  readonly module: Module;
  /** Overloads, and definitions on other sides of an `#ifdef`. */
  readonly others?: readonly Closure[];
}

/** A script's typed array, or with no `element` its `DataView` or buffer. */
export interface View {
  readonly kind: 'view';
  readonly name: string;
  readonly element?: ScalarType;
  readonly buffer: ViewedBuffer;
}

export interface ViewedBuffer {
  /** The words that its constructor was given. */
  readonly initial?: { readonly type: ScalarType; readonly items: readonly Value[] };
}

export type Value = Scalar | Lanes | Closure | View;

export function constant(value: bigint | number, type: ScalarType, node: Expression): Scalar {
  const scalar = new Scalar(type, node);
  scalar.known = value;
  scalar.min = scalar.max = Number(value);
  return scalar;
}

export function unknown(
  type: ScalarType,
  node: Expression,
  size: number = type.kind === 'any' ? 0 : 1,
): Scalar {
  const scalar = new Scalar(type, node);
  scalar.size = size;
  return scalar;
}

export function isInteger(value: Scalar): value is Scalar & { known: bigint } {
  return typeof value.known === 'bigint';
}

/** Visits every scalar in a value. */
export function eachScalar(value: Value, visit: (scalar: Scalar) => void): void {
  if (value.kind === 'scalar') visit(value);
  else if (value.kind === 'lanes') for (const item of value.items) eachScalar(item, visit);
}

/** The size of an operation's result: a scalar operand takes the other's. */
export function sharedSize(a: Scalar, b: Scalar): number {
  return a.size === 1 ? b.size : a.size;
}
