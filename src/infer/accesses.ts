import { stretchesOf } from '../codec/bits';
import type { Layout } from '../codec/layout';
import type { StorageKey, Term } from '../run/terms';
import type { Site } from '../syntax/source';
import type { Facts } from './facts';
import type { NotedField, Recovered } from './fields';
import { formatReads, formsOf, packedFormat } from './formats';
import { groupBy, ownSite } from './graph';
import { loneRead } from './loneReads';
import { buildsFloat, isAdrift, isConfirmed, type PackedWord } from './packed';
import { unconverted } from './provenance';
import type { FieldRead } from './reads';
import { wordAndMask, wordWidth } from './windows';
import { fieldOfWrite, isMasked, writeOf } from './writes';

export interface AccessedField extends NotedField {
  /** It is only compared, so it may be several flags that are tested at once. */
  readonly tested?: boolean;
  /** Nothing but the top of the word ends it. */
  readonly open?: boolean;
  /** It is written through a mask that drops higher bits of its value. */
  readonly masked?: boolean;
}

/** One place where code takes fields out of a member, buffer element or global, or puts them in. */
export interface Access {
  readonly storage: StorageKey;
  readonly direction: 'read' | 'write';
  readonly site: Site;
  readonly width: number;
  readonly fields: readonly AccessedField[];
  /** The layout of the whole word, if this one place shows it. */
  readonly layout?: Layout;
  /** The code settles the order of the components. */
  readonly ordered?: boolean;
  /** It can hardly be arithmetic. */
  readonly telling: boolean;
  /** The word as it is loaded or stored. */
  readonly term: Term;
}

type Found = Pick<Access, 'fields' | 'layout' | 'ordered' | 'telling'>;

function whole(
  { layout, notes, ordered }: Pick<Recovered, 'layout'> & Partial<Recovered>,
  telling: boolean,
): Found {
  return {
    layout,
    ordered,
    telling,
    fields: layout.fields.map((field, index) => ({ field, note: notes?.[index] ?? {} })),
  };
}

/** The routine's own loads that a word came from. A callee's loads are in its own trace. */
function loadsOf(word: Term): Term[] {
  return formsOf(word).filter(({ label, frame }) => label?.how === 'read' && label.storage && !frame);
}

/** The rest of a word, which is kept while one field is replaced. */
function isPutBack({ graph }: Facts, { term, position, offset }: FieldRead): boolean {
  const users = graph.usersOf(term);
  return position === offset && users.length > 0 && users.every(({ op }) => op === 'or');
}

export function readsOfWord(facts: Facts, reads: readonly FieldRead[]): [FieldRead, Found][] {
  const ways = facts.unpacked.filter((way) => way.reads.every((read) => reads.includes(read)));
  const rest = reads.filter(
    (read) =>
      !read.within &&
      !isPutBack(facts, read) &&
      !ways.some((way) =>
        way.reads.some(({ offset, width }) => offset === read.offset && width === read.width),
      ),
  );
  const lone = groupBy(rest, ({ term }) => (term.op === 'decode' ? term.site : term)).flatMap(
    (lanes): [FieldRead, Found][] => {
      const [first] = lanes;
      const { coding } = first.term;
      // Where a built-in is all that reads a word, the lanes that it leaves unused are still there.
      const isWhole = lanes.length === coding?.layout.fields.length || lanes.length === reads.length;
      if (coding && isWhole && coding.layout.fields.length > 1 && !first.operations.length)
        return [
          [
            first,
            whole(formatReads(facts).find(({ term }) => term.site === first.term.site) ?? coding, true),
          ],
        ];
      const fields = lanes.flatMap((read) => loneRead(facts, read) ?? []);
      const plain = fields.map(({ field, note, tested }) => ({ field, note, tested }));
      return fields.length
        ? [[first, { fields: plain, telling: fields.some(({ telling }) => telling) }]]
        : [];
    },
  );
  return [...ways.map((way): [FieldRead, Found] => [way.reads[0], whole(way, !way.slight)]), ...lone];
}

/** How far a field's value is followed to see whether anything keeps it. */
const MOST_FOLLOWED = 64;

/** A helper may unpack a whole word of which its caller keeps one lane, as in `unpackHalf4(w).w`. */
function isDiscarded({ graph }: Facts, term: Term): boolean {
  const keeps = ({ op, frame, label }: Term): boolean =>
    op === 'use' ||
    (label!.how === 'write' &&
      (!frame || (label!.storage !== undefined && !label!.storage.declared?.struct))) ||
    (label!.how === 'part' && !frame);
  const reached = new Set([term]);
  for (const each of reached) {
    if (reached.size > MOST_FOLLOWED || graph.labelsOn(each).some(keeps)) return false;
    for (const user of graph.usersOf(each)) reached.add(user);
  }
  return term.frame !== undefined;
}

function reading(facts: Facts): Access[] {
  return facts.reads
    .filter((reads) => reads.some(({ word }) => loadsOf(word).length))
    .flatMap((reads) =>
      readsOfWord(
        facts,
        reads.filter(({ term }) => !isDiscarded(facts, term)),
      ),
    )
    .filter(([{ term }]) => !term.guard?.unreachable)
    .flatMap(([{ word }, found]) => loadsOf(word).map((load) => accessAt(load, 'read', found)));
}

function accessAt(term: Term, direction: Access['direction'], found: Found): Access {
  const width = Math.max(wordWidth(term.type), 8);
  return { ...found, storage: term.label!.storage!, direction, site: ownSite(term), width, term };
}

/** The flag that `w |= LIT` sets. */
function flagSet(value: Term): Found | undefined {
  const operation = unconverted(value);
  const constant = operation.op === 'or' ? wordAndMask(operation)?.[1] : undefined;
  const [range, ...others] = constant
    ? stretchesOf(BigInt.asUintN(constant.type.width, constant.value as bigint))
    : [];
  if (!constant || range?.width !== 1 || others.length) return undefined;
  const named = formsOf(constant).find(({ label }) => label?.name && label.how !== 'argument');
  const name = named?.label!.name ?? `bit${range.offset}`;
  return { fields: [{ field: { ...range, name, kind: 'uint' }, note: {} }], telling: named !== undefined };
}

/** The one field that `w |= id << 8` or `w = (w & ~MASK) | id << 8` puts into a word. */
export function fieldInserted(
  facts: Facts,
  value: Term,
  isOld: (word: Term) => boolean,
): (Found & { readonly isCleared: boolean }) | undefined {
  const { pieces = [], joins = [] } = facts.shapeOf(value) ?? {};
  const old = pieces.filter(({ word, shift }) => shift === 0 && isOld(word));
  const added = pieces.filter((piece) => !old.includes(piece)).map(writeOf);
  if (
    old.length !== 1 ||
    added.length !== 1 ||
    joins.some(({ op, site }) => op === 'add' || op === 'xor' || site.implicit)
  )
    return undefined;
  const [write] = added;
  if (isAdrift(write) || stretchesOf(write.data).length > 1 || isOld(write.word)) return undefined;
  const isCleared = !((old[0].data >> BigInt(write.offset)) & 1n);
  const above = isCleared ? stretchesOf(old[0].data).find(({ offset }) => offset > write.offset) : undefined;
  const room = (above?.offset ?? wordWidth(value.type)) - write.offset;
  const noted =
    (write.proven || isCleared || write.offset > 0) && fieldOfWrite(facts.graph, write, room, false);
  if (!noted || !isConfirmed(facts.graph, value.plain, [write], [noted.field])) return undefined;
  const assumedWidth = !write.proven && !isCleared ? true : undefined;
  return {
    fields: [{ field: noted.field, note: { ...noted.note, assumedWidth } }],
    isCleared,
    telling: isCleared || write.offset > 0,
  };
}

/** A word may be converted once more as it is stored. */
function packedAmong({ packed }: Facts, forms: readonly Term[]): PackedWord | undefined {
  return packed.find(({ term }) => forms.includes(term) || forms.includes(unconverted(term)));
}

function builtinBehind(forms: readonly Term[]): Term | undefined {
  return forms.find(
    ({ op, coding }) => op === 'encode' && coding!.name && coding!.layout.fields[0].width < 32,
  );
}

/** The layout of a value that has just been packed, by hand or by a built-in. */
export function fieldsPacked(facts: Facts, word: Term): Layout | undefined {
  const forms = formsOf(word).map(({ plain }) => plain);
  const packed = packedAmong(facts, forms);
  return (
    (packed && !buildsFloat(packed) ? packed.recovered?.layout : undefined) ??
    builtinBehind(forms)?.coding!.layout
  );
}

export function writtenIn(facts: Facts, store: Term): Found | undefined {
  const forms = formsOf(store).map(({ plain }) => plain);
  const key = store.label!.storage?.key;
  const isOld = (word: Term): boolean =>
    key !== undefined &&
    formsOf(word).some(({ label }) => label?.how === 'read' && label.storage?.key === key);
  const packed = packedAmong(facts, forms);
  if (packed?.recovered) {
    const { layout, notes, ordered } = packed.recovered;
    const kept = packed.writes.filter(
      ({ word, shift }) => shift === 0 && isOld(word) && unconverted(word).op === 'input',
    );
    const top = packed.writes.at(-1)!;
    const fields = layout.fields.map((field, index) => ({
      field,
      note: notes[index],
      open: field.offset === top.offset && !top.proven,
      masked: packed.writes.some((write) => write.offset === field.offset && isMasked(facts.graph, write)),
    }));
    if (!kept.length) return { layout, fields, ordered, telling: true };
    const added = fields.filter(({ field }) => !kept.some(({ offset }) => offset === field.offset));
    if (added.length > 1) return { fields: added, telling: true };
  }
  const encoded = builtinBehind(forms);
  return encoded
    ? whole(packedFormat(facts, encoded) ?? encoded.coding!, true)
    : (flagSet(store) ?? fieldInserted(facts, store, isOld));
}

function writing(facts: Facts): Access[] {
  const stores = facts.trace.terms.filter(
    ({ label, frame, guard, value }) =>
      label?.storage && label.how !== 'read' && !frame && !guard?.unreachable && value === undefined,
  );
  // A word that is built up where it is stored is shown whole by its last store.
  const last = new Set(stores);
  const accesses: Access[] = [];
  for (const store of stores.toReversed()) {
    const found = last.has(store) && writtenIn(facts, store);
    if (!found) continue;
    accesses.push(accessAt(store, 'write', found));
    const joins = found.layout ? (facts.shapeOf(store)?.joins ?? []) : [];
    for (const operand of joins.flatMap(({ args }) => args))
      for (const earlier of formsOf(operand))
        if (earlier.label?.storage?.key === store.label!.storage!.key) last.delete(earlier);
  }
  return accesses.reverse();
}

export function accessesIn(facts: Facts): Access[] {
  return [...writing(facts), ...reading(facts)];
}
