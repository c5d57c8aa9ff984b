import { printCount } from '../../../codec/print';
import type { RecordShape } from '../../../codec/record';
import { byteOwners, type Part } from '../../../codec/recordParts';
import { counted } from '../list';
import type { RecordRows } from './rows';

/** Padding further into one record than this is not looked at. */
const MAX_CHECKED_BYTES = 2 ** 16;
const LISTED_RANGES = 4;

/** Members such as `_pad0`, which are only there to fill a gap. */
function holdsData({ name }: Part): boolean {
  return !/^(?:m_|_*)pad(?:ding)?_*\d*$/i.test(name);
}

function paddingOf(record: RecordShape, length: number): number[] {
  const owners = byteOwners(record, Math.min(length, MAX_CHECKED_BYTES), holdsData);
  return [...owners.keys()].filter((offset) => owners[offset] < 0);
}

/** `byte 3` or `bytes 12–15, 28`. */
function printOffsets(offsets: readonly number[]): string {
  const runs: [number, number][] = [];
  for (const offset of offsets) {
    const last = runs.at(-1);
    if (last?.[1] === offset - 1) last[1] = offset;
    else runs.push([offset, offset]);
  }
  const texts = runs.slice(0, LISTED_RANGES).map(([from, to]) => (from === to ? from : `${from}–${to}`));
  return `byte${offsets.length > 1 ? 's' : ''} ${texts.join(', ')}${runs.length > LISTED_RANGES ? ' and more' : ''}`;
}

const ADVICE = 'That usually means a wrong layout.';

/** For the first `length` bytes of one record. */
export function paddingWarning(
  record: RecordShape,
  bytes: Uint8Array,
  length: number,
  whose: string = record.name,
): string | undefined {
  const used = paddingOf(record, length).filter((offset) => bytes[offset] > 0);
  return used.length > 0
    ? `The padding of ${whose} is not zero at ${printOffsets(used)}. ${ADVICE}`
    : undefined;
}

/** Reads all the rows, so it is for after the table is shown. Bytes that a longer stride skips are no padding. */
export function rowPaddingWarning({
  kind,
  bytes,
  start,
  stride,
  count,
  bad,
}: RecordRows): string | undefined {
  const padding = Int32Array.from(paddingOf(kind.shape, Math.min(kind.shape.stride, stride)));
  const seen = new Uint8Array(padding.length);
  let [rows, first] = [0, 0];
  for (let row = 0; row < count && padding.length > 0; row++) {
    if (bad.size > 0 && bad.has(row)) continue;
    let any = 0;
    for (let at = 0; at < padding.length; at++) {
      const byte = bytes[start + row * stride + padding[at]];
      seen[at] |= byte;
      any |= byte;
    }
    if (any && rows++ === 0) first = row;
  }
  if (rows === 0) return undefined;
  const where = printOffsets([...padding].filter((_, at) => seen[at]));
  return `Padding is not zero at ${where}, in ${printCount(rows)} of ${counted(count, 'record')}, first at index ${first}. ${ADVICE}`;
}
