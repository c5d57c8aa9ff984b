import { decodeBulk } from '../codec/bulk';
import { fieldBits, fieldCode } from '../codec/decode';
import { encodeField, type Component } from '../codec/encode';
import { F32 } from '../codec/floats';
import { codingOf, isScaled } from '../codec/integers';
import type { FloatField, IntegerField, Layout } from '../codec/layout';
import {
  ARITHMETIC_ERROR,
  EPSILON,
  EXACT,
  FLUSHED,
  isFixedFunction,
  isSubnormal,
  judgement,
  SMALLEST_NORMAL,
  SRGB_ERROR,
  ulpOf,
  UNSPECIFIED,
  withinUlps,
  type Judgement,
} from './accuracy';
import type { VectorList, WordList } from './lanes';
import type { RouteKind } from './results';

/** WGSL's bound for the normalised unpackers, which is also our choice for textures and vertices. */
const DECODING_ULPS = 3;

/** In `EPSILON`s: two divisions and the fold, then `normalize` of a vector as short as 0.577. */
const OCTAHEDRAL_ERROR = 32;

/** Judges one f32 component whose bits differ from the CPU's. */
type Rule = (cpu: number, gpu: number, word: () => bigint) => Judgement;

function distance(cpu: number, gpu: number): number {
  return Math.abs(gpu - cpu) / ulpOf(cpu);
}

function exactValueRule(ulps: number): Rule {
  return (cpu, gpu) => judgement(distance(cpu, gpu) <= ulps, distance(cpu, gpu));
}

function floatRule({ float, width }: FloatField, route: RouteKind): Rule {
  const format = width > 32 ? F32 : float;
  const normal = exactValueRule(isFixedFunction(route) ? DECODING_ULPS : 0);
  // Generated code gets a small float's subnormals by a division.
  const subnormal = route === 'generated WGSL' && width < 32 ? exactValueRule(DECODING_ULPS) : normal;
  return (cpu, gpu, word) => {
    if (!isSubnormal(cpu, format)) return normal(cpu, gpu, word);
    return gpu === 0 ? FLUSHED : subnormal(cpu, gpu, word);
  };
}

function quotientRule(field: IntegerField): Rule {
  const { divisor, floor } = codingOf(field);
  return (cpu, gpu, word) => {
    const ulp = distance(cpu, gpu);
    // The CPU's value is one neighbour of the quotient. Only further out does the other one matter.
    const allowed =
      ulp <= DECODING_ULPS ||
      withinUlps(Math.max(Number(fieldCode(field, word())) / divisor, floor), gpu, DECODING_ULPS);
    return judgement(allowed, ulp);
  };
}

function srgbTextureRule(field: IntegerField): Rule {
  return (cpu, gpu, word) => {
    // Encoding clamps, so without this any large number would pass for the top code.
    const inRange = gpu >= 0 && gpu <= 1 + DECODING_ULPS * EPSILON;
    return judgement(inRange && encodeField(field, gpu) === fieldBits(field, word()), distance(cpu, gpu));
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
  if (layout.step === 'octahedral') return arithmeticRule(OCTAHEDRAL_ERROR, 1, 0);
  if (layout.step) return exactValueRule(isFixedFunction(route) ? DECODING_ULPS : 0);
  const field = layout.fields[lane];
  if (field.kind === 'float') return floatRule(field, route);
  if (field.kind === 'srgb' && isFixedFunction(route)) return srgbTextureRule(field);
  if (field.kind !== 'srgb' && !isScaled(field) && field.width <= 24) return quotientRule(field);
  const { bias = 0 } = field;
  return arithmeticRule(field.kind === 'srgb' ? SRGB_ERROR : ARITHMETIC_ERROR, Math.abs(bias), bias);
}

/** Holds what the GPU decoded `words` to against the codec, component by component. */
export class DecodingJudge {
  private readonly expected: Float32Array | Float64Array;
  private readonly rules: readonly Rule[];
  /** Floats that a shader unpacks together: one infinity or NaN makes them all indeterminate. */
  private readonly linked: readonly number[];

  constructor(
    private readonly layout: Layout,
    route: RouteKind,
    private readonly words: WordList,
    private readonly vectors: VectorList,
  ) {
    this.expected = decodeBulk(layout, words.data);
    this.rules = vectors.lanes.map((_, lane) => ruleFor(layout, lane, route));
    this.linked = layout.fields.flatMap((field, lane) =>
      field.kind === 'float' && field.width === 16 && !isFixedFunction(route) ? [lane] : [],
    );
  }

  /** The CPU's component, in the type that the GPU gives it in. */
  cpu(item: number, lane: number): Component {
    const { type } = this.vectors.lanes[lane];
    if (type === 'wide') return fieldCode(this.layout.fields[lane], this.words.get(item));
    const value = this.expected[item * this.rules.length + lane];
    return type === 'float' ? Math.fround(value) : value;
  }

  judge(item: number, lane: number): Judgement {
    const cpu = this.cpu(item, lane);
    const gpu = this.vectors.get(item, lane);
    if (this.vectors.lanes[lane].type !== 'float') {
      return cpu === gpu ? EXACT : judgement(false, Math.abs(Number(BigInt(gpu) - BigInt(cpu))));
    }
    if (!Number.isFinite(cpu) || this.linkedToSpecial(item, lane)) return UNSPECIFIED;
    if (Object.is(cpu, gpu)) return EXACT;
    return this.rules[lane](Number(cpu), Number(gpu), () => this.words.get(item));
  }

  private linkedToSpecial(item: number, lane: number): boolean {
    const { linked } = this;
    return (
      linked.length > 1 &&
      linked.includes(lane) &&
      linked.some((other) => !Number.isFinite(this.cpu(item, other)))
    );
  }
}
