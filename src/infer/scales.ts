import { endOf, fullScaleWidth } from '../codec/bits';
import type { Term } from '../run/terms';
import { remembered, type Facts } from './facts';
import { groupBy, isOwn, type Graph } from './graph';
import { linearStep, scaleOf, writtenValue } from './linear';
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

/** n if a constant is 1 / (2ⁿ − 1) to the last of its three or more digits, and is not 1 / 2ⁿ as well. */
function reciprocalWidth({ form, factor }: Stage): number {
  const written = factor ? Math.abs(writtenValue(factor)) : 0;
  if (!written || Math.abs(Math.abs(scaleOf(form)) / written - 1) > 1e-6) return 0;
  const [digits, exponent] = written.toExponential().replace('.', '').split('e');
  const lastDigit = Math.max(10 ** (Number(exponent) - digits.length + 1), written * 1e-7);
  const width = Math.round(Math.log2(1 / written + 1));
  const [toLargest, toPower] = [2 ** width - 1, 2 ** width].map((scale) => Math.abs(written - 1 / scale));
  return digits.length > 2 && toLargest < lastDigit && toLargest < toPower / 2 ? width : 0;
}

function scaledRead(facts: Facts, read: FieldRead): ScaledRead | undefined {
  // A whole word is often random, and a constant has no other values to go wrong on.
  if (read.position !== 0 || read.width >= 32 || read.word.value !== undefined) return undefined;
  const stages = facts.meaningOf(read)?.stages ?? [];
  const stage = stages.find(({ form }) => Math.abs(scaleOf(form)) !== 1);
  const scaleWidth = stage ? fullScaleWidth(1 / Math.abs(scaleOf(stage.form))) || reciprocalWidth(stage) : 0;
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

/** A routine that uses the function or macro with the field goes on to bias it. */
export function isAdjustedByCaller({ stage }: ScaledRead, { trace }: Facts, caller: Facts): boolean {
  const { graph } = caller;
  const { file, start, end } = stage.term.site;
  const isSame = ({ site, op }: Term): boolean =>
    op === stage.term.op && site.file === file && site.start === start && site.end === end;
  const uses =
    trace.routine?.kind === 'macro' || caller.trace.calls.some(({ callee }) => callee === trace.routine);
  return uses && graph.operations.some((term) => isSame(term) && isMovedLater(graph, term));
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

/** A small type often holds fewer bits than it has, but a byte's scale is no use on 16 bits, nor the reverse. */
function isWrongForType(graph: Graph, scaled: ScaledRead): boolean {
  const { read, scaleWidth, stages } = scaled;
  const isSummed = graph.usersOf(stages[stages.length - 1].term).some(({ op }) => op === 'add');
  return (
    Math.abs(scaleWidth - fittingWidth(scaled)) === 8 &&
    read.width <= 16 &&
    !isSummed &&
    !read.chain.some((term) => isCompared(graph, term))
  );
}

/** The struct that a read is a bit-field of. */
function structOf(graph: Graph, { chain }: FieldRead): object | undefined {
  const labels = chain.slice(0, 2).flatMap((term) => graph.labelsOn(term));
  return labels.find(({ label }) => label!.how === 'read' && label!.holder?.bits)?.label!.storage?.declared
    ?.struct;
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
  // A bit-field is declared unsigned, and only a wide one among others like it is taken for a signed lane.
  const isDeclared =
    structOf(graph, read) !== undefined && [scaled, ...fellows].some((each) => each.read.width < 8);
  if (!stage.signed && scaleWidth === width - 1 && width >= 4 && !amongUnsigned && !isDeclared)
    return open && word.plain.guessed && word.type.kind === 'int' ? undefined : { ...misfit, kind: 'sign' };
  if ((stage.signed && scaleWidth === width) || (open && scaleWidth < width)) return undefined;
  if (!read.operations.length || term.op === 'decode')
    return isWrongForType(graph, scaled) ? { ...misfit, kind: 'width' } : undefined;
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

function isAccessed({ label, plain, type }: Term): boolean {
  if (plain.op !== 'input' || type.kind !== 'int' || type.width > 16) return false;
  return label?.how === 'read'
    ? label.cast === true
    : label?.how === 'result' && UNSIGNED_ACCESSOR.test(label.name ?? '');
}

/** Each is a field that fills a word of its own, which an accessor or a pointer cast picks out. */
function accessorReads({ graph, trace, reads }: Facts): FieldRead[][] {
  const cutUp = new Set(reads.map(([{ word }]) => word.plain));
  const words = trace.terms.filter((term) => isAccessed(term) && !cutUp.has(term.plain));
  return groupBy(words, ({ plain }) => plain).map(([term]) => [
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

/** The reads of each word. The bit-fields of one struct count as those of one word. */
export const fieldsByWord = remembered((facts): readonly (readonly FieldRead[])[] => {
  const { graph, reads } = facts;
  const members = reads.flat().filter((read) => structOf(graph, read));
  const others = members.length ? reads.map((all) => all.filter((read) => !members.includes(read))) : reads;
  return [...others, ...groupBy(members, (read) => structOf(graph, read)), ...accessorReads(facts)].filter(
    ({ length }) => length,
  );
});

/** Each has one kind, so that the rules which share them agree on the cause. */
export const misfitsOf = remembered((facts): readonly Misfit[] =>
  fieldsByWord(facts).flatMap((reads) => misfitsIn(facts, reads)),
);
