import { withScalar } from '../program/cfamily/shapes';
import type { Edge, Primitive } from '../program/operations';
import { isScalar, scalarOf, type Type } from '../program/types';
import { FLOAT, I32, intType, U32, type ScalarType } from '../syntax/scalarType';
import type { Site } from '../syntax/source';
import { called, infix, prefixed, suffixed, Untranslatable, type Code } from './code';
import { as32, cast, convertScalar, mustSaturate, narrowed } from './conversions';
import { isBuiltIn, isWide } from './shader';
import { widePrimitive } from './wideIntegers';
import type { Writer } from './writer';

export interface Operation {
  readonly name: Primitive;
  readonly edge: Edge;
  readonly type: Type;
  readonly site: Site;
}

type ByPrimitive = Partial<Record<Primitive, string>>;

const ARITHMETIC: ByPrimitive = { add: '+', subtract: '-', multiply: '*', divide: '/', remainder: '%' };

const OPERATORS: ByPrimitive = {
  and: '&',
  or: '|',
  xor: '^',
  equal: '==',
  notEqual: '!=',
  less: '<',
  lessOrEqual: '<=',
  greater: '>',
  greaterOrEqual: '>=',
};

const SAME_NAME =
  /^(?:abs|sign|min|max|floor|ceil|sqrt|inverseSqrt|pow|exp2?|log2?|fma|a?(?:sin|cos|tan)h?|atan2|reverseBits)$/;
const RENAMED: ByPrimitive = { truncate: 'trunc', roundEven: 'round' };

const COUNTS: ByPrimitive = {
  countOnes: 'countOneBits',
  lowestBit: 'firstTrailingBit',
  highestBit: 'firstLeadingBit',
  leadingZeros: 'countLeadingZeros',
  trailingZeros: 'countTrailingZeros',
};

const HELPED: ByPrimitive = {
  isNan: 'isNan',
  isInfinite: 'isInfinite',
  copySign: 'copySign',
  roundAway: 'roundAway',
  roundUp: 'roundUp',
  cbrt: 'cubeRoot',
  pow: 'signedPow',
};

/** The operations whose result fits the type of their operands, however narrow that is. */
const CLOSED =
  /^(?:and|or|xor|min|max|sign|remainder|shiftRight|extract|floor|ceil|truncate|round\w+|copySign)$/;

/** An operation on bits at a position. WGSL rejects a constant position that is out of range. */
function positional(writer: Writer, name: Primitive, operands: readonly Code[], type: Type): Code {
  if (name === 'shiftLeft' || name === 'shiftRight') {
    const count = writer.unchecked(as32(writer, operands[1], false), (each) => each >= 0 && each < 32);
    const both = [operands[0], count].map((operand) => writer.spread(operand, type));
    return infix(name === 'shiftLeft' ? '<<' : '>>', both, type);
  }
  const [offset, count] = operands.slice(-2).map((operand) => as32(writer, operand, false));
  const room = count.constant ? 32 - Number(count.scalars?.[0]) : Infinity;
  const words = operands.slice(0, -2).map((operand) => writer.spread(operand, type));
  return called(`${name}Bits`, [...words, writer.unchecked(offset, (each) => each <= room), count], type);
}

/** As one of WGSL's own operations, on scalars or vectors of 32-bit types. */
function builtIn(writer: Writer, operation: Operation, operands: readonly Code[]): Code | undefined {
  const { name, edge, type } = operation;
  const [a, b, c] = operands;
  const { kind, signed } = scalarOf(a.type)!;
  const lanes = (): Code[] => operands.map((operand) => writer.spread(operand, type));
  const like = (value: bigint): Code => writer.spread(writer.literal(value, scalarOf(a.type)!), type);
  switch (name) {
    case 'convert':
      return mustSaturate(a.type, type, edge)
        ? undefined
        : cast(writer, writer.spread(a, type), scalarOf(type)!);
    case 'select':
      return called('select', [writer.spread(c, type), writer.spread(b, type), a], type);
    case 'not':
      return prefixed(kind === 'bool' ? '!' : '~', a);
    case 'negate':
      return signed ? prefixed('-', a) : infix('-', [like(0n), a], type);
    case 'shiftLeft':
    case 'shiftRight':
      return positional(writer, name, operands, type);
    case 'extract':
    case 'insert':
      return operands.slice(-2).every((each) => isScalar(each.type))
        ? positional(writer, name, operands, type)
        : undefined;
    case 'exponent':
      return cast(
        writer,
        suffixed(called('frexp', [a], type), '.exp', withScalar(type, I32)),
        scalarOf(type)!,
      );
    case 'log10':
      return infix('*', [called('log2', [a], type), writer.literal(Math.log10(2), FLOAT)], type);
  }
  if (kind === 'bool') {
    const operator = name === 'xor' ? '!=' : /^(?:and|or|equal|notEqual)$/.test(name) && OPERATORS[name];
    return operator ? infix(operator, lanes(), type) : undefined;
  }
  if (name in ARITHMETIC) {
    const divides = kind === 'int' && (name === 'divide' || name === 'remainder');
    return infix(ARITHMETIC[name]!, [a, divides ? writer.unchecked(b, (each) => each !== 0) : b], type);
  }
  if (name in OPERATORS) return infix(OPERATORS[name]!, lanes(), type);
  if (name in COUNTS) {
    const count = called(COUNTS[name]!, [a], a.type);
    return cast(writer, count, scalarOf(type)!);
  }
  if (kind === 'int' && name === 'fma') return infix('+', [infix('*', [a, b], type), c], type);
  if (!signed && name === 'sign') return called('min', [a, like(1n)], type);
  if (name === 'pow' && (kind === 'int' || edge === 'wrap')) return undefined;
  const own = RENAMED[name] ?? (SAME_NAME.test(name) ? name : undefined);
  return own ? called(own, lanes(), type) : undefined;
}

/** Counts and reverses the bits of an integer that has fewer than 32. */
function onNarrowBits(writer: Writer, operation: Operation, a: Code): Code | undefined {
  const { name } = operation;
  const type = operation.type as ScalarType;
  const { width } = a.type as ScalarType;
  const bits = (): Code => ({ ...convertScalar(writer, a, intType(width, false)), type: U32 });
  const spare = writer.unsigned(32 - width);
  if (name === 'reverseBits')
    return convertScalar(writer, infix('>>', [called(name, [bits()], U32), spare], U32), type);
  if (name !== 'countOnes' && name !== 'leadingZeros' && name !== 'trailingZeros') return undefined;
  let count = called(COUNTS[name]!, [bits()], U32);
  if (name === 'leadingZeros') count = infix('-', [count, spare], U32);
  if (name === 'trailingZeros') count = called('min', [count, writer.unsigned(width)], U32);
  return convertScalar(writer, count, type);
}

function onScalars(writer: Writer, operation: Operation, operands: readonly Code[]): Code {
  const { name, edge } = operation;
  const type = operation.type as ScalarType;
  const [a, b] = operands;
  const from = a.type as ScalarType;
  if (name === 'convert') return convertScalar(writer, a, type, mustSaturate(from, type, edge));
  if (name === 'select') return builtIn(writer, operation, operands)!;
  if (isWide(from)) return widePrimitive(writer, name, operands, type);
  const special = from.kind === 'int' && from.width < 32 && onNarrowBits(writer, operation, a);
  if (special) return special;
  if (name in COUNTS || name === 'exponent')
    return convertScalar(writer, builtIn(writer, { ...operation, type: I32 }, operands)!, type);
  let given = operands;
  if (name.startsWith('shift') && from.width < 32)
    given = [a, infix('&', [as32(writer, b, false), writer.unsigned(from.width - 1)], U32)];
  // Booleans are ordered and added as the numbers 0 and 1.
  const code =
    builtIn(writer, operation, given) ??
    (from.kind === 'float' && name in HELPED ? writer.helped(HELPED[name]!, given, type) : undefined);
  if (code) return CLOSED.test(name) ? code : narrowed(writer, code, type);
  if (from.kind !== 'bool') throw new Untranslatable(`WGSL has no ${name} of this type`);
  const numbers = operands.map((operand) => cast(writer, operand, U32));
  return name in OPERATORS
    ? onScalars(writer, operation, numbers)
    : cast(writer, onScalars(writer, { ...operation, type: U32 }, numbers), type);
}

/** Whether WGSL's own operations serve for a scalar or a vector of this type. */
export function isPlain(type: Type): boolean {
  return (isScalar(type) || (type.kind === 'vector' && isBuiltIn(type))) && scalarOf(type)!.width === 32;
}

/** WGSL rejects some operations on constants that it would carry out at run time. */
export function atRunTime(writer: Writer, operands: readonly Code[]): readonly Code[] {
  return operands.every(({ constant }) => constant) ? operands.with(0, writer.named(operands[0])) : operands;
}

/** Undefined for a vector or a matrix that must be taken lane by lane. */
export function printPrimitive(
  writer: Writer,
  operation: Operation,
  given: readonly Code[],
): Code | undefined {
  const { type } = operation;
  const onLanes = !isScalar(type);
  if (onLanes && !(isPlain(type) && given.every((operand) => isPlain(operand.type)))) return undefined;
  const operands = atRunTime(writer, given);
  return onLanes ? builtIn(writer, operation, operands) : onScalars(writer, operation, operands);
}
