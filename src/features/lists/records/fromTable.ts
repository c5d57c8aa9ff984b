import { componentNames, decodeField, withFieldBits } from '../../../codec/decode';
import { encode, encodeField } from '../../../codec/encode';
import { quote } from '../../../codec/fieldText';
import { codeRange, isPlainInteger } from '../../../codec/integers';
import { labelsOf } from '../../../codec/labels';
import type { Field } from '../../../codec/layout';
import { hex, printCount, printKind } from '../../../codec/print';
import { wordOf, writeWord } from '../../../codec/recordBytes';
import { extentOf, isOneValue, layoutOf, type Leaf } from '../../../codec/recordParts';
import { Unreadable } from '../../paste/reading';
import type { Notation } from '../choices';
import { Collector } from '../collector';
import { MAX_LIST_BYTES, TOO_LARGE } from '../limits';
import { type BadCell, counted, type List } from '../list';
import { guessStyle } from '../notation';
import { scalarsOf } from './columns';
import type { Match, Target } from './match';
import type { RecordRows, RowKind } from './rows';

const LISTED_NAMES = 6;

/** One target, and the numbers that were read for it. */
interface Filling extends Target {
  readonly name: string;
  readonly collector: Collector;
  /** For a column of a field's values: the source's row of each. */
  readonly rows: number[];
  /** The numbers that a cell may give by name. */
  readonly codes?: ReadonlyMap<string, string>;
}

function fieldAt({ leaf, component }: Target): Field | undefined {
  const layout = layoutOf(leaf.shape);
  return component === undefined || layout.step ? undefined : layout.fields[component];
}

const TRUTHS = new Map(
  ['false', 'true', 'False', 'True', 'FALSE', 'TRUE'].map((name, at) => [name, String(at % 2)]),
);

/** In hex, which is read alike in any radix. */
function codesByName(target: Target): Filling['codes'] {
  const { shape } = target.leaf;
  const field = fieldAt(target) ?? (isOneValue(shape) ? layoutOf(shape).fields[0] : undefined);
  const labels = field && labelsOf(field);
  if (labels?.kind !== 'enum') return shape.scalar === 'bool' ? TRUTHS : undefined;
  return new Map(
    labels.names.map(({ name, code }) => [name, hex(BigInt.asUintN(field!.width, BigInt(code)), 0)]),
  );
}

/** The member's type says how its cells are read. Only their radix is guessed. */
function fillingOf(name: string, target: Target, sample: readonly string[], radix?: Notation): Filling {
  const { shape } = target.leaf;
  const guessed = guessStyle(sample);
  const isHex = sample.some((cell) => /^\W*0x/i.test(cell));
  // A scalar that is one scaled field may be listed by its value or by its bits.
  const isScaled = shape.layout && isOneValue(shape) && !isPlainInteger(shape.layout.fields[0]);
  const areValues = guessed.notation === 'float' || sample.every((cell) => Math.abs(Number(cell)) <= 1);
  const placed = isScaled && areValues && !isHex ? { ...target, component: 0 } : target;
  const field = fieldAt(placed);
  const isWhole = placed.component === undefined;
  const isReal = isWhole
    ? shape.scalar === 'float' && !isHex
    : !placed.isCode && !(field && isPlainInteger(field));
  const width = isWhole ? shape.size * 8 : isReal ? 64 : field!.width;
  const integers = radix ?? guessed.notation;
  const notation = isReal ? 'float' : integers === 'float' ? 'decimal' : integers;
  const doubt = notation === guessed.notation && !isReal && !radix ? guessed.doubt : undefined;
  const style = { notation, dotsGroup: !isReal && guessed.dotsGroup, doubt } as const;
  return {
    ...placed,
    name,
    collector: new Collector(width, style, false),
    rows: [],
    codes: codesByName(placed),
  };
}

function collect(
  list: List,
  matches: readonly Match[],
  radix?: Notation,
): { fillings: Filling[]; notes: string[] } {
  const passes = list.together ? [matches] : matches.map((match) => [match]);
  const notes: string[] = [];
  const fillings = passes.flatMap((pass) => {
    const own = pass.flatMap(({ column, targets }) =>
      targets.map((target) => fillingOf(column.name, target, column.cells!.sample, radix)),
    );
    const cells = list.together?.(pass.map(({ column }) => column)) ?? pass[0].column.cells!;
    let next = 0;
    const passed = cells.each((cell, row, problem) => {
      const { component, collector, rows, codes } = own[next++ % own.length];
      if (component !== undefined) rows.push(row);
      collector.add(codes?.get(cell.trim()) ?? cell, row, problem);
    });
    notes.push(...passed);
    return own;
  });
  const uneven = fillings.find(({ collector }) => collector.count !== fillings[0].collector.count);
  if (uneven) {
    throw new Unreadable(
      `The columns give ${counted(fillings[0].collector.count, 'value')} for ${fillings[0].path}, but ${printCount(uneven.collector.count)} for ${uneven.path}.`,
    );
  }
  const doubts = fillings.flatMap(({ name, collector: { style } }) =>
    style.doubt ? `In ${quote(name)}: ${style.doubt}` : [],
  );
  return { fillings, notes: [...new Set([...notes, ...doubts])] };
}

/** Encoding would clamp any other value, and the table would then show one that the source never had. */
function fitting(field: Field | undefined): (value: number) => boolean {
  if (!field || field.kind === 'float') return () => true;
  const { min, max } = codeRange(field);
  const ends = [min, max].map((code) => decodeField({ ...field, offset: 0 }, code));
  const halfStep = Math.abs(ends[1] - ends[0]) / Number(max - min) / 2;
  const [least, greatest] = [Math.min(...ends) - halfStep, Math.max(...ends) + halfStep];
  return (value) => value >= least && value <= greatest;
}

interface Records {
  readonly bytes: Uint8Array;
  readonly stride: number;
  readonly count: number;
  readonly bad: Map<number, BadCell>;
}

function storeScalars({ bytes, stride, count }: Records, { leaf, collector }: Filling): void {
  const source = new Uint8Array(collector.finish().buffer);
  const step = collector.width > 32 ? 8 : 4;
  for (let byte = 0; byte < leaf.shape.size; byte++) {
    for (let row = 0; row < count; row++)
      bytes[row * stride + leaf.offset + byte] = source[row * step + byte];
  }
}

/** Packs the columns of a scalar's components into it. */
function storeComponents(
  { bytes, stride, count, bad }: Records,
  leaf: Leaf,
  fillings: readonly Filling[],
): void {
  const layout = layoutOf(leaf.shape);
  const columns = fillings.map((filling) => {
    const { collector } = filling;
    const words = collector.finish();
    const wide = (): Float64Array | BigUint64Array =>
      collector.style.notation === 'float'
        ? new Float64Array(words.buffer)
        : new BigUint64Array(words.buffer);
    return {
      ...filling,
      field: fieldAt(filling),
      fits: fitting(fieldAt(filling)),
      numbers: collector.width > 32 ? wide() : words,
    };
  });
  for (let row = 0; row < count; row++) {
    const record = bytes.subarray(row * stride);
    let word = wordOf(leaf, record)!;
    const vector: number[] = [];
    for (const { name, field, fits, component = 0, numbers, collector, rows } of columns) {
      const value = numbers[row];
      if (!field) vector[component] = Number(value);
      else if (collector.style.notation !== 'float') word = withFieldBits(field, word, BigInt(value));
      else if (fits(Number(value))) word = withFieldBits(field, word, encodeField(field, value));
      else if (!bad.has(row))
        bad.set(row, {
          row: rows[row],
          text: String(value),
          problem: `in ${quote(name)} is outside the range of ${printKind(field)}`,
        });
    }
    writeWord(leaf, record, layout.step ? encode(layout, vector) : word);
  }
}

/** A scalar's own column has all its bits. Without one, a step needs every component. */
function needed(matches: readonly Match[]): Match[] {
  const all = matches.flatMap(({ targets }) => targets);
  return matches.filter(({ targets: [{ leaf, component }] }) => {
    const others = all.filter((target) => target.leaf === leaf);
    const { layout } = leaf.shape;
    if (component === undefined) return true;
    if (others.some((other) => other.component === undefined)) return false;
    return !layout?.step || others.length === componentNames(layout).length;
  });
}

/** Builds the records that a table lists, one a row. What it has no column for is left out of the view. */
export function rowsFromTable(
  list: List,
  kind: RowKind,
  matches: readonly Match[],
  radix?: Notation,
): RecordRows {
  const used = needed(matches);
  if (used.length === 0)
    throw new Unreadable(`The table lacks a component of ${matches[0].targets[0].leaf.path}.`);
  const { fillings, notes } = collect(list, used, radix);
  const { count } = fillings[0].collector;
  const stride = Math.max(kind.shape.stride, extentOf(kind.shape));
  if (count * stride > MAX_LIST_BYTES) throw new Unreadable(TOO_LARGE);
  const memory = { bytes: new Uint8Array(count * stride), stride, count, bad: new Map<number, BadCell>() };
  for (const { name, collector } of fillings.toReversed()) {
    for (const [row, cell] of collector.bad) {
      const isRowAtFault =
        fillings.length > 1 && fillings.every((other) => other.collector.bad.get(row)?.text === cell.text);
      memory.bad.set(row, isRowAtFault ? cell : { ...cell, problem: `in ${quote(name)} ${cell.problem}` });
    }
  }
  for (const leaf of new Set(fillings.map((filling) => filling.leaf))) {
    const own = fillings.filter((filling) => filling.leaf === leaf);
    if (own[0].component === undefined) storeScalars(memory, own[0]);
    else storeComponents(memory, leaf, own);
  }
  const filled = new Set(fillings.map(({ leaf }) => leaf.path));
  const missing = scalarsOf(kind.shape).flatMap(({ path }) => (filled.has(path) ? [] : path));
  const more = missing.length > LISTED_NAMES ? ` and ${missing.length - LISTED_NAMES} more` : '';
  if (missing.length > 0)
    notes.push(`The table has no column for ${missing.slice(0, LISTED_NAMES).join(', ')}${more}.`);
  const bad = new Map([...memory.bad].sort(([a], [b]) => a - b));
  return {
    ...memory,
    kind,
    start: 0,
    bad,
    notes,
    warnings: [],
    known: new Set(fillings.map(({ path }) => path)),
  };
}
