import type { Layout, Rounding } from '../../codec/layout';
import type { Span } from '../../syntax/language';
import type { Module } from '../document/module';
import type { Evidence, MaskFinding } from '../findings';
import type { Slice } from './events';
import type { Scalar } from './value';

export interface Reading {
  readonly layout: Layout;
  readonly evidence: Evidence;
  /** For one half of a double: the whole of it. */
  readonly word?: bigint;
  readonly half?: 'low' | 'high';
  readonly input?: { readonly values: readonly number[]; readonly rounding: Rounding };
}

export interface MaskUse {
  readonly at: number;
  readonly action: MaskFinding['action'];
  readonly subject?: string;
  readonly subjectWidth: number;
  /** Turns the constant's bit numbers into the subject's. */
  readonly shift: number;
  readonly otherShifts?: readonly number[];
  /** Given where the constant is not itself the mask, as with a bit count. */
  readonly bits?: bigint;
  /** Filled in later, and shared by every part of the mask. */
  readonly outcome: { slice?: Slice; layout?: Layout };
}

/** A constant that another was built from by `~`, `|`, a shift or `- 1`. */
export interface OriginPart {
  readonly origin: Origin;
  readonly shift: number;
  /** For a count known only at run time: the opposite shift, as source text. */
  readonly shiftText?: string;
  /** It stands for the whole mask, as the 1 of `(1 << n) - 1` does. */
  readonly whole?: boolean;
}

const NONE: readonly never[] = [];

/** A place where a constant is written or named. It learns from the evaluator where its value ends up. */
export class Origin {
  /** Where the same value came from. */
  from: readonly Origin[] = NONE;
  parts: readonly OriginPart[] = NONE;
  /** Written or computed as bits: hex, a large integer, a bit operator or a packing built-in. */
  bitwise = false;
  /** It is a complement, so ANDing with it clears bits. */
  inverted = false;
  readings: readonly Reading[] = NONE;
  mask: MaskUse | undefined = undefined;
  use: string | undefined = undefined;
  /** The names that it is stored under, innermost first. */
  names: readonly string[] = NONE;
  table: Span | undefined = undefined;

  constructor(
    readonly module: Module,
    readonly span: Span,
    /** A `join` has no place of its own. */
    readonly on: 'literal' | 'name' | 'operator' | 'call' | 'join',
    readonly value: Scalar | undefined,
  ) {}
}

export function joinOrigins(origins: readonly (Origin | undefined)[]): Origin | undefined {
  const from = [...new Set(origins)].filter((origin) => origin !== undefined);
  if (from.length < 2) return from[0];
  const joined = new Origin(from[0].module, from[0].span, 'join', undefined);
  joined.from = from;
  joined.bitwise = from.some((origin) => origin.bitwise);
  return joined;
}

/** Visits an origin and those that its value came from, going on from each while `visit` returns true. */
export function walkOrigins(start: Origin | undefined, visit: (origin: Origin) => boolean): void {
  const waiting = start ? [start] : [];
  let seen: Set<Origin> | undefined;
  for (let origin; (origin = waiting.pop());) {
    if (seen?.has(origin)) continue;
    seen?.add(origin);
    if (!visit(origin)) continue;
    if (origin.from.length > 1) seen ??= new Set();
    for (const earlier of origin.from) waiting.push(earlier);
  }
}
