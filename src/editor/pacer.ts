const SLICE_MS = 10;

/** Lets the editor answer a hover, and hear of a cancellation, every few milliseconds. */
export function pacer(isCancelled: () => boolean): () => Promise<boolean> {
  let deadline = 0;
  return async () => {
    if (performance.now() > deadline) {
      await new Promise((resolve) => setTimeout(resolve));
      deadline = performance.now() + SLICE_MS;
    }
    return !isCancelled();
  };
}
