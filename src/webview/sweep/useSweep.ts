import { useRef, useState } from 'preact/hooks';
import type { SweepProgress, SweepReport, Unavailable } from '../../gpu/results';
import type { GpuSession } from '../../gpu/session';
import { sweep } from '../../gpu/sweep';

export type SweepState =
  | { readonly stage: 'idle' | 'cancelled' }
  | { readonly stage: 'running'; readonly progress?: SweepProgress }
  | { readonly stage: 'unavailable'; readonly why: Unavailable }
  | { readonly stage: 'done'; readonly report: SweepReport };

export interface Sweep {
  readonly state: SweepState;
  readonly start: () => void;
  readonly cancel: () => void;
}

/** A sweep goes on while another view is shown. Starting one ends the last. */
export function useSweep(gpu: GpuSession): Sweep {
  const [state, setState] = useState<SweepState>({ stage: 'idle' });
  const running = useRef<AbortController | undefined>(undefined);

  function start(): void {
    running.current?.abort();
    const { signal } = (running.current = new AbortController());
    setState({ stage: 'running' });
    const onProgress = (progress: SweepProgress): void => {
      if (!signal.aborted) setState({ stage: 'running', progress });
    };
    void sweep(gpu, { signal, onProgress }).then((result) => {
      if (!result || signal.aborted) return;
      setState('cause' in result ? { stage: 'unavailable', why: result } : { stage: 'done', report: result });
    });
  }

  function cancel(): void {
    running.current?.abort();
    setState({ stage: 'cancelled' });
  }

  return { state, start, cancel };
}
