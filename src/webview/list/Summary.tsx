import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { printCount, shortest } from '../../codec/print';
import {
  type DecodedColumn,
  type DecodedTable,
  type NumberColumn,
  numberColumns,
} from '../../features/lists/decoded';
import { type ColumnSummary, summaryOf } from '../../features/lists/summary';
import { fieldHue, hueClass } from '../value/segments';

const CARDS_AT_FIRST = 64;
/** The page answers the user between slices of this length. */
const SLICE_MS = 30;

export function columnHue(column: DecodedColumn): string | undefined {
  if (column.hue !== undefined) return hueClass(column.hue);
  if ('text' in column) return undefined;
  const { layout, component = 0 } = column.origin ?? {};
  return layout && !layout.step ? fieldHue(layout, component) : hueClass(component);
}

function Histogram({ bins, label }: { readonly bins: Uint32Array; readonly label: string }): VNode {
  const tallest = Math.max(...bins);
  // A lone bin keeps a bar's width, and a bin that holds anything stays visible beside a tall one.
  const slots = bins.length > 1 ? bins.length : 16;
  const bars = Array.from(bins, (count, bin) =>
    count ? `M${bin + (slots - bins.length) / 2} 40h.88v-${Math.max((40 * count) / tallest, 1.5)}h-.88z` : '',
  );
  return (
    <svg
      class="histogram"
      viewBox={`0 0 ${slots} 40`}
      preserveAspectRatio="none"
      role="img"
      aria-label={label}
    >
      <path d={bars.join('')} />
    </svg>
  );
}

function Count({
  label,
  count,
  bad,
}: {
  readonly label: string;
  readonly count: number;
  readonly bad?: boolean;
}): VNode {
  return (
    <span class={count === 0 ? 'muted' : bad ? 'warning' : undefined}>
      {printCount(count)} {label}
    </span>
  );
}

function Card({
  column,
  summary,
}: {
  readonly column: NumberColumn;
  readonly summary: ColumnSummary;
}): VNode {
  const { name, min, max, exactRange, mean, nan, infinite, saturated, histogram } = summary;
  const [low, high] = exactRange?.map(String) ?? [min, max].map((value) => shortest(value, column.double));
  const finite = histogram.length > 0;
  return (
    <div class={`card ${columnHue(column)}`} role="group" aria-label={`Summary of ${name}`}>
      <div class="ends">
        <b title={name}>{name}</b>
        {finite && <span class="muted">mean {Number(mean.toPrecision(4))}</span>}
      </div>
      <Histogram
        bins={histogram}
        label={finite ? `Histogram of ${name}, from ${low} to ${high}` : 'No histogram'}
      />
      <div class="ends">
        <code title="Smallest">{finite ? low : 'no finite value'}</code>{' '}
        <code title="Largest">{finite && high}</code>
      </div>
      <div class="counts">
        <Count label="NaN" count={nan} bad /> <Count label="infinite" count={infinite} bad />{' '}
        <Count label="saturated" count={saturated} />
      </div>
    </div>
  );
}

/** Works out one column after another, so that a wide table never holds up the page. */
export function Summary({ table }: { readonly table: DecodedTable }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const [done, setDone] = useState({ table, cards: [] as VNode[] });
  const { length } = numberColumns(table);

  useEffect(() => {
    const columns = numberColumns(table).slice(0, showsAll ? undefined : CARDS_AT_FIRST);
    const cards: VNode[] = [];
    let timer: ReturnType<typeof setTimeout> | undefined;
    function work(): void {
      const end = performance.now() + SLICE_MS;
      while (cards.length < columns.length && performance.now() < end) {
        const column = columns[cards.length];
        cards.push(<Card key={cards.length} column={column} summary={summaryOf(table, column)} />);
      }
      setDone({ table, cards: [...cards] });
      if (cards.length < columns.length) timer = setTimeout(work);
    }
    work();
    return () => clearTimeout(timer);
  }, [table, showsAll]);

  return (
    <section class="summary" aria-label="Range of each field" aria-busy={done.table !== table}>
      {done.cards}
      {!showsAll && length > CARDS_AT_FIRST && (
        <button onClick={() => setShowsAll(true)}>Show all {printCount(length)} columns</button>
      )}
    </section>
  );
}
