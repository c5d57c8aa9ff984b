import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { generate, hasBuiltinForm, TARGET_NAMES, type Target } from '../../codegen/generate';
import { useInspector } from '../context';

export function GeneratedCode(): VNode {
  const { host, value, target, setTarget } = useInspector();
  const [spelledOut, setSpelledOut] = useState(false);
  const { layout } = value;
  const hasChoice = useMemo(() => hasBuiltinForm(layout, target), [layout, target]);
  const text = useMemo(() => generate(layout, target, { spelledOut }).code, [layout, target, spelledOut]);

  function insert({ detail: clicks }: MouseEvent): void {
    if (clicks < 2) host.send({ type: 'insert', layout, target, spelledOut });
  }

  return (
    <details open>
      <summary>Pack and unpack functions</summary>
      <div class="stack">
        <div class="toolbar">
          <select
            aria-label="Language"
            value={target}
            onChange={(event) => setTarget(event.currentTarget.value as Target)}
          >
            {Object.entries(TARGET_NAMES).map(([id, name]) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
          {hasChoice && (
            <label class="check" title="Shifts and masks, for targets that lack the built-in">
              <input type="checkbox" checked={spelledOut} onChange={() => setSpelledOut(!spelledOut)} />
              Spelled out
            </label>
          )}
          <button class="end" onClick={() => host.send({ type: 'copy', text })}>
            Copy code
          </button>
          {host.inEditor && (
            <button title="In the language at the editor’s cursor" onClick={insert}>
              Insert at cursor
            </button>
          )}
        </div>
        <pre tabIndex={0} role="region" aria-label="Generated code">
          {text}
        </pre>
      </div>
    </details>
  );
}
