import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { isColour } from '../../codec/catalogue';
import { printCount } from '../../codec/print';
import { imageOf } from '../../features/lists/image';
import { Exposure, isHdr } from '../Exposure';
import type { Decoded } from './decoded';
import { NumberInput } from './NumberInput';

/** The longest side that every browser allows a canvas. */
const MAX_SIDE = 16_384;

export interface ImageSettings {
  readonly width?: number;
  readonly component?: number;
  readonly opaque?: boolean;
  readonly stops?: number;
}

interface Props {
  readonly decoded: Decoded;
  readonly settings: ImageSettings;
  readonly onChange: (settings: ImageSettings) => void;
  readonly onPick: (row: number) => void;
}

/** A square if the count is one, or else the power of two that comes nearest to a square. */
function likelyWidth(count: number): number {
  const side = Math.sqrt(count);
  return Number.isInteger(side) ? side : 2 ** Math.ceil(Math.log2(side));
}

export function ListImage({ decoded, settings, onChange, onPick }: Props): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [pointed, setPointed] = useState<number>();
  const { words, layout, summary } = decoded;
  const { opaque, stops = 0 } = settings;
  const component = (settings.component ?? Infinity) < summary.length ? settings.component : undefined;
  const width = Math.min(settings.width || likelyWidth(words.count), words.count);
  const height = Math.ceil(words.count / width);
  const drawable = Math.max(width, height) <= MAX_SIDE;

  useEffect(() => {
    if (!canvas.current) return;
    const exposure = isHdr(decoded.layout) ? 2 ** stops : 1;
    const options = { width, component, opaque, exposure };
    const image = imageOf(decoded.words, decoded.layout, decoded.values, decoded.summary, options);
    canvas.current.getContext('2d')?.putImageData(new ImageData(image.pixels, image.width), 0, 0);
  }, [decoded, width, component, opaque, stops]);

  function rowAt({ offsetX, offsetY }: MouseEvent): number | undefined {
    const scale = width / canvas.current!.clientWidth;
    const row = Math.floor(Math.max(offsetY, 0) * scale) * width + Math.floor(Math.max(offsetX, 0) * scale);
    return row < words.count ? row : undefined;
  }

  return (
    <section class="stack" aria-label="Image">
      <h2>Image</h2>
      <div class="toolbar">
        <NumberInput
          label="Image width"
          placeholder={String(width)}
          initial={settings.width}
          onChange={(value) => onChange({ ...settings, width: value })}
        />
        {summary.length > 1 && (
          <label class="labelled">
            <span>Show</span>
            <select
              aria-label="Show"
              value={component ?? ''}
              onChange={({ currentTarget: { value } }) =>
                onChange({ ...settings, component: value ? Number(value) : undefined })
              }
            >
              <option value="">all fields</option>
              {summary.map(({ name }, index) => (
                <option key={index} value={index}>
                  {name}
                </option>
              ))}
            </select>
          </label>
        )}
        {isColour(layout) && summary.length > 3 && (
          <label class="check">
            <input
              type="checkbox"
              checked={opaque}
              onChange={() => onChange({ ...settings, opaque: !opaque })}
            />
            Ignore alpha
          </label>
        )}
        {isHdr(layout) && (
          <Exposure stops={stops} onChange={(value) => onChange({ ...settings, stops: value })} />
        )}
      </div>
      {drawable ? (
        <canvas
          ref={canvas}
          width={width}
          height={height}
          style={{ maxWidth: `${Math.max(width, Math.min(width * 32, (420 * width) / height))}px` }}
          role="img"
          aria-label={`The values as an image of ${width} by ${height} pixels`}
          onMouseMove={(event) => setPointed(rowAt(event))}
          onMouseLeave={() => setPointed(undefined)}
          onClick={(event) => onPick(rowAt(event) ?? words.count - 1)}
        />
      ) : (
        <p class="problem">
          An image is limited to {printCount(MAX_SIDE)} pixels a side. Choose another width.
        </p>
      )}
      <p class="muted">
        {width} × {height}.{' '}
        {pointed === undefined
          ? 'NaN and bad cells are magenta. Click a pixel to find its row.'
          : `(${pointed % width}, ${Math.floor(pointed / width)}) is index ${pointed}.`}
      </p>
    </section>
  );
}
