import type { Gate, Run } from './circuit';
import type { Sample } from './rig';
import type { Course } from './course';
import type { Group } from './groups';
import { absorbers } from './gates';
import { codeOf } from './nearness';

/** The values of a lone lane that the writer's own code shows to be meant. */
export interface Range {
  readonly min: number;
  readonly max: number;
  /** The writer masks, so a value and the one this far below it have the same code. */
  readonly period?: number;
  /** Bits below its top that neither side has a place for, as when some flags are picked out of many. */
  readonly unused?: bigint;
}

/** Far past any clamp, and not round, so that a mask does not look like one. */
const HUGE = { fraction: [1.2345e9, 3.3333e9], whole: [1234567891, 2111111113] };
const SMALLEST = 2 ** -16;
const HALVINGS = 22;
const CLAMPS = /^(?:min|max|select|encode)$/;
const MASKS = /^(?:and|extract|insert|remainder|encode)$/;

function isFloatFormat({ coding }: Gate): boolean {
  return coding?.layout.fields.some(({ kind }) => kind === 'float') === true;
}

class Prober {
  constructor(
    private readonly course: Course,
    private readonly group: Group,
    private readonly rest: Sample,
  ) {}

  private runAt(value: number): Run {
    return this.course.write(this.rest.with(this.group.lanes[0].at, value));
  }

  codeAt(value: number): string {
    return codeOf(this.course, this.rest.with(this.group.lanes[0].at, value));
  }

  /** Where the difference between two values is lost, if they have the same code. */
  absorbersOf(a: number, b: number): Gate[] {
    const runs = [this.runAt(a), this.runAt(b)];
    const [first, second] = runs.map((run) => this.course.wordsIn(run));
    const isSame = first.every((word, index) => word !== undefined && word === second[index]);
    return isSame ? absorbers(this.group.gates, runs[0], runs[1]) : [];
  }

  /** The clamps that hold huge values of one sign, and the last value before they do. */
  limit(sign: number): { readonly value: number; readonly clamps: readonly Gate[] } | undefined {
    const [{ whole, input }] = this.group.lanes;
    const top = input.type.width === 16 && !whole ? 6e4 : whole ? 2 ** (input.type.width - 1) - 1 : Infinity;
    const [near, far] = HUGE[whole ? 'whole' : 'fraction'].map(
      (value, index) => sign * Math.min(value, top - 1 + index),
    );
    // Taking a float's sign from its bits loses the rest of them, and says nothing of its range.
    const takesSign = ({ op, args }: Gate): boolean =>
      (op === 'shiftRight' || op === 'and') && args.some((arg) => arg.op === 'encode');
    const lost =
      sign < 0 && !input.type.signed ? [] : this.absorbersOf(near, far).filter((gate) => !takesSign(gate));
    const clamps = lost.filter(({ op, type }) => CLAMPS.test(op) || type.kind === 'bool');
    if (!clamps.length || clamps.length < lost.length) return undefined;
    const held = this.codeAt(far);
    const valueAt = (step: number): number =>
      whole ? Math.round(Math.sinh(step)) : Math.sinh(step) * SMALLEST;
    let outside = Math.asinh(whole ? far : far / SMALLEST);
    // A clamp on the other side may have the same code, so the search starts from a value that has another.
    let inside =
      [0, 1, -1]
        .map((each) => each * Math.asinh(whole ? 1 : 0.5 / SMALLEST))
        .find((step) => this.codeAt(valueAt(step)) !== held) ?? -outside;
    for (let left = HALVINGS; left > 0; left--) {
      const middle = (inside + outside) / 2;
      if (this.codeAt(valueAt(middle)) === held) outside = middle;
      else inside = middle;
    }
    return { value: valueAt(whole ? outside : inside), clamps };
  }

  /** The least power of two above all the bits that are stored, if a mask or a cast is what drops it. */
  period(): number | undefined {
    const { type } = this.group.lanes[0].input;
    const zero = this.codeAt(0);
    const width = Math.min(type.kind === 'int' ? type.width : 53, 53);
    const powers = Array.from({ length: width }, (_, bit) => 2 ** bit);
    const period = powers.at(powers.findLastIndex((power) => this.codeAt(power) !== zero) + 1);
    const isMask = ({ op, type: to }: Gate): boolean => MASKS.test(op) || (op === 'convert' && to.width < 32);
    return period && period > 1 && this.absorbersOf(0, period).some(isMask) ? period : undefined;
  }
}

/** Undefined where nothing bounds the lane: then its range is only an assumption. `decoded` are values that are read. */
export function rangeOf(
  course: Course,
  group: Group,
  rest: Sample,
  decoded: readonly number[],
): Range | undefined {
  const [{ whole, input }] = group.lanes;
  if (input.type.kind === 'bool') return { min: 0, max: 1 };
  const prober = new Prober(course, group, rest);
  const top = prober.limit(1);
  if (top) {
    const bottom = prober.limit(-1);
    // A float format has a sign whether or not the writer means to use it.
    const keepsSign =
      bottom &&
      (decoded.some((value) => value < 0) || !bottom.clamps.some(isFloatFormat)) &&
      prober.codeAt(bottom.value / 3) !== prober.codeAt(-bottom.value / 3);
    const min = bottom && (bottom.value >= 0 || keepsSign) ? bottom.value : 0;
    return min < top.value ? { min, max: top.value } : undefined;
  }
  const period = whole ? prober.period() : undefined;
  if (!period) return undefined;
  const { kind, signed, width } = input.type;
  if (kind === 'int' && signed && period === 2 ** (width - 1)) return undefined;
  const isUnused = (bit: bigint): boolean =>
    prober.codeAt(Number(bit)) === prober.codeAt(0) &&
    !decoded.some((value) => BigInt(Math.round(value)) & bit);
  const bits = Array.from({ length: Math.log2(period) }, (_, bit) => 1n << BigInt(bit));
  const unused = bits.filter(isUnused).reduce((all, bit) => all | bit, 0n);
  return { min: 0, max: period - 1, unused, period: signed || input.type.abstract ? period : undefined };
}
