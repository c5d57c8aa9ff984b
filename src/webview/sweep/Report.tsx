import type { VNode } from 'preact';
import { printCount } from '../../codec/print';
import {
  printUlp,
  VERDICT_MEANINGS,
  VERDICTS,
  type Example,
  type RouteReport,
  type SweepReport,
} from '../../gpu/results';
import { useInspector } from '../context';
import { verdictClass } from '../Verdict';

function ExampleLink({ example, brief }: { readonly example: Example; readonly brief?: boolean }): VNode {
  const { show } = useInspector();
  const { layout, word, vector, text } = example;
  return (
    <button
      class="link"
      title={brief ? text : 'Open in the inspector'}
      aria-label={`Open an example of ${layout.id}: ${text}`}
      onClick={() => show({ layout, word: BigInt(word), vector })}
    >
      {brief ? 'example' : text}
    </button>
  );
}

function RouteRow({ report }: { readonly report: RouteReport }): VNode {
  const { route, counts, worstUlp, example } = report;
  return (
    <tr>
      <th scope="row" title={route.note}>
        <span class="muted">{route.direction === 'encode' ? 'pack' : 'unpack'}</span> {route.label}
      </th>
      {VERDICTS.map((verdict) => (
        <td
          key={verdict}
          class={counts[verdict] ? `result ${verdictClass(verdict)}` : 'none'}
          data-label={verdict}
        >
          {printCount(counts[verdict])}
        </td>
      ))}
      <td class={worstUlp ? undefined : 'none'} data-label="worst ULP">
        {printUlp(worstUlp)}
      </td>
      <td>{example && <ExampleLink example={example} brief />}</td>
    </tr>
  );
}

export function Report({ report }: { readonly report: SweepReport }): VNode {
  const routes = report.formats.flatMap((format) => format.routes.map(({ route }) => route));
  const notes = new Map(routes.map(({ kind, note }) => [`${kind}: ${note}`, { kind, note }]));
  return (
    <>
      <dl class="facts">
        <dt>Adapter</dt>
        <dd>
          {report.adapter.name}
          {report.adapter.note && <p class="muted small">{report.adapter.note}</p>}
        </dd>
      </dl>
      <div class="totals">
        {VERDICTS.map((verdict) => (
          <div
            key={verdict}
            class={report.counts[verdict] ? verdictClass(verdict) : undefined}
            title={VERDICT_MEANINGS[verdict]}
          >
            <b>{printCount(report.counts[verdict])}</b> <span class="muted">{verdict}</span>
          </div>
        ))}
      </div>
      <section class="stack">
        <h2>What this GPU does</h2>
        <dl class="facts prose">
          {report.behaviours.map(({ topic, text, example }, index) => [
            <dt key={index}>{topic}</dt>,
            <dd key={`text ${index}`}>
              <p>{text}</p>
              {example && <ExampleLink example={example} />}
            </dd>,
          ])}
        </dl>
      </section>
      <section class="stack">
        <h2>Each format</h2>
        <table class="report">
          <thead>
            <tr>
              <th scope="col">Format and route</th>
              {[...VERDICTS, 'worst ULP'].map((heading) => (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ))}
              <td />
            </tr>
          </thead>
          {report.formats.map((format) => (
            <tbody key={format.id}>
              <tr>
                <th scope="rowgroup" colSpan={VERDICTS.length + 3}>
                  {format.id}
                </th>
              </tr>
              {format.routes.map((route, index) => (
                <RouteRow key={index} report={route} />
              ))}
            </tbody>
          ))}
        </table>
      </section>
      <section class="stack">
        <h2>Verdicts and routes</h2>
        <dl class="facts">
          {[...VERDICTS.map((kind) => ({ kind, note: VERDICT_MEANINGS[kind] })), ...notes.values()].map(
            ({ kind, note }) => [<dt key={kind + note}>{kind}</dt>, <dd key={note + kind}>{note}</dd>],
          )}
        </dl>
      </section>
    </>
  );
}
