// The single results that a sweep's findings are worked out from.
import { decodeBulk } from '../codec/bulk';
import type { Behaviour } from './results';
import { exampleOf, type Trial } from './trial';

/** One component of one check. */
export interface Sample {
  readonly trial: Trial;
  readonly item: number;
  readonly lane: number;
  /** What the GPU was given, and what it made of it. On the side that is bits, this is their value. */
  readonly input: number;
  readonly output: number;
}

/** The samples whose input `wanted` picks, from a trial whose components are floats. */
export function samplesOf(trial: Trial, wanted: (input: number, lane: number) => boolean): Sample[] {
  const { layout, route, words, vectors } = trial;
  const lanes = vectors.lanes.length;
  const stored = decodeBulk(layout, words.data);
  const decoding = route.direction === 'decode';
  const samples: Sample[] = [];
  for (let item = 0; item < words.count; item++) {
    for (let lane = 0; lane < lanes; lane++) {
      const input = decoding ? stored[item * lanes + lane] : vectors.float(item, lane);
      if (!wanted(input, lane)) continue;
      const output = decoding ? vectors.float(item, lane) : stored[item * lanes + lane];
      samples.push({ trial, item, lane, input, output });
    }
  }
  return samples;
}

export function finding(
  topic: string,
  text: string,
  { trial, item }: Pick<Sample, 'trial' | 'item'>,
): Behaviour {
  return { topic, text, example: exampleOf(trial, item) };
}

/** The built-in, or the texture format. */
export function nameOf({ route }: Trial): string {
  return route.label.slice(route.kind.length + 1);
}

export function namesOf(trials: readonly Trial[]): string {
  return new Intl.ListFormat('en-GB').format(new Set(trials.map(nameOf)));
}
