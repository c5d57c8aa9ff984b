import { endOf } from '../codec/bits';
import type { Term } from '../run/terms';
import type { Site } from '../syntax/source';
import { assemble, hasMeaning, type NotedField, type Recovered } from './fields';
import { callOf, isOwn, ownSite } from './graph';
import { fieldOfGetter } from './names';

import type { FieldRead } from './reads';
import {
  constantName,
  describedPart,
  givenName,
  isOnlyTested,
  labelsOf,
  maskName,
  type ReadContext,
} from './unpacked';
import { moveOf, wordWidth } from './windows';
import { quantisingOf } from './writes';

/** A field that is read with no fellows beside it. */
export interface LoneRead extends NotedField {
  readonly read: FieldRead;
  /** It can hardly be arithmetic, as `size & 3` and `offset >> 2` may be. */
  readonly telling: boolean;
  /** It is only compared, so it may be several flags that are tested at once. */
  readonly tested: boolean;
}

/** A function that gets or sets one field of a word that it is given or that it loads. */
export interface Accessor extends Recovered {
  readonly origin: 'pack' | 'unpack';
  readonly word: Term;
  readonly sites: readonly Site[];
  readonly tested: boolean;
}

/** A lone shift by less than this, or a lone mask of fewer bits, is as often a quotient or a remainder. */
const LEAST_CUT = 8;
/** A function with fewer operations than this does one thing. */
const SMALL = 12;

/** The function that gives the field as its result. */
function getterName({ graph }: ReadContext, read: FieldRead): string | undefined {
  const labels = labelsOf(graph, read).map(({ label }) => label!);
  const callee = labels.find(
    ({ how, slot, bounds }) => (how === 'result' || how === 'macro') && !slot && !bounds,
  );

  const isReturned =
    labels.some(({ how }) => how === 'returned') && !labels.some(({ how }) => how === 'part');
  const names = [
    callOf(read.term) === undefined ? undefined : callee?.name,
    isReturned ? graph.trace.routine?.name : undefined,
  ];
  return names.map((name) => name && fieldOfGetter(name)).find(Boolean);
}

export function loneRead(context: ReadContext, read: FieldRead): LoneRead | undefined {
  const { graph } = context;
  const { offset, width, position, operations, open, term, word } = read;
  const meaning = context.meaningOf(read);
  if (!meaning) return undefined;
  const byOperators =
    term.op === 'decode' || !operations.every((each) => moveOf(each)?.arithmetic || each.op === 'convert');
  const rounds = position > 0 && endOf(read) >= wordWidth(word.type) && offset < LEAST_CUT;
  if (!hasMeaning(meaning.field) && (!byOperators || rounds)) return undefined;
  const tested = isOnlyTested(graph, read);
  const masked = maskName(read);
  // A flag is best known by its constant.
  const name =
    (width === 1 ? constantName(read) : undefined) ??
    givenName(graph, describedPart(read, meaning), false) ??
    getterName(context, read) ??
    masked;
  const isInner = offset > 0 && !open && (position === 0 || masked !== undefined);
  const isWide = offset > 0 ? position === 0 && offset >= LEAST_CUT : width >= LEAST_CUT;
  return {
    field: { ...meaning.field, name: name ?? (width === 1 ? `bit${offset}` : `field${offset}`) },
    note: meaning.note,
    read,
    telling: hasMeaning(meaning.field) || isInner || masked !== undefined || (isWide && name !== undefined),
    tested,
  };
}

export function findGetter(
  context: ReadContext,
  words: readonly (readonly FieldRead[])[],
): Accessor | undefined {
  const { graph } = context;
  const reads = words.flat().filter(({ within }) => !within);
  const [read] = reads;
  if (reads.length !== 1 || quantisingOf(read.word).input.plain.op !== 'input') return undefined;
  const returned = graph.trace.terms.filter(({ label }) => label?.how === 'returned');
  const lone = returned.length === 1 ? loneRead(context, read) : undefined;
  // A scale shows what the field is, even if the result then goes through code that we can't see.
  if (
    !lone ||
    !(read.chain.includes(returned[0].plain) || (hasMeaning(lone.field) && graph.operations.length < SMALL))
  )
    return undefined;
  const operations = read.operations.length ? read.operations : [read.term];
  if (!lone.telling || (!read.operations.length && isOwn(read.term))) return undefined;
  return {
    ...assemble([lone], undefined, Math.max(wordWidth(read.word.type), 8)),
    origin: 'unpack',
    word: read.word,
    sites: [...new Set(operations.map(ownSite))],
    tested: read.chain.at(-1)!.type.kind === 'bool',
  };
}
