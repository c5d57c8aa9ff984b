import type { VNode } from 'preact';
import { hex } from '../../codec/print';
import type { RecordShape } from '../../codec/record';
import { byteOwners } from '../../codec/recordParts';
import { counted } from '../../features/lists/list';
import { hueClass } from '../value/segments';
import { lengthOf } from './openRecord';

const ROW_BYTES = 16;
const MAX_ROWS = 16;

/** The offsets of one row, in runs that belong to one member or to none. */
function runsOf(owners: Int32Array, start: number): number[][] {
  const runs: number[][] = [];
  for (let offset = start; offset < Math.min(start + ROW_BYTES, owners.length); offset++) {
    if (offset === start || owners[offset] !== owners[offset - 1]) runs.push([]);
    runs[runs.length - 1].push(offset);
  }
  return runs;
}

/** The record's bytes in rows of 16, coloured by member. */
export function ByteMap({
  shape,
  bytes,
}: {
  readonly shape: RecordShape;
  readonly bytes?: Uint8Array;
}): VNode {
  const length = lengthOf(shape);
  const owners = byteOwners(shape, Math.min(length, ROW_BYTES * MAX_ROWS));
  const starts = Array.from({ length: Math.ceil(owners.length / ROW_BYTES) }, (_, row) => row * ROW_BYTES);

  function run(offsets: readonly number[]): VNode {
    const owner = owners[offsets[0]];
    const name = owner < 0 ? 'padding' : shape.members[owner].name;
    const isSuspect = owner < 0 && offsets.some((offset) => bytes?.[offset]);
    const kind = owner >= 0 ? hueClass(owner) : isSuspect ? 'padding suspect' : 'padding';
    return (
      <span
        key={offsets[0]}
        class={`run ${kind}`}
        style={{ gridColumn: `span ${offsets.length}` }}
        title={name}
      >
        <small>{name}</small>
        <span>
          {offsets.map((offset) => (
            <code key={offset}>
              {bytes?.[offset] === undefined ? '··' : hex(BigInt(bytes[offset]), 8).slice(2)}
            </code>
          ))}
        </span>
      </span>
    );
  }

  return (
    <figure class="bytemap" aria-label="Bytes by member">
      {starts.map((start) => (
        <div key={start}>
          <small class="muted">{start}</small>
          {runsOf(owners, start).map(run)}
        </div>
      ))}
      {length > owners.length && (
        <figcaption class="muted">and {counted(length - owners.length, 'more byte')}</figcaption>
      )}
    </figure>
  );
}
