import type { VNode } from 'preact';
import { cssColour } from '../codec/colour';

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
