import type { VNode } from 'preact';
import { hex } from '../../codec/print';
import type { SourceStatus } from '../../protocol/messages';
import { useInspector } from '../context';

export interface SourceProps {
  readonly source: SourceStatus | undefined;
  readonly follow: boolean;
  readonly onFollow: (follow: boolean) => void;
}

/** Where the value came from, and the way back. */
export function SourceBar({ source, follow, onFollow }: SourceProps): VNode {
  const { host, value } = useInspector();
  const { word = 0n } = value;
  const unchanged = source?.saved !== undefined && BigInt(source.saved.word) === word;
  return (
    <div class="toolbar source">
      {source && (
        <button
          class="link"
          title="Show in the editor"
          onClick={() => host.send({ type: 'revealSource', source: source.id })}
        >
          {source.label}
        </button>
      )}
      {source &&
        (source.saved ? (
          <code>{source.saved.text}</code>
        ) : (
          <span class="muted">the literal has changed</span>
        ))}
      {source && (
        <button
          class={source.saved && !unchanged ? 'primary' : undefined}
          title={unchanged ? 'The literal already has this value' : 'Replace the literal with this value'}
          aria-disabled={unchanged}
          disabled={value.word === undefined}
          onClick={() =>
            !unchanged &&
            host.send({ type: 'writeBack', source: source.id, word: hex(word, value.layout.width) })
          }
        >
          Write back
        </button>
      )}
      <label class="check end">
        <input type="checkbox" checked={follow} onChange={(event) => onFollow(event.currentTarget.checked)} />
        Follow the cursor
      </label>
    </div>
  );
}
