import { UNKNOWN } from '../../program/types';
import { BIGINT } from '../../syntax/scalarType';
import type { Term } from '../terms';
import { NOTHING, type Key, type Members, type Value } from '../values';
import { truth, undecided } from './numbers';
import { INDEX, keyOf, prototypes, resolved } from './objects';
import {
  contentOf,
  HOLE,
  is,
  isNullish,
  newArray,
  textValue,
  unknown,
  type Accessor,
  type Step,
} from './step';

// An object's members taken all together.

/** An object's own members in the order that JavaScript visits them, if they are all known. */
export function entriesOf(step: Step, object: Value): [number | string, Value][] | undefined {
  if (isNullish(object) || (object.kind === 'term' && (object.value !== undefined || object.type === BIGINT)))
    return [];
  const content = object.kind === 'pointer' ? contentOf(step, object) : undefined;
  if (content?.kind === 'aggregate' && content.type.kind !== 'vector')
    return [...content.parts.entries()].filter(([, part]) => part !== HOLE);
  if (content?.kind !== 'members' || content.rest) return undefined;
  const rank = (key: number | string): number =>
    typeof key === 'number' && INDEX.test(`${key}`) ? key : Number.MAX_SAFE_INTEGER;
  return [...content.parts]
    .filter(([key]) => !`${key}`.startsWith('#'))
    .sort(([a], [b]) => rank(a) - rank(b))
    .map(([key, member]) => [key, resolved(step, member, object)]);
}

export function keysOf(step: Step, object: Value): Value {
  const entries = entriesOf(step, object);
  return entries
    ? newArray(
        step,
        entries.map(([key]) => textValue(`${key}`)),
      )
    : unknown(step, 'the members of this object are not known');
}

export function hasMember(step: Step, object: Value, key: Key): Term {
  const entries = entriesOf(step, object);
  if (entries?.some(([each]) => each === key)) return truth(step, true);
  const plain =
    object.kind === 'pointer' &&
    !prototypes.has(object.cell) &&
    typeof key !== 'object' &&
    !(key in Array.prototype);
  return entries && plain ? truth(step, false) : undecided(step, object);
}

function withAccessor(earlier: Value | undefined, value: Value): Value {
  if (!is(earlier, 'accessor') || !is(value, 'accessor')) return value;
  const both: Accessor = { ...earlier, ...value, values: [...earlier.values!, ...value.values!] };
  return both;
}

/** The members of an object literal, from its keys and values in turn. */
export function membersOf(step: Step, operands: readonly Value[]): Members {
  const { machine, site } = step;
  const group = {};
  const parts = new Map<number | string, Value>();
  let rest: Members['rest'];
  for (let at = 0; at < operands.length; at += 2) {
    const [given, value] = operands.slice(at, at + 2);
    const key = given === NOTHING ? undefined : keyOf(step, given);
    const spread = key === undefined ? entriesOf(step, value) : undefined;
    if (spread) for (const [name, member] of spread) parts.set(name, member);
    else if (key !== undefined && typeof key !== 'object' && key !== '__proto__')
      parts.set(
        key,
        withAccessor(
          parts.get(key),
          machine.labelled(value, site, { how: 'part', name: `${key}`, slot: { group } }),
        ),
      );
    else {
      // What is not known may replace any member before it.
      const earlier: Members = { kind: 'members', type: UNKNOWN, parts: new Map(parts) };
      for (const each of [earlier, value]) machine.escape(each);
      rest = {
        kind: 'unknown',
        type: UNKNOWN,
        secret: {
          origin: { reason: 'the members of this object are not known', site },
          candidates: [earlier],
          partCandidates: [],
        },
      };
      parts.clear();
    }
  }
  return { kind: 'members', type: UNKNOWN, parts, rest };
}
