import type { Primitive } from '../program/operations';
import { BOOL, I32, U32, type ScalarType } from '../syntax/scalarType';
import { called, infix, prefixed, Untranslatable, type Code } from './code';
import { as32, bySign, convertScalar } from './conversions';
import type { Writer } from './writer';

const BITWISE: Partial<Record<Primitive, string>> = { and: '&', or: '|', xor: '^' };

/** An operation whose first operand is a 64-bit integer. */
export function widePrimitive(
  writer: Writer,
  name: Primitive,
  operands: readonly Code[],
  type: ScalarType,
): Code {
  const [a, b] = operands;
  const from = a.type as ScalarType;
  const less = (left: Code, right: Code): Code => writer.helped(bySign('less', from), [left, right], BOOL);
  const of = (other: Primitive, ...given: Code[]): Code => widePrimitive(writer, other, given, from);
  const positions = (start: number): Code[] =>
    operands.map((operand, at) => (at < start ? operand : as32(writer, operand, false)));
  const counted = (helper: string, result: ScalarType): Code =>
    convertScalar(writer, writer.helped(helper, [a], result), type);
  switch (name) {
    case 'and':
    case 'or':
    case 'xor':
      return infix(BITWISE[name]!, operands, type);
    case 'not':
      return prefixed('~', a);
    case 'add':
    case 'subtract':
    case 'multiply':
    case 'negate':
    case 'equal':
    case 'reverseBits':
      return writer.helped(`${name}64`, operands, type);
    case 'fma':
      return of('add', of('multiply', a, b), operands[2]);
    case 'divide':
      return writer.helped(bySign(name, from), operands, type);
    case 'remainder': {
      const [dividend, divisor] = operands.map((operand) => writer.settled(operand));
      return of('subtract', dividend, of('multiply', of('divide', dividend, divisor), divisor));
    }
    case 'shiftLeft':
      return writer.helped('shiftLeft64', positions(1), type);
    case 'shiftRight':
    case 'extract':
      return writer.helped(bySign(name, from), positions(1), type);
    case 'insert':
      return writer.helped('insert64', positions(2), type);
    case 'notEqual':
      return prefixed('!', writer.helped('equal64', operands, BOOL));
    case 'less':
      return less(a, b);
    case 'greater':
      return less(b, a);
    case 'lessOrEqual':
      return prefixed('!', less(b, a));
    case 'greaterOrEqual':
      return prefixed('!', less(a, b));
    case 'min':
    case 'max': {
      const both = operands.map((operand) => writer.settled(operand));
      return called('select', [...(name === 'min' ? both.toReversed() : both), less(both[0], both[1])], type);
    }
    case 'abs':
      return from.signed ? writer.helped('absI64', operands, type) : a;
    case 'sign':
      return of('max', of('min', a, writer.literal(1n, from)), writer.literal(from.signed ? -1n : 0n, from));
    case 'countOnes':
    case 'leadingZeros':
    case 'trailingZeros':
      return counted(`${name}64`, U32);
    case 'lowestBit':
      return counted('lowestBit64', I32);
    case 'highestBit':
      return counted(bySign(name, from), I32);
    default:
      throw new Untranslatable(`WGSL has no ${name} of 64-bit integers`);
  }
}
