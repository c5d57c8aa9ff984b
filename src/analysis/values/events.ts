import type { Field } from '../../codec/layout';
import type { Span } from '../../syntax/language';
import type { Expression } from '../../syntax/tree';
import type { Scope } from '../evaluator/scope';
import type { Lanes, Linear, Run, Scalar } from './value';

/** Neighbouring bits were read out of a word. The evaluator fills in what becomes of them. */
export interface Slice {
  /** The word, and the expression that names it. */
  readonly of: Scalar;
  readonly subject: Expression;
  readonly from: number;
  readonly width: number;
  /** Where the bits are left: 8 for `p & 0xFF00`. */
  readonly offset: number;
  readonly open: boolean;
  signed: boolean;
  readonly node: Expression;
  readonly operators: readonly Span[];
  /** The outermost call that it happened in. */
  readonly site: Expression | undefined;
  /** The branch that it happened in. */
  readonly path: number;
  /** By a shift or a bit-field built-in, and not by a mask or arithmetic alone. */
  readonly shifted: boolean;
  /** By dividing by a small power of two, or taking its remainder, as index arithmetic does. */
  readonly arithmetic: boolean;
  /** The latest value that scaling made of it, and the last such value to be named or returned. */
  latest: Scalar;
  settled?: Scalar;
  firstScale?: Linear;
  /** It was scaled inside the call that made it. */
  scaledInCall?: boolean;
  /** A constant condition rules its branch out. */
  readonly unreachable: boolean;
  /** The field that a built-in read it as. */
  field?: Field;
  /** A built-in took the word apart, and no code of the user's. */
  builtin?: boolean;
  /** It was put in a variable, under `name` if that is a scalar. */
  stored?: boolean;
  name?: string;
  innerName?: string;
  /** The mask's own name, for a field that gets no other. */
  maskName?: string;
  /** The vector, array or struct that it ended in, and its place there. */
  siblings?: Lanes;
  siblingsNode?: Expression;
  lane?: number;
  /** It was only a step towards another slice or word. */
  spent?: boolean;
  /** Something was added to it or it was compared, so the code may deal with its sign itself. */
  adjusted?: boolean;
  indexes?: boolean;
}

/** A run that reaches into the one above it. */
export interface Clash {
  readonly kind: 'overlap' | 'sign' | 'duplicate';
  /** The operation that joined them. */
  readonly node: Expression;
  readonly lower: Run;
  readonly upper: Run;
}

/** Fields were combined into a word. */
export interface Word {
  /** With any fields that only some paths add. */
  value: Scalar;
  readonly scope: Scope;
  readonly node: Expression;
  readonly operators: readonly Span[];
  readonly site: Expression | undefined;
  /** Put together here, and not wholly inside one call. */
  readonly local: boolean;
  /** By `|` or a bit-field built-in. Sums are more often arithmetic than packing. */
  readonly firm: boolean;
  /** Built over several statements. */
  readonly stepwise: boolean;
  clashes: readonly Clash[];
  name?: string;
  /** It went into a larger word, or into a hash. */
  spent?: boolean;
  indexes?: boolean;
}
