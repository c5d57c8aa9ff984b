import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { bracketed, printCount } from '../../codec/print';
import { printLane } from '../../features/function/inputText';
import type { Range } from '../../features/function/ranges';
import type { Stop } from '../../features/function/run';
import { printError, Sweep, USUAL_SAMPLES, type Subject } from '../../features/function/sweep';
import { counted } from '../../features/lists/list';
import type { Scalar } from '../../program/operations';
import { useInspector } from '../context';
import { ErrorPlot } from './ErrorPlot';
import { rangeEntry, RangeRow } from './RangeRow';
import type { Texts } from './useFunctions';
import { useSlices } from './useSlices';

const SAMPLE_COUNTS = [4096, USUAL_SAMPLES, 2 ** 20, 2 ** 24];

interface Shared {
  /** Takes the lanes of all inputs in a row. */
  readonly onOpen: (values: readonly Scalar[]) => void;
  readonly explain?: (stop: Stop) => VNode;
}

function Findings({ sweep, onOpen, explain }: Shared & { readonly sweep: Sweep }): VNode {
  const [chosen, setChosen] = useState<string>();
  const { subject, firstFailure, failures } = sweep;
  const measured = sweep.measured.filter(({ total }) => total.count);
  const plotted =
    measured.find(({ measure }) => measure.label === chosen) ??
    measured.find(({ total }) => total.worst > 0) ??
    measured.at(0);
  const types = subject.inputs.flatMap(({ type, lanes }) => lanes.map(() => type));
  const describe = (sample: number, start: number = 0, count: number = types.length): string =>
    bracketed(
      sweep
        .valuesOf(sample)
        .map((value, at) => printLane(value, types[at]))
        .slice(start, start + count),
    );
  const open = (sample: number): void => onOpen(sweep.valuesOf(sample));
  return (
    <>
      {measured.length > 0 && (
        <table class="errors" aria-label="Errors of the sweep">
          <thead>
            <tr>
              <td />
              <th>Worst error</th>
              <th>Mean error</th>
              <th>Worst input</th>
            </tr>
          </thead>
          <tbody>
            {measured.map((each) => {
              const { label, kind, start, count } = each.measure;
              const { worst, mean, worstSample } = each.total;
              return (
                <tr key={label}>
                  <th scope="row">
                    {measured.length > 1 ? (
                      <button
                        class="chip"
                        title="Plot it"
                        aria-pressed={each === plotted}
                        onClick={() => setChosen(label)}
                      >
                        {label}
                      </button>
                    ) : (
                      <b>{label}</b>
                    )}
                  </th>
                  <td>
                    <b>{printError(worst, kind)}</b>
                  </td>
                  <td>{printError(mean, kind)}</td>
                  <td>
                    {worst > 0 ? (
                      <button
                        class="link"
                        aria-label={`Open the worst input of ${label}`}
                        onClick={() => open(worstSample)}
                      >
                        <code>{describe(worstSample, start, count)}</code>
                      </button>
                    ) : (
                      <span class="muted">all came back exactly</span>
                    )}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
      {plotted && plotted.total.worst > 0 && (
        <ErrorPlot
          measured={plotted}
          describe={(sample) => describe(sample, plotted.measure.start, plotted.measure.count)}
          onOpen={open}
        />
      )}
      {firstFailure && (
        <p class="remark">
          {sweep.isAbandoned
            ? 'The sweep ends at '
            : `${printCount(failures)} of the inputs gave no finite result, and ${failures > 1 ? 'are' : 'is'} left out. The first is `}
          <button class="link" onClick={() => open(firstFailure.sample)}>
            <code>{describe(firstFailure.sample)}</code>
          </button>
          .
        </p>
      )}
      {firstFailure?.stop && explain?.(firstFailure.stop)}
    </>
  );
}

interface Props extends Shared {
  /** A sweep that has been started begins again when this changes. */
  readonly subject: Subject;
  readonly usual: readonly Range[];
  readonly texts: Texts;
  readonly onType: (texts: Texts) => void;
}

/** The ranges of a sweep, its progress and its errors. */
export function ErrorSweep({ subject, usual, texts, onType, ...shared }: Props): VNode {
  const { named } = useInspector();
  const [started, setStarted] = useState<object>();
  const [cancelled, setCancelled] = useState<Sweep>();
  const entries = useMemo(
    () => subject.inputs.map((swept, index) => rangeEntry(swept, usual[index], texts, named)),
    [subject, usual, texts, named],
  );
  const samples = SAMPLE_COUNTS.find((count) => `${count}` === texts.samples) ?? USUAL_SAMPLES;
  const canRun =
    entries.every(({ error }) => !error) && entries.some(({ range }) => range.spread !== 'fixed');
  const live = useMemo(
    () =>
      started && canRun
        ? new Sweep(
            subject,
            entries.map(({ range }) => range),
            samples,
          )
        : undefined,
    [started, canRun, subject, entries, samples],
  );
  useSlices(live);
  const sweep = live ?? (cancelled?.subject === subject ? cancelled : undefined);
  const isRunning = live !== undefined && !live.isOver;

  function toggle(): void {
    setCancelled(isRunning ? live : undefined);
    setStarted(isRunning ? undefined : {});
  }

  function type(typed: Texts): void {
    setCancelled(undefined);
    onType(typed);
  }

  return (
    <div class="stack" role="group" aria-label="Sweep">
      {subject.inputs.map((swept, index) => (
        <RangeRow key={swept.id} swept={swept} entry={entries[index]} onType={type} />
      ))}
      <div class="toolbar">
        <button class={sweep ? undefined : 'primary'} disabled={!canRun} onClick={toggle}>
          {isRunning ? 'Cancel' : 'Sweep'}
        </button>
        <select
          aria-label="Inputs to try"
          value={samples}
          onChange={(event) => type({ samples: event.currentTarget.value })}
        >
          {SAMPLE_COUNTS.map((count) => (
            <option key={count} value={count}>
              {printCount(count)} inputs
            </option>
          ))}
        </select>
        {isRunning && (
          <progress class="grow" aria-label="Progress of the sweep" value={live.done} max={samples} />
        )}
        <span class="muted" aria-live="polite">
          {sweep &&
            !isRunning &&
            `${sweep.isOver ? 'Tried' : 'Cancelled after'} ${counted(sweep.done, 'input')}.`}
        </span>
      </div>
      {sweep && <Findings sweep={sweep} {...shared} />}
    </div>
  );
}
