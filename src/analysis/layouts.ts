import { endOf } from '../codec/bits';
import type { Field, Layout } from '../codec/layout';
import { printKind } from '../codec/print';
import type { Facts } from '../infer/facts';
import { hasMeaning, isNameless } from '../infer/fields';
import { groupBy } from '../infer/graph';
import { findGetter } from '../infer/loneReads';
import { subjectOf } from '../infer/masks';
import { buildsFloat, type PackedWord } from '../infer/packed';
import { describeRounding } from '../infer/rounding';
import { findSetter } from '../infer/setters';
import { holdsIntegers } from '../infer/windows';
import type { Term } from '../run/terms';
import type { Span } from '../syntax/language';
import type { Unit } from '../syntax/outline';
import type { Site, Source } from '../syntax/source';
import type { Module } from '../workspace/module';
import type { LayoutFinding } from './findings';
import { locatedAt } from './places';

/** A layout, and each operator or name that shows it on a hover. The first carries its lens. */
export interface PlacedLayout {
  readonly details: Omit<LayoutFinding, 'role' | 'start' | 'end' | 'language'>;
  readonly spans: readonly Span[];
}

/** Outside shaders, two fields with no name or scale are as often an index or a hash. */
function deservesLens({ language }: Source, { fields }: Layout): boolean {
  const isTelling = (field: Field): boolean => hasMeaning(field) || !isNameless(field.name);
  return (language !== 'script' && language !== 'cpp') || fields.length > 2 || fields.some(isTelling);
}

/** The routine hands one of its own parameters to an unpacker. */
function isWrapped({ plain }: Term): boolean {
  return plain.origin?.parameter !== undefined && plain.origin.slot === undefined;
}

export function spansOf(source: Source, sites: readonly Site[]): Span[] {
  const spans = sites
    .filter(({ file }) => file === source)
    .map(({ operator, start, end }) => operator ?? { start, end });
  return spans;
}

function formsOf({ graph }: Facts, word: Term): Term[] {
  const forms = new Set([word]);
  for (const form of forms)
    for (const user of graph.usersOf(form)) if (user.op === 'convert') forms.add(user);
  return [...forms].flatMap((form) => graph.labelsOn(form));
}

/** It sets a pair of flags, or sets flags in a value that may hold any others already. */
function gathersFlags({ writes }: PackedWord): boolean {
  const [base, ...others] = writes;
  const flags = others.filter(({ flag }) => flag).length;
  if (base.proven) return base.width === 1 && base.offset > 0 && others.length === 1 && flags === 1;
  return base.shift === 0 && flags >= Math.min(others.length, 2) && endOf(others.at(-1)!) < base.width;
}

function fieldKeys({ details: { layout } }: PlacedLayout): string[] {
  return layout.fields.map(
    (field) => `${field.offset} ${field.kind === 'uint' ? endOf(field) : printKind(field)}`,
  );
}

/** The same text may give several layouts, by an `#if` or in a loop. One is shown only if it covers the others. */
function agreed(all: readonly PlacedLayout[]): PlacedLayout[] {
  // A version that lacks another's first operators belongs with that one.
  const firsts = new Map<string, number>();
  const placeOf = ({ details }: PlacedLayout, { start }: Span): string => `${details.origin} ${start}`;
  for (const layout of all.toSorted((a, b) => a.spans.length - b.spans.length))
    for (const span of layout.spans) firsts.set(placeOf(layout, span), layout.spans[0].start);
  const groupOf = (layout: PlacedLayout): string =>
    `${layout.details.origin} ${firsts.get(placeOf(layout, layout.spans[0]))}`;
  return groupBy(all, groupOf).flatMap((versions) => {
    const largest = versions.reduce((a, b) =>
      b.details.layout.fields.length > a.details.layout.fields.length ? b : a,
    );
    const keys = fieldKeys(largest);
    const sameText = versions.filter(({ spans }) =>
      spans.every((span) => largest.spans.some(({ start }) => start === span.start)),
    );
    const covered = sameText.every((version) => fieldKeys(version).every((key) => keys.includes(key)));
    const alike = sameText.filter((version) => fieldKeys(version).length === keys.length).slice(0, 4);
    return [...(covered ? alike : []), ...versions.filter((version) => !sameText.includes(version))];
  });
}

/** The function or macro that a routine is. Code outside any has no owner. */
export function ownerOf({ trace: { routine } }: Facts): string | undefined {
  return routine?.kind === 'topLevel' ? undefined : routine?.name;
}

const found = new WeakMap<Facts, PlacedLayout[]>();

/** The layouts that a routine's own text packs and unpacks. */
export function layoutsIn(facts: Facts, source: Source): readonly PlacedLayout[] {
  if (found.has(facts)) return found.get(facts)!;
  const owner = ownerOf(facts);
  const packed = facts.packed.flatMap((word): PlacedLayout[] => {
    if (!word.recovered) return [];
    const { layout, notes } = word.recovered;
    const labels = formsOf(facts, word.term).map(({ label }) => label!);
    // A wrapper round a packer returns its word.
    if (word.delegated && !labels.some(({ how }) => how === 'returned')) return [];
    if (word.delegated && labels.some(({ slot }) => slot)) return [];
    const slight = labels.some(({ how }) => how === 'index') || buildsFloat(word) || gathersFlags(word);
    const notable = deservesLens(source, layout) && !slight;
    const rounds = layout.id && describeRounding(word, source.language === 'wgsl');
    const stored = labels.find(({ how }) => how === 'write');
    const subject = stored?.slot?.index === undefined ? stored?.name : stored.owner;
    return [
      {
        details: { layout, notes, origin: 'pack', subject, owner, rounds, notable, slight },
        spans: spansOf(source, word.sites),
      },
    ];
  });
  const unpacked = facts.unpacked.flatMap(
    ({ layout, notes, word, sites, delegated, slight, unresolved }): PlacedLayout[] => {
      const notable = deservesLens(source, layout) && !slight;
      const details = {
        layout,
        notes,
        origin: 'unpack',
        subject: subjectOf(word),
        owner,
        notable,
        slight,
        ...(unresolved.length > 0 && { unresolved }),
      } as const;
      const constant = word.value !== undefined && layout.fields.filter(({ width }) => width > 2).length < 2;
      return (delegated && !isWrapped(word)) || constant ? [] : [{ details, spans: spansOf(source, sites) }];
    },
  );
  const inFloats = facts.inFloats.map(({ layout, notes, origin, word, sites }): PlacedLayout => {
    const subject = origin === 'unpack' ? word.origin?.name : undefined;
    return {
      details: { layout, notes, origin, subject, owner, notable: true, inFloat: true },
      spans: spansOf(source, sites),
    };
  });
  const inDigits = facts.digits.flatMap(({ bits, whole, origin, number, sites }): PlacedLayout[] => {
    if (!bits || !whole) return [];
    const { layout, notes } = bits;
    const inFloat = !holdsIntegers(number.type);
    const notable = inFloat || layout.fields.length > 2;
    const details = { layout, notes, subject: number.origin?.name, owner, notable, inFloat };
    return [
      {
        details: { ...details, origin: origin === 'join' ? 'pack' : 'unpack' },
        spans: spansOf(source, sites),
      },
    ];
  });
  const accessors = [findGetter(facts, facts.reads), findSetter(facts)]
    .filter((each) => each !== undefined)
    .map(({ layout, notes, word, sites, tested, origin }): PlacedLayout => ({
      details: {
        layout,
        notes,
        origin,
        subject: subjectOf(word),
        owner,
        notable: !tested && deservesLens(source, layout),
      },
      spans: spansOf(source, sites),
    }));
  const placed = agreed(
    [...packed, ...unpacked, ...accessors, ...inFloats, ...inDigits].filter(({ spans }) => spans.length),
  );
  const runs = facts.trace.routine?.kind === 'function';
  found.set(
    facts,
    placed.map(({ details, spans }) => ({ details: { ...details, runs }, spans })),
  );
  return found.get(facts)!;
}

export function bitFieldsIn(module: Module, unit: Unit): PlacedLayout[] {
  const { source, program } = module;
  const words =
    source.language === 'script' ? [] : (module.withinLimits(() => program.bitFieldsIn(unit)) ?? []);
  const placed = words.map(({ layout, sites, abis, struct }): PlacedLayout => ({
    details: {
      layout,
      origin: 'bitFields',
      owner: struct,
      notable: deservesLens(source, layout),
      ...(abis && { abis }),
    },
    spans: spansOf(
      source,
      sites.map((site) => site.expansion ?? site),
    ),
  }));
  return agreed(placed.filter(({ spans }) => spans.length));
}

/** A layout at one of its spans. A `@bits` comment on its line outranks what was recovered. */
export function presentLayout(
  module: Module,
  { details, spans }: PlacedLayout,
  span: Span = spans[0],
): LayoutFinding {
  const layout = module.annotationsOf().layoutFor(spans[0].start)?.layout;
  return {
    role: 'layout',
    ...locatedAt(module.source, span),
    ...(layout
      ? { layout, origin: 'comment', owner: details.owner, runs: details.runs, notable: true }
      : details),
  };
}
