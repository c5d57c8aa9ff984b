import type { Layout } from '../codec/layout';
import type { StorageKey, Term } from '../run/terms';
import { termsIn } from '../run/values';
import { contains } from '../syntax/source';
import { remembered, type Facts } from './facts';
import { addTo, copyChain, groupBy } from './graph';
import { pairOf } from './names';
import { siblingsOf } from './unpacked';
import { quantisingOf } from './writes';

// The formats in which a routine stores and loads words, and the places through which routines pass them.

export interface Format {
  readonly layout: Layout;
  /** The code settles the order of the components. */
  readonly ordered: boolean;
  /** The operation that packs the word, or the first that unpacks it. */
  readonly term: Term;
}

export interface FormatRead extends Format {
  readonly word: Term;
}

/** A value and each that it is a copy or an integer cast of, the latest first. */
export function formsOf(word: Term): Term[] {
  const forms = copyChain(word);
  for (let { plain } = word; keepsBits(plain); plain = plain.args[0].plain)
    forms.push(...copyChain(plain.args[0]));
  return forms;
}

function keepsBits({ op, type, args }: Term): boolean {
  const whole = [type, args[0]?.type].every(
    (each) => each?.width >= 32 && (each.kind === 'int' || each.width === 64),
  );
  return whole && (op === 'convert' || ((op === 'shiftRight' || op === 'or') && args[1].value === 0n));
}

/** A built-in's layout, in the order of the vector that its argument swizzles. */
function encodedFormat(term: Term): Format {
  const { layout } = term.coding!;
  const slots = term.args.map((lane) => {
    const source = quantisingOf(lane)
      .path.flatMap(copyChain)
      .find(({ origin, site, label }) => origin ?? (label && !contains(term.site, site)));
    return (source?.origin ?? source?.label)?.slot;
  });
  const order = slots.map((slot) => slot?.index);
  if (order.every((index, lane) => index === undefined || index === lane))
    return { layout, ordered: true, term };
  const permutes =
    slots.every((slot) => slot?.group === slots[0]?.group) &&
    layout.fields.every((_, lane) => order.includes(lane));
  if (!permutes || layout.step) return { layout, ordered: false, term };
  const fields = layout.fields.map(({ name }, lane) => ({ ...layout.fields[order.indexOf(lane)], name }));
  return { layout: { width: layout.width, fields }, ordered: true, term };
}

/** The format that a routine has packed a value in. */
export function packedFormat(facts: Facts, word: Term): Format | undefined {
  for (const form of formsOf(word)) {
    if (form.op === 'encode') return form.coding!.layout.fields.length > 1 ? encodedFormat(form) : undefined;
    const packed =
      form.plain === form && form.op !== 'input' ? facts.packed.find(({ term }) => term === form) : undefined;
    if (packed)
      return packed.recovered && { ...packed.recovered, term: packed.joins[packed.joins.length - 1] };
  }
  return undefined;
}

function findFormatReads(facts: Facts): FormatRead[] {
  const { graph } = facts;
  const decodes = graph.operations.filter(
    ({ op, coding }) => op === 'decode' && coding!.layout.fields.length > 1,
  );
  const readOf = new Map(decodes.length ? facts.reads.flat().map((read) => [read.term, read]) : []);
  const builtins = groupBy(decodes, ({ id, lane }) => id - lane!).map((lanes): FormatRead => {
    const [term] = lanes;
    const reads = lanes.flatMap((lane) => readOf.get(lane) ?? []);
    // A swizzle, or lanes that are taken one by one, may undo a difference in order.
    const order = reads.length > 1 ? siblingsOf(graph, reads)?.order : undefined;
    const inOrder = reads.every(({ chain, term: { lane } }) =>
      chain.every((each) => graph.labelsOn(each).every(({ label }) => (label!.slot?.index ?? lane) === lane)),
    );
    return { word: term.args[0], layout: term.coding!.layout, ordered: order !== undefined && inOrder, term };
  });
  const byHand = facts.unpacked.map(({ word, layout, ordered, reads }) => ({
    word,
    layout,
    ordered,
    term: reads.map(({ term }) => term).reduce((a, b) => (b.id < a.id ? b : a)),
  }));
  return [...builtins, ...byHand].filter(({ term }) => !term.guard?.unreachable);
}

/** The words that a routine unpacks, with a built-in or by hand. */
export const formatReads = remembered<readonly FormatRead[]>(findFormatReads);

/** Stands for any one unknown index. */
const ANY_INDEX = '_';

/** The form of an index. With a stride, each offset holds something else, and so does each region of a buffer. */
function patternOf(index: Term, named: boolean = false, depth: number = 6): string {
  const { op, args, value, origin } = index.plain;
  if (value !== undefined) return `${value}`;
  if (op === 'input' || !depth) return (named && origin?.name) || ANY_INDEX;
  if (op === 'convert' || (op === 'add' && args[1].value === 0n)) return patternOf(args[0], named, depth - 1);
  const sumsUnknowns = op === 'add' && args.every((arg) => arg.value === undefined);
  return `${op}(${args
    .map((arg) => patternOf(arg, named || sumsUnknowns, depth - 1))
    .sort()
    .join()})`;
}

/** Somewhere that words pass through: a buffer, a global, a struct's member, or a pair of functions. */
export interface Channel {
  readonly key: string;
  readonly pattern: string;
  /** What code that stores to it may call it. */
  readonly names: readonly string[];
}

export interface Store extends Channel {
  readonly facts: Facts;
  readonly word: Term;
}

function channelAt({ key, index }: StorageKey): Channel {
  return {
    key,
    pattern: index ? patternOf(index) : ANY_INDEX,
    names: key.match(/[\p{L}_$][\p{L}\d_$]*/gu) ?? [],
  };
}

function pairChannel({ trace }: Facts, unpacks: boolean): Channel | undefined {
  const pair = pairOf(trace.routine?.name ?? '');
  return pair?.unpacks === unpacks
    ? { key: `pair ${pair.subject}`, pattern: ANY_INDEX, names: [] }
    : undefined;
}

/** Where a routine's own code gets a word that it has not made. */
export function channelOf(facts: Facts, { word, term }: FormatRead): Channel | undefined {
  const forms = formsOf(word);
  const { origin } = forms[forms.length - 1];
  if (!origin) return undefined;
  const load = forms.findLast(({ label }) => label?.how === 'read' && label.storage);
  if (load) return load.frame && term.frame ? undefined : channelAt(load.label!.storage!);
  return origin.parameter === undefined ? undefined : pairChannel(facts, true);
}

function findStores(facts: Facts): Map<string, Store[]> {
  const byKey = new Map<string, Store[]>();
  const note = (channel: Channel, word: Term): void => {
    // A constant clears a place, or marks it as empty.
    if (word.value === undefined || word.plain.op === 'encode')
      addTo(byKey, channel.key, { ...channel, facts, word });
  };
  for (const term of facts.trace.terms) {
    const { label, guard } = term;
    if (label?.storage && label.how !== 'read' && !guard?.unreachable) note(channelAt(label.storage), term);
  }
  const pair = pairChannel(facts, false);
  if (pair) for (const { value } of facts.trace.exports) for (const word of termsIn(value)) note(pair, word);
  return byKey;
}

const storesOf = remembered(findStores);

/** What the routines of a file put in a channel. */
export function storesInto({ key, pattern }: Channel, routines: readonly Facts[]): Store[] {
  const all = routines.flatMap((facts) => storesOf(facts).get(key) ?? []);
  // An element at a constant index may have been written by any index.
  const uniform = /^\d+$/.test(pattern) && all.every((store) => store.pattern === ANY_INDEX);
  return uniform
    ? all
    : all.filter(
        (store) =>
          store.pattern === pattern ||
          (store.pattern === ANY_INDEX && all.some((other) => other.pattern === pattern)),
      );
}
