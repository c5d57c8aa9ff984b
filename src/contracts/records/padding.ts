import { namedMembers, type DeclaredMember, type DeclaredStruct } from '../../records/declared';
import { place, type Placed } from '../../records/place';
import type { Breach } from '../contract';
import { isSameEnd } from '../pairing';
import type { RecordEnd } from './ends';
import { isHost } from './folders';
import { compare, type Twins } from './twins';

/** More words than this are an array, which only a host can pack tightly. */
const MOST_SCALARS = 3;

interface Filler {
  readonly members: readonly DeclaredMember[];
  readonly text: string;
}

function fillerFor({ declared }: RecordEnd, bytes: number, allowsArray: boolean): Filler | undefined {
  const taken = new Set(namedMembers(declared).map(({ name }) => name));
  const names: string[] = [];
  for (let index = 0; names.length < MOST_SCALARS; index++)
    if (!taken.has(`pad${index}`)) names.push(`pad${index}`);
  const [typeName, size] = bytes % 4 ? (['char', 1] as const) : (['float', 4] as const);
  const element = { kind: 'scalar', scalar: size === 4 ? 'float' : 'sint', size } as const;
  const count = bytes / size;
  if (allowsArray && count > 1)
    return {
      members: [{ name: names[0], typeName, type: { kind: 'array', element, count } }],
      text: `${typeName} ${names[0]}[${count}];`,
    };
  if (count > MOST_SCALARS || (size === 1 && !allowsArray)) return undefined;
  const used = names.slice(0, count);
  return {
    members: used.map((name) => ({ name, typeName, type: element })),
    text: `${typeName} ${used.join(', ')};`,
  };
}

/** With no name, it goes at the end. */
function padded({ declared, rule }: Placed, filler: Filler, before: string | undefined): Placed {
  const at =
    before === undefined
      ? declared.members.length
      : declared.members.findIndex(({ name }) => name === before);
  const changed: DeclaredStruct = {
    ...declared,
    members: declared.members.toSpliced(at, 0, ...filler.members),
  };
  return place(changed, rule);
}

/** Padding for the end whose member comes too early. It is offered only if both are then placed alike up to there. */
export function paddingFix(end: RecordEnd, twins: Twins): NonNullable<Breach['fixes']>[number] | undefined {
  const { host, shader, repeats, difference } = twins.comparison;
  if (end.language === 'wgsl' || (difference?.kind !== 'offset' && difference?.kind !== 'recordStride'))
    return undefined;
  const isShared = isSameEnd(twins.host, twins.shader);
  const [own, other] =
    isHost(end) || isShared ? [difference.host, difference.shader] : [difference.shader, difference.host];
  const bytes = Number(other.value) - Number(own.value);
  const before = own.path.at(0);
  const slot =
    before === undefined
      ? end.afterLast
      : own.path.length === 1
        ? end.members.get(before)?.before
        : undefined;
  const filler = slot && bytes > 0 ? fillerFor(end, bytes, isHost(end) && !isShared) : undefined;
  if (!slot || !filler) return undefined;
  const after = compare(
    isHost(end) || isShared ? padded(host, filler, before) : host,
    !isHost(end) || isShared ? padded(shader, filler, before) : shader,
    repeats,
    twins.shader.reading,
  );
  // What is left must be a later member that padding can mend too, and not the sign of another order or type.
  const left = after.difference;
  const indexOf = (name?: string): number =>
    name === undefined ? Infinity : shader.shape.members.findIndex((each) => each.name === name);
  if (left) {
    const gap = (Number(left.shader.value) - Number(left.host.value)) * (isHost(end) || isShared ? 1 : -1);
    const isLater = indexOf(left.shader.path[0]) > indexOf(difference.shader.path[0]);
    if (!isLater || !(gap > 0) || (left.kind !== 'offset' && left.kind !== 'recordStride')) return undefined;
  }
  const text = before === undefined ? slot.separator + filler.text : filler.text + slot.separator;
  return {
    title: `Insert ${bytes} ${bytes > 1 ? 'bytes' : 'byte'} of padding ${before === undefined ? 'at the end' : `before ${before}`}`,
    edits: [{ start: slot.offset, end: slot.offset, text }],
  };
}
