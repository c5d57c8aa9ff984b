import type { Layout } from '../../codec/layout';

export interface WordReading {
  readonly kind: 'word';
  /** How the text was read, such as `hex` or `bytes, little-endian`. */
  readonly label: string;
  readonly word: bigint;
  /** 8, 16, 32 or 64, as the spelling suggests. A negative number is in two's complement at this width. */
  readonly width: number;
  /** How many bits its hex or binary digits spell, leading zeros included. */
  readonly spelledBits?: number;
  readonly negative?: boolean;
}

/** A single number is a vector of one component. */
export interface VectorReading {
  readonly kind: 'vector';
  readonly label: string;
  readonly values: readonly number[];
  /** The values as plain decimal text, exact for 64-bit integers too. */
  readonly components: readonly string[];
  /** The names that a debugger printed, where they are not x, y, z, w or r, g, b, a. */
  readonly names?: readonly string[];
  /** The values are shares of each channel's full code, as in CSS, so sRGB is already applied. */
  readonly colour?: boolean;
}

export type Reading = WordReading | VectorReading;

export interface Pasted {
  /** Likelier first. Empty after an error, for blank text, and for a layout with no value beside it. */
  readonly readings: readonly Reading[];
  /** The layouts named beside the value. A shared or half-typed name gives several. */
  readonly layouts: readonly Layout[];
  readonly error?: string;
}

/** What a field is meant for. Text that can be read that way is not read in any other. */
export type Expected = 'hex' | 'decimal' | 'number';

/** Thrown inside the reader, with a message for the user. It never reaches the callers of a reader. */
export class Unreadable extends Error {}

/** Gives the failure as a value, for when other readers may still succeed. */
export function attempt<T>(read: () => T): T | Unreadable {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return error;
    throw error;
  }
}

/** The number that was written, with its sign. */
export function integerOf({
  word,
  width,
  negative,
}: Pick<WordReading, 'word' | 'width' | 'negative'>): bigint {
  return negative ? BigInt.asIntN(width, word) : word;
}

export function vector(label: string, components: readonly string[]): VectorReading {
  return { kind: 'vector', label, components, values: components.map(Number) };
}
