import type { Layout } from '../codec/layout';
import type { RecordShape } from '../codec/record';

/** What the code does to a field that its kind does not show. */
export interface InspectedNote {
  readonly assumedWidth?: boolean;
  readonly continues?: boolean;
  /** The code clamps the value to this range. As text, since JSON has no infinity. */
  readonly limits?: readonly string[];
}

/** The notes travel with the layout, so they last until another layout is picked. */
export interface NotedLayout extends Layout {
  /** One for each field. */
  readonly notes?: readonly InspectedNote[];
  /** Fields that are read at a position which is not known. */
  readonly unresolved?: readonly string[];
}

interface Recovered {
  readonly layout: Layout;
  readonly notes?: readonly (Omit<InspectedNote, 'limits'> & { readonly limits?: readonly number[] })[];
  readonly unresolved?: readonly string[];
}

export function noted({ layout, notes: all = [], unresolved }: Recovered): NotedLayout {
  const notes = all.map(({ assumedWidth, continues, limits }) => ({
    assumedWidth,
    continues,
    limits: limits?.map(String),
  }));
  const saysMore = unresolved?.length || notes.some((note) => Object.values(note).some(Boolean));
  return saysMore ? { ...layout, notes, unresolved } : layout;
}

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
  readonly layout?: NotedLayout;
  /** What was typed, or passed to the pack call. */
  readonly vector?: string[];
  readonly source?: LiteralSource;
  readonly record?: RecordShape;
  /** The record under the other rules that may apply. */
  readonly alternatives?: readonly RecordShape[];
}
