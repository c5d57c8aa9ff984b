import { lowBits } from '../../codec/bits';
import { fieldBits } from '../../codec/decode';
import { F32, largestValue } from '../../codec/floats';
import { isPlainInteger } from '../../codec/integers';
import type { Field } from '../../codec/layout';
import type { UserFunction } from '../../features/function/find';
import type { GivenOf, Input } from '../../features/function/inputs';
import { FunctionMachine } from '../../features/function/machine';
import type { Coding, Edge, Primitive, Routine, Scalar } from '../../program/operations';
import type { Type } from '../../program/types';
import { primitiveResult, roundFloat } from '../../run/primitives';
import type { Label, Term } from '../../run/terms';
import { NOTHING, type Closure, type Value } from '../../run/values';
import { BOOL, DOUBLE, FLOAT, I32, U64, wrap, type ScalarType } from '../../syntax/scalarType';
import type { Site } from '../../syntax/source';
import { builtinFor } from '../../wgsl/codings';
import { isTie, positionAmongCodes } from '../codeScale';
import type { Choices } from './choices';
import { fieldValues, floatCodes, normalisedCodes, unpacked } from './codingRanges';
import { exactly, flushed, hull, type FloatRange, type Nudger } from './floatRanges';
import {
  anyInteger,
  corners,
  integerResult,
  spanning,
  valuesIn,
  withOpenBits,
  type IntegerRange,
} from './integerRanges';

/** What a GPU may have for one scalar. After a NaN, an infinity or an overflow, that is `anything`. */
export type Range = FloatRange | IntegerRange | 'anything';

const LARGEST_SINGLE = largestValue(F32);
const COMPARISON = /^(?:equal|notEqual|less|lessOrEqual|greater|greaterOrEqual)$/;
const STEPPED = /^(?:floor|ceil|truncate|round\w+|sign)$/;

function isFinite({ low, high }: FloatRange, type: ScalarType): boolean {
  // A double is only ever a constant, or the power of two in `ldexp`.
  return Math.max(-low, high) <= (type === DOUBLE ? Number.MAX_VALUE : LARGEST_SINGLE);
}

/**
 * Runs a function as the CPU does, and keeps beside each float how far the operations before it can nudge it. Where
 * that is enough to flip a rounding or a test, `choices` says which way this run goes.
 */
export class NudgedMachine extends FunctionMachine {
  returned: Value = NOTHING;
  /** A value that a float feeds has decided a branch or an index, so now it may feed anything. */
  steered = false;
  /** The range of a test or an index that could not be tried value by value. */
  untried: Range | undefined;
  /** Each scalar of an input, with its value. */
  readonly lanes = new Map<Term, { readonly input: Input; readonly value: Scalar }>();
  /** For the terms that a float operation feeds. */
  private readonly ranges = new Map<Term, Range>();

  constructor(
    fn: UserFunction,
    givenOf: GivenOf,
    private readonly nudger: Nudger,
    private readonly choices: Choices,
  ) {
    super(fn, givenOf);
  }

  protected override lane(input: Input, index: number, value: Scalar, type: ScalarType, site: Site): Term {
    const term = super.lane(input, index, value, type, site);
    this.lanes.set(term, { input, value });
    return term;
  }

  override call(callee: Routine | Closure, args: readonly Value[], site: Site, type?: Type): Value {
    return (this.returned = super.call(callee, args, site, type));
  }

  isFed(term: Term): boolean {
    return term.type.kind === 'float' || this.ranges.has(term.plain);
  }

  rangeOf(term: Term): Range {
    const { value, type } = term;
    const known = this.ranges.get(term.plain);
    if (known || value === undefined) return known ?? 'anything';
    if (typeof value === 'bigint') return spanning([value], type);
    return Number.isFinite(value) ? flushed(exactly(value)) : 'anything';
  }

  override use(value: Value, site: Site, label: Label): void {
    if (value.kind === 'term' && this.isFed(value) && (label.how === 'test' || label.how === 'index')) {
      const range = this.rangeOf(value);
      this.steered = true;
      if (range === 'anything' || range.low !== range.high) this.untried ??= range;
    }
    super.use(value, site, label);
  }

  private withRange(term: Term, range: Range): Term {
    this.ranges.set(term.plain, range);
    return term;
  }

  private float(term: Term, range: FloatRange): Term {
    const { type } = term;
    const rounded =
      type.width < 32 ? hull([range.low, range.high].map((end) => roundFloat(end, type))) : range;
    return this.withRange(
      term,
      isFinite(rounded, type) && Number.isFinite(term.value) ? rounded : 'anything',
    );
  }

  /** Goes on with one value of a range that has only a few, or else with the whole range. */
  private narrowed(range: IntegerRange, own: bigint, type: ScalarType, tie: boolean = false): IntegerRange {
    const values = valuesIn(range, type, type === BOOL ? 2 : this.choices.widest);
    return values?.length ? spanning([this.choices.pick(values, own, tie)], type) : range;
  }

  /** A term for a whole number, which has the value that is chosen for it. */
  private whole(term: Term, given: IntegerRange, held: ScalarType = term.type): Term {
    const { type, site } = term;
    const own = BigInt(term.value!);
    const range = this.narrowed(given, own, held);
    const isFloat = type.kind === 'float';
    const value = range.low === range.high ? range.low : wrap((own & range.open) | range.ones, held);
    const chosen = value === own ? term : this.supplied(value, type, site);
    return this.withRange(chosen, isFloat ? hull([Number(range.low), Number(range.high)]) : range);
  }

  override apply(name: Primitive, type: ScalarType, args: readonly Term[], site: Site, edge?: Edge): Term {
    const term = super.apply(name, type, args, site, edge);
    if (type.kind !== 'float' && !args.some((arg) => this.isFed(arg))) return term;
    const ranges = args.map((arg) => this.rangeOf(arg));
    if (name === 'select')
      return this.withRange(term, ranges[0] === 'anything' ? ranges[0] : ranges[args[0].value ? 1 : 2]);
    if (term.value === undefined || !ranges.every((range) => range !== 'anything'))
      return this.withRange(term, 'anything');
    if (type === BOOL) return this.whole(term, this.answers(name, args, ranges, term.value as bigint));
    const types = args.map((arg) => arg.type);
    if (types[0].kind === 'float') return this.fromFloats(term, name, types[0], ranges as FloatRange[]);
    if (type.kind === 'int' && ranges.every(({ low, high }) => low === high))
      return this.withRange(term, spanning([term.value as bigint], type));
    if (type.kind === 'int')
      return this.whole(term, integerResult(name, ranges as IntegerRange[], types, type));
    // A double may have rounded an integer of 64 bits already.
    const ends = hull([Number(ranges[0].low), Number(ranges[0].high)]);
    return this.float(term, this.nudger.widened(ends, Number(Math.max(-ends.low, ends.high) > 2 ** 53)));
  }

  /** The answers that a test may have. */
  private answers(
    name: Primitive,
    args: readonly Term[],
    ranges: readonly (FloatRange | IntegerRange)[],
    own: bigint,
  ): IntegerRange {
    if (!COMPARISON.test(name) && name !== 'convert') return spanning([own], BOOL);
    const ends = ranges.map(({ low, high }): Scalar[] => [low, high]);
    const [a, b = [0, 0]] = ends;
    const found = corners(ends).map(
      (each) => primitiveResult(name, each, args[0].type, BOOL, 'wrap') as bigint,
    );
    // Two ranges that overlap may be equal, though none of their ends are.
    if (/qual$|convert/.test(name) && a[0] <= b[1] && b[0] <= a[1])
      found.push(BigInt(/^equal|OrEqual/.test(name)));
    return spanning(found, BOOL);
  }

  private fromFloats(term: Term, name: Primitive, from: ScalarType, ranges: readonly FloatRange[]): Term {
    const { type } = term;
    const { nudger } = this;
    const [{ low, high }] = ranges;
    const atEnds = (): Scalar[] =>
      [low, high].map((end) => primitiveResult(name, [end], FLOAT, type, 'clamp')!);
    if (name === 'exponent') {
      nudger.unbounded ||= low <= 0 && high >= 0 && low !== high;
      return this.whole(term, spanning(atEnds() as bigint[], type));
    }
    if (type.kind === 'int') {
      const ends = atEnds() as bigint[];
      // WGSL's own conversion stops at the last integer that an f32 holds.
      if (type.width === 32 && ends[1] === anyInteger(type).high)
        ends.push(ends[1] - (type.signed ? 127n : 255n));
      return this.whole(term, spanning(ends, type));
    }
    if (STEPPED.test(name)) {
      const ends = atEnds() as number[];
      const isSmall = Math.max(-low, high) < 2 ** 24;
      return isSmall ? this.whole(term, spanning(ends.map(BigInt), I32), I32) : this.float(term, hull(ends));
    }
    if (type === DOUBLE && name === 'exp2') return this.float(term, nudger.powerOfTwo(ranges[0]));
    if (name === 'convert')
      return this.float(term, from === DOUBLE && type !== DOUBLE ? nudger.widened(ranges[0], 0) : ranges[0]);
    return this.float(term, nudger.result(name, ranges));
  }

  /** The codes that one field of a word may have. */
  private codesOf(coding: Coding, field: Field, lane: Term, byBuiltin: boolean): IntegerRange | undefined {
    const range = this.rangeOf(lane);
    if (range === 'anything') return undefined;
    if ('open' in range) return coding.wraps || !range.open ? range : anyInteger(U64);
    if (field.kind !== 'float') return normalisedCodes(this.nudger, field, range);
    return floatCodes(field, range, byBuiltin ? undefined : coding.rounding);
  }

  override encode(coding: Coding, lanes: readonly Term[], type: ScalarType, site: Site, edge?: Edge): Term {
    const term = super.encode(coding, lanes, type, site, edge);
    const { fields } = coding.layout;
    if (!lanes.some((lane) => this.isFed(lane))) return term;
    const ranges = lanes.map((lane) => this.rangeOf(lane));
    if (typeof term.value !== 'bigint' || ranges.includes('anything'))
      return this.withRange(term, 'anything');
    const own = term.value;
    const isCertain = (at: number): boolean =>
      ranges[at] !== 'anything' && ranges[at].low === ranges[at].high;
    // GLM's small floats and shared exponents are worked out in integers.
    if (coding.encode || coding.layout.step)
      return this.whole(
        term,
        ranges.every((_, at) => isCertain(at)) ? spanning([own], type) : anyInteger(type),
      );
    const byBuiltin = builtinFor(coding, 'encode', site) !== undefined;
    let [ones, open] = [0n, 0n];
    for (const [at, field] of fields.entries()) {
      const isExact = isPlainInteger(field) && isCertain(at);
      const codes = isExact
        ? spanning([fieldBits(field, own)], U64)
        : this.codesOf(coding, field, lanes[at], byBuiltin);
      if (!codes) return this.withRange(term, 'anything');
      // The bits of a lone float of one sign lie in a row, which says more than which of them are certain.
      if (fields.length === 1 && field.kind === 'float' && !(codes.open >> BigInt(field.width - 1)))
        return this.whole(term, spanning([wrap(codes.low, type), wrap(codes.high, type)], type));
      const tie =
        field.kind !== 'float' &&
        !isPlainInteger(field) &&
        isCertain(at) &&
        isTie(positionAmongCodes(field)(Number(lanes[at].value)));
      const held = codes.low < 0n ? I32 : U64;
      const bits = fieldBits(field, own);
      const chosen = this.narrowed(
        codes,
        codes.low < 0n ? BigInt.asIntN(field.width, bits) : bits,
        held,
        tie,
      );
      ones |= (chosen.ones & lowBits(field.width)) << BigInt(field.offset);
      open |= (chosen.open & lowBits(field.width)) << BigInt(field.offset);
    }
    return this.whole(term, withOpenBits(ones, open, type));
  }

  override decodeLane(
    coding: Coding,
    word: Term,
    lane: number,
    type: ScalarType,
    site: Site,
    edge?: Edge,
  ): Term {
    const term = super.decodeLane(coding, word, lane, type, site, edge);
    if (type.kind !== 'float' && !this.isFed(word)) return term;
    const range = this.rangeOf(word) as IntegerRange | 'anything';
    const { fields, step } = coding.layout;
    if (range === 'anything' || term.value === undefined) return this.withRange(term, 'anything');
    const field = fields[lane];
    const isOpen = step || coding.decode ? range.open !== 0n : fieldBits(field, range.open) !== 0n;
    if (type.kind !== 'float') {
      const open = fieldBits(field, range.open);
      return this.whole(
        term,
        withOpenBits(term.value as bigint, type.signed ? BigInt.asIntN(field.width, open) : open, type),
      );
    }
    if (isOpen && (step || (coding.decode && field.kind === 'float')))
      return this.withRange(term, 'anything');
    const byBuiltin = builtinFor(coding, 'decode', site) !== undefined;
    // One half that is not finite may spoil the other.
    if (byBuiltin && !fields.every((each) => isFinite(fieldValues(each, range), FLOAT)))
      return this.withRange(term, 'anything');
    const values = isOpen ? fieldValues(field, range) : exactly(term.value as number);
    return this.float(term, step ? values : unpacked(this.nudger, field, values, byBuiltin));
  }
}
