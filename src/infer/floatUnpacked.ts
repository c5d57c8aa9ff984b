import { endOf, fullScaleWidth, overlaps, stretchesOf } from '../codec/bits';
import { decodeField } from '../codec/decode';
import { replayer } from '../run/compute';
import type { Term } from '../run/terms';
import { isLeftOver } from './digits';
import { assemble, scaledField, scaleWidthOf, type NotedField } from './fields';
import {
  areBytes,
  FLOAT_WORD_BITS,
  isSingle,
  LEAST_SCALE_BITS,
  sampleWords,
  type FloatWord,
} from './floatWords';
import { addTo, isOwn, ownSite, type Graph } from './graph';
import { linearStep } from './linear';
import { channelOrder } from './names';
import { givenName, siblingsOf } from './unpacked';

const CUTS: readonly Term['op'][] = ['floor', 'truncate', 'remainder'];
const ARITHMETIC: readonly Term['op'][] = [...CUTS, 'add', 'subtract', 'multiply', 'divide', 'negate'];
/** A value with more results than this is not being unpacked. */
const MOST_RESULTS = 8;
/** A smaller place value or scale is everyday arithmetic. */
const LEAST_FACTOR = 127;

/** A channel becomes a whole number again when it is multiplied by 255, and perhaps rounded. */
function makesWord(term: Term): boolean {
  if (CUTS.includes(term.op)) return linearStep(term.args[0])?.bias === 0.5;
  return term.op === 'multiply' && term.args.some(({ value }) => fullScaleWidth(Number(value)) >= 8);
}

/** For each float, what arithmetic makes of it alone once some of it has been cut off. */
function cutsByWord(graph: Graph): Map<Term, Term[]> {
  const words = new Map<Term, Term>();
  const cut = new Set<Term>();
  const found = new Map<Term, Term[]>();
  for (const term of graph.operations) {
    if (!isSingle(term) || !ARITHMETIC.includes(term.op)) continue;
    const operands = term.args.filter(({ value }) => value === undefined).map(({ plain }) => plain);
    const [word, ...others] = operands.map((operand) => words.get(operand) ?? operand);
    if (!word || others.some((other) => other !== word)) continue;
    if (!operands.some((operand) => cut.has(operand)) && makesWord(term)) continue;
    words.set(term, word);
    if (!CUTS.includes(term.op) && !operands.some((operand) => cut.has(operand))) continue;
    cut.add(term);
    addTo(found, word, term);
  }
  return found;
}

function hasLargeFactor({ args }: Term, depth: number = 2): boolean {
  return args.some(({ plain, value }) =>
    value === undefined
      ? depth > 0 && hasLargeFactor(plain, depth - 1)
      : fullScaleWidth(Number(value)) >= LEAST_SCALE_BITS ||
        Number(value) >= LEAST_FACTOR ||
        (Number(value) > 0 && Number(value) <= 1 / LEAST_FACTOR),
  );
}

function valueAt(word: Term, value: bigint, term: Term): number {
  return Number(replayer((each) => (each === word ? Number(value) : undefined))(term) ?? NaN);
}

/** The field that a value is, found by setting one bit of the word at a time. */
function fieldOf(word: Term, term: Term): NotedField | undefined {
  const bias = valueAt(word, 0n, term);
  const steps = Array.from(
    { length: FLOAT_WORD_BITS },
    (_, bit) => valueAt(word, 1n << BigInt(bit), term) - bias,
  );
  const [range, ...others] = stretchesOf(
    steps.reduce((bits, step, bit) => (step ? bits | (1n << BigInt(bit)) : bits), 0n),
  );
  if (!range || others.length) return undefined;
  // The top bit's step has lost the least to rounding.
  const scale = steps[endOf(range) - 1] / 2 ** (range.width - 1);
  const divisor = [1, 2]
    .map((whole) => Math.round(whole / scale) / whole)
    .find((each) => Math.abs(each * scale - 1) < 1e-5);
  const form = divisor
    ? { multiplier: 2, divisor: 2 * divisor, bias }
    : { multiplier: scale, divisor: 1, bias };
  // `floor(v / 65536.0) / 255.0` is a byte, on the assumption that the word holds no more.
  const scaleWidth = endOf(range) === FLOAT_WORD_BITS ? scaleWidthOf(form.divisor) : 0;
  const width = scaleWidth > 1 ? Math.min(scaleWidth, range.width) : range.width;
  const lowest = Number.isInteger(divisor) ? { ...form, multiplier: 1, divisor: divisor! } : form;
  const { field, note } = scaledField('', { offset: range.offset, width }, false, lowest);
  return { field, note: { ...note, assumedWidth: width < range.width || undefined } };
}

/** A result, after the values that it is a scaling of. Any of them may carry its name. */
function chainTo(result: Term): { chain: Term[] } {
  const chain = [result];
  for (let step = linearStep(result); step && chain.length < MOST_RESULTS; step = linearStep(step.operand))
    chain.unshift(step.operand.plain);
  return { chain };
}

function recover(graph: Graph, word: Term, cuts: readonly Term[]): FloatWord | undefined {
  const inside = new Set(cuts);
  const results = cuts.filter(
    (term) =>
      graph.usersOf(term).some((user) => !inside.has(user)) ||
      graph.labelsOn(term).some(({ op }) => op === 'use') ||
      (!graph.usersOf(term).length && !isLeftOver(graph, term, word)),
  );
  const own = cuts.filter((term) => isOwn(term) && CUTS.includes(term.op));
  if (results.length < 2 || results.length > MOST_RESULTS || !own.length) return undefined;
  if (!cuts.some((term) => hasLargeFactor(term))) return undefined;
  const found = results.map((term) => fieldOf(word, term));
  if (found.includes(undefined)) return undefined;
  const fields = found.map((noted) => noted!.field);
  if (fields.some((a) => fields.some((b) => a !== b && overlaps(a, b)))) return undefined;
  if (!fields.every(({ kind }) => kind === 'unorm') && !areBytes(fields)) return undefined;
  const confirmed = sampleWords(fields).every((sample) =>
    fields.every((field, index) => {
      const expected = decodeField(field, sample);
      return (
        Math.abs(valueAt(word, sample, results[index]) - expected) <= 2e-6 * Math.max(1, Math.abs(expected))
      );
    }),
  );
  if (!confirmed) return undefined;
  const chains = results.map(chainTo);
  const lanes = siblingsOf(graph, chains)?.order;
  const names = chains.map(
    (chain, index) =>
      givenName(graph, chain, false) ??
      (lanes && 'xyzw'[lanes[index]]) ??
      `field${fields.filter(({ offset }) => offset < fields[index].offset).length}`,
  );
  const noted = found.map((each, index) => ({ ...each!, field: { ...each!.field, name: names[index] } }));
  const sites = [...new Set(own.map(ownSite))];
  return { ...assemble(noted, lanes ?? channelOrder(names), FLOAT_WORD_BITS), word, origin: 'unpack', sites };
}

/** The words that a routine takes apart in floats, with `floor`, `mod` and subtraction. */
export function findFloatUnpacked(graph: Graph): FloatWord[] {
  if (!graph.operations.some((term) => CUTS.includes(term.op) && isSingle(term))) return [];
  return [...cutsByWord(graph)].flatMap(([word, cuts]) => recover(graph, word, cuts) ?? []);
}
