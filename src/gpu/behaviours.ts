// What a GPU does where the specification leaves it a choice, read from the results of a sweep.
import { decodeField, fieldBits, fieldCode } from '../codec/decode';
import { decodeFloat, encodeFloat, F16, largestFiniteBits, roundToInteger } from '../codec/floats';
import type { Field, FloatField, Rounding } from '../codec/layout';
import { hex, shortest } from '../codec/print';
import { isSubnormal } from './accuracy';
import { isTie, positionAmongCodes } from './judgeEncoding';
import { countOf, type Behaviour, type Direction, type RouteKind } from './results';
import { exampleOf, type Trial } from './trial';

/** One component of one check: a field's bits on one side, and a value on the other. */
interface Sample<F extends Field = Field> {
  readonly trial: Trial;
  readonly item: number;
  readonly field: F;
  readonly word: bigint;
  readonly value: number;
}

interface Tie extends Sample {
  readonly product: number;
  readonly code: number;
}

const TIE_RULES: Readonly<Record<Rounding['ties'], string>> = {
  even: 'ties to even',
  up: 'ties upward',
  away: 'ties away from zero',
};

const PRODUCTS: Readonly<Record<Rounding['product'], string>> = {
  f32: 'Rounds the product to f32',
  exact: 'Keeps the exact product',
};

const FLOAT_RULES: Readonly<Record<Rounding['floats'], string>> = {
  even: 'to nearest even',
  away: 'to nearest, with halfway values away from zero',
  towardZero: 'toward zero',
};

function keysOf<K extends string>(record: Readonly<Record<K, string>>): K[] {
  return Object.keys(record) as K[];
}

function select(trials: readonly Trial[], direction: Direction, ...kinds: RouteKind[]): Trial[] {
  return trials.filter(({ route }) => route.direction === direction && kinds.includes(route.kind));
}

/** The samples of one field that `wanted` picks by their value, from checks whose result is specified. */
function samplesOf<F extends Field>(trial: Trial, field: F, wanted: (value: number) => boolean): Sample<F>[] {
  const lane = trial.layout.fields.indexOf(field);
  const samples: Sample<F>[] = [];
  for (let item = 0; item < trial.words.count; item++) {
    const value = Number(trial.vectors.get(item, lane));
    if (wanted(value)) samples.push({ trial, item, field, value, word: trial.words.get(item) });
  }
  return samples;
}

function behaviour(topic: string, text: string, sample: Sample): Behaviour {
  return { topic, text, example: exampleOf(sample.trial, sample.item) };
}

function namesOf(samples: readonly Sample[]): string {
  const trials = new Set(samples.map(({ trial }) => trial));
  return new Intl.ListFormat('en-GB').format(
    [...trials].map(({ route }) => route.label.slice(route.kind.length + 1)),
  );
}

function tiesOf(trial: Trial): Tie[] {
  return trial.layout.fields.flatMap((field) => {
    if (field.kind !== 'unorm' && field.kind !== 'snorm') return [];
    const position = positionAmongCodes(field);
    return samplesOf(trial, field, (value) => isTie(position(value))).map(({ item, value, word }) => ({
      trial,
      item,
      field,
      value,
      word,
      product: position(value),
      code: Number(fieldCode(field, word)),
    }));
  });
}

/** Names every rule that explains all the ties, since the samples can't always tell two apart. */
function tieRule(ties: readonly Tie[]): string | undefined {
  for (const product of keysOf(PRODUCTS)) {
    const rules = keysOf(TIE_RULES).filter((rule) =>
      ties.every(
        (tie) =>
          roundToInteger(product === 'f32' ? Math.fround(tie.product) : tie.product, rule) === tie.code,
      ),
    );
    if (rules.length > 0)
      return `${PRODUCTS[product]}, and takes ${rules.map((rule) => TIE_RULES[rule]).join(' or ')}`;
  }
  return undefined;
}

function describeTies(topic: string, ties: readonly Tie[], rule: string | undefined): Behaviour {
  const up = ties.filter(({ code, product }) => code > Math.fround(product)).length;
  const text = rule
    ? `${rule}, in all ${countOf(ties.length)} ties given to ${namesOf(ties)}.`
    : `Follows no common rule: of ${countOf(ties.length)} ties given to ${namesOf(ties)}, ${countOf(up)} went up and the rest down.`;
  // Languages disagree on -0.5, whose product is a tie even when it is exact.
  return behaviour(topic, text, ties.find(({ value }) => value === -0.5) ?? ties[0]);
}

/** One finding if a single rule explains all the trials, and otherwise one for each. */
function tieRules(topic: string, trials: readonly Trial[]): Behaviour[] {
  const groups = trials.map(tiesOf).filter((ties) => ties.length > 0);
  if (groups.length === 0) return [];
  const all = groups.flat();
  const common = tieRule(all);
  return common
    ? [describeTies(topic, all, common)]
    : groups.map((ties) => describeTies(topic, ties, tieRule(ties)));
}

function floatFields({ layout }: Trial): FloatField[] {
  return layout.fields.filter((field) => field.kind === 'float');
}

function largestOf({ float }: Pick<FloatField, 'float'>): number {
  return decodeFloat(largestFiniteBits(float), float);
}

/** Float samples from vectors that hold nothing out of range, which would make the whole result arbitrary. */
function floatSamples(
  trial: Trial,
  wanted: (value: number, field: FloatField) => boolean,
): Sample<FloatField>[] {
  const fields = floatFields(trial);
  const limits = fields.map(largestOf);
  const inRange = ({ item }: Sample): boolean =>
    limits.every((limit, lane) => Math.abs(Number(trial.vectors.get(item, lane))) <= limit);
  return fields.flatMap((field) => samplesOf(trial, field, (value) => wanted(value, field))).filter(inRange);
}

function floatRounding(topic: string, trial: Trial): Behaviour {
  const samples = floatSamples(trial, (value, { float }) => value !== 0 && !isSubnormal(value, float));
  const follows = ({ field, value, word }: Sample<FloatField>, rule: Rounding['floats']): boolean =>
    encodeFloat(value, field.float, rule) === fieldBits(field, word);
  const rule = keysOf(FLOAT_RULES).find((candidate) => samples.every((sample) => follows(sample, candidate)));
  const given = `${countOf(samples.length)} values given to ${namesOf(samples)}`;
  if (rule) {
    const telling = samples.find((sample) => !follows(sample, rule === 'even' ? 'towardZero' : 'even'));
    return behaviour(topic, `Rounds ${FLOAT_RULES[rule]}, in all ${given}.`, telling ?? samples[0]);
  }
  const others = samples.filter((sample) => !follows(sample, 'even'));
  const text = `Follows no common rule: of ${given}, ${countOf(others.length)} did not round to nearest even.`;
  return behaviour(topic, text, others[0]);
}

function halfOverflow(trial: Trial): Behaviour {
  const largest = largestOf({ float: F16 });
  const samples = samplesOf(
    trial,
    trial.layout.fields[0],
    (value) => Number.isFinite(value) && Math.abs(Math.fround(value)) > largest,
  );
  const result = ({ field, word }: Sample): number => decodeField(field, word);
  const all = (magnitude: number): boolean =>
    samples.every((sample) => result(sample) === Math.sign(sample.value) * magnitude);
  const cases = samples
    .filter(({ value }) => value > 0)
    .map(
      (sample) =>
        `${shortest(sample.value)} gives ${shortest(result(sample))} (${hex(fieldBits(sample.field, sample.word), 16)})`,
    );
  const rule = all(Infinity)
    ? 'Overflows to infinity'
    : all(largest)
      ? `Saturates at ${largest}`
      : 'Neither saturates nor always gives infinity';
  const odd = samples.find((sample) => Math.abs(result(sample)) !== Infinity);
  return behaviour('Half overflow', `${rule}: ${cases.join(', ')}.`, odd ?? samples[0]);
}

/** `sample.value` is the GPU's output when decoding, so a subnormal is known by its bits there. */
function subnormals(topic: string, trial: Trial): Behaviour {
  const [field] = floatFields(trial);
  const smallest = decodeFloat(1n, field.float);
  const decoding = trial.route.direction === 'decode';
  const samples = floatSamples(trial, (value) => Math.abs(value) < 2 ** (1 - field.float.bias)).filter(
    (sample) =>
      decoding
        ? isSubnormal(decodeField(sample.field, sample.word), field.float)
        : Math.abs(sample.value) >= smallest,
  );
  const flushed = samples.filter(
    (sample) => (decoding ? sample.value : decodeField(sample.field, sample.word)) === 0,
  );
  const name = trial.route.label.slice(trial.route.kind.length + 1);
  if (samples.length === 0) return { topic, text: `${name} turns subnormals into other values.` };
  if (flushed.length === 0) return behaviour(topic, `${name} keeps subnormals.`, samples[0]);
  const share =
    flushed.length === samples.length ? '' : ` ${countOf(flushed.length)} of ${countOf(samples.length)}`;
  return behaviour(topic, `${name} flushes${share} subnormals to zero.`, flushed[0]);
}

export function describeBehaviours(trials: readonly Trial[]): Behaviour[] {
  const find = (id: string, direction: Direction): Trial =>
    trials.find(({ layout, route }) => layout.id === id && route.direction === direction)!;
  const halfPacking = find('half2x16', 'encode');
  const writes = select(trials, 'encode', 'storage write', 'render');
  return [
    ...tieRules('Tie rule', select(trials, 'encode', 'built-in')),
    floatRounding('Half rounding', halfPacking),
    halfOverflow(halfPacking),
    subnormals('Subnormal halves, packing', halfPacking),
    subnormals('Subnormal halves, unpacking', find('half2x16', 'decode')),
    subnormals('Subnormal floats', find('float32', 'decode')),
    ...tieRules('Ties in texture writes', writes),
    ...writes
      .filter((trial) => floatFields(trial).length > 0)
      .map((trial) => floatRounding('Floats in texture writes', trial)),
  ];
}
