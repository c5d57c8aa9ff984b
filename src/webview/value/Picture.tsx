import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { cssColour, displayColour } from '../../codec/colour';
import { componentNames, decode } from '../../codec/decode';
import type { Layout } from '../../codec/layout';
import { shortest } from '../../codec/print';
import { Exposure, isHdr } from '../Exposure';
import { Swatch } from '../Swatch';

/** The x, y and z of a layout that can hold a normal. */
function direction(layout: Layout, word: bigint): number[] | undefined {
  const names = componentNames(layout);
  const axes = ['x', 'y', 'z'].map((axis) =>
    names.findIndex((name) => RegExp(`^(n|normal)?[._]?${axis}$`, 'i').test(name)),
  );
  if (axes.includes(-1)) return undefined;
  const canBeNegative = (index: number): boolean => {
    const field = layout.fields[index];
    return field.kind === 'snorm' || field.kind === 'float' || (field.bias ?? 0) < 0;
  };
  if (!layout.step && !axes.every(canBeNegative)) return undefined;
  const values = decode(layout, word);
  return axes.map((index) => values[index]);
}

const [YAW, PITCH] = [0.6, 0.35];

/** Seen from a little above and to the right, with y up and z toward the viewer. */
function project([x, y, z]: readonly number[]): { x: number; y: number; behind: boolean } {
  const near = x * Math.sin(YAW) + z * Math.cos(YAW);
  return {
    x: x * Math.cos(YAW) - z * Math.sin(YAW),
    y: near * Math.sin(PITCH) - y * Math.cos(PITCH),
    behind: near * Math.cos(PITCH) + y * Math.sin(PITCH) < 0,
  };
}

export function Direction({ vector }: { readonly vector: readonly number[] }): VNode {
  const length = Math.hypot(...vector);
  const unit = vector.map((value) => value / length);
  const tip = project(unit);
  const foot = project([unit[0], 0, unit[2]]);
  return (
    <figure class="picture">
      <svg viewBox="-1.3 -1.3 2.6 2.6" role="img" aria-label={`Direction, of length ${shortest(length)}`}>
        <circle class="globe" r={1} />
        <ellipse class="globe" rx={1} ry={Math.sin(PITCH)} />
        {['x', 'y', 'z'].map((name, axis) => {
          const end = project([0, 0, 0].with(axis, 1));
          return (
            <g key={name} class={`axis hue${axis}`}>
              <line x2={end.x} y2={end.y} />
              <text x={end.x * 1.25} y={end.y * 1.25}>
                {name}
              </text>
            </g>
          );
        })}
        {Number.isFinite(tip.x + tip.y) && (
          <g class={tip.behind ? 'arrow behind' : 'arrow'}>
            <polyline points={`0,0 ${foot.x},${foot.y} ${tip.x},${tip.y}`} />
            <line x2={tip.x} y2={tip.y} />
            <circle cx={tip.x} cy={tip.y} r={0.09} />
          </g>
        )}
      </svg>
      <figcaption>length {Number(length.toPrecision(5))}</figcaption>
    </figure>
  );
}

export function Picture({ layout, word }: { readonly layout: Layout; readonly word: bigint }): VNode | null {
  const [stops, setStops] = useState(0);
  const hdr = isHdr(layout);
  const colour = displayColour(layout, word, hdr ? 2 ** stops : 1);
  if (colour) {
    return (
      <figure class="picture">
        <Swatch colour={colour} />
        <figcaption>
          {hdr ? <Exposure stops={stops} onChange={setStops} /> : <code>{cssColour(colour)}</code>}
        </figcaption>
      </figure>
    );
  }
  const vector = direction(layout, word);
  return vector ? <Direction vector={vector} /> : null;
}
