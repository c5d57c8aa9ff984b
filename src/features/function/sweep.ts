import type { Scalar } from '../../program/operations';
import { drawSample, placeIn, type Range, type Swept } from './ranges';
import type { Stop } from './run';

/** A way from some values to a word and back: a writer with its reader, or a layout. */
export interface Subject {
  readonly inputs: readonly Swept[];
  /** For each lane of the inputs, whether it comes back. */
  readonly returned: readonly boolean[];
  /** Both have the lanes of all inputs in a row. */
  trial(values: readonly Scalar[]): readonly (Scalar | undefined)[] | Stop;
}

/** One error that is measured: of a lane, or of a unit vector as a whole. */
export interface Measure {
  readonly label: string;
  /** An angle is in degrees. */
  readonly kind: 'absolute' | 'relative' | 'angle';
  readonly range: Range;
  /** Which lanes of a trial it takes, and the first one's number in its input. */
  readonly start: number;
  readonly count: number;
  readonly lane: number;
}

export function measuresOf({ inputs, returned }: Subject, ranges: readonly Range[]): Measure[] {
  let next = 0;
  return inputs.flatMap(({ name, labels }, index): Measure[] => {
    const range = ranges[index];
    const start = next;
    next += labels.length;
    if (range.spread === 'unit' && returned.slice(start, next).every(Boolean))
      return [{ label: name, kind: 'angle', range, start, count: labels.length, lane: 0 }];
    const kind = range.spread === 'log' ? 'relative' : 'absolute';
    return labels.flatMap((label, lane) =>
      returned[start + lane] ? { label, kind, range, start: start + lane, count: 1, lane } : [],
    );
  });
}

/** From the difference and the sum of the two unit vectors, as an arc cosine would lose the small angles. */
function angleBetween(a: readonly number[], b: readonly number[]): number {
  const [first, second] = [Math.hypot(...a), Math.hypot(...b)];
  const apart = Math.hypot(...a.map((value, lane) => value / first - b[lane] / second));
  const together = Math.hypot(...a.map((value, lane) => value / first + b[lane] / second));
  // A quaternion and its negative are one rotation, which turns by twice the angle between them.
  const half =
    a.length === 4
      ? 2 * Math.atan2(Math.min(apart, together), Math.max(apart, together))
      : Math.atan2(apart, together);
  return (half * 360) / Math.PI;
}

/** NaN if the value did not come back as a number. */
export function errorOf(
  { kind, start, count }: Measure,
  sent: readonly Scalar[],
  back: readonly (Scalar | undefined)[],
): number {
  if (kind === 'angle')
    return angleBetween(
      sent.slice(start, start + count).map(Number),
      back.slice(start, start + count).map(Number),
    );
  const [a, b] = [sent[start], back[start]];
  const error = Math.abs(
    typeof a === 'bigint' && typeof b === 'bigint' ? Number(a - b) : Number(a) - Number(b),
  );
  return kind === 'relative' && error ? error / Math.abs(Number(a)) : error;
}

/** The errors of some samples. */
export class Tally {
  count = 0;
  sum = 0;
  worst = -1;
  /** The number of the sample that gave it. */
  worstSample = 0;

  add(error: number, sample: number): void {
    this.count++;
    this.sum += error;
    if (error <= this.worst) return;
    this.worst = error;
    this.worstSample = sample;
  }

  get mean(): number {
    return this.sum / this.count;
  }
}

export const CURVE_BINS = 96;
/** A direction's bins are rows of equal height in z, each cut by the angle round z, so all have one area. */
export const MAP_COLUMNS = 48;
export const MAP_ROWS = 20;

export interface Measured {
  readonly measure: Measure;
  readonly total: Tally;
  readonly bins: readonly Tally[];
}

export function isMapped({ kind, count }: Measure): boolean {
  return kind === 'angle' && count === 3;
}

function binOf(measure: Measure, sent: readonly Scalar[]): number {
  const { range, start, lane } = measure;
  const cell = (place: number, count: number): number =>
    Math.max(0, Math.min(Math.floor(place * count), count - 1));
  const x = Number(sent[start]);
  if (!isMapped(measure)) return cell(placeIn(range, lane, x), CURVE_BINS);
  const column = cell(Math.atan2(Number(sent[start + 1]), x) / (2 * Math.PI) + 0.5, MAP_COLUMNS);
  return cell((1 - Number(sent[start + 2])) / 2, MAP_ROWS) * MAP_COLUMNS + column;
}

export const USUAL_SAMPLES = 65_536;

/** A sweep that is under way. It is run in slices, so that the page stays responsive. */
export class Sweep {
  readonly measured: readonly Measured[];
  /** How many samples have been tried. */
  done = 0;
  /** The samples that gave no number, and the first of them. */
  failures = 0;
  firstFailure: { readonly sample: number; readonly stop?: Stop } | undefined;
  /** A call did not end, and every later one might take as long. */
  isAbandoned = false;

  constructor(
    readonly subject: Subject,
    readonly ranges: readonly Range[],
    readonly samples: number,
  ) {
    this.measured = measuresOf(subject, ranges)
      .filter(({ range }) => range.spread !== 'fixed')
      .map((measure) => {
        const length = isMapped(measure) ? MAP_COLUMNS * MAP_ROWS : CURVE_BINS;
        return { measure, total: new Tally(), bins: Array.from({ length }, () => new Tally()) };
      });
  }

  get isOver(): boolean {
    return this.isAbandoned || this.done === this.samples;
  }

  valuesOf(sample: number): Scalar[] {
    return drawSample(this.subject.inputs, this.ranges, sample);
  }

  /** Tries the next sample. */
  step(): void {
    const sample = this.done++;
    const sent = this.valuesOf(sample);
    const back = this.subject.trial(sent);
    if ('reason' in back) return this.fail(sample, back);
    let isNumber = true;
    for (const { measure, total, bins } of this.measured) {
      const error = errorOf(measure, sent, back);
      if (Number.isFinite(error)) {
        total.add(error, sample);
        bins[binOf(measure, sent)].add(error, sample);
      } else isNumber = false;
    }
    if (!isNumber) this.fail(sample);
  }

  private fail(sample: number, stop?: Stop): void {
    this.failures++;
    this.isAbandoned = stop?.endless === true;
    if (!this.firstFailure || this.isAbandoned) this.firstFailure = { sample, stop };
  }
}

/** Three digits are as many as a sweep can vouch for. */
export function printError(error: number, kind: Measure['kind']): string {
  const shown = kind === 'relative' ? error * 100 : error;
  const rounded = Number.isInteger(shown) ? shown : Number(shown.toPrecision(3));
  const text = rounded && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : `${rounded}`;
  return text + { absolute: '', relative: '%', angle: '°' }[kind];
}
