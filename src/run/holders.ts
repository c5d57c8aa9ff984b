import type { Expression, Place } from '../program/operations';
import { I32 } from '../syntax/scalarType';
import { implicitAt } from '../syntax/source';
import type { Builder } from './builder';
import type { Holder } from './terms';
import type { Value } from './values';

// The declarations that values are read from and written to.

/** The variable or member that a place is, or is an element or a lane of. */
export function holderOf(place: Place): Holder | undefined {
  if (place.at === 'variable') return place.variable.name ? place.variable : undefined;
  if (place.at === 'member')
    return place.of.type.kind === 'struct' && typeof place.key === 'number'
      ? place.of.type.members[place.key]
      : undefined;
  if ('of' in place) return holderOf(place.of);
  return place.at === 'pointee' && place.pointer.op === 'load' ? holderOf(place.pointer.place) : undefined;
}

/** The texture that a built-in is given first. One that an expression makes has no declaration. */
export function textureIn([first]: readonly Expression[]): Holder | undefined {
  if (!first || !('container' in first.type) || first.type.container !== 'texture') return undefined;
  return (first.op === 'load' && holderOf(first.place)) || {};
}

/** A bit-field of an unknown struct has no more bits than its declaration gives it. */
export function withinBitField(builder: Builder, value: Value, place: Place): Value {
  const width = place.at === 'member' ? holderOf(place)?.bits?.width : undefined;
  if (!width || value.kind !== 'term' || value.plain.op !== 'input') return value;
  if (value.type.kind !== 'int' || width >= value.type.width) return value;
  const site = implicitAt(place.site);
  const position = [0n, BigInt(width)].map((each) => builder.supplied(each, I32, site));
  return builder.apply('extract', value.type, [value, ...position], site);
}
