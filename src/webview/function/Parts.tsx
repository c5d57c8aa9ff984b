import type { VNode } from 'preact';
import { cssColour } from '../../codec/colour';
import { componentNames } from '../../codec/decode';
import type { Layout } from '../../codec/layout';
import { shortest } from '../../codec/print';
import { pictureOf } from '../../features/function/pictures';
import type { Laid } from '../../features/function/words';
import { notedComponents } from '../../features/hover/notes';
import type { Scalar } from '../../program/operations';
import type { Type } from '../../program/types';
import { DOUBLE, type ScalarType } from '../../syntax/scalarType';
import { useInspector } from '../context';
import { Swatch } from '../Swatch';
import { BitGrid } from '../value/BitGrid';
import { Direction } from '../value/Picture';
import { fieldHue } from '../value/segments';

// What inputs and results have in common.

/** The same in every language: `u32`, `f32×3`. */
export function typeLabel(type: Type): string {
  if ('element' in type) return `${typeLabel(type.element)}×${type.length}`;
  if (!('width' in type)) return '';
  return type.kind === 'bool'
    ? 'bool'
    : `${type.kind === 'float' ? 'f' : type.signed ? 'i' : 'u'}${type.width}`;
}

export function VectorPicture({
  lanes,
  names,
}: {
  readonly lanes: readonly Scalar[];
  readonly names: readonly string[];
}): VNode | null {
  const isWhole = lanes.some((lane) => typeof lane === 'bigint' || (Number.isInteger(lane) && lane > 1));
  const picture =
    isWhole && lanes.every((lane) => Number.isInteger(Number(lane)))
      ? undefined
      : pictureOf(lanes.map(Number), names);
  if (!picture) return null;
  if (picture.kind === 'direction') return <Direction vector={picture.vector} />;
  return (
    <figure class="picture">
      <Swatch colour={picture.channels} />
      <figcaption>{picture.clipped ? 'clipped to 1' : <code>{cssColour(picture.channels)}</code>}</figcaption>
    </figure>
  );
}

/** How many bits a value shows as a word. Undefined if it is no whole number, or too large for one. */
export function wordWidth(value: Scalar, type: ScalarType): number | undefined {
  if (type.kind === 'int' && !type.abstract) return type.width;
  if (type.kind === 'bool' || (typeof value === 'number' && !Number.isInteger(value))) return undefined;
  if (type.kind === 'float' && type !== DOUBLE) return undefined;
  if (type === DOUBLE) return value >= -(2 ** 31) && value < 2 ** 32 ? 32 : undefined;
  return value >= -(2n ** 63n) && value < 2n ** 64n ? 64 : undefined;
}

/** A recovered scale has seven digits, so a narrow field's value has no more. */
function brief(component: string, width: number): string {
  return width <= 32 && /^-?\d+\.\d{10}/.test(component) ? shortest(Number(component)) : component;
}

interface WordProps {
  readonly label: string;
  readonly value: Scalar;
  readonly width: number;
  readonly laid?: Laid;
  /** Absent for a result, whose bits can't be changed. */
  readonly onChange?: (word: bigint) => void;
}

/** A word's bits, and what its fields hold. */
export function WordBits({ label, value, width, laid, onChange }: WordProps): VNode {
  const { show } = useInspector();
  const { layout, notes } = laid ?? {};
  const word = BigInt.asUintN(width, BigInt(value));
  const plain: Layout = { width, fields: [{ name: 'bits', kind: 'uint', offset: 0, width }] };
  const shown = layout ? { ...layout, width: Math.max(layout.width, width) } : plain;
  const components = layout ? notedComponents(layout, word, notes) : [];
  return (
    <div class={layout ? 'word-bits' : 'word-bits plain'} role="group" aria-label={`Bits of ${label}`}>
      <div inert={!onChange}>
        <BitGrid
          layout={shown}
          word={word}
          onPaint={(mask, set) => onChange?.(set ? word | mask : word & ~mask)}
        />
      </div>
      {layout && (
        <p class="field-values small">
          {componentNames(layout).map((name, index) => (
            <span key={index} class={layout.step ? undefined : fieldHue(layout, index)}>
              <b>{name}</b> <code>{brief(components[index], layout.fields[index].width)}</code>
              {notes?.at(index)?.assumedWidth && <span class="muted"> (width assumed)</span>}
            </span>
          ))}
          <button
            class="link end"
            title="Open this word in the Value view"
            onClick={() => show({ layout, word })}
          >
            {layout.id ? `Inspect as ${layout.id}` : 'Inspect'}
          </button>
        </p>
      )}
    </div>
  );
}
