import type { VNode } from 'preact';
import { isWhole } from '../../features/function/inputs';
import type { Run } from '../../features/function/run';
import { isStale, type Side } from '../../features/function/side';
import { inputLayout } from '../../features/function/words';
import { listed } from '../../features/hover/markdown';
import { useInspector } from '../context';
import { CodeLink, StopNote } from './CodeLink';
import { targetsOf } from './DecoderChoice';
import { Inputs } from './Inputs';
import { OnTheGpu } from './OnTheGpu';
import { PairPicker } from './PairPicker';
import { Locals, Results } from './Results';
import { RoundTripView } from './RoundTripView';
import type { Functions, Texts } from './useFunctions';

/** Why what is shown comes from an earlier version of the code. */
function WhyStale({ side: { name, isGone, latest, newStop } }: { readonly side: Side }): VNode {
  if (newStop && !isGone) return <StopNote fn={latest!.fn} stop={newStop} />;
  return (
    <p class="problem">{isGone ? `${name} is no longer in its file.` : `${name} now gives no numbers.`}</p>
  );
}

function Opened({
  side,
  run,
  functions,
}: {
  readonly side: Side;
  readonly run: Run;
  readonly functions: Functions;
}): VNode {
  const { fn, inputs, stop, assumed } = run;
  const { other } = functions;
  const stale = isStale(side);
  const shared = { fn, texts: side.texts, onType: (texts: Texts) => functions.type('main', texts) };
  const parameters = inputs.filter(({ input }) => input.role === 'parameter');
  const globals = inputs.filter(({ input }) => input.role !== 'parameter');
  const { showList } = useInspector();
  const targets = targetsOf(functions);
  const target =
    targets.find(({ input }) => inputLayout(fn, input)) ?? targets.find(isWhole) ?? targets.at(0);

  function decodeList(): void {
    functions.setColumn(target!.input.id);
    showList();
  }

  return (
    <>
      <div class="toolbar">
        <h2 class="function-name">{fn.routine.name || 'Unnamed function'}</h2>
        <CodeLink fn={side.latest!.fn} site={side.latest!.fn.routine.site} />
        {target && (
          <button class="end" title={`Give each row of a list to ${target.input.name}`} onClick={decodeList}>
            Decode a list
          </button>
        )}
      </div>
      {parameters.length > 0 && (
        <section class="stack" aria-label="Parameters">
          <Inputs inputs={parameters} {...shared} />
        </section>
      )}
      {globals.length > 0 && (
        <section class="stack" aria-label="Uniforms and globals">
          <h2>Uniforms and globals</h2>
          <Inputs inputs={globals} {...shared} />
        </section>
      )}
      <section class="stack" aria-label="Results">
        <div class="toolbar">
          <h2>Results</h2>
          {stale && <span class="badge verdict-unavailable">stale</span>}
          {stale && <span class="muted small">from the last code that ran</span>}
        </div>
        <div class={stale ? 'stack stale' : 'stack'} aria-live="polite">
          <Results run={run} />
        </div>
        {assumed.length > 0 && !stop && (
          <p class="muted small">This assumes that no other call has changed {listed(assumed)}.</p>
        )}
        {stop && <StopNote fn={fn} stop={stop} />}
        {stale && <WhyStale side={side} />}
        <Locals run={run} />
      </section>
      <OnTheGpu run={run} />
      <section class="stack" aria-label="Round trip">
        <PairPicker functions={functions} />
        {other?.run ? (
          <RoundTripView key={other.name} functions={functions} main={run} other={other.run} />
        ) : (
          other?.isGone && <WhyStale side={other} />
        )}
      </section>
    </>
  );
}

export function FunctionView({ functions }: { readonly functions: Functions }): VNode {
  const { host } = useInspector();
  const { main, refusal } = functions;
  return (
    <div class="view function">
      {refusal && <p class="problem">{refusal}</p>}
      {main?.run ? (
        <Opened key={`${main.uri} ${main.name}`} side={main} run={main.run} functions={functions} />
      ) : main?.isGone ? (
        <WhyStale side={main} />
      ) : (
        <p class="muted">
          {host.inEditor
            ? 'Put the cursor on one of your functions or on a call, and choose Run This Function.'
            : 'This page was exported with no function open.'}
        </p>
      )}
    </div>
  );
}
