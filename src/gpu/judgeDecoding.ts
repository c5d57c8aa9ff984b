import { decodeBulk, type Values } from '../codec/bulk';
import { fieldCode } from '../codec/decode';
import type { Component } from '../codec/encode';
import { F32 } from '../codec/floats';
import { codingOf, isScaled } from '../codec/integers';
import type { FloatField, IntegerField, Layout } from '../codec/layout';
import {
  ARITHMETIC_ERROR,
  DECODING_ULPS,
  EPSILON,
  EXACT,
  FLUSHED,
  isFixedFunction,
  isHalf,
  isSubnormal,
  judgement,
  SMALLEST_NORMAL,
  SRGB_ERROR,
  ulpOf,
  UNSPECIFIED,
  withinUlps,
  type Judgement,
} from './accuracy';
import { codeScaleOf } from './codeScale';
import type { VectorList, WordList } from './lanes';
import type { RouteKind } from './results';

/** The WebGPU conformance suite's bounds, in codes. It rounds a loaded texel to a code before it compares. */
const TEXEL_CODES = 3;
const VERTEX_CODES = 0.1;

/** In `EPSILON`s: two divisions and the fold, then `normalize` of a vector as short as 0.577. */
const OCTAHEDRAL_ERROR = 32;

/** Judges one f32 component whose bits differ from the CPU's. */
type Rule = (cpu: number, gpu: number, words: WordList, item: number) => Judgement;

function distance(cpu: number, gpu: number): number {
  return Math.abs(gpu - cpu) / ulpOf(cpu);
}

function exactValueRule(ulps: number): Rule {
  return (cpu, gpu) => judgement(distance(cpu, gpu) <= ulps, distance(cpu, gpu));
}

function floatRule({ float, width }: FloatField, route: RouteKind): Rule {
  const format = width > 32 ? F32 : float;
  const normal = exactValueRule(0);
  // Generated code gets a small float's subnormals by a division.
  const subnormal = route === 'generated WGSL' && width < 32 ? exactValueRule(DECODING_ULPS) : normal;
  return (cpu, gpu, words, item) => {
    if (!isSubnormal(cpu, format)) return normal(cpu, gpu, words, item);
    return gpu === 0 ? FLUSHED : subnormal(cpu, gpu, words, item);
  };
}

function quotientRule(field: IntegerField): Rule {
  const { divisor, floor } = codingOf(field);
  return (cpu, gpu, words, item) => {
    const ulp = distance(cpu, gpu);
    // The CPU's value is one neighbour of the quotient. Only further out does the other one matter.
    const allowed =
      ulp <= DECODING_ULPS ||
      withinUlps(Math.max(Number(fieldCode(field, words.get(item))) / divisor, floor), gpu, DECODING_ULPS);
    return judgement(allowed, ulp);
  };
}

function fixedFunctionRule(layout: Layout, lane: number, route: RouteKind): Rule {
  const { position, lowest, highest, smallestNormal } = codeScaleOf(layout, lane);
  const slack = 1 + DECODING_ULPS * EPSILON;
  return (cpu, gpu) => {
    if (gpu === 0 && cpu !== 0 && Math.abs(cpu) < smallestNormal) return FLUSHED;
    const codes = Math.abs(position(gpu) - position(cpu));
    const near = route === 'vertex fetch' ? codes < VERTEX_CODES : Math.round(codes) <= TEXEL_CODES;
    const result = judgement(near && gpu >= lowest * slack && gpu <= highest * slack, distance(cpu, gpu));
    return Number.isFinite(codes) ? { ...result, codes } : result;
  };
}

/** A sum that cancels keeps the error of its terms, so the ULP is that of the largest term, `floor` at least. */
function arithmeticRule(error: number, floor: number, bias: number): Rule {
  return (cpu, gpu) => {
    const largest = Math.max(Math.abs(cpu), Math.abs(cpu - bias), floor);
    const difference = Math.abs(gpu - cpu);
    const allowed = difference <= error * EPSILON * largest + SMALLEST_NORMAL;
    return judgement(allowed, difference / ulpOf(Math.fround(largest)));
  };
}

function ruleFor(layout: Layout, lane: number, route: RouteKind): Rule {
  if (isFixedFunction(route)) return fixedFunctionRule(layout, lane, route);
  if (layout.step === 'octahedral') return arithmeticRule(OCTAHEDRAL_ERROR, 1, 0);
  if (layout.step) return exactValueRule(0);
  const field = layout.fields[lane];
  if (field.kind === 'float') return floatRule(field, route);
  if (field.kind !== 'srgb' && !isScaled(field) && field.width <= 24) return quotientRule(field);
  const { bias = 0 } = field;
  return arithmeticRule(field.kind === 'srgb' ? SRGB_ERROR : ARITHMETIC_ERROR, Math.abs(bias), bias);
}

/** Holds what the GPU decoded `words` to against the codec, component by component. */
export class DecodingJudge {
  private readonly expected: Values;
  private readonly rules: readonly Rule[];
  /** Halves that a shader unpacks together: one infinity or NaN makes them all indeterminate. */
  private readonly linked: readonly number[];
  private readonly allExact: readonly Judgement[];

  constructor(
    private readonly layout: Layout,
    route: RouteKind,
    private readonly words: WordList,
    private readonly vectors: VectorList,
  ) {
    this.expected = decodeBulk(layout, words.data);
    this.rules = vectors.lanes.map((_, lane) => ruleFor(layout, lane, route));
    this.allExact = vectors.lanes.map(() => EXACT);
    this.linked = layout.fields.flatMap((field, lane) =>
      isHalf(field) && !isFixedFunction(route) ? [lane] : [],
    );
  }

  /** The CPU's component, in the type that the GPU gives it in. */
  cpu(item: number, lane: number): Component {
    const { type } = this.vectors.lanes[lane];
    if (type === 'wide') return fieldCode(this.layout.fields[lane], this.words.get(item));
    const value = this.expected[item * this.rules.length + lane];
    return type === 'float' ? Math.fround(value) : value;
  }

  /** One judgement a component. A sweep asks for a million of these, and most are exact. */
  judge(item: number): readonly Judgement[] {
    let judgements: Judgement[] | undefined;
    for (let lane = 0; lane < this.rules.length; lane++) {
      const result = this.judgeLane(item, lane);
      if (result !== EXACT) (judgements ??= this.allExact.slice())[lane] = result;
    }
    if (!judgements) return this.allExact;
    if (this.linked.length > 1 && this.linked.some((lane) => judgements[lane] === UNSPECIFIED)) {
      for (const lane of this.linked) judgements[lane] = UNSPECIFIED;
    }
    return judgements;
  }

  private judgeLane(item: number, lane: number): Judgement {
    if (this.vectors.lanes[lane].type !== 'float') {
      const cpu = this.cpu(item, lane);
      const gpu = this.vectors.get(item, lane);
      return cpu === gpu ? EXACT : judgement(false, Math.abs(Number(BigInt(gpu) - BigInt(cpu))));
    }
    const cpu = Math.fround(this.expected[item * this.rules.length + lane]);
    const gpu = this.vectors.float(item, lane);
    if (!Number.isFinite(cpu)) return UNSPECIFIED;
    return Object.is(cpu, gpu) ? EXACT : this.rules[lane](cpu, gpu, this.words, item);
  }
}
