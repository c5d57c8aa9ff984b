import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { type DecodedColumn, type DecodedTable, numberColumns } from '../../features/lists/decoded';
import { ListImage, type ImageSettings } from './ListImage';
import { ListTable } from './ListTable';
import { Summary } from './Summary';

/** Where the user is in a list. It is kept while another view is shown, or another decoder is tried. */
export interface Place {
  readonly selection: { readonly row: number };
  readonly select: (row: number) => void;
  readonly image: ImageSettings;
  readonly setImage: (settings: ImageSettings) => void;
}

export function usePlace(): Place {
  const [selection, setSelection] = useState({ row: 0 });
  const [image, setImage] = useState<ImageSettings>({});
  return { selection, select: (row) => setSelection({ row }), image, setImage };
}

interface Props {
  readonly table: DecodedTable;
  readonly place: Place;
  /** Never called for a bad row. */
  readonly onOpen: (row: number, column?: DecodedColumn) => void;
}

/** The table, the ranges and the image of any decoder's columns. */
export function DecodedView({ table, place, onOpen }: Props): VNode {
  const { selection, select, image, setImage } = place;
  const grid = useRef<HTMLDivElement>(null);
  const { count } = table;
  const shownSelection = useMemo(() => (selection.row < count ? selection : { row: 0 }), [selection, count]);

  function pick(row: number): void {
    select(row);
    // Scrolling to the table would move the image from under the pointer.
    grid.current?.querySelector<HTMLElement>('[role=grid]')?.focus({ preventScroll: true });
  }

  function open(row: number, column?: DecodedColumn): void {
    select(row);
    if (!table.bad.has(row)) onOpen(row, column);
  }

  return (
    <>
      <div ref={grid}>
        <ListTable table={table} selection={shownSelection} onSelect={select} onOpen={open} />
      </div>
      {count > 0 && numberColumns(table).length > 0 && (
        <div class="stack">
          <Summary table={table} />
          <ListImage
            table={table}
            settings={image}
            onChange={setImage}
            selected={shownSelection.row}
            onPick={pick}
            onOpen={open}
          />
        </div>
      )}
    </>
  );
}
