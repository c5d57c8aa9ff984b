import { decodeField, fieldBits, fieldCode, withFieldBits } from '../codec/decode';
import { encode } from '../codec/encode';
import { F32, largestValue } from '../codec/floats';
import { codeRange, codingOf, isPlainInteger } from '../codec/integers';
import type { Field, FloatField, IntegerField, Layout } from '../codec/layout';
import { toOctahedral } from '../codec/steps';
import {
  ARITHMETIC_ERROR,
  EPSILON,
  EXACT,
  FLUSHED,
  isFixedFunction,
  isHalf,
  isSubnormal,
  judgement,
  singleNeighbours,
  SMALLEST_NORMAL,
  SRGB_ERROR,
  UNSPECIFIED,
  type Judgement,
} from './accuracy';
import { positionAmongCodes } from './codeScale';
import type { VectorList, WordList } from './lanes';
import type { RouteKind } from './results';

const TIE: Judgement = { verdict: 'tie', ulp: 1 };

/** Judges one field whose bits differ from the CPU's. `cpu` and `gpu` are whole words. */
type Rule = (value: number, cpu: bigint, gpu: bigint) => Judgement;

/** WGSL packs floor(0.5 + product), and lets the product and the sum each round either way. */
function wgslCodes(product: number): [lowest: number, highest: number] {
  const [below, above] = singleNeighbours(product);
  return [Math.floor(singleNeighbours(below + 0.5)[0]), Math.floor(singleNeighbours(above + 0.5)[1])];
}

/** `floor` is the size of terms that the value was worked out from, if they can be larger than it. */
function scaledRule(field: IntegerField, route: RouteKind, floor: number): Rule {
  const position = positionAmongCodes(field);
  const error = (field.kind === 'srgb' ? SRGB_ERROR : ARITHMETIC_ERROR) * EPSILON;
  const allowedCodes = (value: number): number[] => {
    if (route === 'built-in') return wgslCodes(position(value));
    if (isFixedFunction(route)) return [Math.floor(position(value)), Math.ceil(position(value))];
    const slack = error * (Math.abs(value) + floor) + SMALLEST_NORMAL;
    const ends = [position(value - slack), position(value + slack)];
    return [Math.min(...ends) - 0.5, Math.max(...ends) + 0.5];
  };
  return (value, cpu, gpu) => {
    const code = Number(fieldCode(field, gpu));
    const ulp = Math.abs(Number(fieldCode(field, gpu) - fieldCode(field, cpu)));
    const product = Math.fround(position(value));
    if (field.kind !== 'srgb' && ulp === 1 && Math.abs(code - product) === 0.5) return TIE;
    const [lowest, highest] = allowedCodes(value);
    return judgement(code >= lowest && code <= highest, ulp);
  };
}

/** The field's place in the order of its values. Both zeros are 0. */
function floatRank(field: FloatField, word: bigint): bigint {
  const bits = fieldBits(field, word);
  const sign = 1n << BigInt(field.width - 1);
  return field.float.signed && bits >= sign ? sign - bits : bits;
}

function floatRule(field: FloatField, route: RouteKind): Rule {
  // Generated code rounds in integers, which leaves the GPU no choice, except for a half.
  const gpuRounds = isFixedFunction(route) || isHalf(field);
  return (value, cpu, gpu) => {
    const [nearest, result] = [decodeField(field, cpu), decodeField(field, gpu)];
    const ulp = Math.abs(Number(floatRank(field, gpu) - floatRank(field, cpu)));
    if (ulp === 0) return judgement(true, 0);
    if (gpuRounds && ulp === 1 && (value - nearest) * (result - value) > 0) return judgement(true, 1);
    return result === 0 && isSubnormal(value, gpuRounds ? field.float : F32)
      ? FLUSHED
      : judgement(false, ulp);
  };
}

function ruleFor(layout: Layout, field: Field, route: RouteKind): Rule {
  if (field.kind === 'float') return floatRule(field, route);
  if (!isPlainInteger(field)) return scaledRule(field, route, layout.step ? 1 : Math.abs(field.bias ?? 0));
  return (_, cpu, gpu) => judgement(false, Math.abs(Number(fieldCode(field, gpu) - fieldCode(field, cpu))));
}

/** Gives the test for a value that the route may store as anything. */
function unspecifiedFor(field: Field, route: RouteKind): (value: number) => boolean {
  if (field.kind === 'float') {
    const largest = largestValue(field.float);
    return (value) => !Number.isFinite(value) || (field.float.signed ? Math.abs(value) : value) > largest;
  }
  const { scale, bias } = codingOf(field);
  if (!isPlainInteger(field)) return (value) => !Number.isFinite(Math.fround((value - bias) / scale));
  // An integer that is too large for a texel is clamped on some GPUs and wrapped on others.
  const { min, max } = codeRange(field);
  return (value) => isFixedFunction(route) && (value < min || value > max);
}

/** Only where WGSL bounds the error of dividing by the sum, and no flushed sign can change the fold. */
function isUsableDirection(vector: readonly number[]): boolean {
  const sum = vector.reduce((total, value) => total + Math.abs(value), 0);
  return sum <= 1 / SMALLEST_NORMAL && !vector.some((value) => isSubnormal(value / Math.max(sum, 1), F32));
}

/** Holds what the GPU encoded `vectors` to against the codec, field by field. */
export class EncodingJudge {
  private readonly rules: readonly Rule[];
  private readonly unspecified: readonly ((value: number) => boolean)[];
  /** The bits that belong to no field, which must stay 0. */
  readonly gaps: bigint;

  constructor(
    private readonly layout: Layout,
    route: RouteKind,
    private readonly vectors: VectorList,
    private readonly words: WordList,
  ) {
    this.rules = layout.fields.map((field) => ruleFor(layout, field, route));
    this.unspecified = layout.fields.map((field) => unspecifiedFor(field, route));
    this.gaps = layout.fields.reduce((gaps, field) => withFieldBits(field, gaps, 0n), -1n);
  }

  cpu(item: number): bigint {
    return encode(this.layout, this.vectors.vector(item));
  }

  /** One judgement a field, and one more if a bit outside them all is set. */
  judge(item: number): Judgement[] {
    const { layout, rules } = this;
    const components = this.vectors.vector(item);
    const vector = components.map(Number);
    // The word is one value in WGSL, so one indeterminate field may spoil the others.
    if (this.isUnspecified(vector)) return rules.map(() => UNSPECIFIED);
    const [cpu, gpu] = [encode(layout, components), this.words.get(item)];
    if (cpu === gpu) return rules.map(() => EXACT);
    const values = layout.step === 'octahedral' ? toOctahedral(vector) : vector;
    const judgements = layout.fields.map((field, index) => {
      if (fieldBits(field, cpu) === fieldBits(field, gpu)) return EXACT;
      return rules[index](values[index], cpu, gpu);
    });
    return gpu & this.gaps ? [...judgements, { verdict: 'mismatch' }] : judgements;
  }

  private isUnspecified(vector: readonly number[]): boolean {
    const { step } = this.layout;
    if (!step) return this.unspecified.some((test, index) => test(vector[index]));
    return !(step === 'octahedral' ? isUsableDirection(vector) : vector.every(Number.isFinite));
  }
}
