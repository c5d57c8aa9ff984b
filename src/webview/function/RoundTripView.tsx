import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Layout } from '../../codec/layout';
import { parseLayout } from '../../codec/layoutText';
import { bracketed, shortest } from '../../codec/print';
import type { Filled } from '../../features/function/inputs';
import { printGiven, printLane } from '../../features/function/inputText';
import { rangeOver, type Range } from '../../features/function/ranges';
import { lanesIn, refilled, tripOf, type RoundTrip } from '../../features/function/roundTrip';
import type { Run, Stop } from '../../features/function/run';
import { isStale, textOfGiven, type Side } from '../../features/function/side';
import { errorOf, measuresOf, printError } from '../../features/function/sweep';
import { usualRange } from '../../features/function/usualRanges';
import type { Scalar } from '../../program/operations';
import type { ScalarType } from '../../syntax/scalarType';
import { useInspector } from '../context';
import { StopNote } from './CodeLink';
import { ErrorSweep } from './ErrorSweep';
import { Inputs } from './Inputs';
import type { Functions, Texts } from './useFunctions';

const STORAGE = 'stored as';

function textsOf(inputs: readonly Filled[]): Texts {
  return Object.fromEntries(inputs.map(({ input, given }) => [input.id, textOfGiven(given)]));
}

function explainer({ writer, reader }: RoundTrip): (stop: Stop) => VNode {
  return (stop) => (
    <StopNote fn={stop.site.file.id === writer.fn.routine.site.file.id ? writer.fn : reader.fn} stop={stop} />
  );
}

/** The reader may be in another language, and give a double for what was sent as a float. */
function printReturned(value: Scalar, sent: ScalarType): string {
  if (typeof value === 'bigint') return printLane(value, sent);
  return shortest(value, sent.width === 64 || Math.fround(value) !== value);
}

interface StepsProps {
  readonly trip: RoundTrip;
  readonly values: readonly Scalar[];
  readonly usual: readonly Range[];
}

/** Value, word, value again, and the error. */
function Steps({ trip, values, usual }: StepsProps): VNode {
  const word = trip.write(values);
  const back = trip.trial(values);
  if ('reason' in back) return explainer(trip)(back);
  const sent = refilled(trip.data, values);
  // Only a unit vector's error is an angle.
  const ranges = trip.inputs.map((swept, index) =>
    usual[index].spread === 'unit' ? usual[index] : rangeOver(swept, 'linear', 0, 1),
  );
  const measures = measuresOf(trip, ranges);
  let next = 0;
  const columns = sent.map(({ input, given }) => {
    const [start, end] = [next, (next += given.lanes.length)];
    const again = back
      .slice(start, end)
      .map((value) => (value === undefined ? '—' : printReturned(value, given.type)));
    const errors = measures
      .filter((each) => each.start >= start && each.start < end)
      .map((each) => printError(errorOf(each, values, back), each.kind));
    return { name: input.name, value: printGiven(given), again: bracketed(again), error: bracketed(errors) };
  });
  const row = (key: 'value' | 'again' | 'error'): VNode[] =>
    columns.map((column) => (
      <div key={column.name}>
        {columns.length > 1 && <span class="muted">{column.name} </span>}
        <code>{column[key]}</code>
      </div>
    ));
  const words = refilled(trip.words, word as Scalar[]).map(({ given }) =>
    printGiven(given, !trip.passesFloats),
  );
  return (
    <dl class="steps">
      <dt>Value</dt>
      <dd>{row('value')}</dd>
      <dt>Word</dt>
      <dd>
        <code>{words.join(', ')}</code>
      </dd>
      <dt>Value again</dt>
      <dd>{row('again')}</dd>
      <dt>Error</dt>
      <dd class="error">{row('error')}</dd>
    </dl>
  );
}

function storageOf(
  text: string,
  named: Readonly<Record<string, string>>,
): { layout?: Layout; error?: string } {
  const parsed = text.trim() ? parseLayout(text, named) : undefined;
  return !parsed ? {} : 'error' in parsed ? { error: parsed.error.message } : { layout: parsed.layouts[0] };
}

interface Props {
  readonly functions: Functions;
  readonly main: Run;
  readonly other: Run;
}

export function RoundTripView({ functions, main, other }: Props): VNode {
  const { named } = useInspector();
  const { otherWrites, ranges, setRanges, type } = functions;
  const stored = ranges[STORAGE] ?? '';
  const storage = useMemo(() => storageOf(stored, named), [stored, named]);
  const [writer, reader] = otherWrites ? [other, main] : [main, other];
  const now = useMemo(() => tripOf(writer, reader, main, storage.layout), [writer, reader, main, storage]);
  // A sweep goes on while the inputs that it sweeps are edited, as they are when its worst input is opened.
  const kept = useMemo(
    () => now && { trip: now, usual: now.inputs.map((swept) => usualRange(now, swept)) },
    [now?.settings, writer.fn, reader.fn, storage],
  );
  if (!now || !kept) {
    const stop = writer.stop ?? reader.stop;
    if (stop) return stop === main.stop ? <></> : <StopNote fn={other.fn} stop={stop} />;
    return (
      <p class="problem">
        What {writer.fn.routine.name} gives does not fit what {reader.fn.routine.name} takes.
      </p>
    );
  }
  const { trip, usual } = kept;
  const { texts } = functions.other as Side;
  const own = other.inputs.filter(
    (filled) => !now.words.includes(filled) && !now.shared.has(filled.input.id),
  );
  const fault =
    storage.error ??
    (storage.layout && !now.storage ? 'That format has too few components for the word.' : undefined);

  function open(values: readonly Scalar[]): void {
    type(otherWrites ? 'other' : 'main', textsOf(refilled(trip.data, values)));
    const word = otherWrites ? trip.write(values) : undefined;
    if (word && !('reason' in word)) type('main', textsOf(refilled(trip.words, word)));
    scrollTo(0, 0);
  }

  return (
    <>
      {isStale(functions.other!) && (
        <p>
          <span class="badge verdict-unavailable">stale</span>{' '}
          <span class="muted small">from the last code of {other.fn.routine.name} that ran</span>
        </p>
      )}
      <Inputs fn={other.fn} inputs={own} texts={texts} onType={(typed) => type('other', typed)} />
      {now.passesFloats && (
        <label class="port">
          <span class="port-name muted">Stored as</span>
          <div class="port-value">
            <input
              type="text"
              aria-label="Stored as"
              aria-invalid={fault !== undefined}
              placeholder="floats, or a format such as unorm4x8 or x:snorm10 y:snorm10"
              autocomplete="off"
              spellcheck={false}
              value={stored}
              onInput={(event) => setRanges({ [STORAGE]: event.currentTarget.value })}
            />
            <div class="feedback" aria-live="polite">
              {fault && <p class="problem">{fault}</p>}
            </div>
          </div>
        </label>
      )}
      <Steps trip={trip} values={lanesIn(now.data)} usual={usual} />
      <h2 class="sweep-heading">Error sweep</h2>
      <ErrorSweep
        subject={trip}
        usual={usual}
        texts={ranges}
        onType={setRanges}
        onOpen={open}
        explain={explainer(trip)}
      />
    </>
  );
}
