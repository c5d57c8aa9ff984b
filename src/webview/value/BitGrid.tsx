import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { Layout } from '../../codec/layout';
import { useWidth } from '../useWidth';
import { segmentsByBit, type Segment } from './segments';

const MIN_CELL_PIXELS = 15;

interface Props {
  readonly layout: Layout;
  readonly word: bigint;
  /** Sets or clears the bits of `mask`. Calls for one drag share a `gesture`. */
  readonly onPaint: (mask: bigint, set: boolean, gesture?: object) => void;
}

interface Stroke {
  readonly set: boolean;
  mask: bigint;
  last: number;
}

function maskBetween(one: number, other: number): bigint {
  return (2n << BigInt(Math.max(one, other))) - (1n << BigInt(Math.min(one, other)));
}

function bitOf(element: EventTarget | null): number | undefined {
  const bit = element instanceof HTMLElement ? element.dataset.bit : undefined;
  return bit === undefined ? undefined : Number(bit);
}

/** One row's bits, high to low, in runs that share a segment. */
function runs(segments: readonly Segment[], high: number, low: number): number[][] {
  const result: number[][] = [];
  for (let bit = high; bit >= low; bit--) {
    if (bit === high || segments[bit] !== segments[bit + 1]) result.push([]);
    result[result.length - 1].push(bit);
  }
  return result;
}

export function BitGrid({ layout, word, onPaint }: Props): VNode {
  const grid = useRef<HTMLDivElement>(null);
  const stroke = useRef<Stroke | undefined>(undefined);
  const [visited, setVisited] = useState(Infinity);
  const segments = useMemo(() => segmentsByBit(layout), [layout]);
  const pixels = useWidth(grid);

  const top = layout.width - 1;
  const fitting = [32, 16].find((count) => pixels >= count * MIN_CELL_PIXELS) ?? 8;
  const perRow = Math.min(layout.width, fitting);
  const rowOf = (bit: number): number => Math.floor(bit / perRow);
  const isSet = (bit: number): boolean => ((word >> BigInt(bit)) & 1n) === 1n;

  function focus(bit: number): void {
    grid.current?.querySelector<HTMLElement>(`[data-bit="${bit}"]`)?.focus();
  }

  function startStroke(event: PointerEvent): void {
    const bit = bitOf(event.target);
    if (bit === undefined || event.button !== 0) return;
    stroke.current = { set: !isSet(bit), mask: maskBetween(bit, bit), last: bit };
    onPaint(stroke.current.mask, stroke.current.set, stroke.current);
  }

  function continueStroke(event: PointerEvent): void {
    if (event.buttons !== 1) stroke.current = undefined;
    const current = stroke.current;
    const bit = bitOf(document.elementFromPoint(event.clientX, event.clientY));
    if (!current || bit === undefined || bit === current.last) return;
    // A quick drag reports only some of the cells that it crosses.
    current.mask |= maskBetween(rowOf(bit) === rowOf(current.last) ? current.last : bit, bit);
    current.last = bit;
    onPaint(current.mask, current.set, current);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const bit = bitOf(event.target);
    if (bit === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    const moves: Record<string, number | undefined> = {
      ArrowLeft: bit + 1,
      ArrowRight: bit - 1,
      ArrowUp: bit + perRow,
      ArrowDown: bit - perRow,
      Home: top,
      End: 0,
      0: bit - 1,
      1: bit - 1,
    };
    const next = moves[event.key];
    if (next === undefined) return;
    event.preventDefault();
    const typed = /\d/.test(event.key);
    if (typed) onPaint(maskBetween(bit, bit), event.key === '1');
    if (next < 0 || next > top) return;
    const vertical = /Up|Down/.test(event.key);
    if (event.shiftKey && !typed) onPaint(maskBetween(vertical ? next : bit, next), isSet(bit));
    focus(next);
  }

  function cell(bit: number): VNode {
    return (
      <button
        key={bit}
        class="bit"
        data-bit={bit}
        aria-label={`Bit ${bit}, ${segments[bit].name}`}
        title={`Bit ${bit}, ${segments[bit].name}`}
        aria-pressed={isSet(bit)}
        tabIndex={bit === Math.min(visited, top) ? 0 : -1}
        onFocus={() => setVisited(bit)}
        // A pointer has already flipped the bit on its way down; this is for Space, Enter and screen readers.
        onClick={(event) => event.detail === 0 && onPaint(maskBetween(bit, bit), !isSet(bit))}
      >
        {isSet(bit) ? 1 : 0}
      </button>
    );
  }

  function run(bits: number[]): VNode {
    const { className, label, name } = segments[bits[0]];
    return (
      <div key={bits[0]} class={`run ${className}`} style={{ gridColumn: `span ${bits.length}` }}>
        <div class="numbers" aria-hidden="true">
          <span>{bits[0]}</span>
          {bits.length > 1 && <span>{bits.at(-1)}</span>}
        </div>
        <div class="cells">{bits.map(cell)}</div>
        <div class="label" aria-hidden="true" title={name}>
          {label}
        </div>
      </div>
    );
  }

  const rows = Array.from({ length: rowOf(top) + 1 }, (_, index) => rowOf(top) - index);
  const blanks = rows.length * perRow - layout.width;
  return (
    <div
      ref={grid}
      class="bits"
      role="group"
      aria-label="Bits. Arrow keys move, Space flips, and Shift with an arrow paints."
      style={{ gridTemplateColumns: `repeat(${perRow}, minmax(0, 32px))` }}
      onPointerDown={startStroke}
      onPointerMove={continueStroke}
      onPointerUp={() => (stroke.current = undefined)}
      onKeyDown={onKeyDown}
    >
      {blanks > 0 && <div style={{ gridColumn: `span ${blanks}` }} />}
      {rows.flatMap((row) => runs(segments, Math.min(top, (row + 1) * perRow - 1), row * perRow).map(run))}
    </div>
  );
}
