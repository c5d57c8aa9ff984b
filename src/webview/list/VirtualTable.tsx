import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../../codec/integers';

const ROW_PIXELS = 22;
const MAX_VISIBLE_ROWS = 16;
const MANY_COLUMNS = 8;
/** Browsers cap an element's height, Firefox at about 17 million pixels. Past this the scroll bar is scaled. */
const MAX_SCROLL_PIXELS = 4_000_000;

interface Props {
  readonly rows: number;
  readonly headers: readonly ComponentChildren[];
  /** A value for `grid-template-columns`. */
  readonly columns: string;
  readonly cells: (row: number) => readonly ComponentChildren[];
  /** The table scrolls to it whenever this object changes. */
  readonly selection: { readonly row: number };
  readonly onSelect: (row: number) => void;
  readonly onOpen: (row: number, column?: number) => void;
}

function columnAt(row: Element, target: EventTarget | null): number | undefined {
  const column = [...row.children].findIndex((cell) => target instanceof Node && cell.contains(target));
  return column < 0 ? undefined : column;
}

/** Only the visible rows exist. `top` is the true position, which the scroll bar may be too coarse to hold. */
export function VirtualTable({ rows, headers, columns, cells, selection, onSelect, onOpen }: Props): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [wantedTop, setTop] = useState(0);
  const visible = Math.min(rows, MAX_VISIBLE_ROWS);
  const travel = (rows - visible) * ROW_PIXELS;
  const barTravel = Math.min(travel, MAX_SCROLL_PIXELS);
  const scale = travel / barTravel || 1;
  const top = clamp(wantedTop, 0, travel);

  function scrollTo(position: number): void {
    setTop(clamp(position, 0, travel));
    scroller.current?.scrollTo({ top: position / scale });
  }

  useLayoutEffect(() => {
    const rowTop = selection.row * ROW_PIXELS;
    scrollTo(Math.max(Math.min(top, rowTop), rowTop - (visible - 1) * ROW_PIXELS));
    // oxlint-disable-next-line react-hooks/exhaustive-deps -- only a new selection moves the view
  }, [selection]);

  function onScroll(): void {
    const bar = scroller.current?.scrollTop ?? 0;
    // A move of under a pixel is the bar catching up with `scrollTo`.
    if (Math.abs(bar - top / scale) >= 1) setTop(bar > barTravel - 1 ? travel : bar * scale);
  }

  function onWheel(event: WheelEvent): void {
    // Left to a scaled bar, one notch of the wheel would pass over rows that were never shown.
    if (scale === 1 || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
    const next = clamp(top + event.deltaY * (event.deltaMode === 0 ? 1 : ROW_PIXELS), 0, travel);
    if (next !== top) event.preventDefault();
    scrollTo(next);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const steps: Record<string, number | undefined> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -visible,
      PageDown: visible,
      Home: -rows,
      End: rows,
    };
    const step = steps[event.key];
    if (step) onSelect(clamp(selection.row + step, 0, rows - 1));
    else if (event.key === 'Enter') onOpen(selection.row);
    else return;
    event.preventDefault();
  }

  const first = Math.floor(top / ROW_PIXELS);
  const shown = Array.from({ length: Math.min(visible + 1, rows - first) }, (_, index) => first + index);
  const height = (visible + 1) * ROW_PIXELS;
  return (
    <div
      ref={scroller}
      class={headers.length > MANY_COLUMNS ? 'virtual wide' : 'virtual'}
      role="grid"
      aria-label="Decoded values. Enter opens a row."
      aria-rowcount={rows + 1}
      aria-activedescendant={shown.includes(selection.row) ? `row-${selection.row}` : undefined}
      tabIndex={0}
      style={{ '--columns': columns, '--row': `${ROW_PIXELS}px` }}
      onScroll={onScroll}
      onWheel={onWheel}
      onKeyDown={onKeyDown}
    >
      {/* The margin keeps the scroller as tall as the window, plus a horizontal bar if it gets one. */}
      <div class="track" style={{ height: `${height + barTravel}px`, marginBottom: `${-barTravel}px` }}>
        <div class="window" style={{ height: `${height}px` }}>
          <div class="row head" role="row" aria-rowindex={1}>
            {headers.map((header, column) => (
              <span key={column} role="columnheader">
                {header}
              </span>
            ))}
          </div>
          <div role="rowgroup" style={{ transform: `translateY(${first * ROW_PIXELS - top}px)` }}>
            {shown.map((row) => (
              <div
                key={row}
                id={`row-${row}`}
                class="row"
                role="row"
                aria-rowindex={row + 2}
                aria-selected={row === selection.row}
                onClick={({ currentTarget, target }) => onOpen(row, columnAt(currentTarget, target))}
              >
                {cells(row).map((cell, column) => (
                  <span key={column} role="gridcell">
                    {cell}
                  </span>
                ))}
              </div>
            ))}
          </div>
        </div>
      </div>
    </div>
  );
}
