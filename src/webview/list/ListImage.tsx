import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isColour } from '../../codec/catalogue';
import { clamp } from '../../codec/integers';
import { hex, printCount } from '../../codec/print';
import { cellText, type DecodedTable, numberColumns, type Picture } from '../../features/lists/decoded';
import { imageOf } from '../../features/lists/image';
import { Exposure, isHdr } from '../Exposure';
import { Choice } from './Choice';
import { NumberInput } from './NumberInput';

/** The longest side that every browser allows a canvas. */
const MAX_SIDE = 16_384;
const MAX_ZOOM = 32;
const ZOOMED_HEIGHT = 512;

export interface ImageSettings {
  readonly width?: number;
  /** By name, so that it outlasts a change of format. */
  readonly picture?: string;
  readonly opaque?: boolean;
  readonly stops?: number;
}

interface Props {
  readonly table: DecodedTable;
  readonly settings: ImageSettings;
  readonly onChange: (settings: ImageSettings) => void;
  readonly selected: number;
  readonly onPick: (row: number) => void;
  readonly onOpen: (row: number) => void;
}

/** A square if the count is one, or else the power of two that comes nearest to a square. */
function likelyWidth(count: number): number {
  const side = Math.sqrt(count);
  return Number.isInteger(side) ? side : 2 ** Math.ceil(Math.log2(side));
}

/** Which of `count` pixels is drawn at `position`. The browser draws from one whole device pixel to another. */
function pixelAt(position: number, from: number, to: number, count: number): number {
  const [start, end] = [from, to].map((edge) => Math.round(edge * devicePixelRatio));
  const middle = Math.floor(position * devicePixelRatio + 0.01) + 0.5;
  return clamp(Math.floor(((middle - start) * count) / (end - start)), 0, count - 1);
}

function picturesOf(table: DecodedTable): Picture[] {
  return [
    ...table.pictures,
    ...numberColumns(table).map((column) => ({ name: column.name, columns: [column] })),
  ];
}

function describePixel(table: DecodedTable, { columns }: Picture, index: number, width: number): string {
  const { origin } = columns[0];
  const isOneWord = origin && columns.every((column) => column.origin?.word === origin.word);
  const word = isOneWord ? `${hex(origin.word(index), origin.layout.width)} = ` : '';
  const value = table.bad.has(index)
    ? 'a bad cell'
    : word + columns.map((column) => cellText(column, index)).join(', ');
  return `(${index % width}, ${Math.floor(index / width)}) is index ${index}: ${value}`;
}

/** The table must have a column of numbers. */
export function ListImage({ table, settings, onChange, selected, onPick, onOpen }: Props): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [pointed, setPointed] = useState<number>();
  const pressed = useRef<number>(undefined);
  const { opaque, stops = 0 } = settings;
  const pictures = useMemo(() => picturesOf(table), [table]);
  const picture = pictures.find(({ name }) => name === settings.picture) ?? pictures[0];
  const { layout } = picture;
  const hasExposure = layout !== undefined && isHdr(layout);
  const width = Math.min(settings.width || likelyWidth(table.count), table.count);
  const height = Math.ceil(table.count / width);
  const drawable = Math.max(width, height) <= MAX_SIDE;

  useEffect(() => {
    if (!canvas.current) return;
    const image = imageOf(table, picture, { width, opaque, exposure: hasExposure ? 2 ** stops : 1 });
    canvas.current.getContext('2d')?.putImageData(new ImageData(image.pixels, image.width), 0, 0);
  }, [table, picture, width, opaque, hasExposure, stops]);

  /** Only pointer events have exact positions. Those of a click are rounded. */
  function rowAt({ clientX, clientY }: PointerEvent): number | undefined {
    const { left, right, top, bottom } = canvas.current!.getBoundingClientRect();
    const row = pixelAt(clientY, top, bottom, height) * width + pixelAt(clientX, left, right, width);
    return row < table.count ? row : undefined;
  }

  const zoom = clamp(Math.floor(ZOOMED_HEIGHT / height), 1, MAX_ZOOM);
  const described = pointed ?? selected;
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
        {pictures.length > 1 && (
          <Choice
            label="Show"
            options={pictures.map(({ name }) => name)}
            value={picture.name}
            onChange={(name) => onChange({ ...settings, picture: name })}
          />
        )}
        {layout && isColour(layout) && picture.columns.length > 3 && (
          <label class="check">
            <input
              type="checkbox"
              checked={opaque}
              onChange={() => onChange({ ...settings, opaque: !opaque })}
            />
            Ignore alpha
          </label>
        )}
        {hasExposure && (
          <Exposure stops={stops} onChange={(value) => onChange({ ...settings, stops: value })} />
        )}
      </div>
      {drawable ? (
        <canvas
          ref={canvas}
          width={width}
          height={height}
          style={{ '--side': `${width}px`, maxWidth: `${width * zoom}px` }}
          role="img"
          aria-label={`The values as an image of ${width} by ${height} pixels`}
          onPointerMove={(event) => setPointed(rowAt(event))}
          onPointerLeave={() => setPointed(undefined)}
          onPointerDown={(event) => (pressed.current = rowAt(event))}
          onClick={() => pressed.current !== undefined && onPick(pressed.current)}
          onDblClick={() => pressed.current !== undefined && onOpen(pressed.current)}
        />
      ) : (
        <p class="problem">
          An image is limited to {printCount(MAX_SIDE)} pixels a side. Choose another width.
        </p>
      )}
      <p class="readout">{described < table.count && describePixel(table, picture, described, width)}</p>
      <p class="muted">
        {width} × {height}. NaN and bad cells are magenta. Click a pixel to select its row, or double-click to
        open it.
      </p>
    </section>
  );
}
