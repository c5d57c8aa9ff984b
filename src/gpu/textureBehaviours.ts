// Texture and vertex hardware is allowed a great deal. These findings say how much of it a GPU takes.
import { isNormalised } from '../codec/integers';
import { printCount, shortest } from '../codec/print';
import { DECODING_ULPS, isFixedFunction } from './accuracy';
import { codeScaleOf, isTie } from './codeScale';
import { printCodes, type Behaviour } from './results';
import { finding, nameOf, namesOf, samplesOf, type Sample } from './samples';
import type { Trial } from './trial';

/** A value that lies between two codes, and the code that it was stored as. */
interface Rounded {
  readonly sample: Sample;
  readonly position: number;
  readonly code: number;
}

/** How a trial differs from ideal hardware, and the check that shows it best. */
interface Departure {
  readonly text: string;
  readonly at: Pick<Sample, 'trial' | 'item'>;
}

const DIRECTED_RULES: Readonly<Record<string, (position: number) => number>> = {
  up: Math.ceil,
  down: Math.floor,
  'toward zero': Math.trunc,
};

/** One sentence for the trials that `examine` has nothing to say of, then a finding for each of the rest. */
function survey(
  topic: string,
  trials: readonly Trial[],
  ideal: string,
  examine: (trial: Trial) => Departure | undefined,
): Behaviour[] {
  const results = trials.map(examine);
  const plain = trials.filter((_, index) => !results[index]);
  return [
    ...(plain.length > 0 ? [{ topic, text: `${ideal} ${namesOf(plain)}.` }] : []),
    ...results.flatMap((result) => (result ? [finding(topic, result.text, result.at)] : [])),
  ];
}

function readingError(trial: Trial): Departure | undefined {
  let worst = { item: 0, codes: 0 };
  let misread = 0;
  let precise = true;
  for (let item = 0; item < trial.words.count; item++) {
    let furthest = 0;
    for (const { verdict, codes, ulp = 0 } of trial.judge(item)) {
      precise &&= ulp <= DECODING_ULPS && verdict !== 'mismatch';
      // Only a NaN or an infinity is wrong without a distance.
      furthest = Math.max(furthest, codes ?? (verdict === 'mismatch' ? Infinity : 0));
    }
    if (furthest > 0.5) misread++;
    if (furthest > worst.codes) worst = { item, codes: furthest };
  }
  if (precise) return undefined;
  const share = `${printCount(misread)} of ${printCount(trial.words.count)} words`;
  const lost = misread > 0 ? `, and ${share} would not encode back to themselves` : '';
  return {
    text: `${nameOf(trial)} is up to ${printCodes(worst.codes)} off${lost}.`,
    at: { trial, item: worst.item },
  };
}

/** Blending and alpha tests rely on these being exact. */
function movedEnds(trial: Trial): Departure | undefined {
  const moved = samplesOf(trial, Number.isInteger).filter(({ input, output }) => input !== output);
  if (moved.length === 0) return undefined;
  const cases = new Map(moved.map(({ input, output }) => [input, `${input} as ${shortest(output)}`]));
  return { text: `${nameOf(trial)} reads ${[...cases.values()].join(', ')}.`, at: moved[0] };
}

function roundedValues(trial: Trial): Rounded[] {
  const scales = trial.layout.fields.map((_, lane) => codeScaleOf(trial.layout, lane));
  return samplesOf(trial, (input, lane) => input > scales[lane].lowest && input < scales[lane].highest)
    .map((sample) => {
      const { position } = scales[sample.lane];
      return { sample, position: position(sample.input), code: Math.round(position(sample.output)) };
    })
    .filter(({ position }) => !isTie(position) && !isOnCode(position));
}

/** A code's own value is rounded to f32, which moves it a little to one side. */
function isOnCode(position: number): boolean {
  return Math.abs(position - Math.round(position)) <= Math.max(Math.abs(position), 1) * 2 ** -22;
}

function writingError(trial: Trial): Departure | undefined {
  const values = roundedValues(trial);
  const error = ({ position, code }: Rounded): number => Math.abs(code - position);
  const missed = values.filter((value) => error(value) > 0.5);
  if (missed.length === 0) return undefined;
  const worst = missed.reduce((a, b) => (error(b) > error(a) ? b : a));
  const directed = Object.keys(DIRECTED_RULES).find((rule) =>
    values.every(({ position, code }) => DIRECTED_RULES[rule](position) === code),
  );
  const up = missed.filter(({ position, code }) => code > position).length;
  const given = `${printCount(values.length)} values between two codes`;
  const text = directed
    ? `always rounds ${directed}, in all ${given}`
    : `misses the nearest code for ${printCount(missed.length)} of ${given} ` +
      `(${printCount(up)} up, ${printCount(missed.length - up)} down), as far as ${printCodes(error(worst) - 0.5)} from halfway`;
  return { text: `${nameOf(trial)} ${text}.`, at: worst.sample };
}

function isNormalisedTrial({ layout }: Trial): boolean {
  return layout.fields.every(isNormalised);
}

export function describeReads(trials: readonly Trial[]): Behaviour[] {
  const reads = trials.filter(
    ({ route, vectors }) =>
      route.direction === 'decode' && isFixedFunction(route.kind) && vectors.lanes[0].type === 'float',
  );
  return [
    ...survey(
      'Texture and vertex reads',
      reads,
      `Stays within ${DECODING_ULPS} ULP of an f32 for`,
      readingError,
    ),
    ...survey('Ends of the range', reads.filter(isNormalisedTrial), 'Reads 0 and ±1 exactly from', movedEnds),
  ];
}

export function describeWrites(writes: readonly Trial[]): Behaviour[] {
  const ideal = 'Ties aside, takes the nearest code in';
  return survey('Rounding in texture writes', writes.filter(isNormalisedTrial), ideal, writingError);
}
