import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Notice } from '../protocol/messages';

const SHOWN_MS = 3000;

/** Good news fades by itself; a problem stays until it is dismissed or replaced. */
export function Toast({
  notice,
  onDismiss,
}: {
  readonly notice: Notice | undefined;
  readonly onDismiss: (none: undefined) => void;
}): VNode {
  useEffect(() => {
    const timer = notice && !notice.problem ? setTimeout(() => onDismiss(undefined), SHOWN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [notice, onDismiss]);
  return (
    <div class="toast" aria-live="polite">
      {notice && (
        <div class={notice.problem ? 'problem' : undefined}>
          <span>{notice.text}</span>
          <button class="icon" aria-label="Dismiss" onClick={() => onDismiss(undefined)}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}
