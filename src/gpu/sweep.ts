import { formats } from '../codec/catalogue';
import type { Layout } from '../codec/layout';
import { printCount } from '../codec/print';
import { describeBehaviours } from './behaviours';
import type { Gpu } from './device';
import {
  VERDICTS,
  type Direction,
  type FormatReport,
  type RouteReport,
  type SweepProgress,
  type SweepReport,
  type Unavailable,
  type Verdict,
  type VerdictCounts,
} from './results';
import { bestRoute } from './routes';
import type { GpuSession } from './session';
import { vectorsToEncode, wordsToDecode } from './sweepInputs';
import { exampleOf, runTrial, type Trial } from './trial';

export interface SweepOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: SweepProgress) => void;
}

/** Formats that the GPU compiles and runs while the CPU judges an earlier one. */
const FORMATS_AHEAD = 8;

/** Which check of a route is most worth showing. */
const INTEREST: Readonly<Record<Verdict, number>> = {
  exact: 0,
  unspecified: 1,
  tie: 2,
  'within tolerance': 3,
  mismatch: 4,
};

function countsOf(count: (verdict: Verdict, rank: number) => number): VerdictCounts {
  return Object.fromEntries(
    VERDICTS.map((verdict, rank) => [verdict, count(verdict, rank)]),
  ) as VerdictCounts;
}

/** One check is one word or vector, and has the worst verdict of its parts. */
export function tally(trial: Trial): RouteReport {
  const checks = trial.words.count;
  const byRank = VERDICTS.map(() => 0);
  let worstUlp = 0;
  let shown = { item: -1, interest: 0, ulp: 0 };
  for (let item = 0; item < checks; item++) {
    let rank = 0;
    let ulp = 0;
    for (const part of trial.judge(item)) {
      if (part.verdict === 'exact') continue;
      rank = Math.max(rank, VERDICTS.indexOf(part.verdict));
      ulp = Math.max(ulp, part.ulp ?? 0);
    }
    byRank[rank]++;
    if (rank === 0) continue;
    worstUlp = Math.max(worstUlp, ulp);
    const interest = INTEREST[VERDICTS[rank]];
    if (interest > shown.interest || (interest === shown.interest && ulp > shown.ulp)) {
      shown = { item, interest, ulp };
    }
  }
  const report = { route: trial.route, checks, counts: countsOf((_, rank) => byRank[rank]), worstUlp };
  return shown.item < 0 ? report : { ...report, example: exampleOf(trial, shown.item) };
}

async function sweepRoute(gpu: Gpu, layout: Layout, direction: Direction): Promise<Trial> {
  const route = await bestRoute(gpu, layout, direction);
  const { kind, label } = route.summary;
  // float16 borrows the built-in of half2x16, which is given every tie already.
  const everyTie = kind === 'built-in' && layout.id !== 'float16';
  const inputs = direction === 'decode' ? wordsToDecode(layout) : vectorsToEncode(layout, everyTie);
  try {
    return await runTrial(gpu, layout, route, inputs);
  } catch (error) {
    throw new Error(`${layout.id}, ${label}: ${(error as Error).message}`, { cause: error });
  }
}

function startFormat(gpu: Gpu, layout: Layout): Promise<Trial[]> {
  const trials = Promise.all([sweepRoute(gpu, layout, 'decode'), sweepRoute(gpu, layout, 'encode')]);
  // A sweep that is cancelled, or fails earlier, never awaits this.
  trials.catch(() => undefined);
  return trials;
}

/** Unlike a timer, a message is not slowed to one a second while the page is hidden. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', () => resolve(port1.close()));
    port1.start();
    port2.postMessage(undefined);
  });
}

/** Checks every format of the catalogue. Gives undefined if it is cancelled, and never rejects. */
export function sweep(
  session: GpuSession,
  { signal, onProgress }: SweepOptions = {},
): Promise<SweepReport | Unavailable | undefined> {
  return session.use(async (gpu) => {
    const all = formats();
    const running = all.slice(0, FORMATS_AHEAD).map((format) => startFormat(gpu, format));
    const reports: FormatReport[] = [];
    const independent: Trial[] = [];
    for (const [done, { id }] of all.entries()) {
      onProgress?.({ done, total: all.length, format: id });
      const trials = await running.shift()!;
      // Results that are already in would keep the page from painting, or from seeing a click on Cancel.
      await nextTask();
      if (signal?.aborted) return undefined;
      const next = all.at(done + FORMATS_AHEAD);
      if (next) running.push(startFormat(gpu, next));
      reports.push({ id, routes: trials.map(tally) });
      independent.push(...trials.filter(({ route }) => route.kind !== 'generated WGSL'));
    }
    const routes = reports.flatMap((report) => report.routes);
    const counts = countsOf((verdict) => routes.reduce((sum, route) => sum + route.counts[verdict], 0));
    const checks = routes.reduce((sum, route) => sum + route.checks, 0);
    return {
      adapter: gpu.adapter,
      summary: `${printCount(checks)} checks, ${printCount(counts.mismatch)} mismatch${counts.mismatch === 1 ? '' : 'es'}`,
      checks,
      counts,
      behaviours: describeBehaviours(independent),
      formats: reports,
    };
  });
}
