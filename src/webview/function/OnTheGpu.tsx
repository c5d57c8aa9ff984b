import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { printLane } from '../../features/function/inputText';
import type { Run } from '../../features/function/run';
import {
  checkFunction,
  prepare,
  type FunctionCheck,
  type Obstacle,
  type Prepared,
} from '../../gpu/function/check';
import type { Judged } from '../../gpu/function/judge';
import { FAR } from '../../gpu/function/spread';
import { printUlp, VERDICT_MEANINGS } from '../../gpu/results';
import { useInspector } from '../context';
import { useGpuAnswer } from '../useGpuAnswer';
import { verdictClass, WhyUnavailable } from '../Verdict';
import { CodeLink } from './CodeLink';

/** A new shader is not compiled for each key that is typed. */
const PAUSE_MS = 80;
const MOST_ROWS = 64;

interface Ready {
  readonly run: Run;
  readonly prepared: Prepared | Obstacle;
}

function usePrepared(run: Run): Ready | undefined {
  const [ready, setReady] = useState<Ready>();
  useEffect(() => {
    const timer = setTimeout(() => setReady({ run, prepared: prepare(run) }), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [run]);
  return ready;
}

function meaningOf({ verdict, results, isDamaged }: FunctionCheck): string {
  const worst = results.filter((result) => result.verdict === verdict);
  const excuse = worst.find((result) => result.excuse)?.excuse;
  if (excuse) return `The GPU's result is outside the estimate. It may still be legal, as ${excuse}.`;
  if (verdict !== 'mismatch') return VERDICT_MEANINGS[verdict];
  if (isDamaged) return 'What was read back is not what the shader writes.';
  return worst.some(({ allowed }) => !allowed)
    ? "A result that leaves the GPU no choice differs from the CPU's."
    : `The GPU's result is beyond ${FAR.margin} times the error that WGSL allows.`;
}

function printDistance(distance: number | undefined, { type }: Judged): string {
  if (distance === undefined) return '–';
  return distance && type.kind === 'float' ? `${printUlp(distance)} ULP` : printUlp(distance);
}

function Row({ result }: { readonly result: Judged }): VNode {
  const { name, type, cpu, gpu, verdict, distance, allowed } = result;
  const inHex = type.kind === 'int' && !type.signed && cpu > 255;
  // All 32 bits that hold a narrow type are shown if any of the others is set.
  const held =
    type.kind === 'int' && gpu >= 2 ** type.width ? { ...type, width: Math.max(type.width, 32) } : type;
  return (
    <tr class={verdictClass(verdict)} title={verdict}>
      <th scope="row" title={name}>
        {name}
      </th>
      <td>{printLane(cpu, type, inHex)}</td>
      <td class="result">{printLane(gpu, held, inHex)}</td>
      <td class="numeric result">{printDistance(distance, result)}</td>
      <td class="numeric muted">
        {allowed === undefined
          ? 'any'
          : `${result.mayAllowMore ? '≥ ' : ''}${printDistance(allowed, result)}`}
      </td>
    </tr>
  );
}

function Comparison({ check }: { readonly check: FunctionCheck }): VNode {
  const { results, verdict } = check;
  const isLong = results.length > MOST_ROWS;
  const shown = isLong ? results.filter((result) => result.verdict === verdict).slice(0, MOST_ROWS) : results;
  return (
    <>
      <p class="muted">{meaningOf(check)}</p>
      <table class="route on-the-gpu" aria-label="CPU and GPU results">
        <thead>
          <tr>
            <td />
            <th scope="col">CPU</th>
            <th scope="col">GPU</th>
            <th scope="col" class="numeric">
              Distance
            </th>
            <th scope="col" class="numeric" title="Estimated from WGSL’s bounds for each operation">
              Allowed
            </th>
          </tr>
        </thead>
        <tbody>
          {shown.map((result, index) => (
            <Row key={index} result={result} />
          ))}
        </tbody>
      </table>
      {isLong && (
        <p class="muted small">
          These are {shown.length} of {results.length} results, with the worst verdict among them.
        </p>
      )}
    </>
  );
}

function WhyNot({
  run: { fn },
  obstacle: { reason, site },
}: {
  readonly run: Run;
  readonly obstacle: Obstacle;
}): VNode {
  return (
    <p>
      It can’t run on the GPU
      {site && (
        <>
          {' '}
          because of <CodeLink fn={fn} site={site.expansion ?? site} brief />
        </>
      )}
      : {reason}.
    </p>
  );
}

function Translation({ code }: { readonly code: string }): VNode {
  const { host } = useInspector();
  return (
    <>
      <p class="muted small">
        The code was translated to WGSL for the GPU, with its inputs in a buffer. Your own compiler may order
        and round its float operations differently.
      </p>
      <details class="translation">
        <summary>Show the WGSL</summary>
        <div class="stack">
          <pre tabIndex={0} role="region" aria-label="Translated WGSL">
            {code}
          </pre>
          <div class="toolbar">
            <button onClick={() => host.send({ type: 'copy', text: code })}>Copy WGSL</button>
          </div>
        </div>
      </details>
    </>
  );
}

/** The call that the CPU has run, as the GPU runs it. */
export function OnTheGpu({ run }: { readonly run: Run }): VNode {
  const { gpu } = useInspector();
  const ready = usePrepared(run);
  const [answer, retry] = useGpuAnswer<Ready, FunctionCheck | Obstacle>(ready, async ({ prepared }) =>
    'verdict' in prepared ? prepared : checkFunction(gpu, prepared),
  );
  const current = answer?.question.run === run;
  const status = current ? answer.result.verdict : 'checking…';
  const adapter = answer && 'adapter' in answer.result ? answer.result.adapter : undefined;
  return (
    <section class="stack" aria-label="On the GPU">
      <div class="toolbar">
        <h2>On the GPU</h2>
        <span role="status" class={`badge ${current ? verdictClass(status) : ''}`}>
          {status}
        </span>
        {adapter && <span class="end muted">{adapter.name}</span>}
      </div>
      {adapter?.note && <p class="muted small">{adapter.note}</p>}
      {answer && (
        <div class="stack" aria-busy={!current}>
          {'adapter' in answer.result ? (
            <Comparison check={answer.result} />
          ) : 'cause' in answer.result ? (
            <WhyUnavailable why={answer.result} onRetry={retry} />
          ) : (
            <WhyNot run={answer.question.run} obstacle={answer.result} />
          )}
          {'code' in answer.question.prepared && <Translation code={answer.question.prepared.code} />}
        </div>
      )}
    </section>
  );
}
