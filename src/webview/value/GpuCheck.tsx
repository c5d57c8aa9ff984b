import type { VNode } from 'preact';
import { parseComponent } from '../../codec/encode';
import type { Layout } from '../../codec/layout';
import { checkValue } from '../../gpu/check';
import { printCodes, printUlp, VERDICT_MEANINGS, type RouteCheck, type ValueCheck } from '../../gpu/results';
import { useInspector } from '../context';
import { useGpuAnswer } from '../useGpuAnswer';
import { verdictClass, WhyUnavailable } from '../Verdict';
import { shownWord } from './value';

const DIRECTIONS = { decode: 'Unpack', encode: 'Pack' };

/** A texture load may be thousands of f32 ULP off, and still a sliver of a code. */
function meaningOf({ verdict, routes }: ValueCheck): string {
  const furthest = Math.max(
    ...routes.flatMap(({ comparisons }) => comparisons.map(({ codes }) => codes ?? 0)),
  );
  const distance = furthest > 0 ? ` Unpacking is up to ${printCodes(furthest)} off.` : '';
  return VERDICT_MEANINGS[verdict] + distance;
}

/** One note where both directions have the same. */
function notesOf({ routes }: ValueCheck): string[] {
  const notes = routes.map(({ route }) => route.note);
  return new Set(notes).size === 1
    ? [notes[0]]
    : routes.map(({ route }) => `${DIRECTIONS[route.direction]}: ${route.note}`);
}

/** The two directions stand side by side only where their numbers would not be broken. */
function needsRoom({ width, fields }: Layout): boolean {
  return width > 32 || fields.some(({ name }) => name.length > 4);
}

function Route({ check }: { readonly check: RouteCheck }): VNode {
  const { route, input, cpu, gpu, comparisons } = check;
  const encodes = route.direction === 'encode';
  return (
    <table class="route">
      <caption>
        <b>{DIRECTIONS[route.direction]}</b> <span class="small">{route.label}</span>
        <code>{input}</code>
      </caption>
      <thead>
        <tr>
          <td />
          <th scope="col">CPU</th>
          <th scope="col">GPU</th>
          <th scope="col" class="numeric">
            ULP
          </th>
        </tr>
      </thead>
      <tbody>
        {comparisons.map((row, index) => (
          <tr key={index} class={verdictClass(row.verdict)} title={row.verdict}>
            <th scope="row">{row.name}</th>
            <td>{row.cpu}</td>
            <td class="result">{row.gpu}</td>
            <td class="numeric result">{row.ulp === undefined ? '–' : printUlp(row.ulp)}</td>
          </tr>
        ))}
        {encodes && comparisons.length > 1 && (
          <tr class={verdictClass(check.verdict)}>
            <th scope="row">word</th>
            <td>{cpu}</td>
            <td class="result">{gpu}</td>
            <td />
          </tr>
        )}
      </tbody>
    </table>
  );
}

export function GpuCheck(): VNode {
  const { gpu, value } = useInspector();
  const [answer, retry] = useGpuAnswer(value.word === undefined ? undefined : value, () =>
    checkValue(gpu, value.layout, shownWord(value), value.vector?.map(parseComponent)),
  );
  const current = answer?.question === value;
  const result = answer?.result;
  const adapter = result && 'adapter' in result ? result.adapter : undefined;
  const waiting = value.word === undefined ? 'no value yet' : 'checking…';
  const status = current ? answer.result.verdict : waiting;
  return (
    <section class="stack" aria-label="GPU check">
      <div class="toolbar">
        <h2>GPU check</h2>
        <span role="status" class={`badge ${current ? verdictClass(status) : ''}`}>
          {status}
        </span>
        {adapter && <span class="end muted">{adapter.name}</span>}
      </div>
      {adapter?.note && <p class="muted small">{adapter.note}</p>}
      {result && (
        // The old answer keeps its room while the new one is on its way, so that the page does not jump.
        <div class="stack" aria-busy={!current}>
          {'adapter' in result ? (
            <>
              <p class="muted">{meaningOf(result)}</p>
              <div class={needsRoom(answer.question.layout) ? 'routes wide' : 'routes'}>
                {result.routes.map((check, index) => (
                  <Route key={index} check={check} />
                ))}
              </div>
              {notesOf(result).map((note) => (
                <p key={note} class="muted small">
                  {note}
                </p>
              ))}
            </>
          ) : (
            <WhyUnavailable why={result} onRetry={retry} />
          )}
        </div>
      )}
    </section>
  );
}
