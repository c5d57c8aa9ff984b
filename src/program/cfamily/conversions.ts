import { BOOL, I32, type ScalarType } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Place, Statement } from '../operations';
import {
  isScalar,
  sameType,
  scalarOf,
  UNKNOWN,
  type Member,
  type StructType,
  type Type,
  type VectorType,
} from '../types';
import {
  address,
  assume,
  construct,
  elementAt,
  keep,
  load,
  memberAt,
  opaque,
  placeOf,
  pointeeAt,
  primitive,
  sequence,
  supplied,
  unknownValue,
  zero,
} from './build';
import { conversionEdge } from './edges';
import { earlierGuess, widened } from './guesses';
import { mayHaveEffects, withoutMacros } from './inspect';
import { addressOf } from './places';
import type { Scope } from './scope';
import {
  concreteType,
  isAbstract,
  isContainer,
  isNumeric,
  isTuple,
  laneCount,
  lanesOf,
  pointerTo,
  sameShape,
  withScalar,
  type NumericType,
} from './shapes';

/** The longest array that is converted or filled one element at a time. */
export const LONGEST_UNROLLED = 256;

export function partAt(of: Place, index: number): Place {
  const site = implicitAt(of.site);
  return of.type.kind === 'struct'
    ? memberAt(of, index, site)
    : elementAt(of, supplied(index, I32, site), site);
}

/** A place from which a value can be loaded several times. */
export function reusable(value: Expression, steps: Statement[]): Place {
  const simple = (value.op === 'load' || value.op === 'constant') && !mayHaveEffects(value);
  return simple ? placeOf(value) : keep(value, steps);
}

export function swizzleAt(of: Place, lanes: readonly number[], site: Site): Place {
  return { at: 'swizzle', of, lanes, type: lanesOf(scalarOf(of.type)!, lanes.length), site };
}

const memberIndexes = new WeakMap<readonly Member[], Map<string, number>>();

function memberIndex({ members }: StructType, name: string): number {
  if (!memberIndexes.has(members))
    memberIndexes.set(members, new Map(members.map((each, at) => [each.name, at])));
  return memberIndexes.get(members)!.get(name) ?? -1;
}

/** The path to a member of a struct, of one of its bases or of an anonymous struct in it. */
function pathTo(
  type: Type,
  indexIn: (struct: StructType) => number,
  seen = new Set<Type>(),
): number[] | undefined {
  if (type.kind !== 'struct' || seen.has(type)) return undefined;
  seen.add(type);
  const own = indexIn(type);
  if (own >= 0) return [own];
  for (const [index, member] of type.members.entries()) {
    const rest = member.name ? undefined : pathTo(member.type, indexIn, seen);
    if (rest) return [index, ...rest];
  }
  return undefined;
}

export function pathToBase(type: Type, base: Type): number[] | undefined {
  return type === base
    ? []
    : pathTo(type, ({ members }) =>
        base === UNKNOWN ? -1 : members.findIndex((member) => !member.name && member.type === base),
      );
}

export function memberPath(type: Type, name: string): number[] | undefined {
  return pathTo(type, (struct) => memberIndex(struct, name));
}

export function follow(place: Place, path: readonly number[]): Place {
  return path.reduce(partAt, place);
}

/** Converts each number, and keeps the shape. */
export function convertLanes(scope: Scope, value: Expression, to: ScalarType, site?: Site): Expression {
  const from = scalarOf(value.type)!;
  if (from === to && !site) return value;
  const type = withScalar(value.type, to);
  // A literal that does not fit is at fault, and not the vector round it.
  if (from.abstract && value.op === 'construct' && !site) {
    return { ...value, type, operands: value.operands.map((operand) => convertLanes(scope, operand, to)) };
  }
  if (from.abstract && from !== to && site)
    return convertLanes(scope, convertLanes(scope, value, to), to, site);
  return primitive(
    'convert',
    conversionEdge(scope, value, from, to),
    [value],
    type,
    site ?? implicitAt(value.site),
  );
}

function unconvertible(value: Expression, type: Type, site: Site): Expression {
  return unknownValue('the value does not convert to the type that is needed', [value], type, site);
}

function mapParts(
  value: Expression,
  type: Type,
  count: number,
  site: Site,
  map: (part: Expression, index: number) => Expression,
): Expression {
  if (value.op === 'construct') return { ...value, type, operands: value.operands.slice(0, count).map(map) };
  if (count > LONGEST_UNROLLED) return unconvertible(value, type, site);
  const steps: Statement[] = [];
  const whole = reusable(value, steps);
  const parts = Array.from({ length: count }, (_, index) => map(load(partAt(whole, index)), index));
  return sequence(steps, construct(parts, type, site));
}

function firstLanes(value: Expression, count: number): Expression {
  const lanes = Array.from({ length: count }, (_, lane) => lane);
  return load(swizzleAt(placeOf(value), lanes, implicitAt(value.site)));
}

function spread(scope: Scope, value: Expression, type: VectorType, site?: Site): Expression {
  const wide = widened(value, type.length);
  if (wide) return convertLanes(scope, wide, type.element, site);
  return construct([convertLanes(scope, value, type.element)], type, site ?? implicitAt(value.site));
}

function convertNumbers(scope: Scope, value: Expression, type: NumericType, site?: Site): Expression {
  const from = value.type;
  const at = site ?? implicitAt(value.site);
  const scalar = scalarOf(type)!;
  if (sameShape(from, type)) return convertLanes(scope, value, scalar, site);
  if (type.kind === 'matrix') {
    if (from.kind === 'matrix' && from.length >= type.length && from.element.length >= type.element.length) {
      return mapParts(value, type, type.length, at, (part) => convert(scope, part, type.element));
    }
    if (!isScalar(from) || !scope.rules.likeHlsl) return unconvertible(value, type, at);
    const steps: Statement[] = [];
    const row = load(keep(spread(scope, value, type.element), steps));
    return sequence(steps, construct(Array<Expression>(type.length).fill(row), type, at));
  }
  if (isScalar(from) && type.kind === 'vector') return spread(scope, value, type, site);
  if (from.kind !== 'vector' || from.length < laneCount(type)) return unconvertible(value, type, at);
  return convertLanes(scope, firstLanes(value, laneCount(type)), scalar, site);
}

function fromUnknown(scope: Scope, value: Expression, type: Type, site?: Site): Expression {
  const earlier = isNumeric(type) ? earlierGuess(scope, value) : undefined;
  if (earlier && sameShape(earlier, type)) return convert(scope, assume(value, earlier, true), type, site);
  if (earlier?.kind === 'int' && type.kind === 'vector') {
    const lane = convertLanes(scope, assume(value, earlier, true), type.element);
    return construct([lane], type, site ?? implicitAt(value.site));
  }
  const assumed = assume(value, type, false);
  return site && isNumeric(type) ? convertLanes(scope, assumed, scalarOf(type)!, site) : assumed;
}

/** Stores through a pointer can't be followed once its type is lost. */
function toUnknown(value: Expression): Expression {
  return value.type.kind === 'pointer' && value.op !== 'zero'
    ? opaque(
        'a pointer is kept in a type that is not known',
        'anything',
        [value],
        UNKNOWN,
        implicitAt(value.site),
      )
    : assume(value, UNKNOWN, false);
}

/** An array as a pointer to its first element. Any other value is left as it is. */
export function decayed(scope: Scope, value: Expression, containers: boolean = false): Expression {
  if (value.type.kind !== 'array' || !scope.rules.likeC || (isContainer(value.type) && !containers))
    return value;
  const whole = addressOf(value);
  return address(partAt(whole.op === 'address' ? whole.place : pointeeAt(whole, whole.site), 0));
}

function toPointer(scope: Scope, given: Expression, target: Type, site: Site): Expression {
  const value = decayed(scope, given, true);
  const bare = withoutMacros(value);
  if (bare.op === 'zero' || (bare.op === 'constant' && bare.value === 0n))
    return zero(pointerTo(target), site);
  if (value.type.kind !== 'pointer') return unconvertible(value, pointerTo(target), site);
  if (sameType(value.type.target, target)) return value;
  const pointee = pointeeAt(value, implicitAt(site));
  const path = pathToBase(pointee.type, target);
  return address(path ? follow(pointee, path) : { ...pointee, type: target }, site);
}

/** `site` is that of a cast. Without it the conversion is implicit. */
export function convert(scope: Scope, value: Expression, type: Type, site?: Site): Expression {
  const from = value.type;
  if (isNumeric(from) && isNumeric(type)) return convertNumbers(scope, value, type, site);
  if (type.kind === 'pointer' && 'reference' in type)
    return convert(scope, addressOf(value), pointerTo(type.target));
  if (sameType(from, type)) return value;
  if (from.kind === 'unknown') return fromUnknown(scope, value, type, site);
  if (type.kind === 'unknown') return toUnknown(decayed(scope, value));
  const at = site ?? implicitAt(value.site);
  const path = pathToBase(from, type);
  if (path) return load(follow(placeOf(value), path));
  const converted = scope.lowering.deeper(() => scope.lowering.steps.convertObject(scope, value, type, at));
  if (converted) return converted;
  if (isTuple(from) && isTuple(type) && from.members.length === type.members.length)
    return mapParts(value, type, type.members.length, at, (part, index) =>
      convert(scope, part, type.members[index].type),
    );
  if (type.kind === 'pointer') return toPointer(scope, value, type.target, at);
  if (from.kind === 'pointer' && type === BOOL)
    return primitive('notEqual', 'wrap', [value, zero(from, at)], BOOL, at);
  if (from.kind === 'array' && type.kind === 'array') {
    if (sameType(from.element, type.element) && (type.length === undefined || from.length === undefined))
      return value;
    if (isAbstract(from) && from.length)
      return mapParts(value, type, from.length, at, (part) => convert(scope, part, type.element));
  }
  const bare = withoutMacros(value);
  return scope.rules.likeHlsl && bare.op === 'constant' && !bare.value
    ? zero(type, at)
    : unconvertible(value, type, at);
}

export function concrete(scope: Scope, value: Expression): Expression {
  return isAbstract(value.type) ? convert(scope, value, concreteType(value.type)) : value;
}

export function truth(scope: Scope, value: Expression): Expression {
  return convert(scope, value, BOOL);
}

/** An operand of a lane-by-lane primitive: a scalar stays one. */
export function laneOperand(scope: Scope, value: Expression, type: NumericType): Expression {
  return convert(scope, value, isScalar(value.type) ? scalarOf(type)! : type);
}
