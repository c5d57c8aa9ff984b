import { exponentOf, fullScaleWidth } from '../codec/bits';
import { decodeField } from '../codec/decode';
import { replay } from '../run/compute';
import type { Term } from '../run/terms';
import { assemble, hasMeaning, scaledField, type NotedField } from './fields';
import {
  areBytes,
  FLOAT_WORD_BITS,
  isSingle,
  LEAST_SCALE_BITS,
  sampleWords,
  type FloatWord,
} from './floatWords';
import { isOwn, ownSite, type Graph } from './graph';
import { inverseOf, scaleOf } from './linear';
import { channelOrder } from './names';
import { laneOrder } from './packed';
import { nameBehind, quantisingOf, type Quantising } from './writes';

interface Digit {
  readonly term: Term;
  readonly offset: number;
}

/** A sum with more operations than this is no word. */
const MOST_OPERATIONS = 24;
/** The least offset of a word's top field. Smaller place values are everyday arithmetic. */
const LEAST_TOP = 7;

/** The terms of a sum, each with the power of two that it is multiplied by, the lowest first. */
function digitsOf(sum: Term): { digits: Digit[]; joins: Term[] } | undefined {
  const pending: Digit[] = [{ term: sum, offset: 0 }];
  const digits: Digit[] = [];
  const joins: Term[] = [];
  for (const { term, offset } of pending) {
    if (pending.length > MOST_OPERATIONS) return undefined;
    const { plain } = term;
    const [operand, factor] = plain.args[0]?.value === undefined ? plain.args : plain.args.toReversed();
    const exponent = plain.op === 'multiply' ? exponentOf(Number(factor.value)) : undefined;
    if (plain.op === 'add' && plain.args.every(isSingle)) {
      joins.unshift(plain);
      pending.push(...plain.args.map((arg) => ({ term: arg, offset })));
    } else if (exponent !== undefined && exponent >= 0)
      pending.push({ term: operand, offset: offset + exponent });
    else digits.push({ term, offset });
  }
  return { digits: digits.sort((a, b) => a.offset - b.offset), joins };
}

function fieldOf(
  graph: Graph,
  { term, offset }: Digit,
  quantising: Quantising,
  room: number,
): NotedField | undefined {
  const { form, path } = quantising;
  const scale = scaleOf(form);
  const scaleWidth = fullScaleWidth(form.bias ? Math.abs(scale) + form.bias : scale);
  if (scaleWidth > room) return undefined;
  const width = scaleWidth > 1 ? scaleWidth : room;
  const { field, note } = scaledField(nameBehind(path) ?? 'field', { offset, width }, false, inverseOf(form));
  const { min, max } = graph.boundsOf(term);
  return { field, note: { ...note, assumedWidth: min < 0 || max >= 2 ** width || undefined } };
}

function recover(graph: Graph, sum: Term): FloatWord | undefined {
  const { digits = [], joins = [] } = digitsOf(sum) ?? {};
  if (digits.length < 2 || digits[0].offset > 0) return undefined;
  const rooms = digits.map(({ offset }, index) => (digits.at(index + 1)?.offset ?? FLOAT_WORD_BITS) - offset);
  if (rooms.some((room) => room <= 0)) return undefined;
  const sources = digits.map(({ term }) => quantisingOf(term));
  // A product that nothing rounds has a fraction, which spills into the field below.
  const rounded = sources.map(({ path }) =>
    path.some(({ plain }) => /^(?:floor|ceil|trunc|round)/.test(plain.op)),
  );
  if (sources.some(({ rounding }, index) => rounding && !rounded[index])) return undefined;
  const noted = digits.flatMap((digit, index) => fieldOf(graph, digit, sources[index], rooms[index]) ?? []);
  if (noted.length < digits.length) return undefined;
  const fields = noted.map(({ field }) => field);
  if (!fields.every(hasMeaning) && !(fields.length > 2 && areBytes(fields))) return undefined;
  const isScaled = sources.some(({ form }) => fullScaleWidth(scaleOf(form)) >= LEAST_SCALE_BITS);
  if (digits.at(-1)!.offset < LEAST_TOP && !isScaled) return undefined;
  const confirmed = sampleWords(fields).every((word) => {
    const inputs = sources.map(
      ({ input }, index) => [input.plain, decodeField(fields[index], word)] as const,
    );
    return replay(sum, new Map(inputs)) === Number(word);
  });
  if (!confirmed) return undefined;
  const order = laneOrder(sources) ?? channelOrder(fields.map(({ name }) => name));
  const sites = [...new Set(joins.map(ownSite))];
  return { ...assemble(noted, order, FLOAT_WORD_BITS), word: sum, origin: 'pack', sites };
}

/** The words that a routine adds up in floats, as in `r * 65536.0 + g * 256.0 + b`. */
export function findFloatPacked(graph: Graph): FloatWord[] {
  const isSum = (term: Term): boolean => term.op === 'add' && isSingle(term);
  return graph.operations
    .filter((term) => isSum(term) && isOwn(term) && !graph.usersOf(term).some(isSum))
    .flatMap((sum) => recover(graph, sum) ?? []);
}
