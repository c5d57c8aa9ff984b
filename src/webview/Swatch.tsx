import type { VNode } from 'preact';

/** `#RRGGBBAA`, from channels between 0 and 1. */
export function cssColour(channels: readonly number[]): string {
  const bytes = channels.map((channel) =>
    Math.round(channel * 255)
      .toString(16)
      .padStart(2, '0'),
  );
  return `#${bytes.join('').toUpperCase()}`;
}

/** One half is opaque, so that a transparent colour can still be seen; the other lies over a chequerboard. */
export function Swatch({ colour }: { readonly colour: readonly number[] }): VNode {
  const css = cssColour(colour);
  return (
    <span
      class="swatch"
      role="img"
      aria-label={`Colour ${css}`}
      style={{ '--colour': css, '--opaque': css.slice(0, 7) }}
    />
  );
}
