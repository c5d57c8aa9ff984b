import { I32 } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Place, Statement } from '../operations';
import { scalarOf, UNKNOWN } from '../types';
import { address, choose, keep, load, pointeeAt, primitive, sequence, supplied } from './build';
import { bitFieldWidth, mayHaveEffects, rootOf, withoutMacros } from './inspect';
import type { Scope } from './scope';
import { pointerTo } from './shapes';

function rooted(place: Place): Place | undefined {
  if (place.at === 'value') return lvalueOf(place.value);
  if (!('of' in place) || rootOf(place).at !== 'value') return place;
  const of = rooted(place.of);
  return of && { ...place, of };
}

/** The storage that an expression names, if it names any. */
export function lvalueOf(value: Expression): Place | undefined {
  const site = implicitAt(value.site);
  switch (value.op) {
    case 'load':
      return rooted(value.place);
    case 'named':
      return lvalueOf(value.operand);
    case 'assume':
      return value.type === UNKNOWN ? undefined : retyped(lvalueOf(value.operand), value);
    case 'sequence': {
      const result = value.result.site.implicit ? undefined : lvalueOf(value.result);
      return result && pointeeAt(sequence(value.steps, address(result)), site);
    }
    case 'choose': {
      // Of two variables that `#if`s give different types, each is of unknown type.
      const [whenTrue, whenFalse] = [value.whenTrue, value.whenFalse].map((side) =>
        lvalueOf(side.op === 'assume' ? side.operand : side),
      );
      if (!whenTrue || !whenFalse) return undefined;
      const pointer = choose(value.test, address(whenTrue), address(whenFalse), site);
      return pointeeAt({ ...pointer, type: pointerTo(value.type) } as Expression, site);
    }
    default:
      return undefined;
  }
}

function retyped(place: Place | undefined, { type }: Expression): Place | undefined {
  return place && { ...pointeeAt(address(place), place.site), type };
}

/** A value that is stored nowhere is put in a temporary. */
export function addressOf(value: Expression, site?: Site): Expression {
  const steps: Statement[] = [];
  const place = lvalueOf(value) ?? keep(value, steps);
  return sequence(steps, address(place, site));
}

export function isWritable(scope: Scope, place: Place): boolean {
  const root = rootOf(place);
  if (root.at === 'variable') return !root.variable.fixed && root.variable.storage !== 'uniform';
  if (root.at === 'value') return false;
  const pointer = withoutMacros(root.pointer);
  return (
    pointer.op !== 'load' ||
    pointer.place.at !== 'variable' ||
    !scope.lowering.readOnly.has(pointer.place.variable)
  );
}

/** The same place, with the effects of finding it moved to `steps`, so that it can be used twice. */
export function settled(place: Place, steps: Statement[], always: boolean = false): Place {
  const once = (value: Expression): Expression =>
    mayHaveEffects(value) || (always && value.op !== 'constant') ? load(keep(value, steps)) : value;
  if (place.at === 'pointee')
    return { ...place, pointer: once(place.pointer), index: place.index && once(place.index) };
  if (!('of' in place)) return place;
  const of = settled(place.of, steps, always);
  return place.at === 'element' ? { ...place, of, index: once(place.index) } : { ...place, of };
}

/** What is left of a value in a bit-field of this width. */
export function cutToWidth(value: Expression, width: number | undefined): Expression {
  const scalar = scalarOf(value.type);
  if (width === undefined || scalar?.kind !== 'int' || width >= scalar.width) return value;
  const site = implicitAt(value.site);
  return primitive(
    'extract',
    'wrap',
    [value, supplied(0, I32, site), supplied(width, I32, site)],
    value.type,
    site,
  );
}

/** The value must have the place's type. */
export function storeTo(place: Place, value: Expression, site: Site): Expression {
  return { op: 'store', place, value: cutToWidth(value, bitFieldWidth(place)), type: place.type, site };
}
