import { endOf, fullScaleWidth } from '../codec/bits';
import type { Term } from '../run/terms';
import { remembered, type Facts } from './facts';
import { isOwn, type Graph } from './graph';
import { linearStep, scaleOf } from './linear';
import type { Stage } from './meaning';
import { isCompared, isMixed } from './mixing';
import { chainFrom, type FieldRead } from './reads';
import { familyOf } from './unpacked';
import { wholeWord } from './windows';

/** A field that is divided by 2ⁿ − 1. */
export interface ScaledRead {
  readonly read: FieldRead;
  /** The division, and all of the field's arithmetic. */
  readonly stage: Stage;
  readonly stages: readonly Stage[];
  /** n. */
  readonly scaleWidth: number;
}

/** A field whose scale is that of a signed field, of another width, or of the low part of a lane with no mask. */
export interface Misfit extends ScaledRead {
  readonly kind: 'sign' | 'width' | 'unmasked';
  /** The other reads of its word, and those of them that are scaled. */
  readonly others: readonly FieldRead[];
  readonly fellows: readonly ScaledRead[];
  /** The field that an unmasked lane also holds. */
  readonly above?: FieldRead;
}

/** A word with more reads than this is a table or a stream. */
const MOST_READS = 64;
/** How many operations after a scale may still move the value. */
const MOST_FOLLOWERS = 12;

/** The n of the 2ⁿ − 1 that would take a field's largest code to 1. */
export function fittingWidth({ read, stage }: ScaledRead): number {
  return read.width - Number(stage.signed);
}

function scaledRead(facts: Facts, read: FieldRead): ScaledRead | undefined {
  // A whole word is often random, and a constant has no other values to go wrong on.
  if (read.position !== 0 || read.width >= 32 || read.word.value !== undefined) return undefined;
  const stages = facts.meaningOf(read)?.stages ?? [];
  const stage = stages.find(({ form }) => Math.abs(scaleOf(form)) !== 1);
  const scaleWidth = stage ? fullScaleWidth(1 / Math.abs(scaleOf(stage.form))) : 0;
  return stage && scaleWidth > 1 ? { read, stage, stages, scaleWidth } : undefined;
}

/** Something is taken from the value soon after its own arithmetic, or it is compared. */
function isMovedLater(graph: Graph, term: Term): boolean {
  const followers = new Set([term]);
  for (const each of followers) {
    if (isCompared(graph, each)) return true;
    for (const user of graph.usersOf(each).slice(0, MOST_FOLLOWERS)) {
      if (user.op === 'subtract' || linearStep(user)?.bias) return true;
      if (
        followers.size < MOST_FOLLOWERS &&
        ['multiply', 'convert', 'select', 'min', 'max'].includes(user.op)
      )
        followers.add(user);
    }
  }
  return false;
}

/** The code biases the field, bounds it or looks at its top bit, and so has its own idea of the sign. */
function isAdjusted(
  graph: Graph,
  { read, stage, stages }: ScaledRead,
  others: readonly FieldRead[],
): boolean {
  const earlier = stages.slice(0, stages.indexOf(stage));
  return (
    stages.some(({ form, term }) => form.bias !== 0 || isCompared(graph, term)) ||
    earlier.some(({ most }) => most < 2 ** read.width - 1) ||
    others.some((other) => other.width === 1 && endOf(other) === endOf(read)) ||
    isMovedLater(graph, stages[stages.length - 1].term)
  );
}

/** A routine that calls the one with the field goes on to bias it. */
export function isAdjustedByCaller({ stage }: ScaledRead, { trace }: Facts, caller: Facts): boolean {
  const { graph } = caller;
  return (
    caller.trace.calls.some(({ callee }) => callee === trace.routine) &&
    graph.operations.some((term) => term.site === stage.term.site && isMovedLater(graph, term))
  );
}

/** With no fellow to go by, the scale must be near the field's own, or far off in a way that slips are. */
function isEvident(
  scaled: ScaledRead,
  others: readonly FieldRead[],
  fellows: readonly ScaledRead[],
): boolean {
  const {
    read: { width, offset },
    scaleWidth,
  } = scaled;
  if (fellows.some((fellow) => fellow.scaleWidth === fittingWidth(fellow))) return true;
  // A small number is often written to an 8-bit channel as it is.
  if (scaleWidth === 8 && width < 8 && !others.length) return false;
  return (
    (width >= 4 && scaleWidth >= 4 && Math.abs(scaleWidth - fittingWidth(scaled)) <= 2) ||
    (offset > 0 && scaleWidth >= 10 && width <= 4) ||
    (width === 16 && scaleWidth === 8 && others.some((other) => other.width === 16))
  );
}

function misfitOf(
  graph: Graph,
  scaled: ScaledRead,
  others: readonly FieldRead[],
  fellows: readonly ScaledRead[],
): Misfit | undefined {
  const { read, stage, stages, scaleWidth } = scaled;
  const { width, offset, open, word, term } = read;
  const largest = 2 ** fittingWidth(scaled) - 1;
  // A later factor may make up for the scale.
  if (
    scaleWidth === fittingWidth(scaled) ||
    stages.some(({ form }) => Math.abs(Math.abs(scaleOf(form)) * largest - 1) < 0.05)
  )
    return undefined;
  const misfit = { ...scaled, others, fellows };
  const adjusted = scaleWidth === width - 1 && isAdjusted(graph, scaled, others);
  if (adjusted || stage.most < (largest - 0.5) * scaleOf(stage.form)) return undefined;
  if (open && scaleWidth < width) {
    const family = familyOf(graph, read);
    const above = others.find(
      (other) =>
        other.offset >= offset + scaleWidth &&
        other.term.guard === term.guard &&
        familyOf(graph, other) === family,
    );
    if (above) return { ...misfit, kind: 'unmasked', above };
  }
  const amongUnsigned = fellows.some(
    (fellow) => !fellow.stage.signed && fellow.scaleWidth === fellow.read.width,
  );
  // A shift of a word of unknown type may extend the sign.
  if (!stage.signed && scaleWidth === width - 1 && width >= 4 && !amongUnsigned)
    return open && word.plain.guessed && word.type.kind === 'int' ? undefined : { ...misfit, kind: 'sign' };
  if (
    !read.operations.length ||
    term.op === 'decode' ||
    (stage.signed && scaleWidth === width) ||
    (open && scaleWidth < width)
  )
    return undefined;
  return isEvident(scaled, others, fellows) ? { ...misfit, kind: 'width' } : undefined;
}

/** Whether the reads of a word may be its fields, and not the splitting of an index or a use of random bits. */
export function mayBeFields(reads: readonly FieldRead[]): boolean {
  const divides = ({ operations }: FieldRead): boolean =>
    operations.length > 0 && operations.every(({ op }) => op === 'divide' || op === 'remainder');
  return reads.length <= MOST_READS && !reads.every(divides) && !isMixed(reads[0].word);
}

function misfitsIn(facts: Facts, all: readonly FieldRead[]): Misfit[] {
  const reads = all.filter(({ term }) => !term.guard?.unreachable);
  if (!reads.length || !mayBeFields(reads)) return [];
  const scaled = reads.flatMap((read) => scaledRead(facts, read) ?? []);
  // A scale in a function or macro is checked in its own trace.
  return scaled
    .filter(({ stage }) => isOwn(stage.term) && !stage.term.guard?.unreachable)
    .flatMap(
      (each) =>
        misfitOf(
          facts.graph,
          each,
          reads.filter((read) => read !== each.read),
          scaled.filter((other) => other !== each),
        ) ?? [],
    );
}

/** The methods of a `DataView` and a `Buffer` that pick a small unsigned field out of bytes of no type. */
const UNSIGNED_ACCESSOR = /^(?:get|read)U[Ii]nt(?:8|16)/;

/** Each is a field that fills a word of its own. */
function accessorReads({ graph, trace }: Facts): FieldRead[][] {
  return trace.terms
    .filter(
      ({ label, plain }) =>
        label?.how === 'result' && plain.op === 'input' && UNSIGNED_ACCESSOR.test(label.name ?? ''),
    )
    .map((term) => [
      {
        word: term,
        term,
        window: wholeWord(term),
        operations: [],
        offset: 0,
        width: term.type.width,
        position: 0,
        open: false,
        chain: chainFrom(graph, term.plain),
      },
    ]);
}

/** Each has one kind, so that the rules which share them agree on the cause. */
export const misfitsOf = remembered((facts): readonly Misfit[] =>
  [...facts.reads, ...accessorReads(facts)].flatMap((reads) => misfitsIn(facts, reads)),
);
