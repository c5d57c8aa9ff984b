import type { VNode } from 'preact';
import { APIS, matchFormat } from '../../codec/catalogue';
import type { Layout } from '../../codec/layout';
import { printBitRanges } from '../../codec/layoutText';

/** The names disagree about the order of channels, so the bit positions stand beside them. */
export function ApiNames({ layout }: { readonly layout: Layout }): VNode | null {
  const format = matchFormat(layout);
  if (!format) return null;
  return (
    <details open>
      <summary>Names of {format.id}</summary>
      <dl class="facts">
        <dt>Holds</dt>
        <dd>{format.description}</dd>
        <dt>Bits</dt>
        <dd>
          <code>{printBitRanges(format)}</code>
        </dd>
        {APIS.filter((api) => format.names[api].length > 0).map((api) => [
          <dt key={api}>{api}</dt>,
          <dd key={`${api} names`}>
            <code>{format.names[api].join(', ')}</code>
          </dd>,
        ])}
      </dl>
    </details>
  );
}
