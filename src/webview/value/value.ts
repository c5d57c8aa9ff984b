import { format } from '../../codec/catalogue';
import { componentNames, withFieldBits } from '../../codec/decode';
import type { Layout } from '../../codec/layout';
import { parseLayout, printLayout } from '../../codec/layoutText';
import { hex } from '../../codec/print';
import type { NotedLayout } from '../../protocol/inspectRequest';
import type { SavedState } from '../../protocol/savedState';
import { fromSavedRecord, type OpenRecord, toSavedRecord } from '../record/openRecord';

/** All that the inspector shows is derived from this. */
export interface Value {
  readonly layout: NotedLayout;
  /** Absent while the inspector is empty. It may be wider than the layout, so trying formats loses no bits. */
  readonly word?: bigint;
  /** What was typed or passed to the pack call. Editing bits clears it. */
  readonly vector?: readonly string[];
  /** It is shown in place of the layout and the word, until another layout is chosen. */
  readonly record?: OpenRecord;
}

/** Changes the value. Edits that share a `gesture` are one undo step. */
export type Edit = (change: (value: Value) => Value, gesture?: object) => void;

export type NamedLayouts = Readonly<Record<string, string>>;

export function emptyValue(): Value {
  return { layout: format('unorm4x8') };
}

/** The bits that the layout covers. */
export function shownWord({ layout, word = 0n }: Value): bigint {
  return BigInt.asUintN(layout.width, word);
}

/** Bits above the layout are kept. */
export function withBits(value: Value, change: (shown: bigint) => bigint): Value {
  const { layout, word = 0n } = value;
  return { layout, word: withFieldBits({ offset: 0, width: layout.width }, word, change(shownWord(value))) };
}

export function withLayout({ word }: Value, layout: Layout): Value {
  return { layout, word };
}

/** In memory order, which is little-endian on every GPU. */
export function bytesOf(value: Value): bigint[] {
  const word = shownWord(value);
  const length = Math.ceil(value.layout.width / 8);
  return Array.from({ length }, (_, index) => BigInt.asUintN(8, word >> BigInt(index * 8)));
}

export function swapBytes(value: Value): Value {
  return withBits(value, () => bytesOf(value).reduce((word, byte) => (word << 8n) | byte, 0n));
}

export function toSavedState({ layout, word, vector, record }: Value): SavedState {
  return {
    version: 1,
    layout: printLayout(layout),
    layoutName: layout.id,
    word: word === undefined ? undefined : hex(word, layout.width),
    vector: record ? undefined : vector && [...vector],
    record: record && toSavedRecord(record),
    ...(layout.notes && { notes: layout.notes, unresolved: layout.unresolved }),
  };
}

export function fromSavedState(state: SavedState): Value {
  const { layout: text, layoutName, word, vector, notes, unresolved } = state;
  const record = state.record && { record: fromSavedRecord(state.record) };
  const bits = word === undefined ? undefined : BigInt(word);
  const parsed = parseLayout(text);
  if ('error' in parsed) return { ...emptyValue(), word: bits, ...record };
  const [layout] = parsed.layouts;
  const fits = vector?.length === componentNames(layout).length;
  return {
    layout: { ...layout, id: layout.id ?? layoutName, ...(notes && { notes, unresolved }) },
    word: bits,
    vector: fits ? vector : undefined,
    ...record,
  };
}
