import { endOf, exponentOf, fullScaleWidth } from '../codec/bits';
import { isNormalised } from '../codec/integers';
import type { Scalar } from '../program/operations';
import { identityOf, type Term } from '../run/terms';
import { FLOAT, HALF } from '../syntax/scalarType';
import { isUsedExactly } from './carriers';
import type { Facts } from './facts';
import { copyChain, groupBy, type Graph } from './graph';
import { IDENTITY, linearStep, scaleOf } from './linear';
import { isCompared } from './mixing';
import { pairOf } from './names';
import { runAt } from './precision';
import type { FieldRead } from './reads';
import { mayBeFields } from './scales';
import { fractionOf, splitsOf, type Digit } from './splits';
import { digitSumsOf, isWhole, shownLimit, type DigitSum } from './sums';
import { quantisingOf } from './writes';

// The values of packing code that must be exact, each with inputs that the code shows to be possible.

/** A code in a term. */
export interface Setting {
  readonly term: Term;
  readonly code: number;
  /** The term holds the code divided by this. */
  readonly scale?: number;
}

export interface Trial {
  /**
   * A `sum` of digits; a `digit` of a word; a `code` that is recovered from a channel; a float that is
   * `quantised`; a `fraction` that is one channel of a float; or a `word` as a built-in is given it.
   */
  readonly kind: 'sum' | 'digit' | 'code' | 'quantised' | 'fraction' | 'word';
  readonly term: Term;
  /** What 1 is worth in the term. */
  readonly unit: number;
  /** The largest integer that it meets. */
  readonly largest: number;
  readonly samples: readonly (readonly Setting[])[];
  /** The word that a lone mask or a clamp is applied to. That says nothing of how many bits that has. */
  readonly masked?: Term;
}

export const EXACT_IN_F32 = 2 ** 24;
/** A sum whose largest place value is less than this, as in `x + width * 2`, is arithmetic. */
const LEAST_REACH = 16;
/** The scales of the textures' channels that hold integers. */
const CHANNEL_SCALES = [255, 1023, 65535];
/** Halves, so that the value itself is not what is rounded. */
const FRACTIONS = [1, 1365 / 2048, 1843 / 2048, 2047 / 2048];
const RADIX_FRACTIONS = FRACTIONS.slice(1);

export function inputsOf(sample: readonly Setting[]): Map<Term, Scalar> {
  return new Map(sample.map(({ term, code, scale = 1 }) => [term.plain, code / scale]));
}

function sumTrial({ term, addends, unit, reach }: DigitSum): Trial {
  const sample = (codeOf: (largest: number, index: number) => number): Setting[] =>
    addends.map(({ term: digit, largest, step }, index) => ({
      term: digit,
      code: Math.min(codeOf(largest, index), largest),
      scale: step === 1 ? undefined : Math.round(1 / step),
    }));
  const top = addends.length - 1;
  const samples = [
    sample(() => 1),
    sample((largest, index) => (index === top ? Math.ceil(largest * 0.78) : 1)),
    sample((largest) => largest),
  ];
  // Nothing shows that a float which is never rounded holds a whole number, so its last bits may not matter.
  const loose = addends.some(
    ({ term: digit, step }) => step === 1 && digit.type === FLOAT && !isWhole(digit),
  );
  const largest = reach * (addends[top].largest + 1);
  return { kind: 'sum', term, unit, largest: loose ? Math.min(largest, EXACT_IN_F32) : largest, samples };
}

/** The words that a word's own mask, clamp or scale allows. */
function wordSamples(graph: Graph, word: Term, codes: readonly number[]): Setting[][] {
  const { min, max } = graph.boundsOf(word);
  const most = Math.min(shownLimit(graph, word) ?? max, Number.MAX_SAFE_INTEGER);
  return codes.filter((code) => code >= min && code <= most).map((code) => [{ term: word, code }]);
}

function readTrials(facts: Facts, reads: readonly FieldRead[]): Trial[] {
  if (reads[0].word.value !== undefined || !mayBeFields(reads)) return [];
  return reads.flatMap((read): Trial[] => {
    const { word, term, offset, width, open, chain } = read;
    // The top bit of a signed word is only its sign.
    if (term.type.kind !== 'int' || term.guard?.unreachable || (word.type.signed && offset >= 31)) return [];
    // A quotient that is cast to a narrower type is a count, and the type shows nothing of how large it gets.
    const isCut = ({ op }: Term): boolean => op !== 'convert' && op !== 'divide';
    if (read.operations.at(-1)?.op === 'convert' && !read.operations.some(isCut) && width >= 32) return [];
    const field = open ? facts.meaningOf(read)?.field : undefined;
    const bounded = chain.some((each) => isCompared(facts.graph, each));
    const shown = bounded
      ? 1
      : !open
        ? width
        : field && field.kind !== 'float' && isNormalised(field)
          ? field.width
          : 1;
    const codes = [1, 2 ** (shown - 1) + 1, 2 ** shown - 1].filter((code) => code < 2 ** shown);
    const samples = wordSamples(
      facts.graph,
      word,
      codes.map((code) => code * 2 ** offset),
    );
    const masked = offset === 0 && reads.length === 1 ? word : undefined;
    return endOf(read) > 52 ? [] : [{ kind: 'digit', term, unit: 1, largest: 2 ** shown, samples, masked }];
  });
}

function isPlaceValue(place: number): boolean {
  return exponentOf(place) !== undefined || [1, 2, 3, 4].some((power) => place === 255 ** power);
}

/** The top digit is a byte if it is scaled as one. */
function topOf(graph: Graph, { term, low, high }: Digit): number {
  if (Number.isFinite(high)) return high - 1;
  const isByte = graph
    .usersOf(term)
    .some((user) => Math.abs(scaleOf(linearStep(user) ?? IDENTITY) * 255 - 1) < 1e-3);
  return isByte ? low * 255 - 1 : low + 1;
}

function splitTrials({ graph }: Facts, digits: readonly Digit[]): Trial[] {
  const [{ word }] = digits;
  if (!digits.every(({ cuts }) => cuts.every(({ by }) => isPlaceValue(by)))) return [];
  const tops = isCompared(graph, word)
    ? digits.map(({ low }) => low + 1)
    : digits.map((digit) => topOf(graph, digit));
  const codes = [...new Set([...digits.map(({ low }) => low + 1), ...tops])].sort((a, b) => a - b);
  const samples = wordSamples(graph, word, codes);
  // Cutting a float in two is a way to convert it, and does not show that it holds more bits than it can.
  const isCutInTwo = new Set(digits.map(({ low }) => low)).size < 3;
  const largest = Math.min(codes[codes.length - 1], isCutInTwo ? EXACT_IN_F32 : Infinity);
  return digits.map(({ term }) => ({ kind: 'digit', term, unit: 1, largest, samples }));
}

/** The scale of the integers that a float is known to stand for, as a texel or an unpacked lane does. */
function channelScales({ trace }: Facts, input: Term): readonly number[] {
  const { op, origin, coding, lane } = input.plain;
  const field = op === 'decode' ? coding!.layout.fields.at(lane!) : undefined;
  if (field) return field.kind === 'unorm' ? [2 ** field.width - 1] : [];
  const isTexel = copyChain(input).some(
    ({ label }) =>
      label?.holder?.type && 'container' in label.holder.type && label.holder.type.container === 'texture',
  );
  const isDecoded =
    origin?.parameter !== undefined && origin.slot && pairOf(trace.routine?.name ?? '')?.unpacks;
  return origin?.texture || origin?.reason.includes('reads a texture') || isTexel || isDecoded
    ? CHANNEL_SCALES
    : [];
}

function roundingTrial(facts: Facts, term: Term, digits: ReadonlySet<Term>): Trial[] {
  const { op, type, args } = term;
  const rounds = op === 'convert' ? type.kind === 'int' : /^(?:floor|truncate|round)/.test(op);
  if (!rounds || args[0].type.kind !== 'float' || term.value !== undefined || term.guard?.unreachable)
    return [];
  const { input, form, factor, path } = quantisingOf(term);
  // A half does not hold 4095.
  const written =
    factor?.type === HALF
      ? Number(runAt(facts, 'exact', new Map()).valueOf(factor)) / Number(factor.value)
      : 1;
  const width = fullScaleWidth(scaleOf(form) * written + form.bias);
  if (width < 8 || !(digits.has(term) || isUsedExactly(facts, term))) return [];
  const largest = 2 ** width - 1;
  if (!form.bias && channelScales(facts, input).includes(largest)) {
    const codes = [1, 2, 3, 5, 129, 130, 131, 200, largest - 2, largest - 1, largest];
    const samples = codes.map((code) => [{ term: input, code, scale: largest }]);
    return [{ kind: 'code', term, unit: 1, largest, samples }];
  }
  if (path.some((each) => isCompared(facts.graph, each))) return [];
  const { min, max } = facts.graph.boundsOf(input);
  const samples = FRACTIONS.filter((code) => code >= min && code <= max).map((code) => [
    { term: input, code },
  ]);
  // An f32 loses only the very top code, so that has to be one that a clamp lets through.
  const clamped = path.some(({ plain }) => plain.op === 'min');
  return [
    {
      kind: 'quantised',
      term,
      unit: 1,
      largest: clamped ? largest : Math.min(largest, EXACT_IN_F32),
      samples,
    },
  ];
}

/** `fract(v * vec3(1, 255, 65025))`, or `fract(v * 255)` beside `floor(v * 255)` in one vector. */
function fractionTrials({ graph }: Facts): Trial[] {
  const fractions = graph.operations.flatMap((term) => {
    const scaled = term.value === undefined && !term.guard?.unreachable ? fractionOf(term) : undefined;
    const step = scaled?.plain.op === 'multiply' ? linearStep(scaled) : undefined;
    return scaled ? { term, word: step?.operand ?? scaled, place: step ? scaleOf(step) : 1 } : [];
  });
  const isChannel = (term: Term): boolean => graph.labelsOn(term).some(({ label }) => label!.how === 'part');
  return groupBy(fractions, ({ word }) => identityOf(word)).flatMap((group) => {
    const places = group.map(({ place }) => place);
    const spreads = places.some((a) => places.some((b) => a === b * 255 || a === b * 256));
    return group.flatMap(({ term, word, place }): Trial[] => {
      if (place < 255 || !(spreads || (place === 255 && isChannel(term)))) return [];
      const samples = RADIX_FRACTIONS.map((code) => [{ term: word, code }]);
      return [{ kind: 'fraction', term, unit: 1 / 255, largest: 255, samples }];
    });
  });
}

/** An integer that is clamped may be its bound. */
function boundTrial({ graph }: Facts, term: Term): Trial[] {
  const largest =
    term.op === 'min' && term.type.kind === 'int' && term.value === undefined
      ? shownLimit(graph, term)
      : undefined;
  if (
    !largest ||
    largest < 255 ||
    graph.boundsOf(term).max !== largest ||
    !term.args.some(({ value }) => Number(value) === largest)
  )
    return [];
  const source = term.args.find(({ value }) => value === undefined)!;
  const samples = [largest, largest - 1].map((code) => [{ term: source, code }]);
  return fullScaleWidth(largest) ? [{ kind: 'digit', term, unit: 1, largest, samples, masked: source }] : [];
}

/** The word that a built-in packs must keep the lowest bit of its top lane. */
function packedTrial({ graph }: Facts, term: Term): Trial[] {
  const { op, coding, type, value } = term;
  if (
    op !== 'encode' ||
    value !== undefined ||
    type.width !== 32 ||
    !coding!.name ||
    coding!.layout.width !== 32
  )
    return [];
  return [
    { kind: 'digit', term, unit: 1, largest: 1, samples: wordSamples(graph, term, [0x01000001, 0x00010001]) },
  ];
}

/** The word that a built-in unpacks must reach each lane that is put to use. */
function unpackedTrial({ graph }: Facts, lane: Term): Trial[] {
  const { op, coding, args, value } = lane;
  if (op !== 'decode' || value !== undefined || !coding!.name) return [];
  const offset = coding!.layout.fields.at(lane.lane!)?.offset;
  const isUsed = graph.usersOf(lane).length > 0 || graph.labelsOn(lane).length > 0;
  if (!offset || !isUsed || args[0].type.width !== 32) return [];
  return [
    { kind: 'word', term: args[0], unit: 1, largest: 1, samples: wordSamples(graph, args[0], [2 ** offset]) },
  ];
}

export function trialsOf(facts: Facts): Trial[] {
  const sums = digitSumsOf(facts);
  const digits = new Set(sums.flatMap(({ addends }) => addends.map(({ term }) => term)));
  return [
    ...facts.graph.operations.flatMap((term) => [
      ...roundingTrial(facts, term, digits),
      ...boundTrial(facts, term),
      ...packedTrial(facts, term),
      ...unpackedTrial(facts, term),
    ]),
    ...sums.filter(({ reach }) => reach >= LEAST_REACH).map(sumTrial),
    ...facts.reads.flatMap((reads) => readTrials(facts, reads)),
    ...splitsOf(facts).flatMap((split) => splitTrials(facts, split)),
    ...fractionTrials(facts),
  ].sort((a, b) => a.term.id - b.term.id);
}
