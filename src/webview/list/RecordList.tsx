import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { RecordShape } from '../../codec/record';
import { printPart } from '../../codec/recordBytes';
import { isOneValue, type Part, partsOf, wholeOf } from '../../codec/recordParts';
import type { DecodedColumn } from '../../features/lists/decoded';
import { counted } from '../../features/lists/list';
import { hasMoreScalars, MAX_SCALARS, recordTable, scalarsOf } from '../../features/lists/records/columns';
import { paddingWarning, rowPaddingWarning } from '../../features/lists/records/padding';
import { readRecords } from '../../features/lists/records/read';
import { bytesOfRow, type RecordRows } from '../../features/lists/records/rows';
import { useInspector } from '../context';
import { MAX_EDITED_BYTES, type OpenRecord } from '../record/openRecord';
import { DecodedView, type Place } from './DecodedView';
import { ListFrame, type ListProps } from './ListFrame';

/** The members beside the array that the rows are in. */
function headerParts(part: Part, array: Part): Part[] {
  if (part.path === array.path) return [];
  const holdsArray = part.trail.every((index, depth) => index === array.trail[depth]);
  return holdsArray ? [...partsOf(part)].flatMap((child) => headerParts(child, array)) : [part];
}

function Header({ shape, rows }: { readonly shape: RecordShape; readonly rows: RecordRows }): VNode | null {
  const { header, kind } = rows;
  if (!header || !kind.array) return null;
  return (
    <section class="stack header" aria-label="Header">
      <h2>Header</h2>
      <dl class="facts">
        {headerParts(wholeOf(shape), kind.array).flatMap((part) => [
          <dt key={`name ${part.path}`}>{part.path}</dt>,
          <dd key={`value ${part.path}`}>
            <code>{printPart(part, header)}</code>
          </dd>,
        ])}
      </dl>
    </section>
  );
}

/** After the table has been painted, since every row is read. */
function usePaddingWarnings(shape: RecordShape, rows: RecordRows | undefined): string[] {
  const [found, setFound] = useState<{ rows: RecordRows; warnings: (string | undefined)[] }>();
  useEffect(() => {
    if (!rows || rows.known) return setFound(undefined);
    const { header, kind } = rows;
    const inHeader = header && kind.array && paddingWarning(shape, header, kind.array.offset, 'the header');
    setFound({ rows, warnings: [inHeader, rowPaddingWarning(rows)] });
  }, [shape, rows]);
  return found && found.rows === rows ? found.warnings.filter((warning) => warning !== undefined) : [];
}

/** The packed scalar that a column shows all or a part of. */
function packedMemberOf({ kind }: RecordRows, { name }: DecodedColumn): string | undefined {
  return scalarsOf(kind.shape).find(
    ({ path, shape }) =>
      shape.layout && (name === path || name.startsWith(isOneValue(shape) ? `${path} ` : `${path}.`)),
  )?.path;
}

interface Props extends ListProps {
  readonly record: OpenRecord;
  readonly place: Place;
}

/** A list that is decoded by a record. */
export function RecordList({ record, place, ...frame }: Props): VNode | null {
  const { shape, alternatives } = record;
  const { value, show } = useInspector();
  const { list, choices } = frame.opened;
  const read = useMemo(
    () => ('error' in list ? list : readRecords(list, shape, choices)),
    [list, shape, choices],
  );
  const rows = 'error' in read ? undefined : read;
  const table = useMemo(() => rows && recordTable(rows), [rows]);
  const padding = usePaddingWarnings(shape, rows);

  function open(index: number, column?: DecodedColumn): void {
    if (!rows) return;
    const bytes = bytesOfRow(rows, index);
    const row = {
      index,
      array: rows.kind.array?.path,
      member: column && packedMemberOf(rows, column),
      isMatched: rows.known !== undefined,
    };
    const opened = { shape, alternatives, bytes: bytes.length > MAX_EDITED_BYTES ? undefined : bytes, row };
    show({ layout: value.layout, word: value.word, record: opened });
  }

  if (!frame.active) return null;
  const isCut = rows && hasMoreScalars(rows.kind.shape);
  const cut = isCut
    ? [`Only the first ${MAX_SCALARS} numbers of each row are columns. An array can be chosen under Rows.`]
    : [];
  return (
    <ListFrame
      {...frame}
      record={record}
      isMatched={rows?.known !== undefined}
      size={counted(rows?.count ?? 0, 'record')}
      notation={rows?.notation}
      notes={[...(rows?.notes ?? []), ...cut]}
      warnings={[...(rows?.warnings ?? []), ...padding]}
      error={'error' in read ? read.error : undefined}
    >
      {rows && <Header shape={shape} rows={rows} />}
      {table && table.count > 0 && <DecodedView table={table} place={place} onOpen={open} />}
    </ListFrame>
  );
}
