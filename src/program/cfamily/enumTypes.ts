import type { Expression, Place } from '../operations';
import type { TypeEntity } from './scope';

// An enum's values are plain integers to the operations, so which enum they are of is kept beside them.

/** By variable, member, routine or cast. */
const written = new WeakMap<object, () => TypeEntity | undefined>();

export function asEnum(entity: TypeEntity | undefined): TypeEntity | undefined {
  return entity?.enumerators && entity;
}

/** Notes the type at the heart of what `holder` was declared with. It is worked out only when asked for. */
export function withWrittenType<Holder extends object>(
  holder: Holder,
  type: (() => TypeEntity | undefined) | undefined,
): Holder {
  if (type) written.set(holder, type);
  return holder;
}

function holderOf(place: Place): object | undefined {
  if (place.at === 'member')
    return place.of.type.kind === 'struct' && typeof place.key === 'number'
      ? place.of.type.members[place.key]
      : undefined;
  if ('of' in place) return holderOf(place.of);
  return place.at === 'variable'
    ? place.variable
    : sourceOf(place.at === 'value' ? place.value : place.pointer);
}

function sourceOf(value: Expression): object | undefined {
  if (written.has(value)) return value;
  if ('place' in value) return holderOf(value.place);
  if (value.op === 'named') return sourceOf(value.operand);
  if (value.op === 'sequence') return sourceOf(value.result);
  return value.op === 'choose' ? sourceOf(value.whenTrue) : value.op === 'call' ? value.callee : undefined;
}

/** The enum that a value is of, or that an array or a pointer holds. */
export function enumOf(value: Expression): TypeEntity | undefined {
  const source = sourceOf(value);
  return asEnum(source && written.get(source)?.());
}
