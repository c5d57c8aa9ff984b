import { decodeBulk, type Values } from '../../codec/bulk';
import { componentNames, decodeField, fieldCode } from '../../codec/decode';
import { largestValue } from '../../codec/floats';
import { codeRange, codingOf, isPlainInteger } from '../../codec/integers';
import type { Field, IntegerField, Layout } from '../../codec/layout';
import { SHARED_EXPONENT_MAX } from '../../codec/steps';
import { wordAt, type WordList } from './list';

const MAX_BINS = 64;

export interface ComponentSummary {
  readonly name: string;
  /** Over finite values. Both are NaN when there is none. */
  readonly min: number;
  readonly max: number;
  /** The least and the greatest in full, for integers that a double would round. */
  readonly exactRange?: readonly [bigint, bigint];
  readonly mean: number;
  readonly nan: number;
  readonly infinite: number;
  /** Values at the largest that the field holds, or at the most negative. Zero never counts. */
  readonly saturated: number;
  /** Counts of finite values in equal bins from `min` to `max`. Few distinct codes give fewer bins. */
  readonly histogram: Uint32Array;
}

/** The components of each word in turn. */
export function decodeList(list: WordList, layout: Layout): Values {
  return decodeBulk(layout, list.words);
}

/** The values that clamping would give. NaN, which equals nothing, stands for no such value. */
function limitsOf(layout: Layout, component: number): [number, number] {
  if (layout.step) return [NaN, layout.step === 'octahedral' ? NaN : SHARED_EXPONENT_MAX];
  const field = layout.fields[component];
  if (field.kind === 'float') {
    const largest = largestValue(field.float);
    return [-largest, largest];
  }
  const { min, max } = codeRange(field);
  const valueOf = (code: bigint): number => decodeField({ ...field, offset: 0 }, code);
  return [valueOf(min) || NaN, valueOf(max)];
}

interface Binning {
  readonly count: number;
  /** What all the bins span, from `margin` below the least value. */
  readonly extent: number;
  readonly margin: number;
}

/** Bins of whole codes, so that an 8-bit field shows no comb of empty or doubled bins. */
function binning(layout: Layout, component: number, span: number): Binning {
  const field = layout.fields[component];
  if (layout.step || field.kind === 'float' || field.kind === 'srgb' || span === 0) {
    return { count: span ? MAX_BINS : 1, extent: span || 1, margin: 0 };
  }
  const { scale, divisor } = codingOf(field);
  const step = Math.abs(scale) / divisor;
  const codes = Math.round(span / step) + 1;
  const perBin = Math.ceil(codes / MAX_BINS);
  const count = Math.ceil(codes / perBin);
  return { count, extent: count * perBin * step, margin: step / 2 };
}

/** An integer field with more bits than a double keeps. */
export function isWideInteger(field: Field): field is IntegerField {
  return field.width > 53 && isPlainInteger(field);
}

/** What rounding to doubles would spoil: neighbouring codes become one value. */
function exactFigures(
  list: WordList,
  field: IntegerField,
): Pick<ComponentSummary, 'exactRange' | 'saturated' | 'histogram'> {
  const eachCode = (visit: (code: bigint) => void): void => {
    for (let index = 0; index < list.count; index++) {
      if (!list.bad.has(index)) visit(fieldCode(field, wordAt(list, index)));
    }
  };
  const limits = codeRange(field);
  let [least, greatest] = [limits.max, limits.min];
  let saturated = 0;
  eachCode((code) => {
    if (code < least) least = code;
    if (code > greatest) greatest = code;
    if (code !== 0n && (code === limits.min || code === limits.max)) saturated++;
  });
  const perBin = (greatest - least) / BigInt(MAX_BINS) + 1n;
  const histogram = new Uint32Array(Number((greatest - least) / perBin) + 1);
  eachCode((code) => histogram[Number((code - least) / perBin)]++);
  return { exactRange: [least, greatest], saturated, histogram };
}

/** Each component's range, special values and histogram. Bad cells count nowhere. */
export function summarise(
  list: WordList,
  layout: Layout,
  values: Values = decodeList(list, layout),
): ComponentSummary[] {
  const names = componentNames(layout);
  const step = names.length;
  const runs: [start: number, end: number][] = [];
  let from = 0;
  for (const index of [...list.bad.keys(), list.count]) {
    runs.push([from * step, index * step]);
    from = index + 1;
  }
  return names.map((name, component) => {
    const [lowest, highest] = limitsOf(layout, component);
    let min = Infinity;
    let max = -Infinity;
    let sum = 0;
    let nan = 0;
    let infinite = 0;
    let saturated = 0;
    for (const [start, end] of runs) {
      for (let at = start + component; at < end; at += step) {
        const value = values[at];
        if (Number.isFinite(value)) {
          if (value < min) min = value;
          if (value > max) max = value;
          if (value === highest || value === lowest) saturated++;
          sum += value;
        } else if (Number.isNaN(value)) nan++;
        else infinite++;
      }
    }
    const finite = list.count - list.bad.size - nan - infinite;
    const counts = { name, nan, infinite, saturated, mean: sum / finite };
    if (!finite) return { ...counts, min: NaN, max: NaN, histogram: new Uint32Array(0) };
    const field = layout.fields[component];
    if (!layout.step && isWideInteger(field)) return { ...counts, min, max, ...exactFigures(list, field) };

    // The span of two doubles may overflow.
    const shrink = max - min === Infinity ? 0.5 : 1;
    const { count, extent, margin } = binning(layout, component, max * shrink - min * shrink);
    const histogram = new Uint32Array(count);
    for (const [start, end] of runs) {
      for (let at = start + component; at < end; at += step) {
        const value = values[at];
        const share = (value * shrink - min * shrink + margin) / extent;
        if (Number.isFinite(value)) histogram[Math.min((share * count) | 0, count - 1)]++;
      }
    }
    return { ...counts, min, max, histogram };
  });
}
