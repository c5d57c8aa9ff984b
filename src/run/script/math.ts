import type { Primitive } from '../../program/operations';
import {
  BIGINT,
  BOOL,
  DOUBLE,
  FLOAT,
  HALF,
  I32,
  intType,
  U32,
  type ScalarType,
} from '../../syntax/scalarType';
import { implicitAt } from '../../syntax/source';
import type { Term } from '../terms';
import { NOTHING, type Value } from '../values';
import { bigInt, constantOf, isBigInt, numberAs, numeric, truth, truthy, undecided } from './numbers';
import { fail, implicit, unknown, type Step } from './step';

// `Math`, `Number` and `BigInt`.

export type Builtin = (step: Step, args: readonly Value[]) => Value;

const WIDEST_BIGINT = 4096;
const SAME_NAME =
  'abs sign floor ceil sqrt cbrt exp log log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh';

function primitive(name: Primitive, count = 1, type: ScalarType = DOUBLE): Builtin {
  return (step, args) =>
    step.machine.apply(
      name,
      type,
      Array.from({ length: count }, (_, at) => numberAs(step, args[at], type)),
      step.site,
    );
}

function extreme(name: 'min' | 'max'): Builtin {
  return (step, args) => {
    const { machine, site } = step;
    const terms = args.map((each) => numberAs(step, each, DOUBLE));
    if (!terms.length) return machine.supplied(name === 'min' ? Infinity : -Infinity, DOUBLE, site);
    return terms.reduce((a, b, at) =>
      machine.apply(name, DOUBLE, [a, b], at < terms.length - 1 ? implicitAt(site) : site),
    );
  };
}

/** A function that no primitive matches to the last bit. */
function onConstants(compute: (values: number[]) => number): Builtin {
  return (step, args) => {
    const terms = args.map((each) => numberAs(step, each, DOUBLE));
    const { machine, site, operation } = step;
    for (const term of terms) machine.use(term, implicitAt(site), { how: 'passed', name: operation.text });
    if (terms.every(({ value }) => value !== undefined))
      return machine.supplied(compute(terms.map(({ value }) => Number(value))), DOUBLE, site);
    return machine.input(DOUBLE, { reason: 'its arguments are not known', site });
  };
}

export function conversion(type: ScalarType): Builtin {
  return (step, [value]) => step.machine.apply('convert', type, [numeric(step, value)], step.site);
}

function toBigInt(step: Step, [value]: readonly Value[]): Value {
  const { machine, site } = step;
  const term = numeric(step, value);
  machine.use(term, implicitAt(site), { how: 'passed', name: 'BigInt' });
  if (typeof term.value === 'number' && !Number.isInteger(term.value))
    return fail(step, `${term.value} is not a whole number, so BigInt throws`);
  return machine.apply('convert', BIGINT, [term], site);
}

function lowBits(signed: boolean): Builtin {
  return (step, [count, value]) => {
    const { machine, site } = step;
    const width = constantOf(count);
    const term = bigInt(step, value);
    if (width === undefined || !Number.isInteger(width) || width < 1 || width >= WIDEST_BIGINT)
      return unknown(step, 'the width is not known');
    const type = intType(width, signed);
    if (type.width === width) return machine.convert(machine.apply('convert', type, [term], site), BIGINT);
    const [mask, half] = [(1n << BigInt(width)) - 1n, 1n << BigInt(width - 1)].map((each) =>
      machine.supplied(each, BIGINT, site),
    );
    if (!signed) return machine.apply('and', BIGINT, [term, mask], site);
    const bits = machine.apply('and', BIGINT, [term, mask], implicitAt(site));
    return machine.apply(
      'subtract',
      BIGINT,
      [machine.apply('xor', BIGINT, [bits, half], implicitAt(site)), half],
      site,
    );
  };
}

type Test = (step: Step, value: Term) => Term;

const isNan: Test = ({ machine, site }, value) => machine.apply('isNan', BOOL, [value], site);

function below(limit: number): Test {
  return ({ machine, site }, value) =>
    machine.apply(
      'less',
      BOOL,
      [machine.apply('abs', DOUBLE, [value], implicitAt(site)), machine.supplied(limit, DOUBLE, site)],
      site,
    );
}

function wholeBelow(limit: number): Test {
  return (step, value) => {
    const { machine, site } = implicit(step);
    const isWhole = machine.apply(
      'equal',
      BOOL,
      [machine.apply('floor', DOUBLE, [value], site), value],
      site,
    );
    return machine.apply('and', BOOL, [isWhole, below(limit)(implicit(step), value)], step.site);
  };
}

/** `Number`'s tests are false of anything but a number, where the global ones convert it. */
function numberTest(test: Test, converts = false): Builtin {
  return (step, [value = NOTHING]) => {
    const isNumber = value.kind === 'term' && value.type !== BOOL && !isBigInt(value);
    if (isNumber || converts) return test(step, numberAs(step, value, DOUBLE));
    return value.kind === 'unknown' ? undecided(step, value) : truth(step, false);
  };
}

export const NUMBER_FUNCTIONS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  ...SAME_NAME.split(' ').map((name) => [`Math.${name}`, primitive(name as Primitive)] as const),
  ['Math.trunc', primitive('truncate')],
  ['Math.round', primitive('roundUp')],
  ['Math.pow', primitive('pow', 2)],
  ['Math.atan2', primitive('atan2', 2)],
  ['Math.imul', primitive('multiply', 2, I32)],
  ['Math.clz32', primitive('leadingZeros', 1, U32)],
  ['Math.min', extreme('min')],
  ['Math.max', extreme('max')],
  ['Math.fround', conversion(FLOAT)],
  ['Math.f16round', conversion(HALF)],
  ['Math.hypot', onConstants((values) => Math.hypot(...values))],
  ['Math.log1p', onConstants(([value]) => Math.log1p(value))],
  ['Math.expm1', onConstants(([value]) => Math.expm1(value))],
  ['Math.random', ({ machine, site }) => machine.input(DOUBLE, { reason: 'the number is random', site })],
  ['Number', (step, args) => conversion(DOUBLE)(step, args.length ? args : [truth(step, false)])],
  ['Boolean', (step, [value = NOTHING]) => truthy(step, value)],
  ['BigInt', toBigInt],
  ['BigInt.asUintN', lowBits(false)],
  ['BigInt.asIntN', lowBits(true)],
  ['isNaN', numberTest(isNan, true)],
  ['isFinite', numberTest(below(Infinity), true)],
  ['Number.isNaN', numberTest(isNan)],
  ['Number.isFinite', numberTest(below(Infinity))],
  ['Number.isInteger', numberTest(wholeBelow(Infinity))],
  ['Number.isSafeInteger', numberTest(wholeBelow(2 ** 53))],
]);

/** `Math.PI`, `Number.EPSILON` and their kin. */
export function numberConstant(owner: string, name: string): number | undefined {
  const namespace = owner === 'Math' ? Math : owner === 'Number' ? Number : undefined;
  const value: unknown =
    namespace && name !== 'length' && Object.getOwnPropertyDescriptor(namespace, name)?.value;
  return typeof value === 'number' ? value : undefined;
}
