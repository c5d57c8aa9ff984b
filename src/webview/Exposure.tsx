import type { VNode } from 'preact';
import { isColour } from '../codec/catalogue';
import type { Layout } from '../codec/layout';

export function isHdr(layout: Layout): boolean {
  return (
    isColour(layout) && (layout.step !== undefined || layout.fields.some(({ kind }) => kind === 'float'))
  );
}

/** A slider in stops: each one doubles the light. */
export function Exposure({
  stops,
  onChange,
}: {
  readonly stops: number;
  readonly onChange: (stops: number) => void;
}): VNode {
  const text = `${stops > 0 ? '+' : ''}${stops} EV`;
  return (
    <label class="exposure">
      <input
        type="range"
        min={-16}
        max={16}
        step={0.5}
        value={stops}
        aria-label="Exposure"
        aria-valuetext={text}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
      <span class="muted">exposure {text}</span>
    </label>
  );
}
