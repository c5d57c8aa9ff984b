import { rangeBits, stretchesOf } from '../codec/bits';
import type { BitRange, Field } from '../codec/layout';
import { identityOf, placeOf, type Term } from '../run/terms';
import { callOf, groupBy, type Graph } from './graph';
import { bitsInWord, moved, moveOf, type Opened } from './windows';

/** Neighbouring bits that the code takes out of a word and puts to use. */
export interface FieldRead extends BitRange {
  /** The word, as the code names it. */
  readonly word: Term;
  /** The operation that gives the bits: the last shift, mask or cast, or a built-in that decodes them. */
  readonly term: Term;
  readonly window: Opened;
  /** The shifts and masks that lead to it, the first first. */
  readonly operations: readonly Term[];
  /** The bit of the value at which the field begins. It is not 0 if the field is masked and left in place. */
  readonly position: number;
  /** Its top is the word's, with no mask to say so. */
  readonly open: boolean;
  /** The field that a built-in decodes, if it is given all of it. */
  readonly decoded?: Field;
  /** Values that depend on this field alone, and through which all its uses pass. The first is `term`. */
  readonly chain: readonly Term[];
  /** It is a part of this other read, which is also used whole. */
  readonly within?: FieldRead;
}

/** The most operations that are taken to work on one field alone. */
const LARGEST_CONE = 48;

/** Where a value goes that is not an operation, and shows that it is wanted for itself. */
function isDelivered(graph: Graph, term: Term): boolean {
  return graph.labelsOn(term).some(({ op, label }) => op === 'use' && label!.how !== 'test');
}

/** The values that everything made from `start` alone passes through, in order. */
export function chainFrom(
  graph: Graph,
  start: Term,
  alsoInside: (term: Term) => boolean = () => false,
): Term[] {
  const chain = [start];
  const cone = new Set(chain);
  const isInside = ({ plain, value }: Term): boolean =>
    cone.has(plain) || value !== undefined || alsoInside(plain);
  const isOfField = (term: Term): boolean =>
    isInside(term) || (term.id > start.id && dependsOnlyOn(term, isInside));
  // A test that only steers the code is no use of the value, unless it is the only one.
  const leadsOn = (term: Term): boolean =>
    term.type.kind !== 'bool' ||
    graph
      .usersOf(term)
      .some(({ op, args }) =>
        op === 'select' ? args.every((arg) => arg.plain === term || isOfField(arg)) : op === 'convert',
      );
  let frontier = [start];
  while (frontier.length && cone.size < LARGEST_CONE) {
    const [next, ...rest] = frontier;
    if (!next.args.every(isInside) && next !== start) break;
    if (!rest.length && next !== start) chain.push(next);
    cone.add(next);
    if (isDelivered(graph, next)) break;
    const users = graph.usersOf(next);
    if (users.length > LARGEST_CONE) break;
    const wanted = users.length > 1 ? users.filter(leadsOn) : users;
    frontier = [...new Set([...rest, ...wanted])].sort((a, b) => a.id - b.id);
  }
  return chain;
}

function dependsOnlyOn(term: Term, isInside: (term: Term) => boolean, depth: number = 6): boolean {
  const { plain } = term;
  return (
    isInside(plain) ||
    (depth > 0 && plain.args.length > 0 && plain.args.every((arg) => dependsOnlyOn(arg, isInside, depth - 1)))
  );
}

function operationsOf(window: Opened): Term[] {
  const operations: Term[] = [];
  for (
    let each: Opened | undefined = window;
    each?.term && operations.length < LARGEST_CONE;
    each = each.before
  )
    operations.push(each.term);
  return operations.reverse();
}

/** It is stored under a name of its own, and not back into the word, as by `w >>= 8`. */
function isKept(graph: Graph, term: Term, operand: Term): boolean {
  const from = operand.label;
  return graph
    .labelsOn(term)
    .some(
      ({ label }) =>
        label!.how === 'part' ||
        (label!.how === 'write' && (label!.name !== from?.name || term.op !== 'shiftRight')),
    );
}

/** Whether the bits that an operation gives are used as they are, and not only cut further. */
function isUsed(graph: Graph, windowOf: (term: Term) => Opened, term: Term): boolean {
  const forms = new Set([term]);
  let cutFurther = false;
  for (const form of forms) {
    if (graph.labelsOn(form).some(({ op }) => op === 'use')) return true;
    for (const user of graph.usersOf(form)) {
      const quotient =
        user.op === 'divide' &&
        graph.usersOf(user).length > 0 &&
        graph.usersOf(user).every((next) => next.op === 'divide' || moveOf(next)?.arithmetic);
      const move = user.op === 'decode' || quotient || moveOf(user)?.operand.plain === form;
      if (!move) return true;
      if (user.op !== 'decode' && windowOf(user).term === term) forms.add(user);
      else cutFurther = true;
    }
  }
  return !cutFurther && [...forms].some((form) => isKept(graph, form, form.args[0]));
}

/** A built-in decodes all its lanes, though the code may want only some. */
function isLive(graph: Graph, lane: Term): boolean {
  return (
    lane.coding!.layout.fields.length === 1 ||
    graph.usersOf(lane).length > 0 ||
    graph
      .labelsOn(lane)
      .some(
        ({ op, label }) =>
          op === 'use' ||
          (label!.how === 'write' && !label!.owner) ||
          (label!.how === 'part' && label!.name !== 'xyzw'[lane.lane!]),
      )
  );
}

type Found = Omit<FieldRead, 'chain' | 'within'>;

function readOf(term: Term, window: Opened, decoded?: Field): Found | undefined {
  const [range, ...others] = stretchesOf(bitsInWord(window));
  // Sign bits that a mask cuts short make a value that is neither the signed nor the unsigned field.
  if (!range || others.length) return undefined;
  const operations = operationsOf(window);
  const masked = decoded !== undefined || operations.some(({ op }) => op !== 'shiftRight' && op !== 'floor');
  const whole = decoded?.width === range.width ? decoded : undefined;
  return {
    ...range,
    word: window.word,
    term,
    window,
    operations,
    position: range.offset - window.shift - (decoded?.offset ?? 0),
    open: !masked,
    decoded: whole,
  };
}

/** The fields that a trace reads, grouped by word. */
export function findReads(graph: Graph, windowOf: (term: Term) => Opened): FieldRead[][] {
  const found: Found[] = [];
  for (const term of graph.operations) {
    let read: Found | undefined;
    if (term.op === 'decode' && !term.coding!.layout.step) {
      const field = term.coding!.layout.fields[term.lane!];
      const whole = windowOf(term.args[0]);
      const keep = {
        operand: term.args[0],
        right: 0,
        keep: rangeBits(field),
        width: undefined,
        signed: false,
      };
      const isPart = field.width < 32 || whole.term || term.args[0].type.width > field.width;
      if (isPart && isLive(graph, term)) read = readOf(term, { ...whole, ...moved(whole, keep) }, field);
    } else if (term.type.kind === 'int' || (term.type.width === 64 && term.op !== 'convert')) {
      const window = windowOf(term);
      const movesUp = term.op === 'shiftLeft' && !window.before?.term;
      if (window.term === term && !movesUp && isUsed(graph, windowOf, term)) read = readOf(term, window);
    }
    // A callee that is given a constant has been run down one path only. Its own trace tells how it reads.
    if (read && (read.word.value === undefined || !term.frame)) found.push(read);
  }
  const keyOf = ({ word }: Found): unknown =>
    word.value === undefined ? identityOf(word) : `${word.value} ${placeOf(word)}`;
  return groupBy(found, keyOf).map((reads) => withChains(graph, windowOf, reads));
}

/** More reads of one word than this are a table or a hash. */
const MOST_READS = 200;

function withChains(graph: Graph, windowOf: (term: Term) => Opened, found: readonly Found[]): FieldRead[] {
  const byTerm = new Map<Term, FieldRead>();
  for (const read of found.slice(0, MOST_READS)) {
    const bits = rangeBits(read);
    const word = identityOf(read.word);
    const isPart = (term: Term): boolean => {
      const window = windowOf(term);
      return window.term !== undefined && !(bitsInWord(window) & ~bits) && identityOf(window.word) === word;
    };
    const chain = chainFrom(graph, read.term, (term) =>
      term.type.kind === 'bool'
        ? dependsOnlyOn(term, (each) => each.value !== undefined || isPart(each))
        : isPart(term),
    );
    const within = read.operations
      .map((term) => byTerm.get(term))
      .find(
        (other) =>
          (other && !other.open && callOf(other.term) === callOf(read.term)) ||
          (other && other.chain.length > 1),
      );
    byTerm.set(read.term, { ...read, chain, within });
  }
  return [...byTerm.values()];
}
