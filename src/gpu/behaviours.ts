// What a GPU does where the specification leaves it a choice, read from the results of a sweep.
import { fieldBits } from '../codec/decode';
import { decodeFloat, encodeFloat, F16, largestValue, roundToInteger } from '../codec/floats';
import { codingOf } from '../codec/integers';
import type { FloatField, Rounding } from '../codec/layout';
import { hex, printCount, shortest } from '../codec/print';
import { isSubnormal } from './accuracy';
import { isTie, positionAmongCodes } from './codeScale';
import type { Behaviour, Direction } from './results';
import { finding, nameOf, namesOf, samplesOf, type Sample } from './samples';
import { describeReads, describeWrites } from './textureBehaviours';
import type { Trial } from './trial';

interface Tie {
  readonly sample: Sample;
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
  away: 'to nearest, and away from zero at halfway',
  towardZero: 'toward zero',
};

function keysOf<K extends string>(record: Readonly<Record<K, string>>): K[] {
  return Object.keys(record) as K[];
}

function tiesOf(trial: Trial): Tie[] {
  const codings = trial.layout.fields.map((field) =>
    field.kind === 'unorm' || field.kind === 'snorm'
      ? { position: positionAmongCodes(field), divisor: codingOf(field).divisor }
      : undefined,
  );
  if (!codings.some(Boolean)) return [];
  return samplesOf(trial, (input, lane) => isTie(codings[lane]?.position(input) ?? 0)).map((sample) => {
    const { position, divisor } = codings[sample.lane]!;
    return { sample, product: position(sample.input), code: Math.round(sample.output * divisor) };
  });
}

/** Names every rule that explains all the ties, since ties of one sign can't tell some rules apart. */
function tieRule(ties: readonly Tie[]): string | undefined {
  for (const precision of keysOf(PRODUCTS)) {
    const explains = (rule: Rounding['ties']): boolean =>
      ties.every(
        ({ product, code }) =>
          roundToInteger(precision === 'f32' ? Math.fround(product) : product, rule) === code,
      );
    const rules = keysOf(TIE_RULES)
      .filter(explains)
      .map((rule) => TIE_RULES[rule]);
    if (rules.length > 0) return `${PRODUCTS[precision]}, and takes ${rules.join(' or ')}`;
  }
  return undefined;
}

function describeTies(topic: string, ties: readonly Tie[]): Behaviour {
  const rule = tieRule(ties);
  const trials = [...new Set(ties.map(({ sample }) => sample.trial))];
  const given = `${printCount(ties.length)} ties given to ${namesOf(trials)}`;
  const up = ties.filter(({ code, product }) => code > product).length;
  const text = rule
    ? `${rule}, in all ${given}.`
    : `Follows no common rule: of ${given}, ${printCount(up)} went up and ${printCount(ties.length - up)} down.`;
  // Languages disagree on -0.5, whose product is a tie even when it is exact.
  const telling =
    ties.find(({ sample }) => rule && sample.input === -0.5) ??
    ties.find(({ code, product }) => code !== roundToInteger(Math.fround(product), 'even'));
  return finding(topic, text, (telling ?? ties[0]).sample);
}

/** Trials that one rule explains share a finding. So do those that no rule explains. */
function tieRules(topic: string, trials: readonly Trial[]): Behaviour[] {
  const groups: Tie[][] = [];
  for (const ties of trials.map(tiesOf).filter((found) => found.length > 0)) {
    const ruled = tieRule(ties) !== undefined;
    const at = groups.findIndex((group) => (ruled ? tieRule(group.concat(ties)) : !tieRule(group)));
    if (at < 0) groups.push(ties);
    else groups[at] = groups[at].concat(ties);
  }
  return groups.map((ties) => describeTies(topic, ties));
}

function floatFields({ layout }: Trial): FloatField[] {
  return layout.fields.filter((field) => field.kind === 'float');
}

function floatRounding(topic: string, trial: Trial): Behaviour {
  const fields = floatFields(trial);
  const limits = fields.map(({ float }) => largestValue(float));
  // One component out of range makes the whole word arbitrary.
  const inRange = ({ item }: Sample): boolean =>
    limits.every((limit, lane) => Math.abs(trial.vectors.float(item, lane)) <= limit);
  const samples = samplesOf(
    trial,
    (input, lane) => input !== 0 && !isSubnormal(input, fields[lane].float),
  ).filter(inRange);
  const follows = ({ item, lane, input }: Sample, rule: Rounding['floats']): boolean =>
    encodeFloat(input, fields[lane].float, rule) === fieldBits(fields[lane], trial.words.get(item));
  const rule = keysOf(FLOAT_RULES).find((candidate) => samples.every((sample) => follows(sample, candidate)));
  const given = `${printCount(samples.length)} values given to ${nameOf(trial)}`;
  const agreeing = (candidate: Rounding['floats']): string =>
    `${printCount(samples.filter((sample) => follows(sample, candidate)).length)} fit rounding ${FLOAT_RULES[candidate]}`;
  const text = rule
    ? `Rounds ${FLOAT_RULES[rule]}, in all ${given}.`
    : `Follows no common rule: of ${given}, ${agreeing('even')} and ${agreeing('towardZero')}.`;
  return finding(
    topic,
    text,
    samples.find((sample) => !follows(sample, rule === 'even' ? 'towardZero' : 'even'))!,
  );
}

function halfOverflow(trial: Trial): Behaviour {
  const largest = largestValue(F16);
  const roundsToInfinity = (input: number): boolean =>
    Math.abs(input) > largest && !Number.isFinite(decodeFloat(encodeFloat(input, F16), F16));
  const samples = samplesOf(
    trial,
    (input, lane) => lane === 0 && Number.isFinite(input) && roundsToInfinity(input),
  );
  const allGive = (magnitude: number): boolean =>
    samples.every(({ input, output }) => output === Math.sign(input) * magnitude);
  const cases = samples
    .filter(({ input }) => input > 0)
    .map(({ item, input, output }) => {
      const bits = fieldBits(trial.layout.fields[0], trial.words.get(item));
      return `${shortest(input)} gives ${shortest(output)} (${hex(bits, 16)})`;
    });
  let rule = 'Neither saturates nor always gives infinity';
  if (allGive(Infinity)) rule = 'Overflows to infinity';
  if (allGive(largest)) rule = `Saturates at ${largest}`;
  const odd = samples.find(({ output }) => Math.abs(output) !== Infinity);
  return finding('Half overflow', `${rule}: ${cases.join(', ')}.`, odd ?? samples[0]);
}

function subnormals(topic: string, trial: Trial): Behaviour {
  const [{ float }] = floatFields(trial);
  const smallest = decodeFloat(1n, float);
  const samples = samplesOf(
    trial,
    (input) => isSubnormal(input, float) && Math.abs(input) >= smallest,
  ).filter(({ item }) => trial.judge(item)[0].verdict !== 'unspecified');
  const flushed = samples.filter(({ output }) => output === 0);
  if (flushed.length === 0) return finding(topic, `${nameOf(trial)} does not flush subnormals.`, samples[0]);
  const share =
    flushed.length < samples.length ? ` ${printCount(flushed.length)} of ${printCount(samples.length)}` : '';
  return finding(topic, `${nameOf(trial)} flushes${share} subnormals to zero.`, flushed[0]);
}

/** Many GPUs multiply by a reciprocal, where the CPU divides. */
function division(trial: Trial): Behaviour {
  const samples = samplesOf(trial, (_, lane) => lane === 0);
  const inexact = samples.filter(({ input, output }) => input !== output);
  const [codes, off] = [samples, inexact].map((some) => new Set(some.map(({ input }) => input)).size);
  const topic = 'Normalised decoding';
  if (off === 0) return { topic, text: `${nameOf(trial)} gives the nearest f32 for all ${codes} codes.` };
  return finding(topic, `${nameOf(trial)} misses the nearest f32 for ${off} of ${codes} codes.`, inexact[0]);
}

/** `trials` holds at least every trial of a sweep that did not run generated code. */
export function describeBehaviours(trials: readonly Trial[]): Behaviour[] {
  const find = (id: string, direction: Direction): Trial =>
    trials.find(({ layout, route }) => layout.id === id && route.direction === direction)!;
  const packers = trials.filter(({ route }) => route.direction === 'encode' && route.kind === 'built-in');
  const writes = trials.filter(({ route }) => route.kind === 'storage write' || route.kind === 'render');
  const halfPacking = find('half2x16', 'encode');
  return [
    ...tieRules('Tie rule', packers),
    floatRounding('Half rounding', halfPacking),
    halfOverflow(halfPacking),
    subnormals('Subnormal halves, packed', halfPacking),
    subnormals('Subnormal halves, unpacked', find('half2x16', 'decode')),
    subnormals('Subnormal floats', find('float32', 'decode')),
    division(find('unorm4x8', 'decode')),
    ...describeReads(trials),
    ...describeWrites(writes),
    ...tieRules('Ties in texture writes', writes),
    ...writes
      .filter((trial) => floatFields(trial).length > 0)
      .map((trial) => floatRounding('Floats in texture writes', trial)),
  ];
}
