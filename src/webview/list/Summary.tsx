import type { VNode } from 'preact';
import { needsDouble } from '../../codec/integers';
import type { Layout } from '../../codec/layout';
import { printCount, shortest } from '../../codec/print';
import type { ComponentSummary } from '../../features/lists/summary';
import { fieldHue, hueClass } from '../value/segments';

export function componentHue(layout: Layout, index: number): string {
  return layout.step ? hueClass(index) : fieldHue(layout, index);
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

export function Summary({
  layout,
  summary,
}: {
  readonly layout: Layout;
  readonly summary: readonly ComponentSummary[];
}): VNode {
  return (
    <section class="summary" aria-label="Range of each field">
      {summary.map(({ name, min, max, exactRange, mean, nan, infinite, saturated, histogram }, index) => {
        const double = !layout.step && needsDouble(layout.fields[index]);
        const [low, high] = exactRange?.map(String) ?? [min, max].map((value) => shortest(value, double));
        const finite = histogram.length > 0;
        return (
          <div
            key={index}
            class={`card ${componentHue(layout, index)}`}
            role="group"
            aria-label={`Summary of ${name}`}
          >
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
      })}
    </section>
  );
}
