import { Bench } from 'tinybench';

/** The default export of each file in bench/ and bench/editor/. `folder` is the one given on the command line. */
export type Benchmark = (options: { folder?: string }) => void | Promise<void>;

export type Target = { readonly atLeast: number } | { readonly atMost: number };

export interface Task {
  readonly name: string;
  /** May return `{ overriddenDuration }`, in milliseconds, to time only a part of itself. */
  readonly run: () => unknown;
  /** Runs before each call, untimed. */
  readonly beforeEach?: () => void | Promise<void>;
}

export interface Outcome {
  readonly line: string;
  readonly missed: boolean;
}

/** Of every figure in this process that has a target. */
export const outcomes: Outcome[] = [];

const ROUNDS = 5;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Median milliseconds per call. The tasks take turns, so that a change in the machine's load hits all alike. */
export async function time(...tasks: Task[]): Promise<number[]> {
  const samples = tasks.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    const bench = new Bench({
      time: 120,
      iterations: 2,
      warmup: round === 0,
      warmupIterations: 2,
      throws: true,
    });
    for (const { name, run, beforeEach } of tasks) bench.add(name, run, { beforeEach });
    for (const [index, { name, result }] of (await bench.run()).entries()) {
      if (result.state !== 'completed') throw new Error(`${name} did not complete.`);
      samples[index].push(result.latency.p50);
    }
  }
  return samples.map(median);
}

function figure(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

/** Prints a figure, and whether it meets its target. */
export function report(name: string, value: number, unit: string, target?: Target, detail?: string): void {
  let line = `${name}: ${figure(value)}${unit}${detail ? ` (${detail})` : ''}`;
  if (target) {
    const [bound, limit, met] =
      'atLeast' in target
        ? (['at least', target.atLeast, value >= target.atLeast] as const)
        : (['at most', target.atMost, value <= target.atMost] as const);
    line += `; target ${bound} ${figure(limit)}${unit}: ${met ? 'met' : 'missed'}`;
    outcomes.push({ line, missed: !met });
  }
  console.log(`  ${line}`);
}

/** Reports the milliseconds that one call takes. */
export async function duration(task: Task, atMost?: number): Promise<void> {
  const [ms] = await time(task);
  report(task.name, ms, ' ms', atMost === undefined ? undefined : { atMost });
}

/** Reports how many times as fast as the fastest of its peers a task is. */
export async function speedUp(ours: Task, peers: readonly Task[], atLeast?: number): Promise<void> {
  const [own, ...others] = await time(ours, ...peers);
  const detail = `${figure(own)} ms; ${peers.map((peer, index) => `${peer.name} ${figure(others[index])} ms`).join(', ')}`;
  report(
    ours.name,
    Math.min(...others) / own,
    '× as fast',
    atLeast === undefined ? undefined : { atLeast },
    detail,
  );
}

/** Reports how many times as long as a baseline a task takes. */
export async function cost(ours: Task, baseline: Task, atMost?: number): Promise<void> {
  const [own, base] = await time(ours, baseline);
  const detail = `${figure(own)} ms; ${baseline.name} ${figure(base)} ms`;
  report(ours.name, own / base, '× the time', atMost === undefined ? undefined : { atMost }, detail);
}
