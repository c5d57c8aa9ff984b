import { endOf } from '../codec/bits';
import { decode } from '../codec/decode';
import { encode } from '../codec/encode';
import { isScaled } from '../codec/integers';
import type { Field, Layout } from '../codec/layout';
import { layoutLabel } from '../codec/layoutText';
import { hex, printKind } from '../codec/print';
import type { Facts } from '../infer/facts';
import { hasMeaning } from '../infer/fields';
import {
  channelOf,
  formatReads,
  packedFormat,
  storesInto,
  type Format,
  type FormatRead,
  type Store,
} from '../infer/formats';
import { ancestorsOf, callOf } from '../infer/graph';
import { reportFor } from './lanes';
import type { Check, Report, Surroundings } from './rule';
import { rounded } from './text';

type Difference = 'kind' | 'order';

/** Leaving sRGB to be converted by hand is ordinary. */
function kindOf(field: Field): string {
  return printKind(field).replace('srgb', 'unorm');
}

function differenceOf(stored: Format, read: Format): Difference | undefined {
  const [a, b] = [stored.layout, read.layout];
  const twin = (field: Field): Field | undefined =>
    b.fields.find(
      ({ offset, width }) =>
        offset === field.offset &&
        (width === field.width || (!hasMeaning(field) && endOf(field) === a.width)),
    );
  const twins = a.fields.flatMap((field) => (twin(field) ? [[field, twin(field)!]] : []));
  // Reading a word's raw integers is ordinary too.
  const typed = [a, b].every(({ fields }) => fields.every(hasMeaning));
  if (twins.length < Math.min(a.fields.length, b.fields.length) || a.step !== b.step)
    return typed && [stored, read].every(({ layout, term }) => layout.id ?? term.coding) ? 'kind' : undefined;
  if (
    typed &&
    twins.some(([one, other]) => !isScaled(one) && !isScaled(other) && kindOf(one) !== kindOf(other))
  )
    return 'kind';
  // A reader that leaves out some fields has its own numbering of the rest.
  const offsets = b.fields.map(({ offset }) => offset);
  const inOrder = a.fields.map(({ offset }) => offset).filter((offset) => offsets.includes(offset));
  const moved = offsets
    .filter((offset) => inOrder.includes(offset))
    .some((offset, index) => offset !== inOrder[index]);
  return moved && stored.ordered && read.ordered ? 'order' : undefined;
}

function describe(stored: Layout, read: Layout, difference: Difference): string {
  const { fields, step, width } = stored;
  const fractions = [fields[0].kind === 'snorm' ? -1 : 1, 0.5, 0, 0.25];
  const largest = fields.every(hasMeaning)
    ? undefined
    : 2 ** Math.min(...fields.map((field) => field.width)) - 1;
  const values = Array.from({ length: step ? 3 : fields.length }, (_, index) => fractions[index % 4]).map(
    (value) => (largest ? Math.round(value * largest) : value),
  );
  const word = encode(stored, values);
  const what = difference === 'order' ? 'with its channels in another order' : `as ${layoutLabel(read)}`;
  return `This word is packed as ${layoutLabel(stored)} and unpacked ${what}: (${values.join(', ')}) is stored as ${hex(word, width)} and comes back as (${decode(read, word).map(rounded).join(', ')}).`;
}

function shapeOf({ layout }: Format): string {
  return layout.fields
    .map((field) => `${field.offset}:${printKind(field)}`)
    .sort()
    .join();
}

/** A file that also converts back is carrying one format through another on purpose. */
function isConvertedBack(stored: Format, read: Format, { all }: Surroundings): boolean {
  return all.some((facts) =>
    formatReads(facts).some((back) => {
      const carrier = shapeOf(back) === shapeOf(stored) && packedFormat(facts, back.word);
      return (
        carrier &&
        shapeOf(carrier) === shapeOf(read) &&
        back.term.site !== read.term.site &&
        differenceOf(carrier, back)
      );
    }),
  );
}

/** Every format that a word may have been packed in. One that can't be told is undefined. */
function sourcesOf(facts: Facts, read: FormatRead, all: readonly Facts[]): (Format | undefined)[] {
  const direct = packedFormat(facts, read.word);
  // What one call both packs and unpacks is checked in the function itself.
  if (direct)
    return callOf(read.term) !== undefined && callOf(read.term) === callOf(direct.term) ? [] : [direct];
  const channel = channelOf(facts, read);
  // A store that is made from the word converts it in place, and says nothing of what was there before.
  const converts = ({ facts: storer, word }: Store): boolean =>
    storer === facts && ancestorsOf(word).includes(read.word.plain);
  return (channel ? storesInto(channel, all) : []).map((store) =>
    converts(store) ? undefined : packedFormat(store.facts, store.word),
  );
}

/** The routine also reads the format that was stored: on another path, or from another of its parameters. */
function hasAlternative(facts: Facts, read: FormatRead, stored: Format): boolean {
  const { word, term } = read;
  const key = channelOf(facts, read)?.key;
  return formatReads(facts).some(
    (other) =>
      (key ? channelOf(facts, other)?.key === key : other.word.plain === word.plain) &&
      (other.term.guard !== term.guard ||
        other.word.plain.origin?.parameter !== word.plain.origin?.parameter) &&
      shapeOf(other) === shapeOf(stored) &&
      !differenceOf(stored, other),
  );
}

/** A routine that only passes a word on shows no sign of packing, and is found by the name that it stores to. */
function isAlsoStoredOtherwise(facts: Facts, read: FormatRead, surroundings: Surroundings): boolean {
  const routines = channelOf(facts, read)?.names.flatMap((name) => surroundings.mentioning(name)) ?? [];
  const storers = [...new Set(routines)].flatMap((routine) => surroundings.factsOf(routine) ?? []);
  return sourcesOf(facts, read, storers).some((stored) => !stored || !differenceOf(stored, read));
}

function checkRead(facts: Facts, read: FormatRead, surroundings: Surroundings): Report[] {
  const sources = sourcesOf(facts, read, surroundings.all);
  const differences = sources.map((stored) => stored && differenceOf(stored, read));
  const [[stored], [difference]] = [sources, differences];
  if (!stored || !difference || differences.includes(undefined)) return [];
  if (hasAlternative(facts, read, stored) || isConvertedBack(stored, read, surroundings)) return [];
  if (isAlsoStoredOtherwise(facts, read, surroundings)) return [];
  return [reportFor(read.term, describe(stored.layout, read.layout, difference))];
}

export const formatMismatch: Check = (facts, surroundings) =>
  formatReads(facts).flatMap((read) => checkRead(facts, read, surroundings));
