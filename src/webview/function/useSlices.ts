import { useEffect, useState } from 'preact/hooks';

/** Short enough that typing and scrolling don't feel it. */
const SLICE_MS = 10;
const REDRAW_MS = 100;

export interface Work {
  readonly isOver: boolean;
  step(): void;
}

/** Does long work in slices, and redraws as it goes. The work stops when it is no longer passed. */
export function useSlices(work: Work | undefined): void {
  const [, redraw] = useState<object>();
  useEffect(() => {
    if (!work || work.isOver) return undefined;
    // A timer would wait 4 ms between slices, and a second while the panel is hidden.
    const { port1, port2 } = new MessageChannel();
    let drawn = performance.now();
    port1.onmessage = (): void => {
      const deadline = performance.now() + SLICE_MS;
      while (!work.isOver && performance.now() < deadline) work.step();
      if (!work.isOver) port2.postMessage(undefined);
      if (!work.isOver && deadline - drawn < REDRAW_MS) return;
      drawn = deadline;
      redraw({});
    };
    port2.postMessage(undefined);
    return () => port1.close();
  }, [work]);
}
