import * as v from 'valibot';

export const HexWord = v.pipe(v.string(), v.regex(/^0x[\da-f]{1,16}$/i));

const Offset = v.pipe(v.number(), v.integer(), v.minValue(0));

/** The literal that the inspector was opened on, as it now stands in its document. */
const Source = v.object({
  uri: v.string(),
  start: Offset,
  text: v.string(),
  /** The whole value, of which the literal may be only one half. */
  word: HexWord,
  half: v.optional(v.picklist(['low', 'high'])),
  /** Of the document's text. It shows whether `start` still holds after a time in which edits weren't seen. */
  checksum: v.number(),
});

/**
 * What the editor keeps over a reload, and what an exported page starts from. Version 1 must open in every
 * later release, so the layout is kept as text, whose grammar is stable, and unknown keys are ignored.
 */
export const SavedState = v.object({
  version: v.literal(1),
  layout: v.string(),
  layoutName: v.optional(v.string()),
  word: v.optional(HexWord),
  vector: v.optional(v.array(v.string())),
  source: v.optional(Source),
  follow: v.optional(v.boolean()),
});

export type SavedSource = v.InferOutput<typeof Source>;
export type SavedState = v.InferOutput<typeof SavedState>;

export function readSavedState(data: unknown): SavedState | undefined {
  const result = v.safeParse(SavedState, data);
  return result.success ? result.output : undefined;
}
