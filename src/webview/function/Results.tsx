import type { VNode } from 'preact';
import { resultOf } from '../../analysis/calls';
import type { UserFunction } from '../../features/function/find';
import { namesOf, termsOf, type Output } from '../../features/function/outputs';
import type { Run } from '../../features/function/run';
import { outputLayout, type Laid } from '../../features/function/words';
import { isBestInHex, printResult, scalarsOf } from '../../features/hover/results';
import { gapIn } from '../../run/snapshot';
import type { Snapshot } from '../../run/trace';
import { useInspector } from '../context';
import { CodeLink } from './CodeLink';
import { VectorPicture, WordBits, wordWidth } from './Parts';

/** A value as it is best read, and whole numbers the other way too. */
export function printValue(fn: UserFunction, value: Snapshot, isPacked: boolean = false): [string, string?] {
  const gap = gapIn(value);
  const result = gap ? undefined : resultOf(value, fn.shapes !== undefined);
  if (!result) return ['', gap?.unset ? 'no value' : gap ? 'not known' : 'not a number'];
  const inHex = isBestInHex(result, isPacked ? 'encode' : undefined);
  const scalars = scalarsOf(result);
  const bothWays =
    scalars.length <= 4 && scalars.every((each) => each.kind === 'integer' && (inHex || each.value > 9n));
  return [printResult(result, inHex), bothWays ? printResult(result, !inHex) : undefined];
}

function layoutsOf(fn: UserFunction, output: Output): (Laid | undefined)[] {
  const terms = termsOf(output.value);
  return terms.length > 4 ? [] : terms.map((term) => outputLayout(fn, output, term));
}

export function outputLabel({ name }: Output): string {
  return name.replace(/^(?=$|\[)/, 'result');
}

function ResultRow({ fn, output }: { readonly fn: UserFunction; readonly output: Output }): VNode {
  const { host } = useInspector();
  const terms = termsOf(output.value);
  const layouts = layoutsOf(fn, output);
  const [text, other] = printValue(fn, output.value, layouts.some(Boolean));
  const label = outputLabel(output);
  const names = [output.name, namesOf(output.value)?.join('') ?? '', fn.routine.name];
  return (
    <div class="port" role="group" aria-label={label}>
      <span class="port-name" title={label}>
        <b>{label}</b>
      </span>
      <div class="port-value result-value">
        <code>{text}</code>
        {other && <code class="muted">{other}</code>}
        <button
          class="link small"
          aria-label={`Copy ${label}`}
          onClick={() => host.send({ type: 'copy', text })}
        >
          Copy
        </button>
      </div>
      <VectorPicture lanes={terms.map(({ value }) => value!)} names={names} />
      {layouts.map((laid, lane) => {
        const { value, type } = terms[lane];
        const width = wordWidth(value!, type);
        const isWord = laid ?? (terms.length === 1 && text.startsWith('0x'));
        return (
          width &&
          isWord && (
            <WordBits
              key={lane}
              {...{ width, laid }}
              label={terms.length > 1 ? `${label}[${lane}]` : label}
              value={value!}
            />
          )
        );
      })}
    </div>
  );
}

export function Results({ run: { fn, outputs, stop } }: { readonly run: Run }): VNode {
  return (
    <>
      {outputs.map((output) => (
        <ResultRow key={output.name} fn={fn} output={output} />
      ))}
      {!outputs.length && !stop && <p class="muted">It gives no numbers for these inputs.</p>}
    </>
  );
}

export function Locals({ run: { fn, locals } }: { readonly run: Run }): VNode | null {
  if (!locals.length) return null;
  return (
    <details class="locals">
      <summary>
        Local variables <span class="muted">{locals.length}</span>
      </summary>
      <table aria-label="Local variables, each with the last value that it was given">
        <tbody>
          {locals.map(({ name, site, value }, index) => {
            const [text, other] = printValue(fn, value);
            return (
              <tr key={index}>
                <th scope="row">{name}</th>
                <td>
                  <code>{text}</code> <code class="muted">{other}</code>
                </td>
                <td class="small">
                  <CodeLink fn={fn} site={site} brief />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </details>
  );
}
