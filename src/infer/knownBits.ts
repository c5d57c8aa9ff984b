import { bitLength, lowBits } from '../codec/bits';
import type { Primitive } from '../program/operations';
import { BIGINT, type ScalarType } from '../syntax/scalarType';

/** The bits of an integer that are surely 0 and surely 1. Both go on upward for ever, as a sign does. */
export interface KnownBits {
  readonly zeros: bigint;
  readonly ones: bigint;
}

const NOTHING_KNOWN: KnownBits = { zeros: 0n, ones: 0n };

export function exactly(value: bigint): KnownBits {
  return { zeros: ~value, ones: value };
}

function valueOf({ zeros, ones }: KnownBits): bigint | undefined {
  return (zeros | ones) === -1n ? ones : undefined;
}

/** What is known after a value is wrapped to a type. */
export function wrapped(
  { zeros, ones }: KnownBits,
  type: Pick<ScalarType, 'kind' | 'width' | 'signed'>,
): KnownBits {
  if (type === BIGINT) return { zeros, ones };
  const width = type.kind === 'bool' ? 1 : type.width;
  if (type.signed) return { zeros: BigInt.asIntN(width, zeros), ones: BigInt.asIntN(width, ones) };
  return { zeros: zeros | ~lowBits(width), ones: ones & lowBits(width) };
}

export function anyOfType(type: ScalarType): KnownBits {
  return wrapped(NOTHING_KNOWN, type);
}

/** For a value that is not negative and is at most `max`. */
export function atMost(bits: KnownBits, max: bigint): KnownBits {
  return { zeros: bits.zeros | ~lowBits(bitLength(max)), ones: bits.ones };
}

function either(a: KnownBits, b: KnownBits): KnownBits {
  return { zeros: a.zeros & b.zeros, ones: a.ones & b.ones };
}

function inverted({ zeros, ones }: KnownBits): KnownBits {
  return { zeros: ones, ones: zeros };
}

/** A bit of a sum is known where those of both operands are, and the least and greatest sums carry alike. */
function sum(a: KnownBits, b: KnownBits, carry: bigint): KnownBits {
  const least = a.ones + b.ones + carry;
  const greatest = ~a.zeros + ~b.zeros + carry;
  const known = (a.zeros | a.ones) & (b.zeros | b.ones) & ~(least ^ greatest);
  return { zeros: ~least & known, ones: least & known };
}

function shiftedLeft({ zeros, ones }: KnownBits, count: bigint): KnownBits {
  return { zeros: ~(~zeros << count), ones: ones << count };
}

function shiftedRight({ zeros, ones }: KnownBits, count: bigint): KnownBits {
  return { zeros: zeros >> count, ones: ones >> count };
}

/** The lowest bit that may be set, or 0 if none may. */
function lowestPossible({ zeros }: KnownBits): bigint {
  return ~zeros & -~zeros;
}

/** A shift count or bit position, if it is known and lies within the type. */
function position(bits: KnownBits, type: ScalarType, beyond: number = 0): bigint | undefined {
  const value = valueOf(bits);
  return value !== undefined && value >= 0n && value < type.width + beyond ? value : undefined;
}

function unwrapped(name: Primitive, [a, b, c, d]: readonly KnownBits[], type: ScalarType): KnownBits {
  switch (name) {
    case 'and':
      return { zeros: a.zeros | b.zeros, ones: a.ones & b.ones };
    case 'or':
      return { zeros: a.zeros & b.zeros, ones: a.ones | b.ones };
    case 'xor':
      return {
        zeros: (a.zeros & b.zeros) | (a.ones & b.ones),
        ones: (a.zeros & b.ones) | (a.ones & b.zeros),
      };
    case 'not':
      return inverted(a);
    case 'add':
      return sum(a, b, 0n);
    case 'subtract':
      return sum(a, inverted(b), 1n);
    case 'negate':
      return sum(exactly(0n), inverted(a), 1n);
    case 'multiply':
      return { zeros: lowestPossible(a) * lowestPossible(b) - 1n, ones: 0n };
    case 'shiftLeft':
    case 'shiftRight': {
      const count = position(b, type);
      return count === undefined
        ? NOTHING_KNOWN
        : (name === 'shiftLeft' ? shiftedLeft : shiftedRight)(a, count);
    }
    case 'extract':
    case 'insert': {
      const [offset, count] = (name === 'extract' ? [b, c] : [c, d]).map((each) => position(each, type, 1));
      if (offset === undefined || !count || offset + count > type.width) return NOTHING_KNOWN;
      if (name === 'extract') return wrapped(shiftedRight(a, offset), { ...type, width: Number(count) });
      const mask = lowBits(Number(count)) << offset;
      const { zeros, ones } = shiftedLeft(b, offset);
      return { zeros: (a.zeros & ~mask) | (zeros & mask), ones: (a.ones & ~mask) | (ones & mask) };
    }
    case 'select':
      return valueOf(a) === undefined ? either(b, c) : a.ones ? b : c;
    case 'min':
    case 'max':
      return either(a, b);
    case 'convert':
      return type.kind === 'bool' ? NOTHING_KNOWN : a;
    default:
      return NOTHING_KNOWN;
  }
}

/** What is known of a primitive's result. An operand that is no integer has nothing known. */
export function knownBitsOf(
  name: Primitive,
  operands: readonly (KnownBits | undefined)[],
  type: ScalarType,
): KnownBits {
  return wrapped(
    unwrapped(
      name,
      operands.map((operand) => operand ?? NOTHING_KNOWN),
      type,
    ),
    type,
  );
}
