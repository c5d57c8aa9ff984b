import { lowBits } from '../codec/bits';
import { BF16, decodeFloat, encodeFloat, F16, floorLog2, roundToInteger } from '../codec/floats';
import type { Edge, Primitive, Scalar } from '../program/operations';
import { BFLOAT, BIGINT, type ScalarType } from '../syntax/scalarType';

/** A BigInt that grows past this is no packed value, and could exhaust memory. */
const LONGEST_BIGINT = 4096n;
const BIGINT_LIMIT = 1n << LONGEST_BIGINT;

export type Kernel<Operand extends Scalar = Scalar> = (...args: Operand[]) => Scalar | undefined;

export function roundFloat(value: number, type: ScalarType): number {
  if (type.width === 64) return value;
  if (type.width === 32) return Math.fround(value);
  const format = type === BFLOAT ? BF16 : F16;
  return decodeFloat(encodeFloat(value, format), format);
}

function wrapped(value: bigint, { width, signed }: ScalarType): bigint {
  // The engine does without a BigInt's digits only when the width is a literal.
  if (width === 32) return signed ? BigInt.asIntN(32, value) : BigInt.asUintN(32, value);
  return signed ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value);
}

/** The result of integer arithmetic. Only a signed type can overflow. */
function fitted(value: bigint, type: ScalarType, edge: Edge): bigint | undefined {
  if (type === BIGINT) return value < BIGINT_LIMIT && value > -BIGINT_LIMIT ? value : undefined;
  const result = wrapped(value, type);
  const wraps =
    !type.abstract && (edge === 'wrap' || edge === 'clamp' || edge === 'rejected' || !type.signed);
  return wraps || result === value ? result : undefined;
}

function bitLength(value: bigint): number {
  return value ? value.toString(2).length : 0;
}

function integerToFloat(value: bigint, type: ScalarType): number {
  const nearest = Number(value);
  if (type.width === 64 || Number.isSafeInteger(nearest)) return roundFloat(nearest, type);
  const magnitude = value < 0n ? -value : value;
  // A sticky bit stands for all that a double would drop, so that the value is rounded only once.
  const dropped = BigInt(bitLength(magnitude) - 50);
  const top = (magnitude >> dropped) | (BigInt.asUintN(Number(dropped), magnitude) ? 1n : 0n);
  return roundFloat(Number(top) * 2 ** Number(dropped) * (value < 0n ? -1 : 1), type);
}

function floatToInteger(value: number, from: ScalarType, type: ScalarType, edge: Edge): bigint | undefined {
  if (type === BIGINT) return Number.isInteger(value) ? BigInt(value) : undefined;
  if (edge === 'wrap') return Number.isFinite(value) ? wrapped(BigInt(Math.trunc(value)), type) : 0n;
  const max = lowBits(type.width - Number(type.signed));
  const min = type.signed ? ~max : 0n;
  const whole = Math.trunc(value);
  if (whole >= min && whole <= max) return BigInt(whole);
  if (edge === 'clampInFloat' && from.width === 32 && whole > max) return max & ~lowBits(bitLength(max) - 24);
  if (!edge.startsWith('clamp')) return undefined;
  // Languages disagree on the largest result when the float's type can't hold it.
  const exactTop = BigInt(Math.min(integerToFloat(max, from), Number.MAX_VALUE)) === max;
  return Number.isNaN(value) ? 0n : whole < min ? min : exactTop || from.width === 32 ? max : undefined;
}

function convert(value: Scalar, from: ScalarType, type: ScalarType, edge: Edge): Scalar | undefined {
  if (type.kind === 'bool') return value || (Number.isNaN(value) && edge !== 'wrap') ? 1n : 0n;
  if (type.kind === 'float') {
    const result = typeof value === 'bigint' ? integerToFloat(value, type) : roundFloat(value, type);
    return edge === 'rejected' && !Number.isFinite(result) ? undefined : result;
  }
  if (typeof value === 'number') return floatToInteger(value, from, type, edge);
  if (type === BIGINT || (type.abstract && edge !== 'rejected')) return value;
  const result = wrapped(value, type);
  return edge === 'rejected' && from.abstract && result !== value ? undefined : result;
}

function shift(
  left: boolean,
  value: bigint,
  count: bigint,
  type: ScalarType,
  edge: Edge,
): bigint | undefined {
  if (type === BIGINT) {
    const up = left ? count : -count;
    return up > LONGEST_BIGINT ? undefined : fitted(value << up, type, edge);
  }
  const places = Number(count);
  if (places < 0 || places >= type.width) {
    if (edge !== 'wrap' && edge !== 'clamp') return undefined;
    count &= BigInt(type.width - 1);
  }
  if (!left) return value >> count;
  const result = wrapped(value << count, type);
  return (edge === 'rejected' || type.abstract) && result !== value << count ? undefined : result;
}

function divide(quotient: boolean, a: bigint, b: bigint, type: ScalarType, edge: Edge): bigint | undefined {
  if (edge === 'nonNegative' && (a < 0n || b < 0n)) return undefined;
  if (b === 0n || (type !== BIGINT && wrapped(a / b, type) !== a / b))
    return edge === 'clamp' ? (quotient ? a : 0n) : undefined;
  return quotient ? a / b : a % b;
}

function bitField(args: readonly bigint[], type: ScalarType, edge: Edge): bigint | undefined {
  const width = BigInt(type.width);
  let [offset, count] = args.slice(-2);
  if (offset < 0n || count < 0n || offset + count > width) {
    if (edge !== 'clamp' || offset < 0n || count < 0n) return undefined;
    if (offset > width) offset = width;
    if (count > width - offset) count = width - offset;
  }
  if (args.length === 3) return wrapped(args[0] >> offset, { ...type, width: Number(count) });
  const mask = ((1n << count) - 1n) << offset;
  return wrapped((args[0] & ~mask) | ((args[1] << offset) & mask), type);
}

function countBits(name: Primitive, value: bigint, { width }: ScalarType): number {
  const bits = BigInt.asUintN(width, value);
  if (name === 'countOnes') return bits.toString(2).replaceAll('0', '').length;
  if (name === 'highestBit') return bitLength(value < 0n ? ~value : value) - 1;
  if (name === 'leadingZeros') return width - bitLength(bits);
  return bits || name === 'lowestBit' ? bitLength(bits & -bits) - 1 : width;
}

function integerKernel(name: Primitive, type: ScalarType, edge: Edge): Kernel<bigint> {
  switch (name) {
    case 'add':
      return (a, b) => fitted(a + b, type, edge);
    case 'subtract':
      return (a, b) => fitted(a - b, type, edge);
    case 'multiply':
      return (a, b) => fitted(a * b, type, edge);
    case 'fma':
      return (a, b, c) => fitted(a * b + c, type, edge);
    case 'divide':
    case 'remainder':
      return (a, b) => divide(name === 'divide', a, b, type, edge);
    case 'pow':
      return (a, b) =>
        b < 0n || BigInt(bitLength(a)) * b > LONGEST_BIGINT ? undefined : fitted(a ** b, type, edge);
    case 'negate':
      return (a) => fitted(-a, type, edge);
    case 'abs':
      return (a) => fitted(a < 0n ? -a : a, type, edge);
    case 'sign':
      return (a) => (a < 0n ? -1n : a ? 1n : 0n);
    case 'min':
      return (a, b) => (a < b ? a : b);
    case 'max':
      return (a, b) => (a > b ? a : b);
    case 'and':
      return (a, b) => a & b;
    case 'or':
      return (a, b) => a | b;
    case 'xor':
      return (a, b) => a ^ b;
    case 'not':
      return (a) => (type.kind === 'bool' ? a ^ 1n : fitted(~a, type, 'wrap'));
    case 'shiftLeft':
    case 'shiftRight':
      return (a, b) => shift(name === 'shiftLeft', a, b, type, edge);
    case 'extract':
    case 'insert':
      return (...args) => bitField(args, type, edge);
    case 'reverseBits':
      return (a) => {
        const digits = BigInt.asUintN(type.width, a).toString(2).padStart(type.width, '0');
        return wrapped(BigInt(`0b${digits.split('').reverse().join('')}`), type);
      };
    default:
      return () => undefined;
  }
}

function withSignOf(magnitude: number, sign: number): number {
  return sign < 0 || Object.is(sign, -0) ? -Math.abs(magnitude) : Math.abs(magnitude);
}

const FUNCTIONS: Partial<Record<Primitive, (a: number, b: number, c: number) => number>> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  remainder: (a, b) => a % b,
  negate: (a) => -a,
  abs: Math.abs,
  sign: Math.sign,
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  floor: Math.floor,
  ceil: Math.ceil,
  truncate: Math.trunc,
  roundEven: (a) => withSignOf(roundToInteger(a, 'even'), a),
  roundAway: (a) => roundToInteger(a, 'away'),
  roundUp: Math.round,
  sqrt: Math.sqrt,
  inverseSqrt: (a) => 1 / Math.sqrt(a),
  cbrt: Math.cbrt,
  pow: Math.pow,
  exp: Math.exp,
  exp2: (a) => 2 ** a,
  log: Math.log,
  log2: Math.log2,
  log10: Math.log10,
  fma: (a, b, c) => a * b + c,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  asin: Math.asin,
  acos: Math.acos,
  atan: Math.atan,
  atan2: Math.atan2,
  sinh: Math.sinh,
  cosh: Math.cosh,
  tanh: Math.tanh,
  asinh: Math.asinh,
  acosh: Math.acosh,
  atanh: Math.atanh,
  copySign: withSignOf,
};

/** Most steps are one of these. Each has a closure of its own, which the engine can compile to one instruction. */
function floatKernel(name: Primitive, type: ScalarType, edge: Edge): Kernel<number> {
  const general = anyFloatKernel(name, type, edge);
  if (type.width !== 32 || edge === 'nonNegative') return general;
  const finite = (result: number, a: number, b: number): Scalar | undefined =>
    Number.isFinite(result) ? result : general(a, b);
  if (name === 'add') return (a, b) => finite(Math.fround(a + b), a, b);
  if (name === 'subtract') return (a, b) => finite(Math.fround(a - b), a, b);
  return name === 'multiply' ? (a, b) => finite(Math.fround(a * b), a, b) : general;
}

function anyFloatKernel(name: Primitive, type: ScalarType, edge: Edge): Kernel<number> {
  const exact = FUNCTIONS[name];
  if (!exact) return () => undefined;
  // Only scripts say what the smaller of a number and a NaN is.
  const keepsNan = edge === 'wrap' && (type.width === 64 || (name !== 'min' && name !== 'max'));
  const open = edge === 'undefined' && name.startsWith('round');
  return (a, b, c) => {
    const result = roundFloat(exact(a, b, c), type);
    if (Number.isNaN(result)) return keepsNan ? result : undefined;
    if (edge === 'rejected' && !Number.isFinite(result)) return undefined;
    if (edge === 'nonNegative' && (a < 0 || (name === 'pow' && a === 0 && b <= 0))) return undefined;
    // A tie that goes the same way under each rule in use has a result after all.
    return open && roundToInteger(a, 'even') !== roundToInteger(a, 'away') ? undefined : result;
  };
}

/** One may be an integer and the other a float, as when a script compares a BigInt with a number. */
export function sameNumber(a: Scalar, b: Scalar): boolean {
  return typeof a === typeof b ? a === b : Number(a) === Number(b) && !(a < b) && !(a > b);
}

function truth(holds: boolean): bigint {
  return holds ? 1n : 0n;
}

/** The primitives whose operands need not be of their result's kind. */
function mixedKernel(name: Primitive, from: ScalarType, type: ScalarType, edge: Edge): Kernel | undefined {
  switch (name) {
    case 'convert':
      return (a) => convert(a, from, type, edge);
    case 'select':
      return (a, b, c) => (a ? b : c);
    case 'equal':
      return (a, b) => truth(sameNumber(a, b));
    case 'notEqual':
      return (a, b) => truth(!sameNumber(a, b));
    case 'less':
      return (a, b) => truth(a < b);
    case 'lessOrEqual':
      return (a, b) => truth(a <= b);
    case 'greater':
      return (a, b) => truth(a > b);
    case 'greaterOrEqual':
      return (a, b) => truth(a >= b);
    case 'isNan':
      return (a) => truth(Number.isNaN(a));
    case 'isInfinite':
      return (a) => truth(Math.abs(Number(a)) === Infinity);
    case 'exponent':
      return (a) => {
        const magnitude = Math.abs(Number(a));
        const exponent = magnitude === 0 ? 0 : floorLog2(magnitude) + 1;
        return Number.isFinite(exponent) ? convert(BigInt(exponent), from, type, 'wrap') : undefined;
      };
    case 'countOnes':
    case 'lowestBit':
    case 'highestBit':
    case 'leadingZeros':
    case 'trailingZeros':
      return (a) =>
        typeof a === 'bigint' ? convert(BigInt(countBits(name, a, from)), from, type, 'wrap') : undefined;
    default:
      return undefined;
  }
}

/** A primitive for operands of the same kinds as `like`, to be applied many times. `from` is the first one's type. */
export function kernelOf(
  name: Primitive,
  like: readonly Scalar[],
  from: ScalarType,
  type: ScalarType,
  edge: Edge,
): Kernel {
  const mixed = mixedKernel(name, from, type, edge);
  if (mixed) return mixed;
  // Code that would not compile may mix integers and floats.
  if (like.some((arg) => (typeof arg === 'number') !== (type.kind === 'float'))) return () => undefined;
  return (type.kind === 'float' ? floatKernel(name, type, edge) : integerKernel(name, type, edge)) as Kernel;
}

/** The exact result of a primitive, or undefined where the language gives none. */
export function primitiveResult(
  name: Primitive,
  args: readonly Scalar[],
  from: ScalarType,
  type: ScalarType,
  edge: Edge,
): Scalar | undefined {
  return kernelOf(name, args, from, type, edge)(...args);
}
