import { FunctionMachine } from '../../../src/features/function/machine';
import { termsOf } from '../../../src/features/function/outputs';
import { callWith, type Run } from '../../../src/features/function/run';
import type { Coding, Edge, Primitive } from '../../../src/program/operations';
import type { Term } from '../../../src/run/terms';
import { FLOAT, type ScalarType } from '../../../src/syntax/scalarType';
import type { Site } from '../../../src/syntax/source';

const view = new DataView(new ArrayBuffer(4));

/** So many f32 further from zero. */
function stepped(value: number, steps: number) {
  view.setFloat32(0, value);
  view.setInt32(0, view.getInt32(0) + steps);
  return value ? view.getFloat32(0) : value;
}

/** A GPU that takes all the freedom that WGSL gives it. `lean` gives -1, 0 or 1 for each operation. */
class SloppyGpu extends FunctionMachine {
  lean = () => 0;

  /** One of the two f32 beside an exact result, and then some whole ULP further. */
  private off(exact: number, ulps = 0) {
    const lean = this.lean();
    const nearest = Math.fround(exact);
    const rounded = (Math.abs(exact) - Math.abs(nearest)) * lean > 0 ? stepped(nearest, lean) : nearest;
    // The ULP of a power of two is the gap below it.
    const result = stepped(
      rounded,
      lean * (lean > 0 && Math.log2(Math.abs(rounded)) % 1 === 0 ? ulps >> 1 : ulps),
    );
    return lean && Math.abs(result) < 2 ** -126 ? 0 : result;
  }

  private log2(x: number) {
    return x >= 0.5 && x <= 2 ? this.absolute(Math.log2(x), 2 ** -21) : this.off(Math.log2(x), 2);
  }

  private exp2(x: number) {
    return this.off(2 ** x, Math.floor(2 + 2 * Math.abs(x)));
  }

  private absolute(exact: number, error: number) {
    return Math.fround(exact + 0.85 * error * this.lean());
  }

  private result(name: Primitive, [a, b]: number[]) {
    const ways: Partial<Record<Primitive, () => number>> = {
      add: () => this.off(a + b),
      subtract: () => this.off(a - b),
      multiply: () => this.off(a * b),
      convert: () => this.off(a),
      divide: () => this.off(a / b, 2),
      inverseSqrt: () => this.off(a ** -0.5, 2),
      sqrt: () => a && this.off(1 / this.off(a ** -0.5, 2), 2),
      remainder: () => this.off(a - this.off(b * Math.trunc(this.off(a / b, 2)))),
      log2: () => this.log2(a),
      exp2: () => this.exp2(a),
      pow: () => a && this.exp2(this.off(b * this.log2(a))),
      sin: () => this.absolute(Math.sin(a), 2 ** -11),
      cos: () => this.absolute(Math.cos(a), 2 ** -11),
      atan: () => this.off(Math.atan(a), 2000),
    };
    return ways[name]?.();
  }

  override apply(name: Primitive, type: ScalarType, args: readonly Term[], site: Site, edge?: Edge) {
    const term = super.apply(name, type, args, site, edge);
    const known = type === FLOAT && Number.isFinite(term.value);
    const result = known
      ? this.result(
          name,
          args.map(({ value }) => Number(value)),
        )
      : undefined;
    return result === undefined ? term : this.constant(result, type, site);
  }

  override encode(coding: Coding, lanes: readonly Term[], type: ScalarType, site: Site, edge?: Edge) {
    const isOpen = /^pack(?:[US]norm|Half|\dx\d+[usf])/.test(coding.name ?? '') && !coding.decode;
    const rounding = [
      { product: 'f32', ties: 'away', floats: 'towardZero' },
      coding.rounding,
      { product: 'exact', ties: 'up', floats: 'away' },
    ] as const;
    return super.encode(
      isOpen ? { ...coding, rounding: rounding[this.lean() + 1] } : coding,
      lanes,
      type,
      site,
      edge,
    );
  }

  override decodeLane(coding: Coding, word: Term, lane: number, type: ScalarType, site: Site, edge?: Edge) {
    const term = super.decodeLane(coding, word, lane, type, site, edge);
    const isNormalised = coding.layout.fields[0].kind.endsWith('norm') && term.value !== undefined;
    return isNormalised ? this.constant(this.off(Number(term.value), 3), type, site) : term;
  }
}

/** The results of a call on such a GPU, if it has them all. */
export function onSloppyGpu({ fn, givenOf }: Run, lean: () => number) {
  const { outputs } = callWith(Object.assign(new SloppyGpu(fn, givenOf), { lean }));
  const values = outputs.flatMap(({ value }) => termsOf(value).map((term) => term.value));
  return values.length && values.every((value) => value !== undefined) ? values : undefined;
}
