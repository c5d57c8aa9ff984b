import type { Name } from '../../syntax/cfamily/tree';
import { U32, type ScalarType } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Place, Statement } from '../operations';
import { isScalar, scalarOf, UNKNOWN, vectorOf } from '../types';
import {
  assume,
  construct,
  elementAt,
  load,
  memberAt,
  placeOf,
  pointeeAt,
  sequence,
  supplied,
  unknownValue,
} from './build';
import { concrete, convert, decayed, follow, memberPath, partAt, reusable, swizzleAt } from './conversions';
import { widened } from './guesses';
import { isConstant } from './inspect';
import { useVariables } from './alternatives';
import { indexValue } from './operands';
import type { Scope } from './scope';
import { pointerTo } from './shapes';
import { callOverloaded, methodsOf, unknownCall, userOperator } from './userCalls';

const LANE_SETS = ['xyzw', 'rgba', 'stpq'];
const MATRIX_LANES = /^(?:(?:_m[0-3]{2})+|(?:_[1-4]{2})+)$/;

export function swizzleLanes(name: string): number[] | undefined {
  const lanes = LANE_SETS.map((set) => Array.from(name, (letter) => set.indexOf(letter))).find(
    (each) => !each.includes(-1),
  );
  return name.length <= 4 ? lanes : undefined;
}

export function dereference(scope: Scope, given: Expression, site: Site, index?: Expression): Expression {
  const value = decayed(scope, given);
  if (value.type.kind === 'struct') {
    return (
      userOperator(scope, '*', [value], site) ??
      unknownCall({ scope, name: 'operator*', args: [value], site }, 'operator* is not defined')
    );
  }
  return load(
    pointeeAt(value.type.kind === 'pointer' ? value : convert(scope, value, pointerTo(UNKNOWN)), site, index),
  );
}

function matrixLanes(matrix: Expression, name: string, site: Site): Expression {
  const first = name.includes('m') ? 0 : 1;
  const cells = name.match(/\d\d/g)!.map((digits) => Array.from(digits, (digit) => Number(digit) - first));
  if (cells.length === 1) return load({ ...follow(placeOf(matrix), cells[0]), site });
  const steps: Statement[] = [];
  const whole = reusable(matrix, steps);
  return sequence(
    steps,
    construct(
      cells.map((path) => load(follow(whole, path))),
      vectorOf(scalarOf(matrix.type)!, cells.length),
      site,
    ),
  );
}

function swizzle(value: Expression, lanes: readonly number[], site: Site): Expression | undefined {
  const needed = Math.max(...lanes) + 1;
  if (!isScalar(value.type))
    return value.type.kind === 'vector' && needed <= value.type.length
      ? load(swizzleAt(placeOf(value), lanes, site))
      : undefined;
  const wide = widened(value, 4);
  if (wide) return load(swizzleAt(placeOf(wide), lanes, site));
  if (needed > 1) return undefined;
  return lanes.length === 1 ? value : construct([value], vectorOf(value.type, lanes.length), site);
}

/** A property's value. Its setter is noted, in case the value is assigned to. */
export function property(
  scope: Scope,
  object: Expression,
  name: string,
  args: readonly Expression[],
  site: Site,
): Expression | undefined {
  const accessors = methodsOf(scope, object.type, name);
  const [getters, setters] = ['getter', 'setter'].map((form) =>
    accessors.filter(({ entity }) => entity.node.form === form),
  );
  const value = callOverloaded({ scope, name, args, object, site }, getters);
  if (value?.op === 'call' && setters.length === 1)
    scope.lowering.setters.set(value.callee, setters[0].entity);
  return value;
}

export function member(scope: Scope, given: Expression, { name }: Name, site: Site): Expression {
  // WGSL and Slang look through a pointer with no arrow.
  const object = given.type.kind === 'pointer' ? dereference(scope, given, implicitAt(given.site)) : given;
  const { type } = object;
  const path = memberPath(type, name);
  const place = path && { ...follow(placeOf(object), path), site };
  if (place) return load('reference' in place.type ? pointeeAt(load(place), site) : place);
  const own = scope.lowering.structs
    .get(type)
    ?.scope.own(name)
    .filter(({ entity }) => entity.kind === 'variable');
  if (own?.length) return useVariables(scope, own, name, site);
  const lanes = swizzleLanes(name);
  const found =
    type.kind === 'matrix' && MATRIX_LANES.test(name)
      ? matrixLanes(object, name, site)
      : type.kind === 'struct'
        ? property(scope, object, name, [], site)
        : lanes && swizzle(object, lanes, site);
  return found ?? load(memberAt(hiddenPart(object), name, site));
}

/** Where a member that we don't know of is kept: in a base of unknown type, or somewhere in the whole. */
function hiddenPart(object: Expression): Place {
  const { type } = object;
  const base =
    type.kind === 'struct' ? type.members.findIndex((each) => !each.name && each.type === UNKNOWN) : -1;
  if (base >= 0) return partAt(placeOf(object), base);
  return type === UNKNOWN || object.op === 'load' ? placeOf(object) : placeOf(assume(object, UNKNOWN, false));
}

export function subscript(scope: Scope, object: Expression, given: Expression, site: Site): Expression {
  const { type } = object;
  if (type.kind === 'struct') {
    const defined =
      property(scope, object, 'operator[]', [given], site) ??
      userOperator(scope, '[]', [object, given], site);
    return (
      defined ??
      unknownCall({ scope, name: 'operator[]', args: [given], object, site }, 'operator[] is not defined')
    );
  }
  const index = indexValue(scope, given);
  if (type.kind === 'pointer') {
    const whole = scope.rules.language === 'wgsl';
    return whole
      ? subscript(scope, dereference(scope, object, implicitAt(object.site)), index, site)
      : dereference(scope, object, site, index);
  }
  const indexed = isScalar(type) ? (widened(object, 4) ?? assume(object, UNKNOWN, false)) : object;
  const element = load(elementAt(placeOf(indexed), index, site));
  return isConstant(scope, index) ? element : concrete(scope, element);
}

/** How many elements or lanes a value has. */
export function lengthOf(value: Expression, site: Site, type: ScalarType = U32): Expression {
  const length = 'element' in value.type ? value.type.length : undefined;
  return length === undefined
    ? unknownValue('the length is not known', [], type, site)
    : supplied(length, type, site);
}
