import { partCount, partType, UNKNOWN, type Type } from '../program/types';
import { DOUBLE, BIGINT, type ScalarType } from '../syntax/scalarType';
import { implicitAt, type Site } from '../syntax/source';
import { candidatesAt, type Builder } from './builder';
import { RUN_LIMITS } from './limits';
import { identityOf, type Origin, type Term } from './terms';
import type { Key, Members, Secret, Unknown, Value } from './values';

const UNKNOWN_INDEX = '@';

/** A known index is a number. One that is not is named by what it is computed from. */
export function plainKey(key: Key): number | string {
  if (typeof key !== 'object') return key;
  return key.value === undefined ? UNKNOWN_INDEX + identityOf(key) : Number(key.value);
}

function isUnknownKey(key: number | string): boolean {
  return typeof key === 'string' && key[0] === UNKNOWN_INDEX;
}

export function unknownValue(
  type: Type,
  origin: Origin,
  candidates: readonly Value[] = [],
  partCandidates: readonly Value[] = [],
): Unknown {
  return { kind: 'unknown', type, secret: { origin, candidates, partCandidates } };
}

function secretPart(builder: Builder, whole: Unknown, key: number | string): Value {
  const { secret, type } = whole;
  let part = secret.parts?.get(key);
  if (part) return part;
  const { origin } = secret;
  // A scalar in unknown bytes has its index and its type as its key.
  const at = typeof key === 'string' && /^[\d.]+:/.test(key) ? parseInt(key) : key;
  const name =
    type.kind === 'struct' && typeof at === 'number'
      ? type.members.at(at)?.name
      : isUnknownKey(at)
        ? ''
        : `${at}`;
  const index = typeof at === 'number' && type.kind !== 'struct' ? at : undefined;
  const named = name && index === undefined;
  const own = {
    ...origin,
    name: named ? name : `${origin.name ?? ''}${name}`,
    owner: named ? origin.name : origin.owner,
    slot: { group: secret, index },
  };
  const candidates = candidatesAt(whole, isUnknownKey(key) ? undefined : key);
  builder.charge(candidates.length >> 2);
  part = builder.unknown(partType(type, key), own, candidates);
  (secret.parts ??= new Map()).set(key, part);
  return part;
}

/** The unknown view of each value that has been read at an unknown index, so that two such reads agree. */
const blurred = new WeakMap<Value, Secret>();

/** A part of a value. One that it does not have is unknown. */
export function partOf(builder: Builder, whole: Value, given: Key, site: Site): Value {
  const key = plainKey(given);
  if (whole.kind === 'unknown') return secretPart(builder, whole, key);
  if (whole.kind !== 'aggregate' && whole.kind !== 'members')
    return unknownValue(UNKNOWN, { reason: 'this has no such part', site });
  const own =
    whole.kind === 'members' ? whole.parts.get(key) : typeof key === 'number' ? whole.parts[key] : undefined;
  if (own) return own;
  if (isUnknownKey(key)) {
    const reason = 'the index is not known';
    // The part that is read may be a pointer, and is then an unknown one.
    builder.escape(whole);
    if (!blurred.has(whole))
      blurred.set(whole, { origin: { reason, site }, candidates: [whole], partCandidates: [] });
    return secretPart(builder, { kind: 'unknown', type: whole.type, secret: blurred.get(whole)! }, key);
  }
  if (whole.kind === 'members' && whole.rest) return secretPart(builder, whole.rest, key);
  return builder.unknown(partType(whole.type, key), { reason: `there is no element ${key}`, site });
}

/** A value with one part replaced. After a store at an unknown index, every other part is unknown. */
export function withPart(builder: Builder, whole: Value, given: Key, part: Value, site: Site): Value {
  const key = plainKey(given);
  const type = 'type' in whole ? whole.type : UNKNOWN;
  if (whole.kind === 'aggregate' && typeof key === 'number' && key in whole.parts) {
    builder.charge(whole.parts.length >> 5);
    return { ...whole, parts: whole.parts.with(key, part) };
  }
  if (isUnknownKey(key) || (whole.kind !== 'members' && whole.kind !== 'unknown')) {
    const origin = { reason: 'it was stored to at an index that is not known', site };
    builder.escape(whole);
    builder.escape(part);
    const rest = builder.unknown(type, origin, [whole], [part]);
    return rest.kind === 'unknown' ? { kind: 'members', type, parts: new Map([[key, part]]), rest } : rest;
  }
  const { parts, rest } = asMembers(whole);
  builder.charge(parts.size >> 3);
  const changed = new Map(parts);
  // Only the latest store can be at an unknown index, as each such store drops the others.
  const [first] = parts.keys();
  if (first !== undefined && isUnknownKey(first)) changed.delete(first);
  return { kind: 'members', type, parts: changed.set(key, part), rest };
}

function asMembers(value: Members | Unknown): Members {
  return value.kind === 'members'
    ? value
    : { kind: 'members', type: value.type, parts: new Map(), rest: value };
}

export function zeroOf(builder: Builder, type: Type, site: Site): Value {
  if ('width' in type) return builder.supplied(0n, type, site);
  if (type.kind === 'struct' && type.union) return { kind: 'bytes', type, pieces: new Map() };
  const count = partCount(type);
  if (count === undefined || !(count >= 0 && count <= RUN_LIMITS.elements))
    return builder.unknown(type, {
      reason: count
        ? `an array of more than ${RUN_LIMITS.elements} elements is not followed`
        : 'its type is not known',
      site,
    });
  builder.charge(count >> 2);
  const shared = type.kind === 'struct' ? undefined : zeroOf(builder, partType(type, 0), site);
  return {
    kind: 'aggregate',
    type,
    parts: Array.from(
      { length: count },
      (_, index) => shared ?? zeroOf(builder, partType(type, index), site),
    ),
  };
}

export function sameValue(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.kind === 'term' && b.kind === 'term') return a.plain === b.plain;
  if (a.kind === 'unknown' && b.kind === 'unknown') return a.secret === b.secret;
  if (a.kind === 'closure' && b.kind === 'closure') return a.routine === b.routine && a.scope === b.scope;
  return (
    a.kind === 'pointer' &&
    b.kind === 'pointer' &&
    a.cell === b.cell &&
    a.offset === b.offset &&
    a.path.map(plainKey).join() === b.path.map(plainKey).join()
  );
}

/** Only a script's values differ in type, and a double holds any of its numbers. */
function commonType(a: ScalarType, b: ScalarType): ScalarType | undefined {
  if (a === b) return a;
  return [a, b].some((type) => type === BIGINT || type.kind === 'bool') ? undefined : DOUBLE;
}

const DEEPEST_MERGE = 8;

/** The value that is `a` if `test` holds and otherwise `b`. `lose` is told of values that become unknown. */
export function merged(
  builder: Builder,
  test: Term,
  a: Value,
  b: Value,
  site: Site,
  lose: (value: Value) => void,
  depth: number = 0,
): Value {
  if (sameValue(a, b)) return a;
  builder.charge(1);
  const inner = (x: Value, y: Value): Value => merged(builder, test, x, y, site, lose, depth + 1);
  const numberBeside = (value: Value, other: Value): Value =>
    value.kind === 'unknown' &&
    value.type.kind === 'unknown' &&
    other.kind === 'term' &&
    other.type.kind !== 'bool'
      ? builder.asScalar(value, other.type === BIGINT ? BIGINT : DOUBLE, true)
      : value;
  [a, b] = [numberBeside(a, b), numberBeside(b, a)];
  const type = a.kind === 'term' && b.kind === 'term' && commonType(a.type, b.type);
  if (type)
    return builder.apply(
      'select',
      type,
      [test, builder.convert(a as Term, type), builder.convert(b as Term, type)],
      site,
    );
  if (
    depth < DEEPEST_MERGE &&
    a.kind === 'aggregate' &&
    b.kind === 'aggregate' &&
    a.parts.length === b.parts.length
  ) {
    const others = b.parts;
    return { ...a, parts: a.parts.map((part, index) => inner(part, others[index])) };
  }
  if (
    depth < DEEPEST_MERGE &&
    (a.kind === 'members' || a.kind === 'unknown') &&
    (b.kind === 'members' || b.kind === 'unknown')
  ) {
    const [x, y] = [asMembers(a), asMembers(b)];
    const keys = [...new Set([...x.parts.keys(), ...y.parts.keys()])];
    const alike = x.rest
      ? x.rest.secret === y.rest?.secret
      : !y.rest && keys.length === x.parts.size && keys.length === y.parts.size;
    if (alike && !keys.some(isUnknownKey))
      return {
        ...x,
        parts: new Map(
          keys.map((key) => [key, inner(partOf(builder, x, key, site), partOf(builder, y, key, site))]),
        ),
      };
  }
  lose(a);
  lose(b);
  const shared = 'type' in a && a.kind !== 'pointer' && 'type' in b && a.type === b.type ? a.type : UNKNOWN;
  return builder.unknown(
    shared,
    { reason: 'this depends on a test whose answer is not known', site: implicitAt(test.site) },
    [a, b],
  );
}
