import { endOf, overlaps, rangeBits, stretchesOf } from '../codec/bits';
import type { BitRange, Field } from '../codec/layout';
import { printKind } from '../codec/print';
import type { Access, AccessedField } from './accesses';
import { assemble, hasMeaning, isNameless, type NotedField, type Recovered } from './fields';
import { groupBy } from './graph';

export type Sighting = Pick<Access, 'direction' | 'width' | 'fields' | 'layout'>;

/** What all the reads and writes of one word show together. */
export interface Merged extends Recovered {
  /** Bits that some places cut one way and some another. No field is claimed there. */
  readonly disputed: readonly BitRange[];
}

interface Seen extends AccessedField {
  readonly written: boolean;
}

function isPlaceholder(name: string): boolean {
  return isNameless(name) || /^bit\d+$/.test(name);
}

function isLoose({ note, open }: Seen): boolean {
  return Boolean(note.assumedWidth ?? open);
}

/** Gives a field of assumed width the room that the others leave it. */
function fitted(seen: Seen, all: readonly Seen[]): Seen {
  const { field, note } = seen;
  if (!isLoose(seen) || hasMeaning(field)) return seen;
  const firm = all.find((other) => !isLoose(other) && !other.tested && other.field.offset === field.offset);
  const next = all.filter((other) => other.field.offset > field.offset).map((other) => other.field.offset);
  const width = firm?.field.width ?? Math.min(endOf(field), ...next) - field.offset;
  const assumedWidth = note.assumedWidth ?? (width < field.width || undefined);
  return { ...seen, field: { ...field, width }, note: { ...note, assumedWidth } };
}

function commonest(names: readonly string[]): string | undefined {
  return groupBy(names, (name) => name)
    .sort((a, b) => b.length - a.length)
    .at(0)?.[0];
}

/** One field, from all the places that have the same bits. */
function unified(same: readonly Seen[]): Seen {
  const scaled = groupBy(
    same.filter(({ field }) => field.kind !== 'uint' || field.scale || field.bias),
    ({ field }) => printKind(field),
  );
  const { field, note } = scaled.length === 1 ? scaled[0][0] : same[0];
  const names = same.map((seen) => seen.field.name);
  const name = commonest(names.filter((each) => !isPlaceholder(each))) ?? field.name;
  const raw: Field = { name, offset: field.offset, width: field.width, kind: 'uint' };
  return {
    field: scaled.length > 1 ? raw : { ...field, name },
    note: {
      ...(scaled.length > 1 ? { continues: true } : { divisor: note.divisor, continues: note.continues }),
      assumedWidth: same.every((seen) => seen.note.assumedWidth) || undefined,
    },
    tested: same.every(({ tested }) => tested),
    written: same.some(({ written }) => written),
  };
}

/** A test of several flags at once or of one bit of a field, or a copy of several fields, is no field of its own. */
function isIncidental(seen: Seen, all: readonly Seen[]): boolean {
  const own = rangeBits(seen.field);
  const others = all.filter((other) => other !== seen && overlaps(other.field, seen.field));
  const inside = others.filter(({ field }) => !(rangeBits(field) & ~own));
  if (seen.written || !others.length) return false;
  if (seen.tested) return others.some(({ tested }) => !tested) || inside.length > 0;
  const tiled = inside
    .filter(({ tested, written }) => !tested || written)
    .reduce((bits, { field }) => bits | rangeBits(field), 0n);
  return tiled === own && !hasMeaning(seen.field);
}

export function merged(sightings: readonly Sighting[]): Merged | undefined {
  const all = sightings.flatMap(({ fields, direction }) =>
    fields.map((field) => ({ ...field, written: direction === 'write' })),
  );
  const distinct = groupBy(all, (seen) => `${rangeBits(seen.field)} ${isLoose(seen)} ${seen.tested}`).map(
    ([first]) => first,
  );
  const byBits = groupBy(
    all.map((seen) => fitted(seen, distinct)),
    ({ field }) => rangeBits(field),
  ).map(unified);
  const meant = byBits.filter((seen) => !isIncidental(seen, byBits));
  const clashing = meant.filter((a) => meant.some((b) => a !== b && overlaps(a.field, b.field)));
  const disputed = stretchesOf(clashing.reduce((bits, { field }) => bits | rangeBits(field), 0n));
  const fields: NotedField[] = meant.filter((seen) => !clashing.includes(seen));
  if (!fields.length) return undefined;
  const width = Math.max(
    ...fields.map(({ field }) => endOf(field)),
    Math.min(...sightings.map((each) => each.width)),
  );
  // A place that has every field also knows the order of the components.
  const orders = sightings.flatMap(({ layout }) => {
    const order = fields.map(
      ({ field }) => layout?.fields.findIndex(({ offset }) => offset === field.offset) ?? -1,
    );
    return layout?.id && layout.fields.length === fields.length && !order.includes(-1) ? [order] : [];
  });
  const order = new Set(orders.map(String)).size === 1 ? orders[0] : undefined;
  return { ...assemble(fields, order, width), disputed };
}
