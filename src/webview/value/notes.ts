import { shortest } from '../../codec/print';
import { clampedValue, unresolvedNote } from '../../features/hover/notes';
import type { NotedLayout } from '../../protocol/inspectRequest';

/** What the code that a layout was recovered from does to one of its fields. */
export function describeNote({ fields, notes }: NotedLayout, index: number, word: bigint): string[] {
  const { assumedWidth, continues, limits } = notes?.at(index) ?? {};
  const clamped =
    limits && clampedValue(fields[index], word, { limits: [Number(limits[0]), Number(limits[1])] });
  const printed = (value: number): string => shortest(value, Number.isInteger(value));
  return [
    clamped === undefined
      ? limits && `The code keeps it from ${limits.map(Number).map(printed).join(' to ')}.`
      : `The code clamps this to ${printed(clamped)}.`,
    assumedWidth && 'Its width is assumed.',
    continues && 'More arithmetic follows in the code.',
  ].filter((note) => typeof note === 'string');
}

export function describeUnresolved({ unresolved }: NotedLayout): string | undefined {
  const names = unresolvedNote(unresolved, String);
  return names && `${names}: a shift is not known in the code, so the gaps may be in use.`;
}
