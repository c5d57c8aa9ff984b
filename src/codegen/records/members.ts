import { takeUniqueName } from '../../codec/layoutText';
import type { Member, RecordShape, Shape } from '../../codec/record';
import { extentOf } from '../../codec/recordParts';
import { commentText } from './spelling';

export interface Placed extends Member {
  /** Bytes from its start to the next member's, if there is one. */
  readonly room?: number;
}

/** Members in order of offset, under distinct names. One that shares bytes with an earlier one is set apart. */
export function placedMembers(
  record: RecordShape,
  spell: (name: string) => string,
): { placed: Placed[]; overlapping: string[] } {
  const taken = new Set<string>();
  const kept: Member[] = [];
  const overlapping: string[] = [];
  let end = 0;
  for (const member of record.members.toSorted((a, b) => a.offset - b.offset)) {
    const extent = extentOf(member.shape);
    if (extent === 0) continue;
    if (member.offset < end) {
      overlapping.push(
        `// ${commentText(member.name)}, at offset ${member.offset}, shares another member's bytes.`,
      );
      continue;
    }
    kept.push({ ...member, name: takeUniqueName(spell(member.name), taken) });
    end = member.offset + extent;
  }
  const placed = kept.map((member, at) => ({
    ...member,
    room: kept[at + 1] && kept[at + 1].offset - member.offset,
  }));
  return { placed, overlapping };
}

/** The size of the largest number in it, which is what it is aligned to when nothing else is asked for. */
export function naturalAlignment(shape: Shape): number {
  if (shape.kind === 'scalar') return isRegular(shape.size) ? shape.size : 1;
  if (shape.kind === 'vector') return Math.max(...shape.lanes.map(naturalAlignment));
  if (shape.kind !== 'record') return naturalAlignment(shape.element);
  return Math.max(1, ...shape.members.map((member) => naturalAlignment(member.shape)));
}

/** Whether there is an integer type of so many bytes. */
export function isRegular(size: number): boolean {
  return [1, 2, 4, 8].includes(size);
}

/** A vector whose lanes differ in type, as a record of them. */
export function lanesAsRecord(name: string, lanes: readonly Shape[]): RecordShape {
  let size = 0;
  const members = lanes.map((shape, at) => {
    size += shape.size;
    return {
      name: lanes.length > 4 ? `lane${at}` : 'xyzw'[at],
      offset: size - shape.size,
      shape,
      typeName: '',
    };
  });
  return { kind: 'record', name, size, alignment: 1, stride: size, members };
}

/** An element of an array as a record, so that it can be given padding. */
export function asRecord(name: string, element: Shape): RecordShape {
  if (element.kind === 'record') return element;
  const members = [{ name: 'value', offset: 0, shape: element, typeName: '' }];
  return { kind: 'record', name, size: element.size, alignment: 1, stride: element.size, members };
}
