import { ANY } from '../../syntax/scalarType';
import type { Expression } from '../../syntax/tree';
import { anyOf, join, loosen } from '../values/join';
import { laneIndex, laneOf, lanesOf, vectorOf } from '../values/parts';
import { isInteger, unknown, type Lanes, type Scalar, type Value } from '../values/value';
import type { Evaluation } from './evaluation';
import { noteSiblings } from './slices';
import { fieldsOf, isNumeric, resolveType, unknownOf } from './types';

const SWIZZLE = /^(?:[xyzw]{1,4}|[rgba]{1,4})$/;
/** How many separately assigned parts of one struct or buffer are followed. */
const MOST_ASSIGNED_PARTS = 32;
let lastSerial = 0;

/** Equal for equal indices. One known only at run time starts with `[`, and ends with its constant offset. */
export function indexKey(index: Value): string {
  if (index.kind !== 'scalar') return `[${++lastSerial}+0`;
  if (isInteger(index)) return `${index.known}`;
  const base = (index.linear?.of ?? index).identity;
  base.serial ||= ++lastSerial;
  return `[${base.serial}*${index.linear?.scale ?? 1}+${index.linear?.bias ?? 0}`;
}

function unknownPart(run: Evaluation, whole: Scalar, key: string, node: Expression): Value {
  const made = whole.parts?.get(key);
  if (made) return made;
  const indexed = /^[[\d]/.test(key);
  const type = resolveType(run, whole.traits.shape);
  const declared =
    !type || isNumeric(type)
      ? undefined
      : 'element' in type
        ? indexed
          ? type.element
          : undefined
        : fieldsOf(type).find(({ name }) => name === key)?.type;
  const part = indexed && whole.size > 1 ? unknown(whole.type, node) : unknownOf(declared, node, run);
  if (indexed) part.origin = whole.origin;
  // Every value of one struct type is taken to keep the same thing in a member.
  const cell =
    whole.traits.cell ?? (type && 'kind' in type && type.name ? `struct ${type.name.name}` : undefined);
  (whole.parts ??= new Map()).set(key, part);
  return part.with({ parent: whole, key, cell: cell && `${cell}.${key.replace(/^\[.*\+/, '+')}` });
}

function swizzle(run: Evaluation, value: Scalar | Lanes, letters: string, node: Expression): Value {
  if (
    value.kind === 'lanes' &&
    value.doubt &&
    !/^(?:xy?z?|rg?b?)?[wa]?$/.test(letters.length === 1 ? letters.replace(/[yg]/, 'x') : letters)
  )
    value.doubt.withdrawn = true;
  const lanes = value.kind === 'lanes' ? lanesOf(value, 4, node) : undefined;
  const items = letters
    .split('')
    .map((letter) => (lanes ? lanes[laneIndex(letter)] : laneOf(value as Scalar, laneIndex(letter), letter)));
  if (value.kind === 'lanes' && value.vector) {
    // A lane that was computed has no name but the one that it is picked out by.
    const parent = (value.whole ??= unknown(ANY, node));
    items.forEach(
      (item, index) =>
        item.known === undefined && !item.traits.key && item.with({ parent, key: letters[index] }),
    );
  }
  return items.length === 1 ? items[0] : noteSiblings(run, vectorOf(items), node);
}

function isVector(run: Evaluation, value: Scalar | Lanes): boolean {
  if (run.language === 'script') return false;
  if (value.kind === 'lanes') return value.keys ? !!value.rest && isVector(run, value.rest) : true;
  return !value.traits.shape || isNumeric(resolveType(run, value.traits.shape));
}

/** A member, lane or element, by the name of the member or by `indexKey`. */
export function partOf(run: Evaluation, value: Value, key: string, node: Expression): Value {
  if (value.kind !== 'scalar' && value.kind !== 'lanes') return unknown(ANY, node);
  const assigned = value.kind === 'lanes' ? (value.keys?.lastIndexOf(key) ?? -1) : -1;
  if (assigned < 0 && key.length <= 4 && SWIZZLE.test(key) && isVector(run, value))
    return swizzle(run, value, key, node);
  if (value.kind === 'scalar')
    return value.size > 1 && /^[0-3]$/.test(key)
      ? laneOf(value, Number(key))
      : unknownPart(run, value, key, node);
  const item = value.keys
    ? assigned >= 0
      ? value.items[assigned]
      : undefined
    : /^\d+$/.test(key)
      ? value.items.at(Number(key))
      : undefined;
  if (item)
    return value.mutable &&
      !/^[A-Z][A-Z\d_]+$/.test(key) &&
      item.kind === 'scalar' &&
      item.known !== undefined
      ? loosen(item)
      : item;
  const rest = value.rest && unknownPart(run, value.rest, key, node);
  if (key[0] !== '[') return rest ?? unknown(ANY, node);
  const any = loosen((value.anyItem ??= anyOf(value.items, node)));
  if (rest?.kind === 'scalar' && any.kind === 'scalar') rest.origin ??= any.origin;
  return rest ?? any;
}

/** `whole` with one part replaced. */
export function withPart(run: Evaluation, whole: Value, key: string, part: Value, node: Expression): Value {
  if (whole.kind !== 'scalar' && whole.kind !== 'lanes') return whole;
  const size = whole.kind === 'scalar' ? whole.size : whole.keys ? 0 : whole.items.length;
  const letters = SWIZZLE.test(key) && isVector(run, whole);
  if (size > 1 && size <= MOST_ASSIGNED_PARTS && (letters || /^[[\d]/.test(key))) {
    const items: Value[] = whole.kind === 'lanes' ? [...whole.items] : lanesOf(whole, size, node);
    if (key[0] === '[') items.forEach((item, index) => (items[index] = join(item, part, node)));
    else if (!letters) items[Math.min(Number(key), size - 1)] = part;
    else
      lanesOf(part, key.length, node).forEach(
        (lane, index) => (items[Math.min(laneIndex(key[index]), size - 1)] = key.length === 1 ? part : lane),
      );
    return noteSiblings(
      run,
      whole.kind === 'lanes' ? { ...whole, items, anyItem: undefined } : vectorOf(items),
      node,
    );
  }
  if (letters && key.length > 1) {
    return lanesOf(part, key.length, node).reduce<Value>(
      (updated, lane, index) => withPart(run, updated, key[index], lane, node),
      whole,
    );
  }
  const keyed = whole.kind === 'lanes' && whole.keys ? whole : undefined;
  const rest =
    whole.kind === 'scalar'
      ? whole
      : (keyed?.rest ?? (keyed ? undefined : (anyOf([whole, unknown(ANY, node)], node) as Scalar)));
  // An index known only at run time may be any of the others, and one lane has two letters.
  const aliases = (other: string): boolean =>
    other === key || (letters && laneIndex(other) === laneIndex(key));
  const kept = (keyed?.keys ?? [])
    .map((_, index) => index)
    .filter((index) => !aliases(keyed!.keys![index]))
    .slice(-MOST_ASSIGNED_PARTS);
  const items = [
    ...kept.map((index) =>
      key[0] === '[' && /^\d/.test(keyed!.keys![index]) ? loosen(keyed!.items[index]) : keyed!.items[index],
    ),
    part,
  ];
  return noteSiblings(
    run,
    {
      kind: 'lanes',
      items,
      keys: [...kept.map((index) => keyed!.keys![index]), key],
      rest,
      mutable: keyed?.mutable,
    },
    node,
  );
}
