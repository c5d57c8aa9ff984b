import { fieldBits } from '../codec/decode';
import type { Component } from '../codec/encode';
import type { Layout } from '../codec/layout';
import { bracketed, hex, shortest } from '../codec/print';
import type { Judgement } from './accuracy';
import type { Gpu } from './device';
import { DecodingJudge } from './judgeDecoding';
import { EncodingJudge } from './judgeEncoding';
import { VectorList, WordList } from './lanes';
import { worstVerdict, type Comparison, type Example, type RouteCheck, type RouteSummary } from './results';
import type { Route } from './routes';

/** A list of inputs that one route has converted. Either `words` or `vectors` is the GPU's read-back. */
export interface Trial {
  readonly layout: Layout;
  readonly route: RouteSummary;
  readonly words: WordList;
  readonly vectors: VectorList;
  /** One judgement for each component when decoding, and for each field when encoding. */
  judge(item: number): readonly Judgement[];
  describe(item: number): RouteCheck;
}

function printComponent(value: Component, float: boolean): string {
  return float ? shortest(Number(value)) : String(value);
}

function printLanes(vectors: VectorList, valueOf: (lane: number) => Component): string[] {
  return vectors.lanes.map(({ type }, lane) => printComponent(valueOf(lane), type === 'float'));
}

function withVerdict(check: Omit<RouteCheck, 'verdict'>): RouteCheck {
  return { ...check, verdict: worstVerdict(check.comparisons.map(({ verdict }) => verdict)) };
}

export function decodingTrial(
  layout: Layout,
  route: RouteSummary,
  words: WordList,
  vectors: VectorList,
): Trial {
  const decoding = new DecodingJudge(layout, route.kind, words, vectors);
  const judge = (item: number): readonly Judgement[] => decoding.judge(item);
  const describe = (item: number): RouteCheck => {
    const cpu = printLanes(vectors, (lane) => decoding.cpu(item, lane));
    const gpu = printLanes(vectors, (lane) => vectors.get(item, lane));
    const comparisons = judge(item).map((judgement, lane): Comparison => ({
      name: vectors.lanes[lane].name,
      cpu: cpu[lane],
      gpu: gpu[lane],
      ...judgement,
    }));
    const input = hex(words.get(item), layout.width);
    return withVerdict({ route, input, cpu: bracketed(cpu), gpu: bracketed(gpu), comparisons });
  };
  return { layout, route, words, vectors, judge, describe };
}

export function encodingTrial(
  layout: Layout,
  route: RouteSummary,
  vectors: VectorList,
  words: WordList,
): Trial {
  const encoding = new EncodingJudge(layout, route.kind, vectors, words);
  const judge = (item: number): Judgement[] => encoding.judge(item);
  const describe = (item: number): RouteCheck => {
    const both = [encoding.cpu(item), words.get(item)];
    const comparisons = judge(item).map((judgement, index): Comparison => {
      const field = layout.fields.at(index);
      const [cpu, gpu] = both.map((word) =>
        field ? hex(fieldBits(field, word), field.width) : hex(word & encoding.gaps, layout.width),
      );
      return { name: field?.name ?? 'unused bits', cpu, gpu, ...judgement };
    });
    const [cpu, gpu] = both.map((word) => hex(word, layout.width));
    const input = bracketed(printLanes(vectors, (lane) => vectors.get(item, lane)));
    return withVerdict({ route, input, cpu, gpu, comparisons });
  };
  return { layout, route, words, vectors, judge, describe };
}

/** Sends the inputs down the route. */
export async function runTrial(
  gpu: Gpu,
  layout: Layout,
  route: Route,
  inputs: WordList | VectorList,
): Promise<Trial> {
  const readBack = await route.run(gpu, inputs.data);
  return inputs instanceof WordList
    ? decodingTrial(layout, route.summary, inputs, new VectorList(layout, inputs.count, readBack))
    : encodingTrial(layout, route.summary, inputs, new WordList(layout, inputs.count, readBack));
}

export function exampleOf(trial: Trial, item: number): Example {
  const { layout, route, vectors } = trial;
  const { input, cpu, gpu, verdict } = trial.describe(item);
  const text = `${input} gives ${gpu} ${gpu === cpu ? 'on the GPU and the CPU' : `on the GPU and ${cpu} on the CPU`}`;
  if (route.direction === 'decode') return { layout, word: input, verdict, text };
  return {
    layout,
    word: cpu,
    vector: printLanes(vectors, (lane) => vectors.get(item, lane)),
    verdict,
    text,
  };
}
