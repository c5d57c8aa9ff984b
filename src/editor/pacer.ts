const SLICE_MS = 5;
/** Long enough for a hover's answer to reach the editor, and for the next hover to arrive while the mouse moves. */
const HOVER_REST_MS = 30;

let restUntil = 0;

/** Has background work stand aside for a moment. */
export function giveWayToHover(): void {
  restUntil = performance.now() + HOVER_REST_MS;
}

/** Ends one slice of background work, and gives the time at which the next should end. */
export async function nextSlice(): Promise<number> {
  do await new Promise((resolve) => setTimeout(resolve, Math.max(restUntil - performance.now(), 0)));
  while (performance.now() < restUntil);
  return sliceEnd();
}

export function sliceEnd(): number {
  return performance.now() + SLICE_MS;
}

/** Lets the editor answer a hover, and hear of a cancellation, every few milliseconds. */
export function pacer(isCancelled: () => boolean): () => Promise<boolean> {
  let deadline = 0;
  return async () => {
    if (performance.now() > deadline) deadline = await nextSlice();
    return !isCancelled();
  };
}
