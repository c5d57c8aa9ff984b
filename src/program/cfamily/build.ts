import { BOOL, type ScalarType } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type {
  Edge,
  Expression,
  OpaqueOperation,
  Place,
  Primitive,
  Scalar,
  Statement,
  Variable,
} from '../operations';
import { partType, UNKNOWN, type Type } from '../types';
import { pointerTo } from './shapes';

// Makers of single operations. None of them converts its operands.

/** A constant that the source does not spell. A float must be exact in its type. */
export function supplied(value: Scalar, type: ScalarType, site: Site): Expression {
  const typed = type.kind === 'float' ? Number(value) : BigInt(value);
  return { op: 'constant', value: typed, type, site: implicitAt(site) };
}

export function zero(type: Type, site: Site): Expression {
  return { op: 'zero', type, site: implicitAt(site) };
}

export function primitive(
  name: Primitive,
  edge: Edge,
  operands: readonly Expression[],
  type: Type,
  site: Site,
): Expression {
  return { op: 'primitive', name, edge, operands, type, site };
}

export function construct(operands: readonly Expression[], type: Type, site: Site): Expression {
  return { op: 'construct', operands, type, site };
}

export function choose(
  test: Expression,
  whenTrue: Expression,
  whenFalse: Expression,
  site: Site,
): Expression {
  return { op: 'choose', test, whenTrue, whenFalse, type: whenTrue.type, site };
}

export function assume(operand: Expression, type: Type, guessed: boolean): Expression {
  return { op: 'assume', operand, guessed, type, site: implicitAt(operand.site) };
}

export function configuration(key: string, site: Site): Expression {
  return { op: 'configuration', key, type: BOOL, site: implicitAt(site) };
}

export function opaque(
  reason: string,
  effects: OpaqueOperation['effects'],
  operands: readonly Expression[],
  type: Type,
  site: Site,
  name?: string,
): Expression {
  return { op: 'opaque', reason, name, effects, operands, type, site };
}

/** A value that can't be worked out, and that changes nothing. */
export function unknownValue(
  reason: string,
  operands: readonly Expression[],
  type: Type,
  site: Site,
): Expression {
  return opaque(reason, 'operands', operands, type, site);
}

export function load(place: Place): Expression {
  return { op: 'load', place, type: place.type, site: place.site };
}

export function store(place: Place, value: Expression, site: Site): Expression {
  return { op: 'store', place, value, type: place.type, site };
}

export function variableAt(variable: Variable, site: Site): Place {
  return { at: 'variable', variable, type: variable.type, site };
}

/** Where a value is loaded from, so that a part of it can be named. */
export function placeOf(value: Expression): Place {
  return value.op === 'load' ? value.place : { at: 'value', value, type: value.type, site: value.site };
}

export function memberAt(of: Place, key: number | string, site: Site): Place {
  return { at: 'member', of, key, type: typeof key === 'string' ? UNKNOWN : partType(of.type, key), site };
}

export function elementAt(of: Place, index: Expression, site: Site): Place {
  return { at: 'element', of, index, type: 'element' in of.type ? of.type.element : UNKNOWN, site };
}

export function pointeeAt(pointer: Expression, site: Site, index?: Expression): Place {
  const type = pointer.type.kind === 'pointer' ? pointer.type.target : UNKNOWN;
  return { at: 'pointee', pointer, index, type, site };
}

export function address(place: Place, site: Site = implicitAt(place.site)): Expression {
  return { op: 'address', place, type: pointerTo(place.type), site };
}

export function temporary(type: Type, site: Site): Variable {
  return { name: '', type, site: implicitAt(site), storage: 'local', fixed: false };
}

/** Adds a step that keeps a value in a temporary, and gives that place. */
export function keep(value: Expression, steps: Statement[]): Place {
  const variable = temporary(value.type, value.site);
  steps.push({ op: 'declare', variable, value });
  return variableAt(variable, variable.site);
}

export function sequence(
  steps: readonly Statement[],
  result: Expression,
  site: Site = result.site,
): Expression {
  return steps.length ? { op: 'sequence', steps, result, type: result.type, site: implicitAt(site) } : result;
}

export function macroValue(
  { name, takesArguments, site }: { name: string; takesArguments: boolean; site: Site },
  operand: Expression,
): Expression {
  return { op: 'named', name, takesArguments, operand, type: operand.type, site };
}
