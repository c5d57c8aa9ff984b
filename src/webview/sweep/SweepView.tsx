import type { VNode } from 'preact';
import { reportToMarkdown } from '../../gpu/markdown';
import { useInspector } from '../context';
import { verdictClass, WhyUnavailable } from '../Verdict';
import { Report } from './Report';
import type { Sweep, SweepState } from './useSweep';

function headline(state: SweepState): { text: string; verdict?: string } {
  if (state.stage === 'running') return { text: 'Checking this GPU…' };
  if (state.stage === 'unavailable') return { text: state.stage, verdict: state.stage };
  if (state.stage !== 'done') return { text: 'Cancelled' };
  return { text: state.report.summary, verdict: state.report.counts.mismatch > 0 ? 'mismatch' : 'exact' };
}

export function SweepView({ state, start, cancel }: Sweep): VNode {
  const { host } = useInspector();
  const { text, verdict } = headline(state);
  return (
    <div class="view">
      <div class="toolbar">
        <p role="status" class={`headline ${verdict ? verdictClass(verdict) : ''}`}>
          {text}
        </p>
        <div class="toolbar">
          {state.stage === 'done' && (
            <button onClick={() => host.send({ type: 'copy', text: reportToMarkdown(state.report) })}>
              Copy as Markdown
            </button>
          )}
          {state.stage !== 'unavailable' && (
            <button key="run" onClick={state.stage === 'running' ? cancel : start}>
              {state.stage === 'running' ? 'Cancel' : 'Run again'}
            </button>
          )}
        </div>
      </div>
      {state.stage === 'running' && (
        <div class="stack">
          <progress
            aria-label="Formats checked"
            max={state.progress?.total ?? 1}
            value={state.progress?.done ?? 0}
          />
          <p class="muted">{state.progress?.format}</p>
        </div>
      )}
      {state.stage === 'unavailable' && <WhyUnavailable why={state.why} onRetry={start} />}
      {state.stage === 'done' && <Report report={state.report} />}
      {host.exportedReport && (
        <section class="stack">
          <h2>From the machine that exported this page</h2>
          <pre tabIndex={0}>{host.exportedReport}</pre>
        </section>
      )}
    </div>
  );
}
