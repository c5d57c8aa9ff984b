import type { FieldNote } from '../../analysis/findings';
import { decodeField } from '../../codec/decode';
import type { Field, Layout } from '../../codec/layout';
import { printNamedComponents, shortest } from '../../codec/print';
import { listed, plain } from './markdown';

/** One for each of a layout's fields. */
export type Notes = readonly FieldNote[];

const MAX_NAMES = 4;

function someNames(names: readonly string[]): string {
  const over = names.length - MAX_NAMES;
  return listed(over > 0 ? [...names.slice(0, MAX_NAMES), `${over} more`] : names);
}

/** What the code's clamp makes of a field's value, if it changes it. */
export function clampedValue(field: Field, word: bigint, { limits }: FieldNote): number | undefined {
  if (!limits) return undefined;
  const value = decodeField(field, word);
  return value < limits[0] ? limits[0] : value > limits[1] ? limits[1] : undefined;
}

/** The components as the code gives them. */
export function notedComponents(layout: Layout, word: bigint, notes: Notes = []): string[] {
  return printNamedComponents(layout, word).map((component, index) => {
    const clamped = clampedValue(layout.fields[index], word, notes.at(index) ?? {});
    return clamped === undefined ? component : shortest(clamped, Number.isInteger(clamped));
  });
}

/** One line on the widths that are only assumed, and on the fields that are not the code's last word. */
export function describeNotes({ fields }: Layout, notes: Notes = []): string {
  const sentence = (start: string, key: keyof FieldNote): string[] => {
    const names = fields.filter((_, index) => notes.at(index)?.[key]).map(({ name }) => plain(name, 16));
    if (!names.length) return [];
    return [
      `${start} ${names.length > 1 && names.length === fields.length ? 'each field' : someNames(names)}.`,
    ];
  };
  return [
    ...sentence('The width is assumed for', 'assumedWidth'),
    ...sentence('More arithmetic follows for', 'continues'),
  ].join(' ');
}

/** `lod unresolved`. Names go through `quote`. */
export function unresolvedNote(
  names: readonly string[] | undefined,
  quote: (text: string) => string,
): string | undefined {
  return names?.length ? `${quote(someNames([...new Set(names)]))} unresolved` : undefined;
}
