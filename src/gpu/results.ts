// What a check of one value and a sweep give back, as plain data.
import type { Layout } from '../codec/layout';
import { printCount } from '../codec/print';

/** From best to worst. */
export const VERDICTS = ['exact', 'tie', 'within tolerance', 'unspecified', 'mismatch'] as const;

export type Verdict = (typeof VERDICTS)[number];

export const VERDICT_MEANINGS: Readonly<Record<Verdict | 'unavailable', string>> = {
  exact: "The GPU's bits equal the CPU's.",
  tie: 'The f32 product ends in .5, and the GPU took the other neighbour.',
  'within tolerance': "The GPU's result differs from the CPU's, by no more than is allowed.",
  unspecified: 'NaN, infinity or overflow: any result is legal.',
  mismatch: "The GPU's result is outside what is allowed.",
  unavailable: 'The check could not run.',
};

export function worstVerdict(verdicts: readonly Verdict[]): Verdict {
  return VERDICTS.findLast((verdict) => verdicts.includes(verdict)) ?? 'exact';
}

/** A wrong result can be 10^80 ULP away. */
export function printUlp(ulp: number): string {
  return ulp < 1e9 ? printCount(ulp) : ulp.toExponential(1);
}

/** A distance in the codes of a format: `0.0078 codes`. */
export function printCodes(codes: number): string {
  const rounded = Number(codes.toPrecision(3));
  return `${rounded < 1e9 ? rounded : rounded.toExponential()} code${rounded === 1 ? '' : 's'}`;
}

export type Direction = 'decode' | 'encode';

export type RouteKind =
  'built-in' | 'texture load' | 'vertex fetch' | 'storage write' | 'render' | 'generated WGSL' | 'emulated';

/** How the GPU was made to do one conversion. */
export interface RouteSummary {
  readonly direction: Direction;
  readonly kind: RouteKind;
  /** The kind, with the function or WebGPU format if there is one: `texture load rgb9e5ufloat`. */
  readonly label: string;
  /** A sentence or two: what this route is allowed, and whether it is an independent check. */
  readonly note: string;
}

export interface AdapterSummary {
  /** Vendor, architecture and description, then `(software)` for a fallback adapter. */
  readonly name: string;
  readonly software: boolean;
  /** Where the choice of adapter was not ours: why it is this one, and how to check another. */
  readonly note?: string;
}

export interface Unavailable {
  readonly verdict: 'unavailable';
  readonly cause: 'no WebGPU' | 'no adapter' | 'device lost' | 'error';
  /** Why, as a sentence. */
  readonly reason: string;
  /** What to do about it, in plain text. */
  readonly advice: string;
}

/** One component when decoding, one field when encoding. */
export interface Comparison {
  readonly name: string;
  readonly cpu: string;
  readonly gpu: string;
  /** In ULP of the result, which for a field is its codes. Absent for NaN, infinity or a flush. */
  readonly ulp?: number;
  /** For a texture load or a vertex fetch that is not exact: the distance in the format's codes. */
  readonly codes?: number;
  readonly verdict: Verdict;
}

export interface RouteCheck {
  readonly route: RouteSummary;
  /** What went into the GPU's buffer: a word in hex when decoding, a vector when encoding. */
  readonly input: string;
  /** The whole result: a vector when decoding, a word in hex when encoding. */
  readonly cpu: string;
  readonly gpu: string;
  readonly comparisons: readonly Comparison[];
  readonly verdict: Verdict;
}

export interface ValueCheck {
  /** The worst over components and directions. */
  readonly verdict: Verdict;
  readonly adapter: AdapterSummary;
  /** Decoding, then encoding. */
  readonly routes: readonly RouteCheck[];
}

/** One check of a sweep, with what the inspector needs to repeat it. */
export interface Example {
  readonly layout: Layout;
  /** `0x…` */
  readonly word: string;
  /** What was packed, if the check was of encoding. */
  readonly vector?: string[];
  readonly verdict: Verdict;
  /** `(-0.5, 0, 0, 0) gives 0x000000C1 on the GPU and 0x000000C0 on the CPU` */
  readonly text: string;
}

export type VerdictCounts = Record<Verdict, number>;

export interface RouteReport {
  readonly route: RouteSummary;
  readonly checks: number;
  readonly counts: VerdictCounts;
  /** Over the checks whose result is specified. */
  readonly worstUlp: number;
  /** A mismatch if there is one, otherwise the check furthest from the CPU. Absent if all are exact. */
  readonly example?: Example;
}

export interface FormatReport {
  readonly id: string;
  readonly routes: readonly RouteReport[];
}

/** Something that this GPU does, worked out from its results. */
export interface Behaviour {
  /** `Tie rule`, `Half rounding`, `Half overflow`, `Subnormals`, … */
  readonly topic: string;
  readonly text: string;
  readonly example?: Example;
}

/** Plain data, so it survives JSON. */
export interface SweepReport {
  readonly adapter: AdapterSummary;
  /** `1,234,567 checks, 0 mismatches` */
  readonly summary: string;
  readonly checks: number;
  readonly counts: VerdictCounts;
  readonly behaviours: readonly Behaviour[];
  readonly formats: readonly FormatReport[];
}

export interface SweepProgress {
  /** Formats finished, out of `total`. */
  readonly done: number;
  readonly total: number;
  /** The id of the format being checked. */
  readonly format: string;
}
