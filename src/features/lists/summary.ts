import type { Values } from '../../codec/bulk';
import { decodeField } from '../../codec/decode';
import { largestValue } from '../../codec/floats';
import { codeRange, codingOf } from '../../codec/integers';
import type { Field, IntegerField } from '../../codec/layout';
import { SHARED_EXPONENT_MAX } from '../../codec/steps';
import { type DecodedTable, eachChunk, fieldOf, type NumberColumn, wideCodes } from './decoded';

const MAX_BINS = 64;

export interface ColumnSummary {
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

/** The values that clamping would give. NaN, which equals nothing, stands for no such value. */
function limitsOf({ origin }: NumberColumn): [number, number] {
  if (!origin) return [NaN, NaN];
  const { layout, component } = origin;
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
function binning(field: Field | undefined, span: number): Binning {
  if (!field || field.kind === 'float' || field.kind === 'srgb' || span === 0) {
    return { count: span ? MAX_BINS : 1, extent: span || 1, margin: 0 };
  }
  const { scale, divisor } = codingOf(field);
  const step = Math.abs(scale) / divisor;
  const codes = Math.round(span / step) + 1;
  const perBin = Math.ceil(codes / MAX_BINS);
  const count = Math.ceil(codes / perBin);
  return { count, extent: count * perBin * step, margin: step / 2 };
}

/** What rounding to doubles would spoil: neighbouring codes become one value. */
function exactFigures(
  table: DecodedTable,
  field: IntegerField,
  codeAt: (row: number) => bigint,
): Pick<ColumnSummary, 'exactRange' | 'saturated' | 'histogram'> {
  const eachCode = (visit: (code: bigint) => void): void => {
    for (let index = 0; index < table.count; index++) {
      if (!table.bad.has(index)) visit(codeAt(index));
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

type Tally = Record<'min' | 'max' | 'sum' | 'nan' | 'infinite' | 'saturated', number>;

function tallied(before: Tally, values: Values, lowest: number, highest: number): Tally {
  let { min, max, sum, nan, infinite, saturated } = before;
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (Number.isFinite(value)) {
      if (value < min) min = value;
      if (value > max) max = value;
      if (value === highest || value === lowest) saturated++;
      sum += value;
    } else if (Number.isNaN(value)) nan++;
    else infinite++;
  }
  return { min, max, sum, nan, infinite, saturated };
}

function histogramOf(table: DecodedTable, column: NumberColumn, min: number, max: number): Uint32Array {
  // The span of two doubles may overflow.
  const shrink = max - min === Infinity ? 0.5 : 1;
  const { count, extent, margin } = binning(fieldOf(column), max * shrink - min * shrink);
  const histogram = new Uint32Array(count);
  eachChunk(table, column, (values) => {
    for (let at = 0; at < values.length; at++) {
      const share = (values[at] * shrink - min * shrink + margin) / extent;
      if (Number.isFinite(values[at])) histogram[Math.min((share * count) | 0, count - 1)]++;
    }
  });
  return histogram;
}

function summarise(table: DecodedTable, column: NumberColumn): ColumnSummary {
  const [lowest, highest] = limitsOf(column);
  let tally: Tally = { min: Infinity, max: -Infinity, sum: 0, nan: 0, infinite: 0, saturated: 0 };
  eachChunk(table, column, (values) => (tally = tallied(tally, values, lowest, highest)));
  const { sum, ...counts } = tally;
  const finite = table.count - table.bad.size - counts.nan - counts.infinite;
  const figures = { ...counts, name: column.name, mean: sum / finite };
  if (!finite) return { ...figures, min: NaN, max: NaN, histogram: new Uint32Array(0) };
  const wide = wideCodes(column);
  if (wide) return { ...figures, ...exactFigures(table, wide.field, wide.codeAt) };
  return { ...figures, histogram: histogramOf(table, column, counts.min, counts.max) };
}

const summaries = new WeakMap<NumberColumn, ColumnSummary>();

/** A column's range, special values and histogram, worked out once. Bad cells count nowhere. */
export function summaryOf(table: DecodedTable, column: NumberColumn): ColumnSummary {
  if (!summaries.has(column)) summaries.set(column, summarise(table, column));
  return summaries.get(column)!;
}
