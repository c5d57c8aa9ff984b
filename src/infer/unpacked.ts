import { endOf, overlaps } from '../codec/bits';
import { identityOf, type Guard, type Label, type Term } from '../run/terms';
import type { Site } from '../syntax/source';
import { assemble, hasMeaning, type Recovered } from './fields';
import { callOf, copyChain, groupBy, isOwn, ownSite, type Graph } from './graph';
import type { Meaning } from './meaning';
import { channelOrder, fieldOfMask } from './names';
import type { FieldRead } from './reads';
import { holdsIntegers, moveOf, wordAndMask, wordWidth, type Opened } from './windows';

/** One way in which a routine takes a word apart. */
export interface UnpackedWord extends Recovered {
  readonly word: Term;
  /** In the order of the layout's fields. */
  readonly reads: readonly FieldRead[];
  /** The shifts and masks in the routine's own text, or the calls that hold them. */
  readonly sites: readonly Site[];
  /** It is all done inside one call or macro, which has the layout as its own. */
  readonly delegated: boolean;
  /** Fields that are read at a position which is not known. */
  readonly unresolved: readonly string[];
  /** It only splits an index, or tests a size. */
  readonly slight: boolean;
}

export interface ReadContext {
  readonly graph: Graph;
  readonly windowOf: (term: Term) => Opened;
  readonly meaningOf: (read: FieldRead) => Meaning | undefined;
}

/** The labels that a read's value is given, in order. */
export function labelsOf(graph: Graph, { chain }: Pick<FieldRead, 'chain'>): Term[] {
  return chain.flatMap((term) => graph.labelsOn(term).slice(0, 32));
}

function isLane({ slot, owner, name, how }: Label): boolean {
  if (slot && owner !== undefined && name?.startsWith(owner)) return true;
  return slot?.index !== undefined && (owner !== undefined || how === 'part' || how === 'result');
}

/** The variable or member that a read's value is put in. A member says more than a variable on the way to it. */
export function givenName(
  graph: Graph,
  read: Pick<FieldRead, 'chain'> & { readonly word?: Term },
  inCall: boolean,
): string | undefined {
  const stores = labelsOf(graph, read).filter(
    (term) =>
      (inCall || !term.frame) &&
      term.label!.name &&
      (term.label!.how === 'write' || term.label!.how === 'part'),
  );
  const labels = stores.map(({ label }) => label!).filter(({ name }) => name !== read.word?.label?.name);
  const named = labels.filter(
    (label) => !isLane(label) || (label.name!.length > 1 && label.owner === undefined),
  );
  return (named.find(({ slot }) => slot) ?? named.at(0))?.name;
}

/** The named constant that masks it. */
export function constantName({ operations }: FieldRead): string | undefined {
  const mask = operations.findLast(({ op }) => op === 'and');
  let operand = mask && wordAndMask(mask)?.[1];
  while (operand?.op === 'convert') operand = operand.args[0];
  return operand && copyChain(operand).find((term) => isOwn(term) && term.label?.name)?.label!.name;
}

export function maskName(read: FieldRead): string | undefined {
  const name = constantName(read);
  return name && fieldOfMask(name);
}

/** The last vector, array or struct that holds all these reads, and the index of each in it. */
export function siblingsOf(
  graph: Graph,
  reads: readonly Pick<FieldRead, 'chain'>[],
): { readonly order: number[] | undefined } | undefined {
  const slots = reads.map((read) =>
    labelsOf(graph, read).flatMap(({ label }) =>
      label!.how !== 'read' || label!.owner ? (label!.slot ?? []) : [],
    ),
  );
  let found: { order: undefined } | undefined;
  for (const { group } of slots[0].toReversed()) {
    const shared = slots.map((own) => own.find((slot) => slot.group === group));
    if (shared.includes(undefined)) continue;
    const order = shared.map((slot) => slot!.index);
    if (!order.includes(undefined) && new Set(order).size === order.length)
      return { order: order as number[] };
    found = { order: undefined };
  }
  return found;
}

/** The first vector, array or struct that a read's value is put in. */
export function familyOf(graph: Graph, read: FieldRead): object | undefined {
  return labelsOf(graph, read).find(({ label }) => label!.slot && label!.how !== 'read')?.label!.slot!.group;
}

export function isOnlyTested(graph: Graph, read: FieldRead): boolean {
  return read.chain.some(({ type }) => type.kind === 'bool') && !givenName(graph, read, true);
}

function holds(outer: FieldRead, inner: FieldRead): boolean {
  return outer.offset <= inner.offset && endOf(inner) <= endOf(outer) && outer.width > inner.width;
}

/** The reads in each branch, with a field that is read before it and that lies apart, such as the one that picks it. */
function byBranch(reads: readonly FieldRead[]): FieldRead[][] {
  return groupBy(reads, ({ term }) => term.guard).map((own) => {
    const outer = new Set<Guard | undefined>();
    for (let { guard } = own[0].term; guard; guard = guard.outer) outer.add(guard.outer);
    const shared = reads.filter(
      (read) => outer.has(read.term.guard) && !own.some((other) => overlaps(read, other)),
    );
    return own.length > 1 ? [...shared, ...own] : own;
  });
}

/** Splits the reads of one word into sets that are each one way of reading it, with no two fields overlapping. */
function waysOfReading(
  context: ReadContext,
  reads: readonly FieldRead[],
  splits: readonly ((reads: readonly FieldRead[]) => FieldRead[][])[],
): FieldRead[][] {
  if (reads.length < 2) return [];
  const { graph, meaningOf } = context;
  const worth = (read: FieldRead): number => {
    const meaning = meaningOf(read);
    return (
      (meaning && hasMeaning(meaning.field) ? 4 : 0) +
      (familyOf(graph, read) ? 2 : 0) +
      (givenName(graph, read, false) ? 1 : 0)
    );
  };
  const distinct = groupBy(reads, ({ offset, width }) => offset * 100 + width)
    .map((same) => same.slice(0, 8).reduce((a, b) => (worth(b) > worth(a) ? b : a)))
    .filter(
      (read, _, all) =>
        !all.some((other) => holds(other, read)) ||
        !(isOnlyTested(graph, read) || (read.open && joinsAfter(graph, read).length)),
    );
  if (!distinct.some((a) => distinct.some((b) => a !== b && overlaps(a, b))))
    return distinct.length > 1 ? [distinct] : [];
  const [split, ...later] = splits;
  return splits.length ? split(reads).flatMap((part) => waysOfReading(context, part, later)) : [];
}

/** What is made of the word by shifting it an unknown distance. */
function unresolvedNames({ graph, windowOf }: ReadContext, word: Term, shifts: readonly Term[]): string[] {
  const identity = identityOf(word);
  const own = shifts.filter((shift) => identityOf(windowOf(shift.args[0]).word) === identity);
  return own.map((shift) => {
    const chain = new Set([shift]);
    for (const term of chain)
      for (const user of graph.usersOf(term))
        if (chain.size < 6 && (user.op === 'and' || user.op === 'convert')) chain.add(user);
    return givenName(graph, { chain: [...chain] }, false) ?? 'a field';
  });
}

/** The joins that a read's bits go straight into. */
function joinsAfter(graph: Graph, { term }: FieldRead): Term[] {
  const reached = new Set([term]);
  for (const each of reached)
    for (const user of reached.size < 24 ? graph.usersOf(each) : [])
      if (
        ['or', 'xor', 'add', 'shiftLeft', 'negate', 'convert'].includes(user.op) &&
        holdsIntegers(user.type)
      )
        reached.add(user);
  return [...reached].filter(({ op }) => op === 'or' || op === 'xor' || op === 'add');
}

/** Nameless bits that all go back into one word are being shuffled or mixed. */
function isShuffle(
  graph: Graph,
  reads: readonly FieldRead[],
  names: readonly (string | undefined)[],
): boolean {
  const [first, ...others] = reads.map((read) => joinsAfter(graph, read));
  return !names.some(Boolean) && first.some((join) => others.every((joins) => joins.includes(join)));
}

/** The lane that a read's value ends in, with the name of its vector. */
export function laneName(graph: Graph, read: Pick<FieldRead, 'chain'>): string | undefined {
  const lane = labelsOf(graph, read).find(
    ({ label, frame }) => !frame && label!.how === 'write' && label!.owner && label!.name?.length === 1,
  )?.label;
  return lane && `${lane.owner}_${lane.name}`;
}

/** The values that are the field: those up to the one that it describes, and a test or cast of that. */
export function describedPart(
  { chain, word }: FieldRead,
  { term }: Meaning,
): Pick<FieldRead, 'chain' | 'word'> {
  const end = chain.findIndex(
    (each) => each.id > term.id && each.op !== 'convert' && each.type.kind !== 'bool',
  );
  return { chain: end < 0 ? chain : chain.slice(0, end), word };
}

function recover(
  context: ReadContext,
  reads: readonly FieldRead[],
  shifts: readonly Term[],
  all: readonly FieldRead[],
): UnpackedWord | undefined {
  const { graph, meaningOf } = context;
  const meanings = reads.map(meaningOf);
  if (meanings.includes(undefined)) return undefined;
  const [{ word }] = reads;
  const calls = new Set(reads.map(({ term }) => callOf(term)));
  const delegated = calls.size === 1 && !calls.has(undefined);
  const given = reads.map((read, index) =>
    givenName(graph, describedPart(read, meanings[index]!), delegated),
  );
  const siblings = siblingsOf(graph, reads)?.order;
  const names = reads.map((read, index) => {
    const lane = siblings && reads.length <= 4 ? 'xyzw'[siblings[index]] : undefined;
    return (
      given[index] ??
      lane ??
      maskName(read) ??
      laneName(graph, read) ??
      givenName(graph, read, false) ??
      `field${reads.filter(({ offset }) => offset < read.offset).length}`
    );
  });
  const noted = meanings.map((meaning, index) => ({
    field: { ...meaning!.field, name: names[index] },
    note: meaning!.note,
  }));
  const scaled = noted.map(({ field }) => hasMeaning(field));
  const byHand = (read: FieldRead): boolean => read.term.op !== 'decode' || read.operations.length > 0;
  const arithmetic = (read: FieldRead): boolean =>
    read.operations.length > 0 && read.operations.every((term) => moveOf(term)?.arithmetic);
  const shifted = ({ window, position, offset }: FieldRead): boolean =>
    window.shift !== 0 && position !== offset;
  // Testing a few flags is not unpacking, and neither is splitting an index by division.
  const unpacks = reads.some(
    (read, index) =>
      byHand(read) &&
      (scaled[index] || (!arithmetic(read) && (shifted(read) || (given[index] && read.width > 1)))),
  );
  if (!unpacks || (reads.every(arithmetic) && !noted.every(({ field }) => field.kind.endsWith('norm'))))
    return undefined;
  if (isShuffle(graph, reads, given)) return undefined;
  const namedApart = given.every((name) => name && name.length > 1) && !scaled.includes(true);
  const asWritten =
    !scaled.includes(false) && given.every((name) => !name) ? reads.map(({ term }) => term.id) : undefined;
  const order = namedApart ? channelOrder(names) : (siblings ?? channelOrder(names) ?? asWritten);
  const recovered = assemble(noted, order, Math.max(wordWidth(word.type), 8));
  const indexes = all.some((read) => labelsOf(graph, read).some(({ label }) => label!.how === 'index'));
  const narrow = reads.filter(({ width }) => width > 2).length < 2;
  const slight =
    reads.length === 2 &&
    !scaled.includes(true) &&
    (reads.every(({ width }) => width === 1) || indexes
      ? reads.every(({ width }) => width === 1) ||
        (given.includes(undefined) && reads.every(({ offset }) => offset < 8))
      : narrow && given.every((name) => !name));
  const operations = reads.flatMap(({ operations: own, term }) => (own.length ? own : [term]));
  const sites = [...new Set(operations.sort((a, b) => a.id - b.id).map(ownSite))];
  const inOrder = recovered.layout.fields.map(({ offset }) => reads.find((read) => read.offset === offset)!);
  return {
    ...recovered,
    word,
    reads: inOrder,
    sites,
    delegated,
    slight,
    unresolved: unresolvedNames(context, word, shifts),
  };
}

/** It is a part of another field, and is joined to that to widen it, as in `(r << 3) | (r >> 2)`. */
function isReplica(graph: Graph, read: FieldRead, all: readonly FieldRead[]): boolean {
  return all.some(
    (other) =>
      holds(other, read) && joinsAfter(graph, read).some((join) => joinsAfter(graph, other).includes(join)),
  );
}

/** The routine's own text names the word. One that only its callees fetch is theirs to explain. */
function isInSight({ word }: FieldRead): boolean {
  return copyChain(word).some(
    ({ frame, label, op }) => !frame && (label ? !label.slot || label.how === 'read' : op !== 'input'),
  );
}

/** The layouts in which a trace reads its words. */
export function findUnpacked(context: ReadContext, words: readonly (readonly FieldRead[])[]): UnpackedWord[] {
  const { graph } = context;
  const shifts = graph.operations
    .filter(({ op, args }) => (op === 'shiftRight' || op === 'extract') && args[1].value === undefined)
    .slice(0, 64);
  const splits = [byBranch, (reads: readonly FieldRead[]) => groupBy(reads, (read) => familyOf(graph, read))];
  return words.flatMap((all) => {
    const reads = all.some(isInSight)
      ? all.filter((read) => !read.within && !isReplica(graph, read, all))
      : [];
    // A call that reads several fields has a layout of its own. Those that read one each share the caller's.
    const whole = groupBy(reads, ({ term }) => callOf(term)).filter(
      (group) => !isOwn(group[0].term) && group.length > 1,
    );
    const rest = reads.filter((read) => !whole.some((group) => group.includes(read)));
    return [...whole, rest]
      .flatMap((group) => waysOfReading(context, group, splits))
      .flatMap((way) => recover(context, way, shifts, all) ?? []);
  });
}
