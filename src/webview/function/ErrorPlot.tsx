import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  CURVE_BINS,
  isMapped,
  MAP_COLUMNS,
  MAP_ROWS,
  printError,
  type Measured,
  type Tally,
} from '../../features/function/sweep';

interface Props {
  readonly measured: Measured;
  /** The input of a sample, as text. */
  readonly describe: (sample: number) => string;
  readonly onOpen: (sample: number) => void;
}

/** A bar for each stretch of the range: its worst error, and its mean within that. */
function Curve({ bins, total }: Measured): VNode {
  const bars = (errorOf: (bin: Tally) => number): string =>
    bins.map((bin, at) => (bin.count ? `M${at} 1v${-errorOf(bin) / (total.worst || 1)}h1V1z` : '')).join('');
  return (
    <>
      <path class="worst" d={bars(({ worst }) => worst)} />
      <path class="mean" d={bars(({ mean }) => mean)} />
    </>
  );
}

const SHADES = 12;

/** The sphere unrolled, with equal areas. The stronger the colour, the larger the worst error there. */
function SphereMap({ bins, total }: Measured): VNode {
  const least = Math.min(...bins.filter(({ count }) => count).map(({ worst }) => worst));
  const shadeOf = ({ worst }: Tally): number =>
    Math.round(((worst - least) / (total.worst - least || 1)) * (SHADES - 1));
  const cell = (at: number): string => `M${at % MAP_COLUMNS} ${Math.floor(at / MAP_COLUMNS)}h1v1h-1z`;
  return (
    <>
      {Array.from({ length: SHADES }, (_, shade) => (
        <path
          key={shade}
          class="mean"
          opacity={(shade + 1) / SHADES}
          d={bins.map((bin, at) => (bin.count && shadeOf(bin) === shade ? cell(at) : '')).join('')}
        />
      ))}
    </>
  );
}

function ticksOf({ measure }: Measured): readonly string[] {
  const { range, lane, label } = measure;
  if (isMapped(measure)) return ['−x', '−y', '+x', '+y', '−x'];
  const short = (value: number): string =>
    `${Number.isInteger(value) && value < 1e10 ? value : Number(value.toPrecision(3))}`;
  if (range.spread === 'unit') return ['−1', measure.count > 1 ? `${label}.x` : label, '1'];
  return [
    short(range.from[lane]),
    range.spread === 'log' ? `${label}, on a log scale` : label,
    short(range.to[lane]),
  ];
}

/** Where in its range an input has its errors. A click opens the worst input of that part. */
export function ErrorPlot({ measured, describe, onOpen }: Props): VNode {
  const [pointed, setPointed] = useState<number>();
  const { measure, bins, total } = measured;
  const mapped = isMapped(measure);
  const [columns, rows] = mapped ? [MAP_COLUMNS, MAP_ROWS] : [CURVE_BINS, 1];
  const print = (error: number): string => printError(error, measure.kind);
  const marked =
    pointed ?? bins.findIndex(({ count, worstSample }) => count && worstSample === total.worstSample);
  const bin = pointed === undefined || !bins.at(pointed)?.count ? undefined : bins[pointed];

  function binAt({ clientX, clientY, currentTarget }: MouseEvent): number {
    const { left, top, width, height } = (currentTarget as Element).getBoundingClientRect();
    const cell = (share: number, count: number): number =>
      Math.max(0, Math.min(Math.floor(share * count), count - 1));
    return cell((clientY - top) / height, rows) * columns + cell((clientX - left) / width, columns);
  }

  return (
    <figure class={mapped ? 'plot mapped' : 'plot'}>
      <div class="scale" aria-hidden="true">
        <span>{mapped ? '+z' : print(total.worst)}</span>
        <span>{mapped ? '−z' : 0}</span>
      </div>
      <svg
        viewBox={`0 0 ${columns} ${rows}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`Plot of the error of ${measure.label}, which is at most ${print(total.worst)}`}
        onPointerMove={(event) => setPointed(binAt(event))}
        onPointerLeave={() => setPointed(undefined)}
        onClick={(event) => bins[binAt(event)].count && onOpen(bins[binAt(event)].worstSample)}
      >
        {mapped ? <SphereMap {...measured} /> : <Curve {...measured} />}
        {marked >= 0 && <rect x={marked % columns} y={Math.floor(marked / columns)} width={1} height={1} />}
      </svg>
      <div class="ticks" aria-hidden="true">
        {ticksOf(measured).map((tick, index) => (
          <span key={index}>{tick}</span>
        ))}
      </div>
      <figcaption class="muted">
        {bin
          ? `Here: worst ${print(bin.worst)}, mean ${print(bin.mean)}. Click to open ${describe(bin.worstSample)}.`
          : mapped
            ? 'All directions. A stronger colour is a larger error, and the worst is outlined.'
            : 'Pale bars are the worst error in each stretch, and solid bars the mean.'}
      </figcaption>
    </figure>
  );
}
