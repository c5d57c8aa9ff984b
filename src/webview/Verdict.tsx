import type { VNode } from 'preact';
import type { Unavailable } from '../gpu/results';
import { useInspector } from './context';

export function verdictClass(verdict: string): string {
  return `verdict-${verdict.replace(' ', '-')}`;
}

/** Why the GPU could not be asked, and the ways forward. */
export function WhyUnavailable({
  why,
  onRetry,
}: {
  readonly why: Unavailable;
  readonly onRetry: () => void;
}): VNode {
  const { host, exportPage } = useInspector();
  return (
    <div class="stack">
      <p>{why.reason}</p>
      <p class="muted">
        {host.inEditor || why.cause === 'device lost' || why.cause === 'error'
          ? why.advice
          : 'Open this page in a browser that has WebGPU, with hardware acceleration on.'}
      </p>
      <div class="toolbar">
        {host.inEditor && (
          <button class="primary" onClick={exportPage}>
            Export as a page…
          </button>
        )}
        <button onClick={onRetry}>Check again</button>
      </div>
    </div>
  );
}
