import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { hex, printCount } from '../../codec/print';
import type { RecordShape } from '../../codec/record';
import { extentOf, runTimeArrayOf } from '../../codec/recordParts';
import { counted } from '../../features/lists/list';
import { paddingWarning } from '../../features/lists/records/padding';
import { InspectorContext, useInspector } from '../context';
import { FormatPicker } from '../FormatPicker';
import { SourceBar, type SourceProps } from '../value/SourceBar';
import { Feedback } from '../value/TextInput';
import { OPENED_TEXT } from '../value/useEditor';
import { HEX_INPUT } from '../value/Word';
import { ByteMap } from './ByteMap';
import { bytesReader, recordsIn } from './entry';
import { Members } from './Members';
import { lengthOf, MAX_EDITED_BYTES, type OpenRecord, shownOf } from './openRecord';
import { RecordBar } from './RecordBar';

const MAX_INPUT_ROWS = 4;

/** Words where the bytes make whole ones, 16 bytes a line. */
function printBytes(bytes: Uint8Array): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const size = bytes.length % 4 === 0 ? 4 : 1;
  const texts = Array.from({ length: bytes.length / size }, (_, at) => {
    const number = size > 1 ? view.getUint32(at * 4, true) : bytes[at];
    return hex(BigInt(number), size * 8) + (((at + 1) * size) % 16 ? ' ' : '\n');
  });
  return texts.join('').trimEnd();
}

function BytesInput({ shape, bytes }: { readonly shape: RecordShape; readonly bytes?: Uint8Array }): VNode {
  const { value, draft, named, type, endTyping, cancelTyping, openList } = useInspector();
  const own = draft?.input === HEX_INPUT ? draft : undefined;

  function onPaste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData('text') ?? '';
    if (recordsIn(value, text) !== 'many') return;
    event.preventDefault();
    openList({ name: 'Pasted list', text });
  }

  return (
    <section>
      <label class="labelled">
        <span>Bytes or words</span>
        <textarea
          id={HEX_INPUT}
          class="undoes-value"
          aria-label="Bytes or words"
          aria-invalid={own?.error !== undefined}
          placeholder="Paste bytes, words, a hex dump, or a value for each member"
          rows={Math.min(Math.ceil(lengthOf(shape) / 16), MAX_INPUT_ROWS)}
          spellcheck={false}
          value={own && (!own.ended || own.error) ? own.text : bytes ? printBytes(bytes) : ''}
          onPaste={onPaste}
          onInput={(event) => type(HEX_INPUT, event.currentTarget.value, bytesReader, named)}
          onBlur={() => own && endTyping()}
          onKeyDown={({ key }) => key === 'Escape' && own && (!own.ended || own.error) && cancelTyping()}
        />
      </label>
      <Feedback inputs={[HEX_INPUT, OPENED_TEXT]} />
    </section>
  );
}

function warningsOn(shape: RecordShape, bytes: Uint8Array): string[] {
  const tail = runTimeArrayOf(shape);
  const room = Math.max(lengthOf(shape), tail ? tail.offset + tail.shape.stride : shape.stride);
  return [
    bytes.length < extentOf(shape) &&
      `Only ${printCount(bytes.length)} of the ${counted(lengthOf(shape), 'byte')} of ${shape.name} ${bytes.length === 1 ? 'is' : 'are'} given.`,
    bytes.length > room &&
      `The data goes on for ${counted(bytes.length - room, 'byte')} after the end of ${shape.name}.`,
    paddingWarning(shape, bytes, room),
  ].filter((warning) => typeof warning === 'string');
}

/** A key that changes when another row of the list is opened, so that its member is opened too. */
function useSerial(row: OpenRecord['row']): number {
  const last = useRef({ row, serial: 0 });
  if (row && row !== last.current.row) last.current = { row, serial: last.current.serial + 1 };
  return last.current.serial;
}

/** One record: its bytes, and each member with inputs for its value. */
export function RecordView({
  record,
  ...follow
}: { readonly record: OpenRecord } & Omit<SourceProps, 'source'>): VNode {
  const inspector = useInspector();
  const { shape } = shownOf(record);
  const { bytes, row } = record;
  const tooLarge = lengthOf(shape) > MAX_EDITED_BYTES;
  const serial = useSerial(row);
  const map = <ByteMap shape={shape} bytes={bytes} />;
  // A tall map would push the members out of sight.
  const isShort = lengthOf(shape) <= MAX_INPUT_ROWS * 16;
  return (
    <div class="view">
      {inspector.host.inEditor && <SourceBar source={undefined} {...follow} />}
      <FormatPicker />
      <RecordBar record={record} />
      {row && (
        <p class="muted">
          Opened from the list: <code>{`${row.array ?? shape.name}[${row.index}]`}</code>. Edits change this
          copy alone.{row.isMatched && ' What the table has no column for is 0 here.'}
        </p>
      )}
      {tooLarge ? (
        <p class="remark">
          A record of over {MAX_EDITED_BYTES / 1024} KiB is not edited as one value. Open its data in the
          list, and there an element of an array.
        </p>
      ) : (
        <BytesInput shape={shape} bytes={bytes} />
      )}
      {(bytes ? warningsOn(shape, bytes) : []).map((warning) => (
        <p key={warning} class="remark doubt">
          {warning}
        </p>
      ))}
      {isShort && map}
      {/* A vector that is pasted into a member is never a list. */}
      <InspectorContext.Provider value={{ ...inspector, openIfList: () => false }}>
        <Members key={`${serial} ${shape.name}`} shape={shape} offsetsOnly={tooLarge} first={row?.member} />
      </InspectorContext.Provider>
      {!isShort && map}
    </div>
  );
}
