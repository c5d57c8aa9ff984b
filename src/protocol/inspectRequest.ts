import type { Layout } from '../codec/layout';
import type { RecordShape } from '../codec/record';

/** A literal that the inspector can write back to. */
export interface LiteralSource {
  readonly uri: string;
  /** The version of the document that the offsets refer to. */
  readonly version: number;
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** The literal holds only these 32 bits of a 64-bit word. */
  readonly half?: 'low' | 'high';
}

/** The optional argument of `shaderBits.inspect`. Plain data, so it survives JSON. */
export interface InspectRequest {
  /** Hex, with `0x`. */
  readonly word?: string;
  readonly layout?: Layout;
  /** What was typed, or passed to the pack call. */
  readonly vector?: string[];
  readonly source?: LiteralSource;
  readonly record?: RecordShape;
  /** The record under the other rules that may apply. */
  readonly alternatives?: readonly RecordShape[];
}
