import type { Primitive } from '../../program/operations';
import type { Arithmetic, Bitwise, Comparison } from '../../program/script/dynamics';
import { ABSTRACT_INT, BIGINT, BOOL, DOUBLE, I32, U32, type ScalarType } from '../../syntax/scalarType';
import { implicitAt } from '../../syntax/source';
import { sameValue } from '../parts';
import type { Term } from '../terms';
import { NOTHING, type Value } from '../values';
import { fail, is, isNullish, NULL, textValue, unknown, type Step } from './step';

// JavaScript's conversions and operators, as terms.

const PRIMITIVES: Readonly<Record<Arithmetic | Bitwise | Comparison, Primitive>> = {
  '+': 'add',
  '-': 'subtract',
  '*': 'multiply',
  '/': 'divide',
  '%': 'remainder',
  '**': 'pow',
  '&': 'and',
  '|': 'or',
  '^': 'xor',
  '<<': 'shiftLeft',
  '>>': 'shiftRight',
  '>>>': 'shiftRight',
  '<': 'less',
  '<=': 'lessOrEqual',
  '>': 'greater',
  '>=': 'greaterOrEqual',
  '==': 'equal',
  '!=': 'notEqual',
  '===': 'equal',
  '!==': 'notEqual',
};
const MIXED = 'a BigInt is mixed with a number, which throws';

export function isBigInt(value: Value | undefined): boolean {
  return value?.kind === 'term'
    ? value.type === BIGINT
    : value?.kind === 'unknown' && value.secret.scalars?.has(BIGINT) === true;
}

export function whole({ machine, site }: Step, value: number): Term {
  return Number.isSafeInteger(value)
    ? machine.supplied(BigInt(value), ABSTRACT_INT, site)
    : machine.supplied(value, DOUBLE, site);
}

export function truth({ machine, site }: Step, holds: boolean): Term {
  return machine.supplied(BigInt(holds), BOOL, site);
}

export function undecided({ machine, site }: Step, value: Value): Term {
  const origin =
    value.kind === 'unknown' ? value.secret.origin : { reason: 'the answer to this test is not known', site };
  return machine.input(BOOL, origin);
}

/** The scalar that a value is where a number is wanted. It keeps its type, if it has one. */
export function numeric({ machine, site }: Step, value: Value = NOTHING, type: ScalarType = DOUBLE): Term {
  if (value.kind === 'term') return value;
  if (value.kind === 'unknown') return machine.asScalar(value, isBigInt(value) ? BIGINT : type, true);
  if (isNullish(value) && type !== BIGINT) return machine.supplied(value === NULL ? 0 : NaN, DOUBLE, site);
  return machine.input(type, {
    reason: is(value, 'text') ? 'strings are not run' : 'this is not a number',
    site,
  });
}

/** A number as a type, by a conversion that the source does not spell. */
export function numberAs(step: Step, value: Value | undefined, type: ScalarType): Term {
  const term = numeric(step, value);
  if (term.type !== BIGINT) return step.machine.convert(term, type);
  return step.machine.scalar(fail(step, MIXED), type, step.site);
}

export function bigInt(step: Step, value: Value | undefined): Term {
  const term = numeric(step, value, BIGINT);
  if (term.type === BIGINT) return term;
  // What was worked out from unknown values was only guessed to be a number.
  const cause = term.value === undefined ? unknown(step, 'this BigInt is not known') : fail(step, MIXED);
  return step.machine.scalar(cause, BIGINT, step.site);
}

/** The number that a value is known to be. */
export function constantOf(value: Value | undefined): number | undefined {
  return value?.kind === 'term' && value.value !== undefined && value.type !== BIGINT
    ? Number(value.value)
    : undefined;
}

/** An unknown value that was taken for a number may be anything after all. */
function mayBeOther({ type, value, plain }: Term): boolean {
  return (
    value === undefined &&
    type === DOUBLE &&
    (plain.op === 'input' || plain.op === 'select' || plain.op === 'add')
  );
}

export function truthy(step: Step, value: Value): Term {
  if (value.kind === 'term') return step.machine.convert(value, BOOL);
  if (value.kind !== 'unknown') return truth(step, is(value, 'text') ? value.text !== '' : !isNullish(value));
  // A value that is also used as a number is tested as that number.
  const number = value.secret.scalars?.has(DOUBLE) || isBigInt(value);
  return number ? step.machine.convert(numeric(step, value), BOOL) : step.machine.asScalar(value, BOOL, true);
}

export function isAmong(step: Step, value: Value, among: readonly Value[]): Term {
  const open = value.kind === 'unknown' || (value.kind === 'term' && mayBeOther(value));
  return open ? undecided(step, value) : truth(step, among.includes(value));
}

export function arithmetic(step: Step, operator: Arithmetic, a: Value, b: Value): Value {
  if (operator === '+' && (is(a, 'text') || is(b, 'text'))) return unknown(step, 'strings are not run');
  const type = isBigInt(a) || isBigInt(b) ? BIGINT : DOUBLE;
  const operands = [a, b].map((each) => (type === BIGINT ? bigInt(step, each) : numberAs(step, each, type)));
  return step.machine.apply(PRIMITIVES[operator], type, operands, step.site);
}

/** `word` is the type that numbers are cut to, where the operator does not settle it. */
export function bitwise(
  step: Step,
  operator: Bitwise | '~',
  given: readonly Value[],
  word: ScalarType = I32,
): Value {
  const name = operator === '~' ? 'not' : PRIMITIVES[operator];
  const type = operator === '>>>' ? U32 : given.some(isBigInt) ? BIGINT : word;
  const operands = given.map((each, index) =>
    type === BIGINT
      ? bigInt(step, each)
      : numberAs(step, each, index && name.startsWith('shift') ? U32 : type),
  );
  return step.machine.apply(name, type, operands, step.site);
}

export function negate(step: Step, value: Value): Value {
  const term = isBigInt(value) ? bigInt(step, value) : numberAs(step, value, DOUBLE);
  return step.machine.apply('negate', term.type, [term], step.site);
}

export function increment(step: Step, operator: '+' | '-', value: Value): Value {
  const one = step.machine.supplied(1n, isBigInt(value) ? BIGINT : DOUBLE, step.site);
  return arithmetic(step, operator, is(value, 'text') ? numeric(step, value) : value, one);
}

function typeName(value: Value): string | undefined {
  if (value.kind === 'unknown') return undefined;
  if (value.kind === 'term')
    return mayBeOther(value)
      ? undefined
      : value.type === BIGINT
        ? 'bigint'
        : value.type === BOOL
          ? 'boolean'
          : 'number';
  if (is(value, 'global')) return value.name === 'Math' ? 'object' : undefined;
  if (value.kind === 'closure' || is(value, 'class')) return 'function';
  return value === NOTHING ? 'undefined' : is(value, 'text') ? 'string' : 'object';
}

export function typeOf(step: Step, value: Value): Value {
  const name = typeName(value);
  return name ? textValue(name) : unknown(step, 'the type of this value is not known');
}

function compareNumbers(step: Step, name: Primitive, a: Value, b: Value): Term {
  const { machine, site } = step;
  const big = isBigInt(a) || isBigInt(b);
  const terms = [a, b].map((each) => numeric(step, each, big ? BIGINT : DOUBLE));
  const [x, y] = terms;
  // A BigInt and a number are compared exactly, with neither converted.
  const alike = big || (x.type === y.type && !x.type.abstract);
  return machine.apply(name, BOOL, alike ? terms : terms.map((each) => machine.convert(each, DOUBLE)), site);
}

/** Whether two values that are not both numbers are equal, if that is known. */
function sameThing(a: Value, b: Value, strict: boolean): boolean | undefined {
  const [first, second] = [typeName(a), typeName(b)];
  if (!first || !second) return undefined;
  if (isNullish(a) || isNullish(b)) return strict ? a === b : isNullish(a) && isNullish(b);
  if (first !== second) return strict ? false : undefined;
  if (is(a, 'text') && is(b, 'text')) return a.text === b.text;
  if (a.kind === 'pointer' || b.kind === 'pointer') return sameValue(a, b);
  // One buffer or closure may have several values that stand for it.
  return a === b
    ? true
    : is(a, 'view') && is(b, 'view') && a.cells[0] !== b.cells[0] && !a.cells[0].behind
      ? false
      : undefined;
}

export function compare(step: Step, operator: Comparison, a: Value, b: Value): Term {
  const name = PRIMITIVES[operator];
  if (name !== 'equal' && name !== 'notEqual') return compareNumbers(step, name, a, b);
  const strict = operator.length === 3;
  const [first, second] = [typeName(a), typeName(b)];
  const scalars = [a, b].every(({ kind }) => kind === 'term' || kind === 'unknown');
  const comparable = first && second ? first === second : first !== 'boolean' && second !== 'boolean';
  if (scalars && (comparable || !strict)) return compareNumbers(step, name, a, b);
  const guessed = [a, b].some((each) => each.kind === 'term' && each.value === undefined);
  const same = scalars && guessed ? undefined : sameThing(a, b, strict);
  if (same === undefined) return undecided(step, a.kind === 'unknown' ? a : b);
  return step.machine.supplied(BigInt(same === (name === 'equal')), BOOL, implicitAt(step.site));
}
