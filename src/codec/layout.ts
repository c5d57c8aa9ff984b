/** A binary float. From the top its bits are the sign, if any, the exponent and the fraction. */
export interface FloatFormat {
  readonly signed: boolean;
  readonly exponentBits: number;
  readonly fractionBits: number;
  readonly bias: number;
  /** `ieee`: the top exponent is ∞ or NaN. `nanOnly`: there is no ∞, and only all ones is NaN. */
  readonly specials: 'ieee' | 'nanOnly';
}

export interface BitRange {
  /** The lowest bit. */
  readonly offset: number;
  readonly width: number;
}

export type IntegerKind = 'uint' | 'sint' | 'unorm' | 'snorm' | 'srgb';

/** The name of a constant. Its numbers are decimal text, which keeps 64 bits through JSON. */
export interface Label {
  readonly name: string;
  /** Counted from the field's lowest bit. */
  readonly code: string;
  /** Among flags: the bits that must equal `code`, for a choice that shares the field with them. */
  readonly mask?: string;
}

/** A field holds one name of an `enum`, or any number of `flags` ORed together. */
export interface Labels {
  readonly kind: 'enum' | 'flags';
  readonly names: readonly Label[];
}

/** The value is what the kind decodes to, times `scale`, plus `bias`. */
export interface IntegerField extends BitRange {
  readonly name: string;
  readonly kind: IntegerKind;
  readonly scale?: number;
  readonly bias?: number;
  /** Only on a `uint` or `sint` with no scale or bias. */
  readonly labels?: Labels;
}

export interface FloatField extends BitRange {
  readonly name: string;
  readonly kind: 'float';
  readonly float: FloatFormat;
}

export type Field = IntegerField | FloatField;

/** How a word of up to 64 bits holds its values. Plain data, so it survives JSON. */
export interface Layout {
  /** A catalogue id, or the name that a user gave it. */
  readonly id?: string;
  readonly width: number;
  /** In component order, which is independent of bit order. Gaps are allowed. */
  readonly fields: readonly Field[];
  /** One more step from the decoded fields to the components. */
  readonly step?: 'sharedExponent' | 'octahedral';
}

/** How a language turns a value into a code. */
export interface Rounding {
  /** Whether value × scale is rounded to f32 before it is rounded to a code. */
  readonly product: 'f32' | 'exact';
  readonly ties: 'even' | 'up' | 'away';
  /** For narrowing to a small float. */
  readonly floats: 'even' | 'away' | 'towardZero';
}
