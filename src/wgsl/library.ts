import type { Expression } from '../program/operations';
import { isScalar, sameType, scalarOf, type Type } from '../program/types';
import { runLibrary } from '../run/library';
import { FLOAT } from '../syntax/scalarType';
import { called, infix, type Code } from './code';
import { expanded } from './expansion';
import { atRunTime, isPlain } from './primitives';
import { isBuiltIn } from './shader';
import type { Writer } from './writer';

type Call = Expression & { op: 'library' };

/** WGSL rejects constant bounds that are out of order, and may take the median if others are. */
function inOrder(low: Code, high: Code): boolean {
  const [lows, highs] = [low.scalars, high.scalars];
  return Boolean(lows && highs && Math.max(...lows.map(Number)) < Math.min(...highs.map(Number)));
}

function fitsProduct(left: Type, right: Type): boolean {
  if (!('element' in left) || !('element' in right)) return false;
  if (right.kind === 'matrix') return left.length === right.element.length;
  return left.kind === 'matrix' && left.length === right.length;
}

function builtIn(writer: Writer, { name, type }: Call, given: readonly Code[]): Code | undefined {
  const types = given.map((operand) => operand.type);
  const floats = types.every((each) => scalarOf(each) === FLOAT);
  if (name === 'product' || name === 'transpose') {
    if (!floats || !types.every(isBuiltIn) || !isBuiltIn(type)) return undefined;
    if (name === 'transpose') return called(name, given, type);
    return fitsProduct(types[0], types[1]) ? infix('*', atRunTime(writer, given), type) : undefined;
  }
  if (!types.every(isPlain) || !isPlain(type)) return undefined;
  const operands = atRunTime(writer, given);
  const lanes = operands.map((operand) => writer.spread(operand, type));
  const [a, b, c] = lanes;
  const vectors = types
    .slice(0, name === 'refract' ? 2 : 3)
    .every((each) => !isScalar(each) && sameType(each, types[0]));
  switch (name) {
    case 'all':
    case 'any':
      return called(name, operands, type);
    case 'clamp':
      if (!inOrder(b, c)) return called('min', [called('max', [a, b], type), c], type);
      return called(name, lanes, type);
    case 'smoothstep':
      return floats && inOrder(a, b) ? called(name, lanes, type) : undefined;
    case 'mix':
    case 'step':
    case 'fract':
      return floats ? called(name, lanes, type) : undefined;
    case 'floorModulo': {
      const [value, by] = [a, b].map((operand) => writer.settled(operand));
      const times = called('floor', [infix('/', [value, by], type)], type);
      return floats ? infix('-', [value, infix('*', [by, times], type)], type) : undefined;
    }
    // WGSL's has no bound on its error.
    case 'determinant':
      return undefined;
    default:
      return vectors && (floats || name === 'dot') ? called(name, operands, type) : undefined;
  }
}

export function printLibrary(writer: Writer, call: Call, operands: readonly Code[]): Code {
  return (
    builtIn(writer, call, operands) ??
    expanded(writer, call, operands, (builder, values) =>
      runLibrary(builder, call.name, values, call.type, call.site),
    )
  );
}
